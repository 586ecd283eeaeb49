//! Gives each room a cell of a grid, by the compass as far as its doors agree.

use std::collections::{HashMap, VecDeque};

use bevy::prelude::*;

use super::{Link, RoomMap};

/// How many cells a line may span.
const REACH: i32 = 4;
/// How many times each room may look for a better cell.
const PASSES: usize = 6;

/// The cell of each room, counted from 0,0. Parts that no door joins stand side by side.
pub(super) fn cells(map: &RoomMap) -> Vec<IVec2> {
    let mut links = vec![Vec::new(); map.rooms.len()];
    for link in (map.links.iter()).filter(|link| link.there.from != link.there.to) {
        links[link.there.from].push((link.there.to, link));
        links[link.there.to].push((link.there.from, link));
    }
    let mut grid = Grid {
        links: &links,
        cells: vec![None; links.len()],
        taken: HashMap::new(),
    };
    let mut cells = vec![IVec2::ZERO; links.len()];
    let (mut corner, mut bottom, mut width) = (IVec2::ZERO, 0, links.len().isqrt() as i32 + 2);
    let start = map.rooms.iter().position(|room| room.start);
    for first in start.into_iter().chain(0..links.len()) {
        if grid.cells[first].is_some() {
            continue;
        }
        grid.grow(first);
        let part: Vec<_> = grid.taken.drain().collect();
        let part_cells = || part.iter().map(|&(cell, _)| cell);
        let least = part_cells().fold(IVec2::MAX, IVec2::min);
        let size = part_cells().fold(IVec2::MIN, IVec2::max) - least + 1;
        width = width.max(size.x);
        if corner.x + size.x > width {
            corner = ivec2(0, bottom);
        }
        for (cell, room) in part {
            cells[room] = cell - least + corner;
        }
        bottom = bottom.max(corner.y + size.y);
        corner.x += size.x;
    }
    cells
}

/// Whether a straight line can join two cells without touching a room.
pub(super) fn in_sight(from: IVec2, to: IVec2, is_taken: impl Fn(IVec2) -> bool) -> bool {
    let (span, step) = ((to - from).abs(), (to - from).signum());
    let length = span.max_element();
    length == 1
        || (span.min_element() == 0
            && (2..=REACH).contains(&length)
            && !(1..length).any(|far| is_taken(from + step * far)))
}

struct Grid<'a> {
    /// For each room, its neighbours and the links to them.
    links: &'a [Vec<(usize, &'a Link)>],
    cells: Vec<Option<IVec2>>,
    /// The rooms of the part that is being laid out.
    taken: HashMap<IVec2, usize>,
}

impl Grid<'_> {
    /// Places every room that doors join to `first`. Those reached by the compass choose first.
    fn grow(&mut self, first: usize) {
        let (mut by_compass, mut others) = (VecDeque::from([first]), VecDeque::new());
        let mut placed = Vec::new();
        while let Some(room) = by_compass.pop_front().or_else(|| others.pop_front()) {
            if self.cells[room].is_some() {
                continue;
            }
            self.settle(room);
            placed.push(room);
            for &(neighbour, link) in &self.links[room] {
                if link.exits().any(|exit| exit.bearing().is_some()) {
                    by_compass.push_back(neighbour);
                } else {
                    others.push_back(neighbour);
                }
            }
        }
        for _ in 0..PASSES {
            if placed.iter().filter(|&&room| self.settle(room)).count() == 0 {
                break;
            }
        }
    }

    /// Moves a room to the best free cell near its neighbours, and says whether it moved.
    fn settle(&mut self, room: usize) -> bool {
        let old = self.cells[room];
        if let Some(old) = old {
            self.taken.remove(&old);
        }
        let neighbours = self.links[room].iter();
        let anchors: Vec<_> = (neighbours.filter_map(|&(other, _)| self.cells[other]))
            .take(8)
            .collect();
        let free_within = |radius: i32| {
            let square = move |&anchor: &IVec2| {
                let row = move |y| (-radius..=radius).map(move |x| anchor + ivec2(x, y));
                (-radius..=radius).flat_map(row)
            };
            let near = anchors.iter().flat_map(square);
            old.into_iter()
                .chain(near.filter(|cell| !self.taken.contains_key(cell)))
        };
        let best = (1..i32::BITS - 1)
            .find_map(|power| free_within(1 << power).min_by_key(|&cell| self.cost(room, cell)))
            .unwrap_or_default();
        self.cells[room] = Some(best);
        self.taken.insert(best, room);
        old != Some(best)
    }

    /// A link without a line is worst, then one against the compass, then a long or slanted one.
    fn cost(&self, room: usize, cell: IVec2) -> i32 {
        let of_link = |&(other, link): &(usize, &Link)| {
            let other = self.cells[other]?;
            let (length, step) = ((other - cell).abs().element_sum(), (other - cell).signum());
            if !in_sight(cell, other, |cell| self.taken.contains_key(&cell)) {
                return Some(24 + length);
            }
            let astray = link.exits().map(|exit| {
                let step = if exit.from == room { step } else { -step };
                match (exit.bearing(), exit.direction.as_str()) {
                    (Some(bearing), _) => 2 * (bearing - step).abs().element_sum(),
                    (None, "up") => 1 + step.y,
                    (None, "down") => 1 - step.y,
                    (None, _) => 0,
                }
            });
            Some(length + astray.sum::<i32>())
        };
        self.links[room].iter().filter_map(of_link).sum()
    }
}
