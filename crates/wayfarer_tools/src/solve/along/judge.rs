//! Whether a game can still be won after a move off a winning play.
//!
//! It can if a short search gets back to a state like one of the play's, from which the rest of the
//! play wins. It cannot if the relaxed game is hopeless, or the search runs out of states.

use std::{cmp::Reverse, collections::BinaryHeap, ops::ControlFlow};

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{CurrentRoom, save::SaveError};
use wayfarer_events::Dialogue;

use super::Fate;
use crate::{
    solve::{
        expansion::{Breadth, CALM, Expander},
        graph::{Edge, Graph, Label, Node},
        moves::Move,
        outlook::Outlook,
        player::Player,
    },
    transcript::walkthrough::Step,
};

/// About what a state takes, with its edges and facts.
pub(super) const BYTES_OF_STATE: usize = 1000;
/// How many points of the play on either side a search may get back to.
const WINDOW: usize = 12;

/// A move, after so many of the play.
pub(super) type Judged = (usize, String, Fate);

pub(super) struct Judge<'a> {
    expander: Expander,
    graph: Graph,
    steps: &'a [Step],
    /// The state before each step.
    path: Vec<Node>,
    /// The facts of each state, in order.
    facts: HashMap<Node, Vec<u64>>,
    /// The states from which some play is known to win.
    alive: HashSet<Node>,
    /// The states and steps from which the rest of the play has been tried.
    replayed: HashSet<(Node, usize)>,
    /// The player's room before each step, as a fact.
    rooms: Vec<u64>,
}

impl<'a> Judge<'a> {
    pub fn new(mut player: Player, steps: &'a [Step]) -> Result<Self, SaveError> {
        player.subjects.has_places = true;
        let mut judge = Self {
            graph: Graph::new(player.beginning())?,
            expander: Expander::new(player),
            steps,
            path: Vec::new(),
            facts: HashMap::new(),
            alive: HashSet::new(),
            replayed: HashSet::new(),
            rooms: Vec::new(),
        };
        for step in steps {
            let (node, outlook) = judge.expander.add(&mut judge.graph, &step.before)?;
            judge.path.push(node);
            judge.rooms.push(outlook.facts[0]);
            judge.alive.insert(node);
            judge.facts.insert(node, sorted(outlook));
        }
        Ok(judge)
    }

    /// Judges each move before these steps. It gives those that are left more and more effort.
    pub fn all(
        &mut self,
        steps: impl Iterator<Item = usize>,
        most_states: usize,
        has_time: &dyn Fn() -> ControlFlow<()>,
    ) -> Vec<Judged> {
        let mut moves = Vec::new();
        self.expander.breadth = Breadth::Single;
        for step in steps {
            moves.extend(self.moves_at(step));
        }
        self.expander.breadth = Breadth::Calm;
        let (mut effort, mut is_worth_more) = (1, true);
        while std::mem::take(&mut is_worth_more) {
            for (judged, outcomes) in moves.iter_mut().filter(|it| it.0.2 == Fate::Unknown) {
                let mut goes_on = |states| states < most_states && has_time().is_continue();
                let mut fates = Vec::new();
                for &outcome in outcomes.iter() {
                    fates.push(self.fate(outcome, judged.0, effort, &mut goes_on));
                    if fates.contains(&Some(Fate::Safe)) {
                        break;
                    }
                }
                judged.2 = [Fate::Safe, Fate::Unknown, Fate::Seals, Fate::Loses]
                    .into_iter()
                    .find(|&fate| fates.iter().any(|it| it.unwrap_or(Fate::Unknown) == fate))
                    .unwrap_or(Fate::Unknown);
                is_worth_more |=
                    judged.2 == Fate::Unknown && fates.contains(&None) && goes_on(self.graph.len());
            }
            effort *= 3;
        }
        moves.into_iter().map(|it| it.0).collect()
    }

    /// Each move that changes the state before this step, with where each luck takes it.
    fn moves_at(&mut self, step: usize) -> Vec<(Judged, Vec<Node>)> {
        let node = self.path[step];
        self.expand(node);
        let options = self.expander.player_at(&self.graph, node).map(|player| {
            Vec::from_iter(
                player
                    .app
                    .world()
                    .resource::<Dialogue>()
                    .choices()
                    .iter()
                    .map(ToString::to_string),
            )
        });
        let (graph, options) = (&self.graph, options.unwrap_or_default());
        let moves = graph
            .edges(node)
            .chunk_by(|_, &next| graph.label(next).is_alternative);
        let describe = |outcomes: &[Edge]| {
            let Move {
                line,
                alias,
                stance,
                ..
            } = &graph.label(outcomes[0]).played;
            let option = line
                .parse()
                .ok()
                .and_then(|it: usize| options.get(it.checked_sub(1)?));
            let text = match (option, alias, stance) {
                (Some(text), ..) => format!("{line} ({text})"),
                (_, Some(alias), _) => alias.clone(),
                (_, _, Some(tile)) => format!("{line} (at {tile})"),
                _ => line.clone(),
            };
            let to = |&edge: &Edge| {
                if graph.label(edge).is_blind() {
                    Node::UNKNOWN
                } else {
                    edge.to
                }
            };
            (
                (step, text, Fate::Unknown),
                outcomes.iter().map(to).collect(),
            )
        };
        // An edge without a line only says that some moves are left out.
        let is_move = |outcomes: &&[Edge]| {
            graph.label(outcomes[0]).played != Move::default()
                && outcomes.iter().any(|it| it.to != node)
        };
        moves.filter(is_move).map(describe).collect()
    }

    fn expand(&mut self, node: Node) {
        if !self.graph.is_tried(node) {
            let (expansion, facts) = (self.expander.expand(&self.graph, node), &mut self.facts);
            (self.graph).add_expansion(node, expansion, |new, outlook| {
                facts.extend(outlook.map(|it| (new, sorted(it))))
            });
        }
    }

    /// It tries the moves of up to `effort` states, and gives `None` if more might tell.
    fn fate(
        &mut self,
        start: Node,
        step: usize,
        effort: usize,
        goes_on: &mut dyn FnMut(usize) -> bool,
    ) -> Option<Fate> {
        match start {
            Node::WON => return Some(Fate::Safe),
            Node::LOST => return Some(Fate::Loses),
            Node::UNKNOWN => return Some(Fate::Unknown),
            _ => {}
        }
        let mut parents = HashMap::<Node, Option<Node>>::from([(start, None)]);
        let (mut waiting, mut has_seen_all) = (
            BinaryHeap::from([Reverse((self.nearest(start, step), start))]),
            true,
        );
        let mut left = effort;
        while let Some(Reverse(((distance, nearest), node))) = waiting.pop() {
            if self.graph.hopeless.contains(&node) {
                continue;
            }
            let is_near = distance <= 1 || node == start;
            let points = [nearest, step, step + 1].into_iter().filter(|_| is_near);
            if self.alive.contains(&node)
                || Vec::from_iter(points)
                    .into_iter()
                    .any(|it| self.wins_by_play(node, it))
            {
                self.alive
                    .extend(std::iter::successors(Some(node), |it| parents[it]));
                return Some(Fate::Safe);
            }
            left = left.checked_sub(1).filter(|_| goes_on(self.graph.len()))?;
            self.expand(node);
            for &edge in self.graph.edges(node) {
                if self.graph.label(edge).is_blind() {
                    has_seen_all = false;
                    continue;
                }
                if edge.to == Node::WON {
                    self.alive
                        .extend(std::iter::successors(Some(node), |it| parents[it]));
                    return Some(Fate::Safe);
                }
                if edge.to.is_state() && !parents.contains_key(&edge.to) {
                    parents.insert(edge.to, Some(node));
                    let nearest = if self.alive.contains(&edge.to) {
                        (0, 0)
                    } else {
                        self.nearest(edge.to, step)
                    };
                    waiting.push(Reverse((nearest, edge.to)));
                }
            }
        }
        if !has_seen_all {
            return Some(Fate::Unknown);
        }
        self.graph.hopeless.extend(parents.into_keys());
        Some(Fate::Seals)
    }

    /// In how many facts the state differs from the most like it of the play's, and which that is.
    fn nearest(&self, node: Node, step: usize) -> (usize, usize) {
        let facts = |node| self.facts.get(&node).map_or(&[][..], Vec::as_slice);
        let distance = |other: usize| {
            let (own, others) = (facts(node), facts(self.path[other]));
            let shared = own
                .iter()
                .filter(|it| others.binary_search(it).is_ok())
                .count();
            1 + own.len() + others.len() - 2 * shared
        };
        let steps = step.saturating_sub(WINDOW)..self.path.len().min(step + WINDOW);
        steps
            .rev()
            .map(|it| (distance(it), it))
            .min_by_key(|it| it.0)
            .unwrap_or_default()
    }

    /// Whether the play from this step on wins from the state.
    fn wins_by_play(&mut self, node: Node, first: usize) -> bool {
        let is_in_room = self
            .rooms
            .get(first)
            .is_some_and(|room| self.facts.get(&node).is_some_and(|it| it.contains(room)));
        if !is_in_room || !self.replayed.insert((node, first)) {
            return false;
        }
        let Ok(player) = self.expander.player_at(&self.graph, node) else {
            return false;
        };
        for (step, &room) in self.steps[first..].iter().zip(&self.rooms[first..]) {
            if Outlook::room_fact(player.app.world().resource::<CurrentRoom>().id()) != room {
                return false;
            }
            let mut label = Label {
                played: Move::of_line(&step.line),
                ..Label::default()
            };
            let has_rested = player.play(&[&step.luck[..], &CALM].concat(), &mut label);
            let end = player.ending(has_rested, &mut label);
            if end.is_some() || label.is_blind() {
                return end == Some(Node::WON) && !label.is_blind();
            }
        }
        false
    }
}

fn sorted(mut outlook: Outlook) -> Vec<u64> {
    outlook.facts.sort_unstable();
    outlook.facts.dedup();
    outlook.facts
}
