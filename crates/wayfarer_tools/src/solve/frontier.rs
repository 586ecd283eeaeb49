//! Which states to try next.

mod guide;

use std::collections::VecDeque;

use super::{
    graph::{Edge, Graph, Node},
    moves::Kind,
    outlook::Outlook,
};
use guide::Guide;

/// States come breadth first, those that take fewer setbacks to reach before the others. Until a
/// win is found, most are instead those that the guide prefers.
pub(super) struct Frontier {
    /// By setbacks. A state may be in several.
    layers: Vec<VecDeque<Node>>,
    /// For each state: its fewest setbacks so far, and whether it has been handed out.
    states: Vec<(u8, bool)>,
    waiting: usize,
    guide: Option<Guide>,
}

impl Frontier {
    pub fn new() -> Self {
        Self {
            layers: vec![VecDeque::from([Node::BEGINNING])],
            states: vec![(0, false)],
            waiting: 1,
            guide: Some(Guide::default()),
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn has_won(&self) -> bool {
        self.guide.is_none()
    }

    /// Takes note of the graph's newest state.
    pub fn add(&mut self, from: Node, node: Node, outlook: Option<&Outlook>) {
        self.states.push((u8::MAX, false));
        self.waiting += 1;
        if let Some((guide, outlook)) = self.guide.as_mut().zip(outlook) {
            guide.add(from, node, outlook);
        }
    }

    /// Takes note of the edges of a state that has been tried.
    pub fn follow(&mut self, graph: &Graph, from: Node) {
        let mut improved = vec![from];
        while let Some(from) = improved.pop() {
            for &edge @ Edge { to, .. } in graph.edges(from) {
                let label = graph.label(edge);
                if to == Node::WON && !label.is_blind() {
                    self.guide = None;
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
        const SIZES: (usize, usize) = (8, 1024);

        let most = if self.has_won() {
            SIZES.1
        } else {
            (self.states.len() / 8192).clamp(SIZES.0, SIZES.1)
        };
        let mut round = Vec::new();
        while round.len() < most {
            let guide = self
                .guide
                .as_mut()
                .filter(|_| round.len() < most - most / 8);
            let next = guide.and_then(Guide::next);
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
