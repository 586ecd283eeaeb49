//! The commands that are worth trying in a state.

mod map;
mod things;

use std::rc::Rc;

use bevy::prelude::*;
use wayfarer_core::{ControlLock, Id};
use wayfarer_events::Dialogue;
use wayfarer_game::search::{exits_on_map, is_about_the_session, tile_of};
use wayfarer_tiles::{Area, Board, Heading, Tile};
use wayfarer_world::{Daytime, Door, Item, Lock, Room, rules, search};

use super::{
    ground::{Ground, Region},
    keys::Keys,
    moves::{Kind, Move},
    relevance::{Relevance, id_of, is_carried},
};

/// What is typed for a phrase's `*`, since no condition can tell what stood there.
const NONSENSE: &str = "zzyzx";

struct Menu<'a> {
    world: &'a World,
    relevance: &'a Relevance,
    keys: Option<&'a mut Keys>,
    region: Option<Rc<Region>>,
    all_sides: bool,
    in_reach: &'a [Entity],
    moves: Vec<Move>,
}

/// What a move is about.
#[derive(Clone, Copy)]
enum Noun<'a> {
    Thing(Entity),
    Some(Entity, u32),
    Way(&'a Id),
    Words(&'a str),
}

pub(super) fn moves(
    world: &World,
    relevance: &Relevance,
    keys: Option<&mut Keys>,
    ground: &mut Ground,
    in_reach: &[Entity],
) -> Vec<Move> {
    let mut menu = Menu {
        world,
        relevance,
        keys,
        region: ground.region(world),
        all_sides: ground.reads_sides(world.resource()),
        in_reach,
        moves: Vec::new(),
    };
    let choices = world.resource::<Dialogue>().choices().len();
    if choices > 0 {
        (1..=choices).for_each(|number| menu.add_line(number.to_string()));
    } else if world.resource::<ControlLock>().is_locked() {
        // It is refused, but a frame passes.
        menu.add("wait", &[], Kind::Plain);
    } else if let Some(room) = rules::player_room(world) {
        search::answers(world)
            .into_iter()
            .for_each(|line| menu.add_line(line));
        if menu.departure(room).is_none() {
            // Of two plays that are as short, the one with the earlier moves is reported.
            menu.doors(room);
            menu.map(ground);
            menu.idling(room);
            menu.phrases(room);
            menu.things();
            menu.own_verbs();
        }
        menu.dusk();
    }
    if relevance.clock.is_counted() && rules::turn(world) > 0 {
        menu.moves.push(Move::of_kind(Kind::Rewind));
    }
    menu.moves
}

impl Menu<'_> {
    /// Having dropped something before a door with no way back, the player drops more in a fixed
    /// order, goes through, or thinks better of it. Anything else could have been done before.
    fn departure(&mut self, room: Entity) -> Option<()> {
        let world = self.world;
        let keys = (self.keys.as_mut()).filter(|_| rules::daytime(world) == Daytime::Day)?;
        let (last, later) = keys.last_dropped(world, room)?;
        let open = rules::exits(world, room).filter(|&(door, _)| rules::is_open(world, door));
        let leaves = |door: &&Door| {
            door.leads_to()
                .is_some_and(|beyond| keys.is_leaving(world, room, beyond))
        };
        for door in open
            .map(|(_, door)| door)
            .filter(leaves)
            .collect::<Vec<_>>()
        {
            self.add("go", &[Noun::Way(door.direction())], Kind::Plain);
        }
        self.add("take", &[Noun::Thing(last)], Kind::Plain);
        for thing in later.into_iter().filter(|&it| is_carried(world, it)) {
            self.part_with(thing, Kind::Futile);
        }
        Some(())
    }

    fn doors(&mut self, room: Entity) {
        let world = self.world;
        let is_fighting = rules::hostiles(world).next().is_some();
        let is_key = |&it: &Entity| world.get::<Item>(it).is_some_and(|item| item.key.is_some());
        for (entity, door) in rules::exits(world, room) {
            let (way, is_open) = (door.direction(), rules::is_open(world, entity));
            let is_drawn = exits_on_map(world).any(|(drawn, _)| drawn == way);
            if (is_open || is_fighting) && !is_drawn {
                let before = self.moves.len();
                self.add("go", &[Noun::Way(way)], Kind::Plain);
                let is_stroll = |&beyond: &Entity| {
                    (self.keys.as_mut()).is_some_and(|keys| keys.is_stroll(world, room, beyond))
                };
                let beyond = door
                    .leads_to()
                    .filter(is_stroll)
                    .and_then(|it| id_of(world, it));
                (self.moves[before..].iter_mut()).for_each(|it| it.strolls_to = beyond.cloned());
            }
            if !is_open {
                let before = self.moves.len();
                self.add("open", &[Noun::Way(way)], Kind::Plain);
                (self.moves[before..].iter_mut()).for_each(|it| it.opens = Some(way.clone()));
            } else if world.get::<Lock>(entity).is_some() && self.in_reach.iter().any(is_key) {
                self.close(Noun::Way(way));
            }
        }
    }

    fn phrases(&mut self, room: Entity) {
        let (world, relevance) = (self.world, self.relevance);
        for phrase in id_of(world, room)
            .into_iter()
            .flat_map(|room| relevance.phrases(room))
        {
            let phrase = phrase.replace([',', '.', ';', '!', '?'], " ");
            let phrase = phrase
                .replace('*', " * ")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            // Whether the command is known, and whether it takes a turn, a condition can tell.
            match phrase.strip_prefix('*') {
                Some("") => ["wait", "listen", "inventory"]
                    .into_iter()
                    .for_each(|verb| self.add(verb, &[], Kind::Plain)),
                Some(rest) => self.add(
                    "examine",
                    &[Noun::Words(&rest.trim().replace('*', NONSENSE))],
                    Kind::Plain,
                ),
                None => {}
            }
            let line = phrase.replace('*', NONSENSE);
            if !is_about_the_session(world, &line) {
                self.add_line(line);
            }
        }
    }

    /// With Rust code of its own, a game may make anything of any command.
    fn own_verbs(&mut self) {
        if !self.relevance.has_own_code {
            return;
        }
        let (world, in_reach) = (self.world, self.in_reach);
        let own = search::own_verbs(world);
        for verb in own
            .iter()
            .map(|(verb, _)| verb.as_str())
            .chain(["examine", "read", "attack"])
        {
            let before = self.moves.len();
            self.add(verb, &[], Kind::Plain);
            for &thing in in_reach
                .iter()
                .filter(|&&it| verb != "attack" || rules::monster_alive(world, it))
            {
                self.add(verb, &[Noun::Thing(thing)], Kind::Plain);
                for &other in in_reach.iter().filter(|&&other| other != thing) {
                    self.add(verb, &[Noun::Thing(thing), Noun::Thing(other)], Kind::Plain);
                }
            }
            let added = self.moves.split_off(before).into_iter();
            self.moves
                .extend(added.filter(|it| !is_about_the_session(world, &it.line)));
        }
    }

    fn idling(&mut self, room: Entity) {
        let (world, relevance) = (self.world, self.relevance);
        if relevance.looks {
            self.add("look", &[], Kind::Plain);
        }
        if relevance.reads_score
            && world
                .get::<Room>(room)
                .is_some_and(|def| !def.hint.is_empty())
        {
            self.add("hint", &[], Kind::Plain);
        }
        let passes_time = relevance.has_own_code
            || relevance.clock.is_counted()
            || rules::hostiles(world).next().is_some()
            || id_of(world, room).is_some_and(|room| relevance.has_turn_event(room))
            || wayfarer_events::search::is_racing(world, &relevance.cosmetic);
        if passes_time {
            self.add("wait", &[], Kind::Plain);
        }
    }

    fn dusk(&mut self) {
        if self.relevance.clock.dusk(self.world).is_some() {
            let line = search::command(self.world, "wait", &[]);
            self.moves.extend(line.map(|line| Move {
                line,
                ..Move::of_kind(Kind::Dusk)
            }));
        }
    }

    fn add(&mut self, verb: &str, nouns: &[Noun<'_>], kind: Kind) {
        let world = self.world;
        let words = nouns.iter().map(|noun| match *noun {
            Noun::Thing(thing) => search::noun(world, thing),
            Noun::Some(pile, count) => Some(format!("{count} {}", search::noun(world, pile)?)),
            Noun::Way(way) => Some(search::way(world, way)),
            Noun::Words(words) => Some(words.into()),
        });
        let words: Vec<_> = words.flatten().collect();
        let Some(line) = search::command(
            world,
            verb,
            &Vec::from_iter(words.iter().map(String::as_str)),
        ) else {
            return;
        };
        let tiles = |noun: &Noun<'_>| match *noun {
            _ if self.region.is_none() => Vec::new(),
            Noun::Thing(thing) | Noun::Some(thing, _) => Vec::from_iter(tile_of(world, thing)),
            Noun::Way(way) => (exits_on_map(world).filter(|it| it.0 == way))
                .flat_map(|(_, area)| area.within(self.map_area()).tiles())
                .collect(),
            Noun::Words(_) => Vec::new(),
        };
        match nouns.iter().map(tiles).find(|tiles| !tiles.is_empty()) {
            Some(tiles) => self.add_beside(line, kind, &tiles),
            None => self.push(Move {
                line,
                kind,
                ..default()
            }),
        }
    }

    /// Adds a move that is made next to one of `targets`, if the player's region has such a tile.
    fn add_beside(&mut self, line: String, kind: Kind, targets: &[Tile]) {
        let Some(region) = self.region.clone() else {
            return;
        };
        let beside = targets
            .iter()
            .flat_map(|target| Heading::ALL.map(|way| target.step(way)));
        let stances = beside
            .chain(targets.iter().copied())
            .filter(|&tile| region.contains(tile));
        for stance in stances.take(if self.all_sides { usize::MAX } else { 1 }) {
            let (line, stance) = (line.clone(), Some(stance));
            self.push(Move {
                line,
                kind,
                stance,
                ..default()
            });
        }
    }

    fn add_line(&mut self, line: String) {
        self.push(Move { line, ..default() });
    }

    fn push(&mut self, new: Move) {
        match (self.moves.iter_mut()).find(|old| old.line == new.line && old.stance == new.stance) {
            Some(old) if new.kind == Kind::Plain => old.kind = Kind::Plain,
            Some(_) => {}
            None => self.moves.push(new),
        }
    }

    fn map_area(&self) -> Area {
        let map = self.world.resource::<Board>().map();
        map.map_or(Area::around(Tile::default(), 0), |map| map.grid.area())
    }
}
