//! The map that the player is on, and everyone on it.

mod by_turns;
mod character;
mod control;
mod followers;
pub(crate) mod internal;
mod movement;
mod path;
mod placement;
pub(crate) mod retreat;
mod saved;
pub(crate) mod terrain;

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{Chance, Heading, Id, save::SaveAppExt};

pub use character::{Habit, MapCharacter, RUN_SPEED, StepCause, WALK_SPEED};
pub(crate) use movement::advance;
pub use movement::{Stepped, WalkEnded};
pub use path::{Goal, MAX_REPLANS, Walk};
pub use terrain::Mark;

use crate::{Tile, TileMap, TilesSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Board>()
        .add_message::<Stepped>()
        .add_message::<WalkEnded>()
        .save_part::<State>("wayfarer.board")
        .add_systems(
            Update,
            (
                control::take_intent.in_set(TilesSystems::Control),
                advance.in_set(TilesSystems::Move),
            ),
        );
}

/// The player's place among the characters.
const PLAYER: usize = 0;

/// The map that the player is on, and everyone on it.
///
/// Characters are rows here and not entities, so that they move in one fixed order and a save or a
/// search copies them cheaply. A view keeps a sprite for each [`MapCharacter::id`].
#[derive(Resource, Debug)]
pub struct Board {
    state: State,
    map: Option<Arc<TileMap>>,
    index: HashMap<Id, usize>,
    /// How many characters stand on each tile, or are stepping onto it.
    crowd: Vec<u32>,
    marks: HashMap<Tile, Mark>,
    pause: Pause,
    /// Those whose walks stand still on this frame if the player is talking to them.
    interruptible: Vec<Id>,
    displaced: Vec<placement::Displaced>,
    /// A search has stilled everyone's habits.
    is_still: bool,
}

/// Who starts no step for now.
#[derive(Debug, Default)]
pub struct Pause {
    /// Those who move by habit.
    pub habits: bool,
    /// The player, by keys or on a chosen walk.
    pub player: bool,
    /// This character stands still even on a scripted walk, if that is interruptible.
    pub talking_to: Option<Id>,
}

/// The part of the board that is saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    room: Option<Id>,
    characters: Vec<MapCharacter>,
    /// The characters that the map had, if there was one. With `in_walls`, it tells what an edit did.
    #[serde(deserialize_with = "Option::deserialize")]
    drawn: Option<Arc<[Id]>>,
    /// Those whose tiles were solid when this was captured.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    in_walls: Vec<Id>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    control: control::Control,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    changes: terrain::Changes,
    /// Wanderers have luck of their own, so that the time they are given cannot alter the story.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    luck: Option<Chance>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    walks: u64,
}

impl State {
    fn keep_player_and_followers(&mut self) {
        (self.characters).retain(|it| it.id() == "player" || it.is_follower());
    }

    fn seed_luck(&mut self, game_seed: u64) {
        self.luck.get_or_insert_with(|| Chance::seeded(!game_seed));
    }
}

/// Why the board could not do as it was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The player's room is not a map.
    #[error("this room has no map")]
    NoMap,
    /// No one on the board has this id.
    #[error("the character `{0}` is not on this map")]
    Absent(Id),
    /// The tile is outside the map.
    #[error("the tile {0} is off the map")]
    OffMap(Tile),
    /// The player cannot be taken off the board.
    #[error("the player cannot be removed")]
    Player,
}

impl Default for Board {
    fn default() -> Self {
        let mut board = Self {
            state: State {
                room: None,
                characters: vec![MapCharacter::new("player", Tile::default())],
                drawn: None,
                in_walls: Vec::new(),
                control: default(),
                changes: default(),
                luck: None,
                walks: 0,
            },
            map: None,
            index: default(),
            crowd: Vec::new(),
            marks: default(),
            pause: default(),
            interruptible: Vec::new(),
            displaced: Vec::new(),
            is_still: false,
        };
        board.rebuild_indices();
        board
    }
}

impl Board {
    /// The room that it shows.
    pub fn room(&self) -> Option<&Id> {
        self.state.room.as_ref()
    }

    /// That room's map, if it has one. After an edit this is another [`Arc`].
    pub fn map(&self) -> Option<&Arc<TileMap>> {
        self.map.as_ref()
    }

    /// Everyone, in the order that they move: the player, then the others as they appeared.
    pub fn characters(&self) -> &[MapCharacter] {
        &self.state.characters
    }

    /// The player, whose place means nothing in a room without a map.
    pub fn player(&self) -> &MapCharacter {
        &self.state.characters[PLAYER]
    }

    /// The character with this id, which is in lower case.
    pub fn character(&self, id: &str) -> Option<&MapCharacter> {
        self.index.get(id).map(|&at| &self.state.characters[at])
    }

    /// A character, to change its sprite, speed, facing or habit.
    pub fn character_mut(&mut self, id: &str) -> Result<&mut MapCharacter, BoardError> {
        let at = self.find(id)?;
        Ok(&mut self.state.characters[at])
    }

    /// Someone other than the player who stands on a tile or is stepping onto it. Of several, it is a
    /// solid one, or else one that is no follower.
    pub fn character_at(&self, tile: Tile) -> Option<&MapCharacter> {
        let others = &self.state.characters[PLAYER + 1..];
        let there = others.iter().filter(|other| other.takes_up(tile));
        there.min_by_key(|it| (!it.is_solid(), it.is_follower()))
    }

    /// Adds a character, unless one with its id is there, and says whether it did. If its tile is
    /// taken, it appears on the nearest free one.
    pub fn add(&mut self, character: MapCharacter) -> Result<bool, BoardError> {
        self.check(character.tile())?;
        if self.index.contains_key(character.id()) {
            return Ok(false);
        }
        let at = self.state.characters.len();
        self.index.insert(character.id().clone(), at);
        self.state.characters.push(character);
        self.settle(at);
        Ok(true)
    }

    /// Takes a character away. Says whether it was there.
    pub fn remove(&mut self, id: &str) -> Result<bool, BoardError> {
        let at = match self.index.get(id) {
            None => return Ok(false),
            Some(&PLAYER) => return Err(BoardError::Player),
            Some(&at) => at,
        };
        self.count(at, -1);
        self.state.characters.remove(at);
        self.index.remove(id);
        (self.index.values_mut()).for_each(|later| *later -= usize::from(*later > at));
        self.displaced.retain(|it| it.id != id);
        self.return_displaced();
        Ok(true)
    }

    /// Puts a character on a tile at once, even a solid one, and ends its walk. If the tile is
    /// taken, the character goes to the nearest free one.
    pub fn place(&mut self, id: &str, tile: Tile) -> Result<(), BoardError> {
        self.check(tile)?;
        let at = self.find(id)?;
        self.count(at, -1);
        self.state.characters[at].put(tile);
        self.displaced.retain(|it| it.id != id);
        self.return_displaced();
        self.settle(at);
        if at == PLAYER {
            self.gather_followers();
        }
        Ok(())
    }

    fn find(&self, id: &str) -> Result<usize, BoardError> {
        let at = self.index.get(id).copied();
        at.ok_or_else(|| BoardError::Absent(id.into()))
    }

    fn check(&self, tile: Tile) -> Result<(), BoardError> {
        let map = self.map.as_ref().ok_or(BoardError::NoMap)?;
        let index = map.grid.index(tile);
        index.map(|_| ()).ok_or(BoardError::OffMap(tile))
    }

    pub(crate) fn enter(&mut self, room: Option<Id>, map: Option<Arc<TileMap>>, seed: u64) {
        let state = &mut self.state;
        if map.is_some() {
            state.seed_luck(seed);
        }
        state.keep_player_and_followers();
        let mut drawn = Vec::from_iter(map.iter().flat_map(|map| map.characters.clone()));
        drawn.retain(|it| state.characters.iter().all(|other| other.id() != it.id()));
        state.characters.extend(drawn);
        state.drawn = map.as_deref().map(saved::drawn_on);
        state.control.forget_presses();
        (state.room, state.changes, self.map) = (room, default(), map);
        self.marks.clear();
        self.put_player_at_start();
    }

    fn put_player_at_start(&mut self) {
        let drawn = self.map.as_ref().and_then(|map| map.start);
        self.state.characters[PLAYER].put(Tile::new(-1, -1));
        self.rebuild_indices();
        self.separate();
        let free = || {
            let area = self.map.as_ref()?.grid.area();
            let middle = Tile::new(area.max.x / 2, area.max.y / 2);
            let free = area.tiles().filter(|&tile| self.is_free(tile));
            free.min_by_key(|tile| tile.distance(middle))
        };
        let tile = drawn.map(|(tile, _)| tile).or_else(free);
        let facing: Option<Heading> = drawn.and_then(|(_, facing)| facing);
        let player = &mut self.state.characters[PLAYER];
        player.put(tile.unwrap_or_default());
        player.facing = facing.unwrap_or(player.facing);
        self.settle(PLAYER);
        self.gather_followers();
    }

    /// Recomputes who has which id and how many are on each tile.
    fn rebuild_indices(&mut self) {
        let ids = self.state.characters.iter().map(|it| it.id().clone());
        self.index = ids.zip(0..).collect();
        self.displaced.clear();
        self.crowd.clear();
        (self.crowd).resize(self.map.as_ref().map_or(0, |map| map.grid.len()), 0);
        (0..self.state.characters.len()).for_each(|at| self.count(at, 1));
    }

    /// Counts a character into or out of the tiles that it takes up.
    fn count(&mut self, at: usize, by: i32) {
        let character = &self.state.characters[at];
        let (from, to) = (character.tile(), character.destination());
        self.count_on(from, by);
        if to != from {
            self.count_on(to, by);
        }
    }

    fn crowd_on(&self, tile: Tile) -> u32 {
        let index = self.map.as_ref().and_then(|map| map.grid.index(tile));
        index.map_or(0, |index| self.crowd[index])
    }

    fn count_on(&mut self, tile: Tile, by: i32) {
        if let Some(index) = self.map.as_ref().and_then(|map| map.grid.index(tile)) {
            self.crowd[index] = self.crowd[index].saturating_add_signed(by);
        }
    }
}
