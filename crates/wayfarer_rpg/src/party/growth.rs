//! Experience and levels.

use bevy::prelude::*;
use wayfarer_core::footprint::Footprint;
use wayfarer_events::{
    params::{Operand, Resolver},
    prelude::*,
};

use crate::{
    fighter::{Fighter, MAX_HP, MAX_MP, add, number},
    params::{Fighters, amount, changes_variables},
    rules::Rules,
    wording::{tell, text},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<GainXp>("gain_xp");
}

/// Gives actors experience, and any levels that it earns.
#[derive(Params)]
#[param(footprint)]
struct GainXp {
    who: Fighters,
    amount: Operand,
}

impl DeclareFootprint for GainXp {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        footprint(resolver)
    }
}

impl Action for GainXp {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let (rules, xp) = (Rules::of(cx.world()), amount(&self.amount, cx.world())?);
        for who in self.who.get(cx.world(), &rules)? {
            for news in gain_xp(cx.world_mut(), &rules, who, xp)? {
                tell(cx.world_mut(), |_| Ok(news))?;
            }
        }
        Ok(())
    }
}

/// That of a word which may give experience.
pub(crate) fn footprint(resolver: &Resolver<'_>) -> Footprint {
    let rules = Rules::of(resolver.world());
    let formulas = (rules.actors().filter_map(Fighter::actor))
        .flat_map(|it| it.growth.iter().map(|it| it.1).chain([it.next_level]));
    changes_variables().with_each(formulas.map(|it| it.footprint(resolver)), Footprint::and)
}

/// Gives what there is to tell the player.
pub(crate) fn gain_xp(
    world: &mut World,
    rules: &Rules,
    who: &Fighter,
    xp: i64,
) -> Result<Vec<String>> {
    let Some(actor) = who.actor() else {
        return Ok(Vec::new());
    };
    add(world, &who.variables.xp, xp);
    let (before, max_level) = (who.level(world), rules.settings()?.max_level);
    for _ in before.max(0)..max_level {
        if (number(world, &who.variables.xp) as f64) < actor.next_level.get(world)? {
            break;
        }
        level_up(world, who)?;
    }
    let (name, level, mut news) = (who.shown_name(world)?, who.level(world), Vec::new());
    if level > before {
        news.push(text(
            world,
            "rpg.level_up",
            &[("who", &name), ("level", &level)],
        ));
    }
    for (skill, _) in actor
        .skills
        .iter()
        .filter(|it| before < it.1 && it.1 <= level)
    {
        let skill = rules.skills.require(skill)?.name.get(world)?;
        news.push(text(
            world,
            "rpg.learns",
            &[("who", &name), ("skill", &skill)],
        ));
    }
    Ok(news)
}

/// The growth formulas see the new level. What is added to the most HP and MP can be used at once.
pub(crate) fn level_up(world: &mut World, who: &Fighter) -> Result {
    add(world, &who.variables.level, 1);
    for &(stat, formula) in who.actor().into_iter().flat_map(|it| &it.growth) {
        // Fractions add up over the levels, so that 0.5 gives a point on every other one.
        let (each, levels) = (
            formula.get(world)?,
            who.level(world).saturating_sub(who.first_level) as f64,
        );
        let gain = ((each * levels).round() - (each * (levels - 1.0)).round()) as i64;
        add(world, &who.variables.stats[stat], gain);
        if matches!(stat, MAX_HP | MAX_MP) && who.is_standing(world) {
            who.change(world, stat, gain.max(0));
        }
    }
    Ok(())
}
