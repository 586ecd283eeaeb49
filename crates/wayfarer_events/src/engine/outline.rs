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
    internal::Script,
    script::{EventCode, OpKind},
};

/// Comparing two versions takes quadratic time, so a longer event has no outline.
const MAX_STEPS: usize = 10_000;

/// One version of an event.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// A checksum of each step's line.
    steps: Arc<[u32]>,
    /// Where the steps of each `then`, `else`, `do`, option and branch begin and end.
    arms: Arc<[(usize, usize)]>,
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
            .map(|event| (event.key.clone(), event.outline().clone()));
        Self(outlines.collect())
    }

    /// The event with this key, or else one of the same room with the same steps, as after a renaming.
    pub fn find<'a>(&self, key: &EventKey, script: &'a Script) -> Option<&'a Arc<EventCode>> {
        if let Some(&index) = script.index.get(key) {
            return Some(&script.events[index]);
        }
        let outline = self.get(key)?;
        // The holders of a behaviour all have the same steps.
        (script.events.iter())
            .find(|it| it.holder.is_none() && it.key.room == key.room && it.outline() == outline)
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
    pub(super) fn align(&self, step: usize, event: &EventCode) -> (usize, bool) {
        let mut start = 0;
        for change in capture_diff_slices(Algorithm::Myers, &self.steps, &event.outline().steps) {
            let (tag, old, new) = change.as_tag_tuple();
            if !old.contains(&step) {
                start += new.len();
                continue;
            }
            if tag == DiffTag::Equal {
                return (start + step - old.start, false);
            }
            let offset = if old.len() == new.len() {
                step - old.start
            } else {
                0
            };
            let found = (start + offset).min(event.ops.len() - 1);
            // A block that is itself new or changed has yet to pick its arm.
            let mut arms = event.arms().into_iter();
            let entered = arms.find(|arm| arm.block >= start && arm.steps.contains(&found));
            return (entered.map_or(found, |arm| arm.block), true);
        }
        (0, true)
    }

    /// The step to go back to, if an action that was still to come after `old_step` is now on the
    /// way to `new_step` of `event`.
    pub(super) fn first_moved_before(
        &self,
        old_step: usize,
        event: &EventCode,
        new_step: usize,
    ) -> Option<usize> {
        let (begun, to_come) = self.steps.split_at_checked(old_step.checked_add(1)?)?;
        let (passed, ahead) = event.outline().steps.split_at(new_step);
        let mut moved: HashSet<_> = to_come.iter().collect();
        for line in begun.iter().chain(ahead) {
            moved.remove(line);
        }
        let (inside, outside): (Vec<_>, Vec<_>) =
            (event.arms().into_iter()).partition(|arm| arm.steps.contains(&new_step));
        let mut steps = (0..new_step).filter(|&step| {
            moved.contains(&passed[step])
                && matches!(event.ops[step].kind, OpKind::Act(_) | OpKind::Call(_))
        });
        steps.find_map(
            |step| match outside.iter().find(|arm| arm.steps.contains(&step)) {
                // The block has picked another arm.
                Some(arm) if inside.iter().any(|it| it.block == arm.block) => None,
                Some(arm) => Some(arm.block),
                None => Some(step),
            },
        )
    }

    /// The checksums of the lines that a thread at `step` is sure to have run, and would not have
    /// met again further on.
    pub(super) fn lines_run(&self, step: usize) -> impl Iterator<Item = u32> {
        let (before, ahead) = self.steps.split_at(step.min(self.steps.len()));
        let ahead: HashSet<_> = ahead.iter().collect();
        let is_sure = move |at: usize| {
            let mut arms = self.arms.iter().map(|&(start, end)| start..end);
            arms.all(|arm| !arm.contains(&at) || arm.contains(&step))
        };
        let lines = before.iter().enumerate();
        (lines.filter(move |&(at, line)| !ahead.contains(line) && is_sure(at)))
            .map(|(_, &line)| line)
    }

    /// The checksum of each step's line.
    pub(super) fn steps(&self) -> &[u32] {
        &self.steps
    }
}

impl EventCode {
    pub(super) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let lines = self.ops.iter().map(|op| op.line.text.as_bytes());
            let arms = self.arms().into_iter();
            Outline {
                steps: lines.map(crc32fast::hash).collect(),
                arms: arms.map(|arm| (arm.steps.start, arm.steps.end)).collect(),
            }
        })
    }
}
