//! Which tiles of a map a search tells apart.
//!
//! A tile is *plain* if nothing can come of standing on it. A [`Region`] is plain tiles that all
//! lead to each other, and so are one place; any other tile is a region by itself.

use std::{collections::VecDeque, rc::Rc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    Heading, Id,
    footprint::{Aspect, Cause, Test, TileSelector},
    internal::FootprintInternals,
};
use wayfarer_events::summary::{EventSummary, LineSummary, Role};
use wayfarer_tiles::{
    Area, Board, Habit, Sides, Tile,
    internal::{BoardInternals, Obstacles, RetreatInternals},
};
use wayfarer_world::{Monster, MonsterState, Room, rules};

use super::{
    relevance::{all, id_of},
    scripts::{Scripts, asks_position_freely},
};

/// How many regions of one room are kept.
const REMEMBERED: usize = 64;

/// What the events of a room, or the global ones, make of its tiles.
#[derive(Default)]
pub(super) struct Watch {
    everywhere: bool,
    areas: Vec<Area>,
    /// The tiles with these keys or surfaces, and those next to them.
    labels: Vec<Id>,
    /// The tiles next to these characters.
    characters: Vec<Id>,
    /// The characters that have a `Touch` event.
    pub touched: Vec<Id>,
    /// The areas in which the action key may start an event.
    pub presses: Vec<Area>,
    /// A condition asks which way the player faces, or whether they have pressed the action key.
    pub asks_facing: bool,
    /// Whether an event starts may depend on the side from which the player talks or presses.
    pub asks_side: bool,
    /// Any step starts an event.
    pub answers_any_step: bool,
    /// A step may start a timer, which a walk that does not stop there may outrun.
    pub starts_timer: bool,
}

pub(super) struct Regions {
    /// The global events are under `None`.
    watches: HashMap<Option<Id>, Watch>,
    known: HashMap<Id, Vec<(Terrain, Rc<Region>)>>,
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

impl Regions {
    /// With `every_step`, no tile is plain.
    pub fn of(world: &World, scripts: &Scripts<'_>, every_step: bool) -> Self {
        let mut watches = HashMap::<_, Watch>::default();
        watches.entry(None).or_default().everywhere = every_step;
        for (event, facts) in scripts.events() {
            let watch = watches.entry(event.key.room.clone()).or_default();
            watch.add(world, event, facts.has_effect);
            watch.starts_timer |=
                scripts.has_timers && facts.has_effect && may_start_on_step(event);
            watch.everywhere |= watch.starts_timer;
        }
        let known = default();
        Self { watches, known }
    }

    /// The player's region, if the room has a map. While a timer `is_ticking`, every step counts.
    pub fn region(&mut self, world: &World, is_ticking: bool) -> Option<Rc<Region>> {
        let board = world.resource::<Board>();
        let (room, here) = (board.map().and(board.room())?, board.player().tile());
        let watches: Vec<_> = watches_of(&self.watches, board).collect();
        if is_ticking || watches.iter().any(|watch| watch.everywhere) {
            return Some(Rc::new(Region::around(board, here, |_| false)));
        }
        let is_watched =
            |id: &Id| is_hostile(world, id) || watches.iter().any(|it| it.characters.contains(id));
        let watched = board.characters().iter().filter(|it| is_watched(it.id()));
        let terrain = Terrain {
            obstacles: board.obstacles(),
            figures: watched.map(|it| it.tile()).collect(),
        };
        let known = self.known.entry(room.clone()).or_default();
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

    /// Those of the global events, and of the events of the board's room.
    pub fn watches(&self, board: &Board) -> impl Iterator<Item = &Watch> + use<'_> {
        watches_of(&self.watches, board)
    }
}

/// A character that moves by itself, though a search holds it still, and that a rule asks about.
pub(super) fn watched_roamer(world: &World, scripts: &Scripts<'_>) -> Option<Id> {
    let written = scripts.footprints().flat_map(|it| it.plain_writes());
    let given_habits = written.filter(|part| part.aspect == Aspect::Habit);
    let mut roamers: HashSet<_> = given_habits.filter_map(|it| it.subject.id()).collect();
    // A script can also stop one of these, wherever it has got to, for a question about anyone to find.
    let stopped = roamers.iter().copied().filter(|it| **it != "player").min();
    let rooms = all::<Room>(world).filter_map(|(room, _)| id_of(world, room));
    let drawn = rooms.flat_map(|room| wayfarer_game::internal::figures(world, room));
    roamers.extend(
        drawn
            .filter(|it| *it.habit() != Habit::Stand)
            .map(|it| it.id()),
    );

    // What a `Turn` event's action does from a roamer's tile is as good as a question.
    let questions = scripts.effective_events().flat_map(|event| {
        let is_each_turn = event.cause() == Some(&Cause::Turn);
        (event.lines.iter()).filter(move |line| line.role != Role::Action || is_each_turn)
    });
    (questions.flat_map(|line| line.footprint.parts_read()))
        .filter(|part| matches!(part.aspect, Aspect::Position | Aspect::Facing))
        .find_map(|part| match part.subject.id() {
            Some(id) => roamers.contains(id).then(|| id.clone()),
            None => stopped.cloned(),
        })
}

fn watches_of<'a>(
    all: &'a HashMap<Option<Id>, Watch>,
    board: &Board,
) -> impl Iterator<Item = &'a Watch> + use<'a> {
    let of_room = board.room().and_then(|room| all.get(&Some(room.clone())));
    of_room.into_iter().chain(all.get(&None::<Id>))
}

fn may_start_on_step(event: &EventSummary) -> bool {
    let asks_position = |line: &LineSummary| line.footprint.may_read(Aspect::Position.of("player"));
    match event.cause() {
        Some(Cause::Step(_) | Cause::Turn) => true,
        cause => cause.is_none_or(Cause::is_polled) && event.lines.iter().any(asks_position),
    }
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
    fn add(&mut self, world: &World, event: &EventSummary, has_effect: bool) {
        // Whether it can only start where the player has arrived, or beside what they use.
        let mut starts_in_place = true;
        match event.cause() {
            Some(&Cause::Interact(area)) => self.presses.extend(area),
            Some(&Cause::Step(Some(area))) => self.areas.push(area),
            // Someone who is not on the map can be talked to from anywhere.
            Some(Cause::Talk(character)) => {
                starts_in_place = event.key.room.as_ref().is_some_and(|room| {
                    wayfarer_game::internal::figures(world, room).any(|it| it.id() == character)
                });
            }
            Some(Cause::Touch(character)) => {
                self.characters.push(character.clone());
                self.touched.push(character.clone());
            }
            Some(Cause::Enter) => {}
            cause => {
                let is_on_any_step = matches!(cause, Some(Cause::Step(None) | Cause::Turn));
                self.answers_any_step |= is_on_any_step;
                self.everywhere |= is_on_any_step && has_effect;
                starts_in_place = false;
            }
        }
        for line in event.lines.iter().filter(|it| it.role != Role::Action) {
            let mut read = line.footprint.parts_read();
            self.asks_facing |= read.any(|part| part.overlaps(&Aspect::Facing.of("player")));
            line.footprint
                .test()
                .into_iter()
                .for_each(|it| self.watch(it));
            if asks_position_freely(line) {
                self.asks_side |= starts_in_place;
                self.everywhere |= !starts_in_place && !event.guards(line).any(places_player);
            }
        }
    }

    /// Marks the tiles on which the test may answer otherwise than elsewhere.
    fn watch(&mut self, test: &Test) {
        let (Test::Stands(who, tiles) | Test::Faces(who, tiles) | Test::Stepped(who, tiles)) = test
        else {
            return;
        };
        let is_player = *who == "player";
        match tiles {
            &TileSelector::Area(area) if is_player && matches!(test, Test::Faces(..)) => {
                self.areas.push(Area::between(
                    area.min.step(Heading::Up).step(Heading::Left),
                    area.max.step(Heading::Down).step(Heading::Right),
                ));
            }
            &TileSelector::Area(area) if is_player => self.areas.push(area),
            TileSelector::Labelled(label) if is_player => self.labels.push(label.clone()),
            TileSelector::Under(other) if is_player => self.characters.push(other.clone()),
            TileSelector::Under(other) if *other == "player" => self.characters.push(who.clone()),
            _ => {}
        }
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

/// Whether the test can pass only on tiles that are watched.
fn places_player(test: &Test) -> bool {
    match test {
        Test::Stands(who, tiles) | Test::Faces(who, tiles) | Test::Stepped(who, tiles) => {
            match tiles {
                TileSelector::All => false,
                TileSelector::Under(other) => *who == "player" || *other == "player",
                _ => *who == "player",
            }
        }
        _ => false,
    }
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
                if board.is_blocked(next) {
                    continue;
                } else if !board.can_cross(tile, way) {
                    if board.can_retreat(tile, way) {
                        region.borders.push((tile, way));
                    }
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

    /// Its tiles, in order.
    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::from_iter(self.tiles.iter().copied());
        tiles.sort_unstable();
        tiles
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
