//! The commands that are worth trying in a state.

use std::{fmt, rc::Rc};

use bevy::prelude::*;
use wayfarer_core::{Catalogue, ControlLock, Id};
use wayfarer_events::Dialogue;
use wayfarer_game::search::{exits_on_map, is_about_the_session, tile_of};
use wayfarer_tiles::{Area, Board, Heading, Mark, Tile};
use wayfarer_world::{Closed, Daytime, Door, Item, Lock, Room, Stack, rules, search};

use super::{
    ground::{Ground, Region},
    keys::Keys,
    relevance::{Relevance, Worth, id_of, is_carried},
};

/// What is typed for a phrase's `*`, since no condition can tell what stood there.
const NONSENSE: &str = "zzyzx";
/// The most of a pile that is counted out. Doing so again gives any number.
const MOST_COUNTED: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub line: String,
    pub kind: Kind,
    /// On a map: the tile of the player's region on which it is typed.
    pub stance: Option<Tile>,
    /// A line that reads better, and may do the same.
    pub alias: Option<String>,
    /// The direction of the door that it tries to open.
    pub opens: Option<Id>,
    /// The room that it leads to, if it is a [stroll](super::strolls).
    pub strolls_to: Option<Id>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    #[default]
    Plain,
    /// It drops, puts away or closes something, and is tried after the plain ones.
    Setback,
    /// A setback that cannot help to win.
    Futile,
    /// The player waits until night falls.
    Dusk,
    /// No move, but the clock set back to 0, to learn whether time alone has made a dead end.
    Rewind,
    /// No move, but the game's opening.
    Opening,
}

impl Move {
    pub fn of_kind(kind: Kind) -> Self {
        Self { kind, ..default() }
    }
}

/// As a doubt names it.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Opening => f.write_str("the opening"),
            Kind::Rewind => f.write_str("a frame at rest"),
            _ => write!(f, "`{}`", self.line),
        }
    }
}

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

    fn map(&mut self, ground: &Ground) {
        let (world, board) = (self.world, self.world.resource::<Board>());
        let Some((region, map)) = self.region.clone().zip(board.map()) else {
            return;
        };
        let go_through = |tile| {
            let (way, _) = exits_on_map(world).find(|(_, area)| area.contains(tile))?;
            search::command(world, "go", &[&search::way(world, way)])
        };
        for &(from, way) in &region.borders {
            self.moves.extend(
                search::walk_to(world, &from.step(way).to_string()).map(|line| Move {
                    line,
                    stance: Some(from),
                    alias: go_through(from.step(way)),
                    ..default()
                }),
            );
        }
        let word = |key| {
            let words = world.resource::<Catalogue>().text(key, &[]);
            words.split('/').next().unwrap_or_default().to_owned()
        };
        let interact = word("map.word.interact");
        for tile in ground
            .presses(board)
            .flat_map(|area| area.within(map.grid.area()).tiles())
        {
            self.add_beside(format!("{interact} {tile}"), Kind::Plain, &[tile]);
        }
        for figure in &board.characters()[1..] {
            let is_in_reach =
                rules::thing(world, figure.id()).is_some_and(|it| self.in_reach.contains(&it));
            if self.relevance.is_worth_talking_to(figure.id()) && !is_in_reach {
                let line = search::command(world, "talk", &[&figure.id().replace('_', " ")]);
                line.into_iter()
                    .for_each(|line| self.add_beside(line, Kind::Plain, &[figure.tile()]));
            }
        }
        if !region.is_plain {
            go_through(board.player().tile())
                .into_iter()
                .for_each(|line| self.add_line(line));
        }
        if !region.is_plain && ground.reads_facing(board) {
            for way in ["up", "down", "left", "right"] {
                self.add_line(format!("{} {way}", word("map.word.face")));
            }
            self.add_line(interact);
        }
    }

    fn things(&mut self) {
        let world = self.world;
        for &thing in self.in_reach {
            let it = &[Noun::Thing(thing)];
            if rules::monster_alive(world, thing) {
                self.add("attack", it, Kind::Plain);
            }
            if id_of(world, thing).is_some_and(|id| self.relevance.is_worth_talking_to(id)) {
                self.add("talk", it, Kind::Plain);
            }
            let has_lid = |item: &Item| item.closed.is_some() || item.lock.is_some();
            if world.get::<Closed>(thing).is_some() {
                self.add("open", it, Kind::Plain);
            } else if world.get(thing).is_some_and(has_lid) {
                self.close(Noun::Thing(thing));
            }
            self.handle(thing);
        }
    }

    fn handle(&mut self, thing: Entity) {
        let (world, worth) = (self.world, self.relevance.worth(self.world, thing));
        let is_spent = (self.keys.as_ref()).is_some_and(|keys| !keys.is_of_use(world, thing));
        let is_wanted = worth != Worth::Idle && !is_spent;
        let is_in_the_way = || {
            let tile = self.region.as_ref().and_then(|_| tile_of(world, thing));
            tile.and_then(|tile| world.resource::<Board>().mark(tile)) == Some(Mark::Solid)
        };
        let is_in_hand = rules::location(world, thing) == Some(rules::player(world));
        if !is_in_hand && (is_wanted || is_in_the_way()) && rules::is_takable(world, thing) {
            self.portions(thing)
                .for_each(|some| self.add("take", &[some], Kind::Plain));
        }
        if !is_wanted || !is_carried(world, thing) {
            return;
        }
        let is_wearable = |item: &Item| item.wearable || item.worn;
        if self.relevance.reads_worn && world.get(thing).is_some_and(is_wearable) {
            let verb = if rules::is_worn(world, thing) {
                "remove"
            } else {
                "wear"
            };
            self.add(verb, &[Noun::Thing(thing)], Kind::Plain);
        }
        let kind = if worth == Worth::Helps {
            Kind::Futile
        } else {
            Kind::Setback
        };
        self.part_with(thing, kind);
    }

    fn part_with(&mut self, thing: Entity, kind: Kind) {
        let world = self.world;
        if !self.relevance.drops
            || self
                .keys
                .as_mut()
                .is_some_and(|keys| !keys.is_worth_dropping(world, thing))
        {
            return;
        }
        let can_hold = |&&it: &&Entity| {
            it != thing
                && rules::location(world, thing) != Some(it)
                && world.get::<Closed>(it).is_none()
                && world
                    .get::<Item>(it)
                    .is_some_and(|item| item.container || item.supporter)
        };
        let holders = if self.keys.is_some() {
            &[]
        } else {
            self.in_reach
        };
        for some in self.portions(thing) {
            self.add("drop", &[some], kind);
            for &holder in holders.iter().filter(can_hold) {
                // Even a key may be better off in something that is carried or sent elsewhere.
                self.add("put", &[some, Noun::Thing(holder)], Kind::Setback);
            }
        }
    }

    fn close(&mut self, what: Noun<'_>) {
        if self.relevance.drops && self.keys.is_none() {
            let kind = if self.relevance.reads_open {
                Kind::Setback
            } else {
                Kind::Futile
            };
            self.add("close", &[what], kind);
        }
    }

    /// The thing, and if it is a pile whose size matters, parts of it.
    fn portions(&self, thing: Entity) -> impl Iterator<Item = Noun<'static>> + use<> {
        let pile = self
            .world
            .get::<Stack>(thing)
            .filter(|_| self.relevance.reads_counts);
        let counts = 1..pile.map_or(0, |pile| pile.count.min(MOST_COUNTED + 1));
        [Noun::Thing(thing)]
            .into_iter()
            .chain(counts.map(move |count| Noun::Some(thing, count)))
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
