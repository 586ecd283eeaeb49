//! The states that some moves lead to from a set of states, or from which they lead into it.

use bevy::platform::collections::HashMap;

use super::{
    cube::{Change, Code, Mode, Rewrite, Write},
    diagram::{Diagram, Edge, Set},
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
        let begun = self.diagram.begin();
        for at in self.diagram.visit(set) {
            let edge = self.diagram.edge(at);
            let mut first = edge.first;
            while first <= edge.last {
                let (within, last) = match self.is_backwards {
                    true => self.diagram.child(within, first),
                    false => (within, edge.last),
                };
                let (last, child) = (last.min(edge.last), map(self, edge.child, within));
                self.diagram.push(begun, Edge { first, last, child });
                first = last + 1;
            }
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

    fn redo(&mut self, change: &Change, rest: &'a [Change], set: Set) -> Set {
        let mut result = Set::EMPTY;
        for at in self.diagram.visit(set) {
            let edge = self.diagram.edge(at);
            for (first, last) in change.allowed.within(edge.first, edge.last) {
                let was_plenty =
                    change.plenty() == Some(last) && matches!(change.write, Write::Add(_));
                let (first, mut last) = (
                    change.after(first),
                    if was_plenty { last } else { change.after(last) },
                );
                last -= Code::from(self.mode == Mode::Exact && change.plenty() == Some(last));
                let child = self.one(rest, change.cell + 1, edge.child, Set::BOTTOM);
                let node = self.diagram.node(first, last, child);
                result = self.diagram.union(result, node);
            }
        }
        result
    }

    fn undo(&mut self, change: &Change, rest: &'a [Change], set: Set, within: Set) -> Set {
        let begun = self.diagram.begin();
        for at in self.diagram.visit(within) {
            let edge = self.diagram.edge(at);
            for (mut first, end) in change.allowed.within(edge.first, edge.last) {
                while first <= end {
                    let (target, last) = self.target(change, set, first);
                    let (last, child) = (
                        last.min(end),
                        self.one(rest, change.cell + 1, target, edge.child),
                    );
                    self.diagram.push(begun, Edge { first, last, child });
                    first = last + 1;
                }
            }
        }
        self.diagram.finish(begun)
    }

    /// What the later cells must come to hold for the change to lead into `set` from `code`, and up
    /// to which code that is so.
    fn target(&mut self, change: &Change, set: Set, code: Code) -> (Set, Code) {
        let (after, ceiling) = (change.after(code), change.bounds.ceiling);
        let (mut child, mut last) = self.diagram.child(set, after);
        match change.write {
            Write::Keep => (child, last),
            Write::Set(_) => (child, Code::MAX),
            Write::Add(_) if change.plenty() == Some(code) => {
                while last < ceiling {
                    let other;
                    (other, last) = self.diagram.child(set, last + 1);
                    child = match self.mode {
                        Mode::Must => self.diagram.intersection(child, other),
                        _ => self.diagram.union(child, other),
                    };
                }
                (child, code)
            }
            Write::Add(step) => {
                let last = if last >= ceiling {
                    ceiling
                } else {
                    last - step
                };
                (
                    child,
                    last.min(change.plenty().map_or(Code::MAX, |it| it - 1)),
                )
            }
        }
    }
}
