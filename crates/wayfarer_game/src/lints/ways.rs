//! `unreachable-room` and `no-key`.

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{Diagnostic, FilePlace, Id, footprint::Aspect};
use wayfarer_events::summary::{LineSummary, Mention, Origin};
use wayfarer_world::{RoomDef, internal::other_side};

use super::{Report, Survey, facts::Facts, is_opaque, some_of, whereabouts::Rooms};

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
    // Each step takes the faults of those before it to be mended, so that none gives two warnings.
    ways.check_rooms(report);
    ways.check_keys(report);
    ways.check_order(report);
}

impl<'a> Ways<'a> {
    fn add_scripts(&mut self) {
        let game = self.game;
        for (mention, rooms) in game.mentions() {
            match mention {
                Mention::Teleports(to, _) => self.script(rooms, None, Fact::In(to)),
                Mention::Reveals(room) => self.script(rooms, None, Fact::Revealed(room)),
                Mention::Opens(id, way) => self.script(rooms, None, Fact::Open(id, way.as_ref())),
                Mention::Moves(item, Some(to)) if *to != "player" => {
                    self.script(rooms, Some(to), Fact::Near(item));
                }
                Mention::Moves(item, _) => self.script(rooms, None, Fact::Holds(item)),
                _ => {}
            }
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
                (facts.into_iter()).for_each(|fact| self.script(rooms, None, fact));
            }
        }
    }

    /// A line in one of `rooms` brings `fact` about, if the player can get at `holder` too.
    fn script(&mut self, rooms: &Rooms<'a>, holder: Option<&'a Id>, fact: Fact<'a>) {
        let needs = holder.map(|it| self.to_reach_into(it)).unwrap_or_default();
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
        for lock in &self.locks {
            if let Some(code) = lock.code {
                self.facts.rule([Fact::HasKey(code)], lock.open());
            }
        }
    }

    /// What could be brought about if no lock stood in the way.
    fn unlocked(&self) -> Facts<Fact<'a>> {
        let mut facts = self.facts.clone();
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
            let mut names = keys.into_iter().flatten().chain([&lock.owner]);
            if !names.any(|name| self.game.doubts.cover(name)) {
                report.push(warning);
            }
        }
    }

    /// Finds the locks whose keys are locked away behind them.
    fn check_order(&self, report: &mut Report<'_>) {
        for lock in &self.locks {
            if lock.is_closed
                && self.facts.holds(lock.met())
                && !self.facts.holds(lock.open())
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
