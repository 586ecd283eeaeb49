//! The names that belong to one event or to one holder of a behaviour, and hide variables.

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{Diagnostic, EventKey, FilePlace, Id};

use super::{Resolver, entity::Cast};
use crate::{
    Value, Variable,
    expression::{Member, Type, is_name},
    variables::Hidden,
};

const MOST_LOCALS: usize = 256;

/// What is known of the game's variables and entities before any line is read.
#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// Those with a starting value.
    pub types: HashMap<Id, Type>,
    /// Those whose starting value is a decimal.
    pub decimals: HashSet<Id>,
    /// Those that a line or the host program sets.
    pub written: HashSet<Id>,
    pub cast: Cast,
}

/// What the lines so far have assumed or done that concerns the whole game.
#[derive(Default)]
pub(crate) struct Findings {
    /// The names that would have been read otherwise, had the game been known to set them.
    pub assumed_unset: HashSet<Id>,
    /// Each `b` of an `a.b` whose `a` is only known in play.
    pub fields_read: HashSet<Id>,
    pub fields_written: HashSet<Id>,
}

/// A parameter or local of an event.
#[derive(Clone)]
pub(crate) struct Local {
    pub name: Id,
    pub variable: Variable,
    pub ty: Type,
    /// Its value as a run starts, unless that is given one.
    pub first: Option<Value>,
}

impl Local {
    /// The name of its variable, by which footprints know it too.
    pub fn hidden_name(event: &EventKey, name: &Id) -> Id {
        Hidden::Local.name(format_args!("{event}#{name}"))
    }
}

#[derive(Default)]
pub(crate) struct Scope {
    pub event: Option<EventKey>,
    pub locals: Vec<Local>,
    /// The parameters that the event's trigger gives values to.
    pub supplied: Vec<Id>,
    /// Whether a local has been looked up since this was last cleared.
    pub has_used_locals: bool,
    /// In a behaviour: what the names of the holder's events start with.
    pub event_prefix: Option<Id>,
    /// `self`, and the behaviour's parameters.
    pub constants: Vec<(Id, Value, Type)>,
    /// Those names and the behaviour's variables, while it is checked without a holder.
    pub stand_ins: Vec<Local>,
}

pub(crate) enum Meaning {
    Constant(Value, Type),
    Local(Variable, Type),
    Member(Member),
    /// The game's variable of this name.
    Variable(Id),
}

impl Scope {
    pub fn meaning(&mut self, name: &Id) -> Meaning {
        if let Some(meaning) = self.own_meaning(name) {
            return meaning;
        }
        let Some((owner, field)) = name.split_once('.') else {
            return Meaning::Variable(name.clone());
        };
        match self.own_meaning(owner) {
            Some(Meaning::Constant(Value::Text(id), _)) => {
                Meaning::Variable(format!("{id}.{field}").into())
            }
            Some(Meaning::Local(owner, ty)) if ty.fits(Type::Id) => {
                let field = field.into();
                Meaning::Member(Member { owner, field })
            }
            _ => Meaning::Variable(name.clone()),
        }
    }

    fn own_meaning(&mut self, name: &str) -> Option<Meaning> {
        let local = self.locals.iter().find(|it| it.name == name);
        self.has_used_locals |= local.is_some();
        if let Some(local) = local.or_else(|| self.stand_ins.iter().find(|it| it.name == name)) {
            return Some(Meaning::Local(local.variable, local.ty));
        }
        let (_, value, ty) = self.constants.iter().find(|it| it.0 == name)?;
        Some(Meaning::Constant(value.clone(), *ty))
    }

    /// Whether the name, or what stands before its `.`, is one of the scope's own.
    pub fn has(&self, name: &Id) -> bool {
        let owner = name.split_once('.').map_or(&**name, |(owner, _)| owner);
        let locals = self.locals.iter().chain(&self.stand_ins).map(|it| &it.name);
        (locals.chain(self.constants.iter().map(|it| &it.0))).any(|it| it == name || *it == owner)
    }
}

impl Resolver<'_> {
    /// The id of the holder, if the line is in a behaviour that has one.
    pub fn holder(&self) -> Option<Id> {
        let (_, id, _) = self.scope.constants.iter().find(|it| it.0 == "self")?;
        Some(id.to_string().into())
    }

    pub(crate) fn add_local(
        &mut self,
        name: Id,
        ty: Type,
        first: Option<Value>,
        place: &FilePlace,
    ) {
        let Some(event) = &self.scope.event else {
            return;
        };
        let fault = if !is_name(&name) || name == "self" {
            Some((
                "bad-value",
                format!("an expression could not name `{name}`"),
            ))
        } else if self.scope.locals.iter().any(|it| it.name == name) {
            Some((
                "repeated",
                format!("there are two parameters or locals `{name}`"),
            ))
        } else if self.scope.locals.len() == MOST_LOCALS {
            Some((
                "limit",
                format!("an event has at most {MOST_LOCALS} parameters and locals"),
            ))
        } else {
            None
        };
        if let Some((code, message)) = fault {
            return self.report(Diagnostic::error(code, place.clone(), message));
        }
        let variable = self.variables.intern(Local::hidden_name(event, &name));
        self.scope.locals.push(Local {
            name,
            variable,
            ty,
            first,
        });
    }

    /// Whether the game sets a variable of this name.
    pub(crate) fn is_variable(&mut self, name: &Id) -> bool {
        let is_set = self.declarations.written.contains(name)
            || self.declarations.types.contains_key(name)
            || self.variables.get(name).is_some();
        if !is_set {
            self.findings.assumed_unset.insert(name.clone());
        }
        is_set
    }

    pub(crate) fn is_id(&self, name: &Id) -> bool {
        self.directory().thing(name).is_some()
            || self.directory().room(name).is_some()
            || self.declarations.cast.lists(name)
    }

    /// The type that a variable or local is declared with.
    pub(crate) fn type_of(&self, variable: Variable) -> Type {
        let mut locals = self.scope.locals.iter().chain(&self.scope.stand_ins);
        let local = locals.find(|it| it.variable == variable).map(|it| it.ty);
        let declared = || {
            self.declarations
                .types
                .get(self.variables.name(variable))
                .copied()
        };
        local.or_else(declared).unwrap_or_default()
    }

    pub(crate) fn starts_as_decimal(&self, variable: Variable) -> bool {
        self.declarations.decimals.contains(&self.name_of(variable))
    }
}

/// What the other crates need to know of the event that is being compiled.
#[easy_ext::ext(ScopeInternals)]
pub impl Resolver<'_> {
    /// For a trigger that hands a value to its event: gives that
    /// a parameter of this name and type, such as `int` or `thing`, unless it declares one.
    fn supply(&mut self, name: &str, kind: &str) {
        let name = Id::new(name);
        self.scope.supplied.push(name.clone());
        if self.scope.locals.iter().all(|it| it.name != name) {
            self.add_local(name, Type::of_kind(kind), None, &self.place());
        }
    }

    /// Whether the line is in a behaviour. One that nothing holds is checked without a holder.
    fn is_in_behaviour(&self) -> bool {
        self.scope.event_prefix.is_some()
    }
}
