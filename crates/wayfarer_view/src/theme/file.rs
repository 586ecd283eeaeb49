//! Takes up the `theme` of the game file.

use bevy::prelude::*;
use wayfarer_game::{Game, ThemeDef};
use wayfarer_tiles::{Media, Medium};

use super::Theme;
use crate::{ViewSystems, map::colour};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        take_up
            .run_if(resource_exists::<Game>)
            .in_set(wayfarer_core::WayfarerSystems::View)
            .before(ViewSystems::Follow),
    );
}

#[derive(Default)]
struct Applied {
    def: ThemeDef,
    /// What a field goes back to when an edit takes it out of the file.
    before: Option<Theme>,
    /// Text in a font that has not loaded is not drawn at all.
    awaited_font: Option<Handle<Font>>,
}

fn take_up(
    game: Res<Game>,
    media: Res<Media>,
    assets: Res<AssetServer>,
    mut applied: Local<Applied>,
    mut theme: ResMut<Theme>,
) {
    if let Some(font) = applied
        .awaited_font
        .take_if(|font| assets.is_loaded(&*font))
    {
        theme.font = font;
    }
    if !game.is_changed() || *game.theme() == applied.def {
        return;
    }
    let (new, applied) = (game.theme(), &mut *applied);
    let old = std::mem::replace(&mut applied.def, new.clone());
    let before = applied.before.get_or_insert_with(|| theme.clone());
    macro_rules! take {
        ($convert:expr => $($field:ident),*) => {$(
            if new.$field != old.$field {
                theme.$field = (new.$field.clone().map($convert)).unwrap_or(before.$field.clone());
            }
        )*};
    }
    // A name with an extension is a path, whatever the medium.
    let path = |name: &str| media.path(Medium::Sprite, name);
    take!(colour => background, panel, border, text, dim, accent, danger, night, darkness);
    take!(f32::from => text_scale, letters_per_second, tiles_high);
    take!(|lines| lines.get().into() => dialogue_lines);
    take!(|name| Some(assets.load(path(&name))) => title_image);
    if new.font != old.font {
        theme.font = before.font.clone();
        applied.awaited_font = new.font.as_deref().map(|name| assets.load(path(name)));
    }
}
