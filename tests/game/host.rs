//! An app with states of its own, around a game.

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_wayfarer::{core::testing::TestAppExt, prelude::*};

use crate::folder::GameFolder;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Menu,
    Game,
    Pause,
}

/// How many frames an `async` action and a menu's coroutine have had.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Frames {
    pub action: u32,
    pub menu: u32,
}

#[derive(Deref, DerefMut)]
pub struct Host(App);

impl Host {
    pub fn new(set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin));
        set_up(&mut app);
        app.init_state::<Screen>()
            .init_resource::<Frames>()
            .play_by_state(|screen| match screen {
                Screen::Menu => PlayState::Stopped,
                Screen::Game => PlayState::Playing,
                Screen::Pause => PlayState::Paused,
            })
            .add_async_action("spin", OnSave::Restart, |()| spin())
            .set_frame_time(Duration::from_millis(250))
            .finish_loading()
            .unwrap();
        Self(app)
    }

    pub fn with_game(folder: &GameFolder) -> Self {
        Self::new(|app| folder.set_up(app))
    }

    pub fn with_events(folder: &GameFolder) -> Self {
        Self::new(|app| _ = app.add_plugins((folder.assets(), CoroutinePlugin, EventsPlugin)))
    }

    /// Events alone, from this text.
    pub fn with_script(text: &str, set_up: impl FnOnce(&mut App)) -> Self {
        Self::new(|app| {
            set_up(
                app.add_plugins((CoroutinePlugin, EventsPlugin))
                    .add_events("a.events.ron", text),
            )
        })
    }

    pub fn playing(mut self) -> Self {
        self.go_to(Screen::Game);
        self
    }

    pub fn post(&mut self, intent: impl Into<Intent>) {
        self.world_mut().resource_mut::<Intents>().send(intent);
    }

    pub fn save(&self) -> String {
        self.world().save_game().unwrap()
    }

    pub fn load(&mut self, save: &str) {
        self.world_mut().load_save(save).unwrap();
    }

    pub fn all<C: Component + Clone>(&mut self) -> Vec<C> {
        let world = self.world_mut();
        world.query::<&C>().iter(world).cloned().collect()
    }

    pub fn prompt(&self) -> Option<Prompt> {
        self.world().resource::<Dialogue>().current().cloned()
    }

    /// Gives what is said in these frames.
    pub fn frames(&mut self, count: usize) -> Vec<String> {
        let mut said = Vec::new();
        for _ in 0..count {
            self.update();
            said.extend(self.take_narration());
            _ = self.finish_loading();
            said.extend(self.take_narration());
        }
        said
    }

    pub fn go_to(&mut self, screen: Screen) -> Vec<String> {
        self.insert_resource(NextState::Pending(screen));
        self.frames(1)
    }

    pub fn send(&mut self, intent: impl Into<Intent>) -> Vec<String> {
        self.post(intent);
        self.frames(2)
    }

    pub fn is_set(&self, variable: &str) -> bool {
        self.world().resource::<Variables>().get(variable).is_some()
    }

    pub fn is_ready(&self) -> bool {
        self.world().resource::<LoadStatus>().is_ready()
    }
}

pub const NOTHING: [&str; 0] = [];

/// Counts its frames.
pub async fn spin() -> Result {
    loop {
        co::next_frame().await;
        co::with_resource(|frames: &mut Frames| frames.action += 1);
    }
}
