//! Saves that are in no slot. A web page exports and imports them, and a window takes one that is
//! dropped on it.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_game::{Game, SaveGameExt};

use super::{Act, Menus, Page};
use crate::ViewSystems;
#[cfg(target_family = "wasm")]
pub(super) use browser::{choose_file, export};

/// In bytes. It is more than any save can be, so the rest of a larger file need not be read.
const MOST_READ: u32 = 65 << 20;

pub(super) fn plugin(app: &mut App) {
    #[cfg(target_family = "wasm")]
    let take = browser::take_chosen;
    #[cfg(not(target_family = "wasm"))]
    let take = take_dropped;
    app.add_message::<FileDragAndDrop>().add_systems(
        Update,
        (take.pipe(offer).run_if(resource_exists::<Game>)).in_set(ViewSystems::Devices),
    );
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SaveFile {
    name: String,
    bytes: Arc<[u8]>,
}

impl SaveFile {
    pub fn load(&self, world: &mut World) {
        world.import_save(&self.name, &self.bytes);
    }
}

fn offer(In(file): In<Option<SaveFile>>, mut menus: ResMut<Menus>, mut commands: Commands) {
    match (file, menus.bottom()) {
        (None, _) => {}
        (Some(file), Some(Page::Title | Page::Ending(_))) => {
            commands.queue(move |world: &mut World| file.load(world));
        }
        (Some(file), _) => menus.open(Page::before_discarding("view.menu.load", Act::Import(file))),
    }
}

#[cfg(not(target_family = "wasm"))]
fn take_dropped(mut drops: MessageReader<FileDragAndDrop>) -> Option<SaveFile> {
    use std::{fs::File, io::Read};

    drops.read().find_map(|drop| {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else {
            return None;
        };
        // A browser names a second download `a.save (1).ron`. Other files are the host game's.
        let name = path.file_name()?.to_string_lossy().into_owned();
        if !(name.contains(".save") && path.is_file()) {
            return None;
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_READ.into()).read_to_end(&mut bytes))
            .inspect_err(|error| warn!("{}: {error}", path.display()))
            .ok()?;
        let bytes = bytes.into();
        Some(SaveFile { name, bytes })
    })
}

#[cfg(target_family = "wasm")]
mod browser {
    use wasm_bindgen::prelude::wasm_bindgen;
    use wayfarer_core::{NarrateExt, NarrationKind};

    use super::*;

    #[wasm_bindgen(module = "/src/menu/save_files.js")]
    extern "C" {
        fn download(prefix: &str, text: &str) -> String;
        fn open_chooser(most_bytes: u32);
        fn chosen_name() -> Option<String>;
        fn take_chosen_bytes() -> Vec<u8>;
    }

    pub fn choose_file() {
        open_chooser(MOST_READ);
    }

    pub(super) fn take_chosen() -> Option<SaveFile> {
        Some(SaveFile {
            name: chosen_name()?,
            bytes: take_chosen_bytes().into(),
        })
    }

    /// Its name is one that a slot can have, so it can also be put in the desktop game's folder.
    pub fn export(world: &mut World) {
        let title = world.resource::<Game>().title().to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric());
        let words = words
            .filter(|it| !it.is_empty())
            .flat_map(|it| it.chars().chain(['-']));
        let prefix = String::from_iter(words.take(40));
        match world.save_game() {
            Ok(save) => {
                let name = download(&prefix, &save);
                world.narrate_key(
                    NarrationKind::Notice,
                    "view.slot.exported",
                    &[("name", &name)],
                );
                world.resource_mut::<Menus>().close();
            }
            Err(reason) => {
                let values = [("reason", &reason as _)];
                world.narrate_key(NarrationKind::Notice, "session.not_saved", &values);
            }
        }
    }
}
