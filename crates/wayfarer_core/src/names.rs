//! The names of a game's own entities.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU64, Ordering},
};

use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashMap, prelude::*};

use crate::{Directory, Id, entity_problem::EntityProblems, internal::Redefined, player::PLAYER};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<ScriptName>()
        .add_observer(add_name)
        .add_observer(remove_name)
        .add_observer(|_: On<Redefined>, names: ResMut<EntityNames>| {
            let names = names.into_inner();
            names.unchecked.extend(names.entities.keys().cloned());
        });
}

/// The name by which scripts and saves know one of a game's own entities. Names fold case.
///
/// Of two entities with one name, the earlier has it until it goes. If both last to the end of the
/// frame, that is an [`EntityProblem`](crate::EntityProblem).
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref, Reflect)]
#[component(immutable)]
#[reflect(Component)]
pub struct ScriptName(Id);

impl ScriptName {
    /// Folds `name` as an [`Id`] does.
    pub fn new(name: impl Into<Id>) -> Self {
        Self(name.into())
    }
}

/// Finds entities by their [`ScriptName`]. Rooms and things are in the [`Directory`].
#[derive(Resource, Debug)]
pub struct EntityNames {
    player: Entity,
    /// All that claim each name, the earliest first.
    entities: HashMap<Id, Vec<Entity>>,
    /// Behind a lock because scripts are read with only `&World`.
    links: Mutex<HashMap<Id, NameLink>>,
    /// The names that may have become ambiguous on this frame.
    unchecked: Vec<Id>,
}

impl EntityNames {
    /// The entity with this name, or for `player` the player.
    pub fn get(&self, name: impl Into<Id>) -> Option<Entity> {
        match name.into() {
            name if name == PLAYER => Some(self.player),
            name => self.entities.get(&name)?.first().copied(),
        }
    }

    pub(crate) fn new(player: Entity) -> Self {
        Self {
            player,
            entities: default(),
            links: default(),
            unchecked: default(),
        }
    }

    pub(crate) fn set_player(&mut self, player: Entity) {
        self.player = player;
        self.update_link(&PLAYER.into());
    }

    /// In no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Id, Entity)> {
        (self.entities.iter()).map(|(name, entities)| (name, entities[0]))
    }

    fn update_link(&mut self, name: &Id) {
        let entity = self.get(name);
        let links = self.links.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(link) = links.get(name) {
            link.set(entity);
        }
    }
}

/// Lets a script's parameter follow a name.
#[easy_ext::ext(EntityNamesInternals)]
pub impl EntityNames {
    /// A link to whichever entity has this name, now or later.
    fn link(&self, name: &Id) -> NameLink {
        let mut links = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        if links.len() == links.capacity() {
            links.retain(|_, link| Arc::strong_count(&link.0) > 1);
            let in_use = links.len();
            links.reserve(in_use);
        }
        let link = links.entry(name.clone());
        link.or_insert_with(|| NameLink::new(self.get(name)))
            .clone()
    }
}

/// The entity that has some name at present. It can be read without the world.
#[derive(Clone, Debug)]
pub struct NameLink(Arc<AtomicU64>);

impl NameLink {
    /// A link that is fixed to `entity`.
    pub fn new(entity: Option<Entity>) -> Self {
        let link = Self(default());
        link.set(entity);
        link
    }

    /// The entity, if there is one.
    pub fn get(&self) -> Option<Entity> {
        Entity::try_from_bits(self.0.load(Ordering::Relaxed))
    }

    fn set(&self, entity: Option<Entity>) {
        // No entity has the bits 0.
        (self.0).store(entity.map_or(0, Entity::to_bits), Ordering::Relaxed);
    }
}

fn add_name(
    on: On<Insert, ScriptName>,
    all: Query<&ScriptName, Allow<Disabled>>,
    mut names: ResMut<EntityNames>,
) {
    if let Ok(ScriptName(name)) = all.get(on.entity) {
        (names.entities.entry(name.clone()).or_default()).push(on.entity);
        names.unchecked.push(name.clone());
        names.update_link(name);
    }
}

fn remove_name(
    on: On<Discard, ScriptName>,
    all: Query<&ScriptName, Allow<Disabled>>,
    mut names: ResMut<EntityNames>,
) {
    if let Ok(ScriptName(name)) = all.get(on.entity)
        && let Some(entities) = names.entities.get_mut(name)
    {
        entities.retain(|&entity| entity != on.entity);
        if entities.is_empty() {
            names.entities.remove(name);
        }
        names.update_link(name);
    }
}

/// Waits for the end of the frame, as a level may be spawned just before the last one is despawned.
pub(crate) fn report_repeated_names(
    mut names: ResMut<EntityNames>,
    directory: Res<Directory>,
    problems: Res<EntityProblems>,
) {
    if names.unchecked.is_empty() {
        return;
    }
    let mut unchecked = std::mem::take(&mut names.unchecked);
    unchecked.sort_unstable();
    unchecked.dedup();
    for name in unchecked {
        let Some(entities) = names.entities.get(&name) else {
            continue;
        };
        let of_world = directory.thing(&name).or(directory.room(&name));
        if entities.len() > 1 || of_world.is_some_and(|it| it != entities[0]) {
            problems.error("repeated", format!("two entities are named `{name}`"));
        }
    }
}
