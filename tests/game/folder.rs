//! Games written to a temporary folder, and ways to play them.

use std::{fs, path::Path, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::testing::TestAppExt,
    events::ScriptProblem,
    game::{Linting, SaveFolder},
    prelude::*,
    tools::{self, Playthrough, Reply},
};
use tempfile::TempDir;

/// Three rooms, a locked and a hidden door, a few things, and a rat that never spawns by itself.
pub const WORLD: &str = r#"(
    rooms: {
        "quay": (description: "Gulls circle.", doors: {"north": "cellar", "east": "bank"},
                 locked: {"north": (closed: true, key: 1)}, hiddendoors: {"down": "bank"}),
        "cellar": (description: "Barrels.", dark: true, doors: {"south": "quay"}),
        "bank": (description: "Reeds.", doors: {"west": "quay"}),
    },
    items: {
        "key": (name: "iron key", aliases: ["latchkey"], key: 1, location: "quay"),
        "lamp": (location: "quay"),
        "box": (container: true, closed: false, location: "bank"),
        "hat": (wearable: true),
        "coin": (count: 3, location: "player"),
    },
    characters: {"ada": (name: "Ada", talk: "Ada nods.", location: "bank")},
    monsters: {"rat": (description: "A rat hisses.", strength: 0.5)},
)"#;

pub struct GameFolder(TempDir);

/// A PNG file of one pixel or so.
pub const PICTURE: &[u8] =
    include_bytes!("../../crates/wayfarer_tools/templates/import/invisible.png");

impl GameFolder {
    /// A folder with these files. The game is `main.game.ron`.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// A game of `a.world.ron` and `a.events.ron`, which lists these events.
    pub fn new(world: &str, events: &str) -> Self {
        let game = r#"(title: "Test", seed: 1, files: ["a.world.ron", "a.events.ron"])"#;
        let folder = Self::with_files(&[("main.game.ron", game), ("a.world.ron", world)]);
        folder.write_events(events);
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn write_events(&self, events: &str) {
        self.write("a.events.ron", format!("(events: [{events}])"));
    }

    pub fn assets(&self) -> AssetPlugin {
        AssetPlugin {
            file_path: self.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(false),
            ..default()
        }
    }

    pub fn set_up(&self, app: &mut App) {
        app.add_plugins((self.assets(), WayfarerPlugins))
            .insert_resource(SaveFolder(self.path().join("saves")))
            .load_game("main.game.ron");
    }

    /// The game after its first frame, with frames of this length.
    pub fn app(&self, frame: Duration) -> App {
        let mut app = App::new();
        self.set_up(app.add_plugins(MinimalPlugins));
        app.set_frame_time(frame).finish_loading().unwrap();
        app
    }

    pub fn play(&self) -> Playthrough {
        Playthrough::open(|app| self.set_up(app)).unwrap().0
    }

    /// Each problem that loading finds, without the lints, as `file:line: message`.
    pub fn check(&self) -> Vec<String> {
        let problems = tools::check(|app| {
            self.set_up(app);
            app.world_mut().remove_resource::<Linting>();
        });
        problems
            .into_iter()
            .map(|it| {
                format!(
                    "{}:{}: {}",
                    it.place.file().unwrap_or_default(),
                    it.place.line(),
                    it.summary()
                )
            })
            .collect()
    }
}

pub trait PlayExt {
    /// The reply to the last of these lines, none of which may cause a problem.
    fn lines(&mut self, lines: &[&str]) -> Reply;
}

impl PlayExt for Playthrough {
    fn lines(&mut self, lines: &[&str]) -> Reply {
        let replies = lines.iter().map(|line| self.line(line));
        replies
            .inspect(|reply| assert!(reply.problems.is_empty(), "{}", reply.problems))
            .last()
            .unwrap()
    }
}

/// The game after its first frame.
pub fn started(setup: impl Fn(&mut App), frames_a_second: u32) -> App {
    let mut app = App::new();
    setup(app.add_plugins(MinimalPlugins));
    app.set_frame_time(Duration::from_secs(1) / frames_a_second);
    app.finish_loading().unwrap();
    app.take_narration();
    app
}

/// Runs one frame, in which no script may fail, and gives what was said.
pub fn frame(app: &mut App, intent: Option<Intent>) -> Vec<String> {
    if let Some(intent) = intent {
        app.world_mut().resource_mut::<Intents>().send(intent);
    }
    app.update();
    let errors = app.world().resource::<Messages<ScriptProblem>>();
    assert!(errors.is_empty(), "{errors:#?}");
    app.take_narration()
}
