//! What a line that is being compiled can know of the game that is being loaded.

use bevy::prelude::*;
use wayfarer_world::internal::Staged;

/// The game that scripts are being checked against. The resource exists only while they are.
#[derive(Resource, Deref)]
pub(crate) struct Staging {
    #[deref]
    pub world: Staged,
    pub has_maps: bool,
}
