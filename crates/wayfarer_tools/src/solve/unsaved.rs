//! Notices when a game's own code changes what no save holds, and so no state of a search.

use std::{any::TypeId, sync::LazyLock};

use bevy::{
    ecs::{
        change_detection::Tick,
        component::{ComponentId, ComponentInfo},
        resource::IsResource,
        system::SystemIdMarker,
    },
    platform::collections::HashSet,
    prelude::*,
};
use wayfarer_core::{Identity, ScriptName, internal::saved_types, save::Saved};
use wayfarer_coroutine::CoroutinePlugin;
use wayfarer_events::EventsPlugin;
use wayfarer_game::GamePlugin;
use wayfarer_world::{FightPlugin, WorldPlugin};

use super::own_code::is_of_the_rules;
use crate::headless_app;

/// Bevy's own record of a system that `run_system_cached` has registered.
const CACHED_SYSTEM: &str = "bevy_ecs::system::system_registry::CachedSystemId<";

/// The types that an app has without any game.
static STOCK_TYPES: LazyLock<HashSet<TypeId>> = LazyLock::new(|| {
    let mut app = headless_app(|app| {
        app.add_plugins((
            CoroutinePlugin,
            WorldPlugin,
            FightPlugin,
            EventsPlugin,
            GamePlugin,
        ));
    });
    app.update();
    app.world_mut().register_component::<Name>();
    let types = app.world().components().iter_registered();
    types.filter_map(ComponentInfo::type_id).collect()
});

pub(super) struct UnsavedWatch {
    ignored: Vec<TypeId>,
    /// Each of the game's own types, and how many entities had it at the start of the move.
    watched: Vec<(Watched, usize)>,
    /// How many types the world had when those were listed.
    types: usize,
    since: Tick,
}

#[derive(Clone, Copy)]
struct Watched {
    id: ComponentId,
    /// A save holds it, though only as a resource or on an entity that is `Saved` or has an `Identity`.
    is_saved: bool,
    /// For this type an `Identity` is not enough.
    needs_mark: bool,
}

impl UnsavedWatch {
    pub fn new(ignored: &[TypeId]) -> Self {
        Self {
            ignored: ignored.to_vec(),
            watched: Vec::new(),
            types: 0,
            since: Tick::new(0),
        }
    }

    pub fn start(&mut self, world: &mut World) {
        self.since = world.increment_change_tick();
        self.add_new_types(world);
        for (watched, population) in &mut self.watched {
            *population = watched.holders(world).count();
        }
    }

    /// The names of the types that were changed, added or removed since [`start`](Self::start).
    pub fn changed(&mut self, world: &World) -> impl Iterator<Item = String> {
        self.add_new_types(world);
        let (since, now) = (self.since, world.read_change_tick());
        let has_changed = move |&&(watched, population): &&(Watched, usize)| {
            let ticks = |entity: Entity| world.entity(entity).get_change_ticks_by_id(watched.id);
            watched.holders(world).count() != population
                || (watched.holders(world).filter_map(ticks)).any(|it| it.is_changed(since, now))
        };
        (self.watched.iter().filter(has_changed))
            .filter_map(|(it, _)| Some(world.components().get_name(it.id)?.as_string()))
    }

    fn add_new_types(&mut self, world: &World) {
        let components = world.components();
        if self.types == components.num_registered() {
            return;
        }
        self.types = components.num_registered();
        for info in components.iter_registered() {
            let is_accounted_for = is_of_the_rules(&info.name())
                || info.name().starts_with(CACHED_SYSTEM)
                || (info.type_id())
                    .is_some_and(|it| STOCK_TYPES.contains(&it) || self.ignored.contains(&it));
            // A game's own entities have these, and only a marked entity has them saved.
            let needs_mark = [TypeId::of::<Transform>(), TypeId::of::<ScriptName>()]
                .map(Some)
                .contains(&info.type_id());
            let is_name = info.type_id() == Some(TypeId::of::<ScriptName>());
            if (is_name || !is_accounted_for)
                && self.watched.iter().all(|(it, _)| it.id != info.id())
            {
                let is_saved =
                    is_name || (info.type_id()).is_some_and(|it| saved_types(world).contains(&it));
                self.watched.push((
                    Watched {
                        id: info.id(),
                        is_saved,
                        needs_mark,
                    },
                    0,
                ));
            }
        }
    }
}

impl Watched {
    /// The entities on which no save holds it. A registered system's own entity changes as it runs.
    fn holders(self, world: &World) -> impl Iterator<Item = Entity> {
        let archetypes = (world.archetypes().iter()).filter(move |it| it.contains(self.id));
        let entities = archetypes.flat_map(|it| it.entities()).map(|it| it.id());
        entities.filter(move |&entity| {
            let entity = world.entity(entity);
            let is_in_saves = entity.contains::<Saved>()
                || (entity.contains::<Identity>() && !self.needs_mark)
                || entity.contains::<IsResource>();
            !(entity.contains::<SystemIdMarker>() || (self.is_saved && is_in_saves))
        })
    }
}
