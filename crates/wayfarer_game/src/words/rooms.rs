use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint, Subject, Test},
};
use wayfarer_events::params::{CheckParams, DeclareFootprint, Params, Resolver, ScriptText};
use wayfarer_world::{Room, RuleError, internal::other_side, rules};

use super::footprints::{on_maps, spawns};
use super::{Change, Question, RoomRef, RulesAppExt};
use crate::staging::Staging;

pub(super) fn plugin(app: &mut App) {
    app.add_change::<Look>("look")
        .add_change::<OpenDoor>("open_door")
        .add_change::<CloseDoor>("close_door")
        .add_change::<RevealDoors>("reveal_doors")
        .add_change::<SetDark>("set_dark")
        .add_change::<DescribeRoom>("describe_room")
        .add_question::<InRoom>("in_room")
        .add_question::<Visited>("visited")
        .add_question::<DoorOpen>("door_open")
        .add_question::<IsDark>("is_dark");
}

/// Does what the command `look` does, without its turn.
#[derive(Params)]
#[param(footprint)]
struct Look;

impl DeclareFootprint for Look {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        Footprint::new()
            .does(Effect::Looks)
            .and(on_maps(resolver, || spawns(resolver)))
    }
}

impl Change for Look {
    fn apply(&self, world: &mut World) -> Result<bool> {
        rules::look(world);
        Ok(true)
    }
}

/// Opens one side of a door, or both if it is two-way, with no need for its key.
#[derive(Params)]
#[param(check, footprint)]
struct OpenDoor {
    room: RoomRef,
    direction: Id,
}

impl DeclareFootprint for OpenDoor {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        on_each_side(Effect::Opens, &self.room, &self.direction, resolver)
    }
}

impl CheckParams for OpenDoor {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_door(&self.room, &self.direction, resolver)
    }
}

impl Change for OpenDoor {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set_open(world, &self.room, &self.direction, true)?)
    }
}

/// Closes one side of a door, or both if it is two-way.
#[derive(Params)]
#[param(check, footprint)]
struct CloseDoor {
    room: RoomRef,
    direction: Id,
}

impl DeclareFootprint for CloseDoor {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        on_each_side(Effect::Closes, &self.room, &self.direction, resolver)
    }
}

impl CheckParams for CloseDoor {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_door(&self.room, &self.direction, resolver)
    }
}

impl Change for CloseDoor {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set_open(world, &self.room, &self.direction, false)?)
    }
}

fn on_each_side(
    effect: fn(Subject, Option<Id>) -> Effect,
    room: &RoomRef,
    direction: &Id,
    resolver: &Resolver<'_>,
) -> Footprint {
    let def = match resolver.world().get_resource::<Staging>() {
        Some(staged) => staged.room(**room),
        None => resolver.world().get::<Room>(**room).map(|def| &***def),
    };
    let beyond = def.and_then(|def| other_side(def, direction));
    let sides = [(room.id(), direction)]
        .into_iter()
        .chain(beyond.map(|it| (&it.room, &it.direction)));
    Footprint::new().with_each(sides, |footprint, (room, way)| {
        footprint.does(effect(room.into(), Some(way.clone())))
    })
}

fn set_open(
    world: &mut World,
    room: &RoomRef,
    direction: &Id,
    open: bool,
) -> Result<bool, RuleError> {
    rules::door(world, **room, direction)
        .map_or(Ok(false), |door| rules::set_open(world, door, open))
}

fn check_door(room: &RoomRef, direction: &Id, resolver: &Resolver<'_>) -> Result<(), Diagnostic> {
    let world = resolver.world();
    let staging = world.get_resource::<Staging>();
    let has_door = |direction: &Id| match staging {
        Some(staged) => staged.has_door(**room, direction),
        // A room that has been despawned has no doors to ask about.
        None => {
            world.get_entity(**room).is_err() || rules::door(world, **room, direction).is_some()
        }
    };
    if has_door(direction) {
        return Ok(());
    }
    let message = format!("the room `{}` has no door `{direction}`", room.id());
    let problem = Diagnostic::error("unknown-door", resolver.place(), message);
    let directions = staging.into_iter().flat_map(|staged| staged.directions());
    let doors: Vec<_> = directions
        .filter(|&direction| has_door(&direction.into()))
        .collect();
    Err(match problem.suggest(direction, &doors) {
        problem if problem.help.is_empty() && !doors.is_empty() => {
            problem.with_help(format!("its doors are `{}`", doors.join("`, `")))
        }
        problem => problem,
    })
}

/// Makes a room's hidden doors exist.
#[derive(Params)]
#[param(footprint)]
struct RevealDoors {
    room: RoomRef,
}

impl DeclareFootprint for RevealDoors {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Reveals(self.room.id().clone()))
    }
}

impl Change for RevealDoors {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::reveal_doors(world, *self.room)?)
    }
}

/// Says whether a room needs a light even by day.
#[derive(Params)]
#[param(footprint)]
struct SetDark {
    room: RoomRef,
    dark: bool,
}

impl DeclareFootprint for SetDark {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Dark.of(self.room.id()))
    }
}

impl Change for SetDark {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_dark(world, *self.room, self.dark)?)
    }
}

/// Gives a room a new description.
#[derive(Params)]
#[param(footprint)]
struct DescribeRoom {
    room: RoomRef,
    text: ScriptText,
}

impl DeclareFootprint for DescribeRoom {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Description.of(self.room.id()))
    }
}

impl Change for DescribeRoom {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let text = self.text.fill(world.resource());
        Ok(rules::set_description(world, *self.room, &text)?)
    }
}

/// The player is in this room.
#[derive(Params)]
#[param(footprint)]
struct InRoom {
    room: RoomRef,
}

impl DeclareFootprint for InRoom {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::InRoom(self.room.id().clone()))
    }
}

impl Question for InRoom {
    fn answer(&self, world: &World) -> bool {
        world.resource::<wayfarer_core::CurrentRoom>().id() == Some(self.room.id())
    }
}

/// The player has seen this room lit. That is so already in its `Enter` events: for a first visit,
/// use `once`.
#[derive(Params)]
#[param(footprint)]
struct Visited {
    room: RoomRef,
}

impl DeclareFootprint for Visited {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::Visited(self.room.id().clone()))
    }
}

impl Question for Visited {
    fn answer(&self, world: &World) -> bool {
        rules::visited(world, *self.room)
    }
}

/// The door is neither closed nor hidden.
#[derive(Params)]
#[param(check, footprint)]
struct DoorOpen {
    room: RoomRef,
    direction: Id,
}

impl DeclareFootprint for DoorOpen {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Doors.of(self.room.id()))
    }
}

impl CheckParams for DoorOpen {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_door(&self.room, &self.direction, resolver)
    }
}

impl Question for DoorOpen {
    fn answer(&self, world: &World) -> bool {
        rules::door_open(world, *self.room, &self.direction)
    }
}

/// The player's room is dark now, given the time of day and any light.
#[derive(Params)]
#[param(footprint)]
struct IsDark;

impl DeclareFootprint for IsDark {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Light)
    }
}

impl Question for IsDark {
    fn answer(&self, world: &World) -> bool {
        rules::in_darkness(world)
    }
}
