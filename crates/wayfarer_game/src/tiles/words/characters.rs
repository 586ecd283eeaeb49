use bevy::prelude::*;
use wayfarer_events::{params::Seconds, prelude::*};
use wayfarer_tiles::{Character, RUN_SPEED, WALK_SPEED};

use super::{AtOnce, Deed, board, character, set, showing, stage};
use crate::tiles::params::{Column, Direction, FileName, NewId, Row, UpTo, Who, tile};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<AtOnce<CreateNpc>>("create_npc")
        .add_action::<AtOnce<RemoveNpc>>("remove_npc")
        .add_action::<AtOnce<CharPosition>>("char_position")
        .add_action::<AtOnce<CharFace>>("char_face")
        .add_action::<AtOnce<SetSprite>>("set_sprite")
        .add_action::<AtOnce<CharAnimate>>("char_animate")
        .add_action::<AtOnce<CharSpeed>>("char_speed")
        .add_action::<AtOnce<CharWalk>>("char_walk")
        .add_action::<AtOnce<CharRun>>("char_run");
}

/// Puts a character on the map until the player leaves it. One that is there already stays as it is.
#[derive(Params)]
struct CreateNpc {
    id: NewId,
    x: Column,
    y: Row,
    /// By default, its id.
    sprite: Option<FileName>,
    #[param(default = "down")]
    facing: Direction,
}

impl Deed for CreateNpc {
    fn run(&self, world: &mut World) -> Result<bool> {
        let mut character = Character::new(&*self.id, tile(self.x, self.y));
        character.facing = self.facing.0;
        if let Some(sprite) = &self.sprite {
            character.sprite.clone_from(sprite);
        }
        Ok(board(world).add(character)?)
    }
}

/// Takes a character off the map until the player next enters it. An absent one is fine.
#[derive(Params)]
struct RemoveNpc {
    who: Who,
}

impl Deed for RemoveNpc {
    fn run(&self, world: &mut World) -> Result<bool> {
        let removed = board(world).remove(&self.who)?;
        let stage = stage(world);
        stage.bubbles.remove(&*self.who);
        if stage.lights.remove(&*self.who).is_some() {
            showing::redo(world);
        }
        Ok(removed)
    }
}

/// Puts a character on a tile at once, and ends its walk.
#[derive(Params)]
struct CharPosition {
    who: Who,
    x: Column,
    y: Row,
}

impl Deed for CharPosition {
    fn run(&self, world: &mut World) -> Result<bool> {
        let (before, tile) = (character(world, &self.who)?.tile(), tile(self.x, self.y));
        board(world).place(&self.who, tile)?;
        Ok(before != tile)
    }
}

/// Turns a character in a direction, or towards another.
#[derive(Params)]
struct CharFace {
    who: Who,
    target: Facing,
}

#[derive(Param)]
enum Facing {
    Direction(Direction),
    Character(Who),
}

impl Deed for CharFace {
    fn run(&self, world: &mut World) -> Result<bool> {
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
struct SetSprite {
    who: Who,
    sprite: FileName,
}

impl Deed for SetSprite {
    fn run(&self, world: &mut World) -> Result<bool> {
        Ok(set(
            &mut character(world, &self.who)?.sprite,
            self.sprite.clone(),
        ))
    }
}

/// Makes a character go through its frames even while it stands.
#[derive(Params)]
struct CharAnimate {
    who: Who,
    /// For each frame. Without it, the character stands still again.
    seconds: Option<Seconds>,
}

impl Deed for CharAnimate {
    fn run(&self, world: &mut World) -> Result<bool> {
        let frame_time = self
            .seconds
            .as_ref()
            .map(|it| it.duration(world.resource()));
        Ok(character(world, &self.who)?.set_animated(frame_time.transpose()?))
    }
}

/// Sets a character's pace.
#[derive(Params)]
struct CharSpeed {
    who: Who,
    /// Tiles a second.
    speed: UpTo<1000>,
}

impl Deed for CharSpeed {
    fn run(&self, world: &mut World) -> Result<bool> {
        Ok(set(&mut character(world, &self.who)?.speed, self.speed.0))
    }
}

/// Sets a character's pace to 3.75 tiles a second, which is how it starts.
#[derive(Params)]
struct CharWalk {
    who: Who,
}

impl Deed for CharWalk {
    fn run(&self, world: &mut World) -> Result<bool> {
        Ok(set(&mut character(world, &self.who)?.speed, WALK_SPEED))
    }
}

/// Sets a character's pace to 7.5 tiles a second.
#[derive(Params)]
struct CharRun {
    who: Who,
}

impl Deed for CharRun {
    fn run(&self, world: &mut World) -> Result<bool> {
        Ok(set(&mut character(world, &self.who)?.speed, RUN_SPEED))
    }
}
