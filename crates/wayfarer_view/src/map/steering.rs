use bevy::prelude::*;
use wayfarer_core::{Heading, Intent, Intents, save::Restored};
use wayfarer_tiles::Board;

use super::{
    camera::Lens,
    picking::{Picker, tile_at},
};
use crate::{Control, Controls, Focus, ViewSystems, controls::Press, facts::Facts};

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
                (respond.run_if(is_going_on), follow_held)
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
}

impl Steering {
    fn steer(&mut self, heading: Option<Heading>, intents: &mut Intents) {
        if self.heading.replace(heading) != Some(heading) {
            intents.send(Intent::Steer(heading));
        }
    }
}

/// Once the game is over, presses are left to the ending screen.
fn is_going_on(facts: Res<Facts>) -> bool {
    facts.outcome.is_none()
}

fn respond(
    mut controls: ResMut<Controls>,
    mut steering: ResMut<Steering>,
    mut intents: ResMut<Intents>,
    board: Res<Board>,
    lens: Res<Lens>,
    picker: Option<Picker>,
) {
    let tap = controls.take_with(Focus::Map, |press| {
        press.control().filter(|_| !press.is_repeat())?.heading()
    });
    if tap.is_some() {
        if steering.heading.is_none_or(|held| held == tap) {
            steering.steer(None, &mut intents);
        }
        steering.steer(tap, &mut intents);
    }
    if controls.take_control(&[Focus::Map], Control::Confirm) {
        intents.send(Intent::Confirm);
    }
    let click = controls.take_with(Focus::Map, |press| match press {
        Press::Click(place, _) => Some(lens.pixel_at(*place)),
        _ => None,
    });
    if let Some((pixel, map)) = click.zip(board.map()) {
        let owner = picker.and_then(|mut picker| picker.owner(map, pixel));
        intents.send(Intent::WalkTo(owner.unwrap_or(tile_at(map, pixel))));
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
