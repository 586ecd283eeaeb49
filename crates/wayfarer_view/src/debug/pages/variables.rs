//! Every variable that is set or that a script mentions, and the lines that do.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_events::Value;

use super::{Filter, Jump, Page};
use crate::debug::{
    index::{Index, summaries},
    journal::Journal,
    line::{Ink, Line},
};

/// How long a variable is marked after it has changed.
const FRESH: Duration = Duration::from_secs(3);
const MOST_USES: usize = 50;

#[derive(Default)]
pub(in crate::debug) struct Variables {
    rows: Vec<Id>,
    made_for: Option<(u64, u64, Filter)>,
}

fn value<'a>(world: &'a World, name: &Id) -> Option<&'a Value> {
    world
        .get_resource::<wayfarer_events::Variables>()?
        .get(name)
}

/// Adds a variable's value, written so that its type shows.
pub(super) fn with_value(line: Line, world: &World, name: &Id) -> Line {
    match value(world, name) {
        None => line.and(Ink::Dim, "unset"),
        Some(Value::Text(text)) => line.and(Ink::Name, format_args!("{text:?}")),
        Some(Value::Decimal(number)) => line.and(Ink::Name, format_args!("{number:?}")),
        Some(value) => line.and(Ink::Name, value),
    }
}

impl Page for Variables {
    fn refresh(&mut self, world: &World, filter: &Filter) -> usize {
        let (index, journal) = (world.resource::<Index>(), world.resource::<Journal>());
        let wanted = Some((index.edition, journal.edition, filter.clone()));
        if self.made_for != wanted {
            self.made_for = wanted;
            let variables = world.get_resource::<wayfarer_events::Variables>();
            let set = variables
                .iter()
                .flat_map(|it| it.iter().map(|(name, _)| name));
            self.rows = set.filter(|name| filter.passes(name)).cloned().collect();
            self.rows.sort_unstable();
            let is_unset = |name: &&Id| filter.passes(name) && value(world, name).is_none();
            self.rows
                .extend(index.variables.keys().filter(is_unset).cloned());
        }
        self.rows.len()
    }

    fn id<'a>(&'a self, _: &'a World, row: usize) -> &'a str {
        &self.rows[row]
    }

    fn line(&self, world: &World, row: usize, columns: usize) -> Line {
        let (name, now) = (&self.rows[row], world.resource::<Time<Real>>().elapsed());
        let ink = match world.resource::<Journal>().changed_at(name) {
            Some(then) if now - then < FRESH => Ink::Busy,
            _ => Ink::Plain,
        };
        with_value(Line::new(ink, name).up_to(columns * 3 / 5), world, name)
    }

    fn details(&self, world: &World, row: usize) -> Vec<Line> {
        let name = &self.rows[row];
        let mut lines = vec![with_value(
            Line::new(Ink::Plain, format_args!("{name}: ")),
            world,
            name,
        )];
        let uses = world.resource::<Index>().variables.get(name);
        for (writes, verb) in [(true, "Written"), (false, "Read")] {
            let uses = uses.into_iter().flatten().filter(|it| it.writes == writes);
            let heading = match uses.clone().count() {
                0 => format!("{verb} by no line"),
                1 => format!("{verb} by 1 line"),
                count @ ..=MOST_USES => format!("{verb} by {count} lines"),
                count => format!("{verb} by {count} lines, of which the first {MOST_USES}"),
            };
            lines.push(Line::new(Ink::Dim, heading));
            lines.extend(uses.take(MOST_USES).map(|it| {
                let event = &summaries(world)[it.event];
                let line = Line::new(Ink::Name, format_args!("  {}: ", event.key));
                line.and(Ink::Plain, event.lines[it.line].text())
            }));
        }
        lines
    }

    fn choose(&self, _: &mut World, row: usize) -> Option<Jump> {
        let name = self.rows[row].replace(',', "\\,");
        Some(Jump::Console(format!("set_variable {name},")))
    }

    fn hint(&self) -> &'static str {
        "set"
    }
}
