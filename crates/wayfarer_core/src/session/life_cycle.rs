//! Beginning, pausing, restarting and leaving a game.

use std::mem;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Session, SessionHooks, history::History, requests, saving};
use crate::{
    Chance, Intent, Intents, LoadStatus,
    save::{
        SaveError, Snapshot,
        keys::EntityKey,
        marked::{despawn_marked, marked_within, next_mark},
    },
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
pub fn is_playing(status: PlayStatus) -> bool {
    status.session.is_playing(*status.state, &status.loading)
}

/// What [`is_playing`] reads.
#[derive(SystemParam)]
pub struct PlayStatus<'w> {
    session: Res<'w, Session>,
    state: Res<'w, PlayState>,
    loading: Res<'w, LoadStatus>,
}

crate::opaque_debug!(PlayStatus<'_>);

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
            _ if self.is_empty => Err(SaveError::Refused("no game is loaded".into())),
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

    /// Forgets the game, and any save that waits for it. Another begins from the present state, once
    /// its files are ready.
    pub fn forget(world: &mut World) {
        saving::drop_waiting_save(world);
        world.insert_resource(History::default());
        let mut session = world.resource_mut::<Self>();
        (session.beginning, session.before_play) = (None, None);
    }

    /// Ends the game that is under way, if any. Unless it is stopped, another begins once its files
    /// are ready.
    pub fn leave(world: &mut World) {
        // A menu's "save and quit" sends the intent and changes state on one frame.
        requests::answer_waiting(world);
        (SessionHooks::of(world).drop_line)(world);
        world.insert_resource(Intents::default());
        let mut session = world.resource_mut::<Self>();
        let beginning = session.beginning.take().and_then(Result::ok);
        // If the app stays in its state, what it set up for the game must stay for the next.
        let before_play = session.before_play.take().filter(|_| session.is_stopped);
        Self::forget(world);
        match (before_play, beginning) {
            (Some(before_play), _) => {
                reset_to(&before_play.snapshot, world);
                despawn_marked(world, &before_play.spawned_for_game);
            }
            (None, Some(beginning)) => reset_to(&beginning, world),
            (None, None) => {}
        }
        world.flush();
        (SessionHooks::of(world).drop_firings)(world);
    }

    fn has_nothing_to_play(world: &World) -> bool {
        world.resource::<Self>().expects_files && world.resource::<LoadStatus>().is_empty()
    }
}

/// What leaving the game goes back to.
pub(super) struct BeforePlay {
    snapshot: Snapshot,
    /// Those of its entities that the app spawned on its way into the game, and will spawn again.
    spawned_for_game: Vec<EntityKey>,
}

impl BeforePlay {
    fn note(world: &mut World) {
        if Session::has_nothing_to_play(world) {
            return;
        }
        let spawned_for_game = marked_within(world, &world.resource::<Session>().own_marks);
        let snapshot = Snapshot::capture(world).ok();
        world.resource_mut::<Session>().before_play = snapshot.map(|snapshot| Self {
            snapshot,
            spawned_for_game,
        });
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

/// Answers a menu's requests while the entities of the state that is being left still exist.
pub(super) fn before_exit(world: &mut World, wanted: PlayState) {
    let present = *world.resource::<PlayState>();
    if wanted == present {
        return;
    }
    requests::answer_waiting(world);
    if present != PlayState::Playing {
        // The press that closed the menu was not meant for the game.
        let is_press = |it: &Intent| matches!(it, Intent::Confirm | Intent::Choose(_));
        world.resource_mut::<Intents>().retain(|it| !is_press(it));
    }
}

pub(super) fn before_enter(world: &mut World, wanted: PlayState) {
    world.resource_mut::<PlayState>().set_if_neq(wanted);
    follow_play_state(world);
    if is_first_state(world) {
        world.resource_mut::<Session>().own_marks.start = next_mark(world);
    }
}

/// Bevy enters the first state before `Startup`, whose entities belong to the app.
pub(super) fn after_enter(world: &mut World) {
    if is_first_state(world) {
        world.resource_mut::<Session>().own_marks.end = next_mark(world);
    }
}

fn is_first_state(world: &World) -> bool {
    world.resource::<Session>().own_marks.end == 0
}

fn follow_play_state(world: &mut World) {
    let is_stopped = *world.resource::<PlayState>() == PlayState::Stopped;
    let session = world.resource_mut::<Session>().into_inner();
    let has_left_menu = session.has_begun() || session.before_play.is_some();
    match (
        mem::replace(&mut session.is_stopped, is_stopped),
        is_stopped,
    ) {
        (false, true) if has_left_menu => Session::leave(world),
        (true, false) => BeforePlay::note(world),
        _ => {}
    }
}

pub(super) fn advance(world: &mut World) {
    follow_play_state(world);
    if world.resource::<Session>().is_stopped {
        world.resource_mut::<Session>().own_marks = next_mark(world)..u64::MAX;
    }
    if world.resource::<Session>().is_empty && !Session::has_nothing_to_play(world) {
        world.resource_mut::<Session>().is_empty = false;
        Session::forget(world);
    }
    if is_due(world) {
        // "Continue" must not play the opening of a new game first.
        requests::answer_first_load(world);
        begin(world);
    }
    if world.resource::<Intents>().is_waiting() && Session::is_held(world) {
        requests::answer_waiting(world);
        if is_due(world) {
            begin(world);
        }
    }
    saving::restore_waiting_save(world);
}

fn is_due(world: &World) -> bool {
    let session = world.resource::<Session>();
    let is_wanted = match world.resource() {
        PlayState::Stopped => false,
        PlayState::Playing => true,
        // Only to restore a save, so that it can be shown behind a menu.
        PlayState::Paused => session.waiting_save.is_some(),
    };
    is_wanted && !session.has_begun() && world.resource::<LoadStatus>().is_ready()
}

fn begin(world: &mut World) {
    // A game's own saved parts may need what its files bring.
    if Session::has_nothing_to_play(world) {
        let mut session = world.resource_mut::<Session>();
        (session.beginning, session.is_empty) = (Some(Err(String::new())), true);
        return;
    }
    let hooks = SessionHooks::of(world);
    (hooks.start_variables)(world);
    if world.resource::<Session>().before_play.is_none() {
        BeforePlay::note(world);
    }
    (hooks.take_up_firings)(world);
    let beginning = Snapshot::capture(world).map_err(|error| error.to_string());
    world.resource_mut::<Session>().beginning = Some(beginning);
    world.trigger(Beginning);
    world.flush();
    if world.resource::<Session>().waiting_save.is_none() {
        (hooks.enter_start)(world);
    }
}

/// What is pressed in a menu, or while a broken level halts the game, must not be played afterwards.
/// Which keys are held still counts.
pub(super) fn drop_held_input(status: PlayStatus<'_>, mut intents: ResMut<Intents>) {
    let is_halted = || status.session.has_begun() && status.loading.has_failed();
    if intents.is_waiting() && (*status.state != PlayState::Playing || is_halted()) {
        let mut held = Vec::new();
        intents.retain(|intent| {
            let kind = mem::discriminant(intent);
            let is_latest =
                matches!(intent, Intent::Steer(_) | Intent::Run(_)) && !held.contains(&kind);
            held.push(kind);
            is_latest || requests::is_request(intent)
        });
    }
}
