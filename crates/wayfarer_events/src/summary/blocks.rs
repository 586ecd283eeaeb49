//! How an event's lines nest, and which conditions guard which.

use std::{iter, ops::Range};

use wayfarer_core::footprint::Test;

use super::{EventSummary, LineSummary};

/// A list of steps inside an `if`, a `while`, a `choice` or a `parallel`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// When its steps run.
    pub kind: BlockKind,
    /// The position among its event's blocks of the one that it is in.
    pub parent: Option<usize>,
    /// The positions among its event's lines of the conditions that guard it.
    pub tests: Range<usize>,
    /// The positions of the lines in it, at any depth.
    pub lines: Range<usize>,
}

/// When the steps of a [`Block`] run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockKind {
    /// If all its tests hold.
    Then,
    /// If one of its tests does not.
    Else,
    /// For as long as all its tests hold.
    Loop,
    /// If all its tests hold, and the player chooses it.
    Option,
    /// Beside the other branches of its `parallel`.
    Branch,
}

impl EventSummary {
    /// The blocks that one of its lines is in, the innermost first.
    pub fn blocks_around(&self, line: &LineSummary) -> impl Iterator<Item = &Block> + use<'_> {
        let block = |at: Option<usize>| self.blocks.get(at?);
        iter::successors(block(line.block), move |inner| block(inner.parent))
    }

    /// The tests that have passed whenever one of its lines runs: those of the blocks around it,
    /// and those of the event's conditions. An earlier line may since have changed the answer.
    pub fn guards(&self, line: &LineSummary) -> impl Iterator<Item = &Test> + use<'_> {
        let entered = (self.blocks_around(line)).filter(|block| block.kind != BlockKind::Else);
        let tests = entered.flat_map(|block| &self.lines[block.tests.clone()]);
        (tests.filter_map(LineSummary::required_test)).chain(self.required_tests())
    }
}
