//! A change of room behind a fade. Meanwhile the controls are locked and nothing triggers.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    CurrentRoom, Diagnostic, Id,
    footprint::{Aspect, Footprint},
    save::init_saved,
};
use wayfarer_events::{
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{Colour, Stage};
use wayfarer_world::{Object, rules};

use super::{
    hold,
    layout::MapDoor,
    params::Direction,
    travel::{self, Destination},
};
use crate::RoomRef;

/// How long each half of the fade at a door takes.
const DOOR_FADE: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    init_saved::<Transition>(app, "wayfarer.transition");
    app.init_resource::<Tended>()
        .add_action::<TransitionTeleport>("transition_teleport");
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Transition {
    #[default]
    None,
    /// An action is seeing to it.
    Scripted,
    /// Fading out at a door of this room.
    Leaving(Id, Way),
    /// Fading in after a door.
    Arriving,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Way {
    Exit(Id),
    To(Id),
}

/// Whether an action has seen to its transition on this frame.
#[derive(Resource, Default)]
struct Tended(bool);

/// A save can hold a transition whose action the game can no longer make sense of.
pub(super) fn end_if_orphaned(world: &mut World) {
    let is_tended = std::mem::take(&mut world.resource_mut::<Tended>().0);
    if *world.resource::<Transition>() == Transition::Scripted && !is_tended {
        end(world);
    }
}

impl Transition {
    pub fn is_under_way(&self) -> bool {
        *self != Self::None
    }
}

/// Moves on to the next part of a transition, and fades to its colour.
fn go_on(world: &mut World, part: Transition, colour: Colour, over: Duration) {
    *world.resource_mut() = part;
    world.resource_mut::<Stage>().fade.change_to(colour, over);
    hold(world);
}

fn end(world: &mut World) {
    go_on(world, Transition::None, Colour::default(), Duration::ZERO);
}

fn has_faded(world: &World) -> bool {
    world.resource::<Stage>().fade.is_settled()
}

pub(super) fn begin_at_door(world: &mut World, door: &MapDoor) {
    let way = (door.direction.clone().map(Way::Exit)).or(door.to.clone().map(Way::To));
    if let Some((room, way)) = world.resource::<CurrentRoom>().id().cloned().zip(way) {
        go_on(
            world,
            Transition::Leaving(room, way),
            Colour::BLACK,
            DOOR_FADE,
        );
    }
}

pub(super) fn advance_door(world: &mut World) {
    match world.resource::<Transition>() {
        Transition::Leaving(room, way) if has_faded(world) => {
            match way.clone() {
                // A script has sent the player elsewhere meanwhile.
                _ if world.resource::<CurrentRoom>().id() != Some(room) => {}
                // As a command, so that monsters, vetoes and `Command` events have their say.
                Way::Exit(direction) => {
                    super::commands::order(world, "go", Object::Direction(direction))
                }
                Way::To(room) => {
                    _ = rules::room(world, room).map(|room| rules::pass_into(world, room))
                }
            }
            go_on(world, Transition::Arriving, Colour::default(), DOOR_FADE);
        }
        Transition::Arriving if has_faded(world) => end(world),
        _ => {}
    }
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
        match *part {
            Part::Waiting if !cx.world().resource::<Transition>().is_under_way() => {
                *part = Part::Leaving;
                go_on(cx.world_mut(), Transition::Scripted, Colour::BLACK, length);
            }
            Part::Leaving if has_faded(cx.world()) => {
                *part = Part::Arriving;
                travel::teleport(cx.world_mut(), &self.destination())?;
                go_on(
                    cx.world_mut(),
                    Transition::Scripted,
                    Colour::default(),
                    length,
                );
            }
            Part::Arriving if has_faded(cx.world()) => cx.stop(),
            _ => {}
        }
        if *part != Part::Waiting {
            cx.world_mut().resource_mut::<Tended>().0 = true;
        }
        Ok(())
    }

    fn cleanup(&self, part: &mut Part, cx: &mut ActionContext<'_>, _: EndReason) {
        if *part != Part::Waiting {
            end(cx.world_mut());
        }
    }
}
