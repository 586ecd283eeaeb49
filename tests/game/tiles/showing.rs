//! The world, as it shows on a map.

use bevy_wayfarer::{
    core::Heading::*,
    tiles::{Anchor, Scenery},
};

use super::*;
use crate::folder::PlayExt;

fn prop(app: &App, id: &str) -> Option<(i32, i32)> {
    let props = &app.world().resource::<Scenery>().props;
    props
        .iter()
        .find(|it| it.id == id)
        .map(|it| (it.tile.x, it.tile.y))
}

#[test]
fn a_locked_door_wants_its_key_and_leads_back_to_where_it_is() {
    at_each_rate(&game(""), |app| {
        let visit = |app: &mut App, x, y, taps: &[Heading]| {
            app.send(Intent::WalkTo(Tile::new(x, y)));
            app.run_for(2.0);
            taps.iter().for_each(|&heading| app.tap(heading));
            app.run_for(0.6);
            (app.room().to_owned(), app.tile_of("player"))
        };
        assert_eq!(visit(app, 4, 1, &[Up, Up]), ("yard".into(), (4, 1)));
        assert_eq!(prop(app, "key"), Some((1, 1)));
        visit(app, 1, 1, &[]);
        assert_eq!(prop(app, "key"), None, "a click on an item takes it");
        assert_eq!(visit(app, 4, 1, &[Up, Up]), ("hall".into(), (3, 2)));
        assert_eq!(visit(app, 3, 3, &[]), ("yard".into(), (4, 1)));
    });
}

#[test]
fn a_hidden_door_is_a_wall_until_it_is_revealed() {
    let mut app = game(r#"(name: "find", trigger: Called, actions: ["reveal_doors yard"])"#)
        .app(Duration::from_millis(50));
    app.tap(Left);
    assert_eq!((app.tile_of("player"), app.turn()), ((1, 2), 0));
    app.start("find");
    app.tap(Left);
    app.run_until(|app| app.room() == "shed" && app.board().map().is_none());
}

#[test]
fn a_door_may_lead_to_any_tile() {
    let folder = game_with(
        &[object(
            "door",
            "",
            (2, 2),
            &[("to", "yard"), ("x", "4"), ("y", "4"), ("facing", "up")],
        )],
        "",
    );
    let mut play = folder.play();
    play.lines(&["walk to 3,2"]);
    assert_eq!(
        play.app().tile_of("player"),
        (3, 2),
        "a path goes round a door"
    );
    play.lines(&["walk to 2,2"]);
    assert_eq!(
        (
            play.app().tile_of("player"),
            play.app().board().player().facing
        ),
        ((4, 4), Up)
    );
}

#[test]
fn a_dropped_item_stays_where_it_fell() {
    let folder = game("");
    let mut play = folder.play();
    play.lines(&["take key", "walk to 5,2", "drop key", "east", "west"]);
    assert_eq!(prop(play.app(), "key"), Some((5, 2)));
    assert!(
        !play.app().board().is_free(Tile::new(7, 4)),
        "the well blocks its tile"
    );
}

#[test]
fn steps_bring_on_the_night_and_a_lamp_lights_it() {
    let folder = game("");
    let mut play = folder.play();
    let light = |app: &App| {
        let scenery = app.world().resource::<Scenery>();
        (
            scenery.darkness > 0.0,
            scenery
                .lights
                .iter()
                .map(|it| it.at.clone())
                .collect::<Vec<_>>(),
        )
    };
    play.lines(&[
        "walk to 7,2",
        "walk to 1,2",
        "walk to 7,2",
        "walk to 1,2",
        "walk to 7,2",
    ]);
    assert_eq!(
        light(play.app()),
        (false, vec![Anchor::Tile(Tile::new(1, 4))])
    );
    play.lines(&["take lamp"]);
    assert_eq!(
        light(play.app()),
        (true, vec![Anchor::Character("player".into())])
    );
}

#[test]
fn a_monster_fights_only_from_the_next_tile() {
    let folder = game_with(
        &[object("monster", "rat", (6, 2), &[])],
        r#"(name: "rat", actions: ["summon rat"])"#,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["walk to 4,2"]).text, "");
    assert!(play.lines(&["walk to 5,2"]).text.contains("means you harm"));
    play.app().tap(Right);
    assert!(play.app().board().character("rat").is_none());
    assert!(rules::monster_ids(play.app().world()).is_empty() && rules::alive(play.app().world()));
}

#[test]
fn an_encounter_puts_a_monster_next_to_the_player() {
    let folder = game(
        r#"(name: "grass", trigger: Step, area: (x: 3, y: 2), actions: ["random_encounter 1,rat"])"#,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["walk to 3,2"]).text, "A rat hisses.");
    let rat = play.app().tile_of("rat");
    assert_eq!(Tile::from(rat).distance(Tile::new(3, 2)), 1);
    assert!(!play.lines(&["wait", "wait", "wait"]).alive);
}

#[test]
fn a_script_brings_on_the_night_until_the_clock_takes_over() {
    let folder =
        game(r#"(name: "dusk", trigger: Command(["doze"]), actions: ["set_daytime night"])"#);
    folder.write(
        "a.world.ron",
        WORLD.replace("nighttime: 30,", "nighttime: 2, night_length: 1,"),
    );
    let mut play = folder.play();
    let nights = [
        "doze", "save a", "restart", "load a", "wait", "wait", "wait",
    ]
    .map(|line| {
        play.lines(&[line]);
        play.app().world().resource::<Scenery>().darkness > 0.0
    });
    assert_eq!(nights, [true, true, false, true, true, true, false]);
}
