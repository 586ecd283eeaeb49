//! `unreachable-room` and `no-key`.

mod items;

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{
    Diagnostic, FilePlace, Id,
    footprint::{Aspect, Test},
    internal::FootprintInternals,
};
use wayfarer_events::summary::{LineSummary, Mention, Origin};
use wayfarer_world::{RoomDef, internal::other_side};

use super::{Report, Survey, facts::Facts, is_opaque, some_of, whereabouts::Rooms};
use crate::mentions::TakesAway;

/// Something that the player may be able to bring about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact<'a> {
    In(&'a Id),
    Revealed(&'a Id),
    /// A room's door in a direction, or a container.
    Open(&'a Id, Option<&'a Id>),
    Near(&'a Id),
    Holds(&'a Id),
    HasKey(i64),
    /// A test that the player has this item can pass.
    PassesTest(&'a Id),
}

struct Lock<'a> {
    owner: &'a Id,
    direction: Option<&'a Id>,
    code: Option<i64>,
    is_closed: bool,
    place: FilePlace,
}

impl<'a> Lock<'a> {
    fn open(&self) -> Fact<'a> {
        Fact::Open(self.owner, self.direction)
    }

    /// What has to hold for the player to come up against it.
    fn met(&self) -> Fact<'a> {
        match self.direction {
            Some(_) => Fact::In(self.owner),
            None => Fact::Near(self.owner),
        }
    }

    fn warning(&self, fault: &str) -> Diagnostic {
        let (owner, place) = (self.owner, self.place.clone());
        let message = match self.direction {
            Some(way) => format!("in `{owner}`, the lock of the door `{way}` {fault}"),
            None => format!("the lock of `{owner}` {fault}"),
        };
        Diagnostic::warning("no-key", place, message)
    }
}

struct Ways<'a> {
    game: &'a Survey<'a>,
    facts: Facts<Fact<'a>>,
    locks: Vec<Lock<'a>>,
    /// The items that fit each code.
    keys: HashMap<i64, Vec<&'a Id>>,
    /// All that some script brings about, wherever it is.
    scripted: HashSet<Fact<'a>>,
    /// For each room, another that leads to it, and whether by a door that nothing reveals.
    sources: HashMap<&'a Id, (&'a Id, bool)>,
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let Some(start) = game.start else { return };
    let mut ways = Ways {
        game,
        facts: Facts::default(),
        locks: Vec::new(),
        keys: HashMap::new(),
        scripted: HashSet::new(),
        sources: HashMap::new(),
    };
    ways.facts.assume(Fact::In(start));
    ways.add_scripts();
    ways.add_rooms();
    ways.add_items();
    ways.add_wide_changes();
    // Each step takes the faults of those before it to be mended, so that none gives two warnings.
    ways.check_rooms(report);
    ways.check_keys(report);
    ways.check_order(report);
    ways.check_items(report);
}

impl<'a> Ways<'a> {
    fn add_scripts(&mut self) {
        /// Any more are taken to hold, which keeps the work for each line bounded.
        const MOST_GUARDS: usize = 16;

        let game = self.game;
        for mention in game.script.mentions_outside_events() {
            self.add_mention(mention, &Rooms::Any, Vec::new);
        }
        for (event, line, rooms) in game.lines() {
            if line.mentions().any(|it| it.other::<TakesAway>().is_some()) {
                continue;
            }
            let guards = || {
                let carried = event
                    .guards(line)
                    .take(MOST_GUARDS)
                    .filter_map(|test| match test {
                        Test::HasItem(item) => Some(Fact::PassesTest(item)),
                        _ => None,
                    });
                carried.collect()
            };
            line.mentions()
                .for_each(|it| self.add_mention(it, rooms, guards));
        }
        let defs: HashMap<_, _> = (game.rooms().filter(|(_, def, _)| !def.locked.is_empty()))
            .map(|(id, def, _)| (id, def))
            .collect();
        for (_, line, rooms) in game.lines().filter(|(_, line, _)| may_open_ways(line)) {
            for mention in line.mentions() {
                let facts = match mention {
                    Mention::Room(id) => {
                        let doors = (defs.get(id).into_iter()).flat_map(|&def| {
                            def.locked
                                .iter()
                                .map(move |(way, _)| door_open(id, def, way))
                        });
                        doors.chain([Fact::In(id), Fact::Revealed(id)]).collect()
                    }
                    Mention::Thing(id) => vec![Fact::Holds(id), Fact::Open(id, None)],
                    _ => continue,
                };
                (facts.into_iter()).for_each(|fact| self.script(rooms, Vec::new(), fact));
            }
        }
    }

    fn add_mention(
        &mut self,
        mention: &'a Mention,
        rooms: &Rooms<'a>,
        guards: impl Fn() -> Vec<Fact<'a>>,
    ) {
        match mention {
            Mention::Teleports(to, _) => self.script(rooms, Vec::new(), Fact::In(to)),
            Mention::Reveals(room) => self.script(rooms, Vec::new(), Fact::Revealed(room)),
            Mention::Opens(id, way) => self.script(rooms, Vec::new(), Fact::Open(id, way.as_ref())),
            Mention::Moves(item, Some(to)) if *to != "player" => {
                self.script(
                    rooms,
                    [guards(), self.to_reach_into(to)].concat(),
                    Fact::Near(item),
                );
                self.script(
                    rooms,
                    [guards(), vec![Fact::Holds(to)]].concat(),
                    Fact::Holds(item),
                );
            }
            Mention::Moves(item, _) => self.script(rooms, guards(), Fact::Holds(item)),
            _ => {}
        }
    }

    /// Takes a line whose subject only play can tell to lead to, open or hand over everything.
    fn add_wide_changes(&mut self) {
        let game = self.game;
        let rooms = (game.rooms()).flat_map(|(id, ..)| {
            [
                (Aspect::Room, Fact::In(id)),
                (Aspect::Doors, Fact::Revealed(id)),
            ]
        });
        let items = (game.items()).map(|(id, ..)| (Aspect::Place, Fact::Holds(id)));
        let locks = self.locks.iter().map(|lock| match lock.direction {
            Some(_) => (Aspect::Doors, lock.open()),
            None => (Aspect::Open, lock.open()),
        });
        for (aspect, fact) in rooms.chain(items).chain(locks) {
            if game.may_change_any(aspect) {
                self.scripted.insert(fact);
                self.facts.assume(fact);
            }
        }
    }

    /// A line in one of `rooms` brings `fact` about, once all of `needs` hold.
    fn script(&mut self, rooms: &Rooms<'a>, needs: Vec<Fact<'a>>, fact: Fact<'a>) {
        self.scripted.insert(fact);
        let Some(rooms) = rooms.known() else {
            return self.facts.rule(needs, fact);
        };
        for &room in rooms {
            (self.facts).rule(needs.iter().copied().chain([Fact::In(room)]), fact);
            if let Fact::In(to) = fact {
                self.lead(room, to, false);
            }
        }
    }

    fn to_reach_into(&self, holder: &'a Id) -> Vec<Fact<'a>> {
        match self.game.directory.room(holder) {
            Some(_) => vec![Fact::In(holder)],
            None => vec![Fact::Near(holder), Fact::Open(holder, None)],
        }
    }

    fn lead(&mut self, from: &'a Id, to: &'a Id, is_hidden: bool) {
        if from != to && (is_hidden || !self.sources.contains_key(to)) {
            self.sources.insert(to, (from, is_hidden));
        }
    }

    fn add_rooms(&mut self) {
        let game = self.game;
        for (room, def, node) in game.rooms() {
            let usual = def.doors.iter().map(|door| (door, None));
            let hidden = (def.hidden_doors.iter()).map(|door| (door, Some(Fact::Revealed(room))));
            for ((way, to), revealed) in usual.clone().chain(hidden.clone()) {
                let mut locks = def.locked.iter().filter(|it| it.0 == *way);
                let is_shut = locks.any(|(_, lock)| lock.closed && !lock.keyless);
                let open = is_shut.then(|| door_open(room, def, way));
                let needs = [Some(Fact::In(room)), open, revealed];
                self.facts.rule(needs.into_iter().flatten(), Fact::In(to));
                let stays_hidden = revealed.is_some_and(|it| !self.scripted.contains(&it));
                self.lead(room, to, stays_hidden);
            }
            if !def.hidden_doors.is_empty() && game.doubts.cover(room) {
                self.facts.assume(Fact::Revealed(room));
            }
            let drawn = game.maps.layout(room).into_iter().flat_map(|it| &it.doors);
            for to in drawn.filter_map(|door| door.to.as_ref()) {
                self.facts.rule([Fact::In(room)], Fact::In(to));
                self.lead(room, to, false);
            }
            for (index, (way, lock)) in def.locked.iter().enumerate() {
                if lock.keyless || other_side(def, way).is_some_and(|it| it.has_the_lock) {
                    continue;
                }
                // One without a door has been reported.
                if (usual.clone().chain(hidden.clone())).any(|((door, _), _)| door == way) {
                    let node = node.field("locked").items().nth(index).unwrap_or_default();
                    self.locks.push(Lock {
                        owner: room,
                        direction: Some(way),
                        code: lock.key,
                        is_closed: lock.closed,
                        place: node.field("key").place(),
                    });
                }
            }
        }
    }

    fn add_items(&mut self) {
        let defs: HashMap<_, _> = self.game.items().map(|(id, def, _)| (id, def)).collect();
        for (id, own, node) in self.game.items() {
            let def = (own.stack.as_ref().and_then(|it| defs.get(it))).map_or(own, |def| def);
            match &own.location {
                _ if own.worn => self.facts.assume(Fact::Holds(id)),
                Some(at) if *at == "player" => self.facts.assume(Fact::Holds(id)),
                Some(at) => self.facts.rule(self.to_reach_into(at), Fact::Near(id)),
                None => {}
            }
            if let Some(bag) = own.location.as_ref().filter(|it| defs.contains_key(it)) {
                (self.facts).rule([Fact::Holds(bag), Fact::Open(bag, None)], Fact::Holds(id));
            }
            self.facts.rule([Fact::Holds(id)], Fact::Near(id));
            self.facts.rule([Fact::Holds(id)], Fact::PassesTest(id));
            // The piles of a stack stand for each other.
            for (one, other) in own.stack.iter().flat_map(|it| [(id, it), (it, id)]) {
                self.facts.rule([Fact::Holds(one)], Fact::Holds(other));
                self.facts.rule([Fact::Near(one)], Fact::Near(other));
            }
            if def.takable.unwrap_or(!def.scenery) {
                self.facts.rule([Fact::Near(id)], Fact::Holds(id));
            }
            if let Some(code) = def.key {
                self.facts.rule([Fact::Holds(id)], Fact::HasKey(code));
                self.keys.entry(code).or_default().push(id);
            }
            let is_closed = def.lock.is_some() && def.closed != Some(false);
            if !is_closed {
                self.facts.assume(Fact::Open(id, None));
            }
            self.locks.extend(def.lock.map(|code| Lock {
                owner: id,
                direction: None,
                code: Some(code),
                is_closed,
                place: node.field("lock").place(),
            }));
        }
        // A corpse is not followed.
        for (id, ..) in self.game.entries("monsters", |file| &file.monsters) {
            self.facts.assume(Fact::PassesTest(id));
        }
        for lock in &self.locks {
            if let Some(code) = lock.code {
                self.facts.rule([Fact::HasKey(code)], lock.open());
            }
        }
    }

    /// What could be brought about if every condition could hold.
    fn unguarded(&self) -> Facts<Fact<'a>> {
        let mut facts = self.facts.clone();
        (self.game.items()).for_each(|(id, ..)| facts.assume(Fact::PassesTest(id)));
        facts
    }

    /// What could be brought about if no lock stood in the way either.
    fn unlocked(&self) -> Facts<Fact<'a>> {
        let mut facts = self.unguarded();
        self.locks.iter().for_each(|it| facts.assume(it.open()));
        facts
    }

    fn check_rooms(&mut self, report: &mut Report<'_>) {
        let mut unlocked = self.unlocked();
        let mut lost: Vec<_> = self.game.rooms().collect();
        lost.retain(|(room, ..)| !unlocked.holds(Fact::In(room)));
        for (room, ..) in &lost {
            self.facts.assume(Fact::In(room));
            if self.game.doubts.cover(room) {
                unlocked.assume(Fact::In(room));
            }
        }
        for (room, _, node) in lost {
            if unlocked.holds(Fact::In(room)) {
                continue;
            }
            let message = format!("the room `{room}` cannot be reached");
            let help = match self.sources.get(room) {
                None => "no door or teleport leads to it".into(),
                Some((from, true)) => format!("nothing reveals the hidden door of `{from}`"),
                Some((from, false)) => format!("nor can `{from}`, which leads to it"),
            };
            let warning = Diagnostic::warning("unreachable-room", node.key_place(), message);
            report.push(warning.with_help(help));
        }
    }

    fn check_keys(&mut self, report: &mut Report<'_>) {
        let unlocked = self.unlocked();
        for lock in &self.locks {
            let keys = lock.code.and_then(|code| self.keys.get(&code));
            let warning = match (lock.code, keys) {
                _ if self.scripted.contains(&lock.open()) => continue,
                (None, _) if !lock.is_closed => continue,
                (None, _) => lock.warning("has no key, and no script opens it"),
                (Some(code), None) => (lock.warning("has no key"))
                    .with_help(format!("no item has `key: {code}`, and no script opens it")),
                (Some(code), _) if unlocked.holds(Fact::HasKey(code)) => continue,
                (_, Some(keys)) => (lock.warning("has no key that the player can get")).with_help(
                    format!("{} fits, but is offstage or cannot be taken", some_of(keys)),
                ),
            };
            self.facts.assume(lock.open());
            (keys.into_iter().flatten()).for_each(|key| self.facts.assume(Fact::Holds(key)));
            let mut names = keys.into_iter().flatten().chain([&lock.owner]);
            if !names.any(|name| self.game.doubts.cover(name)) {
                report.push(warning);
            }
        }
    }

    /// Finds the locks whose keys are locked away behind them.
    fn check_order(&self, report: &mut Report<'_>) {
        let facts = self.unguarded();
        for lock in &self.locks {
            if lock.is_closed
                && facts.holds(lock.met())
                && !facts.holds(lock.open())
                && let Some(keys) = lock.code.and_then(|code| self.keys.get(&code))
                && !keys.iter().any(|key| self.game.doubts.cover(key))
            {
                let help = format!("{} fits, but is itself locked away", some_of(keys));
                report.push((lock.warning("has no key that the player can get")).with_help(help));
            }
        }
    }
}

/// That a room's door is open. A two-way door is known by the side on which its lock is given.
fn door_open<'a>(room: &'a Id, def: &'a RoomDef, way: &'a Id) -> Fact<'a> {
    match other_side(def, way).filter(|it| it.has_the_lock) {
        Some(beyond) => Fact::Open(&beyond.room, Some(&beyond.direction)),
        None => Fact::Open(room, Some(way)),
    }
}

/// Whether the line may change rooms, doors or things in ways that no effect of it describes.
fn may_open_ways(line: &LineSummary) -> bool {
    let aspects = [Aspect::Room, Aspect::Doors, Aspect::Place, Aspect::Open];
    let mut written = line.footprint.plain_writes();
    is_opaque(line)
        || (line.origin != Origin::BuiltIn && written.any(|it| aspects.contains(&it.aspect)))
}
