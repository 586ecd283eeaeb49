//! What a won battle earns.

use bevy::prelude::*;
use wayfarer_core::Chance;

use crate::{
    bag,
    fighter::Role,
    party::growth::gain_xp,
    rules::{Battle, Rules},
    wording::{money, name_in_world, text, word},
};

/// Hands out the spoils of the foes that have fallen, and gives the report for the player.
pub(super) fn reward(world: &mut World, rules: &Rules, battle: &Battle) -> Result<String> {
    let (mut xp, mut coins, mut loot) = (0, 0, Vec::new());
    for foe in battle.fighters(rules) {
        let (Role::Foe(spoils), false) = (&foe.role, foe.is_standing(world)) else {
            continue;
        };
        (xp, coins) = (xp + spoils.xp, coins + spoils.money);
        for (item, chance) in &spoils.drops {
            if bag::is_in_stock(world, rules, item)
                && world.resource_mut::<Chance>().happens(*chance)
            {
                bag::give(world, item, 1)?;
                loot.push(name_in_world(world, item));
            }
        }
    }
    if coins > 0 {
        bag::add_money(world, coins);
        loot.insert(0, money(world, coins));
    }
    let mut gains = vec![word(world, "rpg.battle.won")];
    gains.extend((xp > 0).then(|| text(world, "rpg.battle.xp", &[("xp", &xp)])));
    gains.extend(
        (!loot.is_empty()).then(|| text(world, "rpg.battle.loot", &[("loot", &loot.join(", "))])),
    );
    let mut lines = vec![gains.join(" ")];
    for member in rules.party(world) {
        if member.is_standing(world) {
            lines.extend(
                Some(gain_xp(world, rules, member, xp)?.join(" ")).filter(|it| !it.is_empty()),
            );
        }
    }
    Ok(lines.join("\n"))
}
