//! `unknown-noun`.
//!
//! A phrase matches its own words whether or not they name a thing, so `say xyzzy` is no mistake. A
//! word is suspect only if the game never shows it to the player.

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{
    Catalogue, Diagnostic, Id,
    document::DocumentNode,
    footprint::{Aspect, Cause, Effect},
    internal::{FootprintInternals, unaccented},
};
use wayfarer_events::summary::Role;
use wayfarer_world::internal::{VerbInfo, verbs};

use super::{Report, Survey};

/// Shorter words are near too many others.
const SHORTEST_MISSPELLING: usize = 4;

/// The words of a verb's pattern, each with its alternatives, but not its nouns.
type Pattern = Vec<Vec<String>>;

#[derive(Default)]
struct Lexicon {
    /// Each word that the player may see or the parser knows, with the event that alone says it.
    shown: HashMap<String, Option<usize>>,
    /// The words in the names of things.
    names: HashSet<String>,
    /// The endings of a plural, each with that of its singular.
    plurals: Vec<(String, String)>,
    /// The patterns of the verbs that take a thing.
    patterns: Vec<Pattern>,
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    if report.has_faulty_texts() {
        return;
    }
    let mut lexicon = None;
    for (index, event) in game.script.events.iter().enumerate() {
        let Some(Cause::Command(written)) = event.cause() else {
            continue;
        };
        // The words of a `{@key}` are in the game's texts, and so would all count as shown.
        let written = written.iter().filter(|it| !it.contains("{@"));
        let phrases: Vec<_> = written.map(|it| (it, phrase_words(it))).collect();
        let lexicon = lexicon.get_or_insert_with(|| Lexicon::of(game));
        let is_unknown = |word: &&String| !lexicon.knows(word, index);
        // Beside a phrase that names something, another noun is a synonym.
        let has_known_noun = (phrases.iter())
            .any(|(_, words)| words.len() > 1 && !words.last().is_some_and(|it| is_unknown(&it)));
        let mut seen = HashSet::new();
        for (phrase, words) in &phrases {
            for word in words.iter().skip(1).filter(is_unknown) {
                let message = format!("nothing answers to `{word}`, in the phrase `{phrase}`");
                let place = event.trigger().place().clone();
                let warning = Diagnostic::warning("unknown-noun", place, message);
                let may_search =
                    word.chars().count() >= SHORTEST_MISSPELLING && report.may_search_for(&warning);
                let meant = may_search.then(|| report.nearest(word, &lexicon.names));
                let is_object = || words.last() == Some(word) && lexicon.takes_thing(words);
                let help = match meant.flatten() {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None if !has_known_noun && is_object() => {
                        "no thing has this name or alias, and no text mentions it".into()
                    }
                    None => continue,
                };
                report.extend(seen.insert(word).then(|| warning.with_help(help)));
            }
        }
    }
}

impl Lexicon {
    fn of(game: &Survey<'_>) -> Self {
        let mut lexicon = Self::default();
        for root in game.worlds.iter().map(|it| it.root()) {
            lexicon.add_world(root);
        }
        game.wording.iter().for_each(|&it| lexicon.add_strings(it));
        for (index, event) in game.script.events.iter().enumerate() {
            let lines = event.lines.iter();
            for line in lines.filter(|it| matches!(it.role, Role::Action | Role::Option)) {
                lexicon.add(line.text(), Some(index));
            }
        }
        for character in game.maps.iter().flat_map(|(_, map)| &map.characters) {
            lexicon.add_name(character.id());
        }
        lexicon.add_parser(game);
        lexicon
    }

    fn add_world(&mut self, root: DocumentNode<'_>) {
        self.add_strings(root);
        for (id, _) in root.field("rooms").entries() {
            self.add(&id, None);
        }
        for table in ["items", "weapons", "characters", "monsters"] {
            for (id, def) in root.field(table).entries() {
                self.add_name(&id);
                let aliases = def
                    .field("aliases")
                    .items()
                    .take_while(|it| it.is_written());
                let names = aliases.chain([def.field("name")]);
                for name in names.filter_map(|it| it.read::<String>().ok()) {
                    self.add_name(&name);
                }
            }
        }
    }

    fn add_parser(&mut self, game: &Survey<'_>) {
        let catalogue = game.world.resource::<Catalogue>();
        let text = |key: &str| catalogue.text(key, &[("thing", &" _ "), ("other", &" _ ")]);
        let groups = ["verb.", "word.", "direction.", "map.word."];
        for (key, _) in catalogue.defaults() {
            if groups.iter().any(|it| key.starts_with(it)) {
                self.add(&text(key), None);
            }
        }
        for ending in text("word.plurals").split('|') {
            let (plural, singular) = ending.split_once('=').unwrap_or((ending, ""));
            self.plurals.push((plural.into(), singular.into()));
        }
        let has_switches = game.items().any(|(_, def, _)| def.switchable);
        let needs_thing = |verb: &&VerbInfo| {
            let is_switch = (verb.footprint.plain_writes()).any(|it| it.aspect == Aspect::Shining);
            let goes = verb.footprint.has_effect(&Effect::Goes);
            !verb.takes_any_words && !goes && (has_switches || !is_switch)
        };
        for verb in verbs(game.world).iter().filter(needs_thing) {
            let patterns = text(&format!("verb.{}", verb.id));
            for pattern in patterns.split('|').filter(|it| it.contains('_')) {
                let parts = pattern.split_whitespace().filter(|it| *it != "_");
                self.patterns
                    .push(parts.map(|it| words(it).collect()).collect());
            }
        }
    }

    fn add_strings(&mut self, node: DocumentNode<'_>) {
        node.entries()
            .for_each(|(_, child)| self.add_strings(child));
        if node.entries().next().is_none()
            && let Ok(text) = node.read::<String>()
        {
            self.add(&text, None);
        }
    }

    fn add_name(&mut self, name: &str) {
        self.names.extend(words(name));
        self.add(name, None);
    }

    fn add(&mut self, text: &str, event: Option<usize>) {
        for word in words(text) {
            let sayer = self.shown.entry(word).or_insert(event);
            *sayer = sayer.filter(|_| *sayer == event);
        }
    }

    /// Whether the player could know the word, or its plural or singular, before `event` has run.
    fn knows(&self, word: &str, event: usize) -> bool {
        let is_shown = |word: &str| self.shown.get(word).is_some_and(|it| *it != Some(event));
        let is_shown_with = |old: &str, new: &str| {
            (word.strip_suffix(old)).is_some_and(|stem| is_shown(&format!("{stem}{new}")))
        };
        is_shown(word)
            || word.starts_with(|it: char| it.is_ascii_digit())
            || (self.plurals.iter())
                .any(|(many, one)| is_shown_with(many, one) || is_shown_with(one, many))
    }

    /// Whether the parser would look for a thing in a command of these words.
    fn takes_thing(&self, words: &[String]) -> bool {
        self.patterns.iter().any(|pattern| {
            pattern.first().is_some_and(|it| it.contains(&words[0]))
                && (pattern.iter()).all(|choices| choices.iter().any(|it| words.contains(it)))
        })
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it: char| it.is_whitespace() || !(it.is_alphanumeric() || is_mark(it)));
    (words.filter(|it| !it.is_empty())).map(|it| unaccented(&Id::new(it)).into_owned())
}

/// Whether it is an accent that is written as a character of its own.
fn is_mark(letter: char) -> bool {
    ('\u{300}'..='\u{36F}').contains(&letter)
}

/// The words of a phrase. A slot such as `{thing}` counts as a number, which is always known.
pub(super) fn phrase_words(phrase: &str) -> Vec<String> {
    let pieces = phrase.split(['{', '}']).enumerate();
    let pieces = pieces.map(|(at, piece)| if at % 2 == 0 { piece } else { "0" });
    pieces.flat_map(words).collect()
}
