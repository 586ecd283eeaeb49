use std::time::Duration;

use bevy::prelude::*;
use proptest::prelude::*;
use wayfarer_core::{
    Diagnostics, internal::SnapshotInternals, prelude::*, save::Snapshot, testing::TestAppExt,
};
use wayfarer_world::{
    Closed, Dark, Shining, Stack, Visited, Worn, intercept, internal::stage, prelude::*,
};

use crate::{intercepting::with_phrases, parsing::seeded, support::*};

fn capture(game: &Game) -> Snapshot {
    Snapshot::capture(game.world()).unwrap()
}

fn saved_world(game: &Game) -> String {
    capture(game).to_ron().unwrap()["wayfarer.world"]
        .get_ron()
        .to_owned()
}

/// Saves one game as RON and loads that into another.
pub fn transfer(from: &Game, to: &mut Game) -> Diagnostics {
    let ron = capture(from).to_ron().unwrap();
    capture(to)
        .with_ron(&ron, &mut default())
        .unwrap()
        .restore(to.world_mut())
}

/// What the components say, which a restore must bring back as well as the ledger.
fn components(game: &Game) -> Vec<String> {
    let world = game.world();
    let describe = |(_, id, entity): (_, &Id, Entity)| {
        let it = world.entity(entity);
        let contents: Vec<_> = rules::contents(world, entity)
            .iter()
            .map(|&it| game.name(it))
            .collect();
        let exits = rules::exits(world, entity)
            .map(|(it, door)| (door.direction(), rules::is_open(world, it)));
        let marks = [
            it.contains::<Visited>(),
            it.contains::<Dark>(),
            it.contains::<Closed>(),
            it.contains::<Worn>(),
            it.contains::<Shining>(),
        ];
        let rest = (
            it.get::<Stack>().map(|it| it.count),
            it.get::<MonsterState>(),
            exits.collect::<Vec<_>>(),
        );
        let is_unused_pile = id.contains('#') && !it.contains::<Inside>();
        (!is_unused_pile).then(|| format!("{id} {contents:?} {marks:?} {rest:?}"))
    };
    let mut all: Vec<_> = world
        .resource::<Directory>()
        .iter()
        .filter_map(describe)
        .collect();
    all.sort();
    all
}

/// One frame, in which a line may be typed or a script may act.
fn step(game: &mut Game, step: &str) -> String {
    let [cellar, lamp, study] = ["cellar", "lamp", "study"].map(|id| game.id(id));
    let world = game.world_mut();
    match step {
        "!proceed" => _ = intercept::proceed(world),
        "!finish" => _ = intercept::finish(world),
        "!reveal" => _ = rules::reveal_doors(world, cellar),
        "!snuff" => _ = rules::set_shining(world, lamp, false),
        "!describe" => _ = rules::set_description(world, study, "Ashes."),
        "!teleport" => _ = rules::teleport(world, study),
        "!idle" => {}
        line => world.resource_mut::<Intents>().send(line),
    }
    game.update();
    game.said()
}

fn steps() -> impl Strategy<Value = Vec<&'static str>> {
    let all = "e|w|n|s|d|u|ne|sw|back|l|take all|drop all|take key|iron|brass|take lamp|drop it|g|open north|\
        open box|close box|open chest|take 2 coins|drop 1 coin|put 1 coin in bag|put bag in box|put box in bag|\
        put all in box|take all from box|hang cloak on hook|wear all|hit wolf|hint|yes|no|take|e. take all. w|\
        i. score. l|!proceed|!proceed|!finish|!reveal|!snuff|!describe|!teleport|!idle";
    prop::collection::vec(prop::sample::select(all.split('|').collect::<Vec<_>>()), 40)
}

fn busy_game() -> Game {
    let mut game = with_phrases(Game::new(MANOR), &["take ring", "drop lamp"]);
    game.set_frame_time(Duration::from_millis(100));
    game.insert_resource(TurnTimer(Duration::from_millis(250)));
    game
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The other game has a history of its own, which the load must wipe out.
    #[test]
    fn a_loaded_game_goes_on_as_the_saved_one(before in steps(), other in steps(), after in steps()) {
        let (mut game, mut loaded) = (busy_game(), busy_game());
        for (own, other) in before.iter().zip(other) {
            step(&mut game, own);
            step(&mut loaded, other);
        }
        prop_assert!(transfer(&game, &mut loaded).is_empty());
        prop_assert_eq!(components(&game), components(&loaded));
        for line in after {
            prop_assert_eq!(step(&mut game, line), step(&mut loaded, line));
        }
        prop_assert_eq!(saved_world(&game), saved_world(&loaded));
    }

    #[test]
    fn reloading_the_same_file_changes_nothing(before in steps()) {
        let mut game = busy_game();
        for line in before {
            step(&mut game, line);
        }
        let expected = (components(&game), saved_world(&game));
        let staged = stage(game.world_mut(), &[document(MANOR)], &mut default());
        prop_assert!(staged.commit(game.world_mut()).is_empty());
        prop_assert_eq!((components(&game), saved_world(&game)), expected);
    }
}

#[test]
fn a_save_holds_only_what_differs() {
    let mut game = Game::new(MANOR);
    game.play("east. open box. close box. take bag");
    let saved = saved_world(&game);
    assert!(saved.contains("bag") && saved.contains("yard"), "{saved}");
    assert!(
        ["box", "lamp", "study", "wolf"]
            .iter()
            .all(|id| !saved.contains(id)),
        "{saved}"
    );
}

#[test]
fn lines_that_change_nothing_are_the_same_progress() {
    let mut game = Game::new(MANOR);
    let before = capture(&game);
    game.play("i. score. take key");
    game.play("dance");
    assert!(capture(&game).same_progress(&before));
    game.play("z");
    assert!(!capture(&game).same_progress(&before));
}

#[test]
fn a_game_that_has_not_begun_can_be_restored_and_begun_again() {
    let mut game = Game {
        app: app(),
        opening: String::new(),
    };
    let staged = stage(game.world_mut(), &[document(MANOR)], &mut default());
    staged.commit(game.world_mut());
    let (unbegun, hall) = (capture(&game), game.id("hall"));
    let mut play = || {
        assert!(unbegun.restore(game.world_mut()).is_empty());
        assert_eq!(rules::player_room(game.world()), None);
        rules::begin(game.world_mut(), hall).unwrap();
        game.play("back. take all. e. ne. z. z. z. score")
    };
    assert_eq!(play(), play());
}

#[test]
fn a_tampered_save_is_mended_with_warnings() {
    let mut game = Game::new(MANOR);
    let mut ron = capture(&game).to_ron().unwrap();
    let tampered = r#"(progress: (
        things: {"lamp": (count: Some(0), worn: Some(true), state: Some(Dead))},
        arrivals: {(Item, "bag"): ["box", "bag", "wolf"], (Item, "box"): ["bag", "lamp", "lamp"], (Room, "hall"): ["hall"]},
    ), parser: (held: Some((verb: Some("take"), words: [], unfinished: [], is_rest: false,
        nouns: ((span: (start: 5, end: 9), referents: []), (span: (start: 0, end: 0), referents: []))))))"#;
    ron.insert(
        "wayfarer.world".into(),
        ron::value::RawValue::from_boxed_ron(tampered.into()).unwrap(),
    );
    let warnings = capture(&game)
        .with_ron(&ron, &mut default())
        .unwrap()
        .restore(game.world_mut());
    assert_eq!(warnings.len(), 4, "{warnings}");
    intercept::proceed(game.world_mut());
    game.play("take all. i");
    assert_eq!(
        [game.place_of("lamp"), game.place_of("wolf")],
        ["box", "storage"]
    );
}
