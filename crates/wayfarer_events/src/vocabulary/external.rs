//! Words that a game file declares and its host program supplies.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::prelude::*;
use serde::Deserialize;
use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace, Id,
    document::{DocumentNode, Table},
    internal::DiagnosticsInternals,
};

use super::{Deed, Vocabulary, Word, Words, is_one_word};
use crate::{
    Action, ActionContext, Condition, ConditionContext, EventEngine, Value,
    expression::Type,
    internal::{Args, ParamInfo, Signature},
    line::Line,
    params::{Count, Param, Resolver, arguments::Parameter},
};

/// The `external` field of a game file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExternalDeclarations {
    actions: Table<Declaration>,
    conditions: Table<Declaration>,
    /// The variables that the host writes by itself.
    sets: Vec<Id>,
}

wayfarer_core::opaque_debug!(ExternalDeclarations);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Declaration {
    params: Vec<String>,
    /// The variables that it writes.
    sets: Vec<Id>,
    /// It changes nothing that rules read.
    cosmetic: bool,
}

/// Checked [`ExternalDeclarations`]: stand-ins for whichever words the host does not register.
#[derive(Clone, Default)]
pub struct Externals {
    pub(crate) actions: Words<Deed>,
    pub(crate) conditions: Words<Box<dyn Condition>>,
    pub(crate) sets: Vec<Id>,
}

wayfarer_core::opaque_debug!(Externals);

impl Externals {
    /// Checks the declarations written at `node`.
    pub fn check(
        declared: &ExternalDeclarations,
        node: DocumentNode<'_>,
        vocabulary: &Vocabulary,
        problems: &mut Diagnostics,
    ) -> Self {
        let mut checker = Checker {
            vocabulary,
            problems,
        };
        checker.refuse_contradictions(declared, node);
        Self {
            actions: checker.words(
                &declared.actions,
                node.field("actions"),
                "does nothing",
                |absent| Deed::Step(Arc::new(absent)),
            ),
            conditions: checker.words(
                &declared.conditions,
                node.field("conditions"),
                "is false",
                |absent| Box::new(absent),
            ),
            sets: declared.sets.clone(),
        }
    }
}

struct Checker<'a> {
    vocabulary: &'a Vocabulary,
    problems: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn refuse_contradictions(&mut self, declared: &ExternalDeclarations, node: DocumentNode<'_>) {
        let mut refuse = |node: DocumentNode<'_>, message: &str| {
            let place = node.field("cosmetic").key_place();
            (self.problems).push(Diagnostic::error("bad-value", place, message));
        };
        for ((_, action), node) in declared.actions.iter().zip(node.field("actions").items()) {
            if action.cosmetic && !action.sets.is_empty() {
                refuse(node, "an action that sets variables is not cosmetic");
            }
        }
        let nodes = node.field("conditions").items();
        for ((_, condition), node) in declared.conditions.iter().zip(nodes) {
            if condition.cosmetic {
                refuse(node, "only an action can be cosmetic");
            }
        }
    }

    fn words<T: 'static>(
        &mut self,
        declared: &Table<Declaration>,
        node: DocumentNode<'_>,
        effect: &str,
        stand_in: fn(Absent) -> T,
    ) -> Words<T> {
        let mut words = Words::default();
        for ((name, declaration), node) in declared.iter().zip(node.items()) {
            if !is_one_word(name) {
                let message = format!("scripts could not name `{name}`; use one word");
                self.problems
                    .push(Diagnostic::error("bad-value", node.key_place(), message));
            }
            let params = self.params(declaration, node.field("params"));
            let message = format!("this program does not supply `{name}`, so it {effect}");
            let warning = Diagnostic::warning("external-missing", node.key_place(), message);
            let is_silent = AtomicBool::new(self.problems.allows(&warning));
            let absent = Absent(Arc::new((warning, is_silent)), declaration.cosmetic);
            let infos = params
                .iter()
                .flatten()
                .map(|(info, _)| info.clone())
                .collect();
            let word = Word {
                name: name.to_string(),
                signature: Signature::new("", infos),
                builtin: false,
                sets: declaration.sets.clone(),
                cosmetic: declaration.cosmetic,
                output: Type::Bool,
                pauses: false,
                read: Box::new(move |args, resolver| {
                    match &params {
                        Some(params) => {
                            for (index, (info, read)) in params.iter().enumerate() {
                                read(args, info, index + 1 == params.len(), resolver);
                            }
                        }
                        // A faulty declaration is one error, not one for each use.
                        None => _ = args.read::<Vec<String>>("", None, true, resolver),
                    }
                    Some(stand_in(absent.clone()))
                }),
            };
            words.0.insert(name.clone(), word.into());
        }
        words
    }

    fn params(
        &mut self,
        declaration: &Declaration,
        node: DocumentNode<'_>,
    ) -> Option<Vec<(ParamInfo, ReadParam)>> {
        let mut params = Vec::new();
        for (index, (text, node)) in declaration.params.iter().zip(node.items()).enumerate() {
            let is_last = index + 1 == declaration.params.len();
            match self.param(text, is_last, node.place()) {
                Ok(param) => params.push(param),
                Err(problem) => self.problems.push(problem),
            }
        }
        (params.len() == declaration.params.len()).then_some(params)
    }

    fn param(
        &self,
        text: &str,
        is_last: bool,
        place: FilePlace,
    ) -> Result<(ParamInfo, ReadParam), Diagnostic> {
        let (param, kind) = self
            .vocabulary
            .parameter(&Line::new(text, place), is_last)?;
        let info = ParamInfo {
            name: text.split(':').next().unwrap_or_default().trim().to_owned(),
            about: "",
            count: if param.default.is_some() {
                Count::Optional
            } else {
                param.count
            },
            default: None,
            kind: kind.to_string(),
        };
        Ok((info, self.vocabulary.kinds[&kind].read))
    }
}

impl Vocabulary {
    /// Reads a declaration such as `level:int?`. Also gives the name of its type.
    pub(crate) fn parameter(
        &self,
        line: &Line,
        may_repeat: bool,
    ) -> Result<(Parameter, Id), Diagnostic> {
        let error = |message: String| Diagnostic::error("bad-value", line.place.clone(), message);
        let Some((name, kind)) = line.text.split_once(':') else {
            return Err(error(format!(
                "expected `name:type`, found `{}`",
                line.text
            )));
        };
        let (kind, default) = match kind.split_once('=') {
            Some((kind, default)) => (kind.trim(), Some(default.trim().to_owned())),
            None => (kind.trim(), None),
        };
        let (kind, count) = match (kind.strip_suffix('?'), kind.strip_suffix("...")) {
            (Some(kind), _) => (Id::new(kind), Count::Optional),
            (_, Some(kind)) if may_repeat => (Id::new(kind), Count::Many),
            (_, Some(_)) => {
                return Err(error(
                    "only the last parameter of an `external` word can repeat".into(),
                ));
            }
            _ => (Id::new(kind), Count::One),
        };
        let Some(known) = self.kinds.get(&kind) else {
            let mut names: Vec<_> = self.kinds.keys().map(Id::as_str).collect();
            names.sort_unstable();
            return Err(error(format!("there is no type of parameter `{kind}`"))
                .suggest(&kind, &names)
                .with_help(format!("the types are `{}`", names.join("`, `"))));
        };
        let parameter = Parameter {
            name: name.into(),
            kind: (known.kind)(),
            count,
            default,
            check: known.check,
            line: line.clone(),
        };
        Ok((parameter, kind))
    }
}

type ReadParam = fn(&mut Args<'_>, &ParamInfo, bool, &mut Resolver<'_>);

/// A [`Param`] that declarations can name.
pub(super) struct ParamKind {
    pub builtin: bool,
    kind: fn() -> String,
    read: ReadParam,
    check: fn(&Value, &mut Resolver<'_>) -> bool,
}

impl ParamKind {
    pub fn of<P: Param>(builtin: bool) -> Self {
        let read: ReadParam = |args, ParamInfo { name, count, .. }, is_last, resolver| match count {
            Count::One => _ = args.read::<P>(name, None, is_last, resolver),
            Count::Optional => _ = args.read::<Option<P>>(name, None, is_last, resolver),
            Count::Many => _ = args.read::<Vec<P>>(name, None, is_last, resolver),
        };
        Self {
            builtin,
            kind: P::kind,
            read,
            check: Parameter::checker::<P>(),
        }
    }
}

/// Stands in for a word that the host lacks, and warns the first time that it is reached.
/// The flag says whether it is cosmetic.
#[derive(Clone)]
struct Absent(Arc<(Diagnostic, AtomicBool)>, bool);

impl Absent {
    fn warn_once(&self, world: &World) {
        let (warning, warned) = &*self.0;
        let warns = match world.contains_resource::<crate::internal::WarnEachTime>() {
            true => !self.1,
            false => !warned.swap(true, Ordering::Relaxed),
        };
        if warns {
            world.resource::<EventEngine>().report(warning.clone());
        }
    }
}

impl Action for Absent {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        self.warn_once(cx.world());
        Ok(())
    }
}

impl Condition for Absent {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        self.warn_once(cx.world());
        Ok(false)
    }
}
