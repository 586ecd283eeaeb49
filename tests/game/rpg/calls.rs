//! An action of the game's own that runs events inside itself, as a battle runs its skills.

use bevy::prelude::*;
use bevy_wayfarer::{events::EventKey, prelude::*, tools::Playthrough};

use super::play_with_a_load_on_every_frame;
use crate::folder::{GameFolder, PlayExt, WORLD};

/// Calls the event `knock` with each number from 1 to `times`.
#[derive(Params)]
struct Knock {
    times: u8,
}

impl Action for Knock {
    type State = u8;

    fn update(&self, done: &mut u8, cx: &mut ActionContext<'_>) -> Result {
        if *done == self.times {
            cx.stop();
            return Ok(());
        }
        *done += 1;
        let event = EventKey {
            room: None,
            name: "knock".into(),
        };
        cx.call(&event, vec![("number".into(), Value::Int((*done).into()))])
    }
}

#[test]
fn an_action_that_is_saved_in_the_middle_of_a_call_goes_on_from_there() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "test", trigger: Command(["begin"]), actions: ["knock 2", "say Come in.", "win"]),
           (name: "knock", trigger: Called, params: ["number:int"], actions: [
               "say Knock {number}.", "wait 0.2", (choice: [(text: "Listen")]), "say Echo {number}.",
           ]),"#,
    );
    let set_up = |app: &mut App| {
        folder.set_up(app);
        app.add_action::<Knock>("knock");
    };
    let mut play = Playthrough::open(set_up).unwrap().0;
    assert_eq!(play.lines(&["begin"]).text, "Knock 1.");
    play.lines(&["save"]);

    let mut play = Playthrough::open(set_up).unwrap().0;
    assert_eq!(play.lines(&["load", "Listen"]).text, "Echo 1.\nKnock 2.");
    let reply = play.lines(&["Listen"]);
    assert!(
        reply.text.starts_with("Echo 2.\nCome in."),
        "{}",
        reply.text
    );

    _ = play_with_a_load_on_every_frame(set_up, &["begin", "Listen", "Listen"]);
}
