//! The web page around the game.

use std::path::Path;

use bevy::{
    app::PluginGroupBuilder,
    asset::{
        AssetMetaCheck,
        io::{
            AssetSourceBuilder, AssetSourceId,
            memory::{Dir, MemoryAssetReader},
        },
    },
    log::LogPlugin,
    prelude::*,
    render::error_handler::RenderErrorHandler,
};
use js_sys::{Map, Uint8Array};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(module = "/src/window/page.js")]
extern "C" {
    pub fn set_title(title: &str);
    fn log_filter() -> Option<String>;
    fn take_files() -> Option<Map>;
}

pub fn set_up(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    // Some hosts answer a request for a missing `.meta` file with an error or with a page.
    let assets = AssetPlugin {
        meta_check: AssetMetaCheck::Never,
        ..default()
    };
    let mut log = LogPlugin::default();
    log.filter = log_filter().unwrap_or(log.filter);
    (plugins.set(assets).set(log)).add_before::<AssetPlugin>(PackedFiles)
}

/// Reads assets from the files that the page of `wayfarer pack` has fetched. On any other page,
/// Bevy fetches them.
struct PackedFiles;

impl Plugin for PackedFiles {
    fn build(&self, app: &mut App) {
        let Some(files) = take_files() else { return };
        // Bevy would leave the last frame standing. The page can tell the player of a panic.
        app.insert_resource(RenderErrorHandler(|error, _, _| {
            panic!("{}", error.description)
        }));
        let root = Dir::default();
        files.for_each(&mut |bytes, name| {
            let name = name.as_string().unwrap_or_default();
            root.insert_asset(Path::new(&name), Uint8Array::from(bytes).to_vec());
        });
        let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader));
    }
}
