//! Fitting the board's state to a map that may have been edited since.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{
    Chance, Diagnostic, Diagnostics, FilePlace, Id,
    footprint::Aspect,
    save::{Patch, Relevance, SaveError, SavedPart},
};

use super::{Board, Habit, MapCharacter, PLAYER, State};
use crate::{Maps, Tile, TileMap};

impl SavedPart for State {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let board = world.resource::<Board>();
        Ok(Self {
            in_walls: board.in_walls(),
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
        let warnings_before = warnings.len();
        let is_redrawn = board.take_up_drawn(warnings);
        board.fit_to_map(seed, warnings);
        if is_redrawn || warnings.len() > warnings_before {
            board.separate();
        }
        crate::internal::mark_activity(world);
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

    fn into_patch(mut self, later: &Self) -> Patch<Self> {
        let earlier = std::mem::take(&mut self.characters);
        let characters = Patch::of_list(earlier, &later.characters, Patch::whole);
        Patch::new(move |later: Self| Self {
            characters: characters.apply(later.characters),
            ..self
        })
    }

    /// Clears what only changes the picture, and the facings that nothing reads.
    fn reduce(world: &mut World, relevance: &dyn Relevance) {
        let mut board = world.resource_mut::<Board>();
        // The way that the player faces decides where they come out of a door, which in a room
        // without a map is never more than a command away.
        let is_on_door = board.map().is_none() || board.mark(board.player().tile()).is_some();
        let state = &mut board.state;
        for (at, character) in state.characters.iter_mut().enumerate() {
            (character.rest, character.fidget, character.left_foot) = (None, None, false);
            character.glide = None;
            let keeps_facing =
                (at == PLAYER && is_on_door) || relevance.reads(Aspect::Facing.of(character.id()));
            if !keeps_facing {
                character.facing = default();
            }
        }
        state.luck = None;
        if !state.characters.iter().any(MapCharacter::is_walking) {
            state.walks = 0;
        }
    }
}

impl Board {
    /// Takes up an edited map. The characters whose objects changed start afresh.
    pub(crate) fn replace_map(&mut self, map: Option<Arc<TileMap>>, seed: u64) {
        self.state.in_walls = self.in_walls();
        let old = std::mem::replace(&mut self.map, map.clone());
        let [before, after] =
            [&old, &map].map(|it| it.as_ref().map_or(&[][..], |it| &it.characters));
        let gone = before.iter().filter(|drawn| !after.contains(drawn));
        let new = after.iter().filter(|drawn| !before.contains(drawn));
        redraw(&mut self.state.characters, gone.map(MapCharacter::id), new);
        self.fit_to_map(seed, &mut Diagnostics::default());
        self.separate();
    }

    /// Brings on those who have been drawn since the save, and drops those who no longer are. Says
    /// whether there were any.
    fn take_up_drawn(&mut self, warnings: &mut Diagnostics) -> bool {
        let before = self.state.drawn.as_deref().unwrap_or_default();
        let after = self.map.as_ref().map_or(&[][..], |map| &map.characters);
        if are_ids_of(before, after) {
            return false;
        }
        let gone = before
            .iter()
            .filter(|&id| after.iter().all(|it| it.id() != id));
        warnings.extend(
            gone.clone()
                .map(|id| dropped(format!("the map no longer has `{id}`"))),
        );
        let new = after.iter().filter(|it| !before.contains(it.id()));
        redraw(&mut self.state.characters, gone, new);
        true
    }

    fn in_walls(&self) -> Vec<Id> {
        let is_solid = |it: &&MapCharacter| {
            self.cell(it.destination())
                .is_some_and(|cell| cell.is_solid())
        };
        let characters = self.state.characters.iter();
        characters
            .filter(is_solid)
            .map(|it| it.id().clone())
            .collect()
    }

    fn fit_to_map(&mut self, seed: u64, warnings: &mut Diagnostics) {
        let (had_map, were_in_walls) = (
            self.state.drawn.is_some(),
            std::mem::take(&mut self.state.in_walls),
        );
        match (&self.map, &self.state.drawn) {
            (Some(map), Some(drawn)) if are_ids_of(drawn, &map.characters) => {}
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
            characters[PLAYER].put(Tile::default());
            self.state.keep_player_and_followers();
            return self.rebuild_indices();
        };
        let mut walled_in = self.in_walls();
        walled_in.retain(|id| had_map && !were_in_walls.contains(id));
        let drawn = self.map.as_ref().map_or(&[][..], |map| &map.characters);
        let mut player_fits = true;
        self.state.characters.retain_mut(|character| {
            let (id, tile) = (character.id(), character.destination());
            let problem = if !area.contains(character.tile) || !area.contains(tile) {
                format!("the map no longer has the tile {tile}, where `{id}` was")
            } else if walled_in.contains(id) {
                format!("the tile {tile}, where `{id}` was, is now solid")
            } else {
                return true;
            };
            warnings.push(dropped(problem));
            if id == "player" {
                player_fits = false;
                return true;
            }
            // It stays as it is, and catches up.
            if character.is_follower() {
                return true;
            }
            let Some(afresh) = drawn.iter().find(|it| it.id() == id) else {
                return false;
            };
            character.clone_from(afresh);
            true
        });
        if !had_map {
            self.state.seed_luck(seed);
        }
        if had_map && player_fits {
            self.rebuild_indices();
        } else {
            self.put_player_at_start();
        }
    }
}

/// Removes the characters that an edit has taken off the map, and starts the new ones afresh.
fn redraw<'a>(
    characters: &mut Vec<MapCharacter>,
    gone: impl Iterator<Item = &'a Id>,
    new: impl Iterator<Item = &'a MapCharacter> + Clone,
) {
    for id in gone.chain(new.clone().map(MapCharacter::id)) {
        characters.retain(|character| character.id() != id || character.is_follower());
    }
    for drawn in new {
        if characters.iter().all(|it| it.id() != drawn.id()) {
            characters.push(drawn.clone());
        }
    }
}

pub(super) fn drawn_on(map: &TileMap) -> Arc<[Id]> {
    map.characters.iter().map(|it| it.id().clone()).collect()
}

fn are_ids_of(ids: &[Id], characters: &[MapCharacter]) -> bool {
    characters.iter().map(MapCharacter::id).eq(ids)
}

fn dropped(message: String) -> Diagnostic {
    Diagnostic::warning("dropped-from-save", FilePlace::default(), message)
}
