use bevy::prelude::*;
use bevy_wayfarer::prelude::*;
use serde::{Deserialize, Serialize};

pub fn plugin(app: &mut App) {
    app.register_extra::<Pressure>("pressure")
        .save_component::<Pressure>("pressure")
        .add_verb(Verb::new("pump", "pump {thing}|pump up {thing}"), pump)
        .add_condition_system("pumped_up", pumped_up)
        .add_action_system("vent", vent)
        .add_async_action("blast", OnSave::Restart, blast);
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Pressure {
    bars: u32,
    needed: u32,
}

fn pump(In(deed): In<Deed>, world: &mut World) {
    let thing = deed.object.thing();
    let reply = match thing.and_then(|thing| world.get_mut::<Pressure>(thing)) {
        Some(mut pressure) if pressure.bars < pressure.needed => {
            pressure.bars += 1;
            format!("The needle climbs to {}.", pressure.bars)
        }
        Some(_) => "The handle will not budge.".into(),
        None => "That has no pump.".into(),
    };
    world.narrate(NarrationKind::Story, reply);
}

#[derive(Params)]
struct Horn {
    item: ItemRef,
}

fn pumped_up(horn: InRef<Horn>, pressures: Query<&Pressure>) -> bool {
    let pressure = pressures.get(*horn.item);
    pressure.is_ok_and(|pressure| pressure.bars >= pressure.needed)
}

fn vent(horn: InRef<Horn>, mut pressures: Query<&mut Pressure>) -> Result {
    pressures.get_mut(*horn.item)?.bars = 0;
    Ok(())
}

#[derive(Clone, Params)]
struct Blast {
    times: u32,
}

async fn blast(blast: Blast) -> Result {
    for _ in 0..blast.times {
        co::with_world(|world| world.narrate(NarrationKind::Story, "BWAAAMP."));
        co::sleep(1.0).await;
    }
    Ok(())
}
