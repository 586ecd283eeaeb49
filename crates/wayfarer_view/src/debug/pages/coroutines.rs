//! Every coroutine, and what it waits for.

use bevy::prelude::*;
use wayfarer_coroutine::CoroutineInfo;

use super::{Filter, Jump, Page};
use crate::debug::line::{Ink, Line};

#[derive(Default)]
pub(in crate::debug) struct Coroutines {
    /// Each with its name.
    rows: Vec<(String, CoroutineInfo)>,
}

fn waits(coroutine: &CoroutineInfo) -> String {
    let waits: Vec<_> = coroutine
        .waiting_for
        .iter()
        .map(|it| it.to_string())
        .collect();
    let paused = coroutine.control.is_paused().then_some("paused; ");
    paused.unwrap_or_default().to_owned() + &waits.join(", ")
}

impl Page for Coroutines {
    fn refresh(&mut self, world: &World, filter: &Filter) -> usize {
        let coroutines = world.get_resource::<wayfarer_coroutine::Coroutines>();
        let all = coroutines.into_iter().flat_map(|it| it.list());
        let passing = all.filter(|it| filter.passes_with(|| it.to_string()));
        self.rows = passing.map(|it| (it.control.name(), it)).collect();
        self.rows.len()
    }

    fn id<'a>(&'a self, _: &'a World, row: usize) -> &'a str {
        &self.rows[row].0
    }

    fn line(&self, _: &World, row: usize, columns: usize) -> Line {
        let (name, coroutine) = &self.rows[row];
        let ink = if coroutine.control.is_paused() {
            Ink::Dim
        } else {
            Ink::Name
        };
        Line::new(Ink::Plain, name)
            .up_to(columns / 2)
            .and(ink, waits(coroutine))
    }

    fn details(&self, world: &World, row: usize) -> Vec<Line> {
        let coroutine = &self.rows[row].1;
        let owner = coroutine.owner.and_then(|owner| world.get::<Name>(owner));
        let owner = owner.map(|name| Line::new(Ink::Dim, format_args!("Its owner is \"{name}\"")));
        [Line::new(Ink::Plain, coroutine)]
            .into_iter()
            .chain(owner)
            .collect()
    }

    fn choose(&self, _: &mut World, row: usize) -> Option<Jump> {
        match &self.rows[row].1.control {
            control if control.is_paused() => control.resume(),
            control => control.pause(),
        }
        None
    }

    fn hint(&self) -> &'static str {
        "pause or resume"
    }
}
