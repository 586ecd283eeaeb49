//! Makes a report of a search, with every play in it replayed.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_events::EventEngine;
use wayfarer_world::{Item, Room, Stack};

use super::{
    Play, SolveReport, Solver,
    explore::Stop,
    graph::Graph,
    player::Player,
    relevance::{all, id_of},
    replay::{Replayer, find_seed, has_luck},
    sights::Sight,
    verdict::{Findings, Path},
};
use crate::transcript::Setting;

/// The most losses, shut doors and failures that get a play, and the most doubts that are listed.
const MOST_LISTED: usize = 50;

/// Also says whether every play went as the search said that it would.
pub(super) fn conclude(
    setup: &(dyn Fn(&mut App) + Sync),
    solver: &Solver,
    player: &mut Player,
    graph: &Graph,
    stop: Option<&Stop>,
) -> (SolveReport, bool) {
    let findings = Findings::of(graph, &player.relevance);
    let mut report = SolveReport {
        winnable: findings.winnable,
        needs_luck: findings.needs_luck,
        unknown: Vec::from_iter(stop.map(Stop::to_string)),
        states: graph.len() - 1,
        moves: graph.moves_tried,
        moves_typed: graph.moves_typed,
        assumes_no_drops: !solver.drops,
        ..default()
    };
    list_unreached(player.app.world(), &findings, &mut report);

    let luck_of = |path: &Path| {
        path.iter()
            .flat_map(|&edge| graph.label(edge).luck.clone())
            .collect()
    };
    let luck: Vec<_> = findings
        .solution
        .iter()
        .chain(&findings.dead_end)
        .map(luck_of)
        .collect();
    let first_seed = solver.seed.unwrap_or(player.seed);
    let seed = find_seed(first_seed, &luck).unwrap_or(first_seed);
    let setting = Setting {
        seed,
        ..Setting::of(player.app.world())
    };
    let mut replayer = Replayer {
        setup,
        player,
        graph,
        setting,
    };
    let (mut real_luck, mut astray) = (Vec::new(), Vec::new());
    let mut replay = |about: String, path: &Path| -> Option<Play> {
        let replayed = replayer.replay(about.clone(), path);
        astray.extend(replayed.is_none().then_some(about));
        replayed.map(|(play, luck)| {
            real_luck.push(luck);
            play
        })
    };

    let stuck = if findings.winnable == Some(false) {
        "The game cannot be won"
    } else {
        "A dead end"
    };
    report.solution = (findings.solution.as_ref()).and_then(|path| replay("A win".into(), path));
    report.dead_end = (findings.dead_end.as_ref()).and_then(|path| replay(stuck.into(), path));
    report.time_dead_end = (findings.time_dead_end.as_ref())
        .and_then(|path| replay("A dead end by time alone".into(), path));
    let is_complete = stop.is_none()
        && !findings
            .sights
            .keys()
            .any(|it| matches!(it, Sight::Doubt(_)));
    for (&sight, &step) in &findings.sights {
        let (list, about) = match sight {
            Sight::Lost(how) => (&mut report.losses, format!("A loss: {how}")),
            Sight::Fault(what) => (&mut report.failures, format!("A script fails: {what}")),
            Sight::Shut(room, way)
                if (is_complete || findings.winnable == Some(false))
                    && !findings
                        .sights
                        .contains_key(&Sight::Opened(room.clone(), way.clone())) =>
            {
                (
                    &mut report.shut_doors,
                    format!("The door `{way}` of `{room}` never opens"),
                )
            }
            Sight::Doubt(doubt) if report.unknown.len() < MOST_LISTED => {
                report.unknown.push(doubt.clone());
                continue;
            }
            _ => continue,
        };
        if list.len() < MOST_LISTED {
            list.extend(replay(about, &findings.tree.path(step)));
        }
    }

    let main_plays =
        usize::from(report.solution.is_some()) + usize::from(report.dead_end.is_some());
    report.seed = has_luck(seed, &real_luck[..main_plays]).then_some(seed);
    if report.solution.is_none() && report.winnable == Some(true) {
        (report.winnable, report.needs_luck) = (None, None);
    }
    (report.unknown).extend(
        astray
            .iter()
            .map(|about| format!("a play went otherwise in a new game ({about})")),
    );
    report.complete = report.unknown.is_empty();
    (report, astray.is_empty())
}

fn list_unreached(world: &World, findings: &Findings<'_>, report: &mut SolveReport) {
    let unseen = |entity, sight: fn(Id) -> Sight| {
        id_of(world, entity)
            .cloned()
            .filter(|id| !findings.sights.contains_key(&sight(id.clone())))
    };
    let is_pile = |item| world.get::<Stack>(item).is_some_and(|pile| pile.of != item);
    report.unreached_rooms = all::<Room>(world)
        .filter_map(|(room, _)| unseen(room, Sight::Room))
        .collect();
    report.unreached_items = (all::<Item>(world).filter(|&(item, _)| !is_pile(item)))
        .filter_map(|(item, _)| unseen(item, Sight::Thing))
        .collect();
    report.unreached_events = (world.resource::<EventEngine>().events())
        .filter(|(event, _)| {
            !findings
                .sights
                .contains_key(&Sight::Event((*event).clone()))
        })
        .map(|(event, place)| (event.clone(), place.clone()))
        .collect();
}
