//! What a line that is being compiled can know of the game that is being loaded.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_world::{RoomDef, internal::Staged};

/// The game that scripts are being checked against. The resource exists only while they are.
#[derive(Resource, Deref)]
pub(crate) struct Staging {
    #[deref]
    pub world: Staged,
    pub has_maps: bool,
}

/// The checked definition of a room, which has both sides of each two-way door, or else the written one.
pub(crate) fn checked_room<'a>(staged: &'a Staged, id: &Id, written: &'a RoomDef) -> &'a RoomDef {
    let checked = staged.directory().room(id).and_then(|it| staged.room(it));
    checked.unwrap_or(written)
}
