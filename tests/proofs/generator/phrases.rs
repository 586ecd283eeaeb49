//! The phrases of `Command` events, and the texts files that translate them.

use super::{
    dice::Dice,
    plan::{Feature, Plan},
    slots,
    world::Setting,
};
use crate::words::{OTHER, THING, Verb, WORDS};

pub struct Phrases<'a> {
    plan: &'a Plan,
    setting: &'a Setting,
    dice: &'a Dice,
    /// The English and German text of each key `phrase0`, `phrase1` and so on.
    texts: Vec<[String; 2]>,
    /// Every phrase so far, in every language.
    pub wordings: Vec<String>,
    /// The name of each event with a phrase over a built-in verb, and that verb's label.
    pub verbs: Vec<(String, String)>,
}

impl<'a> Phrases<'a> {
    pub fn new(plan: &'a Plan, setting: &'a Setting, dice: &'a Dice) -> Self {
        Self {
            plan,
            setting,
            dice,
            texts: Vec::new(),
            wordings: Vec::new(),
            verbs: Vec::new(),
        }
    }

    /// A phrase for the event with this name, as its trigger writes it.
    pub fn draw(&mut self, event: &str) -> String {
        let dice = self.dice;
        let own = dice.pick(["hail", "bow", "rub", "ring", "sing", "pry"]);
        let phrase = match dice.range(1..=100) {
            1..=75 if self.plan.has_slots => {
                let verb = self.verb();
                let phrase = slots::phrase(own, verb, self.setting, dice);
                if !phrase.starts_with(own) {
                    self.verbs.push((event.into(), "a verb with a slot".into()));
                }
                phrase
            }
            1..=30 => own.into(),
            31..=42 => format!("{own} {}", self.thing()),
            43..=46 => format!("{own} *"),
            47..=50 => format!("* {}", self.thing()),
            51..=54 => "*".into(),
            _ => {
                let verb = self.verb();
                self.verbs.push((event.into(), verb.label()));
                self.over(verb)
            }
        };
        self.wordings.push(phrase.clone());
        if !self.plan.has(Feature::Languages) || dice.percent(25) {
            return phrase;
        }
        let key = self.texts.len();
        // A translation has the same slots.
        let slots = phrase.split(' ').rev().filter(|it| it.starts_with('{'));
        let slots: String = slots.map(|it| format!(" {it}")).collect();
        let german = [
            format!("ruf{key}{slots}"),
            format!("wink {}{slots}", self.thing()),
        ];
        let german = &german[..dice.range(1..=2)];
        self.wordings.extend_from_slice(german);
        self.texts.push([phrase, german.join("|")]);
        format!("{{@phrase{key}}}")
    }

    /// The English wording of the phrase that a trigger writes so.
    pub fn english<'p>(&'p self, phrase: &'p str) -> &'p str {
        let key = phrase
            .strip_prefix("{@phrase")
            .and_then(|it| it.strip_suffix('}'));
        key.map_or(phrase, |key| &self.texts[key.parse::<usize>().unwrap()][0])
    }

    fn thing(&self) -> &'static str {
        self.dice.pick(&self.setting.things).id
    }

    fn verb(&self) -> &'static Verb {
        if self.verbs.is_empty() && self.dice.percent(50) {
            return self.plan.verb;
        }
        let id = self.dice.pick(self.plan.verbs().chain(["take", "drop"]));
        WORDS.verbs.iter().find(|verb| verb.id == id).unwrap()
    }

    fn over(&self, verb: &Verb) -> String {
        let dice = self.dice;
        let direction = dice.pick(self.setting.directions());
        let monster = dice.any(self.setting.things_of("monster"));
        let noun = match (verb.id.as_str(), monster) {
            _ if dice.percent(20) => "*",
            ("go", _) => direction,
            ("open" | "close", _) if dice.percent(50) => direction,
            ("attack", Some(monster)) => monster.id,
            _ => self.thing(),
        };
        let other = dice.pick([self.thing(), self.thing(), "*"]);
        let spelling = dice.pick([&verb.english[0], dice.pick(&verb.english)]);
        spelling.replace(THING, noun).replace(OTHER, other)
    }

    /// The name and text of each texts file. The first is in the game's own language.
    pub fn texts_files(&self) -> Vec<(&'static str, String)> {
        if !self.plan.has(Feature::Languages) {
            return Vec::new();
        }
        let file = |index: usize, language, messages| {
            let entry =
                |(key, texts): (_, &[String; 2])| format!(", \"phrase{key}\": {:?}", texts[index]);
            let texts: String = self.texts.iter().enumerate().map(entry).collect();
            format!(
                r#"(language: "{language}", texts: {{"text": "Text"{texts}}}, messages: {{{messages}}})"#
            )
        };
        let reworded = r#""verb.take": "nimm {thing}", "verb.wait": "warte""#;
        let mut files = vec![
            ("en.texts.ron", file(0, "en", "")),
            (
                "de.texts.ron",
                file(1, "de", self.dice.pick(["", reworded])),
            ),
        ];
        if self.dice.percent(25) {
            files.reverse();
        }
        files
    }
}
