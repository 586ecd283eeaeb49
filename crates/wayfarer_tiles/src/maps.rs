//! Which room has which map, and keeping the board in the player's room.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Chance, CurrentRoom, Diagnostics, Id, LoadStatus, WayfarerSystems, internal::SessionSystems,
};

use crate::{
    Board, Stage, TileMap, TilesSystems, board,
    internal::{WatchedMap, watch_map},
};

const LOADER: &str = "maps";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Maps>().add_systems(
        Update,
        (
            (take_up_files.run_if(resource_exists::<MapFiles>))
                .in_set(WayfarerSystems::Load)
                .before(SessionSystems::LifeCycle),
            (follow_room.before(board::advance)).in_set(TilesSystems::Move),
        ),
    );
}

/// The map of each room that has one.
#[derive(Resource, Clone, Debug, Default)]
pub struct Maps(BTreeMap<Id, Arc<TileMap>>);

impl Maps {
    /// The map of a room.
    pub fn get(&self, room: &str) -> Option<&Arc<TileMap>> {
        self.0.get(room)
    }

    /// Every room with its map, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (&Id, &Arc<TileMap>)> {
        self.0.iter()
    }

    /// Makes these the game's maps. The board takes up a new version of its own.
    pub fn install(self, world: &mut World) {
        let seed = world.resource::<Chance>().seed();
        let mut board = world.resource_mut::<Board>();
        let map = board.room().and_then(|room| self.get(room)).cloned();
        board.replace_map(map, seed);
        world.insert_resource(self);
    }
}

impl FromIterator<(Id, Arc<TileMap>)> for Maps {
    fn from_iter<I: IntoIterator<Item = (Id, Arc<TileMap>)>>(maps: I) -> Self {
        Self(maps.into_iter().collect())
    }
}

/// Loads maps for a game that has no world file to name them.
pub trait MapAppExt: wayfarer_core::internal::Sealed {
    /// Makes the Tiled map at `path` the map of `room`. Its problems go to [`LoadStatus`].
    fn load_map(&mut self, room: impl Into<Id>, path: impl Into<AssetPath<'static>>) -> &mut Self;
}

impl MapAppExt for App {
    fn load_map(&mut self, room: impl Into<Id>, path: impl Into<AssetPath<'static>>) -> &mut Self {
        let world = self.world_mut();
        let file = watch_map(world, path.into(), None, "".as_ref());
        let mut files = world.get_resource_or_init::<MapFiles>();
        files.by_room.insert(room.into(), file);
        files.fresh = true;
        world.resource_mut::<LoadStatus>().begin(LOADER);
        self
    }
}

#[derive(Resource, Default)]
struct MapFiles {
    by_room: BTreeMap<Id, WatchedMap>,
    /// Some file has yet to be taken up.
    fresh: bool,
}

fn take_up_files(world: &mut World) {
    world.resource_scope(|world, mut files: Mut<MapFiles>| {
        let MapFiles { by_room, fresh } = &mut *files;
        for file in by_room.values_mut() {
            *fresh |= file.refresh(world);
        }
        if !*fresh {
            return;
        }
        let read =
            |(room, file): (&Id, &WatchedMap)| Some((room.clone(), file.latest()?.map.clone()));
        let Some(maps) = by_room.iter().map(read).collect::<Option<Maps>>() else {
            return;
        };
        *fresh = false;
        let mut problems = Diagnostics::default();
        problems.extend(maps.iter().flat_map(|(_, map)| map.problems.to_vec()));
        if !problems.has_errors() {
            maps.install(world);
        }
        world.resource_mut::<LoadStatus>().finish(LOADER, problems);
    });
}

fn follow_room(world: &mut World) {
    enter_room(world);
}

/// If the player's room is not the board's, sets its map afresh with the player at its start.
/// Says whether it did. The plugin calls this on every frame, before anyone moves.
pub fn enter_room(world: &mut World) -> bool {
    let room = world.resource::<CurrentRoom>().id();
    if room == world.resource::<Board>().room() {
        return false;
    }
    let room = room.cloned();
    let maps = world.resource::<Maps>();
    let map = room.as_ref().and_then(|room| maps.get(room)).cloned();
    let seed = world.resource::<Chance>().seed();
    world.resource_mut::<Board>().enter(room, map, seed);
    world.resource_mut::<Stage>().leave_room();
    true
}
