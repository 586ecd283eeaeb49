//! All the states and moves of a game, and what follows from them.

use std::collections::BTreeSet;

use super::{Cost, Step, Truth, Witness};

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Won,
    Lost,
    State(usize),
}

/// One way that a move can turn out.
pub struct Branch {
    pub luck: Vec<u64>,
    pub to: Node,
}

pub struct Move {
    lines: Vec<String>,
    cost: Cost,
    branches: Vec<Branch>,
}

impl Move {
    pub fn new(lines: Vec<String>, branches: Vec<Branch>) -> Self {
        Self {
            cost: Cost::of(&lines),
            lines,
            branches,
        }
    }

    /// Whether this leads where `other` does, at no greater cost.
    pub fn is_as_good_as(&self, other: &Self) -> bool {
        self.cost <= other.cost && self.nodes().eq(other.nodes())
    }

    fn nodes(&self) -> impl Iterator<Item = Node> {
        self.branches.iter().map(|branch| branch.to)
    }
}

pub struct Graph {
    opening: Move,
    /// By the number of the state that they are made in.
    pub moves: Vec<Vec<Move>>,
}

impl Graph {
    pub fn new(openings: Vec<Branch>) -> Self {
        Self {
            opening: Move::new(Vec::new(), openings),
            moves: Vec::new(),
        }
    }

    pub fn truth(&self, events: BTreeSet<String>) -> Truth {
        let can_win = self.winning_states(|wins| wins.contains(&true));
        let must_win = self.winning_states(|wins| !wins.contains(&false));
        let win = self.cheapest_play(|node| node == Node::Won);
        let is_sure = self.opening.nodes().all(|node| wins(node, &must_win));
        Truth {
            needs_luck: win.is_some() && !is_sure,
            win,
            dead_end: self.cheapest_play(|node| matches!(node, Node::State(it) if !can_win[it])),
            events,
            states: self.moves.len(),
        }
    }

    /// Whether each state has a winning move. `suffices` is told which of a move's branches win.
    fn winning_states(&self, suffices: fn(&[bool]) -> bool) -> Vec<bool> {
        let mut winning = vec![false; self.moves.len()];
        loop {
            let before = winning.clone();
            for (state, moves) in self.moves.iter().enumerate().rev() {
                winning[state] = moves.iter().any(|it| {
                    suffices(&Vec::from_iter(it.nodes().map(|node| wins(node, &winning))))
                });
            }
            if winning == before {
                return winning;
            }
        }
    }

    /// Dijkstra's algorithm, with the best of luck.
    fn cheapest_play(&self, is_goal: impl Fn(Node) -> bool) -> Option<Witness> {
        let mut frontier = Vec::new();
        extend(&mut frontier, Cost::default(), &[], &self.opening);
        let mut is_done = vec![false; self.moves.len()];
        loop {
            let cheapest = (0..frontier.len()).min_by_key(|&at| frontier[at].0)?;
            let (cost, node, steps) = frontier.remove(cheapest);
            if is_goal(node) {
                return Some(Witness(steps));
            }
            if let Node::State(state) = node
                && !std::mem::replace(&mut is_done[state], true)
            {
                for next in &self.moves[state] {
                    extend(&mut frontier, cost, &steps, next);
                }
            }
        }
    }
}

fn wins(node: Node, winning: &[bool]) -> bool {
    match node {
        Node::State(state) => winning[state],
        ending => ending == Node::Won,
    }
}

/// Adds to `frontier` each way that a play can go on by the move `next`.
fn extend(frontier: &mut Vec<(Cost, Node, Vec<Step>)>, cost: Cost, steps: &[Step], next: &Move) {
    for branch in &next.branches {
        let step = Step {
            lines: next.lines.clone(),
            luck: branch.luck.clone(),
        };
        frontier.push((cost.plus(next.cost), branch.to, [steps, &[step]].concat()));
    }
}
