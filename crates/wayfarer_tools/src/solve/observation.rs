//! What a report needs to know of a move, besides where it led.

use bevy::{ecs::message::MessageCursor, prelude::*};
use wayfarer_core::{CurrentRoom, Id, Severity};
use wayfarer_events::{EventCalled, EventKey, EventStarted, ScriptProblem};
use wayfarer_world::{
    Door, DoorOf, Stack,
    happenings::{Entered, GameEnded, OpenChanged, ThingMoved},
    rules,
};

use super::relevance::id_of;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Observation {
    Room(Id),
    /// It came within reach.
    Thing(Id),
    Event(EventKey),
    /// The door of this room in this direction.
    Opened(Id, Id),
    /// The player tried in vain to open it.
    Shut(Id, Id),
    /// With these words, or if there were none, in this room.
    Lost(String),
    /// A script failed.
    Fault(String),
    /// Why the search cannot be sure of what came of the move.
    Doubt(String),
    /// A doubt, that the move changed something which no restore puts back.
    Unsaved(String),
    /// A doubt, that a word was reached which this program lacks.
    StandIn(String),
    /// The game's own code has read the turn, which the search forgets.
    TurnRead,
}

impl Observation {
    /// Why the search cannot be sure, if this is a reason.
    pub fn doubt(&self) -> Option<&str> {
        match self {
            Self::Doubt(reason) | Self::Unsaved(reason) | Self::StandIn(reason) => Some(reason),
            Self::TurnRead => Some("the game's own code reads the turn"),
            _ => None,
        }
    }

    /// Whether a report may give a play that shows it.
    pub fn gets_play(&self) -> bool {
        matches!(self, Self::Shut(..) | Self::Lost(_) | Self::Fault(_))
    }

    pub fn of_thing(world: &World, thing: Entity) -> Option<Self> {
        let thing = world.get::<Stack>(thing).map_or(thing, |pile| pile.of);
        id_of(world, thing).cloned().map(Self::Thing)
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    entered: MessageCursor<Entered>,
    moved: MessageCursor<ThingMoved>,
    opened: MessageCursor<OpenChanged>,
    ended: MessageCursor<GameEnded>,
    started: MessageCursor<EventStarted>,
    called: MessageCursor<EventCalled>,
    problems: MessageCursor<ScriptProblem>,
}

impl Recorder {
    /// Skips all that has been announced so far.
    pub fn skip(&mut self, world: &World) {
        self.entered.clear(world.resource());
        self.moved.clear(world.resource());
        self.opened.clear(world.resource());
        self.ended.clear(world.resource());
        self.started.clear(world.resource());
        self.called.clear(world.resource());
        self.problems.clear(world.resource());
    }

    /// Adds what has been announced since the last call, each once.
    pub fn observe(&mut self, world: &World, observations: &mut Vec<Observation>) {
        let mut see = |new: Option<Observation>| {
            observations.extend(new.filter(|it| !observations.contains(it)))
        };
        for Entered { room, .. } in self.entered.read(world.resource()) {
            see(id_of(world, *room).cloned().map(Observation::Room));
        }
        for moved in self.moved.read(world.resource()) {
            // It may be gone again before the game is at rest.
            see(Observation::of_thing(world, moved.thing)
                .filter(|_| moved.to == rules::player(world)));
        }
        for change in self.opened.read(world.resource()).filter(|it| it.open) {
            let door = world
                .get::<Door>(change.entity)
                .zip(world.get::<DoorOf>(change.entity));
            see(door.and_then(|(door, room)| {
                Some(Observation::Opened(
                    id_of(world, **room)?.clone(),
                    door.direction().clone(),
                ))
            }));
        }
        for ended in self.ended.read(world.resource()) {
            see((ended.outcome == wayfarer_world::Outcome::Lost)
                .then(|| Observation::Lost(how_it_ended(world, ended))));
        }
        for started in self.started.read(world.resource()) {
            see(Some(Observation::Event(started.event.clone())));
        }
        for called in self.called.read(world.resource()) {
            see(Some(Observation::Event(called.event.clone())));
        }
        for ScriptProblem(problem) in self.problems.read(world.resource()) {
            let (file, line) = (
                problem.place.file().unwrap_or_default(),
                problem.place.line(),
            );
            let text = format!("{file}:{line}: {}", problem.message);
            see(match problem.severity {
                Severity::Error => Some(Observation::Fault(text)),
                _ => (problem.code == "external-missing").then(|| {
                    Observation::StandIn(format!("{text}, which may not be what the real one does"))
                }),
            });
        }
    }
}

fn how_it_ended(world: &World, ended: &GameEnded) -> String {
    match world.resource::<CurrentRoom>().id() {
        Some(room) if ended.text.is_empty() => format!("in `{room}`"),
        _ => ended.text.clone(),
    }
}
