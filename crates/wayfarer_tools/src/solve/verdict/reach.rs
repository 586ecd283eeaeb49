//! From which states a win can be reached.

use std::collections::VecDeque;

use crate::solve::graph::{Edge, Graph, Label, Node};

/// The graph's edges backwards: each leads to the state that it comes from.
pub(super) struct WaysIn {
    /// Where each state's edges end.
    ends: Vec<u32>,
    edges: Vec<Edge>,
}

impl WaysIn {
    pub fn of(graph: &Graph) -> Self {
        let all = || {
            let edges = graph
                .nodes()
                .flat_map(|from| graph.edges(from).iter().map(move |edge| (from, *edge)));
            edges.filter(|(_, edge)| edge.to.is_state())
        };
        let mut ends = vec![0; graph.len()];
        all().for_each(|(_, edge)| ends[edge.to.index()] += 1);
        let mut total = 0;
        for end in &mut ends {
            (*end, total) = (total, total + *end);
        }
        let mut edges = vec![
            Edge {
                to: Node::UNKNOWN,
                label: 0
            };
            total as usize
        ];
        for (from, edge) in all() {
            let end = &mut ends[edge.to.index()];
            edges[*end as usize] = Edge { to: from, ..edge };
            *end += 1;
        }
        Self { ends, edges }
    }

    fn to(&self, node: Node) -> &[Edge] {
        let start = node
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        &self.edges[start as usize..self.ends[node.index()] as usize]
    }

    /// The states from which edges that it `follows` lead to a win, to a state that `is_goal`, or over
    /// an edge that `may_win` by itself. They pass only states that it says are open.
    pub fn reaching(
        &self,
        graph: &Graph,
        follows: &dyn Fn(&Label) -> bool,
        is_goal: impl Fn(Node) -> bool,
        may_win: impl Fn(&Label) -> bool,
        is_open: impl Fn(Node) -> bool,
    ) -> Vec<bool> {
        let follows: Vec<_> = graph.labels().map(follows).collect();
        let is_last = |&edge: &Edge| {
            follows[edge.label as usize] && (edge.to == Node::WON || may_win(graph.label(edge)))
        };
        let mut reaches = vec![false; graph.len()];
        let mut waiting: Vec<_> = (graph.nodes())
            .filter(|&node| {
                is_open(node) && (is_goal(node) || graph.edges(node).iter().any(is_last))
            })
            .collect();
        waiting.iter().for_each(|node| reaches[node.index()] = true);
        while let Some(node) = waiting.pop() {
            let ways = (self.to(node).iter()).filter(|edge| follows[edge.label as usize]);
            waiting.extend(ways.map(|edge| edge.to).filter(|&from| {
                is_open(from) && !std::mem::replace(&mut reaches[from.index()], true)
            }));
        }
        reaches
    }

    /// A number of moves within which the player can win whatever their luck, by moves that it `allows`.
    pub fn sure_win(&self, graph: &Graph, allows: impl Fn(&Label) -> bool) -> Option<u32> {
        let mut moves_left = vec![None; graph.len()];
        let mut to_judge: VecDeque<_> = (graph.nodes())
            .filter(|&node| graph.edges(node).iter().any(|it| it.to == Node::WON))
            .collect();
        while let Some(node) = to_judge.pop_front() {
            if moves_left[node.index()].is_some() {
                continue;
            }
            let after = |&edge: &Edge| match edge.to {
                _ if !allows(graph.label(edge)) => None,
                Node::WON => Some(0),
                to => *moves_left.get(to.index())?,
            };
            let moves = (graph.edges(node)).chunk_by(|_, &next| graph.label(next).is_alternative);
            let worst = |outcomes: &[Edge]| {
                outcomes
                    .iter()
                    .try_fold(0, |most: u32, it| Some(most.max(after(it)?)))
            };
            if let Some(best) = moves.filter_map(worst).min() {
                moves_left[node.index()] = Some(best + 1);
                to_judge.extend(self.to(node).iter().map(|edge| edge.to));
            }
        }
        moves_left[0]
    }
}
