//! Takes commands that are not the parser's, such as `save NAME`, out of a line of several.
//!
//! It works on the text as typed, since the parser's words lose articles and punctuation.

use std::{mem, ops::Range};

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{
    Class, Conversation, Question, Scope, Vocabulary,
    conversation::{LONGEST_LINE, mark_activity, others_are_busy},
    scripts::{has_phrase_for, longest_phrase},
    splitting::first_command,
    words::{break_sign, is_gap},
};

/// The end of a line, which waits until the commands before it are done.
///
/// Like an intent that has yet to be offered, it is not saved, and it outlasts a load.
#[derive(Resource, Debug, Default)]
pub(crate) struct Deferred(String);

impl Deferred {
    /// Whether there is any text.
    pub fn is_set(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether it will go on without the player.
    pub(super) fn is_due(world: &World) -> bool {
        let question = &world.resource::<Conversation>().question;
        world.resource::<Self>().is_set() && !matches!(question, Some(Question::Which { .. }))
    }

    /// Replaces the text.
    pub fn set(world: &mut World, text: &str) {
        text.clone_into(&mut world.resource_mut::<Self>().0);
        mark_activity(world);
    }

    /// Takes the text, if all that came before it is done.
    pub fn take(world: &mut World) -> Option<String> {
        let state = world.resource::<Conversation>();
        if !Self::is_due(world)
            || state.has_queued()
            || state.held.is_some()
            || others_are_busy(world)
        {
            return None;
        }
        let text = mem::take(&mut world.resource_mut::<Self>().0);
        mark_activity(world);
        Some(text)
    }
}

/// Divides the line before the first command that `is_own` accepts, or after that command if the
/// line starts with it. A name or a script's phrase is never divided.
pub(super) fn divide_line<'a>(
    world: &World,
    line: &'a str,
    is_own: impl Fn(&str) -> bool,
) -> Option<(&'a str, &'a str)> {
    if line.chars().nth(LONGEST_LINE).is_some() {
        return None;
    }
    let scope = Scope::new(world);
    let vocabulary = scope.vocabulary;
    let pieces = pieces(vocabulary, line);
    let text = |piece: &Range<usize>| &line[piece.clone()];
    let first = pieces.first().filter(|it| text(it) != line.trim())?;
    if !is_own(text(first)) {
        let starts_command = |next: &Range<usize>| {
            is_own(text(next)) && is_last_command(&scope, &line[..next.end], text(next))
        };
        let pair = pieces.windows(2).find(|pair| starts_command(&pair[1]))?;
        return Some((&line[..pair[0].end], &line[pair[1].start..]));
    }
    let words = vocabulary.without_articles(&vocabulary.read_line(line));
    if !is_own(line) && longest_phrase(&scope, &words) > 0 {
        return None;
    }
    // The name of a save may hold "and", and one such as `../x` or `v1.2` is to be refused whole.
    let after_last = line.len()..line.len();
    let mut pairs = pieces.iter().zip(pieces[1..].iter().chain([&after_last]));
    let (last, next) = pairs.find(|(last, next)| {
        let (gap, own) = (&line[last.end..next.start], &line[first.start..next.end]);
        let is_then = |word: &str| vocabulary.is(Class::Then, &Id::new(word));
        let has_sign = gap.starts_with(|it| break_sign(it).is_some());
        let is_command =
            is_own(text(next)) || vocabulary.is_command(&vocabulary.read_line(text(next)));
        let is_clear = is_command || !is_own(own) || gap.split(is_gap).any(is_then);
        let ends_with_word = text(last).ends_with(|it: char| !is_gap(it) || it == '"');
        let is_spaced = gap.ends_with(char::is_whitespace);
        match has_sign {
            true => ends_with_word && (is_clear || is_spaced || next.is_empty()),
            false => is_clear && is_spaced,
        }
    })?;
    Some((&line[first.start..last.end], &line[next.start..]))
}

/// Whether `piece`, with which the line ends, is a command by itself and means nothing to the game.
fn is_last_command(scope: &Scope<'_>, line: &str, piece: &str) -> bool {
    let vocabulary = scope.vocabulary;
    let piece = vocabulary.without_articles(&vocabulary.read_line(piece));
    if piece.is_empty()
        || vocabulary.is_command(&piece)
        || !scope.named(&piece).is_empty()
        || has_phrase_for(scope, &piece)
    {
        return false;
    }
    let line = vocabulary.without_articles(&vocabulary.read_line(line));
    let mut rest = &line[..];
    while let Some(later) = rest.get(first_command(scope, rest, &|it| it == piece) + 1..) {
        rest = later;
    }
    rest == piece
}

/// The stretches of the line between its breaks, without spaces at their ends.
fn pieces(vocabulary: &Vocabulary, line: &str) -> Vec<Range<usize>> {
    let (mut breaks, mut at) = (Vec::new(), 0);
    for part in line.split_inclusive(is_gap) {
        let word = part.trim_end_matches(is_gap);
        let (word_end, end) = (at + word.len(), at + part.len());
        let is_link = |class| vocabulary.is(class, &Id::new(word));
        // A hyphen or an underscore makes the word part of a longer one.
        let is_joined = line[..at].ends_with(['-', '_']) || part.ends_with(['-', '_']);
        if !is_joined && (is_link(Class::And) || is_link(Class::Then)) {
            breaks.push(at..word_end);
        }
        if part.ends_with(|it| break_sign(it).is_some()) {
            breaks.push(word_end..end);
        }
        at = end;
    }
    let starts = [0].into_iter().chain(breaks.iter().map(|it| it.end));
    let ends = breaks.iter().map(|it| it.start).chain([line.len()]);
    let trimmed = starts.zip(ends).map(|(start, end)| {
        let text = &line[start..end];
        end - text.trim_start().len()..start + text.trim_end().len()
    });
    trimmed.filter(|it| !it.is_empty()).collect()
}
