//! Tuxemon's conditions as Wayfarer's.

use std::{cmp::Ordering, collections::HashMap};

use wayfarer_core::{Diagnostic, FilePlace};

use super::{
    Translator,
    helpers::{MAP_INSIDE, MAP_SLUG, MAP_TYPE, TINT},
    left_out,
    stock::balance,
    variables::value_of,
};
use crate::import::{
    line::{Call, Line, number},
    media::Kind,
    script::{Step, line},
    words::{DIRECTIONS, comparison},
};

/// An event's conditions.
#[derive(Default)]
pub(super) struct Tests {
    pub conditions: Vec<Step>,
    /// Lists that must not hold all at once, which only an `if` can say.
    pub exceptions: Vec<(FilePlace, Vec<String>)>,
    pub need_area: bool,
    pub never_hold: bool,
}

/// What one condition comes to.
enum Test {
    All(Vec<String>),
    NotAll(Vec<String>),
}

const NEVER: Test = Test::NotAll(Vec::new());

impl Test {
    fn one(word: &str, args: &[&str]) -> Self {
        Self::All(vec![line(word, args)])
    }

    fn any(lines: impl IntoIterator<Item = String>) -> Self {
        Self::NotAll(lines.into_iter().map(negated).collect())
    }

    fn negated(self) -> Self {
        match self {
            Self::All(lines) => Self::NotAll(lines),
            Self::NotAll(lines) => Self::All(lines),
        }
    }
}

fn negated(line: String) -> String {
    line.strip_prefix("not ")
        .map_or_else(|| format!("not {line}"), Into::into)
}

impl Translator<'_> {
    pub(super) fn tests(&mut self, lines: &[Line]) -> Tests {
        let mut tests = Tests::default();
        if let Some(problem) = contradiction(lines) {
            self.problems.push(problem);
            tests.never_hold = true;
        }
        for written in lines {
            let test = self.attempt(written, |this, call| {
                let test = match this.test(call) {
                    // Tuxemon finds it false of someone who is not there, and carries on.
                    Err(problem) if problem.code == "unknown-character" => {
                        this.always_false(problem)
                    }
                    test => test?,
                };
                Ok(if call.negated { test.negated() } else { test })
            });
            let (Some(test), Some(call)) = (test, written.call()) else {
                tests.conditions.push(left_out(written));
                tests.never_hold = true;
                continue;
            };
            tests.need_area |= match call.name.as_str() {
                "char_facing_tile" | "to_use_tile" => call.given(1).is_none(),
                name => matches!(name, "char_at" | "char_moved"),
            };
            let place = call.place.clone();
            match test {
                Test::All(all) if all.is_empty() => tests
                    .conditions
                    .push(Step::Comment(format!("Always holds: {}", written.text))),
                Test::NotAll(all) if all.is_empty() => {
                    tests
                        .conditions
                        .push(Step::Comment(format!("Never holds: {}", written.text)));
                    tests.never_hold = true;
                }
                Test::All(all) => tests
                    .conditions
                    .push(Step::From(place, all.into_iter().map(Step::Line).collect())),
                Test::NotAll(mut all) if all.len() == 1 => {
                    tests
                        .conditions
                        .push(Step::From(place, vec![Step::Line(negated(all.remove(0)))]));
                }
                Test::NotAll(all) => tests.exceptions.push((place, all)),
            }
        }
        tests
    }

    fn always_false(&mut self, problem: Diagnostic) -> Test {
        self.problems
            .push(problem.with_help("Tuxemon finds this false, so it is taken to be"));
        NEVER
    }

    fn test(&mut self, call: &Call) -> Result<Test, Diagnostic> {
        let (name, arg) = (call.name.as_str(), |index| call.arg(index));
        Ok(match name {
            _ if call.word.is_none() => {
                Test::All(vec![self.external_condition(&call.foreign_name(), call)?])
            }
            "true" => Test::All(Vec::new()),
            "button_pressed" => Test::one(name, &[]),
            "char_facing" if !DIRECTIONS.contains(&arg(1)) => {
                let problem =
                    call.error("bad-parameter", format!("`{}` is not a direction", arg(1)));
                self.always_false(problem.suggest(arg(1), DIRECTIONS))
            }
            "char_at" | "char_exists" | "char_moved" | "char_facing" | "char_facing_tile"
            | "char_in" | "char_position" => {
                Test::one(name, &[&self.character(call, arg(0))?, arg(1), arg(2)])
            }
            "char_facing_char" => Test::one(
                name,
                &[
                    &self.character(call, arg(0))?,
                    &self.character(call, arg(1))?,
                ],
            ),
            "char_sprite" => Test::one(
                name,
                &[&self.character(call, arg(0))?, &self.sprite(arg(0), arg(1))],
            ),
            "to_use_tile" => {
                let faces = line(
                    "char_facing_tile",
                    &[&self.character(call, arg(0))?, arg(1)],
                );
                Test::All(vec![faces, "button_pressed".into()])
            }
            "music_playing" => {
                Test::one(name, &[&self.media.name(Kind::Music, arg(0), &call.place)])
            }
            "variable_set" => self.variable_set(call),
            "one_of" => one_of(&self.variable(arg(0)), call.list(1)),
            "variable_is" => self.variable_is(call),
            "once" => {
                let is_unset = format!("not variable_set {}", self.variable(arg(1)));
                Test::any([is_unset, self.external_condition(name, call)?])
            }
            "has_item" if arg(0) != "player" => {
                Test::All(vec![self.external_condition("char_has_item", call)?])
            }
            "has_item" => {
                let item = self.item(arg(1));
                let has_any = format!("has_item {item}");
                match comparison(arg(2)).zip(call.given(3)) {
                    Some((cmp, count)) => unless_none(has_any, "item_count", [&item, cmp, count]),
                    None => Test::All(vec![has_any]),
                }
            }
            "money_is" => {
                let (wallet, amount) = (self.wallet(arg(0)), self.operand(arg(2)));
                let args = [&wallet, comparison(arg(1)).unwrap_or_default(), &amount];
                match arg(0) {
                    "player" => Test::one(name, &args),
                    _ => unless_none(format!("variable_set {}", balance(&wallet)), name, args),
                }
            }
            "location_type" if arg(0) == "all" => Test::All(Vec::new()),
            "location_type" => one_of(self.want(MAP_TYPE), call.list(0)),
            "location_name" => one_of(self.want(MAP_SLUG), call.list(0)),
            "location_inside" => Test::one("variable_set", &[self.want(MAP_INSIDE)]),
            "check_world" if arg(0) == "layer" => {
                Test::one("variable_set", &[TINT, &value_of(arg(1))])
            }
            "current_state" if call.list(0).any(|it| it == "WorldState") => {
                let others: Vec<_> = call.list(0).filter(|it| *it != "WorldState").collect();
                let others = Call {
                    args: vec![others.join(":")],
                    ..call.clone()
                };
                let others = others
                    .given(0)
                    .map(|_| self.external_condition(name, &others));
                Test::any(
                    ["player_free".into()]
                        .into_iter()
                        .chain(others.transpose()?),
                )
            }
            _ => Test::All(vec![self.external_condition(name, call)?]),
        })
    }

    fn variable_set(&mut self, call: &Call) -> Test {
        let mut parts = call.list(0);
        let name = parts.next().unwrap_or_default();
        let variable = self.variable(name);
        let mut values = self
            .survey
            .values
            .get(name)
            .into_iter()
            .flat_map(|it| it.keys());
        let value = parts.next();
        // An item that clears someone out of the way, such as a boulder, notes it in this way.
        if value == Some("remove") && self.survey.cast.contains(name) {
            self.externals.kept_by_host.insert(variable.clone());
        }
        match value {
            Some(value) => Test::one("variable_set", &[&variable, &value_of(value)]),
            // In Wayfarer, one that is `false` does not count as set.
            None if values.any(|it| it.eq_ignore_ascii_case("false")) => {
                Test::any(["", "false"].map(|value| line("variable_set", &[&variable, value])))
            }
            None => Test::one("variable_set", &[&variable]),
        }
    }

    fn variable_is(&mut self, call: &Call) -> Test {
        let cmp = comparison(call.arg(1)).unwrap_or_default();
        let [left, right] = [0, 2].map(|index| self.operand(call.arg(index)));
        match (number(&left), number(&right)) {
            (None, _) => Test::one("variable_is", &[&left, cmp, &right]),
            (Some(_), None) => {
                let mirrored = if cmp.contains('<') {
                    cmp.replace('<', ">")
                } else {
                    cmp.replace('>', "<")
                };
                Test::one("variable_is", &[&right, &mirrored, &left])
            }
            (Some(left), Some(right)) if accepts(cmp, left.total_cmp(&right)) => {
                Test::All(Vec::new())
            }
            _ => NEVER,
        }
    }
}

/// Tuxemon has no `or`, and two values of one variable are a common attempt at it.
fn contradiction(lines: &[Line]) -> Option<Diagnostic> {
    let calls = lines.iter().filter_map(Line::call);
    let mut wanted = HashMap::new();
    calls
        .filter(|it| it.name == "variable_set" && !it.negated)
        .find_map(|call| {
            let (name, value) = call.arg(0).split_once(':')?;
            let other = wanted.insert(name, value).filter(|other| *other != value)?;
            let message = format!(
                "`{name}` cannot be both `{other}` and `{value}`, so this event never starts"
            );
            Some(call.warning("contradiction", message).with_help(format!(
                "for either, write `is one_of {name},{other}:{value}`"
            )))
        })
}

fn one_of<'a>(variable: &str, values: impl Iterator<Item = &'a str>) -> Test {
    let values: Vec<_> = values.map(value_of).collect();
    let args: Vec<_> = [variable]
        .into_iter()
        .chain(values.iter().map(String::as_str))
        .collect();
    Test::one(
        if values.len() == 1 {
            "variable_set"
        } else {
            "one_of"
        },
        &args,
    )
}

/// Tuxemon finds every comparison false of what does not exist. Wayfarer counts that as 0.
fn unless_none(exists: String, word: &str, args @ [_, cmp, amount]: [&str; 3]) -> Test {
    match number(amount) {
        Some(amount) if !accepts(cmp, 0f64.total_cmp(&amount)) => Test::one(word, &args),
        _ => Test::All(vec![exists, line(word, &args)]),
    }
}

fn accepts(cmp: &str, order: Ordering) -> bool {
    match order {
        Ordering::Less => matches!(cmp, "<" | "<=" | "!="),
        Ordering::Equal => matches!(cmp, "<=" | "==" | ">="),
        Ordering::Greater => matches!(cmp, ">" | ">=" | "!="),
    }
}
