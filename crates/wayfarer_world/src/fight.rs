use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Chance};

use crate::{
    Item, Monster,
    happenings::{Attacked, FightRound, Fleeing},
    rules,
    wording::{say_about, text, the},
};

/// The round in which a monster that is still standing kills the player.
const LAST_ROUND: u32 = 2;

const WORDING: &[(&str, &str)] = &[
    ("fight.hit", "Your blow lands, and {thing} falls dead."),
    ("fight.miss", "You strike at {thing}, but to no effect."),
    ("fight.angry", "{thing} turns on you in a fury."),
    ("fight.threat", "{thing} has seen you, and means you harm."),
    (
        "fight.last_warning",
        "{thing} closes in. Fight now, or never.",
    ),
    (
        "fight.death.beaten",
        "That was your last chance: {thing} strikes you down.",
    ),
    (
        "fight.death.ignored",
        "{thing} waits no longer, and strikes you down.",
    ),
    (
        "fight.death.dark",
        "Something leaps at you out of the dark.",
    ),
    (
        "fight.death.fleeing",
        "You turn to run, and {thing} cuts you down.",
    ),
];

/// The usual fight: two blows to kill a monster before it kills you, and no running away.
///
/// It is only three observers, of [`Attacked`], [`FightRound`] and [`Fleeing`]. For another rule,
/// leave it out and write those.
#[derive(Debug, Default)]
pub struct FightPlugin;

impl Plugin for FightPlugin {
    fn build(&self, app: &mut App) {
        wayfarer_core::init(app);
        (app.world_mut().resource_mut::<Catalogue>()).define(WORDING.iter().copied());
        app.init_resource::<Missed>()
            .add_observer(|on: On<Attacked>, mut commands: Commands| {
                let &Attacked { monster, weapon } = on.event();
                commands.queue(move |world: &mut World| strike(world, monster, weapon));
            })
            .add_observer(|on: On<FightRound>, mut commands: Commands| {
                let &FightRound { monster, round } = on.event();
                commands.queue(move |world: &mut World| retaliate(world, monster, round));
            })
            .add_observer(|on: On<Fleeing>, mut commands: Commands| {
                let monster = on.monster;
                commands.queue(move |world: &mut World| {
                    if other_rules(world, monster).is_none() {
                        die(world, "fight.death.fleeing", monster);
                    }
                });
            });
    }
}

/// Other rules for some monsters, from [`add_fight_rule`](crate::WorldAppExt::add_fight_rule).
pub(crate) struct FightRule {
    /// The type of `attack`, by which the solver tells a game's own rule.
    pub name: &'static str,
    pub applies: Box<dyn Fn(&World, Entity) -> bool + Send + Sync>,
    pub attack: Box<dyn Fn(&mut World, Entity) + Send + Sync>,
}

#[derive(Resource, Default)]
pub(crate) struct FightRules(pub Vec<Arc<FightRule>>);

pub(crate) fn other_rules(world: &World, monster: Entity) -> Option<Arc<FightRule>> {
    let mut rules = world.get_resource::<FightRules>()?.0.iter();
    rules.find(|it| (it.applies)(world, monster)).cloned()
}

/// The hostile monster that has survived a blow this turn. It never outlasts the turn.
#[derive(Resource, Default)]
struct Missed(Option<Entity>);

fn strike(world: &mut World, monster: Entity, weapon: Option<Entity>) {
    if let Some(rules) = other_rules(world, monster) {
        return (rules.attack)(world, monster);
    }
    let (Some(def), Some(round)) = (world.get::<Monster>(monster), rules::round(world, monster))
    else {
        return;
    };
    let bonus = weapon
        .and_then(|weapon| world.get::<Item>(weapon))
        .map_or(0.0, |it| it.bonus);
    // In tenths, so that a strength of 1.2 in round 2 leaves exactly no chance.
    let tenths = 10.0 + f64::from(round) - 10.0 * def.strength + 10.0 * bonus;
    if world.resource_mut::<Chance>().happens(tenths / 10.0) {
        say_about(world, "fight.hit", monster);
        rules::kill(world, monster).ok();
    } else {
        say_about(world, "fight.miss", monster);
        let hostile = rules::hostiles(world).find(|&other| other == monster);
        world.resource_mut::<Missed>().0 = hostile;
    }
}

fn retaliate(world: &mut World, monster: Entity, round: u32) {
    if other_rules(world, monster).is_some() {
        return;
    }
    let missed = &mut world.resource_mut::<Missed>().into_inner().0;
    let was_attacked = missed.take_if(|missed| *missed == monster).is_some();
    match (round, was_attacked) {
        _ if rules::in_darkness(world) => die(world, "fight.death.dark", monster),
        (LAST_ROUND.., true) => die(world, "fight.death.beaten", monster),
        (LAST_ROUND.., false) => die(world, "fight.death.ignored", monster),
        (_, true) => say_about(world, "fight.angry", monster),
        (0, false) => say_about(world, "fight.threat", monster),
        (_, false) => say_about(world, "fight.last_warning", monster),
    }
}

fn die(world: &mut World, key: &str, killer: Entity) {
    world.resource_mut::<Missed>().0 = None;
    let text = text(world, key, &[("thing", &the(world, killer))]);
    rules::kill_player(world, &text);
}
