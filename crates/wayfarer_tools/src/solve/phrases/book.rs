//! Keeps each room's [`RoomPhrases`], which are slow to work out.

use std::rc::Rc;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Id, Value, footprint::Aspect};
use wayfarer_events::summary::Role;
use wayfarer_world::internal::VerbInfo;

use super::{Listener, RoomPhrases, filling::Situation, phrases_of};
use crate::solve::{
    language,
    scripts::{Scripts, constants},
};

/// How many situations the lines of phrases with slots are kept for.
const MOST_SITUATIONS: usize = 1024;

#[derive(Default)]
pub(in crate::solve) struct Phrasebook {
    /// The events of each room that have phrases. The global ones are under `None`.
    written: HashMap<Option<Id>, Vec<Listener>>,
    /// By language and room. The rooms without phrases of their own share `None`.
    rooms: HashMap<(Option<Id>, Option<Id>, Situation), Rc<RoomPhrases>>,
    /// The numbers and texts in the scripts' expressions, if a slot can matter in any way.
    constants: Vec<Value>,
}

impl Phrasebook {
    pub fn of(scripts: &Scripts<'_>) -> Self {
        let mut book = Self::default();
        if scripts.slot_uses.iter().any(|it| !it.open.is_empty()) {
            for value in scripts
                .summary
                .lines()
                .flat_map(|(_, line)| constants(line))
            {
                if !book.constants.contains(&value) {
                    book.constants.push(value);
                }
            }
        }
        for ((event, facts), uses) in scripts.events().zip(&scripts.slot_uses) {
            let phrases: Vec<_> = phrases_of(event).collect();
            if !phrases.is_empty() {
                let listeners = book.written.entry(event.key.room.clone()).or_default();
                let has_conditions = event.lines_of(Role::Condition).next().is_some();
                listeners.push(Listener {
                    phrases,
                    facts: *facts,
                    uses: uses.clone(),
                    asks_position: event.lines.iter().any(|line| {
                        let mut whereabouts = [Aspect::Position, Aspect::Facing].into_iter();
                        line.role != Role::Action
                            && whereabouts.any(|it| line.footprint.may_read(it.of("player")))
                    }),
                    always_starts: !(has_conditions
                        || event.once
                        || event.background
                        || event.area.is_some()),
                });
            }
        }
        book
    }

    pub fn room(
        &mut self,
        world: &World,
        verbs: &[VerbInfo],
        room: Option<&Id>,
        in_reach: &[Entity],
    ) -> Rc<RoomPhrases> {
        let room = room
            .cloned()
            .filter(|it| self.written.contains_key(&Some(it.clone())));
        let lists = room.clone().map(Some).into_iter().chain([None]);
        let written = lists.filter_map(|it| self.written.get(&it)).flatten();
        let situation = Situation::of(world, written.clone(), in_reach, &self.constants);
        if self.rooms.len() > self.written.len() + MOST_SITUATIONS {
            self.rooms.clear();
        }
        let key = (language::current(world).cloned(), room, situation);
        let phrases = self.rooms.entry(key).or_insert_with_key(|(.., situation)| {
            let written: Vec<_> = written.cloned().collect();
            Rc::new(RoomPhrases::new(world, verbs, &written, situation.clone()))
        });
        phrases.clone()
    }
}
