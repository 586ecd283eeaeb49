//! Which parts a footprint covers in one state, as the documentation of each [`Aspect`] has it.

use bevy::prelude::*;
use bevy_wayfarer::{
    core::footprint::{Aspect, Footprint, StatePart, Subject},
    game::internal::is_solid,
    prelude::*,
    world::{Shining, internal::id_of},
};

use super::parts::{Key, owner};

/// What a character that appears on the map brings with it.
const FIGURE: [Aspect; 5] = [
    Aspect::Position,
    Aspect::Facing,
    Aspect::Habit,
    Aspect::Speed,
    Aspect::Sprite,
];

pub struct Scope {
    reads: Vec<StatePart>,
    writes: Vec<StatePart>,
}

impl Scope {
    /// `nouns` are those of a typed command.
    pub fn new(footprint: &Footprint, nouns: &[Option<Id>; 2], world: &World) -> Self {
        let resolve = |part: StatePart| {
            let id = match &part.subject {
                Subject::Here => world.resource::<CurrentRoom>().id(),
                Subject::Thing => nouns[0].as_ref(),
                Subject::Other => nouns[1].as_ref(),
                _ => return Some(part),
            };
            Some(part.aspect.of(id?))
        };
        let mut scope = Self {
            reads: footprint.parts_read().filter_map(resolve).collect(),
            writes: footprint.parts_written().filter_map(resolve).collect(),
        };
        scope.add_sources_of_light(world);
        scope.add_solid_things(world);
        scope.add_holders(world);
        scope.add_places_of_monsters(world);
        scope.add_figures();
        scope
    }

    pub fn reads(&self, key: &Key) -> bool {
        covers(&self.reads, key.0, &key.1)
    }

    pub fn writes(&self, key: &Key) -> bool {
        covers(&self.writes, key.0, &key.1)
    }

    /// Light "follows from the rooms, the time of day and the lights".
    fn add_sources_of_light(&mut self, world: &World) {
        use Aspect::*;
        if !covers(&self.reads, Light, "") {
            return;
        }
        (self.reads).extend([Room, Dark, Daytime, Shining].map(StatePart::from));
        for light in things(world).filter(|&it| world.get::<self::Shining>(it).is_some()) {
            self.reads.push(Place.of(owner(world, light)));
            (self.reads).extend(holders(world, light).map(|it| Open.of(it)));
        }
    }

    /// The "collision" of a map includes the solid things that lie on it. A map that is set up afresh
    /// has them too.
    fn add_solid_things(&mut self, world: &World) {
        if covers(&self.reads, Aspect::Terrain, "") || covers(&self.writes, Aspect::Room, "") {
            let lifeless = things(world).filter(|&it| !rules::monster_alive(world, it));
            let solid =
                lifeless.filter(|&it| world.get::<Character>(it).is_none() && is_solid(world, it));
            (self.reads).extend(solid.map(|it| Aspect::Place.of(owner(world, it))));
        }
    }

    /// A thing's place is "through whatever holds it".
    fn add_holders(&mut self, world: &World) {
        for thing in things(world) {
            if covers(&self.reads, Aspect::Place, owner(world, thing)) {
                (self.reads).extend(holders(world, thing).map(|it| Aspect::Place.of(it)));
            }
        }
    }

    /// A monster's state includes "which room it is in while it lives".
    fn add_places_of_monsters(&mut self, world: &World) {
        for monster in things(world).filter(|&it| rules::monster_alive(world, it)) {
            let id = owner(world, monster);
            for parts in [&mut self.reads, &mut self.writes] {
                if covers(parts, Aspect::Monster, id) {
                    parts.push(Aspect::Place.of(id));
                }
            }
        }
    }

    /// A character "that appears brings its position, sprite and the like".
    fn add_figures(&mut self) {
        let appearing = self
            .writes
            .iter()
            .filter(|it| it.aspect == Aspect::Presence);
        let brought = appearing.flat_map(|it| FIGURE.map(|aspect| aspect.of(it.subject.clone())));
        let brought: Vec<_> = brought.collect();
        self.writes.extend(brought);
    }
}

fn covers(parts: &[StatePart], aspect: Aspect, id: &str) -> bool {
    (parts.iter()).any(|it| it.aspect == aspect && it.subject.may_be(id))
}

fn things(world: &World) -> impl Iterator<Item = Entity> {
    let all = world.resource::<Directory>().iter().map(|(.., it)| it);
    all.filter(|&it| world.get::<Thing>(it).is_some())
}

fn holders(world: &World, thing: Entity) -> impl Iterator<Item = &Id> {
    let holder = move |&it: &Entity| rules::location(world, it);
    std::iter::successors(holder(&thing), holder).filter_map(|it| id_of(world, it))
}
