use bevy::{prelude::*, state::app::StatesPlugin};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[test]
fn despawning_the_owner_stops_its_coroutines_at_once() {
    let mut app = app();
    let parent = app.world_mut().spawn_empty().id();
    let mut owner = app.world_mut().spawn(ChildOf(parent));
    owner.start_coroutine(logs_when_stopped("old"));
    for _ in 0..50 {
        owner.start_coroutine(async {});
    }
    owner.start_coroutine(logs_when_stopped("new"));
    app.world_mut()
        .spawn_empty()
        .start_coroutine(logs_when_stopped("bystander"));
    app.world_mut().despawn(parent);
    assert_eq!((logged().as_str(), alive(&app)), ("new old", 1));
}

#[test]
fn a_coroutine_can_despawn_its_owner() {
    for delay in [0, 1] {
        let mut app = app();
        let mut owner = app.world_mut().spawn_empty();
        owner.start_coroutine(logs_when_stopped("sibling"));
        owner.start_coroutine(async move {
            let _guard = log_on_cleanup("self");
            co::ticks(delay).await;
            co::with_world(|world| world.despawn(co::owner().unwrap()));
            logs_every_tick("after").await;
        });
        run(&mut app, delay as usize);
        assert_eq!((logged().as_str(), alive(&app)), ("sibling self", 0));
    }
}

#[test]
fn a_coroutine_that_despawns_its_owner_and_returns_has_a_result() {
    let mut app = app();
    let mut handle = app
        .world_mut()
        .spawn_empty()
        .start_coroutine(async { Ok(co::with_world(|world| world.despawn(co::owner().unwrap()))) });
    assert!(value(&mut handle));
}

#[test]
fn an_owner_despawned_before_the_command_stops_it() {
    let mut app = app();
    let mut commands = app.world_mut().commands();
    let mut owner = commands.spawn_empty();
    owner.despawn();
    let mut handle = owner.start_coroutine(async { log("ran") });
    app.world_mut().flush();
    assert_eq!(
        own_error(handle.try_take().unwrap()),
        CoroutineError::Stopped
    );
    assert_eq!((logged(), reported()), (String::new(), vec![]));
}

#[test]
fn a_clone_of_the_owner_owns_nothing() {
    let mut app = app();
    let mut owner = app.world_mut().spawn_empty();
    owner.start_coroutine(forever());
    let clone = owner.clone_and_spawn();
    app.world_mut().despawn(clone);
    assert_eq!(alive(&app), 1);
}

#[test]
fn despawn_on_exit_scopes_a_coroutine_to_a_state() {
    #[derive(States, Debug, Default, Clone, PartialEq, Eq, Hash)]
    enum Screen {
        #[default]
        Title,
        Game,
    }
    let mut app = app_with(StatesPlugin);
    app.init_state::<Screen>();
    app.add_systems(OnEnter(Screen::Title), |mut commands: Commands| {
        commands
            .spawn(DespawnOnExit(Screen::Title))
            .start_coroutine(forever());
    });
    run(&mut app, 2);
    assert_eq!(alive(&app), 1);
    app.world_mut()
        .resource_mut::<NextState<Screen>>()
        .set(Screen::Game);
    app.update();
    assert_eq!(alive(&app), 0);
}

#[test]
fn a_missing_entity_or_component_is_an_error() {
    let mut app = app();
    let [bare, gone] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    app.world_mut().despawn(gone);
    let mut error = |entity| {
        let access = async move { co::with_component(entity, |_: &mut Name| ()) };
        own_error(finish(&mut app, access).0)
    };
    assert_eq!(error(gone), CoroutineError::NoEntity(gone));
    assert_eq!(
        error(bare),
        CoroutineError::NoComponent(bare, "bevy_ecs::name::Name")
    );
}
