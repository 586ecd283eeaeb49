use std::{io, sync::Arc, time::Duration};

use bevy::prelude::*;
use wayfarer_core::{Chance, CurrentRoom, Id, Intent, Intents, testing::TestAppExt};
use wayfarer_tiles::{Maps, prelude::*};

/// Each symbol of a drawing, with the properties of its tile.
const LEGEND: [(char, &str); 8] = [
    ('.', ""),
    ('#', r#"<property name="solid" type="bool" value="true"/>"#),
    ('v', r#"<property name="ledge" value="down"/>"#),
    ('~', r#"<property name="surfable" value="0"/>"#),
    ('*', r#"<property name="key" value="slide"/>"#),
    ('>', r#"<property name="endure" value="right"/>"#),
    ('<', r#"<property name="endure" value="left"/>"#),
    ('m', r#"<property name="speed" value="0.5"/>"#),
];

pub fn tileset(first: &str) -> String {
    let tile = |(id, (_, properties)): (usize, &(char, &str))| {
        format!(r#"<tile id="{id}"><properties>{properties}</properties></tile>"#)
    };
    let tiles: String = LEGEND.iter().enumerate().map(tile).collect();
    format!(
        r#"<tileset {first} name="t" tilewidth="16" tileheight="16" tilecount="8" columns="4"><image source="t.png" width="64" height="32"/>{tiles}</tileset>"#
    )
}

/// A map whose `body` starts on line 2.
pub fn tmx(width: usize, height: usize, body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
{body}
</map>"#
    )
}

/// A map of one layer, with the tileset on line 2, the tiles on line 3 and `objects` from line 4.
pub fn drawn(rows: &[&str], objects: &str) -> String {
    let gid = |symbol| LEGEND.iter().position(|it| it.0 == symbol).unwrap() + 1;
    let gids: Vec<_> = rows
        .concat()
        .chars()
        .map(|it| gid(it).to_string())
        .collect();
    let (width, height, gids) = (rows[0].len(), rows.len(), gids.join(","));
    let tileset = tileset(r#"firstgid="1""#);
    let layer = format!(
        r#"<layer name="ground" width="{width}" height="{height}"><data encoding="csv">{gids}</data></layer>"#
    );
    let body = format!("{tileset}\n{layer}\n<objectgroup>{objects}</objectgroup>");
    tmx(width, height, &body)
}

/// An object that covers one tile.
pub fn object(class: &str, name: &str, (x, y): (i32, i32), properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let properties: String = properties.iter().map(property).collect();
    let (x, y) = (x * 16, y * 16);
    format!(
        r#"<object type="{class}" name="{name}" x="{x}" y="{y}" width="16" height="16"><properties>{properties}</properties></object>"#
    )
}

/// Reads `maps/a.tmx`, with other files by their paths.
pub fn read_with(map: impl AsRef<[u8]>, others: &[(&str, &str)]) -> TileMap {
    read_with_bytes(map, others)
}

pub fn read_with_bytes(map: impl AsRef<[u8]>, others: &[(&str, impl AsRef<[u8]>)]) -> TileMap {
    TileMap::read("maps/a.tmx", |path| {
        if path.as_os_str() == "maps/a.tmx" {
            return Ok(map.as_ref().into());
        }
        let other = others.iter().find(|(name, _)| path.as_os_str() == *name);
        Ok(other.ok_or(io::ErrorKind::NotFound)?.1.as_ref().into())
    })
}

pub fn read(map: &str) -> TileMap {
    let map = read_with(map, &[]);
    assert!(map.problems.is_empty(), "{:?}", map.problems);
    map
}

pub fn install(app: &mut App, map: &str) {
    let maps: Maps = [(Id::new("a"), Arc::new(read(map)))].into_iter().collect();
    maps.install(app.world_mut());
}

/// A game on one map, with the player on `start`.
pub fn game(rows: &[&str], start: (i32, i32), objects: &str, rate: u32) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TilesPlugin))
        .insert_resource(Chance::seeded(7))
        .set_frame_time(Duration::from_secs(1) / rate);
    install(
        &mut app,
        &drawn(rows, &(object("start", "", start, &[]) + objects)),
    );
    app.world_mut().resource_mut::<CurrentRoom>().enter("a");
    app.update();
    app
}

pub trait Play {
    fn board(&mut self) -> Mut<'_, Board>;
    fn send(&mut self, intent: Intent);
    fn run_for(&mut self, seconds: f32);
    fn tile_of(&mut self, id: &str) -> (i32, i32);
}

impl Play for App {
    fn board(&mut self) -> Mut<'_, Board> {
        self.world_mut().resource_mut()
    }

    fn send(&mut self, intent: Intent) {
        self.world_mut().resource_mut::<Intents>().send(intent);
    }

    fn run_for(&mut self, seconds: f32) {
        let now = |app: &App| app.world().resource::<Time<Virtual>>().elapsed_secs();
        let end = now(self) + seconds;
        while now(self) < end {
            self.update();
        }
    }

    fn tile_of(&mut self, id: &str) -> (i32, i32) {
        let tile = self.board().character(id).unwrap().tile();
        (tile.x, tile.y)
    }
}

/// The map's rows, with `#` for each solid tile.
pub fn walls(map: &TileMap) -> Vec<String> {
    assert!(!map.problems.has_errors(), "{}", map.problems);
    let symbol = |x, y| {
        if map.grid.is_solid(Tile::new(x, y)) {
            '#'
        } else {
            '.'
        }
    };
    let row = |y| (0..map.size.x as i32).map(|x| symbol(x, y)).collect();
    (0..map.size.y as i32).map(row).collect()
}
