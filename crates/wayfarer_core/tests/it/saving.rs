use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics, Kind,
    internal::{DirectoryInternals, Redefined, Redefining, SnapshotInternals},
    prelude::*,
    save::Snapshot,
};

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Gold(u32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u32);

fn app() -> App {
    let mut app = App::new();
    wayfarer_core::init(app.add_plugins(MinimalPlugins));
    app.save_resource::<Gold>("gold")
        .save_component::<Health>("health");
    app
}

/// Gives these monsters their health, as loading a world does.
fn define(world: &mut World, monsters: &[(&str, u32)]) {
    world.trigger(Redefining);
    world.flush();
    for &(id, health) in monsters {
        let known = world.resource::<Directory>().thing(id);
        let monster = known.unwrap_or_else(|| {
            world
                .spawn(Identity {
                    kind: Kind::Monster,
                    id: id.into(),
                })
                .id()
        });
        world.entity_mut(monster).insert(Health(health));
        world
            .resource_mut::<Directory>()
            .insert(Kind::Monster, id.into(), monster);
    }
    world.trigger(Redefined);
    world.flush();
}

fn thing<'w>(world: &'w mut World, id: &str) -> EntityWorldMut<'w> {
    world.entity_mut(world.resource::<Directory>().thing(id).unwrap())
}

fn health<const N: usize>(world: &mut World, ids: [&str; N]) -> [Option<u32>; N] {
    ids.map(|id| thing(world, id).get::<Health>().map(|health| health.0))
}

#[test]
fn a_resource_is_restored_or_removed() {
    let mut app = app();
    let without = Snapshot::capture(app.world()).unwrap();
    let with = Snapshot::capture(app.insert_resource(Gold(3)).world()).unwrap();
    assert!(!with.same_progress(&without));
    without.restore(app.world_mut());
    assert_eq!(app.world().get_resource::<Gold>(), None);
    with.restore(app.world_mut());
    assert_eq!(app.world().get_resource(), Some(&Gold(3)));
}

#[test]
fn only_components_that_differ_from_the_definitions_are_saved() {
    let mut app = app();
    let world = app.world_mut();
    thing(world, "player").insert(Health(10));
    define(world, &[("rat", 2), ("bat", 3), ("cat", 9)]);
    let beginning = Snapshot::capture(world).unwrap();
    thing(world, "player").insert(Health(7));
    thing(world, "bat").remove::<Health>();
    let later = Snapshot::capture(world).unwrap();
    let ron = later.to_ron().unwrap();
    assert!(ron["health"].get_ron().contains("bat") && !ron["health"].get_ron().contains("cat"));

    beginning.restore(world);
    assert_eq!(
        health(world, ["player", "rat", "bat"]),
        [Some(10), Some(2), Some(3)]
    );
    beginning
        .with_ron(&ron, &mut Diagnostics::default())
        .unwrap()
        .restore(world);
    assert_eq!(
        health(world, ["player", "rat", "bat"]),
        [Some(7), Some(2), None]
    );
}

#[test]
fn new_definitions_show_through_where_play_changed_nothing() {
    let mut app = app();
    let world = app.world_mut();
    define(world, &[("rat", 2), ("bat", 3)]);
    thing(world, "rat").insert(Health(1));
    define(world, &[("rat", 20), ("bat", 30), ("cat", 40)]);
    assert_eq!(
        health(world, ["rat", "bat", "cat"]),
        [Some(1), Some(30), Some(40)]
    );
}

#[test]
#[should_panic = "two things are saved as `gold`"]
fn a_name_is_saved_once() {
    app().save_component::<Health>("gold");
}
