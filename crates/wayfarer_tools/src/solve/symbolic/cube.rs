//! Conditions on the cells of a state, and changes to them.

use std::ops::RangeInclusive;

/// What a cell holds, as a number.
pub type Code = i32;

/// Some codes, as ranges in order that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Codes(Vec<RangeInclusive<Code>>);

impl Codes {
    pub fn all() -> Self {
        Self::range(Code::MIN..=Code::MAX)
    }

    pub fn range(range: RangeInclusive<Code>) -> Self {
        Self(Vec::from_iter((!range.is_empty()).then_some(range)))
    }

    pub fn of(codes: impl IntoIterator<Item = Code>) -> Self {
        Self::of_ranges(codes.into_iter().map(|it| it..=it))
    }

    pub fn of_ranges(ranges: impl Iterator<Item = RangeInclusive<Code>>) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_unstable_by_key(|it| *it.start());
        ranges.dedup_by(|next, kept| {
            let touches = next.start().saturating_sub(1) <= *kept.end();
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(ranges)
    }

    /// The first and last of each of its runs between these two.
    #[inline]
    pub fn within(&self, first: Code, last: Code) -> impl Iterator<Item = (Code, Code)> {
        let runs = self
            .0
            .iter()
            .map(move |it| (first.max(*it.start()), last.min(*it.end())));
        runs.filter(|(first, last)| first <= last)
    }

    #[inline]
    pub fn contains(&self, code: Code) -> bool {
        self.0.iter().any(|range| range.contains(&code))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn complement(&self) -> Self {
        let (mut gaps, mut next) = (Vec::new(), Some(Code::MIN));
        for range in &self.0 {
            let before = next.filter(|it| it < range.start());
            gaps.extend(before.map(|first| first..=range.start() - 1));
            next = range.end().checked_add(1);
        }
        gaps.extend(next.map(|first| first..=Code::MAX));
        Self(gaps)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let pairs = (self.0.iter()).flat_map(|a| other.0.iter().map(move |b| (a, b)));
        let shared = pairs.map(|(a, b)| *a.start().max(b.start())..=*a.end().min(b.end()));
        Self(shared.filter(|it| !it.is_empty()).collect())
    }
}

/// A cell, and the codes that it is to have.
pub type Literal = (usize, Codes);

/// The states in which each of some cells has one of some codes. The cells are in order.
#[derive(Clone, Debug, Default)]
pub struct Cube(Vec<Literal>);

impl Cube {
    pub fn literals(&self) -> &[Literal] {
        &self.0
    }

    pub fn codes(&self, cell: usize) -> Option<&Codes> {
        self.position(cell).ok().map(|at| &self.0[at].1)
    }

    /// Narrows it to the states that satisfy `literals`, and gives cubes for all its other states.
    pub fn split(&mut self, literals: &[Literal]) -> Vec<Self> {
        let mut rest = Vec::new();
        for (cell, wanted) in literals {
            let so_far = self.codes(*cell).cloned().unwrap_or_else(Codes::all);
            let others = so_far.intersection(&wanted.complement());
            if !others.is_empty() {
                let mut other = self.clone();
                other.set(*cell, others);
                rest.push(other);
                self.set(*cell, so_far.intersection(wanted));
            }
        }
        rest
    }

    fn set(&mut self, cell: usize, codes: Codes) {
        match self.position(cell) {
            Ok(at) => self.0[at].1 = codes,
            Err(at) => self.0.insert(at, (cell, codes)),
        }
    }

    fn position(&self, cell: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&cell, |it| it.0)
    }
}

/// The numbers that stand for all those beyond them in a counter's cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub floor: Code,
    pub ceiling: Code,
    /// The counter can also fall, so the ceiling means "plenty", which may or may not last.
    pub is_plenty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Write {
    Keep,
    Set(Code),
    Add(Code),
}

/// What to make of a counter that holds plenty, whose value is not known.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// No move may lead to that.
    Exact,
    /// Some value that it could have will do.
    May,
    /// Each must.
    Must,
}

/// What a move needs of one cell, and does to it.
#[derive(Clone, Debug)]
pub struct Change {
    pub cell: usize,
    pub allowed: Codes,
    pub write: Write,
    pub bounds: Bounds,
}

impl Change {
    /// What it makes of an allowed code. Of plenty, it is the least that may be left.
    #[inline]
    pub fn after(&self, code: Code) -> Code {
        match self.write {
            Write::Keep => code,
            Write::Set(code) => code,
            Write::Add(step) => {
                (code.saturating_add(step)).clamp(self.bounds.floor, self.bounds.ceiling)
            }
        }
    }

    /// The code that means plenty, if the cell has one.
    #[inline]
    pub fn plenty(&self) -> Option<Code> {
        self.bounds.is_plenty.then_some(self.bounds.ceiling)
    }
}

/// What a move needs of a state and does to it, in order of the cells.
#[derive(Clone, Debug, Default)]
pub struct Rewrite(pub Vec<Change>);

impl Rewrite {
    pub fn writes(&self) -> bool {
        self.0.iter().any(|it| it.write != Write::Keep)
    }

    /// The same needs, with no change.
    pub fn guard(&self) -> Self {
        let keep = |change: &Change| Change {
            write: Write::Keep,
            ..change.clone()
        };
        Self(self.0.iter().map(keep).collect())
    }

    /// The state that it makes of `state`, if it applies and the result is exact.
    pub fn apply(&self, state: &[Code]) -> Option<Vec<Code>> {
        let applies = |it: &Change| {
            it.allowed.contains(state[it.cell]) && it.plenty() != Some(it.after(state[it.cell]))
        };
        self.0.iter().all(applies).then(|| {
            let mut next = state.to_vec();
            (self.0.iter()).for_each(|it| next[it.cell] = it.after(state[it.cell]));
            next
        })
    }
}
