//! What can be true in a relaxed game.

use std::hash::{Hash, Hasher};

use bevy::prelude::*;
use wayfarer_core::{
    Id, Value,
    footprint::{Aspect, StatePart, Test},
    internal::FootprintInternals,
};
use wayfarer_events::{EventEngine, Variables, internal::EventMarks, summary::LineSummary};
use wayfarer_world::{Closed, Dark, Item, Shining, Stack, internal, rules};

use crate::solve::relevance::place;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Won,
    In(Entity),
    /// The player is in another room than this.
    Outside(Entity),
    /// The thing is directly in this room, holder or storage. For the player, it may be in a bag.
    At(Entity, Entity),
    NotAt(Entity, Entity),
    /// The player has the thing, and is in this room.
    Brought(Entity, Entity),
    InReach(Entity),
    /// Of a door or container.
    Open(Entity),
    Revealed(Entity),
    Shining(Entity),
    Worn(Entity),
    Lit(Entity),
    Variable(Question),
    /// The event at this position is not `once`, or has yet to run.
    Fresh(usize),
    /// It is running or about to, so nothing is known of which tests it has passed.
    UnderWay(usize),
    Called(usize),
    /// Its own conditions have been passed.
    Started(usize),
    /// The line at this position of that event runs.
    Runs(usize, usize),
    /// One of its conditions fails, so it lets a command by.
    LetsBy(usize),
    /// A condition probably needs this fact. A detour gives it too, so a wrong guess proves nothing.
    Guessed(Box<Fact>),
}

/// A test of a variable, with the answer that is wanted.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Question {
    pub name: Id,
    pub test: Test,
    pub answer: bool,
}

// No number of a script is NaN.
impl Eq for Question {}

impl Hash for Question {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.answer).hash(state);
    }
}

impl Question {
    /// Whether a variable with this value may give the answer. An error counts as either.
    pub fn accepts(&self, value: Option<&Value>) -> bool {
        let answer = match (&self.test, value) {
            (Test::IsTrue(_), _) => Some(value.is_some_and(|it| *it != Value::Bool(false))),
            (Test::OneOf(_, all), Some(value)) => Some(all.iter().any(|it| it.same_as(value))),
            (Test::OneOf(_, all), None) => {
                (!all.iter().any(|it| it.as_f64() == Some(0.0))).then_some(false)
            }
            (Test::Compares(_, cmp, bound), _) => {
                let order = value.unwrap_or(&Value::Int(0)).order(bound);
                order.map(|it| cmp.accepts(it))
            }
            _ => None,
        };
        answer.is_none_or(|it| it == self.answer)
    }
}

/// A state, with what most facts ask of it.
pub(super) struct Situation<'a> {
    world: &'a World,
    room: Option<Entity>,
    player: Entity,
}

impl<'a> Situation<'a> {
    pub fn of(world: &'a World) -> Self {
        Self {
            world,
            room: rules::player_room(world).or_else(|| rules::start_room(world)),
            player: rules::player(world),
        }
    }
}

impl Fact {
    /// The fact that a test gives this answer, if the relaxed game has one for it.
    pub fn of_test(world: &World, test: &Test, answer: bool) -> Option<Self> {
        let item = |id| rules::thing(world, id).filter(|&it| is_single_item(world, it));
        let at = if answer { Self::At } else { Self::NotAt };
        let name = match test {
            Test::InRoom(room) => {
                return rules::room(world, room).map(if answer { Self::In } else { Self::Outside });
            }
            Test::HasItem(id) => return Some(at(item(id)?, rules::player(world))),
            // What is in a bag is not directly on the player.
            Test::ItemAt(_, holder) if *holder == "player" && !answer => return None,
            Test::ItemAt(id, holder) => return Some(at(item(id)?, place(world, holder)?)),
            Test::IsTrue(name) | Test::OneOf(name, _) => name,
            Test::Compares(part, ..) if part.aspect == Aspect::Variable => part.subject.id()?,
            _ => return None,
        };
        let (name, test) = (name.clone(), test.clone());
        // The engine's own variables, such as locals, start with a brace.
        (!name.starts_with('{')).then_some(Self::Variable(Question { name, test, answer }))
    }

    /// What a condition without an exact test probably asks, to judge by what it reads.
    pub fn guesses(world: &World, condition: &LineSummary) -> Vec<Self> {
        let footprint = &condition.footprint;
        let guess = |part: &StatePart| {
            let thing = rules::thing(world, part.subject.id()?)?;
            Some(match part.aspect {
                Aspect::Worn => Self::Worn(thing),
                Aspect::Open => Self::Open(thing),
                Aspect::Place if footprint.may_read(Aspect::Room) => Self::InReach(thing),
                _ => return None,
            })
        };
        let parts = footprint.plain_reads().filter(|_| !condition.negated);
        parts.filter_map(guess).collect()
    }

    /// The room that these facts have the player in.
    pub fn room_among(facts: &[Self]) -> Option<Entity> {
        facts.iter().find_map(|fact| match *fact {
            Self::In(room) => Some(room),
            _ => None,
        })
    }

    /// Whether it is true in this state, or may be.
    pub fn may_hold(
        &self,
        &Situation {
            world,
            room: here,
            player,
        }: &Situation<'_>,
    ) -> bool {
        let is_at = |thing, holder| match holder == player {
            true => internal::is_carried(world, thing),
            false => rules::location(world, thing) == Some(holder),
        };
        let engine = || world.resource::<EventEngine>();
        match *self {
            Self::In(room) => here == Some(room),
            Self::Outside(room) => here != Some(room),
            Self::At(thing, holder) => is_at(thing, holder),
            Self::NotAt(thing, holder) => !is_at(thing, holder),
            Self::Brought(thing, room) => here == Some(room) && is_at(thing, player),
            Self::Open(entity) => world.get::<Closed>(entity).is_none(),
            Self::Revealed(room) => internal::is_revealed(world, room),
            Self::Shining(thing) => world.get::<Shining>(thing).is_some(),
            Self::Worn(thing) => rules::is_worn(world, thing),
            Self::Lit(room) => world.get::<Dark>(room).is_none(),
            Self::Variable(ref it) => it.accepts(world.resource::<Variables>().get(&it.name)),
            // The game's own code may have loaded other events.
            Self::Fresh(event) | Self::UnderWay(event)
                if event >= engine().summary().events.len() =>
            {
                true
            }
            Self::Fresh(event) => !EventMarks::of(world, event).is_done(),
            Self::UnderWay(event) => engine().is_pending(&engine().summary().events[event].key),
            Self::Won
            | Self::Guessed(_)
            | Self::InReach(_)
            | Self::Called(_)
            | Self::Started(_)
            | Self::Runs(..)
            | Self::LetsBy(_) => false,
        }
    }
}

/// Whether it is an item, and no pile.
pub(super) fn is_single_item(world: &World, thing: Entity) -> bool {
    world.get::<Item>(thing).is_some() && world.get::<Stack>(thing).is_none()
}
