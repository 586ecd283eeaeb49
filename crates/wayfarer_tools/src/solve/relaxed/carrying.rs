//! What it takes to bring a thing to where it is needed.
//!
//! Were "has the ox" and "is at the barn" two facts, each made once, no plan would count the way
//! between them, nor notice that the ox cannot cross the bridge.

use wayfarer_world::{Room, rules};

use super::*;
use crate::solve::relevance::all;

/// A way from one room to another.
pub(super) struct Passage {
    /// `None` for any room.
    pub from: Option<Entity>,
    pub to: Entity,
    pub needs: Vec<Fact>,
    /// The things that the player cannot have with them.
    pub bars: Vec<Entity>,
}

impl Builder<'_> {
    pub(super) fn add_carrying(&mut self) {
        let (world, player) = (self.world, rules::player(self.world));
        let things = self.relaxed.facts.iter().filter_map(|fact| match *fact {
            Fact::Brought(thing, _) => Some(thing),
            _ => None,
        });
        let (things, passages) = (
            IndexSet::<Entity>::from_iter(things),
            std::mem::take(&mut self.passages),
        );
        for thing in things {
            let held = Fact::At(thing, player);
            for (room, _) in all::<Room>(world) {
                let gives = [Fact::Brought(thing, room)];
                self.push(DETOUR, [held.clone(), Fact::In(room)], gives.clone());
                for &holder in [room].iter().chain(&self.fixed_holders(room)) {
                    self.push(
                        0,
                        [held.clone(), Fact::In(room), Fact::At(thing, holder)],
                        gives.clone(),
                    );
                }
            }
            for Passage {
                from, to, needs, ..
            } in passages.iter().filter(|it| !it.bars.contains(&thing))
            {
                let had = from.map_or(held.clone(), |from| Fact::Brought(thing, from));
                self.push(
                    1,
                    needs.iter().cloned().chain([had]),
                    [Fact::Brought(thing, *to)],
                );
            }
        }
    }

    fn fixed_holders(&self, room: Entity) -> Vec<Entity> {
        let things = rules::contents(self.world, room).iter().copied();
        let holds = |it| {
            self.world
                .get::<wayfarer_world::Item>(it)
                .is_some_and(|it| it.holds_things())
        };
        things
            .filter(|&it| holds(it) && !self.relevance.mobile.contains(&it))
            .collect()
    }
}
