//! Which event files a saved game had.

use std::sync::Arc;

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace,
    save::{SaveError, SavedPart},
};

use super::{EventFiles, ScriptLoader, change_files, files::File};
use crate::internal::is_in_action;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedFiles {
    /// The files that the saved events belong to.
    #[serde(skip_serializing_if = "Changes::is_empty")]
    installed: Changes,
    /// The files that were about to replace them.
    #[serde(skip_serializing_if = "Option::is_none")]
    wanted: Option<Changes>,
}

/// How a list of files differs from the one that the app started up with.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Changes {
    removed: Vec<String>,
    added: Vec<Added>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Added {
    name: String,
    /// What `add_events` was given, which another process has no way to find.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<Arc<str>>,
}

impl SavedFiles {
    fn of(files: &EventFiles) -> Self {
        let wanted = || Changes::of(files, |file| file.is_wanted);
        // Before the first script, no event has run.
        match files.are_installed() || files.all.iter().all(|file| !file.is_installed) {
            true => Self {
                installed: wanted(),
                wanted: None,
            },
            false => Self {
                installed: Changes::of(files, |file| file.is_installed),
                wanted: Some(wanted()),
            },
        }
    }
}

impl SavedPart for SavedFiles {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self::of(world.resource()))
    }

    fn prepare(&self, world: &mut World) -> bool {
        self.installed.list_added(world);
        let all = &world.resource::<EventFiles>().all;
        let is_needed = |file: &&File| self.installed.added.iter().any(|it| it.is(file));
        !is_in_action(world) && (all.iter().filter(is_needed)).all(|file| file.document().is_some())
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        if *self == Self::of(world.resource()) {
            return;
        }
        self.installed.select(world);
        (world.resource::<ScriptLoader>().load)(world);
        if !world.resource::<EventFiles>().are_installed() {
            let message = "the event files that the save needs did not load";
            warnings.push(Diagnostic::warning(
                "dropped-from-save",
                FilePlace::default(),
                message,
            ));
        }
        if let Some(wanted) = &self.wanted {
            wanted.select(world);
        }
    }
}

impl Changes {
    fn of(files: &EventFiles, is_listed: fn(&File) -> bool) -> Self {
        let mut changes = Self::default();
        for file in &files.all {
            match (file.is_from_startup, is_listed(file)) {
                (true, false) => changes.removed.push(file.name.clone()),
                (false, true) => changes.added.push(Added {
                    name: file.name.clone(),
                    text: file.text().cloned(),
                }),
                _ => {}
            }
        }
        changes
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Gives each added file an entry, and so starts to load it.
    fn list_added(&self, world: &mut World) {
        for added in &self.added {
            if !(world.resource::<EventFiles>().all.iter()).any(|file| added.is(file)) {
                let file = match &added.text {
                    Some(text) => File::of_text(&added.name, text.as_bytes()),
                    None => File::of_asset(world, added.path()),
                };
                world.resource_mut::<EventFiles>().all.push(file);
            }
        }
    }

    /// Makes these the files that are wanted.
    fn select(&self, world: &mut World) {
        self.list_added(world);
        change_files(world, |EventFiles { all, .. }| {
            for file in all.iter_mut() {
                file.is_wanted = file.is_from_startup && !self.removed.contains(&file.name);
            }
            for added in &self.added {
                // A later version of the program may load it at startup.
                let is_there = all.iter().any(|it| it.is_wanted && it.name == added.name);
                if !is_there && let Some(at) = all.iter().position(|file| added.is(file)) {
                    all[at].is_wanted = true;
                    all[at..].rotate_left(1);
                }
            }
        });
    }
}

impl Added {
    fn is(&self, file: &File) -> bool {
        !file.is_from_startup && file.name == self.name && file.text() == self.text.as_ref()
    }

    /// `AssetPath::from` panics on what an edited save may hold.
    fn path(&self) -> AssetPath<'static> {
        AssetPath::try_parse(&self.name).map_or_else(
            |_| AssetPath::from_path_buf(self.name.clone().into()),
            AssetPath::into_owned,
        )
    }
}
