//! `Intent::Skip`.

use wayfarer_core::{SaveGameExt, prelude::*};
use wayfarer_events::prelude::*;

use crate::stage::Stage;

const SCENE: &str = r#"
    (name: "scene", actions: [
        "lock_controls", "wait 100", "dialog One.", "set_variable met",
        (parallel: [["wait 200"], ["dialog Two."]]),
        (choice: [(text: "Yes", then: ["wait 100", "set_variable agreed"])]),
    ]),
    (name: "fuse", background: true, actions: ["wait 100", "set_variable blown"]),
    (name: "next", actions: ["wait 100", "set_variable later"])"#;

fn said(prompt: Option<&Prompt>) -> Option<&str> {
    match prompt? {
        Prompt::Line { text, .. } => Some(text),
        _ => None,
    }
}

#[test]
fn a_skip_runs_every_line_up_to_a_choice() {
    let mut stage = Stage::new(SCENE);
    stage.frame();
    stage.send(Intent::Skip);
    stage.frames(8);
    assert_eq!(stage.get("met"), Some(true.into()));
    assert_eq!(stage.dialogue().choices(), ["Yes"]);
    assert_eq!(said(stage.dialogue().question()), Some("Two."));
    assert!(!stage.dialogue().is_question_unseen());

    assert_eq!(stage.send(Intent::Skip), [""; 0]);
    stage.send(Intent::Choose(0));
    stage.frames(8);
    assert_eq!(stage.get("agreed"), None);

    stage.send(Intent::Skip);
    stage.frames(8);
    assert_eq!(stage.get("agreed"), Some(true.into()));
    assert!(!stage.is_locked());
    assert_eq!((stage.get("blown"), stage.get("later")), (None, None));
}

#[test]
fn a_skip_goes_on_after_a_load() {
    let [mut stage, mut loaded] = [SCENE; 2].map(Stage::new);
    stage.frame();
    stage.send(Intent::Skip);
    loaded.frame();
    let save = stage.world().save_game().unwrap();
    loaded.world_mut().load_save(save).unwrap();
    loaded.frames(8);
    assert_eq!(loaded.dialogue().choices(), ["Yes"]);
}

#[test]
fn a_skip_ends_at_a_choice_that_is_answered_at_once() {
    let mut stage = Stage::running(
        r#""dialog Well?", (choice: [(text: "Yes", then: ["wait 100", "set_variable agreed"])])"#,
    );
    stage.frame();
    stage.send(Intent::Skip);
    stage.send(Intent::Choose(0));
    stage.frames(8);
    assert!(stage.dialogue().current().is_none());
    assert_eq!(stage.get("agreed"), None);
}
