//! Event files that Rust loads and unloads, beside a game file or without one.

mod files;
mod saved;

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Diagnostics, Directory, LoadStatus, WayfarerSystems,
    internal::{DocumentAppExt, LoadStatusInternals, SessionSystems},
    save::SaveAppExt,
};

pub use files::EventFiles;
use files::File;

use crate::internal::{EventsFile, Script, ScriptSources};

const LOADER: &str = "events";

pub(crate) fn plugin(app: &mut App) {
    let is_own_loader = |loader: Res<ScriptLoader>| loader.name == LOADER;
    app.init_document::<EventsFile>()
        .init_resource::<EventFiles>()
        .insert_resource(ScriptLoader {
            name: LOADER,
            load: load_script,
        })
        .save_part::<saved::SavedFiles>("wayfarer.event_files")
        .add_systems(
            Update,
            take_up_changes
                .run_if(is_own_loader)
                .in_set(WayfarerSystems::Load)
                .before(SessionSystems::LifeCycle),
        );
}

/// Adds and removes event files, beside those of a game file or without one.
///
/// All the files are checked together on a later frame, and [`LoadStatus`] has the outcome. Once a file
/// has been added or removed, the rules wait until the new set has loaded without error.
///
/// What is added or removed after the app has started up is part of the game's state, so saves, undo
/// and restart bring back the level that they had.
pub trait LoadEventsExt: wayfarer_core::internal::Sealed {
    /// Loads a `*.events.ron` or `*.events.json` asset, and follows edits to it.
    fn load_events<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self;

    /// Adds events from `text`, or edits those last added under this `name`. The name ends in
    /// `.ron` or `.json`, and stands in diagnostics.
    fn add_events(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self;

    /// Removes the events with this path or name. Those that are running are cleaned up, and their
    /// `once` marks are forgotten. Variables stay.
    fn unload_events(&mut self, name: &str) -> &mut Self;
}

impl LoadEventsExt for World {
    fn load_events<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        let file = File::of_asset(self, path.into().into_owned());
        change_files(self, |files| files.add(file))
    }

    fn add_events(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self {
        change_files(self, |files| files.add(File::of_text(name, text.as_ref())))
    }

    fn unload_events(&mut self, name: &str) -> &mut Self {
        let files = self.get_resource::<EventFiles>();
        if files.is_some_and(|files| files.all.iter().all(|file| file.name != name)) {
            warn!("`{name}` cannot be unloaded, since no events have that path or name");
            return self;
        }
        change_files(self, |files| files.remove(name))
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

impl LoadEventsExt for Commands<'_, '_> {
    fn load_events<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        let path = path.into().into_owned();
        self.queue(|world: &mut World| _ = world.load_events(path));
        self
    }

    fn add_events(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self {
        let (name, text) = (name.to_owned(), text.as_ref().to_owned());
        self.queue(move |world: &mut World| _ = world.add_events(&name, text));
        self
    }

    fn unload_events(&mut self, name: &str) -> &mut Self {
        let name = name.to_owned();
        self.queue(move |world: &mut World| _ = world.unload_events(&name));
        self
    }
}

/// The loader that compiles the [`EventFiles`] into the script, with any files of its own.
#[derive(Resource, Clone, Copy, Debug)]
pub struct ScriptLoader {
    /// Its name in the [`LoadStatus`].
    pub name: &'static str,
    /// Takes up any change to the files now, if they have all been read.
    pub load: fn(&mut World),
}

impl ScriptLoader {
    /// Takes over from the engine's own loader.
    pub fn take_over(self, world: &mut World) {
        world.resource_mut::<LoadStatus>().forget(LOADER);
        world.insert_resource(self);
    }
}

fn change_files(world: &mut World, change: impl FnOnce(&mut EventFiles)) -> &mut World {
    let mut files = world
        .get_resource_mut::<EventFiles>()
        .expect("add `EventsPlugin` before any events");
    change(&mut files);
    files.changed = true;
    let (is_edit, loader) = (files.are_installed(), world.resource::<ScriptLoader>().name);
    let mut status = world.resource_mut::<LoadStatus>();
    match is_edit {
        true => status.begin(loader),
        false => status.begin_afresh(loader),
    }
    world
}

fn take_up_changes(world: &mut World) {
    // Lines are checked against rooms and things, which another plugin may still be loading.
    if EventFiles::refresh(world) && !world.resource::<LoadStatus>().is_loading_besides(LOADER) {
        load_script(world);
    }
}

fn load_script(world: &mut World) {
    let Some(files) = EventFiles::take_documents(world) else {
        return;
    };
    let directory = world.resource::<Directory>().clone();
    let sources = ScriptSources {
        files: &files,
        holders: &[],
        outside: default(),
        directory: &directory,
        directory_is_whole: true,
        externals: default(),
    };
    let mut problems = Diagnostics::default();
    let script = Script::compile(world, sources, &mut problems);
    if !problems.has_errors() {
        problems.extend(EventFiles::install(world, script));
    }
    world.resource_mut::<LoadStatus>().finish(LOADER, problems);
}
