//! Finds the word that a line or an expression names, and has it read its parameters.

use std::{mem::take, sync::Arc};

use wayfarer_core::{
    Diagnostic, FilePlace, Id,
    footprint::{Aspect, Footprint},
};

use super::binding::{LateQuestion, Unbound};
use crate::{
    Condition, Nature, Vocabulary,
    action::computed::Computed,
    expression::{Expr, MathFunction, Type, Typed},
    function::ErasedFunction,
    internal::Args,
    params::Resolver,
    summary::{Mention, Origin, Role},
    trigger::Start,
    vocabulary::{Deed, Word, Words},
};

/// The word that a line names.
pub(super) struct Found<'a, T> {
    word: &'a Arc<Word<T>>,
    pub origin: Origin,
    /// The variables that it is declared to write.
    sets: &'a [Id],
}

impl<'a, T> Found<'a, T> {
    /// The game's own word, else one that it declares, else a built-in one.
    pub fn among(name: &Id, registered: &'a Words<T>, declared: &'a Words<T>) -> Option<Self> {
        match (registered.get(name), declared.get(name)) {
            (Some(word), declaration) if !word.builtin || declaration.is_none() => {
                Some(Self::registered(word, declaration.map(|it| &**it)))
            }
            (_, declaration) => declaration.map(|word| Self {
                word,
                origin: if word.cosmetic {
                    Origin::Cosmetic
                } else {
                    Origin::External
                },
                sets: &word.sets,
            }),
        }
    }

    pub fn registered(word: &'a Arc<Word<T>>, declaration: Option<&'a Word<T>>) -> Self {
        let declared = declaration.is_some();
        Self {
            word,
            origin: if word.builtin {
                Origin::BuiltIn
            } else if declaration.is_some_and(|it| it.cosmetic) {
                Origin::Cosmetic
            } else {
                Origin::Own { declared }
            },
            sets: declaration.map_or(&[], |it| &it.sets),
        }
    }
}

/// What a word makes of its line.
pub(super) trait Meaning: Sized {
    /// The same, for a line with expressions. `sample` is what the word made of it at load.
    fn in_play(line: Unbound<Self>, sample: Option<Self>) -> Option<Self>;
}

impl Meaning for Deed {
    fn in_play(line: Unbound<Self>, sample: Option<Self>) -> Option<Self> {
        Some(Self::Step(Arc::new(Computed::new(line, sample))))
    }
}

impl Meaning for Box<dyn Condition> {
    fn in_play(line: Unbound<Self>, sample: Option<Self>) -> Option<Self> {
        Some(Box::new(LateQuestion::new(
            line,
            sample.map(|it| it.nature()),
        )))
    }
}

impl Meaning for Box<dyn ErasedFunction> {
    fn in_play(line: Unbound<Self>, sample: Option<Self>) -> Option<Self> {
        Some(Box::new(LateQuestion::new(
            line,
            sample.map(|it| it.nature()),
        )))
    }
}

impl Meaning for Start {
    fn in_play(_: Unbound<Self>, _: Option<Self>) -> Option<Self> {
        None
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn vocabulary(&self) -> &'a Vocabulary {
        self.world().resource()
    }

    /// Reads a use of a word, and gives its footprint too.
    pub(super) fn read_word<T: Meaning>(
        &mut self,
        found: &Found<'_, T>,
        args: Args<'_>,
        role: Role,
    ) -> (Option<T>, Footprint) {
        let (faults, line, is_cosmetic) =
            (self.faults(), args.line(), found.origin == Origin::Cosmetic);
        (self.role, self.line) = (role, line.clone());
        let mut value = found.word.read(args.clone(), self);
        if is_cosmetic {
            // It can only be showing the variables that it names.
            for note in &mut self.notes {
                if let Mention::Writes(name) = &note.mention {
                    note.mention = Mention::Reads(name.clone());
                }
            }
        }
        args.point_at_all(self);
        found
            .sets
            .iter()
            .for_each(|it| self.note(Mention::Writes(it.clone())));
        if self.braces.has_expressions() && self.faults() == faults {
            value = self.defer(found.word, &args, value);
        }
        let footprint = self.take_footprint(is_cosmetic);
        self.braces.clear();
        (value, footprint)
    }

    fn defer<T: Meaning>(
        &mut self,
        word: &Arc<Word<T>>,
        args: &Args<'_>,
        mut value: Option<T>,
    ) -> Option<T> {
        let line = Unbound {
            word: word.clone(),
            args: args.keep(),
            slots: take(&mut self.braces.slots).into(),
            substituted: take(&mut self.braces.substituted).into(),
            role: self.role,
            room: self.room.clone(),
            area: self.area,
            event_prefix: self.scope.event_prefix.clone(),
            calls_own_word: self.own_word.is_some(),
        };
        let unknown = take(&mut self.braces.unknown);
        if !unknown.is_empty() {
            (value, self.declared) = line.sample(&unknown, self);
        }
        let value = T::in_play(line, value);
        // A holder would have given a value to each stand-in.
        if value.is_none() && self.scope.stand_ins.is_empty() {
            self.report(self.line_error("the parameters of a trigger must be known at load"));
        }
        value
    }

    /// Whether the game has a function or condition of this name that is not built in.
    pub(crate) fn has_own_function(&self, name: &Id) -> bool {
        self.vocabulary()
            .functions
            .get(name)
            .is_some_and(|it| !it.builtin)
            || self
                .condition(name)
                .is_some_and(|it| it.origin != Origin::BuiltIn)
    }

    pub(super) fn condition(&self, name: &Id) -> Option<Found<'a, Box<dyn Condition>>> {
        Found::among(
            name,
            &self.vocabulary().conditions,
            &self.externals.conditions,
        )
    }

    /// Reads a call, in an expression, of the function or condition whose name is at `place`.
    pub(crate) fn function_call(
        &mut self,
        name: &Id,
        place: FilePlace,
        args: Args<'_>,
    ) -> Option<Typed> {
        let function = self.vocabulary().functions.get(name);
        let function = function.filter(|it| !it.builtin || !self.has_own_function(name));
        let (origin, ty, (expr, footprint)) = match (function, self.condition(name)) {
            (Some(word), _) => {
                let found = Found::registered(word, None);
                (
                    found.origin,
                    word.output,
                    self.read_nested(&found, args, Expr::Function),
                )
            }
            (_, Some(found)) => (
                found.origin,
                Type::Bool,
                self.read_nested(&found, args, Expr::Condition),
            ),
            _ => {
                self.report(self.unknown_function(name, place));
                return None;
            }
        };
        if origin != Origin::BuiltIn {
            self.own_word.get_or_insert((name.clone(), origin));
        }
        let expr = expr?;
        let luck = (expr.nature() == Nature::Random).then_some(Aspect::Chance);
        let footprint = footprint.with_each(luck, Footprint::reads);
        Some(Typed {
            expr,
            ty,
            footprint,
        })
    }

    fn read_nested<T: Meaning>(
        &mut self,
        found: &Found<'_, T>,
        args: Args<'_>,
        as_expr: fn(T) -> Expr,
    ) -> (Option<Expr>, Footprint) {
        let parameter = self.parameter.take();
        let (value, footprint) = self.apart(|it| it.read_word(found, args, Role::Test));
        self.parameter = parameter;
        (value.map(as_expr), footprint)
    }

    fn unknown_function(&self, name: &Id, place: FilePlace) -> Diagnostic {
        let Vocabulary {
            actions,
            conditions,
            functions,
            ..
        } = self.vocabulary();
        let problem = Diagnostic::error(
            "unknown-function",
            place,
            format!("there is no function `{name}`"),
        );
        if actions.get(name).is_some() {
            return problem.with_help("that is an action");
        }
        let known = (functions.names().chain(conditions.names()))
            .chain(self.externals.conditions.names())
            .chain(MathFunction::ALL.map(|it| it.0));
        problem.suggest(name, known)
    }
}
