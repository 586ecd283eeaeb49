//! Random programs, run by the scheduler and by a model that counts every wait down by hand.

use std::time::Duration;

use bevy::prelude::*;
use proptest::{prelude::*, test_runner::RngSeed};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

/// What the test does between ticks, or a coroutine does in its turn.
#[derive(Debug, Clone)]
enum Act {
    Start(Vec<Step>),
    /// These pick among all the coroutines started so far.
    Stop(usize),
    Pause(usize),
    Resume(usize),
}

#[derive(Debug, Clone)]
enum Step {
    Act(Act),
    NextFrame,
    Ticks(u64),
    Sleep(u64),
    RealSleep(u64),
    /// Ticks against milliseconds.
    Race(u64, u64),
}

#[derive(Debug, Clone)]
enum Input {
    Act(Act),
    Tick { millis: u64, paused: bool },
}

fn act(depth: u32) -> BoxedStrategy<Act> {
    let control = prop_oneof![
        1 => (0..64_usize).prop_map(Act::Stop),
        2 => (0..64_usize).prop_map(Act::Pause),
        4 => (0..64_usize).prop_map(Act::Resume),
    ];
    if depth == 0 {
        return control.boxed();
    }
    let millis = || (0..12_u64).prop_map(|n| n * 50);
    let step = prop_oneof![
        3 => act(depth - 1).prop_map(Step::Act),
        3 => Just(Step::NextFrame),
        1 => (0..4_u64).prop_map(Step::Ticks),
        1 => millis().prop_map(Step::Sleep),
        1 => millis().prop_map(Step::RealSleep),
        1 => (1..5_u64, millis()).prop_map(|(ticks, millis)| Step::Race(ticks, millis)),
    ];
    prop_oneof![3 => control, 2 => prop::collection::vec(step, 0..10).prop_map(Act::Start)].boxed()
}

fn input() -> impl Strategy<Value = Input> {
    let tick = (0..=5_u64, prop::bool::weighted(0.15));
    prop_oneof![
        act(2).prop_map(Input::Act),
        tick.prop_map(|(n, paused)| Input::Tick {
            millis: n * 50,
            paused
        }),
    ]
}

#[derive(Resource, Default)]
struct Started(Vec<CoroutineControl>);

/// Has every coroutine run in `PostUpdate`.
#[derive(Resource)]
struct Elsewhere;

fn perform(world: &mut World, act: Act) {
    let started = world.resource::<Started>().0.clone();
    let pick = |n: usize| started.get(n % started.len().max(1));
    match act {
        Act::Start(steps) if world.contains_resource::<Elsewhere>() => {
            world.start_coroutine(co::in_schedule(PostUpdate, program(started.len(), steps)));
        }
        Act::Start(steps) => drop(world.start_coroutine(program(started.len(), steps))),
        Act::Stop(n) => pick(n)
            .into_iter()
            .for_each(|target| target.stop_now(world)),
        Act::Pause(n) => pick(n).into_iter().for_each(CoroutineControl::pause),
        Act::Resume(n) => pick(n).into_iter().for_each(CoroutineControl::resume),
    }
}

async fn program(id: usize, steps: Vec<Step>) {
    co::with_resource(|started: &mut Started| started.0.push(co::current()));
    let _guard = co::cleanup(move |_| log(format!("{id}:end")));
    let millis = Duration::from_millis;
    for (index, step) in steps.into_iter().enumerate() {
        log(format!("{id}:{index}"));
        match step {
            Step::Act(act) => co::with_world(|world| perform(world, act)),
            Step::NextFrame => drop(co::next_frame().await),
            Step::Ticks(count) => co::ticks(count).await,
            Step::Sleep(length) => co::sleep(millis(length)).await,
            Step::RealSleep(length) => co::real::sleep(millis(length)).await,
            Step::Race(count, length) => {
                co::race(co::ticks(count), co::sleep(millis(length))).await;
            }
        }
    }
}

/// Over when both counts are down to zero.
struct Countdown {
    real: bool,
    ticks: u64,
    millis: u64,
}

#[derive(Default)]
struct Modelled {
    steps: Vec<Step>,
    next: usize,
    /// Ready when any is over.
    waits: Vec<Countdown>,
    paused: bool,
    running: bool,
    stopping: bool,
    ended: bool,
}

#[derive(Default)]
struct Model {
    all: Vec<Modelled>,
    log: Vec<String>,
}

impl Model {
    fn perform(&mut self, act: Act) {
        let count = self.all.len();
        match act {
            Act::Start(steps) => {
                self.all.push(Modelled { steps, ..default() });
                self.run(count);
            }
            _ if count == 0 => {}
            Act::Stop(n) if self.all[n % count].running => self.all[n % count].stopping = true,
            Act::Stop(n) => self.end(n % count),
            Act::Pause(n) => self.all[n % count].paused = true,
            Act::Resume(n) => self.all[n % count].paused = false,
        }
    }

    fn end(&mut self, id: usize) {
        if !std::mem::replace(&mut self.all[id].ended, true) {
            self.log.push(format!("{id}:end"));
        }
    }

    fn run(&mut self, id: usize) {
        let wait = |real, ticks, millis| Countdown {
            real,
            ticks,
            millis,
        };
        self.all[id].running = true;
        self.all[id].waits.clear();
        while self.all[id].waits.is_empty() {
            let index = self.all[id].next;
            let Some(step) = self.all[id].steps.get(index).cloned() else {
                return self.end(id);
            };
            self.all[id].next += 1;
            self.log.push(format!("{id}:{index}"));
            self.all[id].waits = match step {
                Step::Act(act) => {
                    self.perform(act);
                    vec![]
                }
                Step::Ticks(0) => vec![],
                Step::NextFrame => vec![wait(false, 1, 0)],
                Step::Ticks(ticks) => vec![wait(false, ticks, 0)],
                Step::Sleep(millis) => vec![wait(false, 1, millis)],
                Step::RealSleep(millis) => vec![wait(true, 1, millis)],
                Step::Race(ticks, millis) => vec![wait(false, ticks, 0), wait(false, 1, millis)],
            };
        }
        self.all[id].running = false;
        if self.all[id].stopping {
            self.end(id);
        }
    }

    fn tick(&mut self, millis: u64, paused: bool) {
        let unpaused = self.all.iter_mut().filter(|one| !one.paused);
        for wait in unpaused.flat_map(|one| &mut one.waits) {
            if wait.real || !paused {
                wait.ticks = wait.ticks.saturating_sub(1);
                wait.millis = wait.millis.saturating_sub(millis);
            }
        }
        let is_over = |wait: &Countdown| wait.ticks == 0 && wait.millis == 0;
        let is_ready = |one: &Modelled| !one.ended && !one.paused && one.waits.iter().any(is_over);
        while let Some(id) = self.all.iter().position(is_ready) {
            self.run(id);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_scheduler_agrees_with_a_naive_model(
        inputs in prop::collection::vec(input(), 0..100),
        elsewhere: bool,
    ) {
        let mut app = app_with(CoroutinePlugin::in_schedule(PostUpdate));
        if elsewhere {
            app.insert_resource(Elsewhere);
        }
        app.init_resource::<Started>();
        let mut model = Model::default();
        logged();
        for input in inputs {
            match input {
                Input::Act(act) => {
                    perform(app.world_mut(), act.clone());
                    model.perform(act);
                }
                Input::Tick { millis, paused } => {
                    set_frame(&mut app, Duration::from_millis(millis));
                    let mut time = virtual_time(&mut app);
                    if paused { time.pause() } else { time.unpause() }
                    app.update();
                    model.tick(millis, paused);
                }
            }
            prop_assert_eq!(logged(), std::mem::take(&mut model.log).join(" "));
            prop_assert_eq!(alive(&app), model.all.iter().filter(|one| !one.ended).count());
        }
    }
}
