//! Sets of states, as a multi-valued decision diagram.
//!
//! Each level is one cell, and each path from a set's node to the bottom is one state. Equal nodes
//! are shared, so things that vary independently cost their sum, and not their product.

use std::{cmp::Ordering, hash::BuildHasher, ops::Range};

use bevy::platform::{
    collections::{HashMap, HashSet, HashTable},
    hash::FixedHasher,
};

use super::cube::{Code, Cube};

/// How many results of unions and the like are remembered.
const MOST_REMEMBERED: usize = 1 << 21;

/// A node. Two are equal exactly if they have the same states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);
    /// The node below the last cell.
    pub const BOTTOM: Self = Self(1);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union,
    Intersection,
    Difference,
}

pub struct Diagram {
    /// Where the edges of each node begin, and then where the last end.
    starts: Vec<u32>,
    /// Those of one node are in order of code, and none leads to the empty set.
    edges: Vec<(Code, Set)>,
    index: HashTable<Set>,
    results: HashMap<(Operation, Set, Set), Set>,
    /// The edges of the nodes that are being made.
    pending: Vec<(Code, Set)>,
    /// How much more work it may do, in edges. Once that is spent, its results mean nothing.
    pub budget: i64,
}

impl Diagram {
    pub fn new(budget: i64) -> Self {
        Self {
            starts: vec![0; 3],
            edges: Vec::new(),
            index: HashTable::new(),
            results: HashMap::new(),
            pending: Vec::new(),
            budget,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.budget < 0
    }

    pub fn bytes(&self) -> usize {
        self.edges.capacity() * 8 + self.starts.len() * 16 + self.results.capacity() * 17
    }

    /// Counts the work of visiting a node, and gives the positions of its edges.
    #[inline]
    pub fn visit(&mut self, set: Set) -> Range<usize> {
        /// What finding a node costs, in edges.
        const LOOKUP: i64 = 8;

        let span = self.span(set);
        self.budget -= LOOKUP + span.len() as i64;
        span
    }

    #[inline]
    pub fn edge(&self, at: usize) -> (Code, Set) {
        self.edges[at]
    }

    fn span(&self, set: Set) -> Range<usize> {
        self.starts[set.0 as usize] as usize..self.starts[set.0 as usize + 1] as usize
    }

    /// The states of `set` whose first cell has this code, without that cell.
    #[inline]
    pub fn child(&self, set: Set, code: Code) -> Set {
        let edges = &self.edges[self.span(set)];
        (edges.binary_search_by_key(&code, |it| it.0)).map_or(Set::EMPTY, |at| edges[at].1)
    }

    /// Starts a node, and gives what [`finish`](Self::finish) needs.
    #[inline]
    pub fn begin(&self) -> usize {
        self.pending.len()
    }

    /// Adds to the node that is being made. The code is no lower than the last.
    #[inline]
    pub fn push(&mut self, begun: usize, code: Code, child: Set) {
        match self.pending[begun..].last() {
            _ if child.is_empty() => {}
            Some(&(last, other)) if last == code => {
                let (both, at) = (self.union(other, child), self.pending.len() - 1);
                self.pending[at].1 = both;
            }
            _ => self.pending.push((code, child)),
        }
    }

    pub fn finish(&mut self, begun: usize) -> Set {
        let Self {
            starts,
            edges,
            index,
            pending,
            ..
        } = self;
        let new = &pending[begun..];
        if new.is_empty() {
            return Set::EMPTY;
        }
        let span = |set: &Set| starts[set.0 as usize] as usize..starts[set.0 as usize + 1] as usize;
        let hash = FixedHasher.hash_one(new);
        let known = index.find(hash, |it| edges[span(it)] == *new).copied();
        let set = known.unwrap_or(Set(starts.len() as u32 - 1));
        if known.is_none() {
            index.insert_unique(hash, set, |it| FixedHasher.hash_one(&edges[span(it)]));
            edges.extend_from_slice(new);
            starts.push(edges.len() as u32);
        }
        pending.truncate(begun);
        set
    }

    pub fn singleton(&mut self, state: &[Code]) -> Set {
        state.iter().rev().fold(Set::BOTTOM, |below, &code| {
            let begun = self.begin();
            self.push(begun, code, below);
            self.finish(begun)
        })
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        self.combine(Operation::Union, a, b)
    }

    pub fn intersection(&mut self, a: Set, b: Set) -> Set {
        self.combine(Operation::Intersection, a, b)
    }

    pub fn difference(&mut self, a: Set, b: Set) -> Set {
        self.combine(Operation::Difference, a, b)
    }

    #[inline]
    fn combine(&mut self, operation: Operation, a: Set, b: Set) -> Set {
        match operation {
            Operation::Union if a.is_empty() => b,
            Operation::Union | Operation::Difference if b.is_empty() => a,
            _ if a.is_empty() || b.is_empty() => Set::EMPTY,
            Operation::Difference if a == b => Set::EMPTY,
            _ if a == b || self.is_spent() => a,
            Operation::Union | Operation::Intersection if a.0 > b.0 => self.merge(operation, b, a),
            _ => self.merge(operation, a, b),
        }
    }

    fn merge(&mut self, operation: Operation, a: Set, b: Set) -> Set {
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return known;
        }
        let (mut left, mut right, begun) = (self.visit(a), self.visit(b), self.begin());
        while !left.is_empty() || !right.is_empty() {
            let order = match (left.is_empty(), right.is_empty()) {
                (true, _) => Ordering::Greater,
                (_, true) => Ordering::Less,
                _ => self.edges[left.start].0.cmp(&self.edges[right.start].0),
            };
            let mut code = 0;
            let mut take = |span: &mut Range<usize>, is_next: bool| match is_next {
                true => span.next().map_or(Set::EMPTY, |at| {
                    code = self.edges[at].0;
                    self.edges[at].1
                }),
                false => Set::EMPTY,
            };
            let (one, other) = (
                take(&mut left, order.is_le()),
                take(&mut right, order.is_ge()),
            );
            let child = self.combine(operation, one, other);
            self.push(begun, code, child);
        }
        let result = self.finish(begun);
        if self.results.len() >= MOST_REMEMBERED {
            self.results.clear();
        }
        if !self.is_spent() {
            self.results.insert((operation, a, b), result);
        }
        result
    }

    pub fn contains(&self, set: Set, state: &[Code]) -> bool {
        !(state.iter().fold(set, |set, &code| self.child(set, code))).is_empty()
    }

    /// A state of both the set and the cube, as like `preferred` as comes easily.
    pub fn pick(&mut self, set: Set, cube: &Cube, preferred: &[Code]) -> Option<Vec<Code>> {
        let mut state = Vec::with_capacity(preferred.len());
        (self.descend(set, cube, preferred, &mut state, &mut HashSet::new())).then_some(state)
    }

    fn descend(
        &mut self,
        set: Set,
        cube: &Cube,
        preferred: &[Code],
        state: &mut Vec<Code>,
        failed: &mut HashSet<Set>,
    ) -> bool {
        let cell = state.len();
        if cell == preferred.len() || set.is_empty() || failed.contains(&set) {
            return set == Set::BOTTOM;
        }
        let (allowed, first) = (
            cube.codes(cell),
            (preferred[cell], self.child(set, preferred[cell])),
        );
        for at in [None].into_iter().chain(self.visit(set).map(Some)) {
            let (code, child) = at.map_or(first, |at| self.edges[at]);
            if allowed.is_none_or(|it| it.contains(code)) {
                state.push(code);
                if self.descend(child, cube, preferred, state, failed) {
                    return true;
                }
                state.pop();
            }
        }
        failed.insert(set);
        false
    }

    /// For each cell, the codes that it has in some state of the set.
    pub fn projection(&mut self, set: Set) -> Vec<Vec<Code>> {
        let (mut level, mut projection) = (vec![set], Vec::new());
        while level.first().is_some_and(|&it| it != Set::BOTTOM) {
            let (mut codes, mut below) = (Vec::new(), Vec::new());
            for node in level {
                let span = self.visit(node);
                codes.extend(self.edges[span.clone()].iter().map(|it| it.0));
                below.extend(self.edges[span].iter().map(|it| it.1));
                below.dedup();
            }
            codes.sort_unstable();
            codes.dedup();
            below.sort_unstable_by_key(|it| it.0);
            below.dedup();
            projection.push(codes);
            level = below;
        }
        projection
    }

    /// How many states the sets have in all, or else `usize::MAX`.
    pub fn count(&self, sets: impl Iterator<Item = Set>) -> usize {
        let mut known = HashMap::from([(Set::BOTTOM, 1)]);
        sets.fold(0, |sum, set| {
            sum.saturating_add(self.count_one(set, &mut known))
        })
    }

    fn count_one(&self, set: Set, known: &mut HashMap<Set, usize>) -> usize {
        if let Some(&count) = known.get(&set) {
            return count;
        }
        let children = self.edges[self.span(set)].iter().map(|it| it.1);
        let count = children.fold(0, |sum: usize, it| {
            sum.saturating_add(self.count_one(it, known))
        });
        known.insert(set, count);
        count
    }
}
