//! `transition_teleport`.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{Colour, Stage};

use super::params::Direction;
use crate::{
    player::activity::{Cue, PlayerActivity, advance},
    words::{
        RoomRef,
        teleport::{Destination, teleport},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<TransitionTeleport>("transition_teleport");
}

/// As `teleport`, behind a fade, and waits until the new room shows. Meanwhile the controls are
/// locked and no event starts.
#[derive(Params)]
#[param(check, footprint)]
struct TransitionTeleport {
    room: RoomRef,
    x: Option<i32>,
    y: Option<i32>,
    /// For each half of the fade.
    #[param(default = 0.3)]
    seconds: Seconds,
    /// By default, as before.
    facing: Option<Direction>,
}

impl DeclareFootprint for TransitionTeleport {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        self.destination()
            .footprint(resolver)
            .writes(Aspect::Controls)
    }
}

impl TransitionTeleport {
    fn destination(&self) -> Destination<'_> {
        Destination {
            room: &self.room,
            x: self.x,
            y: self.y,
            facing: self.facing.map(|it| it.0),
        }
    }
}

impl CheckParams for TransitionTeleport {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        self.destination().check(resolver)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Part {
    /// For an earlier transition to end.
    #[default]
    Waiting,
    Leaving,
    Arriving,
}

impl Action for TransitionTeleport {
    type State = Part;

    fn update(&self, part: &mut Part, cx: &mut ActionContext<'_>) -> Result {
        let length = self.seconds.duration(cx.variables())?;
        let world = cx.world_mut();
        let has_faded = world.resource::<Stage>().fade.is_settled();
        let fade_to = |colour, world: &mut World| {
            world.resource_mut::<Stage>().fade.change_to(colour, length);
        };
        match *part {
            Part::Waiting if world.resource::<PlayerActivity>().is_changing_room() => return Ok(()),
            Part::Waiting => {
                *part = Part::Leaving;
                fade_to(Colour::BLACK, world);
            }
            Part::Leaving if has_faded => {
                *part = Part::Arriving;
                teleport(world, &self.destination())?;
                fade_to(Colour::default(), world);
            }
            Part::Arriving if has_faded => cx.stop(),
            Part::Leaving | Part::Arriving => {}
        }
        advance(cx.world_mut(), Cue::TeleportRuns);
        Ok(())
    }

    fn cleanup(&self, part: &mut Part, cx: &mut ActionContext<'_>, _: EndReason) {
        if *part != Part::Waiting {
            advance(cx.world_mut(), Cue::TeleportEnded);
        }
    }
}
