//! The walks, presses and talks of a map, and where on it each command is typed.

use std::rc::Rc;

use bevy::prelude::*;
use wayfarer_core::{Id, footprint::Effect};
use wayfarer_game::internal::{exits_on_map, goals_of_own_command, tile_of, walks_to_doors};
use wayfarer_tiles::{
    Area, Board, Goal, Heading, MapCharacter, Tile,
    internal::{MapCharacterInternals, TerrainInternals},
};
use wayfarer_world::{Object, internal, rules};

use super::{Builder, Entry, Stances};
use crate::solve::{moves::Move, noun::Noun, regions::Region};

/// While a timer runs, a long walk is faster than its steps. One to each tile is tried on a map
/// with up to this many.
const MOST_TILES: usize = 400;

/// For each noun with a place on the map, the tiles of which the player must be beside one.
pub(super) type Targets = Vec<Vec<Tile>>;

/// The usual line for one of the map's own verbs.
fn map_line(world: &World, verb: &str, nouns: &[&str]) -> String {
    internal::spellings(world, verb, nouns)
        .next()
        .unwrap_or_default()
}

/// The line that turns the player.
pub(in crate::solve) fn face_line(world: &World, way: Heading) -> String {
    map_line(world, "face", &[&format!("{way:?}").to_lowercase()])
}

impl Builder<'_> {
    pub(super) fn map(&mut self) {
        let Some(region) = self.menu.region.clone() else {
            return;
        };
        let (world, regions) = (self.world, self.regions);
        let board = world.resource::<Board>();
        self.walks(&region);
        let press_at =
            |tile: Tile| Move::of_line(map_line(world, "interact", &[&tile.to_string()]));
        let areas = regions.watches(board).flat_map(|it| &it.presses);
        for tile in areas.flat_map(|area| area.within(map_area(board)).tiles()) {
            self.add_near(press_at(tile), &vec![vec![tile]], false);
        }
        for figure in &board.characters()[1..] {
            // In a replay a wanderer has left that tile, and only a command finds them.
            let alias = figure
                .roams()
                .then(|| self.talk_lines(figure.id()).first().cloned());
            let press = Move {
                alias: alias.flatten(),
                ..press_at(figure.tile())
            };
            if self.talk(figure) {
                self.add_near(press, &vec![vec![figure.tile()]], false);
            }
            if regions
                .watches(board)
                .any(|it| it.touched.contains(figure.id()))
            {
                let walk = internal::walk_to(world, &figure.id().replace('_', " "));
                for played in walk
                    .map(Move::of_line)
                    .into_iter()
                    .chain([press_at(figure.tile())])
                {
                    self.add_near(played, &vec![vec![figure.tile()]], false);
                }
            }
            self.doubt_roamer(board, figure);
        }

        let here = board.player().tile();
        let is_on_door = board.mark(here).is_some();
        if is_on_door {
            self.go_through(here)
                .into_iter()
                .for_each(|it| self.push_exact(Move::of_line(it)));
        }
        let asks_facing =
            self.relevance.tries_everything || regions.watches(board).any(|it| it.asks_facing);
        for verb in ["interact"]
            .into_iter()
            .chain(asks_facing.then_some("face"))
        {
            if !internal::is_map_verb(world, verb) || self.phrases.verbs.contains(verb) {
                self.doubt(format!(
                    "the game takes `{verb}` for itself, so keys can do what no command can"
                ));
            }
        }
        // A press from two tiles off, or at the tile underfoot, turns the player in the frame of their step.
        for &(from, way) in region.borders.iter().filter(|_| asks_facing) {
            for turn in Heading::ALL {
                self.push_exact(Move {
                    stance: region.is_plain.then_some(from),
                    ..press_at(from.step(way).step(turn))
                });
            }
        }
        if !region.is_plain && (asks_facing || is_on_door) {
            for way in Heading::ALL {
                self.push_exact(Move::of_line(face_line(world, way)));
                self.push_exact(press_at(here.step(way)));
            }
            self.push_exact(Move::of_line(map_line(world, "interact", &[])));
        }
    }

    fn walks(&mut self, region: &Region) {
        let (world, board) = (self.world, self.world.resource::<Board>());
        let walk_to = |tile: Tile| internal::walk_to(world, &tile.to_string()).map(Move::of_line);
        // A step within the region changes nothing, but a report should know the event that it starts.
        let inner = (Heading::ALL.into_iter())
            .filter(|_| self.regions.watches(board).any(|it| it.answers_any_step))
            .find(|&way| {
                region.contains(region.first.step(way)) && board.can_cross(region.first, way)
            });
        for &(from, way) in region
            .borders
            .iter()
            .chain(&inner.map(|way| (region.first, way)))
        {
            if let Some(walk) = walk_to(from.step(way)) {
                self.push_exact(Move {
                    stance: region.is_plain.then_some(from),
                    alias: self.go_through(from.step(way)),
                    ..walk
                });
            }
        }
        if !self.is_ticking {
            return;
        }
        let tiles = map_area(board).tiles();
        let open: Vec<_> =
            (tiles.filter(|&it| board.cell(it).is_some_and(|it| !it.is_solid()))).collect();
        if open.len() > MOST_TILES {
            return self.doubt(format!(
                "a timer may run on a map with over {MOST_TILES} tiles to walk to"
            ));
        }
        open.into_iter()
            .filter_map(walk_to)
            .for_each(|walk| self.push_exact(walk));
    }

    /// The command that goes through the exit on this tile.
    fn go_through(&self, tile: Tile) -> Option<String> {
        let (way, _) = exits_on_map(self.world).find(|(_, area)| area.contains(tile))?;
        let mut verbs = self.relevance.verbs.iter();
        let go = verbs.find(|it| it.takes_ways && it.footprint.has_effect(&Effect::Goes))?;
        let lines = self
            .phrases
            .lines(self.world, go, &[Noun::Way(way.clone())]);
        lines.first().cloned()
    }

    /// Talks to someone whom the world's verbs do not reach. Says whether the action key could do
    /// otherwise than a typed talk, as it takes no turn and no phrase takes it.
    fn talk(&mut self, figure: &MapCharacter) -> bool {
        let (world, id) = (self.world, figure.id());
        if !self.relevance.is_worth_talking_to(id) {
            return false;
        }
        let (lines, thing) = (self.talk_lines(id), self.thing_in_reach(id));
        for line in lines.iter().filter(|_| thing.is_none()) {
            self.add_near(Move::of_line(line), &vec![vec![figure.tile()]], false);
        }
        self.turns_count
            || self.relevance.reads_facing_of(id)
            || lines.iter().all(|line| self.phrases.may_take(world, line))
    }

    fn talk_lines(&self, id: &Id) -> Rc<[String]> {
        let mut verbs = self.relevance.verbs.iter();
        let talk = verbs.find(|it| it.footprint.has_effect(&Effect::Talks));
        let noun = (self.thing_in_reach(id))
            .map_or_else(|| Noun::Words(id.replace('_', " ")), Noun::Thing);
        talk.map_or_else(Rc::default, |talk| {
            self.phrases.lines(self.world, talk, &[noun])
        })
    }

    fn thing_in_reach(&self, id: &Id) -> Option<Entity> {
        rules::thing(self.world, id).filter(|it| self.in_reach.contains(it))
    }

    /// The search holds everyone still, so it would miss one who has to come to the player.
    fn doubt_roamer(&mut self, board: &Board, figure: &MapCharacter) {
        let id = figure.id();
        let is_monster =
            rules::thing(self.world, id).is_some_and(|it| rules::monster_alive(self.world, it));
        let has_way = || {
            board
                .path(board.player().tile(), &Goal::Character(id.clone()), false)
                .is_some()
        };
        if figure.roams() && (is_monster || self.relevance.is_worth_talking_to(id)) && !has_way() {
            self.doubt(format!(
                "`{id}` is out of reach, and may or may not wander within it"
            ));
        }
    }

    pub(super) fn targets_of_nouns(&self, nouns: &[Noun], with_doors: bool) -> Targets {
        let things = nouns.iter().flat_map(Noun::things).map(Object::Thing);
        let ways = nouns.iter().filter_map(|noun| match noun {
            Noun::Way(way) if with_doors => Some(Object::Direction(way.clone())),
            _ => None,
        });
        let ways: Vec<_> = ways.collect();
        match ways.is_empty() {
            true => self.targets(things),
            false => self.targets(ways.into_iter()),
        }
    }

    pub(super) fn targets_of_line(&self, line: &str) -> Targets {
        let Some(command) =
            (self.menu.region.as_ref()).and_then(|_| internal::parse(self.world, line))
        else {
            return Vec::new();
        };
        let verb = (self.relevance.verbs.iter()).find(|it| command.verb() == Some(&it.id));
        let mut objects = command.objects(self.world);
        let is_way = |it: &Object| matches!(it, Object::Direction(_));
        // The player walks to the door, whatever else the line or a phrase for it names.
        if objects.first().is_some_and(is_way) && verb.is_some_and(|it| walks_to_doors(&it.id)) {
            return self.targets(objects.into_iter().take(1));
        }
        objects.retain(|it| !is_way(it));
        let mut targets = self.targets(objects.into_iter());
        let board = self.world.resource::<Board>();
        let own = goals_of_own_command(self.world, &command)
            .into_iter()
            .filter_map(|goal| match goal {
                Goal::Character(id) => board.character(&id).map(MapCharacter::tile),
                Goal::Tile(tile) | Goal::Beside(tile) => Some(tile),
                _ => None,
            });
        for tiles in own.map(|tile| vec![tile]) {
            if !targets.contains(&tiles) {
                targets.push(tiles);
            }
        }
        targets
    }

    fn targets(&self, objects: impl Iterator<Item = Object>) -> Targets {
        if self.menu.region.is_none() {
            return Vec::new();
        }
        let door_tiles = |way: &Id| {
            let mut exits = rules::player_room(self.world)
                .into_iter()
                .flat_map(|room| rules::exits(self.world, room));
            let is_seen = exits.any(|(_, door)| door.direction() == way);
            let doors = exits_on_map(self.world).filter(|it| is_seen && it.0 == way);
            Vec::from_iter(
                doors.flat_map(|(_, area)| area.within(map_area(self.world.resource())).tiles()),
            )
        };
        let tiles = objects.map(|object| match object {
            Object::Thing(thing) => Vec::from_iter(tile_of(self.world, thing)),
            Object::Direction(way) => door_tiles(&way),
            _ => Vec::new(),
        });
        tiles.filter(|tiles| !tiles.is_empty()).collect()
    }

    /// Whether the noun has a tile, and the player must leave their region to be beside that.
    pub(super) fn is_beyond_region(&self, noun: &Noun) -> bool {
        let targets = self.targets_of_nouns(std::slice::from_ref(noun), false);
        !targets.is_empty() && self.stances_beside(&targets).is_empty()
    }

    /// The tiles of the region from which all the targets are at hand.
    fn stances_beside(&self, targets: &Targets) -> Vec<Tile> {
        let Some((region, first)) = self.menu.region.as_ref().zip(targets.first()) else {
            return Vec::new();
        };
        let board = self.world.resource::<Board>();
        let across = |&tile: &Tile| {
            board
                .across_counters(tile)
                .filter(move |_| board.character_at(tile).is_some())
        };
        let beside = first
            .iter()
            .flat_map(|it| Heading::ALL.map(|way| it.step(way)));
        let is_at_hand = |tile: Tile| {
            let reaches = |it: &Tile| it.distance(tile) <= 1 || across(it).any(|it| it == tile);
            targets.iter().all(|all| all.iter().any(reaches))
        };
        (beside
            .chain(first.iter().copied())
            .chain(first.iter().flat_map(across)))
        .filter(|&tile| region.contains(tile) && is_at_hand(tile))
        .collect()
    }

    /// Adds a move that is made beside its targets, if the player's region has such a tile.
    pub(super) fn add_near(&mut self, played: Move, targets: &Targets, uses_position: bool) {
        let stances = match targets.len() {
            0 => Stances::Anywhere,
            _ if self.is_ticking => Stances::Exact,
            1 => Stances::Some(self.stances_beside(targets)),
            _ => {
                // Of two things that are far apart, the player walks to the first.
                for &tile in targets.iter().flatten().filter(|_| !played.is_list) {
                    self.add_a_step_from(played.clone(), tile);
                }
                Stances::Some(self.stances_beside(targets))
            }
        };
        self.add_at(Entry {
            uses_position,
            ..Entry::new(played, stances)
        });
    }

    /// Adds a move that is typed one step from being beside `target`, and so takes that step.
    pub(super) fn add_a_step_from(&mut self, played: Move, target: Tile) {
        let (board, region) = (self.world.resource::<Board>(), self.menu.region.as_ref());
        let leads_beside = |tile: Tile| {
            (Heading::ALL.into_iter())
                .any(|way| tile.step(way).distance(target) == 1 && board.can_cross(tile, way))
        };
        let tiles = (Area::around(target, 2).tiles()).filter(|&it| {
            it.distance(target) == 2
                && region.is_some_and(|region| region.contains(it))
                && leads_beside(it)
        });
        let stances = match self.is_ticking {
            true => Stances::Exact,
            false => Stances::Some(tiles.collect()),
        };
        self.add_at(Entry::new(played, stances));
    }

    fn add_at(&mut self, mut entry: Entry) {
        let Stances::Some(tiles) = &entry.stances else {
            return self.push(entry);
        };
        let is_plain = self.menu.region.as_ref().is_some_and(|it| it.is_plain);
        let board = self.world.resource::<Board>();
        let mut others = board.characters().iter().skip(1);
        let asks_side = self.regions.watches(board).any(|it| it.asks_side)
            || others.any(|it| self.relevance.reads_facing_of(it.id()));
        for &tile in tiles.iter().take(if asks_side { usize::MAX } else { 1 }) {
            entry.played.stance = is_plain.then_some(tile);
            let stances = if asks_side { vec![tile] } else { tiles.clone() };
            self.push(Entry {
                uses_position: entry.uses_position,
                ..Entry::new(entry.played.clone(), Stances::Some(stances))
            });
        }
    }
}

fn map_area(board: &Board) -> Area {
    (board.map()).map_or(Area::around(Tile::default(), 0), |map| map.grid.area())
}
