use std::{fs, io::Write, time::Duration};

use base64::Engine;
use bevy::prelude::*;
use flate2::{Compression, write::*};
use wayfarer_core::{CurrentRoom, LoadStatus, testing::TestAppExt};
use wayfarer_tiles::{
    Colour, MapCharacter, Media, Medium,
    map::{Content, LayerTile},
    prelude::*,
};

use crate::support::*;

pub fn tiles(map: &TileMap, layer: usize) -> &[Option<LayerTile>] {
    match &map.layers[layer].content {
        Content::Tiles(tiles) => tiles,
        other => panic!("not a tile layer: {other:?}"),
    }
}

#[test]
fn every_encoding_gives_the_same_tiles_and_flips() {
    let gids = [1, 0, 2 | 1 << 31, 8 | 1 << 30 | 1 << 29];
    let bytes = gids.map(u32::to_le_bytes).concat();
    let base64 = |compression: &str, bytes: &[u8]| {
        let text = base64::engine::general_purpose::STANDARD.encode(bytes);
        format!("<data encoding=\"base64\" {compression}>\n   {text}\n  </data>")
    };
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let [a, _, c, d] = gids;
    for data in [
        format!("<data encoding=\"csv\">\n{a},0,\n{c},{d}\n</data>"),
        format!(r#"<data><tile gid="{a}"/><tile/><tile gid="{c}"/><tile gid="{d}"/></data>"#),
        base64("", &bytes),
        base64(r#"compression="zlib""#, &zlib.finish().unwrap()),
        base64(r#"compression="gzip""#, &gzip.finish().unwrap()),
        base64(r#"compression="zstd""#, &zstd),
    ] {
        let layer = format!(r#"<layer width="2" height="2">{data}</layer>"#);
        let map = read(&tmx(2, 2, &(tileset(r#"firstgid="1""#) + &layer)));
        let seen = |tile: &Option<LayerTile>| {
            tile.map(|it| (it.id, it.flip_x, it.flip_y, it.flip_diagonal))
        };
        let expected = [
            Some((0, false, false, false)),
            None,
            Some((1, true, false, false)),
            Some((7, false, true, true)),
        ];
        assert_eq!(
            tiles(&map, 0).iter().map(seen).collect::<Vec<_>>(),
            expected,
            "{data}"
        );
    }
}

#[test]
fn groups_pass_on_their_properties() {
    let layer = |name: &str| {
        format!(
            r#"<layer name="{name}" width="1" height="1" opacity="0.5" offsetx="1"><data encoding="csv">2</data></layer>"#
        )
    };
    let body = format!(
        r#"{}<group name="Roofs" visible="0" opacity="0.5" offsetx="2"><properties><property name="above" type="bool" value="true"/></properties>{}</group>{}"#,
        tileset(r#"firstgid="1""#),
        layer("tiles"),
        layer("Above Player").replace(">2<", ">1<"),
    );
    let map = read(&tmx(1, 1, &body));
    let [roof, top] = &map.layers[..] else {
        panic!("{:?}", map.layers)
    };
    assert!(roof.above && top.above);
    assert_eq!(
        (roof.offset.x, roof.tint),
        (3.0, Colour([255, 255, 255, 64]))
    );
    assert!(
        !map.grid.is_solid(Tile::new(0, 0)),
        "a hidden layer has no collision"
    );

    let mut stage = Stage::default();
    assert!(!stage.shows(roof) && stage.shows(top));
    stage.layers.insert("roofs".into(), true);
    assert!(stage.shows(roof));
}

#[test]
fn an_external_tileset_gives_pictures_and_animations() {
    let tsx = r#"<tileset name="w" tilewidth="16" tileheight="16" tilecount="4" columns="2" margin="1" spacing="2">
        <image source="art/w.png" width="36" height="36"/>
        <tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="3" duration="50"/></animation></tile>
    </tileset>"#;
    let body = r#"<tileset firstgid="5" source="../w.tsx"/><layer width="1" height="1"><data encoding="csv">5</data></layer>"#;
    let map = read_with(tmx(1, 1, body), &[("w.tsx", tsx)]);
    let at = |millis| {
        map.picture(tiles(&map, 0)[0].unwrap(), Duration::from_millis(millis))
            .unwrap()
    };
    assert_eq!(at(0).image.to_string(), "art/w.png");
    assert_eq!(at(99).rect, URect::new(1, 1, 17, 17));
    assert_eq!(at(100).rect, URect::new(19, 19, 35, 35));
    assert_eq!(at(150), at(0));
}

#[test]
fn objects_take_their_templates_and_keep_natural_order() {
    let template = r#"<template><object type="event" width="32" height="16"><properties>
        <property name="act10" value="ten"/><property name="act2" value="lost"/></properties></object></template>"#;
    let objects = r#"<object template="e.tx" name="Sign" x="15" y="17"><properties>
        <property name="act2" value="say &quot;two&quot;"/><property name="glow" type="color" value=""/>
        <property name="act1">one</property></properties></object>"#;
    let map = read_with(drawn(&["...", "..."], objects), &[("maps/e.tx", template)]);
    let [event] = &map.objects[..] else {
        panic!("{:?}", map.problems)
    };
    let lines = event.properties.numbered("act");
    let lines: Vec<_> = lines
        .map(|it| (it.value.as_str(), it.place.line()))
        .collect();
    assert_eq!(lines, [("one", 6), ("say \"two\"", 5), ("ten", 4)]);
    assert_eq!(
        (event.area.min, event.area.max),
        (Tile::new(1, 1), Tile::new(2, 1))
    );
}

#[test]
fn a_tile_object_stands_on_its_bottom_edge() {
    let objects = r#"<object type="character" name="Ada" gid="1" x="16" y="32" width="16" height="24"/>
        <object gid="1" x="0" y="16" width="16" height="16"/>"#;
    let map = read(&drawn(&["..", ".."], objects));
    assert_eq!(map.characters, [MapCharacter::new("ada", Tile::new(1, 1))]);
    let Content::Decorations(drawn) = &map.layers[1].content else {
        panic!()
    };
    assert_eq!(
        drawn.iter().map(|it| it.1).collect::<Vec<_>>(),
        [Rect::new(0.0, 0.0, 16.0, 16.0)]
    );
}

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let clean = drawn(&[".#"], "");
    let text =
        format!("\u{FEFF}<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{clean}")
            .replace('\n', "\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for map in [read_with(&text, &[]), read_with(utf16, &[])] {
        assert!(map.problems.is_empty(), "{:?}", map.problems);
        assert_eq!(tiles(&map, 0), tiles(&read(&clean), 0));
    }
}

#[test]
fn media_are_found_from_the_game_file() {
    let media = Media::new("games/a/main.game.ron");
    assert_eq!(
        media.path(Medium::Sprite, "ada").to_string(),
        "games/a/sprites/ada.png"
    );
    assert_eq!(
        media.path(Medium::Sound, "../coin.wav").to_string(),
        "games/coin.wav"
    );
}

#[test]
fn an_edit_is_taken_up_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let write = |x| {
        let people = object("character", "ada", (x, 0), &[]) + &object("start", "", (0, 0), &[]);
        fs::write(folder.path().join("a.tmx"), drawn(&["...."], &people)).unwrap();
    };
    write(2);
    let assets = AssetPlugin {
        file_path: folder.path().display().to_string(),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, TilesPlugin))
        .load_map("a", "a.tmx");
    app.world_mut().resource_mut::<CurrentRoom>().enter("a");
    app.finish_loading().unwrap();
    app.board().place("player", Tile::new(1, 0)).unwrap();

    let mut edit = |x, is_done: fn(&mut App) -> bool| {
        write(x);
        app.world().resource::<AssetServer>().reload("a.tmx");
        let taken_up = (0..20_000).any(|_| {
            std::thread::sleep(Duration::from_millis(1));
            app.update();
            is_done(&mut app)
        });
        assert!(taken_up);
        assert_eq!(
            (app.tile_of("player"), app.tile_of("ada")),
            ((1, 0), (3, 0))
        );
    };
    edit(3, |app| app.tile_of("ada") == (3, 0));
    edit(9, |app| {
        app.world().resource::<LoadStatus>().problems().count() == 1
    });
}
