//! Lints the world and the events that Rust has loaded.

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, Identity, document::Document};
use wayfarer_events::EventEngine;
use wayfarer_tiles::Media;
use wayfarer_world::{internal::stage_again, rules};

use super::game_file::GameFile;
use crate::{lints, maps::staged::StagedMaps, theme::ThemeDef};

/// The lints of a game that has loaded without a game file.
pub fn lint_without_game_file(world: &mut World) -> Diagnostics {
    let mut problems = Diagnostics::default();
    let staged = stage_again(world);
    let maps = StagedMaps::new(&[], &[], &staged, None, &mut problems);
    let no_file: Document<GameFile> = GameFile::default().into();
    let start = rules::start_room(world).and_then(|it| world.get::<Identity>(it));
    let parts = lints::Parts {
        world,
        files: default(),
        theme: (&ThemeDef::default(), no_file.root().field("theme")),
        wording: Vec::new(),
        worlds: staged.documents().collect(),
        staged: &staged,
        directory: staged.directory(),
        maps: &maps,
        script: world.resource::<EventEngine>().summary(),
        start: start.map(|it| &it.id),
        own_media: &[],
        media: Media::new(bevy::asset::AssetPath::default()),
        is_whole: true,
    };
    lints::run(parts, &mut problems);
    staged.discard(world);
    problems
}
