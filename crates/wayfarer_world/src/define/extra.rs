use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use wayfarer_core::{Diagnostic, Diagnostics, Id, document::DocumentNode};

use crate::Extra;

/// Inserts a component that was read from an `extra` table.
pub(super) type Insertion = Box<dyn FnOnce(&mut EntityWorldMut) + Send + Sync>;

/// The components that `extra` tables may name.
#[derive(Resource, Default)]
pub(crate) struct ExtraTypes(BTreeMap<Id, ExtraType>);

struct ExtraType {
    read: fn(DocumentNode<'_>) -> Result<Insertion, Diagnostic>,
    remove: fn(&mut EntityWorldMut),
}

impl ExtraTypes {
    pub fn register<C: Component + DeserializeOwned>(&mut self, name: Id) {
        let extra = ExtraType {
            read: |node| {
                let component: C = node.read()?;
                Ok(Box::new(|entity| _ = entity.insert(component)))
            },
            remove: |entity| _ = entity.remove::<C>(),
        };
        self.0.insert(name, extra);
    }

    /// Reads the `extra` table of the room or thing at `owner`.
    pub(super) fn read(
        &self,
        extra: &Extra,
        owner: DocumentNode<'_>,
        problems: &mut Diagnostics,
    ) -> Vec<Insertion> {
        let mut insertions = Vec::new();
        if extra.names().next().is_none() {
            return insertions;
        }
        for (name, node) in extra.names().zip(owner.field("extra").items()) {
            match self.0.get(name).map(|known| (known.read)(node)) {
                Some(Ok(insertion)) => insertions.push(insertion),
                Some(Err(problem)) => problems.push(problem),
                None => {
                    let message = format!("no component is registered as `{name}`");
                    let problem = Diagnostic::warning("unknown-extra", node.key_place(), message);
                    problems.push(problem.suggest(name, self.0.keys()));
                }
            }
        }
        insertions
    }

    /// Removes the components that the `old` table names and the `new` one does not.
    pub(super) fn remove_dropped(entity: &mut EntityWorldMut, old: &Extra, new: &Extra) {
        for name in old.names() {
            let types = entity.resource::<Self>();
            if let Some(remove) = types.0.get(name).map(|known| known.remove)
                && new.names().all(|kept| kept != name)
            {
                remove(entity);
            }
        }
    }
}
