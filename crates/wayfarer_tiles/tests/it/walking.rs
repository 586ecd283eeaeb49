use std::collections::BTreeSet;

use bevy::prelude::*;
use wayfarer_core::{
    Chance, ControlLock, Heading::*, Intent, internal::SnapshotInternals, save::Snapshot,
};
use wayfarer_tiles::{BoardError, MapCharacter, prelude::*};

use crate::support::*;

const RATES: [u32; 3] = [15, 60, 240];

#[test]
fn the_pace_is_the_same_at_any_frame_rate() {
    for rate in RATES {
        for (ground, running, tiles) in [(".", false, 15), (".", true, 31), ("m", false, 7)] {
            let mut app = game(&[&ground.repeat(40)], (0, 0), "", rate);
            app.send(Intent::Run(running));
            app.update();
            app.send(Intent::Steer(Some(Right)));
            app.run_for(4.14);
            assert_eq!(
                app.tile_of("player"),
                (tiles, 0),
                "{rate} {ground} {running}"
            );
        }
    }
}

#[test]
fn a_walk_is_drawn_evenly_across_tiles() {
    let mut app = game(&[&".".repeat(9)], (0, 0), "", 50);
    app.send(Intent::Steer(Some(Right)));
    for frame in 0..100 {
        app.update();
        let x = app.board().player().position().x;
        assert!(
            (x - frame as f32 * 3.75 / 50.0).abs() < 1e-4,
            "frame {frame}: {x}"
        );
    }
}

#[test]
fn a_tap_of_one_frame_steps_or_turns_even_during_a_step() {
    for rate in RATES {
        let mut app = game(&["..#", "..."], (0, 1), "", rate);
        for heading in [Right, Up] {
            app.send(Intent::Steer(Some(heading)));
            app.send(Intent::Steer(None));
        }
        app.run_for(1.0);
        app.send(Intent::Steer(Some(Right)));
        app.send(Intent::Steer(None));
        app.run_for(1.0);
        assert_eq!(
            (app.tile_of("player"), app.board().player().facing),
            ((1, 0), Right)
        );
    }
}

#[test]
fn a_lock_beats_a_held_key_and_ends_a_chosen_walk() {
    for (intent, at_last) in [
        (Intent::Steer(Some(Right)), 4),
        (Intent::WalkTo(Tile::new(4, 0)), 1),
    ] {
        let mut app = game(&["....."], (0, 0), "", 60);
        app.send(intent);
        app.update();
        for (locked, x) in [(true, 1), (false, at_last)] {
            app.world_mut()
                .resource_mut::<ControlLock>()
                .set("test", locked);
            app.run_for(2.0);
            assert_eq!(app.tile_of("player"), (x, 0));
        }
    }
}

#[test]
fn paths_are_shortest_and_know_ledges_and_ice() {
    let mut app = game(&["....", "#v#.", "....", "***#", "...."], (0, 0), "", 60);
    let path = |board: &Board, from: (i32, i32), to: (i32, i32)| {
        board.path(from.into(), &Goal::Tile(to.into()), false)
    };
    let board = app.board();
    assert_eq!(path(&board, (1, 0), (1, 2)).unwrap(), [Down, Down]);
    assert_eq!(
        path(&board, (1, 2), (1, 0)).unwrap(),
        [Right, Right, Up, Up, Left, Left]
    );
    assert_eq!(path(&board, (0, 0), (0, 1)), None);
    app.send(Intent::WalkTo(Tile::new(3, 4)));
    app.run_for(3.0);
    assert_eq!(app.tile_of("player"), (3, 4));
}

#[test]
fn ice_carries_one_on_until_something_stops_it() {
    let mut app = game(&[".***.", ".***#"], (0, 0), "", 60);
    for (row, end) in [(0, 4), (1, 3)] {
        app.board().place("player", Tile::new(0, row)).unwrap();
        app.send(Intent::Steer(Some(Right)));
        app.send(Intent::Steer(None));
        app.run_for(2.0);
        assert_eq!(app.tile_of("player"), (end, row));
    }
}

#[test]
fn a_ring_of_conveyors_lets_go() {
    let mut app = game(&[".><"], (0, 0), "", 15);
    app.send(Intent::Steer(Some(Right)));
    app.send(Intent::Steer(None));
    app.run_for(2.0);
    assert_eq!(app.board().player().step_phase(), None);
}

#[test]
fn walkers_go_round_each_other_and_a_blocked_one_gives_up() {
    for rate in RATES {
        let mut app = game(
            &[".....", "#...#"],
            (0, 0),
            &object("character", "ada", (4, 0), &[]),
            rate,
        );
        app.board()
            .walk("player", Goal::Tile(Tile::new(4, 0)))
            .unwrap();
        app.board()
            .walk("ada", Goal::Tile(Tile::new(1, 0)))
            .unwrap();
        app.run_for(4.0);
        assert_eq!(
            (app.tile_of("player"), app.tile_of("ada")),
            ((4, 0), (1, 0))
        );

        for goal in [Goal::Tile(Tile::new(0, 0)), Goal::Steps(vec![Left; 4])] {
            let walk = app.board().walk("player", goal).unwrap();
            app.run_for(2.0);
            assert!(app.board().is_on("player", walk));
            app.run_for(4.0);
            assert!(!app.board().is_on("player", walk));
        }
        assert_eq!(app.tile_of("player"), (2, 0));
    }
}

#[test]
fn the_board_refuses_what_it_cannot_do() {
    let mut app = game(&[".."], (0, 0), "", 60);
    let (mut board, far) = (app.board(), Tile::new(i32::MAX, i32::MIN));
    assert_eq!(
        board.walk("ada", Goal::Steps(vec![Up])),
        Err(BoardError::Absent("ada".into()))
    );
    assert_eq!(board.place("player", far), Err(BoardError::OffMap(far)));
    assert_eq!(board.remove("player"), Err(BoardError::Player));
    assert_eq!(board.walk_player(Goal::Beside(far)), None);
}

fn crowd() -> App {
    let wanderer = |x| {
        object(
            "character",
            &format!("w{x}"),
            (x, 2),
            &[("wander", "0.1"), ("range", "1")],
        )
    };
    game(
        &["......"; 5],
        (0, 0),
        &(1..5).map(wanderer).collect::<String>(),
        30,
    )
}

#[test]
fn wanderers_keep_apart_and_in_range_on_their_own_luck() {
    let (mut app, mut visited) = (crowd(), BTreeSet::new());
    for _ in 0..1500 {
        app.update();
        let board = app.board();
        let taken = |it: &MapCharacter| BTreeSet::from([it.tile(), it.destination()]);
        let taken: Vec<_> = board.characters().iter().flat_map(taken).collect();
        assert_eq!(taken.iter().collect::<BTreeSet<_>>().len(), taken.len());
        visited.insert(app.tile_of("w2"));
    }
    let range = (1..4).flat_map(|x| (1..4).map(move |y| (x, y)));
    assert_eq!(visited, range.collect());
    assert_eq!(*app.world().resource::<Chance>(), Chance::seeded(7));
}

#[test]
fn a_save_made_mid_step_goes_on_the_same() {
    let (mut app, mut other) = (crowd(), crowd());
    app.send(Intent::WalkTo(Tile::new(5, 4)));
    app.run_for(0.9);
    assert!(app.board().player().is_stepping());
    let written = Snapshot::capture(app.world()).unwrap().to_ron().unwrap();
    let read = Snapshot::capture(other.world())
        .unwrap()
        .with_ron(&written, &mut default());
    assert!(read.unwrap().restore(other.world_mut()).is_empty());
    for _ in 0..200 {
        app.update();
        other.update();
        assert_eq!(app.board().characters(), other.board().characters());
    }
    assert_eq!(other.tile_of("player"), (5, 4));
}

#[test]
fn a_save_from_a_larger_map_puts_the_player_at_the_start() {
    let mut app = game(
        &["....."],
        (4, 0),
        &object("character", "ada", (3, 0), &[]),
        60,
    );
    let save = Snapshot::capture(app.world()).unwrap();
    install(&mut app, &drawn(&[".."], &object("start", "", (1, 0), &[])));
    assert_eq!(save.restore(app.world_mut()).len(), 2);
    assert_eq!(
        (app.tile_of("player"), app.board().characters().len()),
        ((1, 0), 1)
    );
}
