use std::collections::BTreeSet;

use wayfarer_events::prelude::*;

use crate::stage::*;

fn value_after(lines: &[&str]) -> Result<Option<Value>, String> {
    let mut stage = Stage::empty();
    for line in lines {
        stage
            .world_mut()
            .execute_line(line)
            .map_err(|error| error.to_string())?;
    }
    Ok(stage.get("x"))
}

#[test]
fn a_literal_takes_the_type_that_it_reads_as() {
    for (text, value) in [
        ("", Value::Bool(true)),
        ("False", false.into()),
        ("-12", Value::Int(-12)),
        ("1.5", 1.5.into()),
        ("1e3", 1000.0.into()),
        ("inf", "inf".into()),
        ("3rd", "3rd".into()),
        ("-", "-".into()),
        ("Hello, World", "Hello, World".into()),
        ("{y}", Value::Int(0)),
        ("{{{y}}}", "{0}".into()),
    ] {
        assert_eq!(
            value_after(&[&format!("set_variable X,{text}")]),
            Ok(Some(value))
        );
    }
    assert!(
        value_after(&["set_variable x,99999999999999999999"])
            .unwrap_err()
            .contains("too large")
    );
}

#[test]
fn arithmetic_keeps_whole_numbers_whole() {
    for (start, math, result) in [
        ("7", "/,2", Value::Int(3)),
        ("-7", "/,2", Value::Int(-3)),
        ("7", "%,4", Value::Int(3)),
        ("7", "/,2.0", 3.5.into()),
        ("0.5", "*,3", 1.5.into()),
        ("7", "-,x", Value::Int(0)),
        ("7", "+,unset", Value::Int(7)),
        ("-9223372036854775808", "%,-1", Value::Int(0)),
    ] {
        let lines = [
            format!("set_variable x,{start}"),
            format!("variable_math x,{math}"),
        ];
        assert_eq!(
            value_after(&[&lines[0], &lines[1]]),
            Ok(Some(result)),
            "{lines:?}"
        );
    }
    assert_eq!(
        value_after(&["variable_math x,-,1"]),
        Ok(Some(Value::Int(-1)))
    );
}

#[test]
fn bad_arithmetic_and_bad_waits_fail_their_event() {
    for (start, line, cause) in [
        ("9223372036854775807", "variable_math x,+,1", "overflow"),
        ("-9223372036854775808", "variable_math x,/,-1", "overflow"),
        ("1e308", "variable_math x,*,10", "overflow"),
        ("1", "variable_math x,/,0", "division by zero"),
        ("1.5", "variable_math x,%,0", "division by zero"),
        ("many", "variable_math x,+,1", "`many` is not a number"),
        ("5", "random_integer x,x,1", "the lower first"),
        ("-1", "wait {x}", "can be waited"),
        ("1", "wait -1", "can be waited"),
        ("1", "wait NaN", "can be waited"),
        ("1", "wait inf", "can be waited"),
    ] {
        let mut stage = Stage::running(&format!(r#""set_variable x,{start}", "{line}", "say no""#));
        assert_eq!(stage.frames(1), NOTHING);
        assert!(stage.take_problems()[0].contains(cause), "{line}");
        assert_eq!(
            Ok(stage.get("x")),
            value_after(&[&format!("set_variable x,{start}")])
        );
    }
}

#[test]
fn conditions_compare_by_value() {
    let holding = [
        "variable_set one",
        "variable_set one,1.0",
        "variable_set name,Ada",
        "variable_set off,false",
        "variable_set zero",
        "variable_is one,<,1.5",
        "variable_is one,>=,one",
        "variable_is unset,==,0",
        "variable_is name,!=,one",
        "variable_is name,==,name",
        "variable_is one,<=,1",
        "variable_is one,>,unset",
    ];
    let failing = [
        "variable_set unset",
        "variable_set off",
        "variable_set name,ada",
        "variable_is one,!=,1",
        "variable_is one,>,1",
    ];
    let mut stage = Stage::running(
        &[&holding[..], &failing]
            .concat()
            .iter()
            .map(|line| format!(r#"(if: ["{line}"], then: ["say {line}"]),"#))
            .collect::<String>(),
    );
    stage.set("one", 1);
    stage.set("zero", 0);
    stage.set("name", "Ada");
    stage.set("off", false);
    assert_eq!(stage.frame(), holding);
}

#[test]
fn what_a_variable_holds_is_never_read_as_script() {
    let mut stage = Stage::running(r#""copy_variable copy,name", "say Hi {COPY}, {{x}}""#);
    stage.set("name", "{secret}, \\, {{");
    stage.set("secret", 1);
    assert_eq!(stage.frame(), ["Hi {secret}, \\, {{, {x}"]);
}

#[test]
fn random_values_cover_their_range_and_follow_the_seed() {
    let rolls = || {
        let actions =
            r#"["random_integer n,-1,1", "set_random_variable w,a,2,true", "say {n}", "say {w}"]"#;
        Stage::new(&format!(
            r#"(name: "a", trigger: While, actions: {actions})"#
        ))
        .frames(40)
    };
    assert_eq!(rolls(), rolls());
    assert_eq!(
        Vec::from_iter(BTreeSet::from_iter(rolls())),
        ["-1", "0", "1", "2", "a", "true"]
    );
}
