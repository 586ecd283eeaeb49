//! JSON, infinite maps, and files from older versions of Tiled.

use bevy::prelude::*;
use proptest::{prelude::*, test_runner::RngSeed};
use wayfarer_tiles::{Colour, Light, prelude::*};

use crate::{faults::assert_problem, reading::tiles, support::*};

const MAP: &str = r##"{"type": "map", "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
"tilesets": [{"firstgid": 1, "source": "t.tsj"}], "infinite": false,
"layers": [{"type": "group", "name": "g", "visible": true, "layers": [
  {"type": "tilelayer", "name": "ground", "width": 3, "height": 2, "x": 0, "y": 0, "data": [1, 2, 1,
    3, 1, 1]}]},
  {"type": "objectgroup", "objects": [
    {"id": 1, "template": "e.tj", "name": "sign", "x": 32, "y": 0, "properties": [
      {"name": "act2", "type": "string", "value": "say \"two\""},
      {"name": "once", "type": "bool", "value": true}]},
    {"id": 2, "type": "light", "point": true, "x": 8, "y": 8, "properties": [{"name": "colour", "type": "color", "value": "#80ff0000"}]},
    {"id": 3, "type": "collision", "x": 32, "y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 0}, {"x": 16, "y": 16}]}]}]}"##;
const TILESET: &str = r#"{"type": "tileset", "name": "t", "tilewidth": 16, "tileheight": 16, "tilecount": 4, "columns": 4,
"image": "t.png", "imagewidth": 64, "imageheight": 16, "tiles": [
  {"id": 1, "properties": [{"name": "solid", "type": "bool", "value": true}]},
  {"id": 2, "objectgroup": {"type": "objectgroup", "objects": [{"x": 0, "y": 0, "width": 8, "height": 8}]}}]}"#;
const TEMPLATE: &str = r#"{"type": "template", "object": {"type": "event", "width": 16, "height": 16,
"properties": [{"name": "act1", "type": "string", "value": "one"}]}}"#;

fn read_json(map: impl AsRef<[u8]>, tileset: &str) -> TileMap {
    read_with(map, &[("maps/t.tsj", tileset), ("maps/e.tj", TEMPLATE)])
}

#[test]
fn a_map_its_tileset_and_its_template_may_be_json() {
    let map = read_json(MAP, TILESET);
    assert_eq!(walls(&map), [".#.", "#.#"]);
    let sign = &map.objects[0];
    let values = sign
        .properties
        .iter()
        .map(|it| (it.value.as_str(), it.place.line()));
    assert_eq!(
        values.collect::<Vec<_>>(),
        [("one", 7), ("say \"two\"", 8), ("true", 9)]
    );
    assert_eq!(
        (sign.class.as_str(), sign.tile()),
        ("event", Tile::new(2, 0))
    );
    assert!(matches!(
        map.lights[..],
        [Light {
            colour: Colour([255, 0, 0, 128]),
            ..
        }]
    ));
}

#[test]
fn json_from_before_tiled_1_2_has_its_tiles_and_properties_in_objects() {
    let tileset = r#"{"name": "t", "tilewidth": 16, "tileheight": 16, "image": "t.png", "imagewidth": 64, "imageheight": 16,
        "tiles": {"0": {"terrain": [0, 0, 0, 0]}},
        "tileproperties": {"1": {"solid": true}, "2": {"solid": "true"}}, "tilepropertytypes": {"1": {"solid": "bool"}}}"#;
    assert_eq!(walls(&read_json(MAP, tileset)), [".#.", "#.#"]);
}

#[test]
fn a_fault_in_json_is_named_at_its_place() {
    assert_problem(&read_json(MAP, ""), "syntax", "maps/t.tsj:1:1", "JSON");
    let groups = r#"{"type": "group", "layers": ["#.repeat(50_000) + &"]}".repeat(50_000);
    for (from, to, code, at, words) in [
        (
            "3, 1, 1]",
            "3, 9, 1]",
            "unknown-tile",
            "5:8",
            "tile 9, at 1,1",
        ),
        ("3, 1, 1]", "3, 1]", "bad-map", "4:92", "only 5 of its 6"),
        (r#""x": 32"#, r#""x": "far""#, "bad-map", "7:56", "a number"),
        (r#""group""#, r#""heap""#, "bad-map", "3:21", "`tilelayer`"),
        (
            r#"[{"firstgid": 1, "source": "t.tsj"}]"#,
            "7",
            "bad-map",
            "2:13",
            "a list",
        ),
        (
            r#""map""#,
            r#""tileset""#,
            "bad-map",
            "1:1",
            "expected a Tiled map",
        ),
        (
            r#""layers": ["#,
            &format!(r#""layers": [{groups},"#),
            "limit",
            "3:",
            "nested",
        ),
    ] {
        let map = read_json(MAP.replacen(from, to, 1), TILESET);
        assert_problem(&map, code, &format!("maps/a.tmx:{at}"), words);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_json_loads_or_says_why_not(at: prop::sample::Index, length in 0..4_usize, new in r#"[-0-9\[\]{}",e]{0,3}"#) {
        let (mut text, at) = (MAP.to_owned(), at.index(MAP.len()));
        text.replace_range(at..(at + length).min(MAP.len()), &new);
        let map = read_json(text, TILESET);
        prop_assert!(map.is_readable() || map.problems.has_errors());
    }
}

fn infinite(chunks: &[(i32, i32, &str)], objects: &str) -> TileMap {
    let chunk = |(x, y, ids): &(i32, i32, &str)| {
        format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">{ids}</chunk>"#)
    };
    let chunks: String = chunks.iter().map(chunk).collect();
    let layers = format!(
        r#"<layer width="30" height="20"><data encoding="csv">{chunks}</data></layer>
        <layer width="30" height="20"><data encoding="csv"/></layer><objectgroup>{objects}</objectgroup>"#
    );
    let map = tmx(30, 20, &(tileset(r#"firstgid="1""#) + &layers));
    read_with(map.replace("<map ", r#"<map infinite="1" "#), &[])
}

#[test]
fn an_infinite_map_reaches_from_0_0_to_its_last_tile() {
    let map = infinite(
        &[(2, 0, "0,2,1,0"), (4, 0, "2,0,0,0")],
        &object("start", "", (2, 1), &[]),
    );
    assert!(map.problems.is_empty(), "{}", map.problems);
    assert_eq!(walls(&map), ["...##", "....."]);
    assert_eq!(map.start, Some((Tile::new(2, 1), None)));

    let far = infinite(&[(1024, 0, "1,0,0,0")], "");
    assert_problem(&far, "limit", "maps/a.tmx:1:16", "1025 by 1");
}

#[test]
fn tiles_above_or_left_of_0_0_shift_the_whole_map_with_a_warning() {
    let map = infinite(
        &[(-2, -2, "0,0,2,1"), (0, 0, "1,2,0,0")],
        &object("start", "", (0, 0), &[]),
    );
    assert_eq!(walls(&map), ["#...", "...#"]);
    assert_eq!(map.start, Some((Tile::new(2, 1), None)));
    assert_problem(&map, "shifted-map", "maps/a.tmx:1:16", "-2,-1 in Tiled");
}

/// A map whose one tile is the sixth of a tileset.
fn sixth_tile(attributes: &str, inside: &str, picture: Option<(u32, u32)>) -> TileMap {
    let mut png = std::io::Cursor::new(Vec::new());
    if let Some((width, height)) = picture {
        (image::RgbaImage::new(width, height).write_to(&mut png, image::ImageFormat::Png)).unwrap();
    }
    let body = format!(
        r#"<tileset firstgid="1" tilewidth="16" tileheight="16" {attributes}>{inside}</tileset>
        <layer width="1" height="1"><data encoding="csv">6</data></layer>"#
    );
    read_with_bytes(tmx(1, 1, &body), &[("maps/t.png", png.into_inner())])
}

#[test]
fn tiles_are_counted_from_the_picture_as_it_is_now() {
    let (bare, sized) = (
        r#"<image source="t.png"/>"#,
        r#"<image source="t.png" width="32" height="32"/>"#,
    );
    let wang = r#"<image source="t.png" width="48" height="32"/><wangsets><wangset name="w" tile="-1">
        <wangcornercolor name="" tile="-1"/><wangtile tileid="0" wangid="0x10101010"/></wangset></wangsets>"#;
    let saved = r#"tilecount="4" columns="2""#;
    for (attributes, inside, picture, corner) in [
        ("", bare, Some((64, 32)), (16, 16)),
        ("", wang, None, (32, 16)),
        (saved, sized, Some((32, 48)), (16, 32)),
        (saved, sized, Some((96, 32)), (80, 0)),
    ] {
        let map = sixth_tile(attributes, inside, picture);
        assert!(map.problems.is_empty(), "{}", map.problems);
        let picture = map.picture(tiles(&map, 0)[0].unwrap(), default()).unwrap();
        assert_eq!(picture.rect.min, corner.into());
    }
    let unknown = sixth_tile("", bare, None);
    assert!(unknown.problems[0].message.contains("cannot read the size"));
}

#[test]
fn a_tile_may_be_fitted_to_the_grid_and_keep_its_shape() {
    let tall = r#"<tileoffset x="8" y="0"/><tile id="5"><image source="t.png" width="32" height="64"/></tile>"#;
    for (attributes, expected) in [
        ("", Rect::new(8.0, -48.0, 40.0, 16.0)),
        (r#"tilerendersize="grid""#, Rect::new(4.0, 0.0, 20.0, 16.0)),
        (
            r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#,
            Rect::new(6.0, 0.0, 14.0, 16.0),
        ),
    ] {
        let map = sixth_tile(attributes, tall, None);
        assert_eq!(
            map.drawn_at(tiles(&map, 0)[0].unwrap(), Tile::new(0, 0)),
            Some(expected)
        );
    }
}
