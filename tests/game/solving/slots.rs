//! Phrases with slots.

use super::*;

fn on(phrase: &str, rest: &str) -> String {
    let name = phrase.replace(|it| !char::is_alphabetic(it), "");
    format!(r#"(name: "{name}", trigger: Command([{phrase:?}]), {rest})"#)
}

fn wins_if(phrase: &str, condition: &str) -> String {
    on(
        phrase,
        &format!(r#"conditions: [{condition:?}], actions: ["win"]"#),
    )
}

#[test]
fn a_thing_that_only_a_slot_needs_is_fetched() {
    for condition in ["{thing == 'leaf'}", "{thing != 'key'}"] {
        let rest = format!(r#"room: "hall", conditions: [{condition:?}], actions: ["win"]"#);
        let report = solve(HOUSE, &[&on("burn {thing}", &rest)]);
        assert_eq!(win(&report), "go east; take leaf; go west; burn leaf");
    }
}

#[test]
fn each_pair_of_things_is_tried() {
    let event = wins_if(
        "wrap {thing} in {other}",
        "{thing == 'key' and other == 'leaf'}",
    );
    assert_eq!(win(&solve(HOUSE, &[&event])), "go east; wrap key in leaf");
    let event = wins_if(
        "wrap {thing} in {other}",
        "{thing == other and has_item(thing)}",
    );
    assert!(win(&solve(HOUSE, &[&event])).starts_with("go east; take"));
}

#[test]
fn a_slot_can_spoil_a_game() {
    let eat = on("eat {thing}", r#"actions: ["move_item {thing},storage"]"#);
    let report = solve(HOUSE, &[&eat, WIN_IN_VAULT]);
    assert_eq!(dead_end(&report), "go east; eat key");
}

#[test]
fn a_few_values_stand_for_all_that_are_only_compared() {
    for (phrase, condition, solution) in [
        ("dial {number}", "{number == 4711}", "dial 4711"),
        ("dial {number}", "{number > 5 and number < 7}", "dial 6"),
        ("dial {number}", "{number < -20}", "dial -21"),
        ("say {words}", "{words == 'Open Sesame'}", "say Open Sesame"),
    ] {
        assert_eq!(
            win(&solve(ONE_ROOM, &[&wins_if(phrase, condition)])),
            solution
        );
    }
    let never = wins_if("dial {number}", "{number > 5 and number < 6}");
    let echo = on("say {words}", r#"actions: ["say You say {words}."]"#);
    assert_eq!(
        verdict(&solve(ONE_ROOM, &[&never, &echo])),
        (Some(false), true)
    );
}

#[test]
fn a_number_gets_past_a_phrase_that_spells_one_out() {
    let trap = on("dial six", r#"actions: ["lose"]"#);
    let report = solve(
        ONE_ROOM,
        &[&trap, &wins_if("dial {number}", "{number > 5}")],
    );
    assert_eq!(win(&report), "dial 7");
}

#[test]
fn a_value_that_is_used_otherwise_proves_nothing() {
    let world = r#"(nighttime: None, rooms: {"hall": ()}, items: {"key": ()})"#;
    for (phrase, rest) in [
        (
            "dial {number}",
            r#"conditions: ["{number * 7 == 7007}"], actions: ["win"]"#,
        ),
        (
            "dial {number}",
            r#"actions: ["say {1 / (number - 99 * 99)}", (if: ["has_item key"], then: ["win"])]"#,
        ),
        (
            "dial {number}",
            r#"conditions: ["variable_is number,==,77"], actions: ["win"]"#,
        ),
        (
            "say {words}",
            r#"conditions: ["{words == 'a-ha'}"], actions: ["win"]"#,
        ),
    ] {
        // The relaxed game would see that no one can have the key.
        let folder = GameFolder::new(world, &on(phrase, rest));
        let report = solve_with(solver().without(Reduction::Relaxed), |app| {
            folder.set_up(app)
        });
        assert_eq!(verdict(&report), (None, false), "{rest}");
        assert!(report.to_string().contains(phrase), "{report}");
    }
}

#[test]
fn a_value_that_is_kept_for_later_is_guessed() {
    let dial = on(
        "dial {number}",
        r#"actions: ["set_variable code,{number}"]"#,
    );
    let report = solve(ONE_ROOM, &[&dial, &wins_if("pull", "{code == 314}")]);
    assert_eq!(verdict(&report), (Some(true), false));
    assert_eq!(typed(&report.solution).unwrap(), "dial 314; pull");
}

#[test]
fn a_list_is_tried_in_each_order() {
    let world = r#"(nighttime: None, rooms: {"hall": ()}, items: {"ant": (location: "hall"), "bee": (location: "hall")})"#;
    let digit = "set_variable code,{(code * 10 + (if thing == 'ant' then 1 else 2)) % 100}";
    let take = on("take {thing}", &format!("actions: [{digit:?}]"));
    for (code, solution) in [(12, "take ant, bee"), (21, "take bee, ant")] {
        let judge = format!(
            r#"(name: "judge", trigger: Turn, actions: [(if: ["{{code == {code}}}"], then: ["win"], else: ["lose"])])"#
        );
        let solution = [solution, "take all"];
        assert!(solution.contains(&&*win(&solve(world, &[&take, &judge]))));
    }
}

#[test]
fn a_holder_is_brought_within_reach() {
    let world = HOUSE.replace(r#""leaf": ("#, r#""leaf": (behaviours: ["fuel"], "#);
    let folder = GameFolder::new(&world, "");
    let burn = wins_if("burn {self}", "in_room hall");
    folder.write(
        "a.events.ron",
        format!(r#"(behaviours: {{"fuel": (events: [{burn}])}})"#),
    );
    let report = solve_with(solver(), |app| folder.set_up(app));
    assert_eq!(win(&report), "go east; take leaf; go west; burn leaf");
}
