//! Everything that the reference player types. It never asks whether a command could be of use.

use std::{collections::HashSet, iter};

use bevy::prelude::*;
use bevy_wayfarer::{prelude::*, world::Stack};

use crate::{
    game::{Names, SlotValues},
    words::{OTHER, THING, Verb, WORDS, spellings},
};

const NONSENSE: &str = "xyzzy";

/// The solver prefers plays with the fewest `all` and list commands, and then the fewest lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub lists: usize,
    pub lines: usize,
}

impl Cost {
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a String>) -> Self {
        let is_list = |word: &str| matches!(word, "all" | "and") || word.ends_with(',');
        let cost = |line: &String| Self {
            lists: line.split(' ').any(is_list).into(),
            lines: 1,
        };
        lines.into_iter().map(cost).fold(default(), Self::plus)
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            lists: self.lists + other.lists,
            lines: self.lines + other.lines,
        }
    }
}

/// The moves to try in this state. Each is a line, or a line and the answer to the parser's question.
pub fn moves(world: &World, names: &Names) -> Vec<Vec<String>> {
    let options = world.resource::<Dialogue>().choices().len();
    if options > 0 {
        // An open choice takes every line, and the parser sees none.
        let answers = (1..=options).map(|number| number.to_string());
        return (answers.chain([NONSENSE.into()]).map(|it| vec![it])).collect();
    }
    let nouns = Nouns::new(world, names);
    let mut lines: Vec<String> = ["yes", "no", NONSENSE].map(Into::into).into();
    lines.extend(names.directions.iter().cloned());
    lines.extend(map_lines(world, names));
    let mut answered = Vec::new();
    // Such a phrase makes sense of a noun after a verb that takes none.
    let takes_any_verb = names.phrases.iter().any(|it| it.starts_with("* "));
    let is_known = |verb: &&Verb| names.has_switch || !verb.needs_switch();
    for verb in WORDS.verbs.iter().filter(is_known) {
        for spelling in distinct_spellings(world, verb, names) {
            lines.extend(nouns.fill(verb, &spelling));
            if takes_any_verb && !spelling.contains(THING) {
                lines.extend(names.things.iter().map(|it| format!("{spelling} {it}")));
            }
            answered.extend(answered_questions(&spelling, names));
        }
    }
    let is_on_map = world.resource::<Board>().map().is_some();
    for phrase in &names.phrases {
        for filled in nouns.fill_slots(phrase) {
            lines.extend(fill_stars(&filled, &nouns.single));
            let as_written = filled.replace('*', NONSENSE);
            for line in reworded(world, &as_written).into_iter().chain([as_written]) {
                // The rest of a list puts off the turn.
                lines.push(format!("{line} and {NONSENSE}"));
                // On a map, an earlier member of the list takes the player somewhere first.
                if let Some((verb, rest)) = line.split_once(' ').filter(|_| is_on_map) {
                    let after = |thing| format!("{verb} {thing} and {rest} and {NONSENSE}");
                    lines.extend(names.things.iter().map(after));
                }
                lines.push(line);
            }
        }
        if phrase.contains(THING) && phrase.contains(OTHER) {
            // Under a synonym, each member of a list may fit the rest of the phrase.
            let about = |thing: &String| phrase.replace(THING, thing).replace(OTHER, thing);
            let members: Vec<_> = names.things.iter().map(about).collect();
            for line in members.iter().flat_map(|it| reworded(world, it)) {
                let rests = members.iter().filter_map(|it| it.split_once(' '));
                lines.extend(rests.map(|(_, rest)| format!("{line} and {rest}")));
            }
        }
        if phrase.contains(THING) && !phrase.contains(OTHER) {
            let spellings = nouns.fill_slots(&phrase.replace(THING, "\0"));
            let spellings = spellings
                .iter()
                .map(|it| it.replace('\0', THING).replace('*', NONSENSE));
            answered.extend(spellings.flat_map(|it| answered_questions(&it, names)));
        }
    }
    let mut seen = HashSet::new();
    let single = lines.iter().filter(|&line| seen.insert(line));
    single.map(|it| vec![it.clone()]).chain(answered).collect()
}

struct Nouns<'a> {
    things: &'a [String],
    /// Things, directions and nonsense.
    single: Vec<String>,
    /// `all`, lists and counts.
    several: Vec<String>,
}

impl<'a> Nouns<'a> {
    fn new(world: &World, names: &'a Names) -> Self {
        let mut single = [&names.things[..], &names.directions].concat();
        single.extend(names.shared_alias.clone());
        single.push(NONSENSE.into());

        let mut several = vec!["all".into()];
        several.extend(lists(&names.things));
        for stack in &names.stacks {
            several.extend((1..=largest_pile(world)).map(|count| format!("{count} {stack}")));
        }
        Self {
            things: &names.things,
            single,
            several,
        }
    }

    /// A phrase with each of many values in each of its slots.
    fn fill_slots(&self, phrase: &str) -> Vec<String> {
        let numbers = SlotValues::NUMBERS.map(String::from);
        let mut words = [&self.single[..], &[SlotValues::PASSWORD.into()]].concat();
        words.extend(self.things.iter().map(|it| it.to_uppercase()));
        let slots = [
            (THING, &self.single[..]),
            (OTHER, self.things),
            ("{self}", self.things),
            ("{number}", &numbers),
            ("{words}", &words),
        ];
        let mut lines = vec![phrase.to_owned()];
        for (slot, values) in slots.into_iter().filter(|(slot, _)| phrase.contains(slot)) {
            let filled = lines
                .iter()
                .flat_map(|line| values.iter().map(|it| line.replace(slot, it)));
            lines = filled.collect();
        }
        lines
    }

    /// A spelling with each noun in each of its slots. Of two nouns, at least one is a thing.
    fn fill(&self, verb: &Verb, spelling: &str) -> Vec<String> {
        let Some((unfinished, _)) = spelling.split_once(THING) else {
            return vec![spelling.into(), format!("{spelling} {NONSENSE}")];
        };
        let several = self.several.iter().filter(|_| verb.takes_lists);
        let mut lines = Vec::new();
        for first in self.single.iter().chain(several) {
            let line = spelling.replace(THING, first);
            if !line.contains(OTHER) {
                lines.push(line);
                continue;
            }
            let is_thing = self.things.contains(first);
            let others = if is_thing { &self.single } else { self.things };
            lines.extend(others.iter().map(|other| line.replace(OTHER, other)));
        }
        lines.push(unfinished.trim().into());
        lines
    }
}

pub fn largest_pile(world: &World) -> u32 {
    let Some(mut piles) = world.try_query::<&Stack>() else {
        return 0;
    };
    piles.iter(world).map(|pile| pile.count).max().unwrap_or(0)
}

/// Every list of two or three different things, or of a thing and nonsense, in every order.
fn lists(things: &[String]) -> Vec<String> {
    let mut lists = Vec::new();
    for first in things {
        lists.push(format!("{first} and {NONSENSE}"));
        lists.push(format!("{NONSENSE} and {first}"));
        for second in things.iter().filter(|&it| it != first) {
            lists.push(format!("{first} and {second}"));
            let thirds = things.iter().filter(|&it| it != first && it != second);
            lists.extend(thirds.map(|third| format!("{first} and {second} and {third}")));
        }
    }
    lists
}

/// The parser folds synonyms, so one spelling for each number of nouns will do. But a phrase with
/// words and a `*` or a slot also matches the words as typed, so it can tell spellings apart by where they have
/// its words and their nouns.
fn distinct_spellings(world: &World, verb: &Verb, names: &Names) -> Vec<String> {
    let starred = names.phrases.iter().filter(|it| it.contains(['*', '{']));
    let words = starred.flat_map(|phrase| phrase.split(' '));
    let literal: Vec<_> = words
        .filter(|&word| word != "*" && !word.starts_with('{'))
        .collect();
    let has_slots = names.phrases.iter().any(|it| it.contains('{'));
    let shape = |spelling: &str| {
        let words = spelling.split(' ').filter_map(|word| match word {
            THING | OTHER => Some(word),
            _ if literal.is_empty() && !has_slots => None,
            _ if literal.contains(&word) => Some(word),
            _ => Some("_"),
        });
        let mut words: Vec<_> = words.collect();
        words.dedup();
        words.join(" ")
    };
    let mut shapes = HashSet::new();
    let mut all = spellings(world.resource(), &verb.id);
    all.retain(|spelling| shapes.insert(shape(spelling)));
    all
}

/// Commands that make the parser ask "which?", each with an answer.
fn answered_questions(spelling: &str, names: &Names) -> Vec<Vec<String>> {
    let has_one_noun = spelling.contains(THING) && !spelling.contains(OTHER);
    let Some(alias) = names.shared_alias.as_ref().filter(|_| has_one_noun) else {
        return Vec::new();
    };
    let answered = |answer: &str| vec![spelling.replace(THING, alias), answer.into()];
    ["1", "2"].map(answered).into()
}

/// A phrase with its first word swapped for each synonym, of one word or more. Under another pattern
/// of the verb, the rest may be one noun that names nothing, and so need no walk.
fn reworded(world: &World, phrase: &str) -> Vec<String> {
    let Some((first, rest)) = phrase.split_once(' ') else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for verb in &WORDS.verbs {
        let all = spellings(world.resource(), &verb.id);
        let words = all.iter().filter_map(|it| it.split(' ').next());
        if words.clone().any(|word| word == first) {
            let openings = all.iter().filter_map(|it| it.split(" {").next());
            lines.extend(words.chain(openings).map(|it| format!("{it} {rest}")));
            let around = all
                .iter()
                .filter(|it| !it.contains(OTHER) && !it.ends_with(THING));
            lines.extend(around.map(|it| it.replace(THING, rest)));
        }
    }
    lines
}

/// A phrase with nothing, or each of the nouns, for each `*`.
fn fill_stars(phrase: &str, nouns: &[String]) -> Vec<String> {
    if !phrase.contains('*') {
        return vec![phrase.trim().into()];
    }
    let fillings = nouns.iter().map(String::as_str).chain(iter::once(""));
    let filled = fillings.map(|filling| phrase.replacen('*', filling, 1));
    filled.flat_map(|it| fill_stars(&it, nouns)).collect()
}

fn map_lines(world: &World, names: &Names) -> Vec<String> {
    let board = world.resource::<Board>();
    let Some(map) = board.map() else {
        return Vec::new();
    };
    let mut lines = vec!["interact".into()];
    lines.extend(["up", "down", "left", "right"].map(|way| format!("face {way}")));
    for Tile { x, y } in map.grid.area().tiles() {
        lines.push(format!("walk to {x},{y}"));
        // The tiles just off the map can be faced too.
        let around = [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        lines.extend(around.map(|(x, y)| format!("interact {x},{y}")));
    }
    lines.extend(names.rooms.iter().map(|room| format!("walk to {room}")));
    // Scripts can create characters that the world does not have.
    for id in board.characters().iter().skip(1).map(|it| it.id()) {
        lines.extend([format!("walk to {id}"), format!("talk to {id}")]);
    }
    lines
}
