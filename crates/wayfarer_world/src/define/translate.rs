//! Puts definitions into the player's language, so that nothing later meets a `{@key}`.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, LanguageChanged, Languages, internal::LanguagesInternals};

use super::{Definitions, stage};
use crate::{CharacterDef, ItemDef, MonsterDef, RoomDef, file::ThingDef};

/// Defines the world again, as after an edit.
pub(crate) fn follow_language(_: On<LanguageChanged>, mut commands: Commands) {
    commands.queue(|world: &mut World| {
        let definitions = world.resource::<Definitions>();
        if definitions.has_keys {
            let documents = definitions.documents.clone();
            // Only words differ, so there is no problem that has not been reported.
            _ = stage(world, &documents, &mut Diagnostics::default()).commit(world);
        }
    });
}

pub(super) struct Translator<'a> {
    pub languages: &'a Languages,
    /// Some definition has held a key.
    pub found_keys: bool,
}

impl Translator<'_> {
    pub fn room(&mut self, def: &Arc<RoomDef>) -> Arc<RoomDef> {
        self.def(def)
    }

    pub fn thing(&mut self, def: &ThingDef) -> ThingDef {
        match def {
            ThingDef::Item(def) => ThingDef::Item(self.def(def)),
            ThingDef::Weapon(def) => ThingDef::Weapon(self.def(def)),
            ThingDef::Character(def) => ThingDef::Character(self.def(def)),
            ThingDef::Monster(def) => ThingDef::Monster(self.def(def)),
        }
    }

    fn def<D: Worded + Clone>(&mut self, def: &Arc<D>) -> Arc<D> {
        if !def.has_keys() {
            return def.clone();
        }
        self.found_keys = true;
        let mut def = D::clone(def);
        def.translate(self.languages);
        def.into()
    }
}

trait Worded {
    fn has_keys(&self) -> bool;
    fn translate(&mut self, languages: &Languages);
}

impl Worded for String {
    fn has_keys(&self) -> bool {
        self.contains("{@")
    }

    fn translate(&mut self, languages: &Languages) {
        *self = languages.translate(self).into_owned();
    }
}

/// A language that has no use for the field leaves its text empty.
impl Worded for Option<String> {
    fn has_keys(&self) -> bool {
        self.as_ref().is_some_and(Worded::has_keys)
    }

    fn translate(&mut self, languages: &Languages) {
        if let Some(text) = self.take_if(|text| text.has_keys()) {
            *self = Some(languages.translate(&text).into_owned()).filter(|it| !it.is_empty());
        }
    }
}

/// Aliases. One key may stand for any number, separated by `|`.
impl Worded for Vec<String> {
    fn has_keys(&self) -> bool {
        self.iter().any(Worded::has_keys)
    }

    fn translate(&mut self, languages: &Languages) {
        let all = languages.wordings(&self.join("|"));
        let aliases = all.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        *self = aliases.map(String::from).collect();
    }
}

impl Worded for wayfarer_core::document::Table<String> {
    fn has_keys(&self) -> bool {
        self.iter().any(|(_, text)| text.has_keys())
    }

    fn translate(&mut self, languages: &Languages) {
        (self.iter_mut()).for_each(|(_, text)| text.translate(languages));
    }
}

macro_rules! worded {
    (thing $def:ty: $($field:ident),*) => {
        worded!($def: name, aliases, definite, indefinite, description, details, $($field),*);
    };
    ($def:ty: $($field:ident),*) => {
        impl Worded for $def {
            fn has_keys(&self) -> bool {
                $(self.$field.has_keys())||*
            }

            fn translate(&mut self, languages: &Languages) {
                $(self.$field.translate(languages);)*
            }
        }
    };
}

worded!(RoomDef: name, description, short_description, sound, hint, refusals, travel);
worded!(thing ItemDef: text, plural);
worded!(thing CharacterDef: talk);
worded!(thing MonsterDef: dead_description, ignore_text);
