//! Random games, saved on a random frame and loaded into a fresh app.

use std::time::Duration;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Narration, NarrationKind},
    prelude::*,
    world::happenings::*,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::folder::GameFolder;

const FRAME: Duration = Duration::from_millis(100);

fn world() -> impl Strategy<Value = String> {
    let room = (0..4, 0..4, prop::bool::weighted(0.2), any::<bool>());
    (vec(room, 4), vec(0..4, 3), 0.0..0.3, 3..30).prop_map(|(rooms, homes, spawn_prob, nighttime)| {
        let rooms = rooms.iter().enumerate().map(|(n, (north, east, dark, closed))| {
            format!(
                r#""r{n}": (description: "Room {n}.", hint: "Hm.", dark: {dark}, doors: {{"north": "r{north}", "east": "r{east}"}},
                   locked: {{"east": (closed: {closed}, key: 1)}}),"#
            )
        });
        format!(
            r#"(nighttime: {nighttime}, night_length: 4, rooms: {{ {} }},
                items: {{"key": (key: 1, location: "r{}"), "lamp": (location: "player"), "box": (container: true, location: "r{}"),
                         "coin": (count: 5, location: "r{}")}},
                monsters: {{"rat": (strength: 0.3, spawns_in: ["r"], spawn_prob: {spawn_prob:?}),
                            "bat": (spawns_in: ["r"], spawn_prob: 0.3, status: (singleencounter: true))}})"#,
            rooms.collect::<String>(),
            homes[0],
            homes[1],
            homes[2],
        )
    })
}

fn events() -> impl Strategy<Value = String> {
    let step = select(
        &[
            r#""wait 0.25""#,
            r#""wait 0.45""#,
            r#""dialog Hello""#,
            r#""lock_controls""#,
            r#""proceed""#,
            r#""call sub""#,
            r#""teleport r2""#,
            r#""move_item key,player""#,
            r#""add_to_stack coin,2""#,
            r#""random_integer n,0,3", "say {n}""#,
            r#"(if: ["chance 0.5"], then: ["add_score 1"], else: ["set_dark r1,true"])"#,
            r#"(choice: [(text: "A", then: ["say a"]), (text: "B", if: ["has_item key"], then: ["wait 0.2"])])"#,
            r#"(parallel: [["wait 0.3", "say left"], ["call sub"]])"#,
        ][..],
    );
    let head = select(
        &[
            r#"trigger: Turn, conditions: ["chance 0.3"]"#,
            r#"trigger: Enter, room: "r1""#,
            r#"trigger: Enter, room: "r2", once: true"#,
            r#"trigger: Command(["north", "take *"])"#,
            r#"conditions: ["has_item key"]"#,
            r#"trigger: While, background: true, conditions: ["variable_is n,==,1"]"#,
        ][..],
    );
    vec((head, vec(step, 1..5)), 1..5).prop_map(|events| {
        let events = events.iter().enumerate().map(|(n, (head, steps))| {
            format!(r#"(name: "e{n}", {head}, actions: [{}]),"#, steps.join(","))
        });
        events.collect::<String>()
            + r#"(name: "sub", trigger: Called, actions: ["wait 0.15", "variable_math n,+,1"])"#
    })
}

fn intent() -> impl Strategy<Value = Option<Intent>> {
    let lines = [
        "north",
        "east",
        "back",
        "take all",
        "drop 2 coins",
        "put it in box",
        "open east",
        "attack rat",
        "look. north. take key",
        "again",
        "hint",
        "yes",
    ];
    prop::option::of(prop_oneof![
        3 => select(lines.to_vec()).prop_map(Intent::from),
        1 => Just(Intent::Confirm),
        1 => (0..2_usize).prop_map(Intent::Choose),
    ])
}

fn drain<M: Message + std::fmt::Debug>(app: &mut App) -> usize {
    app.world_mut()
        .resource_mut::<Messages<M>>()
        .drain()
        .count()
}

/// What a frame said and announced. A load shows the open line of dialogue again, so that is left
/// to the comparison of the saves.
fn frame(app: &mut App, intent: &Option<Intent>) -> (Vec<String>, [usize; 6], String) {
    intent.iter().for_each(|intent| {
        app.world_mut()
            .resource_mut::<Intents>()
            .send(intent.clone())
    });
    app.update();
    let mut narration = app.world_mut().resource_mut::<Messages<Narration>>();
    let said = (narration.drain())
        .filter(|it| it.kind != NarrationKind::Dialogue)
        .map(|it| it.text)
        .collect();
    let announced = [
        drain::<Entered>,
        drain::<ThingMoved>,
        drain::<MonsterSpawned>,
        drain::<TurnPassed>,
        drain::<EventStarted>,
        drain::<EventEnded>,
    ];
    (
        said,
        announced.map(|drain| drain(app)),
        app.world().save_game().unwrap(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    #[ignore = "needs an optimised build"]
    fn a_game_saved_on_any_frame_goes_on_exactly_as_it_would_have(
        world in world(),
        events in events(),
        intents in vec(intent(), 70),
        save_at in 1..45_usize,
    ) {
        let folder = GameFolder::new(&world, &events);
        let mut original = folder.app(FRAME);
        let frames: Vec<_> = intents.iter().map(|intent| frame(&mut original, intent)).collect();

        let mut loaded = folder.app(FRAME);
        frame(&mut loaded, &None);
        prop_assert!(loaded.world_mut().load_save(&frames[save_at - 1].2).unwrap().is_empty());
        drain::<EventEnded>(&mut loaded);
        for at in save_at..intents.len() {
            prop_assert_eq!(&frame(&mut loaded, &intents[at]), &frames[at], "frame {}", at);
        }
    }
}
