use std::collections::BTreeMap;

use bevy::{ecs::system::SystemId, prelude::*};
use wayfarer_core::{CurrentRoom, Id};

use super::*;
use crate::{
    components::*,
    define::Definitions,
    file::lookup,
    happenings::{Entered, Fleeing, announce},
    progress::Progress,
    wording::{Refusal, direction_name, tell},
};

#[derive(Resource, Default)]
pub(crate) struct StartRoom(Option<Id>);

type Restriction = SystemId<In<Entity>, Option<String>>;

/// By room id, so that they can be attached before the world loads, and outlast its reloads.
#[derive(Resource, Default)]
pub(crate) struct Restrictions {
    before: BTreeMap<Id, Restriction>,
    after: BTreeMap<Id, Restriction>,
}

impl Restrictions {
    pub fn rooms(&self) -> impl Iterator<Item = &Id> {
        self.before.keys().chain(self.after.keys())
    }
}

/// Runs `veto`, given the room, whenever the player is about to walk in. If it gives a text, the
/// player is told that and stays put. It replaces the room's earlier veto.
pub fn before_entry<M>(
    world: &mut World,
    room: impl Into<Id>,
    veto: impl IntoSystem<In<Entity>, Option<String>, M> + 'static,
) {
    let veto = world.register_system(veto);
    let replaced = world
        .resource_mut::<Restrictions>()
        .before
        .insert(room.into(), veto);
    unregister(world, replaced);
}

/// Runs `restriction`, given the room, at each entry and look. Any text that it gives comes just
/// before the description. It replaces the room's earlier restriction.
pub fn after_entry<M>(
    world: &mut World,
    room: impl Into<Id>,
    restriction: impl IntoSystem<In<Entity>, Option<String>, M> + 'static,
) {
    let restriction = world.register_system(restriction);
    let replaced = world
        .resource_mut::<Restrictions>()
        .after
        .insert(room.into(), restriction);
    unregister(world, replaced);
}

fn unregister(world: &mut World, restriction: Option<Restriction>) {
    if let Some(restriction) = restriction {
        world.unregister_system(restriction).ok();
    }
}

fn restrict(
    world: &mut World,
    room: Entity,
    table: fn(&Restrictions) -> &BTreeMap<Id, Restriction>,
) -> Option<String> {
    let &restriction = table(world.resource()).get(id_of(world, room)?)?;
    world
        .run_system_with(restriction, room)
        .unwrap_or_else(|error| {
            warn!(
                "the restriction of `{}` did not run: {error}",
                label(world, room)
            );
            None
        })
}

/// Says where the player goes if a save or a hot reload names a room that is gone.
pub fn set_start_room(world: &mut World, room: impl Into<Id>) {
    world.resource_mut::<StartRoom>().0 = Some(room.into());
}

/// The room given to [`begin`] or [`set_start_room`] if it exists, or else the first room.
pub fn start_room(world: &World) -> Option<Entity> {
    let first = &world.resource::<Definitions>().first_room;
    let wanted = &world.resource::<StartRoom>().0;
    wanted.iter().chain(first).find_map(|id| room(world, id))
}

/// Starts the game: puts the player in `room` and describes it. Nothing spawns.
pub fn begin(world: &mut World, room: Entity) -> Result<(), RuleError> {
    require::<Room>(world, room, "a room")?;
    world.resource_mut::<StartRoom>().0 = id_of(world, room).cloned();
    if arrive(world, room) {
        show(world, room, "", Detail::Usual);
    }
    Ok(())
}

/// Puts the player in `room`, past any door, monster or veto, and goes on as any entry does.
pub fn teleport(world: &mut World, room: Entity) -> Result<(), RuleError> {
    require::<Room>(world, room, "a room")?;
    enter(world, room, "");
    Ok(())
}

/// Does what `go` does, refusals included, and says whether the player went.
pub fn go(world: &mut World, direction: &Id) -> bool {
    let went = outcome(world).is_none().then(|| try_go(world, direction));
    went.is_some_and(|went| went.map_err(|refusal| refusal.tell(world)).unwrap_or(false))
}

/// Does what `look` does.
pub fn look(world: &mut World) {
    if let Some(room) = player_room(world) {
        roll_spawn(world, room).ok();
        show(world, room, "", Detail::Full);
    }
}

pub(crate) fn try_go(world: &mut World, direction: &Id) -> Result<bool, Refusal> {
    let (Some(here), true) = (player_room(world), is_direction(world, direction)) else {
        return Err(Refusal::new(world, "world.go.nowhere", &[]));
    };
    if let Some(monster) = trapper(world) {
        return Err(Refusal::about(world, "world.go.trapped", monster));
    }
    let def = world.get::<Room>(here).cloned();
    let refuse = |world: &World, key| {
        Refusal::new(
            world,
            key,
            &[("direction", &direction_name(world, direction))],
        )
    };
    let Some((door, beyond)) = exit(world, here, direction) else {
        let own_words = def
            .as_ref()
            .and_then(|def| Some(filled_text(world, here, lookup(&def.refusals, direction)?)));
        return Err(refuse(world, "world.go.no_exit").or_rather(own_words.as_ref()));
    };
    let hostile = hostiles(world).next();
    if let Some(monster) = hostile {
        announce(world, Fleeing { monster });
    }
    let was_stopped = |world: &World| outcome(world).is_some() || player_room(world) != Some(here);
    if was_stopped(world) {
        return Ok(false);
    }
    if has::<Closed>(world, door) {
        return Err(refuse(world, closed_door_key(world, door)));
    }
    if let Some(reason) = restrict(world, beyond, |all| &all.before) {
        return Err(refuse(world, "world.go.vetoed").or_rather(Some(&reason)));
    }
    if was_stopped(world) {
        return Ok(false);
    }
    let travel = def.as_ref().and_then(|def| lookup(&def.travel, direction));
    let travel = travel.map(|text| filled_text(world, here, text));
    enter(world, beyond, &travel.unwrap_or_default());
    Ok(true)
}

/// The direction of the first exit to the previous room, an open one if there is any.
pub(crate) fn way_back(world: &World) -> Option<Id> {
    let previous = room(world, world.resource::<Progress>().previous_room.as_ref()?)?;
    let ways = exits(world, player_room(world)?).filter(|way| way.1.leads_to() == Some(previous));
    let (_, door) = ways.min_by_key(|&(door, _)| has::<Closed>(world, door))?;
    Some(door.direction.clone())
}

fn enter(world: &mut World, room: Entity, travel: &str) {
    if arrive(world, room) {
        roll_spawn(world, room).ok();
        show(world, room, travel, Detail::Usual);
    }
}

/// Says whether the player is still there, since an observer may have sent them on.
fn arrive(world: &mut World, room: Entity) -> bool {
    let (from, Some(id)) = (player_room(world), id_of(world, room).cloned()) else {
        return false;
    };
    if from != Some(room) {
        world.resource_mut::<Progress>().previous_room =
            world.resource::<CurrentRoom>().id().cloned();
    }
    world.resource_mut::<CurrentRoom>().enter(id);
    announce(world, Entered { room, from });
    player_room(world) == Some(room)
}

fn show(world: &mut World, room: Entity, travel: &str, detail: Detail) {
    let remark = restrict(world, room, |all| &all.after);
    let is_here = player_room(world) == Some(room) && outcome(world).is_none();
    if is_here && !travel.is_empty() && !is_dark(world, room) {
        tell(world, travel);
    }
    tell(world, remark.unwrap_or_default());
    if is_here {
        describe_room(world, room, detail);
    }
}
