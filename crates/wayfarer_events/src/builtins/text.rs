//! The functions about text.

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Diagnostic, Id,
    footprint::{Aspect, Footprint},
    internal::LanguageUsesInternals,
};

use crate::{
    ConditionContext, ScriptFunction, VocabularyAppExt,
    internal::ResolverInternals,
    params::{DeclareFootprint, Param, Params, Resolver},
};

pub(super) fn plugin(app: &mut App) {
    app.add_function::<Lower>("lower")
        .add_function::<Upper>("upper")
        .add_function::<Capital>("capital")
        .add_function::<Text>("text");
}

/// The text in lower case, as for comparing what the player has typed.
#[derive(Params)]
#[param(footprint)]
struct Lower {
    text: String,
}

impl DeclareFootprint for Lower {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

impl ScriptFunction for Lower {
    type Output = String;

    fn value(&self, _: &mut ConditionContext<'_>) -> Result<String> {
        Ok(self.text.to_lowercase())
    }
}

/// The text in capitals.
#[derive(Params)]
#[param(footprint)]
struct Upper {
    text: String,
}

impl DeclareFootprint for Upper {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

impl ScriptFunction for Upper {
    type Output = String;

    fn value(&self, _: &mut ConditionContext<'_>) -> Result<String> {
        Ok(self.text.to_uppercase())
    }
}

/// The text with a capital first letter, to begin a sentence: `{capital(the(thing))}`.
#[derive(Params)]
#[param(footprint)]
struct Capital {
    text: String,
}

impl DeclareFootprint for Capital {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

impl ScriptFunction for Capital {
    type Output = String;

    fn value(&self, _: &mut ConditionContext<'_>) -> Result<String> {
        let mut letters = self.text.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        Ok(first.chain(letters).collect())
    }
}

/// What `{@key}` stands for, where the key is a value, such as a behaviour's parameter. Braces in
/// that text are not worked out.
#[derive(Params)]
#[param(footprint)]
struct Text {
    key: Key,
}

/// With its braces.
struct Key(String);

impl Param for Key {
    fn kind() -> String {
        "key".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let (key, languages) = (
            Id::new(text),
            resolver.world().resource::<Catalogue>().languages(),
        );
        resolver.warn_by(|place, problems| languages.check_key(&key, place, problems));
        Ok(Self(format!("{{@{key}}}")))
    }
}

impl DeclareFootprint for Text {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Language)
    }
}

impl ScriptFunction for Text {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        Ok(cx
            .world()
            .resource::<Catalogue>()
            .languages()
            .translate(&self.key.0)
            .into())
    }
}
