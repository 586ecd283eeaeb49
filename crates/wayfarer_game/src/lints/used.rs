//! Fills in [`UsedFiles`]. Unlike a lint, it errs towards listing a file.

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_events::{
    internal::ANY_TEXT,
    summary::{Origin, Role},
};
use wayfarer_tiles::{Medium, internal::PROJECT_FILE};

use super::{Survey, files};
use crate::used_files::{ExternalUse, UsedFiles};

pub(super) fn list(game: &Survey<'_>, used: &UsedFiles) {
    let mut uses = used.lock();
    let mut paths = vec![game.media.game_file.clone()];
    paths.extend(files::of_data(game).map(|(path, _)| path));
    for (medium, name, place) in std::mem::take(&mut uses.names) {
        match name.contains(ANY_TEXT) {
            true => uses.computed.push((medium, place)),
            false => paths.push(game.media.path(medium, &name)),
        }
    }
    paths.extend((game.own_media.iter()).map(|(medium, name, _)| game.media.path(*medium, name)));
    // These names have extensions, so the medium makes no difference.
    let of_theme = [&game.theme.0.font, &game.theme.0.title_image].into_iter();
    paths.extend((of_theme.flatten()).map(|name| game.media.path(Medium::Item, name)));
    if game.maps.iter().next().is_some() {
        paths.extend(of_maps(game));
    }
    uses.files = paths.iter().map(|it| it.path().to_owned()).collect();

    for (_, line) in game.script.lines() {
        let place = || line.place().clone();
        match line.origin {
            Origin::External | Origin::Cosmetic => uses.external.push(ExternalUse {
                word: line.word.clone(),
                place: place(),
                is_cosmetic: line.origin == Origin::Cosmetic,
            }),
            // In a very large game, the values of an expression are no longer tried.
            Origin::BuiltIn if line.role == Role::Action && !line.footprint.is_declared() => {
                (uses.computed).extend([Medium::Picture, Medium::Sound].map(|it| (it, place())));
            }
            _ => {}
        }
    }
}

/// The pictures of the maps, and of whatever may be drawn on them or shown in the inventory.
fn of_maps(game: &Survey<'_>) -> Vec<AssetPath<'static>> {
    let path = |medium, name: &str| game.media.path(medium, name);
    let mut paths = vec![
        path(Medium::Item, PROJECT_FILE),
        path(Medium::Sprite, "player"),
    ];
    for (id, def, _) in game.items() {
        paths.push(path(Medium::Item, def.sprite.as_deref().unwrap_or(id)));
    }
    for (id, def, _) in game.entries("characters", |file| &file.characters) {
        paths.push(path(Medium::Sprite, def.sprite.as_deref().unwrap_or(id)));
    }
    for (id, def, _) in game.entries("monsters", |file| &file.monsters) {
        paths.push(path(Medium::Sprite, def.sprite.as_deref().unwrap_or(id)));
        // Its corpse.
        paths.push(path(Medium::Item, id));
    }
    for (_, map) in game.maps.iter() {
        paths.extend(map.images.iter().map(|(path, _)| path.clone()));
        for object in &map.objects {
            let name = object.sprite.as_deref().unwrap_or(&object.name);
            match object.class.as_str() {
                "character" | "monster" | "start" => paths.push(path(Medium::Sprite, name)),
                "item" => paths.push(path(Medium::Item, name)),
                _ => {}
            }
        }
    }
    paths
}
