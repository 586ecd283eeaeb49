//! The walks, presses and talks of a map.

use bevy::prelude::*;
use wayfarer_core::Catalogue;
use wayfarer_game::search::exits_on_map;
use wayfarer_tiles::Board;
use wayfarer_world::{rules, search};

use super::{Ground, Kind, Menu, Move};

impl Menu<'_> {
    pub(super) fn map(&mut self, ground: &Ground) {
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
}
