//! The verbs that only find things out.

use bevy::prelude::*;
use wayfarer_core::footprint::Footprint;

use super::{Deed, Object, Ruling, Verb, deed::is_me};
use crate::{
    Closed, Item, Room,
    happenings::{Examined, announce},
    rules::{self, has},
    wording::{Refusal, direction_name, indefinite, list, say, say_about, tell},
};

pub(super) fn look(world: &mut World, _: &Deed) -> Ruling {
    rules::look(world);
    Ok(())
}

fn need_light(world: &World) -> Ruling {
    if rules::in_darkness(world) {
        return Err(Refusal::new(world, "world.noun.dark", &[]));
    }
    Ok(())
}

/// For `read` too. Either changes nothing, but a game's own code may observe it.
pub(super) fn declare_examine(verb: Verb) -> Verb {
    (verb.footprint(Footprint::new())).only_if(|_, noun, _| noun.thing().is_some())
}

pub(super) fn examine(world: &mut World, deed: &Deed) -> Ruling {
    need_light(world)?;
    if let Object::Direction(direction) = &deed.object {
        let exit = rules::player_room(world).and_then(|room| rules::exit(world, room, direction));
        let key = match exit {
            Some((door, _)) if has::<Closed>(world, door) => rules::closed_door_key(world, door),
            Some(_) => "world.examine.exit",
            None => "world.go.no_exit",
        };
        let direction = direction_name(world, direction);
        say(world, key, &[("direction", &direction)]);
        return Ok(());
    }
    if matches!(&deed.object, Object::Words(words) if is_me(world, words)) {
        say(world, "world.examine.me", &[]);
        return Ok(());
    }
    let thing = deed.object.require(world)?;
    let details = rules::details(world, thing).map(|it| rules::filled_text(world, thing, it));
    let has_details = details.is_some();
    tell(world, details.unwrap_or_default());
    if has::<Closed>(world, thing) {
        say_about(world, "world.examine.closed", thing);
    } else if !rules::mention_contents(world, thing) {
        if rules::is_open(world, thing) && rules::contents(world, thing).is_empty() {
            say_about(world, "world.examine.empty", thing);
        } else if !has_details {
            say_about(world, "world.examine.nothing", thing);
        }
    }
    announce(world, Examined { thing });
    Ok(())
}

pub(super) fn read(world: &mut World, deed: &Deed) -> Ruling {
    need_light(world)?;
    let thing = deed.object.require(world)?;
    let text = world
        .get::<Item>(thing)
        .map(|item| rules::filled_text(world, thing, &item.text))
        .filter(|it| !it.is_empty());
    tell(
        world,
        text.ok_or_else(|| Refusal::about(world, "world.read.nothing", thing))?,
    );
    announce(world, Examined { thing });
    Ok(())
}

pub(super) fn listen(world: &mut World, _: &Deed) -> Ruling {
    let sound_of = |room| {
        Some(rules::filled_text(
            world,
            room,
            &world.get::<Room>(room)?.sound,
        ))
    };
    match rules::player_room(world)
        .and_then(sound_of)
        .filter(|sound| !sound.is_empty())
    {
        Some(sound) => tell(world, sound),
        None => say(world, "world.listen.nothing", &[]),
    }
    Ok(())
}

pub(super) fn inventory(world: &mut World, _: &Deed) -> Ruling {
    let things = rules::contents(world, rules::player(world)).to_vec();
    if things.is_empty() {
        say(world, "world.inventory.empty", &[]);
    }
    for (key, worn) in [
        ("world.inventory.carried", false),
        ("world.inventory.worn", true),
    ] {
        let listed = things
            .iter()
            .filter(|&&thing| rules::is_worn(world, thing) == worn);
        if let Some(things) = list(
            world,
            "list.and",
            listed.map(|&thing| indefinite(world, thing)),
        ) {
            say(world, key, &[("things", &things)]);
        }
    }
    for thing in things {
        rules::mention_contents(world, thing);
    }
    Ok(())
}

pub(super) fn exits(world: &mut World, _: &Deed) -> Ruling {
    need_light(world)?;
    let doors = rules::player_room(world)
        .into_iter()
        .flat_map(|room| rules::exits(world, room));
    let names = doors.map(|(_, door)| direction_name(world, door.direction()));
    match list(world, "list.or", names) {
        Some(directions) => say(world, "world.exits.list", &[("directions", &directions)]),
        None => say(world, "world.exits.none", &[]),
    }
    Ok(())
}
