use bevy_wayfarer::prelude::*;

use crate::folder::*;

/// Each action makes its condition true, which was false before.
#[test]
fn actions_change_what_conditions_see() {
    let pairs = [
        ("move_item key,player", "has_item key"),
        ("move_item key,box", "item_at key,box"),
        ("move_item box,player", "has_item key"),
        ("move_item key,storage", "item_at key,storage"),
        ("move_thing ada,quay", "thing_at ada,quay"),
        ("add_to_stack coin,4", "item_count coin,==,7"),
        ("set_worn hat,true", "is_worn hat"),
        ("set_open box,false", "not is_open box"),
        ("open_door quay,north", "door_open quay,north"),
        ("close_door quay,east", "not door_open quay,east"),
        ("reveal_doors quay", "door_open quay,down"),
        ("teleport bank", "visited bank"),
        ("set_dark bank,true", "is_dark"),
        ("teleport quay", "in_room quay"),
        ("set_dark quay,true\", \"set_light lamp,false", "is_dark"),
        ("summon rat", "in_fight"),
        ("banish rat", "not in_fight"),
        ("summon rat,cellar", "thing_at rat,cellar"),
        ("kill_monster rat", "not monster_alive rat"),
        ("add_score -20", "score_is <,0"),
        ("pass_turn", "turn_is ==,1"),
        ("set_daytime night", "daytime night"),
        ("win", "game_over"),
    ];
    let steps = pairs.map(|(action, condition)| {
        format!(
            r#"(if: ["{condition}"], then: ["say FAULT before {condition}"]), "{action}",
               (if: ["{condition}"], then: ["variable_math passed,+,1"], else: ["say FAULT after {condition}"]),"#
        )
    });
    let events = format!(
        r#"(name: "a", trigger: Command(["test"]), actions: [{}])"#,
        steps.concat()
    );
    let reply = GameFolder::new(WORLD, &events).play().lines(&["test"]);
    assert!(!reply.text.contains("FAULT"), "{}", reply.text);
    assert_eq!(
        (&reply.variables["passed"], reply.outcome),
        (&Value::Int(pairs.len() as i64), Some(Outcome::Won))
    );
}

#[test]
fn descriptions_change_by_script() {
    let actions = r#"["set_variable n,2", "describe_room quay,Fog, {n} fathoms deep.", "describe_thing lamp,A lamp gutters.", "look"]"#;
    let folder = GameFolder::new(
        WORLD,
        &format!(r#"(name: "a", trigger: Command(["test"]), actions: {actions})"#),
    );
    let text = folder.play().lines(&["test"]).text;
    assert!(
        text.starts_with("Fog, 2 fathoms deep.") && text.contains("A lamp gutters."),
        "{text}"
    );
}

#[test]
fn an_impossible_change_fails_its_event() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["pay"]), actions: ["add_to_stack coin,-4", "say paid"])"#,
    );
    let reply = folder.play().line("pay");
    assert_eq!(
        (&*reply.text, &*reply.problems[0].message),
        ("", "there cannot be -1 of `coin`")
    );
}

#[test]
fn round_variable_goes_each_way() {
    let lines = ["", ",down", ",up", ",truncate"]
        .map(|way| format!(r#""set_variable n,-2.6", "round_variable n{way}", "say {{n}}","#));
    let more = r#""set_variable n,2.6", "round_variable n,down", "say {n}", "set_variable n,2.1", "round_variable n,up", "say {n}""#;
    let events = format!(
        r#"(name: "a", trigger: Command(["round"]), actions: [{}{more}])"#,
        lines.concat()
    );
    let reply = GameFolder::new(WORLD, &events).play().lines(&["round"]);
    assert_eq!(reply.text, "-3\n-3\n-2\n-2\n2\n3");
}
