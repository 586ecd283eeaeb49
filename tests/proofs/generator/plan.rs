//! What a game is to be about: its style, a few features, and the words that it must use.

use super::dice::Dice;
use crate::words::{Verb, WORDS, Word};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Keys, doors and errands, in a world where walking about changes nothing.
    Calm,
    Text,
    Map,
}

impl Style {
    /// Whether a word is at home in games of this style.
    pub fn suits(self, word: &Word) -> bool {
        const MAP_PARAMS: [&str; 5] = ["character", "x", "label", "layer", "surface"];
        const RESTLESS_PARAMS: [&str; 8] = [
            "x", "seconds", "file", "dark", "time", "monster", "language", "stack",
        ];
        let is_for_maps = (MAP_PARAMS.iter().any(|it| word.needs(it))
            && !word.takes("phrase")
            && word.name != "vec")
            || word.about.contains("area")
            || word.about.contains("action key");
        match self {
            Self::Calm => !is_for_maps && !RESTLESS_PARAMS.iter().any(|it| word.takes(it)),
            Self::Text => !is_for_maps || ["follow", "unfollow", "schedule"].contains(&&*word.name),
            Self::Map => is_for_maps,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    CarryLimit,
    Character,
    Container,
    Corpse,
    Counter,
    Darkness,
    HiddenDoor,
    Hint,
    KeylessDoor,
    Languages,
    Lock,
    Money,
    Monster,
    Night,
    OneWayDoor,
    SharedAlias,
    Stack,
    Switch,
    Timer,
    TwoWayDoor,
    Wearable,
}

use Feature::*;

/// Each feature, the names or kinds of the parameters that concern it, and the verbs that do.
const FEATURES: [(Feature, &[&str], &[&str]); 16] = [
    (Character, &["character"], &["talk"]),
    (Container, &["container"], &["open", "close", "put"]),
    (Counter, &[], &["wait"]),
    (Darkness, &["dark", "shining"], &["take", "look"]),
    (HiddenDoor, &["room"], &["go", "back"]),
    (Hint, &["points"], &["hint"]),
    (Languages, &["language"], &[]),
    (Lock, &["direction"], &["open", "close", "go"]),
    (Money, &["wallet", "item:price"], &[]),
    (Monster, &["monster"], &["attack"]),
    (Night, &["time", "stop"], &["take", "wait"]),
    (OneWayDoor, &[], &["go", "back"]),
    (SharedAlias, &[], &["take", "drop"]),
    (Stack, &["stack", "count"], &["take", "drop"]),
    (Timer, &[], &[]),
    (Wearable, &["wearable"], &["wear", "remove"]),
];

/// Each feature that builds on another, with that one. Only one seed in five has any, so that the
/// others keep their games when this list grows.
const REFINEMENTS: [[Feature; 2]; 6] = [
    [CarryLimit, CarryLimit],
    [CarryLimit, Container],
    [Corpse, Monster],
    [KeylessDoor, Lock],
    [Switch, Darkness],
    [TwoWayDoor, Lock],
];

pub struct Plan {
    pub style: Style,
    features: Vec<Feature>,
    /// How many lines the reference player may type. Most games must be very small for thousands to
    /// be searched, but some faults only show in larger ones.
    pub max_lines: usize,
    /// The function that its expressions favour, in a game that has any.
    pub function: Option<&'static Word>,
    /// Seeds take the registry's words in turn, so that a few hundred games use every one.
    pub action: &'static Word,
    pub condition: &'static Word,
    pub trigger: &'static Word,
    pub verb: &'static Verb,
    /// Whether most phrases have slots. Only some seeds do, so that the others keep their games.
    pub has_slots: bool,
}

impl Plan {
    pub fn draw(seed: u64, dice: &Dice) -> Self {
        let seed = seed as usize;
        let (style, nth_of_style) = match seed % 4 {
            0 => (Style::Calm, seed / 4),
            2 => (Style::Map, seed / 4),
            _ => (Style::Text, seed / 2),
        };
        let in_turn = |words: &'static [Word]| {
            let suited: Vec<_> = words.iter().filter(|it| style.suits(it)).collect();
            suited[nth_of_style % suited.len()]
        };
        let (action, condition) = (in_turn(&WORDS.actions), in_turn(&WORDS.conditions));

        let any = || dice.pick(FEATURES).0;
        let mut features = match style {
            Style::Calm => vec![
                dice.pick([Lock, Lock, OneWayDoor]),
                dice.pick([
                    Lock, OneWayDoor, Container, Container, Character, HiddenDoor,
                ]),
            ],
            Style::Text => vec![
                any(),
                dice.pick([Counter, Timer, Night, Monster, any(), any()]),
            ],
            Style::Map => Vec::from_iter(dice.percent(60).then(any)),
        };
        // What the words need comes first, and the rest is left out if that is already much.
        let needed = FEATURES.iter().filter(|(feature, params, _)| {
            let is_needed = params
                .iter()
                .any(|it| action.needs(it) || condition.needs(it));
            is_needed
                && match feature {
                    HiddenDoor => dice.percent(30),
                    // The player is a character too.
                    Character => {
                        action.takes("other") || condition.takes("other") || dice.percent(60)
                    }
                    _ => true,
                }
        });
        let needed: Vec<_> = needed.map(|(feature, ..)| *feature).collect();
        let is_large = dice.percent(if style == Style::Calm { 20 } else { 8 });
        let most = 2 + usize::from(is_large || style == Style::Calm);
        features.truncate(most.saturating_sub(needed.len()));
        if seed % 5 == 3 {
            features.truncate(1);
            features.extend(dice.pick(REFINEMENTS));
        }
        features.extend(needed);
        let function = (seed % 3 == 1).then(|| match style {
            Style::Map if dice.percent(70) => {
                dice.pick(WORDS.functions.iter().filter(|it| style.suits(it)))
            }
            _ => dice.pick(WORDS.functions.iter().filter(|it| Style::Text.suits(it))),
        });
        if function.is_some_and(|it| ["clock", "hour", "minute"].contains(&&*it.name)) {
            features.push(Night);
        }
        // Only a world with a switch knows its verbs.
        let has_switch = features.contains(&Switch);
        let verbs = WORDS
            .verbs
            .iter()
            .filter(|it| it.needs_switch() == has_switch);
        let verbs: Vec<_> = verbs.collect();
        Self {
            style,
            features,
            max_lines: if is_large { 24_000 } else { 6_000 },
            action,
            condition,
            function,
            trigger: in_turn(&WORDS.triggers),
            verb: verbs[seed % verbs.len()],
            has_slots: matches!(seed % 9, 1 | 5),
        }
    }

    /// Whether the words that the game must use name an item.
    pub fn needs_item(&self) -> bool {
        let needs = |it| self.action.needs(it) || self.condition.needs(it);
        self.has(Money) || ["item", "place"].into_iter().any(needs)
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// The names and kinds of the parameters that concern the game's features.
    pub fn params(&self) -> impl Iterator<Item = &'static str> {
        let features = FEATURES.iter().filter(|it| self.has(it.0));
        features.flat_map(|it| it.1).copied()
    }

    /// The verbs that concern the game's features.
    pub fn verbs(&self) -> impl Iterator<Item = &'static str> {
        let features = FEATURES.iter().filter(|it| self.has(it.0));
        features.flat_map(|it| it.2).copied()
    }
}
