//! Keeps lines as they were typed, since the parser's words lose letter case, articles and signs.

use std::{collections::VecDeque, ops::Range};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::Id;

use super::{
    Class, Vocabulary, spell,
    words::{break_sign, is_gap},
};
use crate::progress::is_default;

const QUOTES: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»'];

/// The text of the lines that the [`Conversation`](super::Conversation) has as words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Typed {
    #[serde(skip_serializing_if = "is_default")]
    pub later_lines: VecDeque<String>,
    /// What is left of the line that is being carried out.
    #[serde(skip_serializing_if = "is_default")]
    line: String,
    /// The latest command. It is empty if its words say as much.
    #[serde(skip_serializing_if = "is_default")]
    pub command: String,
}

impl Typed {
    /// Starts on the next line. If that is an answer, the rest of the last line follows it.
    pub fn next_line(&mut self, is_answer: bool) {
        let next = self.later_lines.pop_front().unwrap_or_default();
        self.line = match is_answer && !self.line.is_empty() {
            true => format!("{next}. {}", self.line),
            false => next,
        };
    }

    /// Takes the text of the command with these words from the start of the line.
    pub fn take_command(&mut self, vocabulary: &Vocabulary, words: &[Id]) -> String {
        let mut left = words.iter().filter(|it| !vocabulary.is_filler(it)).count();
        let (mut end, mut after_last) = (self.line.len(), 0);
        for (bytes, word) in located_words(&self.line) {
            let follows_break = self.line[after_last..bytes.start].contains(is_break_sign);
            if left == 0 && (follows_break || !vocabulary.is(Class::Article, &word)) {
                end = bytes.start;
                break;
            }
            left = left.saturating_sub(usize::from(!vocabulary.is_filler(&word)));
            after_last = bytes.end;
        }
        let text: String = self.line.drain(..end).collect();
        match text == words.join(" ") {
            true => String::new(),
            false => text,
        }
    }

    /// How the player wrote the words in `span` of the latest command.
    pub fn text_of(&self, world: &World, words: &[Id], span: Range<usize>) -> String {
        let found = self.find(world.resource(), words, span.clone());
        found.map_or_else(|| spell(world, &words[span]), Into::into)
    }

    fn find(&self, vocabulary: &Vocabulary, words: &[Id], span: Range<usize>) -> Option<&str> {
        let text = &self.command;
        let located = located_words(text);
        let positions = (0..located.len()).filter(|&at| !vocabulary.is_filler(&located[at].1));
        let positions: Vec<_> = positions.collect();
        let wanted = vocabulary.plain(&words[span.clone()]);
        let is_wanted = |run: &&[usize]| {
            let mut pairs = run.iter().zip(&wanted);
            pairs.all(|(&at, word)| located[at].1 == word.trim_start_matches('-'))
        };
        // The command may have the same words earlier, as "shout shout" has.
        let so_far = vocabulary.plain(&words[..span.end]);
        let runs = so_far.windows(wanted.len().max(1));
        let earlier = runs.filter(|it| **it == wanted).count().checked_sub(1)?;
        let run = (positions.windows(wanted.len()).filter(is_wanted)).nth(earlier)?;

        let is_article = |it: &&(_, Id)| vocabulary.is(Class::Article, &it.1);
        let (mut first, mut last) = (*run.first()?, *run.last()?);
        first -= located[..first].iter().rev().take_while(is_article).count();
        if span.end == words.len() {
            last += located[last + 1..].iter().take_while(is_article).count();
        }
        // Signs that touch the words belong to them, unless they touch another word too.
        let is_sign = |it: char| is_gap(it) && !it.is_whitespace();
        let (start, end) = (located[first].0.start, located[last].0.end);
        let before = text[..start].trim_end_matches(is_sign);
        let after = text[end..].trim_start_matches(is_sign);
        let is_apart = |next: Option<char>| next.is_none_or(char::is_whitespace);
        let start = match is_apart(before.chars().next_back()) {
            true => before.len(),
            false => start,
        };
        let end = match is_apart(after.chars().next()) {
            true => text.len() - after.len(),
            false => end,
        };
        let text = text[start..end].trim_end_matches(is_break_sign);
        let quoted = (text.strip_prefix(QUOTES)).and_then(|it| it.strip_suffix(QUOTES));
        Some(quoted.map_or(text, |it| it.trim_end_matches(is_break_sign)))
    }
}

fn is_break_sign(sign: char) -> bool {
    break_sign(sign).is_some()
}

/// The words of `text`, each with its bytes.
fn located_words(text: &str) -> Vec<(Range<usize>, Id)> {
    let (mut words, mut start) = (Vec::new(), 0);
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        if !word.is_empty() {
            words.push((start..start + word.len(), Id::new(word)));
        }
        start += piece.len();
    }
    words
}
