use bevy::prelude::*;
use bevy_wayfarer::{core::save::SaveError, prelude::*, tools::Playthrough};
use serde::{Deserialize, Serialize};

use crate::folder::*;

const EVENTS: &str = r#"(name: "ask", trigger: Command(["ask"]), once: true, actions: [
    "lock_controls", "set_variable name,Zoë \"Z\"", (choice: [(text: "Pay", then: ["add_to_stack coin,-1", "say Thanks, {name}."])]),
])"#;

fn mid_cutscene(folder: &GameFolder) -> (Playthrough, String) {
    let mut play = folder.play();
    play.lines(&["take key", "open north", "east", "ask"]);
    let save = play.app().world().save_game().unwrap();
    (play, save)
}

#[test]
fn a_save_made_in_a_cutscene_goes_on_in_a_fresh_app() {
    let folder = GameFolder::new(WORLD, EVENTS);
    mid_cutscene(&folder).0.lines(&["save Mid Scene"]);
    let mut play = folder.play();
    assert_eq!(play.lines(&["load mid scene"]).choices, ["Pay"]);
    let reply = play.lines(&["1"]);
    assert_eq!((&*reply.text, reply.turn), ("Thanks, Zoë \"Z\".", 4));
}

#[test]
fn a_save_holds_only_what_differs_from_the_definitions() {
    let (_, save) = mid_cutscene(&GameFolder::new(WORLD, EVENTS));
    assert!(
        save.contains("\"key\"")
            && !save.contains("lamp")
            && !save.contains("cellar")
            && !save.contains("Gulls"),
        "{save}"
    );
}

#[test]
fn every_truncation_is_refused_and_leaves_the_game_untouched() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let (_, save) = mid_cutscene(&folder);
    let mut play = folder.play();
    let world = play.app().world_mut();
    let before = world.save_game().unwrap();
    for length in 0..save.len() {
        assert!(
            matches!(
                world.load_save(&save.as_bytes()[..length]),
                Err(SaveError::Damaged(_))
            ),
            "at {length}"
        );
    }
    assert_eq!(world.save_game().unwrap(), before);
}

#[test]
fn any_changed_byte_is_refused_or_changes_nothing() {
    let (mut play, save) = mid_cutscene(&GameFolder::new(WORLD, EVENTS));
    let world = play.app().world_mut();
    for at in 0..save.len() {
        let mut bytes = save.clone().into_bytes();
        bytes[at] ^= 1;
        world.load_save(bytes).ok();
        assert_eq!(world.save_game().unwrap(), save, "at {at}");
    }
}

/// Without its checksum, a save may say anything.
#[test]
fn a_save_edited_by_hand_never_panics_or_strands_the_player() {
    let (mut play, save) = mid_cutscene(&GameFolder::new(WORLD, EVENTS));
    let save: String = save
        .lines()
        .filter(|line| !line.contains("checksum"))
        .map(|line| format!("{line}\n"))
        .collect();
    play.app().world_mut().load_save(&save).unwrap();
    for (at, _) in save
        .match_indices(['"', '0', '1', '2'])
        .filter(|&(at, _)| !save[..at].ends_with("  "))
    {
        let edited = format!("{}7{}", &save[..=at], &save[at + 1..]);
        if play.app().world_mut().load_save(&edited).is_ok() {
            assert!(
                !play.line("1").gave_up && !play.line("look").gave_up,
                "{edited}"
            );
        }
    }
}

#[test]
fn a_newer_save_or_another_games_is_refused_with_the_reason() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let (mut play, save) = mid_cutscene(&folder);
    let newer = save.replacen("format: 1,", "format: 2, novelty: [],", 1);
    assert!(matches!(
        play.app().world_mut().load_save(newer),
        Err(SaveError::TooNew(2))
    ));
    folder.write(
        "main.game.ron",
        r#"(title: "Other", files: ["a.world.ron"])"#,
    );
    let refusal = folder.play().app().world_mut().load_save(save).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the save belongs to another game, \"Test\""
    );
}

#[test]
fn a_save_that_an_editor_saved_again_still_loads() {
    let (mut play, save) = mid_cutscene(&GameFolder::new(WORLD, EVENTS));
    let resaved = format!(
        "\u{FEFF}{}\r\n",
        save.replace('\n', " \r\n").replace("    ", "\t")
    );
    play.app().world_mut().load_save(resaved).unwrap();
    assert_eq!(play.lines(&["1"]).turn, 4);
}

#[test]
fn a_save_survives_edits_to_the_game() {
    let folder = GameFolder::new(WORLD, EVENTS);
    mid_cutscene(&folder).0.lines(&["1", "save old"]);
    let world = WORLD.replace(
        r#""key": (name"#,
        r#""map": (location: "player"), "new key": (name"#,
    );
    folder.write("a.world.ron", world);
    folder.write_events(
        r#"(name: "new", once: true, conditions: ["in_room bank"], actions: ["say New here."])"#,
    );
    let reply = folder.play().line("load old");
    assert!(
        reply.text.ends_with("New here.") && reply.turn == 4,
        "{}",
        reply.text
    );
    assert_eq!(reply.inventory, ["coin", "map"]);
    let warnings = reply.problems.to_string();
    assert!(
        !reply.problems.has_errors() && warnings.contains("`key`") && warnings.contains("`ask`"),
        "{warnings}"
    );
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Weather(String);

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    points: u32,
}

#[test]
fn a_game_saves_its_own_state_in_one_line_each() {
    let folder = GameFolder::new(
        &WORLD.replace("strength: 0.5", r#"extra: {"health": (points: 9)}"#),
        "",
    );
    let open = || {
        let set_up = |app: &mut App| {
            folder.set_up(app);
            app.insert_resource(Weather("fair".into()))
                .register_extra::<Health>("health");
            app.save_resource::<Weather>("weather")
                .save_component::<Health>("health");
        };
        Playthrough::open(set_up).unwrap().0
    };
    let state = |play: &mut Playthrough| {
        let world = play.app().world();
        (
            world.resource::<Weather>().0.clone(),
            world
                .get::<Health>(rules::thing(world, "rat").unwrap())
                .unwrap()
                .points,
        )
    };
    let mut play = open();
    let world = play.app().world_mut();
    world.insert_resource(Weather("foul".into()));
    world
        .entity_mut(rules::thing(world, "rat").unwrap())
        .insert(Health { points: 2 });
    play.lines(&["save"]);

    let mut play = open();
    play.lines(&["load"]);
    assert_eq!(state(&mut play), ("foul".into(), 2));
    play.lines(&["restart"]);
    assert_eq!(state(&mut play), ("fair".into(), 9));
}

#[test]
fn a_while_event_that_ended_elsewhere_keeps_its_turn_in_written_order() {
    let events = r#"
        (name: "ring", trigger: Command(["ring"]), actions: ["set_variable alarm"]),
        (name: "guard", room: "bank", trigger: While, conditions: ["variable_set alarm"], actions: ["teleport quay"]),
        (name: "friend", room: "bank", conditions: ["variable_set alarm"], actions: ["move_item hat,player"])"#;
    let folder = GameFolder::new(WORLD, events);
    for between in [&[][..], &["save", "load"], &["wait", "undo"]] {
        let lines = [&["east", "ring"], between, &["east"]].concat();
        assert_eq!(folder.play().lines(&lines).inventory, ["coin"]);
    }
}
