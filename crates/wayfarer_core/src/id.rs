use std::{
    borrow::{Borrow, Cow},
    fmt,
    ops::Deref,
};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

/// The stable name of a room, thing, event or variable.
///
/// Letter case and surrounding spaces are folded away, and an accent is the same whether or not it
/// is a character of its own. Cloning never allocates.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Id(SmolStr);

impl Id {
    /// Folds `name` into an id.
    pub fn new(name: &str) -> Self {
        let name = name.trim();
        let is_folded = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
        if name.bytes().all(is_folded) {
            Self(name.into())
        } else {
            Self(name.to_lowercase().nfc().collect())
        }
    }

    /// What a text has in braces. An expression with quoted text in it keeps its letter case.
    pub(crate) fn of_slot(slot: &str) -> Self {
        match slot.contains('\'') && !slot.trim_start().starts_with('@') {
            true => Self(slot.trim().into()),
            false => Self::new(slot),
        }
    }

    /// The folded name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A lower-case word as it is typed on a keyboard without accents or ligatures.
pub fn unaccented(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let mut plain = String::new();
    for letter in word.nfkd() {
        match letter {
            // Other marks, such as the Japanese and Indic ones, are no accents.
            '\u{300}'..='\u{36F}' => {}
            // These have no decomposition.
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            _ => plain.push(letter),
        }
    }
    plain.into()
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Id {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Id {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}

impl From<&Id> for Id {
    fn from(id: &Id) -> Self {
        id.clone()
    }
}

impl PartialEq<str> for Id {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Id {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Id;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an id in quotes")
            }

            fn visit_str<E>(self, name: &str) -> Result<Id, E> {
                Ok(Id::new(name))
            }
        }

        deserializer.deserialize_str(Visitor)
    }
}
