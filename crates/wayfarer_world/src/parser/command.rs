use std::ops::Range;

use serde::{Deserialize, Serialize};
use wayfarer_core::Id;

use super::phrase::MemberIndex;

/// One command, with its nouns resolved. It names things by id, so that it can be saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayerCommand {
    /// `None` if the parser does not understand it.
    pub verb: Option<Id>,
    pub words: Vec<Id>,
    pub nouns: [Noun; 2],
    /// If a noun is yet to come: the command up to it.
    pub unfinished: Vec<Id>,
    /// It is what is left of a command, after a script has taken one of its things.
    pub is_rest: bool,
    #[serde(skip)]
    pub index: MemberIndex,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Noun {
    /// Its part of the command's words. Empty if none was typed.
    pub span: Range<usize>,
    /// Several for a list or `all`; none if it is missing, or `all` is nothing.
    pub referents: Vec<Referent>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Referent {
    /// A thing, and how many of its pile, if the player said.
    Thing(Id, Option<u32>),
    Direction(Id),
    Unknown(Vec<Id>),
}

impl Referent {
    pub fn thing(&self) -> Option<&Id> {
        match self {
            Self::Thing(id, _) => Some(id),
            _ => None,
        }
    }
}

impl PlayerCommand {
    /// A command that the parser does not understand.
    pub fn of_words(words: &[Id]) -> Self {
        Self {
            words: words.to_vec(),
            ..Self::default()
        }
    }

    pub fn typed(&self, noun: &Noun) -> &[Id] {
        self.words.get(noun.span.clone()).unwrap_or_default()
    }

    pub fn has_unknown_noun(&self) -> bool {
        let mut referents = self.nouns.iter().flat_map(|noun| &noun.referents);
        referents.any(|referent| matches!(referent, Referent::Unknown(_)))
    }
}
