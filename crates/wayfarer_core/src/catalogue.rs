use std::{
    collections::BTreeMap,
    convert::identity,
    fmt::{Display, Write},
};

use bevy::prelude::*;

use crate::{
    Diagnostic, Diagnostics, Id, Languages,
    document::{DocumentNode, Table},
    internal::{LanguagesInternals, Template},
};

/// Every word that the rules say or understand, by key. A game overrides or translates them.
#[derive(Resource, Default)]
pub struct Catalogue {
    defaults: BTreeMap<Id, (String, Template)>,
    wording: Wording,
    chosen_language: Option<Id>,
    unchecked_prefixes: Vec<&'static str>,
    /// The keys that the game's own content adds. They have no default, and no slots.
    content_keys: Vec<Id>,
}

crate::opaque_debug!(Catalogue);

/// A game's own text for some keys of the [`Catalogue`], and its languages.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    messages: Messages,
    languages: Languages,
}

pub(crate) type Messages = BTreeMap<Id, Template>;

impl Wording {
    /// Adds the game's languages. The messages of the player's language come before these.
    #[must_use]
    pub fn with_languages(self, languages: Languages) -> Self {
        Self { languages, ..self }
    }
}

impl Catalogue {
    /// Adds entries, or replaces their default text. Text may have `{slots}`.
    ///
    /// # Panics
    ///
    /// If a text has a `{` that opens no slot.
    pub fn define<'a>(&mut self, entries: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (key, text) in entries {
            let template = Template::parse(text, identity)
                .unwrap_or_else(|error| panic!("in the message `{key}`: {error}"));
            self.defaults.insert(key.into(), (text.into(), template));
        }
    }

    /// Every key with its default text, in alphabetical order.
    pub fn defaults(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defaults
            .iter()
            .map(|(key, (text, _))| (key.as_str(), text.as_str()))
    }

    /// The text of `key` with its slots filled, or `None` if there is no such entry.
    pub fn get(&self, key: &str, values: &[(&str, &dyn Display)]) -> Option<String> {
        let default = || self.defaults.get(key).map(|(_, template)| template);
        let own = || self.wording.messages.get(key);
        let languages = self.languages();
        let template = languages.message(key).or_else(own).or_else(default)?;
        Some(template.fill(|slot, text| {
            if let Some(key) = Languages::key_in(slot) {
                languages.write(key, text, &|_, _| {});
            } else if let Some((_, value)) = values.iter().find(|(name, _)| slot == name) {
                write!(text, "{value}").ok();
            }
        }))
    }

    /// The game's languages, and their texts.
    pub fn languages(&self) -> &Languages {
        &self.wording.languages
    }

    /// The language last [asked for](crate::LanguageExt), even if the game no longer has it.
    pub fn chosen_language(&self) -> Option<&Id> {
        self.chosen_language.as_ref()
    }

    pub(crate) fn choose(&mut self, language: Id) {
        self.languages().choose(Some(&language));
        self.chosen_language = Some(language);
    }

    /// As [`get`](Self::get), but an unknown key stands for itself.
    pub fn text(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        self.get(key, values).unwrap_or_else(|| key.to_owned())
    }

    pub(crate) fn check_messages(
        &self,
        texts: &Table<String>,
        node: DocumentNode<'_>,
        problems: &mut Diagnostics,
    ) -> Messages {
        let mut messages = Messages::new();
        for ((key, text), node) in texts.iter().zip(node.items()) {
            if self
                .unchecked_prefixes
                .iter()
                .any(|prefix| key.starts_with(prefix))
            {
                continue;
            }
            match self.check_entry(key, text, node) {
                Ok(template) => _ = messages.insert(key.clone(), template),
                Err(problem) => problems.push(problem),
            }
        }
        messages
    }

    fn check_entry(
        &self,
        key: &Id,
        text: &str,
        node: DocumentNode<'_>,
    ) -> Result<Template, Diagnostic> {
        let blank = (
            String::new(),
            Template::parse("", identity).expect("it has no braces"),
        );
        let of_content = || self.content_keys.contains(key).then_some(&blank);
        let Some((default_text, default)) = self.defaults.get(key).or_else(of_content) else {
            let message = format!("there is no message `{key}`");
            return Err(
                Diagnostic::error("unknown-message", node.key_place(), message)
                    .suggest(key, self.defaults.keys().chain(&self.content_keys)),
            );
        };
        let template = Template::parse(text, identity).map_err(|error| {
            let place = node.place().within_string(error.bytes.clone());
            Diagnostic::error("bad-value", place, error.to_string())
        })?;
        if let Some(slot) = template
            .slots()
            .filter(|slot| Languages::key_in(slot).is_none())
            .find(|&slot| default.slots().all(|known| known != slot))
        {
            let message = format!("the message `{key}` has no slot `{{{slot}}}`");
            return Err(Diagnostic::error("bad-value", node.place(), message)
                .suggest(slot, default.slots())
                .with_help(format!("its default is {default_text:?}")));
        }
        Ok(template)
    }
}

/// Takes up a game's own wording.
#[easy_ext::ext(CatalogueInternals)]
pub impl Catalogue {
    /// Lets [`check`](Self::check) pass over keys with this prefix, whose plugin is absent.
    fn allow_unknown(&mut self, prefix: &'static str) {
        if !self.unchecked_prefixes.contains(&prefix) {
            self.unchecked_prefixes.push(prefix);
        }
    }

    /// Lets [`check`](Self::check) take these keys too, in place of any given before.
    fn set_content_keys(&mut self, keys: Vec<Id>) {
        self.content_keys = keys;
    }

    /// Checks a game's `texts`, written at `node`, against the known keys and their slots.
    fn check(
        &self,
        texts: &Table<String>,
        node: DocumentNode<'_>,
        problems: &mut Diagnostics,
    ) -> Wording {
        Wording {
            messages: self.check_messages(texts, node, problems),
            languages: default(),
        }
    }

    /// Uses `wording` over the defaults, in place of the earlier wording, which it returns.
    fn set_wording(&mut self, wording: Wording) -> Wording {
        wording.languages.choose(self.chosen_language());
        std::mem::replace(&mut self.wording, wording)
    }

    /// Drops a game's wording and the choice among its languages.
    fn forget_wording(&mut self) {
        (self.wording, self.chosen_language) = default();
    }
}
