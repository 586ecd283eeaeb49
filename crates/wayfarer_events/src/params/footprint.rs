//! A line's footprint: what its word declares, and what its parameters add.

use std::mem::take;

use wayfarer_core::{
    Comparison, Id,
    footprint::{Aspect, Effect, Footprint, StatePart, Subject, Test},
    internal::FootprintInternals,
};

use super::Resolver;
use crate::summary::{LocatedMention, Mention};

/// Says what an action, condition or trigger reads and writes. `#[param(footprint)]` on derived
/// [`Params`](super::Params) asks for it; without that, the word reads and writes everything.
///
/// Leave out what expressions read and the variables in an `Operand`, `Literal` or `Seconds`, which are added for you, and
/// those in a `ScriptText`, which the word may only show.
///
/// ```
/// use wayfarer_core::footprint::{Aspect, Footprint};
/// use wayfarer_events::{params::Resolver, prelude::*};
///
/// #[derive(Params)]
/// #[param(footprint)]
/// struct Heal {
///     points: u32,
/// }
///
/// impl DeclareFootprint for Heal {
///     fn footprint(&self, _: &Resolver) -> Footprint {
///         Footprint::new().writes(Aspect::Saved.of("health"))
///     }
/// }
/// ```
pub trait DeclareFootprint {
    /// The footprint of a line with these parameters.
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint;
}

impl Resolver<'_> {
    /// Records that a parameter may turn out to be unusable in play.
    pub(super) fn allow_for_failure(&mut self) {
        self.of_params = take(&mut self.of_params).can_fail();
    }

    /// The footprint of the line that has just been read. That of a `cosmetic` external is declared
    /// by the game file.
    pub(crate) fn take_footprint(&mut self, is_cosmetic: bool) -> Footprint {
        let of_params = std::mem::replace(&mut self.of_params, Footprint::new());
        let mut footprint = take(&mut self.declared).and(of_params);
        for name in self.named_variables.drain(..) {
            let part = Aspect::Variable.of(name);
            if !footprint.may_read(part.clone()) && !footprint.may_write(part.clone()) {
                footprint = footprint.reads(part.clone()).writes(part);
            }
        }
        if is_cosmetic && !footprint.is_declared() {
            footprint = Footprint::new().writes(Aspect::Screen);
        }
        footprint.with_each(self.braces.footprint.take(), Footprint::and)
    }

    /// Notes the mentions that follow from a footprint, so that no word has to give both.
    pub(crate) fn note_footprint(&mut self, footprint: &Footprint) {
        for name in footprint.plain_writes().filter_map(variable) {
            self.note_once(Mention::Writes(name.clone()));
        }
        footprint.effects().for_each(|it| self.note_effect(it));
        for name in footprint.plain_reads().filter_map(variable) {
            if footprint.may_write(Aspect::Variable.of(name)) {
                self.note(Mention::Reads(name.clone()));
            } else {
                self.note_once(Mention::Reads(name.clone()));
            }
        }
        match footprint.test() {
            Some(Test::IsTrue(name)) => self.note_once(Mention::Reads(name.clone())),
            Some(Test::OneOf(name, values)) => {
                self.note_once(Mention::Reads(name.clone()));
                for value in values {
                    self.note(Mention::Tests(name.clone(), value.clone()));
                }
            }
            Some(Test::Compares(part, cmp, value)) if let Some(name) = variable(part) => {
                self.note_once(Mention::Reads(name.clone()));
                if let Comparison::Equal | Comparison::NotEqual = cmp {
                    self.note(Mention::Tests(name.clone(), value.clone()));
                }
                self.note(Mention::Compares(name.clone(), *cmp, value.clone()));
            }
            _ => {}
        }
    }

    fn note_effect(&mut self, effect: &Effect) {
        match effect.clone() {
            Effect::Sets(name, value) => self.note_once(Mention::Sets(name, value)),
            Effect::Clears(name) => self.note_once(Mention::Clears(name)),
            Effect::Adds(name, _) => {
                self.note_once(Mention::Writes(name.clone()));
                self.note(Mention::Reads(name));
            }
            Effect::Calls(event) | Effect::Starts(event) => self.note(Mention::Starts(event)),
            Effect::KeepsControlLock => self.note(Mention::KeepsLock),
            Effect::UnlocksControls => self.note(Mention::Unlocks),
            Effect::Moves(Subject::Id(thing), to) | Effect::Summons(thing, to) => {
                self.note(Mention::Moves(thing, to.id().cloned()));
            }
            Effect::Opens(Subject::Id(owner), way) => self.note(Mention::Opens(owner, way)),
            Effect::Reveals(room) => self.note(Mention::Reveals(room)),
            Effect::Teleports(room, tile) => self.note(Mention::Teleports(room, tile)),
            _ => {}
        }
    }

    /// Notes a use of a variable. If a parameter has named the variable, and so noted a plain read
    /// or write of it, that note is made exact instead, and keeps its place.
    fn note_once(&mut self, mention: Mention) {
        let is_same_variable = |note: &&mut LocatedMention| match (&note.mention, &mention) {
            (Mention::Reads(old) | Mention::Writes(old), Mention::Reads(name)) => old == name,
            (Mention::Writes(old), _) => mention.written() == Some(old),
            _ => false,
        };
        match self.notes.iter_mut().rfind(is_same_variable) {
            Some(note) => note.mention = mention,
            None => self.note(mention),
        }
    }
}

fn variable(part: &StatePart) -> Option<&Id> {
    (part.subject.id()).filter(|_| part.aspect == Aspect::Variable)
}
