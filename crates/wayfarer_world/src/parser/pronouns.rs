//! What `it`, `him`, `her` and `them` mean.

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{
    Class, Conversation, PlayerCommand, Scope, Shortfall, Vocabulary, names::Fit, slots,
    split_words,
};
use crate::{
    Character, Item, Pronoun, Thing,
    progress::id_of,
    rules::{self, has},
    verbs::Verbs,
};

const PRONOUNS: [(Pronoun, Class); 4] = [
    (Pronoun::It, Class::ItThing),
    (Pronoun::Him, Class::ItMale),
    (Pronoun::Her, Class::ItFemale),
    (Pronoun::Them, Class::ItSeveral),
];

/// The things that one noun of a command named.
pub(super) type Mention = Vec<Id>;

/// The things that the words stand for, in reach or not. `None` unless they are a pronoun.
pub(super) fn meaning(scope: &Scope<'_>, words: &[Id]) -> Option<Vec<Entity>> {
    let (world, vocabulary) = (scope.world, scope.vocabulary);
    if !vocabulary.is_only(Class::It, words) {
        return None;
    }
    let state = world.resource::<Conversation>();
    let kinds = (PRONOUNS.into_iter())
        .filter_map(|(kind, class)| vocabulary.is_only(class, words).then_some(kind));
    let kinds: Vec<_> = kinds.collect();
    // A translation need not say which of its pronouns is which.
    if kinds.is_empty() {
        return Some(things(world, &state.it));
    }
    let mut mentions = [&state.it].into_iter().chain(&state.earlier);
    let fitting = mentions.find(|it| kinds.iter().any(|&kind| fits(world, kind, it)));
    let will_do = |it: &&Mention| kinds.iter().any(|&kind| may_fit(world, kind, it));
    let mention = fitting.or(Some(&state.it).filter(will_do));
    Some(mention.map_or_else(Vec::new, |it| things(world, it)))
}

/// The mentions to remember after this command, the latest first. Besides that one, they are only
/// those that a pronoun still means.
pub(super) fn remembered(scope: &Scope<'_>, command: &PlayerCommand) -> Vec<Mention> {
    let (world, state) = (scope.world, scope.world.resource::<Conversation>());
    let mut new = mentioned(scope, command);
    new.retain(|it| !it.is_empty());
    // Piles come and go, and their stack stays.
    for id in new.iter_mut().flatten() {
        let stack = rules::thing(world, &*id).and_then(|pile| rules::stack_of(world, pile));
        if let Some(stack) = stack.and_then(|it| id_of(world, it)) {
            id.clone_from(stack);
        }
    }
    let all = new.iter().chain([&state.it]).chain(&state.earlier);
    let mut unclaimed = PRONOUNS.map(|it| it.0).to_vec();
    let kept = all.enumerate().filter(|(at, mention)| {
        let before = unclaimed.len();
        unclaimed.retain(|&kind| !fits(world, kind, mention));
        *at == 0 || unclaimed.len() < before
    });
    kept.map(|(_, mention)| mention.clone()).collect()
}

/// The [`Conversation::pile_holder`] after this command.
pub(super) fn pile_holder(scope: &Scope<'_>, command: &PlayerCommand) -> Option<Id> {
    let (world, [first, second]) = (scope.world, &command.nouns);
    let verb = (command.verb.as_ref()).and_then(|it| world.resource::<Verbs>().get(it));
    let mut things = (first.referents.iter()).filter_map(|it| rules::thing(world, it.thing()?));
    let names_pile = things.any(|it| rules::stack_of(world, it).is_some());
    match verb {
        Some(verb) if names_pile && verb.many => {
            let other = second.referents.first().filter(|_| !verb.other_is_source);
            other?.thing().cloned()
        }
        _ if names_pile && meaning(scope, command.typed(first)).is_none() => None,
        _ => world.resource::<Conversation>().pile_holder.clone(),
    }
}

fn mentioned(scope: &Scope<'_>, command: &PlayerCommand) -> Vec<Mention> {
    if command.verb.is_none() || command.has_unknown_noun() {
        let things = slots::things(scope.world, command).into_iter();
        let ids = things.filter_map(|it| id_of(scope.world, it));
        let in_slots: Vec<_> = ids.map(|id| vec![id.clone()]).collect();
        // A pronoun that meant nothing must not come to mean another noun of its own command.
        let has_stray_pronoun = || {
            matches!(slots::shortfall(scope.world, command), Some(Shortfall::NoThing(span))
                if scope.vocabulary.is_only(Class::It, &command.words[span.clone()]))
        };
        if !in_slots.is_empty() || has_stray_pronoun() {
            return in_slots;
        }
    }
    let [first, second] = command.nouns.each_ref().map(|noun| -> Mention {
        let things = noun.referents.iter().filter_map(|it| it.thing());
        things.cloned().collect()
    });
    if command.verb.is_some() {
        // In "put it in box", the box is not what the command is about.
        return if first.is_empty() {
            Vec::new()
        } else {
            vec![first, second]
        };
    }
    let after_verb = 1..command.words.len();
    let names = scope.names_in(&command.words, after_verb.clone());
    let mentions = names.into_iter().filter_map(|(span, things)| {
        let [thing] = things[..] else { return None };
        // Among other words, an adjective or the "of" of a name is too weak a sign.
        let fit = scope.fit(thing, &scope.vocabulary.plain(&command.words[span.clone()]));
        let id = id_of(scope.world, thing)?;
        (span == after_verb || fit != Some(Fit::SomeWords)).then(|| vec![id.clone()])
    });
    // In "give it to mara", `it` goes on meaning the same.
    let pronouns = command.words.chunks(1).filter_map(|it| meaning(scope, it));
    let again = pronouns.map(|things| {
        let ids = things.into_iter().filter_map(|it| id_of(scope.world, it));
        ids.cloned().collect()
    });
    again.chain(mentions).collect()
}

fn things(world: &World, mention: &Mention) -> Vec<Entity> {
    let things = mention.iter().filter_map(|id| rules::thing(world, id));
    things.collect()
}

/// The thing of a mention that has only one.
fn only_thing<'w>(world: &'w World, mention: &Mention) -> Option<(Entity, &'w Thing)> {
    let [id] = &mention[..] else { return None };
    let entity = rules::thing(world, id)?;
    Some((entity, world.get(entity)?))
}

fn fits(world: &World, kind: Pronoun, mention: &Mention) -> bool {
    let Some((entity, thing)) = only_thing(world, mention) else {
        return kind == Pronoun::Them && mention.len() > 1;
    };
    match (kind, thing.def.basics().pronoun) {
        (Pronoun::Them, _) if thing.stack.is_some() => true,
        (_, Some(own)) => kind == own,
        (Pronoun::It, None) => !has::<Character>(world, entity),
        (Pronoun::Him | Pronoun::Her, None) => !has::<Item>(world, entity),
        (Pronoun::Them, None) => has::<Item>(world, entity) && has_plural_name(world, thing),
    }
}

/// Whether the pronoun will do where it fits nothing better, as `it` will for a cat.
fn may_fit(world: &World, kind: Pronoun, mention: &Mention) -> bool {
    let Some((entity, thing)) = only_thing(world, mention) else {
        return kind == Pronoun::It;
    };
    let is_proper = thing.name().starts_with(char::is_uppercase);
    match (kind, thing.def.basics().pronoun) {
        (Pronoun::Them, _) => true,
        (_, Some(_)) => false,
        (Pronoun::It, None) => !is_proper,
        // A game may make a person of an item.
        (Pronoun::Him | Pronoun::Her, None) => is_proper || !rules::is_takable(world, entity),
    }
}

/// Whether the name is like "boots", and not like "compass".
fn has_plural_name(world: &World, thing: &Thing) -> bool {
    let vocabulary = world.resource::<Vocabulary>();
    (split_words(thing.name()).last())
        .is_some_and(|word| !word.ends_with("ss") && vocabulary.singulars(word).next().is_some())
}
