//! The triggers that follow the player's steps and presses.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause, Footprint},
};
use wayfarer_events::{Trigger, params::Resolver, prelude::*};
use wayfarer_tiles::Tile;

use super::params::{AboutArea, InArea};
use crate::{
    player::Triggers,
    words::{Who, triggers},
};

pub(super) fn plugin(app: &mut App) {
    app.add_trigger::<InArea<Interact>>("Interact")
        .add_trigger::<InArea<Step>>("Step")
        .add_trigger::<Touch>("Touch")
        .insert_resource(Triggers {
            fire_touch,
            fire_step,
            fire_interact,
            fire_talk: |world, id| triggers::fire_talk(world, id).is_some(),
            talking_to: triggers::talking_to,
            command_events: triggers::command_events,
        });
}

/// Starts the event when the player presses the action key facing its area. The first event that
/// fits wins.
#[derive(Params)]
#[param(footprint)]
struct Interact;

impl DeclareFootprint for Interact {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Interact(resolver.area()))
    }
}

impl AboutArea for Interact {
    const IS_FACED: bool = true;
}

impl Trigger for InArea<Interact> {}

/// Says whether an event answered.
fn fire_interact(world: &mut World, tile: Tile) -> bool {
    let fits = |trigger: &InArea<Interact>, _: &World| trigger.covers(tile).then_some(());
    EventEngine::fire_first(world, fits).is_some()
}

/// Starts the event when the player finishes a step in its area, or anywhere if it has none. Steps
/// that a script makes the player take do not count.
#[derive(Params)]
#[param(footprint)]
struct Step;

impl DeclareFootprint for Step {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Step(resolver.area()))
    }
}

impl AboutArea for Step {
    fn needs_area(&self) -> bool {
        false
    }
}

impl Trigger for InArea<Step> {}

fn fire_step(world: &mut World, tile: Tile) {
    EventEngine::fire(world, |trigger: &InArea<Step>, _| {
        trigger.area.is_none() || trigger.covers(tile)
    });
}

/// Starts the event when the player walks into this character, or it catches them by `char_chase`.
/// So does typing `walk to` it, and the action key if nothing else answers.
#[derive(Params)]
#[param(footprint)]
struct Touch {
    who: Who,
}

impl DeclareFootprint for Touch {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let who = &*self.who;
        (Footprint::new().starts_on(Cause::Touch(who.clone())))
            .reads(Aspect::Presence.of(who))
            .reads(Aspect::Position.of(who))
    }
}

impl Trigger for Touch {}

/// Starts the first `Touch` event of a character that can start, and says whether there was one.
pub(super) fn fire_touch(world: &mut World, who: &Id) -> bool {
    EventEngine::fire_first(world, |touch: &Touch, _| (*touch.who == *who).then_some(())).is_some()
}
