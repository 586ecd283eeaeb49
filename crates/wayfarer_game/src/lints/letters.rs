//! `missing-letters`.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use ttf_parser::Face;
use wayfarer_core::{Diagnostic, FilePlace, Id, document::DocumentNode};
use wayfarer_events::summary::{LineSummary, Mention, Role};
use wayfarer_tiles::{Medium, map::Drawing};

use super::{Report, Survey, default_font, some_of};

/// The fields of rooms and things that hold ids, paths, or words that the player only types.
const UNSHOWN: &[&str] = &[
    "aliases",
    "doors",
    "extra",
    "hidden_doors",
    "hiddendoors",
    "id",
    "initlocation",
    "location",
    "map",
    "spawns_in",
    "sprite",
    "stack",
];

struct Checker<'a> {
    /// `None` for the default font.
    font: Option<Face<'a>>,
    /// For each file, the first letter that is lacking, and all of them.
    lacking: BTreeMap<String, (FilePlace, BTreeSet<char>)>,
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let (theme, node) = game.theme;
    let file = (theme.font.as_ref()).map(|name| (name, read(game, name)));
    let (font, name) = match &file {
        None => (None, "Alegreya Sans"),
        // `missing-media` has been reported.
        Some((_, None)) => return,
        Some((name, Some(bytes))) => match Face::parse(bytes, 0) {
            Ok(font) => (Some(font), name.as_str()),
            Err(error) => {
                let message = format!("`{name}` cannot be read as a font: {error}");
                let place = node.field("font").place();
                return report.push(Diagnostic::warning("missing-letters", place, message));
            }
        },
    };
    let mut checker = Checker {
        font,
        lacking: default(),
    };
    game.wording.iter().for_each(|&node| checker.strings(node));
    game.worlds
        .iter()
        .for_each(|file| checker.world(file.root()));
    game.script.lines().for_each(|(_, line)| checker.line(line));
    for (_, map) in game.maps.iter() {
        for object in map.layers.iter().flat_map(|it| &it.decorations) {
            if let Drawing::Text(text) = &object.drawing {
                checker.text(&text.text, || map.place.clone(), |_| true);
            }
        }
    }
    for (place, letters) in checker.lacking.into_values() {
        let message = format!(
            "the font `{name}` lacks {}, so a window shows blanks",
            some_of(letters)
        );
        let warning = Diagnostic::warning("missing-letters", place, message);
        report.push(
            warning.with_help("name a font that has them as `font` in the game file's `theme`"),
        );
    }
}

fn read(game: &Survey<'_>, name: &str) -> Option<Vec<u8>> {
    // It has an extension, so the medium makes no difference.
    super::files::read(game, &game.media.path(Medium::Item, name))
}

impl Checker<'_> {
    fn world(&mut self, root: DocumentNode<'_>) {
        for table in ["rooms", "items", "weapons", "characters", "monsters"] {
            for (id, def) in root.field(table).entries() {
                // A thing without a name is called by its id.
                if table != "rooms" && !def.field("name").is_written() {
                    self.text(&id, || def.key_place(), |_| true);
                }
                for (field, node) in def.entries() {
                    if !UNSHOWN.iter().any(|it| it.eq_ignore_ascii_case(&field)) {
                        self.strings(node);
                    }
                }
            }
        }
    }

    fn strings(&mut self, node: DocumentNode<'_>) {
        node.entries().for_each(|(_, child)| self.strings(child));
        if node.entries().next().is_none()
            && let Ok(text) = node.read::<String>()
        {
            self.text(&text, || node.place(), |_| true);
        }
    }

    /// Which part of a line is shown is up to its word, so this leaves out whatever may be a name.
    fn line(&mut self, line: &LineSummary) {
        if matches!(line.role, Role::Action | Role::Option) && !line.text().is_ascii() {
            let names: BTreeSet<_> = line
                .mentions()
                .filter_map(name)
                .flat_map(|it| it.chars())
                .collect();
            let is_shown = |letter: char| !letter.is_ascii() && !names.contains(&letter);
            self.text(line.text(), || line.place().clone(), is_shown);
        }
    }

    fn text(&mut self, text: &str, place: impl Fn() -> FilePlace, is_shown: impl Fn(char) -> bool) {
        let mut is_in_slot = false;
        for (at, letter) in text.char_indices() {
            // The second brace of `{{` ends the slot that the first seemed to open.
            is_in_slot = (is_in_slot ^ (letter == '{')) && letter != '}';
            if is_in_slot || self.can_draw(letter) || !is_shown(letter) {
                continue;
            }
            let place = place();
            let file = self.lacking.entry(place.file().unwrap_or_default().into());
            let (_, letters) = file.or_insert_with(|| (place.within_string(at..at + 1), default()));
            letters.insert(letter);
        }
    }

    fn can_draw(&self, letter: char) -> bool {
        let has_glyph = match &self.font {
            Some(font) => font.glyph_index(letter).is_some(),
            None => default_font::has(letter),
        };
        // These only steer how their neighbours are joined, ordered, drawn or broken across lines.
        let is_invisible = matches!(letter, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}');
        has_glyph || is_invisible || letter.is_whitespace() || letter.is_control()
    }
}

fn name(mention: &Mention) -> Option<&Id> {
    match mention {
        Mention::Reads(id)
        | Mention::Room(id)
        | Mention::Thing(id)
        | Mention::Character(id)
        | Mention::Creates(id) => Some(id),
        Mention::Event(event) | Mention::Starts(event) => Some(&event.name),
        other => other.written(),
    }
}
