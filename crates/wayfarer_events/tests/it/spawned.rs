//! Saving the entities that a game spawns, its own player among them.

use std::collections::BTreeMap;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics,
    internal::SnapshotInternals,
    prelude::*,
    save::{self, Snapshot},
};
use wayfarer_events::prelude::*;

use crate::{entities::take_entity_problems, stage::*};

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[require(Look)]
struct Guard;

/// Stands for a sprite: it is not saved.
#[derive(Component, Default)]
struct Look;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u32);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Chasing(
    #[entities]
    #[serde(with = "save::entity")]
    Entity,
);

#[derive(Resource, MapEntities, Clone, PartialEq, Serialize, Deserialize)]
#[component(map_entities)]
struct Selected(
    #[entities]
    #[serde(with = "save::entity")]
    Entity,
);

#[derive(Params)]
struct Step {
    who: NamedEntity,
}

fn step(step: InRef<Step>, mut transforms: Query<&mut Transform>) -> Result {
    transforms.get_mut(step.who.entity()?)?.translation.x += 1.0;
    Ok(())
}

const GUARDS: &str = r#"(behaviours: {"guard": (params: ["pace:int"], variables: {"walked": 0}, events: [
    (name: "patrol", trigger: While, background: true, actions: [
        "variable_math self.walked,+,{pace}", "step self", "wait {pace / 2.0}",
    ]),
    (name: "report", trigger: Bell, once: true, background: true, actions: ["say {self} {self.walked}"]),
])})"#;

fn stage() -> Stage {
    let mut stage = Stage::with_file(GUARDS);
    stage
        .add_action_system("step", step)
        .save_component::<Guard>("guard")
        .save_component::<Health>("health")
        .save_component::<Chasing>("chasing")
        .save_resource::<Selected>("selected");
    stage.frame();
    stage
}

fn spawn(stage: &mut Stage, bundle: impl Bundle) -> Entity {
    stage.world_mut().spawn((Saved, bundle)).id()
}

fn spawn_guard(stage: &mut Stage, n: u32) -> Entity {
    let behaviours = Behaviours::new(format!("guard_{n}"), [format!("guard {}", n % 3 + 1)]);
    let transform =
        Transform::from_xyz(0.0, n as f32, 0.0).with_rotation(Quat::from_rotation_z(0.3));
    spawn(stage, (Guard, behaviours, transform))
}

fn named(stage: &Stage, name: &str) -> Option<Entity> {
    stage.world().resource::<EntityNames>().get(name)
}

fn count<C: Component>(stage: &mut Stage) -> usize {
    let world = stage.world_mut();
    world.query::<&C>().iter(world).count()
}

fn capture(stage: &Stage) -> Snapshot {
    Snapshot::capture(stage.world()).unwrap()
}

fn written(stage: &Stage) -> BTreeMap<String, String> {
    let parts = capture(stage).to_ron().unwrap().into_iter();
    parts.map(|it| (it.0, it.1.get_ron().into())).collect()
}

/// Loads what `from` saves, and expects no warning and the same state.
#[track_caller]
fn transfer(from: &Stage, into: &mut Stage) {
    assert_eq!(crate::saving::transfer(from, into), NOTHING);
    assert_eq!(written(into), written(from));
}

#[test]
fn guards_go_on_in_a_new_process_whatever_it_has_spawned() {
    let mut first = stage();
    let guards: Vec<_> = (0..20).map(|n| spawn_guard(&mut first, n)).collect();
    first.frames(2);
    first.world_mut().despawn(guards[4]);
    first.frame();
    spawn_guard(&mut first, 50);
    first.frames(2);

    let (mut empty, mut with_level) = (stage(), stage());
    (0..20)
        .rev()
        .for_each(|n| _ = spawn_guard(&mut with_level, n));
    with_level.frame();
    let survivor = named(&with_level, "guard_7");
    for stage in [&mut empty, &mut with_level] {
        transfer(&first, stage);
        assert_eq!((count::<Guard>(stage), count::<Look>(stage)), (20, 20));
    }
    assert_eq!(named(&with_level, "guard_7"), survivor);

    let [expected, others @ ..] = [first, empty, with_level].map(|mut stage| {
        stage.frames(5);
        stage.ring();
        let said = stage.frames(2);
        assert_eq!(stage.take_problems(), NOTHING);
        (said, written(&stage))
    });
    assert_eq!(expected.0.len(), 20);
    assert_eq!(others, [expected.clone(), expected]);
}

#[test]
fn undo_and_restart_spawn_and_despawn() {
    let mut stage = stage();
    let (beginning, at_beginning) = (capture(&stage), written(&stage));
    let guard = spawn_guard(&mut stage, 1);
    stage.frames(3);
    let (earlier, as_written) = (capture(&stage), written(&stage));
    stage.world_mut().despawn(guard);
    spawn_guard(&mut stage, 2);
    stage.frames(3);

    let later = capture(&stage);
    assert!(!earlier.same_progress(&later));
    let earlier = earlier.into_patch(&later).apply(later);
    assert!(earlier.restore(stage.world_mut()).is_empty());
    assert_eq!(written(&stage), as_written);
    assert_eq!(named(&stage, "guard_2"), None);

    assert!(beginning.restore(stage.world_mut()).is_empty());
    assert!(capture(&stage).into_pieces().eq(beginning.into_pieces()));
    assert_eq!(
        (count::<Saved>(&mut stage), stage.get("guard_1.walked")),
        (0, None)
    );
    assert!(!at_beginning.contains_key("wayfarer.entities"));
    assert!(!at_beginning.contains_key("wayfarer.holders"));
}

#[test]
fn a_save_says_that_all_have_gone_unless_it_is_from_before_any_was_marked() {
    let (old, mut cleared, mut loaded) = (stage(), stage(), stage());
    spawn_guard(&mut loaded, 1);
    crate::saving::transfer(&old, &mut loaded);
    assert_eq!(count::<Saved>(&mut loaded), 1);

    let guard = spawn_guard(&mut cleared, 1);
    cleared.frame();
    // After events have run, and so before they next do.
    cleared.add_systems(PostUpdate, move |mut commands: Commands| {
        commands.entity(guard).despawn();
    });
    cleared.frame();
    transfer(&cleared, &mut loaded);
    assert_eq!(
        (count::<Saved>(&mut loaded), loaded.get("guard_1.walked")),
        (0, None)
    );
}

#[test]
fn references_and_children_are_kept() {
    let mut first = stage();
    let post = first.world_mut().spawn(ScriptName::new("post")).id();
    let player = named(&first, "player").unwrap();
    let cart = spawn(&mut first, (Health(1), Chasing(post)));
    let dog = spawn(&mut first, (Health(2), Chasing(player)));
    let rider = spawn(
        &mut first,
        (Health(3), ScriptName::new("rider"), Chasing(dog)),
    );
    first
        .world_mut()
        .entity_mut(cart)
        .add_children(&[rider, dog]);
    first.world_mut().entity_mut(player).insert(Chasing(rider));
    first.insert_resource(Selected(cart));

    let mut loaded = stage();
    loaded.world_mut().spawn_batch((0..9).map(|_| Look));
    let post = loaded.world_mut().spawn(ScriptName::new("post")).id();
    transfer(&first, &mut loaded);
    let (player, rider) = (
        named(&loaded, "player").unwrap(),
        named(&loaded, "rider").unwrap(),
    );
    // The second load replaces the cart, and must spare its named child.
    transfer(&first, &mut loaded);

    let world = loaded.world();
    let chased = |entity| world.get::<Chasing>(entity).unwrap().0;
    let (cart, dog) = (world.resource::<Selected>().0, chased(rider));
    assert_eq!(
        [cart, dog].map(|it| world.get::<Health>(it).unwrap().0),
        [1, 2]
    );
    assert_eq!([cart, dog, player].map(chased), [post, player, rider]);
    assert_eq!(**world.get::<Children>(cart).unwrap(), [rider, dog]);
    assert_eq!(count::<Health>(&mut loaded), 3);
    loaded.frame();
    assert_eq!(take_entity_problems(&mut loaded), NOTHING);
}

#[test]
fn equal_states_are_equal_however_they_came_about() {
    let (mut plain, mut busy) = (stage(), stage());
    for n in [3, 1, 2] {
        let passing = spawn(&mut busy, Health(9));
        spawn_guard(&mut busy, n);
        busy.world_mut().despawn(passing);
    }
    (1..=3).for_each(|n| _ = spawn_guard(&mut plain, n));
    let [plain, busy] = [plain, busy].map(|mut stage| {
        let target = spawn(&mut stage, Health(1));
        spawn(&mut stage, Chasing(target));
        stage.ring();
        stage.frames(3);
        capture(&stage)
    });
    assert!(plain.into_pieces().eq(busy.into_pieces()));
}

#[test]
fn what_cannot_be_saved_is_reported_once() {
    let mut stage = stage();
    let stray = stage.world_mut().spawn(Health(1)).id();
    spawn(&mut stage, (Chasing(stray), ChildOf(stray)));
    let (snapshot, _) = (capture(&stage), capture(&stage));
    stage.frame();
    let problems = take_entity_problems(&mut stage);
    let subjects: Vec<_> = problems
        .iter()
        .filter_map(|it| it.split('`').nth(1))
        .collect();
    assert_eq!(subjects, ["ChildOf", "Health", "Chasing"]);

    snapshot.restore(stage.world_mut());
    let world = stage.world_mut();
    assert_eq!(
        world.query::<&Chasing>().single(world).unwrap().0,
        Entity::PLACEHOLDER
    );
}

#[test]
fn an_entity_field_that_is_not_mapped_is_never_written() {
    #[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
    struct Unmapped(#[serde(with = "save::entity")] Entity);

    let mut stage = stage();
    let player = named(&stage, "player").unwrap();
    stage
        .save_resource::<Unmapped>("unmapped")
        .insert_resource(Unmapped(player));
    let error = capture(&stage).to_ron().unwrap_err().to_string();
    assert!(
        error.contains("`unmapped`") && error.contains("#[entities]"),
        "{error}"
    );
}

#[test]
fn a_reference_to_what_the_game_no_longer_has_is_a_warning() {
    let (mut first, loaded) = (stage(), &mut stage());
    let post = first.world_mut().spawn(ScriptName::new("post")).id();
    spawn(&mut first, (Chasing(post), ChildOf(post)));
    let ron = capture(&first).to_ron().unwrap();
    let snapshot = capture(loaded).with_ron(&ron, &mut Diagnostics::default());
    let warnings = snapshot.unwrap().restore(loaded.world_mut()).into_iter();
    assert_eq!(
        warnings.map(|it| it.message).collect::<Vec<_>>(),
        [
            "the game no longer has the entity `post`",
            "`Chasing` refers to an entity that the game no longer has"
        ]
    );
}

/// The one player, on whom every way of asking agrees.
#[track_caller]
fn player(stage: &mut Stage) -> Entity {
    let world = stage.world_mut();
    let mut players = world.query_filtered::<Entity, (With<Player>, With<Identity>)>();
    let player = players.single(world).unwrap();
    assert_eq!(world.resource::<Directory>().player(), player);
    assert_eq!(
        (named(stage, "player"), count::<Player>(stage)),
        (Some(player), 1)
    );
    player
}

#[test]
fn a_marked_player_is_spawned_by_a_load_and_despawned_by_a_restart() {
    for name in [None, Some("hero")] {
        let mut first = stage();
        let hero = spawn(
            &mut first,
            (Player, Guard, Health(7), Transform::from_xyz(1.0, 2.0, 3.0)),
        );
        if let Some(name) = name {
            first
                .world_mut()
                .entity_mut(hero)
                .insert(ScriptName::new(name));
        }
        assert_eq!(player(&mut first), hero);
        spawn(&mut first, Chasing(hero));

        let mut loaded = stage();
        let beginning = capture(&loaded);
        for _ in 0..2 {
            transfer(&first, &mut loaded);
            let (hero, world) = (player(&mut loaded), loaded.world_mut());
            assert_eq!(world.get(hero), Some(&Transform::from_xyz(1.0, 2.0, 3.0)));
            assert_eq!(world.query::<&Chasing>().single(world).unwrap().0, hero);

            assert!(beginning.restore(world).is_empty());
            assert_ne!(player(&mut loaded), hero);
            assert_eq!(
                (count::<Look>(&mut loaded), count::<Health>(&mut loaded)),
                (0, 0)
            );
        }
    }
}

#[test]
fn which_entity_is_the_player_is_saved() {
    let mut stage = stage();
    let ann = spawn(&mut stage, (ScriptName::new("ann"), Health(1)));
    let bob = spawn(&mut stage, (ScriptName::new("bob"), Health(2)));
    let neither = capture(&stage);
    stage.world_mut().entity_mut(ann).insert(Player);
    let as_ann = capture(&stage);
    stage.world_mut().entity_mut(bob).insert(Player);
    assert_eq!(player(&mut stage), bob);

    as_ann.restore(stage.world_mut());
    assert_eq!(player(&mut stage), ann);
    neither.restore(stage.world_mut());
    assert!(![ann, bob].contains(&player(&mut stage)));
    assert_eq!(
        [ann, bob].map(|it| stage.world().get::<Health>(it).unwrap().0),
        [1, 2]
    );
}

#[test]
fn an_unmarked_player_stays_and_has_its_components_restored() {
    let health = |stage: &mut Stage| {
        let player = player(stage);
        stage.world().get::<Health>(player).map(|it| it.0)
    };
    let mut first = stage();
    let beginning = capture(&first);
    let hero = first.world_mut().spawn((Player, Health(10))).id();
    first.world_mut().entity_mut(hero).insert(Health(4));

    // The game may spawn its player before the load or after it.
    let (mut before, mut after) = (stage(), stage());
    before.world_mut().spawn((Player, Health(4)));
    transfer(&first, &mut before);
    transfer(&first, &mut after);
    after.world_mut().spawn((Player, Health(10)));
    assert_eq!([&mut before, &mut after].map(health), [Some(4); 2]);

    beginning.restore(first.world_mut());
    assert_eq!((player(&mut first), health(&mut first)), (hero, Some(10)));
}
