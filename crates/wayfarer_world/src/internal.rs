//! What the other Wayfarer crates need of this one. It is no stable API.

use std::sync::atomic::AtomicBool;

use bevy::prelude::*;
use wayfarer_core::{Id, Tile};

use crate::{
    RoomDef, Thing,
    define::Definitions,
    intercept::{self, ParsedCommand, Phrase},
    progress::Progress,
    rules,
    verbs::Verbs,
    wording::Refusal,
};
pub use crate::{
    define::{Staged, forget_world, stage, stage_again},
    file::OtherSide,
    parser::{
        FirstTaker, LONGEST_NAME, MatchedPhrase, PhraseMatch, PhrasesInPlay, Slot, braced_names,
        drop_rest_of_line, spelling::*, trace::*,
    },
    progress::{force::*, id_of},
    rules::{
        light::{is_light_change_untold, tell_light_change},
        stacks::hand_over_one,
    },
    session::enter_start,
    verbs::{MapVerb, VerbInfo, is_carried, is_map_verb, set_map_verbs},
    wording::{counted, the_counted},
};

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

/// How many things the player can hold, if there is a limit.
pub fn carry_limit(world: &World) -> Option<u32> {
    world.resource::<Definitions>().carry_limit
}

/// The far side of a checked room's door, if that is two-way.
pub fn other_side<'a>(room: &'a RoomDef, direction: &Id) -> Option<&'a OtherSide> {
    room.other_side(direction)
}

/// The far side of a door, if that is two-way.
pub fn far_side(world: &World, door: Entity) -> Option<Entity> {
    rules::other_side(world, door)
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

/// The type of each rule that was given to `add_fight_rule`.
pub fn fight_rules(world: &World) -> impl Iterator<Item = &'static str> {
    let rules = world.get_resource::<crate::fight::FightRules>().into_iter();
    rules.flat_map(|it| &it.0).map(|it| it.name)
}

/// While this resource exists, it records that [`rules::turn`] was called. The turn has no bound, so a
/// search has to forget it, and learns in this way whether a game's own code would notice.
#[derive(Resource, Debug, Default)]
pub struct TurnWatch(pub AtomicBool);

/// As [`rules::turn`], for the rules whose use of it a search knows.
pub fn turn_unwatched(world: &World) -> u64 {
    world.resource::<Progress>().turn
}

/// Says whether a monster in the player's room is near enough to fight. Without this resource,
/// all are.
#[derive(Resource, Clone, Copy, Debug)]
pub struct FightRange(pub fn(&World, Entity) -> bool);

/// Works out the braces in a text of the room or thing with this id. Only scripts know how.
#[derive(Resource, Clone, Copy, Debug)]
pub struct TextFiller(pub fn(&World, &Id, &str) -> String);

/// The fields whose texts the [`TextFiller`] is given, in all their spellings.
pub const FILLED_FIELDS: &[&str] = &[
    "description",
    "descript",
    "short_description",
    "sdescript",
    "details",
    "dead_description",
    "deaddescript",
    "text",
    "talk",
    "ignore_text",
    "ignoretext",
    "sound",
    "hint",
    "refusals",
    "errors",
    "travel",
    "dir_descriptions",
];

/// Where things are within a room, which only a map knows.
#[derive(Resource, Clone, Copy, Debug)]
pub struct MapQueries {
    /// The tile of a thing that lies directly in any room, if it has one.
    pub own_tile: fn(&World, Entity) -> Option<Tile>,
    /// How far the player must walk to have it at hand, if there is a way.
    pub steps_to: fn(&World, Entity) -> Option<usize>,
    /// For each thing, whether there is a way to it.
    pub reachable: fn(&World, &[Entity]) -> Vec<bool>,
}

/// As [`rules::teleport`], for a door that is no exit of the room. A trap still blocks it.
pub fn pass_into(world: &mut World, room: Entity) {
    match rules::trapper(world) {
        Some(monster) => Refusal::about(world, "world.go.trapped", monster).tell(world),
        None => _ = rules::teleport(world, room),
    }
}

/// As [`ParsedCommand::matches`], with the wording of the phrase that does.
pub fn matched_phrase(
    world: &World,
    command: &ParsedCommand,
    phrase: &Phrase,
) -> Option<MatchedPhrase> {
    phrase.matched(world, &command.0)
}

/// Each way in which the phrase can take the command, with the values of its slots.
pub fn phrase_matches(world: &World, command: &ParsedCommand, phrase: &Phrase) -> Vec<PhraseMatch> {
    phrase.matches(world, &command.0)
}

/// As [`intercept::hold`], for one of the [`phrase_matches`].
pub fn hold_match(world: &mut World, found: &PhraseMatch) -> bool {
    intercept::hold_member(world, found.member)
}

/// The phrase, with its `{self}` standing for this holder.
pub fn with_holder(phrase: Phrase, holder: Option<&Id>) -> Phrase {
    phrase.held_by(holder.cloned())
}

/// Whether the app has the world plugin.
pub fn has_rules(world: &World) -> bool {
    world.contains_resource::<crate::progress::Progress>()
}

/// While this exists, the player is told neither the score nor the turn.
#[derive(Resource, Debug)]
pub struct HidesScore;
