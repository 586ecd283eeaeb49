//! Bevy systems as actions, and as conditions that see changes and messages.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_events::prelude::*;

use crate::{saving::transfer, stage::*};

#[derive(Message)]
struct Noise(u32);

#[derive(Component)]
struct Health(u32);

#[derive(Resource)]
struct Weather(u32);

#[derive(Params)]
struct Amount {
    amount: u32,
}

type Cause = fn(&mut World);

/// Each condition, and what makes it hold for a moment.
const MOMENTARY: [(&str, Cause); 8] = [
    ("heard", make_noise),
    ("{heard() and 1 < 2}", make_noise),
    ("{noises() > 0}", make_noise),
    ("heard_exactly 1", make_noise),
    ("heard_at_least 1", make_noise),
    ("hurt_below 99", hurt),
    ("spawned", |world| _ = world.spawn(Health(100))),
    ("weather_changed", |world| {
        world.resource_mut::<Weather>().0 += 1
    }),
];

fn make_noise(world: &mut World) {
    world.write_message_batch([Noise(1), Noise(0), Noise(1), Noise(1)]);
}

fn hurt(world: &mut World) {
    for mut health in world.query::<&mut Health>().iter_mut(world) {
        health.0 -= 1;
    }
}

/// A stage on which what was there from the start is no longer new. `$` stands for `condition`,
/// and the action `cause` makes it hold.
fn stage(events: &str, (condition, cause): (&str, Cause)) -> Stage {
    let mut stage = Stage::new("");
    stage
        .add_message::<Noise>()
        .insert_resource(Weather(0))
        .add_plain_action("cause", cause)
        .add_plain_condition("heard", on_message::<Noise>)
        .add_plain_condition("weather_changed", resource_changed::<Weather>)
        .add_plain_condition("spawned", |_: Populated<(), Added<Health>>| true)
        .add_function_system("noises", |_: InRef<()>, mut all: MessageReader<Noise>| {
            all.read().count() as u32
        })
        .add_condition_system(
            "heard_exactly",
            |it: InRef<Amount>, mut all: MessageReader<Noise>| {
                all.read().any(|noise| noise.0 == it.amount)
            },
        )
        .add_condition_system(
            "heard_at_least",
            |it: InRef<Amount>, mut all: NewMessages<Noise>| {
                all.read().any(|noise| noise.0 >= it.amount)
            },
        )
        .add_condition_system(
            "hurt_below",
            |it: InRef<Amount>, hurt: Query<&Health, Changed<Health>>| {
                hurt.iter().any(|health| health.0 < it.amount)
            },
        );
    stage.world_mut().spawn(Health(50));
    stage.frame();
    stage.edit(&events.replace('$', condition));
    stage
}

/// Runs `test` for each momentary condition, two frames into `events`.
fn for_each_condition(events: &str, test: impl Fn(&mut Stage, Cause, &str)) {
    for (condition, cause) in MOMENTARY {
        let mut stage = stage(events, (condition, cause));
        assert_eq!(stage.frames(2), NOTHING, "{condition}");
        test(&mut stage, cause, condition);
        assert_eq!(stage.take_problems(), NOTHING, "{condition}");
    }
}

#[test]
fn a_change_or_a_message_starts_each_event_that_asks_once() {
    let events = r#"(name: "a", conditions: ["$"], actions: ["say a"]),
        (name: "b", trigger: While, conditions: ["$"], actions: ["say b"]),
        (name: "c", trigger: While, background: true, conditions: ["$"], actions: ["say c"])"#;
    for_each_condition(events, |stage, cause, condition| {
        // On one frame after another, too.
        for _ in 0..2 {
            cause(stage.world_mut());
            assert_eq!(stage.frame(), ["a", "b", "c"], "{condition}");
        }
        assert_eq!(stage.frames(3), NOTHING, "{condition}");
    });
}

#[test]
fn an_event_that_a_change_or_a_message_queued_keeps_its_place_across_a_save() {
    let events = r#"(name: "long", actions: ["wait 1.5", "set_variable late"]),
        (name: "a", conditions: ["$"], actions: ["say a"]),
        (name: "b", conditions: ["$", "not variable_set late"], actions: ["say b"])"#;
    for_each_condition(events, |first, cause, condition| {
        cause(first.world_mut());
        assert_eq!(first.frame(), NOTHING, "{condition}");
        let mut second = stage(events, (condition, cause));
        second.frame();
        transfer(first, &mut second);
        assert_eq!(first.frames(6), ["a"], "{condition}");
        assert_eq!(second.frames(6), ["a"], "{condition}");
    });
}

#[test]
fn a_script_can_wait_for_a_change_or_a_message_that_a_later_event_makes() {
    let events = r#"(name: "waits", background: true, actions: [(while: ["not $"], do: ["wait 0"]), "say waited"]),
        (name: "makes", trigger: Bell, actions: ["cause", (if: ["$"], then: ["say made"])]),
        (name: "rises", trigger: While, background: true, conditions: ["$"], actions: ["say rose"])"#;
    for_each_condition(events, |stage, _, condition| {
        stage.ring();
        assert_eq!(stage.frames(4), ["made", "waited", "rose"], "{condition}");
    });
}

#[test]
fn an_if_sees_no_change_from_before_its_frame() {
    let events = r#"(name: "a", trigger: Bell, actions: [(if: ["$"], then: ["say yes"], else: ["say no"])])"#;
    for_each_condition(events, |stage, cause, condition| {
        cause(stage.world_mut());
        stage.frames(3);
        stage.ring();
        assert_eq!(stage.frame(), ["no"], "{condition}");
        cause(stage.world_mut());
        stage.ring();
        assert_eq!(stage.frame(), ["yes"], "{condition}");
    });
}

#[test]
fn a_fired_event_and_an_option_can_rest_on_a_change_or_a_message() {
    let events = r#"(name: "a", trigger: Bell, conditions: ["$"], actions: [
        (choice: [(text: "Then", if: ["$"], then: ["say then"]), (text: "Ever", then: [])]),
    ])"#;
    for_each_condition(events, |stage, cause, condition| {
        cause(stage.world_mut());
        stage.ring();
        stage.frames(3);
        assert!(stage.send("1").contains(&"then".into()), "{condition}");
    });
}

#[test]
fn explain_uses_up_no_change_or_message() {
    let events = r#"(name: "a", conditions: ["$"], actions: ["say a"])"#;
    for_each_condition(events, |stage, cause, condition| {
        for _ in 0..2 {
            cause(stage.world_mut());
            let explanation = EventEngine::explain(stage.world(), "a").unwrap();
            assert_ne!(explanation.conditions[0].1, Some(false), "{condition}");
        }
        assert_eq!(stage.frames(3), ["a"], "{condition}");
    });
}

#[test]
fn lines_with_other_parameters_see_the_same_changes_and_messages() {
    let mut stage = stage(
        r#"(name: "a", conditions: ["heard_at_least 2"], actions: ["say a"]),
           (name: "b", conditions: ["heard_at_least {limit}"], actions: ["say b {noises()} {noises()}"]),
           (name: "c", conditions: ["hurt_below 10"], actions: ["say c"]),
           (name: "d", conditions: ["hurt_below 50"], actions: ["say d"])"#,
        MOMENTARY[0],
    );
    stage.set("limit", 1);
    stage.frame();
    make_noise(stage.world_mut());
    hurt(stage.world_mut());
    assert_eq!(stage.frames(3), ["b 4 4", "d"]);
}

#[test]
fn a_message_reader_that_lines_with_other_parameters_share_is_reported_once() {
    let mut stage = stage(
        r#"(name: "a", conditions: ["heard_exactly 1"]), (name: "b", conditions: ["heard_exactly 2"])"#,
        MOMENTARY[0],
    );
    let problems = (0..3).flat_map(|_| (stage.frame(), stage.take_problems()).1);
    assert_eq!(
        problems.collect::<Vec<_>>(),
        [
            "this shares its `MessageReader` with a line that has other parameters, so it may miss messages; have the system take `NewMessages` instead"
        ]
    );
}

#[test]
fn loading_a_save_is_no_change() {
    let mut stage = Stage::new(r#"(name: "a", conditions: ["changed"], actions: ["say a"])"#);
    stage.add_plain_condition("changed", resource_changed::<Variables>);
    stage.frames(3);
    let mut other = Stage::new("");
    other.frame();
    transfer(&other, &mut stage);
    assert_eq!(stage.frames(2), NOTHING);
    stage.set("gold", 1);
    assert_eq!(stage.frames(2), ["a"]);
}

#[test]
fn an_ordinary_condition_sees_each_change_within_a_frame() {
    let test = r#"(if: ["odd"], then: ["say odd"], else: ["say even"])"#;
    let mut stage = Stage::new(&format!(
        r#"(name: "a", actions: [(while: ["{{n < 4}}"], do: ["turn", {test}, "variable_math n,+,1"])]),
           (name: "b", trigger: Bell, actions: ["turn", "wait 0.5", "turn"]),
           (name: "c", conditions: ["odd"], actions: ["say too late"])"#
    ));
    stage
        .insert_resource(Weather(0))
        .add_plain_action("turn", |mut weather: ResMut<Weather>| weather.0 += 1)
        .add_plain_condition("odd", |weather: Res<Weather>| weather.0 % 2 == 1);
    assert_eq!(stage.frame(), ["odd", "even", "odd", "even"]);
    stage.ring();
    assert_eq!(stage.frames(5), NOTHING);
}

#[test]
fn a_system_with_no_input_is_an_action() {
    let mut stage = Stage::running(r#""spawn", "count", "refuse", "say no""#);
    stage
        .add_plain_action("spawn", |mut commands: Commands| {
            commands.spawn(Health(1));
        })
        .add_plain_action("count", |all: Query<&Health>, mut log: ResMut<Log>| {
            log.push(all.count().to_string());
        })
        .add_plain_action("refuse", || -> Result { Err("not today".into()) });
    assert_eq!(stage.frame(), NOTHING);
    assert_eq!(stage.take_log(), ["1"]);
    assert_eq!(
        stage.take_problems(),
        ["not today; the event `main` was stopped"]
    );
}

#[test]
fn a_lasting_system_gets_its_actions_delta() {
    let mut stage = Stage::running(r#""wait 0.25", "pause""#);
    stage.add_lasting_action_system(
        "pause",
        |(_, mut passed): (InRef<()>, InMut<Duration>),
         delta: Res<ActionDelta>,
         mut log: ResMut<Log>| {
            *passed += **delta;
            log.push(delta.as_millis().to_string());
            match passed.as_millis() {
                ..30 => ActionProgress::Running,
                _ => ActionProgress::Done,
            }
        },
    );
    stage.frames(4);
    assert_eq!(stage.take_log(), ["0", "250"]);
    stage.world_mut().execute_line("pause").unwrap();
    assert_eq!(stage.take_log(), ["0", "16", "16"]);
}
