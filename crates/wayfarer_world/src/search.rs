//! What a search of the game needs of the world, beyond the rules. It is no stable API.

use bevy::prelude::*;
use wayfarer_core::Id;

use crate::{
    Thing,
    define::Definitions,
    parser::Conversation,
    progress::{self, Progress},
    rules,
    verbs::Verbs,
};
pub use crate::{
    parser::{MatchedPhrase, spelling::*},
    progress::id_of,
    verbs::{MapVerb, VerbInfo, is_carried, is_map_verb, set_map_verbs},
};

/// Forgets what `it` and `again` stand for.
pub fn forget_mentions(world: &mut World) {
    world.resource_mut::<Conversation>().forget_mentions();
}

/// Forgets where `back` leads.
pub fn forget_previous_room(world: &mut World) {
    world.resource_mut::<Progress>().previous_room = None;
}

/// Forgets the descriptions that scripts have given.
pub fn forget_descriptions(world: &mut World) {
    progress::forget_in_rooms(world, |room| room.description.take().is_some());
    progress::forget_in_things(world, |thing| thing.description.take().is_some());
}

/// Forgets the order in which things arrived.
pub fn forget_order(world: &mut World) {
    progress::forget_order(world);
}

/// Forgets the score, and which hints it paid for.
pub fn forget_score(world: &mut World) {
    world.resource_mut::<Progress>().score = 0;
    progress::forget_in_rooms(world, |room| std::mem::take(&mut room.hint_bought));
}

/// Forgets the visit to each room for which `forgets` holds.
pub fn forget_visits(world: &mut World, forgets: impl Fn(&Id) -> bool) {
    let rooms = world.resource::<Progress>().rooms.iter();
    let visited = rooms.filter(|(id, room)| room.visited && forgets(id));
    let rooms: Vec<_> = visited
        .filter_map(|(id, _)| rules::room(world, id))
        .collect();
    for room in rooms {
        progress::change_room(world, room, |room| room.visited = false);
    }
}

/// Sets the clock, and announces nothing.
pub fn set_turn(world: &mut World, turn: u64) {
    world.resource_mut::<Progress>().turn = turn;
    rules::update_daytime(world);
}

/// How many turns a day lasts, if it ends, and how many a night does.
pub fn day_and_night(world: &World) -> (Option<u64>, Option<u64>) {
    let cycle = &world.resource::<Definitions>().day_cycle;
    (cycle.day, cycle.night.map(u64::from))
}

/// What holds a thing as the game starts, unless that is the storage.
pub fn home(world: &World, thing: Entity) -> Option<Entity> {
    world.get::<Thing>(thing)?.home
}

/// Every verb, in order of precedence.
pub fn verbs(world: &World) -> Vec<VerbInfo> {
    world.resource::<Verbs>().infos().collect()
}

/// The rooms to which Rust code has given a veto or a restriction.
pub fn restricted_rooms(world: &World) -> impl Iterator<Item = &Id> {
    world.resource::<rules::Restrictions>().rooms()
}
