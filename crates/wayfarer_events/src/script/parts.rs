//! Script that is written in another kind of file than an events file.

use std::marker::PhantomData;

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostics, EventKey, FilePlace, Id,
    document::{Document, DocumentNode},
};

use super::expressions::{Expression, ExpressionDef, Form};
use crate::{
    Value,
    file::{EventDef, EventsFile, Locate, StepDef, TriggerDef},
    line::Line,
    summary::Mention,
};

/// The variables, events and expressions that a game's own kind of file adds
/// to a game's script. They are checked with the rest of it, and faults are reported where they are written.
#[derive(Default)]
pub struct ScriptBuilder {
    file: EventsFile,
    outside: OutsideLines,
    problems: Diagnostics,
}

/// What a script has besides its events.
#[derive(Clone, Debug, Default)]
pub struct OutsideLines {
    pub(super) expressions: Vec<ExpressionDef>,
    pub(super) mentions: Vec<Mention>,
}

/// An event that is being added to the [`ScriptBuilder`].
pub struct EventBuilder<'a> {
    def: &'a mut EventDef,
    problems: &'a mut Diagnostics,
}

wayfarer_core::opaque_debug!(ScriptBuilder);
wayfarer_core::opaque_debug!(EventBuilder<'_>);

impl ScriptBuilder {
    /// Declares a variable with its starting value.
    pub fn declare(&mut self, name: impl Into<Id>, value: impl Into<Value>, place: FilePlace) {
        self.file.variables.push(name.into(), value.into(), place);
    }

    /// Tells the lints of something that Rust does, such as reading or setting a variable.
    pub fn mention(&mut self, mention: Mention) {
        self.outside.mentions.push(mention);
    }

    /// Adds a global event with the trigger `Called` and nothing to do yet.
    pub fn event(&mut self, name: &str, place: FilePlace) -> EventBuilder<'_> {
        let def = EventDef {
            name: Line::new(name, place),
            ..default()
        };
        let def = self.file.events.push_mut(def);
        EventBuilder {
            def,
            problems: &mut self.problems,
        }
        .trigger("Called", [""; 0])
    }

    /// Reads text in which braces hold expressions. Where nothing is written it is `default`.
    ///
    /// `constants` are names with fixed values, such as `self`.
    pub fn text(
        &mut self,
        node: DocumentNode<'_>,
        default: &str,
        constants: &[(&str, Value)],
    ) -> Expression<String> {
        let form = Form::Text(self.line(node, default));
        self.expression(form, constants)
    }

    /// Reads a number, or an expression in braces that gives one.
    pub fn number(
        &mut self,
        node: DocumentNode<'_>,
        default: &str,
        constants: &[(&str, Value)],
    ) -> Expression<f64> {
        let line = match node.read::<f64>() {
            Ok(number) => Line::new(&number.to_string(), node.place()),
            Err(_) => self.line(node, default),
        };
        self.expression(Form::Number(line), constants)
    }

    /// Reads a list of conditions, which must all hold.
    pub fn conditions(
        &mut self,
        node: DocumentNode<'_>,
        constants: &[(&str, Value)],
    ) -> Expression<bool> {
        let form = Form::Conditions(read(node, &mut self.problems));
        self.expression(form, constants)
    }

    fn line(&mut self, node: DocumentNode<'_>, default: &str) -> Line {
        let written: Option<Line> = read(node, &mut self.problems);
        written.unwrap_or_else(|| Line::new(default, node.place()))
    }

    fn expression<T>(&mut self, form: Form, constants: &[(&str, Value)]) -> Expression<T> {
        let constants = constants
            .iter()
            .map(|(name, value)| (Id::new(name), value.clone()));
        let expressions = &mut self.outside.expressions;
        expressions.push(ExpressionDef {
            form,
            constants: constants.collect(),
        });
        Expression(expressions.len() - 1, PhantomData)
    }
}

impl EventBuilder<'_> {
    /// Gives it a trigger, with that trigger's parameters.
    pub fn trigger(self, name: &str, args: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let (name, args) = (
            self.line(name),
            args.into_iter().map(|it| self.line(it.as_ref())).collect(),
        );
        self.def.trigger = Some(Ok(TriggerDef { name, args }));
        self
    }

    /// Adds a parameter, such as `target:name`.
    pub fn param(self, declaration: &str) -> Self {
        self.def.params.push(self.line(declaration));
        self
    }

    /// Adds a condition.
    pub fn condition(self, line: &str) -> Self {
        self.def.conditions.push(self.line(line));
        self
    }

    /// Adds an action.
    pub fn action(self, line: &str) -> Self {
        self.def.actions.push(StepDef::Short(self.line(line)));
        self
    }

    /// Adds the list of lines and blocks that is written at `node`, if any is.
    pub fn steps(self, node: DocumentNode<'_>) -> Self {
        self.def
            .actions
            .extend(read::<Vec<StepDef>>(node, self.problems));
        self
    }

    /// Makes it run alongside other events.
    pub fn background(self) -> Self {
        self.def.background = true;
        self
    }

    /// What [`ActionContext::call`](crate::ActionContext::call) knows it by.
    pub fn key(&self) -> EventKey {
        EventKey {
            room: None,
            name: Id::new(&self.def.name.text),
        }
    }

    fn line(&self, text: &str) -> Line {
        Line::new(text, self.def.name.place.clone())
    }
}

/// Reads lines with their places. What is not written, or has a fault, is the default.
fn read<T: serde::de::DeserializeOwned + Locate + Default>(
    node: DocumentNode<'_>,
    problems: &mut Diagnostics,
) -> T {
    if !node.is_written() {
        return default();
    }
    let mut value = node
        .read::<T>()
        .map_err(|it| problems.push(it))
        .unwrap_or_default();
    value.locate(node);
    value
}

/// Hands the parts to the compiler.
#[easy_ext::ext(ScriptBuilderInternals)]
pub impl ScriptBuilder {
    /// Also reports the faults in their shape.
    fn finish(self, problems: &mut Diagnostics) -> (Document<EventsFile>, OutsideLines) {
        problems.extend(self.problems);
        (self.file.into(), self.outside)
    }
}
