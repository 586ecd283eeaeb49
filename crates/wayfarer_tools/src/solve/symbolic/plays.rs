//! A play to a win, a dead end or a loss: a shortest one, if that can be found at fair cost.

use bevy::platform::collections::HashMap;

use super::{
    cube::{Code, Mode},
    diagram::Diagram,
    history::History,
    image::Direction,
    model::{Filter, Model, Rule, Stage, States, of_control},
};
use crate::solve::{graph::Node, moves::Kind};

/// The diagram's work that one breadth-first search may take.
const BREADTH_FIRST_BUDGET: i64 = 100_000_000;
/// The work that reading one play from a history may take.
const PLAY_BUDGET: i64 = 500_000_000;
/// The most moves in a row that are tried for leaving out.
const LONGEST_DETOUR: usize = 32;

/// What a play is to end in.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Win,
    Rule(Filter<'a>),
    States(&'a States),
}

pub struct Planner<'a> {
    pub diagram: &'a mut Diagram,
    pub model: &'a Model,
    /// Of the whole search.
    pub history: &'a History,
    /// The time at which each of its exact stages ended.
    pub stages: &'a [(Stage, u32)],
    pub start: &'a [Code],
    /// By their last stage, and whether they leave out futile moves.
    pub searches: Vec<((Stage, bool), BreadthFirst)>,
}

pub struct BreadthFirst {
    history: History,
    frontier: States,
    budget: i64,
}

impl<'a> Planner<'a> {
    /// The rules of a play, and whether it is known to be a shortest.
    pub fn play(&mut self, target: Target<'_>) -> Option<(Vec<&'a Rule>, bool)> {
        self.diagram.budget = PLAY_BUDGET;
        let is_last = |rule: &Rule| match target {
            Target::Win => rule.to == Node::WON,
            Target::Rule(fits) => fits(rule),
            Target::States(_) => false,
        };
        let (stage, ends, (_, control, state)) = self.stages.iter().find_map(|&(stage, end)| {
            let ends = match target {
                Target::States(states) => states.clone(),
                _ => self
                    .model
                    .enabling(self.diagram, &self.history.reached, &|it| {
                        it.stage() <= stage && is_last(it)
                    }),
            };
            let first = self
                .history
                .earliest(self.diagram, &ends, self.start)
                .filter(|it| it.0 <= end)?;
            Some((stage, ends, first))
        })?;
        let ending = |rules: &[&'a Rule], model: &'a Model, start: &[Code]| {
            let (control, state) = rules
                .iter()
                .try_fold((Node::BEGINNING, start.to_vec()), |(_, state), rule| {
                    Some((rule.to, rule.rewrite.apply(&state)?))
                })?;
            let fits = |it: &&Rule| {
                it.stage() <= stage.max(Stage::Setback)
                    && is_last(it)
                    && it.rewrite.guard().apply(&state).is_some()
            };
            model.rules(control).iter().find(fits)
        };

        let kind = (stage.max(Stage::Setback), matches!(target, Target::Win));
        let wider = match target {
            Target::States(_) => ends,
            _ => self
                .model
                .enabling(self.diagram, &self.history.reached, &|it| {
                    it.stage() <= kind.0 && is_last(it)
                }),
        };
        let shortest = self.shortest(kind, &wider);
        let is_shortest = shortest.is_some() && kind.0 == Stage::Setback;
        self.diagram.budget = PLAY_BUDGET;
        let mut rules = match &shortest {
            Some(rules) => rules.clone(),
            None => (self.history).play_to(
                self.diagram,
                self.model,
                &|it| it.stage() <= stage,
                control,
                state,
            )?,
        };
        if !matches!(target, Target::States(_)) {
            rules.push(ending(&rules, self.model, self.start)?);
        }
        if shortest.is_none() {
            let has_ended = |rule: &Rule, state: &[Code]| match target {
                Target::States(states) => self.diagram.contains(of_control(states, rule.to), state),
                _ => is_last(rule),
            };
            rules = shortened(self.model, self.start, rules, &has_ended);
        }
        Some((rules, is_shortest))
    }

    /// Goes on with a breadth-first search, until it has reached one of `ends`.
    fn shortest(&mut self, kind: (Stage, bool), ends: &States) -> Option<Vec<&'a Rule>> {
        let (diagram, model) = (&mut *self.diagram, self.model);
        let follows = |rule: &Rule| {
            rule.stage() <= kind.0 && !(kind.1 && rule.label.played.kind == Kind::Futile)
        };
        let at = self
            .searches
            .iter()
            .position(|it| it.0 == kind)
            .unwrap_or_else(|| {
                let history = History::starting(diagram, self.start);
                let (frontier, budget) = (history.reached.clone(), BREADTH_FIRST_BUDGET);
                self.searches.push((
                    kind,
                    BreadthFirst {
                        history,
                        frontier,
                        budget,
                    },
                ));
                self.searches.len() - 1
            });
        let search = &mut self.searches[at].1;
        let mut found = search.history.earliest(diagram, ends, self.start);
        while found.is_none() && !search.frontier.is_empty() {
            search.advance(diagram, model, &follows);
            let mut frontier = search.frontier.iter();
            if frontier
                .any(|(&it, &set)| !diagram.intersection(set, of_control(ends, it)).is_empty())
            {
                found = search.history.earliest(diagram, ends, self.start);
            }
        }
        let (_, control, state) = found?;
        search
            .history
            .play_to(diagram, model, &follows, control, state)
    }
}

impl BreadthFirst {
    /// Adds the states that are one move further. Once its budget is spent, it has no frontier.
    fn advance(&mut self, diagram: &mut Diagram, model: &Model, follows: Filter<'_>) {
        let (mut next, others) = (
            States::new(),
            std::mem::replace(&mut diagram.budget, self.budget),
        );
        for (&control, &set) in &self.frontier {
            for to in model.targets(control) {
                let rewrites = model.ways(control, to, follows);
                let image = diagram.step(set, &rewrites, Direction::Forwards, Mode::Exact);
                let new = diagram.difference(image, of_control(&self.history.reached, to));
                next.insert(to, diagram.union(of_control(&next, to), new));
            }
        }
        self.budget = std::mem::replace(&mut diagram.budget, others);
        next.retain(|_, set| !set.is_empty() && self.budget >= 0);
        self.history.now += 1;
        for (&control, &set) in &next {
            self.history.add(diagram, control, set);
        }
        self.frontier = next;
    }
}

/// The play without the moves and detours that it does not need.
fn shortened<'m>(
    model: &'m Model,
    start: &[Code],
    mut rules: Vec<&'m Rule>,
    has_ended: &dyn Fn(&Rule, &[Code]) -> bool,
) -> Vec<&'m Rule> {
    let mut by_move = HashMap::<(Node, usize), Vec<&Rule>>::new();
    for control in rules.iter().map(|it| it.to).chain([Node::BEGINNING]) {
        if !model
            .rules(control)
            .first()
            .is_some_and(|it| by_move.contains_key(&(control, it.played)))
        {
            (model.rules(control).iter())
                .for_each(|it| by_move.entry((control, it.played)).or_default().push(it));
        }
    }
    // Makes the same moves with the same luck, and skips those that no longer do anything.
    let replay = |moves: &mut dyn Iterator<Item = &&'m Rule>| {
        let (mut control, mut state, mut made) = (Node::BEGINNING, start.to_vec(), Vec::new());
        for like in moves {
            let rules = by_move.get(&(control, like.played)).into_iter().flatten();
            let mut alike = rules.filter(|it| it.label.luck == like.label.luck);
            if let Some((rule, next)) = alike.find_map(|&it| Some((it, it.rewrite.apply(&state)?)))
            {
                made.push(rule);
                (control, state) = (rule.to, next);
                if has_ended(rule, &state) {
                    return Some(made);
                }
            }
        }
        None
    };
    rules = replay(&mut rules.iter()).unwrap_or(rules);
    loop {
        let (length, mut first) = (rules.len(), 1);
        while first < rules.len() {
            let ends = (first + 1..rules.len()).take(LONGEST_DETOUR);
            let mut ends =
                ends.filter(|&end| end == first + 1 || rules[end - 1].to == rules[first - 1].to);
            match ends.find_map(|end| replay(&mut rules[..first].iter().chain(&rules[end..]))) {
                Some(shorter) => rules = shorter,
                None => first += 1,
            }
        }
        if rules.len() == length {
            return rules;
        }
    }
}
