//! Fitting the board's state to a map that may have been edited since.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{
    Activity, Chance, Diagnostic, Diagnostics, FilePlace, Id,
    save::{SaveError, SavedPart},
};

use super::{Board, Habit, MapCharacter, PLAYER, State};
use crate::{Maps, Tile, TileMap};

impl SavedPart for State {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let board = world.resource::<Board>();
        Ok(Self {
            in_wall: board.is_player_in_wall(),
            ..board.state.clone()
        })
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let maps = world.resource::<Maps>();
        let map = self.room.as_ref().and_then(|room| maps.get(room)).cloned();
        let seed = world.resource::<Chance>().seed();
        let mut board = world.resource_mut::<Board>();
        (board.state, board.map) = (self.clone(), map);
        board.marks.clear();
        board.take_up_cast(warnings);
        board.fit_to_map(seed, warnings);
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
        self.state.in_wall = self.is_player_in_wall();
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
        self.fit_to_map(seed, &mut Diagnostics::default());
    }

    /// Brings on those who have been drawn since the save, and drops those who no longer are.
    fn take_up_cast(&mut self, warnings: &mut Diagnostics) {
        let before = self.state.drawn.as_deref().unwrap_or_default();
        let after = self.map.as_ref().map_or(&[][..], |map| &map.characters);
        if is_cast(before, after) {
            return;
        }
        let characters = &mut self.state.characters;
        for gone in before
            .iter()
            .filter(|&id| after.iter().all(|it| it.id() != id))
        {
            characters.retain(|character| character.id() != gone);
            warnings.push(dropped(format!("the map no longer has `{gone}`")));
        }
        for new in after.iter().filter(|it| !before.contains(it.id())) {
            characters.retain(|character| character.id() != new.id());
            characters.push(new.clone());
        }
    }

    fn is_player_in_wall(&self) -> bool {
        self.cell(self.player().tile)
            .is_some_and(|cell| cell.is_solid())
    }

    fn fit_to_map(&mut self, seed: u64, warnings: &mut Diagnostics) {
        let (had_map, was_in_wall) = (
            self.state.drawn.is_some(),
            std::mem::take(&mut self.state.in_wall),
        );
        match (&self.map, &self.state.drawn) {
            (Some(map), Some(drawn)) if is_cast(drawn, &map.characters) => {}
            (map, _) => self.state.drawn = map.as_deref().map(drawn_on),
        }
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
                warnings.push(dropped(message));
            }
            fits(character) || character.id() == "player"
        });
        let is_walled_in = had_map && !was_in_wall && self.is_player_in_wall();
        if is_walled_in {
            let tile = self.player().tile;
            warnings.push(dropped(format!(
                "the tile {tile}, where the player was, is now solid"
            )));
        }
        if !had_map {
            self.state.seed_luck(seed);
        }
        if had_map && player_fits && !is_walled_in {
            self.take_stock();
        } else {
            self.put_player_at_start();
        }
    }
}

pub(super) fn drawn_on(map: &TileMap) -> Arc<[Id]> {
    map.characters.iter().map(|it| it.id().clone()).collect()
}

fn is_cast(ids: &[Id], characters: &[MapCharacter]) -> bool {
    characters.iter().map(MapCharacter::id).eq(ids)
}

fn dropped(message: String) -> Diagnostic {
    Diagnostic::warning("dropped-from-save", FilePlace::default(), message)
}
