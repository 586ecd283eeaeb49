use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Diagnostic, Id, LanguageExt,
    footprint::{Aspect, Footprint},
    internal::LanguageCheckInternals,
};

use crate::{
    Action, ActionContext, VocabularyAppExt,
    params::{DeclareFootprint, Param, Params, Resolver},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<SetLanguage>("set_language");
}

/// Switches the player's language. It is a setting, so no save, undo or restart changes it back.
#[derive(Params)]
#[param(footprint)]
struct SetLanguage {
    language: Language,
}

impl DeclareFootprint for SetLanguage {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Language)
    }
}

struct Language(Id);

impl Param for Language {
    fn kind() -> String {
        "language".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let id = Id::new(text);
        let languages = resolver.world().resource::<Catalogue>().languages();
        (languages.unknown(&id, resolver.place())).map_or(Ok(Self(id)), Err)
    }
}

impl Action for SetLanguage {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        Ok(cx.world_for_showing().set_language(&self.language.0)?)
    }
}
