//! Which values of a variable a search tells apart.

use std::ops::RangeInclusive;

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Id, Value,
    footprint::{Aspect, Effect, Footprint, StatePart, Test},
    internal::FootprintInternals,
};
use wayfarer_events::Variables;

/// From a number up to `SAFE_NUMBER`, steps up to `SAFE_STEP` overflow only after 2^42 lines.
const SAFE_STEP: u64 = 1 << 20;
const SAFE_NUMBER: u64 = 1 << 62;

#[derive(Clone, Default)]
pub struct VariableUses(HashMap<Id, Uses>);

#[derive(Clone, Default)]
struct Uses {
    rises: bool,
    falls: bool,
    /// It may be given something that a step fails on.
    may_be_unsafe: bool,
    /// Any difference in its value may matter.
    is_read_exactly: bool,
    /// From the lowest to the highest number that it is compared with, 0 included.
    compared: Option<(i64, i64)>,
}

impl VariableUses {
    fn of(&mut self, name: &Id) -> &mut Uses {
        self.0.entry(name.clone()).or_default()
    }

    pub(super) fn add_writes(&mut self, footprint: &Footprint) {
        for name in footprint.plain_writes().filter_map(variable) {
            self.of(name).may_be_unsafe = true;
        }
        for effect in footprint.effects() {
            match effect {
                Effect::Sets(name, value) => self.of(name).may_be_unsafe |= !is_safe(value),
                Effect::Adds(name, step) => {
                    let (uses, is_large) = (self.of(name), step.unsigned_abs() > SAFE_STEP);
                    (uses.rises, uses.falls) = (uses.rises || *step >= 0, uses.falls || *step < 0);
                    uses.may_be_unsafe |= is_large;
                    uses.is_read_exactly |= is_large;
                }
                _ => {}
            }
        }
    }

    pub(super) fn add_first_values(&mut self, variables: &Variables) {
        for (name, value) in variables.iter() {
            self.of(name).may_be_unsafe |= !is_safe(value);
        }
    }

    pub(super) fn add_reads(&mut self, footprint: &Footprint) {
        for (part, test) in footprint.questions() {
            match (variable(&part), test) {
                (Some(name), None) => self.of(name).is_read_exactly = true,
                (Some(name), Some(Test::OneOf(_, values))) => self.add_compared(name, values),
                (Some(name), Some(Test::Compares(.., value))) => {
                    self.add_compared(name, std::slice::from_ref(value))
                }
                _ => {}
            }
        }
    }

    fn add_compared(&mut self, name: &Id, values: &[Value]) {
        for value in values {
            let (below, above) = match *value {
                Value::Int(number) => (number, number),
                Value::Decimal(number) => (number.floor() as i64, number.ceil() as i64),
                _ => continue,
            };
            let (lowest, highest) = self.of(name).compared.get_or_insert((0, 0));
            (*lowest, *highest) = (below.min(*lowest), above.max(*highest));
        }
    }

    /// The variables whose values decide whether adding to them fails.
    pub(super) fn unsafe_to_add_to(&self) -> impl Iterator<Item = &Id> {
        let all = self.0.iter();
        all.filter_map(|(name, it)| ((it.rises || it.falls) && it.may_be_unsafe).then_some(name))
    }

    /// The counters, each with the numbers that stand for all those beyond them.
    pub fn counters(&self) -> HashMap<Id, RangeInclusive<i64>> {
        let counters = self.0.iter().filter(|(_, it)| !it.is_read_exactly);
        let ranges = counters.filter_map(|(name, it)| {
            let range = match (it.rises, it.falls, it.compared) {
                (false, false, _) | (true, true, Some(_)) => return None,
                (_, _, None) => 0..=0,
                (true, _, Some((_, highest))) => i64::MIN..=highest.saturating_add(1),
                (_, true, Some((lowest, _))) => lowest.saturating_sub(1)..=i64::MAX,
            };
            Some((name.clone(), range))
        });
        ranges.collect()
    }
}

/// Whether adding to the value cannot fail.
pub fn is_safe(value: &Value) -> bool {
    matches!(value, Value::Int(number) if number.unsigned_abs() <= SAFE_NUMBER)
}

fn variable(part: &StatePart) -> Option<&Id> {
    (part.subject.id()).filter(|_| part.aspect == Aspect::Variable)
}
