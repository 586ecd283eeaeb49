//! Reads and changes the world, at once and without a turn passing.
//!
//! A function that changes something says whether it made a difference, and announces its
//! [`happenings`](crate::happenings). A question about the wrong kind of entity is answered "no".
//! From an ordinary system, call these inside [`Commands::queue`].

mod clock;
mod describe;
mod ending;
pub(crate) mod light;
mod monsters;
mod rooms;
pub(crate) mod stacks;
mod things;
mod time;
mod travel;

use bevy::prelude::*;
use wayfarer_core::{CurrentRoom, Directory, Id, Kind, WayfarerSystems};

pub use clock::*;
pub use describe::*;
pub use ending::*;
pub use monsters::*;
pub use rooms::*;
pub(crate) use stacks::*;
pub use stacks::{add_to_stack, count_in, count_in_storage, give_item};
pub use things::*;
pub use time::*;
pub use travel::*;

use crate::{Room, Thing, define::STORAGE, progress::id_of};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Daytime>()
        .init_resource::<SinceLastTurn>()
        .init_resource::<LastLight>()
        .init_resource::<StartRoom>()
        .init_resource::<Restrictions>()
        .add_systems(
            Update,
            light::tell_light_change_at_rest
                .run_if(light::is_light_change_untold.and_then(wayfarer_core::is_playing))
                .after(WayfarerSystems::Movement)
                .before(WayfarerSystems::View),
        );
}

/// A request that the rules cannot carry out. Each variant has the ids concerned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The entity is not of the kind that the request needs.
    #[error("`{id}` is not {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// The entity's id.
        id: String,
        /// What was needed, such as "a room".
        expected: &'static str,
    },
    /// The first is no place for the second.
    #[error("`{0}` cannot hold `{1}`")]
    CannotHold(String, String),
    /// A container would end up in itself.
    #[error("`{0}` cannot be inside itself")]
    InsideItself(String),
    /// A stack would have fewer than none, or more than `u32::MAX`.
    #[error("there cannot be {1} of `{0}`")]
    BadCount(String, i64),
    /// The descriptions that have been given in play would be more than a save can hold.
    #[error("with this one for `{0}`, the new descriptions would be over 64 MiB")]
    TooMuchText(String),
}

/// The player's entity.
pub fn player(world: &World) -> Entity {
    world.resource::<Directory>().player()
}

/// The room with this id.
pub fn room(world: &World, id: impl Into<Id>) -> Option<Entity> {
    let room = world.resource::<Directory>().room(id);
    room.filter(|&room| world.get::<Room>(room).is_some())
}

/// The item, character or monster with this id.
pub fn thing(world: &World, id: impl Into<Id>) -> Option<Entity> {
    let thing = world.resource::<Directory>().thing(id);
    thing.filter(|&thing| world.get::<Thing>(thing).is_some())
}

/// The entity that stands for offstage, once a world is defined.
pub fn storage(world: &World) -> Option<Entity> {
    (world.resource::<Directory>()).get(Kind::Room, &STORAGE.into())
}

/// The room that the player is in, once the game has begun.
pub fn player_room(world: &World) -> Option<Entity> {
    room(world, world.resource::<CurrentRoom>().id()?)
}

/// An entity as errors name it.
pub(crate) fn label(world: &World, entity: Entity) -> String {
    id_of(world, entity).map_or_else(|| entity.to_string(), Id::to_string)
}

fn wrong_kind(world: &World, entity: Entity, expected: &'static str) -> RuleError {
    let id = label(world, entity);
    RuleError::WrongKind { id, expected }
}

fn require<'w, C: Component>(
    world: &'w World,
    entity: Entity,
    expected: &'static str,
) -> Result<&'w C, RuleError> {
    (world.get(entity)).ok_or_else(|| wrong_kind(world, entity, expected))
}

pub(crate) fn has<C: Component>(world: &World, entity: Entity) -> bool {
    world
        .get_entity(entity)
        .is_ok_and(|entity| entity.contains::<C>())
}
