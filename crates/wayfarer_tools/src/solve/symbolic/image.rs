//! The states that some moves lead to from a set of states, or from which they lead into it.

use bevy::platform::collections::HashMap;

use super::{
    cube::{Change, Mode, Rewrite},
    diagram::{Diagram, Set},
};

/// Which way the moves are followed.
#[derive(Clone, Copy)]
pub enum Direction {
    Forwards,
    /// To those among these states from which they are made.
    Backwards(Set),
}

impl Diagram {
    /// Where one of the moves leads.
    pub fn step(&mut self, set: Set, moves: &[&Rewrite], direction: Direction, mode: Mode) -> Set {
        Pass::run(self, set, moves, direction, mode, false)
    }

    /// Where any number of the moves lead. It works from the last cell up, and finishes each level
    /// before the next, which is known as *saturation*.
    pub fn closure(
        &mut self,
        set: Set,
        moves: &[&Rewrite],
        direction: Direction,
        mode: Mode,
    ) -> Set {
        Pass::run(self, set, moves, direction, mode, true)
    }
}

struct Pass<'a> {
    diagram: &'a mut Diagram,
    /// By the first cell that each involves, up to the last such.
    by_cell: Vec<Vec<&'a [Change]>>,
    is_backwards: bool,
    mode: Mode,
    repeats: bool,
    results: HashMap<(Set, Set), Set>,
    /// By the address of the first change that is left of a move.
    of_one: HashMap<(usize, Set, Set), Set>,
}

impl<'a> Pass<'a> {
    fn run(
        diagram: &'a mut Diagram,
        set: Set,
        moves: &[&'a Rewrite],
        direction: Direction,
        mode: Mode,
        repeats: bool,
    ) -> Set {
        let mut by_cell = Vec::new();
        for Rewrite(changes) in moves {
            let first = changes.first().map_or(0, |it| it.cell);
            by_cell.resize(by_cell.len().max(first + 1), Vec::new());
            by_cell[first].push(&changes[..]);
        }
        let (is_backwards, within) = match direction {
            Direction::Forwards => (false, Set::BOTTOM),
            Direction::Backwards(within) => (true, within),
        };
        let (results, of_one) = Default::default();
        Self {
            diagram,
            by_cell,
            is_backwards,
            mode,
            repeats,
            results,
            of_one,
        }
        .all(0, set, within)
    }

    /// Applies the moves that involve no cell before `cell`.
    fn all(&mut self, cell: usize, set: Set, within: Set) -> Set {
        if cell >= self.by_cell.len()
            || set.is_empty()
            || within.is_empty()
            || self.diagram.is_spent()
        {
            return if self.repeats { set } else { Set::EMPTY };
        }
        if let Some(&known) = self.results.get(&(set, within)) {
            return known;
        }
        let mut result = self.below(cell, set, within);
        loop {
            let before = result;
            for at in 0..self.by_cell[cell].len() {
                let from = if self.repeats { result } else { set };
                let mut new = self.one(self.by_cell[cell][at], cell, from, within);
                if self.repeats {
                    if self.diagram.union(result, new) == result {
                        continue;
                    }
                    new = self.below(cell, new, within);
                }
                result = self.diagram.union(result, new);
            }
            if !self.repeats || result == before || self.diagram.is_spent() {
                break;
            }
        }
        self.results.insert((set, within), result);
        result
    }

    /// Applies the moves that involve only later cells.
    fn below(&mut self, cell: usize, set: Set, within: Set) -> Set {
        if cell + 1 == self.by_cell.len() {
            return if self.repeats { set } else { Set::EMPTY };
        }
        self.each_child(set, within, |pass, set, within| {
            pass.all(cell + 1, set, within)
        })
    }

    #[inline]
    fn each_child(
        &mut self,
        set: Set,
        within: Set,
        mut map: impl FnMut(&mut Self, Set, Set) -> Set,
    ) -> Set {
        let (begun, mut last) = (self.diagram.begin(), None);
        for at in self.diagram.visit(set) {
            let (code, child) = self.diagram.edge(at);
            let within = match self.is_backwards {
                true => self.diagram.child(within, code),
                false => within,
            };
            // Most edges of a node lead to the same child.
            let mapped = match last {
                Some((given, mapped)) if given == (child, within) => mapped,
                _ => map(self, child, within),
            };
            last = Some(((child, within), mapped));
            self.diagram.push(begun, code, mapped);
        }
        self.diagram.finish(begun)
    }

    /// Applies what is left of one move.
    fn one(&mut self, changes: &'a [Change], cell: usize, set: Set, within: Set) -> Set {
        let Some((change, rest)) = changes.split_first() else {
            return match self.is_backwards {
                true => self.diagram.intersection(set, within),
                false => set,
            };
        };
        if set.is_empty() || within.is_empty() || self.diagram.is_spent() {
            return Set::EMPTY;
        }
        let key = (changes.as_ptr().addr(), set, within);
        if let Some(&known) = self.of_one.get(&key) {
            return known;
        }
        let result = if change.cell > cell {
            self.each_child(set, within, |pass, set, within| {
                pass.one(changes, cell + 1, set, within)
            })
        } else if self.is_backwards {
            self.undo(change, rest, set, within)
        } else {
            self.redo(change, rest, set)
        };
        self.of_one.insert(key, result);
        result
    }

    /// No write puts two codes in the opposite order, so the new edges come in order.
    fn redo(&mut self, change: &Change, rest: &'a [Change], set: Set) -> Set {
        let begun = self.diagram.begin();
        for at in self.diagram.visit(set) {
            let (code, child) = self.diagram.edge(at);
            for after in change.outcomes(code, self.mode) {
                let child = self.one(rest, change.cell + 1, child, Set::BOTTOM);
                self.diagram.push(begun, after, child);
            }
        }
        self.diagram.finish(begun)
    }

    fn undo(&mut self, change: &Change, rest: &'a [Change], set: Set, within: Set) -> Set {
        let begun = self.diagram.begin();
        for at in self.diagram.visit(within) {
            let (code, within) = self.diagram.edge(at);
            let mut so_far = None;
            for after in change.outcomes(code, self.mode) {
                let from = self.one(
                    rest,
                    change.cell + 1,
                    self.diagram.child(set, after),
                    within,
                );
                so_far = Some(match so_far {
                    None => from,
                    Some(others) if self.mode == Mode::Must => {
                        self.diagram.intersection(others, from)
                    }
                    Some(others) => self.diagram.union(others, from),
                });
            }
            self.diagram.push(begun, code, so_far.unwrap_or_default());
        }
        self.diagram.finish(begun)
    }
}
