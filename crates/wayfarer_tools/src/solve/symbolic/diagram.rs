//! Sets of states, as a multi-valued decision diagram.
//!
//! Each level is one cell, and each path from a set's node to the bottom is one state. Equal nodes
//! are shared, so things that vary independently cost their sum, and not their product.

use std::{hash::BuildHasher, ops::Range, time::Instant};

use bevy::platform::{
    collections::{HashMap, HashSet, HashTable},
    hash::FixedHasher,
};

use super::cube::{Code, Codes, Cube};

/// How many results of unions and the like are remembered. More would not fit a processor's cache.
const MOST_REMEMBERED: usize = 1 << 19;
/// After so many new nodes, it looks at its limits.
const NODES_BETWEEN_CHECKS: usize = 1 << 12;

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

/// A run of codes, and what the later cells hold with any of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edge {
    pub first: Code,
    pub last: Code,
    pub child: Set,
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
    /// Those of one node are in order and as long as they can be, and none leads to the empty set.
    edges: Vec<Edge>,
    /// Each node with its hash, which spares most looks at its edges.
    index: HashTable<(Set, u32)>,
    results: HashMap<(Operation, Set, Set), Set>,
    /// The edges of the nodes that are being made.
    pending: Vec<Edge>,
    /// How many more edges it may visit. Once that is spent, its results mean nothing.
    pub budget: i64,
    /// Past either of these, the budget is spent.
    pub deadline: Option<Instant>,
    most_bytes: usize,
}

impl Diagram {
    pub fn new(budget: i64, most_bytes: usize) -> Self {
        Self {
            starts: vec![0; 3],
            edges: Vec::new(),
            index: HashTable::new(),
            results: HashMap::new(),
            pending: Vec::new(),
            budget,
            deadline: None,
            most_bytes,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.budget < 0
    }

    fn bytes(&self) -> usize {
        /// In the index, and in what a pass remembers of it.
        const BYTES_OF_NODE: usize = 80;

        self.edges.capacity() * size_of::<Edge>()
            + self.starts.len() * BYTES_OF_NODE
            + self.results.capacity() * 17
    }

    pub fn is_past_limits(&self, other_bytes: usize) -> bool {
        self.bytes() + other_bytes > self.most_bytes
            || self.deadline.is_some_and(|it| Instant::now() > it)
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
    pub fn edge(&self, at: usize) -> Edge {
        self.edges[at]
    }

    #[inline]
    fn span(&self, set: Set) -> Range<usize> {
        self.starts[set.0 as usize] as usize..self.starts[set.0 as usize + 1] as usize
    }

    /// What the later cells hold where the first has this code, and up to which code that is so.
    #[inline]
    pub fn child(&self, set: Set, code: Code) -> (Set, Code) {
        let edges = &self.edges[self.span(set)];
        match edges.get(edges.partition_point(|it| it.last < code)) {
            Some(edge) if edge.first <= code => (edge.child, edge.last),
            Some(edge) => (Set::EMPTY, edge.first - 1),
            None => (Set::EMPTY, Code::MAX),
        }
    }

    /// Starts a node, and gives what [`finish`](Self::finish) needs.
    #[inline]
    pub fn begin(&self) -> usize {
        self.pending.len()
    }

    /// Adds to the node that is being made, after all that it has.
    #[inline]
    pub fn push(&mut self, begun: usize, edge: Edge) {
        match self.pending[begun..].last_mut() {
            _ if edge.child.is_empty() || edge.first > edge.last => {}
            Some(before) if before.child == edge.child && before.last + 1 == edge.first => {
                before.last = edge.last
            }
            _ => self.pending.push(edge),
        }
    }

    pub fn finish(&mut self, begun: usize) -> Set {
        let new = &self.pending[begun..];
        if new.is_empty() {
            return Set::EMPTY;
        }
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FixedHasher.hash_one(new) as u32;
        let is_same =
            |&(set, other): &(Set, u32)| other == hash && self.edges[self.span(set)] == *new;
        let known = self.index.find(spread(hash), is_same).map(|it| it.0);
        let set = known.unwrap_or(Set(self.starts.len() as u32 - 1));
        if known.is_none() {
            (self.index).insert_unique(spread(hash), (set, hash), |it| spread(it.1));
            self.edges.extend_from_slice(new);
            self.starts.push(self.edges.len() as u32);
            if self.starts.len().is_multiple_of(NODES_BETWEEN_CHECKS) && self.is_past_limits(0) {
                self.budget = -1;
            }
        }
        self.pending.truncate(begun);
        set
    }

    /// The node that has only this edge.
    pub fn node(&mut self, first: Code, last: Code, child: Set) -> Set {
        let begun = self.begin();
        self.push(begun, Edge { first, last, child });
        self.finish(begun)
    }

    pub fn singleton(&mut self, state: &[Code]) -> Set {
        (state.iter().rev()).fold(Set::BOTTOM, |below, &code| self.node(code, code, below))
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
        let (left, right, begun) = (self.visit(a), self.visit(b), self.begin());
        let end = self.edges[left.end - 1]
            .last
            .max(self.edges[right.end - 1].last);
        let mut next = Some(
            self.edges[left.start]
                .first
                .min(self.edges[right.start].first),
        );
        while let Some(first) = next {
            let ((one, one_ends), (other, other_ends)) =
                (self.child(a, first), self.child(b, first));
            let (last, child) = (
                one_ends.min(other_ends),
                self.combine(operation, one, other),
            );
            self.push(begun, Edge { first, last, child });
            next = (last < end).then(|| last + 1);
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
        !(state.iter().fold(set, |set, &code| self.child(set, code).0)).is_empty()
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
        let (allowed, code) = (cube.codes(cell), preferred[cell]);
        let best = Edge {
            first: code,
            last: code,
            child: self.child(set, code).0,
        };
        for at in [None].into_iter().chain(self.visit(set).map(Some)) {
            let Edge { first, last, child } = at.map_or(best, |at| self.edges[at]);
            if let Some(code) =
                allowed.map_or(Some(first), |it| Some(it.within(first, last).next()?.0))
            {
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
    pub fn projection(&mut self, set: Set) -> Vec<Codes> {
        let (mut level, mut projection) = (vec![set], Vec::new());
        while level.first().is_some_and(|&it| it != Set::BOTTOM) {
            let mut edges = Vec::new();
            for node in level {
                let span = self.visit(node);
                edges.extend_from_slice(&self.edges[span]);
            }
            projection.push(Codes::of_ranges(edges.iter().map(|it| it.first..=it.last)));
            level = edges.iter().map(|it| it.child).collect();
            level.sort_unstable_by_key(|it| it.0);
            level.dedup();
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
        let count = self.edges[self.span(set)]
            .iter()
            .fold(0, |sum: usize, edge| {
                let codes = edge.last.abs_diff(edge.first) as usize + 1;
                sum.saturating_add(codes.saturating_mul(self.count_one(edge.child, known)))
            });
        known.insert(set, count);
        count
    }
}
