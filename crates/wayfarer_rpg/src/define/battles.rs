//! Battles, and the foes in them.

use std::collections::{BTreeMap, BTreeSet};

use wayfarer_core::{Id, Kind, document::DocumentNode};
use wayfarer_events::summary::Mention;
use wayfarer_tiles::Medium;

use super::{Definer, Entry};
use crate::{
    battle::{Autoplay, NAME, RESULT, ROUND, monsters},
    file::{BattleDef, FoeDef},
    params::unknown_id,
    rules::{Battle, BattleEvent},
};

const MOST_FOES: usize = 12;

/// The kinds of foe, and the fighters that have been made of them so far.
struct Foes<'a> {
    kinds: BTreeMap<&'a Id, Entry<'a, FoeDef>>,
    made: BTreeSet<(&'a Id, Option<char>)>,
}

impl<'a> Definer<'a, '_> {
    pub(super) fn battles(&mut self) {
        let kinds = self.table("foes", |it| &it.foes);
        let mut foes = Foes {
            kinds: kinds.iter().map(|it| (it.0, *it)).collect(),
            made: BTreeSet::new(),
        };
        for (id, def, node) in self.table("battles", |it| &it.battles) {
            self.battle(id, def, node, &mut foes);
        }
        // Any foe can be fought alone, under its own id.
        for (id, _, node) in kinds {
            if self.rules.battles.get(id).is_none() {
                self.battle(id, &BattleDef::default(), node, &mut foes);
            }
        }
        for name in [NAME, ROUND, RESULT] {
            self.game.script.mention(Mention::Reads(name.into()));
            self.game.script.mention(Mention::Writes(name.into()));
        }
    }

    fn battle(&mut self, id: &Id, def: &BattleDef, node: DocumentNode<'_>, foes: &mut Foes<'a>) {
        let events = def.events.iter().zip(node.field("events").items()).zip(1..);
        let events = events.map(|((def, node), number)| BattleEvent {
            is_due: self.game.script.conditions(node.field("if"), &[]),
            event: self.battle_event(&format!("battle.{id}.{number}"), node),
            each_round: def.each_round,
        });
        let battle = Battle {
            events: events.collect(),
            foes: self.line_up(
                def.foes.as_deref().unwrap_or(std::slice::from_ref(id)),
                node.field("foes"),
                foes,
            ),
            backdrop: self.picture(
                Medium::Picture,
                def.backdrop.as_ref(),
                node.field("backdrop"),
            ),
            music: self.picture(Medium::Music, def.music.as_ref(), node.field("music")),
            can_flee: def.can_flee.unwrap_or(true),
            continue_on_defeat: def.continue_on_defeat,
            monster_returns: def.monster_returns,
        };
        self.rules.battles.add(id.clone(), battle);
        match self.game.directory.map(|it| it.get(Kind::Monster, id)) {
            Some(Some(_)) => monsters::define(self.game.script, id, node.key_place()),
            Some(None) if def.monster_returns => {
                self.error(
                    "bad-value",
                    node.field("monster_returns"),
                    format!("the world has no monster `{id}`"),
                );
            }
            _ => {}
        }
        if self.game.world.contains_resource::<Autoplay>() {
            let event = self
                .game
                .script
                .event(&format!("trial.{id}"), node.key_place());
            event.background().action(&format!("battle {id}"));
        }
    }

    fn battle_event(&mut self, name: &str, node: DocumentNode<'_>) -> wayfarer_core::EventKey {
        let key = self
            .game
            .script
            .event(name, node.place())
            .steps(node.field("then"))
            .key();
        self.game.script.mention(Mention::Starts(key.clone()));
        key
    }

    /// The ids of a battle's foes. Two rats are `rat_a` and `rat_b`.
    fn line_up(&mut self, kinds: &[Id], list: DocumentNode<'_>, foes: &mut Foes<'a>) -> Vec<Id> {
        if !(1..=MOST_FOES).contains(&kinds.len()) {
            self.error(
                "bad-value",
                list,
                format!("a battle has from 1 to {MOST_FOES} foes"),
            );
            return Vec::new();
        }
        let mut ids = Vec::new();
        for (at, (kind, node)) in kinds.iter().zip(list.items()).enumerate() {
            let Some(&entry) = foes.kinds.get(kind) else {
                let problem = unknown_id("foe", kind, node.place(), foes.kinds.keys().copied());
                self.problems
                    .extend(self.files.iter().all(|it| it.is_whole()).then_some(problem));
                continue;
            };
            let alike = |some: &[Id]| some.iter().filter(|it| *it == kind).count();
            let letter = ('A'..)
                .nth(alike(&kinds[..at]))
                .filter(|_| alike(kinds) > 1);
            let id = letter.map_or(kind.clone(), |letter| format!("{kind}_{letter}").into());
            if foes.made.insert((entry.0, letter)) {
                self.foe(&id, letter, entry);
            }
            ids.push(id);
        }
        ids
    }
}
