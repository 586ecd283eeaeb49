//! Firing a trigger, or starting an event, from a game's own code.

use std::any::{Any, type_name};

use bevy::prelude::*;
use wayfarer_core::{Id, Identity, ScriptName};

use crate::{Arguments, Behaviours, EventEngine, Trigger, Value};

/// A trigger to [fire](FireExt::fire) or an event to start, with values for the event's parameters.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_events::{Trigger, prelude::*}};
/// /// As in `trigger: Zone("cave")`.
/// #[derive(Params, PartialEq)]
/// struct Zone {
///     name: String,
/// }
///
/// impl Trigger for Zone {}
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, EventsPlugin))
///     .add_trigger::<Zone>("Zone")
///     .add_events(
///         "cave.events.ron",
///         r#"(events: [(name: "chill", trigger: Zone("cave"), params: ["depth:int"], actions: ["set_variable cold,{depth}"])])"#,
///     )
///     .add_systems(Startup, |mut commands: Commands| {
///         commands.fire(Firing::new(Zone { name: "cave".into() }).with("depth", 3));
///     });
/// app.update();
///
/// assert_eq!(app.world().resource::<Variables>().get("cold"), Some(&Value::Int(3)));
/// ```
#[must_use = "give it to `fire`"]
pub struct Firing {
    pub(crate) events: Events,
    pub(crate) holder: Option<Holder>,
    pub(crate) arguments: Arguments,
    entities: Vec<(Id, Entity)>,
}

wayfarer_core::opaque_debug!(Firing);

/// Which events a [`Firing`] is for.
pub(crate) enum Events {
    Named(String),
    Triggered {
        fits: Box<dyn Fn(&dyn Trigger) -> bool + Send + Sync>,
        /// What a warning calls the trigger.
        label: &'static str,
    },
}

pub(crate) enum Holder {
    Named(Id),
    /// An entity that turns out to have no name stays so, and matches no event's holder.
    Entity(Entity),
}

impl Firing {
    /// For the events whose trigger is equal to `trigger`.
    pub fn new<T: Trigger + PartialEq>(trigger: T) -> Self {
        Self::matching(move |other: &T| *other == trigger)
    }

    /// For the events whose trigger is a `T` that `fits`.
    pub fn matching<T: Trigger>(fits: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        Self::of(Events::Triggered {
            fits: Box::new(move |trigger| (trigger as &dyn Any).downcast_ref().is_some_and(&fits)),
            label: type_name::<T>(),
        })
    }

    /// For one event, whatever its trigger, named as for the [`EventEngine`]. With a holder, the name
    /// is `behaviour.event`.
    pub fn event(name: impl Into<String>) -> Self {
        Self::of(Events::Named(name.into()))
    }

    fn of(events: Events) -> Self {
        Self {
            events,
            holder: None,
            arguments: Vec::new(),
            entities: Vec::new(),
        }
    }

    /// Aims it at one holder of behaviours, and leaves out the events of all others. As with Bevy's
    /// observers, events that have no holder still answer the trigger.
    pub fn at(mut self, holder: Entity) -> Self {
        self.holder = Some(Holder::Entity(holder));
        self
    }

    /// As [`at`](Self::at), by the holder's id.
    pub fn at_named(mut self, holder: impl Into<Id>) -> Self {
        self.holder = Some(Holder::Named(holder.into()));
        self
    }

    /// Gives a value to a parameter. An event that answers a trigger need not declare it.
    pub fn with(mut self, parameter: impl Into<Id>, value: impl Into<Value>) -> Self {
        let parameter = parameter.into();
        self.arguments.retain(|it| it.0 != parameter);
        self.arguments.push((parameter, value.into()));
        self
    }

    /// Gives a parameter the name by which scripts know `entity`, if it has one.
    pub fn with_entity(mut self, parameter: impl Into<Id>, entity: Entity) -> Self {
        self.entities.push((parameter.into(), entity));
        self
    }

    /// Replaces its entities by their names, since they may be gone by the time that it is delivered.
    fn name_entities(mut self, world: &World) -> Self {
        if let Some(Holder::Entity(entity)) = self.holder
            && let Some(name) = name_of(entity, world)
        {
            self = self.at_named(name);
        }
        for (parameter, entity) in std::mem::take(&mut self.entities) {
            if let Some(name) = name_of(entity, world) {
                self = self.with(parameter, name.as_str());
            }
        }
        self
    }
}

fn name_of(entity: Entity, world: &World) -> Option<&Id> {
    let entity = world.get_entity(entity).ok()?;
    (entity.get::<Behaviours>().map(Behaviours::id))
        .or_else(|| Some(&entity.get::<Identity>()?.id))
        .or_else(|| entity.get::<ScriptName>().map(|name| &**name))
}

impl<T: Trigger + PartialEq> From<T> for Firing {
    fn from(trigger: T) -> Self {
        Self::new(trigger)
    }
}

/// Fires triggers and starts events, from [`Commands`] or the [`World`].
///
/// A firing waits while files are loading, the game is paused, or its event is running or queued.
/// The event's conditions are asked when the wait is over. A firing that cannot be delivered is a
/// [`ScriptProblem`](crate::ScriptProblem).
pub trait FireExt: wayfarer_core::internal::Sealed {
    /// Fires a trigger, or a [`Firing`].
    fn fire(&mut self, firing: impl Into<Firing>) -> &mut Self;

    /// Starts an event by name, whatever its trigger. [`Firing::event`] can give it values.
    fn start_event(&mut self, name: impl Into<String>) -> &mut Self {
        self.fire(Firing::event(name))
    }
}

impl FireExt for World {
    fn fire(&mut self, firing: impl Into<Firing>) -> &mut Self {
        let firing = firing.into().name_entities(self);
        EventEngine::receive(self, firing);
        self
    }
}

impl FireExt for Commands<'_, '_> {
    fn fire(&mut self, firing: impl Into<Firing>) -> &mut Self {
        let firing = firing.into();
        self.queue(|world: &mut World| _ = world.fire(firing));
        self
    }
}

/// The trigger that a Bevy event fires.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Observed {
    pub name: Id,
    /// A game's own trigger may shadow a library's, whose event must then not fire it.
    pub builtin: bool,
}

impl Trigger for Observed {}
