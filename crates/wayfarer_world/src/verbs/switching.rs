//! Switching lights on and off.

use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Footprint, Subject};

use super::{Deed, Ruling, Verb};
use crate::{
    Item, Shining,
    rules::{self, has},
    wording::{Refusal, say_about},
};

fn is_switchable(world: &World, thing: Entity) -> bool {
    world.get::<Item>(thing).is_some_and(|item| item.switchable)
}

/// Whether the thing can be switched on, or with `ON` false, off.
fn can_switch<const ON: bool>(world: &World, thing: Entity) -> bool {
    is_switchable(world, thing) && has::<Shining>(world, thing) != ON
}

pub(super) fn declare_switch<const ON: bool>(verb: Verb) -> Verb {
    let verb = Verb {
        needs_switch: true,
        ..verb.preferring(can_switch::<ON>)
    };
    (verb.footprint(Footprint::new().writes(Aspect::Shining.of(Subject::Thing))))
        .only_if(|world, noun, _| noun.thing().is_some_and(|it| can_switch::<ON>(world, it)))
}

pub(super) fn switch<const ON: bool>(world: &mut World, deed: &Deed) -> Ruling {
    let (done, already) = match ON {
        true => ("world.switch.on", "world.switch.already_on"),
        false => ("world.switch.off", "world.switch.already_off"),
    };
    let thing = deed.object.require(world)?;
    if !is_switchable(world, thing) {
        return Err(Refusal::about(world, "world.switch.cannot", thing));
    }
    if !can_switch::<ON>(world, thing) {
        return Err(Refusal::about(world, already, thing));
    }
    say_about(world, done, thing);
    rules::set_shining(world, thing, ON).ok();
    Ok(())
}
