use bevy::prelude::*;
use wayfarer_core::Id;

use super::correct;
use crate::{
    Closed,
    parser::{Class, Referent, Scope, Vocabulary, spell, split_words},
    rules::{self, has},
    wording::Refusal,
};

/// What a verb's rule is asked to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deed {
    /// What `{thing}` in the verb's pattern stands for.
    pub object: Object,
    /// What `{other}` stands for.
    pub other: Object,
    /// How many of a stack, if the player said.
    pub count: Option<u32>,
}

/// What a noun means.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Object {
    /// The command has no such noun.
    Nothing,
    /// A thing that the player can reach.
    Thing(Entity),
    /// A direction, by id.
    Direction(Id),
    /// Any other words, in lower case and without articles.
    Words(String),
}

impl Deed {
    pub(super) fn new(world: &World, object: Option<&Referent>, other: Option<&Referent>) -> Self {
        Self {
            object: Object::new(world, object),
            other: Object::new(world, other),
            count: match object {
                Some(&Referent::Thing(_, count)) => count,
                _ => None,
            },
        }
    }
}

impl Object {
    /// Reach is checked again, since a script may have run after the command was parsed.
    pub(crate) fn new(world: &World, referent: Option<&Referent>) -> Self {
        match referent {
            None => Self::Nothing,
            Some(Referent::Direction(direction)) => Self::Direction(direction.clone()),
            Some(Referent::Unknown(words)) => Self::Words(spell(world, words)),
            Some(Referent::Thing(id, _)) => match rules::thing(world, id) {
                Some(thing) if is_in_reach(world, thing) => Self::Thing(thing),
                thing => {
                    let thing = thing.and_then(|thing| world.get::<crate::Thing>(thing));
                    Self::Words(
                        thing
                            .map_or(id.as_str(), |thing| thing.name())
                            .to_lowercase(),
                    )
                }
            },
        }
    }

    /// The thing, if it is one.
    pub fn thing(&self) -> Option<Entity> {
        match *self {
            Self::Thing(thing) => Some(thing),
            _ => None,
        }
    }

    pub(super) fn require(&self, world: &World) -> Result<Entity, Refusal> {
        match self {
            Self::Thing(thing) => Ok(*thing),
            Self::Direction(_) => Err(Refusal::new(world, "world.noun.direction", &[])),
            Self::Words(words) => Err(not_here(world, words)),
            Self::Nothing => Err(not_here(world, "")),
        }
    }

    pub(super) fn require_carried(&self, world: &World) -> Result<Entity, Refusal> {
        let thing = self.require(world)?;
        (is_carried(world, thing).then_some(thing))
            .ok_or_else(|| Refusal::about(world, "world.noun.not_carried", thing))
    }
}

/// Whether the player has the thing, in hand or inside something.
pub fn is_carried(world: &World, thing: Entity) -> bool {
    rules::is_inside(world, thing, rules::player(world))
}

pub(crate) fn is_in_reach(world: &World, thing: Entity) -> bool {
    let (player, room) = (rules::player(world), rules::player_room(world));
    let mut holders = rules::holders(world, thing).take_while(|&it| !has::<Closed>(world, it));
    holders
        .any(|holder| holder == player || (Some(holder) == room && !rules::is_dark(world, holder)))
}

/// Whether the words, which name no thing, mean the player.
pub(super) fn is_me(world: &World, words: &str) -> bool {
    (world.resource::<Vocabulary>()).is_only(Class::Me, &split_words(words))
}

pub(super) fn not_here(world: &World, typed: &str) -> Refusal {
    let words = split_words(typed);
    let scope = Scope::new(world);
    let key = if is_me(world, typed) {
        "world.noun.me"
    } else if rules::in_darkness(world) {
        "world.noun.dark"
    } else if world.resource::<Vocabulary>().is_only(Class::It, &words) {
        "world.noun.it"
    } else if is_in_description(world, &words) {
        "world.noun.scenery"
    } else if let Some(corrected) = correct(&words, || scope.words()) {
        let suggestion = spell(world, &corrected);
        return Refusal::new(
            world,
            "world.noun.typo",
            &[("words", &typed), ("suggestion", &suggestion)],
        );
    } else {
        "world.noun.unknown"
    };
    Refusal::new(world, key, &[("words", &typed)])
}

fn is_in_description(world: &World, words: &[Id]) -> bool {
    let description = rules::player_room(world).and_then(|room| rules::description(world, room));
    let described = split_words(description.unwrap_or_default());
    !words.is_empty() && words.iter().all(|word| described.contains(word))
}
