//! Beginning, pausing, leaving and replacing a game, and swapping its levels.

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_wayfarer::{core::testing::TestAppExt, prelude::*};

use crate::folder::*;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Game,
    Pause,
}

/// How many frames an `async` action and a menu's coroutine have had.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
struct Frames {
    action: u32,
    menu: u32,
}

#[derive(Deref, DerefMut)]
struct Host(App);

impl Host {
    fn new(set_up: impl FnOnce(&mut App)) -> Self {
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
            .add_async_action("spin", OnSave::Restart, async |()| {
                loop {
                    co::next_frame().await;
                    co::with_resource(|frames: &mut Frames| frames.action += 1);
                }
            })
            .set_frame_time(Duration::from_millis(250))
            .finish_loading()
            .unwrap();
        Self(app)
    }

    fn with_game(folder: &GameFolder) -> Self {
        Self::new(|app| folder.set_up(app))
    }

    fn with_events(folder: &GameFolder) -> Self {
        Self::new(|app| _ = app.add_plugins((folder.assets(), CoroutinePlugin, EventsPlugin)))
    }

    /// Gives what is said in these frames.
    fn frames(&mut self, count: usize) -> Vec<String> {
        let mut said = Vec::new();
        for _ in 0..count {
            self.update();
            said.extend(self.take_narration());
            _ = self.finish_loading();
            said.extend(self.take_narration());
        }
        said
    }

    fn go_to(&mut self, screen: Screen) -> Vec<String> {
        self.insert_resource(NextState::Pending(screen));
        self.frames(1)
    }

    fn send(&mut self, intent: impl Into<Intent>) -> Vec<String> {
        self.world_mut().resource_mut::<Intents>().send(intent);
        self.frames(2)
    }

    fn is_set(&self, variable: &str) -> bool {
        self.world().resource::<Variables>().get(variable).is_some()
    }

    fn is_ready(&self) -> bool {
        self.world().resource::<LoadStatus>().is_ready()
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn nothing_is_narrated_before_the_game_begins() {
    let folder = GameFolder::new(WORLD, r#"(name: "intro", actions: ["say Welcome."])"#);
    let mut host = Host::with_game(&folder);
    assert_eq!(host.take_narration(), NOTHING);
    assert_eq!(host.frames(3), NOTHING);
    assert!(host.is_ready());
    let said = host.go_to(Screen::Game).join(" ");
    assert!(
        said.contains("Gulls circle.") && said.contains("Welcome."),
        "{said}"
    );
}

#[test]
fn leaving_closes_dialogues_and_locks_at_once_and_the_next_game_is_new() {
    let scene = r#"(name: "intro", once: true, actions: ["set_variable met", "lock_controls keep", "dialog Halt."])"#;
    let folder = GameFolder::new(WORLD, scene);
    let mut host = Host::with_game(&folder);
    host.add_systems(
        OnEnter(Screen::Menu),
        |dialogue: Res<Dialogue>, lock: Res<ControlLock>| {
            assert!(dialogue.current().is_none() && !lock.is_locked());
        },
    );
    let opening = host.go_to(Screen::Game);
    assert!(host.is_set("met") && host.world().resource::<ControlLock>().is_locked());

    assert_eq!(host.go_to(Screen::Menu), NOTHING);
    assert!(!host.is_set("met"));
    let mut changes = host.world_mut().resource_mut::<Messages<DialogueChanged>>();
    assert_eq!(changes.drain().last(), Some(DialogueChanged(None)));
    assert_eq!(host.go_to(Screen::Game), opening);
}

#[test]
fn pausing_holds_scripts_and_their_async_actions_but_not_other_coroutines() {
    let events = r#"(name: "spin", background: true, actions: ["spin"]),
        (name: "timer", actions: ["wait 1", "say Time."])"#;
    let folder = GameFolder::new(WORLD, events);
    let mut host = Host::with_game(&folder);
    host.start_coroutine(async {
        for _ in 0..100 {
            co::next_frame().await;
            co::with_resource(|frames: &mut Frames| frames.menu += 1);
        }
    });
    host.go_to(Screen::Game);
    host.frames(2);
    let before = *host.world().resource::<Frames>();
    host.go_to(Screen::Pause);
    assert_eq!(host.frames(9), NOTHING);
    let after = *host.world().resource::<Frames>();
    assert_eq!(
        (after.action, after.menu),
        (before.action, before.menu + 10)
    );

    assert_eq!(host.go_to(Screen::Game), NOTHING);
    assert_eq!(host.frames(1), ["Time."]);
    assert_eq!(host.world().resource::<Frames>().action, before.action + 2);
}

#[test]
fn a_menu_saves_on_the_way_out_and_loads_on_the_way_in() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "intro", once: true, actions: ["say Welcome."])"#,
    );
    let mut host = Host::with_game(&folder);
    host.go_to(Screen::Game);
    host.send("east");
    host.go_to(Screen::Pause);
    (host.world_mut().resource_mut::<Intents>()).send(Intent::Save("a".into()));
    host.go_to(Screen::Menu);

    let mut host = Host::with_game(&folder);
    assert_eq!(host.send(Intent::Load("a".into())), NOTHING);
    assert_eq!(host.go_to(Screen::Game), ["Reeds."]);
}

#[test]
fn one_game_replaces_another() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "intro", actions: ["set_variable first", "dialog Hello."])"#,
    );
    folder.write("b.game.ron", r#"(title: "Second", files: ["b.world.ron"])"#);
    folder.write(
        "b.world.ron",
        r#"(rooms: {"moor": (description: "Heather.")})"#,
    );
    let mut host = Host::with_game(&folder);
    host.go_to(Screen::Game);
    let first_save = host.world().save_game().unwrap();

    host.load_game("b.game.ron");
    assert!(host.frames(2).concat().contains("Heather."));
    assert!(!host.is_set("first") && host.world().resource::<Dialogue>().current().is_none());
    assert_eq!(rules::room(host.world(), "quay"), None);
    assert!(host.world_mut().load_save(first_save).is_err());
    assert_eq!(host.send("undo"), ["There is nothing to undo."]);
}

fn level(name: &str) -> String {
    format!(
        r#"(events: [(name: "intro", once: true, actions: ["say {name} begins.", "wait 1", "say {name} goes on."])])"#
    )
}

fn levels() -> GameFolder {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "wave", trigger: Command(["wave"]), actions: ["say You wave."])"#,
    );
    folder.write("one.events.ron", level("One"));
    folder.write("two.events.ron", level("Two"));
    folder.write(
        "broken.events.ron",
        r#"(events: [(name: "intro", actions: ["sya Oops."])])"#,
    );
    folder
}

#[test]
fn events_that_are_added_beside_a_game_file_join_its_own() {
    let mut host = Host::new(|app| {
        app.add_plugins(WayfarerPlugins)
            .load_game("cloak/main.game.ron")
            .add_events("extra.events.ron", level("Extra"));
    });
    assert!(host.go_to(Screen::Game).contains(&"Extra begins.".into()));
    assert!(host.world().resource::<EventEngine>().events().count() > 1);

    let folder = levels();
    let mut host = Host::with_game(&folder);
    host.go_to(Screen::Game);
    host.load_events("one.events.ron");
    assert_eq!(host.frames(5), ["One begins.", "One goes on."]);
    assert_eq!(host.send("wave"), ["You wave."]);
}

#[test]
fn an_event_never_goes_on_as_its_namesake_in_the_next_level() {
    let folder = levels();
    for mut host in [Host::with_game(&folder), Host::with_events(&folder)] {
        host.go_to(Screen::Game);
        host.load_events("one.events.ron");
        assert_eq!(host.frames(2), ["One begins."]);
        host.unload_events("one.events.ron")
            .load_events("two.events.ron");
        assert_eq!(host.frames(6), ["Two begins.", "Two goes on."]);
    }
}

#[test]
fn a_broken_level_is_not_ready_and_the_last_one_does_not_go_on() {
    let folder = levels();
    for mut host in [Host::with_game(&folder), Host::with_events(&folder)] {
        host.go_to(Screen::Game);
        host.load_events("one.events.ron");
        host.frames(1);
        host.unload_events("one.events.ron")
            .load_events("broken.events.ron");
        assert_eq!(host.frames(6), NOTHING);
        assert!(!host.is_ready() && host.world().resource::<LoadStatus>().has_failed());

        host.unload_events("broken.events.ron")
            .load_events("two.events.ron");
        assert_eq!(host.frames(1), ["Two begins."]);
    }
}

#[test]
fn a_save_brings_its_level_with_it() {
    let folder = levels();
    for open in [Host::with_game, Host::with_events] {
        let mut host = open(&folder);
        host.go_to(Screen::Game);
        host.load_events("two.events.ron");
        host.frames(2);
        let save = host.world().save_game().unwrap();

        let mut other = open(&folder);
        other.go_to(Screen::Game);
        other.load_events("one.events.ron");
        other.frames(1);
        other.world_mut().load_save(save).unwrap();
        let mut said = other.frames(6);
        said.retain(|it| it != "Gulls circle.");
        assert_eq!(said, ["Two goes on."]);
        assert!(!other.send(Intent::Restart).concat().contains("begins"));
    }
}
