//! What the other Wayfarer crates need of this one. It is no stable API.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_tiles::{Area, Goal, MapCharacter, Tile};
use wayfarer_world::intercept::ParsedCommand;

pub use crate::{
    loading::{allow::WARNINGS, without_game_file::lint_without_game_file},
    player::commands::walks_to_doors,
    used_files::{ExternalUse, UsedFiles, Uses},
    words::triggers::PhraseSlots,
};
use crate::{
    maps::{layout, positions, scenery},
    player,
};

/// Where a thing in the player's room is on the map.
pub fn tile_of(world: &World, thing: Entity) -> Option<Tile> {
    positions::tile_of(world, thing)
}

/// Whether an item or corpse blocks the tile that it lies on, on the player's map.
pub fn is_solid(world: &World, thing: Entity) -> bool {
    scenery::is_solid(world, thing)
}

/// The doors of this map that are exits of the world, each with its direction.
pub fn exits_on_map(world: &World) -> impl Iterator<Item = (&Id, Area)> {
    let doors = layout::current(world).into_iter().flat_map(|it| &it.doors);
    doors.filter_map(|door| Some((door.direction.as_ref()?, door.area)))
}

/// Everyone who has a place on a room's map, as they start.
pub fn figures<'w>(
    world: &'w World,
    room: &Id,
) -> impl Iterator<Item = &'w MapCharacter> + use<'w> {
    layout::figures(world, room)
}

/// Where the player walks for a command of the game's own, besides to the things of its nouns.
pub fn goals_of_own_command(world: &World, command: &ParsedCommand) -> Vec<Goal> {
    player::own_commands::goals(world, command)
}

/// Tells `GamePlugin` that it is part of `WayfarerPlugins`, so a missing plugin was disabled.
#[derive(Debug)]
pub struct AddedByGroup;

impl Plugin for AddedByGroup {
    fn build(&self, _: &mut App) {}
}
