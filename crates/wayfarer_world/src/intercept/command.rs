//! Commands as values, for a caller that puts one off, or gives one on the player's behalf.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::Id;

use crate::{
    Object,
    parser::{Conversation, Noun, Phrase, PlayerCommand, Referent, Vocabulary, split_words},
    progress::id_of,
};

/// A command with its nouns resolved. It names things by id, so it can be saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ParsedCommand(pub(crate) Box<PlayerCommand>);

impl ParsedCommand {
    /// The verb with this id, done to `object`, whatever the game's language.
    pub fn new(world: &World, verb: &str, object: &Object) -> Self {
        let verb = Id::new(verb);
        let word = world.resource::<Vocabulary>().word_for(&verb);
        let mut words = vec![word.unwrap_or(&verb).clone()];
        let referent = match object {
            Object::Nothing => None,
            Object::Thing(thing) => {
                id_of(world, *thing).map(|id| Referent::Thing(id.clone(), None))
            }
            Object::Direction(direction) => Some(Referent::Direction(direction.clone())),
            Object::Words(text) => Some(Referent::Unknown(split_words(text))),
        };
        match &referent {
            Some(Referent::Thing(id, _) | Referent::Direction(id)) => words.push(id.clone()),
            Some(Referent::Unknown(typed)) => words.extend_from_slice(typed),
            None => {}
        }
        let noun = Noun {
            span: 1..words.len(),
            referents: Vec::from_iter(referent),
        };
        Self(Box::new(PlayerCommand {
            verb: Some(verb),
            words,
            nouns: [noun, Noun::default()],
            ..default()
        }))
    }

    /// The id of its verb, unless the parser does not understand it.
    pub fn verb(&self) -> Option<&str> {
        self.0.verb.as_deref()
    }

    /// Its words, in lower case and without articles.
    pub fn words(&self) -> &[Id] {
        &self.0.words
    }

    /// Whether it is understood, and would take a turn.
    pub fn takes_a_turn(&self, world: &World) -> bool {
        crate::verbs::takes_a_turn(world, &self.0)
    }

    /// Whether a `Command` trigger with this phrase would take it.
    pub fn matches(&self, world: &World, phrase: &Phrase) -> bool {
        phrase.extent(world, &self.0).is_some()
    }

    /// What its nouns mean now, in order.
    pub fn objects(&self, world: &World) -> Vec<Object> {
        let referents = self.0.nouns.iter().flat_map(|noun| &noun.referents);
        referents.map(|it| Object::new(world, Some(it))).collect()
    }
}

/// This frame's command, if nothing has taken it yet.
pub fn command(world: &World) -> Option<ParsedCommand> {
    super::current(world).map(|it| ParsedCommand(Box::new(it.clone())))
}

/// Drops this frame's command, so that no rule runs and no turn passes.
pub fn discard_command(world: &mut World) {
    world.resource_mut::<Conversation>().current = None;
}

/// Makes this the frame's command, in place of any other. Call it after
/// [`InterceptSystems::Parse`](wayfarer_core::InterceptSystems::Parse) and before the world's turn.
pub fn set_command(world: &mut World, command: ParsedCommand) {
    world.resource_mut::<Conversation>().current = Some(*command.0);
}
