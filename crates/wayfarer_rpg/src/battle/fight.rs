//! One battle, from its first round to its end. It is the saved state of the action `battle`.

mod turns;

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Activity, ControlLock, EventKey, Id, footprint::BattleMode, save::Restored};
use wayfarer_events::{ActionContext, EventEngine, OpenPrompt, Prompt, Variables};
use wayfarer_game::CardScreen;
use wayfarer_tiles::{Stage, stage::Music};

use super::{
    Autoplay, NAME, Outcome, RESULT, ROUND,
    commands::{self, Page},
    ending, monsters,
};
use crate::{
    fighter::{Fighter, MAX_HP, MAX_MP, clear, held_id, number, set},
    menu::{Call, OpenPage},
    rules::{Battle, Rules},
    wording::{tell, text, word},
};

/// A battle in which neither side can win ends after this many rounds: fled if it can be, or else lost.
pub(crate) const MOST_ROUNDS: i64 = 500;
/// Who holds the control lock, and keeps the game busy.
const HOLDER: &str = "battle";

/// It exists while a [`Fight`] is running.
#[derive(Resource)]
pub(super) struct UnderWay;

/// A save's battle cannot clean up after itself if an edit has removed it, and would bar all others.
pub(super) fn forget_removed(
    _: On<Restored>,
    fight: Option<Res<UnderWay>>,
    mut variables: ResMut<Variables>,
) {
    if fight.is_none() && variables.get(NAME).is_some() {
        variables.clear(NAME);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Fight {
    /// Empty until the battle has begun.
    foes: Vec<Id>,
    /// Those who have yet to move in this round.
    order: VecDeque<Id>,
    acting: Option<Id>,
    tasks: VecDeque<Task>,
    wait: Wait,
    /// The battle's own events that have run, and are not to again for now.
    events_run: Vec<EventKey>,
    /// Whether the world's monster of the battle's name is being fought.
    has_monster: bool,
    /// What was playing before, if the battle has music of its own.
    earlier_music: Option<Option<Music>>,
}

#[derive(Serialize, Deserialize)]
enum Task {
    Run(Call),
    /// Lets the player read what has happened.
    Pause,
    /// Takes a turn off each of the fighter's statuses.
    CountDown(Id),
    Move(Id),
    Leave(Outcome),
}

#[derive(Default, Serialize, Deserialize)]
enum Wait {
    #[default]
    Nothing,
    Pause(Duration),
    Menu(OpenPage<Page>),
    Report(OpenPrompt),
    /// For the solver to choose how the battle ends.
    Outcome(OpenPrompt),
}

/// What each step of a battle looks things up in.
#[derive(Clone, Copy)]
struct Setting<'r> {
    rules: &'r Rules,
    id: &'r Id,
    battle: &'r Battle,
}

impl<'r> Setting<'r> {
    fn new(rules: &'r Rules, id: &'r Id) -> Result<Self> {
        Ok(Self {
            rules,
            id,
            battle: rules.battles.require(id)?,
        })
    }

    fn outcome(self, world: &World) -> Option<Outcome> {
        let has_lost = || {
            !self
                .rules
                .party(world)
                .iter()
                .any(|it| it.is_standing(world))
        };
        let has_won = || {
            !self
                .battle
                .fighters(self.rules)
                .any(|it| it.is_standing(world))
        };
        let is_game_over = wayfarer_world::rules::outcome(world).is_some();
        (Outcome::of(world).or_else(|| has_lost().then_some(Outcome::Lost)))
            .or_else(|| has_won().then_some(Outcome::Won))
            .or(is_game_over.then_some(Outcome::Fled))
    }

    fn outcomes(self) -> impl Iterator<Item = Outcome> {
        [Outcome::Won, Outcome::Lost]
            .into_iter()
            .chain(self.battle.can_flee.then_some(Outcome::Fled))
    }

    /// Fells the losing side, so that the battle's events and spoils follow as they would.
    fn bring_about(self, world: &mut World, outcome: Outcome) {
        let fallen = match outcome {
            Outcome::Won => self.battle.fighters(self.rules).collect(),
            Outcome::Lost => self.rules.party(world),
            Outcome::Fled => return set(world, &RESULT.into(), outcome.name()),
        };
        fallen
            .into_iter()
            .for_each(|it| set(world, &it.variables.hp, 0));
    }

    /// Whether the fighter stands, and has not left the party.
    fn can_act(self, world: &World, who: &Fighter) -> bool {
        who.is_standing(world) && (who.actor().is_none() || who.is_in_party(world))
    }
}

impl Fight {
    pub fn begin(&mut self, world: &mut World, id: &Id) -> Result {
        let rules = Rules::of(world);
        let at = Setting::new(&rules, id)?;
        if let Some(other) = held_id(world, NAME) {
            return Err(format!("the battle `{other}` is under way already").into());
        }
        self.foes.clone_from(&at.battle.foes);
        self.has_monster = monsters::is_fighting(world, id);
        set(world, &NAME.into(), id.as_str());
        set(world, &ROUND.into(), 0);
        clear(world, &RESULT.into());
        at.battle
            .fighters(&rules)
            .for_each(|foe| bring_on(world, foe));
        // An edit may have changed what their equipment gives.
        rules
            .party(world)
            .into_iter()
            .for_each(|it| it.apply_bonuses(world, &rules));
        if let (Some(name), Some(mut stage)) = (&at.battle.music, world.get_resource_mut::<Stage>())
        {
            self.earlier_music = Some(stage.music.replace(Music::new(name, 1.0)));
        }
        keep_party_up(world, &rules);
        hold_player(world, true);
        self.tasks.push_back(Task::Pause);
        tell(world, |world| {
            let names = at.battle.fighters(&rules).map(|it| it.shown_name(world));
            let foes = names.collect::<Result<Vec<_>>>()?.join(", ");
            Ok(text(world, "rpg.battle.begins", &[("foes", &foes)]))
        })
    }

    pub fn resume(&mut self, world: &mut World, id: &Id) -> Result {
        let rules = Rules::of(world);
        let at = Setting::new(&rules, id)?;
        hold_player(world, true);
        // An edit may have added foes.
        for foe in at.battle.fighters(&rules) {
            if !self.foes.contains(&foe.id) {
                self.foes.push(foe.id.clone());
                bring_on(world, foe);
            }
        }
        // It may also have removed what was to come, or what the open page is about.
        let events = &world.resource::<EventEngine>().summary().events;
        let is_known = |who: &Id| rules.fighters.get(who).is_some();
        self.tasks.retain(|task| match task {
            Task::Run(call) => events.iter().any(|it| it.key == call.event),
            Task::CountDown(who) | Task::Move(who) => is_known(who),
            Task::Pause | Task::Leave(_) => true,
        });
        self.acting.take_if(|it| !is_known(it));
        self.show(world, at)?;
        match &mut self.wait {
            Wait::Menu(open) => {
                let who = self.acting.as_ref().and_then(|it| rules.fighters.get(it));
                match who
                    .and_then(|it| commands::sheet(world, &rules, at.battle, it, &open.page).ok())
                {
                    Some(sheet) => open.reopen(world, sheet),
                    None => {
                        open.close(world);
                        self.wait = Wait::Nothing;
                        self.tasks.extend(self.acting.clone().map(Task::Move));
                    }
                }
            }
            Wait::Report(prompt) | Wait::Outcome(prompt) => prompt.reopen(world),
            Wait::Nothing | Wait::Pause(_) => {}
        }
        Ok(())
    }

    /// Leaves no trace of the battle, however it has ended.
    pub fn clean_up(&mut self, world: &mut World) {
        if self.foes.is_empty() {
            return;
        }
        match &self.wait {
            Wait::Menu(open) => open.close(world),
            Wait::Report(prompt) | Wait::Outcome(prompt) => prompt.close(world),
            Wait::Nothing | Wait::Pause(_) => {}
        }
        let rules = Rules::of(world);
        for name in self
            .foes
            .iter()
            .filter_map(|it| rules.fighters.get(it))
            .flat_map(|it| it.variables.iter())
        {
            if world.resource::<Variables>().get(name).is_some() {
                clear(world, name);
            }
        }
        let lasting: Vec<_> = rules
            .statuses
            .values()
            .map(|it| it.outlasts_battle)
            .collect();
        rules
            .actors()
            .for_each(|it| it.clear_statuses(world, &rules, |status| !lasting[status]));
        keep_party_up(world, &rules);
        if let (Some(music), Some(mut stage)) =
            (self.earlier_music.take(), world.get_resource_mut::<Stage>())
        {
            stage.music = music;
        }
        clear(world, &NAME.into());
        world.remove_resource::<CardScreen>();
        hold_player(world, false);
    }

    /// Goes on until it must wait, has called an event, or is over.
    pub fn update(&mut self, cx: &mut ActionContext<'_>, id: &Id) -> Result {
        let rules = Rules::of(cx.world());
        let at = Setting::new(&rules, id)?;
        if !self.has_waited(cx, at)? {
            return Ok(());
        }
        while matches!(self.wait, Wait::Nothing) {
            let world = cx.world_mut();
            match self.tasks.pop_front() {
                None => self.plan(world, at)?,
                Some(Task::Run(call)) if Outcome::of(world).is_none() => {
                    self.show(world, at)?;
                    return call.make(cx);
                }
                Some(Task::Run(_)) => {}
                Some(Task::Pause) if world.contains_resource::<Autoplay>() => {}
                Some(Task::Pause) => {
                    self.show(world, at)?;
                    let seconds = rules.settings()?.pause_seconds.get(world)?.clamp(0.0, 10.0);
                    self.wait = Wait::Pause(Duration::from_secs_f64(seconds));
                }
                Some(Task::CountDown(who)) => {
                    turns::count_down(world, &rules, rules.fighters.require(&who)?)?
                }
                Some(Task::Move(who)) => {
                    self.take_turn(world, at, rules.fighters.require(&who)?)?
                }
                Some(Task::Leave(outcome)) => return self.leave(cx, at, outcome),
            }
        }
        Ok(())
    }

    /// Says whether the wait is over, and answers the player's choice if it was for that.
    fn has_waited(&mut self, cx: &mut ActionContext<'_>, at: Setting<'_>) -> Result<bool> {
        match &mut self.wait {
            Wait::Nothing => {}
            Wait::Pause(left) => {
                *left = left.saturating_sub(cx.delta());
                if !left.is_zero() {
                    return Ok(false);
                }
            }
            Wait::Report(prompt) if prompt.answer(cx.world()).is_some() => {
                prompt.close(cx.world_mut())
            }
            Wait::Menu(open) if let Some(choice) = open.answer(cx.world()) => {
                open.close(cx.world_mut());
                let shown = open.page.clone();
                self.wait = Wait::Nothing;
                self.answer(cx.world_mut(), at, choice, shown)?;
                return Ok(true);
            }
            Wait::Menu(open) if open.is_in_other_language(cx.world()) => {
                return self.resume(cx.world_mut(), at.id).map(|()| false);
            }
            Wait::Outcome(prompt) if let Some(choice) = prompt.answer(cx.world()) => {
                prompt.close(cx.world_mut());
                at.bring_about(
                    cx.world_mut(),
                    at.outcomes().nth(choice).unwrap_or(Outcome::Won),
                );
            }
            Wait::Report(_) | Wait::Menu(_) | Wait::Outcome(_) => return Ok(false),
        }
        self.wait = Wait::Nothing;
        Ok(true)
    }

    fn show(&self, world: &mut World, at: Setting<'_>) -> Result {
        if !world.contains_resource::<Autoplay>() {
            let screen = commands::screen(world, at.rules, at.battle, self.acting.as_ref())?;
            world.insert_resource(screen);
        }
        Ok(())
    }

    /// Between two turns: runs an event of the battle that is due, ends the battle, or begins the next turn.
    fn plan(&mut self, world: &mut World, at: Setting<'_>) -> Result {
        self.acting = None;
        // Before the end is looked for, so that an event can give a foe last words, or a second life.
        let is_decided = Outcome::of(world).is_some();
        let round = number(world, &ROUND.into());
        let may_run = |each_round: bool| !is_decided && (round > 0 || !each_round);
        for event in at.battle.events.iter().filter(|it| may_run(it.each_round)) {
            if !self.events_run.contains(&event.event) && event.is_due.get(world)? {
                self.events_run.push(event.event.clone());
                let (user, target) = default();
                self.tasks.push_back(Task::Run(Call {
                    event: event.event.clone(),
                    user,
                    target,
                }));
                return Ok(());
            }
        }
        if let Some(outcome) = at.outcome(world) {
            return self.conclude(world, at, outcome);
        }
        if *world.resource::<BattleMode>() == BattleMode::Outcomes {
            let options = at
                .outcomes()
                .map(|it| format!("the battle `{}` is {}", at.id, it.name()));
            self.wait = Wait::Outcome(OpenPrompt::open(world, Prompt::Choice(options.collect())));
            return Ok(());
        }
        match self.order.pop_front() {
            Some(who) => self.begin_turn(world, at, &who),
            None if round >= MOST_ROUNDS && at.battle.can_flee => {
                self.conclude(world, at, Outcome::Fled)
            }
            None if round >= MOST_ROUNDS => self.conclude(world, at, Outcome::Lost),
            None => {
                self.begin_round(world, at);
                Ok(())
            }
        }
    }

    /// Hands out any spoils, and reports the result.
    fn conclude(&mut self, world: &mut World, at: Setting<'_>, outcome: Outcome) -> Result {
        set(world, &RESULT.into(), outcome.name());
        self.tasks.push_back(Task::Leave(outcome));
        let report = match outcome {
            _ if world.contains_resource::<Autoplay>() => return Ok(()),
            Outcome::Won => ending::reward(world, at.rules, at.battle)?,
            Outcome::Lost if at.battle.continue_on_defeat => word(world, "rpg.battle.lost"),
            Outcome::Lost | Outcome::Fled => return Ok(()),
        };
        self.show(world, at)?;
        self.wait = Wait::Report(OpenPrompt::open(world, Prompt::line(None, report)));
        Ok(())
    }

    fn leave(&self, cx: &mut ActionContext<'_>, at: Setting<'_>, outcome: Outcome) -> Result {
        if self.has_monster {
            monsters::settle(cx.world_mut(), at.id, at.battle, outcome)?;
        }
        if outcome == Outcome::Lost && !at.battle.continue_on_defeat {
            let last_words = word(cx.world(), "rpg.battle.lost");
            wayfarer_world::rules::lose(cx.world_mut(), &last_words);
            cx.cancel_event();
        }
        cx.stop();
        Ok(())
    }
}

/// A game that goes on needs someone who can fight.
fn keep_party_up(world: &mut World, rules: &Rules) {
    let party = rules.party(world);
    if wayfarer_world::rules::outcome(world).is_none()
        && !party.iter().any(|it| it.is_standing(world))
    {
        party
            .into_iter()
            .for_each(|it| set(world, &it.variables.hp, 1));
    }
}

fn hold_player(world: &mut World, is_held: bool) {
    match is_held {
        true => world.insert_resource(UnderWay),
        false => _ = world.remove_resource::<UnderWay>(),
    }
    world.resource_mut::<ControlLock>().set(HOLDER, is_held);
    world.resource_mut::<Activity>().set(HOLDER, is_held);
}

fn bring_on(world: &mut World, foe: &Fighter) {
    let (variables, stats) = (&foe.variables, &foe.first_stats);
    let others = [
        (&variables.hp, stats[MAX_HP]),
        (&variables.mp, stats[MAX_MP]),
        (&variables.level, foe.first_level),
    ];
    for (name, value) in variables
        .stats
        .iter()
        .zip(stats.iter().copied())
        .chain(others)
    {
        set(world, name, value);
    }
}
