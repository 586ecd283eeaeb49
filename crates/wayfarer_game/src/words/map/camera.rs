use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Footprint};
use wayfarer_events::{
    Abandoned,
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{Anchor, Stage};

use super::params::{Column, Row, UpTo, tile};
use super::{character, needs_character, stage};
use crate::words::Who;
use crate::words::{Change, RulesAppExt};

const CAMERA: &str = "camera";

pub(super) fn plugin(app: &mut App) {
    app.add_action::<CameraFollow>("camera_follow")
        .add_action::<CameraPan>("camera_pan")
        .add_change::<CameraShake>("camera_shake")
        .add_observer(|abandoned: On<Abandoned>, mut stage: ResMut<Stage>| {
            if abandoned.0 == CAMERA {
                stage.camera = default();
            }
        });
}

fn start_move(target: Option<Anchor>, seconds: &Seconds, cx: &mut ActionContext<'_>) -> Result {
    let length = seconds.duration(cx.variables())?;
    cx.set_unfinished(CAMERA, target.is_some());
    let world = cx.world_mut();
    let mut camera = stage(world).camera.clone();
    camera.move_to(target, length, world.resource());
    world.resource_mut::<Stage>().camera = camera;
    Ok(())
}

fn await_camera(cx: &mut ActionContext<'_>) -> Result {
    if cx.world().resource::<Stage>().camera.is_settled() {
        cx.stop();
    }
    Ok(())
}

/// Moves the camera to a character, waits, and leaves it following. It comes back to the player in
/// a new room, or if this event fails or is cancelled.
#[derive(Params)]
#[param(footprint)]
struct CameraFollow {
    #[param(default = "player")]
    who: Who,
    #[param(default = 0)]
    seconds: Seconds,
}

impl DeclareFootprint for CameraFollow {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Screen)
    }
}

impl Action for CameraFollow {
    type State = ();
    const PAUSES: bool = true;

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let id = character(cx.world_mut(), &self.who)?.id().clone();
        start_move(
            (id != "player").then_some(Anchor::Character(id)),
            &self.seconds,
            cx,
        )
    }

    fn update(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        await_camera(cx)
    }
}

/// Moves the camera to a tile, waits, and leaves it there until `camera_follow`.
#[derive(Params)]
#[param(footprint)]
struct CameraPan {
    x: Column,
    y: Row,
    #[param(default = 1)]
    seconds: Seconds,
}

impl DeclareFootprint for CameraPan {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for CameraPan {
    type State = ();
    const PAUSES: bool = true;

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        start_move(Some(Anchor::Tile(tile(self.x, self.y))), &self.seconds, cx)
    }

    fn update(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        await_camera(cx)
    }
}

/// Shakes the picture, and goes on.
#[derive(Params)]
#[param(footprint)]
struct CameraShake {
    #[param(default = 0.5)]
    seconds: Seconds,
    /// In tiles.
    #[param(default = 0.25)]
    strength: UpTo<100>,
}

impl DeclareFootprint for CameraShake {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Change for CameraShake {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let length = self.seconds.duration(world.resource())?;
        stage(world).camera.shake(self.strength.0, length);
        Ok(false)
    }
}
