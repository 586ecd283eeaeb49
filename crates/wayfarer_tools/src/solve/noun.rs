//! The nouns of a move, and the words for them.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_world::{Object, Stack, internal};

/// What a move is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Noun {
    Thing(Entity),
    /// So many of a pile.
    Some(Entity, u32),
    Way(Id),
    Words(String),
    List(Vec<Noun>),
}

impl Noun {
    /// The things that it names.
    pub fn things(&self) -> Vec<Entity> {
        match self {
            Self::Thing(thing) | Self::Some(thing, _) => vec![*thing],
            Self::List(members) => members.iter().flat_map(Self::things).collect(),
            Self::Way(_) | Self::Words(_) => Vec::new(),
        }
    }

    /// Whether `words` are one of its names.
    pub fn is_written(&self, world: &World, words: &str) -> bool {
        self.names(world).iter().any(|name| name == words)
    }

    pub fn has_own_name(&self, world: &World) -> bool {
        match *self {
            Self::Thing(thing) => {
                world.get::<Stack>(thing).is_none() && !internal::own_names(world, thing).is_empty()
            }
            Self::Way(_) | Self::Words(_) => true,
            Self::Some(..) | Self::List(_) => false,
        }
    }

    pub fn names(&self, world: &World) -> Vec<String> {
        match self {
            &Self::Thing(thing) if self.has_own_name(world) => internal::own_names(world, thing),
            &Self::Thing(thing) => internal::shared_names(world, thing),
            &Self::Some(pile, count) => {
                let names = internal::shared_names(world, pile).into_iter();
                names.map(|name| format!("{count} {name}")).collect()
            }
            Self::Way(way) => vec![internal::way(world, way)],
            Self::Words(words) => vec![words.clone()],
            Self::List(members) => {
                // Of shared names the last is the id, which is the most likely to pick the thing out.
                let name = |it: &Self| match it.has_own_name(world) {
                    true => it.names(world).into_iter().next(),
                    false => it.names(world).pop(),
                };
                vec![
                    members
                        .iter()
                        .filter_map(name)
                        .collect::<Vec<_>>()
                        .join(", "),
                ]
            }
        }
    }

    /// Whether the parser has understood it.
    pub fn is(&self, object: &Object) -> bool {
        match self {
            Self::Thing(thing) => object.thing() == Some(*thing),
            Self::Way(way) => matches!(object, Object::Direction(it) if it == way),
            _ => true,
        }
    }
}
