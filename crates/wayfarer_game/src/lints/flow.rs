//! `kept-lock` and `uncalled-event`.

use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Cause, Effect, Test},
};
use wayfarer_events::summary::{EventSummary, LineSummary, Mention, Origin, Role};

use super::{Report, Survey, ends_game, facts::Facts};

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    for (index, event) in game.script.events.iter().enumerate() {
        if !game.whereabouts.is_live(index) {
            let message = format!("nothing that can run calls the event `{}`", event.key);
            let warning = Diagnostic::warning("uncalled-event", event.place.clone(), message);
            let warning =
                warning.with_help("its trigger is `Called`, so it never starts by itself");
            report.push(warning.with_help("if Rust starts it, declare that with `add_mentions`"));
        }
    }
    if game.script.lines().any(|(_, line)| keeps_lock(line)) {
        check_locks(game, report);
    }
}

/// A way in which a kept lock may come to be released, though the player can do nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Release<'a> {
    /// By running this event.
    Running(usize),
    /// By an event that called this one, once that goes on.
    After(usize),
    /// By waiting in this room; or, with none, in some room.
    Staying(Option<&'a Id>),
    /// By coming into this room; or, with none, into some room.
    Arriving(Option<&'a Id>),
    /// By waiting in any room.
    StayingAnywhere,
    /// By coming into any room.
    ArrivingAnywhere,
    /// By a turn of the world.
    Turn,
}

fn check_locks(game: &Survey<'_>, report: &mut Report<'_>) {
    let (events, whereabouts) = (&game.script.events, &game.whereabouts);
    // A misspelt action may be the missing unlock.
    let is_misspelt =
        |line: &LineSummary| line.role == Role::Action && line.origin == Origin::Unknown;
    if (game.script.mentions_outside_events()).any(|it| matches!(it, Mention::Unlocks))
        || game.script.lines().any(|(_, line)| is_misspelt(line))
    {
        return;
    }
    let mut facts = Facts::default();
    for (index, event) in events.iter().enumerate() {
        // An unlock before the event's own lock leaves the player no better off.
        let last_lock = (event.lines.iter()).rposition(|it| keeps_lock(it) && !it.in_block);
        for line in &event.lines[last_lock.unwrap_or(0)..] {
            for needs in releases(game, line) {
                facts.rule(needs, Release::Running(index));
            }
        }
        for callee in event.lines.iter().flat_map(|it| whereabouts.started_by(it)) {
            facts.rule([Release::Running(index)], Release::After(callee));
            facts.rule([Release::After(index)], Release::After(callee));
        }
        let (running, room) = ([Release::Running(index)], event.key.room.as_ref());
        let (here, somewhere, anywhere) = match event.cause() {
            Some(Cause::Enter) => (
                Release::Arriving(room),
                Release::Arriving(None),
                Release::ArrivingAnywhere,
            ),
            Some(Cause::Turn) => {
                facts.rule(running, Release::Turn);
                continue;
            }
            _ if needs_player(event) => continue,
            _ => (
                Release::Staying(room),
                Release::Staying(None),
                Release::StayingAnywhere,
            ),
        };
        facts.rule(running, somewhere);
        facts.rule(running, room.map_or(anywhere, |_| here));
    }

    for (index, event) in events.iter().enumerate() {
        let Some(at) = event.lines.iter().rposition(keeps_lock) else {
            continue;
        };
        if event.lines.iter().any(|it| ends_game(it) && !it.in_block) {
            continue;
        }
        // Another `Enter` event of the same arrival may be yet to run.
        let arrives = matches!(event.cause(), Some(Cause::Enter | Cause::Called));
        let rooms = whereabouts.at_end(index).known();
        let rooms = rooms.map_or(vec![None], |it| it.iter().copied().map(Some).collect());
        let waits =
            (rooms.into_iter()).flat_map(|room| ways_in(room).take(if arrives { 4 } else { 2 }));
        // An unlock in another branch of the same block is taken on trust.
        let from = if event.lines[at].in_block { 0 } else { at };
        let own = event.lines[from..].iter().flat_map(|it| releases(game, it));
        let turn = passes_turn(event).then_some(Release::Turn);
        let mut ways = own.chain(waits.chain(turn).chain([Release::After(index)]).map(Some));
        if !ways.any(|way| way.is_none_or(|way| facts.holds(way))) {
            let message = format!(
                "the event `{}` keeps a lock that nothing releases",
                event.key
            );
            let help = "no event that can start while the player is locked runs `unlock_controls`";
            let place = event.lines[at].place_of_params(0..1);
            report.push(Diagnostic::warning("kept-lock", place, message).with_help(help));
        }
    }
}

/// The ways of being released in a room: first the two that need no arrival.
fn ways_in(room: Option<&Id>) -> impl Iterator<Item = Release<'_>> {
    use Release::*;
    [
        Staying(room),
        StayingAnywhere,
        Arriving(room),
        ArrivingAnywhere,
    ]
    .into_iter()
}

/// Each way in which the line may lead to a release, with what that depends on.
fn releases<'a>(game: &Survey<'a>, line: &'a LineSummary) -> Vec<Option<Release<'a>>> {
    let callees = game.whereabouts.started_by(line);
    let mut ways: Vec<_> = callees.map(|it| Some(Release::Running(it))).collect();
    for mention in line.mentions() {
        match mention {
            Mention::Unlocks => ways.push(None),
            Mention::Teleports(to, _) => ways.extend(ways_in(Some(to)).map(Some)),
            _ => {}
        }
    }
    // Once the game is over, the player has no need of the controls.
    if ends_game(line) {
        ways.push(None);
    }
    ways
}

/// A typed command's turn passes as its event ends.
fn passes_turn(event: &EventSummary) -> bool {
    matches!(event.cause(), Some(Cause::Command(_)))
        || event
            .lines
            .iter()
            .any(|it| it.footprint.has_effect(&Effect::PassesTurn))
}

fn keeps_lock(line: &LineSummary) -> bool {
    line.mentions().any(|it| matches!(it, Mention::KeepsLock))
}

/// Whether the event cannot start by itself while the controls are locked.
fn needs_player(event: &EventSummary) -> bool {
    let is_asked =
        |cause: &Cause| cause.takes_input() || matches!(cause, Cause::Step(_) | Cause::Called);
    event.cause().is_some_and(is_asked)
        || (event.required_tests()).any(|test| matches!(test, Test::Pressed | Test::PlayerFree))
}
