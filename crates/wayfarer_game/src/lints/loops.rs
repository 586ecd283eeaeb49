//! `endless-loop`.

use std::{iter::successors, ops::Range};

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Cause, Effect},
    internal::FootprintInternals,
};
use wayfarer_events::{
    Value, Variables,
    params::Comparison::{AtLeast, AtMost, Greater, Less},
    summary::{Block, BlockKind, EventSummary, LineSummary, Mention, Origin, Role},
};

use super::{
    Report, Survey, ends_game, facts::Facts, is_opaque, locks_controls, only_writes_variable,
    some_of, variables::Test, wide,
};

/// A variable with more is taken to get any value, since each loop would search them all.
const MOST_WRITES: usize = 1000;

/// Something about the event with this index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    /// It may run inside another event, or be started by one.
    IsCalled(usize),
    /// It, or an event that it runs inside, may be cancelled.
    IsCancelled(usize),
    /// It, or what it calls, may let time pass with no dialogue open.
    Waits(usize),
    /// It, or what it calls, may put an end to a loop that calls it.
    Escapes(usize),
    /// It has a `return`.
    Returns(usize),
    /// It locks the controls, and never unlocks them.
    Locks(usize),
}

/// What a write does to its variable.
#[derive(Clone, Copy)]
enum Change<'a> {
    To(Option<&'a Value>),
    By(i64),
    Any,
}

/// A write of a variable.
struct Write<'a> {
    change: Change<'a>,
    when: When,
}

#[derive(Clone, Copy)]
enum When {
    /// It is the variable's starting value.
    Start,
    /// At any time, outside the scripts.
    Ever,
    /// At the event and line with these indexes.
    Line(usize, usize),
}

struct Checker<'a> {
    game: &'a Survey<'a>,
    facts: Facts<Fact>,
    writes: HashMap<&'a Id, Vec<Write<'a>>>,
    /// The variables that Rust code has set before the game loaded.
    preset: HashSet<&'a Id>,
    /// A game's own word may write any variable.
    writes_any: bool,
}

/// A `while` block, with what its body may do.
struct Loop<'a> {
    event: usize,
    body: &'a [LineSummary],
    /// The lines of its own event that may run between two of its tests.
    meanwhile: Range<usize>,
    /// Whether other events may run too.
    yields: bool,
    /// Whether any of them may, and not only those that are called or run in the background.
    yields_to_all: bool,
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let mut checker = None;
    for (index, event) in game.script.events.iter().enumerate() {
        for block in event.blocks.iter().filter(|it| it.kind == BlockKind::Loop) {
            let checker = checker.get_or_insert_with(|| Checker::new(game));
            if checker.is_endless(index, event, block) {
                report.push(warning(event, block));
            }
        }
    }
}

fn warning(event: &EventSummary, block: &Block) -> Diagnostic {
    let tests = &event.lines[block.tests.clone()];
    let first = tests.first().or(event.lines[block.lines.clone()].first());
    let place = first.map_or(&event.place, LineSummary::place).clone();
    let message = format!("in the event `{}`, nothing can leave this loop", event.key);
    let help = match tests {
        [] => "it has no conditions, and no `break`".into(),
        _ => {
            let tests = some_of(tests.iter().map(|it| it.text().trim()));
            format!("it has no `break`, and nothing that runs meanwhile makes {tests} fail")
        }
    };
    Diagnostic::warning("endless-loop", place, message).with_help(help)
}

impl<'a> Checker<'a> {
    fn new(game: &'a Survey<'a>) -> Self {
        let mut facts = Facts::default();
        let mut writes = HashMap::<_, Vec<_>>::new();
        let mut note =
            |(name, change), when| writes.entry(name).or_default().push(Write { change, when });
        let mut declared = HashSet::new();
        for mention in &game.script.by_files {
            let is_first = matches!(mention, Mention::Sets(name, _) if declared.insert(name));
            let when = if is_first { When::Start } else { When::Ever };
            mentioned_change(mention)
                .into_iter()
                .for_each(|it| note(it, when));
        }
        (game.script.by_host.iter().filter_map(mentioned_change))
            .for_each(|it| note(it, When::Ever));
        for (index, event) in game.script.events.iter().enumerate() {
            if event.cause() == Some(&Cause::Called) {
                facts.assume(Fact::IsCalled(index));
            }
            let has = |effect| event.lines.iter().any(|it| it.footprint.has_effect(effect));
            if event.lines.iter().any(locks_controls) && !has(&Effect::UnlocksControls) {
                facts.assume(Fact::Locks(index));
            }
            if has(&Effect::Returns) {
                facts.assume(Fact::Returns(index));
            }
            for (at, line) in event.lines.iter().enumerate() {
                changes(line).for_each(|it| note(it, When::Line(index, at)));
                for callee in game.whereabouts.started_by(line) {
                    facts.assume(Fact::IsCalled(callee));
                    facts.rule([Fact::IsCancelled(index)], Fact::IsCancelled(callee));
                    facts.rule([Fact::Waits(callee)], Fact::Waits(index));
                    facts.rule([Fact::Escapes(callee)], Fact::Escapes(index));
                }
                for cancelled in game.whereabouts.cancelled_by(line) {
                    facts.assume(Fact::IsCancelled(cancelled));
                    facts.assume(Fact::Escapes(cancelled));
                }
                if waits(line) {
                    facts.assume(Fact::Waits(index));
                }
                if may_escape(line) {
                    facts.assume(Fact::Escapes(index));
                }
            }
        }
        let preset = game
            .world
            .resource::<Variables>()
            .iter()
            .map(|(name, _)| name);
        Self {
            game,
            facts,
            writes,
            preset: preset.collect(),
            writes_any: wide::writes_any_variable(game.script),
        }
    }

    fn is_endless(&self, index: usize, event: &'a EventSummary, block: &Block) -> bool {
        let body = &event.lines[block.lines.clone()];
        let callees = || {
            body.iter()
                .flat_map(|it| self.game.whereabouts.started_by(it))
        };
        let is_own = |line: &LineSummary| {
            let mut loops = event
                .blocks_around(line)
                .filter(|it| it.kind == BlockKind::Loop);
            loops.next().is_some_and(|it| std::ptr::eq(it, block))
        };
        let leaves = |line: &LineSummary| {
            may_escape(line)
                || line.footprint.has_effect(&Effect::Returns)
                || (line.footprint.has_effect(&Effect::Breaks) && is_own(line))
                || (may_run_out(line) && event.blocks_around(line).next() == Some(block))
        };
        if body.iter().any(leaves)
            || callees().any(|it| self.facts.holds(Fact::Escapes(it)))
            || self.facts.holds(Fact::IsCancelled(index))
            || self.game.may_change_any(Aspect::Events)
        {
            return false;
        }

        let may_be_background = event.background || self.facts.holds(Fact::IsCalled(index));
        let waits = body.iter().any(waits) || callees().any(|it| self.facts.holds(Fact::Waits(it)));
        let may_walk_off = event.key.room.is_some() && !self.facts.holds(Fact::Locks(index));
        // Such a loop is scenery, or ends when the player leaves its room.
        if waits && (may_be_background || may_walk_off) {
            return false;
        }
        let mut outer = successors(block.parent, |&it| event.blocks[it].parent);
        let has_rivals = outer.any(|it| event.blocks[it].kind == BlockKind::Branch);
        let repeat = Loop {
            event: index,
            body,
            meanwhile: if has_rivals {
                0..event.lines.len()
            } else {
                block.lines.clone()
            },
            yields: body.iter().any(lets_others_run),
            yields_to_all: may_be_background && body.iter().any(lets_others_run),
        };
        // Another branch of a `parallel` may end the whole event.
        !(has_rivals && self.facts.holds(Fact::Returns(index)))
            && (event.lines[block.tests.clone()].iter()).all(|it| self.stays_true(it, &repeat))
    }

    /// Whether the test can hold, and nothing can then make it fail while the loop runs.
    fn stays_true(&self, test: &LineSummary, repeat: &Loop<'_>) -> bool {
        test.footprint.is_declared()
            && !test.is_faulty
            && test.footprint.parts_read().next().is_some()
            && test
                .footprint
                .parts_read()
                .all(|part| match (part.aspect, part.subject.id()) {
                    (Aspect::Variable, Some(name)) => self.is_steady(name, test, repeat),
                    (Aspect::Variable | Aspect::Chance, _) => false,
                    // Much of the world follows from its other parts, so any change of it may do.
                    _ => !repeat.yields && !repeat.body.iter().any(changes_world),
                })
    }

    fn is_steady(&self, name: &Id, line: &LineSummary, repeat: &Loop<'_>) -> bool {
        let writes = self.writes.get(name).map_or(&[][..], Vec::as_slice);
        if writes.len() > MOST_WRITES
            || self.preset.contains(name)
            || self.game.doubts.cover(name)
            || self.writes_any
        {
            return false;
        }
        let mut meanwhile = writes.iter().filter(|it| self.may_happen_in(it, repeat));
        let Some((_, test)) = Test::of(line) else {
            return meanwhile.next().is_none();
        };
        let holds = |value| test.passes(value) != line.negated;
        let may_make_true = |write: &Write<'_>| match write.change {
            Change::To(value) => test.passes(value) != line.negated,
            Change::By(_) | Change::Any => true,
        };
        // A local is not mentioned, and nor is its first value.
        let is_local = !line.mentions().any(|it| matches!(it, Mention::Reads(_)));
        let can_hold = is_local || holds(None) || writes.iter().any(may_make_true);
        can_hold
            && meanwhile.all(|write| match (write.change, &test) {
                (Change::To(value), _) => holds(value),
                // A counter that runs away from its limit.
                (Change::By(step), Test::Compares(Less | AtMost, _)) => (step < 0) != line.negated,
                (Change::By(step), Test::Compares(Greater | AtLeast, _)) => {
                    (step > 0) != line.negated
                }
                _ => false,
            })
    }

    fn may_happen_in(&self, write: &Write<'_>, repeat: &Loop<'_>) -> bool {
        let (index, line) = match write.when {
            When::Start => return false,
            When::Ever => return true,
            When::Line(index, line) => (index, line),
        };
        if index == repeat.event {
            return repeat.meanwhile.contains(&line);
        }
        let writer = &self.game.script.events[index];
        let needs_no_turn = writer.background
            || writer.cause() == Some(&Cause::Enter)
            || self.facts.holds(Fact::IsCalled(index));
        repeat.yields_to_all || (repeat.yields && needs_no_turn)
    }
}

/// What a line does to variables. Only a footprint tells of locals.
fn changes(line: &LineSummary) -> impl Iterator<Item = (&Id, Change<'_>)> {
    let footprint = &line.footprint;
    let exact = footprint.effects().filter_map(|effect| match effect {
        Effect::Sets(name, value) => Some((name, Change::To(Some(value)))),
        Effect::Clears(name) => Some((name, Change::To(None))),
        Effect::Adds(name, step) => Some((name, Change::By(*step))),
        _ => None,
    });
    let plain = (footprint
        .plain_writes()
        .filter(|it| it.aspect == Aspect::Variable))
    .filter_map(|it| Some((it.subject.id()?, Change::Any)));
    let is_exact = line.origin == Origin::BuiltIn && footprint.is_declared();
    let mentioned = line.mentions().filter(move |_| !is_exact);
    exact
        .chain(plain)
        .chain(mentioned.filter_map(mentioned_change))
}

fn mentioned_change(mention: &Mention) -> Option<(&Id, Change<'_>)> {
    match mention {
        Mention::Sets(name, value) => Some((name, Change::To(Some(value)))),
        Mention::Clears(name) => Some((name, Change::To(None))),
        other => Some((other.written()?, Change::Any)),
    }
}

/// Whether the line lets time pass while the player is in no dialogue.
fn waits(line: &LineSummary) -> bool {
    line.role == Role::Action
        && (line.pauses || line.footprint.may_take_time())
        && !line.footprint.may_write(Aspect::Dialogue)
        && !starts_event(line)
}

/// Whether the line may end the game, or do what the lints cannot follow.
fn may_escape(line: &LineSummary) -> bool {
    let is_unknown = is_opaque(line) || (line.is_faulty && line.role == Role::Action);
    is_unknown || ends_game(line) || line.footprint.has_effect(&Effect::Proceeds)
}

/// Whether the line may fail its event once something is used up, as a payment does.
fn may_run_out(line: &LineSummary) -> bool {
    line.role == Role::Action
        && line.footprint.may_fail()
        && !only_writes_variable(line)
        && (line.footprint.parts_written())
            .any(|it| matches!(it.aspect, Aspect::Variable | Aspect::Place))
}

fn starts_event(line: &LineSummary) -> bool {
    line.footprint
        .effects()
        .any(|it| it.event_started().is_some())
}

fn lets_others_run(line: &LineSummary) -> bool {
    let is_step = matches!(line.role, Role::Action | Role::Option);
    is_step && (line.pauses || line.footprint.may_take_time() || changes_world(line))
}

/// Whether the line changes more than variables, which other events may answer at once.
fn changes_world(line: &LineSummary) -> bool {
    line.footprint
        .parts_written()
        .any(|it| it.aspect != Aspect::Variable)
}
