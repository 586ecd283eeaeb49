//! Games with maps.

mod clock;
mod disabled;
mod editing;
mod lints;
mod loading;
mod movers;
mod own_commands;
mod promises;
mod random_walks;
mod saving;
mod showing;
mod solving;
mod stock;
mod typed;
mod walking;
mod words;

use std::time::Duration;

use bevy::prelude::*;
use bevy_wayfarer::{core::Heading, events::ScriptProblem, prelude::*, world::rules};

use crate::folder::GameFolder;

const WORLD: &str = r#"(
    nighttime: 30,
    rooms: {
        "yard": (description: "A yard.", map: "maps/yard.tmx", doors: {"north": "hall", "east": "shed"},
                 hidden_doors: {"west": "shed"}, locked: {"north": (key: 1)}),
        "hall": (description: "A hall.", map: "maps/hall.tmx", lit: true, doors: {"south": "yard"}),
        "shed": (description: "A shed.", doors: {"west": "yard"}),
    },
    items: {
        "key": (key: 1, location: "yard"),
        "lamp": (location: "yard", tile: (1, 4)),
        "well": (scenery: true, details: "It is deep.", location: "yard", tile: (7, 4)),
        "bun": (),
        "hat": (),
    },
    characters: {"bo": (name: "Bo", talk: "Bo nods.", location: "hall", tile: (1, 1), sprite: "old_man")},
    monsters: {"rat": (description: "A rat hisses.")},
)"#;

const YARD: [&str; 6] = [
    "####.####",
    "#.......#",
    ".........",
    "#.#####.#",
    "#.#...#.#",
    "#########",
];
const HALL: [&str; 4] = ["#######", "#.....#", "#.....#", "###.###"];

const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">
    <image source="t.png" width="32" height="16"/>
    <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>"#;

/// A map with each object on a line of its own, from line 3.
fn tmx(rows: &[&str], objects: &[String]) -> String {
    let tiles: Vec<_> = rows
        .concat()
        .chars()
        .map(|it| if it == '#' { "2" } else { "1" })
        .collect();
    let (width, height, tiles, objects) = (
        rows[0].len(),
        rows.len(),
        tiles.join(","),
        objects.join("\n"),
    );
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16"><tileset firstgid="1" source="t.tsx"/>
<layer name="ground" width="{width}" height="{height}"><data encoding="csv">{tiles}</data></layer><objectgroup>
{objects}
</objectgroup></map>"#
    )
}

fn object(class: &str, name: &str, (x, y): (i32, i32), properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let (x, y, properties) = (
        x * 16,
        y * 16,
        properties.iter().map(property).collect::<String>(),
    );
    format!(
        r#"<object class="{class}" name="{name}" x="{x}" y="{y}" width="16" height="16"><properties>{properties}</properties></object>"#
    )
}

/// The yard, with `extra` from line 3. The player starts at 1,2 and Ada stands at 7,1.
fn yard(extra: &[String]) -> String {
    let usual = [
        object("start", "", (1, 2), &[("facing", "right")]),
        object("character", "ada", (7, 1), &[]),
        object("item", "key", (1, 1), &[]),
        object("door", "", (4, 0), &[("direction", "north")]),
        object("door", "", (8, 2), &[("direction", "east")]),
        object("door", "", (0, 2), &[("direction", "west")]),
    ];
    tmx(&YARD, &[extra, &usual].concat())
}

fn game_with(objects: &[String], events: &str) -> GameFolder {
    let folder = GameFolder::new(WORLD, events);
    let in_hall = [
        object("door", "", (3, 3), &[("direction", "south")]),
        object("start", "", (5, 1), &[]),
    ];
    folder.write("maps/t.tsx", TILESET);
    folder.write("maps/yard.tmx", yard(objects));
    folder.write("maps/hall.tmx", tmx(&HALL, &in_hall));
    folder
}

fn game(events: &str) -> GameFolder {
    game_with(&[], events)
}

fn on_step((x, y): (i32, i32), actions: &str) -> String {
    format!(
        r#"(name: "at {x} {y}", room: "yard", trigger: Step, area: (x: {x}, y: {y}), actions: [{actions}]),"#
    )
}

/// Runs a test at 15, 60 and 240 frames a second.
fn at_each_rate(folder: &GameFolder, test: impl Fn(&mut App)) {
    for rate in [15, 60, 240] {
        println!("at {rate} frames a second");
        test(&mut folder.app(Duration::from_secs(1) / rate));
    }
}

trait OnMap {
    fn send(&mut self, intent: impl Into<Intent>);
    fn tap(&mut self, heading: Heading);
    /// Runs the game for a while, and gives the problems of its scripts.
    fn run_for(&mut self, seconds: f32) -> Vec<String>;
    /// Runs the game until something holds, which must be within ten seconds.
    fn run_until(&mut self, is_done: impl FnMut(&App) -> bool);
    fn start(&mut self, event: &str);
    fn board(&self) -> &Board;
    fn stage(&self) -> &Stage;
    fn tile_of(&self, id: &str) -> (i32, i32);
    fn room(&self) -> &str;
    fn turn(&self) -> u64;
    /// A variable, where `true` is 1 and an unset one 0.
    fn count(&self, name: &str) -> i64;
    fn is_locked(&self) -> bool;
}

fn now(app: &App) -> f32 {
    app.world().resource::<Time<Virtual>>().elapsed_secs()
}

impl OnMap for App {
    fn send(&mut self, intent: impl Into<Intent>) {
        self.world_mut().resource_mut::<Intents>().send(intent);
    }

    fn tap(&mut self, heading: Heading) {
        self.send(Intent::Steer(Some(heading)));
        self.send(Intent::Steer(None));
        self.run_for(0.5);
    }

    fn run_for(&mut self, seconds: f32) -> Vec<String> {
        let (end, mut problems) = (now(self) + seconds, Vec::new());
        while now(self) < end {
            self.update();
            let mut written = self.world_mut().resource_mut::<Messages<ScriptProblem>>();
            problems.extend(
                written
                    .drain()
                    .map(|it| format!("{}: {}", it.0.place, it.0.summary())),
            );
        }
        problems
    }

    #[track_caller]
    fn run_until(&mut self, mut is_done: impl FnMut(&App) -> bool) {
        let end = now(self) + 10.0;
        while !is_done(self) {
            assert!(now(self) < end, "it never happened");
            self.update();
        }
    }

    fn start(&mut self, event: &str) {
        self.world_mut()
            .resource_mut::<EventEngine>()
            .start(event)
            .unwrap();
    }

    fn board(&self) -> &Board {
        self.world().resource()
    }

    fn stage(&self) -> &Stage {
        self.world().resource()
    }

    fn tile_of(&self, id: &str) -> (i32, i32) {
        let tile = self.board().character(id).unwrap().tile();
        (tile.x, tile.y)
    }

    fn room(&self) -> &str {
        self.world().resource::<CurrentRoom>().id().unwrap()
    }

    fn turn(&self) -> u64 {
        rules::turn(self.world())
    }

    fn count(&self, name: &str) -> i64 {
        match self.world().resource::<Variables>().get(name) {
            None => 0,
            Some(Value::Bool(flag)) => (*flag).into(),
            Some(Value::Int(count)) => *count,
            Some(other) => panic!("`{name}` is {other}"),
        }
    }

    fn is_locked(&self) -> bool {
        self.world().resource::<ControlLock>().is_locked()
    }
}
