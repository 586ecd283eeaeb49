//! Writes lines for every action and condition of the registry, from their signatures.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use bevy_wayfarer::core::{Diagnostics, Severity};

use super::{
    fixture::{DIRECTIONS, ITEMS, MONSTERS, ROOMS},
    player::Player,
};
use crate::{
    generator::dice::Dice,
    words::{Param, WORDS, Word, literal},
};

/// A signature does not say all that a word demands, so some lines have errors.
const SPARE_DRAFTS: usize = 8;

/// The start of a line that tries a function.
const KEEP_RESULT: &str = "set_variable result,{";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub is_condition: bool,
    pub text: String,
    /// Whether its event needs an area, and so a room.
    pub needs_area: bool,
}

impl Line {
    pub fn action(text: &str) -> Self {
        Self {
            is_condition: false,
            text: text.into(),
            needs_area: false,
        }
    }

    pub fn condition(text: &str) -> Self {
        Self {
            is_condition: true,
            ..Self::action(text)
        }
    }

    /// The label of its word, such as `action say`.
    pub fn label(&self) -> String {
        if let Some(call) = self.text.strip_prefix(KEEP_RESULT) {
            return format!("function {}", call.split('(').next().unwrap());
        }
        let class = if self.is_condition {
            "condition"
        } else {
            "action"
        };
        format!("{class} {}", self.text.split(' ').next().unwrap())
    }

    /// A character that is sent to stand next to itself walks for over a minute.
    fn may_walk_to_itself(&self) -> bool {
        if self.text.starts_with("pathfind_to_") && self.text.contains('{') {
            return true;
        }
        let words: Vec<_> = self.text.split([' ', ',']).collect();
        match words[..] {
            ["pathfind_to_char", who, other] => who == other,
            ["pathfind_to_player", who, ..] => who == "player",
            _ => false,
        }
    }

    /// The name of the event that runs it.
    pub fn event(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        format!("line{}", hasher.finish())
    }
}

/// Up to `per_word` lines for each word, sorted.
pub fn draw(per_word: usize, dice: &Dice) -> Vec<Line> {
    let actions = (WORDS.actions.iter().chain(&WORDS.functions)).map(|word| (word, false));
    let conditions = WORDS.conditions.iter().map(|word| (word, true));
    let drafts = |(word, is_condition): (&Word, bool)| {
        let draft = |nth| Line {
            is_condition,
            text: text(word, nth >= SPARE_DRAFTS && nth % 3 == 0, dice)
                .trim()
                .into(),
            needs_area: is_condition && word.about.contains("area"),
        };
        Vec::from_iter((0..per_word + SPARE_DRAFTS).map(draft))
    };
    let mut words: Vec<_> = actions.chain(conditions).map(drafts).collect();
    let errors = errors_in(&distinct(words.concat()));
    for lines in &mut words {
        lines.retain(|line| !errors.contains(&format!("{:?}", line.text)));
        lines.retain(|line| !line.may_walk_to_itself());
        lines.truncate(per_word);
    }
    distinct(words.concat())
}

fn distinct(lines: Vec<Line>) -> Vec<Line> {
    Vec::from_iter(BTreeSet::from_iter(lines))
}

/// The errors that keep a game with these lines from loading. Each quotes its line.
fn errors_in(lines: &[Line]) -> String {
    let problems = Player::load(lines, |_| {}).err().into_iter().flatten();
    let errors = problems.filter(|it| it.severity == Severity::Error);
    errors.map(|it| Diagnostics::from(it).to_string()).collect()
}

/// With `computes`, one parameter is an expression.
fn text(word: &Word, computes: bool, dice: &Dice) -> String {
    let required = word.params.iter().filter(|it| !it.is_optional).count();
    let given = dice.pick([required, dice.range(required..=word.params.len())]);
    let mut values = Vec::new();
    for param in &word.params[..given] {
        let most = if param.is_repeated { 2 } else { 1 };
        values.extend((0..dice.range(1..=most)).map(|_| value(param, dice)));
    }
    if word.label().starts_with("function") {
        return format!("{KEEP_RESULT}{}}}", word.call(&values));
    }
    if let Some((own, param)) = dice
        .any(values.iter_mut().zip(&word.params))
        .filter(|_| computes)
    {
        // With a variable among its values, the expression could be anything for all that loading knows.
        let unknown = dice.pick(["", "if never then never else "]);
        *own = format!(
            "{{{unknown}if b then {} else {}}}",
            literal(own),
            literal(&value(param, dice))
        );
    }
    format!("{} {}", word.name, values.join(","))
}

fn value(param: &Param, dice: &Dice) -> String {
    let options: &[&str] = match (dice.pick(param.kind.split('|')), param.name.as_str()) {
        ("int", "x" | "x1" | "x2") => &["0", "1", "2", "3"],
        ("int", "y" | "y1" | "y2") => &["0", "1", "2"],
        ("int" | "number", "amount" | "points" | "operand") => &["-1", "0", "1", "2"],
        ("int" | "number", "volume") => &["0.5", "1"],
        ("int" | "number", "speed") => &["0", "2", "8"],
        ("int" | "number", _) => &["0", "1", "2"],
        ("name", "direction") => &DIRECTIONS,
        ("name", "label") => &["gate", "mud"],
        ("name", "surface") => &["mud"],
        ("name", _) => &["ada", "bob"],
        ("character", _) => &["player", "player", "ada", "ada", "bob", "rat"],
        ("item", _) => &ITEMS,
        ("item:price", _) => &["sword:1", "coin:1", "lamp:2", "bag:0"],
        ("thing", _) => &["ada", "ada", "rat", "rat", "vine", "bag", "coin", "lamp"],
        ("stack", _) => &["coin"],
        ("container", _) => &["box", "bag"],
        ("wearable", _) => &["hat"],
        ("monster", _) => &MONSTERS,
        ("room", _) => &ROOMS,
        ("place", _) if dice.percent(40) => &ROOMS,
        ("place", _) => &["player", "player", "storage", "box", "bag", "shelf"],
        ("variable", _) => &["a", "a", "b", "money"],
        ("value", _) => &["0", "1", "2", "1.5", "true", "many"],
        ("wallet", _) => &["player", "bank"],
        ("event", _) => &["chime"],
        ("bool", _) => &["true", "false"],
        ("seconds", _) => &["0", "0.1"],
        ("time", _) => &["0:00", "6:00", "12:00", "19:30"],
        ("stop", _) => &[
            "6:00 hall 1:0",
            "12:00 yard 3:2",
            "18:00 cellar",
            "0:00 hall",
        ],
        ("speaker", _) => &["ada", "bob:cross"],
        ("probability", _) => &["0.5"],
        ("text", _) => &["Text", "Other"],
        ("language", _) => &["en", "de"],
        ("key", _) => &["text"],
        ("file", _) => &["tune", "bell"],
        ("entity", _) => &["player", "player", "ada"],
        ("destination" | "vector", _) => &["0:0", "1:2", "1:2:3"],
        ("degrees" | "scale", _) => &["1", "2", "1:2:3"],
        ("ease", _) => &["linear", "back_in"],
        ("colour", _) => &["#102030"],
        ("layer", _) => &["ground"],
        ("move", _) => &["up", "down", "left", "right 2"],
        // As in `day|night`. A new kind of value gives no valid line, and needs an arm above.
        (keyword, _) => &[keyword],
    };
    dice.pick(options).to_string()
}
