//! Variables that nothing reads, and text that is used as a number.

use super::*;

#[track_caller]
fn assert_lines(lines: &str, expected: &[Expected<'_>]) {
    assert_events(&format!(r#"(name: "a", actions: [{lines}])"#), expected);
}

#[test]
fn a_variable_that_nothing_reads_is_found_at_its_first_write() {
    for line in [
        "set_variable maxhp,9",
        "variable_math maxhp,+,8",
        "variable_math maxhp,*,max_hp",
        "copy_variable maxhp,max_hp",
        "random_integer maxhp,1,6",
        "clear_variable maxhp",
    ] {
        assert_lines(
            &format!(
                r#""set_variable max_hp,30", "{line}", "say {{max_hp}}", "round_variable maxhp""#
            ),
            &[(
                "unread-variable",
                &line[line.find("maxhp").unwrap()..],
                "did you mean `max_hp`?",
            )],
        );
    }
    assert_lines(
        r#""set_money bank,3""#,
        &[("unread-variable", "bank", "`money_bank`")],
    );
    for lines in [
        r#""set_variable a", (if: ["variable_set a"], then: [])"#,
        r#""set_variable a,1", "variable_math b,+,a", (choice: [(text: "{b}")])"#,
        r#""set_variable pause,1", "wait {pause}""#,
        r#""modify_money player,5""#,
        r#""set_variable in_scene", "wait 1", "clear_variable in_scene""#,
        r#""set_variable a,1", "say {a * 2}""#,
        r#""set_money bank,9", "transfer_money bank,3,player""#,
    ] {
        assert_lines(lines, &[]);
    }
}

#[test]
fn of_two_spellings_the_rarer_is_blamed() {
    let unread = ("unread-variable", "opne", "did you mean `open`?");
    let unset = ("unset-variable", "open}", "did you mean `opne`?");
    let (write, read) = (r#""set_variable opne","#, r#""say {open}","#);
    assert_lines(&[write, read, read].concat(), &[unread]);
    assert_lines(&[write, write, read].concat(), &[unset]);
    assert_lines(&[write, read].concat(), &[unread, unset]);
}

#[test]
fn rust_code_may_read_a_variable() {
    let events = r#"(name: "a", actions: ["set_variable level", "set_variable chest1", "set_variable chest2",
        "set_variable stake", "set_variable staek", "say {chest1}", "duel stake"])"#;
    let fields = r#"external: (actions: {"duel": (params: ["prize:variable"], sets: ["won"])})"#;
    assert_lints(
        &with_fields(fields, events),
        &[("unread-variable", "staek", "`stake`")],
    );

    let folder = GameFolder::new(WORLD, r#"(name: "a", actions: ["set_variable level"])"#);
    let problems = tools::check(|app| {
        folder.set_up(app);
        app.add_mentions([Mention::Reads("level".into())]);
    });
    assert_problems(&folder, &problems, &[]);
}

#[test]
fn a_variable_that_holds_no_number_is_found_where_one_is_needed() {
    for (step, at) in [
        (r#""variable_math hp,-,dmg""#, "dmg\""),
        (r#""variable_math hp,-,{dmg}""#, "dmg}\""),
        (r#""variable_math dmg,+,1""#, "dmg,+"),
        (r#""variable_math dmg,*,2""#, "dmg,*"),
        (r#""round_variable dmg""#, "dmg\""),
        (r#""random_integer hp,1,dmg""#, "dmg\""),
        (r#""modify_money player,dmg""#, "dmg\""),
        (r#""wait {dmg}""#, "dmg}\""),
        (r#""set_variable hp,{max(1, 2 * dmg)}""#, "dmg)"),
        (r#""say {dmg - 1}""#, "dmg -"),
        (r#"(if: ["variable_is dmg,<,hp"], then: [])"#, "dmg,<"),
    ] {
        for value in ["hp*2-1", "{hp}-{hp}", "lots", "true"] {
            let lines = format!(
                r#""set_variable hp,9", "set_variable dmg,{value}", {step}, "say {{hp}} {{dmg}}""#
            );
            assert_lines(
                &lines,
                &[("not-a-number", at, &format!("set to `{value}`"))],
            );
        }
    }
}

#[test]
fn a_formula_that_is_stored_as_text_is_found_though_the_variable_also_holds_numbers() {
    let with = |value: &str| {
        format!(
            r#""set_variable most,9", "set_variable hp,1", "set_variable hp,{value}",
            "variable_math hp,-,most", "say {{hp}}""#
        )
    };
    for value in ["most", "(most + 1) / 2", "{hp}+{most}"] {
        let at = format!("\"set_variable hp,{value}");
        assert_lines(&with(value), &[("not-a-number", &at, "one pair of braces")]);
    }
    for value in ["{most}", "2.5", "full", "{most} left", "-"] {
        assert_lines(&with(value), &[]);
    }
}

#[test]
fn text_may_be_compared_joined_and_ruled_out() {
    for lines in [
        r#""set_variable a,x", "set_variable b,y", (if: ["variable_is a,==,b"], then: [])"#,
        r#""set_variable a,x", "set_variable a,{a}y", "say {a}""#,
        r#""set_variable a", (if: ["{turn() >= if a then 5 else 6}", "{a or 1 < turn()}"], then: [])"#,
        r#""set_variable a,bank", "teleport {a}", "wait {if a == 'bank' then 1 + 1 else 2}""#,
        r#""set_variable a,x", "set_variable b,{a}", "say {a}+{b}""#,
        r#""set_variable a,x", "random_integer a,1,2", "wait {a}""#,
        r#"(if: ["not variable_set n,done"], then: ["variable_math n,+,1"]), "set_variable n,done""#,
    ] {
        assert_lines(lines, &[]);
    }
}

#[test]
fn a_variable_of_a_thing_may_be_read_through_a_parameter() {
    let events = r#"(name: "a", actions: ["set_variable lamp.lit", "set_variable spare", "call b,lamp"]),
        (name: "b", trigger: Called, params: ["what:item"], actions: ["say {what.lit}"])"#;
    assert_events(events, &[("unread-variable", "spare", "")]);
}

#[test]
fn a_whole_quotient_that_is_compared_with_a_fraction_is_found() {
    let event = |test| {
        format!(
            r#"(name: "e", actions: ["set_variable hp,3", "set_variable most,4", (if: ["{test}"], then: [])])"#
        )
    };
    assert_events(
        &event("{hp / most < 0.5}"),
        &[("doubtful-parameter", "hp / most", "1.0 * a / b")],
    );
    for test in [
        "{1.0 * hp / most < 0.5}",
        "{hp / most < 2}",
        "{hp / 4.0 < most - 0.5}",
    ] {
        assert_events(&event(test), &[]);
    }
    let folder = GameFolder::new(WORLD, "");
    let events = format!(
        r#"(variables: {{"hp": 7.5}}, events: [{}])"#,
        event("{hp / most < 0.5}")
    );
    folder.write("a.events.ron", events);
    assert_lints(&folder, &[]);
}
