//! Using a skill or an item, in a battle or outside one.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Id,
    footprint::{self, Footprint},
};

use crate::{
    bag,
    effects::tell_of,
    fighter::{Fighter, MAX_MP},
    file::Target,
    menu::{Call, with_detail},
    params::{changes_variables, takes},
    rules::{Effect, Rules},
    wording::{name_in_world, tell, text, word},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Move {
    Skill(Id),
    Item(Id),
}

/// That of a word which may make these moves.
pub(crate) fn footprint(rules: &Rules, moves: impl IntoIterator<Item = Move>) -> Footprint {
    changes_variables().with_each(moves, |footprint, what| match (what.effect(rules), &what) {
        (Err(_), _) => footprint,
        (Ok(effect), Move::Skill(_)) => {
            footprint.does(footprint::Effect::Calls(effect.event.clone()))
        }
        (Ok(effect), Move::Item(item)) => footprint
            .does(footprint::Effect::Calls(effect.event.clone()))
            .and(takes([item])),
    })
}

impl Move {
    pub fn effect<'r>(&self, rules: &'r Rules) -> Result<&'r Effect> {
        match self {
            Self::Skill(id) => Ok(&rules.skills.require(id)?.effect),
            Self::Item(id) => Ok(rules
                .items
                .require(id)?
                .effect
                .as_ref()
                .ok_or("the item has no effect")?),
        }
    }

    pub fn name(&self, world: &World, rules: &Rules) -> Result<String> {
        match self {
            Self::Skill(id) => rules.skills.require(id)?.name.get(world),
            Self::Item(id) => Ok(name_in_world(world, id)),
        }
    }

    pub fn about(&self, world: &World, rules: &Rules) -> Result<String> {
        match self {
            Self::Skill(id) => rules.skills.require(id)?.details.get(world),
            Self::Item(id) => Ok(bag::details(world, id)),
        }
    }

    /// Its name, with its cost or how many there are.
    pub fn option(&self, world: &World, rules: &Rules) -> Result<String> {
        let detail = match (self, self.cost(rules)) {
            (Self::Item(id), _) => bag::count(world, id).to_string(),
            (_, 0) => String::new(),
            (_, cost) => text(world, "rpg.cost", &[("cost", &cost)]),
        };
        Ok(with_detail(world, &self.name(world, rules)?, &detail))
    }

    /// In MP.
    pub fn cost(&self, rules: &Rules) -> i64 {
        match self {
            Self::Skill(id) => rules.skills.get(id).map_or(0, |it| it.cost),
            Self::Item(_) => 0,
        }
    }

    /// Whether it is used on one of its candidates, and not on all.
    pub fn is_aimed(&self, rules: &Rules) -> Result<bool> {
        Ok(matches!(
            self.effect(rules)?.target,
            Target::Foe | Target::Ally | Target::Fallen
        ))
    }

    /// Those whom it could be used on.
    pub fn candidates<'r>(
        &self,
        world: &World,
        rules: &'r Rules,
        user: &'r Fighter,
    ) -> Result<Vec<&'r Fighter>> {
        let target = self.effect(rules)?.target;
        let is_hostile = matches!(target, Target::Foe | Target::Foes);
        let mut side = match target {
            Target::User => return Ok(vec![user]),
            _ if is_hostile == user.actor().is_some() => super::foes(world, rules),
            _ => rules.party(world),
        };
        side.retain(|it| it.is_standing(world) != (target == Target::Fallen));
        Ok(side)
    }

    pub fn is_affordable(&self, world: &World, rules: &Rules, user: &Fighter) -> bool {
        match self {
            Self::Skill(_) => self.cost(rules) <= user.mp(world).max(0),
            Self::Item(id) => bag::count(world, id) > 0,
        }
    }

    /// If it cannot be used now, tells the player why and returns true.
    pub fn refuse(&self, world: &mut World, rules: &Rules, user: &Fighter) -> Result<bool> {
        if !self.is_affordable(world, rules, user) {
            if let Self::Skill(_) = self {
                tell_of(world, user, "rpg.no_mp", &[])?;
            }
        } else if self.candidates(world, rules, user)?.is_empty() {
            tell(world, |world| Ok(word(world, "rpg.no_target")))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Pays for it and announces it. Gives the calls that carry it out.
    pub fn begin(
        &self,
        world: &mut World,
        rules: &Rules,
        user: &Fighter,
        targets: &[&Fighter],
    ) -> Result<Vec<Call>> {
        match self {
            Self::Skill(_) => _ = user.change(world, MAX_MP, -self.cost(rules)),
            Self::Item(id) if rules.items.require(id)?.reusable => {}
            Self::Item(id) => bag::take(world, id, 1)?,
        }
        tell(world, |world| {
            let who = user.shown_name(world)?;
            Ok(match self {
                Self::Skill(id) if let Some(verb) = rules.skills.require(id)?.announcement => text(
                    world,
                    "rpg.does",
                    &[("who", &who), ("verb", &verb.get(world)?)],
                ),
                _ => text(
                    world,
                    "rpg.uses",
                    &[("who", &who), ("what", &self.name(world, rules)?)],
                ),
            })
        })?;
        let event = &self.effect(rules)?.event;
        let call = |target: &&Fighter| Call {
            event: event.clone(),
            user: user.id.clone(),
            target: target.id.clone(),
        };
        Ok(targets.iter().map(call).collect())
    }
}
