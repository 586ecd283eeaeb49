use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Footprint, StatePart},
};
use wayfarer_events::{
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{MapCharacter, RUN_SPEED, WALK_SPEED};

use super::params::{Column, Direction, NewId, Row, SpriteName, UpTo, tile};
use super::{board, character, needs_character, needs_map, set, stage};
use crate::maps::mentions::{Motion, OnMap};
use crate::maps::sync;
use crate::words::{Change, RulesAppExt};
use crate::words::{Who, footprints::is_placed};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<CreateNpc>("create_npc")
        .add_change::<RemoveNpc>("remove_npc")
        .add_change::<CharPosition>("char_position")
        .add_change::<CharFace>("char_face")
        .add_change::<SetSprite>("set_sprite")
        .add_change::<CharAnimate>("char_animate")
        .add_change::<CharSpeed>("char_speed")
        .add_change::<CharWalk>("char_walk")
        .add_change::<CharRun>("char_run");
}

/// Puts a character on the map until the player leaves it, beside its tile if that is taken. One
/// that is there already stays as it is.
#[derive(Params)]
#[param(check, footprint)]
struct CreateNpc {
    id: NewId,
    x: Column,
    y: Row,
    /// By default, its id.
    sprite: Option<SpriteName>,
    #[param(default = "down")]
    facing: Direction,
}

impl DeclareFootprint for CreateNpc {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_map()
            .and(is_placed(&self.id))
            .writes(steps_aside())
            .writes(Aspect::Presence.of(&*self.id))
    }
}

/// The player makes way for someone who would otherwise shut them into a dead end.
fn steps_aside() -> StatePart {
    Aspect::Position.of("player")
}

impl CheckParams for CreateNpc {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Moves(self.id.clone(), Motion::Appears(tile(self.x, self.y))).note(resolver);
        if self.sprite.is_none() {
            OnMap::DefaultSprite(self.id.clone()).note(resolver);
        }
        Ok(())
    }
}

impl Change for CreateNpc {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let mut character = MapCharacter::new(&*self.id, tile(self.x, self.y));
        character.facing = self.facing.0;
        if let Some(sprite) = &self.sprite {
            character.sprite.clone_from(sprite);
        }
        Ok(board(world).add(character)?)
    }
}

/// Takes a character off the map until the player next enters it. An absent one is fine.
#[derive(Params)]
#[param(footprint)]
struct RemoveNpc {
    who: Who,
}

impl DeclareFootprint for RemoveNpc {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let footprint = Footprint::new()
            .writes(Aspect::Presence.of(&*self.who))
            .writes(Aspect::Screen);
        if *self.who == "player" {
            footprint.can_fail()
        } else {
            footprint
        }
    }
}

impl Change for RemoveNpc {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let removed = board(world).remove(&self.who)?;
        let stage = stage(world);
        stage.bubbles.remove(&*self.who);
        if stage.lights.remove(&*self.who).is_some() {
            sync::force_refresh(world);
        }
        Ok(removed)
    }
}

/// Puts a character on a tile at once, or beside it if it is taken, and ends its walk.
#[derive(Params)]
#[param(check, footprint)]
struct CharPosition {
    who: Who,
    x: Column,
    y: Row,
}

impl DeclareFootprint for CharPosition {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let footprint = needs_character(&self.who)
            .and(needs_map())
            .and(is_placed(&self.who))
            .writes(Aspect::Position.of(&*self.who));
        match self.who.as_str() {
            // Whoever is there moves, if there is no room for the player beside them.
            "player" => footprint.writes(Aspect::Position),
            _ => footprint.writes(steps_aside()),
        }
    }
}

impl CheckParams for CharPosition {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Moves(self.who.0.clone(), Motion::Jumps(tile(self.x, self.y))).note(resolver);
        Ok(())
    }
}

impl Change for CharPosition {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let (before, tile) = (character(world, &self.who)?.tile(), tile(self.x, self.y));
        board(world).place(&self.who, tile)?;
        Ok(before != character(world, &self.who)?.tile())
    }
}

/// Turns a character in a direction, or towards another.
#[derive(Params)]
#[param(footprint)]
struct CharFace {
    who: Who,
    target: Facing,
}

impl DeclareFootprint for CharFace {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let footprint = needs_character(&self.who).writes(Aspect::Facing.of(&*self.who));
        match &self.target {
            Facing::Direction(_) => footprint,
            Facing::Character(other) => (footprint.and(needs_character(other)))
                .reads(Aspect::Position.of(&*self.who))
                .reads(Aspect::Position.of(&**other)),
        }
    }
}

#[derive(Param)]
enum Facing {
    Direction(Direction),
    Character(Who),
}

impl Change for CharFace {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let heading = match &self.target {
            Facing::Direction(direction) => Some(direction.0),
            Facing::Character(other) => {
                let target = character(world, other)?.destination();
                character(world, &self.who)?.destination().towards(target)
            }
        };
        let facing = &mut character(world, &self.who)?.facing;
        Ok(heading.is_some_and(|heading| set(facing, heading)))
    }
}

/// Gives a character another sprite sheet. The player keeps it from room to room.
#[derive(Params)]
#[param(footprint)]
struct SetSprite {
    who: Who,
    sprite: SpriteName,
}

impl DeclareFootprint for SetSprite {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Sprite.of(&*self.who))
    }
}

impl Change for SetSprite {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set(
            &mut character(world, &self.who)?.sprite,
            self.sprite.clone(),
        ))
    }
}

/// Makes a character go through its frames even while it stands.
#[derive(Params)]
#[param(footprint)]
struct CharAnimate {
    who: Who,
    /// For each frame. Without it, the character stands still again.
    seconds: Option<Seconds>,
}

impl DeclareFootprint for CharAnimate {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Screen)
    }
}

impl Change for CharAnimate {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let frame_time = self
            .seconds
            .as_ref()
            .map(|it| it.duration(world.resource()));
        Ok(character(world, &self.who)?.set_animated(frame_time.transpose()?))
    }
}

/// Sets a character's pace.
#[derive(Params)]
#[param(footprint)]
struct CharSpeed {
    who: Who,
    /// Tiles a second.
    speed: UpTo<1000>,
}

impl DeclareFootprint for CharSpeed {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Speed.of(&*self.who))
    }
}

impl Change for CharSpeed {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set(&mut character(world, &self.who)?.speed, self.speed.0))
    }
}

/// Sets a character's pace to 3.75 tiles a second, which is how it starts.
#[derive(Params)]
#[param(footprint)]
struct CharWalk {
    who: Who,
}

impl DeclareFootprint for CharWalk {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Speed.of(&*self.who))
    }
}

impl Change for CharWalk {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set(&mut character(world, &self.who)?.speed, WALK_SPEED))
    }
}

/// Sets a character's pace to 7.5 tiles a second.
#[derive(Params)]
#[param(footprint)]
struct CharRun {
    who: Who,
}

impl DeclareFootprint for CharRun {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Speed.of(&*self.who))
    }
}

impl Change for CharRun {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set(&mut character(world, &self.who)?.speed, RUN_SPEED))
    }
}
