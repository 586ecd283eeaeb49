//! Games whose app has disabled `TilesPlugin`.

use bevy_wayfarer::tools::{self, Playthrough};

use super::*;
use crate::folder::{self, PlayExt};

fn without_tiles(folder: &GameFolder) -> impl Fn(&mut App) + Sync {
    |app| {
        let plugins = WayfarerPlugins.build().disable::<TilesPlugin>();
        app.add_plugins((folder.assets(), plugins))
            .load_game("main.game.ron");
    }
}

const EVENTS: &str = r#"
    (name: "jump", trigger: Command(["jump"]), actions: ["set_money player,5", "teleport bank"]),
    (name: "ada", trigger: Talk("ada"), actions: ["random_encounter 1,rat", "say {money} coins.", "win"])"#;

#[test]
fn a_text_game_keeps_teleports_money_and_encounters() {
    let folder = GameFolder::new(folder::WORLD, EVENTS);
    let mut play = Playthrough::open(without_tiles(&folder)).unwrap().0;
    assert!(!play.app().is_plugin_added::<TilesPlugin>());
    assert!(!play.app().world().contains_resource::<Board>());
    let reply = play.lines(&["talk to nobody", "jump", "undo", "jump", "talk to ada"]);
    assert!(
        reply.text.contains("rat") && reply.text.contains("5 coins."),
        "{reply:?}"
    );
}

#[test]
fn a_text_game_is_checked_and_solved() {
    let world = r#"(rooms: {"quay": (), "bank": ()}, items: {"lamp": (location: "quay")},
        characters: {"ada": (location: "bank")}, monsters: {"rat": ()})"#;
    let folder = GameFolder::new(world, EVENTS);
    assert!(!tools::check(without_tiles(&folder)).has_errors());
    tools::Solver::default().assert_winnable(without_tiles(&folder));
}

#[test]
fn maps_and_their_words_are_errors_at_their_lines() {
    let folder = game(r#"(name: "a", trigger: Enter, actions: ["fade_out"])"#);
    let problems = tools::check(without_tiles(&folder));
    let found: Vec<_> = problems
        .iter()
        .map(|it| format!("{} {}", it.place.line(), it.code))
        .collect();
    for expected in ["4 no-maps", "6 no-maps", "1 unknown-action"] {
        assert!(found.iter().any(|it| it == expected), "{found:?}");
    }
}

#[test]
fn plugins_that_are_added_one_by_one_still_get_maps() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WorldPlugin, EventsPlugin, GamePlugin));
    assert!(app.is_plugin_added::<TilesPlugin>());
}
