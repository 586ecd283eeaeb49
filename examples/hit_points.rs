//! Replaces the fight rule with hit points. It needs no window, and plays itself.
//!
//! ```sh
//! cargo run --example hit_points --no-default-features
//! ```

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{document::Document, testing::TestAppExt},
    prelude::*,
    world::happenings::{Attacked, FightRound},
};
use serde::{Deserialize, Serialize};

const WORLD: &str = r#"(
    rooms: {
        "bank": (description: "A bridge spans the gorge to the north.", doors: {"north": "bridge"}),
        "bridge": (description: "The planks sway under you.", doors: {"south": "bank"}),
    },
    weapons: {
        "axe": (description: "An axe is stuck in a stump.", location: "bank", extra: {"damage": 6}),
    },
    monsters: {
        "troll": (description: "A troll climbs over the rail.", spawns_in: ["bridge"], spawn_prob: 1,
                  extra: {"hit_points": 12, "damage": 3}),
    },
)"#;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct HitPoints(u64);

/// The most that one blow takes. Bare hands take 1.
#[derive(Component, Deserialize)]
#[serde(transparent)]
struct Damage(u64);

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        WayfarerPlugins.build().disable::<FightPlugin>(),
    ))
    .register_extra::<HitPoints>("hit_points")
    .register_extra::<Damage>("damage")
    // With this line, saves and undo keep everyone's wounds.
    .save_component::<HitPoints>("hit_points")
    .add_observer(|on: On<Attacked>, mut commands: Commands| {
        commands.run_system_cached_with(player_strikes, (on.monster, on.weapon));
    })
    .add_observer(|on: On<FightRound>, mut commands: Commands| {
        commands.run_system_cached_with(monster_strikes, on.monster);
    })
    // Nothing observes `Fleeing`, so the player is free to run.
    .insert_resource(Chance::seeded(3))
    .insert_world(Document::parse("bridge.world.ron", WORLD));
    let player = rules::player(app.world());
    app.world_mut().entity_mut(player).insert(HitPoints(20));
    app.finish_loading()?;
    println!("{}", app.take_narration().join("\n"));

    let opening = ["north", "hit troll", "south", "take axe", "north"];
    for line in opening
        .into_iter()
        .chain(std::iter::repeat("hit troll with axe"))
    {
        app.world_mut().resource_mut::<Intents>().send(line);
        app.update();
        println!("\n> {line}\n{}", app.take_narration().join("\n"));
        if rules::outcome(app.world()).is_some() {
            break;
        }
    }
    Ok(())
}

fn player_strikes(
    In((monster, weapon)): In<(Entity, Option<Entity>)>,
    world: &mut World,
) -> Result {
    let left = wound(world, monster, weapon)?;
    world.narrate(
        NarrationKind::Story,
        format!("You strike. Your foe's hit points: {left}."),
    );
    if left == 0 {
        rules::kill(world, monster)?;
        rules::win(world, "The bridge is yours.");
    }
    Ok(())
}

fn monster_strikes(In(monster): In<Entity>, world: &mut World) -> Result {
    let left = wound(world, rules::player(world), Some(monster))?;
    world.narrate(
        NarrationKind::Story,
        format!("You are hit. Your hit points: {left}."),
    );
    if left == 0 {
        rules::kill_player(world, "You topple into the gorge.");
    }
    Ok(())
}

/// Rolls the damage, and gives the hit points that the victim has left.
fn wound(world: &mut World, victim: Entity, source: Option<Entity>) -> Result<u64> {
    let most = source
        .and_then(|source| world.get::<Damage>(source))
        .map_or(1, |damage| damage.0);
    let damage = 1 + world.resource_mut::<Chance>().pick(most);
    let mut points = world
        .get_mut::<HitPoints>(victim)
        .ok_or("a fighter needs `hit_points`")?;
    points.0 = points.0.saturating_sub(damage);
    Ok(points.0)
}
