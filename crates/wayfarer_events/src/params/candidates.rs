//! The values that an expression could give a parameter, from which its line's footprint is found.

use std::{any::TypeId, sync::Arc};

use super::{Param, Resolver, kinds::number};
use crate::{Value, expression::Type};

/// Stands for any text.
pub const ANY_TEXT: &str = "any_text";

/// In a larger game, trying each id would slow its loading.
const MOST_NAMES: usize = 4096;

/// The values to try for a type of parameter.
pub(crate) struct Domain {
    pub values: Vec<Value>,
    /// The parameter takes no other value.
    pub are_all: bool,
    types: Vec<Type>,
}

pub(crate) struct Candidates {
    /// The position of the expression among its line's slots.
    pub slot: usize,
    pub domain: Arc<Domain>,
}

impl Domain {
    pub(super) fn may_take(&self, ty: Type) -> bool {
        self.types.iter().any(|it| it.fits(ty))
    }
}

/// A type of parameter, as a value. Code that takes it is compiled once, and not for each type.
#[derive(Clone, Copy)]
pub(super) struct ParamType {
    id: TypeId,
    /// Reads a value, reports any fault, and says whether there was none.
    takes: fn(&mut Resolver<'_>, &Value) -> bool,
}

impl ParamType {
    pub fn of<P: Param>() -> Self {
        Self {
            id: TypeId::of::<P>(),
            takes: |resolver, value| resolver.parse_value::<P>(value).is_some(),
        }
    }
}

impl Resolver<'_> {
    pub(super) fn domain(&mut self, param: ParamType, kind: &str) -> Arc<Domain> {
        let key = (param.id, kind.to_owned());
        if let Some(known) = self.domains.get(&key) {
            return known.clone();
        }
        let domain = Arc::new(self.find_domain(param, kind));
        // What a game's own type or an event's name takes may depend on the line's event.
        if Type::of_kind(kind) != Type::Unknown && kind != "event" {
            self.domains.insert(key, domain.clone());
        }
        domain
    }

    /// For an expression that can only be one of `values`. Reports any that the parameter refuses.
    pub(super) fn domain_of(&mut self, param: ParamType, values: Vec<Value>) -> Arc<Domain> {
        for value in &values {
            if !self.accepts(param, value) {
                self.apart(|it| (param.takes)(it, value));
            }
        }
        Arc::new(Domain {
            values,
            are_all: true,
            types: vec![Type::Unknown],
        })
    }

    fn find_domain(&mut self, param: ParamType, kind: &str) -> Domain {
        let (mut values, mut are_all) = (Vec::new(), true);
        let mut types = Vec::from_iter((kind == "text").then_some(Type::Unknown));
        for part in kind.split('|') {
            let is_keyword = kind.contains('|') && self.accepts(param, &part.into());
            let ty = match Type::of_kind(part) {
                Type::Unknown if is_keyword && number(part).is_none() => Type::Text,
                ty => ty,
            };
            let (more, is_complete) = match ty {
                Type::Bool => (vec![true.into(), false.into()], true),
                Type::Id if part == "entity" => (vec![ANY_TEXT.into(), "player".into()], false),
                Type::Id => self.ids(),
                Type::Text if part == "event" => self.event_names(),
                Type::Text if Type::of_kind(part) == Type::Unknown => (vec![part.into()], true),
                _ => (samples(), false),
            };
            let is_numbered = |id: &Value| number(&id.to_string()).is_some();
            types.extend((ty == Type::Id && more.iter().any(is_numbered)).then_some(Type::Number));
            types.push(ty);
            are_all &= is_complete;
            values.extend(more);
        }
        values.retain(|value| self.accepts(param, value));
        Domain {
            values,
            are_all,
            types,
        }
    }

    fn ids(&self) -> (Vec<Value>, bool) {
        if self.samples_left == 0 {
            return (Vec::new(), false);
        }
        sorted(self.directory().iter().map(|(_, id, _)| id.as_str()))
    }

    fn event_names(&self) -> (Vec<Value>, bool) {
        let prefix = self.scope.event_prefix.as_deref().unwrap_or_default();
        let keys = self.events.keys();
        let visible = keys.filter(|key| key.room.is_none() || key.room == self.room);
        sorted(visible.map(|key| key.name.strip_prefix(prefix).unwrap_or(&key.name)))
    }

    pub(super) fn accepts(&mut self, param: ParamType, value: &Value) -> bool {
        self.quietly(|it| (param.takes)(it, value).then_some(()))
            .0
            .is_some()
    }

    pub(super) fn accepts_any_text(&mut self, param: ParamType) -> bool {
        self.accepts(param, &ANY_TEXT.into())
    }
}

/// A few of each kind of value.
fn samples() -> Vec<Value> {
    let numbers = [0, 1, 2, -1].map(Value::from);
    let others = [0.5.into(), ANY_TEXT.into(), "player".into(), "up".into()];
    numbers.into_iter().chain(others).collect()
}

/// The names in order, and whether those are all. There are none if there are too many.
fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> (Vec<Value>, bool) {
    let mut names: Vec<_> = names.take(MOST_NAMES + 1).collect();
    if names.len() > MOST_NAMES {
        return (Vec::new(), false);
    }
    names.sort_unstable();
    names.dedup();
    (names.into_iter().map(Value::from).collect(), true)
}
