//! Writes expressions, in the games whose plan has them.

use super::{lines::Lines, map};
use crate::words::{WORDS, Word, literal};

impl Lines<'_> {
    pub fn uses_expression(&self, percent: usize) -> bool {
        self.plan.function.is_some() && self.dice.percent(percent)
    }

    /// An expression that is true or false.
    pub fn test(&mut self) -> String {
        let dice = self.dice;
        let test = match (dice.range(1..=100), self.plan.function) {
            (1..=45, Some(function)) => self.function_test(function),
            (46..=60, _) => {
                let word = self.any_of(&WORDS.conditions);
                self.arguments(word).map(|it| word.call(&it))
            }
            (61..=70, _) => Some(format!(
                "({} {} {})",
                self.test(),
                dice.pick(["and", "or"]),
                self.test()
            )),
            (71..=77, _) => Some(format!("(not {})", self.test())),
            _ => None,
        };
        test.unwrap_or_else(|| {
            dice.pick(["a", "a == 1", "a > b", "a + b >= 2", "2 / a == 1"])
                .into()
        })
    }

    fn function_test(&mut self, function: &Word) -> Option<String> {
        // Its `x` and `y` are no tile, so it needs no map.
        if function.name == "vec" {
            self.usage.words.insert(function.label());
            return Some(format!("vec(1, {}) == '1:1'", self.dice.range(1..=2)));
        }
        let (dice, call) = (self.dice, function.call(&self.arguments(function)?));
        let room = dice.pick(&self.setting.rooms).id;
        let (cmp, value) = match function.name.as_str() {
            "here" => (dice.pick(["==", "!="]), room.into()),
            "location" => (
                dice.pick(["==", "!="]),
                dice.pick([room, "player", "here()"]).into(),
            ),
            "clock" => (dice.pick(["==", "!="]), "'6:00'".into()),
            "hour" | "minute" => (dice.pick([">=", "<"]), "12".into()),
            "name" | "the" | "a" | "capital" | "lower" | "upper" | "text" => {
                (dice.pick(["==", "!="]), "'Text'".into())
            }
            "facing" => ("==", literal(dice.pick(map::HEADINGS))),
            "turn" => (dice.pick(["==", ">="]), self.number("turns")?),
            _ => (dice.pick(["==", ">=", "<"]), dice.range(1..=2).to_string()),
        };
        Some(format!("{call} {cmp} {value}"))
    }

    /// Makes one of a line's arguments depend on the game's state.
    pub fn compute_one(&mut self, word: &Word, arguments: &mut [String]) {
        let others = self.arguments(word).unwrap_or_default();
        let is_plain = |value: &str| !value.is_empty() && !value.contains('{');
        let pairs = arguments.iter_mut().zip(others).zip(&word.params);
        let usable = pairs.filter(|((own, other), param)| {
            let names_variable = param.kind.contains("variable")
                && [&**own, other].iter().any(|it| it.parse::<f64>().is_err());
            is_plain(own) && is_plain(other) && !names_variable
        });
        let Some(((own, other), param)) = self.dice.any(usable) else {
            return;
        };
        *own = match param.kind.as_str() {
            "room" | "place" if self.dice.percent(40) => "here".into(),
            "value" if self.dice.percent(50) => self
                .dice
                .pick(["{min(a + 1, 2)}", "{random(0, 1)}", "{not a}"])
                .into(),
            _ => format!(
                "{{if {} then {} else {}}}",
                self.test(),
                literal(own),
                literal(&other)
            ),
        };
    }
}
