//! Coloured text that is measured in letters.

use std::{fmt::Display, iter};

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Severity};

/// More of one piece of text is of no use on the screen.
const LONGEST: usize = 2000;

/// The overlay has its own colours, so that it reads alike over any theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ink {
    Dim,
    Plain,
    Name,
    Bad,
    Good,
    Busy,
    /// Dark on light: the caret and the open tab.
    Marked,
}

impl Ink {
    pub fn colour(self) -> Color {
        match self {
            Self::Dim => Color::srgb_u8(0x93, 0x9a, 0xad),
            Self::Plain => Color::srgb_u8(0xe4, 0xe6, 0xec),
            Self::Name => Color::srgb_u8(0x8a, 0xc8, 0xff),
            Self::Bad => Color::srgb_u8(0xff, 0x8a, 0x80),
            Self::Good => Color::srgb_u8(0x8f, 0xe0, 0x9a),
            Self::Busy => Color::srgb_u8(0xff, 0xd0, 0x66),
            Self::Marked => Color::srgb_u8(0x10, 0x12, 0x1a),
        }
    }

    pub fn of(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            _ => Self::Busy,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Line(Vec<(Ink, char)>);

impl Line {
    pub fn new(ink: Ink, text: impl Display) -> Self {
        Self::default().and(ink, text)
    }

    pub fn and(mut self, ink: Ink, text: impl Display) -> Self {
        let text = text.to_string();
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        let letters = text.chars().take(LONGEST).map(printable);
        self.0.extend(letters.map(|letter| (ink, letter)));
        self
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Cut short, if it is longer than `columns`.
    pub fn fitted(mut self, columns: usize) -> Self {
        if self.len() > columns {
            self.0.truncate(columns.saturating_sub(1));
            self = self.and(Ink::Dim, '…');
        }
        self
    }

    /// Cut short or filled out to end in a space at `column`.
    pub fn up_to(self, column: usize) -> Self {
        let mut line = self.fitted(column.saturating_sub(1));
        line.0.resize(column, (Ink::Dim, ' '));
        line
    }

    /// Broken at spaces where it can be, with the later lines indented.
    pub fn wrapped(mut self, columns: usize) -> Vec<Self> {
        const INDENT: usize = 4;

        let columns = columns.max(2 * INDENT + 2);
        let mut lines = Vec::new();
        while self.len() > columns {
            let space = self.0[..=columns].iter().rposition(|it| it.1 == ' ');
            let end = space.filter(|&at| at > columns / 2).unwrap_or(columns);
            let rest = self.0.split_off(end).into_iter();
            let indent = iter::repeat_n((Ink::Dim, ' '), INDENT);
            lines.push(self);
            self = Self(indent.chain(rest.skip_while(|it| it.1 == ' ')).collect());
        }
        lines.push(self);
        lines
    }

    /// Its stretches of one ink.
    pub fn spans(&self) -> impl Iterator<Item = (Ink, String)> {
        let stretches = self.0.chunk_by(|a, b| a.0 == b.0);
        stretches.map(|stretch| (stretch[0].0, stretch.iter().map(|it| it.1).collect()))
    }

    /// A problem, with the fault coloured in its line, since marks under it would not wrap with it.
    pub fn of_problem(problem: &Diagnostic) -> Vec<Self> {
        let ink = Ink::of(problem.severity);
        let rendered = problem.render(false);
        let mut lines = Vec::from_iter(rendered.lines().next().map(|it| Self::new(ink, it)));
        let mut quoted = rendered
            .lines()
            .skip(1)
            .filter_map(|it| it.split_once(" | "));
        if let (Some((_, source)), Some((_, marks))) = (quoted.next(), quoted.next()) {
            let inks = (marks.chars().map(|mark| mark == '^')).chain(iter::repeat(false));
            let inks = inks.map(|is_fault| if is_fault { ink } else { Ink::Plain });
            let letters = inks.zip(source.chars()).skip_while(|it| it.1 == ' ');
            let mut line = Self::new(Ink::Dim, "  | ");
            line.0.extend(letters);
            lines.push(line);
        }
        let help = problem.help.iter();
        lines.extend(help.map(|help| Self::new(Ink::Good, format_args!("  {help}"))));
        lines
    }
}
