//! `undrawn-door`, `unplaced-item` and `endless-night`: where a game's maps and its world disagree.

use bevy::platform::collections::HashSet;
use wayfarer_core::{Diagnostic, footprint::Aspect};
use wayfarer_events::summary::Mention;

use super::{Report, Survey, is_opaque};

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    if game.maps.iter().next().is_some() {
        doors(game, report);
        items(game, report);
        night(game, report);
    }
}

/// A typed command takes any exit, so a transcript does not show that no one can walk through it.
fn doors(game: &Survey<'_>, report: &mut Report<'_>) {
    let teleported_to: HashSet<_> = (game.mentions())
        .filter_map(|(mention, _)| match mention {
            Mention::Teleports(room, _) => Some(room),
            _ => None,
        })
        .collect();
    for (room, def, node) in game.rooms() {
        let Some(layout) = game.maps.layout(room) else {
            continue;
        };
        for (way, beyond) in def.doors.iter().chain(def.hidden_doors.iter()) {
            let mut drawn = layout.doors.iter();
            if !(drawn
                .any(|it| it.direction.as_ref() == Some(way) || it.to.as_ref() == Some(beyond))
                || teleported_to.contains(beyond)
                || game.may_change_any(Aspect::Room)
                || report.has_errors())
            {
                let message = format!("the map of `{room}` has no door for its exit `{way}`");
                let help = format!(
                    "only a typed command can take it; draw a `door` object with the `direction` `{way}`"
                );
                report.push(
                    Diagnostic::warning("undrawn-door", node.key_place(), message).with_help(help),
                );
            }
        }
    }
}

/// An object says only where on its map an item lies, and not that it starts in that room.
fn items(game: &Survey<'_>, report: &mut Report<'_>) {
    let lines = || game.script.lines().map(|(_, line)| line);
    if game.may_change_any(Aspect::Place) || lines().any(|it| it.is_faulty || is_opaque(it)) {
        return;
    }
    let moved: HashSet<_> = (game.mentions())
        .filter_map(|(mention, _)| match mention {
            Mention::Moves(item, _) => Some(item),
            _ => None,
        })
        .collect();
    let offstage: HashSet<_> = (game.items())
        .filter(|(_, def, _)| def.location.is_none() && !def.worn)
        .map(|(id, ..)| id)
        .collect();
    for (room, map) in game.maps.iter() {
        for object in map.objects_of("item") {
            let item = &object.name;
            if offstage.contains(item) && !moved.contains(item) {
                let message = format!("the item `{item}` is drawn here, but is never in this room");
                let help = format!("give it `location: \"{room}\"` in the world file");
                report.push(
                    Diagnostic::warning("unplaced-item", object.place.clone(), message)
                        .with_help(help),
                );
            }
        }
    }
}

/// On a map each step is a turn, so the default of 200 turns is a minute's walk.
fn night(game: &Survey<'_>, report: &mut Report<'_>) {
    let files = || game.worlds.iter().filter_map(|it| it.value());
    let is_meant = files().any(|it| it.nighttime.is_some() || it.night_length.is_some())
        || game.rooms().any(|(_, def, _)| def.lit);
    if let Some(world) = game.worlds.first().filter(|_| !is_meant) {
        let message = "night falls for good after 200 steps, and makes every map dark";
        let place = world.root().field("rooms").key_place();
        let help = "give the world `nighttime: None`, or a `nighttime` and a `night_length`";
        report.push(Diagnostic::warning("endless-night", place, message).with_help(help));
    }
}
