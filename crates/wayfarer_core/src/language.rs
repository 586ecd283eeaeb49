//! A game's texts in each of its languages, and the `{@key}` that stands for one.

mod check;
mod uses;
mod wordings;

use std::{
    borrow::Cow,
    collections::BTreeSet,
    fmt,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use bevy::{platform::collections::HashMap, prelude::*};
use serde::Deserialize;

use crate::{
    Catalogue, FilePlace, Id,
    catalogue::Messages,
    document::{Document, FileFormat, Table},
    internal::{MAX_TEXT_BYTES, Template},
};
pub use check::LanguageCheckInternals;
pub use uses::LanguageUsesInternals;

/// A `*.texts.ron` or `*.texts.json` file. A language may have several.
#[derive(Clone, Debug, Deserialize, TypePath)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TextsFile {
    /// The language's id, such as `de`.
    pub language: Id,
    /// What the language calls itself. By default, its id.
    #[serde(default)]
    pub name: Option<String>,
    /// The game's own texts, by key.
    #[serde(default)]
    pub texts: Table<String>,
    /// This language's wording of the [`Catalogue`]'s messages.
    #[serde(default)]
    pub messages: Table<String>,
}

impl FileFormat for TextsFile {
    const EXTENSIONS: &[&str] = &["texts.ron", "texts.json"];
}

/// A game's languages, from [`Catalogue::languages`]. A clone is cheap, and follows the player's
/// choice until the files are loaded again.
#[derive(Clone, Default)]
pub struct Languages(Arc<Shared>);

#[derive(Default)]
struct Shared {
    all: Vec<Language>,
    /// The one to start in and to fall back on.
    main: usize,
    current: AtomicUsize,
    loaded: bool,
    /// A fault in a file may have hidden a text.
    texts_missing: bool,
}

struct Language {
    id: Id,
    name: Option<String>,
    files: Vec<Document<TextsFile>>,
    entries: HashMap<Id, Entry>,
    messages: Messages,
}

/// Where a text is in its language's files.
struct Entry {
    file: u32,
    index: u32,
    /// Most texts have no braces, and are used as they were read.
    template: Option<Box<Template>>,
}

impl Entry {
    fn slots(&self) -> impl Iterator<Item = &Id> {
        self.template.iter().flat_map(|template| template.slots())
    }
}

impl Language {
    fn text(&self, entry: &Entry) -> &str {
        let file = self.files[entry.file as usize].value();
        &file.expect("it had this entry").texts[entry.index as usize].1
    }

    fn place(&self, entry: &Entry) -> FilePlace {
        let texts = self.files[entry.file as usize].root().field("texts");
        let node = texts.items().nth(entry.index as usize);
        node.unwrap_or_default().key_place()
    }
}

impl Languages {
    /// The id and name of each, in the order of the files.
    pub fn iter(&self) -> impl Iterator<Item = (&Id, &str)> {
        (self.0.all.iter()).map(|it| (&it.id, it.name.as_deref().unwrap_or(&it.id)))
    }

    /// The one that the player reads, unless the game has none.
    pub fn current(&self) -> Option<&Id> {
        self.0.all.get(self.index()).map(|language| &language.id)
    }

    /// Plain `text` with each `{@key}` replaced. `{{@` is `{@`; other braces mean nothing. A result
    /// of over 64 MiB is cut short.
    pub fn translate<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !text.contains("{@") {
            return text.into();
        }
        let (mut translated, mut done) = (String::new(), 0);
        for (bytes, key) in keys_in(text) {
            translated.push_str(&text[done..bytes.start].replace("{{@", "{@"));
            self.write(&key, &mut translated, &|name, text| {
                text.extend(["{", name, "}"]);
            });
            if translated.len() > MAX_TEXT_BYTES {
                return translated.into();
            }
            done = bytes.end;
        }
        (translated + &text[done..].replace("{{@", "{@")).into()
    }

    fn gather_slots<'a>(&'a self, language: usize, key: &str, slots: &mut BTreeSet<&'a Id>) {
        let entry = self.find(language, key).map(|(_, entry)| entry);
        for slot in entry.into_iter().flat_map(Entry::slots) {
            match Self::key_in(slot) {
                Some(key) => self.gather_slots(language, key, slots),
                None => _ = slots.insert(slot),
            }
        }
    }

    /// The entry that a reader of `language` gets: its own, the main language's, or any.
    fn find(&self, language: usize, key: &str) -> Option<(&Language, &Entry)> {
        let all = &self.0.all;
        let preferred = [language, self.0.main].into_iter();
        let mut languages = preferred.filter_map(|index| all.get(index)).chain(all);
        languages.find_map(|language| Some((language, language.entries.get(key)?)))
    }

    fn index(&self) -> usize {
        self.0.current.load(Ordering::Relaxed)
    }

    fn position(&self, id: &Id) -> Option<usize> {
        self.0.all.iter().position(|language| language.id == *id)
    }

    pub(crate) fn choose(&self, id: Option<&Id>) {
        let index = id.and_then(|id| self.position(id));
        (self.0.current).store(index.unwrap_or(self.0.main), Ordering::Relaxed);
    }

    pub(crate) fn message(&self, key: &str) -> Option<&Template> {
        self.0.all.get(self.index())?.messages.get(key)
    }

    /// Fails unless the game has this language.
    fn require(&self, id: &Id) -> Result<(), UnknownLanguage> {
        self.position(id).map(drop).ok_or_else(|| UnknownLanguage {
            id: id.clone(),
            known: self.iter().map(|(id, _)| id.clone()).collect(),
        })
    }
}

/// Fills in texts for scripts and the parser.
#[easy_ext::ext(LanguagesInternals)]
pub impl Languages {
    /// The key, if this slot of a [`Template`] is `{@key}`.
    fn key_in(slot: &str) -> Option<&str> {
        slot.strip_prefix('@').map(str::trim_start)
    }

    /// Appends the text of `key` to `text`, with `slot` appending the value of each of its slots.
    /// A key that no language has stands for itself.
    fn write(&self, key: &str, text: &mut String, slot: &dyn Fn(&Id, &mut String)) {
        let Some((language, entry)) = self.find(self.index(), key) else {
            return text.push_str(key);
        };
        match &entry.template {
            None => text.push_str(language.text(entry)),
            Some(template) => template.append_to(text, |name, text| match Self::key_in(name) {
                Some(key) => self.write(key, text, slot),
                None => slot(name, text),
            }),
        }
    }

    /// The slots that the text of `key` has in any language, those of the texts it uses included.
    fn slots(&self, key: &str) -> BTreeSet<&Id> {
        let mut slots = BTreeSet::new();
        for language in 0..self.0.all.len() {
            self.gather_slots(language, key, &mut slots);
        }
        slots
    }

    /// Each wording of `text`. A `|` in a key's text divides only that key's part of it.
    fn wordings(&self, text: &str) -> Vec<String> {
        self.wordings_in(self.index(), text)
    }

    /// Each wording of `text` in each language.
    fn wordings_in_all(&self, text: &str) -> Vec<String> {
        let languages = 0..self.0.all.len().max(1);
        (languages.flat_map(|it| self.wordings_in(it, text))).collect()
    }
}

impl fmt::Debug for Languages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Each `{@key}` in plain text, with its bytes.
fn keys_in(text: &str) -> impl Iterator<Item = (Range<usize>, Id)> {
    text.match_indices("{@").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let length = rest.find(['{', '}'])?;
        let is_key = rest[length..].starts_with('}') && !text[..start].ends_with('{');
        is_key.then(|| (start..start + length + 3, Id::new(&rest[..length])))
    })
}

/// A language that the game does not have.
#[derive(Clone, Debug, thiserror::Error)]
pub struct UnknownLanguage {
    id: Id,
    known: Vec<Id>,
}

impl fmt::Display for UnknownLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the game has no language `{}`; ", self.id)?;
        match self.known.as_slice() {
            [] => f.write_str("it lists no `.texts.ron` file"),
            known => write!(f, "it has `{}`", known.join("`, `")),
        }
    }
}

/// Triggered when the player's language has been switched.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct LanguageChanged;

/// Switches the player's language. It is a setting: no save, undo or restart changes it.
pub trait LanguageExt: crate::internal::Sealed {
    /// Switches at once. Before the game has loaded, this says which language to start in.
    ///
    /// # Errors
    ///
    /// If the game has loaded and lacks the language. One that has yet to will fail to load.
    fn set_language(&mut self, language: impl Into<Id>) -> Result<(), UnknownLanguage>;
}

impl LanguageExt for World {
    fn set_language(&mut self, language: impl Into<Id>) -> Result<(), UnknownLanguage> {
        let language = language.into();
        let languages = self.resource::<Catalogue>().languages().clone();
        if languages.0.loaded {
            languages.require(&language)?;
        }
        let before = languages.index();
        self.resource_mut::<Catalogue>().choose(language);
        if languages.index() != before {
            self.trigger(LanguageChanged);
            self.flush();
        }
        Ok(())
    }
}

impl LanguageExt for App {
    fn set_language(&mut self, language: impl Into<Id>) -> Result<(), UnknownLanguage> {
        self.world_mut().set_language(language)
    }
}
