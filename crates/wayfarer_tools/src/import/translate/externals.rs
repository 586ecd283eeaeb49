//! The words that are left to the host program.

use std::collections::{BTreeMap, BTreeSet};

use wayfarer_core::Diagnostic;

use super::{Translator, helpers::PLAYER_NAME};
use crate::import::{
    line::Call,
    script::{Ron, Step, line, quoted, quoted_list},
};

#[derive(Default)]
pub(super) struct Externals {
    actions: BTreeMap<String, Declaration>,
    conditions: BTreeMap<String, Declaration>,
    /// The variables that Tuxemon writes by itself, such as the hour.
    pub kept_by_host: BTreeSet<String>,
}

#[derive(Default)]
struct Declaration {
    params: Vec<String>,
    sets: BTreeSet<String>,
    is_cosmetic: bool,
}

impl Translator<'_> {
    pub(super) fn external_action(
        &mut self,
        name: &str,
        call: &Call,
    ) -> Result<Vec<Step>, Diagnostic> {
        let (text, params) = self.external(name, call)?;
        let mut sets = BTreeSet::new();
        for &written in call.word.iter().flat_map(|word| &word.sets) {
            sets.insert(if written == PLAYER_NAME {
                written.into()
            } else {
                self.variable(written)
            });
        }
        if call.name == "info" {
            sets.insert(self.variable(&format!("info_{}", call.arg(1))));
        }
        let declaration = self.externals.actions.entry(name.into()).or_default();
        declaration.params = params;
        declaration.sets.extend(sets);
        declaration.is_cosmetic = call.word.is_some_and(|word| word.is_cosmetic);
        Ok(vec![Step::Line(text)])
    }

    pub(super) fn external_condition(
        &mut self,
        name: &str,
        call: &Call,
    ) -> Result<String, Diagnostic> {
        let (text, params) = self.external(name, call)?;
        self.externals
            .conditions
            .entry(name.into())
            .or_default()
            .params = params;
        Ok(text)
    }

    /// The line, and the parameters to declare for it.
    fn external(&mut self, name: &str, call: &Call) -> Result<(String, Vec<String>), Diagnostic> {
        let mut args = call.args.clone();
        let mut params = Vec::from_iter(call.word.is_none().then(|| "arguments:name...".into()));
        for (index, param) in call.word.iter().flat_map(|word| &word.params).enumerate() {
            if let Some(arg) = call.given(index) {
                match param.kind {
                    "variable" => args[index] = self.variable(arg),
                    "operand" => args[index] = self.operand(arg),
                    "character" => args[index] = self.character(call, arg)?,
                    _ => {}
                }
            }
            let is_shared =
                ["int", "number", "character", "variable", "operand"].contains(&param.kind);
            params.push(format!(
                "{}:{}{}",
                param.name,
                if is_shared { param.kind } else { "name" },
                param.count
            ));
        }
        let args: Vec<_> = args.iter().map(String::as_str).collect();
        Ok((line(name, &args), params))
    }
}

impl Externals {
    pub fn write(&self, ron: &mut Ron) {
        ron.block("external: (", "),", |ron| {
            if !self.kept_by_host.is_empty() {
                ron.line(&format!("sets: {},", quoted_list(&self.kept_by_host)));
            }
            for (field, words) in [("actions", &self.actions), ("conditions", &self.conditions)] {
                ron.block(&format!("{field}: {{"), "},", |ron| {
                    words
                        .iter()
                        .for_each(|(name, declaration)| declaration.write(name, ron));
                });
            }
        });
    }
}

impl Declaration {
    fn write(&self, name: &str, ron: &mut Ron) {
        let (name, params) = (quoted(name), quoted_list(&self.params));
        if self.sets.is_empty() {
            let cosmetic = if self.is_cosmetic {
                ", cosmetic: true"
            } else {
                ""
            };
            return ron.line(&format!("{name}: (params: {params}{cosmetic}),"));
        }
        ron.block(&format!("{name}: ("), "),", |ron| {
            ron.line(&format!("params: {params},"));
            ron.line(&format!("sets: {},", quoted_list(&self.sets)));
        });
    }
}
