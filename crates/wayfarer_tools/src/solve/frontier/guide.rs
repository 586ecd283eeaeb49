//! Which states are the likeliest to lead to a win. It only orders them, so it cannot be wrong.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{
    platform::collections::{HashMap, HashSet},
    utils::default,
};

use crate::solve::{graph::Node, outlook::Outlook, relaxed::Estimate};

/// Only so many facts are told apart in pairs, among the states that are as far from a win.
const MOST_PAIRED: usize = 2048;

/// Some *best-first width searches*, which take turns. Each prefers the states with a fact, or else a
/// pair of facts, that no earlier one as far from a win had, and among those the nearest to a win.
#[derive(Default)]
pub(super) struct Guide {
    all: Orders,
    /// It starts afresh from each state that is the nearest to a win so far, since what was new on
    /// the way there may be needed again.
    latest: Orders,
    in_latest: HashSet<Node>,
    /// Of the states on maps, by how much the player has achieved.
    richest: Order,
    /// The same, of those that need no luck. Random battles would make the player ever richer.
    richest_without_luck: Order,
    by_luck: HashSet<Node>,
    nearest: Option<u32>,
    turn: usize,
}

#[derive(Default)]
struct Orders {
    any: Order,
    /// Of the states that a move of the relaxed plan has led to.
    helpful: Order,
}

#[derive(Default)]
struct Order {
    queue: BinaryHeap<Reverse<(u8, u32, Node)>>,
    /// By the distance from a win.
    seen: HashMap<u32, Seen>,
}

#[derive(Default)]
struct Seen {
    facts: HashMap<u64, usize>,
    /// One bit for each pair.
    pairs: Vec<u64>,
}

impl Guide {
    pub fn add(&mut self, from: Node, node: Node, outlook: &Outlook) {
        let moves = match outlook.estimate {
            Estimate::Plan { moves, .. } => moves,
            Estimate::Unknown => u32::MAX,
            Estimate::Hopeless => return,
        };
        if let Some(achievements) = outlook.achievements {
            let distance = u32::MAX - achievements;
            self.richest.add(node, distance, outlook);
            if outlook.is_lucky || self.by_luck.contains(&from) {
                self.by_luck.insert(node);
            } else {
                self.richest_without_luck.add(node, distance, outlook);
            }
        }
        self.all.add(node, moves, outlook);
        if self.nearest.is_none_or(|it| moves < it) {
            (self.nearest, self.latest, self.in_latest) =
                (Some(moves), default(), HashSet::from([from]));
        }
        if self.in_latest.contains(&from) {
            self.in_latest.insert(node);
            self.latest.add(node, moves, outlook);
        }
    }

    pub fn next(&mut self) -> Option<Node> {
        self.turn += 1;
        let Self {
            all,
            latest,
            richest,
            richest_without_luck,
            ..
        } = self;
        let mut orders = vec![
            &mut latest.helpful,
            &mut all.any,
            &mut latest.any,
            &mut all.helpful,
        ];
        // On maps, the others share one turn in three.
        let is_on_map = !richest.queue.is_empty();
        orders.rotate_left(self.turn % 4);
        if is_on_map && !self.turn.is_multiple_of(3) {
            orders.insert(0, richest);
            orders.insert(self.turn % 3 - 1, richest_without_luck);
        }
        orders.into_iter().find_map(|it| Some(it.queue.pop()?.0.2))
    }
}

impl Orders {
    fn add(&mut self, node: Node, moves: u32, outlook: &Outlook) {
        self.any.add(node, moves, outlook);
        if outlook.is_helpful {
            self.helpful.add(node, moves, outlook);
        }
    }
}

impl Order {
    fn add(&mut self, node: Node, distance: u32, outlook: &Outlook) {
        let novelty = self
            .seen
            .entry(distance)
            .or_default()
            .novelty(&outlook.facts);
        self.queue.push(Reverse((novelty, distance, node)));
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
