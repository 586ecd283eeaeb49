//! Tells a loop that waits for something else from one that works towards its own end.

use wayfarer_core::footprint::{Aspect, Part};

use crate::summary::LineSummary;

/// Whether a loop with these conditions and this body may go on until something else ends it.
pub(super) fn polls(conditions: &[LineSummary], body: &[LineSummary]) -> bool {
    let is_written = |part: &Part| {
        let mut written = body.iter().flat_map(|line| line.footprint.parts_written());
        written.any(|it| it.overlaps(part))
    };
    let is_awaited = |part: Part| match part.aspect {
        Aspect::Position | Aspect::Facing if part.subject.may_be("player") => true,
        // Many conditions read these in passing, and luck changes by itself.
        Aspect::Room | Aspect::Presence | Aspect::Luck => false,
        _ => !is_written(&part),
    };
    conditions
        .iter()
        .any(|line| !line.footprint.is_declared() || line.footprint.parts_read().any(is_awaited))
}
