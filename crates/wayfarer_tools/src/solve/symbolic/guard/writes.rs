//! What a move does to each cell, in all the states that it goes the same way in.

use super::*;

/// What a move may have done with a variable, other than to depend on its exact value.
#[derive(Default)]
pub(super) struct Counter {
    pub compared: Vec<f64>,
    /// The most that it may have been lowered and raised at any moment.
    pub fall: i64,
    pub rise: i64,
    pub is_tested: bool,
    pub is_set: bool,
    pub is_added_to: bool,
}

impl Guard<'_> {
    /// The opening is made in one state only.
    pub fn opening(self, run: &Run) -> Generalised {
        let bounded = |(cell, &code): (usize, &Code)| {
            let bounds = self.cells.bounds(cell);
            (
                cell,
                Write::Set(if code <= LARGEST {
                    code.clamp(bounds.floor, bounds.ceiling)
                } else {
                    code
                }),
            )
        };
        Generalised {
            literals: Vec::new(),
            writes: run.after.iter().enumerate().map(bounded).collect(),
        }
    }

    pub(super) fn finish(mut self, run: &Run) -> Option<Generalised> {
        let mut steps = HashMap::new();
        for (cell, counter) in std::mem::take(&mut self.counters) {
            let (before, step) = (
                self.before[cell],
                i64::from(run.after[cell]) - i64::from(self.before[cell]),
            );
            if !counter.is_tested && !counter.is_added_to {
                continue;
            }
            let is_plain_sum = !counter.is_set && (counter.fall..=counter.rise).contains(&step);
            match counter
                .alike(before)
                .filter(|_| !counter.is_added_to || is_plain_sum)
            {
                Some(alike) if !self.pinned.contains(&cell) => {
                    self.literals.push((cell, alike));
                    steps.extend(counter.is_added_to.then_some((cell, step as Code)));
                }
                _ => self.pin_at(cell),
            }
        }
        let mut written: Vec<_> = self.written.keys().copied().collect();
        written.sort_unstable();
        for cell in written {
            let is_pile = matches!(self.cells.get(cell), Cell::Count(..));
            // An effect may not have happened, and it only shows that one did where it made a change.
            let is_unclear = self.before[cell] == run.after[cell] && !steps.contains_key(&cell);
            if (is_unclear && !is_pile) || matches!(self.cells.get(cell), Cell::Worn(_)) {
                self.pin_at(cell);
            }
        }

        let mut writes = Vec::new();
        for (cell, kind) in self.cells.iter() {
            let (before, after, bounds) =
                (self.before[cell], run.after[cell], self.cells.bounds(cell));
            let is_pinned = self.pinned.contains(&cell);
            if is_pinned && bounds.is_plenty && before == bounds.ceiling {
                return None;
            }
            let is_allowed =
                is_pinned || (self.written.contains_key(&cell) && !matches!(kind, Cell::Count(..)));
            writes.push((
                cell,
                match steps.get(&cell) {
                    _ if !run.goes_on || before == after => continue,
                    Some(&step) => Write::Add(step),
                    None if !is_allowed => return None,
                    None if after <= LARGEST => {
                        Write::Set(after.clamp(bounds.floor, bounds.ceiling))
                    }
                    None if matches!(kind, Cell::Variable(_)) => Write::Set(after),
                    None => return None,
                },
            ));
        }
        Some(Generalised {
            literals: self.literals,
            writes,
        })
    }
}

impl Counter {
    /// The numbers around `number` that stay on the same side of all that it is compared with.
    fn alike(&self, number: Code) -> Option<Codes> {
        let (mut lowest, mut highest) = (i64::from(-LARGEST), i64::from(LARGEST));
        (lowest, highest) = (
            lowest.saturating_sub(self.fall),
            highest.saturating_sub(self.rise),
        );
        // A sum may stop at 0.
        let zero = self.is_added_to.then_some(-0.5);
        for bound in self.compared.iter().copied().chain(zero) {
            let above = (bound.floor() as i64)
                .saturating_add(1)
                .saturating_sub(self.fall);
            let below = (bound.ceil() as i64)
                .saturating_sub(1)
                .saturating_sub(self.rise);
            match i64::from(number) {
                number if number >= above => lowest = lowest.max(above),
                number if number <= below => highest = highest.min(below),
                _ => return None,
            }
        }
        let range = Code::try_from(lowest).ok()?..=Code::try_from(highest).ok()?;
        range.contains(&number).then(|| Codes::range(range))
    }
}
