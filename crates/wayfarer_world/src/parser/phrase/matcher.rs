//! Compares one wording of a phrase with a command, by what their words mean.

use bevy::prelude::*;
use wayfarer_core::{Id, internal::unaccented};

use super::STAR;
use crate::{
    parser::{
        Class, PlayerCommand, Referent, Scope,
        command::Noun,
        grammar::Reading,
        names::LONGEST_NAME,
        pronouns, scripts,
        words::{as_thing, is_break},
    },
    rules,
    verbs::{BACK, GO},
};

/// A piece of a command. A resolved noun is one term, with the words that were typed for it.
#[derive(Clone, Copy)]
pub(super) enum Term<'a> {
    Word(&'a Id),
    /// With its count, if the player gave one.
    Thing(Entity, Option<u32>, &'a [Id]),
    Way(&'a Id, &'a [Id]),
    /// Any thing that a phrase calls by exactly these words.
    Called(&'a [Id]),
}

pub(super) fn plain_terms(words: &[Id]) -> impl Iterator<Item = Term<'_>> {
    words.iter().filter(|word| !is_break(word)).map(Term::Word)
}

pub(super) struct Matcher<'a> {
    pub scope: Scope<'a>,
    pub command: &'a PlayerCommand,
    pub phrase: Vec<Id>,
    /// The phrase as the parser would read it, which is what folds the synonyms of a verb.
    pub readings: Vec<Reading>,
    pub holder: Option<Entity>,
}

impl<'a> Matcher<'a> {
    /// "The oak door" may be taken for an exit, and still be the scenery that a phrase names.
    pub fn fits_as_words(&self, referent: &Referent) -> bool {
        matches!(referent, Referent::Direction(_)) && self.fits(None, true)
    }

    /// Whether the phrase matches, with `first` as the first noun, or else its bare words.
    pub fn fits(&self, first: Option<&'a Referent>, as_typed: bool) -> bool {
        let typed = self.command.typed(&self.command.nouns[0]);
        self.fits_terms(self.terms(first, if as_typed { typed } else { &[] }))
    }

    pub fn fits_terms(&self, first: Vec<Term<'_>>) -> bool {
        let other = &self.command.nouns[1];
        let nouns = [
            first,
            self.terms(other.referents.first(), self.command.typed(other)),
        ];
        self.readings
            .iter()
            .any(|reading| self.fits_reading(reading, &nouns))
            || self.glob(&self.phrase, &self.sentence(&nouns))
    }

    pub fn terms(&self, referent: Option<&'a Referent>, typed: &'a [Id]) -> Vec<Term<'a>> {
        match referent {
            Some(Referent::Thing(id, count))
                if let Some(thing) = rules::thing(self.scope.world, id) =>
            {
                vec![Term::Thing(thing, *count, typed)]
            }
            Some(Referent::Direction(direction)) => vec![Term::Way(direction, typed)],
            Some(Referent::Unknown(words)) => plain_terms(words).collect(),
            _ => plain_terms(typed).collect(),
        }
    }

    fn fits_reading(&self, reading: &Reading, nouns: &[Vec<Term<'_>>; 2]) -> bool {
        // The words after `back` are ignored, so it goes somewhere only if there is a way back.
        let has_way = !self.command.nouns[0].referents.is_empty();
        let is_same_verb = self.command.verb.as_ref().is_some_and(|verb| {
            *verb == reading.verb || (*verb == BACK && reading.verb == GO && has_way)
        });
        let [first, second] = reading.nouns.clone().map(|span| &self.phrase[span]);
        // A phrase that leaves out the second noun takes any: "attack rat" covers every weapon.
        is_same_verb
            && (reading.verb == BACK || self.glob(first, &nouns[0]))
            && (second.is_empty() || (!nouns[1].is_empty() && self.glob(second, &nouns[1])))
    }

    fn sentence<'t>(&'t self, nouns: &[Vec<Term<'t>>; 2]) -> Vec<Term<'t>> {
        let mut terms = Vec::new();
        for (at, word) in self.command.words.iter().enumerate() {
            let covers = |noun: &Noun| noun.span.contains(&at);
            match self.command.nouns.iter().position(covers) {
                Some(slot) if self.command.nouns[slot].span.start == at => {
                    terms.extend(&nouns[slot])
                }
                None if !is_break(word) => terms.push(Term::Word(word)),
                _ => {}
            }
        }
        terms
    }

    /// Whether `phrase` covers exactly `terms`. Each pair of positions is tried once.
    fn glob(&self, phrase: &[Id], terms: &[Term<'_>]) -> bool {
        let mut reached = vec![vec![false; terms.len() + 1]; phrase.len() + 1];
        reached[0][0] = true;
        for (word, term) in
            (0..phrase.len()).flat_map(|word| (0..=terms.len()).map(move |term| (word, term)))
        {
            if !reached[word][term] {
                continue;
            }
            if phrase[word] == STAR {
                reached[word + 1][term..].fill(true);
                continue;
            }
            let most = phrase[word..]
                .iter()
                .take(LONGEST_NAME)
                .take_while(|it| **it != STAR)
                .count();
            for length in 1..=most {
                let name = &phrase[word..word + length];
                // The first word is likely a verb, as in "empty bottle".
                let longer = (word > 1).then(|| &phrase[word - 1..word + length]);
                for covered in self.lengths_meaning(name, longer, &terms[term..]) {
                    reached[word + length][term + covered] = true;
                }
            }
        }
        reached[phrase.len()][terms.len()]
    }

    /// The lengths of the runs at the start of `terms` that mean the same as `name`. `longer` is
    /// `name` with the word before it.
    pub fn lengths_meaning(
        &self,
        name: &[Id],
        longer: Option<&[Id]>,
        terms: &[Term<'_>],
    ) -> Vec<usize> {
        let vocabulary = self.scope.vocabulary;
        let direction = vocabulary.direction(name);
        let is_same = match terms.first() {
            Some(&Term::Thing(thing, count, typed)) => {
                self.is_same_wording(name, typed)
                    || self.designates(name, thing)
                    || count.is_some_and(|count| self.designates_some(name, count, thing))
            }
            Some(&Term::Called(words)) => name == words,
            Some(&Term::Way(way, typed)) => {
                let (doors, rest): (Vec<_>, Vec<_>) = name
                    .iter()
                    .cloned()
                    .partition(|word| vocabulary.is(Class::Door, word));
                let is_any_door = rest.is_empty() && !doors.is_empty();
                name == typed || is_any_door || vocabulary.direction(&rest).as_ref() == Some(way)
            }
            _ => false,
        };
        let words = terms
            .iter()
            .take(LONGEST_NAME)
            .map_while(|term| match *term {
                Term::Word(word) => Some(word.clone()),
                _ => None,
            });
        let words: Vec<_> = words.collect();
        let means_the_same = |typed: &[Id]| {
            let are_both = |class| [name, typed].iter().all(|it| vocabulary.is_only(class, it));
            self.is_same_wording(name, typed)
                || self.lacks_only_accents(name, typed)
                || are_both(Class::All)
                || are_both(Class::Me)
                || (direction.is_some() && vocabulary.direction(typed) == direction)
                || self.meant(typed).into_iter().any(|thing| {
                    self.designates(name, thing)
                        && !longer.is_some_and(|it| self.names_another(it, thing))
                })
                || self.counted(typed).is_some_and(|(count, noun)| {
                    (self.meant(noun).into_iter()).any(|it| self.designates_some(name, count, it))
                })
        };
        let runs = (1..=words.len()).filter(|&length| means_the_same(&words[..length]));
        runs.chain(is_same.then_some(1)).collect()
    }

    /// Whether the words are the same, but for a count that is in digits in one and words in the other.
    fn is_same_wording(&self, name: &[Id], typed: &[Id]) -> bool {
        let count = |words| self.scope.vocabulary.leading_count(words);
        name == typed
            || count(name).is_some_and(|(a, after_a)| {
                count(typed)
                    .is_some_and(|(b, after_b)| a == b && name[after_a..] == typed[after_b..])
            })
    }

    /// Whether `typed` is the word `name` without its accents, and no name or phrase is spelled so.
    fn lacks_only_accents(&self, name: &[Id], typed: &[Id]) -> bool {
        let ([written], [word]) = (name, typed) else {
            return false;
        };
        let world = self.scope.world;
        *unaccented(written) == **word
            && self.scope.vocabulary.things_called(world, typed).is_empty()
            && !scripts::has_word(world, word)
    }

    /// The count and the noun of "3 nuts" or "three of them".
    fn counted<'w>(&self, words: &'w [Id]) -> Option<(u32, &'w [Id])> {
        let vocabulary = self.scope.vocabulary;
        let (count, length) = vocabulary.leading_count(words)?;
        match &words[length..] {
            [] => None,
            [of, noun @ ..] if !noun.is_empty() && vocabulary.is(Class::Of, of) => {
                Some((count, noun))
            }
            noun => Some((count, noun)),
        }
    }

    /// Whether an author's `name` is for just so many of this thing.
    fn designates_some(&self, name: &[Id], count: u32, thing: Entity) -> bool {
        (self.counted(name))
            .is_some_and(|(written, noun)| written == count && self.designates(noun, thing))
    }

    /// The things that unparsed words may mean, whether in reach or not.
    fn meant(&self, typed: &[Id]) -> Vec<Entity> {
        let (world, vocabulary) = (self.scope.world, self.scope.vocabulary);
        if let Some(things) = pronouns::meaning(&self.scope, typed) {
            return things;
        }
        if let [word] = typed
            && let Some(id) = as_thing(word)
        {
            return Vec::from_iter(rules::thing(world, id));
        }
        // Most words name nothing anywhere, which is quicker to learn than that nothing here fits.
        let anywhere = vocabulary.things_maybe_called(world, &vocabulary.plain(typed));
        if anywhere.is_empty() {
            return Vec::new();
        }
        match self.scope.named(typed) {
            near if near.is_empty() => vocabulary.things_called(world, typed).to_vec(),
            near => near,
        }
    }

    /// Whether the words end the name of something else, so that the "key" of "red key" is no blue key.
    fn names_another(&self, words: &[Id], thing: Entity) -> bool {
        let things = (self.scope.vocabulary).things_maybe_called(self.scope.world, words);
        things
            .iter()
            .any(|&it| self.scope.has_name_ending(it, words))
            && !self.designates(words, thing)
    }

    /// Whether an author's `name` is for this thing. Part of a name will do, unless it is the
    /// whole name of something else: "lamp" is not the lamp oil where there is a lamp.
    pub fn designates(&self, name: &[Id], thing: Entity) -> bool {
        let world = self.scope.world;
        let thing = rules::stack_of(world, thing).unwrap_or(thing);
        match self.scope.vocabulary.things_called(world, name) {
            [] => self.scope.fit(thing, name).is_some(),
            called => called
                .iter()
                .any(|&it| rules::stack_of(world, it).unwrap_or(it) == thing),
        }
    }
}
