//! One line of a Tuxemon script, split and checked as Tuxemon would.

use wayfarer_core::{Diagnostic, FilePlace, internal::nearest};
use wayfarer_tiles::Colour;

use super::{
    source::Written,
    words::{self, ACTIONS, COMPARISONS, CONDITIONS, DIRECTIONS, Param, Word, Words},
};

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub read: Result<Call, Diagnostic>,
}

/// A line without a fault in its form.
#[derive(Clone)]
pub struct Call {
    pub name: String,
    /// `None` for a word that Tuxemon lacks, which may be the mod's own.
    pub word: Option<&'static Word>,
    pub args: Vec<String>,
    pub negated: bool,
    pub place: FilePlace,
    pub warnings: Vec<Diagnostic>,
}

impl Line {
    pub fn call(&self) -> Option<&Call> {
        self.read.as_ref().ok()
    }

    pub fn action(Written { text, place }: Written) -> Self {
        let read =
            Call::split(&text, place, &ACTIONS, "action").and_then(|call| match call.spare() {
                Some(spare) => Err(call.error(
                    "extra-parameter",
                    format!("`{spare}` is one parameter too many"),
                )),
                None => Ok(call),
            });
        Self { text, read }
    }

    /// Tuxemon ends an event at the first of its `actions` that it cannot load.
    pub fn end_at_fault(actions: &mut [Self]) {
        for line in actions.iter_mut().skip_while(|it| it.read.is_ok()) {
            if let Ok(call) = &line.read {
                let message = "an earlier action is faulty, so Tuxemon never carries this out";
                line.read = Err(call.warning("after-fault", message));
            }
        }
    }

    pub fn condition(Written { text, place }: Written) -> Self {
        let read = read_condition(text.trim(), place);
        Self { text, read }
    }

    /// The conditions and actions that a behaviour stands for.
    pub fn behaviour(Written { text, place }: Written) -> (Vec<Self>, Vec<Self>) {
        let (name, args) = split(&text);
        let (conditions, actions) = match (name, &args[..]) {
            ("talk", [who]) => (
                vec![
                    format!("is char_facing_char player,{who}"),
                    "is button_pressed K_RETURN".into(),
                ],
                vec![format!("char_face {who},player")],
            ),
            ("door", [facing, map, x, y, arrival]) => (
                vec![
                    "is char_at player".into(),
                    format!("is char_facing player,{facing}"),
                ],
                vec![
                    format!("transition_teleport {map},{x},{y}"),
                    format!("char_face player,{arrival}"),
                ],
            ),
            _ => {
                let message = "expected the behaviour `talk who` or `door facing,map,x,y,facing`";
                let problem = Diagnostic::error("unknown-behaviour", place, message);
                let others = ["talk", "door"].into_iter().filter(|it| *it != name);
                let read = Err(problem.suggest(name, others));
                return (vec![Self { text, read }], Vec::new());
            }
        };
        let written = |text| Written {
            text,
            place: place.clone(),
        };
        (
            conditions
                .into_iter()
                .map(written)
                .map(Self::condition)
                .collect(),
            actions.into_iter().map(written).map(Self::action).collect(),
        )
    }
}

fn read_condition(text: &str, place: FilePlace) -> Result<Call, Diagnostic> {
    let (operator, rest) = text.split_once(' ').unwrap_or((text, ""));
    if rest.is_empty() || CONDITIONS.contains_key(operator) {
        let message = "expected `is` or `not`, and then a condition";
        return Err(Diagnostic::error("unknown-condition", place, message));
    }
    let mut call = Call::split(rest, place, &CONDITIONS, "condition")?;
    call.negated = operator != "is";
    if call.negated && operator != "not" {
        let warning = call.warning(
            "bad-value",
            format!("Tuxemon takes `{operator}` for `not`, as it does all but `is`"),
        );
        call.warnings.push(warning);
    }
    if let Some((spare, word)) = call.spare().zip(call.word) {
        let warning = match call.arg(0) {
            name if call.name == "variable_set" && !name.contains(':') => {
                let message = format!(
                    "a comma stands for a colon, so this asks only whether `{name}` is set"
                );
                (call.warning("extra-parameter", message))
                    .with_help(format!("did you mean `{name}:{spare}`?"))
            }
            _ => call.warning(
                "extra-parameter",
                format!("`{spare}` is one parameter too many, and is ignored"),
            ),
        };
        call.warnings.push(warning);
        call.args.truncate(word.params.len());
    }
    Ok(call)
}

fn split(text: &str) -> (&str, Vec<String>) {
    let (name, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let mut args = Vec::<String>::new();
    for piece in rest.split(',') {
        match args.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => *last = format!("{},{piece}", &last[..last.len() - 1]),
            None => args.push(piece.into()),
        }
    }
    let mut args: Vec<String> = args.iter().map(|it| it.trim().into()).collect();
    while args.pop_if(|it| it.is_empty()).is_some() {}
    (name, args)
}

impl Call {
    fn split(
        text: &str,
        place: FilePlace,
        words: &'static Words,
        kind: &str,
    ) -> Result<Self, Diagnostic> {
        let (name, args) = split(text);
        let mut call = Self {
            name: name.into(),
            word: words.get(name),
            args,
            negated: false,
            place,
            warnings: Vec::new(),
        };
        let Some(word) = call.word else {
            let code = if kind == "action" {
                "unknown-action"
            } else {
                "unknown-condition"
            };
            let message = format!("Tuxemon has no {kind} `{name}`");
            let is_letter = |c: char| c.is_alphanumeric() || c == '_';
            let stem = name.split(|c| !is_letter(c)).next().unwrap_or_default();
            if name.is_empty() {
                return Err(call.error(code, format!("this {kind} is empty")));
            }
            if stem != name || nearest(name, words.keys()).is_some() {
                return Err(call.error(code, message).suggest(stem, words.keys()));
            }
            let help = format!(
                "it may be the mod's own, so it is declared `external`, as `{}`",
                call.foreign_name()
            );
            call.warnings
                .push(call.warning(code, message).with_help(help));
            return Ok(call);
        };
        for (index, param) in word.params.iter().enumerate() {
            call.check(call.arg(index), param).map_err(|problem| {
                let params = word
                    .params
                    .iter()
                    .map(|it| format!("{}{}", it.name, it.count));
                problem.with_help(format!(
                    "usage: {name} {}",
                    params.collect::<Vec<_>>().join(",")
                ))
            })?;
        }
        Ok(call)
    }

    fn check(&self, arg: &str, param: &Param) -> Result<(), Diagnostic> {
        let listed =
            |names: Vec<&str>| (names.contains(&arg), format!("`{}`", names.join("` or `")));
        let (fits, expected) = match param.kind {
            _ if arg.is_empty() && param.count.is_empty() => {
                return Err(self.error(
                    "missing-parameter",
                    format!("the parameter `{}` is missing", param.name),
                ));
            }
            _ if arg.is_empty() => return Ok(()),
            "int" => (arg.parse::<i32>().is_ok(), "a whole number".into()),
            "number" => (number(arg).is_some(), "a number".into()),
            "colour" => (
                Colour::parse(arg).is_some(),
                "a colour such as `0:0:128`".into(),
            ),
            "comparison" if words::comparison(arg).is_some() => return Ok(()),
            "comparison" => listed(COMPARISONS.map(|it| it.0).into()),
            "direction" => listed(DIRECTIONS.into()),
            "name" | "character" | "variable" | "operand" => return Ok(()),
            names => listed(names.split('|').collect()),
        };
        let problem = || {
            self.error(
                "bad-parameter",
                format!("expected {expected} for `{}`, found `{arg}`", param.name),
            )
        };
        fits.then_some(()).ok_or_else(problem)
    }

    /// The first argument that no parameter takes.
    fn spare(&self) -> Option<&str> {
        let params = &self.word?.params;
        let spare = self
            .args
            .get(params.len()..)?
            .iter()
            .find(|it| !it.is_empty())?;
        params
            .last()
            .is_none_or(|it| it.count != "...")
            .then_some(spare)
    }

    /// An argument, which is empty if it is left out.
    pub fn arg(&self, index: usize) -> &str {
        self.args.get(index).map_or("", String::as_str)
    }

    pub fn given(&self, index: usize) -> Option<&str> {
        Some(self.arg(index)).filter(|it| !it.is_empty())
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        number(self.arg(index))
    }

    /// The parts of an argument such as `a:b:c`.
    pub fn list(&self, index: usize) -> impl Iterator<Item = &str> {
        self.arg(index).split(':')
    }

    pub fn waits(&self) -> bool {
        self.word.is_some_and(|word| word.waits)
    }

    /// The name of a word that Tuxemon lacks, which must not hide one of Wayfarer's.
    pub fn foreign_name(&self) -> String {
        format!("mod_{}", self.name.to_lowercase())
    }

    pub fn error(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, self.place.clone(), message)
    }

    pub fn warning(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(code, self.place.clone(), message)
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|it: &f64| it.is_finite())
}
