//! Whether a game has Rust code of its own, and whether that changes what is not saved.

use std::any::TypeId;

use bevy::{
    ecs::{
        change_detection::Tick, component::ComponentId, schedule::Schedules, system::SystemIdMarker,
    },
    platform::collections::HashSet,
    prelude::*,
};
use wayfarer_core::{Identity, save::saved_types};
use wayfarer_coroutine::CoroutinePlugin;
use wayfarer_events::{EventEngine, EventsPlugin, summary::Origin};
use wayfarer_game::GamePlugin;
use wayfarer_world::*;

use crate::headless_app;

/// How many systems, observers and saved parts an app has.
#[derive(PartialEq)]
pub(super) struct Census([usize; 3]);

impl Census {
    /// Take it before the app's first update.
    pub fn of(world: &World) -> Self {
        let schedules = world.resource::<Schedules>().iter();
        let systems: usize = schedules.map(|(_, schedule)| schedule.systems_len()).sum();
        Self([
            systems + count::<SystemIdMarker>(world),
            count::<Observer>(world),
            saved_types(world).len(),
        ])
    }
}

fn count<C: Component>(world: &World) -> usize {
    world
        .component_id::<C>()
        .map_or(0, |id| holders(world, id).count())
}

fn holders(world: &World, id: ComponentId) -> impl Iterator<Item = Entity> {
    let archetypes = world.archetypes().iter().filter(move |it| it.contains(id));
    archetypes.flat_map(|it| it.entities()).map(|it| it.id())
}

/// Watches the resources and components that neither Wayfarer nor a save accounts for.
pub(super) struct Unsaved {
    accounted_for: HashSet<TypeId>,
    watched: Vec<ComponentId>,
    /// How many types the world had when those were listed.
    types: usize,
    since: Tick,
    /// How many entities had the watched components then.
    population: usize,
}

impl Unsaved {
    /// `None` if the game, which has loaded, is nothing but data.
    pub fn watch(game: &World, census: &Census, ignored: &[TypeId]) -> Option<Self> {
        let mut bare = headless_app(|app| {
            app.add_plugins((
                CoroutinePlugin,
                WorldPlugin,
                FightPlugin,
                EventsPlugin,
                GamePlugin,
            ));
        });
        let mut lines = game.resource::<EventEngine>().summary().lines();
        if Census::of(bare.world()) == *census
            && !lines.any(|(_, line)| matches!(line.origin, Origin::Own { .. }))
        {
            return None;
        }
        bare.update();
        // Those that the rules first use in play.
        bare.world_mut().register_bundle::<(
            (
                Visited,
                Dark,
                Door,
                Closed,
                MonsterState,
                Inside,
                Contents,
                Worn,
            ),
            (Shining, Stack, Thing, Item, Weapon, Lock, Identity, Name),
        )>();
        let own = bare
            .world()
            .components()
            .iter_registered()
            .filter_map(|info| info.type_id());
        Some(Self {
            accounted_for: own
                .chain(saved_types(game).iter().chain(ignored).copied())
                .collect(),
            watched: Vec::new(),
            types: 0,
            since: Tick::new(0),
            population: 0,
        })
    }

    pub fn start(&mut self, world: &mut World) {
        self.since = world.increment_change_tick();
        self.population = self.instances(world).count();
    }

    /// Whether any was changed, added or removed since [`start`](Self::start).
    pub fn has_changed(&mut self, world: &World) -> bool {
        let (since, now, population) = (self.since, world.read_change_tick(), self.population);
        let instances: Vec<_> = self.instances(world).collect();
        let is_changed = |&(entity, id): &(Entity, ComponentId)| {
            (world.entity(entity).get_change_ticks_by_id(id))
                .is_some_and(|ticks| ticks.is_changed(since, now))
        };
        instances.len() != population || instances.iter().any(is_changed)
    }

    fn instances(&mut self, world: &World) -> impl Iterator<Item = (Entity, ComponentId)> {
        let components = world.components();
        if std::mem::replace(&mut self.types, components.num_registered()) != self.types {
            let unknown = (components.iter_registered()).filter(|info| {
                info.type_id()
                    .is_none_or(|it| !self.accounted_for.contains(&it))
            });
            self.watched = unknown.map(|info| info.id()).collect();
        }
        let all = (self.watched.iter())
            .flat_map(|&id| holders(world, id).map(move |entity| (entity, id)));
        // Running a registered system changes its entity.
        all.filter(|&(entity, _)| world.get::<SystemIdMarker>(entity).is_none())
    }
}
