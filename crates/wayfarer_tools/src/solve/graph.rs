//! The states that a search has found, and the moves between them.

use std::{
    hash::{BuildHasher, Hash},
    ops::Range,
};

use bevy::platform::{
    collections::{HashSet, HashTable},
    hash::FixedHasher,
};
use indexmap::IndexSet;
use wayfarer_core::{
    internal::{Draw, SnapshotInternals},
    save::{SaveError, Snapshot},
};

use super::{
    expansion::Expansion, moves::Move, observation::Observation, outlook::Outlook,
    relaxed::Estimate,
};

/// A state by its number, or one of the three ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(u32);

impl Node {
    /// The game before its opening.
    pub const BEGINNING: Self = Self(0);
    pub const WON: Self = Self(u32::MAX);
    pub const LOST: Self = Self(u32::MAX - 1);
    /// Where a move leads that the search cannot follow.
    pub const UNKNOWN: Self = Self(u32::MAX - 2);
    /// Leaves room for the states of one more round.
    pub const MOST: usize = u32::MAX as usize / 2;

    pub fn is_state(self) -> bool {
        self < Self::UNKNOWN
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub to: Node,
    pub label: u32,
}

/// One way in which a move went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Label {
    pub played: Move,
    pub luck: Vec<Draw>,
    pub observations: Vec<Observation>,
    /// The edge before it is the same move, with other luck.
    pub is_alternative: bool,
    /// It leads to a state that the player would need a walk more to reach.
    pub is_shortcut: bool,
}

impl Label {
    /// Whether something happened whose effect the search cannot see.
    pub fn is_blind(&self) -> bool {
        self.observations.iter().any(|it| it.doubt().is_some())
    }
}

/// A value by its number, or itself if the graph did not have it.
pub(super) enum Entry<T> {
    Known(u32),
    New(Box<T>),
}

/// Where a move has led.
pub(super) enum Arrival {
    At(Node),
    New {
        parts: Vec<Entry<Box<str>>>,
        /// Unless the search has no more use for it.
        outlook: Option<Outlook>,
    },
}

/// Each distinct part and label is kept once, so a state is a few numbers.
pub(super) struct Graph {
    /// As RON, which takes a tenth of the memory.
    parts: IndexSet<Box<str>, FixedHasher>,
    labels: IndexSet<Label, FixedHasher>,
    /// The parts of each state in turn, `width` of them.
    states: Vec<u32>,
    width: usize,
    index: HashTable<Node>,
    /// The edges of each state, once its moves have been tried.
    spans: Vec<Range<u32>>,
    edges: Vec<Edge>,
    /// An estimate for the parts and labels.
    heap_bytes: usize,
    pub moves_tried: u64,
    /// Whether the game's own code has been seen to read the turn.
    pub has_read_turn: bool,
    /// The states that are proved not to lead to a win, whether or not their moves have been tried.
    pub hopeless: HashSet<Node>,
    pub wants_outlooks: bool,
}

const UNTRIED: Range<u32> = u32::MAX..u32::MAX;

impl Graph {
    pub fn new(beginning: Snapshot) -> Result<Self, SaveError> {
        let mut parts = Vec::new();
        for piece in beginning.into_pieces() {
            let mut ron = String::new();
            piece.write(&mut ron)?;
            parts.push(Entry::New(Box::new(ron.into())));
        }
        let mut graph = Self {
            parts: IndexSet::default(),
            labels: IndexSet::default(),
            states: Vec::new(),
            width: parts.len(),
            index: HashTable::new(),
            spans: Vec::new(),
            edges: Vec::new(),
            heap_bytes: 0,
            moves_tried: 0,
            has_read_turn: false,
            hopeless: HashSet::new(),
            wants_outlooks: true,
        };
        graph.add_state(parts);
        // Its one move is the opening, so no later state may be taken for it.
        graph.index.clear();
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.len() as u32).map(Node)
    }

    pub fn is_tried(&self, node: Node) -> bool {
        self.spans[node.index()] != UNTRIED
    }

    pub fn edges(&self, node: Node) -> &[Edge] {
        let Range { start, end } = self.spans[node.index()];
        self.edges
            .get(start as usize..end as usize)
            .unwrap_or_default()
    }

    pub fn labels(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.labels.iter()
    }

    pub fn label(&self, edge: Edge) -> &Label {
        &self.labels[edge.label as usize]
    }

    /// The numbers of its parts.
    pub fn state(&self, node: Node) -> &[u32] {
        &self.states[node.index() * self.width..][..self.width]
    }

    pub fn part(&self, number: u32) -> &str {
        &self.parts[number as usize]
    }

    /// About how much memory it takes, and will while the answers are read from it.
    pub fn bytes(&self) -> usize {
        self.heap_bytes
            + self.len() * (4 * self.width + 40)
            + self.edges.len() * 2 * size_of::<Edge>()
    }

    pub fn is_full(&self) -> bool {
        self.len().max(self.edges.len()) >= Node::MOST
    }

    pub fn find_part(&self, ron: &str) -> Entry<Box<str>> {
        let at = self.parts.get_index_of(ron);
        at.map_or_else(
            || Entry::New(Box::new(ron.into())),
            |at| Entry::Known(at as u32),
        )
    }

    pub fn find_label(&self, label: Label) -> Entry<Label> {
        let at = self.labels.get_index_of(&label);
        at.map_or_else(|| Entry::New(label.into()), |at| Entry::Known(at as u32))
    }

    /// Finds the state that has these parts.
    pub fn arrival(
        &self,
        parts: Vec<Entry<Box<str>>>,
        outlook: impl FnOnce() -> Option<Outlook>,
    ) -> Arrival {
        let numbers: Option<Vec<_>> = parts.iter().map(Entry::number).collect();
        match numbers.and_then(|numbers| self.node_of(&numbers)) {
            Some(node) => Arrival::At(node),
            None => Arrival::New {
                parts,
                outlook: self.wants_outlooks.then(outlook).flatten(),
            },
        }
    }

    /// Gives the state's node, which is the last if it is new.
    pub fn add_state(&mut self, parts: Vec<Entry<Box<str>>>) -> Node {
        let numbers: Vec<_> = (parts.into_iter())
            .map(|part| part.add_to(&mut self.parts, |ron| self.heap_bytes += 60 + ron.len()))
            .collect();
        if let Some(node) = self.node_of(&numbers) {
            return node;
        }
        let node = Node(self.len() as u32);
        grow(&mut self.states, &numbers);
        grow(&mut self.spans, &[UNTRIED]);
        let (states, width) = (&self.states, self.width);
        let hash = |node: &Node| FixedHasher.hash_one(&states[node.index() * width..][..width]);
        self.index.insert_unique(hash(&node), node, hash);
        node
    }

    pub fn add_label(&mut self, label: Entry<Label>) -> u32 {
        label.add_to(&mut self.labels, |label| {
            self.has_read_turn |= label.observations.contains(&Observation::TurnRead);
            self.heap_bytes += 300 + size_of_val(&*label.observations) + size_of_val(&*label.luck);
        })
    }

    /// Gives a state its edges, and shows `on_new` each state that this adds.
    pub fn add_expansion(
        &mut self,
        node: Node,
        expansion: Expansion,
        mut on_new: impl FnMut(Node, Option<Outlook>),
    ) {
        let mut edges = Vec::with_capacity(expansion.edges.len());
        for (label, arrival) in expansion.edges {
            let label = self.add_label(label);
            let to = match arrival {
                Arrival::At(to) => to,
                Arrival::New { parts, outlook } => {
                    let (known, to) = (self.len(), self.add_state(parts));
                    if self.len() > known {
                        let is_hopeless = outlook
                            .as_ref()
                            .is_some_and(|it| it.estimate == Estimate::Hopeless);
                        self.hopeless.extend(is_hopeless.then_some(to));
                        let is_lucky = self.labels[label as usize].is_alternative;
                        on_new(to, outlook.map(|it| Outlook { is_lucky, ..it }));
                    }
                    to
                }
            };
            edges.push(Edge { to, label });
        }
        self.hopeless.extend(expansion.is_hopeless.then_some(node));
        self.moves_tried += expansion.tried;
        let start = self.edges.len() as u32;
        grow(&mut self.edges, &edges);
        self.spans[node.index()] = start..self.edges.len() as u32;
    }

    fn node_of(&self, numbers: &[u32]) -> Option<Node> {
        let hash = FixedHasher.hash_one(numbers);
        self.index
            .find(hash, |&node| self.state(node) == numbers)
            .copied()
    }
}

/// Extends by an eighth at a time, where `Vec` would double.
fn grow<T: Clone>(all: &mut Vec<T>, more: &[T]) {
    if all.capacity() - all.len() < more.len() {
        all.reserve_exact(more.len() + all.len() / 8);
    }
    all.extend_from_slice(more);
}

impl<T: Hash + Eq> Entry<T> {
    pub fn number(&self) -> Option<u32> {
        match *self {
            Self::Known(number) => Some(number),
            Self::New(_) => None,
        }
    }

    fn add_to(self, set: &mut IndexSet<T, FixedHasher>, if_new: impl FnOnce(&T)) -> u32 {
        let (at, is_new) = match self {
            Self::Known(number) => return number,
            Self::New(value) => set.insert_full(*value),
        };
        if is_new {
            if_new(&set[at]);
        }
        at as u32
    }
}
