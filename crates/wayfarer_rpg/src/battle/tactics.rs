//! What a fighter does when the player does not choose for it.

use bevy::prelude::*;
use wayfarer_core::{Chance, EventKey};

use super::moves::Move;
use crate::{fighter::Fighter, file::Target, rules::Rules};

/// Below this share of its HP, a member of the party is healed in a trial.
const IN_DANGER: f64 = 1.0 / 3.0;

/// While this exists, the party fights by itself, and battles neither pause nor speak nor reward.
#[derive(Resource, Default)]
pub(crate) struct Autoplay {
    /// The effects that have a `heal` or `revive` line.
    pub healing: Vec<EventKey>,
    /// Those that have a `hurt` line.
    pub harmful: Vec<EventKey>,
}

/// A move and its targets.
pub(super) type Plan<'r> = (Move, Vec<&'r Fighter>);

/// The first of its tactics that applies. Failing that, an actor plays plainly, and a foe uses the
/// first command that it can.
pub(super) fn choose<'r>(
    world: &mut World,
    rules: &'r Rules,
    who: &'r Fighter,
) -> Result<Option<Plan<'r>>> {
    for tactic in &who.tactics {
        let is_known = match &tactic.what {
            Move::Skill(id) if who.actor().is_some() => {
                known_skills(world, rules, who)?.contains(&Move::Skill(id.clone()))
            }
            _ => true,
        };
        if is_known
            && is_possible(world, rules, who, &tactic.what)?
            && tactic.applies.get(world)?
            && world.resource_mut::<Chance>().happens(tactic.chance)
        {
            return aim(
                world,
                rules,
                who,
                tactic.what.clone(),
                tactic.aims_at_weakest,
            )
            .map(Some);
        }
    }
    let plain = match world
        .get_resource::<Autoplay>()
        .filter(|_| who.actor().is_some())
    {
        Some(autoplay) => play_plainly(world, rules, who, autoplay)?,
        None => None,
    };
    let commands = rules.settings()?.commands.iter().cloned().map(Move::Skill);
    for what in plain.into_iter().chain(commands) {
        if is_possible(world, rules, who, &what)? {
            return aim(world, rules, who, what, who.actor().is_some()).map(Some);
        }
    }
    Ok(None)
}

fn known_skills(world: &World, rules: &Rules, who: &Fighter) -> Result<Vec<Move>> {
    Ok(rules
        .settings()?
        .commands
        .iter()
        .chain(who.skills(world))
        .cloned()
        .map(Move::Skill)
        .collect())
}

fn is_possible(world: &World, rules: &Rules, who: &Fighter, what: &Move) -> Result<bool> {
    Ok(what.is_affordable(world, rules, who) && !what.candidates(world, rules, who)?.is_empty())
}

/// Helps whoever is in danger, with a skill before an item. Otherwise it uses the dearest skill that hurts.
fn play_plainly(
    world: &World,
    rules: &Rules,
    who: &Fighter,
    autoplay: &Autoplay,
) -> Result<Option<Move>> {
    let skills = known_skills(world, rules, who)?;
    if rules
        .party(world)
        .iter()
        .any(|it| it.health(world) < IN_DANGER)
    {
        let items = rules
            .items
            .iter()
            .filter(|(_, it)| it.effect.is_some())
            .map(|(id, _)| Move::Item(id.clone()));
        for what in skills.iter().cloned().chain(items) {
            let needs_it = |it: &&Fighter| it.actor().is_some() && it.health(world) < IN_DANGER;
            if autoplay.healing.contains(&what.effect(rules)?.event)
                && what.is_affordable(world, rules, who)
                && what.candidates(world, rules, who)?.iter().any(needs_it)
            {
                return Ok(Some(what));
            }
        }
    }
    let hurts_foes = |what: &Move| {
        what.effect(rules).is_ok_and(|it| {
            matches!(it.target, Target::Foe | Target::Foes) && autoplay.harmful.contains(&it.event)
        })
    };
    let usable = skills
        .into_iter()
        .filter(|it| hurts_foes(it) && it.is_affordable(world, rules, who));
    Ok(usable.min_by_key(|it| -it.cost(rules)))
}

/// Help goes to the ally with the least share of its HP, and harm to anyone unless `at_weakest`.
fn aim<'r>(
    world: &mut World,
    rules: &'r Rules,
    who: &'r Fighter,
    what: Move,
    at_weakest: bool,
) -> Result<Plan<'r>> {
    let all = what.candidates(world, rules, who)?;
    let one = match what.effect(rules)?.target {
        Target::Foes | Target::Allies | Target::User => return Ok((what, all)),
        Target::Foe if at_weakest => all.iter().min_by_key(|it| it.hp(world)),
        Target::Foe => all.get(world.resource_mut::<Chance>().pick(all.len() as u64) as usize),
        Target::Ally | Target::Fallen => all
            .iter()
            .min_by(|a, b| a.health(world).total_cmp(&b.health(world))),
    };
    Ok((what, Vec::from_iter(one.copied())))
}
