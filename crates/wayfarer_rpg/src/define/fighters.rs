//! Actors and foes.

use wayfarer_core::{
    Diagnostic, Id,
    document::{DocumentNode, Table},
};
use wayfarer_events::summary::Mention;
use wayfarer_tiles::Medium;

use super::{Definer, Entry, entries, itself};
use crate::{
    battle::moves::Move,
    fighter::{Actor, Fighter, FighterVariables, MAX_HP, MAX_MP, Role, Spoils, Tactic},
    file::{ActorDef, FoeDef, TacticDef},
    params::GROUPS,
    rules::Rules,
};

fn actor_ids(rules: &Rules) -> Vec<&Id> {
    rules.actors().map(|it| &it.id).collect()
}

impl Definer<'_, '_> {
    pub(super) fn actors(&mut self) {
        let actors = self.table("actors", |it| &it.actors);
        let (file, party_node) = self.setting("party");
        let first = Vec::from_iter(actors.first().map(|(id, ..)| (*id).clone()));
        let party = file.and_then(|it| it.party.as_ref()).unwrap_or(&first);
        let next_level = self.setting("next_level").1;
        let max_level = self.max_level();
        for (id, def, node) in actors {
            if def.level.is_some_and(|it| it > max_level) {
                self.error(
                    "bad-value",
                    node.field("level"),
                    "this is above `max_level`",
                );
            }
            let growth =
                entries(&def.growth, node.field("growth")).filter_map(|(stat, _, node)| {
                    Some((
                        self.stat(stat, node)?,
                        self.game.script.number(node, "0", &itself(id)),
                    ))
                });
            let growth = growth.collect();
            let skills = entries(&def.skills, node.field("skills"))
                .filter(|(id, _, node)| self.is_skill(id, node.key_place()));
            let actor = Actor {
                skills: skills
                    .map(|(id, &level, _)| (id.clone(), level.into()))
                    .collect(),
                growth,
                next_level: self.game.script.number(
                    next_level,
                    "{10 * self.level * self.level}",
                    &itself(id),
                ),
            };
            let fighter = Fighter {
                picture: self.picture(
                    Medium::Portrait,
                    def.portrait.as_ref(),
                    node.field("portrait"),
                ),
                first_level: def.level.unwrap_or(1).into(),
                ..self.fighter(id, (id, &def.stats, node), &def.tactics, Role::Actor(actor))
            };
            self.declare_actor(&fighter, def, node, party.contains(id));
            self.add_fighter(fighter, node);
        }
        self.check_actors(party, party_node);
        for file in self.files {
            let items = file
                .value()
                .into_iter()
                .flat_map(|it| entries(&it.items, file.root().field("items")));
            items.for_each(|(_, def, node)| {
                self.check_actors(&def.equippable_by, node.field("equippable_by"))
            });
        }
    }

    fn check_actors(&mut self, ids: &[Id], list: DocumentNode<'_>) {
        for (id, node) in ids.iter().zip(list.items()) {
            if self.rules.fighters.get(id).is_none() {
                self.unknown_id("actor", id, node.place(), actor_ids);
            }
        }
    }

    /// Gives an actor's variables their starting values, with what their equipment adds.
    fn declare_actor(
        &mut self,
        who: &Fighter,
        def: &ActorDef,
        node: DocumentNode<'_>,
        is_in_party: bool,
    ) {
        let (variables, mut bonuses) = (&who.variables, vec![0; who.first_stats.len()]);
        let mut filled = Vec::new();
        for (id, node) in def.equipment.iter().zip(node.field("equipment").items()) {
            let Some((item, slot)) = self.rules.items.get(id).and_then(|it| Some((it, it.slot?)))
            else {
                self.unknown_id("equipment", id, node.place(), |it| it.items.ids().collect());
                continue;
            };
            if filled.contains(&slot) || !item.suits(&who.id) {
                self.error(
                    "bad-value",
                    node,
                    format!("`{id}` is not for `{}`, or its slot is taken", who.id),
                );
                continue;
            }
            filled.push(slot);
            item.bonuses
                .iter()
                .for_each(|&(stat, amount)| bonuses[stat] += amount);
            self.game
                .script
                .declare(&variables.slots[slot], id.as_str(), node.place());
        }
        let stats: Vec<_> = who
            .first_stats
            .iter()
            .zip(&bonuses)
            .map(|(own, bonus)| own + bonus)
            .collect();
        let others = [
            (&variables.hp, stats[MAX_HP]),
            (&variables.mp, stats[MAX_MP]),
            (&variables.level, who.first_level),
            (&variables.xp, 0),
        ];
        let bonuses = variables
            .bonuses
            .iter()
            .zip(bonuses)
            .filter(|(_, bonus)| *bonus != 0);
        for (name, value) in variables
            .stats
            .iter()
            .zip(stats)
            .chain(bonuses)
            .chain(others)
        {
            self.game.script.declare(name, value, node.key_place());
        }
        self.game
            .script
            .declare(&variables.in_party, is_in_party, node.key_place());
    }

    /// One foe of a battle. Several of a kind each have an id and a letter of their own.
    pub(super) fn foe(
        &mut self,
        id: &Id,
        letter: Option<char>,
        (kind, def, node): Entry<'_, FoeDef>,
    ) {
        let mut drops = Vec::new();
        for (item, &chance, node) in entries(&def.drops, node.field("drops")) {
            if self.is_item(item, node.key_place()) {
                drops.push((item.clone(), self.probability(chance, node)));
            }
        }
        let spoils = Spoils {
            xp: def.xp.into(),
            money: def.money.into(),
            drops,
        };
        let fighter = Fighter {
            letter,
            picture: self.picture(Medium::Picture, def.picture.as_ref(), node.field("picture")),
            first_level: def.level.unwrap_or(1).into(),
            ..self.fighter(
                id,
                (kind, &def.stats, node),
                &def.tactics,
                Role::Foe(spoils),
            )
        };
        self.add_fighter(fighter, node);
    }

    pub(super) fn picture(
        &mut self,
        medium: Medium,
        name: Option<&String>,
        node: DocumentNode<'_>,
    ) -> Option<String> {
        self.game.require_media(medium, name?, node.place());
        name.cloned()
    }

    fn fighter(
        &mut self,
        id: &Id,
        (kind, stats, node): Entry<'_, Table<i32>>,
        tactics: &[TacticDef],
        role: Role,
    ) -> Fighter {
        let mut first_stats = vec![0; self.rules.stats.len()];
        let written = self.bonuses(stats, node);
        written
            .iter()
            .for_each(|&(stat, value)| first_stats[stat] = value);
        // A misspelt `hp` has been reported.
        if first_stats[MAX_HP] <= 0
            && written.len() == stats.len()
            && self.files.iter().all(|it| it.is_whole())
        {
            self.error(
                "missing-field",
                node.field("stats"),
                format!("`{kind}` needs an `hp` above 0 among its `stats`"),
            );
        }
        let is_actor = matches!(role, Role::Actor(_));
        let tactics = tactics.iter().zip(node.field("tactics").items());
        Fighter {
            id: id.clone(),
            tactics: tactics
                .filter_map(|(def, node)| self.tactic(id, is_actor, def, node))
                .collect(),
            name: self.name(kind, node.field("name")),
            letter: None,
            picture: None,
            first_level: 1,
            first_stats,
            role,
            variables: FighterVariables::new(id, &self.rules),
        }
    }

    fn tactic(
        &mut self,
        who: &Id,
        is_actor: bool,
        def: &TacticDef,
        node: DocumentNode<'_>,
    ) -> Option<Tactic> {
        let what = match (&def.skill, &def.item) {
            (Some(id), None) => self
                .is_skill(id, node.field("skill").place())
                .then(|| Move::Skill(id.clone()))?,
            (None, Some(id)) if is_actor => {
                if self
                    .rules
                    .items
                    .get(id)
                    .is_none_or(|it| it.effect.is_none())
                {
                    self.unknown_id(
                        "item with an effect",
                        id,
                        node.field("item").place(),
                        |it| it.items.ids().collect(),
                    );
                }
                Move::Item(id.clone())
            }
            _ => {
                self.error(
                    "bad-value",
                    node,
                    "a tactic has a `skill`; an actor's may have an `item` instead",
                );
                return None;
            }
        };
        Some(Tactic {
            what,
            applies: self.game.script.conditions(node.field("if"), &itself(who)),
            chance: self.probability(def.chance.unwrap_or(1.0), node.field("chance")),
            aims_at_weakest: def.aim == crate::file::Aim::Weakest,
        })
    }

    fn add_fighter(&mut self, fighter: Fighter, node: DocumentNode<'_>) {
        let id = fighter.id.clone();
        let is_reserved = GROUPS
            .iter()
            .chain(&["battle", "quest", "user", "target", "self"])
            .any(|it| id == *it);
        if is_reserved || self.rules.fighters.get(&id).is_some() {
            let message = format!("the id `{id}` is taken, so no other actor or foe can have it");
            self.problems
                .push(Diagnostic::error("repeated", node.key_place(), message));
        }
        for name in fighter.variables.iter() {
            self.game.script.mention(Mention::Reads(name.clone()));
            self.game.script.mention(Mention::Writes(name.clone()));
        }
        self.rules.fighters.add(id, fighter);
    }
}
