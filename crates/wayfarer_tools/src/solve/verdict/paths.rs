//! The cheapest play to each state.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::solve::{
    graph::{Edge, Graph, Label, Node},
    moves::Kind,
};

pub struct Path {
    /// From the beginning on. The first is the opening.
    pub edges: Vec<Edge>,
    /// Whether no play of its kind has fewer moves, unless it has a list.
    pub is_shortest: bool,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub from: Node,
    pub edge: Edge,
}

/// What a play is judged by, the weightiest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    /// It may be that no play comes to it so late in the day.
    pub is_speculative: bool,
    /// Something happens in it whose effect the search cannot see.
    pub is_blind: bool,
    /// So a list is typed only where it makes a difference.
    lists: u16,
    waits_for_night: bool,
    moves: u32,
}

impl Cost {
    fn after(self, label: &Label) -> Self {
        let played = &label.played;
        Self {
            is_speculative: self.is_speculative || played.is_speculative(),
            is_blind: self.is_blind || label.is_blind(),
            lists: self.lists.saturating_add(played.is_list.into()),
            waits_for_night: self.waits_for_night || played.nightfall.is_some(),
            moves: self.moves + 1,
        }
    }
}

/// The last step of the cheapest play to each state.
pub struct Tree(Vec<Option<(Cost, Step)>>);

impl Tree {
    /// Shows `visit` each edge that a play can take, with the cost of the cheapest play that does.
    pub(super) fn grow(graph: &Graph, mut visit: impl FnMut(Step, Cost)) -> Self {
        let mut tree = Self(vec![None; graph.len()]);
        // Among equals, the state that was reached first comes first.
        let (mut waiting, mut reached) = (
            BinaryHeap::from([Reverse((Cost::default(), 0, Node::BEGINNING))]),
            0_u32,
        );
        while let Some(Reverse((so_far, _, from))) = waiting.pop() {
            if tree.0[from.index()].is_some_and(|(best, _)| best < so_far) {
                continue;
            }
            for &edge in graph.edges(from) {
                let (label, step) = (graph.label(edge), Step { from, edge });
                if label.played.kind == Kind::Rewind {
                    continue;
                }
                let cost = so_far.after(label);
                visit(step, cost);
                if edge.to.is_state()
                    && !label.is_shortcut
                    && tree.0[edge.to.index()].is_none_or(|(best, _)| cost < best)
                {
                    tree.0[edge.to.index()] = Some((cost, step));
                    reached = reached.saturating_add(1);
                    waiting.push(Reverse((cost, reached, edge.to)));
                }
            }
        }
        tree
    }

    /// `has_all` says whether the graph has every play that could be shorter.
    pub fn path(&self, (cost, last): (Cost, Step), has_all: bool) -> Path {
        let before = |step: &Step| self.0[step.from.index()].map(|(_, step)| step);
        let mut edges: Vec<_> =
            (std::iter::successors(Some(last), before).map(|it| it.edge)).collect();
        edges.reverse();
        let is_shortest = has_all && cost.lists == 0 && !cost.waits_for_night;
        Path { edges, is_shortest }
    }
}
