//! What the player carries, which the whole party shares.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_world::{Item, rules};

use crate::{fighter, rules::Rules};

const MONEY: &str = "money";

pub(crate) fn money(world: &World) -> i64 {
    fighter::number(world, &MONEY.into())
}

pub(crate) fn add_money(world: &mut World, amount: i64) {
    fighter::add(world, &MONEY.into(), amount);
}

/// An item of which there is only one does not count while it is equipped, wherever a script has put it.
pub(crate) fn count(world: &World, item: &Id) -> u32 {
    let count =
        rules::thing(world, item).map_or(0, |it| rules::count_in(world, it, rules::player(world)));
    match count > 0 && !is_stack(world, item) && is_equipped(world, &Rules::of(world), item) {
        true => 0,
        false => count.try_into().unwrap_or(u32::MAX),
    }
}

fn is_equipped(world: &World, rules: &Rules, item: &Id) -> bool {
    let slot = rules.items.get(item).and_then(|it| it.slot);
    slot.is_some_and(|slot| {
        rules
            .actors()
            .any(|it| it.equipped(world, slot).as_ref() == Some(item))
    })
}

fn entity(world: &World, item: &Id) -> Result<Entity> {
    Ok(rules::thing(world, item).ok_or_else(|| format!("there is no item `{item}`"))?)
}

pub(crate) fn is_stack(world: &World, item: &Id) -> bool {
    let def = rules::thing(world, item).and_then(|it| world.get::<Item>(it));
    def.is_some_and(|it| it.count.is_some() || it.stack.is_some())
}

pub(crate) fn give(world: &mut World, item: &Id, count: u32) -> Result {
    rules::give_item(world, entity(world, item)?, count)?;
    Ok(())
}

/// Takes some of a stack from the player, or puts any other item in storage.
pub(crate) fn take(world: &mut World, item: &Id, count: u32) -> Result {
    let thing = entity(world, item)?;
    match is_stack(world, item) {
        true => rules::add_to_stack(world, thing, rules::player(world), -i64::from(count))?,
        false => rules::move_thing(
            world,
            thing,
            rules::storage(world).ok_or("there is no world")?,
        )?,
    };
    Ok(())
}

/// Whether a shop or a foe has this to give: any stack, or an item in storage that no one has equipped.
pub(crate) fn is_in_stock(world: &World, rules: &Rules, item: &Id) -> bool {
    is_stack(world, item)
        || (rules::thing(world, item).is_some_and(|it| rules::count_in_storage(world, it) > 0)
            && !is_equipped(world, rules, item))
}

/// What examining the item says.
pub(crate) fn details(world: &World, item: &Id) -> String {
    let details = |it| {
        Some(rules::filled_text(
            world,
            it,
            &world.get::<Item>(it)?.details,
        ))
    };
    rules::thing(world, item)
        .and_then(details)
        .unwrap_or_default()
}
