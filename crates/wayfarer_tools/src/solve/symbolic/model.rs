//! The rules that a symbolic search has learnt, and the states that can win by them.

use bevy::platform::collections::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::{
    GaveUp,
    cube::{Mode, Rewrite},
    diagram::{Diagram, Set},
    image::Direction,
    tour::Tour,
};
use crate::solve::{
    graph::{Label, Node},
    moves::{Kind, Move},
};

/// The kinds of move, in the order that a search allows them. So a play has none of a later kind
/// than it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Plain,
    Setback,
    Nightfall,
    List,
    /// No play may come to it: it is speculative, or it needs a counter to hold plenty.
    Inexact,
    Rewind,
}

impl Stage {
    pub const ALL: [Self; 6] = [
        Self::Plain,
        Self::Setback,
        Self::Nightfall,
        Self::List,
        Self::Inexact,
        Self::Rewind,
    ];

    pub fn of(played: &Move) -> Self {
        match played.kind {
            Kind::Rewind => Self::Rewind,
            _ if played.is_speculative() => Self::Inexact,
            _ if played.is_list => Self::List,
            _ if played.nightfall.is_some() => Self::Nightfall,
            Kind::Setback | Kind::Futile => Self::Setback,
            Kind::Plain | Kind::Opening => Self::Plain,
        }
    }

    pub fn mode(self) -> Mode {
        if self < Self::Inexact {
            Mode::Exact
        } else {
            Mode::May
        }
    }
}

/// What a move does, with one luck, to some states of one control.
pub struct Rule {
    /// The move's place in the model.
    pub played: usize,
    pub label: Label,
    /// A control, or an end.
    pub to: Node,
    pub rewrite: Rewrite,
}

impl Rule {
    pub fn stage(&self) -> Stage {
        Stage::of(&self.label.played)
    }
}

/// Which rules to follow.
pub type Filter<'a> = &'a dyn Fn(&Rule) -> bool;

/// Some states of each control.
pub type States = IndexMap<Node, Set>;

pub fn of_control(states: &States, control: Node) -> Set {
    states.get(&control).copied().unwrap_or_default()
}

#[derive(Default)]
pub struct Model {
    pub moves: IndexSet<Move>,
    /// By control. Those of one move and one kind of state are together, one for each luck.
    rules: HashMap<Node, Vec<Rule>>,
    /// For each control, those with a rule that leads to it.
    sources: HashMap<Node, IndexSet<Node>>,
    /// And those that its rules lead to.
    targets: HashMap<Node, IndexSet<Node>>,
}

impl Model {
    pub fn add(&mut self, control: Node, rule: Rule) {
        let is_listed = rule.label.observations.iter().any(|it| it.gets_play());
        if rule.to != control || rule.rewrite.writes() || !rule.label.luck.is_empty() || is_listed {
            self.sources.entry(rule.to).or_default().insert(control);
            (self.targets.entry(control).or_default())
                .extend(Some(rule.to).filter(|it| it.is_state()));
            self.rules.entry(control).or_default().push(rule);
        }
    }

    pub fn rules(&self, control: Node) -> &[Rule] {
        self.rules.get(&control).map_or(&[], Vec::as_slice)
    }

    pub fn any(&self, fits: impl Fn(&Rule) -> bool) -> bool {
        self.rules.values().flatten().any(fits)
    }

    pub fn sources(&self, control: Node) -> impl Iterator<Item = Node> {
        self.sources.get(&control).into_iter().flatten().copied()
    }

    pub fn targets(&self, control: Node) -> impl Iterator<Item = Node> {
        self.targets.get(&control).into_iter().flatten().copied()
    }

    /// The rules from one control to another, or those that change the cells of one.
    pub fn ways(&self, from: Node, to: Node, follows: Filter<'_>) -> Vec<&Rewrite> {
        let rules = self
            .rules(from)
            .iter()
            .filter(|it| it.to == to && follows(it));
        (rules
            .map(|it| &it.rewrite)
            .filter(|it| to != from || it.writes()))
        .collect()
    }

    /// Those among `states` in which one of the rules applies.
    pub fn enabling(&self, diagram: &mut Diagram, states: &States, fits: Filter<'_>) -> States {
        let of_one = |(&control, &set): (&Node, &Set)| {
            let rules = self.rules(control).iter().filter(|it| fits(it));
            let guards: Vec<_> = rules.map(|it| it.rewrite.guard()).collect();
            (
                control,
                diagram.step(
                    set,
                    &Vec::from_iter(&guards),
                    Direction::Forwards,
                    Mode::May,
                ),
            )
        };
        states.iter().map(of_one).collect()
    }

    /// Those among `within` from which the rules that it `follows` lead to one of `found`.
    pub fn leading_to(
        &self,
        diagram: &mut Diagram,
        mut found: States,
        within: &States,
        follows: Filter<'_>,
        mode: Mode,
    ) -> Result<States, GaveUp> {
        let mut tour = Tour::new(found.iter().filter(|it| !it.1.is_empty()).map(|it| *it.0));
        while let Some(control) = tour.current() {
            let set = of_control(&found, control);
            let Some(from) = tour.next(set, self.sources(control)) else {
                continue;
            };
            let (ways, known) = (self.ways(from, control, follows), of_control(&found, from));
            let all = of_control(within, from);
            let new = match from == control {
                _ if known == all => continue,
                true => diagram.closure(set, &ways, Direction::Backwards(all), mode),
                false => diagram.step(set, &ways, Direction::Backwards(all), mode),
            };
            let more = diagram.union(known, new);
            if more != known {
                found.insert(from, more);
                tour.go_to(from);
            }
            if diagram.is_spent() {
                break;
            }
        }
        if diagram.is_spent() {
            Err(GaveUp)
        } else {
            Ok(found)
        }
    }

    /// Those among `within` that some play wins from, with some luck.
    pub fn winning(
        &self,
        diagram: &mut Diagram,
        within: &States,
        follows: Filter<'_>,
        mode: Mode,
    ) -> Result<States, GaveUp> {
        let last = self.enabling(diagram, within, &|it| it.to == Node::WON && follows(it));
        self.leading_to(diagram, last, within, follows, mode)
    }

    /// Whether the player can win whatever their luck.
    pub fn wins_surely(
        &self,
        diagram: &mut Diagram,
        within: &States,
        follows: Filter<'_>,
        mode: Mode,
    ) -> Result<bool, GaveUp> {
        let is_sure = |rule: &Rule| follows(rule) && rule.label.luck.is_empty();
        let mut found = self.winning(diagram, within, &is_sure, mode)?;
        loop {
            let mut more = found.clone();
            for (&control, &set) in within {
                let moves = self
                    .rules(control)
                    .chunk_by(|_, next| next.label.is_alternative);
                for outcomes in moves.filter(|it| follows(&it[0]) && !is_sure(&it[0])) {
                    let sure = outcomes.iter().fold(set, |set, rule| match rule.to {
                        Node::WON => {
                            diagram.step(set, &[&rule.rewrite.guard()], Direction::Forwards, mode)
                        }
                        to => diagram.step(
                            of_control(&found, to),
                            &[&rule.rewrite],
                            Direction::Backwards(set),
                            mode,
                        ),
                    });
                    more.insert(control, diagram.union(of_control(&more, control), sure));
                }
            }
            let more = self.leading_to(diagram, more, within, &is_sure, mode)?;
            let wins = !of_control(&more, Node::BEGINNING).is_empty();
            if wins
                || within
                    .keys()
                    .all(|&it| of_control(&more, it) == of_control(&found, it))
            {
                return Ok(wins);
            }
            found = more;
        }
    }
}
