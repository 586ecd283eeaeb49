//! Games with systems and observers of their own.

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    world::happenings::{Attacked, FightRound, Fleeing, Taken, TurnPassed},
};
use serde::{Deserialize, Serialize};

use super::{HOUSE, ONE_ROOM, reports::assumed, solve_with, solver, typed, verdict, win};
use crate::folder::GameFolder;

/// The ogre is harmless, since the rounds of a fight that nobody loses have no bound.
const ARENA: &str = r#"(nighttime: None, rooms: {"arena": ()}, items: {"rose": (location: "arena")},
    monsters: {"ogre": (location: "arena", strength: 9.0, status: (active: true, harmless: true))})"#;

fn without_fights(folder: &GameFolder, app: &mut App) {
    let plugins = WayfarerPlugins.build().disable::<FightPlugin>();
    app.add_plugins((folder.assets(), plugins))
        .load_game("main.game.ron");
}

#[test]
fn as_many_observers_in_place_of_the_fight_rule_are_noticed() {
    fn charm(_: On<Attacked>, mut commands: Commands) {
        commands.queue(|world: &mut World| {
            if rules::thing(world, "rose").is_some_and(|rose| rules::has_item(world, rose)) {
                rules::win(world, "");
            }
        });
    }

    let folder = GameFolder::new(ARENA, "");
    let report = solve_with(solver().max_states(50), |app| {
        without_fights(&folder, app);
        app.add_observer(charm)
            .add_observer(|_: On<FightRound>| {})
            .add_observer(|_: On<Fleeing>| {});
    });
    assert_eq!(win(&report), "take rose; attack ogre");
    assert_eq!(assumed(&report), ["own-code"]);
    assert!(report.assumptions[0].about.contains("::charm`"));
}

#[test]
fn a_fight_rule_of_the_games_own_may_do_anything() {
    let events =
        r#"(name: "end", conditions: ["variable_set charmed", "has_item rose"], actions: ["win"])"#;
    let folder = GameFolder::new(ARENA, events);
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_fight_rule(|_, _| false, |world, _| _ = rules::lose(world, ""))
            .add_fight_rule(
                |_, _| true,
                |world, _| world.resource_mut::<Variables>().set("charmed", true),
            );
    });
    assert_eq!(win(&report), "take rose; attack ogre");
    assert_eq!(assumed(&report), ["own-code"]);
}

#[test]
fn hit_points_that_a_cached_system_takes_are_decided() {
    #[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
    struct HitPoints(u8);

    fn strike(In(damage): In<u8>, world: &mut World) {
        world.resource_mut::<HitPoints>().0 -= damage;
        if world.resource::<HitPoints>().0 == 0 {
            rules::win(world, "");
        }
    }

    let folder = GameFolder::new(ARENA, "");
    let report = solve_with(solver().max_states(50), |app| {
        without_fights(&folder, app);
        app.insert_resource(HitPoints(4))
            .save_resource::<HitPoints>("hit_points")
            .add_observer(|_: On<Attacked>, mut commands: Commands| {
                commands.run_system_cached_with(strike, 2);
            });
    });
    assert_eq!(win(&report), "attack ogre; attack ogre");
}

#[test]
fn a_system_that_only_answers_play_is_decided() {
    fn reward(mut taken: MessageReader<Taken>, mut variables: ResMut<Variables>) {
        if taken.read().count() > 0 {
            variables.set("rich", Value::Bool(true));
        }
    }

    let folder = GameFolder::new(
        HOUSE,
        r#"(name: "a", room: "hall", trigger: Enter, conditions: ["variable_set rich"], actions: ["win"])"#,
    );
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_systems(Update, reward.after(WayfarerSystems::Turn));
    });
    assert_eq!(win(&report), "go east; take key; go west");

    let a_frame_late = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_systems(Update, reward.before(WayfarerSystems::Turn));
    });
    assert_ne!(a_frame_late.winnable, Some(false));
}

#[test]
fn a_system_that_acts_by_time_leaves_the_answer_unknown_unless_it_is_trusted() {
    fn rescue(time: Res<Time>, mut variables: ResMut<Variables>) {
        if time.elapsed_secs() > 1e6 {
            variables.set("rescued", Value::Bool(true));
        }
    }

    let folder = GameFolder::new(
        ONE_ROOM,
        r#"(name: "a", conditions: ["variable_set rescued"], actions: ["win"])"#,
    );
    let set_up = |app: &mut App| {
        folder.set_up(app);
        app.add_systems(Update, rescue);
    };
    let wary = solve_with(solver(), set_up);
    assert_eq!(verdict(&wary), (None, false));
    assert!(
        matches!(&wary.unknown[..], [reason] if reason.contains("::rescue` may change the game by time"))
    );

    let trusting = solve_with(solver().trust_own_code(), set_up);
    assert_eq!(verdict(&trusting), (Some(false), true));
    assert_eq!(assumed(&trusting), ["own-code", "trusted-code"]);
}

#[test]
fn an_observer_that_is_told_the_turn_makes_turns_count() {
    fn dawn(on: On<TurnPassed>, mut commands: Commands) {
        if on.turn == 3 {
            commands.queue(|world: &mut World| {
                rules::win(world, "");
            });
        }
    }

    let folder = GameFolder::new(ONE_ROOM, "");
    let report = solve_with(solver().max_states(30), |app| {
        folder.set_up(app);
        app.add_observer(dawn);
    });
    assert_eq!(typed(&report.solution).unwrap(), "wait; wait; wait");
}
