//! Which states to try next.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use bevy::platform::collections::HashMap;

use super::{
    graph::{Edge, Graph, Node},
    moves::Kind,
};

/// States come breadth first, those that take fewer setbacks to reach before the others. Until a
/// win is found, every other one is instead the state with the least familiar fact in it.
pub(super) struct Frontier {
    /// By setbacks. A state may be in several.
    layers: Vec<VecDeque<Node>>,
    /// For each state: its fewest setbacks so far, and whether it has been handed out.
    states: Vec<(u8, bool)>,
    waiting: usize,
    novelty: Option<Novelty>,
}

#[derive(Default)]
struct Novelty {
    times_seen: HashMap<u64, u32>,
    /// By how often a state's rarest fact had been seen, and then the newest first.
    queue: BinaryHeap<(Reverse<u32>, Node)>,
}

impl Frontier {
    pub fn new() -> Self {
        Self {
            layers: vec![VecDeque::from([Node::BEGINNING])],
            states: vec![(0, false)],
            waiting: 1,
            novelty: Some(Novelty::default()),
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn has_won(&self) -> bool {
        self.novelty.is_none()
    }

    /// Takes note of the graph's newest state.
    pub fn add(&mut self, node: Node, facts: &[u64]) {
        self.states.push((u8::MAX, false));
        self.waiting += 1;
        if let Some(Novelty { times_seen, queue }) = &mut self.novelty {
            let count = |fact: &u64| {
                let times = times_seen.entry(*fact).or_default();
                *times = times.saturating_add(1);
                *times
            };
            queue.push((Reverse(facts.iter().map(count).min().unwrap_or(0)), node));
        }
    }

    /// Takes note of the edges of a state that has been tried.
    pub fn follow(&mut self, graph: &Graph, from: Node) {
        let mut improved = vec![from];
        while let Some(from) = improved.pop() {
            for &edge @ Edge { to, .. } in graph.edges(from) {
                let label = graph.label(edge);
                if to == Node::WON && !label.is_blind() {
                    self.novelty = None;
                }
                let played = &label.played;
                let is_setback = !matches!(played.kind, Kind::Plain | Kind::Opening)
                    || played.nightfall.is_some();
                let layer = (self.states[from.index()].0 + u8::from(is_setback)).min(u8::MAX - 1);
                if to.is_state() && layer < self.states[to.index()].0 {
                    self.states[to.index()].0 = layer;
                    self.layers.resize(
                        self.layers.len().max(usize::from(layer) + 1),
                        VecDeque::new(),
                    );
                    self.layers[usize::from(layer)].push_back(to);
                    improved.push(to);
                }
            }
        }
    }

    /// The states for one round. Its size does not depend on the number of threads, so neither
    /// does the graph.
    pub fn next_round(&mut self) -> Vec<Node> {
        /// A larger round keeps the threads busier, and a smaller one goes deeper for its work.
        const SIZES: (usize, usize) = (4, 1024);

        let most = if self.has_won() {
            SIZES.1
        } else {
            (self.states.len() / 128).clamp(SIZES.0, SIZES.1)
        };
        let mut round = Vec::new();
        while round.len() < most {
            let novelty = self.novelty.as_mut().filter(|_| round.len() < most / 2);
            let next = novelty.and_then(|it| it.queue.pop()).map(|(_, node)| node);
            let Some(node) = next.or_else(|| self.layers.iter_mut().find_map(VecDeque::pop_front))
            else {
                break;
            };
            if !std::mem::replace(&mut self.states[node.index()].1, true) {
                round.push(node);
            }
        }
        self.waiting -= round.len();
        round
    }
}
