use std::fmt;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, FilePlace, Id, player::PLAYER};

/// What an id names. Rooms have one set of ids; all the rest share another.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect,
)]
#[non_exhaustive]
pub enum Kind {
    /// A place to be.
    Room,
    /// A thing, weapons and scenery included.
    Item,
    /// Something that can be fought.
    Monster,
    /// Someone to talk to.
    Character,
    /// The player, whose id is `player`.
    Player,
}

impl Kind {
    fn name_and_code(self) -> (&'static str, &'static str) {
        match self {
            Self::Room => ("room", "unknown-room"),
            Self::Item => ("item", "unknown-item"),
            Self::Monster => ("monster", "unknown-monster"),
            Self::Character | Self::Player => ("character", "unknown-character"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name_and_code().0)
    }
}

/// The name by which files, scripts and saves know an entity.
#[derive(Component, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[component(immutable)]
#[reflect(Component)]
pub struct Identity {
    /// What the entity is.
    pub kind: Kind,
    /// Its id.
    pub id: Id,
}

/// Finds entities by id. An id keeps its entity across loads, undo and hot reloads, unless the game
/// despawns it.
#[derive(Resource, Clone, Debug)]
pub struct Directory {
    player: Entity,
    rooms: HashMap<Id, Entity>,
    things: HashMap<Id, (Kind, Entity)>,
}

impl Directory {
    /// The player's entity.
    pub fn player(&self) -> Entity {
        self.player
    }

    pub(crate) fn set_player(&mut self, player: Entity) {
        self.player = player;
        self.insert(Kind::Player, PLAYER.into(), player);
    }

    /// The room with this id.
    pub fn room(&self, id: impl Into<Id>) -> Option<Entity> {
        self.rooms.get(&id.into()).copied()
    }

    /// The item, monster, character or player with this id.
    pub fn thing(&self, id: impl Into<Id>) -> Option<Entity> {
        self.things.get(&id.into()).map(|&(_, entity)| entity)
    }

    /// The entity with this id, if it is of this kind.
    pub fn get(&self, kind: Kind, id: &Id) -> Option<Entity> {
        match kind {
            Kind::Room => self.rooms.get(id).copied(),
            _ => self
                .things
                .get(id)
                .filter(|thing| thing.0 == kind)
                .map(|thing| thing.1),
        }
    }

    /// Everything, in no particular order: rules must not depend on it.
    pub fn iter(&self) -> impl Iterator<Item = (Kind, &Id, Entity)> {
        let rooms = self.rooms.iter().map(|(id, &room)| (Kind::Room, id, room));
        rooms.chain(
            self.things
                .iter()
                .map(|(id, &(kind, thing))| (kind, id, thing)),
        )
    }

    /// The error for an `id` that names none of `kinds`, with a suggestion.
    pub fn unknown(&self, kinds: &[Kind], id: &Id, place: FilePlace) -> Diagnostic {
        let (name, code) = kinds.first().unwrap_or(&Kind::Item).name_and_code();
        let problem = Diagnostic::error(code, place, format!("there is no {name} `{id}`"));
        let as_room = self.rooms.contains_key(id).then_some(Kind::Room);
        if let Some(kind) = self.things.get(id).map(|thing| thing.0).or(as_room) {
            return problem.with_help(format!(
                "there is the {kind} `{id}`, which will not do here"
            ));
        }
        let fitting = self.iter().filter(|(kind, ..)| kinds.contains(kind));
        problem.suggest(id, fitting.map(|(_, id, _)| id))
    }
}

/// Builds a directory.
#[easy_ext::ext(DirectoryInternals)]
pub impl Directory {
    /// A directory that holds only the player.
    fn new(player: Entity) -> Self {
        Self {
            player,
            rooms: HashMap::default(),
            things: HashMap::from([(PLAYER.into(), (Kind::Player, player))]),
        }
    }

    /// Gives an id its entity, and returns the one that it had before.
    fn insert(&mut self, kind: Kind, id: Id, entity: Entity) -> Option<Entity> {
        match kind {
            Kind::Room => self.rooms.insert(id, entity),
            _ => self
                .things
                .insert(id, (kind, entity))
                .map(|(_, earlier)| earlier),
        }
    }
}
