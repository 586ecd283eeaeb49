//! The slots of a phrase, such as `{thing}`.

use std::ops::Range;

use wayfarer_core::Id;

/// A part of a phrase that the player fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// A thing in reach.
    Thing,
    /// A second thing in reach.
    Other,
    /// A whole number, in digits or words.
    Number,
    /// One or more words.
    Words,
    /// The thing that holds the phrase's behaviour, written `{self}`.
    Holder,
}

impl Slot {
    /// Each slot.
    pub const ALL: [Self; 5] = [
        Self::Thing,
        Self::Other,
        Self::Number,
        Self::Words,
        Self::Holder,
    ];

    /// The word that stands for it in a phrase. It has braces, so it cannot be typed.
    pub fn word(self) -> &'static str {
        match self {
            Self::Thing => "{thing}",
            Self::Other => "{other}",
            Self::Number => "{number}",
            Self::Words => "{words}",
            Self::Holder => "{self}",
        }
    }

    /// The name between its braces.
    pub fn name(self) -> &'static str {
        self.word().trim_matches(['{', '}'])
    }

    /// The slot with this name.
    pub fn named(name: &str) -> Option<Self> {
        let name = Id::new(name);
        Self::ALL.into_iter().find(|slot| name == slot.name())
    }

    /// The slot that a word of a phrase stands for.
    pub fn of_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|slot| slot.word() == word)
    }

    /// Whether a thing fills it.
    pub fn is_noun(self) -> bool {
        matches!(self, Self::Thing | Self::Other | Self::Holder)
    }
}

/// Each `{name}` in a phrase, with its bytes, whether or not a slot has that name. A `{@key}` is
/// left out.
pub fn braced_names(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let (name, end) = rest.split_at(rest.find(['{', '}'])?);
        let is_name = end.starts_with('}') && !name.starts_with('@');
        is_name.then_some((start..start + name.len() + 2, name))
    })
}
