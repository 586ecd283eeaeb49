use std::{cell::LazyCell, cmp::Ordering, collections::BTreeMap, iter, mem, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    CurrentRoom, Diagnostic, Diagnostics, Directory, FilePlace, Id,
    save::{Patch, Relevance, SaveError, SavedPart},
};

use super::*;
use crate::{
    parser::Conversation,
    rules::{self, SinceLastTurn},
};

/// The world's share of a snapshot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedWorld {
    progress: Progress,
    #[serde(skip_serializing_if = "is_default")]
    parser: Conversation,
    #[serde(skip_serializing_if = "is_default")]
    since_last_turn: Duration,
}

impl SavedWorld {
    /// Its key in a save file.
    pub const NAME: &str = "wayfarer.world";

    /// Whether the game had been won or lost.
    pub fn is_finished(&self) -> bool {
        self.progress.ending.is_some()
    }

    pub(crate) fn of(world: &World) -> Self {
        Self {
            progress: world.resource::<Progress>().clone(),
            parser: world.resource::<Conversation>().clone(),
            since_last_turn: world.resource::<SinceLastTurn>().0,
        }
    }
}

impl SavedPart for SavedWorld {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self::of(world))
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let migrated = origins::migrate(world, &self.progress, warnings);
        let saved = migrated.as_ref().unwrap_or(&self.progress);
        let mut progress = world.resource_mut::<Progress>();
        (progress.turn, progress.daytime) = (saved.turn, saved.daytime);
        progress.clock_shift = saved.clock_shift;
        progress.score = saved.score;
        progress.ending = saved.ending;
        progress.light_changed = saved.light_changed;
        progress.previous_room.clone_from(&saved.previous_room);
        world.resource_mut::<SinceLastTurn>().0 = self.since_last_turn;
        rules::update_daytime(world);
        self.parser.restore(world);

        let mut restorer = Restorer { world, warnings };
        restorer.player();
        restorer.rooms(saved);
        restorer.things(saved);
        restorer.places(saved);
    }

    fn same_progress(&self, other: &Self) -> bool {
        self.progress == other.progress && self.parser.held == other.parser.held
    }

    fn into_patch(mut self, later: &Self) -> Patch<Self> {
        let (earlier, later) = (&mut self.progress, &later.progress);
        let rooms = Patch::of_map(mem::take(&mut earlier.rooms), &later.rooms, Patch::whole);
        let things = Patch::of_map(mem::take(&mut earlier.things), &later.things, Patch::whole);
        let arrivals = Patch::of_map(
            mem::take(&mut earlier.arrivals),
            &later.arrivals,
            |earlier, later| Patch::of_list(earlier, later, Patch::whole),
        );
        Patch::new(|later: Self| {
            self.progress.rooms = rooms.apply(later.progress.rooms);
            self.progress.things = things.apply(later.progress.things);
            self.progress.arrivals = arrivals.apply(later.progress.arrivals);
            self
        })
    }

    fn reduce(world: &mut World, relevance: &dyn Relevance) {
        reduce::reduce(world, relevance);
    }
}

/// The ledger in the world is always valid, so only the entries that differ from it are checked.
struct Restorer<'a> {
    world: &'a mut World,
    warnings: &'a mut Diagnostics,
}

impl Restorer<'_> {
    fn player(&mut self) {
        let Some(id) = self.world.resource::<CurrentRoom>().id() else {
            return;
        };
        // Without a world, the program keeps the room itself.
        if rules::player_room(self.world).is_some() || rules::start_room(self.world).is_none() {
            return;
        }
        self.warn(format!(
            "the game no longer has the room `{id}`, so the player is back at the start"
        ));
        let start = rules::start_room(self.world).and_then(|room| id_of(self.world, room).cloned());
        if let Some(start) = start {
            self.world.resource_mut::<CurrentRoom>().enter(start);
        }
    }

    fn rooms(&mut self, saved: &Progress) {
        let mut opened = Vec::new();
        for id in differing(&self.world.resource::<Progress>().rooms, &saved.rooms) {
            let Some(room) = rules::room(self.world, &id) else {
                self.world.resource_mut::<Progress>().rooms.remove(&id);
                self.warn(format!("the game no longer has the room `{id}`"));
                continue;
            };
            let mut changes = saved.rooms.get(&id).cloned().unwrap_or_default();
            changes.closed.retain(|direction, closed| {
                let door = rules::door(self.world, room, direction);
                opened.extend(door.filter(|_| !*closed));
                if door.is_none() {
                    self.warn(format!("`{id}` no longer has a door `{direction}`"));
                }
                door.is_some()
            });
            change_room(self.world, room, |current| *current = changes);
        }
        // An edit may have made the door two-way since, and the player may be behind it.
        for door in opened {
            rules::open_other_side(self.world, door);
        }
    }

    fn things(&mut self, saved: &Progress) {
        for id in differing(&self.world.resource::<Progress>().things, &saved.things) {
            match self.thing(&id) {
                Some(thing) => {
                    let changes = saved.things.get(&id).cloned().unwrap_or_default();
                    change_thing(self.world, thing, |current| *current = changes);
                }
                None => _ = self.world.resource_mut::<Progress>().things.remove(&id),
            }
        }
    }

    fn places(&mut self, saved: &Progress) {
        let holders = differing(&self.world.resource::<Progress>().arrivals, &saved.arrivals);
        let mut moved = Vec::new();
        let mut arriving = Vec::new();
        for key in holders {
            let wanted = saved.arrivals.get(&key).map_or(&[][..], Vec::as_slice);
            let arrivals = &mut self.world.resource_mut::<Progress>().into_inner().arrivals;
            let mut present = arrivals.remove(&key).unwrap_or_default();
            let common = iter::zip(&present, wanted).take_while(|(a, b)| a == b);
            let kept = common.count();
            let leaving = present.split_off(kept);
            if kept > 0 {
                arrivals.insert(key.clone(), present);
            }
            let things = leaving.iter().filter_map(|id| rules::thing(self.world, id));
            moved.extend(things);
            arriving.push((key, &wanted[kept..]));
        }
        // All go offstage first, so that every holder's contents agree with the ledger again.
        for &thing in &moved {
            self.world.entity_mut(thing).remove::<Inside>();
        }
        for &thing in &moved {
            send_home(self.world, thing);
        }
        let holders = LazyCell::new(|| saved.holders());
        for (key, ids) in arriving {
            for id in ids {
                if let Some(thing) = self.thing(id)
                    && let Some(holder) = (self.holder(&key, thing))
                        .or_else(|| self.other_holder(&key, thing, &holders))
                {
                    relocate(self.world, thing, holder);
                    moved.push(thing);
                }
            }
        }
        for thing in moved {
            self.settle(thing);
        }
    }

    /// `None` if it cannot hold the thing; `Some(None)` for the storage.
    fn holder(&self, key: &Holder, thing: Entity) -> Option<Option<Entity>> {
        let holder = self.world.resource::<Directory>().get(key.0, &key.1)?;
        (holder != thing && rules::can_hold(self.world, holder, thing))
            .then(|| Some(holder).filter(|&it| self.world.get::<Storage>(it).is_none()))
    }

    /// A place for a thing whose holder has gone: where that holder had been put, else where the
    /// thing starts (`None`), else beside the player.
    fn other_holder(
        &mut self,
        gone: &Holder,
        thing: Entity,
        holders: &BTreeMap<&Id, &Holder>,
    ) -> Option<Option<Entity>> {
        let outer = |(kind, id): &&Holder| holders.get(id).copied().filter(|_| *kind != Kind::Room);
        // A save that was edited by hand can have a thing inside itself.
        let mut outwards = iter::successors(Some(gone), outer).take(holders.len() + 1);
        let has_home = home_of(self.world, thing)?.is_some();
        let (holder, place) = match outwards.find_map(|key| Some((key, self.holder(key, thing)?))) {
            Some(((_, id), holder)) => (Some(holder), format!("now in `{id}`")),
            None if has_home || rules::monster_alive(self.world, thing) => {
                (None, "back where it starts".into())
            }
            None => {
                let room = rules::player_room(self.world);
                (Some(room), "now beside the player".into())
            }
        };
        let (id, gone) = (id_of(self.world, thing)?, &gone.1);
        self.warn(format!(
            "`{id}` can no longer be in `{gone}`, and is {place}"
        ));
        holder
    }

    fn settle(&mut self, thing: Entity) {
        // Saved places and edited definitions can each be sound, and still close a loop together.
        if rules::is_inside(self.world, thing, thing) {
            let name = rules::label(self.world, thing);
            self.warn(format!(
                "`{name}` would be inside itself, and is now beside the player"
            ));
            relocate(self.world, thing, rules::player_room(self.world));
        }
        let changes = thing_changes(self.world, thing)
            .cloned()
            .unwrap_or_default();
        mirror_thing(self.world, thing, &changes);
    }

    fn thing(&mut self, id: &Id) -> Option<Entity> {
        let thing = rules::thing(self.world, id).or_else(|| rules::spare_pile(self.world, id));
        if thing.is_none() {
            self.warn(format!("the game no longer has `{id}`"));
        }
        thing
    }

    fn warn(&mut self, message: String) {
        if self.warnings.iter().all(|known| known.message != message) {
            let warning = Diagnostic::warning("dropped-from-save", FilePlace::default(), message);
            self.warnings.push(warning);
        }
    }
}

/// The keys that only one map has, or whose values differ.
fn differing<K: Clone + Ord, V: PartialEq>(a: &BTreeMap<K, V>, b: &BTreeMap<K, V>) -> Vec<K> {
    let (mut a, mut b) = (a.iter().peekable(), b.iter().peekable());
    let mut keys = Vec::new();
    loop {
        let order = match (a.peek(), b.peek()) {
            (None, None) => return keys,
            (Some(left), Some(right)) if left.0 == right.0 => Ordering::Equal,
            (Some(left), Some(right)) => left.0.cmp(right.0),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        let (left, right) = (a.next_if(|_| order.is_le()), b.next_if(|_| order.is_ge()));
        if left.map(|entry| entry.1) != right.map(|entry| entry.1) {
            keys.extend(left.or(right).map(|entry| entry.0.clone()));
        }
    }
}
