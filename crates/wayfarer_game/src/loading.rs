//! Follows a game's files through the asset server, and builds the game whenever they change.

pub(crate) mod allow;
mod analysis;
mod commit;
mod file_kind;
mod game_file;
mod holders;
mod own_files;
pub(crate) mod without_game_file;

use std::path::{MAIN_SEPARATOR, PathBuf};

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace, LoadStatus, WayfarerSystems,
    document::{Document, FileFormat},
    internal::{
        DocumentAppExt, LoadStatusInternals, Session, SessionHooks, SessionSystems, TextsFile,
        WatchedFile,
    },
};
use wayfarer_events::internal::{EventFiles, EventsFile, ScriptLoader, is_in_action};
use wayfarer_tiles::internal::WatchedMap;
use wayfarer_world::{WorldFile, internal::enter_start};

use crate::maps::{
    self,
    files::{MapFiles, MapSource},
};
use file_kind::FileKind;
use game_file::GameFile;
pub use own_files::{FileContext, FileKindAppExt};
use own_files::{OwnDocuments, OwnFiles};

const LOADER: &str = "game";

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Session>().expects_files = true;
    app.init_document::<GameFile>()
        .init_document::<TextsFile>()
        .add_systems(
            Update,
            (
                load_next_game.run_if(resource_exists::<NextGame>),
                take_up_changes.run_if(resource_exists::<GameFiles>),
            )
                .chain()
                .in_set(WayfarerSystems::Load)
                .before(SessionSystems::LifeCycle),
        );
}

/// Loads a game.
pub trait LoadGameExt: wayfarer_core::internal::Sealed {
    /// Loads a `*.game.ron` asset, or a lone world. [`LoadStatus`] has the outcome. The game begins
    /// when it is ready, unless the [`PlayState`](wayfarer_core::PlayState) says otherwise.
    ///
    /// Any game that was loaded before is left and removed.
    ///
    /// # Panics
    ///
    /// Without [`GamePlugin`](crate::GamePlugin).
    fn load_game<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self;
}

impl LoadGameExt for World {
    fn load_game<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        assert!(
            self.contains_resource::<Assets<Document<GameFile>>>(),
            "add `WayfarerPlugins` before loading a game"
        );
        self.insert_resource(NextGame(path.into().into_owned()));
        if !is_in_action(self) {
            load_next_game(self);
        }
        self
    }
}

impl LoadGameExt for Commands<'_, '_> {
    fn load_game<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        let path = path.into().into_owned();
        self.queue(|world: &mut World| _ = world.load_game(path));
        self
    }
}

impl LoadGameExt for App {
    fn load_game<'a>(&mut self, path: impl Into<AssetPath<'a>>) -> &mut Self {
        self.world_mut().load_game(path);
        self
    }
}

/// The game to load. If an action asked for it, it waits until the events have run.
#[derive(Resource)]
struct NextGame(AssetPath<'static>);

fn load_next_game(world: &mut World) {
    let Some(NextGame(path)) = world.remove_resource() else {
        return;
    };
    if world.contains_resource::<GameFiles>() {
        commit::unload(world);
    }
    Session::forget(world);
    let files = GameFiles::load(world, path);
    world.insert_resource(files);
    let mut session = world.resource_mut::<Session>();
    (session.title, session.has_game_file) = (None, true);
    world.resource_mut::<SessionHooks>().enter_start = enter_start;
    world.resource_mut::<LoadStatus>().begin_afresh(LOADER);
    let loader = ScriptLoader {
        name: LOADER,
        load: take_up_changes,
    };
    loader.take_over(world);
}

#[derive(Resource, Default)]
struct GameFiles {
    path: AssetPath<'static>,
    /// `None` for a lone world.
    game: Option<WatchedFile<GameFile>>,
    worlds: Vec<WatchedFile<WorldFile>>,
    events: Vec<WatchedFile<EventsFile>>,
    texts: Vec<WatchedFile<TextsFile>>,
    maps: MapFiles,
    own: OwnFiles,
    /// Faults in the list of files.
    problems: Diagnostics,
    /// They have yet to be checked as they are.
    changed: bool,
    /// The running game was made from them as they are.
    are_committed: bool,
}

/// One version of all of a game's files.
struct Sources {
    path: AssetPath<'static>,
    game: Document<GameFile>,
    worlds: Vec<Document<WorldFile>>,
    events: Vec<Document<EventsFile>>,
    texts: Vec<Document<TextsFile>>,
    maps: Vec<MapSource>,
    own: OwnDocuments,
    problems: Diagnostics,
}

fn take_up_changes(world: &mut World) {
    let has_other_events = EventFiles::refresh(world);
    let sources = world.resource_scope(|world, mut files: Mut<GameFiles>| {
        files.refresh(world);
        if !files.changed && !has_other_events {
            return None;
        }
        files.sources()
    });
    let Some(mut sources) = sources else { return };
    let Some(other_events) = EventFiles::take_documents(world) else {
        return;
    };
    sources.events.extend(other_events);
    let (game, mut problems) = analysis::analyse(world, sources);
    let mut files = world.resource_mut::<GameFiles>();
    let were_committed = files.are_committed && !files.changed;
    (files.changed, files.are_committed) = (false, were_committed || game.is_some());
    match game {
        Some(game) if were_committed => commit::commit_script(world, game, &mut problems),
        Some(game) => commit::commit(world, game, &mut problems),
        None => {}
    }
    world.resource_mut::<LoadStatus>().finish(LOADER, problems);
}

impl GameFiles {
    fn load(world: &World, path: AssetPath<'static>) -> Self {
        let mut files = Self {
            path: path.clone(),
            changed: true,
            ..default()
        };
        match FileKind::of(&path.to_string()) {
            Some(FileKind::Game) => files.game = Some(WatchedFile::load(world, path, None)),
            Some(FileKind::World) | None => files.worlds.push(WatchedFile::load(world, path, None)),
            Some(FileKind::Events | FileKind::Texts) => files.problems.push(
                Diagnostic::error(
                    "file-kind",
                    FilePlace::of_file(&path.to_string()),
                    "events or texts alone are not a game",
                )
                .with_help("name the `*.game.ron` file that lists them"),
            ),
        }
        files
    }

    /// Looks for new versions of the files.
    fn refresh(&mut self, world: &World) {
        // A large game has hundreds of files, and on most frames none has been read again.
        let has_news = WatchedFile::<GameFile>::has_news(world)
            || WatchedFile::<WorldFile>::has_news(world)
            || WatchedFile::<EventsFile>::has_news(world)
            || WatchedFile::<TextsFile>::has_news(world)
            || (maps::are_enabled(world) && WatchedMap::has_news(world))
            || OwnFiles::has_news(world);
        if !self.changed && !has_news {
            return;
        }
        if let Some(game) = &mut self.game
            && game.refresh(world)
            && let Some(game) = game.latest().cloned()
        {
            self.follow(world, &game);
        }
        if refresh_all(&mut self.worlds, world) {
            self.maps.follow(world, &self.path, &self.worlds);
            self.changed = true;
        }
        self.changed |= refresh_all(&mut self.events, world)
            | refresh_all(&mut self.texts, world)
            | self.maps.refresh(world)
            | self.own.refresh(world);
    }

    /// All the files, unless one is still loading.
    fn sources(&self) -> Option<Sources> {
        let mut problems = self.problems.clone();
        problems.extend(self.maps.problems.iter().cloned());
        Some(Sources {
            game: match &self.game {
                Some(game) => game.latest()?.clone(),
                None => GameFile::default().into(),
            },
            worlds: documents(&self.worlds)?,
            events: documents(&self.events)?,
            texts: documents(&self.texts)?,
            maps: self.maps.sources()?,
            own: self.own.documents()?,
            problems,
            path: self.path.clone(),
        })
    }

    /// Loads the files that `game` lists.
    fn follow(&mut self, world: &World, game: &Document<GameFile>) {
        let (mut worlds, mut events, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        let mut own = OwnFiles::default();
        let mut problems = Diagnostics::default();
        let mut seen = bevy::platform::collections::HashSet::new();
        let names = game.value().into_iter().flat_map(|game| &game.files);
        for (name, node) in names.zip(game.root().field("files").items()) {
            // From a path, since a file's name may have a `#` in it.
            let relative = AssetPath::from_path_buf(PathBuf::from(name.trim().replace('\\', "/")));
            let (path, place) = (self.path.resolve_embed(&relative), node.place());
            // So that problems name it alike on Windows.
            let slashed = path.path().to_string_lossy().replace(MAIN_SEPARATOR, "/");
            let path =
                AssetPath::from_path_buf(slashed.into()).with_source(path.source().clone_owned());
            match FileKind::of(name.trim()) {
                _ if !seen.insert(path.clone()) => {
                    problems.push(Diagnostic::error(
                        "repeated",
                        place,
                        format!("`{name}` is listed twice"),
                    ));
                }
                _ if own.load(world, &path, &place) => {}
                Some(FileKind::World) => worlds.push(WatchedFile::load(world, path, Some(place))),
                Some(FileKind::Events) => events.push(WatchedFile::load(world, path, Some(place))),
                Some(FileKind::Texts) => texts.push(WatchedFile::load(world, path, Some(place))),
                _ => problems.push(unknown_kind(world, name, place)),
            }
        }
        // Only now are the old handles dropped, so that files which stay are not read again.
        (self.worlds, self.events, self.texts) = (worlds, events, texts);
        (self.own, self.problems, self.changed) = (own, problems, true);
        self.maps.follow(world, &self.path, &self.worlds);
    }
}

fn unknown_kind(world: &World, name: &str, place: FilePlace) -> Diagnostic {
    let message = format!("`{name}` is not a world, events or texts");
    let mut problem = Diagnostic::error("file-kind", place, message).with_help(
        "its name must end in `.world.ron`, `.events.ron` or `.texts.ron`, or the same with `.json`",
    );
    let own: Vec<_> = own_files::extensions(world).collect();
    if !own.is_empty() {
        problem = problem.with_help(format!("this program also reads `.{}`", own.join("`, `.")));
    }
    problem
}

fn refresh_all<T: FileFormat>(files: &mut [WatchedFile<T>], world: &World) -> bool {
    files
        .iter_mut()
        .fold(false, |changed, file| file.refresh(world) | changed)
}

fn documents<T: FileFormat>(files: &[WatchedFile<T>]) -> Option<Vec<Document<T>>> {
    files.iter().map(|file| file.latest().cloned()).collect()
}
