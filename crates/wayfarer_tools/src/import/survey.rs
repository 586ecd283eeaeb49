//! What one line's translation must know of all the others.

use std::collections::{BTreeMap, BTreeSet};

use wayfarer_core::FilePlace;

use super::{
    line::{Call, Line},
    source::Mod,
};

#[derive(Default)]
pub struct Survey {
    /// The characters that something creates.
    pub cast: BTreeSet<String>,
    /// Those that wander or look about.
    pub restless: BTreeSet<String>,
    /// The values that scripts give each variable, and the first place where.
    pub values: BTreeMap<String, BTreeMap<String, FilePlace>>,
    /// The variables that are made decimals, and never whole numbers.
    pub fractions: BTreeSet<String>,
    /// Whether a condition asks for the screen's tint.
    pub asks_for_tint: bool,
}

impl Survey {
    pub fn of(the_mod: &Mod) -> Self {
        let mut survey = Self::default();
        survey.cast.insert("player".into());
        let actions = || {
            the_mod
                .events()
                .flat_map(|it| &it.actions)
                .filter_map(Line::call)
        };
        actions().for_each(|call| survey.note(call));
        for call in actions() {
            match call.name.as_str() {
                "format_variable" if call.arg(1).ends_with("int") => {
                    _ = survey.fractions.remove(call.arg(0))
                }
                "copy_variable" => {
                    let values = survey.values.get(call.arg(1)).cloned().unwrap_or_default();
                    survey
                        .values
                        .entry(call.arg(0).into())
                        .or_default()
                        .extend(values);
                }
                _ => {}
            }
        }
        let mut conditions = the_mod
            .events()
            .flat_map(|it| &it.conditions)
            .filter_map(Line::call);
        survey.asks_for_tint =
            conditions.any(|it| it.name == "check_world" && it.arg(0) == "layer");
        survey
    }

    fn note(&mut self, call: &Call) {
        match call.name.as_str() {
            "create_npc" => _ = self.cast.insert(call.arg(0).into()),
            "char_wander" | "char_look" => _ = self.restless.insert(call.arg(0).into()),
            "format_variable" => _ = self.fractions.insert(call.arg(0).into()),
            _ => {}
        }
        let (variable, values): (_, Vec<_>) = match call.name.as_str() {
            "set_variable" => (
                call.list(0).next().unwrap_or_default(),
                call.list(0).skip(1).take(1).collect(),
            ),
            "set_random_variable" => (call.arg(0), call.list(1).collect()),
            "translated_dialog_choice" | "choice_item" | "choice_monster" | "choice_npc" => {
                (call.arg(1), call.list(0).collect())
            }
            _ => return,
        };
        let known = self.values.entry(variable.into()).or_default();
        for value in values {
            known
                .entry(value.into())
                .or_insert_with(|| call.place.clone());
        }
    }
}
