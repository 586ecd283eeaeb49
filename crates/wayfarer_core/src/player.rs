use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Directory, EntityNames, Id, Identity, Kind,
    internal::{DirectoryInternals, init_saved},
};

pub(crate) const PLAYER: &str = "player";

pub(crate) fn plugin(app: &mut App) {
    let identity = Identity {
        kind: Kind::Player,
        id: "player".into(),
    };
    let player = app
        .world_mut()
        .spawn((Player, Name::new("player"), identity))
        .id();
    app.insert_resource(Directory::new(player))
        .insert_resource(EntityNames::new(player));
    init_saved::<CurrentRoom>(app, "wayfarer.room");
}

/// Marks the player's entity, which exists as soon as a Wayfarer plugin is added.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component)]
pub struct Player;

/// The room that the player is in, by id.
///
/// The world plugin keeps it. A game that uses events alone calls [`enter`](Self::enter) itself.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Resource)]
pub struct CurrentRoom {
    id: Option<Id>,
    just_arrived: bool,
}

impl CurrentRoom {
    /// The room, or `None` before the game starts.
    pub fn id(&self) -> Option<&Id> {
        self.id.as_ref()
    }

    /// Records an arrival, even in the same room.
    pub fn enter(&mut self, room: impl Into<Id>) {
        self.id = Some(room.into());
        self.just_arrived = true;
    }
}

/// Lets the event engine answer each arrival once.
#[easy_ext::ext(CurrentRoomInternals)]
pub impl CurrentRoom {
    /// Whether there is an arrival that the event engine has yet to answer.
    fn just_arrived(&self) -> bool {
        self.just_arrived
    }

    /// Marks the arrival as answered.
    fn settle(&mut self) {
        self.just_arrived = false;
    }
}
