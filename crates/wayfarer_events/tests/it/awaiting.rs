//! Scripts and coroutines waiting for each other.

use bevy::prelude::*;
use wayfarer_core::{prelude::*, save::Snapshot};
use wayfarer_coroutine::prelude::*;
use wayfarer_events::prelude::*;

use crate::stage::*;

#[derive(Clone, Params)]
struct Tag {
    tag: String,
}

async fn nap(Tag { tag }: Tag) -> Result {
    co::with_world(|world| log(world, format!("nap {tag}")));
    let _cleanup = co::cleanup(|world| log(world, "woke"));
    if tag == "refuse" {
        return Err("no nap".into());
    }
    co::sleep(0.5).await;
    match tag.as_str() {
        "badly" => return Err("bad dream".into()),
        "away" => co::with_world(|world| world.resource_mut::<CurrentRoom>().enter("away")),
        _ => {}
    }
    Ok(())
}

fn stage(events: &str) -> Stage {
    let mut stage = Stage::new(events);
    stage
        .add_plugins(CoroutinePlugin)
        .add_async_action("nap", OnSave::Restart, nap)
        .add_async_action("deep_nap", OnSave::Refuse("too deep asleep"), nap)
        .add_async_action("await", OnSave::Restart, |Tag { tag }| async {
            Ok(run_event(tag).await?)
        })
        .add_async_action("line", OnSave::Restart, |Tag { tag }| async {
            Ok(run_line(tag).await?)
        });
    stage
}

fn problems_over(stage: &mut Stage, frames: usize) -> Vec<String> {
    (0..frames)
        .flat_map(|_| (stage.frame(), stage.take_problems()).1)
        .collect()
}

#[test]
fn an_async_action_blocks_its_event_until_it_returns() {
    let mut stage = stage(r#"(name: "a", actions: ["nap well", "say rested"])"#);
    assert_eq!(stage.frames(2), NOTHING);
    assert_eq!(stage.frames(2), ["rested"]);
    assert_eq!(stage.take_log(), ["nap well", "woke"]);
}

#[test]
fn its_error_fails_its_event() {
    let mut stage = stage(
        r#"(name: "a", actions: ["nap refuse"]), (name: "b", actions: ["nap badly", "probe no"])"#,
    );
    assert_eq!(
        problems_over(&mut stage, 6),
        [
            "no nap; the event `a` was stopped",
            "bad dream; the event `b` was stopped"
        ]
    );
}

#[test]
fn cancelling_its_event_stops_the_coroutine() {
    let mut stage = stage(r#"(name: "a", actions: ["nap well"])"#);
    stage.logged_frame();
    stage.engine().cancel("a").unwrap();
    assert_eq!(stage.logged_frame(), ["woke"]);
    assert!(stage.world().resource::<Coroutines>().is_empty());
}

#[test]
fn an_async_action_that_moves_the_player_goes_on() {
    for action in ["nap away", "line goto away"] {
        let mut stage = stage(&format!(
            r#"(name: "a", room: "here", actions: ["{action}", "wait 0.25", "say there"])"#
        ));
        stage.enter("here");
        assert_eq!(stage.frames(8), ["there"], "{action}");
    }
}

#[test]
fn an_async_action_restarts_on_load_or_refuses_the_save() {
    let mut stage = stage(r#"(name: "a", actions: ["nap well", "deep_nap well"])"#);
    stage.logged_frame();
    let snapshot = Snapshot::capture(stage.world()).unwrap();
    snapshot.restore(stage.world_mut());
    assert_eq!(stage.logged_frame(), ["woke", "nap well"]);
    stage.frames(3);
    assert_eq!(
        Snapshot::capture(stage.world()).err().unwrap().to_string(),
        "too deep asleep"
    );
}

#[test]
fn a_foreground_event_that_awaits_a_queued_one_fails_instead_of_hanging() {
    for middle in ["b", "aside"] {
        let mut stage = stage(&format!(
            r#"(name: "a", actions: ["await {middle}", "probe no"]), (name: "b", trigger: Called, actions: ["set_variable b"]),
               (name: "aside", trigger: Called, background: true, actions: ["await b"])"#
        ));
        let problems = problems_over(&mut stage, 8);
        assert!(
            problems[0].contains("waits for the one that awaits it"),
            "{problems:?}"
        );
        assert_eq!(
            (stage.get("b"), stage.take_log()),
            (Some(true.into()), vec![])
        );
    }
}

#[test]
fn a_coroutine_awaits_events_and_lines() {
    let mut stage = stage(
        r#"(name: "slow", trigger: Called, actions: ["wait 0.5", "say slow"]),
           (name: "shut", trigger: Called, conditions: ["variable_set open"]),
           (name: "broken", trigger: Called, actions: ["variable_math x,/,0"])"#,
    );
    stage.frame();
    stage.start_coroutine(async {
        for outcome in [
            run_event("slow").await,
            run_line("call slow").await,
            run_event("shut").await,
            run_event("broken").await,
            run_event("nope").await,
            run_line("wiat 1").await,
        ] {
            let entry = outcome.map_or_else(|error| error.to_string(), |()| "ok".into());
            co::with_world(|world| log(world, entry.lines().next().unwrap()));
        }
    });
    assert_eq!(stage.frames(20), ["slow", "slow"]);
    assert_eq!(
        stage.take_log(),
        [
            "ok",
            "ok",
            "the event `shut` did not start",
            "`broken` did not finish: Failed",
            "there is no event `nope`",
            "error[unknown-action]: there is no action `wiat`",
        ]
    );
}

#[test]
fn a_line_ends_with_its_coroutine() {
    let mut stage = stage(r#"(name: "a", actions: ["line dialog Hello"])"#);
    assert_eq!(stage.frames(2), ["Hello"]);
    stage.engine().cancel("a").unwrap();
    stage.frame();
    assert_eq!(stage.dialogue().current(), None);
}

fn prompting(prompts: Vec<Prompt>) -> (Stage, CoroutineHandle<()>) {
    let mut stage = stage("");
    let asker = stage.start_coroutine(async {
        for prompt in prompts {
            let answer = run_prompt(prompt).await.map_err(|error| error.to_string());
            co::with_world(|world| log(world, format!("{answer:?}")));
        }
    });
    (stage, asker)
}

#[test]
fn a_coroutine_awaits_the_answer_to_a_prompt() {
    let choice = Prompt::Choice(vec!["Stay".into(), "Go, {now}".into()]);
    let (mut stage, _) = prompting(vec![Prompt::line(None, "{x}, then?"), choice.clone()]);
    assert_eq!(stage.frames(3), ["{x}, then?"]);
    stage.send(Intent::Confirm);
    stage.frames(3);
    assert_eq!(stage.dialogue().current(), Some(&choice));
    stage.send("2");
    stage.frames(3);
    assert_eq!(stage.take_log(), ["Ok(0)", "Ok(1)"]);
    assert_eq!(stage.dialogue().current(), None);
}

#[test]
fn a_prompt_never_outlasts_its_coroutine_or_a_load_and_needs_an_option() {
    let line = Prompt::line(None, "Well?");
    let (mut stage, asker) = prompting(vec![Prompt::Choice(vec![]), line.clone(), line.clone()]);
    assert!(problems_over(&mut stage, 3)[0].contains("a choice needs an option"));
    (Snapshot::capture(stage.world()).unwrap()).restore(stage.world_mut());
    stage.frames(3);
    assert_eq!(
        stage.take_log(),
        [
            r#"Err("`run_prompt` did not finish: Failed")"#,
            r#"Err("`run_prompt` did not finish: Unloaded")"#
        ]
    );
    assert_eq!(stage.dialogue().current(), Some(&line));
    asker.stop();
    stage.frames(2);
    assert_eq!(stage.dialogue().current(), None);
}
