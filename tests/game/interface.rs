//! What a game asks a view to show: a HUD, menu rows, portraits, highlights and pictures.

use std::time::Duration;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::Highlight,
    game::{Corner, Interface, item_commands, menu_rows},
    prelude::*,
    tiles::{Colour, stage::ShownPicture},
    tools::Playthrough,
    world::rules,
};

use crate::folder::{GameFolder, PlayExt, WORLD};

fn game(interface: &str, events: &str) -> GameFolder {
    let folder = GameFolder::new(WORLD, events);
    let game = format!(
        r#"(title: "Test", seed: 1, files: ["a.world.ron", "a.events.ron"],
interface: ({interface}))"#
    );
    folder.write("main.game.ron", game);
    folder
}

fn on(command: &str, actions: &str) -> String {
    format!(r#"(name: "{command}", trigger: Command(["{command}"]), actions: [{actions}]),"#)
}

#[test]
fn the_hud_shows_present_values_while_its_conditions_hold() {
    let folder = game(
        r##"hud: [
            (text: "{count(coin)} coins"),
            (text: "Air", value: "{air}", max: "{air + 3}", if: ["{air > 0}"], colour: "#102030", corner: bottom_left),
        ]"##,
        &on("dive", r#""set_variable air,7", "add_to_stack coin,2""#),
    );
    let hud = |play: &mut Playthrough| {
        let world = play.app().world();
        let items = world.resource::<Interface>().hud(world).map(Result::unwrap);
        items
            .map(|(corner, it)| (corner, it.label, it.bar, it.colour))
            .collect::<Vec<_>>()
    };
    let mut play = folder.play();
    assert_eq!(
        hud(&mut play),
        [(Corner::TopRight, "3 coins".into(), None, None)]
    );
    play.lines(&["dive"]);
    let colour = Some(Colour([16, 32, 48, 255]));
    assert_eq!(
        hud(&mut play),
        [
            (Corner::TopRight, "5 coins".into(), None, None),
            (Corner::BottomLeft, "Air".into(), Some((7.0, 10.0)), colour),
        ]
    );
}

#[test]
fn a_bar_without_a_maximum_is_an_error() {
    assert_eq!(
        game(r#"hud: [(value: "{1}")]"#, "").check(),
        ["main.game.ron:2: a bar needs both `value` and `max`"]
    );
}

#[test]
fn a_hidden_score_is_told_neither_on_asking_nor_at_the_end() {
    let folder = game("show_score: false", &on("finish", r#""win Done.""#));
    let mut play = folder.play();
    assert!(!play.app().world().resource::<Interface>().shows_score());
    assert_eq!(play.lines(&["score"]).text, "This game keeps no score.");
    assert_eq!(play.lines(&["finish"]).text, "Done.");
}

#[test]
fn saving_and_undo_are_each_allowed_only_while_their_conditions_hold() {
    let folder = game(
        r#"can_save: ["in_room quay"], can_undo: ["not has_item key"]"#,
        "",
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["east", "save"]).text, "You cannot save here.");
    assert!(!folder.path().join("saves").exists());
    assert_eq!(play.lines(&["undo"]).room.unwrap(), "quay");

    let reply = play.lines(&["take key", "undo"]);
    assert_eq!(reply.text, "You cannot undo here.");
    assert_eq!(reply.inventory, ["coin", "key"]);
    assert_eq!(play.lines(&["save"]).text, "Saved as \"default\".");
    assert_eq!(play.lines(&["east", "load"]).room.unwrap(), "quay");
}

#[test]
fn a_menu_row_is_offered_while_it_could_start_and_takes_no_turn() {
    let folder = game(
        "",
        r#"(name: "chart", trigger: Menu(["Chart", "M"]), conditions: ["has_item key"], actions: ["say You are here."]),
           (name: "credits", trigger: Menu(["Credits"]), actions: ["say By us."]),"#,
    );
    let rows = |play: &mut Playthrough| {
        let rows = menu_rows(play.app().world()).into_iter();
        rows.map(|it| (it.line, it.shortcut)).collect::<Vec<_>>()
    };
    let mut play = folder.play();
    assert_eq!(rows(&mut play), [("Credits".into(), None)]);
    play.lines(&["take key"]);
    assert_eq!(
        rows(&mut play),
        [("Chart".into(), Some('M')), ("Credits".into(), None)]
    );
    let reply = play.lines(&["Chart"]);
    assert_eq!((&*reply.text, reply.turn), ("You are here.", 1));
}

#[test]
fn an_item_has_the_verbs_that_an_event_answers_for_it() {
    let events = ["use key", "rub key", "rub coin", "bite *"].map(|it| on(it, r#""say Yes.""#));
    let lines = |interface: &str| {
        let mut play = game(interface, &events.concat()).play();
        play.lines(&["take all"]);
        let world = play.app().world();
        ["key", "coin", "lamp"].map(|id| {
            let rows = item_commands(world, rules::thing(world, id).unwrap()).into_iter();
            rows.map(|it| it.line).collect::<Vec<_>>().join(", ")
        })
    };
    assert_eq!(lines(""), ["use key", "", ""]);
    assert_eq!(
        lines(r#"item_verbs: ["rub", "bite", "use"]"#),
        ["rub key, use key", "rub coin", ""]
    );
}

#[test]
fn a_line_has_its_portrait_and_highlights_even_after_a_load() {
    let line = r#""speak ada:cross,Née {*}{count(coin)} coins{/}, {#ff8000}now""#;
    let folder = game("", &on("begin", line));
    let [mut first, mut second] = [(); 2].map(|()| folder.app(Duration::from_millis(100)));
    first.world_mut().resource_mut::<Intents>().send("begin");
    (0..3).for_each(|_| first.update());
    let save = first.world().save_game().unwrap();
    second.world_mut().load_save(save).unwrap();
    second.update();

    let highlight = Highlight::new;
    let expected = [
        highlight(5..12, None),
        highlight(14..17, Some([255, 128, 0, 255])),
    ];
    for app in [first, second] {
        let shown = app.world().resource::<Dialogue>().current();
        let Some(Prompt::Line {
            speaker,
            text,
            highlights,
            portrait,
            ..
        }) = shown
        else {
            panic!("{shown:?}");
        };
        assert_eq!(
            [speaker.as_deref(), portrait.as_deref()],
            [Some("Ada"), Some("ada_cross")]
        );
        assert_eq!(
            (&text[..], &highlights[..]),
            ("Née 3 coins, now", &expected[..])
        );
    }
}

#[test]
fn pictures_stay_from_room_to_room_and_in_a_save_until_they_are_hidden() {
    let events = [
        on(
            "unveil",
            r#""show_picture sea", "show_picture ship,1,0", "show_picture sea,0,0.5""#,
        ),
        on("sink", r#""hide_picture ship""#),
        on("veil", r#""hide_picture""#),
        on("fumble", r#""show_picture sea", "add_to_stack coin,-9""#),
    ];
    let folder = game("", &events.concat());
    let mut play = folder.play();
    let mut pictures_after = |line: &str| {
        play.line(line);
        play.app().world().resource::<Stage>().pictures.clone()
    };
    let both = [
        ShownPicture::new("ship", 1.0, 0.0),
        ShownPicture::new("sea", 0.0, 0.5),
    ];
    for line in ["unveil", "east", "save"] {
        assert_eq!(pictures_after(line), both, "{line}");
    }
    assert_eq!(pictures_after("sink"), both[1..]);
    assert_eq!(pictures_after("load"), both);
    assert_eq!(pictures_after("veil"), []);
    assert_eq!(pictures_after("fumble"), [], "a failed event leaves none");
}
