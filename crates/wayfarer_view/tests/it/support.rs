use std::{fs, time::Duration};

use bevy::{
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin},
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
        mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    window::PrimaryWindow,
    winit::WinitPlugin,
};
use tempfile::TempDir;
use wayfarer_core::{CurrentRoom, Intent, Intents, testing::TestAppExt};
use wayfarer_events::{Dialogue, EventsPlugin, Prompt};
use wayfarer_game::{GamePlugin, LoadGameExt, SaveFolder};
use wayfarer_tiles::TilesPlugin;
use wayfarer_view::*;
use wayfarer_world::{FightPlugin, WorldPlugin};

pub const ROOMS: &str = r#"(
    rooms: {
        "quay": (name: "The Quay", description: "Gulls circle.", doors: {"north": "inn"}),
        "inn": (name: "The Inn", description: "A fire burns.", doors: {"south": "quay"}),
    },
    items: {"cloak": (description: "A cloak lies here.", wearable: true, location: "player")},
)"#;

pub struct Session {
    pub app: App,
    pub folder: TempDir,
}

/// The whole view, opening on the game itself.
pub fn untitled() -> PluginGroupBuilder {
    WayfarerViewPlugins.build().disable::<TitleScreenPlugin>()
}

/// A folder with a game made of `world`, the list `events`, and `others`.
pub fn game(world: &str, events: &str, others: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let events = format!("(events: [{events}])");
    let main = r#"(title: "Café", seed: 1, files: ["a.world.ron", "a.events.ron"])"#;
    let files = [
        ("main.game.ron", main),
        ("a.world.ron", world),
        ("a.events.ron", &events),
    ];
    for (name, text) in files.iter().chain(others) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

impl Session {
    /// Plays [`ROOMS`] with these events.
    pub fn with_events(events: &str) -> Self {
        Self::open(game(ROOMS, events, &[]), untitled())
    }

    pub fn open(folder: TempDir, view: PluginGroupBuilder) -> Self {
        Self::open_with(folder, TilesPlugin, view)
    }

    /// As [`open`](Self::open), with `tiles` in the place of [`TilesPlugin`].
    pub fn open_with(folder: TempDir, tiles: impl Plugin, view: PluginGroupBuilder) -> Self {
        let no_gpu = WgpuSettings {
            backends: None,
            ..default()
        };
        let bevy = window_plugins()
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .set(RenderPlugin {
                render_creation: no_gpu.into(),
                ..default()
            })
            .set(AssetPlugin {
                file_path: folder.path().to_str().unwrap().into(),
                watch_for_changes_override: Some(false),
                ..default()
            });
        let rules = (
            wayfarer_coroutine::CoroutinePlugin,
            WorldPlugin,
            FightPlugin,
            EventsPlugin,
            tiles,
            GamePlugin,
        );
        let mut app = App::new();
        app.add_plugins((bevy, rules, view))
            .insert_resource(SaveFolder(folder.path().join("saves")))
            .load_game("main.game.ron")
            .set_frame_time(Duration::from_millis(50));
        app.finish();
        app.finish_loading().ok();
        let mut session = Self { app, folder };
        session.run(3);
        session
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// Runs until something has come to pass that may take a file to be read.
    #[track_caller]
    pub fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..500 {
            if done(self) {
                return;
            }
            self.run(1);
        }
        panic!("it never happened; the screen has:\n{}", self.screen());
    }

    pub fn resource<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn room(&self) -> &str {
        self.resource::<CurrentRoom>().id().unwrap()
    }

    pub fn focus(&self) -> Focus {
        self.resource::<Controls>().focus()
    }

    /// The line of dialogue that the rules have open.
    pub fn line(&self) -> Option<&str> {
        match self.resource::<Dialogue>().current()? {
            Prompt::Line { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn window(&mut self) -> (Entity, Mut<'_, Window>) {
        let world = self.app.world_mut();
        let mut windows = world.query_filtered::<(Entity, &mut Window), With<PrimaryWindow>>();
        windows.single_mut(world).unwrap()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let (window, mut settings) = self.window();
        settings.resolution.set_physical_resolution(width, height);
        self.app
            .world_mut()
            .write_message(bevy::window::WindowResized {
                window,
                width: width as f32,
                height: height as f32,
            });
        self.run(3);
    }

    /// Sends a key's message, without running a frame.
    pub fn key(&mut self, key_code: KeyCode, state: ButtonState, repeat: bool) {
        let (logical_key, text) = match key_code {
            KeyCode::Enter => (Key::Enter, Some("\r")),
            KeyCode::Space => (Key::Space, Some(" ")),
            KeyCode::Backspace => (Key::Backspace, Some("\u{8}")),
            KeyCode::ArrowUp => (Key::ArrowUp, None),
            KeyCode::ArrowDown => (Key::ArrowDown, None),
            KeyCode::ArrowLeft => (Key::ArrowLeft, None),
            KeyCode::PageUp => (Key::PageUp, None),
            KeyCode::PageDown => (Key::PageDown, None),
            KeyCode::Home => (Key::Home, None),
            KeyCode::End => (Key::End, None),
            KeyCode::Tab => (Key::Tab, Some("\t")),
            KeyCode::Escape => (Key::Escape, None),
            KeyCode::KeyC => (Key::Character("c".into()), Some("c")),
            KeyCode::KeyP => (Key::Character("p".into()), Some("p")),
            KeyCode::KeyT => (Key::Character("t".into()), Some("t")),
            KeyCode::KeyU => (Key::Character("u".into()), Some("u")),
            KeyCode::KeyI => (Key::Character("i".into()), Some("i")),
            KeyCode::Digit2 => (Key::Character("2".into()), Some("2")),
            _ => (Key::Unidentified(NativeKey::Unidentified), None),
        };
        let window = self.window().0;
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: text.map(Into::into),
            repeat,
            window,
        });
    }

    /// Presses and releases each key, all within one frame, and lets the view answer them.
    pub fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.key(key, ButtonState::Pressed, false);
            self.key(key, ButtonState::Released, false);
        }
        self.run(keys.len() + 2);
    }

    /// Presses and releases a key that types `letter` in the player's layout.
    pub fn tap_letter(&mut self, key_code: KeyCode, letter: &str) {
        let window = self.window().0;
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key: Key::Character(letter.into()),
                state,
                text: Some(letter.into()),
                repeat: false,
                window,
            });
        }
        self.run(3);
    }

    /// Turns the wheel by this many notches, upwards.
    pub fn wheel(&mut self, y: f32) {
        let window = self.window().0;
        self.app.world_mut().write_message(MouseWheel {
            unit: MouseScrollUnit::Line,
            x: 0.0,
            y,
            window,
            phase: TouchPhase::Moved,
        });
        self.run(3);
    }

    pub fn send(&mut self, intent: impl Into<Intent>) {
        let world = self.app.world_mut();
        world.resource_mut::<Intents>().send(intent);
        self.run(3);
    }

    pub fn press(&mut self, control: Control) {
        let world = self.app.world_mut();
        world.resource_mut::<Controls>().press(control);
        self.run(3);
    }

    /// Types within one frame. A `\n` is the Enter key.
    pub fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            if letter == '\n' {
                self.key(KeyCode::Enter, ButtonState::Pressed, false);
                self.key(KeyCode::Enter, ButtonState::Released, false);
                continue;
            }
            let (text, window) = (letter.to_string(), self.window().0);
            self.app.world_mut().write_message(KeyboardInput {
                key_code: KeyCode::IntlBackslash,
                logical_key: Key::Character(text.as_str().into()),
                state: ButtonState::Pressed,
                text: Some(text.into()),
                repeat: false,
                window,
            });
        }
        self.run(text.lines().count() + 3);
    }

    pub fn click_at(&mut self, place: Vec2) {
        let (window, mut settings) = self.window();
        settings.set_cursor_position(Some(place));
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.app.world_mut().write_message(MouseButtonInput {
                button: MouseButton::Left,
                state,
                window,
            });
        }
        self.run(3);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.place_of(label));
    }

    /// The middle of the frontmost text that reads `label`.
    #[track_caller]
    pub fn place_of(&self, label: &str) -> Vec2 {
        self.area_of(label).center()
    }

    #[track_caller]
    pub fn area_of(&self, label: &str) -> Rect {
        self.area(self.node_of(label))
    }

    /// The part of that text which is in the window, and is not cut off by a panel.
    #[track_caller]
    pub fn seen_part(&mut self, label: &str) -> Rect {
        let window = Rect::from_corners(Vec2::ZERO, self.window().1.size());
        let node = self.node_of(label);
        let clip = self.app.world().get::<bevy::ui::CalculatedClip>(node);
        let seen = self.area(node).intersect(window);
        clip.map_or(seen, |it| seen.intersect(it.clip))
    }

    /// Whether all of that text can be seen.
    #[track_caller]
    pub fn sees(&mut self, label: &str) -> bool {
        self.seen_part(label).height() >= self.area_of(label).height() - 1.0
            && self.seen_part(label).width() >= self.area_of(label).width() - 1.0
    }

    #[track_caller]
    fn node_of(&self, label: &str) -> Entity {
        let found = self.texts().into_iter().rfind(|(text, _)| text == label);
        let (_, node) = found.unwrap_or_else(|| panic!("no {label:?} in:\n{}", self.screen()));
        node
    }

    fn area(&self, node: Entity) -> Rect {
        let node = self.app.world().entity(node);
        let centre = node.get::<UiGlobalTransform>().unwrap().translation;
        Rect::from_center_size(centre, node.get::<ComputedNode>().unwrap().size)
    }

    /// All the words that are laid out, a text to a line, from back to front.
    pub fn screen(&self) -> String {
        let texts: Vec<_> = self.texts().into_iter().map(|(text, _)| text).collect();
        texts.join("\n")
    }

    #[track_caller]
    pub fn assert_shows(&self, words: &str) {
        let screen = self.screen();
        assert!(screen.contains(words), "no {words:?} in:\n{screen}");
    }

    #[track_caller]
    pub fn assert_hides(&self, words: &str) {
        let screen = self.screen();
        assert!(!screen.contains(words), "{words:?} is in:\n{screen}");
    }

    fn texts(&self) -> Vec<(String, Entity)> {
        let world = self.app.world();
        let read = |&node: &Entity| {
            let node = world.entity(node);
            let mut text = node.get::<Text>()?.0.clone();
            for span in node.get::<Children>().iter().flat_map(|it| it.iter()) {
                if world.get::<TextColor>(span)?.alpha() > 0.0 {
                    text += world.get::<TextSpan>(span)?;
                }
            }
            let is_laid_out = !node.get::<ComputedNode>()?.is_empty();
            is_laid_out.then_some((text, node.id()))
        };
        let nodes = &world.resource::<bevy::ui::UiStack>().uinodes;
        nodes.iter().filter_map(read).collect()
    }
}
