mod file;

use bevy::{asset::uuid_handle, prelude::*};

const FONT: Handle<Font> = uuid_handle!("5d0c1f0e-7a3b-4c55-9a41-0b6f3e8d2a71");
const MONO_FONT: Handle<Font> = uuid_handle!("c2e9b7a4-16d8-4f03-8b5c-94a7d1e06f32");

pub(crate) fn plugin(app: &mut App) {
    let embedded: [(_, &[u8]); 2] = [
        (FONT, include_bytes!("../fonts/AlegreyaSans-Medium.ttf")),
        (
            MONO_FONT,
            include_bytes!("../fonts/JetBrainsMono-Regular.ttf"),
        ),
    ];
    let mut fonts = app
        .world_mut()
        .get_resource_mut::<Assets<Font>>()
        .expect("add `window_plugins()` or `DefaultPlugins` before Wayfarer's view");
    for (handle, bytes) in embedded {
        fonts
            .insert(&handle, Font::from_bytes(bytes.into()))
            .expect("a UUID handle is always valid");
    }
    app.init_resource::<Theme>()
        .register_type::<Theme>()
        .add_plugins(file::plugin);
}

/// How the view looks. Change it at any time. A game file's `theme` sets its fields on loading.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_view::Theme;
/// # let mut app = App::new();
/// app.insert_resource(Theme::default().with(|theme| {
///     theme.accent = Color::srgb(0.5, 0.9, 0.6);
///     theme.letters_per_second = 30.0;
/// }));
/// ```
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Theme {
    /// The font of all the game's words. The default has Latin, Greek and Cyrillic letters.
    pub font: Handle<Font>,
    /// The font of load errors, whose columns must line up.
    pub mono_font: Handle<Font>,
    /// Multiplies the size of text and panels, which otherwise follows the window's.
    pub text_scale: f32,
    /// Behind the text view, and around a small map.
    pub background: Color,
    /// Inside boxes and menus.
    pub panel: Color,
    /// Around boxes and menus.
    pub border: Color,
    /// Ordinary text.
    pub text: Color,
    /// Hints, notices and what cannot be chosen.
    pub dim: Color,
    /// Headings, speakers and the selected row.
    pub accent: Color,
    /// Errors, fights and defeat.
    pub danger: Color,
    /// How fast dialogue appears. With `f32::INFINITY`, a page appears at once.
    pub letters_per_second: f32,
    /// The lines in one page of the dialogue box.
    pub dialogue_lines: usize,
    /// Fills the title screen, in place of a glimpse of the first map.
    pub title_image: Option<Handle<Image>>,
    /// The fewest tiles to show along the window's shorter side. The zoom is a whole number.
    pub tiles_high: f32,
    /// The light on a map at night. It multiplies the map's colours.
    pub night: Color,
    /// The light on the map of a dark room.
    pub darkness: Color,
}

impl Theme {
    /// Changes any of its fields, as in `.with(|theme| theme.tiles_high = 15.0)`.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            font: FONT,
            mono_font: MONO_FONT,
            text_scale: 1.0,
            background: Color::srgb_u8(0x14, 0x14, 0x20),
            panel: Color::srgb_u8(0x20, 0x22, 0x36),
            border: Color::srgb_u8(0x6b, 0x68, 0x8c),
            text: Color::srgb_u8(0xf0, 0xe9, 0xda),
            dim: Color::srgb_u8(0x9d, 0x9b, 0xb4),
            accent: Color::srgb_u8(0xf4, 0xc4, 0x6a),
            danger: Color::srgb_u8(0xf2, 0x7d, 0x72),
            letters_per_second: 55.0,
            dialogue_lines: 3,
            title_image: None,
            tiles_high: 12.0,
            night: Color::srgb(0.36, 0.42, 0.68),
            darkness: Color::srgb(0.09, 0.09, 0.16),
        }
    }
}
