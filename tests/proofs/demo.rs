//! The demo, and copies of it with a fault planted in each.

#[path = "../../examples/demo/beam.rs"]
#[expect(dead_code, reason = "only the window draws the beam")]
mod beam;

use std::{fs, path::Path, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{SolveReport, Solver},
};

use crate::game::Files;

/// No test depends on how fast the machine is.
fn solver() -> Solver {
    Solver::new().max_time(Duration::MAX)
}

/// Solves a copy of the demo, with each edit made in its file.
fn solve_edited(edits: &[(&str, &str, &str)]) -> SolveReport {
    let (demo, mut copy) = (Path::new("assets/demo"), Files::new());
    let entries = ["", "events", "maps"].map(|it| fs::read_dir(demo.join(it)).unwrap());
    let paths = entries.into_iter().flatten().map(|it| it.unwrap().path());
    for path in paths {
        // A search needs no pictures.
        let Ok(mut text) = fs::read_to_string(&path) else {
            continue;
        };
        let name = path.strip_prefix(demo).unwrap();
        for (_, old, new) in edits.iter().filter(|(file, ..)| name == Path::new(file)) {
            assert_eq!(text.matches(old).count(), 1, "{old}");
            text = text.replace(old, new);
        }
        copy.write(name.to_str().unwrap(), text);
    }
    let report = solver().solve(|app| copy.set_up(app)).unwrap();
    assert!(report.complete, "{report}");
    report
}

fn dead_end(report: &SolveReport) -> String {
    assert_eq!(report.winnable, Some(true));
    report.dead_end.as_ref().unwrap().commands.join("; ")
}

#[test]
#[ignore = "needs an optimised build"]
fn it_can_be_won_and_has_no_dead_end() {
    solver().assert_winnable(|app| {
        app.add_plugins((AssetPlugin::default(), WayfarerPlugins, beam::plugin))
            .load_game("demo/main.game.ron");
    });
}

#[test]
#[ignore = "needs an optimised build"]
fn a_key_behind_its_own_door_is_reported() {
    let report = solve_edited(&[
        ("events/point.events.ron", r#""move_item key,player","#, ""),
        (
            "tidewick.world.ron",
            "key: 1),\n        \"glim\"",
            "key: 1, location: \"lantern\"),\n        \"glim\"",
        ),
    ]);
    assert_eq!(report.winnable, Some(false));
    assert_eq!(report.shut_doors[0].commands, ["open tower"]);
    assert!(report.unreached_items.contains(&"key".into()));
}

#[test]
#[ignore = "needs an optimised build"]
fn a_one_way_door_before_a_needed_item_is_reported() {
    let way_down = r#"doors: {"down": "point"},"#;
    let report = solve_edited(&[(
        "tidewick.world.ron",
        way_down,
        &format!(r#"{way_down} locked: {{"down": ()}},"#),
    )]);
    assert!(dead_end(&report).ends_with("open tower; go tower"));
}

#[test]
#[ignore = "needs an optimised build"]
fn a_choice_that_shuts_a_quest_is_reported() {
    let report = solve_edited(&[
        (
            "events/cave.events.ron",
            r#""emote dot,worry,0.7","#,
            r#""set_variable offended","#,
        ),
        (
            "events/cave.events.ron",
            r#"if: ["has_item lamp"]"#,
            r#"if: ["has_item lamp", "not variable_set offended"]"#,
        ),
    ]);
    assert!(dead_end(&report).ends_with("talk to moth; 2"));
    assert!(
        report
            .to_string()
            .contains("`2 (Hand it over, thief!)`, seals it.")
    );
}
