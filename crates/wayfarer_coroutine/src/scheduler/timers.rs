use std::{cmp::Reverse, collections::BinaryHeap};

use slab::Slab;

use super::{Id, Slot};

/// The deadlines on one counter, soonest first.
#[derive(Default)]
pub(super) struct Timers(BinaryHeap<Reverse<Timer>>);

/// An [`Id`] is spelled out here so that the stamp can use its padding.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Timer {
    deadline: u64,
    sequence: u64,
    slot: u32,
    /// The low bits of the tick it was set in. Any later poll makes the timer stale.
    stamp: u32,
}

impl Timer {
    fn is_current(&self, slots: &Slab<Slot>) -> bool {
        slots.get(self.slot as usize).is_some_and(|slot| {
            slot.sequence == self.sequence && slot.polled_at as u32 == self.stamp
        })
    }
}

impl Timers {
    pub fn push(&mut self, deadline: u64, id: Id, slots: &Slab<Slot>) {
        // A coroutine has at most one current timer here, so this sweeps out over half.
        if self.0.len() > 2 * slots.len() + 16 {
            self.0.retain(|Reverse(timer)| timer.is_current(slots));
        }
        self.0.push(Reverse(Timer {
            deadline,
            sequence: id.sequence,
            slot: id.slot,
            stamp: slots[id.slot as usize].polled_at as u32,
        }));
    }

    pub fn pop_due(&mut self, now: u64, slots: &Slab<Slot>) -> Option<Id> {
        while self.0.peek()?.0.deadline <= now {
            let Reverse(timer) = self.0.pop()?;
            if timer.is_current(slots) {
                let Timer { sequence, slot, .. } = timer;
                return Some(Id { sequence, slot });
            }
        }
        None
    }
}
