//! Items that are needed, and that the player can never get.

use super::*;

const ITEMS: &str = r#"(rooms: {"hall": ()}, items: {
    "bell": (wearable: true), "rope": (), "pelt": (count: 1), "anvil": (takable: false, location: "hall"),
    "sack": (container: true), "gem": (location: "sack"), "tray": (supporter: true, location: "hall"),
    "nut": (count: 1), "nuts": (stack: "nut", count: 3, location: "hall"),
})"#;

#[track_caller]
fn assert_needs(condition: &str, steps: &str, expected: &[Expected<'_>]) {
    let events = format!(
        r#"(name: "end", conditions: ["{condition}"], actions: ["win"]),
        (name: "b", trigger: Turn, actions: [{steps}])"#
    );
    assert_lints(&GameFolder::new(ITEMS, &events), expected);
}

#[test]
fn an_item_that_the_player_can_never_get_is_found() {
    for (condition, steps, at, words) in [
        ("has_item bell", "", "bell", "starts offstage"),
        (
            "not has_item bell",
            r#""move_item bell,storage""#,
            "bell",
            "starts offstage",
        ),
        ("{has_item(bell) or turn() < 0}", "", "bell", "`bell`"),
        ("is_worn bell", "", "bell", "`bell`"),
        ("item_at bell,tray", "", "bell", "`bell`"),
        (
            "item_count pelt,>=,2",
            r#""add_to_stack pelt,-2""#,
            "pelt",
            "`pelt`",
        ),
        ("has_item anvil", "", "anvil", "cannot be taken"),
        ("has_item gem", "", "gem", "what holds it"),
        (
            "has_item bell",
            r#"(if: ["has_item bell"], then: ["move_item bell,player"])"#,
            "bell",
            "has it already",
        ),
        (
            "has_item bell",
            r#"(if: ["has_item rope"], then: ["move_item bell,hall"]),
            (if: ["has_item bell"], then: ["move_item rope,player"])"#,
            "bell",
            "has it already",
        ),
        (
            "has_item bell",
            r#"(if: ["has_item rope"], then: ["move_item bell,player"])"#,
            "rope",
            "`rope`",
        ),
    ] {
        assert_needs(condition, steps, &[("unobtainable-item", at, words)]);
    }
}

#[test]
fn any_way_of_getting_an_item_will_do() {
    for (condition, steps) in [
        ("has_item bell", r#""move_item bell,player""#),
        ("has_item bell", r#""move_item bell,tray""#),
        (
            "has_item bell",
            r#""set_variable loot,bell", "move_item {loot},player""#,
        ),
        ("has_item bell", r#""open_shop bell:5""#),
        ("is_worn bell", r#""set_worn bell,true""#),
        (
            "has_item bell",
            r#"(if: ["has_item bell"], else: ["move_item bell,hall"])"#,
        ),
        (
            "has_item bell",
            r#"(if: ["has_item nut"], then: ["move_item bell,hall"])"#,
        ),
        ("item_count pelt,>=,2", r#""add_to_stack pelt,1""#),
        ("has_item gem", r#""move_item sack,hall""#),
        ("has_item anvil", r#""move_item anvil,tray""#),
        ("item_at anvil,hall", ""),
    ] {
        assert_needs(condition, steps, &[]);
    }
}

#[test]
fn a_missing_key_is_reported_once() {
    let world = WORLD.replace(r#"key: 1, location: "quay""#, "key: 1");
    let folder = GameFolder::new(
        &world,
        r#"(name: "a", conditions: ["has_item key"], actions: ["reveal_doors quay"])"#,
    );
    assert_lints(&folder, &[("no-key", "1)", "offstage")]);
}

#[test]
fn a_behaviour_that_nothing_holds_hands_over_no_key() {
    let folder = GameFolder::new(&WORLD.replace(r#"key: 1, location: "quay""#, "key: 1"), "");
    folder.write(
        "a.events.ron",
        r#"(behaviours: {"chest": (params: ["loot:item"], events: [
            (name: "open", trigger: Command(["pry {self}"]), actions: ["give_item {loot}"]),
        ])})"#,
    );
    assert_lints(&folder, &[("no-key", "1", "offstage")]);
}
