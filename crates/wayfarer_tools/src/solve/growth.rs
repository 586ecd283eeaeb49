//! Names what multiplies the states of a search that has not ended, from a sample of them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, StatePart},
    internal::{FootprintInternals, SnapshotInternals},
    save::Snapshot,
};
use wayfarer_events::{
    EventEngine, Variables,
    internal::is_ticking,
    summary::{EventSummary, LineSummary},
};
use wayfarer_tiles::Board;
use wayfarer_world::{Item, Stack, internal::turn_unwatched, rules};

use super::{
    graph::Graph,
    part_cache::PartCache,
    player::Player,
    relevance::{all, id_of},
    scripts::Scripts,
};

const SAMPLES: usize = 500;
const MOST_CAUSES: usize = 4;
/// The most names, and the most lines, that one cause lists.
const MOST_NAMED: usize = 6;
/// A variable with more values than this is a counter.
const MOST_OF_FLAG: usize = 4;

/// Something that multiplies the states of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowthCause {
    /// What it is, such as "`gold` has at least 312 values".
    pub about: String,
    /// The variables, items, characters or events that it is about.
    pub names: Vec<Id>,
    /// The lines that make the search tell them apart, each as `file:line: text`.
    pub lines: Vec<String>,
    /// What to do about it.
    pub advice: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Timers,
    Turns,
    Counter(Id),
    Flags,
    Items,
    Figures,
}

/// For each thing that varies, the values that it has in the sample.
type Values = BTreeMap<(Kind, Id), BTreeSet<String>>;

pub(super) fn causes(player: &mut Player, graph: &Graph) -> Vec<GrowthCause> {
    let (mut values, mut parts) = (Values::new(), PartCache::new(player));
    for node in graph.nodes().skip(1).step_by(graph.len().div_ceil(SAMPLES)) {
        if let Ok(pieces) = parts.pieces(graph, node) {
            player.restore(&Snapshot::from_pieces(pieces));
            sample(player, &mut values);
        }
    }
    player.restore(&player.beginning());

    let mut kinds = BTreeMap::<Kind, Vec<(usize, Id)>>::new();
    for ((kind, name), seen) in values {
        let (kind, count) = match kind {
            Kind::Flags if seen.len() > MOST_OF_FLAG => (Kind::Counter(name.clone()), seen.len()),
            // It was also unset at first.
            Kind::Flags => (kind, seen.len().max(2)),
            _ => (kind, seen.len()),
        };
        kinds
            .entry(kind)
            .or_default()
            .extend((count > 1).then_some((count, name)));
    }
    let bits = |all: &[(usize, Id)]| all.iter().map(|it| (it.0 as f64).log2()).sum::<f64>();
    let mut kinds: Vec<_> = kinds.into_iter().filter(|it| bits(&it.1) >= 2.0).collect();
    kinds.sort_by(|a, b| bits(&b.1).total_cmp(&bits(&a.1)));
    let scripts = Scripts::new(player.app.world(), &player.reductions);
    let causes = kinds.into_iter().take(MOST_CAUSES);
    causes
        .map(|(kind, all)| describe(&scripts, &kind, all, player.relevance.drops))
        .collect()
}

fn sample(player: &Player, values: &mut Values) {
    let world = player.app.world();
    let mut see = |kind, name: &Id, value: String| {
        _ = values
            .entry((kind, name.clone()))
            .or_default()
            .insert(value)
    };
    see(Kind::Turns, &default(), turn_unwatched(world).to_string());
    for (name, value) in world.resource::<Variables>().iter() {
        see(Kind::Flags, name, value.to_string());
    }
    for (item, _) in all::<Item>(world) {
        let pile = world.get::<Stack>(item);
        let place = (rules::location(world, item), pile.map(|it| it.count));
        let name = id_of(world, pile.map_or(item, |it| it.of));
        name.into_iter()
            .for_each(|name| see(Kind::Items, name, format!("{place:?}")));
    }
    let board = world.resource::<Board>();
    for figure in board.characters().iter().skip(1) {
        see(Kind::Figures, figure.id(), figure.tile().to_string());
    }
    if is_ticking(world, &player.relevance.traits) {
        let state = Snapshot::capture(world)
            .into_iter()
            .flat_map(SnapshotInternals::into_pieces);
        let mut progress = String::new();
        state
            .filter(|it| it.name() == "wayfarer.events")
            .for_each(|it| _ = it.write(&mut progress));
        for running in world
            .resource::<EventEngine>()
            .running()
            .filter(|it| it.background)
        {
            see(Kind::Timers, &running.event.name, progress.clone());
        }
    }
}

fn describe(
    scripts: &Scripts<'_>,
    kind: &Kind,
    mut all: Vec<(usize, Id)>,
    drops: bool,
) -> GrowthCause {
    all.sort_by_key(|it| Reverse(it.0));
    let most = all[0].0;
    let names: Vec<_> = all
        .into_iter()
        .map(|it| it.1)
        .filter(|it| !it.is_empty())
        .collect();
    let mut listed: Vec<_> = names
        .iter()
        .take(MOST_NAMED)
        .map(|it| format!("`{it}`"))
        .collect();
    listed.extend(
        (names.len() > MOST_NAMED).then(|| format!("and {} more", names.len() - MOST_NAMED)),
    );
    let listed = listed.join(", ");
    let (about, aspect, advice) = match kind {
        Kind::Timers => (
            format!("Each frame of {listed} is a state"),
            Aspect::Events,
            "Count turns instead of seconds, or have no rule read what it changes.",
        ),
        Kind::Turns => (
            format!("At least {most} turns are told apart"),
            Aspect::Turn,
            "Shorten the day, or let the story bring on the night.",
        ),
        Kind::Counter(_) => (
            format!("{listed} has at least {most} values"),
            Aspect::Variable,
            "Each value is another state. Count in fewer steps, or test it only against constants and change it with `variable_math`.",
        ),
        Kind::Flags => (
            format!("These variables vary: {listed}"),
            Aspect::Variable,
            "Prove a chapter at a time, with `--goal` and `--from`.",
        ),
        Kind::Items => (
            format!("These items lie in up to {most} places each: {listed}"),
            Aspect::Place,
            match drops {
                true => "Try `--no-drops`, or check a winning play with `--along`.",
                false => "Check a winning play with `--along`.",
            },
        ),
        Kind::Figures => (
            format!("These characters stand on up to {most} tiles each: {listed}"),
            Aspect::Position,
            "Prove a chapter at a time, with `--goal` and `--from`.",
        ),
    };
    let is_about = |part: StatePart| {
        part.aspect == aspect
            && (names.is_empty() || names.iter().any(|it| part.subject.may_be(it)))
    };
    let is_cause = |event: &EventSummary, line: &LineSummary| match kind {
        Kind::Timers => names.contains(&event.key.name) && line.pauses,
        Kind::Turns => {
            line.footprint
                .plain_reads()
                .any(|it| it.aspect == Aspect::Daytime)
                || line.footprint.parts_read().any(is_about)
        }
        Kind::Counter(_) | Kind::Figures => line.footprint.parts_written().any(is_about),
        Kind::Flags | Kind::Items => line.footprint.parts_read().any(is_about),
    };
    let lines = scripts
        .summary
        .lines()
        .zip(scripts.lines_matter.iter().flatten());
    let mut lines: Vec<_> = lines
        .filter(|&((event, line), &matters)| matters && is_cause(event, line))
        .map(|it| it.0.1)
        .collect();
    // Those that name it come before those that could mean anything.
    lines.sort_by_key(|line| !names.iter().any(|it| line.text().contains(it.as_str())));
    let mut shown = BTreeSet::new();
    lines.retain(|line| shown.insert((line.place().file(), line.place().line())));
    let show = |line: &LineSummary| {
        let place = line.place();
        format!(
            "{}:{}: {}",
            place.file().unwrap_or_default(),
            place.line(),
            line.text()
        )
    };
    GrowthCause {
        about,
        lines: lines.into_iter().take(MOST_NAMED).map(show).collect(),
        names,
        advice: advice.into(),
    }
}
