//! Panels keep off what a scene is about.

use bevy::prelude::{KeyCode::*, *};
use wayfarer_tiles::{Board, Tile};
use wayfarer_view::*;

use crate::{maps::open_yard, support::*};

/// A scene on a map that is larger than the window, whose top left corner shows 15 rows.
fn scene(player: (i32, i32), actions: &str) -> Session {
    let event = format!(r#"(name: "a", trigger: Enter, actions: ["wait 0.3", {actions}])"#);
    let mut play = open_yard(40, &event, untitled());
    let mut board = play.app.world_mut().resource_mut::<Board>();
    board.place("player", Tile::from(player)).unwrap();
    play.run(20);
    play
}

impl Session {
    /// Whether the row of the window that has `label` is well clear of the character.
    fn keeps_off(&mut self, label: &str, who: &str) -> bool {
        let board = self.resource::<Board>();
        let at = board.character(who).unwrap().position();
        let centre = tile_centre(board.map().unwrap(), at);
        let centre = self.on_screen(centre);
        !self.area_of(label).inflate(60.0).contains(centre)
    }

    fn is_at_top(&self, label: &str) -> bool {
        self.place_of(label).y < 360.0
    }
}

#[test]
fn the_box_keeps_off_the_player() {
    assert!(!scene((13, 20), r#""dialog Hm.""#).is_at_top("Hm."));
    assert!(scene((13, 38), r#""dialog Hm.""#).is_at_top("Hm."));
}

#[test]
fn what_a_script_shows_counts_for_more_than_the_player() {
    let low_player = r#""camera_pan 13,7,0", "#;
    assert!(scene((13, 13), &format!(r#"{low_player} "dialog Hm.""#)).is_at_top("Hm."));
    for subject in [
        r#""dialog_as Ada,Hm.""#,
        r#""lock_controls", "set_bubble ada,heart", "dialog Hm.""#,
        r#""lock_controls", "create_npc spark,14,2", "dialog Hm.""#,
        r#""camera_pan 13,2,0", "dialog Hm.""#,
    ] {
        let play = scene((13, 13), &format!("{low_player}{subject}"));
        assert!(!play.is_at_top("Hm."), "{subject}");
    }
}

#[test]
fn the_box_moves_between_the_lines_of_one_conversation() {
    let mut play = scene(
        (13, 13),
        r#""camera_pan 13,7,0", "dialog Hm.", "dialog_as Ada,Up here.""#,
    );
    assert!(play.is_at_top("Hm."));
    play.tap(&[Space]);
    play.run(5);
    assert!(!play.is_at_top("Up here."));
}

#[test]
fn options_take_the_side_that_is_clear() {
    for x in [6, 19] {
        let mut play = scene(
            (x, 8),
            r#""camera_pan 0,0,0", "dialog Hm.", (choice: [(text: "Stay"), (text: "Wait"), (text: "Leave")])"#,
        );
        play.tap(&[Space]);
        assert_eq!(play.place_of("Stay").x < 640.0, x == 19);
    }
}

#[test]
fn captions_move_out_of_the_players_way() {
    let caption = "A long way off, behind the barn and beyond the brook, a cock crows twice.";
    for player in [(2, 1), (13, 1), (38, 1), (2, 38)] {
        let mut play = scene(player, &format!(r#""say {caption}""#));
        assert!(play.keeps_off(caption, "player"), "{player:?}");
    }
}

#[test]
fn the_longest_caption_leaves_the_middle_of_the_window_clear() {
    let caption = "crow ".repeat(400) + "crow";
    let mut play = scene((20, 20), &format!(r#""say {caption}""#));
    play.run(3);
    let seen = play.seen_part(&caption);
    assert!(
        !seen.is_empty() && (seen.max.y < 315.0 || seen.min.y > 375.0),
        "{seen:?}"
    );
}
