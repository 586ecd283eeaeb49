//! Opening and closing doors and containers.

use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Effect, Footprint, Subject};

use super::{Deed, Object, Ruling, Verb};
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

/// The key may be anywhere on the player, outside a closed container.
fn with_key(verb: Verb, effect: Effect) -> Verb {
    let reads = [Aspect::Room, Aspect::Place, Aspect::Open];
    let footprint = Footprint::new()
        .with_each(reads, Footprint::reads)
        // A two-way door is also one of the room beyond.
        .writes(Aspect::Doors)
        .does(effect);
    (verb.footprint(footprint)).consulting(|world, target, key| fits(world, key, target))
}

/// The door or container that a noun means.
fn closable(world: &World, noun: &Object) -> Option<Entity> {
    match noun {
        Object::Direction(way) => Some(rules::exit(world, rules::player_room(world)?, way)?.0),
        _ => (noun.thing()).filter(|&it| world.get::<Item>(it).is_some_and(|it| it.has_lid())),
    }
}

pub(super) fn declare_open(verb: Verb) -> Verb {
    with_key(verb, Effect::Opens(Subject::Thing, None)).only_if(|world, noun, key| {
        *key == Object::Nothing
            && closable(world, noun).is_some_and(|it| !rules::is_open(world, it))
    })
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

pub(super) fn declare_close(verb: Verb) -> Verb {
    with_key(verb, Effect::Closes(Subject::Thing, None)).only_if(|world, noun, key| {
        let can_close = |target| {
            rules::is_open(world, target)
                && (!needs_key(world, target)
                    || carried_keys(world).any(|key| fits(world, key, target)))
        };
        *key == Object::Nothing && closable(world, noun).is_some_and(can_close)
    })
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
    if needs_key(world, target) {
        let key = the(world, fitting_key(world, target, &deed.other)?);
        say(world, wording.with_key, &[("thing", &name), ("key", &key)]);
    } else {
        say(world, wording.done, &[("thing", &name)]);
    }
    rules::set_open(world, target, open).ok();
    Ok(target)
}

fn needs_key(world: &World, target: Entity) -> bool {
    (has::<Door>(world, target) && !rules::is_keyless(world, target)) || has::<Lock>(world, target)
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

fn key_code(world: &World, thing: Entity) -> Option<i64> {
    world.get::<Item>(thing)?.key
}

fn carried_keys(world: &World) -> impl Iterator<Item = Entity> {
    rules::within(world, rules::player(world)).filter(|&it| key_code(world, it).is_some())
}

fn fits(world: &World, key: Entity, target: Entity) -> bool {
    let wanted = world.get::<Lock>(target).and_then(|lock| lock.key);
    wanted.is_some() && key_code(world, key) == wanted
}

/// The key that the player named, or else any that is carried.
fn fitting_key(world: &World, target: Entity, named: &Object) -> Result<Entity, Refusal> {
    let fits = |&key: &Entity| fits(world, key, target);
    if *named != Object::Nothing {
        let key = named.require_carried(world)?;
        return (Some(key).filter(fits))
            .ok_or_else(|| Refusal::about(world, "world.lock.wrong_key", key));
    }
    (carried_keys(world).find(fits)).ok_or_else(|| match carried_keys(world).next() {
        Some(_) => Refusal::new(world, "world.lock.none_fits", &[]),
        None => Refusal::new(world, "world.lock.no_keys", &[]),
    })
}
