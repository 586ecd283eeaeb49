//! A page's list, with its filter and its selection.

use bevy::prelude::*;

use super::{
    line::{Ink, Line},
    pages::{Filter, Jump, Page},
};
use crate::ui::editor::Editor;

pub(super) struct Pane {
    page: Box<dyn Page>,
    pub input: Editor,
    filter: Filter,
    len: usize,
    selected: usize,
    /// The id of the selected row, which the selection follows as the list changes.
    chosen: Option<String>,
    /// The first row on the screen, and how many fit.
    first: usize,
    height: usize,
    /// The first line of the details on the screen.
    pub details_from: usize,
}

impl Pane {
    pub fn of<P: Page + Default>() -> Self {
        Self {
            page: Box::new(P::default()),
            input: default(),
            filter: default(),
            len: 0,
            selected: 0,
            chosen: None,
            first: 0,
            height: 1,
            details_from: 0,
        }
    }

    pub fn chosen(&self) -> Option<&str> {
        self.chosen.as_deref()
    }

    /// Selects the row with this id, whatever the filter was.
    pub fn show(&mut self, id: String) {
        self.input.replace(String::new());
        (self.filter, self.chosen, self.details_from) = (default(), Some(id), 0);
    }

    pub fn refresh(&mut self, world: &World) {
        let filter = Filter::new(self.input.line());
        if filter != self.filter {
            // Clearing the filter shows the selected row among the rest.
            self.chosen.take_if(|_| !filter.is_empty());
            (self.filter, self.selected, self.details_from) = (filter, 0, 0);
        }
        self.len = self.page.refresh(world, &self.filter);
        let is_chosen =
            |&row: &usize| row < self.len && Some(self.page.id(world, row)) == self.chosen();
        let found = [self.selected]
            .into_iter()
            .chain(0..self.len)
            .find(is_chosen);
        self.select(world, found.unwrap_or(self.selected));
    }

    fn select(&mut self, world: &World, row: usize) {
        self.selected = row.min(self.len.saturating_sub(1));
        self.chosen = (self.len > 0).then(|| self.page.id(world, self.selected).to_owned());
    }

    pub fn move_by(&mut self, world: &World, rows: isize) {
        self.refresh(world);
        self.select(world, self.selected.saturating_add_signed(rows));
        self.details_from = 0;
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// Selects the row that is this far down the screen, if there is one.
    pub fn pick(&mut self, world: &World, down: usize) {
        if down < self.height && self.first + down < self.len {
            self.move_by(world, (self.first + down) as isize - self.selected as isize);
        }
    }

    pub fn choose(&mut self, world: &mut World) -> Option<Jump> {
        self.refresh(world);
        (self.len > 0).then(|| self.page.choose(world, self.selected))?
    }

    /// The rows that fit, each with whether it is selected.
    pub fn rows(&mut self, world: &World, height: usize, columns: usize) -> Vec<(Line, bool)> {
        self.height = height.max(1);
        let earliest = (self.selected + 1).saturating_sub(self.height);
        let latest = self.selected.min(self.len.saturating_sub(self.height));
        self.first = self.first.clamp(earliest, latest);
        if self.len == 0 {
            let why = if self.filter.is_empty() {
                "None."
            } else {
                "Nothing matches."
            };
            return vec![(Line::new(Ink::Dim, why), false)];
        }
        let rows = (self.first..self.len).take(self.height);
        rows.map(|row| (self.page.line(world, row, columns), row == self.selected))
            .collect()
    }

    pub fn details(&self, world: &World) -> Vec<Line> {
        let details = (self.len > 0).then(|| self.page.details(world, self.selected));
        details.unwrap_or_default()
    }

    /// As in `3 of 120`.
    pub fn place(&self) -> String {
        format!("{} of {}", self.len.min(self.selected + 1), self.len)
    }

    pub fn hint(&self) -> &'static str {
        self.page.hint()
    }
}
