use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{self, Playthrough},
};
use bevy_yarnspinner::prelude::DialogueRunner;

use crate::game;

fn open() -> Playthrough {
    let (play, _opening) = Playthrough::open(game("main.game.ron", "main.yarn")).unwrap();
    play
}

/// At "Bow or stern?", by when Yarn has taken two coins.
fn midway() -> Playthrough {
    let mut play = open();
    play.line("talk to ferryman");
    assert_eq!(play.line("1").choices, ["Bow.", "Stern."]);
    play
}

fn runners(play: &mut Playthrough) -> usize {
    let world = play.app().world_mut();
    world.query::<&DialogueRunner>().iter(world).count()
}

fn coins(play: &mut Playthrough) -> Option<Value> {
    let variables = play.app().world().resource::<Variables>();
    variables.get("coins").cloned()
}

#[test]
fn the_event_waits_for_the_dialogue_and_reads_its_result() {
    let mut play = open();
    let reply = play.line("talk to ferryman");
    assert_eq!(reply.text, "Ferryman: Two coins to cross. You have 3.");
    assert_eq!(reply.choices, ["Pay.", "Not yet."]);
    assert_eq!(play.line("1").text, "Ferryman: Bow or stern?");
    let end = play.line("2").text;
    assert!(
        end.starts_with("You cross, and your purse is down to 1."),
        "{end}"
    );
    assert_eq!(runners(&mut play), 0);
}

#[test]
fn a_save_remembers_what_yarn_has_visited() {
    let mut play = open();
    play.line("talk to ferryman");
    assert_eq!(play.line("2").text, "He turns back to his ropes.");
    let save = play.app().world().save_game().unwrap();

    let mut play = open();
    play.app().world_mut().load_save(save).unwrap();
    let reply = play.line("talk to ferryman").text;
    assert!(reply.contains("Ferryman: You again."), "{reply}");
}

#[test]
fn a_save_made_midway_begins_the_dialogue_again_and_charges_once() {
    let mut play = midway();
    let save = play.app().world().save_game().unwrap();
    play.app().world_mut().load_save(save).unwrap();

    // Any line lets the game run on to its next choice.
    assert_eq!(play.line("").choices, ["Pay.", "Not yet."]);
    assert_eq!(runners(&mut play), 1);
    play.line("1");
    play.line("1");
    assert_eq!(coins(&mut play), Some(Value::Int(1)));
}

#[test]
fn a_cancelled_event_leaves_nothing_behind() {
    let mut play = midway();
    let app = play.app();
    let mut engine = app.world_mut().resource_mut::<EventEngine>();
    engine.cancel("haggle").unwrap();
    app.update();
    assert_eq!(app.world().resource::<Dialogue>().current(), None);
    assert_eq!(runners(&mut play), 0);
    assert_eq!(coins(&mut play), Some(Value::Int(3)));
    assert_eq!(play.line("talk to ferryman").choices, ["Pay.", "Not yet."]);
}

#[test]
fn a_variable_of_the_wrong_type_fails_the_event() {
    let mut play = open();
    let mut variables = play.app().world_mut().resource_mut::<Variables>();
    variables.set("coins", "plenty");
    let problems = play.line("talk to ferryman").problems.to_string();
    assert!(problems.contains("`plenty` does not fit"), "{problems}");
    assert_eq!(runners(&mut play), 0);
}

#[test]
fn check_knows_the_yarn_file() {
    let check = |file, yarn| tools::check(game(file, yarn)).to_string();
    assert_eq!(check("main.game.ron", "main.yarn"), "");

    let misspelt = check("faulty/main.game.ron", "main.yarn");
    for part in ["main.events.ron:2:", "did you mean `Ferryman`?"] {
        assert!(misspelt.contains(part), "{misspelt}");
    }

    let missing = check("main.game.ron", "absent.yarn");
    assert!(missing.contains("absent.yarn"), "{missing}");
}
