//! The mod's texts: `l18n/LANGUAGE/LC_MESSAGES/base.po`.

use std::{collections::HashMap, io, mem, path::Path, sync::Arc};

use wayfarer_core::{Diagnostic, FilePlace, Id, internal::Source};

use super::{Written, has_extension, list, read_text, whole};

/// The language that Tuxemon falls back on.
const MAIN: &str = "en_us";

pub struct Language {
    pub id: Id,
    pub name: String,
    pub place: FilePlace,
    /// Each key and its text, without those that are not translated.
    pub texts: Vec<(String, Written)>,
}

pub(super) fn languages(
    folder: &Path,
    problems: &mut Vec<Diagnostic>,
) -> io::Result<Vec<Language>> {
    let mut languages = Vec::<Language>::new();
    let folders = if folder.is_dir() {
        list(folder)?
    } else {
        Vec::new()
    };
    for folder in folders.iter().filter(|it| it.join("LC_MESSAGES").is_dir()) {
        let code = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut language = Language {
            id: Id::new(&code),
            name: code.into(),
            place: FilePlace::default(),
            texts: Vec::new(),
        };
        let mut positions = HashMap::new();
        for path in list(&folder.join("LC_MESSAGES"))?
            .iter()
            .filter(|it| has_extension(it, "po"))
        {
            if !path.ends_with("base.po") {
                let message = "Tuxemon takes texts only from `base.po`, so this is left out";
                problems.push(Diagnostic::warning("unused-file", whole(path), message));
                continue;
            }
            match read_text(path) {
                Ok(source) => {
                    language.place = source.place(0..0);
                    for entry in entries(&source, problems) {
                        language.add(entry, &mut positions, problems);
                    }
                }
                Err(problem) => problems.push(problem.with_help("its texts are left out")),
            }
        }
        languages.extend((!language.texts.is_empty()).then_some(language));
    }
    languages.sort_by_key(|it| (it.id != MAIN, !it.id.starts_with("en")));
    Ok(languages)
}

impl Language {
    fn add(
        &mut self,
        entry: Entry,
        positions: &mut HashMap<String, usize>,
        problems: &mut Vec<Diagnostic>,
    ) {
        let Entry {
            key,
            text,
            place,
            is_fuzzy,
            has_context,
            ..
        } = entry;
        if has_context {
            return;
        }
        if key.is_empty() {
            let team = text
                .lines()
                .find_map(|it| it.strip_prefix("Language-Team:"));
            let name = team.and_then(|it| it.split('<').next()).map(str::trim);
            if let Some(name) = name.filter(|it| !["", "none", "LANGUAGE"].contains(it)) {
                self.name = name.into();
            }
        } else if !text.is_empty() && !is_fuzzy {
            let position = *positions.entry(key.clone()).or_insert(self.texts.len());
            if let Some((_, first)) = self.texts.get(position) {
                let message = format!(
                    "`{key}` is at {} already, so this one is left out",
                    first.place
                );
                problems.push(Diagnostic::warning("repeated", place, message));
            } else {
                self.texts.push((key, Written { text, place }));
            }
        }
    }
}

#[derive(Default)]
struct Entry {
    key: String,
    text: String,
    /// Of its text.
    place: FilePlace,
    /// A translator has yet to confirm it, so gettext does not use it.
    is_fuzzy: bool,
    has_context: bool,
    has_text: bool,
}

#[derive(Clone, Copy)]
enum Part {
    Key,
    Text,
    /// A context, or a plural form, for which Tuxemon never asks.
    Other,
}

fn entries(source: &Arc<Source>, problems: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let (mut entries, mut entry, mut part) = (Vec::new(), Entry::default(), Part::Other);
    let mut start = 0;
    for line in source.text().split_inclusive('\n') {
        let place = source.place(start..start + line.trim_end().len());
        start += line.len();
        let line = line.trim();
        let (keyword, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        let keyword = keyword.trim_end();
        if entry.has_text && (line.starts_with("#,") || matches!(keyword, "msgid" | "msgctxt")) {
            entries.push(mem::take(&mut entry));
        }
        if line.is_empty() || line.starts_with('#') {
            entry.is_fuzzy |= line.starts_with("#,") && line.contains("fuzzy");
            // An obsolete entry takes its flags with it.
            entry.is_fuzzy &= entry.has_text || !line.starts_with("#~");
            continue;
        }
        let next = match keyword {
            "" => Some(part),
            "msgid" => Some(Part::Key),
            "msgstr" | "msgstr[0]" => Some(Part::Text),
            "msgctxt" | "msgid_plural" => Some(Part::Other),
            _ => keyword.starts_with("msgstr[").then_some(Part::Other),
        };
        part = next.unwrap_or(Part::Other);
        match keyword {
            "msgctxt" => entry.has_context = true,
            "msgid" => entry.key.clear(),
            "msgstr" | "msgstr[0]" => (entry.has_text, entry.place) = (true, place.clone()),
            _ => {}
        }
        match (next, unquote(string)) {
            (Some(Part::Key), Some(string)) => entry.key += &string,
            (Some(Part::Text), Some(string)) => entry.text += &string,
            (Some(Part::Other), Some(_)) => {}
            _ => {
                let message = "expected `msgid`, `msgstr` or neither, and then a string in quotes";
                problems.push(
                    Diagnostic::error("syntax", place, message).with_help("the line is left out"),
                );
            }
        }
    }
    entries.extend(entry.has_text.then_some(entry));
    entries
}

fn unquote(string: &str) -> Option<String> {
    let mut written = string.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(next) = written.next() {
        match next {
            '\\' => match written.next()? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                'r' => {}
                plain @ ('"' | '\\') => text.push(plain),
                other => text.extend(['\\', other]),
            },
            plain => text.push(plain),
        }
    }
    Some(text)
}
