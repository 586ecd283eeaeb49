//! The words that move, turn and scale an entity's [`Transform`].

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Footprint},
};

use crate::{
    Action, ActionContext, ConditionContext, ScriptFunction, VocabularyAppExt,
    params::{DeclareFootprint, NamedEntity, Param, Params, Resolver, bevy_types::components},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Move>("entity_move")
        .add_action::<MoveBy>("entity_move_by")
        .add_action::<Rotate>("entity_rotate")
        .add_action::<RotateBy>("entity_rotate_by")
        .add_action::<Scale>("entity_scale")
        .add_function::<Vector>("vec");
}

/// Moves an entity to `x:y`, to `x:y:z`, or to where another entity is as the line starts.
#[derive(Params)]
#[param(footprint)]
struct Move {
    entity: NamedEntity,
    to: Destination,
    #[param(default = 0)]
    seconds: Duration,
    #[param(default = "linear")]
    ease: EaseFunction,
}

/// Moves an entity by `x:y` or `x:y:z`, on top of any other movement.
#[derive(Params)]
#[param(footprint)]
struct MoveBy {
    entity: NamedEntity,
    by: Point,
    #[param(default = 0)]
    seconds: Duration,
    #[param(default = "linear")]
    ease: EaseFunction,
}

/// Rotates an entity the shortest way to an angle in degrees: anticlockwise about z, or `x:y:z`.
#[derive(Params)]
#[param(footprint)]
struct Rotate {
    entity: NamedEntity,
    to: Angles,
    #[param(default = 0)]
    seconds: Duration,
    #[param(default = "linear")]
    ease: EaseFunction,
}

/// Rotates an entity about its own axes by an angle, which may be several whole turns.
#[derive(Params)]
#[param(footprint)]
struct RotateBy {
    entity: NamedEntity,
    by: Angles,
    #[param(default = 0)]
    seconds: Duration,
    #[param(default = "linear")]
    ease: EaseFunction,
}

/// Gives an entity a scale: one number, `x:y` or `x:y:z`.
#[derive(Params)]
#[param(footprint)]
struct Scale {
    entity: NamedEntity,
    to: Factors,
    #[param(default = 0)]
    seconds: Duration,
    #[param(default = "linear")]
    ease: EaseFunction,
}

/// What one of the words does to a transform. Each changes only its own field, so they can run in
/// parallel.
trait Change {
    /// Gives the field's values at the start and at the end.
    fn ends(&self, start: &Transform, world: &World) -> Result<[Vec4; 2]>;

    /// Sets the field. An easing may take `progress` outside 0 to 1.
    fn apply(&self, transform: &mut Transform, ends: [Vec4; 2], progress: f32);

    /// The ends, once something else has changed the transform from `left` to `found`.
    fn follow(&self, ends: [Vec4; 2], _left: &Transform, _found: &Transform) -> [Vec4; 2] {
        ends
    }
}

impl Change for Move {
    fn ends(&self, start: &Transform, world: &World) -> Result<[Vec4; 2]> {
        let end = match &self.to {
            Destination::Point(point) => point.or_z(start.translation.z),
            Destination::Entity(other) => {
                transform_of(other, world)?;
                let parent = world.get::<ChildOf>(self.entity.entity()?);
                let space = parent.map(|it| global(it.parent(), world));
                let place = global(other.entity()?, world).translation();
                (space.unwrap_or_default().affine().inverse()).transform_point3(place)
            }
        };
        Ok([start.translation, end].map(|it| it.extend(0.0)))
    }

    fn apply(&self, transform: &mut Transform, ends: [Vec4; 2], progress: f32) {
        transform.translation = between(ends, progress);
    }
}

impl Change for MoveBy {
    fn ends(&self, start: &Transform, _: &World) -> Result<[Vec4; 2]> {
        let end = start.translation + self.by.or_z(0.0);
        Ok([start.translation, end].map(|it| it.extend(0.0)))
    }

    fn apply(&self, transform: &mut Transform, ends: [Vec4; 2], progress: f32) {
        transform.translation = between(ends, progress);
    }

    fn follow(&self, ends: [Vec4; 2], left: &Transform, found: &Transform) -> [Vec4; 2] {
        ends.map(|it| it + (found.translation - left.translation).extend(0.0))
    }
}

impl Change for Rotate {
    fn ends(&self, start: &Transform, _: &World) -> Result<[Vec4; 2]> {
        Ok([start.rotation, rotation(self.to.0)].map(Vec4::from))
    }

    fn apply(&self, transform: &mut Transform, ends: [Vec4; 2], progress: f32) {
        let [start, end] = ends.map(Quat::from_vec4);
        transform.rotation = start.slerp(end, progress);
    }
}

impl Change for RotateBy {
    fn ends(&self, start: &Transform, _: &World) -> Result<[Vec4; 2]> {
        Ok([start.rotation.into(), self.by.0.extend(0.0)])
    }

    fn apply(&self, transform: &mut Transform, [start, angles]: [Vec4; 2], progress: f32) {
        let turn = rotation(angles.truncate() * progress);
        transform.rotation = (Quat::from_vec4(start) * turn).normalize();
    }

    fn follow(&self, [start, angles]: [Vec4; 2], left: &Transform, found: &Transform) -> [Vec4; 2] {
        let other_turn = found.rotation * left.rotation.inverse();
        [(other_turn * Quat::from_vec4(start)).into(), angles]
    }
}

impl Change for Scale {
    fn ends(&self, start: &Transform, _: &World) -> Result<[Vec4; 2]> {
        Ok([start.scale, self.to.0.or_z(start.scale.z)].map(|it| it.extend(0.0)))
    }

    fn apply(&self, transform: &mut Transform, ends: [Vec4; 2], progress: f32) {
        transform.scale = between(ends, progress);
    }
}

fn between([start, end]: [Vec4; 2], progress: f32) -> Vec3 {
    start.lerp(end, progress).truncate()
}

/// Yaw, then pitch, then roll.
fn rotation(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

/// Bevy's own `GlobalTransform` is a frame old, and a headless app has none.
fn global(entity: Entity, world: &World) -> GlobalTransform {
    let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
    // The bound stops at a cycle of parents, which Bevy allows.
    let line = std::iter::successors(Some(entity), parent).take(1024);
    (line.filter_map(|it| world.get::<Transform>(it)))
        .fold(GlobalTransform::IDENTITY, |inner, &outer| outer * inner)
}

fn transform_of<'a>(entity: &NamedEntity, world: &'a World) -> Result<&'a Transform> {
    world
        .get(entity.entity()?)
        .ok_or_else(|| no_transform(entity))
}

fn no_transform(entity: &NamedEntity) -> BevyError {
    format!("`{}` has no `Transform`", entity.name()).into()
}

#[derive(Default, Serialize, Deserialize)]
struct Tween {
    ends: [[f32; 4]; 2],
    elapsed: Duration,
}

macro_rules! tweens {
    ($($word:ty),*) => {$(
        impl DeclareFootprint for $word {
            fn footprint(&self, _: &Resolver<'_>) -> Footprint {
                // A game may keep a transform in any part that it saves.
                let footprint = Footprint::new().reads(Aspect::Saved).writes(Aspect::Saved);
                footprint.takes_time().can_fail()
            }
        }

        impl Action for $word {
            type State = Tween;

            fn start(&self, tween: &mut Tween, cx: &mut ActionContext<'_>) -> Result {
                let ends = self.ends(transform_of(&self.entity, cx.world())?, cx.world())?;
                if !ends.iter().all(|it| it.is_finite()) {
                    return Err("the transform would not be finite".into());
                }
                tween.ends = ends.map(Into::into);
                Ok(())
            }

            fn update(&self, tween: &mut Tween, cx: &mut ActionContext<'_>) -> Result {
                tween.update(self, &self.entity, self.seconds, self.ease, cx)
            }
        }
    )*};
}

tweens!(Move, MoveBy, Rotate, RotateBy, Scale);

impl Tween {
    fn update(
        &mut self,
        change: &impl Change,
        entity: &NamedEntity,
        length: Duration,
        ease: EaseFunction,
        cx: &mut ActionContext<'_>,
    ) -> Result {
        let progress = |elapsed: Duration| match elapsed < length {
            true => ease.sample_clamped(elapsed.div_duration_f32(length)),
            false => 1.0,
        };
        let earlier = self.elapsed;
        self.elapsed += cx.delta();
        if self.elapsed >= length {
            cx.stop();
        }
        cx.change(|world| {
            let transform = world.get_mut::<Transform>(entity.entity()?);
            let mut transform = transform.ok_or_else(|| no_transform(entity))?;
            let (found, mut ends) = (*transform, self.ends.map(Vec4::from));
            let at = |ends, elapsed| {
                let mut changed = found;
                change.apply(&mut changed, ends, progress(elapsed));
                changed
            };
            let left = at(ends, earlier);
            if !length.is_zero() && left != found {
                ends = change.follow(ends, &left, &found);
                self.ends = ends.map(Into::into);
            }
            Ok(transform.set_if_neq(at(ends, self.elapsed)))
        })
    }
}

/// `x:y`, or `x:y:z`.
struct Point(Vec2, Option<f32>);

impl Point {
    fn or_z(&self, z: f32) -> Vec3 {
        self.0.extend(self.1.unwrap_or(z))
    }
}

impl Param for Point {
    fn kind() -> String {
        "vector".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        match components(text, resolver)?[..] {
            [x, y] => Ok(Self(vec2(x, y), None)),
            [x, y, z] => Ok(Self(vec2(x, y), Some(z))),
            _ => Err(resolver.error(format!("expected `x:y` or `x:y:z`, found `{text}`"))),
        }
    }
}

enum Destination {
    Point(Point),
    Entity(NamedEntity),
}

impl Param for Destination {
    fn kind() -> String {
        "destination".into()
    }

    /// Without a cast any text is a name, so a mistyped vector must not be tried as one.
    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        match text.contains([':', '{']) || text.parse::<f32>().is_ok_and(f32::is_finite) {
            true => Point::parse(text, resolver).map(Self::Point),
            false => NamedEntity::parse(text, resolver).map(Self::Entity),
        }
    }
}

/// Degrees about each axis.
struct Angles(Vec3);

impl Param for Angles {
    fn kind() -> String {
        "degrees".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        match components(text, resolver)?[..] {
            [z] => Ok(Self(Vec3::Z * z)),
            [x, y, z] => Ok(Self(vec3(x, y, z))),
            _ => Err(resolver.error(format!("expected a number or `x:y:z`, found `{text}`"))),
        }
    }
}

struct Factors(Point);

impl Param for Factors {
    fn kind() -> String {
        "scale".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        match components(text, resolver)?[..] {
            [all] => Ok(Self(Point(Vec2::splat(all), Some(all)))),
            _ => Point::parse(text, resolver).map(Self),
        }
    }
}

/// The text `x:y` or `x:y:z`, for a parameter that is a vector.
#[derive(Params)]
#[param(footprint)]
struct Vector {
    x: f32,
    y: f32,
    z: Option<f32>,
}

impl DeclareFootprint for Vector {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

impl ScriptFunction for Vector {
    type Output = String;

    fn value(&self, _: &mut ConditionContext<'_>) -> Result<String> {
        let z = self.z.map(|z| format!(":{z}")).unwrap_or_default();
        Ok(format!("{}:{}{z}", self.x, self.y))
    }
}
