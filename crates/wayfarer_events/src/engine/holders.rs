//! Entities that hold behaviours, and so bring events into the script as they come and go.

use std::{mem, sync::Arc};

use bevy::{
    ecs::entity::{EntityHashMap, EntityIndexSet},
    platform::collections::HashSet,
    prelude::*,
};
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics, Id, ScriptName,
    internal::{
        ByEntity, EntityKeys, EntityProblems, Respawns, SessionSystems, Source, set_component,
    },
    save::{Patch, SaveAppExt, SaveError, SavedPart},
};

use super::{EventEngine, Status, frame::Tick};
use crate::{
    Variables,
    internal::{Holder, Line, Script},
    script::behaviours::Held,
    trigger::Start,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EntityHolders>()
        .save_part::<SavedHolders>("wayfarer.holders")
        // A game is saved before events run, and must not hold the runs of a holder that has gone.
        .add_systems(
            Update,
            follow_departures
                .run_if(has_departures)
                .in_set(SessionSystems::Departures),
        )
        .add_observer(
            |on: On<Insert, Behaviours>,
             mut holders: ResMut<EntityHolders>,
             mut commands: Commands| {
                holders.arrived.insert(on.entity);
                commands.entity(on.entity).queue_silenced(name_holder);
            },
        )
        .add_observer(
            |on: On<Discard, Behaviours>, mut holders: ResMut<EntityHolders>| {
                let held = holders.present.remove(&on.entity);
                holders.gone.extend(held.map(|(_, held)| held));
            },
        );
}

/// Makes an entity the holder of behaviours, from when events next run. A fault in one of its lines
/// is a [`ScriptProblem`](crate::ScriptProblem).
///
/// When the component goes, the holder's runs are cancelled and its variables are unset. A load
/// spawns the holders that are marked [`Saved`](wayfarer_core::save::Saved); spawn any others before it.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_events::prelude::*};
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, EventsPlugin)).add_events(
///     "fire.events.ron",
///     r#"(behaviours: {"burns": (params: ["fuel:int"], variables: {"left": 0}, events: [
///         (name: "light", actions: ["set_variable self.left,{fuel}"]),
///     ])})"#,
/// );
/// app.world_mut().spawn(Behaviours::new("campfire", ["burns 30"]));
/// app.update();
///
/// assert_eq!(app.world().resource::<Variables>().get("campfire.left"), Some(&Value::Int(30)));
/// ```
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
pub struct Behaviours {
    id: Id,
    lines: Vec<String>,
}

impl Behaviours {
    /// `id` is what `self` is in the behaviours, and becomes the entity's [`ScriptName`]. Each line
    /// names a behaviour and gives its parameters, as in `chest potion`.
    pub fn new(id: impl Into<Id>, lines: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            id: id.into(),
            lines: lines.into_iter().map(Into::into).collect(),
        }
    }

    /// The holder's id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    fn holder(&self) -> Holder {
        let line = |text: &String| {
            Line::new(
                text,
                Source::new(self.id.as_str(), text).place(0..text.len()),
            )
        };
        Holder {
            id: self.id.clone(),
            behaviours: self.lines.iter().map(line).collect(),
            ..default()
        }
    }
}

fn name_holder(mut entity: EntityWorldMut) {
    let Some(id) = entity.get::<Behaviours>().map(|it| it.id.clone()) else {
        return;
    };
    match entity.get::<ScriptName>() {
        None => _ = entity.insert(ScriptName::new(id)),
        Some(name) if **name == id => {}
        Some(name) => entity.resource::<EntityProblems>().error(
            "bad-value",
            format!(
                "the entity `{}` holds behaviours as `{id}`; give it one name",
                **name
            ),
        ),
    }
}

#[derive(Resource, Default)]
struct EntityHolders {
    /// Those whose events are yet to be added, in the order that they came.
    arrived: EntityIndexSet,
    /// Each with a number that tells the order in which they came.
    present: EntityHashMap<(usize, Held)>,
    gone: Vec<Held>,
    count: usize,
    /// Until a script is installed, there is no behaviour to hold.
    has_script: bool,
}

/// The behaviours of the entities that are marked as saved.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct SavedHolders(ByEntity<Behaviours>);

impl SavedPart for SavedHolders {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self(ByEntity::capture(world, |it, _| {
            world.get(it).cloned()
        })))
    }

    /// Their events join the script at once, for the runs and variables that are restored next.
    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        for (key, entity) in EntityKeys::of(world).marked(world) {
            set_component(world, entity, self.0.get(&key).cloned());
        }
        follow_entities(world);
    }

    fn is_unused(&self) -> bool {
        self.0.is_unused()
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        self.0.into_patch(&later.0, |part| &mut part.0)
    }
}

/// Adds every entity's events to a script that is about to be installed.
pub(super) fn add_all(script: &mut Script, world: &mut World) {
    let mut holders = world.resource_mut::<EntityHolders>();
    let mut present: Vec<_> = holders
        .present
        .drain()
        .map(|(entity, it)| (it.0, entity))
        .collect();
    present.sort_unstable();
    let arrived = mem::take(&mut holders.arrived);
    holders.has_script = true;
    for entity in present.into_iter().map(|it| it.1).chain(arrived) {
        add(entity, script, world);
    }
}

/// Whether the script lacks the events of a holder, or there is no script yet.
pub(super) fn are_awaited(world: &World) -> bool {
    let holders = world.resource::<EntityHolders>();
    !holders.has_script || !holders.arrived.is_empty()
}

pub(super) fn has_departures(world: &World) -> bool {
    let holders = world.resource::<EntityHolders>();
    holders.has_script && (!holders.gone.is_empty() || is_out_of_date(world))
}

pub(super) fn is_out_of_date(world: &World) -> bool {
    world.resource::<EventEngine>().script.respawns != *world.resource::<Respawns>()
}

/// Takes up the holders that have gone, and the rooms and things that have other entities.
pub(super) fn follow_departures(world: &mut World) {
    remove_departed(world);
    if is_out_of_date(world) {
        super::install::follow_respawns(world);
    }
}

pub(super) fn remove_departed(world: &mut World) {
    let gone = mem::take(&mut world.resource_mut::<EntityHolders>().gone);
    if !gone.is_empty() {
        remove(&gone, world);
    }
}

/// Takes up the entities that have come or gone since events last ran.
pub(super) fn follow_entities(world: &mut World) {
    if has_departures(world) {
        follow_departures(world);
    }
    let holders = world.resource::<EntityHolders>();
    if !holders.has_script || holders.arrived.is_empty() {
        return;
    }
    let arrived = mem::take(&mut world.resource_mut::<EntityHolders>().arrived);
    let added = edit_script(world, |script, world| {
        let added: Vec<_> = arrived
            .into_iter()
            .flat_map(|it| add(it, script, world))
            .collect();
        let mut variables = world.resource_mut::<Variables>();
        script
            .starting
            .drain(..)
            .for_each(|(name, value)| variables.declare(name, value));
        added
    });
    let engine = world.resource_mut::<EventEngine>().into_inner();
    engine
        .status
        .resize(engine.script.events.len(), Status::default());
    added.into_iter().for_each(|event| engine.watch(event));
    for list in [&mut engine.in_room, &mut engine.watched] {
        list.sort_by_key(|&event| engine.script.order(event));
    }
}

/// Gives the positions of its events.
fn add(entity: Entity, script: &mut Script, world: &mut World) -> Vec<usize> {
    let Some(holder) = world.get::<Behaviours>(entity).map(Behaviours::holder) else {
        return Vec::new();
    };
    let mut problems = Diagnostics::default();
    let held = script.add_holder(&holder, world, &mut problems);
    for problem in problems {
        world.resource::<EventEngine>().report(problem);
    }
    let (events, holders) = (
        held.events.clone(),
        world.resource_mut::<EntityHolders>().into_inner(),
    );
    holders.count += 1;
    holders.present.insert(entity, (holders.count, held));
    events
}

fn remove(gone: &[Held], world: &mut World) {
    let events: HashSet<_> = gone.iter().flat_map(|it| &it.events).copied().collect();
    let engine = world.resource_mut::<EventEngine>().into_inner();
    for &event in &events {
        engine.status[event].cancelled = engine.status[event].running > 0;
    }
    engine.disturbed = true;
    Tick::with(world, |tick| tick.end_cancelled());

    let engine = world.resource_mut::<EventEngine>().into_inner();
    for list in [&mut engine.in_room, &mut engine.watched, &mut engine.fired] {
        list.retain(|event| !events.contains(event));
    }
    engine.waiting.retain(|event| !events.contains(event));
    events
        .iter()
        .for_each(|&event| engine.status[event] = Status::default());
    engine.disturbed = true;
    edit_script(world, |script, world| {
        script.remove_holders(gone, &mut world.resource_mut())
    });
}

pub(super) fn edit_script<T>(
    world: &mut World,
    edit: impl FnOnce(&mut Script, &mut World) -> T,
) -> T {
    let mut script = mem::take(&mut world.resource_mut::<EventEngine>().script);
    let unshared = Arc::get_mut(&mut script).expect("nothing keeps the script between frames");
    let outcome = edit(unshared, world);
    world.resource_mut::<EventEngine>().script = script;
    outcome
}

impl EventEngine {
    /// Lets an event that has just been added start, if it is one of the player's room.
    fn watch(&mut self, index: usize) {
        let event = &self.script.events[index];
        if !self.is_in_room(event) || matches!(event.start, Start::Called) {
            return;
        }
        let watched = event.start.is_watched().then_some(&mut self.watched);
        for list in watched.into_iter().chain([&mut self.in_room]) {
            list.push(index);
        }
    }
}
