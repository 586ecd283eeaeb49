use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics, Id,
    footprint::Aspect,
    save::{Patch, Relevance, SaveAppExt, SaveError, SavedPart},
};

use crate::Value;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Variables>()
        .register_type::<Variables>()
        .save_part::<SavedVariables>("wayfarer.variables");
}

/// The game's variables, shared by all scripts. Names fold case.
#[derive(Resource, Debug, Default, Reflect)]
#[reflect(Resource)]
pub struct Variables {
    by_name: HashMap<Id, Variable>,
    names: Vec<Id>,
    values: Vec<Option<Value>>,
    /// The length of all the text in `values`.
    #[reflect(ignore)]
    pub(crate) text_bytes: usize,
}

/// One of the [`Variables`], already looked up. As a parameter, it is written as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct Variable(u32);

impl Variables {
    /// The value of the variable `name`, if it is set.
    pub fn get(&self, name: impl Into<Id>) -> Option<&Value> {
        self.value(*self.by_name.get(&name.into())?)
    }

    /// Sets the variable `name`.
    pub fn set(&mut self, name: impl Into<Id>, value: impl Into<Value>) {
        let variable = self.variable(name.into());
        self.assign(variable, Some(value.into()));
    }

    /// Unsets the variable `name`.
    pub fn clear(&mut self, name: impl Into<Id>) {
        let variable = self.variable(name.into());
        self.assign(variable, None);
    }

    /// Those that are set, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&Id, &Value)> {
        let pairs = self.names.iter().zip(&self.values);
        pairs.filter_map(|(name, value)| Some((name, value.as_ref()?)))
    }

    /// The value of `variable`, if it is set.
    #[inline]
    pub fn value(&self, variable: Variable) -> Option<&Value> {
        self.values[variable.0 as usize].as_ref()
    }

    /// The name of `variable`.
    pub fn name(&self, variable: Variable) -> &Id {
        &self.names[variable.0 as usize]
    }

    /// The value as an operand or in text, where an unset variable is 0.
    #[inline]
    pub(crate) fn value_or_zero(&self, variable: Variable) -> &Value {
        self.value(variable).unwrap_or(const { &Value::Int(0) })
    }

    /// Returns whether the value changed.
    pub(crate) fn assign(&mut self, variable: Variable, value: Option<Value>) -> bool {
        let slot = &mut self.values[variable.0 as usize];
        let changed = *slot != value;
        self.text_bytes = (self.text_bytes + text_bytes(&value)).saturating_sub(text_bytes(slot));
        *slot = value;
        changed
    }

    pub(crate) fn variable(&mut self, name: Id) -> Variable {
        *self.by_name.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.values.push(None);
            Variable(self.names.len() as u32 - 1)
        })
    }
}

fn text_bytes(value: &Option<Value>) -> usize {
    match value {
        Some(Value::Text(text)) => text.len(),
        _ => 0,
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct SavedVariables(BTreeMap<Id, Value>);

impl SavedPart for SavedVariables {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let set = world.resource::<Variables>().iter();
        Ok(Self(
            set.map(|(name, value)| (name.clone(), value.clone()))
                .collect(),
        ))
    }

    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        let mut variables = world.resource_mut::<Variables>();
        variables.values.fill(None);
        variables.text_bytes = 0;
        for (name, value) in &self.0 {
            variables.set(name, value.clone());
        }
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        let values = Patch::of_map(self.0, &later.0, Patch::whole);
        Patch::new(|later: Self| Self(values.apply(later.0)))
    }

    fn reduce(world: &mut World, relevance: &dyn Relevance) {
        let Variables { names, values, .. } = world.resource_mut::<Variables>().into_inner();
        for (name, value) in names.iter().zip(values) {
            value.take_if(|_| !relevance.reads(Aspect::Variable.of(name)));
            if let Some(Value::Int(number)) = value {
                *number = relevance.canonical_number(name, *number);
            }
        }
    }
}
