use std::{cmp::Reverse, collections::BinaryHeap, mem};

use super::Id;

/// The coroutines to run in this tick and the next, given out oldest first.
///
/// Those that run every frame come back in the order they left, and need no sorting. Only the
/// others pay for a heap. Entries may be stale or repeated.
#[derive(Default)]
pub(super) struct ReadyQueue {
    /// This tick's, sorted. Those before `cursor` have been given out.
    sorted: Vec<Id>,
    cursor: usize,
    unsorted: BinaryHeap<Reverse<Id>>,
    /// The latest to be given out.
    running: u64,
    next_sorted: Vec<Id>,
    next_unsorted: Vec<Id>,
}

impl ReadyQueue {
    pub fn begin_tick(&mut self) {
        // A panic may have cut the last tick short.
        let missed = self.sorted.drain(self.cursor..);
        self.unsorted
            .extend(missed.chain(self.next_unsorted.drain(..)).map(Reverse));
        self.sorted.clear();
        self.cursor = 0;
        mem::swap(&mut self.sorted, &mut self.next_sorted);
    }

    pub fn push_now(&mut self, id: Id) {
        self.unsorted.push(Reverse(id));
    }

    #[inline]
    pub fn push_later(&mut self, id: Id) {
        // A newcomer in the sorted list would put every older one after it out of order.
        let in_turn = id.sequence == self.running;
        if in_turn
            && self
                .next_sorted
                .last()
                .is_none_or(|last| last.sequence < id.sequence)
        {
            self.next_sorted.push(id);
        } else {
            self.next_unsorted.push(id);
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Id> {
        let other = self.unsorted.peek();
        let id = match self.sorted.get(self.cursor) {
            Some(&id) if other.is_none_or(|Reverse(other)| id < *other) => {
                self.cursor += 1;
                id
            }
            _ => self.pop_unsorted()?,
        };
        self.running = id.sequence;
        Some(id)
    }

    #[inline(never)]
    fn pop_unsorted(&mut self) -> Option<Id> {
        self.unsorted.pop().map(|Reverse(id)| id)
    }
}
