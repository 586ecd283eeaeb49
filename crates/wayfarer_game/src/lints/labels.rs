//! `unknown-label`.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Diagnostic, FilePlace, Id,
    footprint::{Aspect, Test, TileSelector},
};
use wayfarer_events::summary::{LineSummary, Origin};
use wayfarer_tiles::Tile;

use super::{Report, Survey, some_of};
use crate::maps::mentions::{LabelKind, OnMap};

/// The rooms whose maps have each key and surface.
type Labels<'a> = HashMap<(LabelKind, &'a Id), BTreeSet<&'a Id>>;

/// A line's use of a label, which may be of any of these kinds.
struct Use<'a> {
    label: &'a Id,
    kinds: &'a [LabelKind],
    place: FilePlace,
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let mut uses = (game.lines())
        .filter_map(|(_, line, rooms)| Some((use_of(line)?, rooms.known())))
        .peekable();
    if uses.peek().is_none() || game.may_change_any(Aspect::Terrain) {
        return;
    }
    let labels = drawn_labels(game);
    let given: BTreeSet<_> = (game.mentions())
        .filter_map(|(mention, _)| match mention.other() {
            Some(OnMap::GivesKey(key)) => Some(key),
            _ => None,
        })
        .collect();
    for (
        Use {
            label,
            kinds,
            place,
        },
        rooms,
    ) in uses
    {
        let is_in_reach = |owners: &BTreeSet<&Id>| {
            rooms.is_none_or(|rooms| rooms.iter().any(|it| owners.contains(it)))
        };
        let owners = |kind: LabelKind| labels.get(&(kind, label));
        let has_map = match rooms {
            Some(rooms) => rooms.iter().any(|it| game.maps.get(it).is_some()),
            None => game.maps.iter().next().is_some(),
        };
        let is_known = kinds.iter().filter_map(|&it| owners(it)).any(is_in_reach)
            || (kinds.contains(&LabelKind::Key) && given.contains(label));
        if is_known || !has_map || game.doubts.cover(label) {
            continue;
        }
        let wanted = Vec::from_iter(kinds.iter().map(|it| it.noun())).join(" or ");
        let within = rooms.map_or("any map".into(), some_of);
        let message = format!("there is no {wanted} `{label}` in {within}");
        let mut warning = Diagnostic::warning("unknown-label", place, message);
        for kind in LabelKind::BOTH {
            let help = owners(kind).map(|it| format!("it is a {} in {}", kind.noun(), some_of(it)));
            warning.help.extend(help);
        }
        let usable = (labels.iter())
            .filter(|((kind, _), owners)| kinds.contains(kind) && is_in_reach(owners))
            .map(|((_, name), _)| name);
        report.suggesting(
            warning,
            label,
            usable.chain(&given).filter(|it| **it != label),
        );
    }
}

fn use_of(line: &LineSummary) -> Option<Use<'_>> {
    let noted = line.mentions().find_map(|mention| match mention.other() {
        Some(OnMap::Label(kind, label)) => Some((label, std::slice::from_ref(kind), 0)),
        _ => None,
    });
    let (label, kinds, param) = noted.or_else(|| match line.footprint.test()? {
        Test::Stands(_, TileSelector::Labelled(label))
        | Test::Faces(_, TileSelector::Labelled(label))
        | Test::Stepped(_, TileSelector::Labelled(label)) => Some((label, &LabelKind::BOTH[..], 1)),
        _ => None,
    })?;
    let place = match line.origin {
        Origin::BuiltIn => line.place_of_params(param..param + 1),
        _ => line.place().clone(),
    };
    Some(Use {
        label,
        kinds,
        place,
    })
}

/// A grid's own list of labels also has those of tiles that were never drawn.
fn drawn_labels<'a>(game: &Survey<'a>) -> Labels<'a> {
    let mut labels = Labels::new();
    for (room, map) in game
        .maps
        .iter()
        .filter(|(_, it)| !it.grid.labels().is_empty())
    {
        let corner = map.grid.area().max;
        for tile in (0..=corner.y).flat_map(|y| (0..=corner.x).map(move |x| Tile::new(x, y))) {
            let key = map.grid.key(tile).map(|it| (LabelKind::Key, it));
            let surface = map.grid.surface(tile).map(|it| (LabelKind::Surface, it));
            for label in key.into_iter().chain(surface) {
                labels.entry(label).or_default().insert(room);
            }
        }
    }
    labels
}
