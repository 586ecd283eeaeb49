//! The kinds of file that a game or a plugin adds to the built-in ones.

use std::{any::Any, sync::Arc};

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Diagnostics, Directory, FilePlace,
    document::{Document, FileFormat},
    internal::{DocumentAppExt, Sealed, WatchedFile},
};
use wayfarer_events::ScriptBuilder;
use wayfarer_tiles::Medium;

/// Adds kinds of file that a game file can list.
pub trait FileKindAppExt: Sealed {
    /// Lets a game list files whose names end in one of [`T::EXTENSIONS`](FileFormat::EXTENSIONS).
    ///
    /// On each load and hot reload, `define` gets the listed files, if any, in order. It reports
    /// their faults beyond syntax and shape, and returns a resource. That is inserted after the world
    /// is checked and before the scripts are, so a `Param` can look things up in it. If the game has
    /// an error, the earlier resource is put back.
    ///
    /// # Panics
    ///
    /// If `T` has been added already.
    fn add_file_kind<T: FileFormat, R: Resource>(
        &mut self,
        define: impl Fn(&[Document<T>], &mut FileContext<'_>, &mut Diagnostics) -> R
        + Send
        + Sync
        + 'static,
    ) -> &mut Self;
}

/// What a game's own files are checked against.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileContext<'a> {
    /// The app's world, with the resources of the kinds that were added earlier.
    pub world: &'a World,
    /// The rooms and things of the game being loaded. `None` if a fault may have hidden some, so
    /// that an error about an unknown id would mislead.
    pub directory: Option<&'a Directory>,
    /// Takes the variables, events and expressions that the files hold.
    pub script: &'a mut ScriptBuilder,
    media: &'a mut Vec<(Medium, String, FilePlace)>,
}

impl FileContext<'_> {
    /// Says that a file names this picture or sound, so that `check` looks for it.
    pub fn require_media(&mut self, medium: Medium, name: &str, place: FilePlace) {
        self.media.push((medium, name.into(), place));
    }
}

/// What files add to the game through their [`FileContext`].
pub(super) struct Additions {
    pub script: ScriptBuilder,
    pub media: Vec<(Medium, String, FilePlace)>,
    /// False if a fault may have hidden some of that.
    pub is_whole: bool,
}

impl Default for Additions {
    fn default() -> Self {
        Self {
            script: default(),
            media: default(),
            is_whole: true,
        }
    }
}

impl FileKindAppExt for App {
    fn add_file_kind<T: FileFormat, R: Resource>(
        &mut self,
        define: impl Fn(&[Document<T>], &mut FileContext<'_>, &mut Diagnostics) -> R
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        wayfarer_core::init(self);
        let kind = OwnKind {
            extensions: T::EXTENSIONS,
            has_news: WatchedFile::<T>::has_news,
            load: |world, path, place| Box::new(WatchedFile::<T>::load(world, path, Some(place))),
            define: Arc::new(
                move |world, OwnDocuments(all), directory, added, problems| {
                    let documents: Vec<Document<T>> = (all.iter())
                        .filter_map(|document| document.downcast_ref().cloned())
                        .collect();
                    problems.extend(
                        documents
                            .iter()
                            .flat_map(|it| it.problems().iter().cloned()),
                    );
                    added.is_whole &= documents.iter().all(Document::is_whole);
                    let (script, media) = (&mut added.script, &mut added.media);
                    let mut game = FileContext {
                        world,
                        directory,
                        script,
                        media,
                    };
                    let defined = define(&documents, &mut game, problems);
                    let mut held = Some(defined);
                    let mut swap = move |world: &mut World| {
                        let incoming = std::mem::replace(&mut held, world.remove_resource::<R>());
                        if let Some(resource) = incoming {
                            world.insert_resource(resource);
                        }
                    };
                    swap(world);
                    Box::new(swap)
                },
            ),
        };
        self.world_mut()
            .get_resource_or_init::<OwnKinds>()
            .0
            .push(kind);
        self.init_document::<T>()
    }
}

#[derive(Resource, Default)]
struct OwnKinds(Vec<OwnKind>);

#[derive(Clone)]
struct OwnKind {
    extensions: &'static [&'static str],
    has_news: fn(&World) -> bool,
    load: fn(&World, AssetPath<'static>, FilePlace) -> Box<dyn OwnFile>,
    define: Arc<
        dyn Fn(
                &mut World,
                &OwnDocuments,
                Option<&Directory>,
                &mut Additions,
                &mut Diagnostics,
            ) -> Swap
            + Send
            + Sync,
    >,
}

/// Exchanges the version of a resource that it holds with the world's.
type Swap = Box<dyn FnMut(&mut World)>;

fn kinds(world: &World) -> &[OwnKind] {
    world.get_resource::<OwnKinds>().map_or(&[], |it| &it.0)
}

/// The extensions of all the added kinds.
pub(super) fn extensions(world: &World) -> impl Iterator<Item = &'static str> {
    kinds(world)
        .iter()
        .flat_map(|kind| kind.extensions)
        .copied()
}

/// A [`WatchedFile`] of any format.
trait OwnFile: Send + Sync {
    fn refresh(&mut self, world: &World) -> bool;
    fn latest(&self) -> Option<Box<dyn Any>>;
}

impl<T: FileFormat> OwnFile for WatchedFile<T> {
    fn refresh(&mut self, world: &World) -> bool {
        Self::refresh(self, world)
    }

    fn latest(&self) -> Option<Box<dyn Any>> {
        Some(Box::new(Self::latest(self)?.clone()))
    }
}

/// The files of added kinds that a game lists.
#[derive(Default)]
pub(super) struct OwnFiles(Vec<Box<dyn OwnFile>>);

impl OwnFiles {
    /// Starts to load the file if it is of an added kind, and returns whether it is.
    pub fn load(&mut self, world: &World, path: &AssetPath<'static>, place: &FilePlace) -> bool {
        let name = path.path().file_name().unwrap_or_default();
        let name = format!(".{}", name.display()).to_ascii_lowercase();
        let fits = |extension: &&str| name.ends_with(&format!(".{extension}"));
        let kind = kinds(world)
            .iter()
            .find(|it| it.extensions.iter().any(fits));
        self.0
            .extend(kind.map(|kind| (kind.load)(world, path.clone(), place.clone())));
        kind.is_some()
    }

    pub fn has_news(world: &World) -> bool {
        kinds(world).iter().any(|kind| (kind.has_news)(world))
    }

    /// Returns whether any file has a new version.
    pub fn refresh(&mut self, world: &World) -> bool {
        (self.0.iter_mut()).fold(false, |changed, file| file.refresh(world) | changed)
    }

    /// `None` while one is still loading.
    pub fn documents(&self) -> Option<OwnDocuments> {
        let documents = self.0.iter().map(|file| file.latest());
        documents.collect::<Option<_>>().map(OwnDocuments)
    }
}

/// One version of the [`OwnFiles`]. Each is a [`Document`] of its format.
pub(super) struct OwnDocuments(Vec<Box<dyn Any>>);

impl OwnDocuments {
    /// Checks the files, and inserts the resource of each kind. Returns the resources that it replaced.
    pub fn stage(
        &self,
        world: &mut World,
        directory: Option<&Directory>,
        added: &mut Additions,
        problems: &mut Diagnostics,
    ) -> OwnResources {
        let kinds = kinds(world).to_vec();
        let define = |kind: &OwnKind| (kind.define)(world, self, directory, added, problems);
        OwnResources(kinds.iter().map(define).collect())
    }
}

/// The version of each kind's resource that is not in the world.
pub(super) struct OwnResources(Vec<Swap>);

impl OwnResources {
    /// Exchanges them with those that are in the world.
    pub fn swap(&mut self, world: &mut World) {
        self.0.iter_mut().for_each(|swap| swap(world));
    }
}
