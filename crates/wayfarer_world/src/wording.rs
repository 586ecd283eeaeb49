//! Turns keys of the catalogue into sentences.

mod english;

use std::fmt::Display;

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Id, NarrateExt, NarrationKind, internal::MAX_TEXT_BYTES};

use crate::{
    Character, Thing,
    happenings::{Refused, announce},
    rules,
};

pub(crate) type Slots<'a> = &'a [(&'a str, &'a dyn Display)];

pub(crate) fn plugin(app: &mut App) {
    let entries = [english::WORDS, english::MESSAGES].concat();
    app.world_mut().resource_mut::<Catalogue>().define(entries);
    app.add_observer(crate::define::follow_language);
}

/// A sentence. One that starts with the name of a thing gets its capital letter here.
pub(crate) fn text(world: &World, key: &str, slots: Slots<'_>) -> String {
    let text = phrase(world, key, slots);
    let mut names = slots
        .iter()
        .filter(|(slot, _)| matches!(*slot, "thing" | "holder"));
    match text.chars().next().filter(|first| first.is_lowercase()) {
        Some(first) if names.any(|(_, name)| text.starts_with(&name.to_string())) => {
            first.to_uppercase().chain(text.chars().skip(1)).collect()
        }
        _ => text,
    }
}

fn phrase(world: &World, key: &str, slots: Slots<'_>) -> String {
    world.resource::<Catalogue>().text(key, slots)
}

pub(crate) fn tell(world: &mut World, text: impl Into<String>) {
    world.narrate(NarrationKind::Story, text);
}

pub(crate) fn say(world: &mut World, key: &str, slots: Slots<'_>) {
    tell(world, text(world, key, slots));
}

pub(crate) fn say_about(world: &mut World, key: &str, thing: Entity) {
    let name = the(world, thing);
    say(world, key, &[("thing", &name)]);
}

pub(crate) fn notify(world: &mut World, key: &str, slots: Slots<'_>) {
    world.narrate(NarrationKind::Notice, text(world, key, slots));
}

/// "the lamp", "Mara", "the 3 coins".
pub(crate) fn the(world: &World, entity: Entity) -> String {
    the_counted(world, entity, rules::count(world, entity))
}

/// "the lamp", "Mara", or "the 3 coins" for that count.
pub fn the_counted(world: &World, entity: Entity, count: u32) -> String {
    let Some(thing) = world.get::<Thing>(entity) else {
        return String::new();
    };
    let name = match (count, thing.def.basics().definite) {
        (1, Some(definite)) => return definite.to_owned(),
        (1, None) if is_proper(world, entity) => return thing.name().to_owned(),
        (1, None) => thing.name().to_owned(),
        (count, _) => counted(world, entity, count),
    };
    phrase(world, "name.definite", &[("name", &name)])
}

/// "a lamp", "Mara", "3 coins".
pub(crate) fn indefinite(world: &World, thing: Entity) -> String {
    counted(world, thing, rules::count(world, thing))
}

/// "a lamp", "Mara", or "3 coins" for that count.
pub fn counted(world: &World, entity: Entity, count: u32) -> String {
    let Some(thing) = world.get::<Thing>(entity) else {
        return String::new();
    };
    let name = thing.name();
    if count != 1 {
        return phrase(
            world,
            "name.counted",
            &[("count", &count), ("name", &plural(world, thing))],
        );
    }
    let initial = name.chars().flat_map(char::to_lowercase).next();
    match thing.def.basics().indefinite {
        Some(indefinite) => indefinite.to_owned(),
        None if is_proper(world, entity) => name.to_owned(),
        None if initial.is_some_and(|it| phrase(world, "name.vowels", &[]).contains(it)) => {
            phrase(world, "name.indefinite_vowel", &[("name", &name)])
        }
        None => phrase(world, "name.indefinite", &[("name", &name)]),
    }
}

pub(crate) fn plural(world: &World, thing: &Thing) -> String {
    let own = thing.def.item().and_then(|item| item.plural.clone());
    own.unwrap_or_else(|| phrase(world, "name.plural", &[("name", &thing.name())]))
}

fn is_proper(world: &World, entity: Entity) -> bool {
    (world.get::<Character>(entity)).is_some_and(|it| it.name.starts_with(char::is_uppercase))
}

/// "a, b and c", with the last two joined by the entry `conjunction`. `None` if there are none.
pub(crate) fn list(
    world: &World,
    conjunction: &str,
    items: impl Iterator<Item = String>,
) -> Option<String> {
    let (separator, mut bytes) = (phrase(world, "list.separator", &[]), 0);
    // A list that has passed the limit will not be told, so the rest need not be made.
    let is_needed = |item: &String| {
        let before = bytes;
        bytes += item.len() + separator.len();
        before <= MAX_TEXT_BYTES + 2 * separator.len()
    };
    let mut items: Vec<_> = items.take_while(is_needed).collect();
    let last = items.pop()?;
    if items.is_empty() {
        return Some(last);
    }
    let others = items.join(&separator);
    Some(phrase(
        world,
        conjunction,
        &[("others", &others), ("last", &last)],
    ))
}

/// Every way to type a direction, separated by `|`.
pub(crate) fn direction_words(catalogue: &Catalogue, direction: &str) -> String {
    let entry = catalogue.get(&format!("direction.{direction}"), &[]);
    entry.unwrap_or_else(|| crate::file::name_from_id(direction))
}

pub(crate) fn direction_name(world: &World, direction: &Id) -> String {
    let words = direction_words(world.resource(), direction);
    words
        .split('|')
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned()
}

pub(crate) fn door_name(world: &World, direction: &Id) -> String {
    phrase(
        world,
        "name.door",
        &[("direction", &direction_name(world, direction))],
    )
}

/// Why a command failed.
pub(crate) struct Refusal {
    key: &'static str,
    text: String,
}

impl Refusal {
    pub fn new(world: &World, key: &'static str, slots: Slots<'_>) -> Self {
        let text = text(world, key, slots);
        Self { key, text }
    }

    pub fn about(world: &World, key: &'static str, thing: Entity) -> Self {
        Self::new(world, key, &[("thing", &the(world, thing))])
    }

    /// Prefers the author's words, if there are any.
    pub fn or_rather(mut self, own_words: Option<&String>) -> Self {
        if let Some(text) = own_words.filter(|text| !text.is_empty()) {
            self.text.clone_from(text);
        }
        self
    }

    pub fn tell(self, world: &mut World) {
        self.tell_as(world, NarrationKind::Story);
    }

    pub fn tell_as(self, world: &mut World, kind: NarrationKind) {
        world.narrate(kind, self.text);
        announce(
            world,
            Refused {
                reason: self.key.into(),
            },
        );
    }
}

/// The line that gives `verb` with these nouns, in the words that the parser now understands, for
/// a menu to type. A thing's id is a noun in every language. `None` if no pattern of the verb
/// takes that many nouns.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_world::{WorldPlugin, command_line}};
/// # let mut app = App::new();
/// # let catalogue = app.add_plugins((MinimalPlugins, WorldPlugin)).world().resource();
/// assert_eq!(command_line(catalogue, "attack", &["rat", "oar"]).unwrap(), "attack rat with oar");
/// ```
pub fn command_line(catalogue: &Catalogue, verb: &str, nouns: &[&str]) -> Option<String> {
    const SLOTS: [&str; 2] = ["\0", "\0\0"];

    let [thing, other] = &SLOTS.map(|slot| format!(" {slot} "));
    let patterns = catalogue.get(
        &format!("verb.{verb}"),
        &[("thing", thing), ("other", other)],
    )?;
    patterns.split('|').find_map(|pattern| {
        let (mut words, mut slots) = (Vec::new(), 0);
        for token in pattern.split_whitespace() {
            let slot = SLOTS.iter().position(|&slot| slot == token);
            slots += usize::from(slot.is_some());
            words.push(match slot {
                Some(slot) => *nouns.get(slot)?,
                None => token.split('/').next()?,
            });
        }
        (slots == nouns.len() && words.len() > slots).then(|| words.join(" "))
    })
}
