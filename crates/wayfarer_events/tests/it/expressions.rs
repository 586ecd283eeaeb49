//! What braces hold.

use bevy::prelude::*;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use wayfarer_coroutine::prelude::*;
use wayfarer_events::{params::Operand, prelude::*};

use crate::{saving::transfer, stage::*};

/// What `{expression}` shows, or why it fails.
fn shown(expression: &str) -> String {
    let mut stage = Stage::running(&format!("{:?}", format!("say {{{expression}}}")));
    for (name, value) in [
        ("two", 2),
        ("seven", 7),
        ("max-hp", 30),
        ("troll.defence", 3),
        ("zero", 0),
    ] {
        stage.set(name, value);
    }
    stage.set("word", "Hello");
    stage.set("huge", i64::MAX);
    [stage.frame(), stage.take_problems()].concat().concat()
}

#[test]
fn values_operators_and_functions_of_numbers() {
    for (expression, value) in [
        ("3", "3"),
        ("0.5", "0.5"),
        ("TRUE", "true"),
        ("'It''s, (so)'", "It's, (so)"),
        ("two + seven * 3", "23"),
        ("(two + seven) * 3", "27"),
        ("seven - two - 1", "4"),
        ("seven / two", "3"),
        ("-seven / two", "-3"),
        ("seven / 2.0", "3.5"),
        ("seven % 4", "3"),
        ("two - -two", "4"),
        ("3-1", "2"),
        ("max-hp", "30"),
        ("max-hp - two", "28"),
        ("max - hp", "0"),
        ("unset + 1", "1"),
        ("max(1, seven * 2 - troll.defence)", "11"),
        ("min(seven, two, 5)", "2"),
        ("abs(two - seven)", "5"),
        ("clamp(seven, 0, 5) + clamp(-seven, 1, 5)", "6"),
        (
            "round(seven / 2.0) + floor(-0.5 * seven) + ceil(0.1 * two)",
            "1",
        ),
        ("random(seven, seven)", "7"),
        ("two < seven and seven <= 7 and two != seven", "true"),
        ("two > seven or two >= 3 or two == 2.0", "true"),
        ("not two == 3", "true"),
        ("true or false and false", "true"),
        ("not unset and not zero", "true"),
        ("word == 'Hello' and word != 'hello'", "true"),
        ("if two > 1 then 'big' else 'small'", "big"),
        ("1 + if unset then 1 else if two then 2 else 3", "3"),
        ("zero != 0 and 1 / zero > 1", "false"),
        (
            "variable_set(word) and variable_is(two, <, seven) and one_of(word, 'Hi', 'Hello')",
            "true",
        ),
        ("variable_set(two, seven - 5)", "true"),
    ] {
        assert_eq!(shown(expression), value, "{expression}");
    }
}

#[test]
fn what_only_play_can_tell_fails_its_event() {
    for (expression, cause) in [
        ("seven / zero", "division by zero"),
        ("seven % zero", "division by zero"),
        ("huge + 1", "overflow"),
        ("abs(-huge - 1)", "overflow"),
        ("word * 2", "`Hello` is not a number"),
        ("word < 2", "not both numbers"),
        ("max(word, 1)", "not both numbers"),
        ("clamp(1, seven, two)", "the lower bound first"),
        ("random(seven, two)", "the lower first"),
    ] {
        let failure = shown(expression);
        assert!(
            failure.contains(cause) && failure.contains("`main` was stopped"),
            "{failure}"
        );
    }
}

#[test]
fn an_expression_is_a_whole_condition() {
    let mut stage = Stage::new(
        r#"(name: "rich", conditions: ["{gold >= 5 or variable_set(pass)}", "not {banned}"], actions: ["say In."])"#,
    );
    stage.set("gold", 4);
    assert_eq!(stage.frame(), NOTHING);
    stage.set("pass", true);
    stage.set("banned", true);
    assert_eq!(stage.frame(), NOTHING);
    stage.set("banned", false);
    assert_eq!(stage.frame(), ["In."]);
}

#[test]
fn any_parameter_of_a_games_own_action_is_worked_out_once() {
    let event = r#"(name: "main", conditions: ["{n > 0}"], actions: ["probe {if n > 1 then 'a,b' else 'c'},{max(n, 2) + 1}", "say done"])"#;
    let (mut stage, mut loaded) = (Stage::new(event), Stage::new(event));
    stage.set("n", 2);
    assert_eq!(stage.logged_frame(), ["start a,b", "update a,b"]);
    stage.set("n", 100);
    loaded.frame();
    assert_eq!(transfer(&stage, &mut loaded), NOTHING);
    assert_eq!(loaded.take_log(), ["resume a,b after 1"]);
    for stage in [&mut stage, &mut loaded] {
        assert_eq!([stage.frame(), stage.frame()], [vec![], vec!["done"]]);
    }
}

#[test]
fn a_value_that_does_not_fit_its_parameter_fails_the_event() {
    let mut stage = Stage::running(r#""probe x,{n - 1}", "say never""#);
    assert_eq!(stage.frame(), NOTHING);
    assert!(stage.take_problems()[0].starts_with("expected a whole number from 0 to"));
}

#[derive(Params, Clone)]
struct Shout {
    times: Operand,
    text: ScriptText,
}

#[test]
fn an_async_action_keeps_its_values() {
    let mut stage = Stage::running(
        r#"(parallel: [["shout {n + 1},Ho {n * 2}"], ["set_variable n,{n + 50}", "shout {n + 1},Hi {n * 2}"]])"#,
    );
    stage.add_plugins(CoroutinePlugin).add_async_action(
        "shout",
        OnSave::Restart,
        |shout: Shout| async move {
            co::next_frame().await;
            co::with_world(|world| {
                let variables = world.resource();
                let entry = format!(
                    "{} {}",
                    shout.times.value(variables),
                    shout.text.fill(variables)
                );
                log(world, entry);
            });
            Ok(())
        },
    );
    stage.set("n", 1);
    stage.frames(3);
    assert_eq!(stage.take_log(), ["2 Ho 2", "52 Hi 102"]);
}

#[derive(Params)]
struct LocatedMention {
    text: String,
}

#[derive(Params)]
struct Twice {
    number: i64,
}

fn with_own_words(mut stage: Stage) -> Stage {
    stage
        .add_action_system(
            "note",
            |note: InRef<LocatedMention>, mut log: ResMut<Log>| log.push(note.text.clone()),
        )
        .add_function_system("twice", |it: InRef<Twice>| it.number * 2)
        .add_condition_system("even", |it: InRef<Twice>| it.number % 2 == 0);
    stage
}

#[test]
fn rust_adds_functions_and_its_conditions_are_functions() {
    let mut stage = with_own_words(Stage::running(
        r#""set_variable n,3", "say {twice(twice(n) + 1)} {even(n)} {even(twice(n))}",
           (if: ["even {n + 1}"], then: ["say even"])"#,
    ));
    assert_eq!(stage.frame(), ["14 false true", "even"]);
}

#[test]
fn what_a_variable_holds_is_never_read_as_script() {
    let mut stage = with_own_words(Stage::running(
        r#""note {trap}", "dialog_as {trap},{if true and trap then trap else ''}""#,
    ));
    stage.set("trap", "{1 / 0}, {@key}");
    assert_eq!(stage.logged_frame(), ["{1 / 0}, {@key}"]);
    let line = Prompt::line(Some("{1 / 0}, {@key}"), "{1 / 0}, {@key}");
    assert_eq!(stage.dialogue().current(), Some(&line));
}

#[test]
fn what_release_0_1_read_keeps_its_meaning() {
    let mut stage = with_own_words(Stage::new(
        r#"(name: "late", conditions: ["variable_set a+b"], actions: [
               "say {a+b} {my name} {1st} {not} {hp:max}", "note {json}", "note {\"a\": 1}", "note {0}", "note {1/2}", "note {1st}", "say {set later} {hp%}",
           ]),
           (name: "early", actions: [
               "set_variable a+b,1", "set_variable my name,Ann", "set_variable 1st,3", "set_variable not,4",
           ])"#,
    ));
    assert_eq!(stage.frames(2), ["1 Ann 3 4 0", "0 0"]);
    assert_eq!(
        stage.take_log(),
        ["{json}", "{\"a\": 1}", "{0}", "{1/2}", "3"]
    );
}

#[test]
fn random_is_allowed_where_chance_is() {
    let mut stage = Stage::running(
        r#"(while: ["{n < 200}"], do: ["set_variable n,{n + 1}", "set_variable sum,{sum + random(1, 3)}"])"#,
    );
    stage.frame();
    assert!(matches!(stage.get("sum"), Some(Value::Int(350..450))));
    for event in [
        r#"(name: "a", conditions: ["{random(1, 6) == 6}"])"#,
        r#"(name: "a", trigger: While, conditions: ["{n > 1 and chance(0.5)}"])"#,
        r#"(name: "a", conditions: ["variable_is n,<,{random(1, 6)}"])"#,
        r#"(name: "a", actions: [(choice: [(text: "{random(1, 6)}")])])"#,
    ] {
        let mut stage = Stage::new(event);
        stage.update();
        assert_eq!(
            stage.load_problems()[0].code,
            "chance-every-frame",
            "{event}"
        );
    }
}

#[test]
fn nesting_and_length_have_limits() {
    let nested = |depth| format!("{}two{}", "(".repeat(depth), ")".repeat(depth));
    let calls = |depth| {
        format!(
            "{}true{}",
            "variable_set(two, ".repeat(depth),
            ")".repeat(depth)
        )
    };
    let sum = |terms| vec!["two"; terms].join(" + ");
    assert_eq!(
        [nested(32), calls(32), sum(250)].map(|it| shown(&it)),
        ["2", "false", "500"]
    );
    for (expression, limit) in [
        (nested(33), "32 deep"),
        ("-".repeat(9999), "32 deep"),
        (sum(9999), "500 names"),
    ] {
        let faults = Stage::running(&format!("\"say {{{expression}}}\"")).faults();
        assert!(faults.len() == 1 && faults[0].contains(limit), "{faults:?}");
    }
}

#[test]
fn declared_variables_are_ordinary_ones_with_a_starting_value() {
    let file = |variables: &str| format!("(variables: {{{variables}}})");
    let mut old = Stage::with_file(&file(r#""gold": 10, "title": "Sir""#));
    old.frame();
    assert_eq!(
        (old.get("gold"), old.get("title")),
        (Some(10.into()), Some("Sir".into()))
    );
    old.set("gold", 3);
    old.world_mut().resource_mut::<Variables>().clear("title");

    let edited = file(r#""gold": 20, "title": "Sir", "luck": 0.5"#);
    let mut loaded = Stage::with_file(&edited);
    loaded.frame();
    loaded.set("luck", 9);
    transfer(&old, &mut loaded);
    old.add_events("test.events.ron", edited).update();
    for stage in [old, loaded] {
        let values = ["gold", "title", "luck"].map(|it| stage.get(it));
        assert_eq!(values, [Some(3.into()), None, Some(0.5.into())]);
        assert_eq!(stage.world().resource::<Variables>().iter().count(), 2);
    }
}

#[test]
fn whole_numbers_give_what_decimals_do() {
    let mut stage = Stage::empty();
    stage.edit("");
    stage.frame();
    for (a, b) in [(0, 0), (1, 0), (-3, 2), (5, 5), (2, 7)] {
        for formula in [
            "min(a, b) * 2 < max(a, 1) - b",
            "if a then b else a + 1",
            "not a or a != b and b",
        ] {
            let answers =
                [Value::from, |it| Value::from(f64::from(it))].map(|value: fn(i32) -> Value| {
                    stage.set("a", value(a));
                    stage.set("b", value(b));
                    wayfarer_events::ask_line(stage.world_mut(), &format!("{{{formula}}}")).unwrap()
                });
            assert_eq!(answers[0], answers[1], "{formula} of {a} and {b}");
        }
    }
}

const TOKENS: [&str; 30] = [
    "a",
    "é",
    "1",
    "0",
    "0.5",
    "9223372036854775807",
    "'x,'",
    "'",
    "(",
    ")",
    ",",
    " ",
    " ",
    "+",
    "-",
    "*",
    "/",
    "%",
    "<",
    "==",
    " and ",
    " not ",
    " if ",
    " then ",
    " else ",
    "max(",
    "one_of(",
    "lower(",
    "\\,",
    "{",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_worked_out_or_refused_with_a_place(
        texts in prop::collection::vec(prop::collection::vec(select(&TOKENS[..]), 1..8), 40),
    ) {
        let mut stage = Stage::new("");
        stage.frame();
        for (text, start) in texts.iter().zip(["say ", "probe x,", "set_variable a,"].iter().cycle()) {
            let line = format!("{start}{{{}}}", text.concat());
            let problems = wayfarer_events::check_line(stage.world_mut(), &line);
            for problem in problems.iter() {
                prop_assert!(problem.to_string().contains('^'), "{line}: {problem}");
            }
            let has_run = stage.world_mut().execute_line(&line).is_ok();
            prop_assert!(!(has_run && problems.has_errors()), "{line}");
        }
    }
}
