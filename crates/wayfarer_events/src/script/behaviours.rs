//! Behaviours, and what holds them.
//!
//! Each holder gets events of its own, in which `self` and the behaviour's parameters are constants.
//! They are therefore checked, saved and solved as any others are.

use std::sync::Arc;

use bevy::{platform::collections::HashSet, prelude::*};
use wayfarer_core::{Area, Diagnostic, Diagnostics, FilePlace, Id};

use super::{
    Script,
    compile::{EventSource, key_of, parameters},
};
use crate::{
    Value, Variables, Vocabulary,
    expression::Type,
    file::{BehaviourDef, DeclaredVariables},
    internal::{Args, EventsFile},
    line::Line,
    params::{
        Resolver,
        arguments::Parameter,
        scope::{Local, Scope},
    },
    variables::Hidden,
};

/// A room, a thing, an object on a map or an entity, with what it declares.
#[derive(Clone, Debug, Default)]
pub struct Holder {
    /// What `self` is.
    pub id: Id,
    /// The room of its events, unless they are global.
    pub room: Option<Id>,
    /// The area of its events.
    pub area: Option<Area>,
    /// Its own variables, by the name after the `.`.
    pub variables: DeclaredVariables,
    /// Lines such as `chest potion`.
    pub behaviours: Vec<Line>,
    /// Those of its texts that have braces.
    pub texts: Vec<Line>,
}

impl Holder {
    pub(super) fn variables(&self) -> impl Iterator<Item = (Id, &Value, &FilePlace)> {
        (self.variables.iter()).map(|(name, value, place)| (self.member(name), value, place))
    }

    fn member(&self, name: &Id) -> Id {
        format!("{}.{name}", self.id).into()
    }
}

pub(super) struct Behaviour {
    name: Id,
    params: Vec<Parameter>,
    def: Arc<BehaviourDef>,
}

/// One use of a behaviour.
pub(super) struct Holding<'a> {
    behaviour: Arc<Behaviour>,
    /// With its line. A behaviour that nothing holds is checked without one.
    pub holder: Option<(&'a Holder, &'a Line)>,
}

/// What a holder that was added in play has brought into the script.
#[derive(Default)]
pub(crate) struct Held {
    /// `None` if its lines had a fault.
    pub id: Option<Id>,
    pub events: Vec<usize>,
    pub variables: Vec<Id>,
}

impl Holding<'_> {
    fn event_prefix(&self) -> Id {
        match self.holder {
            Some((holder, _)) => format!("{}.{}.", holder.id, self.behaviour.name).into(),
            None => format!("{{self}}.{}.", self.behaviour.name).into(),
        }
    }

    pub fn events(&self) -> impl Iterator<Item = EventSource<'_>> + Clone {
        let (prefix, room) = (
            self.event_prefix(),
            self.holder.and_then(|it| it.0.room.as_ref()),
        );
        (self.behaviour.def.events.iter()).map(move |def| EventSource {
            key: key_of(
                def,
                format!("{prefix}{}", def.name.text.trim()).into(),
                room,
            ),
            def,
            holding: Some(self),
        })
    }

    pub fn behaviour(&self) -> &BehaviourDef {
        &self.behaviour.def
    }

    pub fn variables(&self) -> impl Iterator<Item = (Id, &Value)> {
        let declared = self.behaviour.def.variables.iter();
        declared.filter_map(|(name, value, _)| Some((self.holder?.0.member(name), value)))
    }
}

impl crate::EventEngine {
    /// The behaviours of the running script, each with the names of its parameters.
    pub fn behaviours(&self) -> impl Iterator<Item = (&Id, Vec<Id>)> {
        (self.script().behaviours.iter()).map(|(name, it)| (name, it.def.param_names()))
    }
}

impl Script {
    pub(super) fn read_behaviours(
        &mut self,
        files: &[&EventsFile],
        vocabulary: &Vocabulary,
        problems: &mut Diagnostics,
    ) {
        for (name, def) in files.iter().flat_map(|file| file.behaviours.iter()) {
            let behaviour = Behaviour {
                name: name.clone(),
                params: parameters(&def.params, vocabulary, problems),
                def: def.clone(),
            };
            let error = |code, message| Diagnostic::error(code, def.place.clone(), message);
            if name.is_empty() || name.contains(char::is_whitespace) {
                problems.push(error(
                    "bad-value",
                    format!("a holder could not name `{name}`; use one word"),
                ));
            } else if self
                .behaviours
                .try_insert(name.clone(), behaviour.into())
                .is_err()
            {
                problems.push(error(
                    "repeated",
                    format!("there are two behaviours `{name}`"),
                ));
            }
        }
    }

    /// The behaviours of `holders`, and then those that none of them has. Unless the files are
    /// `is_whole`, a fault may have hidden a behaviour.
    pub(super) fn holdings<'a>(
        &self,
        holders: &'a [Holder],
        is_whole: bool,
        problems: &mut Diagnostics,
    ) -> Vec<Holding<'a>> {
        let mut unknown = Diagnostics::default();
        let mut holdings =
            self.holdings_of(holders, if is_whole { problems } else { &mut unknown });
        let held: HashSet<_> = holdings
            .iter()
            .map(|it| it.behaviour.name.clone())
            .collect();
        let mut spare: Vec<_> = self
            .behaviours
            .values()
            .filter(|it| !held.contains(&it.name))
            .collect();
        spare.sort_unstable_by_key(|it| &it.name);
        holdings.extend(spare.into_iter().map(|behaviour| Holding {
            behaviour: behaviour.clone(),
            holder: None,
        }));
        holdings
    }

    fn holdings_of<'a>(
        &self,
        holders: &'a [Holder],
        problems: &mut Diagnostics,
    ) -> Vec<Holding<'a>> {
        let lines = (holders.iter())
            .flat_map(|holder| holder.behaviours.iter().map(move |it| (holder, it)));
        let mut seen = HashSet::new();
        let holdings = lines.filter_map(|(holder, line)| {
            let name = Id::new(&line.text[line.word(0)]);
            if !seen.insert((&holder.id, &holder.room, name.clone())) {
                let message = format!("`{}` holds the behaviour `{name}` twice", holder.id);
                problems.push(Diagnostic::error("repeated", line.place.clone(), message));
                return None;
            }
            let behaviour = self.behaviours.get(&name).cloned();
            if behaviour.is_none() && problems.len() <= Diagnostics::LIMIT {
                let message = format!("there is no behaviour `{name}`");
                let problem =
                    Diagnostic::error("unknown-behaviour", line.place_of(line.word(0)), message);
                problems.push(problem.suggest(&name, self.behaviours.keys()));
            }
            Some(Holding {
                behaviour: behaviour?,
                holder: Some((holder, line)),
            })
        });
        holdings.collect()
    }

    /// Adds the events and variables of one more holder, unless `problems` gets an error.
    pub(crate) fn add_holder(
        &mut self,
        holder: &Holder,
        world: &mut World,
        problems: &mut Diagnostics,
    ) -> Held {
        let holdings = self.holdings_of(std::slice::from_ref(holder), problems);
        let sources: Vec<_> = holdings.iter().flat_map(Holding::events).collect();
        if let Some(source) = sources.iter().find(|it| self.index.contains_key(&it.key)) {
            let message = format!("there are two holders `{}`", holder.id);
            problems.push(Diagnostic::error(
                "repeated",
                source.def.name.place.clone(),
                message,
            ));
            return Held::default();
        }
        let mut positions = self
            .vacant
            .split_off(self.vacant.len().saturating_sub(sources.len()));
        positions.sort_unstable();
        let reused = positions.clone();
        let events: Vec<_> = positions
            .into_iter()
            .chain(self.events.len()..)
            .zip(sources)
            .collect();

        let declared_before = self.starting.len();
        for (name, value) in holdings.iter().flat_map(Holding::variables) {
            self.declare(&name, value);
        }
        self.add_to_index(&events, world.resource(), problems);
        let (compiled, ..) = self.compile_events(world, None, problems, |it| it.events(&events));
        if problems.has_errors() {
            for (position, source) in &events {
                self.index.remove(&source.key);
                self.index.params.remove(position);
            }
            for (name, _) in self.starting.split_off(declared_before) {
                self.declarations.types.remove(&name);
            }
            self.vacant.extend(reused);
            return Held::default();
        }
        for (mut event, summary) in compiled {
            event.is_of_entity = true;
            self.put(event, summary);
        }
        (self.index.of_entities).extend(events.iter().map(|it| it.0));
        Held {
            id: Some(holder.id.clone()),
            events: events.iter().map(|it| it.0).collect(),
            variables: self.starting[declared_before..]
                .iter()
                .map(|it| it.0.clone())
                .collect(),
        }
    }

    /// Takes out what some holders brought. None of their events may be running.
    pub(crate) fn remove_holders(&mut self, holders: &[Held], variables: &mut Variables) {
        let events: HashSet<_> = holders.iter().flat_map(|it| &it.events).collect();
        for &position in holders.iter().flat_map(|it| &it.events) {
            self.index.remove(&self.events[position].key);
            self.index.params.remove(&position);
            self.vacant.push(position);
        }
        (self.by_room.values_mut()).for_each(|in_room| in_room.retain(|it| !events.contains(it)));
        for name in holders.iter().flat_map(|it| &it.variables) {
            self.declarations.types.remove(name);
            variables.undeclare(name);
        }
        variables.forget_holders(&holders.iter().filter_map(|it| it.id.as_deref()).collect());
    }
}

impl Resolver<'_> {
    /// Makes the scope that of a behaviour's events, or with `None` that of any others.
    pub(super) fn enter(&mut self, holding: Option<&Holding<'_>>) {
        self.scope = Scope::default();
        let Some(holding) = holding else { return };
        let Behaviour { name, params, def } = &*holding.behaviour;
        let constants = holding
            .holder
            .and_then(|(holder, line)| self.constants(params, holder, line));
        self.scope.event_prefix = Some(holding.event_prefix());
        if let Some(constants) = constants {
            self.scope.constants = constants;
        } else {
            params
                .iter()
                .for_each(|param| _ = param.default_value(self));
            let of_params = params.iter().map(|it| (it.name.clone(), it.ty()));
            let variables =
                (def.variables.iter()).map(|it| (format!("self.{}", it.0).into(), Type::of(it.1)));
            for (local, ty) in of_params
                .chain(variables)
                .chain([("self".into(), Type::Id)])
            {
                let variable =
                    (self.variables).intern(Hidden::Local.name(format_args!("{name}#{local}")));
                self.scope.stand_ins.push(Local {
                    name: local,
                    variable,
                    ty,
                    first: None,
                });
            }
        }
        self.notes.clear();
        self.braces.clear();
    }

    /// `self` and the parameters, as a holder's line gives them.
    fn constants(
        &mut self,
        params: &[Parameter],
        holder: &Holder,
        line: &Line,
    ) -> Option<Vec<(Id, Value, Type)>> {
        let mut constants = vec![("self".into(), holder.id.as_str().into(), Type::Id)];
        self.scope.constants.clone_from(&constants);
        self.room.clone_from(&holder.room);
        let (faults, mut args) = (self.faults(), Args::of_line(line, line.word(0).end));
        let usage = || {
            format!(
                "expected `{}`",
                Parameter::usage(&line.text[line.word(0)], params)
            )
        };
        let given = self.with_help(usage, |resolver| {
            let given = resolver.apart(|it| Parameter::read_all(params, &mut args, it));
            args.expect_end(resolver);
            given
        });
        self.scope.constants.clear();
        let is_fixed = given
            .as_ref()
            .is_some_and(|it| it.iter().all(|it| it.1.fixed().is_some()));
        if !is_fixed && self.faults() == faults {
            let message = "the parameters of a behaviour must be known at load";
            self.report(Diagnostic::error(
                "bad-parameter",
                line.place.clone(),
                message,
            ));
        }
        let given = given.filter(|_| self.faults() == faults)?;
        for param in params {
            let value = given
                .iter()
                .find(|it| it.0.name == param.name)
                .and_then(|it| it.1.fixed());
            // One that is left out is 0, as an unset variable is.
            let (value, ty) = match value.cloned().or_else(|| param.default_value(self)) {
                Some(value) if param.ty() == Type::Id => (value, Type::Id),
                Some(value) => (value.clone(), Type::of(&value)),
                None => (Value::Int(0), Type::Unknown),
            };
            constants.push((param.name.clone(), value, ty));
        }
        Some(constants)
    }
}
