//! Characters who follow the player, chase them, or let them through.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Effect, Footprint, Subject},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_tiles::{Board, Goal};

use super::{board, character, needs_character, set, triggers::fire_touch};
use crate::{
    maps::{
        followers,
        mentions::{Motion, OnMap},
    },
    words::{
        Change, RulesAppExt, Who,
        footprints::{OBSTACLES, is_placed},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<Follow>("follow")
        .add_change::<Unfollow>("unfollow")
        .add_change::<CharWalkThrough>("char_walk_through")
        .add_change::<CharChase>("char_chase");
}

fn check_mover(who: &Who, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
    if **who == "player" {
        return Err(resolver.line_error("name someone other than the player"));
    }
    OnMap::Moves(who.0.clone(), Motion::Roams).note(resolver);
    Ok(())
}

/// Makes a character walk behind the player from now on, in every room, and in no one's way. One of
/// the world's characters comes from wherever it is.
#[derive(Params)]
#[param(check, footprint)]
struct Follow {
    who: Who,
}

impl CheckParams for Follow {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Travels(self.who.0.clone()).note(resolver);
        check_mover(&self.who, resolver)
    }
}

impl DeclareFootprint for Follow {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let who = &*self.who;
        let footprint = (needs_character(who).reads(Aspect::Room))
            .reads(Aspect::Position.of("player"))
            .reads(Aspect::Place.of(who))
            .with_each(OBSTACLES, Footprint::reads)
            .writes(Aspect::Presence.of(who))
            .writes(Aspect::Habit.of(who));
        let thing = resolver.directory().thing(who);
        footprint.with_each(thing, |it, _| {
            it.does(Effect::Moves(who.into(), Subject::Here))
        })
    }
}

impl Change for Follow {
    fn apply(&self, world: &mut World) -> Result<bool> {
        followers::start(world, &self.who)
    }
}

/// Leaves a follower standing where it is, where it can be walked through. Anyone else stays as they are.
#[derive(Params)]
#[param(check, footprint)]
struct Unfollow {
    who: Who,
}

impl CheckParams for Unfollow {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_mover(&self.who, resolver)
    }
}

impl DeclareFootprint for Unfollow {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let who = &*self.who;
        (is_placed(who).reads(Aspect::Room))
            .reads(Aspect::Presence.of(who))
            .reads(Aspect::Position.of(who))
            .writes(Aspect::Presence.of(who))
            .writes(Aspect::Habit.of(who))
            .writes(Aspect::Place.of(who))
            .writes(Aspect::Position.of("player"))
    }
}

impl Change for Unfollow {
    fn apply(&self, world: &mut World) -> Result<bool> {
        followers::stop(world, &self.who)
    }
}

/// Says whether others can walk through a character, until the player leaves the map.
#[derive(Params)]
#[param(check, footprint)]
struct CharWalkThrough {
    who: Who,
    #[param(default = true)]
    walk_through: bool,
}

impl CheckParams for CharWalkThrough {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_mover(&self.who, resolver)
    }
}

impl DeclareFootprint for CharWalkThrough {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        // It opens or closes a way, as an obstacle that comes or goes does.
        (needs_character(&self.who).writes(Aspect::Habit.of(&*self.who))).writes(Aspect::Terrain)
    }
}

impl Change for CharWalkThrough {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set(
            &mut character(world, &self.who)?.walk_through,
            self.walk_through,
        ))
    }
}

/// Takes a character one step towards the player, at once, if it can see them. If it is then next to
/// them, its `Touch` event starts. Use it in a `Turn` event. An absent character does nothing.
#[derive(Params)]
#[param(check, footprint)]
struct CharChase {
    who: Who,
    /// How many tiles it sees, unless something solid is in the way.
    #[param(default = 5)]
    sight: u8,
}

impl CheckParams for CharChase {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_mover(&self.who, resolver)
    }
}

impl DeclareFootprint for CharChase {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let who = &*self.who;
        (Footprint::new().reads(Aspect::Room))
            .with_each(OBSTACLES, Footprint::reads)
            .reads(Aspect::Position.of(who))
            .writes(Aspect::Position.of(who))
            .writes(Aspect::Facing.of(who))
            .writes(Aspect::Events)
    }
}

impl Change for CharChase {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let board = board(world);
        let player = board.player().destination();
        let tile = |board: &Board| Some(board.map().and(board.character(&self.who))?.destination());
        let sees =
            |&it: &_| player.distance(it) <= self.sight.into() && board.is_in_sight(it, player);
        if tile(board).filter(sees).is_none() {
            return Ok(false);
        }
        let is_near = |board: &Board| tile(board).is_some_and(|it| it.distance(player) <= 1);
        let has_stepped =
            !is_near(board) && board.step_towards(&self.who, &Goal::Beside(player))?;
        if !is_near(board) {
            return Ok(has_stepped);
        }
        board.character_mut(&self.who)?.face(player);
        Ok(fire_touch(world, &self.who) || has_stepped)
    }
}
