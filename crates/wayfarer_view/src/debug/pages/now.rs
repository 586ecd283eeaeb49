//! The events under way, those that wait for their turn, and what has just happened.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_events::{EndReason, EventEngine, EventKey, RunningEvent};

use super::{Filter, Jump, Page, variables::with_value};
use crate::debug::{
    index::address,
    journal::{Journal, News},
    line::{Ink, Line},
};

#[derive(Default)]
pub(in crate::debug) struct Now {
    /// Each with its id.
    rows: Vec<(String, Row)>,
}

enum Row {
    Running(RunningEvent),
    Queued(EventKey),
    Lately(News, Duration),
}

impl Page for Now {
    fn refresh(&mut self, world: &World, filter: &Filter) -> usize {
        let engine = world.get_resource::<EventEngine>();
        let mut running: Vec<_> = engine.iter().flat_map(|it| it.running()).collect();
        running.sort_by_key(|event| event.background);
        let queued = engine.iter().flat_map(|it| it.queued()).cloned();
        let news = world.resource::<Journal>().news.iter().cloned();
        let rows = (running.into_iter().map(Row::Running))
            .chain(queued.map(Row::Queued))
            .chain(news.map(|(news, time)| Row::Lately(news, time)));
        let named = rows.map(|row| match &row {
            Row::Running(RunningEvent { event, .. })
            | Row::Queued(event)
            | Row::Lately(News::Ended(event, _), _) => (address(event), row),
            Row::Lately(News::Changed(name), _) => (name.to_string(), row),
        });
        self.rows = named.filter(|(id, _)| filter.passes(id)).collect();
        self.rows.len()
    }

    fn id<'a>(&'a self, _: &'a World, row: usize) -> &'a str {
        &self.rows[row].0
    }

    fn line(&self, world: &World, row: usize, _: usize) -> Line {
        let named = |ink, standing: &str, event: &EventKey| {
            Line::new(ink, standing).up_to(8).and(Ink::Plain, event)
        };
        match &self.rows[row].1 {
            Row::Running(running) => {
                let standing = if running.background {
                    "behind"
                } else {
                    "running"
                };
                let line = Line::new(Ink::Busy, standing).up_to(8);
                let line = line.and(Ink::Plain, &running.event.name);
                let line = (running.locals.iter()).fold(line, |line, (name, value)| {
                    line.and(Ink::Dim, format_args!(" {name}={value}"))
                });
                (running.lines.iter()).fold(line, |line, (text, _)| {
                    line.and(Ink::Dim, " » ").and(Ink::Name, text)
                })
            }
            Row::Queued(event) => named(Ink::Good, "queued", event),
            Row::Lately(news, then) => {
                let seconds = (world.resource::<Time<Real>>().elapsed() - *then).as_secs();
                let ago = match seconds {
                    0 => "now".into(),
                    1..60 => format!("{seconds}s ago"),
                    _ => format!("{}m ago", seconds / 60),
                };
                match news {
                    News::Ended(event, ending) => {
                        let (ink, how) = ended(*ending);
                        named(Ink::Dim, &ago, event).and(ink, format_args!(" {how}"))
                    }
                    News::Changed(name) => {
                        let line = Line::new(Ink::Dim, ago).up_to(8).and(Ink::Plain, name);
                        with_value(line.and(Ink::Dim, " = "), world, name)
                    }
                }
            }
        }
    }

    fn details(&self, world: &World, row: usize) -> Vec<Line> {
        let Row::Running(running) = &self.rows[row].1 else {
            return vec![self.line(world, row, 0)];
        };
        let side = if running.background {
            "background"
        } else {
            "foreground"
        };
        let heading = format!("`{}` runs in the {side}, and waits at", running.event);
        let lines = running.lines.iter().flat_map(|(text, place)| {
            [
                Line::new(Ink::Name, format_args!("  {text}")),
                Line::new(Ink::Dim, format_args!("    {place}")),
            ]
        });
        [Line::new(Ink::Busy, heading)]
            .into_iter()
            .chain(lines)
            .collect()
    }

    fn choose(&self, _: &mut World, row: usize) -> Option<Jump> {
        Some(match &self.rows[row] {
            (name, Row::Lately(News::Changed(_), _)) => Jump::Variable(name.clone()),
            (address, _) => Jump::Event(address.clone()),
        })
    }

    fn hint(&self) -> &'static str {
        "look up"
    }
}

pub(in crate::debug) fn ended(ending: EndReason) -> (Ink, &'static str) {
    match ending {
        EndReason::Finished => (Ink::Dim, "finished"),
        EndReason::Failed => (Ink::Bad, "failed"),
        EndReason::RoomLeft => (Ink::Busy, "was cut short by a change of room"),
        EndReason::Unloaded => (Ink::Busy, "was cut short by an edit or a load"),
        _ => (Ink::Busy, "was cancelled"),
    }
}
