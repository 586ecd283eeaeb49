mod messages;
pub(crate) mod system;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Chance, Diagnostic};

pub use messages::NewMessages;

use crate::{
    Variables,
    internal::{LineAt, Trace, Traced},
    line::Line,
};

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
    /// The answers are only shown, so asking must use nothing up.
    is_inspecting: bool,
    /// A system has given an answer that holds for this frame only.
    is_momentary: bool,
    trace: Option<&'a Trace>,
}

wayfarer_core::opaque_debug!(ConditionContext<'_>);

impl<'a> ConditionContext<'a> {
    pub(crate) fn new(world: &'a World) -> Self {
        Self {
            trace: world.get_resource(),
            ..Self::with_variables(world, world.resource())
        }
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
            is_inspecting: false,
            is_momentary: false,
            trace: None,
        }
    }

    pub(crate) fn inspecting(world: &'a World) -> Self {
        Self {
            is_inspecting: true,
            ..Self::new(world)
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
    /// `None` for a lone line that Rust asks.
    pub at: Option<LineAt>,
}

impl Check {
    #[inline]
    pub fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool, Box<Diagnostic>> {
        if let Some((trace, at)) = cx.trace.zip(self.at) {
            trace.add(Traced::Line(at));
        }
        match self.condition.holds(cx) {
            Ok(answer) => Ok(answer != self.negated),
            Err(error) => Err(self.line.failure(&error).into()),
        }
    }
}

/// The positions, in a list of checks, of those that held on a change or a message. Like a press,
/// that is over by the time that a queued event has its turn. The last bit stands for all the rest.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct MomentaryChecks(u16);

impl MomentaryChecks {
    fn bit(position: usize) -> u16 {
        1 << position.min(15)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, position: usize) -> bool {
        self.0 & Self::bit(position) != 0
    }
}

/// Asks `checks`, no further than the first that does not hold. Gives `None` unless all do.
#[inline]
pub(crate) fn ask_all<'a>(
    checks: impl IntoIterator<Item = &'a Check>,
    cx: &mut ConditionContext<'_>,
) -> Result<Option<MomentaryChecks>, Box<Diagnostic>> {
    let mut momentary = MomentaryChecks::default();
    for (position, check) in checks.into_iter().enumerate() {
        cx.is_momentary = false;
        if !check.holds(cx)? {
            return Ok(None);
        }
        if cx.is_momentary {
            momentary.0 |= MomentaryChecks::bit(position);
        }
    }
    Ok(Some(momentary))
}

/// As [`ask_all`], where some may draw on luck.
pub(crate) fn ask_all_with_chance(
    checks: &[Check],
    world: &mut World,
) -> Result<Option<MomentaryChecks>, Box<Diagnostic>> {
    let is_random = (checks.iter()).any(|check| check.condition.nature() == Nature::Random);
    ConditionContext::with_chance(world, is_random, |cx| ask_all(checks, cx))
}

/// Whether all of `checks` hold, where some may draw on luck.
pub(crate) fn all_hold_with_chance(
    checks: &[Check],
    world: &mut World,
) -> Result<bool, Box<Diagnostic>> {
    Ok(ask_all_with_chance(checks, world)?.is_some())
}

/// Those of `checks` that can be asked again: not of luck, of a frame's input, or `momentary`.
pub(crate) fn steady(checks: &[Check], momentary: MomentaryChecks) -> impl Iterator<Item = &Check> {
    let is_steady = move |(position, check): &(usize, &Check)| {
        check.condition.nature() == Nature::Steady && !momentary.contains(*position)
    };
    checks.iter().enumerate().filter(is_steady).map(|it| it.1)
}
