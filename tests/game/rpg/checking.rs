//! What `check` says of RPG files, and of the lines that name their parts.

use bevy_wayfarer::{core::Severity, tools};

use super::{edit, game, set_up};
use crate::folder::GameFolder;

/// Each error as `file:line:column: message`.
fn errors(folder: &GameFolder) -> Vec<String> {
    let problems = tools::check(set_up(folder)).into_iter();
    problems
        .filter(|it| it.severity == Severity::Error)
        .map(|it| format!("{}: {}", it.place, it.message))
        .collect()
}

#[test]
fn a_fault_in_an_rpg_file_is_one_error_at_its_place() {
    #[rustfmt::skip]
    let faults = [
        (r#""bob": (stats"#, r#""bob": (level: 4, stats"#, "6:24: this is above `max_level`"),
        (r#"["ann"], pause_seconds"#, r#"["anne"], pause_seconds"#, "2:13: there is no actor `anne` in the RPG files"),
        (r#""blast": 1"#, r#""blasst": 1"#, "5:26: there is no skill `blasst` in the RPG files"),
        (r#""hp": 6,"#, r#""hp": 6, "luck": 1,"#, "6:34: there is no stat `luck` in the RPG files"),
        (r#""hp": 6,"#, "", "6:24: `bob` needs an `hp` above 0 among its `stats`"),
        ("cost: 3", "costs: 3", "10:19: unknown field `costs`"),
        ("hurt {target},4", "hurt target,4", "10:57: there is no actor or foe `target` in the RPG files"),
        ("{target},asleep", "{target},aslep", "11:45: there is no status `aslep` in the RPG files"),
        ("turns: 2, skips", "turns: 0, skips", "15:34: a status lasts at least 1 turn; without `turns`, it lasts until it is cured"),
        (r#""fang": (price"#, r#""tooth": (price"#, "18:9: there is no item `tooth`"),
        (r#"30, slot: "weapon""#, r#"30, slot: "hand""#, "20:36: there is no slot `hand` in the RPG files"),
        (r#""fang": 1,"#, r#""fang": 1.5,"#, "23:93: expected a number from 0 to 1, found `1.5`"),
        (r#""imp":"#, r#""bob":"#, "27:9: the id `bob` is taken, so no other actor or foe can have it"),
        (r#"skill: "split""#, r#"skill: "spit""#, "27:65: there is no skill `spit` in the RPG files"),
        (r#"["rat", "rat"]"#, r#"["rat", "bat"]"#, "30:32: there is no foe `bat` in the RPG files"),
        ("price - discount", "price - ", "39:66: expected a value, but the expression ends"),
    ];
    let folder = game(r#""battle rat""#);
    for (old, new, error) in faults {
        edit(&folder, old, new);
        assert_eq!(errors(&folder), [format!("a.rpg.ron:{error}")]);
    }
}

#[test]
fn a_line_is_checked_against_the_rpg_files() {
    let folder = game(
        r#"
"battle bat",
"set_quest hunt,begin",
"equip bob,sword",
"shop stal",
"join_party rat""#,
    );
    assert_eq!(
        errors(&folder),
        [
            "a.events.ron:3:9: there is no battle `bat` in the RPG files",
            "a.events.ron:4:17: there is no stage of `hunt` called `begin` in the RPG files",
            "a.events.ron:5:2: `sword` is not for `bob`",
            "a.events.ron:6:7: there is no shop `stal` in the RPG files",
            "a.events.ron:7:13: there is no actor `rat` in the RPG files",
        ]
    );
}

#[test]
fn a_ware_without_a_price_is_not_suggested_in_place_of_itself() {
    let folder = game(r#""shop stall""#);
    edit(&folder, r#"["potion", "sword"]"#, r#"["potion", "club"]"#);
    let mut problems = tools::check(set_up(&folder)).into_iter();
    let error = problems.find(|it| it.severity == Severity::Error).unwrap();
    assert_eq!(error.place.to_string(), "a.rpg.ron:39:41");
    assert!(!error.summary().contains("did you mean `club`"), "{error}");
}
