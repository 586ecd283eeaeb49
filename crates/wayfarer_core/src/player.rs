use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Directory, EntityNames, Id, Identity, Kind,
    internal::{DirectoryInternals, EntityProblems, init_saved},
};

pub(crate) const PLAYER: &str = "player";

pub(crate) fn plugin(app: &mut App) {
    let player = app.world_mut().spawn((Player, stand_in(), identity())).id();
    app.insert_resource(Directory::new(player))
        .insert_resource(EntityNames::new(player))
        .register_type::<StandIn>()
        .add_observer(|on: On<Add, Player>, mut commands: Commands| {
            commands.entity(on.entity).queue_silenced(become_player);
        })
        .add_observer(|_: On<Remove, Player>, mut commands: Commands| {
            commands.queue(replace_missing_player);
        });
    init_saved::<CurrentRoom>(app, "wayfarer.room");
}

/// Marks the player's entity. There is always exactly one.
///
/// Wayfarer spawns a stand-in. Insert this on an entity of your own to make that the player: it takes
/// over what the player carries, and the stand-in's saved components. When it is despawned or loses
/// this component, there is a new stand-in.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component)]
pub struct Player;

/// Marks the entity that is the player while none of the game's own is.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub(crate) struct StandIn;

/// Triggered once another entity is the player.
#[derive(Event, Debug)]
pub struct PlayerReplaced {
    /// The last player, if that was the stand-in and is about to be despawned.
    pub(crate) stand_in: Option<Entity>,
}

fn stand_in() -> impl Bundle {
    (StandIn, Name::new(PLAYER))
}

fn identity() -> Identity {
    Identity {
        kind: Kind::Player,
        id: PLAYER.into(),
    }
}

pub(crate) fn has_own_player(world: &World) -> bool {
    (world.get::<StandIn>(world.resource::<Directory>().player())).is_none()
}

fn become_player(mut entity: EntityWorldMut) {
    let (player, former) = (entity.id(), entity.resource::<Directory>().player());
    if player == former || !entity.contains::<Player>() {
        return;
    }
    if let Some(Identity { kind, id }) = entity.get::<Identity>() {
        let message = format!("the {kind} `{id}` cannot be the player");
        (entity.resource::<EntityProblems>()).error("bad-value", message);
        entity.remove::<Player>();
        return;
    }
    let world = entity.into_world_mut();
    world.resource_mut::<Directory>().set_player(player);
    world.resource_mut::<EntityNames>().set_player(player);
    world.entity_mut(player).insert(identity());
    if let Ok(mut former) = world.get_entity_mut(former) {
        former.remove::<(Player, Identity)>();
    }
    let stand_in = world.get::<StandIn>(former).map(|_| former);
    world.trigger(PlayerReplaced { stand_in });
    world.flush();
    if let Some(stand_in) = stand_in {
        world.try_despawn(stand_in).ok();
    }
}

fn replace_missing_player(world: &mut World) {
    let player = world.resource::<Directory>().player();
    if world.get::<Player>(player).is_none() {
        world.spawn((Player, stand_in()));
    }
}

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
