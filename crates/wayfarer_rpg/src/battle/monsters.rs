//! A monster of the world that has a battle of its name is fought that way.

use bevy::prelude::*;
use wayfarer_core::{
    FilePlace, Id, Identity, Kind,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{FireExt, Firing, ScriptBuilder, params::Resolver};
use wayfarer_world::{WorldAppExt, rules};

use super::Outcome;
use crate::rules::{Battle, Rules};

pub(super) fn plugin(app: &mut App) {
    app.add_fight_rule(
        |world, monster| {
            let id = world.get::<Identity>(monster).map(|it| &it.id);
            id.is_some_and(|id| {
                Rules::of(world).battles.get(id).is_some() && is_fighting(world, id)
            })
        },
        // The first battle starts by itself. This is for a player who has fled, and turns back.
        |world, monster| {
            if let Some(name) = world.get::<Identity>(monster).map(|it| event_name(&it.id)) {
                world.fire(Firing::event(&name));
            }
        },
    );
}

fn event_name(monster: &Id) -> String {
    format!("monster.{monster}")
}

/// Adds the event that starts the battle as the monster comes into range.
pub(crate) fn define(script: &mut ScriptBuilder, monster: &Id, place: FilePlace) {
    (script
        .event(&event_name(monster), place)
        .trigger("Rising", [""; 0]))
    .condition(&format!("in_fight {monster}"))
    .condition("not game_over")
    .action(&format!("battle {monster}"));
}

pub(super) fn is_fighting(world: &World, monster: &Id) -> bool {
    rules::thing(world, monster)
        .is_some_and(|monster| rules::hostiles(world).any(|it| it == monster))
}

/// Kills the monster that was fought, or sends it away to spawn again.
pub(super) fn settle(world: &mut World, id: &Id, battle: &Battle, outcome: Outcome) -> Result {
    let monster = rules::thing(world, id).ok_or_else(|| format!("there is no monster `{id}`"))?;
    if battle.monster_returns {
        rules::banish(world, monster)?;
    } else if outcome == Outcome::Won {
        rules::kill(world, monster)?;
    }
    Ok(())
}

/// What the battle with this id may do to a monster.
pub(super) fn footprint(id: &Id, resolver: &Resolver<'_>) -> Footprint {
    let aspects = [
        Aspect::Monster,
        Aspect::Place,
        Aspect::Presence,
        Aspect::Position,
    ];
    Footprint::new().with_each(
        resolver.directory().get(Kind::Monster, id),
        |footprint, _| {
            (footprint
                .reads(Aspect::Room)
                .reads(Aspect::Position.of("player")))
            .with_each(aspects.map(|it| it.of(id)), |it, part| {
                it.reads(part.clone()).writes(part)
            })
            .writes(Aspect::Screen)
        },
    )
}
