//! The parameter that names an entity, and the cast that it is checked against.

use std::collections::BTreeSet;

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, EntityNames, Id, Kind,
    internal::{EntityNamesInternals, NameLink},
};

use super::{Param, Resolver, candidates::ANY_TEXT, resolver::VariablesAccess};
use crate::summary::Mention;

/// A parameter that names an entity: one with a [`ScriptName`](wayfarer_core::ScriptName),
/// `player`, `self`, or a thing or room of the world.
///
/// It follows the name, so the entity may be spawned after the script is loaded, or spawned again
/// by a load. If the game declares its [cast](crate::VocabularyAppExt::add_cast), the name is
/// checked at load.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_core::prelude::*, wayfarer_events::prelude::*};
/// #[derive(Params)]
/// struct Remove {
///     who: NamedEntity,
/// }
///
/// fn remove(remove: InRef<Remove>, mut commands: Commands) -> Result {
///     commands.entity(remove.who.entity()?).despawn();
///     Ok(())
/// }
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, EventsPlugin))
///     .add_action_system("remove", remove)
///     .add_events("a.events.ron", r#"(cast: ["gate"], events: [(name: "open", actions: ["remove gate"])])"#);
/// let gate = app.world_mut().spawn(ScriptName::new("gate")).id();
/// app.update();
///
/// assert!(app.world().get_entity(gate).is_err());
/// ```
#[derive(Clone, Debug)]
pub struct NamedEntity {
    name: Id,
    link: NameLink,
}

impl NamedEntity {
    /// The entity that has the name now. If none has, the error says so.
    pub fn entity(&self) -> Result<Entity> {
        (self.link.get()).ok_or_else(|| format!("no entity is named `{}`", self.name).into())
    }

    /// The name, which is what saved state should hold.
    pub fn name(&self) -> &Id {
        &self.name
    }
}

impl Param for NamedEntity {
    fn kind() -> String {
        "entity".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let (name, directory) = (Id::new(text), resolver.directory());
        let names = resolver.world().resource::<EntityNames>();
        let link = if directory.get(Kind::Player, &name).is_some() {
            names.link(&name)
        } else if let Some(thing) = directory.thing(&name) {
            resolver.note(Mention::Thing(name.clone()));
            NameLink::new(Some(thing))
        } else if let Some(room) = directory.room(&name) {
            NameLink::new(Some(room))
        } else {
            resolver.check_cast(&name)?;
            resolver.allow_for_failure();
            names.link(&name)
        };
        Ok(Self { name, link })
    }
}

/// The names that a game says its entities may have.
#[derive(Clone, Default)]
pub(crate) struct Cast {
    names: BTreeSet<Id>,
    /// Of the names that are written with a `*` at their end.
    prefixes: BTreeSet<Id>,
}

impl Cast {
    pub fn add(&mut self, name: Id) {
        match name.strip_suffix('*') {
            Some(prefix) => self.prefixes.insert(prefix.into()),
            None => self.names.insert(name),
        };
    }

    /// Whether it lists this very name.
    pub fn lists(&self, name: &Id) -> bool {
        self.names.contains(name)
    }

    /// A game that declares no cast may use any name.
    fn allows(&self, name: &Id) -> bool {
        (self.names.is_empty() && self.prefixes.is_empty())
            || self.lists(name)
            || self.prefixes.iter().any(|it| name.starts_with(&**it))
    }
}

impl Resolver<'_> {
    fn check_cast(&self, name: &Id) -> Result<(), Diagnostic> {
        let cast = &self.declarations.cast;
        // A name that is worked out in play only has to be that of an entity when it is used.
        let is_computed = self.braces.replay.is_some()
            || matches!(self.variables, VariablesAccess::Playing(_))
            || (self.braces.is_value && *name == ANY_TEXT);
        if *name == "self" {
            return Err(self.error("only the events of a behaviour have a `self`"));
        }
        if is_computed || cast.allows(name) || self.holder().as_ref() == Some(name) {
            return Ok(());
        }
        let message = format!("there is no `{name}` in the cast");
        let numbered = &name[name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
        let of_prefixes = (cast.prefixes.iter()).map(|it| Id::new(&format!("{it}{numbered}")));
        let of_world = self.directory().iter().map(|(_, id, _)| id);
        let known = (cast.names.iter().chain(of_world).cloned()).chain(of_prefixes);
        Err(Diagnostic::error("unknown-entity", self.place(), message).suggest(name, known))
    }
}
