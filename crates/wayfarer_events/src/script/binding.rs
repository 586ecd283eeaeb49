//! Lines whose parameters are only known in play. The word reads its line again once they are, so
//! it needs no code of its own for expressions.

use std::{
    borrow::Cow,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;
use smallvec::SmallVec;
use wayfarer_core::{Area, Directory, Id};

use crate::{
    Condition, ConditionContext, Nature, Value,
    function::ErasedFunction,
    params::{
        Resolver,
        args::KeptArgs,
        braces::{Replay, Slot, Source},
        resolver::VariablesAccess,
    },
    summary::Role,
    vocabulary::Word,
};

/// A line that has been checked, and lacks only the values of its expressions.
pub(crate) struct Unbound<T> {
    pub word: Arc<Word<T>>,
    pub args: KeptArgs,
    pub slots: Box<[Slot]>,
    pub substituted: Arc<[usize]>,
    pub role: Role,
    pub room: Option<Id>,
    pub area: Option<Area>,
    pub event_prefix: Option<Id>,
    /// One of its expressions calls a word that is not built in.
    pub calls_own_word: bool,
}

type Values<'a> = SmallVec<[Cow<'a, Value>; 4]>;

impl<T> Unbound<T> {
    pub fn nature(&self) -> Nature {
        Nature::of_all(self.slots.iter().filter_map(|slot| match slot {
            Slot::Computed(expr, _) => Some(expr.nature()),
            _ => None,
        }))
    }

    /// A value for each slot that is not fixed. That of a member is its variable's name.
    pub fn values<'a, 'w: 'a>(&'a self, cx: &mut ConditionContext<'w>) -> Result<Values<'a>> {
        let values = self.slots.iter().filter_map(|slot| match slot {
            Slot::Fixed(_) => None,
            Slot::Computed(expr, _) => Some(expr.value(cx)),
            Slot::Member(it) => Some(
                it.name(cx.variables())
                    .map(|it| Cow::Owned(it.as_str().into())),
            ),
        });
        values.collect()
    }

    pub fn bind(
        &self,
        values: &[Value],
        world: &World,
        variables: VariablesAccess<'_>,
    ) -> Result<T> {
        Resolver::in_play(world, variables, |resolver| {
            let mut values = values.iter();
            let sources = self.slots.iter().map_while(|slot| match slot {
                Slot::Fixed(source) => Some(source.clone()),
                Slot::Computed(..) => values.next().cloned().map(Source::Value),
                Slot::Member(_) => {
                    let name = values.next()?.to_string();
                    Some(Source::Variable(resolver.variables.intern(name.into())))
                }
            });
            let sources = sources.collect();
            (resolver.room, resolver.area) = (self.room.clone(), self.area);
            resolver.scope.event_prefix.clone_from(&self.event_prefix);
            self.read(sources, resolver)
        })
    }

    /// Reads the line with a source for each slot.
    pub fn read(&self, sources: Vec<Source>, resolver: &mut Resolver<'_>) -> Option<T> {
        (resolver.role, resolver.line) = (self.role, self.args.line.clone());
        resolver.braces.replay = Some(Replay {
            sources: sources.into_iter(),
            substituted: self.substituted.clone(),
        });
        self.word.read(self.args.args(), resolver)
    }
}

/// A condition or function that is bound as it is asked.
pub(super) struct LateQuestion<T> {
    line: Unbound<T>,
    nature: Nature,
    /// The latest bindings, since it may be asked on every frame.
    cache: Mutex<Vec<Binding<T>>>,
}

struct Binding<T> {
    values: Vec<Value>,
    /// A member that had no variable may have one once more are named.
    variables_named: usize,
    bound: Option<T>,
}

impl<T> LateQuestion<T> {
    /// `of_word` is the nature of the word itself, if that could be found.
    pub fn new(line: Unbound<T>, of_word: Option<Nature>) -> Self {
        Self {
            nature: Nature::of_all(of_word.into_iter().chain([line.nature()])),
            line,
            cache: default(),
        }
    }

    /// `for_misfit` is the answer about a room or thing that is not of the kind that the word takes.
    fn ask<A>(
        &self,
        cx: &mut ConditionContext<'_>,
        for_misfit: Option<A>,
        ask: impl FnOnce(&T, &mut ConditionContext<'_>) -> Result<A>,
    ) -> Result<A> {
        const MOST_CACHED: usize = 16;

        let (values, variables_named) = (self.line.values(cx)?, cx.variables().named());
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |it: &Binding<T>| {
            it.variables_named == variables_named
                && it.values.iter().eq(values.iter().map(|it| &**it))
        };
        let found = cache.iter().position(fits);
        if found.is_none() {
            let values: Vec<_> = values.into_iter().map(Cow::into_owned).collect();
            let bound = (self.line).bind(
                &values,
                cx.world(),
                VariablesAccess::Playing(cx.variables()),
            );
            let bound = match bound {
                Err(_) if for_misfit.is_some() && are_ids(&values, cx.world()) => None,
                bound => Some(bound?),
            };
            cache.truncate(MOST_CACHED - 1);
            cache.insert(
                0,
                Binding {
                    values,
                    variables_named,
                    bound,
                },
            );
        }
        match &cache[found.unwrap_or(0)].bound {
            Some(bound) => ask(bound, cx),
            None => Ok(for_misfit.expect("only such a question keeps a misfit")),
        }
    }
}

fn are_ids(values: &[Value], world: &World) -> bool {
    let directory = world.resource::<Directory>();
    let is_id = |id: &str| directory.thing(id).or(directory.room(id)).is_some();
    (values.iter()).all(|value| matches!(value, Value::Text(id) if is_id(id)))
}

impl Condition for LateQuestion<Box<dyn Condition>> {
    fn nature(&self) -> Nature {
        self.nature
    }

    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        // A player may name anything, so `has_item(thing)` must not fail for a character.
        self.ask(cx, Some(false), |condition, cx| condition.holds(cx))
    }
}

impl ErasedFunction for LateQuestion<Box<dyn ErasedFunction>> {
    fn nature(&self) -> Nature {
        self.nature
    }

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Value> {
        self.ask(cx, None, |function, cx| function.value(cx))
    }
}
