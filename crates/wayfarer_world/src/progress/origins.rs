//! Keeps what the player has when an edit changes where things start, or how many a pile holds.
//!
//! [`Progress`] holds only differences from the definitions, so by itself it would follow such edits.

use std::collections::BTreeSet;

use wayfarer_core::{
    CurrentRoom, Diagnostic, Diagnostics, FilePlace,
    save::{SaveError, SavedPart},
};

use super::*;

/// How the definitions start each pile, and each thing that starts with the player or in another
/// thing. Every other thing is in [`Progress`] if the player has it.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Origins(Arc<BTreeMap<Id, Origin>>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Origin {
    holder: Holder,
    /// Its stack and count, if it is a pile.
    #[serde(default, skip_serializing_if = "is_default")]
    pile: Option<(Id, u32)>,
}

/// The [`Origins`] as a part of a save. It is `None` before the game begins, so that a restart
/// follows the latest definitions.
#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SavedOrigins(Option<Origins>);

impl SavedOrigins {
    pub fn of(world: &World) -> Self {
        let has_begun = world.resource::<CurrentRoom>().id().is_some();
        Self(has_begun.then(|| world.resource::<Origins>().clone()))
    }
}

impl SavedPart for SavedOrigins {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self::of(world))
    }

    /// Leaves them for the world's part, which is restored next, if they have been edited.
    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        if self.0.as_ref().is_some_and(|it| it != world.resource()) {
            world.insert_resource(self.clone());
        }
    }

    fn same_progress(&self, _: &Self) -> bool {
        true
    }
}

impl Origins {
    /// Reads the definitions of the things in `world`.
    pub fn of(world: &mut World) -> Self {
        let mut things = world.query::<(&Identity, &Thing)>();
        let defined = things.iter(world).filter(|(_, thing)| !thing.spare);
        let origins = defined.filter_map(|(identity, thing)| {
            let stack = thing.stack.and_then(|stack| id_of(world, stack));
            let origin = Origin {
                holder: holder_key(world, thing.home),
                pile: stack.map(|stack| (stack.clone(), thing.first_count())),
            };
            (origin.holder.0 != Kind::Room || origin.pile.is_some())
                .then(|| (identity.id.clone(), origin))
        });
        Self(Arc::new(origins.collect()))
    }
}

/// `saved` in terms of the present definitions, if it was saved under others.
pub(super) fn migrate(
    world: &mut World,
    saved: &Progress,
    warnings: &mut Diagnostics,
) -> Option<Progress> {
    let before = world.remove_resource::<SavedOrigins>()?.0?.0;
    let now = world.resource::<Origins>().0.clone();
    let mut migration = Migration {
        progress: saved.clone(),
        moved: saved.holders(),
        before: &before,
        new_piles: (now.iter())
            .filter(|&(id, origin)| origin.pile.is_some() && !before.contains_key(id))
            .collect(),
        renamed: BTreeMap::new(),
        spares: 1,
    };
    for (id, origin) in before.iter() {
        if now.get(id) == Some(origin) {
            continue;
        }
        match &origin.pile {
            Some((stack, _)) if crate::rules::thing(world, id).is_none() && stack != id => {
                warnings.extend(migration.replace_pile(id, origin, now.contains_key(stack)));
            }
            _ => migration.pin(id, origin),
        }
    }
    migration.pin_implied_counts(&now);
    migration.rename_orphaned_spares(&now);
    Some(migration.finish())
}

struct Migration<'a> {
    progress: Progress,
    /// The holder of each thing that had moved.
    moved: BTreeMap<&'a Id, &'a Holder>,
    before: &'a BTreeMap<Id, Origin>,
    /// Those that are not yet known to be an earlier pile under another name.
    new_piles: Vec<(&'a Id, &'a Origin)>,
    renamed: BTreeMap<Id, Id>,
    /// The last number that was tried for a spare pile.
    spares: u32,
}

impl Migration<'_> {
    /// Records the place and count that a thing had from its old definition, if it is in play.
    fn pin(&mut self, id: &Id, origin: &Origin) {
        let count = self.progress.things.get(id).and_then(|it| it.count);
        let has_moved = self.moved.contains_key(id);
        if !has_moved && count.is_none() && !self.is_carried(id) {
            return;
        }
        if let Some((_, first_count)) = origin.pile {
            let changes = self.progress.things.entry(id.clone()).or_default();
            changes.count = count.or(Some(first_count));
        }
        if !has_moved {
            let arrivals = self.progress.arrivals.entry(origin.holder.clone());
            arrivals.or_default().push(id.clone());
        }
    }

    /// Records the counts that had no definition of their own: that of a spare pile, which copies
    /// its stack, and the 1 of a thing that was no pile.
    fn pin_implied_counts(&mut self, now: &BTreeMap<Id, Origin>) {
        let first_count =
            |all: &BTreeMap<Id, Origin>, id: &str| Some(all.get(id)?.pile.as_ref()?.1);
        let spares = (self.moved.keys())
            .filter_map(|&id| Some((id, first_count(self.before, id.rsplit_once('#')?.0)?)));
        let were_single = now.keys().filter(|&id| {
            first_count(now, id).is_some()
                && first_count(self.before, id).is_none()
                && (self.moved.contains_key(id) || self.is_carried(id))
        });
        for (id, count) in Vec::from_iter(spares.chain(were_single.map(|id| (id, 1)))) {
            let changes = self.progress.things.entry(id.clone()).or_default();
            changes.count.get_or_insert(count);
        }
    }

    /// Finds another id for each spare pile whose stack has joined another, or is no stack any more.
    fn rename_orphaned_spares(&mut self, now: &BTreeMap<Id, Origin>) {
        for spare in Vec::from_iter(self.moved.keys().copied()) {
            let Some(old) = spare.rsplit_once('#').map(|(stack, _)| Id::new(stack)) else {
                continue;
            };
            match now.get(&old).and_then(|origin| origin.pile.as_ref()) {
                Some((stack, _)) if *stack == old => {}
                Some((stack, _)) => {
                    let new = self.unused_spare(stack);
                    self.renamed.insert(spare.clone(), new);
                }
                // There is now only one, so it goes to a player who had any.
                None if self.is_carried(spare)
                    && !self.is_carried(&old)
                    && self.renamed.values().all(|it| *it != old) =>
                {
                    for ids in self.progress.arrivals.values_mut() {
                        ids.retain(|id| *id != old);
                    }
                    self.renamed.insert(spare.clone(), old);
                }
                None => {}
            }
        }
    }

    /// Finds another id for a pile that the game no longer defines.
    fn replace_pile(&mut self, id: &Id, origin: &Origin, has_stack: bool) -> Option<Diagnostic> {
        if let Some(at) = self.new_piles.iter().position(|new| new.1 == origin) {
            let (new, _) = self.new_piles.remove(at);
            self.renamed.insert(id.clone(), new.clone());
            return None;
        }
        self.pin(id, origin);
        let (stack, _) = origin.pile.as_ref().filter(|_| has_stack)?;
        // Other piles may have joined it, so it holds more than the edit took away.
        let count = self.progress.things.get(id)?.count.filter(|&it| it > 0)?;
        let spare = self.unused_spare(stack);
        self.renamed.insert(id.clone(), spare);
        let message =
            format!("the game no longer has `{id}`, so its {count} stay as a pile of `{stack}`");
        let place = FilePlace::default();
        Some(Diagnostic::warning("dropped-from-save", place, message))
    }

    fn unused_spare(&mut self, stack: &Id) -> Id {
        loop {
            self.spares += 1;
            let id = Id::from(format!("{stack}#{}", self.spares));
            if !self.moved.contains_key(&id) && !self.progress.things.contains_key(&id) {
                return id;
            }
        }
    }

    fn is_carried(&self, id: &Id) -> bool {
        let holder_of = |id: &Id| {
            let origin = || self.before.get(id).map(|origin| &origin.holder);
            self.moved.get(id).copied().or_else(origin)
        };
        // A save that was edited by hand can have a thing inside itself.
        let mut seen = BTreeSet::new();
        std::iter::successors(holder_of(id), |(kind, id)| {
            holder_of(id).filter(|_| *kind != Kind::Room)
        })
        .take_while(|&holder| seen.insert(holder))
        .any(|(kind, _)| *kind == Kind::Player)
    }

    fn finish(mut self) -> Progress {
        for (old, new) in &self.renamed {
            if let Some(changes) = self.progress.things.remove(old) {
                self.progress.things.insert(new.clone(), changes);
            }
        }
        for id in self.progress.arrivals.values_mut().flatten() {
            if let Some(new) = self.renamed.get(id) {
                *id = new.clone();
            }
        }
        self.progress
    }
}
