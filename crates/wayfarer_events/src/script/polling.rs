//! Tells a loop that waits for something else from one that works towards its own end.

use wayfarer_core::footprint::{Aspect, StatePart};

use crate::summary::{LineSummary, Origin, Role};

/// Whether a loop with these conditions and this body may go on until something else ends it.
/// If it `can_leave` by `break` or `return`, the tests in its body may be what ends it.
pub(super) fn polls(conditions: &[LineSummary], body: &[LineSummary], can_leave: bool) -> bool {
    let is_written = |part: &StatePart| {
        let mut written = body.iter().flat_map(|line| line.footprint.parts_written());
        written.any(|it| it.overlaps(part))
    };
    let is_awaited = |part: StatePart| match part.aspect {
        _ if is_where_player_is(&part) => true,
        // Many conditions read these in passing, and luck changes by itself.
        Aspect::Room | Aspect::Presence | Aspect::Chance => false,
        _ => !is_written(&part),
    };
    let is_test = |line: &&LineSummary| line.role != Role::Action;
    let mut tested = body
        .iter()
        .filter(is_test)
        .flat_map(|line| line.footprint.parts_read());
    let exits = body
        .iter()
        .filter(|line| can_leave && line.role == Role::Test);
    (conditions.is_empty() && !can_leave)
        || tested.any(|part| is_where_player_is(&part))
        || conditions.iter().chain(exits).any(|line| {
            !line.footprint.is_declared() || line.footprint.parts_read().any(is_awaited)
        })
}

/// Whether the line is a game's own action that declares that it watches the player move.
pub(super) fn awaits_player(action: &LineSummary) -> bool {
    let footprint = &action.footprint;
    action.origin != Origin::BuiltIn
        && footprint.parts_read().any(|part| is_where_player_is(&part))
        && !footprint.may_write(Aspect::Position.of("player"))
}

fn is_where_player_is(part: &StatePart) -> bool {
    matches!(part.aspect, Aspect::Position | Aspect::Facing) && part.subject.may_be("player")
}
