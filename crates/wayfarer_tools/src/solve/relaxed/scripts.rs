//! The operators for a game's events, and for its own verbs.

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Comparison, Id, Value,
    footprint::{Aspect, Cause, Effect, Footprint, StatePart, Subject, Test},
    internal::FootprintInternals,
};
use wayfarer_events::summary::{BlockKind, EventSummary, LineSummary, Role};
use wayfarer_world::{Character, DoorOf, Room, internal, rules};

use super::{
    facts::{Question, is_single_item},
    *,
};
use crate::solve::{
    goal::GOAL,
    relevance::{all, id_of, place},
    scripts::needed_by,
};

impl Builder<'_> {
    /// Adds what it takes for each line to run.
    pub(super) fn add_events(&mut self) {
        let (world, scripts) = (self.world, self.scripts);
        let events = &scripts.summary.events;
        let starts_any = scripts
            .footprints()
            .any(|it| it.plain_writes().any(|it| it.aspect == Aspect::Events));
        for (at, event) in events.iter().enumerate() {
            let mut needs = self.needs(event.lines_of(Role::Condition));
            needs.extend(event.once.then_some(Fact::Fresh(at)));
            self.add(
                0,
                needs.iter().cloned().chain([Fact::Called(at)]),
                [Fact::Started(at)],
            );
            if starts_any {
                self.add(1, [], [Fact::Called(at)]);
            }
            let room = event
                .key
                .room
                .as_ref()
                .and_then(|id| rules::room(world, id));
            needs.extend(room.map(Fact::In));
            if let Some(Cause::Talk(who)) = event.cause() {
                let who =
                    rules::thing(world, who).filter(|&it| world.get::<Character>(it).is_some());
                needs.extend(who.map(Fact::InReach));
            }
            let guards = needs.clone();
            if event.cause() != Some(&Cause::Called) {
                self.add(
                    event.cause().is_some_and(Cause::takes_input).into(),
                    needs,
                    [Fact::Started(at)],
                );
            }

            // Once one line has run, the rest are guarded only by their blocks.
            let acting = event
                .lines
                .iter()
                .enumerate()
                .filter(|(_, it)| it.footprint.parts_written().next().is_some());
            for (line_at, line) in acting.clone() {
                let blocks = event
                    .blocks_around(line)
                    .filter(|it| it.kind != BlockKind::Else);
                let needs = self.needs(blocks.flat_map(|it| &event.lines[it.tests.clone()]));
                self.add_travel(
                    line,
                    Fact::Runs(at, line_at),
                    &[&guards[..], &needs].concat(),
                );
                self.add(
                    0,
                    needs.into_iter().chain([Fact::Started(at)]),
                    [Fact::Runs(at, line_at)],
                );
            }
            self.add(
                0,
                [Fact::UnderWay(at)],
                acting.map(|(line, _)| Fact::Runs(at, line)),
            );
        }
    }

    /// Notes where a line takes the player, and what it gives them to carry.
    fn add_travel(&mut self, line: &LineSummary, runs: Fact, guards: &[Fact]) {
        let (world, from) = (self.world, Fact::room_among(guards));
        let barred = |fact: &Fact| match *fact {
            Fact::NotAt(thing, holder) if holder == rules::player(world) => Some(thing),
            _ => None,
        };
        for effect in line.footprint.effects() {
            match effect {
                Effect::Teleports(to, _) if let Some(to) = rules::room(world, to) => {
                    let bars = guards.iter().filter_map(barred).collect();
                    self.passages.push(Passage {
                        from,
                        to,
                        needs: vec![runs.clone()],
                        bars,
                    });
                }
                Effect::Moves(Subject::Id(thing), Subject::Id(to)) if *to == "player" => {
                    let given = rules::thing(world, thing)
                        .filter(|&it| is_single_item(world, it))
                        .zip(from);
                    self.push(
                        0,
                        [runs.clone()],
                        given.map(|(thing, room)| Fact::Brought(thing, room)),
                    );
                }
                _ => {}
            }
        }
    }

    fn needs<'l>(&mut self, conditions: impl Iterator<Item = &'l LineSummary>) -> Vec<Fact> {
        let (world, mut needs) = (self.world, Vec::new());
        for condition in conditions {
            let answers = needed_by(condition).into_iter();
            needs.extend(answers.filter_map(|(test, answer)| Fact::of_test(world, test, answer)));
            for fact in Fact::guesses(world, condition) {
                let guessed = Fact::Guessed(Box::new(fact.clone()));
                if !self.relaxed.facts.contains(&guessed) {
                    self.push(0, [fact], [guessed.clone()]);
                    self.push(GUESS_WAS_WRONG, [], [guessed.clone()]);
                }
                needs.push(guessed);
            }
        }
        needs
    }

    /// Adds what it takes for a `Command` event not to start, and gives that fact.
    pub(super) fn lets_by(&mut self, at: usize, event: &EventSummary) -> Fact {
        if !self.relaxed.facts.contains(&Fact::LetsBy(at)) {
            self.fact(Fact::LetsBy(at));
            for line in event.lines_of(Role::Condition) {
                let fails = line
                    .footprint
                    .test()
                    .and_then(|it| Fact::of_test(self.world, it, line.negated));
                self.add(0, fails, [Fact::LetsBy(at)]);
            }
        }
        Fact::LetsBy(at)
    }

    /// Adds what each line does. It comes last, since a line gives only facts that are already known.
    pub(super) fn add_effects(&mut self) {
        let scripts = self.scripts;
        // A sum comes to a number only from the near side of it.
        for question in self.questions() {
            for cmp in [Comparison::Less, Comparison::Greater] {
                self.fact(side_of(&question.name, cmp, &Value::Int(0)));
                equalled(&question)
                    .for_each(|bound| _ = self.fact(side_of(&question.name, cmp, bound)));
            }
        }
        let mut questions = HashMap::<Id, Vec<Question>>::new();
        (self.questions().into_iter())
            .for_each(|it| questions.entry(it.name.clone()).or_default().push(it));
        let positions: HashMap<_, _> = (scripts.summary.events.iter().map(|it| &it.key))
            .zip(0..)
            .collect();

        let lines = scripts
            .summary
            .events
            .iter()
            .enumerate()
            .flat_map(|(at, event)| {
                let may_win = !self.has_goal || event.key.name == GOAL;
                (event.lines.iter().enumerate())
                    .map(move |(line, it)| (Some(Fact::Runs(at, line)), &it.footprint, may_win))
            });
        let own_verbs = scripts.verbs.iter().filter(|it| !it.is_built_in);
        let own_verbs = own_verbs.map(|it| (None, &it.footprint, !self.has_goal));
        for (runs, footprint, may_win) in Vec::from_iter(lines.chain(own_verbs)) {
            let mut gives: Vec<_> = footprint
                .plain_writes()
                .flat_map(|it| self.facts_about(it))
                .collect();
            for effect in footprint.effects() {
                let about = |name| questions.get(name).into_iter().flatten();
                match effect {
                    Effect::Sets(name, _) | Effect::Clears(name) => {
                        let value = if let Effect::Sets(_, value) = effect {
                            Some(value)
                        } else {
                            None
                        };
                        gives.extend(
                            about(name)
                                .filter(|it| it.accepts(value))
                                .cloned()
                                .map(Fact::Variable),
                        );
                    }
                    Effect::Adds(name, step) => {
                        about(name).for_each(|it| self.add_sum(runs.clone(), it, *step))
                    }
                    Effect::Calls(event) | Effect::Starts(event) => {
                        gives.extend(positions.get(event).map(|&it| Fact::Called(it)))
                    }
                    _ => gives.extend(self.facts_from(effect)),
                }
            }
            gives.retain(|it| (may_win || *it != Fact::Won) && self.relaxed.facts.contains(it));
            if !gives.is_empty() {
                self.add(runs.is_none().into(), runs, gives);
            }
        }
    }

    fn questions(&self) -> Vec<Question> {
        let questions = self.relaxed.facts.iter().filter_map(|fact| match fact {
            Fact::Variable(question) => Some(question.clone()),
            _ => None,
        });
        questions.collect()
    }

    fn add_sum(&mut self, runs: Option<Fact>, question: &Question, step: i64) {
        let (name, gives) = (&question.name, || [Fact::Variable(question.clone())]);
        let (near_side, far) = match step {
            0.. => (Comparison::Less, Value::Int(i64::MAX)),
            _ => (Comparison::Greater, Value::Int(i64::MIN)),
        };
        // It sets a variable that was unset, and a sum may stop at 0.
        if question.accepts(Some(&far))
            || (question.accepts(Some(&Value::Int(0))) && !question.accepts(None))
        {
            return self.add(1, runs, gives());
        }
        for bound in equalled(question) {
            self.add(
                1,
                runs.iter()
                    .cloned()
                    .chain([side_of(name, near_side, bound)]),
                gives(),
            );
        }
        if question.accepts(Some(&Value::Int(0))) {
            self.add(
                1,
                runs.into_iter()
                    .chain([side_of(name, Comparison::Less, &Value::Int(0))]),
                gives(),
            );
        }
    }

    /// The facts that an effect on the world may make true.
    fn facts_from(&self, effect: &Effect) -> Vec<Fact> {
        let world = self.world;
        match effect {
            Effect::Wins => vec![Fact::Won],
            Effect::Teleports(room, _) => Vec::from_iter(rules::room(world, room).map(Fact::In)),
            Effect::Moves(Subject::Id(thing), Subject::Id(to))
                if let Some((thing, to)) = rules::thing(world, thing).zip(place(world, to)) =>
            {
                let is_left = |fact: &&Fact| matches!(**fact, Fact::NotAt(it, holder) if it == thing && holder != to);
                let left = self.relaxed.facts.iter().filter(is_left).cloned();
                left.chain([Fact::At(thing, to)]).collect()
            }
            Effect::Opens(Subject::Id(room), Some(way)) => {
                let door = rules::room(world, room).and_then(|it| rules::door(world, it, way));
                let sides = door
                    .into_iter()
                    .chain(door.and_then(|it| internal::far_side(world, it)));
                sides.map(Fact::Open).collect()
            }
            Effect::Reveals(room) => Vec::from_iter(rules::room(world, room).map(Fact::Revealed)),
            Effect::Moves(..) | Effect::Opens(..) | Effect::Goes => {
                let footprint = Footprint::new().does(effect.clone());
                footprint
                    .parts_written()
                    .flat_map(|it| self.facts_about(&it))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The facts that any change to the part may make true.
    fn facts_about(&self, part: &StatePart) -> Vec<Fact> {
        let world = self.world;
        let is_subject = |entity| id_of(world, entity).is_some_and(|id| part.subject.may_be(id));
        let is_door = |entity| world.get::<DoorOf>(entity).is_some();
        match part.aspect {
            Aspect::Outcome => return vec![Fact::Won],
            Aspect::Room => return all::<Room>(world).map(|(it, _)| Fact::In(it)).collect(),
            _ => {}
        }
        let is_about = |fact: &&Fact| match (part.aspect, *fact) {
            (Aspect::Variable, Fact::Variable(it)) => part.subject.may_be(&it.name),
            (Aspect::Doors, &Fact::Open(it)) => is_door(it),
            (Aspect::Place, &Fact::At(it, _) | &Fact::NotAt(it, _))
            | (Aspect::Open, &Fact::Open(it))
            | (Aspect::Doors, &Fact::Revealed(it))
            | (Aspect::Shining, &Fact::Shining(it))
            | (Aspect::Dark, &Fact::Lit(it)) => is_subject(it),
            _ => false,
        };
        self.relaxed
            .facts
            .iter()
            .filter(is_about)
            .cloned()
            .collect()
    }
}

/// The numbers that the variable is to equal.
fn equalled(question: &Question) -> impl Iterator<Item = &Value> {
    let values = match (&question.test, question.answer) {
        (Test::OneOf(_, values), true) => &values[..],
        (Test::Compares(_, Comparison::Equal, value), true)
        | (Test::Compares(_, Comparison::NotEqual, value), false) => std::slice::from_ref(value),
        _ => &[],
    };
    values.iter().filter(|it| it.as_f64().is_some())
}

fn side_of(name: &Id, cmp: Comparison, bound: &Value) -> Fact {
    Fact::Variable(Question {
        name: name.clone(),
        test: Test::Compares(Aspect::Variable.of(name), cmp, bound.clone()),
        answer: true,
    })
}
