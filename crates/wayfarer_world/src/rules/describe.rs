use bevy::prelude::*;
use wayfarer_core::{NarrateExt, NarrationKind, internal::MAX_TEXT_BYTES};

use super::*;
use crate::{
    components::*,
    happenings::{DescriptionChanged, Discovered, announce},
    internal::TextFiller,
    progress::{Progress, change_room, change_thing, room_changes, thing_changes},
    wording::{indefinite, list, say, tell, text, the},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// Short, if the room has been visited.
    Usual,
    Full,
}

/// A room's long description, or a thing's line in the description of its room.
pub fn description(world: &World, entity: Entity) -> Option<&str> {
    if let Some(room) = world.get::<Room>(entity) {
        let changed = room_changes(world, entity).and_then(|it| it.description.as_deref());
        return Some(changed.unwrap_or(&room.description));
    }
    let thing = world.get::<Thing>(entity)?;
    let as_defined = match thing.def.monster() {
        Some(monster) if !monster_alive(world, entity) => &monster.dead_description,
        // It may well say how many there are.
        _ if thing.spare || count(world, entity) != thing.first_count() => "",
        _ => thing.def.basics().description,
    };
    Some(new_description(world, entity).unwrap_or(as_defined))
}

/// What `examine` says of a thing, if anything. Its line in the room will do while it lies there.
pub fn details(world: &World, thing: Entity) -> Option<&str> {
    let def = &world.get::<Thing>(thing)?.def;
    let is_corpse = has::<Monster>(world, thing) && !monster_alive(world, thing);
    let lies_here = location(world, thing) == player_room(world);
    let texts = [
        new_description(world, thing),
        Some(def.basics().details).filter(|_| !is_corpse),
        def.item().map(|item| item.text.as_str()),
        description(world, thing).filter(|_| lies_here),
    ];
    texts.into_iter().flatten().find(|text| !text.is_empty())
}

/// One of the texts of a room or thing as the player is to read it, with its braces worked out.
pub fn filled_text(world: &World, owner: Entity, text: &str) -> String {
    // What a script wrote has been filled in already, and may hold the player's own words.
    let of_room = room_changes(world, owner).and_then(|it| it.description.as_deref());
    let is_written = || of_room.or(new_description(world, owner)) == Some(text);
    match (
        world.get_resource::<TextFiller>(),
        id_of(world, stack_of(world, owner).unwrap_or(owner)),
    ) {
        (Some(TextFiller(fill)), Some(id)) if text.contains('{') && !is_written() => {
            fill(world, id, text)
        }
        _ => text.to_owned(),
    }
}

fn new_description(world: &World, thing: Entity) -> Option<&str> {
    thing_changes(world, thing)?.description.as_deref()
}

/// Replaces both descriptions of a room, or a thing's line in its room and its details.
pub fn set_description(world: &mut World, entity: Entity, text: &str) -> Result<bool, RuleError> {
    if !has_room_for(world, entity, text) {
        let id = id_of(world, entity).map(ToString::to_string);
        return Err(RuleError::TooMuchText(id.unwrap_or_default()));
    }
    let changed = if has::<Room>(world, entity) {
        change_room(world, entity, |changes| {
            changes.description = Some(text.into())
        })
    } else {
        require::<Thing>(world, entity, "a room or thing")?;
        change_thing(world, entity, |changes| {
            changes.description = Some(text.into())
        })
    };
    if changed {
        announce(world, DescriptionChanged { entity });
    }
    Ok(changed)
}

fn has_room_for(world: &World, entity: Entity, text: &str) -> bool {
    /// Shorter texts cannot add up to much, which spares most calls the counting.
    const LONG: usize = 512;

    let progress = world.resource::<Progress>();
    let rooms = progress.rooms.values().map(|it| &it.description);
    let things = progress.things.values().map(|it| &it.description);
    let held = rooms.chain(things).flatten().map(|it| it.len());
    let replaced = description(world, entity).map_or(0, str::len);
    text.len() < LONG || held.sum::<usize>().saturating_sub(replaced) + text.len() <= MAX_TEXT_BYTES
}

pub(super) fn describe_room(world: &mut World, room: Entity, detail: Detail) {
    world.resource_mut::<Progress>().light_changed = false;
    let (false, Some(def)) = (is_dark(world, room), world.get::<Room>(room).cloned()) else {
        return say(world, "world.look.dark", &[]);
    };
    let is_brief =
        detail == Detail::Usual && visited(world, room) && !def.short_description.is_empty();
    let text = match room_changes(world, room).and_then(|it| it.description.as_deref()) {
        Some(changed) => changed.to_owned(),
        None if is_brief => filled_text(world, room, &def.short_description),
        None => filled_text(world, room, &def.description),
    };
    world.narrate(NarrationKind::Heading, def.name.clone().unwrap_or_default());
    world.narrate(NarrationKind::Description, text);
    let mut things = contents(world, room).to_vec();
    things.sort_by_key(|&thing| (monster_alive(world, thing), has::<Character>(world, thing)));
    for thing in things {
        if !is_scenery(world, thing) {
            world.narrate(NarrationKind::Description, line_of(world, thing));
        }
        for line in lines_of_contents(world, thing) {
            world.narrate(NarrationKind::Description, line);
        }
    }
    if !visited(world, room) && change_room(world, room, |changes| changes.visited = true) {
        add_score(world, def.value);
        announce(world, Discovered { room });
    }
}

/// Says a thing's line in the description of its room.
pub(super) fn mention(world: &mut World, thing: Entity) {
    tell(world, line_of(world, thing));
}

fn line_of(world: &World, thing: Entity) -> String {
    match description(world, thing) {
        Some("") if has::<Monster>(world, thing) && !monster_alive(world, thing) => {
            text(world, "world.look.corpse", &[("thing", &the(world, thing))])
        }
        Some("") => text(
            world,
            "world.look.thing",
            &[("thing", &indefinite(world, thing))],
        ),
        line => filled_text(world, thing, line.unwrap_or_default()),
    }
}

/// Lists what can be seen in or on a thing, at every depth, and says whether there was anything.
pub(crate) fn mention_contents(world: &mut World, thing: Entity) -> bool {
    let lines = lines_of_contents(world, thing);
    let any = !lines.is_empty();
    lines.into_iter().for_each(|line| tell(world, line));
    any
}

fn lines_of_contents(world: &World, thing: Entity) -> Vec<String> {
    if contents(world, thing).is_empty() || has::<Closed>(world, thing) {
        return Vec::new();
    }
    let holders = [thing].into_iter().chain(within(world, thing));
    let lines = holders.filter_map(|holder| contents_line(world, holder));
    lines.collect()
}

fn contents_line(world: &World, holder: Entity) -> Option<String> {
    let item = world
        .get::<Item>(holder)
        .filter(|_| !has::<Closed>(world, holder))?;
    let listed = contents(world, holder)
        .iter()
        .filter(|&&thing| !is_scenery(world, thing));
    let things = list(
        world,
        "list.and",
        listed.map(|&thing| indefinite(world, thing)),
    )?;
    let key = if item.supporter {
        "world.look.on"
    } else {
        "world.look.in"
    };
    Some(text(
        world,
        key,
        &[("holder", &the(world, holder)), ("things", &things)],
    ))
}
