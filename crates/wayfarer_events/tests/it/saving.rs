//! Running events across saves and edits.

use wayfarer_core::{Diagnostics, internal::SnapshotInternals, prelude::*, save::Snapshot};

use crate::stage::*;

/// Saves `from` as RON and loads it into `into`. Gives the warnings.
pub fn transfer(from: &Stage, into: &mut Stage) -> Vec<String> {
    let ron = Snapshot::capture(from.world()).unwrap().to_ron().unwrap();
    let mut warnings = Diagnostics::default();
    let snapshot = Snapshot::capture(into.world())
        .unwrap()
        .with_ron(&ron, &mut warnings)
        .unwrap();
    warnings.extend(snapshot.restore(into.world_mut()));
    warnings
        .into_iter()
        .map(|warning| warning.message)
        .collect()
}

fn main_event(actions: &str) -> String {
    format!(r#"(name: "main", conditions: ["variable_set go"], actions: [{actions}])"#)
}

/// What is logged when `before` has run for a frame and then becomes `after`, by edit and by load.
fn logs_across(before: &str, after: &str) -> [Vec<String>; 2] {
    let mut edited = Stage::new(&main_event(before));
    edited.set("go", true);
    edited.logged_frame();
    let mut loaded = Stage::new(&main_event(after));
    loaded.frame();
    let load_warnings = transfer(&edited, &mut loaded);
    edited.edit(&main_event(after));
    let logs = [&mut edited, &mut loaded].map(|stage| {
        stage.frames(4);
        stage
            .take_log()
            .into_iter()
            .filter(|entry| !entry.starts_with("update") && !entry.starts_with("resume"))
            .collect::<Vec<_>>()
    });
    let edit_warnings: Vec<_> = edited
        .load_problems()
        .into_iter()
        .map(|warning| warning.message)
        .collect();
    assert_eq!(edit_warnings, load_warnings);
    logs.map(|log| [log, load_warnings.clone()].concat())
}

#[test]
fn an_edited_event_resumes_where_that_is_unambiguous() {
    let went_on = ["cleanup a Finished", "start new", "cleanup new Finished"];
    for (before, after) in [
        (r#""probe a,3", "probe old""#, r#""probe a,3", "probe new""#),
        (
            r#""say x", "probe a,3", "say y""#,
            r#""probe no", "probe no", "probe a,3", "probe new""#,
        ),
        (
            r#"(if: ["variable_set no"], then: ["probe a,3"]), "probe a,3", "probe new""#,
            r#""probe a,3", "probe new""#,
        ),
        (
            r#"(parallel: [["probe a,3"], []])"#,
            r#""say x", (parallel: [["say y", "probe a,3"], []]), "probe new""#,
        ),
    ] {
        assert_eq!(logs_across(before, after), [went_on; 2], "{after}");
    }
}

#[test]
fn a_rewritten_line_is_begun_again() {
    let logs = logs_across(
        r#""say x", "probe a,3", "say y""#,
        r#""say x", "probe b,2", "say y""#,
    );
    assert_eq!(
        logs,
        [["cleanup a Unloaded", "start b", "cleanup b Finished"]; 2]
    );
}

#[test]
fn after_any_other_edit_it_goes_on_from_the_step_that_matches_best() {
    for (before, after, begun) in [
        // Several lines reworded.
        (
            r#""say x", "probe a,3", "say y""#,
            r#""probe no", "probe b", "probe c""#,
            &["b", "c"][..],
        ),
        // The line removed, along with an earlier one.
        (
            r#""say x", "say y", "probe a,3", "probe c""#,
            r#""say y", "probe c""#,
            &["c"],
        ),
        // The line split in two.
        (
            r#""say x", "say y", "probe a,3", "say z""#,
            r#""probe no", "say y", "probe b", "probe c", "say z""#,
            &["b", "c"],
        ),
        // A later line moved ahead of it.
        (
            r#""say x", "probe a,3", "probe c""#,
            r#""say x", "probe c", "probe a,3""#,
            &["c", "a"],
        ),
        // Into a block, out of one, and in one that gains a branch.
        (r#""probe a,3""#, r#"(parallel: [["probe a,3"]])"#, &["a"]),
        (r#"(parallel: [["probe a,3"]])"#, r#""probe a,3""#, &["a"]),
        (
            r#"(parallel: [["probe a,3"]])"#,
            r#"(parallel: [["probe a,3"], ["probe b"]])"#,
            &["a", "b"],
        ),
    ] {
        for log in logs_across(before, after) {
            let started: Vec<_> = log
                .iter()
                .filter_map(|it| it.strip_prefix("start "))
                .collect();
            assert_eq!(
                (&*log[0], &*started),
                ("cleanup a Unloaded", begun),
                "{after}"
            );
        }
    }
}

#[test]
fn a_broken_edit_leaves_the_last_good_version_running() {
    let mut stage = Stage::running(r#""wait 0.5", "say old""#);
    stage.frame();
    stage.edit(r#"(name: "main", actions: ["wiat 0.5"])"#);
    assert_eq!(stage.frames(2), ["old"]);
    assert!(stage.load_problems().has_errors());
}

#[test]
fn a_save_holds_calls_locks_dialogues_and_the_queue() {
    let events = r#"
        (name: "a", once: true, conditions: ["variable_set go"], actions: ["lock_controls", "wait 0", "call ask", "say a"]),
        (name: "ask", trigger: Called, actions: [(choice: [(text: "No", if: ["variable_set no"]), (text: "Yes", then: ["say yes"])])]),
        (name: "aside", background: true, conditions: ["variable_set go"], actions: ["dialog First", "probe p,2"]),
        (name: "b", conditions: ["variable_set go"], actions: ["say b"])"#;
    let (mut saved, mut loaded) = (Stage::new(events), Stage::new(events));
    saved.set("go", true);
    saved.frames(2);
    loaded.frame();
    assert_eq!(transfer(&saved, &mut loaded), NOTHING);
    assert!(loaded.is_locked());
    assert_eq!(loaded.frame(), ["First"]);
    loaded.send(Intent::Confirm);
    assert_eq!(loaded.dialogue().choices(), ["Yes"]);

    transfer(&loaded, &mut saved);
    assert_eq!(saved.take_log(), ["resume p after 1"]);
    assert_eq!(saved.send("1"), ["yes", "a", "b"]);
    assert!(!saved.is_locked());
    assert_eq!(saved.frames(3), NOTHING);
}
