//! What is drawn where a picture is missing, so that a game can be played before it has art.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use crate::ui::list::Icon;

/// The side of each drawing in pixels.
pub(super) const SIDE: u32 = 16;

/// `#` is the outline, `o` takes the tint and `+` is its shadow.
type Drawing = &'static [&'static str];

const PERSON: Drawing = &[
    "     ######     ",
    "    #oooooo#    ",
    "   #oooooooo#   ",
    "   #oooooooo#   ",
    "   #oooooooo#   ",
    "   #oooooooo#   ",
    "   #+oooooo+#   ",
    "    #++++++#    ",
    "    ########    ",
    "   #oooooooo#   ",
    "  #o#oooooo#o#  ",
    "  #+#oooooo#+#  ",
    "   ##++++++##   ",
    "    #++##++#    ",
    "    #++##++#    ",
    "     ##  ##     ",
];
/// The columns of the eyes in each row of a sheet: down, left, right and up.
const EYES: [&[u32]; 4] = [&[6, 9], &[4, 7], &[8, 11], &[]];

const PARCEL: Drawing = &[
    "",
    "",
    "",
    "     ## ###     ",
    "    #oo#ooo#    ",
    "     #oooo#     ",
    "      ####      ",
    "     #oooo#     ",
    "    #oooooo#    ",
    "   #ooooooo+#   ",
    "   #ooooooo+#   ",
    "   #oooooo++#   ",
    "   #+oooo+++#   ",
    "    #++++++#    ",
    "     ######     ",
];

const BUBBLE: Drawing = &[
    "",
    "",
    "",
    "",
    "",
    "",
    "   ##########   ",
    "  #oooooooooo#  ",
    " #oooooooooooo# ",
    " #oo##o##o##oo# ",
    " #oo##o##o##oo# ",
    " #oooooooooooo# ",
    "  #oooooooooo#  ",
    "   ####oo####   ",
    "      #o#       ",
    "      ##        ",
];

const SPARKLE: Drawing = &[
    "",
    "",
    "       o        ",
    "       o        ",
    "   +   o   +    ",
    "      ooo       ",
    "     ooooo      ",
    " oooooo+oooooo  ",
    "     ooooo      ",
    "      ooo       ",
    "   +   o   +    ",
    "       o        ",
    "       o        ",
];

#[derive(Resource)]
pub(super) struct StandIns {
    /// A sheet of 4 by 4 frames.
    pub person: Handle<Image>,
    pub item: Handle<Image>,
    pub emote: Handle<Image>,
    pub animation: Handle<Image>,
    pub tile: Handle<Image>,
}

impl FromWorld for StandIns {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        let mut single = |drawing| images.add(paint(SIDE, |x, y| mark(drawing, x, y)));
        let (item, emote, animation) = (single(PARCEL), single(BUBBLE), single(SPARKLE));
        let edged = |x, y| if x == 0 || y == 0 { b'#' } else { b'+' };
        Self {
            person: images.add(paint(SIDE * 4, person)),
            tile: images.add(paint(SIDE, edged)),
            item,
            emote,
            animation,
        }
    }
}

pub(super) fn replace_icons(
    mut icons: Query<&mut ImageNode, With<Icon>>,
    server: Res<AssetServer>,
    stand_ins: Res<StandIns>,
) {
    for mut icon in &mut icons {
        if server.load_state(&icon.image).is_failed() {
            icon.image = stand_ins.item.clone();
        }
    }
}

/// A colour that stays with `name`, to tell stand-ins apart.
pub(super) fn tint(name: &str) -> Color {
    let hue = name
        .bytes()
        .fold(0, |hue, byte| (hue * 31 + u32::from(byte)) % 360);
    Color::hsl(hue as f32, 0.7, 0.7)
}

fn person(x: u32, y: u32) -> u8 {
    let (column, row, x, y) = (x / SIDE, y / SIDE, x % SIDE, y % SIDE);
    let lifts_foot = y >= 13 && column == if x < SIDE / 2 { 1 } else { 3 };
    if matches!(y, 4 | 5) && EYES[row as usize].contains(&x) {
        b'#'
    } else {
        mark(PERSON, x, y + u32::from(lifts_foot))
    }
}

fn mark(drawing: Drawing, x: u32, y: u32) -> u8 {
    let row = drawing
        .get(y as usize)
        .map_or(&[][..], |row| row.as_bytes());
    row.get(x as usize).copied().unwrap_or(b' ')
}

fn paint(side: u32, mark: impl Fn(u32, u32) -> u8) -> Image {
    let pixels = (0..side * side).flat_map(|at| match mark(at % side, at / side) {
        b'#' => [44, 38, 58, 255],
        b'+' => [186, 180, 200, 255],
        b'o' => [255; 4],
        _ => [0; 4],
    });
    let size = Extent3d {
        width: side,
        height: side,
        ..default()
    };
    Image {
        sampler: ImageSampler::nearest(),
        ..Image::new(
            size,
            TextureDimension::D2,
            pixels.collect(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        )
    }
}
