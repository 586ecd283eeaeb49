//! Fitting the board's state to a map that may have been edited since.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{
    Activity, Diagnostic, Diagnostics, FilePlace,
    save::{SaveError, SavedPart},
};

use super::{Board, Habit, MapCharacter, PLAYER, State};
use crate::{Maps, Tile, TileMap};

impl SavedPart for State {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(world.resource::<Board>().state.clone())
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let maps = world.resource::<Maps>();
        let map = self.room.as_ref().and_then(|room| maps.get(room)).cloned();
        let mut board = world.resource_mut::<Board>();
        (board.state, board.map) = (self.clone(), map);
        board.marks.clear();
        board.fit_to_map(warnings);
        let busy = board.is_player_busy();
        world.resource_mut::<Activity>().set("tiles", busy);
    }

    /// What characters do by habit is nothing to undo.
    fn same_progress(&self, other: &Self) -> bool {
        let same = |(a, b): (&MapCharacter, &MapCharacter)| {
            let is_placed = a.habit == Habit::Stand || b.habit == Habit::Stand;
            (a.id(), &a.sprite) == (b.id(), &b.sprite)
                && (!is_placed || (a.tile, a.facing) == (b.tile, b.facing))
        };
        (&self.room, &self.changes) == (&other.room, &other.changes)
            && self.characters.len() == other.characters.len()
            && self.characters.iter().zip(&other.characters).all(same)
    }
}

impl Board {
    /// Takes up an edited map. The characters whose objects changed start afresh.
    pub(crate) fn replace_map(&mut self, map: Option<Arc<TileMap>>, seed: u64) {
        let old = std::mem::replace(&mut self.map, map.clone());
        let [before, after] =
            [&old, &map].map(|it| it.as_ref().map_or(&[][..], |it| &it.characters));
        let characters = &mut self.state.characters;
        for gone in before.iter().filter(|drawn| !after.contains(drawn)) {
            characters.retain(|character| character.id() != gone.id());
        }
        for new in after.iter().filter(|drawn| !before.contains(drawn)) {
            characters.retain(|character| character.id() != new.id());
            characters.push(new.clone());
        }
        if old.is_none() && map.is_some() {
            characters[PLAYER].put(Tile::new(-1, -1));
            self.state.seed_luck(seed);
        }
        self.fit_to_map(&mut Diagnostics::default());
    }

    fn fit_to_map(&mut self, warnings: &mut Diagnostics) {
        let characters = &mut self.state.characters;
        if characters
            .first()
            .is_none_or(|first| first.id() != "player")
        {
            characters.insert(PLAYER, MapCharacter::new("player", Tile::new(-1, -1)));
        }
        let Some(area) = self.map.as_ref().map(|map| map.grid.area()) else {
            characters.truncate(PLAYER + 1);
            characters[PLAYER].put(Tile::default());
            return self.take_stock();
        };
        let fits = |it: &MapCharacter| area.contains(it.tile) && area.contains(it.destination());
        let player_fits = fits(&characters[PLAYER]);
        characters.retain(|character| {
            if !fits(character) {
                let (id, tile) = (character.id(), character.tile);
                let message = format!("the map no longer has the tile {tile}, where `{id}` was");
                warnings.push(Diagnostic::warning(
                    "dropped-from-save",
                    FilePlace::default(),
                    message,
                ));
            }
            fits(character) || character.id() == "player"
        });
        if player_fits {
            self.take_stock();
        } else {
            self.put_player_at_start();
        }
    }
}
