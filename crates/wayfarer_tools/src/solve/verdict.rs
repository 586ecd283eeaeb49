//! The answers that a graph holds. Where it is not complete, only what is certain is given.

mod paths;
mod reach;

use bevy::platform::collections::HashSet;

use super::{
    graph::{Graph, Label, Node},
    moves::Kind,
    observation::Observation,
    player::Player,
};
pub(super) use paths::Path;
use paths::{Cost, Step, Tree};
use reach::WaysIn;

pub(super) struct Findings {
    pub winnable: Option<bool>,
    pub luck: Luck,
    /// The cheapest play that ends in a win. It proves one only if it is not blind.
    pub solution: Option<Path>,
    pub dead_end: Option<Path>,
    pub time_dead_end: Option<Path>,
    /// Whether some play may or may not get stuck, depending on when night falls.
    pub needs_clock: bool,
    /// Each with a play that shows it, if it [gets one](Observation::gets_play), the shortest first.
    pub observations: Vec<(Observation, Option<Path>)>,
}

/// Whether the player can win whatever their luck.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Luck {
    /// They can, within this many moves, if night does not fall meanwhile.
    NotNeeded {
        moves: u32,
    },
    Needed,
    Unknown,
}

/// For each state, whether a win is certain to be possible from it, and whether one may be.
struct Prospects {
    wins: Vec<bool>,
    may_win: Vec<bool>,
}

impl Prospects {
    fn of(graph: &Graph, ways_in: &WaysIn, can_win: bool, rewinds: bool) -> Self {
        let is_allowed = |label: &Label| rewinds || label.played.kind != Kind::Rewind;
        let is_certain = |label: &Label| {
            is_allowed(label) && !label.is_blind() && !label.played.is_speculative()
        };
        let wins = ways_in.reaching(graph, &is_certain, |_| false, |_| false, |_| true);
        let may_help =
            |label: &Label| can_win && is_allowed(label) && label.played.kind != Kind::Futile;
        let is_hopeful = |node: Node| wins[node.index()] || (can_win && !graph.is_tried(node));
        let is_open = |node| !graph.hopeless.contains(&node);
        let may_win = ways_in.reaching(graph, &may_help, is_hopeful, Label::is_blind, is_open);
        Self { wins, may_win }
    }
}

impl Findings {
    pub fn of(graph: &Graph, player: &Player) -> Self {
        let relevance = &player.relevance;
        let ways_in = WaysIn::of(graph);
        let real = Prospects::of(graph, &ways_in, relevance.can_win, false);
        let has_rewinds = graph.labels().any(|it| it.played.kind == Kind::Rewind);
        let rewound = has_rewinds.then(|| Prospects::of(graph, &ways_in, relevance.can_win, true));
        let rewound = rewound.as_ref().unwrap_or(&real);

        let (mut solution, mut dead_end, mut time_dead_end) = (None, None, None);
        let (mut may_be_dead, mut may_be_late) = (false, false);
        let mut by_label = vec![None; graph.labels().len()];
        let tree = Tree::grow(graph, |step, cost| {
            let (to, label) = (step.edge.to, graph.label(step.edge));
            keep_cheapest(&mut by_label[step.edge.label as usize], (cost, step));
            if to == Node::WON && !cost.is_speculative {
                keep_cheapest(&mut solution, (cost, step));
            }
            if !to.is_state() || label.is_shortcut || real.wins[to.index()] {
                return;
            }
            may_be_dead |= !rewound.wins[to.index()];
            may_be_late = true;
            if real.may_win[to.index()] || cost.is_blind || cost.is_speculative {
                return;
            }
            if step.from == Node::BEGINNING || !rewound.may_win[to.index()] {
                keep_cheapest(&mut dead_end, (cost, step));
            } else {
                keep_cheapest(&mut time_dead_end, (cost, step));
            }
        });

        let winnable = (real.wins[0] || !real.may_win[0]).then_some(real.wins[0]);
        let is_unsettled = winnable.is_none()
            || (dead_end.is_none() && (may_be_dead || (may_be_late && time_dead_end.is_none())));
        let has_all =
            graph.nodes().all(|it| graph.is_tried(it)) && !graph.labels().any(Label::is_blind);
        // Under `keys`, a thing is dropped only at the last moment.
        let drops_late = player.keys.is_some()
            && graph
                .labels()
                .any(|it| matches!(it.played.kind, Kind::Setback | Kind::Futile));
        let path = |last| tree.path(last, has_all && !drops_late);
        let [dead_end, time_dead_end] = [dead_end, time_dead_end].map(|it| it.map(path));
        let with_play = |(observation, last): (&Observation, (Cost, Step))| {
            let has_play = observation.gets_play() && !last.0.is_speculative;
            (observation.clone(), has_play.then(|| path(last)))
        };
        let mut observations: Vec<_> = observations(graph, &by_label)
            .into_iter()
            .map(with_play)
            .collect();
        if graph.hopeless.iter().any(|it| rewound.wins[it.index()]) {
            let doubt = "a footprint is wrong: a state was won that the footprints say cannot be";
            observations.push((Observation::Doubt(doubt.into()), None));
        }
        Self {
            winnable,
            luck: luck(graph, &ways_in),
            solution: solution.map(|it| tree.path(it, has_all)),
            dead_end,
            time_dead_end: time_dead_end.filter(|_| winnable != Some(false)),
            needs_clock: is_unsettled && graph.labels().any(|it| it.played.is_speculative()),
            observations,
        }
    }

    pub fn has_seen(&self, observation: &Observation) -> bool {
        self.observations.iter().any(|(it, _)| it == observation)
    }
}

fn keep_cheapest(best: &mut Option<(Cost, Step)>, new: (Cost, Step)) {
    if best.is_none_or(|(cost, _)| new.0 < cost) {
        *best = Some(new);
    }
}

fn observations<'g>(
    graph: &'g Graph,
    by_label: &[Option<(Cost, Step)>],
) -> Vec<(&'g Observation, (Cost, Step))> {
    let mut reached: Vec<_> = (graph.labels().zip(by_label))
        .filter_map(|(label, &way)| Some((label, way?)))
        .collect();
    reached.sort_by_key(|&(_, (cost, _))| cost);
    let mut seen = HashSet::new();
    let all = reached
        .into_iter()
        .flat_map(|(label, way)| label.observations.iter().map(move |it| (it, way)));
    all.filter(|&(it, _)| seen.insert(it)).collect()
}

fn luck(graph: &Graph, ways_in: &WaysIn) -> Luck {
    let is_real = |label: &Label| label.played.kind != Kind::Rewind && !label.is_blind();
    if let Some(moves) = ways_in.sure_win(graph, |it| is_real(it) && it.played.nightfall.is_none())
    {
        return Luck::NotNeeded { moves };
    }
    let is_certain = |node| {
        graph.is_tried(node) && (graph.edges(node).iter()).all(|&it| !graph.label(it).is_blind())
    };
    match graph.nodes().all(is_certain) && ways_in.sure_win(graph, is_real).is_none() {
        true => Luck::Needed,
        false => Luck::Unknown,
    }
}
