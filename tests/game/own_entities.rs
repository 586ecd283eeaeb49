//! Saving the entities that a game spawns, with what Bevy and the game add to them.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_wayfarer::{events::Trigger, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{folder::*, host::*};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u32);

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[require(Saved, Health(10))]
struct Orc;

fn orcs(set_up: impl FnOnce(&mut App)) -> Host {
    Host::with_script("()", |app| {
        set_up(
            app.save_component::<Health>("health")
                .save_component::<Orc>("orc"),
        )
    })
    .playing()
}

fn save_and_load(host: &mut Host) {
    host.load(&host.save());
}

#[test]
fn saved_values_win_over_required_components_and_observers() {
    let mut host = orcs(|app| {
        app.add_observer(|on: On<Add, Orc>, mut commands: Commands| {
            commands
                .entity(on.entity)
                .insert((Health(9), Transform::default()));
        });
    });
    let place = Transform::from_xyz(4.0, 0.0, 0.0);
    host.world_mut().spawn(Orc).insert((Health(3), place));
    host.world_mut().spawn(Orc).remove::<(Health, Transform)>();
    save_and_load(&mut host);
    assert_eq!(
        (host.all::<Health>(), host.all::<Transform>()),
        (vec![Health(3)], vec![place])
    );
}

#[test]
fn a_disabled_entity_stays_disabled() {
    let mut host = orcs(|_| {});
    host.world_mut().spawn((Orc, Disabled));
    save_and_load(&mut host);
    assert_eq!(
        (host.all::<Orc>().len(), host.all::<Disabled>().len()),
        (0, 1)
    );
}

#[test]
fn a_save_from_before_entities_were_marked_leaves_them_whole() {
    let earlier = orcs(|_| {}).save();
    let mut host = orcs(|app| _ = app.world_mut().spawn((Orc, Health(4))));
    host.load(&earlier);
    assert_eq!(
        (host.all::<Orc>(), host.all::<Health>()),
        (vec![Orc], vec![Health(4)])
    );
}

#[test]
fn a_component_that_is_newly_saved_goes_to_no_other_entity() {
    let mut earlier = Host::with_script("()", |app| _ = app.save_component::<Orc>("orc")).playing();
    earlier.world_mut().spawn(Orc);
    let mut host = orcs(|app| _ = app.world_mut().spawn((Saved, Health(99))));
    host.load(&earlier.save());
    assert_eq!(host.all::<Health>(), [Health(10)]);
}

#[test]
fn a_despawned_door_is_put_back() {
    let folder = GameFolder::new(WORLD, "");
    let mut host = Host::with_game(&folder).playing();
    let quay = rules::room(host.world(), "quay").unwrap();
    let door = rules::door(host.world(), quay, &"east".into()).unwrap();
    host.world_mut().despawn(door);
    assert!(host.send("east").contains(&"Reeds.".into()));
}

#[derive(Params, PartialEq)]
struct Leak;

impl Trigger for Leak {}

#[derive(Params)]
struct Me {
    #[param(holder)]
    me: NamedEntity,
}

/// Waves of holders that move, fire triggers at each other and despawn themselves.
fn tower_defence() -> Host {
    let script = r#"(variables: {"n": 0}, behaviours: {"creep": (variables: {"hp": 2}, events: [
        (name: "walk", background: true, actions: ["entity_move_by self,5:0,1", "leak"]),
        (name: "cheer", background: true, trigger: Leak, actions: ["set_variable self.hp,{self.hp + 1}", "wait 0.5"]),
    ])}, events: [
        (name: "wave", background: true, actions: [(while: ["{n < 3}"], do: ["set_variable n,{n + 1}", "spawn", "wait 0.5"])]),
        (name: "alarm", trigger: Leak, actions: ["wait 1", "say A leak."]),
    ])"#;
    let spawn = |variables: Res<Variables>, mut commands: Commands| {
        let id = format!("creep_{}", variables.get("n").unwrap());
        commands.spawn((Saved, Transform::default(), Behaviours::new(id, ["creep"])));
    };
    let leak = |it: InRef<Me>, mut commands: Commands| -> Result {
        commands.fire(Leak).entity(it.me.entity()?).despawn();
        Ok(())
    };
    Host::with_script(script, |app| {
        (app.add_trigger::<Leak>("Leak")
            .add_plain_action("spawn", spawn))
        .add_action_system("leak", leak);
    })
    .playing()
}

#[test]
fn waves_of_holders_go_on_from_a_save_of_any_frame() {
    let mut host = tower_defence();
    let frame = |host: &mut Host| (host.frames(1), host.save());
    let frames: Vec<_> = (0..20).map(|_| frame(&mut host)).collect();
    assert_eq!(frames.iter().flat_map(|it| &it.0).count(), 3);
    for (first, (_, save)) in frames.iter().enumerate() {
        let mut loaded = tower_defence();
        loaded.load(save);
        for expected in &frames[first + 1..] {
            assert_eq!(&frame(&mut loaded), expected, "from frame {first}");
        }
    }
}
