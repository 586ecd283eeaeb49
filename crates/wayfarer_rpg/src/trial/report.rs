//! What came of a [`Trial`](super::Trial).

use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;
use serde::Serialize;
use wayfarer_core::Id;

use crate::{bag, fighter::MAX_HP, rules::Rules};

/// Sums over some fights at one level. The costs are of those that were won.
#[derive(Default)]
pub(super) struct Totals {
    pub party: Vec<Id>,
    level: i64,
    hp: i64,
    mp: i64,
    pub fights: u32,
    pub won: u32,
    pub lost: u32,
    pub rounds: i64,
    pub hp_left: i64,
    pub mp_left: i64,
    pub fallen: i64,
    /// Each usable item, how many the player has, and how many were used.
    pub items: Vec<(Id, u32, i64)>,
}

impl Totals {
    /// Notes how the party stands before a fight.
    pub fn new(world: &World, rules: &Rules) -> Self {
        let party = rules.party(world);
        let usable = rules.items.iter().filter(|(_, it)| it.effect.is_some());
        let items = usable.map(|(id, _)| (id.clone(), bag::count(world, id), 0));
        Self {
            level: party.iter().map(|it| it.level(world)).min().unwrap_or(0),
            hp: party.iter().map(|it| it.stat(world, MAX_HP)).sum(),
            mp: party.iter().map(|it| it.mp(world)).sum(),
            party: party.iter().map(|it| it.id.clone()).collect(),
            items: items.filter(|(_, count, _)| *count > 0).collect(),
            ..default()
        }
    }

    fn add(&mut self, other: &Self) {
        (self.fights, self.won, self.lost) = (
            self.fights + other.fights,
            self.won + other.won,
            self.lost + other.lost,
        );
        (self.rounds, self.fallen) = (self.rounds + other.rounds, self.fallen + other.fallen);
        (self.hp_left, self.mp_left) = (self.hp_left + other.hp_left, self.mp_left + other.mp_left);
        self.items
            .iter_mut()
            .zip(&other.items)
            .for_each(|(own, other)| own.2 += other.2);
    }

    fn report(&self) -> LevelReport {
        let mean = |sum: i64| (self.won > 0).then(|| sum as f64 / f64::from(self.won));
        let items = self
            .items
            .iter()
            .filter_map(|(id, _, used)| Some((id.clone(), mean(*used)?)));
        LevelReport {
            level: self.level,
            fights: self.fights,
            won: self.won,
            lost: self.lost,
            rounds: mean(self.rounds),
            hp_lost: mean(self.hp_left).map(|left| 1.0 - left / self.hp.max(1) as f64),
            mp_spent: mean(self.mp_left).map(|left| self.mp as f64 - left),
            fallen: mean(self.fallen),
            items_used: items.collect(),
        }
    }
}

/// How a party fared in a battle at each level. It displays as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrialReport {
    /// The battle's id.
    pub battle: Id,
    /// The actors.
    pub party: Vec<Id>,
    /// From the lowest level up.
    pub levels: Vec<LevelReport>,
}

/// How a party fared at one level. Each cost is a mean over the fights that it won, if there were any.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LevelReport {
    /// That of its lowest member.
    pub level: i64,
    /// How many were played. One that is neither won nor lost was ended by a script, or could not be decided.
    pub fights: u32,
    /// How many it won.
    pub won: u32,
    /// How many it lost.
    pub lost: u32,
    /// How long a fight took.
    pub rounds: Option<f64>,
    /// The share of the party's HP that was gone at the end, from 0 to 1.
    pub hp_lost: Option<f64>,
    /// How many of its MP were gone.
    pub mp_spent: Option<f64>,
    /// How many members had fallen.
    pub fallen: Option<f64>,
    /// How many were used of each item that the player carried.
    pub items_used: BTreeMap<Id, f64>,
}

impl LevelReport {
    /// The share of the fights that were won, from 0 to 1.
    pub fn win_rate(&self) -> f64 {
        f64::from(self.won) / f64::from(self.fights.max(1))
    }
}

impl TrialReport {
    /// Each share has the totals of one thread, by level.
    pub(super) fn new(battle: &Id, shares: Vec<Vec<Totals>>) -> Self {
        let add = |mut all: Vec<Totals>, share: Vec<Totals>| {
            all.iter_mut()
                .zip(&share)
                .for_each(|(sum, more)| sum.add(more));
            all
        };
        let mut totals = shares.into_iter().reduce(add).unwrap_or_default();
        // No one's level is lowered, so the first rows may be alike.
        totals.dedup_by_key(|it| it.level);
        Self {
            battle: battle.clone(),
            party: totals
                .first()
                .map(|it| it.party.clone())
                .unwrap_or_default(),
            levels: totals.iter().map(Totals::report).collect(),
        }
    }

    pub(super) fn title(&self) -> String {
        let party: Vec<_> = self.party.iter().map(Id::as_str).collect();
        let fights = self.levels.first().map_or(0, |it| it.fights);
        format!(
            "{} against {}, {fights} fights at each level",
            party.join(", "),
            self.battle
        )
    }
}

impl fmt::Display for TrialReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BAR: usize = 20;

        writeln!(f, "{}\n", self.title())?;
        writeln!(
            f,
            "Level     Won  {:BAR$}  Rounds  HP lost  MP spent  Fallen  Items used",
            ""
        )?;
        for row in &self.levels {
            let cell = |value: Option<f64>| value.map_or("-".into(), |it| format!("{it:.1}"));
            let (rounds, mp, fallen) = (cell(row.rounds), cell(row.mp_spent), cell(row.fallen));
            let hp = row
                .hp_lost
                .map_or("-".into(), |it| format!("{:.0}%", it * 100.0));
            let bar = "█".repeat((row.win_rate() * BAR as f64).round() as usize);
            let items: Vec<_> = row
                .items_used
                .iter()
                .map(|(id, used)| format!("{id} {used:.1}"))
                .collect();
            let (level, won, items) = (row.level, row.win_rate() * 100.0, items.join(", "));
            let line = format!(
                "{level:>5}  {won:>5.1}%  {bar:·<BAR$}  {rounds:>6}  {hp:>7}  {mp:>8}  {fallen:>6}  {items}"
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        writeln!(f, "\nThe costs are means over the fights that were won.")?;
        let undecided: u64 = self
            .levels
            .iter()
            .map(|it| u64::from(it.fights - it.won - it.lost))
            .sum();
        if undecided > 0 {
            writeln!(f, "{undecided} fights were neither won nor lost.")?;
        }
        Ok(())
    }
}
