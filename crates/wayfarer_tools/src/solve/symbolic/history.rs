//! The order in which a search has reached its states, and so a play to each.

use bevy::platform::collections::HashMap;

use super::{
    cube::{Code, Cube, Mode},
    diagram::{Diagram, Set},
    image::Direction,
    model::{Filter, Model, Rule, States},
};
use crate::solve::graph::Node;

/// Each state was reached by rules from states of earlier times: by one rule, or by several that
/// stay in its control.
#[derive(Default)]
pub struct History {
    /// For each control: the times at which it gained states, and all that it had then.
    gains: HashMap<Node, Vec<(u32, Set)>>,
    pub reached: States,
    pub now: u32,
}

impl History {
    pub fn starting(diagram: &mut Diagram, state: &[Code]) -> Self {
        let mut history = Self::default();
        let set = diagram.singleton(state);
        history.add(diagram, Node::BEGINNING, set);
        history
    }

    /// Says whether any of the states is new.
    pub fn add(&mut self, diagram: &mut Diagram, control: Node, set: Set) -> bool {
        let before = self.reached.get(&control).copied().unwrap_or_default();
        let all = diagram.union(before, set);
        if all != before && !diagram.is_spent() {
            self.reached.insert(control, all);
            self.gains.entry(control).or_default().push((self.now, all));
        }
        all != before
    }

    fn gains(&self, control: Node) -> &[(u32, Set)] {
        self.gains.get(&control).map_or(&[], Vec::as_slice)
    }

    fn before(&self, control: Node, time: u32) -> Set {
        let gains = self.gains(control);
        let earlier = &gains[..gains.partition_point(|it| it.0 < time)];
        earlier.last().map_or(Set::EMPTY, |it| it.1)
    }

    fn time_of(&self, diagram: &Diagram, control: Node, state: &[Code]) -> Option<u32> {
        let gains = self.gains(control);
        Some(
            gains
                .get(gains.partition_point(|it| !diagram.contains(it.1, state)))?
                .0,
        )
    }

    /// One of the first of `targets` to be reached, with its time.
    pub fn earliest(
        &self,
        diagram: &mut Diagram,
        targets: &States,
        preferred: &[Code],
    ) -> Option<(u32, Node, Vec<Code>)> {
        let first = targets
            .iter()
            .filter(|it| !it.1.is_empty())
            .filter_map(|(&control, &set)| {
                let gains = self.gains(control);
                let at = gains.partition_point(|it| diagram.intersection(it.1, set).is_empty());
                let &(time, reached) = gains.get(at)?;
                Some((time, control, diagram.intersection(reached, set)))
            });
        let (time, control, set) = first.min_by_key(|it| it.0)?;
        Some((
            time,
            control,
            diagram.pick(set, &Cube::default(), preferred)?,
        ))
    }

    /// The rules of a play from the beginning to a state that has been reached.
    pub fn play_to<'m>(
        &self,
        diagram: &mut Diagram,
        model: &'m Model,
        follows: Filter<'_>,
        mut control: Node,
        mut state: Vec<Code>,
    ) -> Option<Vec<&'m Rule>> {
        let mut backwards = Vec::new();
        while control != Node::BEGINNING {
            let time = self.time_of(diagram, control, &state)?;
            let target = diagram.singleton(&state);
            let mut best: Option<(u32, _, _, _)> = None;
            for source in model.sources(control) {
                let earlier = Direction::Backwards(self.before(source, time));
                for rule in model
                    .rules(source)
                    .iter()
                    .filter(|it| it.to == control && follows(it))
                {
                    let from = diagram.step(target, &[&rule.rewrite], earlier, Mode::Exact);
                    if let Some(from) = diagram.pick(from, &Cube::default(), &state)
                        && let Some(time) = self.time_of(diagram, source, &from)
                        && best.as_ref().is_none_or(|&(least, ..)| time < least)
                    {
                        best = Some((time, source, from, rule));
                    }
                }
            }
            match best {
                Some((_, source, from, rule)) => {
                    backwards.push(rule);
                    (control, state) = (source, from);
                }
                None => {
                    let rules = model
                        .rules(control)
                        .iter()
                        .filter(|it| it.to == control && follows(it));
                    let (from, steps) =
                        self.way_within(diagram, &Vec::from_iter(rules), control, &state, time)?;
                    backwards.extend(steps.into_iter().rev());
                    state = from;
                }
            }
        }
        backwards.reverse();
        Some(backwards)
    }

    /// A state of the control from before `time`, and the rules that lead from it to `state`.
    fn way_within<'m>(
        &self,
        diagram: &mut Diagram,
        rules: &[&'m Rule],
        control: Node,
        state: &[Code],
        time: u32,
    ) -> Option<(Vec<Code>, Vec<&'m Rule>)> {
        let (earlier, within) = (self.before(control, time), self.before(control, time + 1));
        let (mut leading, mut rings, mut idle) = (diagram.singleton(state), Vec::new(), 0);
        for &rule in rules.iter().cycle() {
            let from = diagram.step(
                leading,
                &[&rule.rewrite],
                Direction::Backwards(within),
                Mode::Exact,
            );
            let more = diagram.union(leading, from);
            idle = if more == leading { idle + 1 } else { 0 };
            if idle > rules.len() || diagram.is_spent() {
                return None;
            }
            if more != leading {
                rings.push((rule, leading));
                leading = more;
            }
            if !diagram.intersection(from, earlier).is_empty() {
                break;
            }
        }
        let start = diagram.intersection(leading, earlier);
        let start = diagram.pick(start, &Cube::default(), state)?;
        let (mut now, mut steps) = (start.clone(), Vec::new());
        for (rule, nearer) in rings.into_iter().rev() {
            if !diagram.contains(nearer, &now) {
                now = rule.rewrite.apply(&now)?;
                steps.push(rule);
            }
        }
        Some((start, steps))
    }
}
