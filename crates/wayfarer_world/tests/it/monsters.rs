//! Spawning, and each status.

use wayfarer_core::{prelude::*, save::Snapshot};
use wayfarer_world::prelude::*;

use crate::support::*;

const SURE: &str = r#"spawns_in: ["cave"], spawn_prob: 1"#;
const HARMLESS: &str = "status: (harmless: true)";

/// How many of `tries` seeds make `line` end in a state that passes `test`.
pub fn count(game: &mut Game, tries: u64, line: &str, test: impl Fn(&Game) -> bool) -> usize {
    let start = Snapshot::capture(game.world()).unwrap();
    let passes = |&seed: &u64| {
        start.restore(game.world_mut());
        game.insert_resource(Chance::seeded(seed));
        game.play(line);
        test(game)
    };
    (0..tries).filter(passes).count()
}

#[test]
fn spawning_needs_a_room_without_a_monster() {
    let mut game = Game::new(&caves(
        "",
        &format!(r#""toad": (location: "cave_1"), "bat": ({SURE})"#),
    ));
    game.play("north");
    assert_eq!(game.monsters(), ["toad"]);
    game.play("north");
    assert_eq!(game.monsters(), ["bat"]);
}

#[test]
fn spawning_follows_the_odds_in_definition_order() {
    let monsters = r#""owl": (spawns_in: ["_1"], spawn_prob: 0.3), "bat": (spawns_in: ["cave", "ave"], spawn_prob: 0.5)"#;
    let mut game = Game::new(&caves("", monsters));
    let owls = count(&mut game, 1000, "north", |game| game.monsters() == ["owl"]);
    let mut game = Game::new(&caves("", monsters));
    let bats = count(&mut game, 1000, "north", |game| game.monsters() == ["bat"]);
    assert!(
        owls.abs_diff(300) < 45 && bats.abs_diff(350) < 45,
        "{owls} owls, {bats} bats"
    );
}

#[test]
fn spawning_needs_its_pattern_in_the_rooms_id() {
    let mut game = Game::new(&caves(
        "",
        r#""bat": (spawns_in: ["AVE_2"], spawn_prob: 1)"#,
    ));
    game.play("look. north");
    assert!(game.monsters().is_empty());
    game.play("north");
    assert_eq!(game.monsters(), ["bat"]);
}

#[test]
fn spawning_needs_its_time_of_day() {
    for (time, expected) in [("day", [1, 0]), ("night", [0, 1]), ("always", [1, 1])] {
        let world = caves(
            "nighttime: 1,",
            &format!(r#""bat": ({SURE}, spawns_at: "{time}")"#),
        );
        let spawned = ["north", "z. z. north"].map(|line| {
            let mut game = Game::new(&world);
            game.play(line);
            game.monsters().len()
        });
        assert_eq!(spawned, expected, "{time}");
    }
}

#[test]
fn spawning_needs_the_monster_inactive() {
    let mut game = Game::new(&caves("", &format!(r#""bat": ({SURE}, {HARMLESS})"#)));
    game.play("north. north");
    assert_eq!(game.place_of("bat"), "cave_1");
}

#[test]
fn looking_rolls_a_spawn_and_beginning_does_not() {
    let mut game = Game::new(&caves("", r#""bat": (spawns_in: ["camp"], spawn_prob: 1)"#));
    assert!(game.monsters().is_empty());
    game.play("look");
    assert_eq!(game.monsters(), ["bat"]);
}

#[test]
fn a_placed_monster_ignores_attacks_and_has_one_location() {
    let mut game = Game::new(&caves(
        "",
        &format!(r#""bat": ({SURE}, location: "camp", ignore_text: "Zzz.")"#),
    ));
    game.expect(&[
        ("attack bat", "Zzz."),
        ("z. z. z", "Time passes.\nTime passes.\nTime passes."),
    ]);
    game.play("north");
    assert_eq!(game.place_of("bat"), "cave_1");
    assert_eq!(rules::monsters_in(game.world(), game.id("camp")).count(), 0);
}

#[test]
fn the_dead_do_not_spawn() {
    let mut game = Game::new(&caves(
        "",
        &format!(r#""bat": ({SURE}), "imp": ({SURE}, status: (alive: false))"#),
    ));
    game.play("north. attack bat. north. south");
    assert!(game.monsters().is_empty());
    assert_eq!(
        [game.place_of("bat"), game.place_of("imp")],
        ["cave_1", "storage"]
    );
}

#[test]
fn a_harmless_monster_never_fights_and_leaves_a_corpse_that_blocks_nothing() {
    let mut game = Game::new(&caves(
        "",
        &format!(r#""bat": ({SURE}, {HARMLESS}), "imp": ({SURE})"#),
    ));
    game.play("north. z. z. z. south. north");
    let state = game.world().get::<MonsterState>(game.id("bat"));
    assert!(matches!(state, Some(MonsterState::Active { round: 0, .. })));
    game.expect(&[
        ("attack bat", "Your blow lands, and the bat falls dead."),
        ("attack bat", "The bat is already dead."),
        ("attack lamp", "Attacking the lamp would get you nowhere."),
        ("take bat", "You can't take the bat."),
    ]);
    assert!(
        game.play("look")
            .contains("The bat lies dead here.\nYou see an imp here.")
    );
}

#[test]
fn a_single_encounter_never_fights_vanishes_and_may_come_straight_back() {
    let status = "status: (singleencounter: true)";
    let mut game = Game::new(&caves(
        "nighttime: 7,",
        &format!(r#""elf": ({SURE}, spawns_at: "day", {status})"#),
    ));
    game.play("north. z. z. z");
    game.expect(&[("attack elf", "The elf stays out of your reach.")]);
    game.play("look");
    assert_eq!(game.monsters(), ["elf"]);
    game.play("south. z. north");
    assert_eq!(
        (game.place_of("elf"), game.alive()),
        ("storage".into(), true)
    );
}

#[test]
fn a_trap_blocks_exits_while_it_lives() {
    let mut game = Game::new(&caves(
        "",
        &format!(r#""vine": ({SURE}, status: (trap: true))"#),
    ));
    game.play("north");
    assert!(
        game.play("south")
            .starts_with("The vine won't let you leave.")
    );
    game.play("attack vine. south");
    assert_eq!((game.room(), game.alive()), ("camp".into(), true));
}

#[test]
fn a_monster_has_one_id_and_any_name() {
    let troll = format!(r#""boss": ({SURE}, ID: "troll", name: "Cave Troll", takable: true)"#);
    let mut game = Game::new(&caves("", &troll));
    game.play("north. ATTACK cave TROLL. take troll");
    assert_eq!(game.inventory(), ["boss", "lamp", "stick"]);
}

#[test]
fn every_seed_is_honoured_zero_included() {
    let world = caves(
        "",
        r#""elf": (spawns_in: ["camp"], spawn_prob: 0.5, status: (singleencounter: true))"#,
    );
    let story = |seed| {
        let mut game = Game::new(&world);
        game.insert_resource(Chance::seeded(seed));
        game.play("l.".repeat(30).as_str())
    };
    assert_eq!(story(0), story(0));
    assert_ne!(story(0), story(1));
}
