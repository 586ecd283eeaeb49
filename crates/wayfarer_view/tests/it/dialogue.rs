use bevy::{input::ButtonState, prelude::KeyCode::*};
use wayfarer_core::Intent;
use wayfarer_view::{DialogueBoxPlugin, Focus, Theme};

use crate::{maps::small_yard, support::*};

const TWO_LINES: &str = r#"(name: "talk", actions: [
    "dialog_as Zoë,Ça va, traveller? It’s a long way — and late.",
    "dialog Second.",
])"#;

const CHOICE: &str = r#"(name: "ask", actions: [
    "dialog Well?",
    (choice: [(text: "Stay", then: ["say Stayed."]), (text: "Leave", then: ["teleport inn"])]),
])"#;

#[test]
fn one_press_finishes_the_line_and_the_next_closes_only_it() {
    let mut play = Session::with_events(TWO_LINES);
    play.assert_shows("Zoë\nÇa v");
    play.assert_hides("late.");
    play.tap(&[Space]);
    play.assert_shows("It’s a long way — and late.");
    assert!(play.line().unwrap().starts_with("Ça va"));

    play.tap(&[Space]);
    assert_eq!(play.line(), Some("Second."));
    play.assert_shows("Zoë: Ça va");
    play.run(5);
    play.tap(&[Space]);
    assert_eq!((play.line(), play.focus()), (None, Focus::Text));
    play.assert_shows("Type a command");
}

#[test]
fn a_held_key_does_not_read_on() {
    let mut play = Session::with_events(TWO_LINES);
    play.key(Space, ButtonState::Pressed, false);
    for _ in 0..10 {
        play.run(1);
        play.key(Space, ButtonState::Pressed, true);
    }
    assert!(play.line().unwrap().starts_with("Ça va"));
}

#[test]
fn pages_show_every_word_once_at_any_size() {
    let words: Vec<_> = (0..90).map(|number| format!("wörd{number}")).collect();
    let event = format!(r#"(name: "long", actions: ["dialog {}"])"#, words.join(" "));
    let page_counts = [(1280, 720), (480, 360)].map(|(width, height)| {
        let mut play = Session::with_events(&event);
        play.resize(width, height);
        play.app
            .world_mut()
            .resource_mut::<Theme>()
            .letters_per_second = f32::INFINITY;
        play.run(3);
        let mut pages = Vec::new();
        while play.line().is_some() && pages.len() < 50 {
            pages.push(play.screen().lines().last().unwrap().to_owned());
            play.tap(&[Enter]);
        }
        assert_eq!(pages.concat(), words.join(" "));
        pages.len()
    });
    assert!(1 < page_counts[0] && page_counts[0] <= page_counts[1]);
}

#[test]
fn a_choice_is_answered_by_arrows_by_number_or_by_click() {
    let ways: [fn(&mut Session); 3] = [
        |play| play.tap(&[ArrowDown, Enter]),
        |play| play.tap(&[Digit2]),
        |play| play.click("Leave"),
    ];
    for answer in ways {
        let mut play = Session::with_events(CHOICE);
        play.tap(&[Space]);
        play.assert_shows("Well?\nStay");
        assert_eq!(play.screen().matches("Well?").count(), 1);
        answer(&mut play);
        assert_eq!(play.room(), "inn");
        play.assert_shows("Well?\n›  Leave\nThe Inn");
    }
}

#[test]
fn without_the_box_the_text_view_carries_the_dialogue() {
    let view = untitled().disable::<DialogueBoxPlugin>();
    let mut play = Session::open(game(ROOMS, CHOICE, &[]), view);
    play.assert_shows("Well?");
    play.type_text("\n");
    play.assert_shows("2. Leave");
    play.type_text("2\n");
    assert_eq!(play.room(), "inn");
}

#[test]
fn a_blank_line_starts_a_page() {
    let mut play = Session::with_events(
        r#"(name: "talk", actions: ["dialog_as Zoë,One.\nTwo.\n\nThree.\r\n \r\n\nFour.\n\n"])"#,
    );
    let theme = play.app.world_mut().resource_mut::<Theme>();
    theme.into_inner().letters_per_second = f32::INFINITY;
    play.run(3);
    for page in ["One.\nTwo.", "Three.", "Four."] {
        assert!(
            play.screen().ends_with(&format!("Zoë\n{page}")),
            "{}",
            play.screen()
        );
        play.tap(&[Enter]);
    }
    assert_eq!(play.line(), None);
}

#[test]
fn a_restored_choice_shows_its_question_once() {
    let events = CHOICE.replace("teleport inn", "add_score 1");
    for mut play in [Session::with_events(&events), small_yard(&events)] {
        play.run(3);
        play.tap(&[Space]);
        play.send(Intent::Save("asked".into()));
        for back in [Intent::Undo, Intent::Load("asked".into())] {
            play.click("Leave");
            let in_log = play.screen().matches("Well?").count();
            play.send(back);
            play.assert_shows("Well?\nStay");
            assert_eq!(play.screen().matches("Well?").count(), in_log + 1);
        }
    }
}
