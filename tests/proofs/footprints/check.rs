//! Holds each word to its footprint, in a random state and in states one move away from it.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::footprint::{Aspect, Effect, Footprint},
    prelude::*,
};

use super::{
    commands::Typed,
    lines::Line,
    parts::{Key, Parts},
    player::{Move, Player, Report},
    scope::Scope,
    tally::Tally,
};
use crate::{generator::dice::Dice, reference::State};

const MAX_MOVES_FROM_START: usize = 80;
const TRIES_FOR_NEIGHBOURS: usize = 80;
const COMMANDS_IN_A_ROUND: usize = 30;
const ROUNDS_BEFORE_RETRIES: usize = 12;
const RETRIES: usize = 12;
const MAX_COMPARISONS: usize = 12;

/// Each round tries one line of every word, and some commands.
pub fn run(player: &mut Player, lines: &[Line], rounds: usize, dice: &Dice) -> Tally {
    let mut words: BTreeMap<_, Vec<_>> = BTreeMap::new();
    // No footprint can be found for some expressions, and such a line claims nothing.
    for line in lines.iter().filter(|it| player.footprint(it).is_declared()) {
        words.entry(line.label()).or_default().push(line);
    }
    let start = State::capture(player.world());
    let mut check = Check {
        player,
        words: words.into_values().collect(),
        dice,
        tally: Tally::default(),
    };
    for round in 0..rounds {
        check.player.tidy();
        start.restore(check.player.world());
        check.round(round >= ROUNDS_BEFORE_RETRIES);
    }
    check.tally
}

struct Check<'a> {
    player: &'a mut Player,
    /// The lines of each word.
    words: Vec<Vec<&'a Line>>,
    dice: &'a Dice,
    tally: Tally,
}

struct Sample {
    state: State,
    parts: Parts,
}

struct Run<'a> {
    before: &'a Parts,
    after: Parts,
    report: Report,
    /// Light came to the player's room, so the rules may have visited and scored it.
    brought_light: bool,
}

impl Run<'_> {
    fn follows_from_light(&self, key: &Key) -> bool {
        self.brought_light && matches!(key.0, Aspect::Visited | Aspect::Score)
    }

    /// A follower keeps up with the player by itself, which `follow` declares once and for all.
    fn is_of_follower(&self, key: &Key) -> bool {
        let follows = |parts: &Parts| {
            parts
                .get(&(Aspect::Habit, key.1.clone()))
                .contains("Follow")
        };
        matches!(key.0, Aspect::Position | Aspect::Facing | Aspect::Place)
            && follows(self.before)
            && follows(&self.after)
    }
}

impl<'a> Check<'a> {
    fn round(&mut self, retries: bool) {
        let dice = self.dice;
        self.wander();
        let samples = self.neighbourhood();
        let lines = self.words.iter().map(|it| Move::Line(dice.pick(it)));
        let mut moves: Vec<_> = lines.collect();
        let world = self.player.world();
        samples[0].state.restore(world);
        moves.extend((0..COMMANDS_IN_A_ROUND).map(|_| Move::Typed(Typed::draw(world, dice))));
        for step in &moves {
            let first = dice.pick([&samples[0], &samples[0], dice.pick(&samples)]);
            self.check(step, first, &samples);
        }
        if retries {
            for label in self.tally.untested() {
                self.retry(&label, &samples);
            }
        }
    }

    /// Some words do something only with certain parameters in certain states.
    fn retry(&mut self, label: &str, samples: &[Sample]) {
        for _ in 0..RETRIES {
            let first = self.dice.pick(samples);
            first.state.restore(self.player.world());
            let verb = label.strip_prefix("verb ");
            let step = match (verb, self.words.iter().find(|it| it[0].label() == label)) {
                (Some(verb), _) => {
                    Move::Typed(Typed::draw_for(verb, self.player.world(), self.dice))
                }
                (_, Some(lines)) => Move::Line(self.dice.pick(lines)),
                _ => return,
            };
            let prepared = match step {
                Move::Line(line) if self.dice.percent(50) => self.prepare_for(line),
                _ => None,
            };
            self.check(&step, prepared.as_ref().unwrap_or(first), samples);
        }
    }

    /// Plays a few lines that write what this one uses, as `pause_music` must before `unpause_music`.
    fn prepare_for(&mut self, line: &Line) -> Option<Sample> {
        let own = self.player.footprint(line);
        let mut related: Vec<_> = self.words.iter().map(|it| *self.dice.pick(it)).collect();
        related.retain(|other| {
            let footprint = self.player.footprint(other);
            other.label() != line.label()
                && own
                    .parts_written()
                    .chain(own.parts_read())
                    .any(|it| footprint.may_write(it))
        });
        for _ in 0..3 {
            let step = Move::Line(self.dice.any(related.iter().copied())?);
            self.player.play(&step, self.luck());
        }
        let world = self.player.world();
        (rules::outcome(world).is_none() && !has_monster_off_map(world)).then(|| self.sample())
    }

    /// Any command or action, with a bias to those that change the world rather than the screen.
    fn any_move(&mut self) -> Move<'a> {
        let dice = self.dice;
        if dice.percent(25) {
            return Move::Typed(Typed::draw(self.player.world(), dice));
        }
        loop {
            let line = *dice.pick(dice.pick(&self.words));
            let is_rich = changes_world(&self.player.footprint(line));
            if !line.is_condition && (is_rich || dice.percent(30)) {
                return Move::Line(line);
            }
        }
    }

    fn luck(&self) -> u64 {
        self.dice.range(0..=1000) as u64
    }

    /// Plays at random, but takes back a move after which the player could do nothing.
    fn wander(&mut self) {
        for _ in 0..self.dice.range(0..=MAX_MOVES_FROM_START) {
            let (before, step) = (State::capture(self.player.world()), self.any_move());
            self.player.play(&step, self.luck());
            let world = self.player.world();
            let is_locked = world.resource::<ControlLock>().is_locked();
            if is_locked || rules::outcome(world).is_some() || has_monster_off_map(world) {
                before.restore(world);
            }
        }
    }

    fn sample(&mut self) -> Sample {
        Sample {
            state: State::capture(self.player.world()),
            parts: Parts::of(self.player.world()),
        }
    }

    /// The present state, and then states that each differ from it in other parts.
    fn neighbourhood(&mut self) -> Vec<Sample> {
        let mut samples = vec![self.sample()];
        let mut seen = BTreeSet::from([Vec::new()]);
        for _ in 0..TRIES_FOR_NEIGHBOURS {
            samples[0].state.restore(self.player.world());
            let step = self.any_move();
            self.player.play(&step, self.luck());
            if has_monster_off_map(self.player.world()) {
                continue;
            }
            let sample = self.sample();
            if seen.insert(samples[0].parts.differences(&sample.parts)) {
                samples.push(sample);
            }
        }
        samples
    }

    fn play<'s>(&mut self, step: &Move, sample: &'s Sample, luck: u64) -> Option<Run<'s>> {
        sample.state.restore(self.player.world());
        let world = self.player.world();
        let dark_room = rules::player_room(world).filter(|_| rules::in_darkness(world));
        let report = self.player.play(step, luck)?;
        let world = self.player.world();
        Some(Run {
            before: &sample.parts,
            report,
            brought_light: rules::player_room(world) == dark_room && !rules::in_darkness(world),
            after: Parts::of(self.player.world()),
        })
    }

    fn check(&mut self, step: &Move, first: &Sample, samples: &[Sample]) {
        let luck = self.luck();
        first.state.restore(self.player.world());
        let (footprint, nouns) = match step {
            Move::Line(line) => (self.player.footprint(line), [None, None]),
            Move::Typed(typed) => {
                let overhead = typed.overhead(self.player.world());
                (
                    typed.verb.footprint.clone().and(overhead),
                    typed.nouns.clone(),
                )
            }
        };
        let scope = Scope::new(&footprint, &nouns, self.player.world());
        let objects = |player: &mut Player| match step {
            Move::Line(_) => Some(None),
            Move::Typed(typed) => typed.objects(player.world()).map(Some),
        };
        let meaning = objects(self.player);
        let Some(run) = self.play(step, first, luck) else {
            return;
        };
        self.check_writes(step, &footprint, &scope, &run);
        if meaning.is_none() {
            return;
        }
        if let Move::Typed(typed) = step {
            self.check_refusal(typed, first, &run, luck);
        }

        let mut alike: Vec<_> = samples.iter().collect();
        alike.retain(|it| {
            let differences = first.parts.differences(&it.parts);
            !differences.is_empty() && !differences.iter().any(|key| scope.reads(key))
        });
        let is_condition = matches!(step, Move::Line(line) if line.is_condition);
        // Most actions only dress the stage, and would take most of the time.
        let most = if is_condition || changes_world(&footprint) {
            MAX_COMPARISONS
        } else {
            2
        };
        for _ in 0..alike.len().min(most) {
            let second = alike.swap_remove(self.dice.range(0..=alike.len() - 1));
            second.state.restore(self.player.world());
            // A verb's footprint leaves out that its nouns are in reach.
            if objects(self.player) == meaning
                && let Some(other) = self.play(step, second, luck)
            {
                self.check_reads(step, &footprint, &run, &other);
            }
        }
    }

    fn check_writes(&mut self, step: &Move, footprint: &Footprint, scope: &Scope, run: &Run) {
        let changes = run.before.differences(&run.after);
        let uses = self.tally.uses.entry(step.label()).or_default();
        uses.runs += 1;
        let own = match step {
            Move::Line(_) => footprint,
            Move::Typed(typed) => &typed.verb.footprint,
        };
        let is_telling = |key: &Key| own.may_write(key.0);
        uses.declares_writes |= own.parts_written().next().is_some();
        uses.telling_runs += usize::from(run.report.answer || changes.iter().any(is_telling));
        for key in changes.iter().filter(|it| {
            !scope.writes(it) && !run.follows_from_light(it) && !run.is_of_follower(it)
        }) {
            let change = describe(key, run.before, &run.after);
            self.fault(step, &format!("writes {:?}", key.0), change);
        }
        let may_fail = footprint.may_fail() || counters(footprint).next().is_some();
        let undeclared = [
            ("fails", run.report.has_failed && !may_fail),
            (
                "takes time",
                run.report.took_time && !footprint.may_take_time(),
            ),
            (
                "draws luck",
                run.report.drew_luck && !footprint.may_read(Aspect::Chance),
            ),
        ];
        for (fault, _) in undeclared.into_iter().filter(|it| it.1) {
            let room = run.before.get(&(Aspect::Room, "".into()));
            self.fault(step, fault, format!("in {room}"));
        }
    }

    /// The two runs began in states that agree on all that the footprint reads.
    fn check_reads(&mut self, step: &Move, footprint: &Footprint, one: &Run, other: &Run) {
        self.tally.uses.entry(step.label()).or_default().comparisons += 1;
        let causes = one.before.differences(other.before);
        let mut results = Vec::new();
        if one.report.answer != other.report.answer {
            results.push(("its answer".into(), String::new()));
        }
        let counter_differs = counters(footprint).any(|it| causes.contains(&it));
        if one.report.has_failed != other.report.has_failed && !counter_differs {
            results.push(("its failure".into(), String::new()));
        }
        // What is written may depend on what the part held. The screen and descriptions are filled
        // with text, whose variables no footprint lists: the solver keeps them all if a word reads either.
        for key in one.after.differences(&other.after) {
            let is_of_light = one.follows_from_light(&key) || other.follows_from_light(&key);
            let is_of_follower = one.is_of_follower(&key) || other.is_of_follower(&key);
            let is_text = matches!(key.0, Aspect::Screen | Aspect::Description);
            if !causes.contains(&key) && !is_text && !is_of_light && !is_of_follower {
                results.push((
                    format!("{:?}", key.0),
                    describe(&key, &one.after, &other.after),
                ));
            }
        }
        for (result, example) in results {
            let causes = causes
                .iter()
                .map(|it| describe(it, one.before, other.before));
            let example = format!("{example} after {}", Vec::from_iter(causes).join(", "));
            self.fault(step, &format!("reads more for {result}"), example);
        }
    }

    /// A command to which its verb does not apply does nothing, takes a turn and no more, or does
    /// the same without its second noun.
    fn check_refusal(&mut self, typed: &Typed, sample: &Sample, run: &Run, luck: u64) {
        let world = self.player.world();
        sample.state.restore(world);
        let [noun, other] = typed.objects(world).expect("its nouns are not ambiguous");
        if (typed.verb.applies)(world, &noun, &other) {
            return;
        }
        let scope = Scope::new(&typed.overhead(world), &typed.nouns, world);
        let changes = run.before.differences(&run.after);
        // Each command walks its own way, and so its turns may go otherwise than another's.
        let is_on_map = world.resource::<Board>().map().is_some();
        let is_like = |parts: &Parts| {
            let differences = parts.differences(&run.after);
            differences
                .iter()
                .all(|it| is_on_map && (scope.writes(it) || run.is_of_follower(it)))
        };
        let equivalents = [Some(Typed::wait(world)), typed.shortened(world)];
        let mut runs = (equivalents.into_iter().flatten())
            .filter_map(|it| self.play(&Move::Typed(it), sample, luck));
        if !is_like(run.before) && !runs.any(|it| is_like(&it.after)) {
            let step = Move::Typed(typed.clone());
            self.fault(&step, "does not apply, yet acts", format!("on {changes:?}"));
        }
    }

    fn fault(&mut self, step: &Move, fault: &str, example: String) {
        let example = format!("`{}` {example}", step.text());
        self.tally
            .add_fault(format!("{} {fault}", step.label()), example);
    }
}

/// Such a monster has been removed or has found no free tile. It appears when the map is next redrawn,
/// which even restoring the state does.
fn has_monster_off_map(world: &World) -> bool {
    let board = world.resource::<Board>();
    let mut monsters = rules::monster_ids(world).into_iter();
    board.map().is_some() && monsters.any(|it| board.character(&it).is_none())
}

fn changes_world(footprint: &Footprint) -> bool {
    let aspects = [Aspect::Place, Aspect::Monster, Aspect::Position];
    aspects.into_iter().any(|it| footprint.may_write(it))
}

/// The variables that it adds to, which may make it fail by what they hold.
fn counters(footprint: &Footprint) -> impl Iterator<Item = Key> {
    footprint.effects().filter_map(|effect| match effect {
        Effect::Adds(name, _) => Some((Aspect::Variable, name.clone())),
        _ => None,
    })
}

fn describe(key: &Key, one: &Parts, other: &Parts) -> String {
    format!(
        "{:?}({}) [{} | {}]",
        key.0,
        key.1,
        one.get(key),
        other.get(key)
    )
}
