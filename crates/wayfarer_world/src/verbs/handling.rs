//! Taking, dropping, putting and wearing.

use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Effect, Footprint, Subject};

use super::{Deed, Object, Ruling, Verb, is_carried};
use crate::{
    Closed, Item, Stack, Thing,
    happenings::{Dropped, Taken, announce},
    internal::carry_limit,
    rules::{self, has},
    wording::{Refusal, counted, say, say_about, the},
};

fn moves_noun(to: impl Into<Subject>) -> Footprint {
    let footprint = Footprint::new().reads(Aspect::Place.of(Subject::Thing));
    footprint.does(Effect::Moves(Subject::Thing, to.into()))
}

/// Declares a verb that asks whether the player [has room](has_room_for).
fn asking_load(verb: Verb, footprint: Footprint) -> Verb {
    verb.footprint(footprint.reads(Aspect::Place).reads(Aspect::Worn))
        .consulting(|world, _, _| carry_limit(world).is_some())
}

/// Whether the carry limit lets the player hold the thing too. A pile joins one that is held.
fn has_room_for(world: &World, thing: Entity) -> bool {
    let Some(limit) = carry_limit(world) else {
        return true;
    };
    let things = rules::contents(world, rules::player(world)).iter();
    let mut held = things.filter(|&&it| !rules::is_worn(world, it));
    let stack = rules::stack_of(world, thing);
    held.clone().count() < limit as usize
        || (stack.is_some() && held.any(|&it| rules::stack_of(world, it) == stack))
}

pub(super) fn declare_take(verb: Verb) -> Verb {
    let footprint = moves_noun("player")
        .reads(Aspect::Light)
        .reads(Aspect::Monster.of(Subject::Thing));
    asking_load(verb, footprint).only_if(|world, noun, source| {
        noun.thing().is_some_and(|thing| {
            let holder = rules::location(world, thing);
            // All piles of a stack have one name, so only their holders tell them apart.
            let picks_pile = has::<Stack>(world, thing) && source.thing() == holder;
            rules::is_takable(world, thing)
                && holder != Some(rules::player(world))
                && (*source == Object::Nothing || picks_pile)
        })
    })
}

pub(super) fn take(world: &mut World, deed: &Deed) -> Ruling {
    let player = rules::player(world);
    if rules::in_darkness(world) {
        return Err(Refusal::new(world, "world.noun.dark", &[]));
    }
    let source = (deed.other != Object::Nothing)
        .then(|| deed.other.require(world))
        .transpose()?;
    if let Some(source) = source.filter(|&source| has::<Closed>(world, source)) {
        return Err(Refusal::about(world, "world.put.closed", source));
    }
    let thing = deed.object.require(world)?;
    let key = match source {
        _ if rules::location(world, thing) == Some(player) => "world.take.already",
        Some(source) if !rules::is_inside(world, thing, source) => "world.take.not_there",
        _ if !rules::is_takable(world, thing) => "world.take.fixed",
        _ if !has_room_for(world, thing) => "world.take.full",
        _ => {
            let name = name_of_some(world, thing, deed.count)?;
            say(world, "world.take.done", &[("thing", &name)]);
            let thing = carry(world, thing, deed.count, player);
            announce(world, Taken { thing });
            return Ok(());
        }
    };
    Err(Refusal::about(world, key, thing))
}

pub(super) fn declare_drop(verb: Verb) -> Verb {
    (verb.footprint(moves_noun(Subject::Here)))
        .only_if(|world, noun, _| noun.thing().is_some_and(|it| is_carried(world, it)))
}

pub(super) fn drop(world: &mut World, deed: &Deed) -> Ruling {
    let thing = deed.object.require_carried(world)?;
    let name = name_of_some(world, thing, deed.count)?;
    if let Some(holder) = rules::player_room(world) {
        say(world, "world.drop.done", &[("thing", &name)]);
        let thing = carry(world, thing, deed.count, holder);
        announce(world, Dropped { thing, holder });
    }
    Ok(())
}

pub(super) fn declare_put(verb: Verb) -> Verb {
    let footprint = moves_noun(Subject::Other)
        .reads(Aspect::Place.of(Subject::Other))
        .reads(Aspect::Open.of(Subject::Other));
    verb.footprint(footprint).only_if(|world, noun, other| {
        (noun.thing().zip(other.thing())).is_some_and(|(thing, holder)| {
            is_carried(world, thing)
                && world
                    .get::<Item>(holder)
                    .is_some_and(|it| it.holds_things())
                && !has::<Closed>(world, holder)
                && holder != thing
                && rules::location(world, thing) != Some(holder)
        })
    })
}

pub(super) fn put(world: &mut World, deed: &Deed) -> Ruling {
    let thing = deed.object.require_carried(world)?;
    let holder = deed.other.require(world)?;
    let Some(def) = world.get::<Item>(holder).filter(|item| item.holds_things()) else {
        return Err(Refusal::about(world, "world.put.no_room", holder));
    };
    if holder == thing || rules::is_inside(world, holder, thing) {
        return Err(Refusal::about(world, "world.put.itself", thing));
    }
    if has::<Closed>(world, holder) {
        return Err(Refusal::about(world, "world.put.closed", holder));
    }
    if rules::location(world, thing) == Some(holder) {
        return Err(Refusal::about(world, "world.put.already", thing));
    }
    let key = if def.supporter {
        "world.put.on"
    } else {
        "world.put.in"
    };
    let (name, holder_name) = (name_of_some(world, thing, deed.count)?, the(world, holder));
    say(world, key, &[("thing", &name), ("holder", &holder_name)]);
    let thing = carry(world, thing, deed.count, holder);
    announce(world, Dropped { thing, holder });
    Ok(())
}

pub(super) fn declare_wear(verb: Verb) -> Verb {
    // One that was in a bag comes out of it.
    let footprint = moves_noun("player");
    verb.footprint(footprint).only_if(|world, noun, _| {
        noun.thing().is_some_and(|thing| {
            let can_be_worn = world.get::<Item>(thing).is_some_and(|it| it.can_be_worn());
            can_be_worn && is_carried(world, thing) && !rules::is_worn(world, thing)
        })
    })
}

pub(super) fn wear(world: &mut World, deed: &Deed) -> Ruling {
    let thing = deed.object.require(world)?;
    if !world
        .get::<Item>(thing)
        .is_some_and(|item| item.can_be_worn())
    {
        return Err(Refusal::about(world, "world.wear.cannot", thing));
    }
    deed.object.require_carried(world)?;
    if rules::is_worn(world, thing) {
        return Err(Refusal::about(world, "world.wear.already", thing));
    }
    say_about(world, "world.wear.done", thing);
    rules::set_worn(world, thing, true).ok();
    Ok(())
}

pub(super) fn declare_remove(verb: Verb) -> Verb {
    asking_load(
        verb,
        Footprint::new().writes(Aspect::Worn.of(Subject::Thing)),
    )
    .only_if(|world, noun, _| noun.thing().is_some_and(|it| rules::is_worn(world, it)))
}

pub(super) fn remove(world: &mut World, deed: &Deed) -> Ruling {
    let thing = deed.object.require(world)?;
    if !rules::is_worn(world, thing) {
        return Err(Refusal::about(world, "world.remove.not_worn", thing));
    }
    if !has_room_for(world, thing) {
        return Err(Refusal::about(world, "world.take.full", thing));
    }
    say_about(world, "world.remove.done", thing);
    rules::set_worn(world, thing, false).ok();
    Ok(())
}

/// Names the thing, or as many of its pile as the player asked for.
fn name_of_some(world: &World, thing: Entity, count: Option<u32>) -> Result<String, Refusal> {
    let all = rules::count(world, thing);
    match count {
        Some(count) if count > all => Err(Refusal::new(
            world,
            "world.noun.too_few",
            &[("thing", &counted(world, thing, count_alike(world, thing)))],
        )),
        Some(count) if count < all => Ok(counted(world, thing, count)),
        _ => Ok(the(world, thing)),
    }
}

/// The size of a pile, or how many things of the same name lie with any other thing.
fn count_alike(world: &World, thing: Entity) -> u32 {
    if has::<Stack>(world, thing) {
        return rules::count(world, thing);
    }
    let name = |thing| world.get::<Thing>(thing).map(Thing::name);
    let beside = rules::location(world, thing).map_or(&[][..], |it| rules::contents(world, it));
    beside.iter().filter(|&&it| name(it) == name(thing)).count() as u32
}

/// Moves the thing, or some of its pile, and gives what arrives.
fn carry(world: &mut World, thing: Entity, count: Option<u32>, to: Entity) -> Entity {
    let arrived = match count.filter(|&count| count < rules::count(world, thing)) {
        Some(some) => rules::split_pile(world, thing, some, to),
        None => rules::move_exactly(world, thing, to).ok().flatten(),
    };
    arrived.unwrap_or(thing)
}
