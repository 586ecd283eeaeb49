//! The verbs, built in or a game's own, and how a command reaches their rules.

mod built_in;
mod deed;
mod handling;
mod opening;
mod others;
mod senses;
mod shortfalls;
mod switching;

use std::sync::Arc;

use bevy::{ecs::system::SystemId, prelude::*};
use wayfarer_core::{Catalogue, Id, NarrationKind, footprint::Footprint, internal::nearest};

pub(crate) use deed::is_in_reach;
pub use deed::{Deed, Object, is_carried};
pub(crate) use others::answer_hint;

use crate::{
    parser::{
        Conversation, PlayerCommand, Question, Referent, Vocabulary, drop_rest_of_line, spell,
        trace::ParserTrace,
    },
    rules,
    wording::Refusal,
};

pub(crate) const GO: &str = "go";
pub(crate) const BACK: &str = "back";
pub(crate) const TALK: &str = "talk";
const HINT: &str = "hint";

type Test = fn(&World, Entity) -> bool;
/// Whether a command with these two nouns could get past its rule's refusals.
pub(crate) type Applies = fn(&World, &Object, &Object) -> bool;
/// Whether a rule that deals with the first thing or door may ask if the player has the second thing.
pub(crate) type Consults = fn(&World, Entity, Entity) -> bool;
type Ruling = Result<(), Refusal>;
type Rule = Arc<dyn Fn(&mut World, &Deed) -> Ruling + Send + Sync>;

/// How the parser knows a verb. See [`add_verb`](crate::WorldAppExt::add_verb).
#[derive(Clone, Debug)]
pub struct Verb {
    pub(crate) id: Id,
    patterns: String,
    free: bool,
    any_words: bool,
    pub(crate) many: bool,
    pub(crate) prefers: Test,
    pub(crate) prefers_other: Test,
    pub(crate) in_all: Test,
    /// Its first noun is more likely a direction or door than a thing.
    pub(crate) takes_ways: bool,
    /// Its second noun says where the first is.
    pub(crate) other_is_source: bool,
    /// It is a [`MapVerb`], whose noun is left as it was typed.
    pub(crate) is_map_verb: bool,
    /// Only a world with a switchable item knows it, so any other keeps its words for itself.
    pub(crate) needs_switch: bool,
    footprint: Footprint,
    applies: Applies,
    consults: Consults,
}

impl Verb {
    /// A verb that takes a turn, typed as `patterns` say. They go into the catalogue as `verb.<id>`.
    ///
    /// `|` separates patterns and `/` the choices for one word. `{thing}` and `{other}` are nouns:
    /// `"rub/polish {thing}|rub/polish {thing} with {other}"`.
    pub fn new(id: impl Into<Id>, patterns: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            patterns: patterns.into(),
            free: false,
            any_words: false,
            many: false,
            prefers: |_, _| true,
            prefers_other: |_, _| true,
            in_all: |_, _| true,
            takes_ways: false,
            other_is_source: false,
            is_map_verb: false,
            needs_switch: false,
            footprint: Footprint::everything(),
            applies: |_, _, _| true,
            consults: |_, _, _| false,
        }
    }

    /// It takes no turn.
    #[must_use]
    pub fn free(self) -> Self {
        Self { free: true, ..self }
    }

    /// Its first noun may be a list, or `all`.
    #[must_use]
    pub fn many(self) -> Self {
        Self { many: true, ..self }
    }

    /// Its rule also runs for nouns that are not things in reach, which are otherwise refused.
    #[must_use]
    pub fn any_words(self) -> Self {
        Self {
            any_words: true,
            ..self
        }
    }

    /// Says which things it suits. They make up `all`, and win when a noun is ambiguous.
    #[must_use]
    pub fn preferring(self, suits: fn(&World, Entity) -> bool) -> Self {
        Self {
            prefers: suits,
            in_all: suits,
            ..self
        }
    }

    /// Says what its rule reads and writes, besides that its nouns are in reach and that it takes a
    /// turn. Without this, it reads and writes everything.
    #[must_use]
    pub fn footprint(self, footprint: Footprint) -> Self {
        Self { footprint, ..self }
    }

    /// Spares a search the commands that the rule is sure to refuse.
    fn only_if(self, applies: Applies) -> Self {
        Self { applies, ..self }
    }

    /// Says which things a built-in rule asks about, besides its nouns.
    fn consulting(self, consults: Consults) -> Self {
        Self { consults, ..self }
    }
}

/// What a search knows of a verb.
#[derive(Clone, Debug)]
pub struct VerbInfo {
    /// Its id.
    pub id: Id,
    /// What its rule reads and writes.
    pub footprint: Footprint,
    /// False if the command with these nouns is refused, or does the same without the second.
    pub applies: Applies,
    /// Of a built-in verb: whether its rule, given the first as a noun, may ask if the player has
    /// the second. It asks about no other thing but its nouns and the lights.
    pub consults: Consults,
    /// Whether Wayfarer supplies it.
    pub is_built_in: bool,
    /// Whether its first noun may be a list, or `all`.
    pub takes_lists: bool,
    /// Whether its first noun may be a direction.
    pub takes_ways: bool,
    /// Whether its rule also runs for words that name nothing.
    pub takes_any_words: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Verbs(Vec<Entry>);

struct Entry {
    verb: Verb,
    rule: Rule,
    is_built_in: bool,
}

impl Verbs {
    /// In order of precedence.
    pub fn iter(&self) -> impl Iterator<Item = &Verb> {
        self.0.iter().map(|entry| &entry.verb)
    }

    /// In order of precedence, without the verbs of maps.
    pub fn infos(&self) -> impl Iterator<Item = VerbInfo> {
        let entries = self.0.iter().filter(|it| !it.verb.is_map_verb);
        entries.map(
            |Entry {
                 verb, is_built_in, ..
             }| VerbInfo {
                id: verb.id.clone(),
                footprint: verb.footprint.clone(),
                applies: verb.applies,
                consults: verb.consults,
                is_built_in: *is_built_in,
                takes_lists: verb.many,
                takes_ways: verb.takes_ways,
                takes_any_words: verb.any_words,
            },
        )
    }

    pub fn get(&self, id: &Id) -> Option<&Verb> {
        self.iter().find(|verb| verb.id == *id)
    }

    fn of(&self, command: &PlayerCommand) -> Option<&Entry> {
        let id = command.verb.as_ref()?;
        self.0.iter().find(|entry| entry.verb.id == *id)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Verbs>();
    for (verb, rule) in built_in::verbs().into_iter().rev() {
        add(
            app.world_mut(),
            Entry {
                verb,
                rule: Arc::new(rule),
                is_built_in: true,
            },
        );
    }
}

/// Whether a verb of the game's own starts with this word.
pub(crate) fn is_own_verb(world: &World, word: &Id) -> bool {
    let entries = world.resource::<Verbs>().0.iter();
    (entries.filter(|entry| !entry.is_built_in))
        .flat_map(|entry| entry.verb.patterns.split('|'))
        .filter_map(|pattern| pattern.split_whitespace().next())
        .any(|choices| choices.split('/').any(|choice| Id::new(choice) == *word))
}

pub(crate) fn add_game_verb(world: &mut World, verb: Verb, system: SystemId<In<Deed>>) {
    let (id, any_words) = (verb.id.clone(), verb.any_words);
    let rule = Arc::new(move |world: &mut World, deed: &Deed| {
        for object in [&deed.object, &deed.other] {
            if !any_words && *object != Object::Nothing {
                object.require(world)?;
            }
        }
        if let Err(error) = world.run_system_with(system, deed.clone()) {
            warn!("the rule of the verb `{id}` did not run: {error}");
        }
        Ok(())
    });
    add(
        world,
        Entry {
            verb,
            rule,
            is_built_in: false,
        },
    );
}

/// A verb that only a game with maps has. It takes no turn.
#[derive(Clone, Copy, Debug)]
pub struct MapVerb {
    /// The catalogue has its patterns as `verb.<id>`, and further words for it as `map.word.<id>`.
    pub id: &'static str,
    /// What it does unless something takes the command.
    pub rule: fn(&mut World, &Deed),
}

/// Replaces the verbs of maps. Any other verb has precedence, and shadows one with its id.
pub fn set_map_verbs(world: &mut World, map_verbs: &[MapVerb]) {
    let mut verbs = world.resource_mut::<Verbs>();
    verbs.0.retain(|entry| !entry.verb.is_map_verb);
    for &MapVerb { id, rule } in map_verbs {
        if verbs.get(&id.into()).is_some() {
            continue;
        }
        verbs.0.push(Entry {
            verb: Verb {
                is_map_verb: true,
                ..Verb::new(id, "").free()
            },
            rule: Arc::new(move |world, deed| {
                rule(world, deed);
                Ok(())
            }),
            is_built_in: true,
        });
    }
    // The parser compiles its patterns again whenever the catalogue changes.
    world.resource_mut::<Catalogue>().set_changed();
}

/// Whether the verb with this id is a [`MapVerb`].
pub fn is_map_verb(world: &World, id: &str) -> bool {
    let mut verbs = world.resource::<Verbs>().iter();
    verbs.any(|verb| verb.id == id && verb.is_map_verb)
}

fn add(world: &mut World, entry: Entry) {
    let key = format!("verb.{}", entry.verb.id);
    world
        .resource_mut::<Catalogue>()
        .define([(&*key, &*entry.verb.patterns)]);
    let verbs = &mut world.resource_mut::<Verbs>().into_inner().0;
    verbs.retain(|other| other.verb.id != entry.verb.id);
    verbs.insert(0, entry);
}

pub(crate) fn takes_a_turn(world: &World, command: &PlayerCommand) -> bool {
    world
        .resource::<Verbs>()
        .of(command)
        .is_some_and(|entry| !entry.verb.free)
}

pub(crate) fn works_after_the_end(world: &World, command: &PlayerCommand) -> bool {
    let entry = world.resource::<Verbs>().of(command);
    entry.is_some_and(|entry| entry.verb.free && entry.verb.id != HINT && !entry.verb.is_map_verb)
}

pub(crate) fn carry_out_current(world: &mut World) {
    let Some(command) = world.resource_mut::<Conversation>().current.take() else {
        return;
    };
    if rules::outcome(world).is_some() {
        return;
    }
    apply_rule(world, &command);
    if takes_a_turn(world, &command) {
        rules::end_turn(world);
    }
}

/// Does what a command says, without its turn.
pub(crate) fn apply_rule(world: &mut World, command: &PlayerCommand) {
    if shortfalls::reply(world, command) {
        return;
    }
    let Some(entry) = world.resource::<Verbs>().of(command) else {
        return not_understood(world, command);
    };
    ParserTrace::add_rule(world, &entry.verb.id, command);
    let rule = entry.rule.clone();
    if let Err(refusal) = check_complete(world, command) {
        return refusal.tell(world);
    }
    let [noun, other] = &command.nouns;
    let outcome = rules::outcome(world);
    let is_one_of_several = command.is_rest || noun.referents.len() > 1;
    let nothing = noun.referents.is_empty().then_some(None);
    for referent in noun.referents.iter().map(Some).chain(nothing) {
        let deed = Deed::new(world, referent, other.referents.first());
        let is_gone =
            referent.is_some_and(|it| it.thing().is_some()) && deed.object.thing().is_none();
        if rules::outcome(world) != outcome || (is_gone && is_one_of_several) {
            continue;
        }
        if let Err(refusal) = rule(world, &deed) {
            refusal.tell(world);
            // Each other thing would be refused for the same second noun.
            if matches!(deed.other, Object::Words(_)) {
                break;
            }
        }
    }
}

/// Refuses a command that lacks a noun, and asks for it, or one whose `all` is nothing.
fn check_complete(world: &mut World, command: &PlayerCommand) -> Ruling {
    let [noun, other] = &command.nouns;
    if command.unfinished.is_empty() && (noun.span.is_empty() || !noun.referents.is_empty()) {
        return Ok(());
    }
    for referent in noun.referents.iter().chain(&other.referents) {
        if let Referent::Unknown(_) = referent {
            Object::new(world, Some(referent)).require(world)?;
        }
    }
    if command.verb.as_deref() == Some(BACK) {
        return Ok(());
    }
    if command.unfinished.is_empty() {
        let verb = spell(
            world,
            command.words.get(..noun.span.start).unwrap_or_default(),
        );
        let key = if rules::in_darkness(world) {
            "world.noun.dark"
        } else {
            "world.noun.nothing"
        };
        return Err(Refusal::new(world, key, &[("words", &verb)]));
    }
    world.resource_mut::<Conversation>().question =
        Some(Question::What(command.unfinished.clone()));
    let key = if command.verb.as_deref() == Some(GO) {
        "world.go.where"
    } else {
        "parser.what"
    };
    Err(Refusal::new(
        world,
        key,
        &[("words", &spell(world, &command.unfinished))],
    ))
}

/// The rest of the line is dropped, since it probably counted on this command.
fn not_understood(world: &mut World, command: &PlayerCommand) {
    let words = spell(world, &command.words);
    let known = || world.resource::<Vocabulary>().first_words();
    let refusal = match correct(command.words.get(..1).unwrap_or_default(), known) {
        Some(mut corrected) => {
            corrected.extend_from_slice(&command.words[1..]);
            let suggestion = spell(world, &corrected);
            Refusal::new(
                world,
                "parser.typo",
                &[("words", &words), ("suggestion", &suggestion)],
            )
        }
        None => Refusal::new(world, "parser.unknown", &[("words", &words)]),
    };
    drop_rest_of_line(world);
    refusal.tell_as(world, NarrationKind::Notice);
}

/// The words with their typos mended, if they have some and each can be.
fn correct<'a, I: Iterator<Item = &'a Id>>(words: &[Id], known: impl Fn() -> I) -> Option<Vec<Id>> {
    /// Any shorter word is near too many others.
    const SHORTEST: usize = 3;

    let is_long = |word: &&Id| word.chars().count() >= SHORTEST;
    let mend = |word: &Id| match known().find(|&known| known == word) {
        Some(known) => Some(known.clone()),
        None => nearest(Some(word).filter(is_long)?, known().filter(is_long)).cloned(),
    };
    words
        .iter()
        .map(mend)
        .collect::<Option<Vec<_>>>()
        .filter(|mended| mended != words)
}
