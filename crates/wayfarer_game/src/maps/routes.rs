//! Takes the world's characters from room to room, a step for each turn.

use std::collections::VecDeque;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::Id;
use wayfarer_tiles::{Board, Goal, Habit, MapCharacter, Tile};
use wayfarer_world::{Closed, Room, internal::id_of, rules};

use super::{
    characters::add_to_board,
    layout::{self, MapDoor},
    positions, sync,
};

/// Out of the player's sight, a character takes this many turns to cross a room.
const TURNS_A_ROOM: u64 = 8;

/// A character on its way to a room, and perhaps to a tile of it.
pub(crate) struct Journey<'a> {
    pub id: &'a Id,
    pub who: Entity,
    pub room: Entity,
    pub tile: Option<Tile>,
    /// How many turns ago it was due to set off.
    pub turns: u64,
}

impl Journey<'_> {
    /// Takes one turn's step. Says whether anything changed.
    pub fn go_on(&self, world: &mut World) -> Result<bool> {
        sync::refresh(world);
        let Some(here) = rules::location(world, self.who).filter(|&it| is_room(world, it)) else {
            return Ok(false);
        };
        let board = world.resource::<Board>();
        match board.character(self.id) {
            // The player or a script has it.
            Some(figure) if figure.is_follower() || figure.is_walking() => Ok(false),
            Some(figure) if rules::player_room(world) == Some(here) => {
                let tile = figure.destination();
                self.step(world, here, tile)
            }
            _ if here == self.room => Ok(self.stand(world, here, self.last_tile(world))),
            _ => match self
                .turns
                .is_multiple_of(TURNS_A_ROOM)
                .then(|| self.next_room(world, here))
            {
                Some(Some(next)) => self.enter(world, here, next),
                _ => Ok(false),
            },
        }
    }

    /// A step on the player's map, from `tile`.
    fn step(&self, world: &mut World, here: Entity, tile: Tile) -> Result<bool> {
        if here == self.room {
            return self.step_to_last_tile(world, here, tile);
        }
        let Some(next) = self.next_room(world, here) else {
            return Ok(false);
        };
        let exit = door_tile(world, here, next, tile).filter(|&it| it != tile);
        match exit {
            Some(exit) if self.step_towards(world, here, exit)? => Ok(true),
            // It is on the door, or else has no way there and slips out when it would unseen.
            _ if exit.is_none() || self.turns.is_multiple_of(TURNS_A_ROOM) => {
                self.enter(world, here, next)
            }
            _ => Ok(false),
        }
    }

    fn step_to_last_tile(&self, world: &mut World, here: Entity, tile: Tile) -> Result<bool> {
        let Some(goal) = self.last_tile(world) else {
            positions::forget_position(world, self.who);
            return Ok(world.resource_mut::<Board>().remove(self.id)?);
        };
        // Once it has arrived it is free to wander off, or to be moved by a script.
        if positions::own_tile(world, self.who) == Some(goal) {
            return Ok(false);
        }
        if tile != goal && self.step_towards(world, here, goal)? {
            // Until a later turn finds the tile free of the player, it has not arrived.
            positions::put(world, self.who, tile);
            return Ok(true);
        }
        if world.resource::<Board>().player().destination() == goal {
            return Ok(false);
        }
        let drawn = self.drawn(world).filter(|it| it.tile() == goal).cloned();
        let mut board = world.resource_mut::<Board>();
        let figure = board.character_mut(self.id)?;
        figure.walk_through = false;
        if let Some(drawn) = drawn {
            (figure.walk_through, figure.facing) = (drawn.walk_through, drawn.facing);
            figure.set_habit(drawn.habit().clone());
        }
        board.place(self.id, goal)?;
        positions::put(world, self.who, goal);
        Ok(true)
    }

    /// On its way it can be walked through, so that it never shuts the player in.
    fn step_towards(&self, world: &mut World, here: Entity, goal: Tile) -> Result<bool> {
        let mut board = world.resource_mut::<Board>();
        let figure = board.character_mut(self.id)?;
        figure.walk_through = true;
        figure.set_habit(Habit::Stand);
        let has_stepped = board.step_towards(self.id, &Goal::Tile(goal))?;
        let tile = board.character(self.id).map(MapCharacter::tile);
        positions::put_in(
            world,
            self.who,
            id_of(world, here).cloned(),
            tile.unwrap_or(goal),
        );
        Ok(has_stepped)
    }

    /// Goes through a door. In the player's sight it then stands on the door that leads back.
    fn enter(&self, world: &mut World, here: Entity, next: Entity) -> Result<bool> {
        rules::move_thing(world, self.who, next)?;
        world.flush();
        let is_seen = rules::player_room(world) == Some(next);
        let on_door = door_tile(world, next, here, Tile::default());
        let last = (next == self.room).then(|| self.last_tile(world)).flatten();
        self.stand(
            world,
            next,
            if is_seen {
                on_door.or(last)
            } else {
                last.or(on_door)
            },
        );
        Ok(true)
    }

    /// Puts it on a tile of its room at once. Says whether that is news.
    fn stand(&self, world: &mut World, room: Entity, tile: Option<Tile>) -> bool {
        let Some(tile) = tile.filter(|&it| positions::own_tile(world, self.who) != Some(it)) else {
            return false;
        };
        positions::put_in(world, self.who, id_of(world, room).cloned(), tile);
        if let Some(layout) = layout::current(world)
            .cloned()
            .filter(|_| rules::player_room(world) == Some(room))
        {
            add_to_board(world, &layout, self.who);
            let mut board = world.resource_mut::<Board>();
            if let Ok(figure) = board.character_mut(self.id) {
                figure.walk_through |= layout.doors.iter().any(|it| it.area.contains(tile));
                board.place(self.id, tile).ok();
            }
        }
        true
    }

    fn drawn<'w>(&self, world: &'w World) -> Option<&'w MapCharacter> {
        layout::figures(world, id_of(world, self.room)?).find(|it| it.id() == self.id)
    }

    fn last_tile(&self, world: &World) -> Option<Tile> {
        self.tile.or_else(|| Some(self.drawn(world)?.tile()))
    }

    /// The first room on a shortest way through open doors.
    fn next_room(&self, world: &World, here: Entity) -> Option<Entity> {
        let mut first_steps = HashMap::<_, _>::from([(here, here)]);
        let mut waiting = VecDeque::from([here]);
        while let Some(room) = waiting.pop_front() {
            for next in neighbours(world, room) {
                let first = if room == here {
                    next
                } else {
                    first_steps[&room]
                };
                if next == self.room {
                    return Some(first);
                }
                if first_steps.try_insert(next, first).is_ok() {
                    waiting.push_back(next);
                }
            }
        }
        None
    }
}

/// Storage is none.
fn is_room(world: &World, holder: Entity) -> bool {
    world.get::<Room>(holder).is_some() && rules::storage(world) != Some(holder)
}

fn map_doors(world: &World, room: Entity) -> &[MapDoor] {
    let layout = id_of(world, room).and_then(|id| layout::of(world, id));
    layout.map_or(&[], |it| &it.doors)
}

fn neighbours(world: &World, room: Entity) -> impl Iterator<Item = Entity> {
    let open = rules::exits(world, room).filter(|&(door, _)| world.get::<Closed>(door).is_none());
    let on_map = map_doors(world, room)
        .iter()
        .filter(|it| it.direction.is_none());
    (open.filter_map(|(_, door)| door.leads_to()))
        .chain(on_map.filter_map(move |it| layout::beyond(world, room, it)))
}

/// The tile nearest to `near` of a door from `room` to `beyond`.
fn door_tile(world: &World, room: Entity, beyond: Entity, near: Tile) -> Option<Tile> {
    let map = world
        .resource::<wayfarer_tiles::Maps>()
        .get(id_of(world, room)?)?;
    let doors = map_doors(world, room).iter();
    let doors = doors.filter(|it| layout::beyond(world, room, it) == Some(beyond));
    let tiles = doors.flat_map(|it| it.area.within(map.grid.area()).tiles());
    tiles.min_by_key(|it| it.distance(near))
}
