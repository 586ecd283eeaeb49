//! Which states are the likeliest to lead to a win. It only orders them, so it cannot be wrong.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::platform::collections::HashMap;

use crate::solve::{graph::Node, outlook::Outlook, relaxed::Estimate};

/// Only so many facts are told apart in pairs, among the states that are as far from a win.
const MOST_PAIRED: usize = 2048;

/// A *best-first width search*: it prefers the states with a fact, or else a pair of facts, that no
/// earlier one as far from a win had, and among those the nearest to a win.
#[derive(Default)]
pub(super) struct Guide {
    /// Two orders, by two measures of progress, which take turns.
    queues: [BinaryHeap<(Reverse<(u8, u32)>, Reverse<Node>)>; 2],
    seen: HashMap<(usize, u32), Seen>,
    turn: usize,
}

#[derive(Default)]
struct Seen {
    facts: HashMap<u64, usize>,
    /// One bit for each pair.
    pairs: Vec<u64>,
}

impl Guide {
    pub fn add(&mut self, node: Node, outlook: &Outlook) {
        let moves = match outlook.estimate {
            Estimate::Moves(moves) => moves,
            Estimate::Unknown => u32::MAX,
            Estimate::Hopeless => return,
        };
        let measures = [moves, outlook.achievements];
        for (at, measure) in measures.into_iter().enumerate() {
            let novelty = self
                .seen
                .entry((at, measure))
                .or_default()
                .novelty(&outlook.facts);
            self.queues[at].push((Reverse((novelty, moves)), Reverse(node)));
        }
    }

    pub fn next(&mut self) -> Option<Node> {
        self.turn += 1;
        Some(self.queues[self.turn % self.queues.len()].pop()?.1.0)
    }
}

impl Seen {
    /// 0 if a fact is new, 1 if a pair is, and otherwise 2.
    fn novelty(&mut self, facts: &[u64]) -> u8 {
        let known = self.facts.len();
        let number = |&fact: &u64| {
            let next = self.facts.len();
            *self.facts.entry(fact).or_insert(next)
        };
        let mut numbers: Vec<_> = facts
            .iter()
            .map(number)
            .filter(|&it| it < MOST_PAIRED)
            .collect();
        numbers.sort_unstable();
        let paired = self.facts.len().min(MOST_PAIRED);
        self.pairs.resize((paired * paired / 2).div_ceil(64) + 1, 0);
        let mut has_new_pair = false;
        for (at, high) in numbers.iter().enumerate() {
            for low in &numbers[..at] {
                let bit = high * high.saturating_sub(1) / 2 + low;
                has_new_pair |= self.pairs[bit / 64] & 1 << (bit % 64) == 0;
                self.pairs[bit / 64] |= 1 << (bit % 64);
            }
        }
        if self.facts.len() > known {
            0
        } else {
            2 - u8::from(has_new_pair)
        }
    }
}
