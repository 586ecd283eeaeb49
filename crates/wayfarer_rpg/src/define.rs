//! From a game's RPG files to its [`Rules`], and to the variables and events that they add.

mod battles;
mod fighters;
mod town;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Diagnostics, EventKey, Id, Kind,
    document::{Document, DocumentNode, Table},
};
use wayfarer_events::{Expression, Value};
use wayfarer_game::FileContext;

use crate::{
    fighter::{FIELDS, STATS},
    file::{RpgFile, Target},
    params::unknown_id,
    rules::{Bonus, Effect, Item, Name, Rules, Settings, SharedRules, Skill, Status},
};

/// Each fighter has a variable for each stat, slot and status.
const MOST_FIELDS: usize = 256;
/// Of any other kind.
const MOST_DEFINITIONS: usize = 4096;

pub(crate) fn define(
    files: &[Document<RpgFile>],
    game: &mut FileContext<'_>,
    problems: &mut Diagnostics,
) -> SharedRules {
    let mut definer = Definer {
        files,
        game,
        problems,
        rules: default(),
    };
    if !files.is_empty() {
        definer.fields();
        definer.skills();
        definer.settings();
        definer.items();
        definer.actors();
        definer.battles();
        definer.shops();
        definer.quests();
        definer.menu_rows();
    }
    SharedRules(Arc::new(definer.rules))
}

struct Definer<'a, 'g> {
    files: &'a [Document<RpgFile>],
    game: &'a mut FileContext<'g>,
    problems: &'a mut Diagnostics,
    rules: Rules,
}

/// One definition of a table, and where it is written.
type Entry<'a, T> = (&'a Id, &'a T, DocumentNode<'a>);

fn entries<'a, T>(
    table: &'a Table<T>,
    node: DocumentNode<'a>,
) -> impl Iterator<Item = Entry<'a, T>> {
    table
        .iter()
        .zip(node.items())
        .map(|((id, def), node)| (id, def, node))
}

/// What lets a formula say `self.level`.
fn itself(id: &Id) -> [(&'static str, Value); 1] {
    [("self", id.as_str().into())]
}

impl<'a> Definer<'a, '_> {
    fn error(&mut self, code: &'static str, node: DocumentNode<'_>, message: impl Into<String>) {
        self.problems
            .push(Diagnostic::error(code, node.place(), message));
    }

    /// Reports an id that is none of the `known` ones, unless a fault may have hidden it.
    fn unknown_id(
        &mut self,
        what: &str,
        id: &Id,
        place: wayfarer_core::FilePlace,
        known: impl Fn(&Rules) -> Vec<&Id>,
    ) {
        if self.files.iter().all(Document::is_whole) {
            self.problems
                .push(unknown_id(what, id, place, known(&self.rules).into_iter()));
        }
    }

    /// A table of all the files together, without the ids that are repeated or cannot be used.
    fn table<T>(&mut self, field: &str, table: fn(&RpgFile) -> &Table<T>) -> Vec<Entry<'a, T>> {
        let (mut all, mut first_places) = (Vec::new(), BTreeMap::new());
        let files = self
            .files
            .iter()
            .filter_map(|it| Some((it.value()?, it.root())));
        for (id, def, node) in
            files.flat_map(|(file, root)| entries(table(file), root.field(field)))
        {
            // An item's id is the world's, and may have spaces.
            let is_allowed = |it: char| {
                it.is_alphanumeric() || it == '_' || (field == "items" && !",{}*|".contains(it))
            };
            let is_word = id.chars().all(is_allowed)
                && (field == "items" || id.starts_with(char::is_alphabetic));
            let (code, message) = match first_places.insert(id, node.key_place()) {
                Some(first) => ("repeated", format!("`{id}` is defined already, at {first}")),
                None if !is_word => (
                    "bad-value",
                    format!("a script could not name `{id}`; use letters, digits and `_`"),
                ),
                None if all.len() == MOST_DEFINITIONS => (
                    "limit",
                    format!("there are over {MOST_DEFINITIONS} `{field}`"),
                ),
                None => {
                    all.push((id, def, node));
                    continue;
                }
            };
            self.problems
                .push(Diagnostic::error(code, node.key_place(), message));
        }
        all
    }

    /// The file that has a setting, and where. It is an error if two have.
    fn setting(&mut self, field: &str) -> (Option<&'a RpgFile>, DocumentNode<'a>) {
        let mut having = self
            .files
            .iter()
            .filter(|it| it.root().field(field).is_written());
        let first = having.next().unwrap_or(&self.files[0]);
        for other in having {
            self.error(
                "repeated",
                other.root().field(field),
                format!("another RPG file has `{field}` already"),
            );
        }
        (first.value(), first.root().field(field))
    }

    fn text(&mut self, node: DocumentNode<'_>) -> Option<Expression<String>> {
        node.is_written()
            .then(|| self.game.script.text(node, "", &[]))
    }

    fn name(&mut self, id: &Id, node: DocumentNode<'_>) -> Name {
        Name {
            id: id.clone(),
            written: self.text(node),
        }
    }

    fn probability(&mut self, chance: f64, node: DocumentNode<'_>) -> f64 {
        if !(0.0..=1.0).contains(&chance) {
            self.error(
                "bad-value",
                node,
                format!("expected a number from 0 to 1, found `{chance}`"),
            );
        }
        chance
    }

    /// Whether the world has this item. If it surely has not, that is reported.
    fn is_item(&mut self, id: &Id, place: wayfarer_core::FilePlace) -> bool {
        let directory = self.game.directory;
        let is_item = directory.is_some_and(|it| it.get(Kind::Item, id).is_some());
        self.problems.extend(
            directory
                .filter(|_| !is_item)
                .map(|it| it.unknown(&[Kind::Item], id, place)),
        );
        is_item
    }

    /// Adds the event that runs the steps at `node` for a `user` and a `target`.
    fn effect_event(
        &mut self,
        name: &str,
        owner: DocumentNode<'_>,
        node: DocumentNode<'_>,
    ) -> EventKey {
        let event = self.game.script.event(name, owner.key_place());
        let key = event
            .param("user:name")
            .param("target:name")
            .steps(node)
            .key();
        // What is never used is no more a fault here than an item that is never found.
        self.game
            .script
            .mention(wayfarer_events::summary::Mention::Starts(key.clone()));
        key
    }

    /// A stat's position. `hp` and `mp` stand for the most that one has.
    fn stat(&mut self, id: &Id, node: DocumentNode<'_>) -> Option<usize> {
        let long = matches!(id.as_str(), "hp" | "mp").then(|| Id::from(format!("max_{id}")));
        let position = self.rules.stats.position(long.as_ref().unwrap_or(id));
        if position.is_none() {
            self.unknown_id("stat", id, node.key_place(), |it| it.stats.ids().collect());
        }
        position
    }

    fn bonuses(&mut self, stats: &Table<i32>, owner: DocumentNode<'_>) -> Vec<Bonus> {
        let all = entries(stats, owner.field("stats"));
        all.filter_map(|(id, &amount, node)| Some((self.stat(id, node)?, amount.into())))
            .collect()
    }

    /// Stats, slots and statuses, whose ids all name variables of each fighter.
    fn fields(&mut self) {
        let built_in = |id: &str| {
            (
                Id::new(id),
                Name {
                    id: id.into(),
                    written: None,
                },
            )
        };
        STATS
            .map(built_in)
            .into_iter()
            .for_each(|(id, name)| self.rules.stats.add(id, name));
        let (stats, slots) = (
            self.table("stat_labels", |it| &it.stat_labels),
            self.table("slots", |it| &it.slots),
        );
        let mut taken = Vec::from_iter(STATS.into_iter().chain(FIELDS).map(Id::new));
        if slots.is_empty() {
            for (id, name) in ["weapon", "armour"].map(built_in) {
                taken.push(id.clone());
                self.rules.slots.add(id, name);
            }
        }
        for (id, _, node) in stats {
            if self.claim(&mut taken, id, node) {
                let name = self.name(id, node);
                self.rules.stats.add(id.clone(), name);
            }
        }
        for (id, _, node) in slots {
            if self.claim(&mut taken, id, node) {
                let name = self.name(id, node);
                self.rules.slots.add(id.clone(), name);
            }
        }
        for (id, def, node) in self.table("statuses", |it| &it.statuses) {
            if !self.claim(&mut taken, id, node) {
                continue;
            }
            if def.turns == Some(0) {
                self.error(
                    "bad-value",
                    node.field("turns"),
                    "a status lasts at least 1 turn; without `turns`, it lasts until it is cured",
                );
            }
            let steps = node.field("each_turn");
            let status = Status {
                name: self.name(id, node.field("name")),
                turns: def.turns,
                bonuses: self.bonuses(&def.stats, node),
                skips_turn: def.skips_turn,
                outlasts_battle: def.outlasts_battle,
                each_turn: steps
                    .is_written()
                    .then(|| self.effect_event(&format!("status.{id}"), node, steps)),
            };
            self.rules.statuses.add(id.clone(), status);
        }
    }

    /// Says whether the id is free to name a variable of each fighter.
    fn claim(&mut self, taken: &mut Vec<Id>, id: &Id, node: DocumentNode<'_>) -> bool {
        let (code, message) = if taken.contains(id) || id.ends_with("_bonus") {
            (
                "repeated",
                format!("a fighter has a variable `{id}` already"),
            )
        } else if taken.len() == MOST_FIELDS {
            (
                "limit",
                format!("there are over {MOST_FIELDS} stats, slots and statuses"),
            )
        } else {
            taken.push(id.clone());
            return true;
        };
        self.problems
            .push(Diagnostic::error(code, node.key_place(), message));
        false
    }

    fn max_level(&self) -> u16 {
        let mut files = self.files.iter().filter_map(Document::value);
        files.find_map(|it| it.max_level).unwrap_or(99)
    }

    fn skills(&mut self) {
        for (id, def, node) in self.table("skills", |it| &it.skills) {
            let effect = Effect {
                event: self.effect_event(&format!("skill.{id}"), node, node.field("effect")),
                target: def.target.unwrap_or(Target::Foe),
                outside_battle: def.outside_battle,
            };
            self.check_target(&effect, node);
            let skill = Skill {
                name: self.name(id, node.field("name")),
                details: self.game.script.text(node.field("details"), "", &[]),
                announcement: self.text(node.field("announcement")),
                cost: def.cost.into(),
                effect,
            };
            self.rules.skills.add(id.clone(), skill);
        }
    }

    fn check_target(&mut self, effect: &Effect, owner: DocumentNode<'_>) {
        if effect.outside_battle && matches!(effect.target, Target::Foe | Target::Foes) {
            self.error(
                "bad-value",
                owner.field("outside_battle"),
                "there are no foes outside a battle; give it another `target`",
            );
        }
    }

    fn is_skill(&mut self, id: &Id, place: wayfarer_core::FilePlace) -> bool {
        let is_skill = self.rules.skills.get(id).is_some();
        if !is_skill {
            self.unknown_id("skill", id, place, |it| it.skills.ids().collect());
        }
        is_skill
    }

    fn settings(&mut self) {
        let (file, node) = self.setting("common_skills");
        let written = file.and_then(|it| it.common_skills.clone());
        let has_battles = self
            .files
            .iter()
            .filter_map(Document::value)
            .any(|it| !it.foes.is_empty());
        let mut commands =
            written.unwrap_or_else(|| Vec::from_iter(has_battles.then(|| "attack".into())));
        let mut nodes = node.items();
        commands.retain(|id| self.is_skill(id, nodes.next().unwrap_or(node).place()));
        // Otherwise a turn could come with nothing to choose.
        let is_free = |id: &Id| {
            self.rules
                .skills
                .get(id)
                .is_some_and(|it| it.cost == 0 && it.effect.target != Target::Fallen)
        };
        if has_battles && !commands.iter().any(is_free) && !self.problems.has_errors() {
            self.error(
                "bad-value",
                node,
                "one of the `common_skills` must cost no MP, and not be for the fallen",
            );
        }
        // Reports a second file that has it.
        self.setting("max_level");
        let max_level = self.max_level().into();
        let [flee_chance, pause_seconds] =
            [("flee_chance", "0.6"), ("pause_seconds", "0.9")].map(|(field, default)| {
                let node = self.setting(field).1;
                self.game.script.number(node, default, &[])
            });
        self.rules.settings = Some(Settings {
            commands,
            max_level,
            flee_chance,
            pause_seconds,
        });
    }

    fn items(&mut self) {
        for (id, def, node) in self.table("items", |it| &it.items) {
            let is_item = self.is_item(id, node.key_place());
            let target = def.target.unwrap_or(Target::Ally);
            let effect = node.field("effect").is_written().then(|| Effect {
                event: self.effect_event(&format!("item.{id}"), node, node.field("effect")),
                target,
                outside_battle: def
                    .outside_battle
                    .unwrap_or(!matches!(target, Target::Foe | Target::Foes)),
            });
            if let (Some(effect), true) = (&effect, is_item) {
                self.check_target(effect, node);
                (self
                    .game
                    .script
                    .event(&format!("use.{id}"), node.key_place()))
                .trigger("Command", [format!("use {id}")])
                .condition(&format!("has_item {id}"))
                .action(&format!("use_item {id}"));
            }
            let slot = def
                .slot
                .as_ref()
                .and_then(|it| self.rules.slots.position(it));
            match (&def.slot, slot) {
                (Some(name), None) => {
                    self.unknown_id("slot", name, node.field("slot").place(), |it| {
                        it.slots.ids().collect()
                    })
                }
                (None, _) if !(def.stats.is_empty() && def.equippable_by.is_empty()) => {
                    self.error(
                        "missing-field",
                        node,
                        "an item with `stats` or `equippable_by` needs a `slot`",
                    );
                }
                _ => {}
            }
            let item = Item {
                price: def.price.into(),
                effect,
                reusable: def.reusable,
                slot,
                bonuses: self.bonuses(&def.stats, node),
                equippable_by: def.equippable_by.clone(),
            };
            self.rules.items.add(id.clone(), item);
        }
    }
}
