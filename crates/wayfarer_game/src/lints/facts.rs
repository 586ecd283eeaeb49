//! Works out what follows from what, in time proportional to the number of rules.

use std::hash::Hash;

use bevy::platform::collections::{HashMap, HashSet};

#[derive(Clone)]
pub(super) struct Facts<F> {
    known: HashSet<F>,
    /// The rules that wait for each fact: what else they need, and what they then give.
    waiting: HashMap<F, Vec<(Vec<F>, F)>>,
}

impl<F> Default for Facts<F> {
    fn default() -> Self {
        Self {
            known: HashSet::new(),
            waiting: HashMap::new(),
        }
    }
}

impl<F: Copy + Eq + Hash> Facts<F> {
    pub fn holds(&self, fact: F) -> bool {
        self.known.contains(&fact)
    }

    pub fn assume(&mut self, fact: F) {
        self.rule([], fact);
    }

    /// `fact` holds once all of `needs` do.
    pub fn rule(&mut self, needs: impl IntoIterator<Item = F>, fact: F) {
        let mut rules = vec![(Vec::from_iter(needs), fact)];
        while let Some((mut needs, fact)) = rules.pop() {
            needs.retain(|need| !self.known.contains(need));
            match needs.pop() {
                Some(need) => self.waiting.entry(need).or_default().push((needs, fact)),
                None if self.known.insert(fact) => {
                    rules.extend(self.waiting.remove(&fact).into_iter().flatten());
                }
                None => {}
            }
        }
    }
}
