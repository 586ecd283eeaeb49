//! Seeded random choices.

use std::{cell::RefCell, ops::RangeInclusive};

use bevy_wayfarer::prelude::Chance;

pub struct Dice(RefCell<Chance>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Chance::seeded(seed).into())
    }

    pub fn range(&self, range: RangeInclusive<usize>) -> usize {
        let count = range.end() - range.start() + 1;
        range.start() + self.0.borrow_mut().pick(count as u64) as usize
    }

    /// True this many times in a hundred.
    pub fn percent(&self, percent: usize) -> bool {
        self.range(1..=100) <= percent
    }

    /// One of `options`, unless there are none.
    pub fn any<T>(&self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let mut options = Vec::from_iter(options);
        let last = options.len().checked_sub(1)?;
        Some(options.swap_remove(self.range(0..=last)))
    }

    pub fn pick<T>(&self, options: impl IntoIterator<Item = T>) -> T {
        self.any(options).expect("there is an option")
    }
}
