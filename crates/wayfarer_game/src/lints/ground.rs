//! `in-wall`, and the cases of `off-map` that take more than one line to see.

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{
    Diagnostic, FilePlace, Heading, Id,
    footprint::{Aspect, Cause, Effect, Test, TileSelector},
};
use wayfarer_events::summary::{EventSummary, LineSummary, LocatedMention, Mention, Origin, Role};
use wayfarer_tiles::{Area, Grid, Habit, Sides, Tile};

use super::{Report, Survey, is_opaque, line_of, locks_controls, whereabouts::Rooms, wide};
use crate::maps::mentions::{Motion, OnMap};

struct Checker<'a> {
    game: &'a Survey<'a>,
    /// The keys and surfaces that some script opens.
    opened: HashSet<&'a Id>,
    /// For each character, the event that moves it, if only one does.
    movers: HashMap<&'a Id, Option<usize>>,
    /// Some line moves a character that only play can tell.
    moves_anyone: bool,
    /// The lines on which loading has found something to be off the map.
    reported: HashSet<(String, usize)>,
}

/// Where characters are sure to be, at some line of an event.
type Positions<'a> = HashMap<&'a str, Option<Tile>>;

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let off_map = report.iter().filter(|problem| problem.code == "off-map");
    let mut checker = Checker {
        game,
        opened: HashSet::new(),
        movers: HashMap::new(),
        moves_anyone: game.script.lines().any(|(_, line)| moves_anyone(line)),
        reported: off_map.map(|problem| line_of(&problem.place)).collect(),
    };
    for (index, event) in game.script.events.iter().enumerate() {
        for mention in event.lines.iter().flat_map(LineSummary::mentions) {
            match mention.other() {
                Some(OnMap::Opens(label)) => _ = checker.opened.insert(label),
                Some(OnMap::Moves(who, _)) => {
                    let mover = checker.movers.entry(who).or_insert(Some(index));
                    *mover = mover.filter(|&mover| mover == index);
                }
                _ => {}
            }
        }
    }
    checker.arrivals(report);
    checker.figures(report);
    for (index, event) in game.script.events.iter().enumerate() {
        checker.event(index, event, report);
    }
}

impl<'a> Checker<'a> {
    fn grid(&self, room: &Id) -> Option<&'a Grid> {
        self.game.maps.get(room).map(|map| &map.grid)
    }

    fn may_open(&self, grid: &Grid, tile: Tile) -> bool {
        let labels = [grid.key(tile), grid.surface(tile)];
        let opens_any = self.game.may_change_any(Aspect::Terrain);
        (labels.iter().flatten()).any(|it| opens_any || self.opened.contains(it))
    }

    fn is_wall(&self, grid: &Grid, tile: Tile) -> bool {
        grid.area().contains(tile) && grid.is_solid(tile) && !self.may_open(grid, tile)
    }

    fn landing(&self, room: &Id, tile: Tile, place: impl Fn() -> FilePlace) -> Option<Diagnostic> {
        self.is_wall(self.grid(room)?, tile).then(|| {
            let message = format!("in `{room}`, this puts the player into a wall at {tile}");
            Diagnostic::warning("in-wall", place(), message)
        })
    }

    fn walled_in(
        &self,
        who: &Id,
        room: &Id,
        tile: Tile,
        place: impl Fn() -> FilePlace,
    ) -> Option<Diagnostic> {
        self.is_wall(self.grid(room)?, tile).then(|| {
            let message = format!("`{who}` is put into a wall at {tile}, in `{room}`");
            let help = format!("for a prop that belongs there, allow `in-wall:{who}`");
            Diagnostic::warning("in-wall", place(), message).with_help(help)
        })
    }

    fn off_map(&self, place: FilePlace, message: String) -> Option<Diagnostic> {
        (!self.reported.contains(&line_of(&place)))
            .then(|| Diagnostic::warning("off-map", place, message))
    }

    /// Where the maps' own starts and doors put the player.
    fn arrivals(&self, report: &mut Report<'_>) {
        for (room, def, _) in self.game.rooms() {
            let Some((map, layout)) = self.game.maps.get(room).zip(self.game.maps.layout(room))
            else {
                continue;
            };
            for start in map.objects_of("start") {
                report.extend(self.landing(room, start.tile(), || start.place.clone()));
            }
            for door in &layout.doors {
                let exits = def.doors.iter().chain(&*def.hidden_doors);
                let exits = exits.filter(|(way, _)| door.direction.as_ref() == Some(way));
                let mut beyond = exits.map(|(_, to)| to).chain(&door.to);
                report.extend(
                    beyond.find_map(|to| self.landing(to, door.arrival?, || door.place.clone())),
                );
            }
        }
    }

    /// Where characters and monsters start. One that is only drawn, and stands still, is a prop.
    fn figures(&self, report: &mut Report<'_>) {
        let game = self.game;
        let characters = (game.entries("characters", |file| &file.characters))
            .map(|(id, def, node)| (id, &def.location, def.tile, node));
        let monsters = (game.entries("monsters", |file| &file.monsters))
            .map(|(id, def, node)| (id, &def.location, def.tile, node));
        for (id, room, tile, node) in characters.chain(monsters) {
            if let Some((room, tile)) = room.as_ref().zip(tile) {
                report.extend(self.walled_in(id, room, tile.into(), || node.field("tile").place()));
            }
        }
        for (room, map) in game.maps.iter() {
            let walkers: HashSet<_> = (map.characters.iter())
                .filter(|it| !matches!(it.habit(), Habit::Stand | Habit::Look { .. }))
                .map(|it| it.id())
                .collect();
            for object in map.objects_of("character").chain(map.objects_of("monster")) {
                let who = &object.name;
                if walkers.contains(who) || game.directory.thing(who).is_some() {
                    report
                        .extend(self.walled_in(who, room, object.tile(), || object.place.clone()));
                }
            }
        }
    }

    fn event(&self, index: usize, event: &'a EventSummary, report: &mut Report<'_>) {
        let mut positions = Positions::new();
        positions.insert("player", starting_tile(event));
        let mut is_locked = false;
        // A wall is a fine place to make an entrance from, so these wait for the next move.
        let mut in_walls = HashMap::new();
        let mut lines = event
            .lines
            .iter()
            .zip(self.game.whereabouts.of_lines(index));
        let area = lines.clone().find_map(|(line, _)| {
            (line.mentions()).find_map(|it| self.area(event, line, it.other()?))
        });
        report.extend(area.or_else(|| unused_area(self.game, event)));
        for (line, rooms) in lines.by_ref().filter(|(line, _)| line.role == Role::Action) {
            is_locked = !line.footprint.has_effect(&Effect::UnlocksControls)
                && (is_locked || (locks_controls(line) && !line.in_block));
            let mut moves_player = false;
            for note in line.located_mentions() {
                let (who, end) = match (&note.mention, note.mention.other()) {
                    (&Mention::Teleports(ref to, tile), _) => {
                        let place = || place_of_tile(line, note);
                        report.extend(tile.and_then(|tile| self.landing(to, tile, place)));
                        positions.values_mut().for_each(|tile| *tile = None);
                        ("player", tile)
                    }
                    (_, Some(OnMap::Moves(who, motion))) => {
                        // An earlier run may have taken another branch, and moved it there.
                        let is_first = || !line.in_block || moves_of(event, who) == 1;
                        let drawn = || {
                            self.drawn_tile(index, event, who, rooms)
                                .filter(|_| is_first())
                        };
                        let from = positions.get(who.as_str()).copied().unwrap_or_else(drawn);
                        let earlier = in_walls.remove(who);
                        if !matches!(motion, Motion::Steps(_)) {
                            report.extend(earlier);
                        }
                        in_walls.extend(
                            self.put_in_wall(index, who, motion, rooms, line)
                                .map(|it| (who, it)),
                        );
                        let end = self.motion(who, motion, from, rooms, line);
                        let end = end.map_err(|it| report.extend(it)).ok().flatten();
                        (who.as_str(), end)
                    }
                    _ => continue,
                };
                moves_player |= who == "player";
                positions.insert(who, end.filter(|_| !line.in_block));
            }
            if moves_anyone(line)
                || is_opaque(line)
                || self.game.whereabouts.started_by(line).next().is_some()
            {
                positions.values_mut().for_each(|tile| *tile = None);
            } else if line.pauses && !is_locked && !moves_player {
                positions.insert("player", None);
            }
        }
        report.extend(in_walls.into_values());
    }

    /// The warning for a line that puts someone other than the player into a wall, in every room.
    fn put_in_wall(
        &self,
        index: usize,
        who: &Id,
        motion: &Motion,
        rooms: &Rooms<'_>,
        line: &LineSummary,
    ) -> Option<Diagnostic> {
        let (Motion::Appears(tile) | Motion::Jumps(tile)) = *motion else {
            return None;
        };
        let tested = match self.game.script.events[index].guards(line).next() {
            Some(Test::InRoom(room)) if !self.game.whereabouts.may_leave(index, room) => {
                Some([room])
            }
            _ => None,
        };
        let rooms = tested.as_ref().map(|it| &it[..]).or(rooms.known());
        let rooms = rooms.filter(|_| *who != "player")?;
        let mut warnings = (rooms.iter())
            .map(|room| self.walled_in(who, room, tile, || line.place_of_params(1..3)));
        warnings.next()?.filter(|_| warnings.all(|it| it.is_some()))
    }

    /// The tile of a character that stands still on the event's map until this event moves it.
    fn drawn_tile(
        &self,
        index: usize,
        event: &EventSummary,
        who: &Id,
        rooms: &Rooms<'_>,
    ) -> Option<Tile> {
        let room = event.key.room.as_ref()?;
        let drawn = &self.game.maps.get(room)?.characters;
        let drawn = drawn.iter().find(|it| it.id() == who)?;
        let is_sure = rooms.known() == Some(&[room])
            && self.movers.get(who) == Some(&Some(index))
            && !self.moves_anyone
            && *drawn.habit() == Habit::Stand;
        is_sure.then(|| drawn.tile())
    }

    /// Where the character ends up, if that is sure; or else what goes wrong in every room.
    fn motion(
        &self,
        who: &Id,
        motion: &Motion,
        from: Option<Tile>,
        rooms: &Rooms<'_>,
        line: &LineSummary,
    ) -> Result<Option<Tile>, Option<Diagnostic>> {
        let rooms = rooms.known().unwrap_or_default();
        let mut outcomes = rooms.iter().filter_map(|&room| {
            let grid = self.grid(room)?;
            Some(match *motion {
                Motion::Appears(tile) | Motion::Jumps(tile) | Motion::Seeks(tile)
                    if !grid.area().contains(tile) =>
                {
                    let message = format!("the map of `{room}` has no tile {tile}");
                    let help = format!("its tiles run from 0,0 to {}", grid.area().max);
                    let problem = self.off_map(line.place_of_params(1..3), message);
                    Err(problem.map(|it| it.with_help(help)))
                }
                Motion::Jumps(tile) if *who == "player" => {
                    let problem = self.landing(room, tile, || line.place_of_params(1..3));
                    problem.map_or(Ok(Some(tile)), |problem| Err(Some(problem)))
                }
                Motion::Seeks(tile) if self.is_wall(grid, tile) && from != Some(tile) => {
                    let message = format!("in `{room}`, the goal {tile} of this path is a wall");
                    let problem =
                        Diagnostic::warning("in-wall", line.place_of_params(1..3), message);
                    Err(Some(problem.with_help(format!("`{who}` will not move"))))
                }
                Motion::Appears(tile) | Motion::Jumps(tile) | Motion::Seeks(tile) => Ok(Some(tile)),
                Motion::Steps(ref moves) | Motion::Patrols(ref moves) => {
                    let end =
                        from.map_or(Ok(None), |from| self.walk(room, grid, from, moves, line));
                    end.map(|end| end.filter(|_| matches!(motion, Motion::Steps(_))))
                        .map_err(Some)
                }
                Motion::Roams => Ok(None),
            })
        });
        match outcomes.next().unwrap_or(Ok(None)) {
            Err(_) if outcomes.any(|it| it.is_ok()) => Ok(None),
            Ok(_) if rooms.len() > 1 => Ok(None),
            outcome => outcome,
        }
    }

    fn walk(
        &self,
        room: &Id,
        grid: &Grid,
        from: Tile,
        moves: &[(Heading, u16)],
        line: &LineSummary,
    ) -> Result<Option<Tile>, Diagnostic> {
        let mut tile = from;
        for (param, &(heading, count)) in (1..).zip(moves) {
            for _ in 0..count {
                let next = tile.step(heading);
                let Some(here) = grid.cell(tile).filter(|it| it.endure == Sides::NONE) else {
                    return Ok(None);
                };
                let may_open = self.may_open(grid, next) || self.may_open(grid, tile);
                let fault = match grid.cell(next) {
                    None => Some(("off-map", "leaves the map")),
                    Some(cell) if may_open || here.leads_to(cell, heading) => None,
                    Some(_) => Some(("in-wall", "runs into a wall")),
                };
                if let Some((code, fault)) = fault {
                    let message = format!("in `{room}`, this walk {fault} at {next}");
                    let place = line.place_of_params(param..param + 1);
                    let help = format!("it starts from {from}, and stops at {tile}");
                    return Err(Diagnostic::warning(code, place, message).with_help(help));
                }
                tile = next;
            }
        }
        Ok((grid.cell(tile)).and_then(|it| (it.endure == Sides::NONE).then_some(tile)))
    }

    fn area(&self, event: &EventSummary, line: &LineSummary, said: &OnMap) -> Option<Diagnostic> {
        let (&OnMap::Area { area, is_faced }, Some(room)) = (said, &event.key.room) else {
            return None;
        };
        let message = match self.grid(room).map(Grid::area) {
            None => {
                format!("the room `{room}` has no map, so nothing is ever in this event's area")
            }
            Some(whole) => {
                // One can face the tiles just outside the map.
                let rim = i32::from(is_faced);
                let corner = Tile::new(whole.max.x + rim, whole.max.y + rim);
                if !(area.within(Area::between(Tile::new(-rim, -rim), corner))).is_empty() {
                    return None;
                }
                format!("the map of `{room}` has no tile of this event's area")
            }
        };
        let is_reported = self.reported.contains(&line_of(&event.place));
        (self.off_map(line.place().clone(), message)).filter(|_| !is_reported)
    }
}

/// An event on a map has a shape whether or not it needs one, so there only a bare one is suspect.
fn unused_area(game: &Survey<'_>, event: &EventSummary) -> Option<Diagnostic> {
    if event.holder.is_some() {
        return None;
    }
    let may_use = |line: &LineSummary| {
        line.is_faulty
            || is_opaque(line)
            || (line.mentions()).any(|it| matches!(it.other(), Some(OnMap::Area { .. })))
    };
    let is_drawn = (game.maps.iter()).any(|(_, map)| map.place.file() == event.place.file());
    let is_bare =
        event.cause() == Some(&Cause::Rising) && event.lines_of(Role::Condition).next().is_none();
    (!event.area?.is_empty() && (is_bare || !is_drawn) && !event.lines.iter().any(may_use)).then(|| {
        let message = format!("the event `{}` starts wherever the player is, since nothing in it uses its area", event.key);
        let help = "give it the trigger `Step` or `Interact`, or the condition `char_at player`; to run on arrival, `Enter`";
        Diagnostic::warning("unused-area", event.place.clone(), message).with_help(help)
    })
}

/// The player's tile, if the event can start on only one.
fn starting_tile(event: &EventSummary) -> Option<Tile> {
    let area = event.area.filter(|it| it.min == it.max)?;
    let stands = Test::Stands("player".into(), TileSelector::Area(area));
    let is_there = matches!(event.cause(), Some(Cause::Step(_)))
        || event.required_tests().any(|test| *test == stands);
    is_there.then_some(area.min)
}

fn place_of_tile(line: &LineSummary, note: &LocatedMention) -> FilePlace {
    match line.origin {
        Origin::BuiltIn => line.place_of_params(1..3),
        _ => note.place(),
    }
}

/// Whether the line moves a character without saying which, or where to.
fn moves_anyone(line: &LineSummary) -> bool {
    wide::changes(line, Aspect::Position)
        && !(line.mentions()).any(|it| matches!(it.other(), Some(OnMap::Moves(..))))
}

fn moves_of(event: &EventSummary, who: &Id) -> usize {
    let mentions = event.lines.iter().flat_map(LineSummary::mentions);
    let is_move =
        |it: &&Mention| matches!(it.other(), Some(OnMap::Moves(mover, _)) if mover == who);
    mentions.filter(is_move).count()
}
