//! Event files for a game that uses the engine alone. A game file loads its own.

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Diagnostics, Directory, LoadStatus, WayfarerSystems,
    document::Document,
    internal::{DocumentAppExt, LoadStatusInternals, WatchedFile},
};

use crate::internal::{EventsFile, Script, ScriptSources};

const LOADER: &str = "events";

pub(crate) fn plugin(app: &mut App) {
    app.init_document::<EventsFile>().add_systems(
        Update,
        take_up_changes
            .run_if(resource_exists::<EventFiles>)
            .in_set(WayfarerSystems::Load),
    );
}

/// Adds and removes event files, in a game without a game file.
///
/// All the files are checked together on a later frame, and [`LoadStatus`] has the outcome.
pub trait LoadEventsExt: wayfarer_core::internal::Sealed {
    /// Loads a `*.events.ron` or `*.events.json` asset, and follows edits to it.
    fn load_events<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self;

    /// Adds events from `text`, or replaces those last added under this `name`. The name ends in
    /// `.ron` or `.json`, and stands in diagnostics.
    fn add_events(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self;

    /// Removes the events with this path or name. Those that are running are cleaned up.
    fn unload_events(&mut self, name: &str) -> &mut Self;
}

#[derive(Resource, Default)]
struct EventFiles {
    files: Vec<(String, File)>,
    changed: bool,
}

enum File {
    Asset(Box<WatchedFile<EventsFile>>),
    Text(Document<EventsFile>),
}

impl LoadEventsExt for World {
    fn load_events<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        let path = path.into().into_owned();
        let name = path.to_string();
        let file = File::Asset(Box::new(WatchedFile::load(self, path, None)));
        replace(self, name, Some(file))
    }

    fn add_events(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self {
        replace(
            self,
            name.into(),
            Some(File::Text(Document::parse(name, text))),
        )
    }

    fn unload_events(&mut self, name: &str) -> &mut Self {
        replace(self, name.into(), None)
    }
}

impl LoadEventsExt for App {
    fn load_events<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        self.world_mut().load_events(path);
        self
    }

    fn add_events(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self {
        self.world_mut().add_events(name, text);
        self
    }

    fn unload_events(&mut self, name: &str) -> &mut Self {
        self.world_mut().unload_events(name);
        self
    }
}

fn replace(world: &mut World, name: String, file: Option<File>) -> &mut World {
    let mut loaded = world.get_resource_or_init::<EventFiles>();
    let same_name = match loaded.files.iter().position(|(other, _)| *other == name) {
        Some(at) => at..at + 1,
        None => loaded.files.len()..loaded.files.len(),
    };
    loaded
        .files
        .splice(same_name, file.map(|file| (name, file)));
    loaded.changed = true;
    let mut status = world
        .get_resource_mut::<LoadStatus>()
        .expect("add `EventsPlugin` before any events");
    status.begin(LOADER);
    world
}

fn take_up_changes(world: &mut World) {
    let files =
        world.resource_scope(|world, mut loaded: Mut<EventFiles>| loaded.take_change(world));
    let Some(files) = files else { return };
    let directory = world.resource::<Directory>().clone();
    let sources = ScriptSources {
        files: &files,
        holders: &[],
        directory: &directory,
        directory_is_whole: true,
        externals: default(),
    };
    let mut problems = Diagnostics::default();
    let script = Script::compile(world, sources, &mut problems);
    if !problems.has_errors() {
        problems.extend(script.install(world));
    }
    world.resource_mut::<LoadStatus>().finish(LOADER, problems);
}

impl EventFiles {
    /// All the files, if one has changed and none is still loading.
    fn take_change(&mut self, world: &World) -> Option<Vec<Document<EventsFile>>> {
        for (_, file) in &mut self.files {
            if let File::Asset(asset) = file {
                self.changed |= asset.refresh(world);
            }
        }
        // Lines are checked against rooms and things, which another plugin may still be loading.
        if !self.changed || world.resource::<LoadStatus>().is_loading_besides(LOADER) {
            return None;
        }
        let documents = self.files.iter().map(|(_, file)| match file {
            File::Asset(asset) => asset.latest().cloned(),
            File::Text(document) => Some(document.clone()),
        });
        let documents = documents.collect::<Option<_>>()?;
        self.changed = false;
        Some(documents)
    }
}
