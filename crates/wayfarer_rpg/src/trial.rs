//! Plays one battle many times, to show how hard it is.

mod chart;
mod report;

use std::{ops::RangeInclusive, thread, time::Duration};

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use wayfarer_core::{
    Activity, Chance, Diagnostic, Diagnostics, EventKey, FilePlace, Id, Intent, Intents, Narration,
    SaveGameExt, Severity, UndoLimit, footprint::Effect, save::Snapshot, testing::TestAppExt,
};
use wayfarer_events::{
    Dialogue, EventEngine, ExecuteExt, Prompt, ScriptProblem, check_line, summary::LineSummary,
};

use crate::{
    bag,
    battle::{Autoplay, Outcome, ROUND},
    fighter::{MAX_HP, number, set},
    params::unknown_id,
    party::growth::level_up,
    rules::Rules,
};
use report::Totals;
pub use report::{LevelReport, TrialReport};

/// Long frames get through a script's waits quickly.
const FRAME: Duration = Duration::from_secs(1);
/// The opening, or one battle, is given up after this many frames.
const MOST_FRAMES: usize = 20_000;

/// A battle to play many times, and the party to play it with.
///
/// The game's opening is played first, with the first option of each choice. The party then fights
/// by its `tactics`. Where none applies, a member heals or revives anyone who is below a third of
/// their HP, and otherwise uses their dearest skill that hurts on the weakest foe. No one flees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The id of a battle, or of a foe.
    pub battle: Id,
    /// The actors. Without any, it is the party as it stands.
    pub party: Vec<Id>,
    /// The levels to raise the party to, one after another, fully rested. Without any, it stays as it is.
    pub levels: Option<RangeInclusive<u16>>,
    /// Script lines that prepare the party, such as `equip rue,billhook`.
    pub setup_lines: Vec<String>,
    /// The bytes of a save to start from, in place of the opening.
    pub save: Option<Vec<u8>>,
    /// How many battles to play at each level.
    pub fights: u32,
    /// The same seed gives the same report, on any number of threads.
    pub seed: u64,
    /// By default, one for each core.
    pub threads: usize,
}

impl Trial {
    /// 2,000 fights with the party that the game starts with.
    pub fn new(battle: impl Into<Id>) -> Self {
        Self {
            battle: battle.into(),
            party: Vec::new(),
            levels: None,
            setup_lines: Vec::new(),
            save: None,
            fights: 2000,
            seed: 0,
            threads: thread::available_parallelism().map_or(1, usize::from),
        }
    }

    /// Plays it. `setup` adds the rules, [`RpgPlugin`](crate::RpgPlugin) and the game to an app that has `MinimalPlugins`.
    ///
    /// # Errors
    ///
    /// If the game has errors, the trial names something that it lacks, or a battle fails.
    pub fn run(&self, setup: impl Fn(&mut App) + Sync) -> Result<TrialReport, Diagnostics> {
        let (setup, threads) = (&setup, self.threads.clamp(1, self.fights.max(1) as usize));
        let shares: Result<Vec<_>, _> = thread::scope(|scope| {
            let spawn = |first| {
                scope.spawn(move || self.play_share(setup, (first..self.fights).step_by(threads)))
            };
            let workers: Vec<_> = (0..threads as u32).map(spawn).collect();
            let join = |it: thread::ScopedJoinHandle<'_, _>| {
                it.join().unwrap_or_else(|it| std::panic::resume_unwind(it))
            };
            workers.into_iter().map(join).collect()
        });
        Ok(TrialReport::new(&self.battle, shares?))
    }

    /// Plays the fights with these numbers at each level.
    fn play_share(
        &self,
        setup: &impl Fn(&mut App),
        fights: impl Iterator<Item = u32> + Clone,
    ) -> Result<Vec<Totals>, Diagnostics> {
        let mut app = self.open(setup)?;
        let rules = Rules::of(app.world());
        let mut levels: Vec<_> = self
            .levels
            .clone()
            .into_iter()
            .flatten()
            .map(i64::from)
            .collect();
        if levels.is_empty() {
            levels.push(0);
        }
        let mut all = Vec::new();
        for level in levels {
            let world = app.world_mut();
            for member in rules
                .party(world)
                .into_iter()
                .filter(|_| self.levels.is_some())
            {
                (member.level(world)..level)
                    .try_for_each(|_| level_up(world, member))
                    .map_err(failure)?;
                member.restore(world, &rules);
            }
            let start = Snapshot::capture(world).map_err(failure)?;
            let mut totals = Totals::new(world, &rules);
            for fight in fights.clone() {
                app.insert_resource(Chance::seeded(
                    self.seed.wrapping_shl(32) ^ u64::from(fight),
                ));
                self.fight(&mut app, &rules, &mut totals)?;
                start.restore(app.world_mut());
            }
            all.push(totals);
        }
        Ok(all)
    }

    /// The game, ready for the first fight.
    fn open(&self, setup: &impl Fn(&mut App)) -> Result<App, Diagnostics> {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins).init_resource::<Autoplay>();
        setup(&mut app);
        app.insert_resource(UndoLimit(0))
            .insert_resource(Chance::seeded(self.seed));
        app.finish();
        app.cleanup();
        // Each thread has an app of its own.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.set_frame_time(FRAME).finish_loading()?;
        let rules = Rules::of(app.world());
        if rules.battles.get(&self.battle).is_none() {
            return Err(unknown_id("battle", &self.battle, default(), rules.battles.ids()).into());
        }
        let autoplay = Autoplay {
            healing: events_with(app.world(), &["heal", "revive"]),
            harmful: events_with(app.world(), &["hurt"]),
        };
        app.insert_resource(autoplay);
        if let Some(save) = &self.save {
            app.world_mut().load_save(save).map_err(failure)?;
        }
        play_while(&mut app, |world| world.resource::<Activity>().is_busy())?;
        self.prepare(app.world_mut(), &rules)?;
        Ok(app)
    }

    fn prepare(&self, world: &mut World, rules: &Rules) -> Result<(), Diagnostics> {
        let actors = rules.actors().map(|it| &it.id);
        if let Some(stranger) = self
            .party
            .iter()
            .find(|id| actors.clone().all(|it| it != *id))
        {
            return Err(unknown_id("actor", stranger, default(), actors).into());
        }
        for actor in rules.actors().filter(|_| !self.party.is_empty()) {
            set(
                world,
                &actor.variables.in_party,
                self.party.contains(&actor.id),
            );
        }
        for line in &self.setup_lines {
            let problems = check_line(world, line);
            if problems.has_errors() {
                return Err(problems);
            }
            world.execute_line(line).map_err(failure)?;
        }
        let max_level = rules.settings().map_err(failure)?.max_level;
        match &self.levels {
            _ if rules.party(world).is_empty() => Err(failure("the party has no members")),
            _ if wayfarer_world::rules::outcome(world).is_some() => {
                Err(failure("the game is over before the first fight"))
            }
            Some(levels) if i64::from(*levels.end()) > max_level => {
                Err(failure(format!("the highest level is {max_level}")))
            }
            Some(levels)
                if rules
                    .party(world)
                    .iter()
                    .all(|it| it.level(world) > i64::from(*levels.start())) =>
            {
                Err(failure(format!(
                    "the party is above level {} already",
                    levels.start()
                )))
            }
            _ => Ok(()),
        }
    }

    fn fight(&self, app: &mut App, rules: &Rules, totals: &mut Totals) -> Result<(), Diagnostics> {
        let event = format!("trial.{}", self.battle);
        app.world_mut()
            .resource_mut::<EventEngine>()
            .start(&event)
            .map_err(failure)?;
        play_while(app, |world| {
            world.resource::<EventEngine>().is_running(&event)
        })?;
        let world = app.world();
        totals.fights += 1;
        match Outcome::of(world) {
            Some(Outcome::Won) => totals.won += 1,
            Some(Outcome::Lost) => {
                totals.lost += 1;
                return Ok(());
            }
            _ => return Ok(()),
        }
        totals.rounds += number(world, &ROUND.into());
        for member in totals.party.iter().filter_map(|it| rules.fighters.get(it)) {
            totals.hp_left += member.hp(world).clamp(0, member.stat(world, MAX_HP).max(0));
            totals.mp_left += member.mp(world);
            totals.fallen += i64::from(!member.is_standing(world));
        }
        for (item, carried, used) in &mut totals.items {
            *used += i64::from(*carried) - i64::from(bag::count(world, item));
        }
        Ok(())
    }
}

/// The events that have an action with one of these names, or call one that has.
fn events_with(world: &World, words: &[&str]) -> Vec<EventKey> {
    let summary = world.resource::<EventEngine>().summary();
    let mut found = Vec::new();
    loop {
        let calls_one = |it: &Effect| matches!(it, Effect::Calls(key) if found.contains(key));
        let counts = |line: &LineSummary| {
            words.contains(&line.word.as_str()) || line.footprint.effects().any(calls_one)
        };
        let more = (summary.events.iter())
            .filter(|it| !found.contains(&it.key) && it.lines.iter().any(counts));
        let more: Vec<_> = more.map(|it| it.key.clone()).collect();
        if more.is_empty() {
            return found;
        }
        found.extend(more);
    }
}

/// Plays at least one frame, closing each line and picking the first option of each choice.
fn play_while(app: &mut App, goes_on: impl Fn(&World) -> bool) -> Result<(), Diagnostics> {
    for _ in 0..MOST_FRAMES {
        let intent = app
            .world()
            .resource::<Dialogue>()
            .current()
            .map(|prompt| match prompt {
                Prompt::Choice(_) => Intent::Choose(0),
                _ => Intent::Confirm,
            });
        intent
            .into_iter()
            .for_each(|it| app.world_mut().resource_mut::<Intents>().send(it));
        app.update();
        let world = app.world_mut();
        world.resource_mut::<Messages<Narration>>().clear();
        let mut problems = world.resource_mut::<Messages<ScriptProblem>>();
        if let Some(ScriptProblem(error)) =
            problems.drain().find(|it| it.0.severity == Severity::Error)
        {
            return Err(error.into());
        }
        if !goes_on(world) {
            return Ok(());
        }
    }
    Err(failure(format!(
        "a scene had not ended after {MOST_FRAMES} frames, with the first option of each choice"
    )))
}

fn failure(cause: impl std::fmt::Display) -> Diagnostics {
    let message = cause.to_string();
    // A `BevyError` may go on with a backtrace.
    Diagnostic::error(
        "trial",
        FilePlace::default(),
        message.lines().next().unwrap_or_default(),
    )
    .into()
}
