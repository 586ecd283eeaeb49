//! Which tiles of a map a search tells apart.
//!
//! A tile is *plain* if nothing can come of standing on it. A [`Region`] is plain tiles that all
//! lead to each other, and so are one place; any other tile is a region by itself.

use std::{collections::VecDeque, rc::Rc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{Heading, Id};
use wayfarer_events::{
    Dialogue,
    summary::{EventSummary, LineSummary, Mention, Role},
};
use wayfarer_tiles::{Area, Board, Habit, Obstacles, Sides, Tile};
use wayfarer_world::{Monster, MonsterState, Room, rules};

use super::{
    relevance::{all, id_of},
    scripts::{Scripts, args, is_one_of},
};

/// How many regions of one room are kept.
const REMEMBERED: usize = 64;

const FACING: &[&str] = &[
    "char_facing",
    "char_facing_tile",
    "char_facing_char",
    "button_pressed",
];
const POSITION: &[&str] = &["char_at", "char_moved", "char_position", "char_in"];
const WALKING: &[&str] = &[
    "char_move",
    "pathfind",
    "pathfind_to_char",
    "pathfind_to_player",
    "summon",
    "random_encounter",
];

/// What the events of a room, or the global ones, make of its tiles.
#[derive(Default)]
struct Watch {
    everywhere: bool,
    areas: Vec<Area>,
    /// The tiles with these keys or surfaces, and those next to them.
    labels: Vec<Id>,
    /// The tiles next to these characters.
    characters: Vec<Id>,
    /// The areas of `Interact` events.
    presses: Vec<Area>,
    reads_facing: bool,
    /// Something may come of the side from which the player talks or presses.
    reads_sides: bool,
}

pub(super) struct Ground {
    /// The global events are under `None`.
    watches: HashMap<Option<Id>, Watch>,
    regions: HashMap<Id, Vec<(Terrain, Rc<Region>)>>,
}

/// All that decides a room's regions.
#[derive(PartialEq)]
struct Terrain {
    obstacles: Obstacles,
    /// The figures that make the tiles next to them special.
    figures: Vec<Tile>,
}

pub(super) struct Region {
    tiles: HashSet<Tile>,
    /// The tile that stands for all of them.
    pub first: Tile,
    /// The steps that lead out of it.
    pub borders: Vec<(Tile, Heading)>,
    pub is_plain: bool,
}

impl Ground {
    /// With `every_step`, no tile is plain.
    pub fn of(scripts: &Scripts<'_>, every_step: bool) -> Self {
        let mut watches = HashMap::<_, Watch>::default();
        watches.entry(None).or_default().everywhere = every_step;
        for (event, &has_effect) in scripts.summary.events.iter().zip(&scripts.has_effect) {
            watches
                .entry(event.key.room.clone())
                .or_default()
                .add(event, has_effect);
        }
        let regions = default();
        Self { watches, regions }
    }

    /// The player's region, if the room has a map.
    pub fn region(&mut self, world: &World) -> Option<Rc<Region>> {
        let board = world.resource::<Board>();
        let (room, here) = (board.map().and(board.room())?, board.player().tile());
        let watches: Vec<_> = watches_of(&self.watches, board).collect();
        if watches.iter().any(|watch| watch.everywhere) {
            return Some(Rc::new(Region::around(board, here, |_| false)));
        }
        let is_watched =
            |id: &Id| is_hostile(world, id) || watches.iter().any(|it| it.characters.contains(id));
        let watched = board.characters().iter().filter(|it| is_watched(it.id()));
        let terrain = Terrain {
            obstacles: board.obstacles(),
            figures: watched.map(|it| it.tile()).collect(),
        };
        let known = self.regions.entry(room.clone()).or_default();
        if let Some((_, region)) = known
            .iter()
            .find(|it| it.1.tiles.contains(&here) && it.0 == terrain)
        {
            return Some(region.clone());
        }
        let is_plain = |tile: Tile| {
            board.mark(tile).is_none()
                && board
                    .cell(tile)
                    .is_some_and(|cell| cell.endure == Sides::NONE)
                && terrain
                    .figures
                    .iter()
                    .all(|figure| figure.distance(tile) > 1)
                && !watches.iter().any(|watch| watch.covers(board, tile))
        };
        let region = Rc::new(Region::around(board, here, is_plain));
        known.truncate(REMEMBERED);
        known.insert(0, (terrain, region.clone()));
        Some(region)
    }

    /// The areas where the action key may start an event.
    pub fn presses(&self, board: &Board) -> impl Iterator<Item = Area> {
        watches_of(&self.watches, board).flat_map(|watch| watch.presses.iter().copied())
    }

    pub fn reads_facing(&self, board: &Board) -> bool {
        watches_of(&self.watches, board).any(|watch| watch.reads_facing)
    }

    pub fn reads_sides(&self, board: &Board) -> bool {
        watches_of(&self.watches, board).any(|watch| watch.reads_sides)
    }

    /// Puts the player on the tile that stands for their region, and forgets how everyone looks.
    pub fn forget(&mut self, world: &mut World) {
        let board = world.resource::<Board>();
        let reads_facing = self.reads_facing(board);
        let is_mid_scene =
            world.resource::<Dialogue>().current().is_some() && self.reads_sides(board);
        let can_move =
            !is_mid_scene && !board.player().is_walking() && !board.player().is_stepping();
        let region = self
            .region(world)
            .filter(|region| region.is_plain && can_move);
        let mut board = world.resource_mut::<Board>();
        if let Some(region) = &region {
            board.place("player", region.first).ok();
        }
        board.forget_looks(|who| !reads_facing || (region.is_some() && who.id() == "player"));
    }
}

/// A character that moves by itself, though a search holds it still, and that a rule asks about.
pub(super) fn watched_roamer(world: &World, scripts: &Scripts<'_>) -> Option<Id> {
    let habits = scripts.lines_with(&["char_wander", "char_patrol", "char_look"]);
    let mut roamers: HashSet<_> = habits.flat_map(characters).collect();
    let rooms = all::<Room>(world).filter_map(|(room, _)| id_of(world, room));
    let drawn = rooms.flat_map(|room| wayfarer_game::search::figures(world, room));
    roamers.extend(
        drawn
            .filter(|it| *it.habit() != Habit::Stand)
            .map(|it| it.id()),
    );

    let events = scripts.summary.events.iter().zip(&scripts.has_effect);
    let lines = events
        .filter(|(_, has_effect)| **has_effect)
        .flat_map(|(event, _)| &event.lines);
    let questions = lines.filter(|line| is_question(line));
    questions
        .flat_map(characters)
        .find(|who| roamers.contains(who))
        .cloned()
}

fn is_question(line: &LineSummary) -> bool {
    line.role != Role::Action && (is_one_of(line, FACING) || is_one_of(line, POSITION))
}

fn watches_of<'a>(
    all: &'a HashMap<Option<Id>, Watch>,
    board: &Board,
) -> impl Iterator<Item = &'a Watch> + use<'a> {
    let of_room = board.room().and_then(|room| all.get(&Some(room.clone())));
    of_room.into_iter().chain(all.get(&None::<Id>))
}

fn is_hostile(world: &World, id: &Id) -> bool {
    rules::thing(world, id).is_some_and(|it| {
        matches!(world.get(it), Some(MonsterState::Active { .. }))
            && world
                .get::<Monster>(it)
                .is_some_and(|def| !def.status.harmless)
    })
}

impl Watch {
    fn add(&mut self, event: &EventSummary, has_effect: bool) {
        let area = event.area;
        let trigger = event.trigger().word.as_str();
        match (trigger, area) {
            ("interact", _) => self.presses.extend(area),
            ("step", Some(area)) => self.areas.push(area),
            ("step" | "turn", _) => self.everywhere |= has_effect,
            _ => {}
        }
        // Whether it can only start where the player has been seen to be, or beside what they use.
        let mut is_placed = matches!(trigger, "interact" | "talk" | "enter")
            || (trigger == "step" && area.is_some());
        let mut asks = false;
        for line in &event.lines {
            let is_question = is_question(line);
            self.reads_facing |= is_question && is_one_of(line, FACING);
            self.reads_sides |= trigger != "enter" && (is_question || is_one_of(line, WALKING));
            if is_question
                && (line.word == "button_pressed" || characters(line).any(|id| id == "player"))
            {
                asks = true;
                is_placed |=
                    self.watch(line, area) && line.role == Role::Condition && !line.negated;
            }
        }
        // Where the player is not is told from where they are, but how they face is not.
        let asks_more = event
            .lines
            .iter()
            .any(|line| is_one_of(line, &["char_facing", "char_moved", "button_pressed"]));
        self.everywhere |= asks && asks_more && !is_placed;
    }

    /// Marks the tiles on which a question about the player may hold, and says whether it knows them.
    fn watch(&mut self, line: &LineSummary, area: Option<Area>) -> bool {
        let grown = |it: Area| {
            Area::between(
                it.min.step(Heading::Up).step(Heading::Left),
                it.max.step(Heading::Down).step(Heading::Right),
            )
        };
        match (line.word.as_str(), &args(line)[..], area) {
            ("char_in" | "char_facing_tile", [_, label], _) => self.labels.push(Id::new(label)),
            ("char_at" | "char_moved", _, Some(area)) => self.areas.push(area),
            ("char_facing_tile", _, Some(area)) => self.areas.push(grown(area)),
            ("char_position", [_, x, y], _) if let (Ok(x), Ok(y)) = (x.parse(), y.parse()) => {
                self.areas.push(Area::around(Tile::new(x, y), 0));
            }
            ("char_facing_char", ..) => self
                .characters
                .extend(characters(line).filter(|it| *it != "player").cloned()),
            _ => return false,
        }
        true
    }

    fn covers(&self, board: &Board, tile: Tile) -> bool {
        let near = || {
            Heading::ALL
                .into_iter()
                .map(|way| tile.step(way))
                .chain([tile])
        };
        self.areas.iter().any(|area| area.contains(tile))
            || (self.labels.iter()).any(|label| near().any(|tile| board.has_label(tile, label)))
    }
}

fn characters(line: &LineSummary) -> impl Iterator<Item = &Id> {
    line.mentions().filter_map(|mention| match mention {
        Mention::Character(id) => Some(id),
        _ => None,
    })
}

impl Region {
    fn around(board: &Board, start: Tile, is_plain: impl Fn(Tile) -> bool) -> Self {
        let mut region = Self {
            tiles: HashSet::from([start]),
            first: start,
            borders: Vec::new(),
            is_plain: is_plain(start) && !board.is_blocked(start),
        };
        let mut waiting = vec![start];
        while let Some(tile) = waiting.pop() {
            region.first = region.first.min(tile);
            for way in Heading::ALL {
                let next = tile.step(way);
                if !board.can_cross(tile, way) || board.is_blocked(next) {
                    continue;
                } else if !(region.is_plain
                    && is_plain(next)
                    && board.can_cross(next, way.opposite()))
                {
                    region.borders.push((tile, way));
                } else if region.tiles.insert(next) {
                    waiting.push(next);
                }
            }
        }
        let Self { tiles, borders, .. } = &mut region;
        borders.retain(|&(tile, way)| !tiles.contains(&tile.step(way)));
        borders.sort_unstable_by_key(|&(tile, way)| (tile, tile.step(way)));
        region
    }

    pub fn contains(&self, tile: Tile) -> bool {
        self.tiles.contains(&tile)
    }

    /// The corners of a way between two of its tiles that never leaves it, the goal included.
    pub fn waypoints(&self, board: &Board, from: Tile, goal: Tile) -> Vec<Tile> {
        let mut towards_goal = HashMap::<Tile, Option<Heading>>::from([(goal, None)]);
        let mut waiting = VecDeque::from([goal]);
        while let Some(tile) = waiting.pop_front() {
            for way in Heading::ALL {
                let next = tile.step(way);
                if self.contains(next)
                    && board.can_cross(next, way.opposite())
                    && !towards_goal.contains_key(&next)
                {
                    towards_goal.insert(next, Some(way.opposite()));
                    waiting.push_back(next);
                }
            }
        }
        let way_on = |tile| towards_goal.get(&tile).copied().flatten();
        let (mut tile, mut corners) = (from, Vec::new());
        while let Some(way) = way_on(tile) {
            tile = tile.step(way);
            corners.extend((way_on(tile) != Some(way)).then_some(tile));
        }
        corners
    }
}
