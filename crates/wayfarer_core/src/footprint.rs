//! What an action, condition, trigger or verb reads and writes.
//!
//! The lints and the solver know a word only by its [`Footprint`]. A word that declares none reads
//! and writes everything, so leaving it out makes the solver slower, but never wrong.
//!
//! ```
//! use wayfarer_core::footprint::{Aspect, Effect, Footprint};
//!
//! let toll = Footprint::new()
//!     .reads(Aspect::Place.of("pass"))
//!     .does(Effect::Adds("tolls".into(), 1));
//!
//! assert!(toll.may_write(Aspect::Variable.of("tolls")));
//! assert!(!toll.may_read(Aspect::Score));
//! assert!(Footprint::everything().may_read(Aspect::Score));
//! ```

mod cause;
pub(crate) mod covering;
mod effect;
mod part;
mod test;

pub use cause::Cause;
pub use effect::{BattleMode, Effect};
pub use part::{Aspect, StatePart, Subject};
pub use test::{Test, TileSelector};

/// The parts of a game's state that one use of a word depends on, and those that it may change.
///
/// A [`Test`] or an [`Effect`] says exactly how, and stands for the parts that it involves.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Footprint {
    entries: Vec<Entry>,
    is_declared: bool,
    takes_time: bool,
    can_fail: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Entry {
    /// With a test, only its answer matters.
    Reads(StatePart, Option<Test>),
    /// The condition holds only if the test gives this answer.
    Needs(Test, bool),
    Writes(StatePart),
    Tests(Test),
    Does(Effect),
    StartsOn(Cause),
}

impl Footprint {
    /// The footprint of a word that reads and writes nothing.
    pub fn new() -> Self {
        Self {
            is_declared: true,
            ..Self::everything()
        }
    }

    /// The footprint of a word that declares none. It is also the default, as the one that is never wrong.
    pub fn everything() -> Self {
        Self::default()
    }

    /// What the word answers or does depends on this part.
    pub fn reads(self, part: impl Into<StatePart>) -> Self {
        self.with(Entry::Reads(part.into(), None))
    }

    /// It may change this part, perhaps by what the part held. If anything else depends on what the
    /// part held, the word also [`reads`](Self::reads) it.
    pub fn writes(self, part: impl Into<StatePart>) -> Self {
        self.with(Entry::Writes(part.into()))
    }

    /// It is a condition that holds exactly when this test does.
    pub fn holds_when(self, test: Test) -> Self {
        self.with(Entry::Tests(test))
    }

    /// It may have this effect.
    pub fn does(self, effect: Effect) -> Self {
        self.with(Entry::Does(effect))
    }

    /// It is a trigger that fires on this, and on nothing else.
    pub fn starts_on(self, cause: Cause) -> Self {
        self.with(Entry::StartsOn(cause))
    }

    /// It may outlast its frame. An action that `PAUSES` need not say so again.
    pub fn takes_time(mut self) -> Self {
        self.takes_time = true;
        self
    }

    /// It may give an error, depending on what it reads.
    pub fn can_fail(mut self) -> Self {
        self.can_fail = true;
        self
    }

    /// Applies `declare` to each of `items`, such as an optional parameter or a list.
    pub fn with_each<T>(
        self,
        items: impl IntoIterator<Item = T>,
        declare: impl FnMut(Self, T) -> Self,
    ) -> Self {
        items.into_iter().fold(self, declare)
    }

    /// Adds all that `other` lists. The result is declared only if both are.
    pub fn and(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self.is_declared &= other.is_declared;
        self.takes_time |= other.takes_time;
        self.can_fail |= other.can_fail;
        self
    }

    fn with(mut self, entry: Entry) -> Self {
        // Most footprints have one entry, and a large game has many footprints.
        self.entries.reserve_exact(1);
        self.entries.push(entry);
        self
    }

    /// Whether the word does no more than is listed.
    pub fn is_declared(&self) -> bool {
        self.is_declared
    }

    /// The parts that are listed as read, those of its test and effects included.
    pub fn parts_read(&self) -> impl Iterator<Item = StatePart> {
        self.entries.iter().flat_map(|entry| match entry {
            Entry::Reads(part, _) => vec![part.clone()],
            Entry::Tests(test) => test.parts_read(),
            Entry::Does(effect) => effect.parts_read(),
            Entry::Needs(..) | Entry::Writes(_) | Entry::StartsOn(_) => Vec::new(),
        })
    }

    /// The parts that are listed as written, those of its effects included.
    pub fn parts_written(&self) -> impl Iterator<Item = StatePart> {
        self.entries.iter().flat_map(|entry| match entry {
            Entry::Writes(part) => vec![part.clone()],
            Entry::Does(effect) => effect.parts_written(),
            _ => Vec::new(),
        })
    }

    /// Whether it may depend on any of `part`.
    pub fn may_read(&self, part: impl Into<StatePart>) -> bool {
        let part = part.into();
        !self.is_declared || self.parts_read().any(|read| read.overlaps(&part))
    }

    /// Whether it may change any of `part`.
    pub fn may_write(&self, part: impl Into<StatePart>) -> bool {
        let part = part.into();
        !self.is_declared || self.parts_written().any(|written| written.overlaps(&part))
    }

    /// Whether it may outlast its frame.
    pub fn may_take_time(&self) -> bool {
        !self.is_declared || self.takes_time
    }

    /// Whether it may give an error, other than as [`Effect::Adds`] can.
    pub fn may_fail(&self) -> bool {
        !self.is_declared || self.can_fail
    }

    /// What it tests, if it is a condition that says.
    pub fn test(&self) -> Option<&Test> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::Tests(test) => Some(test),
            _ => None,
        })
    }

    /// The effects that it lists.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Does(effect) => Some(effect),
            _ => None,
        })
    }

    /// Whether it lists this effect.
    pub fn has_effect(&self, effect: &Effect) -> bool {
        self.effects().any(|listed| listed == effect)
    }

    /// What it fires on, if it is a trigger that says.
    pub fn cause(&self) -> Option<&Cause> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::StartsOn(cause) => Some(cause),
            _ => None,
        })
    }
}
