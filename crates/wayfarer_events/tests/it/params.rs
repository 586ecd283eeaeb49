use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id};
use wayfarer_events::{Vocabulary, params::Resolver, prelude::*};

use crate::stage::*;

#[derive(Debug, Param)]
#[expect(dead_code, reason = "read through `Debug`")]
enum Pace {
    Slow,
    VeryFast,
    Tiles(f32),
}

#[derive(Debug, Param)]
#[expect(dead_code, reason = "read through `Debug`")]
enum Target {
    Number(u8),
    Name(Id),
}

#[derive(Debug)]
struct Colour(#[expect(dead_code, reason = "read through `Debug`")] u32);

impl Param for Colour {
    fn kind() -> String {
        "colour".into()
    }

    fn parse(text: &str, resolver: &mut Resolver) -> Result<Self, Diagnostic> {
        let hex = text
            .strip_prefix('#')
            .and_then(|hex| u32::from_str_radix(hex, 16).ok());
        hex.map(Self)
            .ok_or_else(|| resolver.error("expected `#rrggbb`"))
    }
}

/// Has every kind | of parameter.
#[derive(Debug, Params)]
#[expect(dead_code, reason = "read through `Debug`")]
struct Everything {
    target: Target,
    /// How fast.
    #[param(default = "slow")]
    pace: Pace,
    loud: Option<bool>,
    tint: Option<Colour>,
    rest: Vec<String>,
}

fn stage_with_everything() -> Stage {
    let mut stage = Stage::empty();
    stage.add_action_system("all", |all: InRef<Everything>, mut log: ResMut<Log>| {
        log.push(format!("{:?}", *all).replace("Everything ", ""));
    });
    stage
}

#[test]
fn each_kind_of_parameter_is_read() {
    let mut stage = stage_with_everything();
    for line in [
        "all 7",
        " ALL\tAda , VERY_FAST,true,#ff ,a\\,b,,c,",
        "all 300,2.5,,,x",
    ] {
        stage.world_mut().execute_line(line).unwrap();
    }
    assert_eq!(
        stage.take_log(),
        [
            "{ target: Number(7), pace: Slow, loud: None, tint: None, rest: [] }",
            r#"{ target: Name("ada"), pace: VeryFast, loud: Some(true), tint: Some(Colour(255)), rest: ["a,b", "c"] }"#,
            r#"{ target: Name("300"), pace: Tiles(2.5), loud: None, tint: None, rest: ["x"] }"#,
        ]
    );
}

#[test]
fn every_fault_of_a_line_is_reported_with_the_signature() {
    let mut stage = stage_with_everything();
    stage.edit(r#"(name: "a", actions: ["all ,slwo,yes,red"])"#);
    stage.update();
    let usage = "expected `all target:int|name, pace:slow|very_fast|number=slow, loud:bool?, tint:colour?, rest:text...`";
    let summaries: Vec<_> = stage
        .load_problems()
        .iter()
        .map(Diagnostic::summary)
        .collect();
    assert_eq!(
        summaries,
        [
            format!("the parameter `target` is missing; {usage}"),
            format!(
                "expected one of `slow`, `very_fast`, `number`, found `slwo`; did you mean `slow`?; {usage}"
            ),
            format!("expected `true` or `false`, found `yes`; {usage}"),
            format!("expected `#rrggbb`; {usage}"),
        ]
    );
}

#[test]
fn the_reference_comes_from_the_same_declaration() {
    let reference = stage_with_everything()
        .world()
        .resource::<Vocabulary>()
        .reference();
    assert!(
        reference
            .contains(r"rest:text...` | Has every kind \| of parameter.<br>`pace`: How fast. |"),
        "{reference}"
    );
}

#[test]
fn a_games_word_shadows_a_built_in_whichever_came_first() {
    let mut early = App::new();
    early
        .add_action::<Probe>("wait")
        .add_plugins((MinimalPlugins, EventsPlugin))
        .init_resource::<Log>();
    let mut late = Stage::empty();
    late.add_action::<Probe>("WAIT");
    for mut stage in [Stage(early), late] {
        stage.world_mut().execute_line("wait a").unwrap();
        assert_eq!(stage.take_log()[0], "start a");
    }
}

#[test]
#[should_panic = "`Probe` is registered twice"]
fn a_name_registered_twice_is_an_error() {
    Stage::empty().add_action::<Probe>("Probe");
}
