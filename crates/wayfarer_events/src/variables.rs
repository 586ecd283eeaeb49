use std::{collections::BTreeMap, fmt::Display, mem};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics, Id,
    footprint::Aspect,
    internal::SessionHooks,
    save::{Patch, Relevance, SaveAppExt, SaveError, SavedPart},
};

use crate::Value;

pub(crate) fn plugin(app: &mut App) {
    (app.world_mut().resource_mut::<SessionHooks>()).start_variables = start_variables;
    app.init_resource::<Variables>()
        .register_type::<Variables>()
        .save_part::<SavedVariables>("wayfarer.variables");
}

/// The game's variables, shared by all scripts. Names fold case.
#[derive(Resource, Debug, Reflect)]
#[reflect(Resource)]
pub struct Variables {
    by_name: HashMap<Id, Variable>,
    names: Vec<Id>,
    values: Vec<Option<Value>>,
    /// For each, whether it is [transient](Hidden::is_transient).
    #[reflect(ignore)]
    transient: Vec<bool>,
    /// Those that the game declares, with their starting values.
    #[reflect(ignore)]
    starting: HashMap<Id, Value>,
    /// Every starting value that a script has declared. A new game's state may hold any of them.
    #[reflect(ignore)]
    ever_starting: HashMap<Id, Vec<Value>>,
    /// The length of all the text in `values`.
    #[reflect(ignore)]
    pub(crate) text_bytes: usize,
}

/// One of the [`Variables`], already looked up. As a parameter, it is written as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct Variable(u32);

/// A variable that the engine keeps for itself. Its name starts with a brace, as no other can.
#[derive(Clone, Copy)]
pub(crate) enum Hidden {
    /// Holds the value of an expression while its line runs.
    Temporary,
    /// Holds a parameter or local while a step of its event runs.
    Local,
    /// Set once a `once` option has been chosen.
    Chosen,
    /// In a save: says that a declared variable has been unset.
    Unset,
}

impl Hidden {
    fn prefix(self) -> &'static str {
        match self {
            Self::Temporary => "{temporary}",
            Self::Local => "{local}",
            Self::Chosen => "{chosen}",
            Self::Unset => "{unset}",
        }
    }

    pub fn name(self, rest: impl Display) -> Id {
        format!("{}{rest}", self.prefix()).into()
    }

    pub fn is_any(name: &str) -> bool {
        name.starts_with('{')
    }

    /// Whether the variable means nothing between steps, and so is not saved.
    fn is_transient(name: &str) -> bool {
        [Self::Temporary, Self::Local]
            .iter()
            .any(|it| name.starts_with(it.prefix()))
    }
}

impl Variable {
    /// Stands for a variable that nothing has named yet, and so is unset.
    pub(crate) const UNNAMED: Self = Self(0);

    pub(crate) fn index(self) -> u32 {
        self.0
    }
}

impl Default for Variables {
    fn default() -> Self {
        Self {
            by_name: default(),
            names: vec![Hidden::Temporary.name("")],
            values: vec![None],
            transient: vec![true],
            starting: default(),
            ever_starting: default(),
            text_bytes: 0,
        }
    }
}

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
        self.saved().filter(|(name, _)| !Hidden::is_any(name))
    }

    fn saved(&self) -> impl Iterator<Item = (&Id, &Value)> {
        let all = self.names.iter().zip(&self.values).zip(&self.transient);
        all.filter_map(|((name, value), is_transient)| {
            Some((name, value.as_ref().filter(|_| !is_transient)?))
        })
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

    /// Returns whether that changed the game.
    pub(crate) fn assign(&mut self, variable: Variable, value: Option<Value>) -> bool {
        let slot = &mut self.values[variable.0 as usize];
        if self.transient[variable.0 as usize] {
            *slot = value;
            return false;
        }
        let changed = *slot != value;
        self.text_bytes = (self.text_bytes + text_bytes(&value)).saturating_sub(text_bytes(slot));
        *slot = value;
        changed
    }

    /// Exchanges `value` with that of a transient variable.
    pub(crate) fn swap(&mut self, variable: Variable, value: &mut Option<Value>) {
        mem::swap(&mut self.values[variable.0 as usize], value);
    }

    /// Replaces the declarations, and gives each newly declared variable that is unset its value.
    pub(crate) fn declare_all(&mut self, starting: impl IntoIterator<Item = (Id, Value)>) {
        let earlier = mem::take(&mut self.starting);
        for (name, value) in starting {
            let values = self.ever_starting.entry(name.clone()).or_default();
            if !values.contains(&value) {
                values.push(value.clone());
            }
            match earlier.contains_key(&name) {
                true => _ = self.starting.insert(name, value),
                false => self.declare(name, value),
            }
        }
    }

    pub(crate) fn declare(&mut self, name: Id, value: Value) {
        if self.get(&name).is_none() {
            self.set(&name, value.clone());
        }
        self.starting.insert(name, value);
    }

    pub(crate) fn undeclare(&mut self, name: &Id) {
        self.starting.remove(name);
        self.clear(name);
    }

    /// Unsets the undeclared variables of the holders with these ids, and their `once` options' marks.
    pub(crate) fn forget_holders(&mut self, ids: &HashSet<&str>) {
        for at in 0..self.names.len() {
            let name = &self.names[at];
            let name_of_holder = name.strip_prefix(Hidden::Chosen.prefix()).unwrap_or(name);
            let mut owners = name_of_holder
                .match_indices('.')
                .map(|(end, _)| &name_of_holder[..end]);
            if owners.any(|it| ids.contains(it)) && !self.starting.contains_key(name) {
                self.assign(Variable(at as u32), None);
            }
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Id> {
        self.names.iter().filter(|name| !Hidden::is_any(name))
    }

    /// How many have been named so far.
    pub(crate) fn named(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn find(&self, name: &Id) -> Variable {
        self.by_name.get(name).copied().unwrap_or(Variable::UNNAMED)
    }

    pub(crate) fn variable(&mut self, name: Id) -> Variable {
        *self.by_name.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.values.push(None);
            self.transient.push(Hidden::is_transient(name));
            Variable(self.names.len() as u32 - 1)
        })
    }
}

/// Replaces the starting values that an edit, another level or another game has since changed or
/// removed.
fn start_variables(world: &mut World) {
    let variables = world.resource_mut::<Variables>().into_inner();
    let ever_starting = mem::take(&mut variables.ever_starting);
    for (name, values) in &ever_starting {
        if variables.get(name).is_some_and(|it| values.contains(it)) {
            let (variable, value) = (variables.find(name), variables.starting.get(name).cloned());
            variables.assign(variable, value);
        }
    }
    variables.ever_starting = ever_starting;
}

pub(crate) fn text_bytes(value: &Option<Value>) -> usize {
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
        let variables = world.resource::<Variables>();
        let set = (variables.saved()).map(|(name, value)| (name.clone(), value.clone()));
        let unset = (variables.starting.keys())
            .filter(|&name| variables.get(name).is_none())
            .map(|name| (Hidden::Unset.name(name), true.into()));
        Ok(Self(set.chain(unset).collect()))
    }

    /// A variable that was declared after the game was saved gets its starting value.
    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        let mut variables = world.resource_mut::<Variables>();
        variables.values.fill(None);
        variables.text_bytes = 0;
        let starting = mem::take(&mut variables.starting);
        let is_new = |name: &Id| {
            !self.0.contains_key(name) && !self.0.contains_key(&Hidden::Unset.name(name))
        };
        let set = (self.0.iter()).filter(|(name, _)| !name.starts_with(Hidden::Unset.prefix()));
        for (name, value) in set.chain(starting.iter().filter(|(name, _)| is_new(name))) {
            variables.set(name, value.clone());
        }
        variables.starting = starting;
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
