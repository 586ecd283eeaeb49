//! The rounds of a battle, and what a fighter does in a turn.

use std::cmp::Reverse;

use bevy::prelude::*;
use wayfarer_core::{Chance, Id};

use super::{Fight, Setting, Task, Wait};
use crate::{
    battle::{
        Autoplay, Outcome, RESULT, ROUND,
        commands::{self, Page},
        tactics,
    },
    effects::tell_of_status,
    fighter::{Fighter, SPEED, add, number, set},
    menu::{Call, OpenPage},
    rules::Rules,
    wording::{tell, word},
};

impl Fight {
    /// The fastest go first, and at equal speed the party does.
    pub(super) fn begin_round(&mut self, world: &mut World, at: Setting<'_>) {
        add(world, &ROUND.into(), 1);
        let repeating = at.battle.events.iter().filter(|it| it.each_round);
        self.events_run
            .retain(|key| repeating.clone().all(|it| it.event != *key));
        let mut fighters = at.rules.party(world);
        fighters.extend(at.battle.fighters(at.rules));
        fighters.sort_by_cached_key(|it| Reverse(it.stat(world, SPEED)));
        self.order = fighters.into_iter().map(|it| it.id.clone()).collect();
    }

    pub(super) fn begin_turn(&mut self, world: &mut World, at: Setting<'_>, id: &Id) -> Result {
        let Some(who) = at.rules.fighters.get(id).filter(|it| at.can_act(world, it)) else {
            return Ok(());
        };
        self.acting = Some(id.clone());
        let mut hindrance = None;
        for (index, status) in at
            .rules
            .statuses
            .values()
            .enumerate()
            .filter(|(at, _)| who.has_status(world, *at))
        {
            hindrance = hindrance.or(status.skips_turn.then_some(index));
            if let Some(event) = status.each_turn.clone() {
                let call = Call {
                    event,
                    user: id.clone(),
                    target: id.clone(),
                };
                self.tasks.extend([Task::Run(call), Task::Pause]);
            }
        }
        self.tasks.push_back(Task::CountDown(id.clone()));
        let Some(status) = hindrance else {
            self.tasks.push_back(Task::Move(id.clone()));
            return Ok(());
        };
        self.tasks.push_front(Task::Pause);
        tell_of_status(world, at.rules, who, "rpg.battle.skips", status)
    }

    pub(super) fn take_turn(
        &mut self,
        world: &mut World,
        at: Setting<'_>,
        who: &Fighter,
    ) -> Result {
        if !at.can_act(world, who) || at.outcome(world).is_some() {
            return Ok(());
        }
        if who.actor().is_some() && !world.contains_resource::<Autoplay>() {
            return self.open_menu(world, at, who, Page::Commands);
        }
        match tactics::choose(world, at.rules, who)? {
            Some(plan) => self.make_move(world, at, who, plan),
            None => Ok(()),
        }
    }

    fn open_menu(
        &mut self,
        world: &mut World,
        at: Setting<'_>,
        who: &Fighter,
        page: Page,
    ) -> Result {
        let sheet = commands::sheet(world, at.rules, at.battle, who, &page)?;
        self.wait = Wait::Menu(OpenPage::open(world, page, sheet));
        Ok(())
    }

    /// `shown` is the page that it was chosen from.
    pub(super) fn answer(
        &mut self,
        world: &mut World,
        at: Setting<'_>,
        choice: Page,
        shown: Page,
    ) -> Result {
        let who = at
            .rules
            .fighters
            .require(self.acting.as_ref().ok_or("no one has the turn")?)?;
        let (what, target) = match choice {
            Page::Flee => return self.flee(world, at),
            Page::Targets(what) => (what, None),
            Page::Use(what, target) => (what, Some(target)),
            page => return self.open_menu(world, at, who, page),
        };
        if what.refuse(world, at.rules, who)? {
            return self.open_menu(world, at, who, shown);
        }
        let mut targets = what.candidates(world, at.rules, who)?;
        targets.retain(|it| target.as_ref().is_none_or(|id| it.id == *id));
        match targets.len() != 1 && what.is_aimed(at.rules)? {
            true => self.open_menu(world, at, who, Page::Targets(what)),
            false => self.make_move(world, at, who, (what, targets)),
        }
    }

    fn make_move(
        &mut self,
        world: &mut World,
        at: Setting<'_>,
        who: &Fighter,
        (what, targets): tactics::Plan<'_>,
    ) -> Result {
        let calls = what.begin(world, at.rules, who, &targets)?;
        self.tasks
            .extend(calls.into_iter().map(Task::Run).chain([Task::Pause]));
        Ok(())
    }

    fn flee(&mut self, world: &mut World, at: Setting<'_>) -> Result {
        let chance = at.rules.settings()?.flee_chance.get(world)?;
        let escapes = world.resource_mut::<Chance>().happens(chance);
        if escapes {
            set(world, &RESULT.into(), Outcome::Fled.name());
        }
        self.tasks.push_back(Task::Pause);
        tell(world, |world| {
            Ok(word(
                world,
                if escapes {
                    "rpg.battle.fled"
                } else {
                    "rpg.battle.no_escape"
                },
            ))
        })
    }
}

pub(super) fn count_down(world: &mut World, rules: &Rules, who: &Fighter) -> Result {
    for (index, status) in rules.statuses.values().enumerate() {
        let left = number(world, &who.variables.statuses[index]);
        if let (Some(turns), 1..) = (status.turns, left) {
            who.set_status(world, rules, index, left - 1);
            // One that lasts a single turn, as a guard does, goes without saying.
            if left == 1 && turns > 1 {
                tell_of_status(world, rules, who, "rpg.cured", index)?;
            }
        }
    }
    Ok(())
}
