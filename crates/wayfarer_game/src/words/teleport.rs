//! `teleport`, which works with and without maps.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Heading,
    footprint::{Effect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_tiles::{Board, Tile};
use wayfarer_world::rules;

use super::{
    Change, RoomRef, RulesAppExt,
    footprints::{enters, on_maps},
};
use crate::maps::{self, arrival::put_player, both};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<Teleport>("teleport");
}

/// Where a script sends the player.
pub(super) struct Destination<'a> {
    pub room: &'a RoomRef,
    pub x: Option<i32>,
    pub y: Option<i32>,
    pub facing: Option<Heading>,
}

impl Destination<'_> {
    pub fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        both(self.x, self.y).map_err(|cause| resolver.line_error(cause))?;
        Ok(())
    }

    pub fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let tile = self.x.zip(self.y).map(Tile::from);
        let footprint = Footprint::new()
            .does(Effect::Teleports(self.room.id().clone(), tile))
            .and(on_maps(resolver, || enters(resolver)));
        // A room without a map has no tiles.
        footprint.with_each(tile, |footprint, _| footprint.can_fail())
    }
}

pub(super) fn teleport(world: &mut World, to: &Destination<'_>) -> Result {
    rules::teleport(world, **to.room)?;
    // An observer may have sent the player on.
    if rules::player_room(world) != Some(**to.room) || !maps::are_enabled(world) {
        return Ok(());
    }
    let start = world.resource::<Board>().map().and_then(|map| map.start);
    match (both(to.x, to.y)?, start) {
        (None, Some((tile, facing))) => put_player(world, Some(tile), to.facing.or(facing)),
        (tile, _) => put_player(world, tile.map(Tile::from), to.facing),
    }
}

/// Puts the player in a room, past any door or monster, and describes it. It costs no turn.
#[derive(Params)]
#[param(check, footprint)]
struct Teleport {
    room: RoomRef,
    /// With `y`, the tile of its map. By default, the map's start.
    x: Option<i32>,
    y: Option<i32>,
}

impl DeclareFootprint for Teleport {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        self.destination().footprint(resolver)
    }
}

impl Teleport {
    fn destination(&self) -> Destination<'_> {
        Destination {
            room: &self.room,
            x: self.x,
            y: self.y,
            facing: None,
        }
    }
}

impl CheckParams for Teleport {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        self.destination().check(resolver)
    }
}

impl Change for Teleport {
    fn apply(&self, world: &mut World) -> Result<bool> {
        teleport(world, &self.destination()).map(|()| true)
    }
}
