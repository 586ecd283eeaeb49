//! Questions about one line that change nothing, as a console asks them.

use bevy::prelude::*;
use wayfarer_core::Diagnostics;

use super::compile::read_line;
use crate::{ConditionContext, Nature};

/// The errors and warnings that an action's line would have in a file of the player's room.
pub fn check_line(world: &mut World, line: &str) -> Diagnostics {
    read_line(world, line, |compiler, line| _ = compiler.action(&line)).1
}

/// Whether a condition such as `not has_item key` holds now.
///
/// # Errors
///
/// If the line has a fault or fails, or if the answer would take a draw of luck.
pub fn ask_line(world: &mut World, line: &str) -> Result<bool, Diagnostics> {
    let (checks, problems) = read_line(world, line, |compiler, line| compiler.checks(&[line]));
    let Some(check) = checks.first().filter(|_| !problems.has_errors()) else {
        return Err(problems);
    };
    if check.condition.nature() == Nature::Random {
        let cause = "this depends on luck, and to draw it would change the game";
        return Err(check.line.failure(&cause).into());
    }
    (check.holds(&mut ConditionContext::new(world))).map_err(|problem| (*problem).into())
}
