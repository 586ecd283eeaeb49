//! Games with words and state in Rust, supplied or not.

use std::any::type_name;

use bevy::prelude::*;
use bevy_wayfarer::{events::Trigger, prelude::*, tools::Reduction};
use serde::{Deserialize, Serialize};

use super::{
    HOUSE, ONE_ROOM, WIN_IN_VAULT, reports::assumed, solve_with, solver, typed, verdict, win,
};
use crate::folder::GameFolder;

const RING_THRICE: &str = r#"
    (name: "ring", trigger: Command(["ring"]), actions: ["ring"]),
    (name: "open", conditions: ["rung_thrice"], actions: ["win"])"#;

#[derive(Resource, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Rings(u8);

#[derive(Params)]
struct Nothing;

fn with_bell(folder: &GameFolder, app: &mut App) {
    folder.set_up(app);
    app.init_resource::<Rings>()
        .add_action_system("ring", |_: InRef<Nothing>, mut rings: ResMut<Rings>| {
            rings.0 = (rings.0 + 1).min(3)
        })
        .add_condition_system("rung_thrice", |_: InRef<Nothing>, rings: Res<Rings>| {
            rings.0 == 3
        });
}

#[test]
fn an_action_whose_state_is_saved_takes_part() {
    let folder = GameFolder::new(ONE_ROOM, RING_THRICE);
    let report = solve_with(solver(), |app| {
        with_bell(&folder, app.save_resource::<Rings>("rings"))
    });
    assert_eq!(
        (typed(&report.solution).unwrap(), report.complete),
        ("ring; ring; ring".into(), true)
    );
}

#[test]
fn one_whose_state_is_not_saved_leaves_the_answer_unknown() {
    let folder = GameFolder::new(ONE_ROOM, RING_THRICE);
    let report = solve_with(solver(), |app| with_bell(&folder, app));
    assert_eq!(verdict(&report), (None, false));
    assert_eq!(
        report.unknown,
        [format!(
            "`{}` changes in play, and is not saved",
            type_name::<Rings>()
        )]
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn state_that_no_rule_reads_can_be_ignored_and_reductions_asked_for() {
    let folder = GameFolder::new(
        HOUSE,
        &format!(r#"{WIN_IN_VAULT}, (name: "a", trigger: Command(["ring"]), actions: ["ring"])"#),
    );
    let wary = solve_with(solver().ignore::<Rings>(), |app| with_bell(&folder, app));
    let trusting = solve_with(solver().ignore::<Rings>().with(Reduction::Items), |app| {
        with_bell(&folder, app)
    });
    assert!(wary.complete && trusting.complete && trusting.states < wary.states);
    assert_eq!(assumed(&wary), ["own-code", "ignored-types"]);
    assert_eq!(
        assumed(&trusting),
        ["own-code", "ignored-types", "forced-reduction"]
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn a_verb_of_the_games_own_is_tried_on_things_that_no_script_names() {
    let folder = GameFolder::new(HOUSE, "");
    let crumble = |In(deed): In<Deed>, world: &mut World| {
        let is_leaf = deed.object.thing() == rules::thing(world, "leaf");
        if is_leaf && rules::player_room(world) == rules::room(world, "hall") {
            rules::win(world, "");
        }
    };
    let set_up = |verb: Verb| {
        let folder = &folder;
        move |app: &mut App| {
            folder.set_up(app);
            app.add_verb(verb.clone(), crumble);
        }
    };
    let verb = Verb::new("crumble", "crumble {thing}");
    let report = solve_with(solver(), set_up(verb.clone()));
    assert_eq!(
        (typed(&report.solution).unwrap(), report.complete),
        ("go east; take leaf; go west; crumble leaf".into(), true)
    );
    assert_eq!(
        verdict(&solve_with(solver(), set_up(verb.any_words()))),
        (Some(true), false)
    );
}

#[test]
fn an_external_that_nobody_supplies_is_not_trusted_unless_it_is_cosmetic() {
    let folder = GameFolder::new(
        HOUSE,
        r#"(name: "a", room: "vault", trigger: Enter, actions: ["duel", "win"])"#,
    );
    let declare = |declaration: &str| {
        let game = format!(
            r#"(files: ["a.world.ron", "a.events.ron"], external: (actions: {{"duel": ({declaration})}}))"#
        );
        folder.write("main.game.ron", game);
        solve_with(solver(), |app| folder.set_up(app))
    };
    let report = declare("");
    assert_eq!(
        (
            verdict(&report),
            typed(&report.solution),
            typed(&report.dead_end)
        ),
        ((None, false), None, None)
    );
    assert!(typed(&report.unproved_win).unwrap().ends_with("go north"));
    assert!(report.unknown[0].contains("does not supply `duel`"));
    assert_eq!(verdict(&declare("cosmetic: true")), (Some(true), true));
}

#[derive(Params)]
struct Thunder;

impl Trigger for Thunder {}

const WIN_BY_THUNDER: &str = r#"(name: "storm", trigger: Thunder, actions: ["win"])"#;

#[test]
fn a_trigger_that_the_search_never_sees_fire_leaves_the_answer_unknown() {
    let folder = GameFolder::new(ONE_ROOM, WIN_BY_THUNDER);
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_trigger::<Thunder>("Thunder");
    });
    assert_eq!(verdict(&report), (None, false));
    assert_eq!(
        report.unknown,
        ["the trigger `thunder` has no footprint, so it may fire at any time"]
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn a_trigger_that_play_fires_wins_the_game() {
    let folder = GameFolder::new(HOUSE, WIN_BY_THUNDER);
    let rumble = |on: On<happenings::Dropped>, mut commands: Commands| {
        let dropped = on.thing;
        commands.queue(move |world: &mut World| {
            EventEngine::fire(world, |_: &Thunder, world| {
                rules::thing(world, "leaf") == Some(dropped)
            });
        });
    };
    let set_up = |app: &mut App| {
        folder.set_up(app);
        app.add_trigger::<Thunder>("Thunder").add_observer(rumble);
    };
    assert_eq!(verdict(&solve_with(solver(), set_up)), (Some(true), false));
    assert_eq!(
        win(&solve_with(solver().trust_own_code(), set_up)),
        "go east; take leaf; drop leaf"
    );
}

#[test]
fn a_library_word_without_a_footprint_may_read_anything() {
    let folder = GameFolder::new(
        HOUSE,
        r#"(name: "a", conditions: ["holds_leaf"], actions: ["win"])"#,
    );
    let holds_leaf = |_: InRef<Nothing>, world: &World| {
        rules::thing(world, "leaf").is_some_and(|leaf| rules::has_item(world, leaf))
    };
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_builtins(|app| {
            app.add_condition_system("holds_leaf", holds_leaf);
        });
    });
    assert_eq!(win(&report), "go east; take leaf");
    assert!(
        report.assumptions[0]
            .about
            .ends_with("the word `holds_leaf`")
    );
}

#[test]
fn an_action_may_run_a_cached_system() {
    fn ring(In(times): In<u8>, mut rings: ResMut<Rings>) {
        rings.0 = (rings.0 + times).min(3);
    }

    let folder = GameFolder::new(
        ONE_ROOM,
        &RING_THRICE.replace(r#"actions: ["ring"]"#, r#"actions: ["peal"]"#),
    );
    let report = solve_with(solver(), |app| {
        with_bell(&folder, app.save_resource::<Rings>("rings"));
        app.add_action_system("peal", |_: InRef<Nothing>, mut commands: Commands| {
            commands.run_system_cached_with(ring, 2);
        });
    });
    assert_eq!(win(&report), "ring; ring");
}

#[test]
fn a_condition_that_reads_the_turn_makes_turns_count() {
    let folder = GameFolder::new(
        ONE_ROOM,
        r#"(name: "a", trigger: Command(["leave"]), conditions: ["is_late"], actions: ["win"])"#,
    );
    let report = solve_with(solver().max_states(30), |app| {
        folder.set_up(app);
        app.add_condition_system("is_late", |_: InRef<Nothing>, world: &World| {
            rules::turn(world) >= 3
        });
    });
    assert_eq!(verdict(&report), (Some(true), false));
    assert_eq!(typed(&report.solution).unwrap(), "wait; wait; wait; leave");
    assert_eq!(
        report.unknown.last().unwrap(),
        "the game's own code reads the turn, so no two turns are alike"
    );
}
