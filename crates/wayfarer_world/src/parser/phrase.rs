//! A script's phrase, and how much of a command it matches.

mod filling;
mod matcher;
mod members;
mod slots;

use std::str::FromStr;

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Id, Value,
    internal::{LanguagesInternals, unaccented},
};

use super::{
    PlayerCommand, Scope, Vocabulary, split_words,
    words::{break_sign, is_break, tokens},
};
use crate::{rules, verbs::is_in_reach};

use filling::is_slot;
pub(super) use filling::{Fill, Filling, Found};
use matcher::Matcher;
pub(crate) use members::MemberIndex;
pub use slots::{Slot, braced_names};

const STAR: &str = "*";

/// A command as a script writes it, such as `hang * on hook` or `give {thing} to {other}`.
///
/// It holds only words, so it can be made before the world is defined, and outlasts a reload or a
/// change of wording. See [`matches`](crate::intercept::matches).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    form: Form,
    /// What `{self}` stands for.
    holder: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Words(Vec<Id>),
    /// Text with a `{@key}`, which stands for any number of phrases, separated by `|`.
    Keyed(Box<str>),
}

/// A phrase with no word in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a phrase needs a word or `*`")]
#[non_exhaustive]
pub struct EmptyPhrase;

impl FromStr for Phrase {
    type Err = EmptyPhrase;

    fn from_str(text: &str) -> Result<Self, EmptyPhrase> {
        let words = words_of(text).ok_or(EmptyPhrase)?;
        let form = if text.contains("{@") {
            Form::Keyed(text.into())
        } else {
            Form::Words(words)
        };
        Ok(Self { form, holder: None })
    }
}

fn words_of(text: &str) -> Option<Vec<Id>> {
    let sign = |sign| (sign == '*').then_some(STAR).or(break_sign(sign));
    let (mut words, mut done) = (Vec::new(), 0);
    for (bytes, name) in braced_names(text) {
        if let Some(slot) = Slot::named(name) {
            words.extend(tokens(&text[done..bytes.start], sign));
            words.push(slot.word().into());
            done = bytes.end;
        }
    }
    words.extend(tokens(&text[done..], sign));
    let first = words.iter().position(|word| !is_break(word))?;
    words.drain(..first);
    while words.pop_if(|last| is_break(last)).is_some() {}
    words.dedup_by(|a, b| *a == STAR && *b == STAR);
    Some(words)
}

/// Whether the phrase starts with a word that can match only itself, and that was not typed. That
/// rules out most phrases of a game, at a small part of the cost of matching them.
fn has_other_verb(phrase: &[Id], world: &World, command: &PlayerCommand) -> bool {
    let Some(first) = phrase.first().filter(|it| **it != STAR && !is_slot(it)) else {
        return false;
    };
    let (vocabulary, bare) = (world.resource::<Vocabulary>(), unaccented(first));
    !command.words.iter().any(|it| it == first || **it == *bare)
        && vocabulary
            .things_maybe_called(world, &phrase[..1])
            .is_empty()
        && vocabulary.leading_count(phrase).is_none()
        && !vocabulary.is_grammar(first)
}

/// How much of a command a phrase matches.
pub(crate) enum Extent {
    Whole,
    /// Only for the thing with this index, of the several that the command names.
    Member(usize),
}

/// The wording of a phrase that a command has matched.
#[derive(Clone, Debug)]
pub struct MatchedPhrase {
    /// The verb that the parser finds in the phrase.
    pub verb: Option<Id>,
    /// Its words that may name things, the likeliest first.
    pub words: Vec<Id>,
    /// The things that fill its slots.
    pub things: Vec<Entity>,
    /// Whether it has a `{self}` that stands for something other than a thing.
    pub names_other_holder: bool,
    /// Whether it has a `*` or `{words}`.
    pub has_star: bool,
}

/// One way in which an event can take a command by one of its phrases.
#[derive(Clone, Debug, PartialEq)]
pub struct PhraseMatch {
    /// Set if it takes only the thing with this index, of the several that the command names.
    pub member: Option<usize>,
    /// The value of each slot, by its name.
    pub arguments: Vec<(Id, Value)>,
    /// Whether the wording has slots.
    pub has_slots: bool,
}

impl Extent {
    fn of_member(member: Option<usize>) -> Self {
        member.map_or(Self::Whole, Self::Member)
    }

    pub fn member(self) -> Option<usize> {
        match self {
            Self::Whole => None,
            Self::Member(index) => Some(index),
        }
    }
}

impl Phrase {
    pub(crate) fn held_by(self, holder: Option<Id>) -> Self {
        Self { holder, ..self }
    }

    /// Each way to take the command. A wording with slots has one for each member of a list.
    pub(crate) fn matches(&self, world: &World, command: &PlayerCommand) -> Vec<PhraseMatch> {
        let mut matches = Vec::new();
        for words in self.wordings(world) {
            if !words.iter().any(is_slot) {
                let extent = self.extent_of(&words, world, command);
                matches.extend(extent.map(|extent| PhraseMatch {
                    member: extent.member(),
                    arguments: Vec::new(),
                    has_slots: false,
                }));
                continue;
            }
            if self.lacks_holder(&words, world) || has_other_verb(&words, world, command) {
                continue;
            }
            let matcher = self.matcher(&words, world, command);
            let fits = matcher.fillings().into_iter().filter(|it| it.flaws() == 0);
            matches.extend(fits.filter_map(|filling| {
                Some(PhraseMatch {
                    member: filling.member,
                    arguments: filling.arguments(&matcher.scope, command)?,
                    has_slots: true,
                })
            }));
        }
        matches
    }

    /// How the command fits each wording that has slots, flawed or not.
    pub(super) fn fillings(&self, world: &World, command: &PlayerCommand) -> Vec<Filling> {
        let wordings = self.wordings(world);
        let with_slots = wordings
            .iter()
            .filter(|words| words.iter().any(is_slot) && !has_other_verb(words, world, command));
        (with_slots.flat_map(|words| self.matcher(words, world, command).fillings())).collect()
    }

    pub(crate) fn matched(&self, world: &World, command: &PlayerCommand) -> Option<MatchedPhrase> {
        let vocabulary = world.resource::<Vocabulary>();
        let mut wordings = self.wordings(world).into_iter();
        let words = wordings.find(|words| self.extent_of(words, world, command).is_some())?;
        let things = self.things_in_slots(&words, world, command);
        let words = vocabulary.plain(&words);
        let reading = vocabulary.phrase_readings(&words).into_iter().next();
        let verb_is_first = !vocabulary.patterns.iter().any(|it| it.begins_with_noun());
        let mut nouns = words;
        // The first word is likely a verb, and surely one if the parser knows it.
        match reading {
            _ if !verb_is_first => {}
            Some(_) => _ = nouns.remove(0),
            None => nouns.rotate_left(1),
        }
        Some(MatchedPhrase {
            verb: reading.map(|it| it.verb),
            things,
            names_other_holder: self.other_holder(world).is_some(),
            has_star: (nouns.iter()).any(|word| *word == STAR || *word == Slot::Words.word()),
            words: (nouns.into_iter().filter(|it| *it != STAR && !is_slot(it))).collect(),
        })
    }

    fn things_in_slots(&self, words: &[Id], world: &World, command: &PlayerCommand) -> Vec<Entity> {
        if !words.iter().any(is_slot) {
            return Vec::new();
        }
        let fillings = self.matcher(words, world, command).fillings();
        let fit = fillings.into_iter().find(|it| it.flaws() == 0);
        fit.map_or_else(Vec::new, Filling::things)
    }

    pub(crate) fn extent(&self, world: &World, command: &PlayerCommand) -> Option<Extent> {
        match (&self.form, &self.holder) {
            (Form::Words(words), None) => self.extent_of(words, world, command),
            _ => (self.wordings(world).iter())
                .find_map(|words| self.extent_of(words, world, command)),
        }
    }

    /// Whether the words of `command`, which has breaks in it, are this phrase and not several commands.
    ///
    /// A `*` or a slot never swallows a break, and commands that the parser knows are joined only by a phrase
    /// that is written with breaks.
    pub(super) fn spans(
        &self,
        world: &World,
        command: &PlayerCommand,
        starts_with_command: bool,
    ) -> bool {
        let vocabulary = world.resource::<Vocabulary>();
        let breaks = |words: &[Id]| Vec::from_iter(words.iter().filter(|it| is_break(it)).cloned());
        let typed = breaks(&command.words);
        self.wordings(world).iter().any(|words| {
            let written = breaks(&vocabulary.punctuate(words));
            if words.iter().any(is_slot) {
                // In "mara, take ghost" the phrase should say what is missing, but not in "z, take hat".
                let starts_well = |filling: &Filling| {
                    let mut flawed = filling.fills.iter().filter(|it| it.found.is_flaw());
                    filling.is_anchored && flawed.all(|it| it.span.start > 0)
                };
                let fillings = || self.matcher(words, world, command).fillings();
                return typed == written
                    && (fillings().iter()).any(|it| it.flaws() == 0 || starts_well(it));
            }
            let has_breaks = if words.iter().any(|word| *word == STAR) {
                typed == written
            } else {
                typed.len() <= written.len() || !starts_with_command
            };
            has_breaks && self.extent_of(words, world, command).is_some()
        })
    }

    /// Whether its holder is surely out of reach, as most are in a large game.
    pub(super) fn is_holder_away(&self, world: &World) -> bool {
        let holder = self.holder.as_ref().and_then(|id| rules::thing(world, id));
        holder.is_some_and(|it| rules::stack_of(world, it).is_none() && !is_in_reach(world, it))
    }

    fn lacks_holder(&self, words: &[Id], world: &World) -> bool {
        self.is_holder_away(world) && words.iter().any(|it| *it == Slot::Holder.word())
    }

    pub(super) fn has_same_text(&self, other: &Self) -> bool {
        self.form == other.form
    }

    fn other_holder(&self, world: &World) -> Option<&Id> {
        (self.holder.as_ref()).filter(|&it| rules::thing(world, it).is_none())
    }

    /// The words of each phrase that it stands for in the player's language.
    pub(super) fn wordings(&self, world: &World) -> Vec<Vec<Id>> {
        let wordings = match &self.form {
            Form::Words(words) => vec![words.clone()],
            Form::Keyed(text) => {
                let wordings = world.resource::<Catalogue>().languages().wordings(text);
                wordings.iter().filter_map(|it| words_of(it)).collect()
            }
        };
        let Some(holder) = self.other_holder(world) else {
            return wordings;
        };
        // A holder that is no thing, such as a room or an object on a map, is called by its id or name.
        let room_name = rules::room(world, holder).and_then(|it| rules::room_name(world, it));
        let names = [Some(holder.to_string()), room_name];
        let mut named = Vec::new();
        for words in &wordings {
            for name in names.iter().flatten() {
                let word_or_name = |word: &Id| match *word == Slot::Holder.word() {
                    true => split_words(name),
                    false => vec![word.clone()],
                };
                named.push(words.iter().flat_map(word_or_name).collect());
            }
        }
        named.retain(|words: &Vec<Id>| !words.is_empty());
        named.dedup();
        named
    }

    fn matcher<'a>(
        &self,
        words: &[Id],
        world: &'a World,
        command: &'a PlayerCommand,
    ) -> Matcher<'a> {
        let scope = Scope::new(world);
        let phrase = scope.vocabulary.plain(words);
        let readings = scope.vocabulary.phrase_readings(&phrase);
        Matcher {
            scope,
            command,
            phrase,
            readings,
            holder: (self.holder.as_ref()).and_then(|id| rules::thing(world, id)),
        }
    }

    fn extent_of(&self, words: &[Id], world: &World, command: &PlayerCommand) -> Option<Extent> {
        if words == [STAR] {
            return Some(Extent::Whole);
        }
        if self.lacks_holder(words, world) || has_other_verb(words, world, command) {
            return None;
        }
        let matcher = self.matcher(words, world, command);
        if words.iter().any(is_slot) {
            let fit = matcher.fillings().into_iter().find(|it| it.flaws() == 0);
            return fit.map(|it| Extent::of_member(it.member));
        }
        match &command.nouns[0].referents[..] {
            [only] => (matcher.fits(Some(only), true) || matcher.fits_as_words(only))
                .then_some(Extent::Whole),
            _ if matcher.fits(None, true) => Some(Extent::Whole),
            [] => None,
            _ => matcher.first_member().map(Extent::Member),
        }
    }
}
