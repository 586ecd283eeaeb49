//! Opening and closing doors and containers.

use bevy::prelude::*;

use super::{Deed, Object, Ruling};
use crate::{
    Door, Item, Lock,
    parser::{Class, Vocabulary, split_words},
    rules::{self, has},
    wording::{Refusal, door_name, say, the},
};

/// The messages of one of the two verbs.
struct Wording {
    done: &'static str,
    with_key: &'static str,
    already: &'static str,
    cannot: &'static str,
}

pub(super) fn open(world: &mut World, deed: &Deed) -> Ruling {
    let wording = Wording {
        done: "world.open.done",
        with_key: "world.open.with_key",
        already: "world.open.already",
        cannot: "world.open.cannot",
    };
    let opened = turn(world, deed, true, &wording)?;
    if !rules::in_darkness(world) {
        rules::mention_contents(world, opened);
    }
    Ok(())
}

pub(super) fn close(world: &mut World, deed: &Deed) -> Ruling {
    let wording = Wording {
        done: "world.close.done",
        with_key: "world.close.with_key",
        already: "world.close.already",
        cannot: "world.close.cannot",
    };
    turn(world, deed, false, &wording).map(drop)
}

fn turn(world: &mut World, deed: &Deed, open: bool, wording: &Wording) -> Result<Entity, Refusal> {
    let (target, name) = target(world, &deed.object, wording)?;
    if rules::is_open(world, target) == open {
        return Err(Refusal::new(world, wording.already, &[("thing", &name)]));
    }
    if has::<Door>(world, target) || has::<Lock>(world, target) {
        let key = the(world, fitting_key(world, target, &deed.other)?);
        say(world, wording.with_key, &[("thing", &name), ("key", &key)]);
    } else {
        say(world, wording.done, &[("thing", &name)]);
    }
    rules::set_open(world, target, open).ok();
    Ok(target)
}

fn target(world: &World, object: &Object, wording: &Wording) -> Result<(Entity, String), Refusal> {
    let no_door = || Refusal::new(world, "world.lock.no_door", &[]);
    match object {
        Object::Direction(direction) => {
            let exit = rules::player_room(world).and_then(|it| rules::exit(world, it, direction));
            Ok((exit.ok_or_else(no_door)?.0, door_name(world, direction)))
        }
        Object::Words(words)
            if world
                .resource::<Vocabulary>()
                .is_only(Class::Door, &split_words(words)) =>
        {
            Err(no_door())
        }
        _ => {
            let thing = object.require(world)?;
            match world.get::<Item>(thing) {
                Some(item) if item.has_lid() => Ok((thing, the(world, thing))),
                _ => Err(Refusal::about(world, wording.cannot, thing)),
            }
        }
    }
}

/// The key that the player named, or else any that is carried.
fn fitting_key(world: &World, target: Entity, named: &Object) -> Result<Entity, Refusal> {
    let code_of = |thing| world.get::<Item>(thing).and_then(|item| item.key);
    let wanted = world.get::<Lock>(target).and_then(|lock| lock.key);
    let fits = |&key: &Entity| wanted.is_some() && code_of(key) == wanted;
    if *named != Object::Nothing {
        let key = named.require_carried(world)?;
        return (Some(key).filter(fits))
            .ok_or_else(|| Refusal::about(world, "world.lock.wrong_key", key));
    }
    let keys = || rules::within(world, rules::player(world)).filter(|&it| code_of(it).is_some());
    keys().find(fits).ok_or_else(|| match keys().next() {
        Some(_) => Refusal::new(world, "world.lock.none_fits", &[]),
        None => Refusal::new(world, "world.lock.no_keys", &[]),
    })
}
