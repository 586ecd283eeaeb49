//! The words about battles. One battle is under way at a time, and `battle.name` says which.

mod commands;
mod ending;
mod fight;
pub(crate) mod monsters;
pub(crate) mod moves;
mod tactics;

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, BattleMode, Effect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{
    fighter::{Fighter, Role, held_id, set},
    params::{BattleRef, gives},
    party::growth,
    rules::{Battle, Rules},
};
use fight::Fight;
use moves::Move;
pub(crate) use tactics::Autoplay;

pub(crate) const NAME: &str = "battle.name";
pub(crate) const ROUND: &str = "battle.round";
pub(crate) const RESULT: &str = "battle.result";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<BattleMode>()
        .add_action::<StartBattle>("battle")
        .add_action::<EndBattle>("end_battle")
        .add_condition::<BattleWas>("battle_was")
        .add_condition::<InBattle>("in_battle")
        .add_observer(fight::forget_removed)
        .add_plugins(monsters::plugin);
}

/// The foes of the battle that is under way, the fallen too.
pub(crate) fn foes<'r>(world: &World, rules: &'r Rules) -> Vec<&'r Fighter> {
    let battle = held_id(world, NAME).and_then(|it| rules.battles.get(&it));
    battle
        .into_iter()
        .flat_map(|it| it.fighters(rules))
        .collect()
}

impl Battle {
    fn fighters<'r>(&self, rules: &'r Rules) -> impl Iterator<Item = &'r Fighter> + Clone {
        self.foes.iter().filter_map(|it| rules.fighters.get(it))
    }
}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Param, serde::Serialize, serde::Deserialize)]
pub(crate) enum Outcome {
    Won,
    Lost,
    Fled,
}

impl Outcome {
    fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Fled => "fled",
        }
    }

    /// That of the last battle, or the one that `end_battle` has given this one.
    pub fn of(world: &World) -> Option<Self> {
        let name = held_id(world, RESULT)?;
        [Self::Won, Self::Lost, Self::Fled]
            .into_iter()
            .find(|it| name == it.name())
    }
}

/// Fights a battle of the RPG files, or one foe, and waits. If the party loses and the battle has no
/// `continue_on_defeat`, the game is lost and this event is cancelled.
#[derive(Params)]
#[param(footprint)]
struct StartBattle {
    battle: BattleRef,
}

impl DeclareFootprint for StartBattle {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let rules = Rules::of(resolver.world());
        let (Some(battle), Ok(settings)) = (rules.battles.get(&self.battle), rules.settings())
        else {
            return Footprint::everything();
        };
        let skills = rules.skills.ids().cloned().map(Move::Skill);
        let items = rules.items.ids().cloned().map(Move::Item);
        let statuses = rules
            .statuses
            .values()
            .filter_map(|it| it.each_turn.as_ref());
        let events = battle.events.iter().map(|it| &it.event).chain(statuses);
        let tactics = battle
            .fighters(&rules)
            .flat_map(|it| &it.tactics)
            .map(|it| it.applies);
        let questions = battle.events.iter().map(|it| it.is_due).chain(tactics);
        let drops = battle.fighters(&rules).flat_map(|it| match &it.role {
            Role::Foe(spoils) => &spoils.drops[..],
            Role::Actor(_) => &[],
        });
        let loss = (!battle.continue_on_defeat).then_some(Effect::Loses);
        (moves::footprint(&rules, skills.chain(items)).and(growth::footprint(resolver)))
            .and(gives(drops.map(|(item, _)| item)))
            .and(settings.flee_chance.footprint(resolver))
            .and(monsters::footprint(&self.battle, resolver))
            .with_each(
                events.cloned().map(Effect::Calls).chain(loss),
                Footprint::does,
            )
            .with_each(questions.map(|it| it.footprint(resolver)), Footprint::and)
            .with_each(
                [
                    Aspect::Dialogue,
                    Aspect::Controls,
                    Aspect::Music,
                    Aspect::Events,
                ],
                Footprint::writes,
            )
            .writes(Aspect::Variable.of("money"))
            .reads(Aspect::Chance)
            .does(Effect::RunsBattle)
    }
}

impl Action for StartBattle {
    type State = Fight;

    fn start(&self, fight: &mut Fight, cx: &mut ActionContext<'_>) -> Result {
        fight.begin(cx.world_mut(), &self.battle)
    }

    fn update(&self, fight: &mut Fight, cx: &mut ActionContext<'_>) -> Result {
        fight.update(cx, &self.battle)
    }

    fn resume(&self, fight: &mut Fight, cx: &mut ActionContext<'_>) -> Result {
        fight.resume(cx.world_mut(), &self.battle)
    }

    fn cleanup(&self, fight: &mut Fight, cx: &mut ActionContext<'_>, _: EndReason) {
        fight.clean_up(cx.world_mut());
    }
}

/// Ends the battle that is under way, once this effect or event is over.
#[derive(Params)]
#[param(footprint)]
struct EndBattle {
    result: Outcome,
}

impl DeclareFootprint for EndBattle {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        (Footprint::new().reads(Aspect::Variable.of(NAME))).writes(Aspect::Variable.of(RESULT))
    }
}

impl Action for EndBattle {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        if held_id(cx.world(), NAME).is_some() {
            set(cx.world_mut(), &Id::new(RESULT), self.result.name());
        }
        Ok(())
    }
}

/// The last battle ended in this way.
#[derive(Params)]
#[param(footprint)]
struct BattleWas {
    result: Outcome,
}

impl DeclareFootprint for BattleWas {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Variable.of(RESULT))
    }
}

impl Condition for BattleWas {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(Outcome::of(cx.world()) == Some(self.result))
    }
}

/// A battle is under way.
#[derive(Params)]
#[param(footprint)]
struct InBattle;

impl DeclareFootprint for InBattle {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Variable.of(NAME))
    }
}

impl Condition for InBattle {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(held_id(cx.world(), NAME).is_some())
    }
}
