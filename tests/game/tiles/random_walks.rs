//! Random maps, scenes, keys and typed walks: nothing leaves the player stuck.

use bevy_wayfarer::{
    core::{Activity, save::Snapshot},
    tiles::internal::*,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;

const WIDTH: i32 = 6;
const HEIGHT: i32 = 5;
const FRAME: Duration = Duration::from_millis(150);

const WORLD: &str = r#"(
    rooms: {
        "yard": (description: "A yard.", map: "yard.tmx", doors: {"north": "hall"}),
        "hall": (description: "A hall.", map: "hall.tmx", doors: {"south": "yard"}),
    },
    items: {"well": (scenery: true, location: "yard", tile: (3, 2))},
    monsters: {"rat": (description: "A rat.", status: (active: false, harmless: true))},
)"#;

fn tile() -> impl Strategy<Value = (i32, i32)> + Clone {
    (0..WIDTH, 0..HEIGHT)
}

fn direction() -> impl Strategy<Value = &'static str> + Clone {
    select(&["up", "down", "left", "right"][..])
}

fn map(exit: &'static str) -> impl Strategy<Value = String> {
    let ground = prop_oneof![
        10 => Just(None),
        3 => Just(Some(("solid", "true"))),
        3 => direction().prop_map(|way| Some(("ledge", way))),
        1 => direction().prop_map(|way| Some(("endure", way))),
        1 => Just(Some(("key", "slide"))),
    ];
    let grounds = vec(ground, (WIDTH * HEIGHT) as usize);
    (grounds, vec(tile(), 4)).prop_map(move |(grounds, places)| {
        let mut objects = vec![
            object("start", "", places[0], &[]),
            object("door", "", places[1], &[("direction", exit)]),
            object("character", "ada", places[2], &[]),
            object("character", "dog", places[3], &[("wander", "0.5")]),
        ];
        for (at, ground) in (0..).zip(grounds) {
            let tile = (at % WIDTH, at / WIDTH);
            let ground = ground.filter(|_| !places.contains(&tile));
            objects.extend(ground.map(|it| object("collision", "", tile, &[it])));
        }
        tmx(&[&*".".repeat(WIDTH as usize); HEIGHT as usize], &objects)
    })
}

fn step() -> impl Strategy<Value = String> {
    let fixed = select(
        &[
            r#""wait 0.4""#,
            r#""dialog Hello""#,
            r#""lock_controls""#,
            r#""random_encounter 1,rat""#,
            r#""pathfind_to_player ada""#,
            r#""pathfind_to_char player,ada""#,
            r#""close_door yard,north""#,
            r#""open_door yard,north""#,
            r#""transition_teleport hall""#,
            r#"(while: ["char_facing player,up"], do: ["wait 0"])"#,
        ][..],
    );
    let placing = select(
        &[
            "pathfind player",
            "pathfind ada",
            "char_position ada",
            "char_position player",
            "create_npc cat",
        ][..],
    );
    prop_oneof![
        3 => fixed.prop_map(String::from),
        2 => (placing, tile()).prop_map(|(action, (x, y))| format!(r#""{action},{x},{y}""#)),
        1 => direction().prop_map(|way| format!(r#""char_move player,{way} 2""#)),
    ]
}

fn events() -> impl Strategy<Value = String> {
    let trigger = prop_oneof![
        3 => tile().prop_map(|(x, y)| format!("Step, area: (x: {x}, y: {y}, width: 2, height: 2)")),
        1 => Just(r#"Talk("ada")"#.to_owned()),
        1 => Just(r#"Command(["wish at well"])"#.to_owned()),
        1 => Just("Enter, once: true".to_owned()),
    ];
    vec((trigger, any::<bool>(), vec(step(), 1..4)), 1..5).prop_map(|events| {
        let write = |(at, (trigger, background, steps)): (usize, (String, bool, Vec<String>))| {
            let steps = steps.join(", ");
            format!(r#"(name: "e{at}", trigger: {trigger}, background: {background}, actions: [{steps}]),"#)
        };
        events.into_iter().enumerate().map(write).collect()
    })
}

/// An input, and how many frames pass before the next.
fn input() -> impl Strategy<Value = (Intent, usize)> {
    let lines = [
        "north",
        "south",
        "talk to ada",
        "talk to dog",
        "wish at well",
        "interact",
    ];
    let intent = prop_oneof![
        3 => select(Heading::ALL.to_vec()).prop_map(|way| Intent::Steer(Some(way))),
        3 => Just(Intent::Steer(None)),
        2 => Just(Intent::Confirm),
        1 => tile().prop_map(|tile| Intent::WalkTo(tile.into())),
        3 => tile().prop_map(|(x, y)| Intent::from(&*format!("walk to {x},{y}"))),
        3 => select(lines.to_vec()).prop_map(Intent::from),
    ];
    (intent, 1..12_usize)
}

/// A game in play, with the tile that the player last stepped from.
struct Session {
    app: App,
    /// The tile on which the player last stood still.
    resting_on: Tile,
    last_step: Option<(Tile, Tile, String, Obstacles)>,
}

impl Session {
    fn run_frame(&mut self) {
        self.app.update();
        let room = self.app.room().to_owned();
        let mut steps = self.app.world_mut().resource_mut::<Messages<Stepped>>();
        let step = steps.drain().filter(|it| it.who == "player").last();
        let player = self.app.board().player();
        if player.step_phase().is_none() {
            self.resting_on = player.tile();
        }
        // A conveyor that pushes the player straight back has taken them nowhere.
        if let Some(step) = step.filter(|it| it.to != self.resting_on) {
            self.last_step = Some((step.from, step.to, room, self.app.board().obstacles()));
        }
        let characters = self.app.board().characters();
        for (at, one) in characters.iter().enumerate() {
            if self.app.board().cell(one.destination()).unwrap().is_solid() {
                continue;
            }
            let other = characters[..at]
                .iter()
                .find(|it| it.destination() == one.destination());
            assert_eq!(
                other.map(|it| it.id()),
                None,
                "shares a tile with {}",
                one.id()
            );
        }
    }

    /// Lets go of the keys, and waits until no event has more to do.
    fn come_to_rest(&mut self) {
        self.app.send(Intent::Steer(None));
        for frame in 0..600 {
            // Some scenes wait for the player, or set each other off without end.
            if frame == 60 {
                self.app.world_mut().resource_mut::<EventEngine>().stop();
            }
            if self.app.world().resource::<Dialogue>().current().is_some() {
                self.app.send(Intent::Confirm);
            }
            self.run_frame();
            if frame > 1 && self.app.world().resource::<Activity>().busy().is_empty() {
                return;
            }
        }
        panic!(
            "{:?} never came to rest",
            self.app.world().resource::<Activity>().busy()
        );
    }

    /// Whether the last step led here, and nothing has moved into the way since, so that the step alone
    /// would be to blame if the player were stuck.
    fn has_walked_here(&self) -> bool {
        let board = self.app.board();
        self.last_step
            .as_ref()
            .is_some_and(|(from, to, room, obstacles)| {
                (*to, &**room) == (board.player().tile(), self.app.room())
                    && board.is_free(*from)
                    && board.obstacles() == *obstacles
            })
    }

    /// Whether any key moves the player. It leaves the game as it was.
    fn can_walk_away(&mut self) -> bool {
        let here = (self.app.tile_of("player"), self.app.room().to_owned());
        let (before, last_step) = (
            Snapshot::capture(self.app.world()).unwrap(),
            self.last_step.clone(),
        );
        let can = Heading::ALL.into_iter().any(|way| {
            self.app.world_mut().resource_mut::<EventEngine>().stop();
            self.app.send(Intent::Steer(Some(way)));
            self.come_to_rest();
            let has_left = (self.app.tile_of("player"), self.app.room().to_owned()) != here;
            before.restore(self.app.world_mut());
            has_left
        });
        self.last_step = last_step;
        can
    }
}

#[test]
fn the_player_can_always_walk_away_and_is_never_held() {
    let config = ProptestConfig {
        cases: std::env::var("CASES").map_or(40, |it| it.parse().unwrap()),
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..default()
    };
    let checked = std::cell::Cell::new(0);
    proptest!(config, |(yard in map("north"), hall in map("south"), events in events(), rounds in vec(vec(input(), 1..5), 6))| {
        let folder = GameFolder::new(WORLD, &events);
        for (name, text) in [("t.tsx", TILESET), ("yard.tmx", &yard), ("hall.tmx", &hall)] {
            folder.write(name, text);
        }
        let mut session = Session { app: folder.app(FRAME), resting_on: default(), last_step: None };
        for inputs in rounds {
            session.app.world_mut().resource_mut::<EventEngine>().resume();
            for (intent, frames) in inputs {
                session.app.send(intent);
                (0..frames).for_each(|_| session.run_frame());
            }
            session.come_to_rest();
            prop_assert!(!session.app.is_locked());
            prop_assert!(session.app.stage().fade.target().is_clear());
            // A wanderer could step into the way during the tries.
            session.app.world_mut().resource_mut::<Board>().remove("dog").unwrap();
            if session.has_walked_here() {
                prop_assert!(session.can_walk_away(), "stuck at {:?}", session.last_step);
                checked.set(checked.get() + 1);
            }
        }
    });
    assert!(
        checked.get() > 60,
        "only {} walks were checked",
        checked.get()
    );
}
