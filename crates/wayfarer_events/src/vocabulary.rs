mod app_ext;
mod external;
mod reference;

use bevy::{platform::collections::HashMap, prelude::*};
use std::sync::Arc;
use wayfarer_core::Id;

pub use app_ext::VocabularyAppExt;
pub use external::{ExternalDeclarations, Externals};
pub use reference::WordInfo;

use crate::{
    Condition,
    action::erased::Step,
    expression::Type,
    function::ErasedFunction,
    internal::{Args, Signature},
    params::{Params, Resolver, entity::Cast},
    summary::Mention,
    trigger::Start,
};

/// Every action, condition, function, trigger and type of parameter that scripts may name.
#[derive(Resource, Default)]
pub struct Vocabulary {
    pub(crate) actions: Words<Deed>,
    pub(crate) conditions: Words<Box<dyn Condition>>,
    pub(crate) functions: Words<Box<dyn ErasedFunction>>,
    pub(crate) triggers: Words<Start>,
    kinds: HashMap<Id, external::ParamKind>,
    /// What the game's Rust code does outside any line.
    pub(crate) mentions: Vec<Mention>,
    pub(crate) cast: Cast,
    adding_builtins: bool,
}

wayfarer_core::opaque_debug!(Vocabulary);

/// What an action's line becomes.
pub(crate) enum Deed {
    Step(Arc<dyn Step>),
    /// `call`, which the interpreter carries out itself.
    Call(usize),
    Break,
    Return,
}

pub(crate) struct Words<T>(HashMap<Id, Arc<Word<T>>>);

pub(crate) struct Word<T> {
    /// As registered, before its case was folded.
    name: String,
    signature: Signature,
    pub builtin: bool,
    /// The variables that an `external` declaration says it writes.
    pub sets: Vec<Id>,
    /// Whether an `external` declaration says that it changes nothing that rules read.
    pub cosmetic: bool,
    /// What it gives as part of an expression.
    pub output: Type,
    /// Whether it is an action that may outlast its frame.
    pub pauses: bool,
    read: Box<dyn Fn(&mut Args<'_>, &mut Resolver<'_>) -> Option<T> + Send + Sync>,
}

impl<T> Clone for Words<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Words<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T> Words<T> {
    pub fn get(&self, name: &Id) -> Option<&Arc<Word<T>>> {
        self.0.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|word| word.name.as_str())
    }

    /// A game's word shadows a built-in one, whichever came first.
    pub fn add<P: Params>(
        &mut self,
        name: &str,
        builtin: bool,
        make: impl Fn(P) -> T + Send + Sync + 'static,
    ) {
        self.add_with(name, builtin, |_| {}, make);
    }

    /// As [`add`](Self::add), where `describe` says more of the word.
    pub fn add_with<P: Params>(
        &mut self,
        name: &str,
        builtin: bool,
        describe: impl FnOnce(&mut Word<T>),
        make: impl Fn(P) -> T + Send + Sync + 'static,
    ) {
        assert!(
            is_one_word(name),
            "scripts could not name `{name}`; use letters, digits and `_`, and not `is` or `not`"
        );
        if let Some(earlier) = self.get(&name.into()) {
            assert!(
                earlier.builtin != builtin,
                "`{name}` is registered twice; rename one of them"
            );
            if builtin {
                return;
            }
        }
        let mut word = Word {
            name: name.to_owned(),
            signature: P::signature(),
            builtin,
            sets: Vec::new(),
            cosmetic: false,
            output: Type::Bool,
            pauses: false,
            read: Box::new(move |args, resolver| P::parse(args, resolver).map(&make)),
        };
        describe(&mut word);
        self.0.insert(name.into(), word.into());
    }
}

fn is_one_word(name: &str) -> bool {
    let is_prefix = ["", "is", "not"]
        .iter()
        .any(|word| name.eq_ignore_ascii_case(word));
    !is_prefix && !name.contains(|c: char| c.is_whitespace() || c == ',')
}

impl<T> Word<T> {
    /// Reads a use of this word. Each fault is reported with the signature.
    pub fn read(&self, mut args: Args<'_>, resolver: &mut Resolver<'_>) -> Option<T> {
        let is_call = args.is_call();
        let usage = || match is_call {
            true => format!("expected `{}`", self.signature.call_usage(&self.name)),
            false => format!("expected `{}`", self.signature.usage(&self.name)),
        };
        args.point_at_all(resolver);
        resolver.with_help(usage, |resolver| {
            let value = (self.read)(&mut args, resolver);
            args.expect_end(resolver);
            value
        })
    }
}
