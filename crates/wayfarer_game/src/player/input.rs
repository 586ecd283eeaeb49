//! Turns each frame's input, steps and happenings into cues.

use bevy::prelude::*;
use wayfarer_core::{Intent, Intents, InterceptSystems, WayfarerSystems};
use wayfarer_tiles::{Board, Goal, StepCause, Tile, TilesSystems};
use wayfarer_world::{
    Monster,
    happenings::{Entered, MonsterSpawned},
    rules,
};

use super::{
    activity::{Cue, PlayerActivity, advance},
    commands::{self, AfterWalk},
    locks::is_free,
    press::{self, Press},
    triggers,
};
use crate::maps::{layout, positions::tile_of, sync};

pub(super) fn plugin(app: &mut App) {
    let steers = |intents: Res<Intents>| {
        matches!(
            intents.current(),
            Some(Intent::Steer(Some(_)) | Intent::WalkTo(..))
        )
    };
    app.add_systems(
        Update,
        (
            read_steering
                .run_if(steers)
                .in_set(WayfarerSystems::Intercept)
                .after(InterceptSystems::Dialogue)
                .before(TilesSystems::Control),
            read_input
                .in_set(WayfarerSystems::Intercept)
                .after(InterceptSystems::Parse)
                .before(InterceptSystems::Command),
            prepare_to_move
                .in_set(WayfarerSystems::Movement)
                .before(TilesSystems::Move),
        ),
    )
    .add_observer(|_: On<Entered>, mut commands: Commands| {
        commands.queue(|world: &mut World| {
            *world.resource_mut() = Press::None;
            advance(world, Cue::RoomEntered);
        });
    })
    .add_observer(|spawned: On<MonsterSpawned>, mut commands: Commands| {
        let MonsterSpawned { monster, room, .. } = *spawned.event();
        commands.queue(move |world: &mut World| {
            let is_dangerous = world
                .get::<Monster>(monster)
                .is_some_and(|it| !it.status.harmless);
            if is_dangerous && rules::player_room(world) == Some(room) {
                advance(world, Cue::Encounter);
            }
        });
    });
}

/// A click on something is a walk up to it and a press. The board takes any other steering.
fn read_steering(world: &mut World) {
    advance(world, Cue::Steered);
    if let Some(&Intent::WalkTo(tile)) = world.resource::<Intents>().current()
        && is_free(world)
        && let Some(goal) = clicked_goal(world, tile)
    {
        world.resource_mut::<Intents>().take();
        commands::try_walk(world, goal, &AfterWalk::Press);
    }
}

fn clicked_goal(world: &World, tile: Tile) -> Option<Goal> {
    let board = world.resource::<Board>();
    if let Some(character) = board.character_at(tile).filter(|it| !it.is_follower()) {
        return Some(Goal::Character(character.id().clone()));
    }
    let things = rules::player_room(world).map_or(&[][..], |room| rules::contents(world, room));
    let is_item_there =
        |&it: &Entity| rules::is_takable(world, it) && tile_of(world, it) == Some(tile);
    let is_solid = board.cell(tile).is_some_and(|cell| cell.is_solid());
    (is_solid || things.iter().any(is_item_there)).then_some(Goal::Beside(tile))
}

fn read_input(world: &mut World) {
    if world.resource::<Board>().map().is_some() {
        sync::refresh(world);
        read_step(world);
        // Before the press, so that only a typed command is planned, and not one that a press gives.
        commands::plan_typed(world);
        press::read(world);
    } else if *world.resource::<Press>() == Press::Waiting {
        // An edit has taken the map away, so nothing would ever answer it.
        *world.resource_mut() = Press::None;
    }
    if *world.resource::<PlayerActivity>() != PlayerActivity::Idle {
        advance(world, Cue::InputRead);
    }
}

/// A step that ended on the last frame is this frame's turn.
fn read_step(world: &mut World) {
    let player = world.resource::<Board>().player();
    let (tile, Some(cause)) = (player.tile(), player.just_stepped()) else {
        return;
    };
    advance(world, Cue::Stepped(cause));
    if matches!(cause, StepCause::Chosen | StepCause::Pushed) {
        (triggers(world).fire_step)(world, tile);
        press::touch(world, tile);
    }
    // Going through an exit is a turn of its own.
    let is_exit = layout::door_at(world, tile).is_some_and(|door| door.direction.is_some());
    if cause == StepCause::Chosen && !is_exit {
        rules::pass_turn(world);
    }
}

fn prepare_to_move(world: &mut World) {
    sync::refresh(world);
    press::expire(world);
    advance(world, Cue::EventsRan);
}
