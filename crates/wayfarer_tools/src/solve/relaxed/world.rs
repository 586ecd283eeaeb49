//! The operators for the built-in verbs, and for what follows from where things are.

use bevy::platform::collections::HashMap;
use wayfarer_core::footprint::{Aspect, Effect, Subject};
use wayfarer_world::{Character, Item, Lock, Room, Thing, internal, rules};

use super::{facts::is_single_item, *};
use crate::solve::{
    phrases::wordings_of,
    relevance::{Worth, all},
};

impl Builder<'_> {
    pub(super) fn add_world(&mut self) {
        let world = self.world;
        let rooms: Vec<_> = all::<Room>(world).map(|(it, _)| it).collect();
        let holders: Vec<_> = all::<Item>(world)
            .filter(|it| it.1.holds_things())
            .map(|it| it.0)
            .collect();
        let obstacles = self.events_that_take_things();
        let asked: Vec<_> = self.relaxed.facts.iter().cloned().collect();
        rooms.iter().for_each(|&room| self.add_room(room, &holders));
        let is_talked_to =
            |it| world.get::<Character>(it).is_some() && asked.contains(&Fact::InReach(it));
        for (thing, _) in all::<Thing>(world) {
            if is_talked_to(thing)
                || (is_single_item(world, thing) && self.is_of_use(thing, &asked))
            {
                self.add_thing(thing, &rooms, &holders, obstacles.get(&thing).cloned());
            }
        }
        let player = rules::player(world);
        for fact in asked {
            match fact {
                Fact::Outside(room) => {
                    let others = rooms.iter().filter(|&&it| it != room);
                    others.for_each(|&other| self.add(0, [Fact::In(other)], [fact.clone()]));
                }
                Fact::At(thing, to) if rooms.contains(&to) => {
                    self.add(1, [Fact::At(thing, player), Fact::In(to)], [fact])
                }
                Fact::At(thing, to) if holders.contains(&to) => {
                    let room = rules::location(world, to)
                        .filter(|it| rooms.contains(it) && !self.relevance.mobile.contains(&to));
                    let needs = [Fact::At(thing, player), Fact::InReach(to), Fact::Open(to)];
                    self.add(1, needs.into_iter().chain(room.map(Fact::In)), [fact]);
                }
                Fact::Worn(thing) => self.add(1, [Fact::At(thing, player)], [fact]),
                // It is dropped, or taken from there.
                Fact::NotAt(thing, _) => self.add(1, [Fact::At(thing, player)], [fact]),
                _ => {}
            }
        }
    }

    fn is_of_use(&self, item: Entity, asked: &[Fact]) -> bool {
        self.relevance.worth(self.world, item) != Worth::Idle
            || self.relevance.lights.contains(&item)
            || self
                .world
                .get::<Item>(item)
                .is_some_and(|it| it.key.is_some())
            || (asked.iter())
                .any(|fact| matches!(*fact, Fact::At(it, _) | Fact::NotAt(it, _) | Fact::Brought(it, _) | Fact::InReach(it) | Fact::Worn(it) if it == item))
    }

    /// For each thing, what must be so for no event to take the command that takes it.
    fn events_that_take_things(&mut self) -> HashMap<Entity, Vec<Fact>> {
        let (world, scripts) = (self.world, self.scripts);
        let things: Vec<_> = all::<Item>(world).map(|(it, _)| it).collect();
        let taking = Effect::Moves(Subject::Thing, "player".into());
        let take = scripts.verbs.iter().rfind(|it| {
            it.is_built_in
                && it.footprint.has_effect(&taking)
                && it.footprint.may_read(Aspect::Light)
        });
        let mut obstacles = HashMap::<_, Vec<_>>::new();
        for (at, event) in scripts.summary.events.iter().enumerate() {
            let goes_on = (event.lines.iter().flat_map(|it| it.footprint.effects()))
                .any(|it| *it == Effect::Proceeds);
            let takes = wordings_of(world, event).filter(|it| {
                !goes_on
                    && it
                        .readings
                        .iter()
                        .any(|(verb, _)| take.is_some_and(|take| take.id == *verb))
            });
            for thing in Vec::from_iter(
                takes.flat_map(|it| internal::things_in_words(world, &it.words, &things)),
            ) {
                obstacles
                    .entry(thing)
                    .or_default()
                    .push(self.lets_by(at, event));
            }
        }
        obstacles
    }

    fn add_room(&mut self, room: Entity, holders: &[Entity]) {
        let world = self.world;
        let Some(def) = world.get::<Room>(room) else {
            return;
        };
        for (doors, is_hidden) in [(&def.doors, false), (&def.hidden_doors, true)] {
            for (way, beyond) in doors.iter() {
                let Some((door, beyond)) =
                    rules::door(world, room, way).zip(rules::room(world, beyond))
                else {
                    continue;
                };
                let here: Vec<_> = [Fact::In(room)]
                    .into_iter()
                    .chain(is_hidden.then_some(Fact::Revealed(room)))
                    .collect();
                let needs: Vec<_> = here.iter().cloned().chain([Fact::Open(door)]).collect();
                self.push(1, needs.clone(), [Fact::In(beyond)]);
                self.passages.push(Passage {
                    from: Some(room),
                    to: beyond,
                    needs,
                    bars: Vec::new(),
                });
                let is_keyless = def
                    .locked
                    .iter()
                    .any(|(it, lock)| it == way && lock.keyless);
                self.add_opening(door, &here, !is_keyless);
            }
        }
        if Fact::Lit(room).may_hold(&Situation::of(world)) && !self.scripts.writes(Aspect::Dark) {
            return;
        }
        for &light in &self.relevance.lights {
            // Wherever a holder is, it may come to be here.
            for &holder in [room, rules::player(world)].iter().chain(holders) {
                let is_there = is_single_item(world, light)
                    .then_some([Fact::At(light, holder), Fact::Shining(light)]);
                self.add(0, is_there.into_iter().flatten(), [Fact::Lit(room)]);
            }
        }
    }

    fn add_opening(&mut self, target: Entity, at_hand: &[Fact], needs_key: bool) {
        let world = self.world;
        let sides = || {
            [target]
                .into_iter()
                .chain(internal::far_side(world, target))
                .map(Fact::Open)
        };
        if !needs_key {
            return self.add(1, at_hand.to_vec(), sides());
        }
        let Some(code) = world.get::<Lock>(target).and_then(|it| it.key) else {
            return;
        };
        for (key, _) in all::<Item>(world).filter(|it| it.1.key == Some(code)) {
            let is_held = is_single_item(world, key).then(|| Fact::At(key, rules::player(world)));
            self.add(1, at_hand.iter().cloned().chain(is_held), sides());
        }
    }

    fn add_thing(
        &mut self,
        thing: Entity,
        rooms: &[Entity],
        holders: &[Entity],
        obstacles: Option<Vec<Fact>>,
    ) {
        let world = self.world;
        let (held, in_reach) = (Fact::At(thing, rules::player(world)), Fact::InReach(thing));
        let item = world.get::<Item>(thing);
        for &room in rooms {
            // A `Talk` event may answer in the dark.
            let light = item.map(|_| Fact::Lit(room));
            self.add(
                0,
                [Fact::At(thing, room), Fact::In(room)]
                    .into_iter()
                    .chain(light),
                [in_reach.clone()],
            );
        }
        let Some(item) = item else {
            return;
        };
        for &holder in holders {
            let inside = Fact::At(thing, holder);
            self.add(
                0,
                [inside.clone(), Fact::InReach(holder), Fact::Open(holder)],
                [in_reach.clone()],
            );
            self.add(
                0,
                [inside, Fact::At(holder, rules::player(world))],
                [held.clone()],
            );
        }
        self.add(0, [held.clone()], [in_reach.clone()]);
        if rules::is_takable(world, thing) {
            self.add(
                if obstacles.is_some() { DETOUR } else { 1 },
                [in_reach.clone()],
                [held.clone()],
            );
            if let Some(obstacles) = obstacles {
                self.add(1, obstacles.into_iter().chain([in_reach.clone()]), [held]);
            }
        }
        if item.container {
            self.add_opening(
                thing,
                std::slice::from_ref(&in_reach),
                world.get::<Lock>(thing).is_some(),
            );
        }
        if item.switchable {
            self.add(1, [in_reach], [Fact::Shining(thing)]);
        }
    }
}
