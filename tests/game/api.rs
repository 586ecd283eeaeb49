//! Bevy's conventions.

use bevy::prelude::*;
use bevy_wayfarer::prelude::*;

/// Does not compile if a name is in both preludes.
#[deny(ambiguous_glob_reexports)]
pub mod preludes {
    pub use bevy::prelude::*;
    pub use bevy_wayfarer::prelude::*;
}

#[test]
fn an_inspector_can_read_every_component_of_a_world() {
    let world = WorldFile::default()
        .room(
            "quay",
            RoomDef::new("Gulls.").door("in", "hut").lock("in", 1),
        )
        .room("hut", RoomDef::new("Nets.").with(|room| room.dark = true))
        .item("lamp", ItemDef::new("A lamp.").at("player"))
        .weapon("oar", ItemDef::new("An oar.").at("quay"))
        .character("ada", CharacterDef::new("Ada.").at("quay"))
        .monster("rat", MonsterDef::new("A rat.").at("hut"));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WayfarerPlugins))
        .insert_world(world);
    app.update();

    let world = app.world_mut();
    let entities: Vec<_> = (world.query_filtered::<Entity, Or<(With<Identity>, With<Door>)>>())
        .iter(world)
        .collect();
    assert_eq!(entities.len(), 9);
    for entity in entities {
        for component in world.inspect_entity(entity).unwrap() {
            let read = world.get_reflect(entity, component.type_id().unwrap());
            assert!(read.is_ok(), "{:?}", read.err());
        }
    }
}

#[test]
fn a_game_may_save_under_the_plain_name_of_a_built_in_part() {
    #[derive(Resource, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Act(u32);

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WayfarerPlugins))
        .insert_resource(Act(1))
        .save_resource::<Act>("stage");
    let snapshot = bevy_wayfarer::core::save::Snapshot::capture(app.world()).unwrap();
    app.insert_resource(Act(2));
    snapshot.restore(app.world_mut());
    assert_eq!(app.world().resource::<Act>().0, 1);
}
