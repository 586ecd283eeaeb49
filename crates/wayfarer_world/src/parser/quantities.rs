//! Counts in digits or words, and plurals.

use wayfarer_core::{Catalogue, Id};

use super::{Class, Vocabulary};

/// The words of a language that say how many.
#[derive(Default)]
pub(super) struct Quantities {
    numbers: Vec<(Id, u32)>,
    /// Each ending of a plural, with the ending that it replaces.
    endings: Vec<(Id, Id)>,
}

impl Quantities {
    pub fn new(catalogue: &Catalogue) -> Self {
        let pairs = |key| -> Vec<(Id, Id)> {
            let entry = catalogue.text(key, &[]);
            let pairs = entry
                .split('|')
                .map(|it| it.split_once('=').unwrap_or((it, "")));
            pairs
                .map(|(left, right)| (left.into(), right.into()))
                .collect()
        };
        let numbers = pairs("word.numbers").into_iter();
        let mut endings = pairs("word.plurals");
        let shown_ending = catalogue.text("name.plural", &[("name", &"")]);
        endings.push((shown_ending.into(), Id::default()));
        endings.retain(|(plural, _)| !plural.is_empty());
        Self {
            numbers: numbers
                .filter_map(|(word, value)| Some((word, value.parse().ok()?)))
                .collect(),
            endings,
        }
    }

    fn value(&self, word: &Id) -> Option<u32> {
        let entry = self.numbers.iter().find(|(known, _)| known == word);
        entry.map(|&(_, value)| value)
    }
}

impl Vocabulary {
    /// The number that the words start with, if it is at least 1, and how many words it takes.
    pub(super) fn leading_count(&self, words: &[Id]) -> Option<(u32, usize)> {
        let first = words.first()?;
        let mut count = (first.parse().ok()).or_else(|| self.quantities.value(first))?;
        let mut length = 1;
        for next in words[1..].iter().map_while(|it| self.quantities.value(it)) {
            count = match next {
                // "Two dozen" and "three hundred".
                12 | 100.. if count < next => count.saturating_mul(next),
                // "Twenty five" and "hundred twenty".
                ..10 if count >= 20 && count % 10 == 0 => count.saturating_add(next),
                ..100 if count % 100 == 0 => count.saturating_add(next),
                _ => break,
            };
            length += 1;
        }
        (count > 0).then_some((count, length))
    }

    /// Whether the word at `at` is the "and" of "a hundred and five".
    pub(super) fn is_inside_number(&self, words: &[Id], at: usize) -> bool {
        let value = |at: usize| self.quantities.value(words.get(at)?);
        self.is(Class::And, &words[at])
            && at
                .checked_sub(1)
                .and_then(value)
                .is_some_and(|it| it >= 100 && it % 100 == 0)
            && value(at + 1).is_some_and(|it| it < 100)
    }

    /// The number that all of the words make up.
    pub(super) fn number(&self, words: &[Id]) -> Option<u32> {
        let (count, length) = self.leading_count(words)?;
        (length == words.len()).then_some(count)
    }

    /// As [`number`](Self::number), but it may be 0, negative or large.
    pub(super) fn whole_number(&self, words: &[Id]) -> Option<i64> {
        match words {
            [word] => (word.parse().ok()).or_else(|| self.quantities.value(word).map(Into::into)),
            // A count that is too large has been cut down to the largest.
            _ => (self.number(words).filter(|&it| it < u32::MAX)).map(Into::into),
        }
    }

    /// The words that this one could be the plural of.
    pub(super) fn singulars(&self, word: &Id) -> impl Iterator<Item = Id> {
        (self.quantities.endings.iter()).filter_map(|(plural, singular)| {
            let stem = word.strip_suffix(&**plural).filter(|it| !it.is_empty())?;
            Some(format!("{stem}{singular}").into())
        })
    }
}
