//! `after-ending`: winning or losing does not stop the event, as an author may think it does.

use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Effect},
};
use wayfarer_events::summary::{Block, BlockKind, EventSummary, LineSummary, Origin, Role};

use super::{Report, Survey, ends_game, only_waits, only_writes_variable};
use crate::maps::mentions::OnMap;

/// How many lines after an ending are looked at, which keeps the work for each bounded.
const MOST_LINES: usize = 200;

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let events = &game.script.events;
    // A game's own word may well end the game only sometimes, as may one that plays out, like a battle.
    let surely_ends = |line: &LineSummary| {
        line.origin == Origin::BuiltIn && ends_game(line) && !line.footprint.may_take_time()
    };
    let always_ends: Vec<_> = (events.iter())
        .map(|event| {
            let mut lines = event.lines.iter().take_while(|it| !stops_event(it));
            event.lines_of(Role::Condition).next().is_none()
                && lines.any(|it| surely_ends(it) && !it.in_block)
        })
        .collect();
    for event in events {
        for (at, line) in event.lines.iter().enumerate() {
            let calls = line
                .footprint
                .effects()
                .any(|it| matches!(it, Effect::Calls(_)));
            let calls_ending = calls && game.whereabouts.started_by(line).any(|it| always_ends[it]);
            if !surely_ends(line) && !calls_ending {
                continue;
            }
            if let Some(sequel) = sequel(event, at) {
                let message = format!("the event `{}` goes on after this ends the game", event.key);
                let warning = Diagnostic::warning("after-ending", line.place().clone(), message)
                    .with_help(sequel)
                    .with_help("end the game last, or follow this with `return`");
                report.push(warning);
            }
        }
    }
}

/// Says what is sure to happen after the line at `ending`, if that is more than a staged ending.
fn sequel(event: &EventSummary, ending: usize) -> Option<String> {
    let mut around = event.blocks_around(&event.lines[ending]).peekable();
    let mut level = event.lines[ending].block;
    // The block that has last been left. What follows it also runs when the game has not ended.
    let mut left: Option<&Block> = None;
    for at in (ending + 1..).take(MOST_LINES) {
        while let Some(block) = around.next_if(|it| at >= it.lines.end) {
            if block.kind == BlockKind::Loop {
                return block
                    .tests
                    .is_empty()
                    .then(|| "the `while` around it then repeats".into());
            }
            (level, left) = (block.parent, Some(block));
        }
        let line = event.lines.get(at)?;
        let is_in_step = line.block == level;
        if stops_event(line) || line.footprint.has_effect(&Effect::Breaks) {
            // One in another branch of the same block is taken on trust.
            return None;
        }
        let runs = match (line.role, left) {
            (Role::Action | Role::Option, None) => is_in_step,
            (Role::Action, Some(_)) => is_in_step && !only_writes_variable(line),
            (Role::Option, Some(block)) => is_in_step && block.kind != BlockKind::Option,
            _ => false,
        };
        if runs && !is_staging(line) {
            return Some(format!(
                "`{}` still runs, at {}",
                line.text().trim(),
                line.place()
            ));
        }
    }
    None
}

fn stops_event(line: &LineSummary) -> bool {
    (line.footprint.effects()).any(|it| matches!(it, Effect::Returns | Effect::Cancels(_)))
}

/// Whether the line may only be there to present the ending: a fade, music, or a call of the credits.
fn is_staging(line: &LineSummary) -> bool {
    const STAGE: [Aspect; 4] = [
        Aspect::Screen,
        Aspect::Music,
        Aspect::Controls,
        Aspect::Events,
    ];

    let written = || line.footprint.parts_written().map(|it| it.aspect);
    let plays = (line.mentions()).any(|it| matches!(it.other(), Some(OnMap::Shows(..))));
    !line.footprint.is_declared()
        || only_waits(line)
        || ((plays || written().next().is_some()) && written().all(|it| STAGE.contains(&it)))
}
