use wayfarer_core::Heading::{self, *};
use wayfarer_tiles::prelude::*;

use crate::support::*;

/// The ways that one may be going to step into, and out of, the middle of a map of 3 by 3.
fn ways(middle: &str, objects: &str) -> (Vec<Heading>, Vec<Heading>) {
    let mut app = game(&["...", &format!(".{middle}."), "..."], (0, 0), objects, 60);
    let (board, middle) = (app.board(), Tile::new(1, 1));
    let into = |way: &Heading| board.can_cross(middle.step(way.opposite()), *way);
    let out = |way: &Heading| board.can_cross(middle, *way);
    (
        Heading::ALL.into_iter().filter(into).collect(),
        Heading::ALL.into_iter().filter(out).collect(),
    )
}

#[test]
fn properties_say_how_a_tile_is_crossed() {
    let all = Heading::ALL.to_vec();
    let with = |properties: &[_]| ways(".", &object("Collision-x", "", (1, 1), properties));
    assert_eq!(ways("#", "").0, []);
    assert_eq!(ways("~", "").0, []);
    assert_eq!(ways("v", ""), (vec![Down], vec![Down]));
    assert_eq!(with(&[]).0, []);
    assert_eq!(with(&[("key", "gate")]).0, []);
    assert_eq!(with(&[("enter_from", "")]).0, []);
    assert_eq!(
        with(&[("enter_from", "up, left")]),
        (vec![Down, Right], all.clone())
    );
    assert_eq!(
        with(&[("exit_from", "down")]),
        (vec![Down, Left, Right], vec![Down])
    );
    let bridge = object("collision", "", (1, 1), &[("solid", "false")]);
    assert_eq!(ways("~", &bridge).0, all);
    assert_eq!(ways("#", &bridge).0, all);
}

#[test]
fn a_polyline_is_a_fence_both_ways() {
    let line = r#"<object type="collision-line" x="17" y="31"><polyline points="0,0 0,-15 14,-15"/></object>"#;
    assert_eq!(ways(".", line), (vec![Left, Up], vec![Down, Right]));
}

#[test]
fn corners_go_to_the_nearest_grid_point_and_halves_to_even() {
    let map = read(&drawn(
        &["....."],
        r#"<object type="collision" x="24" y="1" width="32" height="14"/>"#,
    ));
    let solid = (0..5).filter(|&x| map.grid.is_solid(Tile::new(x, 0)));
    assert_eq!(solid.collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn collision_can_be_changed_in_play() {
    let mut app = game(
        &[".~.."],
        (0, 0),
        &object("collision", "", (2, 0), &[("key", "gate")]),
        60,
    );
    let (mut board, gate) = (app.board(), "gate".into());
    let open = |board: &Board| [0, 1, 2].map(|x| board.can_cross(Tile::new(x, 0), Right));
    assert_eq!(open(&board), [false, false, true]);
    board.set_surface_speed(&"surfable".into(), 1.0);
    board.set_closed(&gate, false);
    assert_eq!(open(&board), [true, true, true]);
    board.set_key(Tile::new(3, 0), &gate).unwrap();
    board.set_closed(&gate, true);
    assert_eq!(open(&board), [true, false, false]);
}
