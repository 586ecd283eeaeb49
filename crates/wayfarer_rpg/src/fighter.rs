//! An actor or a foe. All that changes about it is in variables such as `rue.hp`.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_events::{Expression, Value, Variables};

use crate::{
    battle::moves::Move,
    rules::{Name, Rules},
};

/// The stats that every game has, as their variables are named.
pub(crate) const STATS: [&str; 5] = ["max_hp", "max_mp", "attack", "defence", "speed"];
pub(crate) const MAX_HP: usize = 0;
pub(crate) const MAX_MP: usize = 1;
pub(crate) const SPEED: usize = 4;
/// Its other variables, besides one for each slot and status.
pub(crate) const FIELDS: [&str; 5] = ["hp", "mp", "level", "xp", "in_party"];

pub(crate) struct Fighter {
    pub id: Id,
    pub name: Name,
    /// Tells it from others of its kind in a battle.
    pub letter: Option<char>,
    pub picture: Option<String>,
    pub first_level: i64,
    /// One for each of [`Rules::stats`].
    pub first_stats: Vec<i64>,
    pub tactics: Vec<Tactic>,
    pub role: Role,
    pub variables: FighterVariables,
}

pub(crate) enum Role {
    Actor(Actor),
    Foe(Spoils),
}

pub(crate) struct Actor {
    /// A position in [`Rules::stats`], and what each level adds.
    pub growth: Vec<(usize, Expression<f64>)>,
    /// Each with the level that it is learnt at.
    pub skills: Vec<(Id, i64)>,
    /// The experience that the next level takes.
    pub next_level: Expression<f64>,
}

pub(crate) struct Spoils {
    pub xp: i64,
    pub money: i64,
    /// Each item with its probability.
    pub drops: Vec<(Id, f64)>,
}

pub(crate) struct Tactic {
    pub what: Move,
    pub applies: Expression<bool>,
    pub chance: f64,
    pub aims_at_weakest: bool,
}

/// The names of a fighter's variables. The lists are in the order of the [`Rules`].
pub(crate) struct FighterVariables {
    pub hp: Id,
    pub mp: Id,
    pub level: Id,
    pub xp: Id,
    pub in_party: Id,
    pub stats: Vec<Id>,
    /// How much of each stat is owed to equipment and statuses.
    pub bonuses: Vec<Id>,
    pub slots: Vec<Id>,
    /// The turns that each has left.
    pub statuses: Vec<Id>,
}

impl FighterVariables {
    pub fn new(id: &Id, rules: &Rules) -> Self {
        let name = |field: &str| Id::from(format!("{id}.{field}"));
        let [hp, mp, level, xp, in_party] = FIELDS.map(name);
        Self {
            hp,
            mp,
            level,
            xp,
            in_party,
            stats: rules.stats.ids().map(|it| name(it)).collect(),
            bonuses: rules
                .stats
                .ids()
                .map(|it| name(&format!("{it}_bonus")))
                .collect(),
            slots: rules.slots.ids().map(|it| name(it)).collect(),
            statuses: rules.statuses.ids().map(|it| name(it)).collect(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Id> {
        let lists = [&self.stats, &self.bonuses, &self.slots, &self.statuses];
        [&self.hp, &self.mp, &self.level, &self.xp, &self.in_party]
            .into_iter()
            .chain(lists.into_iter().flatten())
    }
}

/// A variable as a whole number. One that is unset, or holds no number, is 0.
pub(crate) fn number(world: &World, variable: &Id) -> i64 {
    world
        .resource::<Variables>()
        .get(variable)
        .and_then(whole)
        .unwrap_or(0)
}

pub(crate) fn whole(value: &Value) -> Option<i64> {
    match *value {
        Value::Int(number) => Some(number),
        _ => Some(value.as_f64()?.round() as i64),
    }
}

pub(crate) fn set(world: &mut World, variable: &Id, value: impl Into<Value>) {
    world.resource_mut::<Variables>().set(variable, value);
}

pub(crate) fn add(world: &mut World, variable: &Id, amount: i64) {
    set(
        world,
        variable,
        number(world, variable).saturating_add(amount),
    );
}

pub(crate) fn clear(world: &mut World, variable: &Id) {
    world.resource_mut::<Variables>().clear(variable);
}

/// The id that a variable holds.
pub(crate) fn held_id(world: &World, variable: impl Into<Id>) -> Option<Id> {
    match world.resource::<Variables>().get(variable)? {
        Value::Text(text) => Some(Id::new(text)),
        _ => None,
    }
}

impl Fighter {
    pub fn actor(&self) -> Option<&Actor> {
        match &self.role {
            Role::Actor(actor) => Some(actor),
            Role::Foe(_) => None,
        }
    }

    pub fn shown_name(&self, world: &World) -> Result<String> {
        let name = self.name.get(world)?;
        Ok(match self.letter {
            Some(letter) => format!("{name} {letter}"),
            None => name,
        })
    }

    pub fn is_in_party(&self, world: &World) -> bool {
        world.resource::<Variables>().get(&self.variables.in_party) == Some(&Value::Bool(true))
    }

    pub fn hp(&self, world: &World) -> i64 {
        number(world, &self.variables.hp)
    }

    pub fn mp(&self, world: &World) -> i64 {
        number(world, &self.variables.mp)
    }

    pub fn level(&self, world: &World) -> i64 {
        number(world, &self.variables.level)
    }

    pub fn stat(&self, world: &World, stat: usize) -> i64 {
        number(world, &self.variables.stats[stat])
    }

    pub fn is_standing(&self, world: &World) -> bool {
        self.hp(world) > 0
    }

    /// The share of its HP that it has left.
    pub fn health(&self, world: &World) -> f64 {
        self.hp(world) as f64 / self.stat(world, MAX_HP).max(1) as f64
    }

    /// Adds to its HP or MP, within 0 and the most that it has, and gives the change. The most HP
    /// count as at least 1, so that to put something on or to be healed is never fatal.
    pub fn change(&self, world: &mut World, most: usize, amount: i64) -> i64 {
        let variable = if most == MAX_HP {
            &self.variables.hp
        } else {
            &self.variables.mp
        };
        let before = number(world, variable);
        let after = before
            .saturating_add(amount)
            .min(self.stat(world, most).max((most == MAX_HP).into()))
            .max(0);
        set(world, variable, after);
        after.saturating_sub(before)
    }

    pub fn has_status(&self, world: &World, status: usize) -> bool {
        number(world, &self.variables.statuses[status]) > 0
    }

    /// Gives it a status for so many turns, or with none takes that away.
    pub fn set_status(&self, world: &mut World, rules: &Rules, status: usize, turns: i64) {
        let variable = &self.variables.statuses[status];
        match turns {
            1.. => set(world, variable, turns),
            _ => clear(world, variable),
        }
        self.apply_bonuses(world, rules);
    }

    /// Takes away the statuses, by position, that `goes` picks.
    pub fn clear_statuses(&self, world: &mut World, rules: &Rules, goes: impl Fn(usize) -> bool) {
        for status in (0..rules.statuses.len()).filter(|&it| goes(it)) {
            if self.has_status(world, status) {
                self.set_status(world, rules, status, 0);
            }
        }
    }

    pub fn equipped(&self, world: &World, slot: usize) -> Option<Id> {
        held_id(world, &self.variables.slots[slot])
    }

    /// Brings its stats up to date with its equipment and statuses. Only the difference from the last
    /// time is added, so what levels and scripts have added stays.
    pub fn apply_bonuses(&self, world: &mut World, rules: &Rules) {
        let items =
            (0..rules.slots.len()).filter_map(|slot| rules.items.get(&self.equipped(world, slot)?));
        let statuses = rules
            .statuses
            .values()
            .enumerate()
            .filter(|(at, _)| self.has_status(world, *at));
        let mut totals = vec![0; rules.stats.len()];
        for (stat, amount) in items
            .flat_map(|it| &it.bonuses)
            .chain(statuses.flat_map(|it| &it.1.bonuses))
        {
            totals[*stat] += amount;
        }
        for (stat, total) in totals.into_iter().enumerate() {
            let news = total.saturating_sub(number(world, &self.variables.bonuses[stat]));
            if news == 0 {
                continue;
            }
            add(world, &self.variables.stats[stat], news);
            set(world, &self.variables.bonuses[stat], total);
            if matches!(stat, MAX_HP | MAX_MP) {
                self.change(world, stat, 0);
            }
        }
    }

    /// Gives it all its HP and MP, and no statuses.
    pub fn restore(&self, world: &mut World, rules: &Rules) {
        self.clear_statuses(world, rules, |_| true);
        self.change(world, MAX_HP, i64::MAX);
        self.change(world, MAX_MP, i64::MAX);
    }

    /// The skills that it has learnt.
    pub fn skills(&self, world: &World) -> impl Iterator<Item = &Id> + use<'_> {
        let (level, skills) = (
            self.level(world),
            self.actor().into_iter().flat_map(|it| &it.skills),
        );
        skills.filter(move |it| it.1 <= level).map(|(id, _)| id)
    }
}
