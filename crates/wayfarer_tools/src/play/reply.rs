use std::collections::BTreeMap;

use bevy::prelude::*;
use serde_json::json;
use wayfarer_core::{CurrentRoom, Diagnostics, Id};
use wayfarer_events::{Dialogue, Value, Variables};
use wayfarer_world::{Daytime, Outcome, internal::has_rules, rules};

use crate::json_line;

/// What a game said in answer to a line, and how things then stand.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reply {
    /// All that was said, a paragraph a line.
    pub text: String,
    /// The player's room.
    pub room: Option<Id>,
    /// How many turns have passed.
    pub turn: u64,
    /// The score.
    pub score: i64,
    /// The time of day.
    pub daytime: Daytime,
    /// Whether the player lives.
    pub alive: bool,
    /// How the game ended, if it has.
    pub outcome: Option<Outcome>,
    /// What the player holds or wears, sorted.
    pub inventory: Vec<Id>,
    /// The living monsters in the room, sorted.
    pub monsters: Vec<Id>,
    /// The variables that are set.
    pub variables: BTreeMap<Id, Value>,
    /// The options of the open choice.
    pub choices: Vec<String>,
    /// Warnings, and the errors of scripts that failed.
    pub problems: Diagnostics,
    /// The game had not come to rest after an hour of virtual time, or 64 MiB of text.
    pub gave_up: bool,
}

impl Reply {
    pub(super) fn observe(&mut self, world: &World) {
        self.room = world.resource::<CurrentRoom>().id().cloned();
        self.alive = true;
        if has_rules(world) {
            self.turn = rules::turn(world);
            self.score = rules::score(world);
            self.daytime = rules::daytime(world);
            self.alive = rules::alive(world);
            self.outcome = rules::outcome(world);
            self.inventory = rules::inventory_ids(world);
            self.monsters = rules::monster_ids(world);
        }
        if let Some(dialogue) = world.get_resource::<Dialogue>() {
            self.variables = (world.resource::<Variables>().iter())
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            self.choices = dialogue.choices().to_vec();
        }
    }

    /// As `wayfarer play --json` prints it: one line of JSON, without the problems.
    pub fn to_json(&self) -> String {
        let plain = |value: &Value| match value {
            Value::Bool(flag) => json!(flag),
            Value::Int(number) => json!(number),
            Value::Decimal(number) => json!(number),
            text => json!(text.to_string()),
        };
        let variables: BTreeMap<_, _> = self
            .variables
            .iter()
            .map(|(name, value)| (name, plain(value)))
            .collect();
        json_line(&json!({
            "text": self.text,
            "room": self.room,
            "turn": self.turn,
            "score": self.score,
            "daytime": self.daytime,
            "alive": self.alive,
            "outcome": self.outcome,
            "inventory": self.inventory,
            "monsters": self.monsters,
            "variables": variables,
            "choices": self.choices,
        }))
    }
}
