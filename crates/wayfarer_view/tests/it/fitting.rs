//! Whatever a game has to say fits the window, or scrolls.

use std::time::Duration;

use bevy::prelude::{KeyCode::*, *};
use wayfarer_core::testing::TestAppExt;
use wayfarer_view::*;

use crate::{
    maps::{WORLD, small_yard, yard},
    support::*,
};

const SIZES: [(u32, u32); 2] = [(1280, 720), (480, 360)];
const MORE: &str = "↓ Page Down";

fn words(count: usize) -> String {
    vec!["lantern"; count].join(" ")
}

fn choice(options: &[String]) -> Session {
    let option = |text| format!(r#"(text: "{text}", then: ["say Chose {text}"]),"#);
    let options: String = options.iter().map(option).collect();
    let event = format!(r#"(name: "a", actions: ["dialog Well?", (choice: [{options}])])"#);
    let mut play = Session::with_events(&event);
    play.run(3);
    play.tap(&[Space]);
    play
}

fn says(count: usize) -> String {
    (0..count).map(|n| format!(r#""say Line {n}.","#)).collect()
}

impl Session {
    fn sees_top_of(&mut self, label: &str) -> bool {
        let seen = self.seen_part(label);
        !seen.is_empty() && seen.min.y <= self.area_of(label).min.y + 1.0
    }

    fn sees_bottom_of(&mut self, label: &str) -> bool {
        let seen = self.seen_part(label);
        !seen.is_empty() && seen.max.y >= self.area_of(label).max.y - 1.0
    }

    /// Reads a text that is too long for its place, from its first line to its last.
    #[track_caller]
    fn read_through(&mut self, label: &str, turn_page: fn(&mut Self)) {
        assert!(self.sees_top_of(label) && !self.sees_bottom_of(label));
        assert!(self.sees(MORE));
        self.run_until(|play| {
            turn_page(play);
            !play.screen().contains(MORE)
        });
        assert!(self.sees_bottom_of(label));
    }
}

#[test]
fn every_option_comes_into_view_under_its_question() {
    for (count, (width, height)) in [8, 14].into_iter().zip(SIZES) {
        let options: Vec<_> = (0..count).map(|n| format!("{n} {}", words(14))).collect();
        let mut play = choice(&options);
        play.resize(width, height);
        for (option, number) in options.iter().zip(1..) {
            assert!(play.sees(option) && play.sees("Well?"), "{option}");
            assert!(play.sees(&format!("{number} of {count}")));
            assert!(play.seen_part(option).min.y > play.area_of("Gulls circle.").max.y);
            play.tap(&[ArrowDown]);
        }
    }
}

#[test]
fn a_list_that_fits_has_no_counter() {
    let mut play = choice(&["Stay".into(), "Leave".into()]);
    assert!(play.sees("Stay") && play.sees("Leave"));
    play.assert_hides(" of 2");
    play.assert_hides(MORE);
}

#[test]
fn the_wheel_brings_an_option_to_the_pointer() {
    let options: Vec<_> = (0..8).map(|n| format!("{n} {}", words(14))).collect();
    let mut play = choice(&options);
    assert!(!play.sees(&options[7]));
    (0..7).for_each(|_| play.wheel(-1.0));
    play.click(&options[6]);
    play.assert_shows("Chose 6");
}

#[test]
fn one_option_that_is_taller_than_the_window_scrolls() {
    let long = words(400);
    let mut play = choice(&[long.clone(), "No".into()]);
    play.read_through(&long, |play| play.tap(&[PageDown]));
    play.tap(&[ArrowDown]);
    assert!(play.sees("No"));
}

#[test]
fn a_long_ending_is_read_from_its_start_by_key_wheel_or_gamepad() {
    let ways: [fn(&mut Session); 3] = [
        |play| play.tap(&[PageDown]),
        |play| play.wheel(-3.0),
        |play| play.press(Control::Right),
    ];
    let long = words(500);
    for (way, (width, height)) in ways.into_iter().zip(SIZES.into_iter().cycle()) {
        let mut play = small_yard(&format!(r#"(name: "a", actions: ["win {long}"])"#));
        play.resize(width, height);
        play.run_until(|play| play.focus() == Focus::Menu);
        assert!(play.sees("The End") && play.sees("Look back"));
        play.read_through(&long, way);
        play.tap(&[ArrowUp]);
        assert!(play.sees("Quit") && play.sees_bottom_of(&long));
    }
}

#[test]
fn menus_keep_the_selected_row_in_a_small_window_with_large_text() {
    let mut play = Session::open(game(ROOMS, "", &[]), WayfarerViewPlugins.build());
    play.app.world_mut().resource_mut::<Theme>().text_scale = 1.5;
    play.resize(480, 360);
    let mut visit = |keys: &[KeyCode], rows: &[&str]| {
        play.tap(keys);
        for row in rows {
            assert!(play.sees(row), "{row}");
            play.tap(&[ArrowDown]);
        }
    };
    visit(&[], &["New game", "Keys", "Settings", "Quit"]);
    let pause = [
        "Resume",
        "Inventory",
        "Save",
        "Load",
        "Keys",
        "Settings",
        "New game",
        "Quit",
    ];
    visit(&[Enter, Escape], &pause);
    visit(
        &[ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter, ArrowUp],
        &["Back", "Up"],
    );
}

#[test]
fn a_dialogue_box_has_no_more_lines_than_fit() {
    let mut play = Session::with_events(r#"(name: "a", actions: ["dialog_as Zoë,Hello."])"#);
    play.app.world_mut().resource_mut::<Theme>().dialogue_lines = 40;
    play.run(5);
    assert!(play.sees("Zoë") && play.sees("Hello."));
}

#[test]
fn a_fight_with_many_weapons_fits() {
    let weapon = |n| format!(r#""stick{n}": (description: "", bonus: 1.0, location: "player"),"#);
    let weapons: String = (0..15).map(weapon).collect();
    let world = WORLD
        .replace(
            "strength: 0.5",
            r#"location: "yard", tile: (7, 5), status: (active: true)"#,
        )
        .replace("weapons: {", &format!("weapons: {{{weapons}"));
    let mut play = Session::open(game(&world, "", &[("yard.tmx", &yard(10))]), untitled());
    play.app.world_mut().resource_mut::<Theme>().text_scale = 1.5;
    play.tap(&[ArrowRight]);
    play.run_until(|play| play.focus() == Focus::Fight);
    play.tap(&[ArrowUp]);
    assert!(play.sees("Move away") && play.sees_top_of("Fox"));
}

#[test]
fn a_long_reply_starts_at_its_beginning() {
    let ways: [fn(&mut Session); 3] = [
        |play| play.tap(&[PageDown]),
        |play| play.tap(&[Enter]),
        |play| play.press(Control::Confirm),
    ];
    let long = words(500);
    let event = format!(r#"(name: "a", trigger: Command(["pray"]), actions: ["say {long}"])"#);
    let mut play = Session::with_events(&event);
    for way in ways {
        play.type_text("pray\n");
        assert!(play.sees("›  pray"));
        play.read_through(&long, way);
    }
    play.type_text("pray\nnorth\n");
    assert!(play.sees("A fire burns."));
}

#[test]
fn so_does_an_opening_and_what_follows_a_dialogue() {
    let mut play = Session::with_events(&format!(r#"(name: "a", actions: [{}])"#, says(40)));
    assert!(play.sees("Gulls circle.") && !play.sees("Line 39."));

    let event = format!(r#"(name: "a", actions: ["dialog Hm.", {}])"#, says(40));
    let mut play = Session::with_events(&event);
    play.run(3);
    play.tap(&[Space]);
    play.run(2);
    assert!(play.sees("Line 0.") && !play.sees("Line 39."));
}

#[test]
fn long_captions_take_turns_and_scroll_by_themselves() {
    let (first, second) = (words(200), format!("Then {}", words(50)));
    let event = format!(r#"(name: "a", actions: ["say {first}", "say {second}"])"#);
    let mut play = small_yard(&event);
    play.app.set_frame_time(Duration::from_millis(250));
    play.run_until(|play| play.sees_top_of(&first));
    assert!(play.seen_part(&first).height() < 360.0 && play.seen_part(&second).is_empty());
    play.run_until(|play| play.sees_bottom_of(&first));
    play.run_until(|play| play.sees(&second));
}

#[test]
fn a_long_caption_gives_way_to_the_next_answer() {
    let long = words(200);
    let mut play = small_yard(&format!(
        r#"(name: "a", trigger: Command(["read"]), actions: ["say {long}", "wait 1", "say Later."])"#
    ));
    play.run(100);
    play.send("read");
    play.run(30);
    assert!(play.sees("Later."));
}
