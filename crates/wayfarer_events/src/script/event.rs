//! From one event of a file to its code and its summary.

use std::mem::take;

use bevy::prelude::*;
use wayfarer_core::{
    Area, Diagnostic, EventKey, Id,
    footprint::{Aspect, Cause, Footprint},
};

use super::{EventCode, lines::Compiler};
use crate::{
    Nature,
    condition::Check,
    expression::Type,
    file::EventDef,
    params::arguments::Parameter,
    summary::{EventSummary, Origin, Role},
    trigger::Start,
};

impl Compiler<'_> {
    /// `area` is that of its holder.
    pub fn event(
        &mut self,
        key: EventKey,
        index: usize,
        def: &EventDef,
        area: Option<Area>,
    ) -> EventCode {
        (self.resolver.room, self.resolver.area) =
            (key.room.clone(), def.area.map(Into::into).or(area));
        (self.index, self.resolver.scope.event) = (Some(index), Some(key.clone()));
        let params = self.resolver.events.params_of(index);
        self.declare_locals(params, def);
        let start = match &def.trigger {
            None => {
                self.record(
                    Role::Trigger,
                    Id::new("rising"),
                    Origin::BuiltIn,
                    def.name.clone(),
                )
                .footprint = Footprint::new().starts_on(Cause::Rising);
                Some(Start::Rising)
            }
            Some(Ok(trigger)) => self.trigger(trigger),
            Some(Err(problem)) => self.refuse(Role::Trigger, &def.name, Diagnostic::clone(problem)),
        };
        let start = start.unwrap_or(Start::Called);
        self.check_start(&start, params);
        let first_condition = self.lines.len();
        let conditions = self.checks(&def.conditions);
        for check in &conditions {
            if start.is_watched() && check.reads_locals {
                let message = "a `Rising` or `While` event has no locals until it has started";
                (self.resolver).report(Diagnostic::error(
                    "bad-parameter",
                    check.line.place.clone(),
                    message,
                ));
            }
            if start.is_watched() && check.condition.nature() == Nature::Random {
                let message = "`Rising` and `While` events ask this on every frame, so its odds would depend on the frame rate";
                self.resolver.report(
                    Diagnostic::error("chance-every-frame", check.line.place.clone(), message)
                        .with_help("use the trigger `Turn` or `Enter`, or move it to an `if` among the actions"),
                );
            }
        }
        let first_action = self.lines.len();
        let ops = self.body(&def.actions, &def.name);
        let (tests, body) = (first_condition..first_action, first_action..);
        let is_momentary = |check: &Check| check.condition.nature() == Nature::Momentary;
        EventCode {
            outline: default(),
            locals: take(&mut self.resolver.scope.locals).into(),
            holder: self.resolver.holder(),
            is_of_entity: false,
            ops,
            is_polling: matches!(start, Start::While)
                && !conditions.iter().any(is_momentary)
                && super::polling::polls(&self.lines[tests], &self.lines[body], false),
            index: Some(index),
            once: def.once,
            background: def.background,
            key,
            start,
            conditions,
        }
    }

    fn declare_locals(&mut self, params: &[Parameter], def: &EventDef) {
        let resolver = &mut self.resolver;
        for param in params {
            let default = param.default_value(resolver);
            resolver.add_local(param.name.clone(), param.ty(), default, &param.line.place);
        }
        for (name, value, place) in def.locals.iter() {
            resolver.add_local(name.clone(), Type::of(value), Some(value.clone()), place);
        }
        resolver.braces.clear();
    }

    /// Follows the reading of the trigger, which may have added parameters.
    fn check_start(&mut self, start: &Start, params: &[Parameter]) {
        let supplied = take(&mut self.resolver.scope.supplied);
        let required = params
            .iter()
            .find(|it| it.is_required() && !supplied.contains(&it.name));
        // A game's own trigger may hand over any value.
        let is_built_in = self
            .lines
            .last()
            .is_some_and(|it| it.origin == Origin::BuiltIn);
        if let Some(param) = required.filter(|_| is_built_in && !matches!(start, Start::Called)) {
            let message = format!("the event's trigger gives `{}` no value", param.name);
            let problem = Diagnostic::error("missing-parameter", param.line.place.clone(), message);
            (self.resolver)
                .report(problem.with_help("use the trigger `Called`, or give it a default"));
        }
        let locals = self.resolver.scope.locals.iter();
        let parts = locals.map(|it| Aspect::Variable.of(self.resolver.name_of(it.variable)));
        if let Some(trigger) = self.lines.last_mut() {
            trigger.footprint = take(&mut trigger.footprint).with_each(parts, Footprint::writes);
        }
    }

    /// Takes what has been recorded of the event that was just compiled.
    pub fn summarise(&mut self, event: &EventCode, def: &EventDef) -> EventSummary {
        let args = def.trigger.iter().flatten().flat_map(|it| &it.args);
        EventSummary {
            key: event.key.clone(),
            place: def.name.place.clone(),
            area: self.resolver.area,
            holder: self.resolver.holder(),
            once: def.once,
            background: def.background,
            trigger_args: args.map(|arg| arg.text.clone()).collect(),
            lines: take(&mut self.lines).into(),
            blocks: self.blocks.drain(..).collect(),
        }
    }
}
