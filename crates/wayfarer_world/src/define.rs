//! Turns world files into entities, in two phases, so that a load is all or nothing.

mod check;
mod extra;
mod spawn;
mod translate;

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Diagnostics, Directory, FilePlace, Id,
    document::Document,
    internal::{Redefined, Redefining, Respawns},
    save::SavedPart,
};

pub(crate) use extra::ExtraTypes;
pub(crate) use spawn::insert_thing;
pub(crate) use translate::follow_language;

use crate::{
    WorldFile,
    despawning::Despawned,
    progress::{Origins, Progress, SavedOrigins, SavedWorld},
    rules::{DayCycle, Spawners},
};
use check::Plan;

pub(crate) const STORAGE: &str = "storage";

/// In the order in which a room's doors are tried and listed.
pub(crate) const COMPASS: [&str; 12] = [
    "north",
    "west",
    "south",
    "east",
    "northeast",
    "northwest",
    "southeast",
    "southwest",
    "up",
    "down",
    "in",
    "out",
];

/// What the files say of the world as a whole.
#[derive(Resource, Default)]
pub(crate) struct Definitions {
    documents: Vec<Document<WorldFile>>,
    /// From [`extend`].
    additions: Vec<Document<WorldFile>>,
    /// Some text holds a `{@key}`.
    has_keys: bool,
    pub directions: Directions,
    pub carry_limit: Option<u32>,
    /// Some item is switchable.
    pub has_switches: bool,
    pub day_cycle: DayCycle,
    pub spawners: Spawners,
    pub first_room: Option<Id>,
}

#[derive(Default)]
pub(crate) struct Directions {
    pub custom: Vec<Id>,
}

impl Directions {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let custom = self.custom.iter().map(Id::as_str);
        COMPASS.into_iter().chain(custom)
    }

    pub fn rank(&self, direction: &str) -> Option<usize> {
        self.iter().position(|known| known == direction)
    }
}

/// Merges and checks world files without changing the running game, and adds every problem that
/// they have to `problems`. Whatever was added by [`extend`] is included.
pub fn stage(
    world: &mut World,
    documents: &[Document<WorldFile>],
    problems: &mut Diagnostics,
) -> Staged {
    let additions = world.resource::<Definitions>().additions.clone();
    Staged::new(world, documents.to_vec(), additions, problems)
}

/// Stages the world as it is defined now. Its problems have been reported already.
pub fn stage_again(world: &mut World) -> Staged {
    let documents = world.resource::<Definitions>().documents.clone();
    stage(world, &documents, &mut Diagnostics::default())
}

/// Adds rooms and things to the world, at any time, and gives any warnings. They may refer to what
/// is there already, and they survive hot reloads. It costs as much as defining the whole world.
///
/// # Errors
///
/// If the addition has an error. The world is then unchanged.
pub fn extend(world: &mut World, addition: WorldFile) -> Result<Diagnostics, Diagnostics> {
    let definitions = world.resource::<Definitions>();
    let (documents, mut additions) = (definitions.documents.clone(), definitions.additions.clone());
    additions.push(addition.into());
    let mut problems = Diagnostics::default();
    let staged = Staged::new(world, documents, additions, &mut problems);
    if problems.has_errors() {
        staged.discard(world);
        return Err(problems);
    }
    problems.extend(staged.commit(world));
    Ok(problems)
}

/// Despawns every room and thing, and forgets their definitions.
pub fn forget_world(world: &mut World) {
    Staged::new(world, Vec::new(), Vec::new(), &mut default()).commit(world);
}

/// Exists during a commit.
#[derive(Resource, Default)]
struct Committing {
    /// One of the game's observers has replaced the player meanwhile.
    must_respawn: bool,
}

pub(crate) fn is_committing(world: &World) -> bool {
    world.contains_resource::<Committing>()
}

/// Defines the world again from the same files, so that each of its references to an entity is to
/// the present one.
pub(crate) fn respawn(world: &mut World) {
    if let Some(mut committing) = world.get_resource_mut::<Committing>() {
        committing.must_respawn = true;
    } else if crate::rules::storage(world).is_some() {
        _ = stage_again(world).commit(world);
        world.resource_mut::<Respawns>().0 += 1;
    }
}

/// A checked world that is not yet the game's. See [`stage`].
#[must_use = "it holds reserved entities until it is committed or discarded"]
pub struct Staged {
    plan: Plan,
    has_errors: bool,
}

wayfarer_core::opaque_debug!(Staged);

impl Staged {
    /// Whether its days and nights take turns, so that it has a time of day.
    pub fn has_clock(&self) -> bool {
        self.plan.definitions.day_cycle.period().is_some()
    }

    fn new(
        world: &World,
        documents: Vec<Document<WorldFile>>,
        additions: Vec<Document<WorldFile>>,
        problems: &mut Diagnostics,
    ) -> Self {
        let (mut plan, found) = check::check(world, &[&documents[..], &additions].concat());
        plan.definitions.documents = documents;
        plan.definitions.additions = additions;
        let has_errors = found.has_errors();
        problems.extend(found);
        Self { plan, has_errors }
    }

    /// The directory that the game will have, as far as the files could be read. An id that the
    /// game has now keeps its entity. The storage is the room `storage`.
    pub fn directory(&self) -> &Directory {
        &self.plan.directory
    }

    /// Its files, and then what was added by [`extend`].
    pub fn documents(&self) -> impl Iterator<Item = &Document<WorldFile>> {
        let definitions = &self.plan.definitions;
        definitions.documents.iter().chain(&definitions.additions)
    }

    /// The first room in the files.
    pub fn first_room(&self) -> Option<&Id> {
        self.plan.definitions.first_room.as_ref()
    }

    /// Whether this is a built-in direction, or one that the files declare.
    pub fn is_direction(&self, word: &Id) -> bool {
        self.plan.definitions.directions.rank(word).is_some()
    }

    /// Every direction, for suggestions.
    pub fn directions(&self) -> impl Iterator<Item = &str> {
        self.plan.definitions.directions.iter()
    }

    /// Whether the room will have a door in this direction, hidden or not.
    pub fn has_door(&self, room: Entity, direction: &Id) -> bool {
        self.plan.has_door(room, direction)
    }

    /// The definition that a room will have, with both sides of each two-way door.
    pub fn room(&self, room: Entity) -> Option<&crate::RoomDef> {
        Some(&self.plan.room(room)?.def)
    }

    /// The definition that a monster will have.
    pub fn monster(&self, monster: Entity) -> Option<&crate::MonsterDef> {
        self.plan.thing(monster)?.def.monster()
    }

    /// The definition that an item will have.
    pub fn item(&self, item: Entity) -> Option<&crate::ItemDef> {
        self.plan.thing(item)?.def.item()
    }

    /// Makes this the game's world. The player's progress is kept, with a warning for each part of
    /// it that no longer fits. If the files had errors, it only discards them and says so.
    pub fn commit(self, world: &mut World) -> Diagnostics {
        if self.has_errors {
            self.discard(world);
            let message = "a world with errors cannot be committed";
            return Diagnostic::error("bad-value", FilePlace::default(), message).into();
        }
        let (origins, progress) = (SavedOrigins::of(world), SavedWorld::of(world));
        let despawned = Despawned::take(world);
        world.init_resource::<Committing>();
        world.trigger(Redefining);
        world.flush();
        *world.resource_mut::<Progress>() = Progress::default();
        spawn::spawn(world, self.plan);
        world.flush();
        *world.resource_mut() = Origins::of(world);
        world.trigger(Redefined);
        world.flush();
        let mut warnings = Diagnostics::default();
        origins.restore(world, &mut warnings);
        progress.restore(world, &mut warnings);
        despawned.apply(world);
        if (world.remove_resource::<Committing>()).is_some_and(|it| it.must_respawn) {
            respawn(world);
        }
        warnings
    }

    /// Leaves the game as it is.
    pub fn discard(self, world: &mut World) {
        world.entity_allocator_mut().free_many(&self.plan.reserved);
    }
}
