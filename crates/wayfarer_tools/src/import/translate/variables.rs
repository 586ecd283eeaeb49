//! Variables, their values and their arithmetic.

use wayfarer_core::Diagnostic;

use super::{
    Translator,
    helpers::{SCRATCH, TODAY},
};
use crate::import::{
    line::{Call, number},
    names::plain,
    script::{Step, literal, step},
    words::is_kept_by_engine,
};

impl Translator<'_> {
    pub(super) fn variable(&mut self, name: &str) -> String {
        let id = self.variables.of(name, |name| {
            let folded = name.to_lowercase();
            // These would be taken for a wallet or a value.
            let is_taken = folded.split('_').next() == Some("money")
                || ["", "true", "false"].contains(&&*folded);
            let prefix = if is_taken || name.parse::<f64>().is_ok() {
                "var_"
            } else {
                ""
            };
            format!("{prefix}{}", plain(name))
        });
        if is_kept_by_engine(name) {
            self.externals.kept_by_host.insert(id.clone());
        }
        id
    }

    /// A number, or else a variable.
    pub(super) fn operand(&mut self, text: &str) -> String {
        match number(text) {
            Some(_) => text.into(),
            None => self.variable(text),
        }
    }

    /// What is stored for a value, of which `today` is the date.
    pub(super) fn stored(&mut self, value: &str) -> String {
        if value != "today" {
            return value_of(value);
        }
        self.externals.kept_by_host.insert(TODAY.into());
        format!("{{{TODAY}}}")
    }

    pub(super) fn set_variable(&mut self, call: &Call) -> Result<Vec<Step>, Diagnostic> {
        let parts: Vec<_> = call.list(0).collect();
        let [name, value, lost @ ..] = &parts[..] else {
            return Err(call.error(
                "bad-parameter",
                format!("expected `name:value`, found `{}`", call.arg(0)),
            ));
        };
        if !lost.is_empty() {
            let message = format!("a value ends at a colon, so `{}` is lost", lost.join(":"));
            self.problems.push(call.warning("extra-parameter", message));
        }
        Ok(vec![step(
            "set_variable",
            &[&self.variable(name), &self.stored(value)],
        )])
    }

    pub(super) fn variable_math(&mut self, call: &Call) -> Result<Vec<Step>, Diagnostic> {
        let result = call.given(3).unwrap_or(call.arg(0));
        if number(result).is_some() {
            return Err(call.error("missing-parameter", "no variable is named for the result"));
        }
        let result = self.variable(result);
        let [left, right] = [0, 2].map(|index| self.operand(call.arg(index)));
        let assign = |name: &str, from: &str| match number(from) {
            Some(_) => step("set_variable", &[name, from]),
            None => step("copy_variable", &[name, from]),
        };
        if call.arg(1) == "=" {
            return Ok(vec![assign(&result, &right)]);
        }
        let work = if result == right && result != left {
            SCRATCH
        } else {
            &result
        };
        let mut steps = Vec::from_iter((work != left).then(|| assign(work, &left)));
        let apply = step("variable_math", &[work, call.arg(1), &right]);
        if call.arg(1) == "/" {
            // Tuxemon rounds down, even below zero.
            steps.extend([
                step("variable_math", &[work, "*", "1.0"]),
                apply,
                step("round_variable", &[work, "down"]),
            ]);
        } else {
            steps.push(apply);
        }
        steps.extend((work != result).then(|| assign(&result, work)));
        Ok(steps)
    }

    pub(super) fn format_variable(&mut self, call: &Call) -> Vec<Step> {
        let (name, format) = (self.variable(call.arg(0)), call.arg(1));
        let mut steps = vec![match format.ends_with("int") {
            true => step("round_variable", &[&name, "truncate"]),
            false => step("variable_math", &[&name, "*", "1.0"]),
        }];
        steps.extend(
            format
                .starts_with('-')
                .then(|| step("variable_math", &[&name, "*", "-1"])),
        );
        vec![Step::when(format!("variable_set {name}"), steps)]
    }

    /// A choice whose answer is stored.
    pub(super) fn choice(&mut self, call: &Call) -> Vec<Step> {
        let answer = self.variable(call.arg(1));
        let option = |name| {
            (
                self.text(call, name),
                vec![step("set_variable", &[&answer, &value_of(name)])],
            )
        };
        vec![Step::Choice(call.list(0).map(option).collect())]
    }
}

/// A value as a Wayfarer line has it.
pub(super) fn value_of(text: &str) -> String {
    match text.trim() {
        // An empty parameter would be an omitted one.
        "" => "(empty)".into(),
        text => literal(text),
    }
}
