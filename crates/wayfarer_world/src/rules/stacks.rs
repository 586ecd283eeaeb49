//! A stack is one or more piles, each an entity. Piles that meet join, and a pile that is used up
//! goes to storage, from where the next split takes it again. So what the storage holds of a stack
//! is a number, its *stock*, and not the piles that wait there.

use bevy::prelude::*;
use wayfarer_core::{Directory, Id, Identity, Kind, Tile, internal::DirectoryInternals};

use super::*;
use crate::{
    components::*,
    define::insert_thing,
    happenings::{CountChanged, announce},
    internal::MapQueries,
    progress::{change_thing, mirror_thing, thing_changes},
};

pub(crate) fn stack_of(world: &World, pile: Entity) -> Option<Entity> {
    world.get::<Stack>(pile).map(|stack| stack.of)
}

/// How many are in this pile; 1 for anything else.
pub(crate) fn count(world: &World, thing: Entity) -> u32 {
    world.get::<Stack>(thing).map_or(1, |stack| stack.count)
}

fn piles_in(world: &World, stack: Entity, holder: Entity) -> impl Iterator<Item = Entity> {
    descend(world, holder, |_| true).filter(move |&pile| stack_of(world, pile) == Some(stack))
}

/// How many of a thing `holder` has, at any depth: 0 or 1, unless it is a stack.
pub fn count_in(world: &World, thing: Entity, holder: Entity) -> u64 {
    match stack_of(world, thing) {
        Some(stack) => {
            (piles_in(world, stack, holder).map(|pile| u64::from(count(world, pile)))).sum()
        }
        None => is_inside(world, thing, holder).into(),
    }
}

/// How many of a thing are in storage: 0 or 1, unless it is a stack.
pub fn count_in_storage(world: &World, thing: Entity) -> u32 {
    match world
        .get::<Thing>(thing)
        .and_then(|it| it.first_stock(thing))
    {
        Some(first) => (thing_changes(world, thing).and_then(|it| it.stock)).unwrap_or(first),
        None => (!has::<Inside>(world, thing) && count(world, thing) > 0).into(),
    }
}

fn set_stock(world: &mut World, stack: Entity, stock: u32) {
    change_thing(world, stack, |changes| changes.stock = Some(stock));
}

/// Gives the player an item from wherever it is, or this many new ones of a stack.
pub fn give_item(world: &mut World, item: Entity, count: u32) -> Result<bool, RuleError> {
    let player = player(world);
    match world.get::<Item>(item) {
        _ if count == 0 => Ok(false),
        Some(def) if def.count.is_some() || def.stack.is_some() => {
            add_to_stack(world, item, player, count.into())
        }
        _ => move_thing(world, item, player),
    }
}

/// Gives the player a thing that is in storage, or one of a stack that is.
pub fn hand_over_one(world: &mut World, thing: Entity) -> Result<bool, RuleError> {
    if stack_of(world, thing) != Some(thing) {
        return move_thing(world, thing, player(world));
    }
    let left = count_in_storage(world, thing).saturating_sub(1);
    add_to_stack(world, thing, player(world), 1)?;
    set_stock(world, thing, left);
    Ok(true)
}

/// See [`move_thing`].
pub(super) fn move_stack(world: &mut World, stack: Entity, to: Entity) -> Result<bool, RuleError> {
    if !can_hold(world, to, stack) {
        return Err(RuleError::CannotHold(label(world, to), label(world, stack)));
    }
    let mut piles: Vec<_> = piles_in(world, stack, player(world)).collect();
    let (stocked, is_stored) = (count_in_storage(world, stack), has::<Storage>(world, to));
    if stocked > 0 && !is_stored && (piles.is_empty() || to == player(world)) {
        set_stock(world, stack, 0);
        return Ok(new_pile(world, stack, to, stocked)
            .map(|pile| join_piles(world, pile))
            .is_some());
    }
    if piles.is_empty() {
        piles.push(stack);
    }
    let mut has_moved = false;
    for pile in piles {
        // It may be used up, or have joined one that was moved before it.
        if !has::<Inside>(world, pile) {
            continue;
        }
        if is_stored {
            store_pile(world, pile);
        }
        has_moved |= is_stored || move_exactly(world, pile, to)?.is_some();
    }
    Ok(has_moved)
}

pub(super) fn store_pile(world: &mut World, pile: Entity) {
    if let Some(stack) = stack_of(world, pile) {
        set_stock(
            world,
            stack,
            count_in_storage(world, stack).saturating_add(count(world, pile)),
        );
        set_count(world, pile, 0);
    }
}

/// Gives a room, container, supporter or the player more of a stack, or takes some away.
pub fn add_to_stack(
    world: &mut World,
    stack: Entity,
    holder: Entity,
    amount: i64,
) -> Result<bool, RuleError> {
    let stack = require::<Stack>(world, stack, "a stack")?.of;
    if !can_hold(world, holder, stack) || has::<Storage>(world, holder) {
        return Err(RuleError::CannotHold(
            label(world, holder),
            label(world, stack),
        ));
    }
    let total = amount.saturating_add_unsigned(count_in(world, stack, holder));
    let (Ok(_), Ok(mut left)) = (u32::try_from(total), u32::try_from(amount.unsigned_abs())) else {
        return Err(RuleError::BadCount(label(world, stack), total));
    };
    let piles: Vec<_> = piles_in(world, stack, holder).collect();
    if amount > 0 {
        // On the player's map they appear underfoot. On another, a new pile would have no tile.
        let is_here = player_room(world) == Some(holder);
        let is_loose = |&&pile: &&Entity| {
            location(world, pile) == Some(holder) && !(is_here && tile(world, pile).is_some())
        };
        match piles.iter().find(is_loose) {
            Some(&pile) => set_count(world, pile, count(world, pile) + left),
            None => _ = new_pile(world, stack, holder, left).map(|pile| join_piles(world, pile)),
        }
        return Ok(true);
    }
    for pile in piles {
        let taken = count(world, pile).min(left);
        left -= taken;
        set_count(world, pile, count(world, pile) - taken);
    }
    Ok(amount != 0)
}

/// Moves `some` of a pile that has more, and gives the pile that they end up in.
pub(crate) fn split_pile(world: &mut World, pile: Entity, some: u32, to: Entity) -> Option<Entity> {
    let (stack, from) = (stack_of(world, pile)?, location(world, pile)?);
    set_count(world, pile, count(world, pile).saturating_sub(some));
    // By way of where they were, so that a map knows who has put them down.
    let moved = new_pile(world, stack, from, some)?;
    place(world, moved, to);
    Some(join_piles(world, moved))
}

/// Joins a pile with another beside it, and gives the one that is left.
pub(super) fn join_piles(world: &mut World, pile: Entity) -> Entity {
    let (Some(stack), Some(&Inside(holder))) = (stack_of(world, pile), world.get(pile)) else {
        return pile;
    };
    let mut neighbours = contents(world, holder).iter().copied();
    let meets = |&it: &Entity| {
        it != pile && stack_of(world, it) == Some(stack) && tile(world, it) == tile(world, pile)
    };
    if let Some(other) = neighbours.find(meets)
        && let Some(total) = count(world, pile).checked_add(count(world, other))
    {
        let (kept, emptied) = if pile == stack {
            (pile, other)
        } else {
            (other, pile)
        };
        set_count(world, emptied, 0);
        set_count(world, kept, total);
        return kept;
    }
    pile
}

fn tile(world: &World, pile: Entity) -> Option<Tile> {
    (world.get_resource::<MapQueries>()?.own_tile)(world, pile)
}

fn set_count(world: &mut World, pile: Entity, new: u32) {
    if count(world, pile) == new {
        return;
    }
    change_thing(world, pile, |changes| changes.count = Some(new));
    if let (0, Some(storage)) = (new, storage(world)) {
        place(world, pile, storage);
    }
    announce(world, CountChanged { pile, count: new });
}

fn new_pile(world: &mut World, stack: Entity, holder: Entity, count: u32) -> Option<Entity> {
    let id = id_of(world, stack)?.clone();
    let is_free = |world: &World, pile| !has::<Inside>(world, pile);
    let pile = if is_free(world, stack) {
        stack
    } else {
        (2..=u32::MAX).find_map(|number| {
            let pile = spare_pile(world, &format!("{id}#{number}").into())?;
            is_free(world, pile).then_some(pile)
        })?
    };
    change_thing(world, pile, |changes| changes.count = Some(count));
    place(world, pile, holder);
    announce(world, CountChanged { pile, count });
    Some(pile)
}

/// The pile with an id such as `coin#2`, which is made on first use.
pub(crate) fn spare_pile(world: &mut World, id: &Id) -> Option<Entity> {
    if let Some(pile) = thing(world, id) {
        return world.get::<Thing>(pile)?.spare.then_some(pile);
    }
    let stack = thing(world, id.rsplit_once('#')?.0)?;
    let mut copy = world
        .get::<Thing>(stack)
        .filter(|it| it.stack == Some(stack))?
        .clone();
    (copy.home, copy.spare) = (None, true);
    let (kind, pile) = (Kind::Item, world.spawn_empty().id());
    world
        .resource_mut::<Directory>()
        .insert(kind, id.clone(), pile);
    insert_thing(
        world,
        pile,
        Identity {
            kind,
            id: id.clone(),
        },
        copy,
    );
    mirror_thing(world, pile, &default());
    Some(pile)
}
