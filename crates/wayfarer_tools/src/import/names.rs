//! Tuxemon tells `Gate` from `gate`, and Wayfarer does not.

use std::collections::{HashMap, HashSet};

use wayfarer_core::Id;

/// Gives each name of one kind a spelling that no other has.
#[derive(Clone, Default)]
pub struct Names {
    given: HashMap<String, String>,
    taken: HashSet<Id>,
}

impl Names {
    /// Keeps these for the importer's own use.
    pub fn without(reserved: &[&str]) -> Self {
        Self {
            given: HashMap::new(),
            taken: reserved.iter().map(|it| Id::new(it)).collect(),
        }
    }

    /// `wish`, with a number after it if it is taken.
    pub fn fresh(&mut self, wish: &str, separator: char) -> String {
        let (mut name, mut number) = (wish.to_owned(), 1);
        while !self.taken.insert(Id::new(&name)) {
            number += 1;
            name = format!("{wish}{separator}{number}");
        }
        name
    }

    /// The spelling of `name`, which is made from `wish` the first time.
    pub fn of(&mut self, name: &str, wish: impl FnOnce(&str) -> String) -> String {
        if let Some(given) = self.given.get(name) {
            return given.clone();
        }
        let given = self.fresh(&wish(name), '_');
        self.given.insert(name.into(), given.clone());
        given
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(String::as_str)
    }
}

/// A name that is safe in a line, between braces and as a file's.
pub fn plain(name: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || c == '-';
    name.chars()
        .map(|c| if is_kept(c) { c } else { '_' })
        .collect()
}
