//! Moving a field of a component from its present value to another.

use std::{
    any::{Any, TypeId, type_name},
    future::poll_fn,
    ops::Range,
    ptr,
    task::Poll,
    time::Duration,
};

use bevy::{
    ecs::{component::Mutable, entity::EntityHashMap},
    prelude::*,
};
use bevy_math::{TryStableInterpolate, curve::FunctionCurve};
use smallvec::SmallVec;

use super::{Winner, cleanup, clock::over_at, race, read_resource, with_component, with_world};
use crate::{CoroutineError, IntoDuration, time::Pace};

/// How a [`tween`] ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TweenEnd {
    /// The field reached its goal.
    Finished,
    /// A later tween took the field over.
    Replaced,
}

/// Moves a field of `entity`'s component from its present value to `goal`, over `length`.
///
/// It replaces any tween that is under way on the same field, a part of it, or a field that holds
/// it. That one writes no more, and ends with [`TweenEnd::Replaced`] in its next turn.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// fn grow(button: Entity, scale: f32, commands: &mut Commands) {
///     commands.entity(button).start_coroutine(co::tween(
///         button,
///         |at: &mut Transform| &mut at.scale,
///         Vec3::splat(scale),
///         0.2,
///         EaseFunction::BackOut,
///     ));
/// }
/// ```
///
/// The field may be a number, vector, rotation, `Color` or `Val`. A `Color` moves through the colour
/// space of `goal`.
///
/// # Errors
///
/// If the entity or its component is missing, or goes missing; or if there is no way between the two
/// values, as from pixels to percent.
pub fn tween<C: Component<Mutability = Mutable>, V: TryStableInterpolate + 'static>(
    entity: Entity,
    field: impl Fn(&mut C) -> &mut V,
    goal: V,
    length: impl IntoDuration,
    ease: impl Curve<f32>,
) -> impl Future<Output = Result<TweenEnd>> {
    let length = length.into_duration();
    tween_at(Pace::Virtual, entity, field, goal, length, ease)
}

pub(super) async fn tween_at<
    C: Component<Mutability = Mutable>,
    V: TryStableInterpolate + 'static,
>(
    pace: Pace,
    entity: Entity,
    field: impl Fn(&mut C) -> &mut V,
    goal: V,
    length: Duration,
    ease: impl Curve<f32>,
) -> Result<TweenEnd> {
    let (mut start, target) = with_component(entity, |component: &mut C| {
        (field(component).clone(), Target::of(component, &field))
    })?;
    match_color_space(&mut start, &goal);
    let id = with_world(|world| world.get_resource_or_init::<Tweens>().begin(entity, target));
    let _end = cleanup(move |world| {
        if let Some(mut tweens) = world.get_resource_mut::<Tweens>() {
            tweens.end(entity, id);
        }
    });

    // It needs no wake of its own, since the steps take a turn in every tick.
    let replaced = poll_fn(|_| {
        if read_resource(|tweens: &Tweens| tweens.is_running(entity, id)) {
            Poll::Pending
        } else {
            Poll::Ready(())
        }
    });
    let progress = FunctionCurve::new(Interval::UNIT, |progress| progress);
    let steps = over_at(pace, length, progress, move |progress: f32| {
        let value = match ease.sample_clamped(progress) {
            // Interpolating may miss the goal by a rounding.
            eased if progress == 1.0 && (eased - 1.0).abs() < 1e-5 => goal.clone(),
            eased => (start.try_interpolate_stable(&goal, eased))
                .map_err(|_| CoroutineError::MismatchedUnits(type_name::<V>()))?,
        };
        with_component(entity, |component| *field(component) = value)
    });
    match race(replaced, steps).await {
        Winner::First(()) => Ok(TweenEnd::Replaced),
        Winner::Second(stepped) => stepped.map(|()| TweenEnd::Finished),
    }
}

/// Bevy interpolates colours only within one space, and even `Color::WHITE` and `Color::srgb` differ.
fn match_color_space(start: &mut dyn Any, goal: &dyn Any) {
    if let Some((start, goal)) = start
        .downcast_mut::<Color>()
        .zip(goal.downcast_ref::<Color>())
    {
        // A mix is in the space of its first colour.
        *start = goal.mix(start, 1.0);
    }
}

/// The bytes that a tween writes. Closures cannot be compared, but where they point can.
struct Target {
    component: TypeId,
    /// Whether the field is in the component itself, and so moves with it, or on the heap.
    is_inline: bool,
    /// Offsets in the component if it is inline, and otherwise addresses.
    bytes: Range<usize>,
}

impl Target {
    fn of<C: 'static, V>(component: &mut C, field: impl Fn(&mut C) -> &mut V) -> Self {
        let base = ptr::from_mut(component).addr();
        let address = ptr::from_mut(field(component)).addr();
        let is_inline = (base..base + size_of::<C>()).contains(&address);
        let start = if is_inline { address - base } else { address };
        Self {
            component: TypeId::of::<C>(),
            is_inline,
            bytes: start..start + size_of::<V>(),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.component, self.is_inline) == (other.component, other.is_inline)
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }
}

/// The tweens that are under way, and have not been replaced.
#[derive(Resource, Default)]
struct Tweens {
    begun: u64,
    running: EntityHashMap<SmallVec<[(u64, Target); 2]>>,
}

impl Tweens {
    fn begin(&mut self, entity: Entity, target: Target) -> u64 {
        self.begun += 1;
        let tweens = self.running.entry(entity).or_default();
        tweens.retain(|(_, other)| !other.overlaps(&target));
        tweens.push((self.begun, target));
        self.begun
    }

    fn is_running(&self, entity: Entity, id: u64) -> bool {
        let tweens = self.running.get(&entity);
        tweens.is_some_and(|tweens| tweens.iter().any(|(other, _)| *other == id))
    }

    fn end(&mut self, entity: Entity, id: u64) {
        if let Some(tweens) = self.running.get_mut(&entity) {
            tweens.retain(|(other, _)| *other != id);
            if tweens.is_empty() {
                self.running.remove(&entity);
            }
        }
    }
}
