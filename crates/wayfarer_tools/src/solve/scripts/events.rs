//! What follows for each event from its lines, and from the events that it calls or starts.

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause, Effect, Footprint, StatePart, Test, TileSelector},
    internal::{EventTraits, FootprintInternals},
};
use wayfarer_events::summary::{BlockKind, EventSummary, LineSummary, Mention, Role};

use super::Scripts;
use crate::solve::relevance::{is_mobile, place};

#[derive(Clone, Copy, Default)]
pub struct EventFacts {
    /// It can change what happens later.
    pub has_effect: bool,
    /// No line of it has an effect, though its trigger may fill a parameter that a line reads.
    pub only_replies: bool,
    /// It can change what happens later while the game is at rest.
    pub is_timer: bool,
    /// It does nothing but win, and carrying more never keeps it from that.
    pub is_goal: bool,
    /// It does nothing but win, and asks only where things have been put, so that it holds after a
    /// command about several things if it would after some of them.
    pub is_deposit: bool,
    /// It can run the usual rule of a command, besides having some other effect.
    pub adds_to_command: bool,
    /// It can run that rule, and is used up even if the rule refuses.
    pub proceeds_once: bool,
    /// Another event may follow from it, before or after its command's turn has passed.
    pub has_sequel: bool,
    /// What it does can depend on the tile that the player is on.
    pub uses_position: bool,
    /// The search may never start it, though a play does: it forgets what the event's conditions
    /// read, or cancels one that would start it.
    pub may_be_missed: bool,
    pub traits: EventTraits,
}

/// For each event, the events that each of its lines calls or starts.
pub(super) struct Callees(Vec<Vec<(usize, usize)>>);

impl Callees {
    pub fn of(events: &[EventSummary]) -> Self {
        let index: HashMap<_, _> = events.iter().map(|event| &event.key).zip(0..).collect();
        let of_event = |event: &EventSummary| {
            let mentions = (event.lines.iter().enumerate())
                .flat_map(|(at, line)| line.mentions().map(move |it| (at, line, it)));
            let callees = mentions.filter_map(|(at, line, mention)| match mention {
                Mention::Starts(key) => Some((at, *index.get(key)?)),
                Mention::Event(key) if !line.footprint.is_declared() => {
                    Some((at, *index.get(key)?))
                }
                _ => None,
            });
            callees.collect()
        };
        Self(events.iter().map(of_event).collect())
    }

    /// Each pair of a caller and a callee.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.0.iter().enumerate();
        all.flat_map(|(caller, callees)| callees.iter().map(move |&(_, callee)| (caller, callee)))
    }

    /// For each event, whether some event calls or starts it.
    pub fn called(&self) -> Vec<bool> {
        let mut is_called = vec![false; self.0.len()];
        (self.pairs()).for_each(|(_, callee)| is_called[callee] = true);
        is_called
    }

    /// Marks the callers of each marked event too, at any depth.
    fn with_callers(&self, marked: impl Iterator<Item = bool>) -> Vec<bool> {
        spread(marked.collect(), self.pairs().map(|(from, to)| (to, from)))
    }
}

fn spread(mut marked: Vec<bool>, edges: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
    let mut next = vec![Vec::new(); marked.len()];
    edges.for_each(|(from, to)| next[from].push(to));
    let mut waiting: Vec<_> = (0..marked.len()).filter(|&at| marked[at]).collect();
    while let Some(from) = waiting.pop() {
        let new = next[from].iter();
        waiting.extend(new.filter(|&&to| !std::mem::replace(&mut marked[to], true)));
    }
    marked
}

pub(super) fn facts(world: &World, scripts: &Scripts<'_>) -> Vec<EventFacts> {
    let events = &scripts.summary.events;
    let callees = Callees::of(events);
    let with_line = |fits: &dyn Fn(&EventSummary, &LineSummary) -> bool| {
        callees.with_callers((events.iter()).map(|it| it.lines.iter().any(|line| fits(it, line))))
    };
    let keeps_all = scripts.read.has_all(Aspect::Events);
    let has_effect = with_line(&|event, line| keeps_all || scripts.is_effect(event, line));
    let acts = with_line(&|event, line| {
        keeps_all || (line.role != Role::Trigger && scripts.is_effect(event, line))
    });
    let pauses = with_line(&|_, line| line.role != Role::Trigger && line.footprint.may_take_time());
    let varies = with_line(&|_, line| may_vary(&line.footprint));
    let proceeds = with_line(&|_, line| line.footprint.has_effect(&Effect::Proceeds));
    let does_more = with_line(&|event, line| {
        scripts.is_effect(event, line) && !line.footprint.has_effect(&Effect::Proceeds)
    });
    let reads_facing = scripts.reads(Aspect::Facing.of("player"));
    let uses_position = with_line(&|event, line| match line.role {
        Role::Action => {
            let matters = scripts.is_effect(event, line) || line.footprint.may_fail();
            matters && uses_position(line, reads_facing)
        }
        _ => asks_position_freely(line),
    });
    let is_cosmetic =
        |at: usize| !has_effect[at] && events[at].cause().is_some_and(|it| !it.takes_input());
    let cut_short = (0..events.len()).map(|at| is_cosmetic(at) && pauses[at]);
    let mut may_be_missed = vec![false; events.len()];
    let from_cut_short = spread(cut_short.collect(), callees.pairs());
    (callees.pairs()).for_each(|(from, to)| may_be_missed[to] |= from_cut_short[from]);
    for (at, event) in events.iter().enumerate() {
        let mut lines = event.lines.iter().zip(&scripts.lines_matter[at]);
        may_be_missed[at] |= lines.any(|(line, matters)| line.role == Role::Condition && !matters);
    }
    let is_put_away = |line: &LineSummary| {
        let is_fixed = |id: &Id| place(world, id).is_some_and(|it| !is_mobile(world, scripts, it));
        let needed = super::needed_by(line);
        line.footprint
            .questions()
            .into_iter()
            .all(|(part, test)| match test {
                Some(test) if let Test::ItemAt(_, holder) = test => {
                    *holder != "player" && is_fixed(holder) && needed.contains(&(test, true))
                }
                _ => matches!(part.aspect, Aspect::Variable | Aspect::Room),
            })
    };
    let is_carrying = |line: &LineSummary| {
        matches!(
            line.required_test(),
            Some(Test::HasItem(_) | Test::InRoom(_))
        )
    };
    let has_cancels = scripts.effects().any(|it| matches!(it, Effect::Cancels(_)));
    let (rivals, is_called) = (Rivals::of(events, &has_effect), callees.called());

    let facts = events.iter().enumerate().map(|(at, event)| {
        // Whether a line has a property, by itself or through an event that it starts.
        let line_has = |line: usize, of_events: &[bool], own: bool| {
            own || (callees.0[at].iter()).any(|&(from, to)| from == line && of_events[to])
        };
        let lines = || event.lines.iter().enumerate().skip(1);
        let first_pause =
            lines().position(|(at, line)| line_has(at, &pauses, line.footprint.may_take_time()));
        let acts_later = first_pause.is_some_and(|first| {
            let is_out_of_order = (event.blocks.iter())
                .any(|block| matches!(block.kind, BlockKind::Loop | BlockKind::Branch));
            let mut later = lines().skip(if is_out_of_order { 0 } else { first });
            later.any(|(at, line)| line_has(at, &has_effect, scripts.is_effect(event, line)))
        });
        let repeats = event.cause() == Some(&Cause::While);
        let is_restless = has_effect[at] && repeats && (pauses[at] || varies[at]);
        // While it runs it cannot start again, and a command that it has taken waits.
        let blocks_itself =
            pauses[at] && !matches!(event.cause(), Some(Cause::Rising | Cause::Enter));
        let is_in_background = event.background && (repeats || acts_later || blocks_itself);

        let may_go_otherwise = !callees.0[at].is_empty()
            || event
                .lines
                .iter()
                .any(|it| it.role == Role::Action && it.footprint.may_fail())
            || event.blocks.iter().any(|it| it.kind == BlockKind::Loop);
        let delays_others = pauses[at] && (is_called[at] || rivals.can_race_in(event));
        let can_only_win = !has_cancels && callees.0[at].is_empty() && only_wins(scripts, event);
        EventFacts {
            has_effect: has_effect[at],
            only_replies: !acts[at],
            is_timer: is_restless || (has_effect[at] && is_in_background),
            is_goal: can_only_win && event.lines_of(Role::Condition).all(is_carrying),
            is_deposit: can_only_win && event.lines_of(Role::Condition).all(is_put_away),
            adds_to_command: proceeds[at] && does_more[at],
            proceeds_once: proceeds[at] && event.once,
            has_sequel: has_effect[at] && (!callees.0[at].is_empty() || rivals.is_polled_in(event)),
            uses_position: uses_position[at],
            may_be_missed: may_be_missed[at],
            traits: EventTraits {
                is_cosmetic: is_cosmetic(at),
                is_repeatable: is_cosmetic(at) && !may_go_otherwise && !delays_others,
                is_restless,
            },
        }
    });
    facts.collect()
}

/// Whether running the line again, with nothing else changed, could change anything more.
fn may_vary(footprint: &Footprint) -> bool {
    let accumulates = |effect: &Effect| {
        matches!(
            effect,
            Effect::Adds(..) | Effect::PassesTurn | Effect::Starts(_)
        )
    };
    let updates = |part: &StatePart| part.aspect == Aspect::Score || part.aspect == Aspect::Saved;
    footprint.may_read(Aspect::Chance)
        || footprint.effects().any(accumulates)
        || footprint.plain_writes().any(updates)
        || (footprint.parts_written()).any(|part| footprint.may_read(part))
}

/// Whether the action reads the player's tile, or may put an obstacle on either side of it.
fn uses_position(line: &LineSummary, reads_facing: bool) -> bool {
    let footprint = &line.footprint;
    let obstacles = [Aspect::Terrain, Aspect::Presence, Aspect::Position];
    let teleports = |effect: &Effect| matches!(effect, Effect::Teleports(..));
    let reads = |aspect: Aspect| footprint.may_read(aspect.of("player"));
    reads(Aspect::Position)
        || reads(Aspect::Facing)
        || (footprint.plain_writes()).any(|part| obstacles.contains(&part.aspect))
        || footprint.has_effect(&Effect::Proceeds)
        // The player arrives facing as they did.
        || (reads_facing && footprint.effects().any(teleports))
}

/// Whether the condition may answer otherwise on any two tiles, or for any two facings.
pub fn asks_position_freely(line: &LineSummary) -> bool {
    match line.footprint.test() {
        Some(Test::Stands(who, tiles) | Test::Faces(who, tiles) | Test::Stepped(who, tiles)) => {
            *who == "player" && *tiles == TileSelector::All
        }
        Some(Test::InFight) => false,
        _ => {
            let asked = [Aspect::Position, Aspect::Facing].map(|it| it.of("player"));
            (line.footprint.parts_read()).any(|part| asked.iter().any(|it| part.overlaps(it)))
        }
    }
}

fn only_wins(scripts: &Scripts<'_>, event: &EventSummary) -> bool {
    let wins = |line: &LineSummary| line.footprint.has_effect(&Effect::Wins);
    let fits = |line: &LineSummary| {
        let footprint = &line.footprint;
        let is_sure = footprint.is_declared() && !footprint.may_fail() && !line.in_block;
        match line.role {
            Role::Trigger => event.cause().is_some_and(|cause| *cause != Cause::Called),
            Role::Condition => footprint.is_declared(),
            // Another event may end this one during a pause, and use up its only run.
            Role::Action if event.once && footprint.may_take_time() => false,
            Role::Action => is_sure && (wins(line) || !scripts.is_effect(event, line)),
            _ => false,
        }
    };
    event.lines.iter().all(fits) && event.lines.iter().any(wins)
}

/// The events with effects that can wait in the queue together, counted by room.
///
/// Conditions are polled between frames, so a pause between two such events lets a polled one see
/// a state that it would otherwise miss.
#[derive(Default)]
struct Rivals<'a> {
    /// How many there are that take no input, and whether one is polled. `None` is for global ones.
    by_room: HashMap<Option<&'a Id>, (usize, bool)>,
    in_all: (usize, bool),
}

impl<'a> Rivals<'a> {
    fn of(events: &'a [EventSummary], has_effect: &[bool]) -> Self {
        let mut rivals = Self::default();
        for (event, _) in events.iter().zip(has_effect).filter(|(_, it)| **it) {
            let cause = event.cause();
            let in_room = rivals.by_room.entry(event.key.room.as_ref()).or_default();
            for (count, is_polled) in [in_room, &mut rivals.in_all] {
                *count += usize::from(cause.is_none_or(|it| !it.takes_input()));
                *is_polled |= cause.is_none_or(Cause::is_polled);
            }
        }
        rivals
    }

    fn can_race_in(&self, event: &EventSummary) -> bool {
        let (count, is_polled) = self.beside(event);
        count >= 2 && is_polled
    }

    fn is_polled_in(&self, event: &EventSummary) -> bool {
        self.beside(event).1
    }

    fn beside(&self, event: &EventSummary) -> (usize, bool) {
        let of = |room| self.by_room.get(&room).copied().unwrap_or_default();
        match (event.key.room.as_ref(), of(None)) {
            (None, _) => self.in_all,
            (room, global) => (of(room).0 + global.0, of(room).1 || global.1),
        }
    }
}
