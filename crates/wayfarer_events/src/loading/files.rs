//! The list of event files that Rust has loaded.

use std::sync::Arc;

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Diagnostics,
    document::Document,
    internal::{Source, WatchedFile},
};

use crate::{
    engine::end_events_of_file,
    internal::{EventsFile, Script},
};

/// The event files that Rust has loaded, in the order that their events run in.
///
/// An asset stays listed once it is unloaded, so that an undo or a restart need not wait for it.
#[derive(Resource, Default)]
pub struct EventFiles {
    pub(super) all: Vec<File>,
    /// The script has yet to be compiled from the files as they are.
    pub(super) changed: bool,
    has_started_up: bool,
}

wayfarer_core::opaque_debug!(EventFiles);

pub(super) struct File {
    pub name: String,
    content: Content,
    /// It was added as the app started up, so a save need not list it.
    pub is_from_startup: bool,
    /// It has been added, and not removed.
    pub is_wanted: bool,
    /// Its events are in the script that is installed.
    pub is_installed: bool,
}

enum Content {
    Asset(Box<WatchedFile<EventsFile>>),
    Text(Document<EventsFile>, Arc<str>),
}

impl File {
    pub fn of_asset(world: &World, path: AssetPath<'static>) -> Self {
        let name = path.to_string();
        let mut asset = WatchedFile::load(world, path, None);
        // Another entry may hold it already.
        asset.refresh(world);
        Self::new(name, Content::Asset(Box::new(asset)))
    }

    pub fn of_text(name: &str, bytes: &[u8]) -> Self {
        let text = Source::decode(name, bytes).map_or_else(|_| "".into(), |it| it.text().into());
        Self::new(
            name.into(),
            Content::Text(Document::parse(name, bytes), text),
        )
    }

    fn new(name: String, content: Content) -> Self {
        Self {
            name,
            content,
            is_from_startup: false,
            is_wanted: false,
            is_installed: false,
        }
    }

    /// `None` for an asset.
    pub fn text(&self) -> Option<&Arc<str>> {
        match &self.content {
            Content::Asset(_) => None,
            Content::Text(_, text) => Some(text),
        }
    }

    /// `None` while it is being read.
    pub fn document(&self) -> Option<&Document<EventsFile>> {
        match &self.content {
            Content::Asset(asset) => asset.latest(),
            Content::Text(document, _) => Some(document),
        }
    }
}

impl EventFiles {
    pub(super) fn add(&mut self, file: File) {
        let same_name = |other: &&mut File| other.is_wanted && other.name == file.name;
        match self.all.iter_mut().find(same_name) {
            Some(edited) => edited.content = file.content,
            None => self.all.push(File {
                is_from_startup: !self.has_started_up,
                is_wanted: true,
                ..file
            }),
        }
    }

    pub(super) fn remove(&mut self, name: &str) {
        if !self.has_started_up {
            return self.all.retain(|file| file.name != name);
        }
        for file in self.all.iter_mut().filter(|file| file.name == name) {
            file.is_wanted = false;
        }
    }

    /// Whether the script was compiled from the files that are wanted, in some version.
    pub(super) fn are_installed(&self) -> bool {
        (self.all.iter()).all(|file| file.is_wanted == file.is_installed)
    }

    /// Looks for new versions of the files, and says whether the script must be compiled again.
    pub fn refresh(world: &mut World) -> bool {
        world.resource_scope(|world, mut files: Mut<Self>| {
            let Self { all, changed, .. } = &mut *files;
            for file in all {
                if let Content::Asset(asset) = &mut file.content {
                    *changed |= asset.refresh(world) && file.is_wanted;
                }
            }
            files.has_started_up = true;
            files.changed
        })
    }

    /// Ends the events of the files that have been removed, so that none goes on as its namesake in
    /// another file. Then gives the files to compile, unless one is still being read.
    pub fn take_documents(world: &mut World) -> Option<Vec<Document<EventsFile>>> {
        let all = world.resource::<Self>().all.iter();
        let removed: Vec<_> = (all.filter(|file| file.is_installed && !file.is_wanted))
            .map(|file| file.name.clone())
            .collect();
        for name in removed {
            end_events_of_file(world, &name);
        }
        let mut files = world.resource_mut::<Self>();
        let wanted = files.all.iter().filter(|file| file.is_wanted);
        let documents = (wanted.map(|file| file.document().cloned())).collect::<Option<_>>()?;
        files.changed = false;
        Some(documents)
    }

    /// Installs a script that was compiled from [`take_documents`](Self::take_documents).
    pub fn install(world: &mut World, script: Script) -> Diagnostics {
        let all = &mut world.resource_mut::<Self>().into_inner().all;
        for file in all.iter_mut() {
            file.is_installed = file.is_wanted;
        }
        // Drop unloaded texts, which snapshots hold, and repeated assets. Keep other assets for undo.
        let wanted: Vec<_> = (all.iter().filter(|file| file.is_wanted))
            .map(|file| file.name.clone())
            .collect();
        all.retain(|file| {
            let is_spare = file.text().is_some() || wanted.contains(&file.name);
            file.is_wanted || file.is_from_startup || !is_spare
        });
        script.install(world)
    }
}
