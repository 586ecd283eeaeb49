//! Random games on maps, saved on a random frame and loaded into a fresh app.

use bevy_wayfarer::{
    core::testing::TestAppExt,
    tiles::{Heading, Scenery},
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;
use crate::folder::PlayExt;

fn events() -> impl Strategy<Value = String> {
    let step = select(
        &[
            r#""wait 0.25""#,
            r#""dialog Hello""#,
            r#""lock_controls""#,
            r#""create_npc cat,5,1", "char_wander cat,0.2""#,
            r#""create_npc cat,2,1", "pathfind cat,5,2", "char_patrol cat,left 2,right 2""#,
            r#""create_npc cat,4,2", (parallel: [["pathfind_to_player cat"], ["emote cat,note,0.4"]])"#,
            r#""char_move player,right,up""#,
            r#""transition_teleport hall,2,2""#,
            r#""transition_teleport yard,4,1,0.2""#,
            r#""teleport yard""#,
            r#""fade_out", "camera_pan 5,3,0.3", "fade_in", "camera_follow player,0.2""#,
            r#""camera_shake", "set_tint 0:0:80:90,0.5", "play_map_animation puff,0.1,loop,player""#,
            r#""add_collision gate,3,1", "set_glow player,2", "play_music tune""#,
            r#""random_encounter 0.5,rat""#,
            r#""modify_money player,2", "open_shop bun:1,hat:3""#,
        ][..],
    );
    let head = select(
        &[
            r#"trigger: Step, conditions: ["chance 0.4"]"#,
            r#"trigger: Enter, room: "hall""#,
            r#"trigger: Enter, room: "yard", background: true, once: true"#,
            r#"area: (x: 2, y: 1, height: 2), conditions: ["char_at player"]"#,
            r#"conditions: ["button_pressed"]"#,
            r#"trigger: Talk("dog")"#,
        ][..],
    );
    vec((head, vec(step, 1..4)), 1..4).prop_map(|events| {
        let event = |(n, (head, steps)): (usize, &(_, Vec<_>))| {
            format!(r#"(name: "e{n}", {head}, actions: [{}]),"#, steps.join(","))
        };
        let events: String = events.iter().enumerate().map(event).collect();
        events + r#"(name: "open", actions: ["open_door yard,north"])"#
    })
}

fn intent() -> impl Strategy<Value = Option<Intent>> {
    let lines = [
        "north",
        "south",
        "take key. drop key",
        "talk to dog",
        "attack rat",
        "interact",
    ];
    let any = prop_oneof![
        2 => prop::option::of(select(Heading::ALL.to_vec())).prop_map(Intent::Steer),
        1 => (0..8, 0..4).prop_map(|(x, y)| Intent::WalkTo(Tile::new(x, y))),
        1 => any::<bool>().prop_map(Intent::Run),
        3 => select(lines.to_vec()).prop_map(Intent::from),
        2 => Just(Intent::Confirm),
        1 => (0..3_usize).prop_map(Intent::Choose),
    ];
    prop::option::weighted(0.2, any)
}

/// All that a frame saves, says and shows. A load shows the open line of dialogue again.
fn frame(app: &mut App, intent: &Option<Intent>) -> (String, Vec<String>, Scenery, bool) {
    intent.iter().for_each(|intent| app.send(intent.clone()));
    app.update();
    let mut said = app.take_narration();
    said.retain(|text| text != "Hello");
    let world = app.world();
    (
        world.save_game().unwrap(),
        said,
        world.resource::<Scenery>().clone(),
        app.is_locked(),
    )
}

#[test]
#[ignore = "needs an optimised build"]
fn a_game_saved_mid_step_or_mid_transition_goes_on_exactly_as_it_would_have() {
    let config = ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    };
    let covered = std::cell::RefCell::new([0; 3]);
    let dog = [object("character", "dog", (5, 2), &[("wander", "0.3")])];
    proptest!(config, |(events in events(), intents in vec(intent(), 100), first in 0..8_usize)| {
        let folder = game_with(&dog, &events);
        let mut original = folder.app(Duration::from_millis(70));
        let frames: Vec<_> = intents.iter().map(|intent| frame(&mut original, intent)).collect();
        let mut loaded = folder.app(Duration::from_millis(70));
        frame(&mut loaded, &None);
        for saved in (first..intents.len()).step_by(8) {
            prop_assert!(loaded.world_mut().load_save(&frames[saved].0).unwrap().is_empty());
            loaded.take_narration();
            let save = &frames[saved].0;
            let kinds = [
                loaded.board().player().is_stepping(),
                save.contains(r#""wayfarer.transition": Some(Scripted"#),
                save.contains(r#""wayfarer.transition": Some(Leaving"#),
            ];
            covered.borrow_mut().iter_mut().zip(kinds).for_each(|(count, is)| *count += u32::from(is));
            for at in (saved + 1..intents.len()).take(16) {
                prop_assert_eq!(&frame(&mut loaded, &intents[at]), &frames[at], "saved on {}, frame {}", saved, at);
            }
        }
    });
    assert!(
        covered.borrow().iter().all(|&count| count > 0),
        "{covered:?}"
    );
}

#[test]
fn undo_takes_back_a_walk_and_not_the_wanderers() {
    let dog = [object("character", "dog", (4, 4), &[("wander", "0.1")])];
    let folder = game_with(&dog, "");
    let mut play = folder.play();
    play.lines(&["walk to 3,2", "walk to 5,2"]);
    play.app().run_for(1.0);
    play.lines(&["score", "undo"]);
    assert_eq!(
        (play.app().tile_of("player"), play.app().turn()),
        ((3, 2), 2)
    );
}

#[test]
fn a_transition_to_a_room_that_is_gone_does_not_strand_the_player() {
    let frame = Duration::from_millis(50);
    let folder = game(r#"(name: "go", actions: ["transition_teleport loft,,,5"])"#);
    folder.write(
        "a.world.ron",
        WORLD.replace(r#""shed": ("#, r#""loft": (), "shed": ("#),
    );
    let mut app = folder.app(frame);
    app.run_for(1.0);
    assert!(app.is_locked());

    let mut edited = game("").app(frame);
    edited
        .world_mut()
        .load_save(app.world().save_game().unwrap())
        .unwrap();
    edited.run_for(0.2);
    assert!(!edited.is_locked() && edited.stage().fade.colour().is_clear());
}

/// Saves after the lines, edits the game, and loads. Gives the play and the load's warnings.
fn load_after_edit(
    folder: &GameFolder,
    lines: &[&str],
    edit: impl Fn(),
) -> (bevy_wayfarer::tools::Playthrough, String) {
    let mut play = folder.play();
    lines
        .iter()
        .chain(&["save"])
        .for_each(|line| _ = play.line(line));
    edit();
    let mut play = folder.play();
    let warnings = play.line("load").problems.to_string();
    (play, warnings)
}

#[test]
fn a_load_never_leaves_the_player_in_a_wall_that_was_not_there() {
    let tile = |play: &mut bevy_wayfarer::tools::Playthrough| {
        play.app().world().resource::<Board>().player().tile()
    };
    let folder = game(
        r#"(name: "hide", trigger: Command(["hide"]), actions: ["char_position player,0,5"])"#,
    );
    let (mut play, warnings) = load_after_edit(&folder, &["hide"], || {});
    assert_eq!((tile(&mut play), &*warnings), (Tile::new(0, 5), ""));

    let with_map = |map| {
        WORLD.replace(
            r#""A shed.","#,
            &format!(r#""A shed.", map: "maps/{map}.tmx","#),
        )
    };
    let start = [object("start", "", (1, 1), &[])];
    folder.write("maps/shed.tmx", tmx(&["###", "#.#", "###"], &start));
    let (mut play, _) = load_after_edit(&folder, &["east"], || {
        folder.write("a.world.ron", with_map("shed"))
    });
    assert_eq!(tile(&mut play), Tile::new(1, 1));

    let moved = tmx(&["###", "##.", "###"], &[object("start", "", (2, 1), &[])]);
    let (mut play, warnings) =
        load_after_edit(&folder, &["east"], || folder.write("maps/shed.tmx", &moved));
    assert_eq!(tile(&mut play), Tile::new(2, 1));
    assert!(warnings.contains("is now solid"), "{warnings}");
}

#[test]
fn a_load_takes_up_the_characters_drawn_and_erased_since() {
    let drawn = |name| [object("character", name, (5, 1), &[])];
    let folder = game_with(&drawn("cy"), "");
    let (mut play, warnings) = load_after_edit(&folder, &[], || {
        folder.write("maps/yard.tmx", yard(&drawn("di")))
    });
    let board = play.app().world().resource::<Board>();
    assert_eq!(
        ["ada", "cy", "di"].map(|it| board.character(it).is_some()),
        [true, false, true]
    );
    assert!(warnings.contains("no longer has `cy`"), "{warnings}");
}

#[test]
fn an_open_choice_that_has_gained_an_option_is_put_again() {
    let ask = |more| {
        format!(
            r#"(name: "ask", actions: ["say Well?", (choice: [(text: "A", then: ["say A."]), {more}]), "say End."])"#
        )
    };
    let folder = game(&ask(""));
    let (mut play, warnings) = load_after_edit(&folder, &[], || {
        folder.write_events(&ask(r#"(text: "B", then: ["say B."])"#))
    });
    assert_eq!((&*play.line("2").text, &*warnings), ("B.\nEnd.", ""));
}

#[test]
fn a_part_of_a_save_that_is_edited_to_none_starts_afresh() {
    let folder = game("");
    let mut play = folder.play();
    play.line("walk to 3,2");
    let save = play.app().world().save_game().unwrap();
    let save = save.replace("checksum:", "// checksum:");
    for part in ["chance", "room", "spots", "press", "transition"] {
        let key = format!(r#""wayfarer.{part}": "#);
        let (before, rest) = save.split_once(&key).unwrap();
        let after = &rest[rest.find("\n        \"wayfarer.").unwrap()..];
        let edited = format!("{before}{key}None,{after}");
        play.app().world_mut().load_save(edited).unwrap();
        assert_eq!(play.line("take lamp").inventory, ["lamp"], "{part}");
    }
}

#[test]
fn a_load_takes_up_the_worlds_characters_but_keeps_what_scripts_did() {
    let stands = |play: &mut bevy_wayfarer::tools::Playthrough, who| {
        let board = play.app().world().resource::<Board>();
        board.character(who).map(|it| it.tile())
    };
    let folder = game(r#"(name: "shoo", trigger: Command(["shoo"]), actions: ["remove_npc bo"])"#);
    let in_yard = WORLD.replace(r#""hall", tile: (1, 1)"#, r#""yard", tile: (3, 1)"#);
    let (mut play, _) = load_after_edit(&folder, &[], || folder.write("a.world.ron", &in_yard));
    assert_eq!(stands(&mut play, "bo"), Some(Tile::new(3, 1)));

    let (mut play, _) = load_after_edit(&folder, &["shoo"], || {});
    assert_eq!(stands(&mut play, "bo"), None);

    let (mut play, _) = load_after_edit(&folder, &[], || {
        folder.write("a.world.ron", WORLD);
        folder.write(
            "maps/yard.tmx",
            yard(&[object("character", "bo", (5, 1), &[])]),
        );
    });
    assert_eq!(stands(&mut play, "bo"), None, "he is in the hall");
}

#[test]
fn a_character_in_a_new_wall_starts_afresh() {
    let folder =
        game(r#"(name: "call", trigger: Command(["call"]), actions: ["char_position ada,7,3"])"#);
    let (mut play, warnings) = load_after_edit(&folder, &["call"], || {
        let walled = yard(&[]).replace("2,1,2,2,2,2,2,1,2", "2,1,2,2,2,2,2,2,2");
        folder.write("maps/yard.tmx", walled)
    });
    let board = play.app().world().resource::<Board>();
    assert_eq!(board.character("ada").unwrap().tile(), Tile::new(7, 1));
    assert!(
        warnings.contains("where `ada` was, is now solid"),
        "{warnings}"
    );
}

#[test]
fn a_walk_ends_when_its_map_has_gone() {
    let events = r#"(name: "ask", trigger: Turn, once: true, actions: [(choice: [(text: "On")])])"#;
    let without_map = WORLD
        .replace(r#"map: "maps/yard.tmx","#, "")
        .replace("tile: (1, 4)", "")
        .replace("tile: (7, 4)", "");
    for world in [without_map.replace("\"yard\"", "\"court\""), without_map] {
        for line in ["take lamp", "east", "walk to 7,2", "interact 7,1"] {
            let folder = game(events);
            let (mut play, _) =
                load_after_edit(&folder, &[line], || folder.write("a.world.ron", &world));
            play.lines(&["1"]);
            assert!(
                play.lines(&["take key"]).inventory.contains(&"key".into()),
                "{line}"
            );
        }
    }
}
