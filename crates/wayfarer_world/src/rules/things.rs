use std::iter;

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{light::noting_light, *};
use crate::{
    components::*,
    happenings::{ShiningChanged, ThingMoved, WornChanged, announce},
    internal::MapQueries,
    progress::{change_thing, relocate},
};

pub(crate) fn steps_to(world: &World, thing: Entity) -> Option<usize> {
    (world.get_resource::<MapQueries>()).map_or(Some(0), |map| (map.steps_to)(world, thing))
}

/// Keeps the things that the player has a way to, if there are any.
pub(crate) fn keep_reachable(world: &World, things: &mut Vec<Entity>) {
    let Some(map) = world
        .get_resource::<MapQueries>()
        .filter(|_| things.len() > 1)
    else {
        return;
    };
    let reachable = (map.reachable)(world, things);
    if reachable.contains(&true) {
        let mut reachable = reachable.into_iter();
        things.retain(|_| reachable.next() == Some(true));
    }
}

/// What a room, container, supporter or the player holds directly, in order of arrival.
pub fn contents(world: &World, holder: Entity) -> &[Entity] {
    world
        .get::<Contents>(holder)
        .map_or(&[], |contents| contents.as_slice())
}

/// What holds the thing directly: a room, a container, a supporter, the player or the storage.
pub fn location(world: &World, thing: Entity) -> Option<Entity> {
    let offstage = || storage(world).filter(|_| has::<Thing>(world, thing));
    world
        .get::<Inside>(thing)
        .map(|inside| inside.0)
        .or_else(offstage)
}

/// What holds the thing, what holds that, and so on.
pub(crate) fn holders(world: &World, thing: Entity) -> impl Iterator<Item = Entity> {
    // A restore can make a loop for a moment, before it finds and breaks it.
    let most = world.entities().len() as usize;
    iter::successors(location(world, thing), |&holder| location(world, holder)).take(most)
}

/// Whether `holder` has the thing, directly or inside something else.
pub fn is_inside(world: &World, thing: Entity, holder: Entity) -> bool {
    holders(world, thing).any(|other| other == holder)
}

/// Whether `place` holds the thing directly. For a stack, any pile of it will do.
pub fn item_at(world: &World, thing: Entity, place: Entity) -> bool {
    let is_pile = |&other: &Entity| stack_of(world, other) == Some(thing);
    if stack_of(world, thing) != Some(thing) {
        location(world, thing) == Some(place) && count(world, thing) > 0
    } else if has::<Storage>(world, place) {
        count_in_storage(world, thing) > 0
    } else {
        contents(world, place).iter().any(is_pile)
    }
}

/// Whether the player has the thing, even inside a closed container. See also [`count_in`].
pub fn has_item(world: &World, thing: Entity) -> bool {
    count_in(world, thing, player(world)) > 0
}

/// Everything in `holder`, each followed by its own contents if `enter` allows.
pub(crate) fn descend(
    world: &World,
    holder: Entity,
    enter: impl Fn(Entity) -> bool,
) -> impl Iterator<Item = Entity> {
    let mut level = contents(world, holder).iter();
    let mut outer_levels = Vec::new();
    iter::from_fn(move || {
        loop {
            let Some(&thing) = level.next() else {
                level = outer_levels.pop()?;
                continue;
            };
            let inner = contents(world, thing);
            if !inner.is_empty() && enter(thing) {
                outer_levels.push(std::mem::replace(&mut level, inner.iter()));
            }
            return Some(thing);
        }
    })
}

/// Everything in `holder` that no closed container hides.
pub(crate) fn within(world: &World, holder: Entity) -> impl Iterator<Item = Entity> {
    descend(world, holder, |thing| !has::<Closed>(world, thing))
}

/// What the player can see in the room, in containers and on supporters too. Nothing in the dark.
pub fn visible_things(world: &World) -> Vec<Entity> {
    let lit_room = player_room(world).filter(|&room| !is_dark(world, room));
    lit_room
        .into_iter()
        .flat_map(|room| within(world, room))
        .collect()
}

/// What a command can name: what the player sees, and what the player carries.
pub fn in_reach(world: &World) -> Vec<Entity> {
    let mut things = visible_things(world);
    things.extend(within(world, player(world)));
    things
}

/// The sorted ids of what the player holds or wears directly. A pile has the id of its stack.
pub fn inventory_ids(world: &World) -> Vec<Id> {
    let things = contents(world, player(world)).iter();
    sorted_ids(
        world,
        things.map(|&thing| stack_of(world, thing).unwrap_or(thing)),
    )
}

pub(super) fn sorted_ids(world: &World, things: impl Iterator<Item = Entity>) -> Vec<Id> {
    let mut ids: Vec<_> = things
        .filter_map(|thing| id_of(world, thing).cloned())
        .collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Whether this is an item or a corpse, and so can be somewhere other than a room.
pub(crate) fn is_inanimate(world: &World, thing: Entity) -> bool {
    has::<Item>(world, thing) || world.get::<MonsterState>(thing) == Some(&MonsterState::Dead)
}

/// Whether this is an item or a corpse that the player can take.
pub fn is_takable(world: &World, thing: Entity) -> bool {
    match world.get::<Item>(thing) {
        Some(item) => item.takable.unwrap_or(!item.scenery),
        None => {
            is_inanimate(world, thing) && world.get::<Monster>(thing).is_some_and(|it| it.takable)
        }
    }
}

pub(crate) fn is_scenery(world: &World, thing: Entity) -> bool {
    world.get::<Item>(thing).is_some_and(|item| item.scenery)
}

pub(crate) fn can_hold(world: &World, holder: Entity, thing: Entity) -> bool {
    let holds_items = || {
        holder == player(world)
            || world
                .get::<Item>(holder)
                .is_some_and(|item| item.holds_things())
    };
    has::<Room>(world, holder)
        || has::<Storage>(world, holder)
        || (is_inanimate(world, thing) && holds_items())
}

/// Moves a thing to a room, container, supporter, the player or the storage.
///
/// Of a stack, it moves all that the player carries, or else what is in storage, or else the stack's
/// own pile. To the player, what is in storage comes first. A pile joins any other that it meets.
pub fn move_thing(world: &mut World, thing: Entity, to: Entity) -> Result<bool, RuleError> {
    if stack_of(world, thing) == Some(thing) {
        return move_stack(world, thing, to);
    }
    if count(world, thing) == 0 {
        return Ok(false);
    }
    let is_split_off = world.get::<Thing>(thing).is_some_and(|it| it.spare);
    if is_split_off && has::<Inside>(world, thing) && has::<Storage>(world, to) {
        store_pile(world, thing);
        return Ok(true);
    }
    Ok(move_exactly(world, thing, to)?.is_some())
}

/// Gives the thing as it is afterwards, which for a pile may be another, or `None` if it was there.
pub(crate) fn move_exactly(
    world: &mut World,
    thing: Entity,
    to: Entity,
) -> Result<Option<Entity>, RuleError> {
    require::<Thing>(world, thing, "an item, character or monster")?;
    if to == thing || is_inside(world, to, thing) {
        return Err(RuleError::InsideItself(label(world, thing)));
    }
    if !can_hold(world, to, thing) {
        return Err(RuleError::CannotHold(label(world, to), label(world, thing)));
    }
    if location(world, thing) == Some(to) {
        return Ok(None);
    }
    place(world, thing, to);
    Ok(Some(join_piles(world, thing)))
}

/// Moves a thing to a holder that is known to be fit for it.
pub(super) fn place(world: &mut World, thing: Entity, to: Entity) {
    let from = location(world, thing).unwrap_or(to);
    let was_worn = is_worn(world, thing);
    change_thing(world, thing, |changes| changes.worn = Some(false));
    let holder = Some(to).filter(|&to| !has::<Storage>(world, to));
    // Asking about the light searches the room, which is too slow to do for each thing of `all`.
    let shines = |it| has::<Shining>(world, it);
    if shines(thing) || descend(world, thing, |_| true).any(shines) {
        noting_light(world, |world| relocate(world, thing, holder));
    } else {
        relocate(world, thing, holder);
    }
    if was_worn {
        announce(
            world,
            WornChanged {
                item: thing,
                worn: false,
            },
        );
    }
    announce(world, ThingMoved { thing, from, to });
}

/// Whether the player is wearing the item.
pub fn is_worn(world: &World, item: Entity) -> bool {
    has::<Worn>(world, item)
}

/// Puts a wearable item on the player, from wherever it is, or takes it off.
pub fn set_worn(world: &mut World, item: Entity, worn: bool) -> Result<bool, RuleError> {
    if !world
        .get::<Item>(item)
        .is_some_and(|item| item.can_be_worn())
    {
        return Err(wrong_kind(world, item, "wearable"));
    }
    if is_worn(world, item) == worn {
        return Ok(false);
    }
    if worn {
        move_exactly(world, item, player(world))?;
    }
    change_thing(world, item, |changes| changes.worn = Some(worn));
    announce(world, WornChanged { item, worn });
    Ok(true)
}

/// Lights an item, or puts it out.
pub fn set_shining(world: &mut World, item: Entity, shining: bool) -> Result<bool, RuleError> {
    require::<Item>(world, item, "an item")?;
    let changed = noting_light(world, |world| {
        change_thing(world, item, |changes| changes.shining = Some(shining))
    });
    if changed {
        announce(world, ShiningChanged { item, shining });
    }
    Ok(changed)
}
