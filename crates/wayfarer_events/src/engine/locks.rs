//! Releases the control locks that an edit may have left with nothing to release them.

use wayfarer_core::{Diagnostic, FilePlace, footprint::Effect};

use super::run::Run;
use crate::{
    action::Lock,
    internal::Script,
    summary::{LineSummary, Role},
};

fn keeps(line: &LineSummary) -> bool {
    (line.footprint.effects()).any(|it| matches!(it, Effect::KeepsControlLock))
}

fn keeps_or_unlocks(line: &LineSummary) -> bool {
    (line.footprint.effects())
        .any(|it| matches!(it, Effect::KeepsControlLock | Effect::UnlocksControls))
}

/// A checksum of the lines that keep or release a lock, and of what starts their events.
pub(super) fn checksum(script: &Script) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    let events = script.summary().events.iter();
    for event in events.filter(|event| event.lines.iter().any(keeps_or_unlocks)) {
        sum.update(format!("{} {:?}", event.key, event.trigger_args).as_bytes());
        let starts = |line: &LineSummary| matches!(line.role, Role::Trigger | Role::Condition);
        for line in (event.lines.iter()).filter(|line| starts(line) || keeps_or_unlocks(line)) {
            sum.update(line.line.text.as_bytes());
        }
    }
    sum.finalize()
}

/// Whether a lock that was kept under a script with this [`checksum`] can stay under `script`.
/// Saves of release 0.1 have no checksum.
pub(super) fn can_stay(earlier: Option<u32>, script: &Script) -> bool {
    match earlier {
        Some(earlier) => earlier == checksum(script),
        None => script.summary().lines().any(|(_, line)| keeps(line)),
    }
}

pub(super) fn released() -> Diagnostic {
    let message = "the events that keep or release the control lock were edited, so it is released";
    Diagnostic::warning("dropped-from-save", FilePlace::default(), message)
}

impl Run {
    /// After an edit to its steps: drops its lock if they no longer take one.
    pub(super) fn drop_unwritten_lock(&mut self, script: &Script) {
        let may_lock = |line: &LineSummary| {
            let mut effects = line.footprint.effects();
            effects.any(|it| {
                matches!(
                    it,
                    Effect::LocksControls | Effect::KeepsControlLock | Effect::Calls(_)
                )
            })
        };
        let events = &script.summary().events;
        if !(self.activations()).any(|event| events[event].lines.iter().any(may_lock)) {
            self.state.lock = Lock::None;
        }
    }
}
