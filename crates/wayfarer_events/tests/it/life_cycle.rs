use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_events::{ActionGuard, prelude::*};

use crate::stage::*;

#[test]
fn calls_come_in_order_frame_by_frame() {
    let mut stage = Stage::running(r#""probe a", "probe b,3", "probe c""#);
    assert_eq!(
        stage.logged_frame(),
        [
            "start a",
            "update a",
            "cleanup a Finished",
            "start b",
            "update b"
        ]
    );
    assert_eq!(stage.logged_frame(), ["update b"]);
    assert_eq!(
        stage.logged_frame(),
        [
            "update b",
            "cleanup b Finished",
            "start c",
            "update c",
            "cleanup c Finished"
        ]
    );
    assert_eq!(stage.logged_frame(), NOTHING);
}

#[test]
fn cleanup_is_told_why() {
    let interruptions: [(fn(&mut Stage), _); 5] = [
        (|stage| stage.engine().cancel("main").unwrap(), "Cancelled"),
        (|stage| stage.engine().stop(), "Cancelled"),
        (|stage| stage.enter("elsewhere"), "RoomLeft"),
        (
            |stage| _ = stage.unload_events("test.events.ron"),
            "Unloaded",
        ),
        (|stage| stage.edit(r#"(name: "other")"#), "Unloaded"),
    ];
    for (interrupt, why) in interruptions {
        let mut stage =
            Stage::new(r#"(name: "main", room: "here", actions: ["probe a,9", "probe b"])"#);
        stage.enter("here");
        stage.logged_frame();
        interrupt(&mut stage);
        assert_eq!(stage.logged_frame(), [format!("cleanup a {why}")]);
        assert_eq!(stage.logged_frame(), NOTHING);
    }
}

#[test]
fn leaving_the_app_cleans_up() {
    let mut stage = Stage::running(r#""probe a,9""#);
    stage.logged_frame();
    stage.world_mut().write_message(AppExit::Success);
    assert_eq!(stage.logged_frame(), ["update a", "cleanup a Cancelled"]);
}

#[test]
fn a_failure_cleans_up_every_branch_and_skips_the_rest() {
    let mut stage = Stage::running(r#"(parallel: [["probe a,0"], ["probe b,9"]]), "probe c""#);
    stage.logged_frame();
    assert_eq!(
        stage.logged_frame(),
        ["update a", "cleanup b Failed", "cleanup a Failed"]
    );
    assert_eq!(stage.logged_frame(), NOTHING);
}

#[test]
fn a_stopped_engine_starts_nothing_until_it_resumes() {
    let mut stage = Stage::new(r#"(name: "a", trigger: While, actions: ["say a"])"#);
    assert_eq!(stage.frame(), ["a"]);
    stage.engine().stop();
    assert_eq!(stage.frames(3), NOTHING);
    stage.engine().resume();
    assert_eq!(stage.frame(), ["a"]);
}

#[test]
fn starts_and_ends_are_announced() {
    let mut stage = Stage::running(r#""say hello""#);
    stage.frame();
    let started: Vec<_> = stage
        .world_mut()
        .resource_mut::<Messages<EventStarted>>()
        .drain()
        .collect();
    let ended: Vec<_> = stage
        .world_mut()
        .resource_mut::<Messages<EventEnded>>()
        .drain()
        .collect();
    assert_eq!(started[0].event.to_string(), "main");
    let ended: Vec<_> = ended.iter().map(|it| (&it.event, it.reason)).collect();
    assert_eq!(ended, [(&started[0].event, EndReason::Finished)]);
}

#[derive(Params)]
struct Tally;

impl Action for Tally {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext) -> Result {
        let count = cx.shared().len();
        cx.shared().insert(count.to_string().into(), true.into());
        log(cx.world_mut(), count.to_string());
        Ok(())
    }
}

#[test]
fn actions_share_values_within_one_run_only() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["tally", "call c", "tally"]), (name: "b", actions: ["tally"]),
           (name: "c", trigger: Called, actions: ["tally"])"#,
    );
    stage.add_action::<Tally>("tally");
    assert_eq!(stage.logged_frame(), ["0", "1", "2", "0"]);
}

#[derive(Params)]
struct Count {
    tag: Id,
    to: u32,
}

#[test]
fn each_run_of_a_lasting_system_has_its_own_state() {
    let mut stage = Stage::running(r#"(parallel: [["count a,1"], ["count b,2"]]), "probe end""#);
    stage.add_lasting_action_system(
        "count",
        |(count, mut seen): (InRef<Count>, InMut<u32>), mut log: ResMut<Log>| {
            *seen += 1;
            log.push(format!("{} {}", count.tag, *seen));
            if *seen == count.to {
                ActionProgress::Done
            } else {
                ActionProgress::Running
            }
        },
    );
    assert_eq!(stage.logged_frame(), ["a 1", "b 1"]);
    assert_eq!(stage.logged_frame()[..2], ["b 2", "start end"]);
}

#[test]
fn a_system_that_fails_or_cannot_run_fails_its_event() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["refuse", "say no"]), (name: "b", actions: ["needs_camera", "say no"])"#,
    );
    stage.add_action_system("refuse", |_: InRef<Tally>| -> Result {
        Err("not today".into())
    });
    stage.add_action_system("needs_camera", |_: InRef<Tally>, _: Single<&Transform>| {});
    assert_eq!(stage.frame(), NOTHING);
    let problems = stage.take_problems();
    assert_eq!(problems[0], "not today; the event `a` was stopped");
    assert!(
        problems[1].ends_with("the event `b` was stopped"),
        "{problems:?}"
    );
}

#[test]
fn a_condition_can_be_a_system() {
    let mut stage = Stage::new(r#"(name: "a", conditions: ["logged x,1"], actions: ["say seen"])"#);
    stage.add_condition_system("logged", |count: InRef<Count>, log: Res<Log>| {
        log.len() == count.to as usize
    });
    assert_eq!(stage.frame(), NOTHING);
    log(stage.world_mut(), "something");
    assert_eq!(stage.frame(), ["seen"]);
}

#[test]
fn a_condition_system_that_cannot_run_is_false_or_an_error() {
    #[derive(Resource)]
    struct Missing;

    let mut stage = Stage::new(
        r#"(name: "a", conditions: ["not skipped"], actions: ["say a"]),
           (name: "b", conditions: ["broken"], actions: ["say b"])"#,
    );
    stage.add_condition_system("skipped", |_: InRef<Tally>, _: Single<&Transform>| true);
    stage.add_condition_system("broken", |_: InRef<Tally>, _: Res<Missing>| true);
    assert_eq!(stage.frame(), ["a"]);
    assert_eq!(stage.take_problems().len(), 1);
}

#[test]
fn execute_runs_the_whole_life_cycle_at_once() {
    let mut stage = Stage::empty();
    stage
        .world_mut()
        .execute_action(Probe {
            tag: "a".into(),
            updates: 2,
        })
        .unwrap();
    assert_eq!(
        stage.take_log(),
        ["start a", "update a", "update a", "cleanup a Finished"]
    );

    stage
        .world_mut()
        .execute_line("set_variable gold,5")
        .unwrap();
    stage.world_mut().execute_line("wait 10").unwrap();
    assert_eq!(stage.get("gold"), Some(Value::Int(5)));

    let error = stage.world_mut().execute_line("probe a,0").unwrap_err();
    assert_eq!(
        wayfarer_core::internal::without_backtrace(&error),
        "the probe broke"
    );
    assert_eq!(stage.take_log().last().unwrap(), "cleanup a Failed");
    assert!(
        stage
            .world_mut()
            .execute_line("wiat 1")
            .unwrap_err()
            .to_string()
            .contains("did you mean `wait`?")
    );
}

#[test]
fn a_guard_cleans_up_when_it_is_dropped() {
    let mut stage = Stage::empty();
    let mut guard = ActionGuard::start_line(stage.world_mut(), "probe a,9").unwrap();
    guard.update(Duration::ZERO).unwrap();
    assert!(!guard.done());
    drop(guard);
    assert_eq!(
        stage.take_log(),
        ["start a", "update a", "cleanup a Cancelled"]
    );

    let mut guard = ActionGuard::start_line(stage.world_mut(), "probe b,2").unwrap();
    guard.run().unwrap();
    assert!(guard.done());
    assert_eq!(
        **guard.world_mut().resource::<Log>(),
        ["start b", "update b", "update b"]
    );
    drop(guard);
    assert_eq!(stage.take_log()[3..], ["cleanup b Finished"]);
}

#[test]
fn a_blocking_run_gives_up_instead_of_hanging() {
    let mut stage = Stage::empty();
    let error = stage
        .world_mut()
        .execute_line("dialog Anyone there?")
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("had not stopped after 216000 updates"),
        "{error}"
    );
    assert_eq!(stage.dialogue().current(), None);
    assert!(stage.world_mut().execute_line("wait 3600").is_ok());
    assert!(stage.world_mut().execute_line("wait 3600.1").is_err());
}
