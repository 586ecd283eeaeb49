//! The steps that each running event had, so that its place can be found after any edit.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{platform::collections::HashSet, prelude::*};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use wayfarer_core::{
    Diagnostics,
    save::{Patch, SaveError, SavedPart},
};

use super::{EventEngine, run::Run};
use crate::{
    EventKey,
    script::{EventCode, OpKind},
};

/// Comparing two versions takes quadratic time, so a longer event has no outline.
const MAX_STEPS: usize = 10_000;

/// One version of an event.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Outline {
    /// A checksum of each step's line.
    steps: Arc<[u32]>,
}

/// A part of a save: the outline of each event that is running.
#[derive(Resource, Clone, Default, Deref, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Outlines(BTreeMap<EventKey, Outline>);

impl Outlines {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let threads = runs.into_iter().flat_map(|run| &run.threads);
        let events = threads.flat_map(|it| &it.frames).map(|frame| &frame.event);
        let outlines = events
            .filter(|event| event.index.is_some() && event.ops.len() <= MAX_STEPS)
            .map(|event| {
                let steps = event.checksums().clone();
                (event.key.clone(), Outline { steps })
            });
        Self(outlines.collect())
    }
}

impl SavedPart for Outlines {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self::of(world.resource::<EventEngine>().saved_runs()))
    }

    /// Leaves them for the engine's part, which is restored next.
    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        world.resource_mut::<Self>().clone_from(self);
    }

    fn same_progress(&self, _: &Self) -> bool {
        true
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        let outlines = Patch::of_map(self.0, later, Patch::whole);
        Patch::new(|later: Self| Self(outlines.apply(later.0)))
    }
}

impl Outline {
    /// The step of `event` that stands for `step` of this version, and whether its line changed.
    ///
    /// Where a run of changed lines has grown or shrunk, that is the first of them: to repeat a
    /// line costs the player less than to skip one.
    pub fn align(&self, step: usize, event: &EventCode) -> (usize, bool) {
        let mut start = 0;
        for change in capture_diff_slices(Algorithm::Myers, &self.steps, event.checksums()) {
            let (tag, old, new) = change.as_tag_tuple();
            if old.contains(&step) {
                let offset = if old.len() == new.len() {
                    step - old.start
                } else {
                    0
                };
                let last = event.ops.len() - 1;
                return ((start + offset).min(last), tag != DiffTag::Equal);
            }
            start += new.len();
        }
        (0, true)
    }

    /// The first action before `new_step` of `event` that was still to come after `old_step`.
    pub fn first_moved_before(
        &self,
        old_step: usize,
        event: &EventCode,
        new_step: usize,
    ) -> Option<usize> {
        let (begun, to_come) = self.steps.split_at_checked(old_step.checked_add(1)?)?;
        let (passed, ahead) = event.checksums().split_at(new_step);
        let mut moved: HashSet<_> = to_come.iter().collect();
        for line in begun.iter().chain(ahead) {
            moved.remove(line);
        }
        passed.iter().zip(&event.ops).position(|(line, op)| {
            moved.contains(line) && matches!(op.kind, OpKind::Act(_) | OpKind::Call(_))
        })
    }
}

impl EventCode {
    fn checksums(&self) -> &Arc<[u32]> {
        self.checksums.get_or_init(|| {
            let lines = self.ops.iter().map(|op| op.line.text.as_bytes());
            lines.map(crc32fast::hash).collect()
        })
    }
}
