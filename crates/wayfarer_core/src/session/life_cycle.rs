//! Beginning, pausing, restarting and leaving a game.

use std::mem;

use bevy::prelude::*;

use super::{Session, SessionHooks, history::History, requests, saving};
use crate::{
    Chance, Intents, LoadStatus,
    save::{SaveError, Snapshot},
};

/// Whether the app wants its game to be played. Set it, or have
/// [`play_by_state`](super::PlayAppExt::play_by_state) set it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Resource)]
pub enum PlayState {
    /// Files are loaded and checked, but no game is under way. One that was is left: its events end
    /// with cleanup, and all that is saved goes back to how it was before the game.
    Stopped,
    /// The game begins once its files are ready, and runs.
    #[default]
    Playing,
    /// The rules, the scripts and their `async` actions stand still. Other coroutines go on, and the
    /// game can be saved and loaded.
    Paused,
}

/// Triggered as a game begins, before the player enters the first room.
#[derive(Event, Debug)]
pub struct Beginning;

/// A run condition that holds while the rules run: the game has begun, is not paused, and waits for
/// no file.
pub fn is_playing(session: Res<Session>, state: Res<PlayState>, status: Res<LoadStatus>) -> bool {
    session.is_playing(*state, &status)
}

impl Session {
    fn is_playing(&self, state: PlayState, status: &LoadStatus) -> bool {
        state == PlayState::Playing && self.has_begun() && status.is_ready()
    }

    /// Whether the rules stand still.
    pub fn is_held(world: &World) -> bool {
        !(world.resource::<Self>()).is_playing(*world.resource(), world.resource())
    }

    pub(super) fn beginning(&self) -> Result<&Snapshot, SaveError> {
        match &self.beginning {
            Some(Ok(beginning)) => Ok(beginning),
            Some(Err(cause)) => Err(SaveError::Refused(format!(
                "the game could not be saved as it began: {cause}"
            ))),
            None if self.title.is_none() => Err(SaveError::Refused("no game is loaded".into())),
            None => Err(SaveError::Refused("the game has not begun".into())),
        }
    }

    pub(super) fn restart(world: &mut World) -> Result<(), SaveError> {
        let beginning = world.resource::<Self>().beginning()?.clone();
        reset_to(&beginning, world);
        (SessionHooks::of(world).enter_start)(world);
        Ok(())
    }

    /// Lets the game begin again from its present state, once its files are ready.
    pub fn forget_beginning(world: &mut World) {
        world.resource_mut::<Self>().beginning = None;
        world.insert_resource(History::default());
    }

    /// Ends the game that is under way, if any. Unless it is stopped, another begins once its files
    /// are ready.
    pub fn leave(world: &mut World) {
        // A menu's "save and quit" sends the intent and changes state on one frame.
        requests::answer_waiting(world);
        saving::drop_waiting_save(world);
        (SessionHooks::of(world).drop_line)(world);
        world.insert_resource(Intents::default());
        world.insert_resource(History::default());
        let mut session = world.resource_mut::<Self>();
        let beginning = session.beginning.take().and_then(Result::ok);
        // If the app stays in its state, what it set up for the game must stay for the next.
        let before_play = session.before_play.clone().filter(|_| session.was_stopped);
        if let Some(earlier) = before_play.or(beginning) {
            reset_to(&earlier, world);
        }
    }
}

fn reset_to(snapshot: &Snapshot, world: &mut World) {
    // Drawn from the old game's luck, so that a recording can repeat it.
    let seed = (world.resource::<Session>().seed)
        .unwrap_or_else(|| world.resource_mut::<Chance>().pick(u64::MAX));
    snapshot.restore(world);
    (SessionHooks::of(world).start_variables)(world);
    world.insert_resource(Chance::seeded(seed));
}

pub(super) fn follow_play_state(world: &mut World) {
    let is_stopped = *world.resource::<PlayState>() == PlayState::Stopped;
    let session = world.resource_mut::<Session>().into_inner();
    let has_left_menu = session.has_begun() || session.before_play.is_some();
    match (
        mem::replace(&mut session.was_stopped, is_stopped),
        is_stopped,
    ) {
        (false, true) if has_left_menu => Session::leave(world),
        (true, false) => {
            let before_play = Snapshot::capture(world).ok();
            world.resource_mut::<Session>().before_play = before_play;
        }
        _ => {}
    }
}

pub(super) fn advance(world: &mut World) {
    follow_play_state(world);
    let session = world.resource::<Session>();
    let is_wanted = match world.resource() {
        PlayState::Stopped => false,
        PlayState::Playing => true,
        // A save has nothing to narrate, so it can be shown behind a menu.
        PlayState::Paused => session.waiting_save.is_some(),
    };
    if is_wanted && !session.has_begun() && world.resource::<LoadStatus>().is_ready() {
        begin(world);
    }
    saving::restore_waiting_save(world);
}

fn begin(world: &mut World) {
    let hooks = SessionHooks::of(world);
    (hooks.start_variables)(world);
    let beginning = Snapshot::capture(world).map_err(|error| error.to_string());
    world.resource_mut::<Session>().beginning = Some(beginning);
    world.trigger(Beginning);
    world.flush();
    if world.resource::<Session>().waiting_save.is_none() {
        (hooks.enter_start)(world);
    }
}
