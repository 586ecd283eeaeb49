//! What the other Wayfarer crates need of this one. It is no stable API.

pub use crate::{
    board::{
        Pause,
        internal::{BoardInternals, MapCharacterInternals, Obstacles},
        retreat::RetreatInternals,
        terrain::TerrainInternals,
    },
    map::{
        asset::{WatchedMap, watch_map},
        files::{beside, relative, tidy},
        object::{MapObjectInternals, is_built_in_class},
        picture::try_picture,
        project::PROJECT_FILE,
        reader::MapReader,
        tileset::TilesetInternals,
        xml::parse_xml,
    },
    maps::enter_room,
};

/// Says again whether the player is on the move, which depends on the [`Pause`].
pub fn mark_activity(world: &mut bevy::prelude::World) {
    let busy = world.resource::<crate::Board>().is_player_busy();
    world
        .resource_mut::<wayfarer_core::Activity>()
        .set("tiles", busy);
}
