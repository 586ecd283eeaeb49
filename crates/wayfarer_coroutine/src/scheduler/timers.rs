use std::{cmp::Ordering, collections::BinaryHeap};

use super::{Id, slot::Seat};

/// The deadlines on one counter, soonest first.
#[derive(Default)]
pub(super) struct Timers(BinaryHeap<Timer>);

/// An [`Id`] is spelled out here so that the stamp can use its padding.
struct Timer {
    deadline: u64,
    sequence: u64,
    slot: u32,
    /// The low bits of the tick it was set in. Any later poll makes the timer stale.
    stamp: u32,
}

impl Timer {
    fn is_current(&self, seats: &[Seat]) -> bool {
        let seat = &seats[self.slot as usize];
        seat.sequence == self.sequence && seat.polled_at as u32 == self.stamp
    }
}

impl Timers {
    #[inline]
    pub fn push(&mut self, deadline: u64, id: Id, seats: &[Seat]) {
        // A seat has at most one current timer here, so this sweeps out over half.
        if self.0.len() > 2 * seats.len() + 16 {
            self.0.retain(|timer| timer.is_current(seats));
        }
        self.0.push(Timer {
            deadline,
            sequence: id.sequence,
            slot: id.slot,
            stamp: seats[id.slot as usize].polled_at as u32,
        });
    }

    pub fn pop_due(&mut self, now: u64, seats: &[Seat]) -> Option<Id> {
        while self.0.peek()?.deadline <= now {
            let timer = self.0.pop()?;
            if timer.is_current(seats) {
                let Timer { sequence, slot, .. } = timer;
                return Some(Id { sequence, slot });
            }
        }
        None
    }
}

/// The soonest is the greatest. Ties need no order: the ready queue sorts them.
impl Ord for Timer {
    fn cmp(&self, other: &Self) -> Ordering {
        other.deadline.cmp(&self.deadline)
    }
}

impl PartialOrd for Timer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.deadline == other.deadline
    }
}

impl Eq for Timer {}
