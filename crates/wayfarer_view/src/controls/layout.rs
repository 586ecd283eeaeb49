//! What the keys are called on the player's keyboard.

use std::collections::BTreeMap;

use bevy::{input::keyboard::Key, prelude::*};
use serde::{Deserialize, Serialize};

/// The end of the Latin, Greek and Cyrillic letters. The default font has no others, and keyboards
/// for other scripts have Latin letters printed on them too.
const LAST_LETTER: char = '\u{52f}';

/// The keys that type something other than their name on a US keyboard.
///
/// Bevy cannot be asked for the layout, so each key is learnt when it is pressed.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Layout(BTreeMap<KeyCode, char>);

impl Layout {
    pub fn name(&self, code: KeyCode) -> String {
        if let Some(letter) = self.0.get(&code) {
            return letter.to_string();
        }
        // A key whose usual letter has turned up elsewhere has most likely changed places.
        let usual = us_name(code);
        let taker = self
            .0
            .iter()
            .find(|&(_, &letter)| usual.parse() == Ok(letter));
        taker.map_or(usual, |(&other, _)| us_name(other))
    }

    /// Notes that `code` gives `key` when no modifier is held.
    pub fn learn(&mut self, code: KeyCode, key: &Key) {
        let typed = match key {
            Key::Character(text) => text.parse::<char>().ok(),
            Key::Dead(accent) => *accent,
            _ => None,
        };
        let Some(typed) = typed.filter(|it| ('!'..=LAST_LETTER).contains(it)) else {
            return;
        };
        // The capital of ß is two letters.
        let capital = typed.to_uppercase().to_string().parse().unwrap_or(typed);
        let usual = us_name(code);
        if usual.starts_with("Numpad") {
            return;
        }
        self.0
            .retain(|&other, &mut letter| other != code && letter != capital);
        if usual.parse() != Ok(capital) {
            self.0.insert(code, capital);
        }
    }

    /// The part of the layout that has the keys that are `wanted`.
    pub fn only(&self, wanted: impl Fn(KeyCode) -> bool) -> Self {
        let mut part = self.clone();
        part.0.retain(|&code, _| wanted(code));
        part
    }
}

fn us_name(code: KeyCode) -> String {
    format!("{code:?}").replace("Key", "").replace("Digit", "")
}
