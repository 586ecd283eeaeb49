//! Writes a line for any action or condition, from its signature alone.

use std::collections::BTreeSet;

use super::{
    dice::Dice,
    map,
    plan::{Feature, Plan, Style},
    world::Setting,
};
use crate::words::{Param, WORDS, Word};

/// The variable that counts turns in a game with [`Feature::Counter`].
pub const COUNTER: &str = "count";

const TIMES: [&str; 4] = ["0:00", "6:00", "12:00", "19:30"];

pub struct Lines<'a> {
    pub(super) plan: &'a Plan,
    pub(super) setting: &'a Setting,
    pub(super) dice: &'a Dice,
    /// The names and kinds of the parameters that most lines have. That actions and conditions
    /// share so few is what makes the one bear on the other.
    topics: Vec<&'static str>,
    /// The events that a line may name.
    pub events: Vec<String>,
    /// Whether an action has been written that may add to a number each time it runs.
    pub accumulates: bool,
    pub usage: Usage,
}

/// What the test must know of the lines that have been written.
#[derive(Default)]
pub struct Usage {
    /// The labels of their words.
    pub words: BTreeSet<String>,
    pub last_compared_turn: Option<u64>,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.words.extend(other.words.iter().cloned());
        self.last_compared_turn = self.last_compared_turn.max(other.last_compared_turn);
    }
}

pub fn negated(condition: &str) -> String {
    match condition.strip_prefix("not ") {
        Some(positive) => positive.into(),
        None => format!("not {condition}"),
    }
}

impl<'a> Lines<'a> {
    pub fn new(plan: &'a Plan, setting: &'a Setting, dice: &'a Dice) -> Self {
        let usual = match plan.style {
            Style::Calm => ["item", "item", "place", "variable"],
            Style::Text | Style::Map => ["item", "place", "variable", "variable"],
        };
        let mut topics = vec![dice.pick(usual), dice.pick(usual)];
        topics.retain(|&it| it == "variable" || setting.things_of("item").next().is_some());
        topics.extend(dice.any(plan.params()));
        topics.extend((plan.style == Style::Map).then_some("character"));
        Self {
            plan,
            setting,
            dice,
            topics,
            events: Vec::new(),
            accumulates: false,
            usage: Usage::default(),
        }
    }

    pub fn any_action(&mut self) -> String {
        loop {
            if let Some(line) = self.action(self.any_of(&WORDS.actions)) {
                return line;
            }
        }
    }

    pub fn any_condition(&mut self) -> String {
        if self.uses_expression(45) {
            return format!("{{{}}}", self.test());
        }
        loop {
            if let Some(line) = self.condition(self.any_of(&WORDS.conditions)) {
                return line;
            }
        }
    }

    /// A condition with a parameter like one of this action's, or else any condition.
    pub fn condition_about(&mut self, action: &Word) -> String {
        let shares = |param: &Param| {
            let is_same = |other: &Param| other.kind == param.kind && other.name == param.name;
            action.params.iter().any(is_same)
        };
        self.condition_that(|word| word.params.iter().any(shares))
    }

    /// A condition with a parameter of this name or kind, or else any condition.
    pub fn condition_taking(&mut self, param: &str) -> String {
        self.condition_that(|word| word.takes(param))
    }

    fn condition_that(&mut self, fits: impl Fn(&Word) -> bool) -> String {
        let word = self.dice.any(WORDS.conditions.iter().filter(|it| fits(it)));
        let line = word.and_then(|it| self.condition(it));
        line.unwrap_or_else(|| self.any_condition())
    }

    pub(super) fn any_of(&self, words: &'static [Word]) -> &'static Word {
        let style = self.plan.style;
        let allowed = (words.iter()).filter(|word| style == Style::Map || style.suits(word));
        let topic = self.dice.any(&self.topics).unwrap_or(&"variable");
        let on_topic = self.dice.any(allowed.clone().filter(|it| it.takes(topic)));
        (on_topic.filter(|_| self.dice.percent(85))).unwrap_or_else(|| self.dice.pick(allowed))
    }

    /// `None` if the game has nothing to give one of the word's parameters.
    pub fn action(&mut self, word: &Word) -> Option<String> {
        let line = self.line(word)?;
        self.accumulates |= ["amount", "points", "op"].iter().any(|it| word.takes(it));
        Some(line)
    }

    /// `None` if the game has nothing to give one of the word's parameters.
    pub fn condition(&mut self, word: &Word) -> Option<String> {
        let line = match self.uses_expression(25) {
            true => format!(
                "{{{} {} {}}}",
                word.call(&self.arguments(word)?),
                self.dice.pick(["and", "or"]),
                self.test()
            ),
            false => self.line(word)?,
        };
        let is_negated = self.dice.percent(25);
        Some(if is_negated { negated(&line) } else { line })
    }

    fn line(&mut self, word: &Word) -> Option<String> {
        let mut arguments = self.arguments(word)?;
        if self.uses_expression(35) {
            self.compute_one(word, &mut arguments);
        }
        let arguments = arguments.join(",");
        // An empty parameter counts as omitted, so a comma at the end changes nothing.
        let has_comma = !arguments.is_empty() && self.dice.percent(8);
        let end = if has_comma { "," } else { "" };
        Some(format!("{} {arguments}{end}", word.name).trim().into())
    }

    pub fn arguments(&mut self, word: &Word) -> Option<Vec<String>> {
        // Optional coordinates only make sense together.
        let gives_tiles = self.setting.map_size.is_some() && self.dice.percent(50);
        let mut arguments: Vec<String> = Vec::new();
        for param in &word.params {
            let is_given = match param.name.as_str() {
                _ if !param.is_optional => true,
                // The defaults last for dozens of frames.
                "seconds" => true,
                "x" | "x1" | "x2" | "y" | "y1" | "y2" => gives_tiles,
                _ => self.dice.percent(60),
            };
            let most = if param.is_repeated { 2 } else { 1 };
            for _ in 0..self.dice.range(1..=most) {
                let value = if is_given {
                    self.value(param, arguments.last())?
                } else {
                    String::new()
                };
                arguments.push(value);
            }
        }
        while arguments.pop_if(|it| it.is_empty()).is_some() {}
        self.usage.words.insert(word.label());
        Some(arguments)
    }

    fn value(&mut self, param: &Param, previous: Option<&String>) -> Option<String> {
        let (dice, setting) = (self.dice, self.setting);
        let alternatives: Vec<_> = param.kind.split('|').collect();
        // Of a number or a variable, the number is the more telling.
        let kind = match alternatives[..] {
            [first, "variable" | "character"] if dice.percent(80) => first,
            _ => dice.pick(&alternatives),
        };
        let thing = |kind| dice.any(setting.things_of(kind)).map(|thing| thing.id);
        let has_languages = self.plan.has(Feature::Languages);
        let value = match kind {
            "int" | "number" => return self.number(&param.name),
            "item:price" => return Some(format!("{}:{}", thing("item")?, dice.range(1..=2))),
            "stop" => return Some(self.stop()),
            "time" => dice.pick(TIMES),
            "speaker" => dice.pick(["ada", "ada:cross"]),
            "letter" => "J",
            "event" => return dice.any(&self.events).cloned(),
            "name" => self.name(&param.name, previous)?,
            "item" if self.plan.has(Feature::Corpse) && dice.percent(60) => thing("corpse")?,
            "item" | "thing" | "stack" | "container" | "wearable" | "monster" => thing(kind)?,
            "character" if param.name == "character" => thing(kind)?,
            "character" => {
                let player = setting.map_size.map(|_| "player");
                let others = thing("character").into_iter().chain(player);
                dice.any(others.filter(|&it| previous.is_none_or(|previous| previous != it)))?
            }
            "room" => dice.pick(&setting.rooms).id,
            "place" => {
                let room = dice.pick(&setting.rooms).id;
                let holder = thing("container").unwrap_or(room);
                dice.pick(["player", "player", "storage", room, holder])
            }
            "variable" if self.plan.has(Feature::Counter) && dice.percent(15) => COUNTER,
            "variable" => dice.pick(["a", "a", "a", "a", "a", "b"]),
            "value" => dice.pick(["1", "1", "1", "2", "2", "0", "true", "many"]),
            "wallet" if previous.is_some() => dice.pick(["player", "bank"]),
            "wallet" => dice.pick(["player", "player", "player", "bank"]),
            "bool" => dice.pick(["true", "false"]),
            "seconds" => dice.pick(["0.02", "0.04", "0.06"]),
            "probability" => "0.5",
            "text" if has_languages => "{@text}",
            "text" => "Text",
            "language" => dice.pick(["de", "de", "en"]),
            "key" => "text",
            "file" => "tune",
            "entity" => "player",
            "destination" | "vector" => dice.pick(["0:0", "1:2"]),
            "degrees" | "scale" => dice.pick(["0", "1"]),
            "ease" => "sine_in",
            "colour" => "#102030",
            "layer" => setting.map_size.and(Some(map::LAYER))?,
            "move" => dice.pick(map::HEADINGS),
            // As in `day|night` or `keep`. A new kind of value fails to load, and needs an arm above.
            keyword => keyword,
        };
        (kind != "language" || has_languages).then(|| value.into())
    }

    /// A stop of a schedule.
    fn stop(&mut self) -> String {
        let (time, room) = (self.dice.pick(TIMES), self.dice.pick(&self.setting.rooms));
        match self.number("x").zip(self.number("y")) {
            Some((x, y)) if room.has_map && self.dice.percent(60) => {
                format!("{time} {} {x}:{y}", room.id)
            }
            _ => format!("{time} {}", room.id),
        }
    }

    pub(super) fn number(&mut self, param: &str) -> Option<String> {
        let dice = self.dice;
        let stack = self.setting.things.iter().find_map(|thing| thing.count);
        let number = match param {
            "x" | "x1" | "x2" => dice.range(0..=self.setting.map_size?.0 - 1),
            "y" | "y1" | "y2" => dice.range(0..=self.setting.map_size?.1 - 1),
            "speed" => return Some(dice.pick([map::FAST, "20", "0"]).into()),
            "amount" | "points" => return Some(dice.pick(["-1", "1", "1", "2"]).into()),
            "count" => {
                let most = stack.unwrap_or(1);
                dice.pick([dice.range(0..=most), most - 1])
            }
            "turns" => {
                let turn = dice.range(1..=4);
                let last = &mut self.usage.last_compared_turn;
                *last = Some(turn as u64).max(*last);
                turn
            }
            "low" => dice.range(0..=1),
            "operand" => dice.pick([0, 1, 1, 1, 2, 2]),
            _ => dice.range(1..=2),
        };
        Some(number.to_string())
    }

    fn name(&self, param: &str, previous: Option<&String>) -> Option<&'static str> {
        let (dice, setting) = (self.dice, self.setting);
        match param {
            "direction" => {
                let is_named = |id| previous.is_some_and(|previous| previous == id);
                let room = setting.rooms.iter().find(|room| is_named(room.id))?;
                dice.any(&room.doors).map(|door| door.direction)
            }
            "label" => Some(dice.pick([map::KEY, map::KEY, map::SURFACE])),
            "surface" => Some(map::SURFACE),
            _ => Some(dice.pick(["ada", "bob"])),
        }
    }
}
