//! A game's RPG files, checked and merged.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{EventKey, Id};
use wayfarer_events::Expression;

use crate::{fighter::Fighter, file::Target};

/// Definitions in written order, found by id.
pub(crate) struct Catalog<T> {
    entries: Vec<(Id, T)>,
    index: BTreeMap<Id, usize>,
}

impl<T> Catalog<T> {
    pub fn get(&self, id: &Id) -> Option<&T> {
        Some(&self.entries[self.position(id)?].1)
    }

    /// As [`get`](Self::get), for an id from a save, which an edit may have removed.
    pub fn require(&self, id: &Id) -> Result<&T> {
        Ok(self
            .get(id)
            .ok_or_else(|| format!("the RPG files no longer have `{id}`"))?)
    }

    pub fn position(&self, id: &Id) -> Option<usize> {
        self.index.get(id).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Id, &T)> + Clone {
        self.entries.iter().map(|(id, it)| (id, it))
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> + Clone {
        self.iter().map(|(id, _)| id)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.iter().map(|(_, it)| it)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// An id that is there already keeps its first definition.
    pub fn add(&mut self, id: Id, value: T) {
        if !self.index.contains_key(&id) {
            self.index.insert(id.clone(), self.entries.len());
            self.entries.push((id, value));
        }
    }
}

impl<T> Default for Catalog<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            index: BTreeMap::new(),
        }
    }
}

/// Shared, so that an action can keep it while it changes the world.
#[derive(Resource, Clone, Deref)]
pub(crate) struct SharedRules(pub Arc<Rules>);

#[derive(Default)]
pub(crate) struct Rules {
    /// `None` in a game without RPG files.
    pub settings: Option<Settings>,
    /// The built-in stats come first, in the order of [`crate::fighter::STATS`].
    pub stats: Catalog<Name>,
    pub slots: Catalog<Name>,
    pub statuses: Catalog<Status>,
    pub skills: Catalog<Skill>,
    pub items: Catalog<Item>,
    /// The actors, and each foe of each battle.
    pub fighters: Catalog<Fighter>,
    pub battles: Catalog<Battle>,
    pub shops: Catalog<Shop>,
    pub quests: Catalog<Quest>,
}

impl Rules {
    pub fn of(world: &World) -> Arc<Self> {
        world
            .get_resource::<SharedRules>()
            .map(|it| it.0.clone())
            .unwrap_or_default()
    }

    pub fn settings(&self) -> Result<&Settings> {
        Ok(self
            .settings
            .as_ref()
            .ok_or("the game lists no `*.rpg.ron` file")?)
    }

    pub fn actors(&self) -> impl Iterator<Item = &Fighter> + Clone {
        self.fighters.values().take_while(|it| it.actor().is_some())
    }

    /// The actors who have joined, in written order.
    pub fn party(&self, world: &World) -> Vec<&Fighter> {
        self.actors().filter(|it| it.is_in_party(world)).collect()
    }
}

pub(crate) struct Settings {
    /// The skills that everyone has.
    pub commands: Vec<Id>,
    pub max_level: i64,
    pub flee_chance: Expression<f64>,
    /// The seconds that a battle rests after each move.
    pub pause_seconds: Expression<f64>,
}

/// What the player sees something called.
#[derive(Clone)]
pub(crate) struct Name {
    pub id: Id,
    pub written: Option<Expression<String>>,
}

/// A position in [`Rules::stats`], and an amount.
pub(crate) type Bonus = (usize, i64);

pub(crate) struct Status {
    pub name: Name,
    pub turns: Option<u16>,
    pub bonuses: Vec<Bonus>,
    pub skips_turn: bool,
    pub outlasts_battle: bool,
    pub each_turn: Option<EventKey>,
}

/// What using a skill or an item does.
pub(crate) struct Effect {
    /// It is called with `user` and `target`, once for each target.
    pub event: EventKey,
    pub target: Target,
    pub outside_battle: bool,
}

pub(crate) struct Skill {
    pub name: Name,
    pub details: Expression<String>,
    pub announcement: Option<Expression<String>>,
    pub cost: i64,
    pub effect: Effect,
}

pub(crate) struct Item {
    pub price: i64,
    pub effect: Option<Effect>,
    pub reusable: bool,
    /// A position in [`Rules::slots`].
    pub slot: Option<usize>,
    pub bonuses: Vec<Bonus>,
    /// The actors who can equip it. Without any, all can.
    pub equippable_by: Vec<Id>,
}

pub(crate) struct Battle {
    pub foes: Vec<Id>,
    pub backdrop: Option<String>,
    pub music: Option<String>,
    pub can_flee: bool,
    pub continue_on_defeat: bool,
    pub monster_returns: bool,
    pub events: Vec<BattleEvent>,
}

pub(crate) struct BattleEvent {
    pub is_due: Expression<bool>,
    pub event: EventKey,
    pub each_round: bool,
}

pub(crate) struct Shop {
    pub name: Option<Expression<String>>,
    /// What it asks for each of its wares.
    pub prices: Catalog<Expression<f64>>,
    /// What it pays for each item that has a price.
    pub offers: Catalog<Expression<f64>>,
}

pub(crate) struct Quest {
    pub name: Name,
    pub stages: Catalog<Expression<String>>,
}
