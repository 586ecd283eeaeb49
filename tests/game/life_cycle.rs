//! Beginning, pausing, leaving and replacing a game.

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{
        Diagnostics, SaveFolder,
        save::{SaveError, SavedPart},
        testing::TestAppExt,
    },
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{folder::*, host::*};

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

#[test]
fn what_is_pressed_in_a_menu_is_not_played() {
    let mut host = Host::with_script(
        r#"(events: [(name: "e", actions: ["dialog One", "dialog Two"])])"#,
        |_| {},
    );
    for menu in [Screen::Menu, Screen::Pause] {
        host.go_to(menu);
        host.send(Intent::Confirm);
        host.post(Intent::Confirm);
        host.go_to(Screen::Game);
        host.frames(3);
        assert_eq!(host.prompt(), Some(Prompt::line(None, "One")));
    }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[require(Saved)]
struct Creep(u32);

#[test]
fn saving_on_the_way_out_comes_before_the_state_s_entities_go() {
    let saves = tempfile::tempdir().unwrap();
    let mut host = Host::with_script("()", |app| {
        (app.save_component::<Creep>("creep")).insert_resource(SaveFolder(saves.path().into()));
    })
    .playing();
    host.world_mut()
        .spawn((Creep(1), DespawnOnExit(Screen::Game)));
    host.post(Intent::Save("a".into()));
    host.go_to(Screen::Menu);
    host.post(Intent::Load("a".into()));
    host.go_to(Screen::Game);
    assert_eq!(host.all::<Creep>(), [Creep(1)]);
}

#[test]
fn continuing_on_one_frame_does_not_narrate_a_new_game() {
    let folder = GameFolder::new(WORLD, "");
    let mut host = Host::with_game(&folder).playing();
    host.send("east");
    host.send("save a");
    host.go_to(Screen::Menu);
    host.post(Intent::Load("a".into()));
    assert_eq!(host.go_to(Screen::Game), ["Reeds."]);
}

#[test]
fn entities_of_the_game_s_state_go_with_it_and_those_of_startup_come_back() {
    for first in [Screen::Menu, Screen::Game] {
        let mut host = Host::with_script("()", |app| {
            let spawn = |n| move |mut commands: Commands| _ = commands.spawn(Creep(n));
            app.insert_state(first)
                .save_component::<Creep>("creep")
                .add_systems(Startup, spawn(0))
                .add_systems(OnEnter(Screen::Game), spawn(1));
        });
        for game in 0..2 {
            if game > 0 || first == Screen::Menu {
                host.go_to(Screen::Game);
            }
            assert_eq!(host.all::<Creep>().len(), 2, "{first:?}");
            host.go_to(Screen::Menu);
            assert_eq!(host.all::<Creep>(), [Creep(0)], "{first:?}");
        }
    }
}

#[test]
fn a_firing_from_the_menu_starts_that_game_and_its_restarts_only() {
    let script = r#"(events: [(name: "intro", trigger: Called, actions: ["say Hello."])])"#;
    let mut host = Host::with_script(script, |app| {
        app.add_observer(|_: On<Remove, Creep>, mut commands: Commands| {
            _ = commands.start_event("intro")
        });
    });
    for _ in 0..2 {
        host.world_mut().start_event("intro");
        assert_eq!(
            [host.go_to(Screen::Game), host.frames(3)].concat(),
            ["Hello."]
        );
        assert_eq!(host.send(Intent::Restart), ["Hello."]);
        host.world_mut().spawn(Creep(1));
        host.go_to(Screen::Menu);
    }
}

#[test]
fn a_pause_holds_an_async_action_in_fixed_steps_at_once() {
    let mut host = Host::with_script(r#"(events: [(name: "e", actions: ["dash"])])"#, |app| {
        app.add_plugins(CoroutinePlugin::in_schedule(FixedUpdate))
            .add_async_action("dash", OnSave::Restart, |()| {
                co::in_schedule(FixedUpdate, spin())
            });
    })
    .playing();
    host.frames(2);
    let before = *host.world().resource::<Frames>();
    host.go_to(Screen::Pause);
    assert!(before.action > 0 && *host.world().resource::<Frames>() == before);
}

#[test]
fn an_action_that_loads_a_save_has_it_restored_on_the_next_frame() {
    #[derive(Resource)]
    struct Checkpoint(String);

    let script =
        r#"(events: [(name: "die", trigger: Called, actions: ["set_variable dead", "retry"])])"#;
    let retry = |world: &mut World| -> Result {
        world.load_save(world.resource::<Checkpoint>().0.clone())?;
        Ok(())
    };
    let mut host =
        Host::with_script(script, |app| _ = app.add_plain_action("retry", retry)).playing();
    let checkpoint = Checkpoint(host.save());
    host.insert_resource(checkpoint)
        .world_mut()
        .start_event("die");
    host.update();
    assert!(host.is_set("dead"));
    host.update();
    assert!(!host.is_set("dead") && host.is_ready());
}

#[test]
fn a_save_that_waits_for_one_game_is_not_restored_into_the_next() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "mark", trigger: Command(["mark"]), actions: ["set_variable marked"])"#,
    );
    folder.write("b.game.ron", r#"(title: "Second", files: ["a.world.ron"])"#);
    let mut host = Host::with_game(&folder).playing();
    host.send("mark");
    let save = host.save();
    host.go_to(Screen::Menu);
    host.load(&save);
    host.load_game("b.game.ron");
    host.go_to(Screen::Game);
    assert!(!host.is_set("marked"));
}

#[test]
fn no_part_is_captured_before_a_game_is_loaded() {
    #[derive(Clone, PartialEq, Serialize, Deserialize)]
    struct Title(String);

    impl SavedPart for Title {
        fn capture(world: &World) -> Result<Self, SaveError> {
            assert!(rules::room(world, "quay").is_some());
            Ok(Self(String::new()))
        }

        fn restore(&self, _: &mut World, _: &mut Diagnostics) {}
    }

    let folder = GameFolder::new(WORLD, "");
    let mut host = Host::new(|app| {
        (app.add_plugins((folder.assets(), WayfarerPlugins))).save_part::<Title>("title");
    })
    .playing();
    host.load_game("main.game.ron");
    assert!(host.frames(1).contains(&"Gulls circle.".into()));
}
