use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};

use super::params::{Column, Row, UpTo, tile};
use super::{board, needs_map};
use crate::maps::both;
use crate::maps::mentions::{LabelKind, OnMap};
use crate::words::{Change, RulesAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<AddCollision>("add_collision")
        .add_change::<RemoveCollision>("remove_collision")
        .add_change::<UpdateTileProperties>("update_tile_properties");
}

/// Blocks every tile with this `key`, until the player leaves the map.
#[derive(Params)]
#[param(check, footprint)]
struct AddCollision {
    label: Id,
    /// With `y`, a tile that is given the key first.
    x: Option<Column>,
    y: Option<Row>,
}

impl DeclareFootprint for AddCollision {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        self.x
            .map_or_else(Footprint::new, |_| needs_map())
            .writes(Aspect::Terrain)
    }
}

impl CheckParams for AddCollision {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        both(self.x, self.y).map_err(|cause| resolver.line_error(cause))?;
        match self.x {
            Some(_) => OnMap::GivesKey(self.label.clone()).note(resolver),
            None => OnMap::Label(LabelKind::Key, self.label.clone()).note(resolver),
        }
        Ok(())
    }
}

impl Change for AddCollision {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let board = board(world);
        let keyed = both(self.x, self.y)?.map(|(x, y)| board.set_key(tile(x, y), &self.label));
        Ok((keyed.transpose()? == Some(true)) | board.set_closed(&self.label, true))
    }
}

/// Opens every tile with this `key`, until the player leaves the map.
#[derive(Params)]
#[param(check, footprint)]
struct RemoveCollision {
    label: Id,
}

impl DeclareFootprint for RemoveCollision {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Terrain)
    }
}

impl CheckParams for RemoveCollision {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Label(LabelKind::Key, self.label.clone()).note(resolver);
        OnMap::Opens(self.label.clone()).note(resolver);
        Ok(())
    }
}

impl Change for RemoveCollision {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(board(world).set_closed(&self.label, false))
    }
}

/// Changes how fast a surface is crossed, until the player leaves the map.
#[derive(Params)]
#[param(check, footprint)]
struct UpdateTileProperties {
    surface: Id,
    /// A factor on walking speed; 0 blocks.
    #[param(default = 1)]
    speed: UpTo<1000>,
}

impl DeclareFootprint for UpdateTileProperties {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Terrain)
    }
}

impl CheckParams for UpdateTileProperties {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Label(LabelKind::Surface, self.surface.clone()).note(resolver);
        if self.speed.0 > 0.0 {
            OnMap::Opens(self.surface.clone()).note(resolver);
        }
        Ok(())
    }
}

impl Change for UpdateTileProperties {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(board(world).set_surface_speed(&self.surface, self.speed.0))
    }
}
