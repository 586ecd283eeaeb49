//! The page for volume, text speed and full screen.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowMode},
};
use serde::{Deserialize, Serialize};
use wayfarer_game::Opening;

use super::{Act, IS_WEB, sheet::Sheet, storage};
use crate::ui::{Look, list::Row};

const FILE: &str = "settings.ron";
const LOUDEST: u8 = 10;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<Opening>, mut commands: Commands| commands.queue(recall));
}

/// What the player has chosen. Each works on top of what the game sets.
#[derive(Resource, Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// From 0 to [`LOUDEST`].
    volume: u8,
    pub text_speed: TextSpeed,
    full_screen: Option<bool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: LOUDEST,
            text_speed: TextSpeed::Normal,
            full_screen: None,
        }
    }
}

impl Settings {
    /// A factor on every sound. Its square makes the steps sound even.
    #[cfg(feature = "audio")]
    pub fn loudness(&self) -> f32 {
        (f32::from(self.volume.min(LOUDEST)) / f32::from(LOUDEST)).powi(2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TextSpeed {
    Slow,
    Normal,
    Fast,
    Instant,
}

impl TextSpeed {
    const ALL: [Self; 4] = [Self::Slow, Self::Normal, Self::Fast, Self::Instant];

    pub fn factor(self) -> f32 {
        [0.5, 1.0, 2.5, f32::INFINITY][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Setting {
    Volume,
    TextSpeed,
    FullScreen,
}

pub(super) fn list(world: &World, look: &Look) -> Sheet {
    let (settings, mut sheet) = (
        world.resource::<Settings>(),
        Sheet::titled(look.word("view.menu.settings")),
    );
    let speed = format!("view.settings.speed.{:?}", settings.text_speed).to_lowercase();
    let full_screen = if is_full_screen(world) {
        "view.settings.on"
    } else {
        "view.settings.off"
    };
    let rows = [
        (
            Setting::Volume,
            "view.settings.volume",
            format!("{}%", u32::from(settings.volume) * 100 / u32::from(LOUDEST)),
        ),
        (Setting::TextSpeed, "view.settings.speed", look.word(&speed)),
        (
            Setting::FullScreen,
            "view.settings.full_screen",
            look.word(full_screen),
        ),
    ];
    for (setting, key, value) in rows {
        let is_offered = match setting {
            Setting::Volume => cfg!(feature = "audio"),
            Setting::TextSpeed => true,
            // A browser has its own, which unlike the canvas's keeps the touch bar in view.
            Setting::FullScreen => !IS_WEB,
        };
        if is_offered {
            sheet.offer(Row::new(look.word(key), value), Act::Adjust(setting, None));
        }
    }
    sheet.with_back(look)
}

/// Without a way, a setting goes round from its last step to its first, so that a click reaches all.
pub(super) fn adjust(world: &mut World, setting: Setting, is_up: Option<bool>) {
    let step = |at: usize, count: usize| match is_up {
        Some(true) => (at + 1).min(count - 1),
        Some(false) => at.saturating_sub(1),
        None => (at + 1) % count,
    };
    let mut settings = *world.resource::<Settings>();
    match setting {
        Setting::Volume => {
            settings.volume = step(settings.volume.into(), usize::from(LOUDEST) + 1) as u8
        }
        Setting::TextSpeed => {
            settings.text_speed =
                TextSpeed::ALL[step(settings.text_speed as usize, TextSpeed::ALL.len())]
        }
        Setting::FullScreen => settings.full_screen = Some(!is_full_screen(world)),
    }
    apply(world, settings);
    storage::write(world, FILE, &settings);
}

fn recall(world: &mut World) {
    if let Some(settings) = storage::read(world, FILE) {
        apply(world, settings);
    }
}

fn is_full_screen(world: &World) -> bool {
    let mut windows = world.try_query_filtered::<&Window, With<PrimaryWindow>>();
    windows.as_mut().is_some_and(|it| {
        it.iter(world)
            .any(|window| window.mode != WindowMode::Windowed)
    })
}

fn apply(world: &mut World, settings: Settings) {
    world.insert_resource(settings);
    let Some(full_screen) = settings
        .full_screen
        .filter(|&it| it != is_full_screen(world))
    else {
        return;
    };
    for mut window in world
        .query_filtered::<&mut Window, With<PrimaryWindow>>()
        .iter_mut(world)
    {
        window.mode = match full_screen {
            true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            false => WindowMode::Windowed,
        };
    }
}
