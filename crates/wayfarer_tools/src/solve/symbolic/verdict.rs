//! The answers that the sets of a finished symbolic search hold.

use super::{
    GaveUp, Search,
    cube::Mode,
    diagram::Diagram,
    model::{Rule, Stage, States, of_control},
    plays::{Planner, Target},
};
use crate::solve::{
    conclude::{MOST_LISTED, Searched},
    expansion::Expander,
    graph::{Graph, Node},
    moves::Kind,
    observation::Observation,
    verdict::{Findings, Luck, Path},
};

/// The states from which a win is certain to be possible, and those from which one may be.
#[derive(Clone)]
struct Prospects {
    wins: States,
    may_win: States,
}

impl Search {
    pub(super) fn conclude(
        mut self,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Searched, GaveUp> {
        let real = self.prospects(false)?;
        let rewound = match self.model.any(|it| it.stage() == Stage::Rewind) {
            true => self.prospects(true)?,
            false => real.clone(),
        };
        let begins = |states: &States| !of_control(states, Node::BEGINNING).is_empty();
        let winnable = (begins(&real.wins) || !begins(&real.may_win)).then(|| begins(&real.wins));
        let diagram = &mut self.diagram;
        let late = outside(diagram, &self.exact, &real.may_win);
        let mut dead = outside(diagram, &late, &rewound.may_win);
        // No clock can be set back to before the opening.
        let start = &self.learner.cells.start;
        for rule in self.model.rules(Node::BEGINNING) {
            let opened = rule
                .rewrite
                .apply(start)
                .filter(|it| diagram.contains(of_control(&late, rule.to), it));
            if let Some(set) = opened.map(|it| diagram.singleton(&it)) {
                dead.insert(rule.to, diagram.union(of_control(&dead, rule.to), set));
            }
        }
        let late = outside(diagram, &late, &dead);
        let may_be_dead = !outside(diagram, &self.possible, &rewound.wins).is_empty();
        let may_be_late = !outside(diagram, &self.possible, &real.wins).is_empty();
        let is_unsettled = winnable.is_none()
            || (dead.is_empty() && (may_be_dead || (may_be_late && late.is_empty())));
        if diagram.is_spent()
            || (is_unsettled && !self.model.any(|it| it.label.played.is_speculative()))
        {
            return Err(GaveUp);
        }
        let luck = self.luck(winnable);
        let states = self.diagram.count(
            (self.possible.iter())
                .filter(|it| *it.0 != Node::BEGINNING)
                .map(|it| *it.1),
        );

        let mut planner = Planner {
            diagram: &mut self.diagram,
            model: &self.model,
            history: &self.history,
            stages: &self.stages,
            start: &self.learner.cells.start,
            searches: Vec::new(),
        };
        let mut graph = Graph::new(self.learner.player.beginning())?;
        let mut expander = Expander::new(self.learner.player);
        let mut path = |target: Target<'_>| {
            let (rules, is_shortest) = planner.play(target)?;
            let edges = expander.follow(&mut graph, rules.iter().map(|it| &it.label))?;
            Some(Path { edges, is_shortest })
        };
        let mut needed =
            |is_needed: bool, target| is_needed.then(|| path(target).ok_or(GaveUp)).transpose();
        let solution = needed(winnable == Some(true), Target::Win)?;
        let dead_end = needed(!dead.is_empty(), Target::States(&dead))?;
        let time_dead_end = needed(
            !late.is_empty() && winnable != Some(false),
            Target::States(&late),
        )?;

        let mut seen = Vec::from_iter(self.seen.iter().cloned());
        seen.sort_unstable();
        let has_opened = |it: &Observation| matches!(it, Observation::Shut(room, way) if self.seen.contains(&Observation::Opened(room.clone(), way.clone())));
        let (mut observations, mut plays) = (Vec::new(), 0);
        for observation in seen {
            let is_listed =
                observation.gets_play() && !has_opened(&observation) && plays < 3 * MOST_LISTED;
            if is_listed && !goes_on() {
                return Err(GaveUp);
            }
            plays += usize::from(is_listed);
            let shows = |rule: &Rule| rule.label.observations.contains(&observation);
            let path = is_listed.then(|| path(Target::Rule(&shows))).flatten();
            observations.push((observation, path));
        }
        observations.sort_by_key(|(_, path)| path.as_ref().map(|it| it.edges.len()));
        graph.moves_tried = self.learner.runs;
        Ok(Searched {
            findings: Findings {
                winnable,
                luck,
                solution,
                dead_end,
                time_dead_end,
                needs_clock: is_unsettled,
                observations,
            },
            player: expander.into_player(),
            is_symbolic: true,
            graph,
            states,
        })
    }

    fn prospects(&mut self, rewinds: bool) -> Result<Prospects, GaveUp> {
        let Self { model, diagram, .. } = self;
        let within = if rewinds {
            &self.history.reached
        } else {
            &self.possible
        };
        let is_allowed = |rule: &Rule| rewinds || rule.stage() != Stage::Rewind;
        let is_certain = |rule: &Rule| is_allowed(rule) && !rule.label.played.is_speculative();
        let wins = model.winning(diagram, within, &is_certain, Mode::Must)?;
        let is_exact = !model.any(|it| {
            it.label.played.is_speculative() || it.rewrite.0.iter().any(|it| it.bounds.is_plenty)
        });
        let may_win = match is_exact {
            true => wins.clone(),
            false => model.winning(diagram, within, &is_allowed, Mode::May)?,
        };
        Ok(Prospects { wins, may_win })
    }

    fn luck(&mut self, winnable: Option<bool>) -> Luck {
        let Self {
            model,
            diagram,
            possible,
            ..
        } = self;
        if winnable != Some(true) || !model.any(|it| !it.label.luck.is_empty()) {
            return Luck::Unknown;
        }
        let is_real = |rule: &Rule| rule.label.played.kind != Kind::Rewind;
        let is_by_day = |rule: &Rule| is_real(rule) && rule.label.played.nightfall.is_none();
        match model.wins_surely(diagram, possible, &is_by_day, Mode::Must) {
            Ok(true) => Luck::NotNeeded { moves: u32::MAX },
            Ok(false)
                if matches!(
                    model.wins_surely(diagram, possible, &is_real, Mode::May),
                    Ok(false)
                ) =>
            {
                Luck::Needed
            }
            _ => Luck::Unknown,
        }
    }
}

/// The states of `all`, after the opening, that are not among `others`.
fn outside(diagram: &mut Diagram, all: &States, others: &States) -> States {
    let rest = all
        .iter()
        .map(|(&it, &set)| (it, diagram.difference(set, of_control(others, it))));
    rest.filter(|(control, set)| *control != Node::BEGINNING && !set.is_empty())
        .collect()
}
