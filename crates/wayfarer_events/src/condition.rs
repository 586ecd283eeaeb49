use std::sync::{Arc, Mutex, PoisonError};

use bevy::{
    ecs::system::{BoxedReadOnlySystem, RunSystemError},
    prelude::*,
};
use wayfarer_core::{Chance, Diagnostic};

use crate::{Variables, line::Line};

/// A question that a script asks. `self` is the line's parameters.
pub trait Condition: Send + Sync + 'static {
    /// Whether asking twice could give two answers.
    fn nature(&self) -> Nature {
        Nature::Steady
    }

    /// The answer. An error fails the event that asked, or keeps it from starting.
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool>;
}

/// How a [`Condition`]'s answer comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nature {
    /// It follows from the state of the game.
    Steady,
    /// It is about this frame, as a key press is. It is not asked again of a queued event.
    Momentary,
    /// It draws on luck. It is not asked again of a queued event, nor allowed where it would be
    /// asked every frame.
    Random,
}

impl Nature {
    /// That of a question which is made of these.
    pub(crate) fn of_all(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::Steady, |all, part| match (all, part) {
            (Self::Random, _) | (_, Self::Steady) => all,
            _ => part,
        })
    }
}

/// What a [`Condition`] or a [`ScriptFunction`](crate::ScriptFunction) can look at.
pub struct ConditionContext<'a> {
    world: &'a World,
    variables: &'a Variables,
    chance: Option<&'a mut Chance>,
}

wayfarer_core::opaque_debug!(ConditionContext<'_>);

impl<'a> ConditionContext<'a> {
    pub(crate) fn new(world: &'a World) -> Self {
        Self::with_variables(world, world.resource())
    }

    /// Runs `ask`, with the game's luck if it `is_random`.
    pub(crate) fn with_chance<T>(
        world: &mut World,
        is_random: bool,
        ask: impl FnOnce(&mut ConditionContext<'_>) -> T,
    ) -> T {
        if !is_random {
            return ask(&mut ConditionContext::new(world));
        }
        let mut chance = world.resource::<Chance>().clone();
        let mut cx = ConditionContext::new(world);
        cx.chance = Some(&mut chance);
        let answer = ask(&mut cx);
        *world.resource_mut() = chance;
        answer
    }

    pub(crate) fn with_variables(world: &'a World, variables: &'a Variables) -> Self {
        Self {
            world,
            variables,
            chance: None,
        }
    }

    /// The world.
    #[inline]
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The game's variables.
    #[inline]
    pub fn variables(&self) -> &'a Variables {
        self.variables
    }

    /// The game's luck, which only a [`Nature::Random`] condition is sure to be given.
    pub fn chance(&mut self) -> Result<&mut Chance> {
        Ok(self
            .chance
            .as_deref_mut()
            .ok_or("a condition that uses chance must be `Nature::Random`")?)
    }
}

/// A condition as one line of a script.
pub(crate) struct Check {
    pub condition: Box<dyn Condition>,
    pub negated: bool,
    /// It can only be asked while its event's parameters and locals are lent.
    pub reads_locals: bool,
    pub line: Line,
}

impl Check {
    #[inline]
    pub fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool, Box<Diagnostic>> {
        match self.condition.holds(cx) {
            Ok(answer) => Ok(answer != self.negated),
            Err(error) => Err(self.line.failure(&error).into()),
        }
    }
}

/// Whether all of `checks` hold, asking no further than the first that does not.
#[inline]
pub(crate) fn all_hold<'a>(
    checks: impl IntoIterator<Item = &'a Check>,
    cx: &mut ConditionContext<'_>,
) -> Result<bool, Box<Diagnostic>> {
    for check in checks {
        if !check.holds(cx)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// As [`all_hold`], where some may draw on luck.
pub(crate) fn all_hold_with_chance(
    checks: &[Check],
    world: &mut World,
) -> Result<bool, Box<Diagnostic>> {
    let is_random = (checks.iter()).any(|check| check.condition.nature() == Nature::Random);
    ConditionContext::with_chance(world, is_random, |cx| all_hold(checks, cx))
}

pub(crate) struct SystemCondition<P: 'static> {
    pub system: Arc<Mutex<BoxedReadOnlySystem<InRef<'static, P>, bool>>>,
    pub params: P,
}

impl<P: Send + Sync + 'static> Condition for SystemCondition<P> {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let mut system = self.system.lock().unwrap_or_else(PoisonError::into_inner);
        match system.run_readonly(&self.params, cx.world) {
            Ok(answer) => Ok(answer),
            Err(RunSystemError::Skipped(_)) => Ok(false),
            Err(RunSystemError::Failed(error)) => Err(error),
        }
    }
}
