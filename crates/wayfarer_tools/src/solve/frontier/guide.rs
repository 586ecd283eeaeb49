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
    queues: [BinaryHeap<(Reverse<(u32, u32, u32)>, Reverse<Node>)>; 6],
    seen: HashMap<(usize, u32), Seen>,
    turn: usize,
    best: u32,
}
static Q: std::sync::LazyLock<Vec<usize>> = std::sync::LazyLock::new(|| {
    std::env::var("Q")
        .unwrap_or("01".into())
        .bytes()
        .map(|b| (b - b'0') as usize)
        .collect()
});

#[derive(Default)]
struct Seen {
    facts: HashMap<u64, usize>,
    /// One bit for each pair.
    pairs: Vec<u64>,
}

impl Guide {
    pub fn add(&mut self, node: Node, outlook: &Outlook) {
        let (moves, deeds) = match outlook.estimate {
            Estimate::Plan { moves, deeds } => (moves, deeds),
            Estimate::Unknown => (u32::MAX / 2, u32::MAX / 2),
            Estimate::Hopeless => return,
        };
        let mut novelty = |at, measure| {
            u32::from(
                self.seen
                    .entry((at, measure))
                    .or_default()
                    .novelty(&outlook.facts),
            )
        };
        let (a, b) = (novelty(0, moves), novelty(1, deeds));
        if 1000 - moves.min(1000) > self.best {
            self.best = 1000 - moves;
            eprint!("{moves}@{} ", self.turn);
        }
        let keys = [
            (a, moves, 0),
            (b, moves, 0),
            (a / 2, moves, a),
            (b / 2, moves, b),
            (b / 2, deeds, moves),
            (b, deeds, moves),
        ];
        for (at, key) in keys.into_iter().enumerate() {
            self.queues[at].push((Reverse(key), Reverse(node)));
        }
    }

    pub fn next(&mut self) -> Option<Node> {
        self.turn += 1;
        Some(self.queues[Q[self.turn % Q.len()]].pop()?.1.0)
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
