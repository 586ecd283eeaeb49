//! Gettext catalogues as texts files.

use std::collections::{BTreeMap, BTreeSet};

use wayfarer_core::{Diagnostic, FilePlace, Id};

use super::{Translator, helpers::PLAYER_NAME};
use crate::import::{
    line::Call,
    names::{Names, plain},
    script::{Ron, literal, quoted},
    source::{Language, Map, Mod, whole},
};

/// The slots that tell of the map, and the variables that stand for them in a shared event.
pub(super) const MAP_SLOTS: [(&str, &str); 6] = [
    ("map_name", "map_name"),
    ("map_desc", "map_desc"),
    ("north", "map_north"),
    ("south", "map_south"),
    ("east", "map_east"),
    ("west", "map_west"),
];

#[derive(Default)]
pub(super) struct Texts<'a> {
    pub keys: Names,
    /// The slots about the map that each text has. A room that shows it gets a version of its own.
    map_slots: BTreeMap<&'a str, BTreeSet<&'static str>>,
    /// Those versions: for each text and room, their key.
    versions: BTreeMap<&'a str, BTreeMap<&'a Id, (String, &'a Map)>>,
}

impl<'a> Texts<'a> {
    pub fn of(the_mod: &'a Mod) -> Self {
        let mut texts = Self::default();
        for (key, written) in the_mod.languages.iter().flat_map(|it| &it.texts) {
            (texts.keys).of(key, |key| {
                key.replace(|c: char| c.is_whitespace() || "{},\\".contains(c), "_")
            });
            let slots = pieces(&written.text)
                .filter_map(|(_, slot)| MAP_SLOTS.iter().find(|it| Some(it.0) == slot));
            slots.for_each(|(_, variable)| {
                _ = texts.map_slots.entry(key).or_default().insert(variable)
            });
        }
        texts
    }
}

/// Each stretch of plain text, and the name in the `${{…}}` after it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let slot = text
            .split_once("${{")
            .and_then(|(before, after)| Some((before, after.split_once("}}")?)));
        rest = slot.map(|(_, (_, after))| after);
        Some(slot.map_or((text, None), |(before, (name, _))| {
            (before, Some(name.trim()))
        }))
    })
}

/// The keys of the texts that fill one of [`MAP_SLOTS`].
pub(super) fn keys_for(slot: &str, map: &Map) -> Vec<String> {
    match slot {
        "map_name" => vec![map.slug().into()],
        "map_desc" => vec![format!("{}_description", map.slug())],
        side => (map.property(side).unwrap_or("-").split(','))
            .map(|it| it.trim().into())
            .collect(),
    }
}

impl Translator<'_> {
    pub(super) fn texts_files(&mut self) -> Vec<(String, Ron)> {
        let the_mod = self.the_mod;
        if the_mod.languages.is_empty() {
            let message =
                "the mod has no `l18n/LANGUAGE/LC_MESSAGES/base.po`, so each text shows as its key";
            (self.problems).push(Diagnostic::warning(
                "missing-text",
                whole(&the_mod.folder),
                message,
            ));
        }
        let file = |language: &Language| {
            (
                format!("texts/{}.texts.ron", plain(&language.id)),
                self.language(language),
            )
        };
        the_mod.languages.iter().map(file).collect()
    }

    fn language(&mut self, language: &Language) -> Ron {
        let mut ron = Ron::default();
        ron.origin = language.place.clone();
        ron.block("(", ")", |ron| {
            ron.line(&format!("language: {},", quoted(&language.id)));
            ron.line(&format!("name: {},", quoted(&language.name)));
            ron.block("texts: {", "},", |ron| {
                for (key, written) in &language.texts {
                    let mut versions =
                        vec![(self.texts.keys.get(key).unwrap_or(key).to_owned(), None)];
                    let of_rooms = self
                        .texts
                        .versions
                        .get(&**key)
                        .into_iter()
                        .flat_map(|it| it.values());
                    versions.extend(of_rooms.map(|(key, map)| (key.clone(), Some(*map))));
                    ron.origin = written.place.clone();
                    for (key, map) in versions {
                        let text = self.template(&written.text, &written.place, map);
                        ron.line(&format!("{}: {},", quoted(&key), quoted(&text)));
                    }
                }
            });
        });
        ron
    }

    /// Each line is a page, and `${{…}}` is filled in.
    fn template(&mut self, text: &str, place: &FilePlace, map: Option<&Map>) -> String {
        let text = text.replace("\\n", "\n");
        let pages: Vec<_> = text
            .lines()
            .map(str::trim_end)
            .filter(|it| !it.is_empty())
            .collect();
        let fill = |(plain, slot): (&str, Option<&str>)| {
            literal(plain) + &slot.map(|it| self.slot(it, place, map)).unwrap_or_default()
        };
        pieces(&pages.join("\n\n")).map(fill).collect()
    }

    fn slot(&mut self, name: &str, place: &FilePlace, map: Option<&Map>) -> String {
        let of_map = MAP_SLOTS.into_iter().find(|(slot, _)| *slot == name);
        if let (Some(_), Some(map)) = (of_map, map) {
            let names = keys_for(name, map)
                .into_iter()
                .map(|key| self.reference(&key).unwrap_or(literal(&key)));
            return names.collect::<Vec<_>>().join(" - ");
        }
        let variable = match (name, name.split_once(':'), of_map) {
            ("currency", ..) => return "$".into(),
            ("money", ..) => name.into(),
            ("name", ..) => PLAYER_NAME.into(),
            ("NAME", ..) => format!("upper({PLAYER_NAME})"),
            (.., Some((_, variable))) => variable.into(),
            (_, Some(("var", variable)), _) => self.variable(variable),
            (_, Some(("msgid", variable)), _) => {
                let message =
                    format!("`{variable}` is shown as it is, and not as the text that it names");
                (self.problems).push(Diagnostic::warning("approximated", place.clone(), message));
                self.variable(variable)
            }
            // The rest tell of the party, which is the host's.
            _ => {
                let variable = self.variable(name);
                self.externals.kept_by_host.insert(variable.clone());
                variable
            }
        };
        format!("{{{variable}}}")
    }

    /// Shows the text with this key. Like Tuxemon, it shows the key if there is none.
    pub(super) fn text(&mut self, call: &Call, key: &str) -> String {
        let Texts {
            keys,
            map_slots,
            versions,
        } = &mut self.texts;
        match (map_slots.get_key_value(key), self.map) {
            (Some((key, _)), Some(map)) => {
                let wish = plain(&format!("{key}-{}", map.id));
                let version = versions.entry(key).or_default().entry(&map.id);
                return format!(
                    "{{@{}}}",
                    version.or_insert_with(|| (keys.fresh(&wish, '_'), map)).0
                );
            }
            (Some((_, variables)), None) => self.wanted.extend(variables),
            (None, _) => {}
        }
        self.reference(key).unwrap_or_else(|| {
            if let Some(main) = self.the_mod.languages.first() {
                let problem = call.warning(
                    "missing-text",
                    format!("there is no text `{key}`, so the key is shown"),
                );
                self.problems
                    .push(problem.suggest(key, main.texts.iter().map(|(key, _)| key)));
            }
            self.template(key, &call.place, self.map)
        })
    }

    /// `{@key}`, if there is such a text.
    pub(super) fn reference(&self, key: &str) -> Option<String> {
        self.texts.keys.get(key).map(|key| format!("{{@{key}}}"))
    }

    /// A text for a variable to hold, which can only be in one language.
    pub(super) fn in_main_language<'t>(&'t self, key: &'t str) -> &'t str {
        let mut texts = self
            .the_mod
            .languages
            .iter()
            .take(1)
            .flat_map(|it| &it.texts);
        texts
            .find(|(known, _)| known == key)
            .map_or(key, |(_, written)| &written.text)
    }
}
