//! From texts files to [`Languages`], and the faults in and between them.

use std::{collections::BTreeSet, sync::Arc};

use bevy::{
    platform::collections::{HashMap, HashSet, hash_map},
    prelude::default,
};

use super::{Entry, Language, LanguageUsesInternals, Languages, Shared, TextsFile, uses::no_text};
use crate::{
    Catalogue, Diagnostic, Diagnostics, FilePlace, Id,
    document::{Document, DocumentNode},
    internal::{DiagnosticsInternals, LanguagesInternals, Template},
};

/// How many faults of one kind are listed for a language. The rest are counted.
const LISTED: usize = 5;
/// How many texts one text may use, with those that they use in turn.
const MOST_USES: usize = 100;

impl Languages {
    fn shared(&mut self) -> &mut Shared {
        Arc::get_mut(&mut self.0).expect("it is not shared until it has been checked")
    }

    /// Reports each text that never ends, and makes it plain, so that nothing later follows it.
    fn cut_endless_texts(&mut self, problems: &mut Diagnostics) {
        let users = self.0.all.iter().flat_map(|language| {
            let entries = language.entries.iter();
            entries.filter(|(_, entry)| entry.keys().next().is_some())
        });
        let users: BTreeSet<_> = users.map(|(key, _)| key.clone()).collect();
        // What a language falls back on may lead back into it, so each reader is followed.
        for reader in 0..self.0.all.len() {
            for key in &users {
                let mut path = Vec::new();
                if self.ends(reader, key, &mut path, &mut { MOST_USES }) {
                    continue;
                }
                let (last, before) = path.split_last().expect("it holds at least `key`");
                let (culprit, message) = match before.iter().position(|used| used == last) {
                    Some(start) => {
                        let circle = path[start..].join("` uses `");
                        (Id::new(last), format!("a text uses itself: `{circle}`"))
                    }
                    None => (
                        key.clone(),
                        format!("the text `{key}` uses more than {MOST_USES} others"),
                    ),
                };
                let (owner, entry) = self.find(reader, &culprit).expect("it uses others");
                problems.push(Diagnostic::error(
                    "endless-text",
                    owner.place(entry),
                    message,
                ));
                // The game will not load, and one circle may hide any number of others.
                for language in &mut self.shared().all {
                    let entries = language.entries.values_mut();
                    entries.for_each(|entry| entry.template = None);
                }
                return;
            }
        }
    }

    /// If not, `path` is left leading to where that became clear.
    fn ends<'a>(
        &'a self,
        reader: usize,
        key: &'a str,
        path: &mut Vec<&'a str>,
        uses_left: &mut usize,
    ) -> bool {
        let is_circle = path.contains(&key);
        path.push(key);
        if is_circle {
            return false;
        }
        let entry = self.find(reader, key).map(|(_, entry)| entry);
        for used in entry.into_iter().flat_map(Entry::keys) {
            if *uses_left == 0 {
                return false;
            }
            *uses_left -= 1;
            if !self.ends(reader, used, path, uses_left) {
                return false;
            }
        }
        path.pop();
        true
    }

    fn check_keys_of(&self, language: &Language, problems: &mut Diagnostics) {
        let is_missing = |key: &&str| self.is_missing(key);
        let faulty = language.written(|_, entry| entry.keys().any(|key| is_missing(&key)));
        report(faulty, problems, |_, entry| {
            let key = entry.keys().find(is_missing)?;
            Some(self.with_hint(no_text(key), key, language.place(entry)))
        });
        for file in &language.files {
            self.check_uses(file.root().field("messages"), problems);
        }
    }

    /// Compares a translation with the main language.
    fn compare(&self, index: usize, problems: &mut Diagnostics) {
        let (main, other) = (&self.0.all[self.0.main], &self.0.all[index]);
        let lacking = main.written(|key, _| !other.entries.contains_key(key));
        if !lacking.is_empty() {
            let (count, of) = (lacking.len(), main.entries.len());
            let message = format!(
                "`{}` lacks {count} of the {of} texts of `{}`",
                other.id, main.id
            );
            let place = other.files[0].root().field("language").place();
            let mut problem = Diagnostic::warning("untranslated", place, message);
            for (key, entry) in lacking.iter().take(LISTED) {
                problem = problem.with_help(format!("`{key}` is at {}", main.place(entry)));
            }
            problem.help.extend(more_than_listed(count));
            problems.push(problem);
        }

        // A language may keep texts of its own, for its other texts to use.
        let own: HashSet<_> = other.entries.values().flat_map(Entry::keys).collect();
        let stray =
            other.written(|key, _| !main.entries.contains_key(key) && !own.contains(key.as_str()));
        report(stray, problems, |key, entry| {
            let message = format!("`{}` has no text `{key}`", main.id);
            let problem = Diagnostic::warning("untranslated", other.place(entry), message);
            Some(problem.suggest(key, main.keys_like(key)))
        });

        let slots = |language, key: &Id| {
            let mut slots = BTreeSet::new();
            self.gather_slots(language, key, &mut slots);
            slots
        };
        // Each language has its own way with plurals, so expressions are not compared.
        let differ = |a: BTreeSet<&Id>, b: BTreeSet<&Id>| {
            a != b && !a.iter().chain(&b).any(|slot| slot.contains(['(', '\'']))
        };
        let unlike = other.written(|key, entry| {
            let original = main.entries.get(key);
            original.is_some_and(|original| original.template.is_some() || entry.template.is_some())
                && differ(slots(index, key), slots(self.0.main, key))
        });
        report(unlike, problems, |key, entry| {
            let [here, there] = [index, self.0.main].map(|language| listed(&slots(language, key)));
            let message = format!(
                "the text `{key}` shows {here}, but {there} in `{}`",
                main.id
            );
            let original = main.place(&main.entries[key]);
            let problem = Diagnostic::warning("text-slots", other.place(entry), message);
            Some(problem.with_help(format!("that one is at {original}")))
        });
    }
}

/// Checks texts files.
#[easy_ext::ext(LanguageCheckInternals)]
pub impl Languages {
    /// Checks a game's texts files. `main` is the language to start in and to fall back on, with
    /// the place that names it; by default, the first.
    fn check(
        catalogue: &Catalogue,
        files: &[Document<TextsFile>],
        main: Option<(&Id, FilePlace)>,
        problems: &mut Diagnostics,
    ) -> Self {
        let mut all = Vec::<Language>::new();
        for document in files {
            problems.extend(document.problems().iter().cloned());
            let Some(file) = document.value() else {
                continue;
            };
            let known = all.iter().position(|known| known.id == file.language);
            let index = known.unwrap_or_else(|| {
                all.push(Language::new(file.language.clone()));
                all.len() - 1
            });
            all[index].add(catalogue, document, file, problems);
        }
        let mut languages = Self(Arc::new(Shared {
            all,
            loaded: true,
            texts_missing: !files.iter().all(Document::is_whole),
            ..default()
        }));
        if let Some((id, place)) = main {
            languages.shared().main = languages.position(id).unwrap_or_default();
            problems.extend(languages.unknown(id, place));
        }
        languages.choose(None);
        languages.cut_endless_texts(problems);
        for (index, language) in languages.0.all.iter().enumerate() {
            languages.check_keys_of(language, problems);
            if index != languages.0.main && !languages.0.texts_missing {
                languages.compare(index, problems);
            }
        }
        languages
    }

    /// An error at `place`, if the game surely lacks this language.
    fn unknown(&self, id: &Id, place: FilePlace) -> Option<Diagnostic> {
        let error = self.require(id).err().filter(|_| !self.0.texts_missing)?;
        let message = error.to_string();
        Some(Diagnostic::error("unknown-language", place, message))
    }
}

impl Entry {
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.slots().filter_map(|slot| Languages::key_in(slot))
    }
}

impl Language {
    fn new(id: Id) -> Self {
        Self {
            id,
            name: None,
            files: Vec::new(),
            entries: HashMap::new(),
            messages: default(),
        }
    }

    fn add(
        &mut self,
        catalogue: &Catalogue,
        document: &Document<TextsFile>,
        file: &TextsFile,
        problems: &mut Diagnostics,
    ) {
        let root = document.root();
        if self.id.is_empty() {
            let (place, message) = (root.field("language").place(), "a language needs an id");
            problems.push(Diagnostic::error("bad-value", place, message));
        }
        self.name = self.name.take().or_else(|| file.name.clone());
        self.files.push(document.clone());
        self.entries.reserve(file.texts.len());
        let nodes = root.field("texts").items();
        for (index, ((key, text), node)) in file.texts.iter().zip(nodes).enumerate() {
            let template = text.contains(['{', '}']).then(|| {
                Template::parse_slots(text, |bytes| Id::of_slot(&text[bytes])).map_err(|error| {
                    let place = node.place().within_string(error.bytes.clone());
                    problems.push(Diagnostic::error("bad-value", place, error.to_string()));
                })
            });
            let entry = Entry {
                file: self.files.len() as u32 - 1,
                index: index as u32,
                template: template.and_then(Result::ok).map(Box::new),
            };
            match self.entries.entry(key.clone()) {
                hash_map::Entry::Vacant(vacant) => _ = vacant.insert(entry),
                hash_map::Entry::Occupied(_) if problems.is_full() => {}
                hash_map::Entry::Occupied(_) => {
                    let first = self.place(&self.entries[key]);
                    let problem = self.repeated(key, node);
                    problems.push(problem.with_help(format!("the first is at {first}")));
                }
            }
        }
        let node = root.field("messages");
        for ((key, _), node) in file.messages.iter().zip(node.items()) {
            if self.messages.contains_key(key) {
                problems.push(self.repeated(key, node));
            }
        }
        (self.messages).extend(catalogue.check_messages(&file.messages, node, problems));
    }

    fn repeated(&self, key: &Id, node: DocumentNode<'_>) -> Diagnostic {
        let message = format!("another file of `{}` has `{key}` too", self.id);
        Diagnostic::error("repeated", node.key_place(), message)
    }

    /// The entries that pass `test`, in written order.
    fn written(&self, test: impl Fn(&Id, &Entry) -> bool) -> Vec<(&Id, &Entry)> {
        let entries = self.entries.iter();
        let mut found: Vec<_> = entries.filter(|(key, entry)| test(key, entry)).collect();
        found.sort_unstable_by_key(|(_, entry)| (entry.file, entry.index));
        found
    }

    /// Those that differ from `key` in one short stretch. Weighing all would take too long.
    pub(super) fn keys_like<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Id> {
        self.entries.keys().filter(move |known| {
            let start = known.bytes().zip(key.bytes());
            let end = known.bytes().rev().zip(key.bytes().rev());
            let same = |(a, b): &(u8, u8)| a == b;
            start.take_while(same).count() + end.take_while(same).count() + 3 >= key.len()
        })
    }
}

/// Reports the first few of `faulty`, and counts the rest under the last.
fn report(
    faulty: Vec<(&Id, &Entry)>,
    problems: &mut Diagnostics,
    diagnose: impl Fn(&Id, &Entry) -> Option<Diagnostic>,
) {
    let first = faulty.iter().take(LISTED);
    let mut listed: Vec<_> = first.filter_map(|it| diagnose(it.0, it.1)).collect();
    if let Some(last) = listed.last_mut() {
        last.help.extend(more_than_listed(faulty.len()));
    }
    problems.extend(listed);
}

fn more_than_listed(count: usize) -> Option<String> {
    (count > LISTED).then(|| format!("and {} more like it", count - LISTED))
}

fn listed(slots: &BTreeSet<&Id>) -> String {
    let slots: Vec<_> = slots.iter().map(|slot| format!("`{{{slot}}}`")).collect();
    match slots.as_slice() {
        [] => "no variable".into(),
        slots => slots.join(", "),
    }
}
