//! The shape of a `*.game.ron` file.

use bevy::prelude::*;
use serde::Deserialize;
use wayfarer_core::{
    Id,
    document::{FileFormat, Table},
};
use wayfarer_events::internal::ExternalDeclarations;

/// The newest `format` of game file that this version reads.
pub(crate) const FORMAT: u32 = 1;

#[derive(Default, Deserialize, TypePath)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GameFile {
    pub format: Option<u32>,
    pub title: Option<String>,
    pub start: Option<Id>,
    pub seed: Option<u64>,
    pub language: Option<Id>,
    pub files: Vec<String>,
    pub external: ExternalDeclarations,
    pub allow: Vec<String>,
    pub messages: Table<String>,
    pub interface: crate::interface::InterfaceDef,
    pub theme: crate::theme::ThemeDef,
}

impl FileFormat for GameFile {
    const EXTENSIONS: &[&str] = &["game.ron", "game.json"];
}
