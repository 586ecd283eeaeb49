//! When a move need not depend on the conditions of an event that is polled.

use super::*;

impl Guard<'_> {
    /// Whether the event stays as it was in all states like this one. It may add what makes that so.
    pub(super) fn cannot_start(&mut self, polled: &Polled, run: &Run) -> bool {
        let is_changed = |cell: usize| self.before[cell] != run.after[cell];
        if self
            .cells
            .find(&Cell::Marks(polled.event))
            .is_none_or(is_changed)
        {
            return false;
        }
        let writes = |cell: &usize| self.written.get(cell).copied().unwrap_or(0);
        let is_moved = run.has_arrived && (polled.reads_room || polled.room.is_some());
        if !is_moved
            && (polled.inputs.as_ref()).is_some_and(|all| all.iter().all(|it| writes(it) == 0))
        {
            return true;
        }
        let is_elsewhere = (polled.needed_rooms.iter())
            .any(|&(room, answer)| self.rooms.iter().all(|&it| (it == room) != answer));
        let is_counter = |cell: usize| {
            self.counters
                .iter()
                .any(|it| it.0 == cell && it.1.is_added_to)
        };
        let never_held = polled.needed.iter().filter(|(cell, allowed)| {
            writes(cell) <= 1
                && !is_counter(*cell)
                && !allowed.contains(self.before[*cell])
                && !allowed.contains(run.after[*cell])
        });
        match never_held.min_by_key(|(cell, _)| !self.pinned.contains(cell)) {
            _ if is_elsewhere => {}
            Some((cell, allowed)) => self.literals.push((*cell, allowed.complement())),
            None => return false,
        }
        // An error in a condition is reported, whatever the others answer.
        let event = &self.world.resource::<EventEngine>().summary().events[polled.event];
        let fallible = event
            .lines_of(Role::Condition)
            .filter(|it| it.footprint.may_fail());
        for (part, test) in fallible.flat_map(|it| it.footprint.questions()) {
            if part.aspect == Aspect::Variable {
                self.reads(&part, test);
            }
        }
        true
    }
}
