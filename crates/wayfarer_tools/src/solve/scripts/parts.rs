use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{
    Id,
    footprint::{Aspect, StatePart},
};

/// Some parts of a game's state. A subject that only play can tell counts as any.
#[derive(Clone, Default)]
pub struct PartSet {
    whole: HashSet<Aspect>,
    by_id: HashMap<Aspect, HashSet<Id>>,
}

impl PartSet {
    pub fn insert(&mut self, part: StatePart) {
        match part.subject.id() {
            Some(id) => self
                .by_id
                .entry(part.aspect)
                .or_default()
                .insert(id.clone()),
            None => self.whole.insert(part.aspect),
        };
    }

    pub fn overlaps(&self, part: &StatePart) -> bool {
        match part.subject.id() {
            Some(id) => self.contains(part.aspect, id),
            None => self.has_all(part.aspect) || self.by_id.contains_key(&part.aspect),
        }
    }

    pub fn contains(&self, aspect: Aspect, id: &Id) -> bool {
        self.has_all(aspect) || self.by_id.get(&aspect).is_some_and(|ids| ids.contains(id))
    }

    /// Whether it has this aspect of everything.
    pub fn has_all(&self, aspect: Aspect) -> bool {
        self.whole.contains(&aspect)
    }
}

impl<P: Into<StatePart>> Extend<P> for PartSet {
    fn extend<I: IntoIterator<Item = P>>(&mut self, parts: I) {
        parts.into_iter().for_each(|part| self.insert(part.into()));
    }
}
