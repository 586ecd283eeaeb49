//! Which reductions a search uses, given what it was told and what code the game has.

use wayfarer_core::footprint::Aspect;

use super::{Solver, own_code::OwnCode, scripts::PartSet};

/// A way to search fewer states. The manual says when each applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// Forgets the score and the rooms visited, where no script asks about them.
    Score,
    /// Forgets the turn, beyond what nightfall and scripts tell apart.
    Turns,
    /// Tells day from night, but not one turn of the day from another.
    Night,
    /// Forgets variables that no script reads, and events that only show something.
    Variables,
    /// Leaves alone the items that no rule reads.
    Items,
    /// Where walking about changes nothing, drops an item only where that can matter.
    Keys,
    /// On a map, treats as one place the tiles that nothing tells apart.
    Walks,
    /// Forgets what only decides whether an event without effect starts. By default it is used only
    /// where a short search does not end and [`Symbolic`](Self::Symbolic) does not apply.
    Slice,
    /// Searches sets of states, and not each by itself. By default it is used only where a short
    /// search does not end.
    Symbolic,
    /// Proves a state a dead end without trying its moves, if no play could win from it even if
    /// whatever had been true stayed true.
    Relaxed,
}

impl Reduction {
    /// Every reduction.
    pub const ALL: &[Self] = &[
        Self::Score,
        Self::Turns,
        Self::Night,
        Self::Variables,
        Self::Items,
        Self::Keys,
        Self::Walks,
        Self::Slice,
        Self::Symbolic,
        Self::Relaxed,
    ];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Turns => "turns",
            Self::Night => "night",
            Self::Variables => "variables",
            Self::Items => "items",
            Self::Keys => "keys",
            Self::Walks => "walks",
            Self::Slice => "slice",
            Self::Symbolic => "symbolic",
            Self::Relaxed => "relaxed",
        }
    }

    /// What it forgets, unless a footprint reads it.
    fn aspects(self) -> &'static [Aspect] {
        use Aspect::*;
        match self {
            Self::Score => &[Score, Visited],
            Self::Variables => &[
                Variable,
                Events,
                Dialogue,
                Description,
                Layers,
                Music,
                Screen,
                Speed,
                Sprite,
            ],
            Self::Items => &[Place, Worn, Open, Doors, Light],
            Self::Walks => &[Position, Facing],
            Self::Turns
            | Self::Night
            | Self::Keys
            | Self::Slice
            | Self::Symbolic
            | Self::Relaxed => &[],
        }
    }

    /// Whether it holds of code without a footprint too, since the search checks it as it plays.
    fn needs_no_footprints(self) -> bool {
        matches!(self, Self::Turns | Self::Night)
    }
}

pub(super) struct Reductions {
    pub own_code: OwnCode,
    /// The reductions that were turned on or off by name. The last word counts.
    chosen: Vec<(Reduction, bool)>,
    pub is_plain: bool,
    /// Whether every command is tried, and not only those that write what a script reads.
    pub tries_everything: bool,
    pub drops: bool,
    pub trusts_own_code: bool,
    pub ignores_types: bool,
}

impl Reductions {
    pub fn new(solver: &Solver, own_code: OwnCode) -> Self {
        let mut reductions = Self {
            own_code,
            chosen: solver.chosen.clone(),
            is_plain: solver.is_plain,
            tries_everything: false,
            drops: solver.drops,
            trusts_own_code: solver.trusts_own_code,
            ignores_types: !solver.ignored.is_empty(),
        };
        reductions.tries_everything =
            solver.is_plain || (reductions.is_opaque() && !reductions.uses(Reduction::Items));
        reductions
    }

    /// Whether the game has code that may read and write everything.
    pub fn is_opaque(&self) -> bool {
        !self.own_code.undeclared.is_empty()
    }

    pub fn uses(&self, reduction: Reduction) -> bool {
        self.choice(reduction).unwrap_or(match reduction {
            // Without it no search would end, so even a plain one has it.
            Reduction::Turns => self.own_code.turn_reader.is_none(),
            Reduction::Slice | Reduction::Symbolic => false,
            _ if self.is_plain => false,
            _ => !self.is_opaque() || reduction.needs_no_footprints(),
        })
    }

    /// Whether a search may turn to one of those that it does without at first.
    pub fn allows(&self, reduction: Reduction) -> bool {
        self.choice(reduction).unwrap_or(!self.is_plain) && !self.is_opaque()
    }

    fn choice(&self, reduction: Reduction) -> Option<bool> {
        let chosen = self.chosen.iter().rfind(|(it, _)| *it == reduction);
        chosen.map(|&(_, is_on)| is_on)
    }

    /// Whether it was told to use a reduction that the game's own code may break.
    pub fn takes_on_trust(&self, reduction: Reduction) -> bool {
        self.is_opaque()
            && self.choice(reduction) == Some(true)
            && !matches!(
                reduction,
                Reduction::Night | Reduction::Symbolic | Reduction::Relaxed
            )
    }

    /// Whether it forgets the turn only until the game's own code is seen to read it.
    pub fn watches_turn(&self) -> bool {
        self.is_opaque() && self.uses(Reduction::Turns) && !self.takes_on_trust(Reduction::Turns)
    }

    /// What something other than the scripts' footprints is taken to read.
    pub fn assumed_reads(&self) -> PartSet {
        let mut parts = PartSet::default();
        let unused = Reduction::ALL.iter().filter(|&&it| !self.uses(it));
        parts.extend(unused.flat_map(|it| it.aspects()).copied());
        parts.extend(self.is_opaque().then_some(Aspect::Daytime));
        parts.extend(self.is_plain.then_some(Aspect::PreviousRoom));
        parts
    }
}
