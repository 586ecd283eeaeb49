//! Finds where one command of a line ends and the next begins.

use std::cell::LazyCell;

use wayfarer_core::{Id, internal::unaccented};

use super::{
    Class, Scope, scripts,
    vocabulary::Joint,
    words::{COMMA, is_break},
};
use crate::verbs::Verbs;

/// How many words of a line its first command has.
///
/// `is_extra_command` accepts commands that the parser does not know.
pub(super) fn first_command(
    scope: &Scope<'_>,
    line: &[Id],
    is_extra_command: &dyn Fn(&[Id]) -> bool,
) -> usize {
    let words = scope.vocabulary.without_articles(line);
    let length = length_without_articles(scope, &words, is_extra_command);
    let breaks_kept = words[..length].iter().filter(|it| is_break(it)).count();
    let mut breaks = (0..line.len()).filter(|&at| is_break(&line[at]));
    breaks.nth(breaks_kept).unwrap_or(line.len())
}

fn length_without_articles(
    scope: &Scope<'_>,
    line: &[Id],
    is_extra_command: &dyn Fn(&[Id]) -> bool,
) -> usize {
    let vocabulary = scope.vocabulary;
    let mut pieces = line.split(is_break);
    let mut length = pieces.next().map_or(0, <[Id]>::len);
    let head = LazyCell::new(move || vocabulary.readings(&line[..length]));
    let phrase_length = LazyCell::new(|| scripts::longest_phrase(scope, line));
    for next in pieces {
        let ([.., last], [first, ..]) = (&line[..length], next) else {
            break;
        };
        let joined = &line[..length + 1 + next.len()];
        let is_comma = line[length] == COMMA;
        let is_number = |word: &Id| word.parse::<i64>().is_ok();
        let are_numbers = is_number(last) && is_number(first);
        // As in "3,4 benutzen", where the verb comes last.
        let is_pair_before_verb = || {
            are_numbers
                && is_comma
                && head.first().is_none_or(|it| !it.unfinished.is_empty())
                && vocabulary.is_command(joined)
        };
        let continues_list = || match head.first() {
            // What the parser does not know may be a script's phrase, commas and all.
            None => !scripts::phrase_ends_at(scope, line, length),
            Some(reading) => {
                let verb = scope.world.resource::<Verbs>().get(&reading.verb);
                verb.is_some_and(|verb| verb.many) && may_be_noun(scope, next)
            }
        };
        let continues_command = || {
            // As in "walk to 3,4" and "dial 1.5".
            let is_pair = are_numbers && next.len() == 1;
            !vocabulary.is_command(next)
                && !is_extra_command(next)
                && (is_pair
                    || scope.has_in_a_row(last, first)
                    || (is_comma && continues_list() && !is_phrase(scope, next)))
        };
        if !(joined.len() <= *phrase_length
            || is_pair_before_verb()
            || continues_command()
            || is_part_of_name(scope, joined, length))
        {
            break;
        }
        length = joined.len();
    }
    length
}

/// Whether the words are a command to a script, and no name of a thing.
fn is_phrase(scope: &Scope<'_>, words: &[Id]) -> bool {
    scripts::has_phrase_for(scope, words)
        && scope.named(words).is_empty()
        && scope
            .vocabulary
            .things_called(scope.world, words)
            .is_empty()
}

/// Whether the words, which are no command, could be the next member of a list.
fn may_be_noun(scope: &Scope<'_>, words: &[Id]) -> bool {
    let (vocabulary, first) = (scope.vocabulary, &words[..1]);
    words.len() == 1
        || !scope.named(first).is_empty()
        || vocabulary.leading_count(words).is_some()
        || [Class::All, Class::Except, Class::It]
            .into_iter()
            .any(|class| vocabulary.is_only(class, first))
}

/// Whether the break at `at`, which is the last one, is written in the name of a thing or a room.
fn is_part_of_name(scope: &Scope<'_>, words: &[Id], at: usize) -> bool {
    let (vocabulary, next) = (scope.vocabulary, &words[at + 1..]);
    // As in "put Acme Inc. on shelf" and "take Acme Inc. and rope", where the name ends with the break.
    let command_goes_on = || {
        let likeliest = vocabulary.readings(words).into_iter().next();
        let is_verbs_word =
            likeliest.is_some_and(|it| it.nouns.iter().all(|noun| !noun.contains(&(at + 1))));
        !vocabulary.is_command(next) && (is_verbs_word || !scope.named(next).is_empty())
    };
    let is_same = |written: &Id, typed: &Id| unaccented(written) == unaccented(typed);
    let is_as_written = |joint: &Joint| joint.next.iter().zip(next).all(|(a, b)| is_same(a, b));
    // As in "Mr. Smith" for Mr. John Smith. A command gives way only to a thing in reach.
    let skips_words = |joint: &Joint| {
        joint.later.iter().any(|word| is_same(word, &next[0]))
            && (!vocabulary.is_command(next)
                || (joint.sign != COMMA && !scope.named(&words[at - 1..]).is_empty()))
    };
    let joints = |word: &Id| {
        let joints = vocabulary.joints_after(scope.world, word).iter();
        joints.filter(|joint| joint.sign == words[at])
    };
    let is_inside = joints(&words[at - 1]).any(|joint| {
        (is_as_written(joint) && (!joint.next.is_empty() || command_goes_on()))
            || skips_words(joint)
    });
    let starts_name = |joint: &Joint| {
        !joint.next.is_empty() && is_as_written(joint) && !vocabulary.is_command(next)
    };
    is_inside || joints(&Id::default()).any(starts_name)
}
