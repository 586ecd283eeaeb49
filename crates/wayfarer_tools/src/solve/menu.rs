//! The commands that are worth trying in a state.
//!
//! They come from the parser's verbs and from the scripts' phrases. One is left out only if another
//! does the same to all that matters; where there would be too many, the menu has a doubt.

mod lists;
mod map;
mod verbs;

use std::rc::Rc;

use bevy::prelude::*;
use wayfarer_core::{ControlLock, CurrentRoom};
use wayfarer_events::{Dialogue, internal::is_ticking};
use wayfarer_tiles::{Board, Tile};
use wayfarer_world::{
    internal::{self, turn_unwatched},
    rules,
};

pub(super) use map::face_line;

use super::{
    keys::Keys,
    moves::{Kind, Move},
    phrases::RoomPhrases,
    player::Player,
    regions::{Region, Regions},
    relevance::{Relevance, RoomFacts},
};

const LISTS_LEFT_OUT: &str = "lists are left out";

#[derive(Default)]
pub(super) struct Menu {
    pub entries: Vec<Entry>,
    /// Why some moves that could matter are missing.
    pub doubts: Vec<String>,
    pub region: Option<Rc<Region>>,
    /// Whether the player can give commands, and need not first answer a choice or wait.
    pub takes_commands: bool,
    /// Whether it has lists, where several things are in reach.
    pub has_lists: bool,
    /// Whether any thing at all may be worth naming as a second noun.
    pub tells_second_nouns: bool,
    /// A line that is sure to pass a turn and do nothing else.
    pub wait: Option<String>,
}

pub(super) struct Entry {
    pub played: Move,
    /// The tiles on which it could be typed. Until it is seen to use the player's position, the
    /// first stands for all.
    pub stances: Stances,
    /// Its verb's own rule uses the player's position.
    pub uses_position: bool,
    /// Its usual rule does nothing.
    pub is_idle: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Stances {
    /// Only where the move says.
    Exact,
    Some(Vec<Tile>),
    Anywhere,
}

struct Builder<'a> {
    world: &'a World,
    relevance: &'a Relevance,
    keys: Option<&'a mut Keys>,
    regions: &'a Regions,
    phrases: Rc<RoomPhrases>,
    in_reach: &'a [Entity],
    facts: RoomFacts,
    /// A timer is running or a step may start one, so each frame counts.
    is_ticking: bool,
    /// To take one turn more or less can matter.
    turns_count: bool,
    tries_all: bool,
    menu: Menu,
}

/// Unless it `tries_all`, it never sets the clock back, and has a doubt in place of any list.
pub(super) fn menu(player: &mut Player, in_reach: &[Entity], tries_all: bool) -> Menu {
    let Player {
        app,
        relevance,
        keys,
        regions,
        phrasebook,
        ..
    } = player;
    let world = app.world();
    let room = world.resource::<CurrentRoom>().id();
    let (facts, is_ticking) = (relevance.room(room), is_ticking(world, &relevance.traits));
    let board = world.resource::<Board>();
    let is_ticking =
        is_ticking || (board.map().is_some() && regions.watches(board).any(|it| it.starts_timer));
    let mut builder = Builder {
        menu: Menu {
            region: regions.region(world, is_ticking),
            ..default()
        },
        phrases: phrasebook.room(world, &relevance.verbs, room, in_reach),
        turns_count: relevance.clock.is_counted()
            || relevance.tries_everything
            || facts.turns_count
            || is_ticking
            || rules::hostiles(world).next().is_some(),
        keys: keys.as_mut(),
        world,
        relevance,
        regions,
        in_reach,
        tries_all,
        facts,
        is_ticking,
    };
    builder.fill();
    builder.menu
}

impl Builder<'_> {
    fn fill(&mut self) {
        let world = self.world;
        let choices = world.resource::<Dialogue>().choices().len();
        if choices > 0 {
            // 0 is no option, but a frame passes.
            let numbers = (1..=choices).chain(self.relevance.has_timers.then_some(0));
            numbers.for_each(|number| self.push_exact(Move::of_line(number.to_string())));
        } else if rules::player_room(world).is_none() {
            // There are no commands, but a frame passes.
            if self.relevance.has_timers {
                self.push_exact(Move::of_line("0"));
            }
        } else if world.resource::<ControlLock>().is_locked() {
            // Any line is refused, but a frame passes.
            let line = self.phrases.idle.first().map(|it| it.line.clone());
            line.into_iter()
                .for_each(|it| self.push_exact(Move::of_line(it)));
        } else {
            (internal::answers(world).into_iter())
                .for_each(|it| self.push_exact(Move::of_line(it)));
            self.commands();
        }
        if turn_unwatched(world) > 0 && self.tries_all {
            self.push_exact(Move::of_kind(Kind::Rewind));
        }
    }

    /// Of two plays that are as short, the one with the earlier moves is reported.
    fn commands(&mut self) {
        let phrases = self.phrases.clone();
        (self.menu.takes_commands, self.menu.has_lists) = (true, self.lists_count());
        self.menu.tells_second_nouns =
            phrases.tells_second_nouns() || self.relevance.verbs.iter().any(|it| !it.is_built_in);
        let mut waits = phrases
            .idle
            .iter()
            .filter(|it| it.takes_turn && !self.turns_count && !self.facts.has_turn_event);
        self.menu.wait = waits
            .find(|it| !phrases.may_take(self.world, &it.line))
            .map(|it| it.line.clone());
        if let Some(departure) = self.departure() {
            self.depart(departure);
            // To wait is all that night needs.
            return self.idling(&phrases);
        }
        (phrases.doubts.iter()).for_each(|doubt| self.doubt(doubt.clone()));
        self.verbs(true);
        self.map();
        self.idling(&phrases);
        phrases
            .literal
            .iter()
            .for_each(|line| self.add_phrase(line));
        self.verbs(false);
        phrases
            .variants
            .iter()
            .for_each(|line| self.add_phrase(line));
    }

    fn idling(&mut self, phrases: &RoomPhrases) {
        let passes_turns = self.turns_count
            || self.facts.has_turn_event
            || self.relevance.clock.dusk(self.world).is_some();
        for idle in &phrases.idle {
            let is_wanted = match idle.takes_turn {
                true => passes_turns,
                false => self.relevance.has_timers,
            };
            if is_wanted || idle.is_taken {
                self.push(Entry {
                    is_idle: true,
                    ..Entry::new(Move::of_line(&idle.line), Stances::Anywhere)
                });
            }
        }
    }

    fn add_phrase(&mut self, line: &str) {
        let played = Move {
            is_list: line.contains(", "),
            ..Move::of_line(line)
        };
        self.add_near(played, &self.targets_of_line(line), false);
    }

    fn push_exact(&mut self, played: Move) {
        self.push(Entry::new(played, Stances::Exact));
    }

    fn push(&mut self, new: Entry) {
        if new.played.is_list && !self.tries_all {
            return self.doubt(LISTS_LEFT_OUT.into());
        }
        let is_same = |old: &&mut Entry| {
            old.played.line == new.played.line && old.played.stance == new.played.stance
        };
        match self.menu.entries.iter_mut().find(is_same) {
            Some(old) => {
                if new.played.kind == Kind::Plain {
                    old.played.kind = Kind::Plain;
                }
                old.played.opens = old.played.opens.take().or(new.played.opens);
                old.uses_position |= new.uses_position;
            }
            None => self.menu.entries.push(new),
        }
    }

    fn doubt(&mut self, doubt: String) {
        if !self.menu.doubts.contains(&doubt) {
            self.menu.doubts.push(doubt);
        }
    }
}

impl Entry {
    fn new(played: Move, stances: Stances) -> Self {
        Self {
            played,
            stances,
            uses_position: false,
            is_idle: false,
        }
    }
}
