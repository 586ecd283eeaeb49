use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
    sync::Arc,
};

use bevy::prelude::*;
use ron::{ser::PrettyConfig, value::RawValue};

use super::{Patch, Relevance, SaveError, SavedPart, marked::ENTITIES, parts::FinalValues};
use crate::{Diagnostic, Diagnostics, FilePlace};

/// Triggered before a [`Snapshot`] is restored, for what is running to clean up.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct Restoring;

/// What follows from several parts, in the order that it is rebuilt once they are all restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rebuild {
    /// The characters and scenery on the map.
    Board,
    /// The running scripts, whose actions may need those characters.
    Scripts,
    /// The player's locks, which depend on the scripts and their dialogues.
    Locks,
    /// What conditions take for a change, which nothing that the restore wrote is.
    Changes,
}

#[derive(Resource, Default)]
struct RebuildSteps(Vec<RebuildStep>);

type RebuildStep = (Rebuild, fn(&mut World));

/// Has `step` run in each restore, after the parts and before [`Restored`].
pub fn rebuild_on_restore(app: &mut App, what: Rebuild, step: fn(&mut World)) {
    let mut steps = app.world_mut().get_resource_or_init::<RebuildSteps>();
    steps.0.push((what, step));
    steps.0.sort_by_key(|it| it.0);
}

/// Triggered after a [`Snapshot`] is restored and its scripts are running again, for views to catch up.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct Restored;

/// The state of a game on one frame, in memory. Cloning shares it.
#[derive(Clone)]
pub struct Snapshot(Vec<(&'static str, Arc<dyn AnyPart>)>);

crate::opaque_debug!(Snapshot);

impl Snapshot {
    /// Captures every registered part.
    pub fn capture(world: &World) -> Result<Self, SaveError> {
        let parts = Registry::of(world).iter();
        parts
            .map(|part| Ok((part.name, (part.capture)(world)?)))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Puts the game back as it was, and warns of anything that it no longer has.
    pub fn restore(&self, world: &mut World) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        world.trigger(Restoring);
        world.flush();
        for (_, part) in &self.0 {
            part.restore_entities(world);
        }
        for (_, part) in &self.0 {
            part.restore(world, &mut warnings);
        }
        world.flush();
        let values = world
            .get_resource_mut::<FinalValues>()
            .map(|mut it| std::mem::take(&mut it.0));
        values.into_iter().flatten().for_each(|set| set(world));
        let steps = world.get_resource::<RebuildSteps>().map(|it| it.0.clone());
        for (_, step) in steps.into_iter().flatten() {
            world.flush();
            step(world);
        }
        world.flush();
        world.trigger(Restored);
        world.flush();
        warnings
    }
}

/// Compares, writes and splits snapshots.
#[easy_ext::ext(SnapshotInternals)]
pub impl Snapshot {
    /// Lets every part [prepare](SavedPart::prepare), and says whether all are ready.
    fn prepare(&self, world: &mut World) -> bool {
        // Counted, since `all` would stop at the first that is not ready.
        self.0.iter().filter(|it| !it.1.prepare(world)).count() == 0
    }

    /// Whether the two differ in nothing that undo would take back.
    fn same_progress(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.0.len() == other.0.len() && pairs.all(|(a, b)| a.1.same_progress(&*b.1))
    }

    /// What turns `later` back into this snapshot.
    fn into_patch(self, later: &Self) -> Patch<Snapshot> {
        let later: Vec<_> = later.clone().into_pieces().collect();
        let pieces = Patch::of_list(self.into_pieces().collect(), &later, |earlier, later| {
            earlier.1.into_patch(later)
        });
        Patch::new(|later: Self| Self::from_pieces(pieces.apply(later.into_pieces().collect())))
    }

    /// Each part that is in use as RON, by name.
    fn to_ron(&self) -> Result<BTreeMap<String, Box<RawValue>>, SaveError> {
        let used = self.0.iter().filter(|(_, part)| !part.is_unused());
        let written = used.map(|(name, part)| match part.to_ron() {
            Ok(ron) => Ok((name.to_string(), ron)),
            Err(error) => Err(damaged(name, error)),
        });
        written.collect()
    }

    /// This snapshot with its parts replaced by those of `parts`. It changes no game, so a damaged
    /// save is found before anything is restored. A part that nothing registers gets a warning.
    fn with_ron(
        &self,
        parts: &BTreeMap<String, Box<RawValue>>,
        warnings: &mut Diagnostics,
    ) -> Result<Snapshot, SaveError> {
        let mut snapshot = self.clone();
        for (name, ron) in parts {
            match snapshot.0.iter_mut().find(|(known, _)| known == name) {
                Some((_, part)) => {
                    *part = part
                        .parse_another(ron.get_ron())
                        .map_err(|error| damaged(name, error))?
                }
                None => warnings.push(Diagnostic::warning(
                    "dropped-from-save",
                    FilePlace::default(),
                    format!("the game no longer saves `{name}`"),
                )),
            }
        }
        let has_entities = parts.contains_key(ENTITIES);
        for ((name, part), (_, own)) in snapshot.0.iter_mut().zip(&self.0) {
            if parts.contains_key(*name) != has_entities {
                let source = (!has_entities).then_some(&**own);
                *part = part.for_other_entities(source).unwrap_or(part.clone());
            }
        }
        Ok(snapshot)
    }

    /// Its parts, in the order that they were registered.
    fn into_pieces(self) -> impl Iterator<Item = Piece> {
        self.0.into_iter().map(|(name, part)| Piece(name, part))
    }

    /// The reverse of [`into_pieces`](Self::into_pieces).
    fn from_pieces(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self(pieces.into_iter().map(|it| (it.0, it.1)).collect())
    }
}

/// One part of a [`Snapshot`], for a search that keeps each distinct part once.
#[derive(Clone)]
pub struct Piece(&'static str, Arc<dyn AnyPart>);

crate::opaque_debug!(Piece);

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.1.equals(&*other.1)
    }
}

impl Piece {
    /// The name that it is saved under.
    pub fn name(&self) -> &'static str {
        self.0
    }

    /// Adds it to `text` as compact RON.
    pub fn write(&self, text: &mut String) -> Result<(), SaveError> {
        (self.1.write_ron(text)).map_err(|error| damaged(self.0, error))
    }

    /// Reads a part of the same type as this one.
    pub fn read_another(&self, ron: &str) -> Result<Self, SaveError> {
        let part = self.1.parse_another(ron);
        Ok(Self(self.0, part.map_err(|error| damaged(self.0, error))?))
    }
}

#[derive(Resource, Default)]
struct SavedTypes(Vec<TypeId>);

pub(super) fn note_saved<T: Any>(world: &mut World) {
    (world.get_resource_or_init::<SavedTypes>().0).push(TypeId::of::<T>());
}

/// The resources, components and parts that are registered for saving.
pub fn saved_types(world: &World) -> &[TypeId] {
    world.get_resource::<SavedTypes>().map_or(&[], |it| &it.0)
}

/// Lets every part [reduce](SavedPart::reduce) its state, in the order that they were registered.
pub fn reduce_parts(world: &mut World, relevance: &dyn Relevance) {
    for at in 0..Registry::of(world).len() {
        let reduce = Registry::of(world)[at].reduce;
        reduce(world, relevance);
    }
}

fn damaged(part: &str, error: ron::Error) -> SaveError {
    SaveError::Damaged(format!(
        "in `{part}`: {error}; or the game now saves that in another shape"
    ))
}

#[derive(Resource, Default)]
pub(super) struct Registry(Vec<Registration>);

struct Registration {
    name: &'static str,
    capture: fn(&World) -> Result<Arc<dyn AnyPart>, SaveError>,
    reduce: fn(&mut World, &dyn Relevance),
}

impl Registry {
    pub fn add<P: SavedPart>(&mut self, name: &'static str) {
        let taken = self.0.iter().any(|part| part.name == name);
        assert!(
            !taken,
            "two things are saved as `{name}`; give one of them another name"
        );
        self.0.push(Registration {
            name,
            capture: |world| Ok(Arc::new(P::capture(world)?)),
            reduce: P::reduce,
        });
    }

    fn of(world: &World) -> &[Registration] {
        world
            .get_resource::<Self>()
            .map_or(&[], |registry| &registry.0)
    }
}

trait AnyPart: Any + Send + Sync {
    fn restore(&self, world: &mut World, warnings: &mut Diagnostics);
    fn prepare(&self, world: &mut World) -> bool;
    fn restore_entities(&self, world: &mut World);
    fn is_unused(&self) -> bool;
    fn for_other_entities(&self, theirs: Option<&dyn AnyPart>) -> Option<Arc<dyn AnyPart>>;
    fn same_progress(&self, other: &dyn AnyPart) -> bool;
    fn equals(&self, other: &dyn AnyPart) -> bool;
    /// `later` is a part of the same type.
    fn into_patch(self: Arc<Self>, later: &Piece) -> Patch<Piece>;
    fn write_ron(&self, out: &mut String) -> ron::Result<()>;
    fn to_ron(&self) -> ron::Result<Box<RawValue>>;
    /// Parses a part of the same type as this one.
    fn parse_another(&self, ron: &str) -> ron::Result<Arc<dyn AnyPart>>;
}

impl<P: SavedPart> AnyPart for P {
    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        SavedPart::restore(self, world, warnings);
    }

    fn prepare(&self, world: &mut World) -> bool {
        SavedPart::prepare(self, world)
    }

    fn restore_entities(&self, world: &mut World) {
        SavedPart::restore_entities(self, world);
    }

    fn for_other_entities(&self, theirs: Option<&dyn AnyPart>) -> Option<Arc<dyn AnyPart>> {
        let theirs = theirs.and_then(|it| (it as &dyn Any).downcast_ref());
        Some(Arc::new(SavedPart::for_other_entities(self, theirs)?))
    }

    fn is_unused(&self) -> bool {
        SavedPart::is_unused(self)
    }

    fn same_progress(&self, other: &dyn AnyPart) -> bool {
        let other: &dyn Any = other;
        other
            .downcast_ref()
            .is_some_and(|other| SavedPart::same_progress(self, other))
    }

    fn equals(&self, other: &dyn AnyPart) -> bool {
        let other: &dyn Any = other;
        other.downcast_ref() == Some(self)
    }

    fn into_patch(self: Arc<Self>, later: &Piece) -> Patch<Piece> {
        let typed = |piece: Piece| {
            let part: Arc<dyn Any + Send + Sync> = piece.1;
            part.downcast::<P>()
                .expect("every snapshot has the same parts")
        };
        let patch = SavedPart::into_patch(Arc::unwrap_or_clone(self), &typed(later.clone()));
        Patch::new(move |later: Piece| {
            let name = later.0;
            let earlier = patch.apply(Arc::unwrap_or_clone(typed(later)));
            Piece(name, Arc::new(earlier))
        })
    }

    fn write_ron(&self, out: &mut String) -> ron::Result<()> {
        ron::ser::to_writer(out, self)
    }

    fn to_ron(&self) -> ron::Result<Box<RawValue>> {
        let layout = PrettyConfig::new().new_line("\n").depth_limit(2);
        let text = ron::ser::to_string_pretty(self, layout)?;
        Ok(RawValue::from_boxed_ron(text.into())?)
    }

    fn parse_another(&self, ron: &str) -> ron::Result<Arc<dyn AnyPart>> {
        Ok(Arc::new(ron::from_str::<P>(ron)?))
    }
}
