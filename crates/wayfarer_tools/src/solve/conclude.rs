//! Makes a report of a search, with every play in it replayed.

use bevy::{platform::collections::HashSet, prelude::*};
use wayfarer_core::{Id, footprint::Effect, internal::Draw};
use wayfarer_events::EventEngine;
use wayfarer_tiles::Maps;
use wayfarer_world::{Item, Room, Stack};

use super::{
    Play, Reduction, SolveReport, Solver,
    clock::Clock,
    explore::Stop,
    goal::GOAL,
    graph::Graph,
    growth,
    observation::Observation,
    player::Player,
    relevance::{Worth, all, id_of},
    replay::{Replayer, find_seed, has_luck},
    verdict::{Findings, Luck, Path},
};
use crate::transcript::Setting;

const WIN: &str = "A win";
/// The most losses, shut doors and failures that get a play, and the most doubts that are listed.
pub(super) const MOST_LISTED: usize = 50;

/// What a search that counted the turns of the day could add to a report.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unsettled {
    Nothing,
    /// Whether there is a dead end by time alone.
    TimeDeadEnd,
    Anything,
}

/// What a search has found, and the game that it searched.
pub(super) struct Searched {
    pub player: Player,
    /// It has at least the states of the findings' plays.
    pub graph: Graph,
    pub findings: Findings,
    /// How many states it told apart.
    pub states: usize,
    pub is_symbolic: bool,
}

impl Searched {
    pub fn of(graph: Graph, player: Player) -> Self {
        Self {
            findings: Findings::of(&graph, &player),
            states: graph.len() - 1,
            is_symbolic: false,
            graph,
            player,
        }
    }
}

struct Writer<'a> {
    replayer: Replayer<'a>,
    graph: &'a Graph,
    findings: &'a Findings,
    report: SolveReport,
    /// The luck of the solution and of the dead end, as they were replayed.
    luck: Vec<Vec<Draw>>,
    /// What the first play that went otherwise in a new game was to show.
    failed_replay: Option<String>,
    /// The search ended at a limit.
    is_cut_short: bool,
}

pub(super) fn conclude(
    setup: &(dyn Fn(&mut App) + Sync),
    solver: &Solver,
    searched: &mut Searched,
    stop: Option<&Stop>,
) -> (SolveReport, Unsettled) {
    let Searched {
        player,
        graph,
        findings,
        states,
        is_symbolic,
    } = searched;
    let (graph, findings) = (&*graph, &*findings);
    let doubts = findings
        .observations
        .iter()
        .filter_map(|(it, _)| it.doubt());
    let mut report = SolveReport {
        winnable: findings.winnable,
        unknown: (stop.map(Stop::to_string).into_iter())
            .chain(doubts.take(MOST_LISTED).map(Into::into))
            .collect(),
        assumptions: player.assumptions.clone(),
        reductions: reductions_used(player, graph, *is_symbolic),
        states: *states,
        moves: graph.moves_tried,
        ..default()
    };
    if stop.is_some() {
        report.growth = growth::causes(player, graph);
    }
    list_unreached(player, findings, &mut report);

    let luck_of = |path: &Path| {
        path.edges
            .iter()
            .flat_map(|&it| graph.label(it).luck.clone())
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
        ..player.setting.clone()
    };
    let mut writer = Writer {
        replayer: Replayer {
            setup,
            player,
            graph,
            setting,
            save: solver.save.as_deref(),
        },
        graph,
        findings,
        report,
        luck: Vec::new(),
        failed_replay: None,
        is_cut_short: stop.is_some(),
    };
    writer.solution();
    writer.dead_ends();
    writer.report.seed = has_luck(seed, &writer.luck).then_some(seed);
    writer.other_plays();
    writer.finish()
}

impl Writer<'_> {
    fn replay(&mut self, about: &str, path: &Path) -> Option<(Play, Vec<Draw>)> {
        let replayed = self.replayer.replay(about, path);
        if replayed.is_none() {
            self.failed_replay.get_or_insert_with(|| about.into());
        }
        replayed
    }

    fn solution(&mut self) {
        let path = self.findings.solution.as_ref();
        let observations = path
            .iter()
            .flat_map(|it| &it.edges)
            .flat_map(|&it| &self.graph.label(it).observations);
        if observations
            .clone()
            .any(|it| matches!(it, Observation::StandIn(_)))
        {
            let about = "A win, if the words that this program lacks do nothing";
            self.report.unproved_win = path.and_then(|it| Some(self.replay(about, it)?.0));
            return;
        }
        // A win in a new game is a win, whatever the search failed to see on the way.
        let Some((play, luck)) = path.and_then(|path| self.replay(WIN, path)) else {
            self.report.winnable.take_if(|winnable| *winnable);
            self.report.needs_luck = self.report.winnable;
            return;
        };
        (self.report.winnable, self.report.solution) = (Some(true), Some(play));
        self.report.needs_luck = match self.findings.luck {
            _ if luck.is_empty() => Some(false),
            Luck::NotNeeded { moves } if fits_into_day(self.replayer.player, moves) => Some(false),
            Luck::Needed => Some(true),
            _ => None,
        };
        self.luck.push(luck);
    }

    fn dead_ends(&mut self) {
        let findings = self.findings;
        // What one move left behind may have spoilt the moves that were tried after it.
        let is_spoilt = |it: &(Observation, _)| matches!(it.0, Observation::Unsaved(_));
        if self.report.winnable != Some(false) && findings.observations.iter().any(is_spoilt) {
            return;
        }
        if let Some(path) = &findings.dead_end {
            let replayed = match (self.report.winnable, &path.edges[..]) {
                (Some(false), _) => self.replay("The game cannot be won", path),
                (_, [opening]) => self.replayer.replay_unlucky_opening(*opening),
                _ => self.replay("A dead end", path),
            };
            if let Some((play, luck)) = replayed {
                self.report.dead_end = Some(play);
                self.luck.push(luck);
            } else {
                self.failed_replay
                    .get_or_insert_with(|| "A dead end".into());
            }
        }
        self.report.time_dead_end = (findings.time_dead_end.as_ref())
            .and_then(|path| Some(self.replay("A dead end by time alone", path)?.0));
    }

    fn other_plays(&mut self) {
        let findings = self.findings;
        let has_tried_all = self.report.unknown.is_empty();
        for (observation, path) in &findings.observations {
            let Some(path) = path else { continue };
            let (list, about): (fn(&mut SolveReport) -> &mut Vec<Play>, _) = match observation {
                Observation::Lost(how) => (|it| &mut it.losses, format!("A loss: {how}")),
                Observation::Fault(what) => {
                    (|it| &mut it.failures, format!("A script fails: {what}"))
                }
                Observation::Shut(room, way)
                    if has_tried_all
                        && !findings.has_seen(&Observation::Opened(room.clone(), way.clone())) =>
                {
                    (
                        |it| &mut it.shut_doors,
                        format!("The door `{way}` of `{room}` never opens"),
                    )
                }
                _ => continue,
            };
            if list(&mut self.report).len() < MOST_LISTED
                && let Some((play, _)) = self.replay(&about, path)
            {
                list(&mut self.report).push(play);
            }
        }
    }

    fn finish(self) -> (SolveReport, Unsettled) {
        let (mut report, player) = (self.report, self.replayer.player);
        let unsettled = match player.relevance.clock.skips_day() {
            true if self.failed_replay.is_some() => Unsettled::Anything,
            true if report.unknown.is_empty() && self.findings.needs_clock => Unsettled::Anything,
            true if report.unknown.is_empty() && !report.has_dead_end() && skips_drops(player) => {
                Unsettled::TimeDeadEnd
            }
            _ => Unsettled::Nothing,
        };
        // Other doubts do not explain why a win that the search announced is missing.
        let is_news =
            |about: &String| report.unknown.is_empty() || (about == WIN && self.is_cut_short);
        if let Some(about) = self.failed_replay.filter(is_news) {
            (report.unknown).push(format!("a play went otherwise in a new game ({about})"));
        } else if unsettled != Unsettled::Nothing && report.unknown.is_empty() {
            (report.unknown).push("the answer depends on the turn on which night falls".into());
        }
        report.complete = report.unknown.is_empty();
        (report, unsettled)
    }
}

/// Whether `keys` may have left out dropping a thing that cannot be found again by night.
fn skips_drops(player: &Player) -> bool {
    let (world, relevance) = (player.app.world(), &player.relevance);
    player.keys.is_some()
        && relevance.drops
        && matches!(relevance.clock, Clock::DayOrNight { .. })
        && all::<Item>(world).any(|(item, _)| relevance.worth(world, item) != Worth::Idle)
}

/// Whether any play of so many moves is over before night falls for good.
fn fits_into_day(player: &Player, moves: u32) -> bool {
    let Clock::DayOrNight { day } = player.relevance.clock else {
        return true;
    };
    let world = player.app.world();
    let mut lines = world.resource::<EventEngine>().summary().lines();
    let takes_more_turns = world.resource::<Maps>().iter().next().is_some()
        || player.keys.is_some()
        || player.reductions.is_opaque()
        || lines.any(|(_, line)| line.footprint.has_effect(&Effect::PassesTurn));
    !takes_more_turns && u64::from(moves).saturating_add(player.first_turn) <= day
}

fn reductions_used(player: &Player, graph: &Graph, is_symbolic: bool) -> Vec<Reduction> {
    let all = Reduction::ALL.iter().copied();
    let applies = |&reduction: &Reduction| match reduction {
        Reduction::Symbolic => is_symbolic,
        Reduction::Relaxed => !graph.hopeless.is_empty(),
        Reduction::Keys => player.keys.is_some(),
        Reduction::Night => player.relevance.clock.skips_day(),
        _ => player.reductions.uses(reduction),
    };
    all.filter(applies).collect()
}

fn list_unreached(player: &Player, findings: &Findings, report: &mut SolveReport) {
    let world = player.app.world();
    let seen: HashSet<_> = findings.observations.iter().map(|it| &it.0).collect();
    let unseen = |entity, observation: fn(Id) -> Observation| {
        (id_of(world, entity).cloned()).filter(|id| !seen.contains(&observation(id.clone())))
    };
    let is_pile = |item| world.get::<Stack>(item).is_some_and(|pile| pile.of != item);
    report.unreached_rooms = all::<Room>(world)
        .filter_map(|(room, _)| unseen(room, Observation::Room))
        .collect();
    report.unreached_items = (all::<Item>(world).filter(|&(item, _)| !is_pile(item)))
        .filter_map(|(item, _)| unseen(item, Observation::Thing))
        .collect();
    let events = world
        .resource::<EventEngine>()
        .events()
        .zip(&player.may_be_missed);
    report.unreached_events = events
        .filter(|&((event, _), may_be_missed)| {
            event.name != GOAL
                && !may_be_missed
                && !seen.contains(&Observation::Event(event.clone()))
        })
        .map(|((event, place), _)| (event.clone(), place.clone()))
        .collect();
}
