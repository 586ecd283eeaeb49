use bevy::prelude::*;
use wayfarer_core::{ControlLock, Heading, Id, Intent, Intents, save::Restored};
use wayfarer_tiles::{Board, HEADINGS, Tile};

use super::camera::Lens;
use crate::{Control, Controls, Focus, ViewSystems, controls::Press};

/// Turns presses on a map into intents: walking, running, the action key and clicks.
#[derive(Debug, Default)]
pub struct SteeringPlugin;

impl Plugin for SteeringPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        // A save remembers which keys were held when it was made.
        let forget = |_: On<Restored>, mut steering: ResMut<Steering>| *steering = default();
        app.init_resource::<Steering>()
            .add_observer(forget)
            .add_systems(
                Update,
                (respond, follow_held, run_errand)
                    .chain()
                    .in_set(ViewSystems::Respond)
                    .run_if(|board: Option<Res<Board>>| board.is_some_and(|it| it.map().is_some())),
            );
    }
}

#[derive(Resource, Default)]
struct Steering {
    /// What the rules were last told, if that is known.
    heading: Option<Option<Heading>>,
    running: Option<bool>,
    errand: Option<Errand>,
}

/// Something that was clicked, to walk up to and use.
struct Errand {
    room: Option<Id>,
    tile: Tile,
    has_turned: bool,
}

impl Steering {
    fn steer(&mut self, heading: Option<Heading>, intents: &mut Intents) {
        if self.heading.replace(heading) != Some(heading) {
            intents.send(Intent::Steer(heading));
        }
    }
}

fn respond(
    mut controls: ResMut<Controls>,
    mut steering: ResMut<Steering>,
    mut intents: ResMut<Intents>,
    board: Res<Board>,
    lens: Res<Lens>,
) {
    let tap = controls.take_with(Focus::Map, |press| {
        press.control().filter(|_| !press.is_repeat())?.heading()
    });
    if tap.is_some() {
        if steering.heading.is_none_or(|held| held == tap) {
            steering.steer(None, &mut intents);
        }
        steering.steer(tap, &mut intents);
        steering.errand = None;
    }
    if controls.take_control(&[Focus::Map], Control::Confirm) {
        intents.send(Intent::Confirm);
        steering.errand = None;
    }
    let click = controls.take_with(Focus::Map, |press| match press {
        Press::Click(place, _) => Some(lens.pixel_at(*place) / board.map()?.tile_size.as_vec2()),
        _ => None,
    });
    let Some(place) = click.map(|place| place.floor().as_ivec2()) else {
        return;
    };
    let (tile, player) = (Tile::new(place.x, place.y), board.player().destination());
    steering.errand = None;
    if tile == player {
        intents.send(Intent::Confirm);
    } else if board.is_free(tile) {
        intents.send(Intent::WalkTo(tile.x, tile.y));
    } else {
        let sides = HEADINGS.map(|heading| tile.step(heading)).into_iter();
        let open = sides.filter(|&side| side == player || board.is_free(side));
        if let Some(side) = open.min_by_key(|side| side.distance(player)) {
            intents.send(Intent::WalkTo(side.x, side.y));
            steering.errand = Some(Errand {
                room: board.room().cloned(),
                tile,
                has_turned: false,
            });
        }
    }
}

fn follow_held(
    controls: Res<Controls>,
    mut steering: ResMut<Steering>,
    mut intents: ResMut<Intents>,
) {
    // A key whose press is still in the queue would count twice.
    if !controls.is_idle() || intents.is_waiting() {
        return;
    }
    let held = || controls.held().filter(|_| controls.focus() == Focus::Map);
    steering.steer(held().find_map(Control::heading), &mut intents);
    let running = held().any(|control| control == Control::Run);
    if steering.running.replace(running) != Some(running) {
        intents.send(Intent::Run(running));
    }
}

fn run_errand(
    mut steering: ResMut<Steering>,
    mut intents: ResMut<Intents>,
    controls: Res<Controls>,
    lock: Res<ControlLock>,
    board: Res<Board>,
) {
    let player = board.player();
    let is_busy = player.is_walking() || player.step_phase().is_some() || intents.is_waiting();
    let is_free = controls.focus() == Focus::Map && !lock.is_locked();
    let Some(errand) = steering.errand.take_if(|_| !is_busy || !is_free) else {
        return;
    };
    if !is_free || errand.room.as_ref() != board.room() {
        return;
    }
    if player.ahead() == errand.tile {
        intents.send(Intent::Confirm);
    } else if player.tile().distance(errand.tile) == 1 && !errand.has_turned {
        steering.steer(player.tile().towards(errand.tile), &mut intents);
        steering.steer(None, &mut intents);
        steering.errand = Some(Errand {
            has_turned: true,
            ..errand
        });
    }
}
