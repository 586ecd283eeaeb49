use bevy::prelude::*;
use wayfarer_core::{
    Chance, Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint, StatePart, Test},
};

use crate::{
    Action, ActionContext, Condition, ConditionContext, Value, Variable, VocabularyAppExt,
    expression::{Operator, Rounding, Type, compare, span},
    internal::ResolverInternals,
    params::{CheckParams, Comparison, DeclareFootprint, Literal, Operand, Params, Resolver},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<SetVariable>("set_variable")
        .add_action::<ClearVariable>("clear_variable")
        .add_action::<CopyVariable>("copy_variable")
        .add_action::<VariableMath>("variable_math")
        .add_action::<RoundVariable>("round_variable")
        .add_action::<RandomInteger>("random_integer")
        .add_action::<SetRandomVariable>("set_random_variable")
        .add_condition::<VariableSet>("variable_set")
        .add_condition::<OneOf>("one_of")
        .add_condition::<VariableIs>("variable_is");
}

fn part(variable: Variable, resolver: &Resolver<'_>) -> StatePart {
    Aspect::Variable.of(resolver.name_of(variable))
}

/// Fails if the variable is declared with a type other than `ty`.
fn check_type(variable: Variable, ty: Type, resolver: &Resolver<'_>) -> Result<(), Diagnostic> {
    let declared = resolver.type_of(variable);
    if declared.fits(ty) {
        return Ok(());
    }
    let name = resolver.line.text[resolver.line.word(0).end..]
        .split(',')
        .next();
    let message = format!(
        "`{}` holds {declared}, and not {ty}",
        name.unwrap_or_default().trim()
    );
    let mut problem = resolver.line_error(message);
    problem.code = "wrong-type";
    Err(problem)
}

/// The footprint of giving a variable one of `values`.
fn assignment(name: Id, values: &[&Literal]) -> Footprint {
    let footprint = match fixed_values(values.iter().copied()) {
        Some(values) => Footprint::new().with_each(values, |footprint, value| {
            footprint.does(Effect::Sets(name.clone(), value))
        }),
        None => Footprint::new().writes(Aspect::Variable.of(name)),
    };
    if values.iter().any(|value| value.may_be_too_long()) {
        footprint.can_fail()
    } else {
        footprint
    }
}

/// The footprint of working out a variable's new value from its old one.
fn arithmetic(variable: Variable, resolver: &Resolver<'_>) -> Footprint {
    let part = part(variable, resolver);
    Footprint::new().writes(part.clone()).reads(part).can_fail()
}

/// The footprint of asking whether a variable has one of `values`.
fn membership<'a>(name: Id, values: impl IntoIterator<Item = &'a Literal>) -> Footprint {
    match fixed_values(values) {
        Some(values) => Footprint::new().holds_when(Test::OneOf(name, values)),
        None => Footprint::new().reads(Aspect::Variable.of(name)),
    }
}

fn fixed_values<'a>(values: impl IntoIterator<Item = &'a Literal>) -> Option<Vec<Value>> {
    values.into_iter().map(|it| it.fixed().cloned()).collect()
}

/// Sets a variable.
#[derive(Params)]
#[param(check, footprint)]
struct SetVariable {
    name: Variable,
    #[param(default = true)]
    value: Literal,
}

impl DeclareFootprint for SetVariable {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        assignment(resolver.name_of(self.name), &[&self.value])
    }
}

impl CheckParams for SetVariable {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_type(self.name, self.value.1, resolver)
    }
}

impl Action for SetVariable {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.set_variable(self.name, Some(self.value.value_to_keep(cx.variables())?));
        Ok(())
    }
}

/// Unsets a variable.
#[derive(Params)]
#[param(footprint)]
struct ClearVariable {
    name: Variable,
}

impl DeclareFootprint for ClearVariable {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Clears(resolver.name_of(self.name)))
    }
}

impl Action for ClearVariable {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.set_variable(self.name, None);
        Ok(())
    }
}

/// Gives a variable the value of another, of whatever type, or unsets it if that is unset.
#[derive(Params)]
#[param(footprint)]
struct CopyVariable {
    name: Variable,
    from: Variable,
}

impl DeclareFootprint for CopyVariable {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        Footprint::new()
            .writes(part(self.name, resolver))
            .reads(part(self.from, resolver))
    }
}

impl Action for CopyVariable {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.set_variable(self.name, cx.variables().value(self.from).cloned());
        Ok(())
    }
}

/// Changes a number. Two whole numbers give a whole number, so `/` truncates. Overflow and
/// division by zero fail the event.
#[derive(Params)]
#[param(check, footprint)]
struct VariableMath {
    name: Variable,
    op: Operator,
    operand: Operand,
}

impl DeclareFootprint for VariableMath {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let step = match (self.op, self.operand.fixed()) {
            (Operator::Add, Some(&Value::Int(step))) => Some(step),
            (Operator::Subtract, Some(&Value::Int(step))) => step.checked_neg(),
            _ => None,
        };
        match step {
            Some(step) => Footprint::new().does(Effect::Adds(resolver.name_of(self.name), step)),
            None => arithmetic(self.name, resolver),
        }
    }
}

impl CheckParams for VariableMath {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_type(self.name, Type::Number, resolver)?;
        resolver.require(Type::Number, self.operand.1, "operand")?;
        resolver.foresee((self.operand.fixed()).map(|it| self.op.apply(&Value::Int(0), it)));
        Ok(())
    }
}

impl Action for VariableMath {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let variables = cx.variables();
        let result = self.op.apply(
            variables.value_or_zero(self.name),
            self.operand.value(variables),
        )?;
        cx.set_variable(self.name, Some(result));
        Ok(())
    }
}

/// Makes a number whole.
#[derive(Params)]
#[param(footprint)]
struct RoundVariable {
    name: Variable,
    #[param(default = "nearest")]
    way: Rounding,
}

impl DeclareFootprint for RoundVariable {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        arithmetic(self.name, resolver)
    }
}

impl Action for RoundVariable {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let whole = self.way.apply(cx.variables().value_or_zero(self.name))?;
        cx.set_variable(self.name, Some(whole));
        Ok(())
    }
}

/// Sets a variable to a whole number by luck, from `low` to `high` with both included.
#[derive(Params)]
#[param(check, footprint)]
struct RandomInteger {
    name: Variable,
    low: Operand,
    high: Operand,
}

impl DeclareFootprint for RandomInteger {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let footprint = Footprint::new()
            .reads(Aspect::Chance)
            .writes(part(self.name, resolver));
        match self.low.fixed().and(self.high.fixed()) {
            Some(_) => footprint,
            None => footprint.can_fail(),
        }
    }
}

impl CheckParams for RandomInteger {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_type(self.name, Type::Number, resolver)?;
        let (low, high) = (self.low.fixed(), self.high.fixed());
        let ends = low.or(high).zip(high.or(low));
        resolver.foresee(ends.map(|(low, high)| span(low, high)));
        Ok(())
    }
}

impl Action for RandomInteger {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let (low, count) = span(
            self.low.value(cx.variables()),
            self.high.value(cx.variables()),
        )?;
        let offset = cx.world_mut().resource_mut::<Chance>().pick(count);
        cx.set_variable(self.name, Some(low.wrapping_add_unsigned(offset).into()));
        Ok(())
    }
}

/// Sets a variable to one of the values, by luck.
#[derive(Params)]
#[param(footprint)]
struct SetRandomVariable {
    name: Variable,
    value: Literal,
    more: Vec<Literal>,
}

impl DeclareFootprint for SetRandomVariable {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let values: Vec<_> = [&self.value].into_iter().chain(&self.more).collect();
        assignment(resolver.name_of(self.name), &values).reads(Aspect::Chance)
    }
}

impl Action for SetRandomVariable {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let picked = cx
            .world_mut()
            .resource_mut::<Chance>()
            .pick(1 + self.more.len() as u64);
        let value = picked
            .checked_sub(1)
            .map_or(&self.value, |other| &self.more[other as usize]);
        cx.set_variable(self.name, Some(value.value_to_keep(cx.variables())?));
        Ok(())
    }
}

/// The variable has this value; without one, it is set and is not `false`.
#[derive(Params)]
#[param(footprint)]
struct VariableSet {
    name: Variable,
    value: Option<Literal>,
}

impl DeclareFootprint for VariableSet {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let name = resolver.name_of(self.name);
        match &self.value {
            Some(value) => membership(name, [value]),
            None => Footprint::new().holds_when(Test::IsTrue(name)),
        }
    }
}

impl Condition for VariableSet {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(cx
            .variables()
            .value(self.name)
            .is_some_and(|value| match &self.value {
                Some(wanted) => wanted.same_as(value, cx.variables()),
                None => !matches!(value, Value::Bool(false)),
            }))
    }
}

/// The variable has one of these values.
#[derive(Params)]
#[param(footprint)]
struct OneOf {
    name: Variable,
    value: Literal,
    more: Vec<Literal>,
}

impl DeclareFootprint for OneOf {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        membership(resolver.name_of(self.name), self.values())
    }
}

impl OneOf {
    fn values(&self) -> impl Iterator<Item = &Literal> {
        [&self.value].into_iter().chain(&self.more)
    }
}

impl Condition for OneOf {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let variables = cx.variables();
        let is_listed = |value| self.values().any(|it| it.same_as(value, variables));
        Ok(variables.value(self.name).is_some_and(is_listed))
    }
}

/// Compares a variable with a number or another variable. An unset one is 0. Text and booleans
/// can only be equal or not.
#[derive(Params)]
#[param(footprint)]
struct VariableIs {
    name: Variable,
    cmp: Comparison,
    operand: Operand,
}

impl DeclareFootprint for VariableIs {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let part = part(self.name, resolver);
        let footprint = match self.operand.fixed() {
            Some(value) => {
                Footprint::new().holds_when(Test::Compares(part, self.cmp, value.clone()))
            }
            None => Footprint::new().reads(part),
        };
        match self.cmp {
            Comparison::Equal | Comparison::NotEqual => footprint,
            _ => footprint.can_fail(),
        }
    }
}

impl Condition for VariableIs {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let (left, right) = (
            cx.variables().value_or_zero(self.name),
            self.operand.value(cx.variables()),
        );
        compare(left, self.cmp, right)
    }
}
