//! A game from its beginning to its end: its life cycle, saves, slots, undo and recording.

mod format;
mod history;
mod hooks;
mod life_cycle;
mod recording;
mod requests;
mod saving;
mod slots;
mod storage;

use std::{ops::Range, sync::Arc};

use bevy::{prelude::*, state::state::StateTransitionSystems};

pub use history::UndoLimit;
pub use hooks::SessionHooks;
pub use life_cycle::{Beginning, PlayState, PlayStatus, is_playing};
pub use recording::Recording;
pub use requests::{SessionOutcome, SessionSystems, answer, as_session_intent};
pub use saving::SaveGameExt;
pub use slots::{SaveSlot, SaveSlots};
#[cfg(not(target_family = "wasm"))]
pub use storage::SaveFolder;
pub use storage::{SaveStorage, is_device};

use crate::{WayfarerSystems, save::Snapshot};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Session>()
        .init_resource::<SessionHooks>()
        .init_resource::<PlayState>()
        .register_type::<PlayState>()
        .add_plugins((requests::plugin, recording::plugin))
        .add_systems(
            Update,
            (
                life_cycle::advance.in_set(SessionSystems::LifeCycle),
                life_cycle::drop_held_input
                    .after(WayfarerSystems::Input)
                    .before(SessionSystems::Departures),
            ),
        )
        .configure_sets(
            Update,
            (
                SessionSystems::LifeCycle.in_set(WayfarerSystems::Load),
                (SessionSystems::Departures)
                    .after(WayfarerSystems::Input)
                    .before(WayfarerSystems::Intercept),
            ),
        );
}

/// The game that is being played, whichever plugins make it up.
#[derive(Resource)]
pub struct Session {
    /// What saves know the game by; `None` while a game file has yet to say.
    pub title: Option<String>,
    /// The seed of every new game, if the game fixes one.
    pub seed: Option<u64>,
    /// The app can load a game file, so there is no game until something has been loaded.
    pub expects_files: bool,
    /// The game is that of a game file.
    pub has_game_file: bool,
    /// The state that a restart goes back to, or why it could not be saved. `None` until the game
    /// has begun.
    beginning: Option<Result<Snapshot, String>>,
    /// The rules run, but nothing has been loaded for them, so the game will begin again.
    is_empty: bool,
    before_play: Option<life_cycle::BeforePlay>,
    /// The entities that are marked as saved for this game rather than for the app, by their
    /// numbers in the order of marking.
    own_marks: Range<u64>,
    /// As the [`PlayState`] was when it was last followed.
    is_stopped: bool,
    /// A save that waits for the game to begin, or for files.
    waiting_save: Option<format::SaveFile>,
}

crate::opaque_debug!(Session);

impl Default for Session {
    fn default() -> Self {
        Self {
            title: Some(String::new()),
            seed: None,
            expects_files: false,
            has_game_file: false,
            beginning: None,
            is_empty: false,
            before_play: None,
            own_marks: 0..0,
            is_stopped: false,
            waiting_save: None,
        }
    }
}

impl Session {
    /// Whether the game has begun, and has not been left since.
    pub fn has_begun(&self) -> bool {
        self.beginning.is_some()
    }
}

/// Fits Wayfarer's game into the life of an app.
pub trait PlayAppExt: crate::internal::Sealed {
    /// Sets the [`PlayState`] from the state `S`, and to `Stopped` while there is no such state.
    ///
    /// It changes after [`OnExit`] and before [`OnEnter`], so a menu never sees the game's
    /// dialogues or locks. A waiting [`Intent::Save`](crate::Intent::Save) is answered before `OnExit`.
    ///
    /// ```
    /// # use {bevy::{prelude::*, state::app::StatesPlugin}, wayfarer_core::prelude::*};
    /// #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    /// enum Screen {
    ///     #[default]
    ///     Menu,
    ///     Game,
    /// }
    /// # let mut app = App::new();
    /// # app.add_plugins(StatesPlugin);
    /// app.init_state::<Screen>().play_by_state(|screen| match screen {
    ///     Screen::Menu => PlayState::Stopped,
    ///     Screen::Game => PlayState::Playing,
    /// });
    /// ```
    fn play_by_state<S: States>(&mut self, play_state: fn(&S) -> PlayState) -> &mut Self;

    /// Names a game that has no game file. Its saves are kept under this title, and are refused by
    /// a game with another.
    fn set_game_title(&mut self, title: impl Into<String>) -> &mut Self;

    /// Keeps saves and settings in `storage`, and not in the usual folder or the browser's storage.
    fn set_save_storage(&mut self, storage: impl SaveStorage) -> &mut Self;
}

impl PlayAppExt for App {
    fn play_by_state<S: States>(&mut self, play_state: fn(&S) -> PlayState) -> &mut Self {
        use StateTransitionSystems::*;

        let wanted = move |world: &World| {
            let state = world.get_resource::<State<S>>();
            state.map_or(PlayState::Stopped, |state| play_state(state))
        };
        let before_exit = move |world: &mut World| life_cycle::before_exit(world, wanted(world));
        let before_enter = move |world: &mut World| life_cycle::before_enter(world, wanted(world));
        let systems = (
            before_exit
                .after(DependentTransitions)
                .before(ExitSchedules),
            before_enter
                .after(TransitionSchedules)
                .before(EnterSchedules),
            life_cycle::after_enter.after(EnterSchedules),
        );
        // The state may have been set up before any Wayfarer plugin, or without one.
        self.add_systems(
            StateTransition,
            systems.run_if(resource_exists::<PlayState>),
        )
    }

    fn set_game_title(&mut self, title: impl Into<String>) -> &mut Self {
        self.world_mut().get_resource_or_init::<Session>().title = Some(title.into());
        self
    }

    fn set_save_storage(&mut self, storage: impl SaveStorage) -> &mut Self {
        self.insert_resource(storage::OwnStorage(Arc::new(storage)))
    }
}
