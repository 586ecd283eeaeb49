//! Actions with expressions among their parameters.

use std::{borrow::Cow, sync::Arc};

use bevy::prelude::*;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use wayfarer_core::save::SaveError;

use super::{
    ActionContext, EndReason,
    erased::{Running, Step},
};
use crate::{
    Nature, Value, Variables,
    builtins::calls::CallWith,
    params::{braces::Slot, resolver::VariablesAccess},
    script::binding::Unbound,
    vocabulary::Deed,
};

/// An action's line, with expressions that are worked out as it starts.
pub(crate) struct Computed {
    line: Unbound<Deed>,
    is_random: bool,
    pauses: bool,
    /// The action as it was read at load, if it can take the values from temporary variables.
    /// That is much faster than to read the line again.
    prepared: Option<Arc<dyn Step>>,
}

impl Computed {
    /// `sample` is what the word made of the line at load.
    pub fn new(line: Unbound<Deed>, sample: Option<Deed>) -> Self {
        let step = match sample {
            Some(Deed::Step(step)) => Some(step),
            _ => None,
        };
        let pauses = step.as_ref().map_or(line.word.pauses, |it| it.pauses());
        // An action that lasts, or a game's own, may look at its parameters after another line has run.
        let is_instant = line.word.builtin && !pauses;
        let is_whole = line.substituted.is_empty()
            && !line.slots.iter().any(|it| matches!(it, Slot::Member(_)));
        Self {
            is_random: line.nature() == Nature::Random,
            prepared: step.filter(|_| is_instant && is_whole),
            pauses,
            line,
        }
    }

    fn set_temporaries(&self, cx: &mut ActionContext<'_>) -> Result {
        for slot in &self.line.slots {
            if let Slot::Computed(formula, temporary) = slot {
                let value = cx.ask(self.is_random, self.line.calls_own_word, |cx| {
                    formula.value(cx).map(Cow::into_owned)
                })?;
                let mut variables = cx.world_unnoticed().resource_mut::<Variables>();
                variables
                    .bypass_change_detection()
                    .assign(*temporary, Some(value));
            }
        }
        Ok(())
    }

    fn bind(&self, values: &[Value], cx: &mut ActionContext<'_>) -> Result<Arc<dyn Step>> {
        // The action may set a variable that nothing has named yet.
        let bound = cx
            .world_unnoticed()
            .resource_scope(|world, mut variables: Mut<Variables>| {
                (self.line).bind(
                    values,
                    world,
                    VariablesAccess::Loading(variables.bypass_change_detection()),
                )
            });
        match bound? {
            Deed::Step(step) => Ok(step),
            Deed::Call(event) => Ok(Arc::new(CallWith::no_arguments(event))),
            Deed::Break | Deed::Return => Err("this word takes no parameters".into()),
        }
    }
}

impl Step for Computed {
    fn pauses(&self) -> bool {
        self.pauses
    }

    fn prepare(self: Arc<Self>) -> Box<dyn Running> {
        Box::new(ComputedRun {
            step: self,
            values: default(),
            saved: None,
            action: None,
        })
    }

    fn revive(self: Arc<Self>, state: &RawValue) -> Option<Box<dyn Running>> {
        let Saved { values, state } = state.into_rust().ok()?;
        let open = self
            .line
            .slots
            .iter()
            .filter(|it| !matches!(it, Slot::Fixed(_)));
        if open.count() != values.len() {
            return None;
        }
        Some(Box::new(ComputedRun {
            step: self,
            values,
            saved: state,
            action: None,
        }))
    }
}

struct ComputedRun {
    step: Arc<Computed>,
    values: Vec<Value>,
    /// The action's state from a save, until there is a world to bind its line in.
    saved: Option<Box<RawValue>>,
    action: Option<Box<dyn Running>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    values: Vec<Value>,
    /// `None` if the action starts again.
    state: Option<Box<RawValue>>,
}

impl Running for ComputedRun {
    fn start(&mut self, cx: &mut ActionContext<'_>) -> Result {
        let step = &self.step;
        if let Some(prepared) = &step.prepared {
            step.set_temporaries(cx)?;
            return self.action.insert(prepared.clone().prepare()).start(cx);
        }
        self.values = cx.ask(
            step.is_random,
            step.line.calls_own_word,
            |cx| -> Result<_> {
                Ok(step
                    .line
                    .values(cx)?
                    .into_iter()
                    .map(Cow::into_owned)
                    .collect())
            },
        )?;
        self.action
            .insert(step.bind(&self.values, cx)?.prepare())
            .start(cx)
    }

    fn update(&mut self, cx: &mut ActionContext<'_>) -> Result {
        self.action.as_mut().map_or(Ok(()), |it| it.update(cx))
    }

    fn resume(&mut self, cx: &mut ActionContext<'_>) -> Result {
        let saved = self.saved.take();
        let step = self.step.bind(&self.values, cx)?;
        match saved.and_then(|state| step.clone().revive(&state)) {
            Some(revived) => self.action.insert(revived).resume(cx),
            None => self.action.insert(step.prepare()).start(cx),
        }
    }

    fn cleanup(&mut self, cx: &mut ActionContext<'_>, why: EndReason) {
        if let Some(state) = self.saved.take() {
            self.action = (self.step.bind(&self.values, cx).ok()).and_then(|it| it.revive(&state));
        }
        if let Some(action) = &mut self.action {
            action.cleanup(cx, why);
        }
    }

    fn save(&self) -> Result<Option<Box<RawValue>>, SaveError> {
        let saved = Saved {
            values: self.values.clone(),
            state: self.action.as_ref().map_or(Ok(None), |it| it.save())?,
        };
        let refusal = |error| SaveError::Refused(format!("a parameter cannot be written: {error}"));
        RawValue::from_rust(&saved).map(Some).map_err(refusal)
    }
}
