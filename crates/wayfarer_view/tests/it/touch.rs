//! A finger does all that keys and a mouse do, but typing.

use bevy::{input::touch::TouchPhase, input::touch::TouchPhase::*, prelude::*};
use wayfarer_tiles::{Board, Tile};
use wayfarer_view::Control;

use crate::{clicking::yard, support::*};

fn finger(session: &mut Session, id: u64, phase: TouchPhase, position: Vec2) {
    let window = session.window().0;
    session.app.world_mut().write_message(TouchInput {
        phase,
        position,
        window,
        force: None,
        id,
    });
}

fn tile(session: &Session) -> Tile {
    session.resource::<Board>().player().tile()
}

#[test]
fn a_tap_within_one_frame_chooses_a_row() {
    let mut session = Session::with_events("");
    session.press(Control::Menu);
    let place = session.place_of("Settings");
    finger(&mut session, 1, Started, place);
    finger(&mut session, 1, Ended, place + 3.0);
    session.run(3);
    session.assert_shows("Text speed");
}

#[test]
fn a_drag_scrolls_a_list_and_chooses_nothing() {
    let options = String::from_iter((1..=30).map(|it| format!(r#"(text: "Option {it}"),"#)));
    let mut session = Session::with_events(&format!(
        r#"(name: "ask", trigger: Enter, actions: [(choice: [{options}])])"#
    ));
    let place = session.place_of("Option 2");
    finger(&mut session, 1, Started, place);
    finger(&mut session, 1, Moved, place - Vec2::Y * 24.0 * 20.5);
    finger(&mut session, 1, Ended, place);
    session.run(25);
    session.assert_shows("21 of 30");
}

#[test]
fn a_tap_turns_the_page_of_a_long_reply() {
    let lines = String::from_iter((1..=18).map(|it| format!(r#""say Line {it}.","#)));
    let mut session = Session::with_events(&format!(
        r#"(name: "long", trigger: Command(["recite"]), actions: [{lines}])"#
    ));
    session.type_text("recite\n");
    session.run(3);
    assert!(!session.sees("Line 18."));
    for phase in [Started, Ended] {
        finger(&mut session, 1, phase, Vec2::splat(300.0));
    }
    session.run(3);
    assert!(session.sees("Line 18."));
}

#[test]
fn a_drag_on_a_map_steers_until_that_finger_lifts() {
    let (mut session, place) = (yard(""), Vec2::splat(300.0));
    finger(&mut session, 1, Started, place);
    finger(&mut session, 1, Moved, place + Vec2::new(-30.0, 5.0));
    finger(&mut session, 2, Started, place);
    finger(&mut session, 2, Ended, place);
    session.run_until(|it| tile(it) == Tile::new(3, 5));
    finger(&mut session, 1, Canceled, place);
    session.run(40);
    assert!([2, 3].contains(&tile(&session).x), "{}", tile(&session));
}
