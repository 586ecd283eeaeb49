use std::{cmp::Reverse, collections::BinaryHeap, mem};

use super::Id;

/// The coroutines to run in this tick and the next, given out oldest first.
///
/// Those that run every frame come back in the order they left, and need no sorting. Entries may be
/// stale or repeated.
#[derive(Default)]
pub(super) struct ReadyQueue {
    /// This tick's, sorted. Those before `cursor` have been given out.
    sorted: Vec<Id>,
    cursor: usize,
    /// Those woken since the tick began.
    late: BinaryHeap<Reverse<Id>>,
    next_sorted: Vec<Id>,
    next_unsorted: Vec<Id>,
}

impl ReadyQueue {
    pub fn begin_tick(&mut self) {
        // A panic may have cut the last tick short.
        self.next_unsorted.extend(&self.sorted[self.cursor..]);
        self.sorted.clear();
        self.cursor = 0;
        mem::swap(&mut self.sorted, &mut self.next_sorted);
        self.next_unsorted.sort_unstable_by_key(|id| id.sequence);
        merge(&mut self.sorted, &mut self.next_unsorted);
    }

    pub fn push_late(&mut self, id: Id) {
        self.late.push(Reverse(id));
    }

    /// For the next tick to begin.
    pub fn push_next(&mut self, id: Id) {
        self.next_unsorted.push(id);
    }

    /// [`push_next`](Self::push_next) for the one just given out, which is nearly always in order.
    #[inline]
    pub fn push_again(&mut self, id: Id) {
        match self.next_sorted.last() {
            Some(last) if last.sequence > id.sequence => self.push_next(id),
            _ => self.next_sorted.push(id),
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Id> {
        let late = self.late.peek();
        match self.sorted.get(self.cursor) {
            Some(&id) if late.is_none_or(|Reverse(late)| id.sequence < late.sequence) => {
                self.cursor += 1;
                Some(id)
            }
            _ => self.pop_late(),
        }
    }

    #[cold]
    fn pop_late(&mut self) -> Option<Id> {
        self.late.pop().map(|Reverse(id)| id)
    }
}

/// Empties one sorted list into another, from the back, so as to need no third.
fn merge(into: &mut Vec<Id>, from: &mut Vec<Id>) {
    let mut unmoved = into.len();
    into.extend_from_slice(from);
    while let Some(id) = from.pop() {
        while unmoved > 0 && into[unmoved - 1].sequence > id.sequence {
            into[unmoved + from.len()] = into[unmoved - 1];
            unmoved -= 1;
        }
        into[unmoved + from.len()] = id;
    }
}
