//! Follows the maps that the world files name.

use std::sync::Arc;

use bevy::{asset::AssetPath, platform::collections::HashMap, prelude::*};
use wayfarer_core::{Diagnostic, FilePlace, Id, internal::WatchedFile};
use wayfarer_tiles::{
    TileMap,
    internal::{WatchedMap, beside, watch_map},
};
use wayfarer_world::WorldFile;

/// One version of a room's map.
pub(crate) struct MapSource {
    pub(super) room: Id,
    pub(super) map: Arc<TileMap>,
    /// Its file, and where the room names that.
    pub(super) file: (AssetPath<'static>, FilePlace),
}

#[derive(Default)]
pub(crate) struct MapFiles {
    rooms: Vec<(Id, AssetPath<'static>, FilePlace)>,
    files: HashMap<AssetPath<'static>, WatchedMap>,
    /// An error for each map that is named in an app that cannot play maps.
    pub problems: Vec<Diagnostic>,
}

impl MapFiles {
    /// Loads the maps that `worlds` name, and forgets any others.
    pub fn follow(
        &mut self,
        world: &World,
        game: &AssetPath<'_>,
        worlds: &[WatchedFile<WorldFile>],
    ) {
        // The old handles are kept until the end, so that maps which stay are not read again.
        let _old = std::mem::take(self);
        let folder = game.path().parent().unwrap_or("".as_ref());
        for file in worlds {
            let Some(document) = file.latest() else {
                continue;
            };
            let rooms = document.value().into_iter().flat_map(|it| it.rooms.iter());
            for ((room, def), node) in rooms.zip(document.root().field("rooms").items()) {
                let Some(name) = &def.map else { continue };
                let (path, place) = (beside(file.path(), name.trim()), node.field("map").place());
                if !super::are_enabled(world) {
                    let message = "this room has a map, but the app has no `TilesPlugin`";
                    self.problems
                        .push(Diagnostic::error("no-maps", place, message));
                    continue;
                }
                let load = || watch_map(world, path.clone(), Some(place.clone()), folder);
                self.files.entry(path.clone()).or_insert_with(load);
                self.rooms.push((room.clone(), path, place));
            }
        }
    }

    /// Takes up new versions, and says whether there were any.
    pub fn refresh(&mut self, world: &World) -> bool {
        (self.files.values_mut()).fold(false, |changed, file| file.refresh(world) | changed)
    }

    /// Every map, unless one is still loading.
    pub fn sources(&self) -> Option<Vec<MapSource>> {
        let source = |(room, path, place): &(Id, AssetPath<'static>, FilePlace)| {
            let (room, map) = (room.clone(), self.files.get(path)?.latest()?.map.clone());
            let file = (path.clone(), place.clone());
            Some(MapSource { room, map, file })
        };
        self.rooms.iter().map(source).collect()
    }
}
