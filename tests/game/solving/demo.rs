//! The demo, and copies of it with a fault planted in each.

use std::{fs, path::Path};

use bevy_wayfarer::tools::{self, SolveReport, TestMode};

use super::{solve_with, solver, typed, verdict};
use crate::folder::GameFolder;

/// Solves a copy of the demo, with each edit made in its file.
fn solve_edited(edits: &[(&str, &str, &str)]) -> SolveReport {
    let (demo, copy) = (Path::new("assets/demo"), GameFolder::with_files(&[]));
    for folder in ["", "events", "maps"] {
        for path in fs::read_dir(demo.join(folder))
            .unwrap()
            .map(|it| it.unwrap().path())
            .filter(|it| it.is_file())
        {
            copy.write(
                path.strip_prefix(demo).unwrap().to_str().unwrap(),
                fs::read(&path).unwrap(),
            );
        }
    }
    for (file, old, new) in edits {
        let text = fs::read_to_string(copy.path().join(file)).unwrap();
        assert_eq!(text.matches(old).count(), 1, "{old}");
        copy.write(file, text.replace(old, new));
    }
    solve_with(solver(), |app| copy.set_up(app))
}

#[test]
fn the_win_that_the_solver_found_replays() {
    let report = tools::test(
        crate::demo::set_up,
        &["assets/demo/win.transcript"],
        TestMode::Compare,
    )
    .unwrap();
    assert!(report.passed(), "{report}");
    assert!(
        include_str!("../../../assets/demo/win.transcript")
            .trim_end()
            .ends_with("won")
    );
}

#[test]
#[ignore = "slow unless optimised"]
fn it_can_be_won_and_has_no_dead_end() {
    solver().assert_winnable(crate::demo::set_up);
}

#[test]
#[ignore = "slow unless optimised"]
fn a_key_behind_its_own_door_is_reported() {
    let report = solve_edited(&[
        ("events/point.events.ron", r#""move_item key,player","#, ""),
        (
            "tidewick.world.ron",
            "key: 1),\n        \"glim\"",
            "key: 1, location: \"lantern\"),\n        \"glim\"",
        ),
    ]);
    assert_eq!(verdict(&report), (Some(false), true));
    assert_eq!(report.shut_doors[0].commands, ["open tower"]);
    assert!(report.unreached_items.contains(&"key".into()));
}

#[test]
#[ignore = "slow unless optimised"]
fn a_one_way_door_before_a_needed_item_is_reported() {
    let way_down = r#"doors: {"down": "point"},"#;
    let report = solve_edited(&[(
        "tidewick.world.ron",
        way_down,
        &format!(r#"{way_down} locked: {{"down": ()}},"#),
    )]);
    assert_eq!(verdict(&report), (Some(true), true));
    assert!(
        typed(&report.dead_end)
            .unwrap()
            .ends_with("open tower; go tower")
    );
}

#[test]
#[ignore = "slow unless optimised"]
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
    assert_eq!(verdict(&report), (Some(true), true));
    assert!(
        typed(&report.dead_end)
            .unwrap()
            .ends_with("talk to moth; 2")
    );
    assert!(
        report
            .to_string()
            .contains("`2 (Hand it over, thief!)`, seals it.")
    );
}
