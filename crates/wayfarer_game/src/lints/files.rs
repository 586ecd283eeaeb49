//! `outside-folder` and `bad-picture`: files that exist, but that a game may fail to use.

use std::path::Path;

use bevy::{asset::AssetPath, platform::collections::HashSet, prelude::*, tasks::block_on};
use wayfarer_core::{Diagnostic, FilePlace, internal::read_asset_to_limit};
use wayfarer_tiles::internal::{beside, tidy, try_picture};

use super::{Report, Survey};

/// Looks at the files other than pictures and sounds, which `media` hands over.
pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let mut seen = HashSet::new();
    for (path, place) in of_data(game) {
        if seen.insert(path.clone()) {
            report.extend(outside(game, &path, || place));
        }
    }
}

/// The files that the game file lists, and the maps with their tilesets and templates.
pub(super) fn of_data(game: &Survey<'_>) -> impl Iterator<Item = (AssetPath<'static>, FilePlace)> {
    let listed = game
        .files
        .items()
        .map_while(|node| Some((node.read::<String>().ok()?, node)));
    let listed =
        listed.map(|(name, node)| (beside(&game.media.game_file, name.trim()), node.place()));
    let of_maps = game.maps.iter().flat_map(|(_, map)| map.files.clone());
    listed.chain(game.maps.files.clone()).chain(of_maps)
}

pub(super) fn outside(
    game: &Survey<'_>,
    path: &AssetPath<'_>,
    place: impl FnOnce() -> FilePlace,
) -> Option<Diagnostic> {
    let folder = tidy(game.media.game_file.path().parent()?);
    let is_inside = |rest: &Path| rest.is_relative() && !rest.starts_with("..");
    (!path.path().strip_prefix(folder).is_ok_and(is_inside)).then(|| {
        let message = format!("`{path}` is outside the game's folder");
        let help = "a Bevy app loads only what is in its assets folder, and a copy of the game would lack it";
        Diagnostic::warning("outside-folder", place(), message).with_help(help)
    })
}

pub(super) fn bad_picture(
    path: &AssetPath<'_>,
    bytes: &[u8],
    saved_size: Option<UVec2>,
    place: impl FnOnce() -> FilePlace,
) -> Option<Diagnostic> {
    let message = match try_picture(path.path(), bytes) {
        Err(cause) => format!("the picture `{path}` cannot be shown: {cause}"),
        Ok(size) if saved_size.is_some_and(|saved| saved != size) => {
            format!("the picture `{path}` has changed in size; save its tileset again")
        }
        Ok(_) => return None,
    };
    Some(Diagnostic::warning("bad-picture", place(), message))
}

/// The bytes of a file, if it can be read.
pub(super) fn read(game: &Survey<'_>, path: &AssetPath<'_>) -> Option<Vec<u8>> {
    let server = game.world.resource::<AssetServer>();
    let reader = server.get_source(path.source().clone()).ok()?.reader();
    block_on(async {
        read_asset_to_limit(reader.read(path.path()).await.ok()?)
            .await
            .ok()
    })
}
