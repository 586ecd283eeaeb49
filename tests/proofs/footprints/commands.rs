//! Typed commands, and the footprints that they get from their verbs.

use bevy::prelude::*;
use bevy_wayfarer::{
    core::footprint::{Aspect, Effect, Footprint, Subject},
    prelude::*,
    world::{Object, internal},
};

use super::{
    fixture::{CHARACTER, DIRECTIONS, ITEMS},
    parts::owner,
};
use crate::{
    generator::dice::Dice,
    words::{OTHER, THING, WORDS},
};

#[derive(Clone)]
pub struct Typed {
    pub verb: internal::VerbInfo,
    pub text: String,
    /// The ids of its `{thing}` and `{other}`.
    pub nouns: [Option<Id>; 2],
}

impl Typed {
    /// Any command, mostly about what is in reach.
    pub fn draw(world: &World, dice: &Dice) -> Self {
        Self::draw_for(&dice.pick(&WORDS.verbs).id, world, dice)
    }

    pub fn draw_for(verb: &str, world: &World, dice: &Dice) -> Self {
        let verb = WORDS.verbs.iter().find(|it| it.id == verb).unwrap();
        let spelling = dice.pick([&verb.english[0], dice.pick(&verb.english)]);
        let thing = || {
            let near = dice
                .any(rules::in_reach(world))
                .filter(|_| dice.percent(90));
            near.map_or_else(|| dice.pick(ITEMS).into(), |it| owner(world, it).clone())
        };
        let noun = if info(world, &verb.id).takes_ways && dice.percent(60) {
            dice.pick(DIRECTIONS).into()
        } else {
            thing()
        };
        Self::new(world, &verb.id, spelling, [noun, thing()])
    }

    fn new(world: &World, verb: &str, spelling: &str, [noun, other]: [Id; 2]) -> Self {
        Self {
            verb: info(world, verb),
            text: spelling.replace(THING, &noun).replace(OTHER, &other),
            nouns: [(THING, noun), (OTHER, other)]
                .map(|(slot, id)| spelling.contains(slot).then_some(id)),
        }
    }

    pub fn wait(world: &World) -> Self {
        Self::new(world, "wait", "wait", default())
    }

    /// The same command without its second noun, if it has one that may be left out.
    pub fn shortened(&self, world: &World) -> Option<Self> {
        let nouns = [self.nouns[0].clone()?, self.nouns[1].clone()?];
        let verb = WORDS.verbs.iter().find(|it| self.verb.id == *it.id)?;
        let spelling = verb.english.iter().find(|it| !it.contains(OTHER))?;
        Some(Self::new(world, &verb.id, spelling, nouns))
    }

    /// What its nouns mean now, or `None` if one could mean several piles.
    pub fn objects(&self, world: &World) -> Option<[Object; 2]> {
        let object = |noun: &Option<Id>| {
            let Some(id) = noun else {
                return Some(Object::Nothing);
            };
            let mut things = rules::in_reach(world);
            things.retain(|&it| owner(world, it) == id);
            match things[..] {
                [] if rules::is_direction(world, id) => Some(Object::Direction(id.clone())),
                [] => Some(Object::Words(id.to_string())),
                [thing] => Some(Object::Thing(thing)),
                _ => None,
            }
        };
        Some([object(&self.nouns[0])?, object(&self.nouns[1])?])
    }

    /// What a command adds to its verb's footprint: its turn, and the part that maps play in it.
    pub fn overhead(&self, world: &World) -> Footprint {
        use Aspect::*;
        let verb = &self.verb.footprint;
        let mut footprint = Footprint::new()
            .does(Effect::PassesTurn)
            .reads(Controls)
            .reads(Outcome);
        if verb.may_write(Room) {
            footprint = footprint
                .reads(Doors)
                .reads(Habit.of("player"))
                // It decides on which side of a door the player arrives.
                .reads(Facing.of("player"))
                .reads(Place.of(CHARACTER));
        }
        if world.resource::<Board>().map().is_none() {
            return footprint;
        }
        // Monsters appear on free tiles, and fight from the next one.
        let obstacles = [Presence, Position, Habit, Terrain, Doors];
        let monsters = verb.parts_written().filter(|it| it.aspect == Monster);
        footprint = (footprint.with_each(obstacles, Footprint::reads))
            .with_each(monsters, |all, it| all.writes(Presence.of(it.subject)));
        if self.nouns[0].is_none() && !verb.may_write(Room) {
            return footprint;
        }
        // The player first walks to the nouns, by steps that depend on speed if one of them is moving.
        (footprint.reads(Facing.of("player")).reads(Speed))
            .reads(Place.of(Subject::Thing))
            .reads(Place.of(Subject::Other))
            .writes(Position.of("player"))
            .writes(Facing.of("player"))
            .writes(Facing.of(Subject::Thing))
    }
}

fn info(world: &World, verb: &str) -> internal::VerbInfo {
    let mut verbs = internal::verbs(world).into_iter();
    verbs.find(|it| it.id == verb).unwrap()
}
