use bevy::prelude::*;
use wayfarer_world::{happenings::*, prelude::*};

use crate::{monsters::count, support::*};

fn with_bat(strength: f64) -> Game {
    Game::new(&caves(
        "",
        &format!(r#""bat": (spawns_in: ["cave"], spawn_prob: 1, strength: {strength})"#),
    ))
}

const TWO_BLOWS: &str = "north. attack bat. attack bat";

#[test]
fn the_player_wins_88_fights_in_100_against_half_strength() {
    let won = count(&mut with_bat(0.5), 1000, TWO_BLOWS, Game::alive);
    assert!(won.abs_diff(880) < 31, "{won} of 1000");
}

#[test]
fn the_weakest_always_loses_and_the_strongest_never() {
    assert_eq!(count(&mut with_bat(0.0), 100, TWO_BLOWS, Game::alive), 100);
    assert_eq!(count(&mut with_bat(1.2), 100, TWO_BLOWS, Game::alive), 0);
}

#[test]
fn a_weapon_helps_only_by_its_bonus() {
    let wins = |line| count(&mut with_bat(1.2), 20, line, Game::alive);
    assert_eq!(wins("north. attack bat with stick. g"), 0);
    assert_eq!(wins("take axe. north. attack bat with stick. g"), 0);
    assert_eq!(wins("take axe. north. attack bat with axe. g"), 20);
    assert_eq!(wins("take axe. north. attack bat. g"), 20);
}

#[test]
fn an_ignored_monster_warns_twice_and_then_the_game_is_over() {
    let mut game = with_bat(0.0);
    game.expect(&[
        ("north", "A cave.\nYou see a bat here.\nThe bat has seen you, and means you harm."),
        ("z", "Time passes.\nThe bat closes in. Fight now, or never."),
        ("z. z", "Time passes.\nThe bat waits no longer, and strikes you down.\nYou have died, with a score of 10."),
        ("attack bat", "The game is over."),
        ("score", "Your score is 10, on turn 3."),
    ]);
    assert_eq!(
        (game.alive(), rules::outcome(game.world())),
        (false, Some(Outcome::Lost))
    );
}

#[test]
fn score_and_inventory_cost_no_round() {
    let mut game = with_bat(0.0);
    game.play("north. score. i. score. i. attack bat");
    assert_eq!((game.alive(), game.turn()), (true, 2));
}

#[test]
fn a_wall_only_refuses_but_any_exit_is_death() {
    for (line, alive) in [
        ("west", true),
        ("south", false),
        ("east", false),
        ("back", false),
    ] {
        let mut game = with_bat(0.0);
        game.play("north");
        game.play(line);
        assert_eq!(
            (game.alive(), game.room(), game.turn()),
            (alive, "cave_1".into(), 2),
            "{line}"
        );
    }
}

#[test]
fn a_monster_kills_at_once_in_the_dark_but_the_fight_comes_before_nightfall() {
    let mut game = Game::new(&caves(
        "nighttime: 1,",
        r#""bat": (spawns_in: ["cave"], spawn_prob: 1)"#,
    ));
    game.play("drop lamp. north");
    assert!(game.alive());
    assert!(game.play("attack bat").contains("out of the dark"));
}

#[test]
fn only_monsters_in_the_room_act_and_all_of_them_do() {
    let active = r#"location: "cave_1", status: (active: true)"#;
    let mut game = Game::new(&caves(
        "",
        &format!(r#""bat": ({active}), "imp": ({active})"#),
    ));
    game.play("z. z. z. z");
    assert!(game.drain::<FightRound>().is_empty());
    game.play("north");
    let rounds: Vec<_> = game
        .drain::<FightRound>()
        .iter()
        .map(|it| (it.monster, it.round))
        .collect();
    assert_eq!(rounds, [(game.id("bat"), 0), (game.id("imp"), 0)]);
}

#[test]
fn a_monster_placed_active_starts_at_round_zero() {
    let mut game = Game::new(&caves(
        "",
        r#""bat": (location: "camp", strength: 2, status: (active: true))"#,
    ));
    let angry = "You strike at the bat, but to no effect.\nThe bat turns on you in a fury.";
    game.expect(&[("hit bat", angry), ("hit bat", angry)]);
    assert!(game.play("hit bat").contains("last chance"));
}

#[test]
fn another_rule_can_replace_the_plugin() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WorldPlugin));
    app.add_observer(
        |on: On<Attacked>, mut blows: Local<u32>, mut commands: Commands| {
            *blows += 1;
            let monster = on.monster;
            if *blows == 5 {
                commands.queue(move |world: &mut World| _ = rules::kill(world, monster));
            }
        },
    );
    let world = caves("", r#""bat": (spawns_in: ["cave"], spawn_prob: 1)"#);
    let mut game = Game::start(app, document(&world));
    game.play("north. hit bat. g. south. north. hit bat. g");
    assert_eq!(game.monsters(), ["bat"]);
    game.play("g");
    assert!(game.monsters().is_empty() && game.alive());
}
