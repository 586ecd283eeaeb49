//! Lone lines from Rust or a console, which are read against the running game.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{CurrentRoom, Diagnostics};

use super::{EventCode, OpKind, lines::Compiler};
use crate::{
    ConditionContext, EventEngine, Nature, Variables,
    action::erased::Step,
    file::StepDef,
    line::Line,
    params::{Resolver, resolver::VariablesAccess},
};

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

/// Reads one line from Rust against the running game.
fn read_line<T>(
    world: &mut World,
    text: &str,
    read: impl FnOnce(&mut Compiler<'_>, Line) -> T,
) -> (T, Diagnostics) {
    let mut problems = Diagnostics::default();
    let line = Line {
        place: wayfarer_core::internal::Source::new("line", text).place(0..text.len()),
        text: text.into(),
    };
    let value = world.resource_scope(|world, mut variables: Mut<Variables>| {
        let script = world.resource::<EventEngine>().script();
        let mut resolver = Resolver::new(
            world,
            world.resource(),
            VariablesAccess::Loading(&mut variables),
            script,
            &mut problems,
        );
        resolver.room = world.resource::<CurrentRoom>().id().cloned();
        let mut compiler = Compiler::new(resolver);
        let value = read(&mut compiler, line);
        compiler.resolver.finish();
        value
    });
    (value, problems)
}

/// Makes a background event of one line from Rust, checked against the running game.
pub(crate) fn compile_line(world: &mut World, text: &str) -> Result<EventCode, Diagnostics> {
    let (ops, problems) = read_line(world, text, |compiler, line| {
        compiler.body(&[StepDef::Short(line.clone())], &line)
    });
    if problems.has_errors() {
        return Err(problems);
    }
    Ok(EventCode::lone(text, ops))
}

/// The action that one line from Rust names.
pub(crate) fn compile_step(world: &mut World, text: &str) -> Result<Arc<dyn Step>> {
    match &compile_line(world, text)?.ops[0].kind {
        OpKind::Act(step) => Ok(step.clone()),
        _ => Err(crate::builtins::calls::NEEDS_ENGINE.into()),
    }
}
