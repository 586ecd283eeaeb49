//! The order in which states are passed on from control to control.
//!
//! It goes on from wherever it has just added states, as a player on a tour would. Each set then holds
//! all that the last one did, and stays simple. Spreading out evenly would mix sets from many routes,
//! which takes diagrams thousands of times larger.

use bevy::platform::collections::HashMap;
use indexmap::IndexSet;

use super::diagram::Set;
use crate::solve::graph::Node;

pub struct Tour {
    /// The controls that may have states to pass on, the latest last.
    waiting: IndexSet<Node>,
    /// The states that were last passed on from one control to another, or within one.
    passed: HashMap<(Node, Node), Set>,
    /// When each control last gained states.
    visits: HashMap<Node, u64>,
    now: u64,
}

impl Tour {
    pub fn new(controls: impl Iterator<Item = Node>) -> Self {
        Self {
            waiting: controls.collect(),
            passed: HashMap::new(),
            visits: HashMap::new(),
            now: 0,
        }
    }

    pub fn current(&self) -> Option<Node> {
        self.waiting.last().copied()
    }

    /// Where to pass on the states of the current control: to itself first, and then to the neighbour
    /// that has waited longest. Once all have had them, the tour goes back a step.
    pub fn next(&mut self, set: Set, neighbours: impl Iterator<Item = Node>) -> Option<Node> {
        let from = self.current()?;
        let due = [from]
            .into_iter()
            .chain(neighbours)
            .filter(|&to| self.passed.get(&(from, to)) != Some(&set));
        let next = due.min_by_key(|to| (*to != from, self.visits.get(to)));
        match next {
            Some(to) => _ = self.passed.insert((from, to), set),
            None => _ = self.waiting.pop(),
        }
        next
    }

    /// Goes on from a control that has gained states.
    pub fn go_to(&mut self, control: Node) {
        self.now += 1;
        self.visits.insert(control, self.now);
        self.waiting.shift_remove(&control);
        self.waiting.insert(control);
    }
}
