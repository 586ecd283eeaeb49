//! Games with words and state in Rust, supplied or not.

use bevy::prelude::*;
use bevy_wayfarer::{prelude::*, tools::Reduction};
use serde::{Deserialize, Serialize};

use super::{HOUSE, WIN_IN_VAULT, solve_with, solver, typed, verdict};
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
    let folder = GameFolder::new(r#"(nighttime: None, rooms: {"hall": ()})"#, RING_THRICE);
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
    let folder = GameFolder::new(r#"(nighttime: None, rooms: {"hall": ()})"#, RING_THRICE);
    let report = solve_with(solver(), |app| with_bell(&folder, app));
    assert_eq!(verdict(&report), (None, false));
    assert_eq!(
        report.unknown[0],
        "`ring` changes a resource or component that is not saved"
    );
}

#[test]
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
}

#[test]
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
        (verdict(&report), report.solution.is_some(), report.dead_end),
        ((None, false), true, None)
    );
    assert!(report.unknown[0].contains("does not supply `duel`"));
    assert_eq!(verdict(&declare("cosmetic: true")), (Some(true), true));
}
