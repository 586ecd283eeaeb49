//! A click on any part of a picture means what the picture is of.

use std::fs;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use wayfarer_tiles::Tile;

use crate::{maps::WORLD, support::*};

const EVENTS: &str = r#"
    (name: "ada", trigger: Talk("ada"), actions: ["dialog Ada."]),
    (name: "well", room: "yard", trigger: Interact, area: (x: 7, y: 4, width: 1, height: 1), actions: ["dialog The well."]),
"#;

/// The player is at 5,5, Ada at 5,2, an egg at 2,7, and the foot of a well at 7,4.
///
/// Tile 1 is square, and tile 2 is three tiles high. Ada and the egg are two tiles high, and the
/// left quarter of each picture is clear.
pub fn yard(layers: &str) -> Session {
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="a" tilewidth="16" tileheight="16" tilecount="1" columns="1">
            <image source="square.png" width="16" height="16"/>
        </tileset>
        <tileset firstgid="2" name="b" tilewidth="16" tileheight="48" tilecount="1" columns="1">
            <image source="tall.png" width="16" height="48"/>
        </tileset>
        {layers}
        <objectgroup id="2" name="objects">
            <object id="1" type="start" x="80" y="80" width="16" height="16"/>
            <object id="2" type="character" name="ada" x="80" y="32" width="16" height="16"/>
            <object id="3" type="collision" x="112" y="64" width="16" height="16"/>
        </objectgroup>
        </map>"#
    );
    let folder = game(WORLD, EVENTS, &[("yard.tmx", &map)]);
    let pictures = [
        ("square.png", 16, 16),
        ("tall.png", 16, 48),
        ("items/egg.png", 16, 32),
        ("sprites/ada.png", 64, 128),
    ];
    for (name, width, height) in pictures {
        let alpha = |index| if index % 16 < 4 { 0 } else { 255 };
        let image = Image::new(
            Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            TextureDimension::D2,
            (0..width * height)
                .flat_map(|index| [9, 9, 9, alpha(index)])
                .collect(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::all(),
        );
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        image.try_into_dynamic().unwrap().save(path).unwrap();
    }
    let mut play = Session::open(folder, untitled());
    play.run_until(|play| {
        let server = play.resource::<AssetServer>();
        let mut asked_for = pictures.iter().filter_map(|it| server.get_path_id(it.0));
        asked_for.all(|id| server.is_loaded(id))
    });
    play.run(2);
    play
}

/// A layer over the characters, with `gid` on these tiles.
fn above(gid: u32, tiles: &[(usize, usize)], attributes: &str) -> String {
    let gid_at = |index: usize| gid * u32::from(tiles.contains(&(index % 10, index / 10)));
    let data: Vec<_> = (0..100).map(|index| gid_at(index).to_string()).collect();
    let data = data.join(",");
    format!(
        r#"<layer id="1" name="above" width="10" height="10" {attributes}><data encoding="csv">{data}</data></layer>"#
    )
}

#[test]
fn a_hat_is_its_wearer_and_the_top_of_a_thing_is_the_thing() {
    let mut play = yard("");
    play.click_tile(2.0, 6.0);
    play.run_until(|play| play.screen().contains("You take the egg."));
    play.click_tile(5.0, 1.0);
    play.run_until(|play| play.line() == Some("Ada."));
}

#[test]
fn a_roof_is_what_it_stands_on_however_it_is_drawn() {
    let object = |layer, class| {
        format!(
            r#"<objectgroup id="1" name="{layer}"><object id="9" gid="2" x="112" y="80" width="16" height="48" {class}</objectgroup>"#
        )
    };
    let event = r#"type="event" name="pump"><properties>
        <property name="trigger" value="Called"/><property name="act1" value="say Drip."/>
    </properties></object>"#;
    for (layers, column) in [
        (above(1, &[(7, 2), (7, 3)], ""), 7.0),
        (above(1, &[(7, 2), (8, 2), (7, 3)], ""), 8.0),
        (above(2, &[(7, 4)], ""), 7.0),
        (object("above", "/>"), 7.0),
        (object("things", event), 7.0),
    ] {
        let mut play = yard(&layers);
        play.click_tile(column, 2.0);
        play.run_until(|play| play.line() == Some("The well."));
    }
}

#[test]
fn a_click_goes_through_what_is_clear_or_stands_on_nothing() {
    let roof = [(7, 2), (7, 3)];
    for (layers, x, y) in [
        (String::new(), 4.6_f32, 1.0),
        (above(1, &roof, ""), 6.6, 2.0),
        (above(1, &roof, r#"opacity="0.4""#), 7.0, 2.0),
        (above(1, &roof, r#"visible="0""#), 7.0, 2.0),
        (above(1, &[(7, 1), (7, 2)], ""), 7.0, 2.0),
    ] {
        let mut play = yard(&layers);
        play.click_tile(x, y);
        play.run_until(|play| play.player() == Tile::new(x.round() as i32, y as i32));
        play.run(3);
        assert_eq!(play.line(), None);
    }
}
