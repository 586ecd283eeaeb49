//! A word is an [`Id`]. Those that start with a sign cannot be typed, and are the parser's own.

use bevy::prelude::*;
use wayfarer_core::Id;

use super::Vocabulary;
use crate::{Thing, rules, wording::direction_name};

/// A comma or "and", which may join either nouns or commands.
pub(super) const COMMA: &str = ",";
/// A full stop or "then".
pub(super) const STOP: &str = ".";

/// The break that a sign is read as.
pub(super) fn break_sign(sign: char) -> Option<&'static str> {
    match sign {
        ',' => Some(COMMA),
        '.' | ';' | '!' | '?' | '\n' => Some(STOP),
        _ => None,
    }
}

/// Whether the character stands between words.
pub(super) fn is_gap(c: char) -> bool {
    let is_typographic = matches!(
        c,
        '\u{2000}'..='\u{206F}' | '\u{FEFF}' | '«' | '»' | '¿' | '¡'
    );
    c.is_whitespace() || c.is_control() || c.is_ascii_punctuation() || is_typographic
}

pub(super) fn is_break(word: &Id) -> bool {
    *word == COMMA || *word == STOP
}

/// The word that names exactly this thing.
pub(super) fn thing_word(id: &Id) -> Id {
    format!("#{id}").into()
}

pub(super) fn as_thing(word: &Id) -> Option<&str> {
    word.strip_prefix('#')
}

/// The word that names this direction in any language.
pub(super) fn direction_word(id: &Id) -> Id {
    format!("@{id}").into()
}

pub(super) fn as_direction(word: &Id) -> Option<&str> {
    word.strip_prefix('@')
}

/// The words of `text`, and whatever `sign` makes of the characters between them.
pub(super) fn tokens(text: &str, sign: fn(char) -> Option<&'static str>) -> Vec<Id> {
    let (mut tokens, mut after_minus) = (Vec::new(), false);
    for piece in text.split_inclusive(is_gap) {
        let gap = piece.chars().next_back().filter(|&last| is_gap(last));
        let word = piece.trim_end_matches(is_gap);
        // A number keeps its sign, or "walk to -1,2" would go to 1,2.
        if after_minus && word.parse::<u64>().is_ok() {
            tokens.push(format!("-{word}").into());
        } else if !word.is_empty() {
            tokens.push(Id::new(word));
        }
        after_minus = piece == "-";
        tokens.extend(gap.and_then(sign).map(Id::new));
    }
    tokens
}

pub(crate) fn split_words(text: &str) -> Vec<Id> {
    tokens(text, |_| None)
}

/// Words as the player would write them.
pub(crate) fn spell(world: &World, words: &[Id]) -> String {
    if let Some(name) = name_with_breaks(world, words) {
        return name.to_lowercase();
    }
    let spell_one = |word: &Id| {
        let thing = as_thing(word).map(|id| {
            let thing = rules::thing(world, id).and_then(|thing| world.get::<Thing>(thing));
            thing.map_or(id, Thing::name).to_owned()
        });
        let direction = || as_direction(word).map(|id| direction_name(world, &id.into()));
        thing.or_else(direction).unwrap_or_else(|| word.to_string())
    };
    let spelled: Vec<_> = words.iter().map(spell_one).collect();
    spelled.join(" ").replace(" ,", ",").replace(" .", ".")
}

/// The name that is read as these words, if they have a break. Only it knows "and" from a comma.
pub(super) fn name_with_breaks<'w>(world: &'w World, words: &[Id]) -> Option<&'w str> {
    if !words.iter().any(is_break) {
        return None;
    }
    let vocabulary = world.resource::<Vocabulary>();
    let words = words.strip_prefix(&[STOP.into()]).unwrap_or(words);
    let things = vocabulary.things_called(world, &vocabulary.plain(words));
    let things = things.iter().filter_map(|&it| world.get::<Thing>(it));
    let mut names = things.flat_map(Thing::written_names);
    names.find(|name| vocabulary.without_articles(&vocabulary.read_line(name)) == words)
}
