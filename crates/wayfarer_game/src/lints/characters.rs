//! `absent-character`, and `unknown-room` for where a monster spawns.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;
use wayfarer_core::{Diagnostic, Id, Kind, footprint::Aspect};
use wayfarer_events::summary::{Mention, Origin, Role};

use super::{Report, Survey, some_of};
use crate::maps::mentions::OnMap;

/// Where someone may be.
#[derive(Default)]
struct Haunts<'a> {
    is_anywhere: bool,
    /// The rooms on whose maps they may stand.
    on_map: BTreeSet<&'a Id>,
    /// The rooms in which they can be talked to, but have no tile.
    unplaced: BTreeSet<&'a Id>,
    /// A monster spawns in the rooms whose ids contain one of these.
    spawns_in: &'a [Id],
}

impl Haunts<'_> {
    fn include(&self, room: &Id, needs_tile: bool) -> bool {
        self.is_anywhere
            || self.on_map.contains(room)
            || (!needs_tile && self.unplaced.contains(room))
            || self.spawns_in.iter().any(|it| room.contains(it.as_str()))
    }
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    check_spawns(game, report);
    if game.may_change_any(Aspect::Presence) || game.may_change_any(Aspect::Place) {
        return;
    }
    let cast = cast(game);
    for (_, line, rooms) in game.lines() {
        let (Some(rooms), Origin::BuiltIn, false) = (rooms.known(), line.origin, line.is_faulty)
        else {
            continue;
        };
        let needs_tile = line.role != Role::Trigger;
        let is_here = |haunts: &Haunts<'_>| rooms.iter().any(|it| haunts.include(it, needs_tile));
        for note in line.located_mentions() {
            // One that is not in the cast at all is an error already.
            if let Mention::Character(id) = &note.mention
                && let Some(haunts) = cast.get(id).filter(|it| !is_here(it))
                && !game.doubts.cover(id)
            {
                let (place, here) = (note.place(), some_of(rooms));
                let warning = |message| Diagnostic::warning("absent-character", place, message);
                if rooms.iter().any(|room| haunts.unplaced.contains(room)) {
                    let message = format!("the character `{id}` has no place on a map in {here}");
                    report.push(warning(message).with_help("give it a `tile`, or draw it there"));
                    continue;
                }
                let mut warning = warning(format!("nothing puts the character `{id}` in {here}"));
                let elsewhere = haunts.on_map.iter().chain(&haunts.unplaced);
                if elsewhere.clone().next().is_some() {
                    warning = warning.with_help(format!("it appears in {}", some_of(elsewhere)));
                }
                let present = cast.iter().filter(|(_, haunts)| is_here(haunts));
                report.suggesting(warning, id, present.map(|(id, _)| id));
            }
        }
    }
}

fn check_spawns(game: &Survey<'_>, report: &mut Report<'_>) {
    let rooms: Vec<_> = game.rooms().map(|(id, ..)| id).collect();
    let mut fitting: BTreeSet<_> = rooms.iter().copied().collect();
    for (_, def, node) in game.entries("monsters", |file| &file.monsters) {
        for (part, node) in def.spawns_in.iter().zip(node.field("spawns_in").items()) {
            if fitting.contains(part) || rooms.iter().any(|it| it.contains(part.as_str())) {
                fitting.insert(part);
            } else {
                let message = format!("no room has `{part}` in its id");
                let warning = Diagnostic::warning("unknown-room", node.place(), message);
                report.suggesting(warning, part, &rooms);
            }
        }
    }
}

fn cast<'a>(game: &'a Survey<'a>) -> HashMap<&'a Id, Haunts<'a>> {
    let mut cast = HashMap::<_, Haunts<'_>>::new();
    for (room, map) in game.maps.iter() {
        for character in &map.characters {
            cast.entry(character.id()).or_default().on_map.insert(room);
        }
    }
    // The world's own characters and monsters, with each room that they start in or are moved to.
    let mut arrivals = Vec::new();
    for (id, def, _) in game.entries("characters", |file| &file.characters) {
        cast.entry(id).or_default();
        arrivals.extend(def.location.as_ref().map(|room| (id, room)));
    }
    for (id, def, _) in game.entries("monsters", |file| &file.monsters) {
        cast.entry(id).or_default().spawns_in = &def.spawns_in;
        arrivals.extend(def.location.as_ref().map(|room| (id, room)));
    }
    for (mention, rooms) in game.mentions() {
        match mention {
            Mention::Moves(id, Some(room)) => arrivals.push((id, room)),
            Mention::Moves(id, None) | Mention::Creates(id) => {
                let haunts = cast.entry(id).or_default();
                haunts.is_anywhere |= rooms.known().is_none();
                haunts.on_map.extend(rooms.known().into_iter().flatten());
            }
            _ if let Some(OnMap::Travels(id)) = mention.other() => {
                cast.entry(id).or_default().is_anywhere = true
            }
            _ => {}
        }
    }
    for (id, room) in arrivals {
        let Some(haunts) = cast.get_mut(id).filter(|_| *room != "storage") else {
            continue;
        };
        // A monster is found a tile when it becomes active.
        let has_tile = game.directory.get(Kind::Monster, id).is_some()
            || (game.maps.layout(room)).is_some_and(|it| it.places.contains_key(id));
        match has_tile {
            true => haunts.on_map.insert(room),
            false => haunts.unplaced.insert(room),
        };
    }
    for (_, line) in game.script.lines().filter(|(_, it)| super::is_opaque(it)) {
        for mention in line.mentions() {
            if let Mention::Thing(id) = mention
                && let Some(haunts) = cast.get_mut(id)
            {
                haunts.is_anywhere = true;
            }
        }
    }
    cast.remove(&Id::new("player"));
    cast
}
