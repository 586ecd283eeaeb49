//! Items and money.

use wayfarer_core::Diagnostic;

use super::{Translator, helpers::SCRATCH, variables::value_of};
use crate::import::{
    line::Call,
    names::plain,
    script::{Step, line, step},
};

impl Translator<'_> {
    /// The id of the stack that stands for an item.
    pub(super) fn item(&mut self, name: &str) -> String {
        let id = self.item_ids.of(name, plain);
        self.items.insert(name.into(), id.clone());
        id
    }

    pub(super) fn add_item(&mut self, call: &Call) -> Result<Vec<Step>, Diagnostic> {
        if call.given(2).is_some_and(|who| who != "player") {
            return self.external_action(&format!("char_{}", call.name), call);
        }
        let amount = call.number(1).map_or(1, |it| it as i64);
        let (survey, name) = (self.survey, call.arg(0));
        let mut steps = Vec::new();
        let (variable, items): (_, Vec<_>) = match survey.values.get(name) {
            _ if call.name == "random_item" => {
                let values: Vec<_> = call.list(0).map(value_of).collect();
                let args: Vec<_> = [SCRATCH]
                    .into_iter()
                    .chain(values.iter().map(String::as_str))
                    .collect();
                steps.push(step("set_random_variable", &args));
                let mut items: Vec<_> = call.list(0).collect();
                items.sort_unstable();
                items.dedup();
                (SCRATCH.into(), items)
            }
            // A variable may name the item. One that only shares an item's name is told by its text.
            Some(values) if self.reference(name).is_none() => (
                self.variable(name),
                values.keys().map(String::as_str).collect(),
            ),
            _ => return Ok(self.give(name, amount)),
        };
        for item in items {
            steps.push(Step::when(
                line("variable_set", &[&variable, &value_of(item)]),
                self.give(item, amount),
            ));
        }
        Ok(steps)
    }

    /// Tuxemon adds one for 0, and takes no more than there are.
    fn give(&mut self, item: &str, amount: i64) -> Vec<Step> {
        let id = self.item(item);
        let add = |amount: i64| vec![step("add_to_stack", &[&id, &amount.to_string()])];
        let has_any = format!("has_item {id}");
        match amount {
            0.. => add(amount.max(1)),
            -1 => vec![Step::when(has_any, add(-1))],
            _ => {
                let has_enough = format!("item_count {id},>=,{}", -amount);
                vec![Step::If(
                    vec![has_enough],
                    add(amount),
                    vec![Step::While(vec![has_any], add(-1))],
                )]
            }
        }
    }

    pub(super) fn modify_money(&mut self, call: &Call) -> Vec<Step> {
        let wallet = self.wallet(call.arg(0));
        let (None, Some(from)) = (call.given(1), call.given(2)) else {
            return vec![step(
                "modify_money",
                &[&wallet, call.given(1).unwrap_or("0")],
            )];
        };
        let amount = self.variable(from);
        if !self.survey.fractions.contains(from) {
            return vec![step("modify_money", &[&wallet, &amount])];
        }
        vec![
            step("copy_variable", &[SCRATCH, &balance(&wallet)]),
            step("variable_math", &[SCRATCH, "*", &amount]),
            step("round_variable", &[SCRATCH, "truncate"]),
            step("modify_money", &[&wallet, SCRATCH]),
        ]
    }
}

/// The variable that holds a wallet's money.
pub(super) fn balance(wallet: &str) -> String {
    match wallet {
        "player" => "money".into(),
        other => format!("money_{other}"),
    }
}
