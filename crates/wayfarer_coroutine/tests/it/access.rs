//! Reading, queries, systems, and the waits that ask them.

use bevy::{prelude::*, state::app::StatesPlugin};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[derive(Component, Debug)]
struct Health(u32);

#[derive(Resource, Default)]
struct Score(u32);

#[derive(Message, Clone)]
struct Hit(u32);

#[derive(States, Debug, Default, Clone, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Playing,
}

#[derive(SubStates, Debug, Default, Clone, PartialEq, Eq, Hash)]
#[source(Screen = Screen::Playing)]
enum Phase {
    #[default]
    Exploring,
}

#[test]
fn reading_marks_no_change() {
    let mut app = app();
    let entity = app
        .insert_resource(Score(2))
        .world_mut()
        .spawn(Health(3))
        .id();
    let changed = |app: &App| {
        let health = app.world().entity(entity).get_ref::<Health>().unwrap();
        let score = app.world().resource_ref::<Score>();
        (health.last_changed(), score.last_changed())
    };
    let before = changed(&app);
    app.update();
    let (read, _) = finish(&mut app, async move {
        let missing = own_error(co::read_component(entity, |_: &Name| ()));
        assert!(matches!(missing, CoroutineError::NoComponent(..)));
        co::read_resource(|it: &Score| it.0)
            * co::read_component(entity, |it: &Health| it.0).unwrap()
    });
    assert_eq!((read, changed(&app)), (6, before));
}

#[test]
fn a_query_borrows_writes_and_sees_new_archetypes() {
    let mut app = app();
    app.world_mut().spawn(Health(1));
    let (seen, _) = finish(&mut app, async {
        let mut seen = Vec::new();
        for _ in 0..2 {
            co::with_query(|mut all: Query<&mut Health>| {
                for mut health in &mut all {
                    health.0 += 1;
                    seen.push(health.0);
                }
            });
            co::with_world(|world| _ = world.spawn((Health(10), Name::new("other"))));
        }
        seen
    });
    assert_eq!(seen, [2, 3, 11]);
}

#[test]
fn each_coroutine_and_each_query_in_it_sees_a_change_once() {
    let mut app = app();
    let entity = app.world_mut().spawn(Health(1)).id();
    for _ in 0..2 {
        app.start_coroutine(async {
            loop {
                log(co::with_query(|it: Query<(), Changed<Health>>| it.count()));
                log(co::with_query(|it: Query<(), Changed<Health>>| it.count()));
                co::next_frame().await;
            }
        });
    }
    assert_eq!(logged(), "1 1 1 1");
    app.update();
    assert_eq!(logged(), "0 0 0 0");
    app.world_mut().get_mut::<Health>(entity).unwrap().0 = 2;
    app.update();
    assert_eq!(logged(), "1 1 1 1");
}

#[test]
fn coroutines_do_not_share_a_systems_state() {
    fn total(mut hits: MessageReader<Hit>, mut total: Local<u32>) -> u32 {
        *total += hits.read().map(|hit| hit.0).sum::<u32>();
        *total
    }
    let mut app = app();
    app.add_message::<Hit>();
    for _ in 0..2 {
        app.start_coroutine(co::fallible(async {
            loop {
                co::next_frame().await;
                log(co::run_system(total)?
                    + co::run_system(|mut calls: Local<u32>| {
                        *calls += 100;
                        *calls
                    })?);
            }
        }));
    }
    for hit in [1, 2] {
        app.world_mut().write_message(Hit(hit));
        app.update();
    }
    assert_eq!(logged(), "101 101 203 203");
}

#[test]
fn a_system_can_start_a_coroutine_that_runs_the_same_system() {
    fn spread(In(left): In<u32>, mut commands: Commands) {
        log(left);
        if left > 0 {
            commands.start_coroutine(async move { co::run_system_with(spread, left - 1) });
        }
    }
    let (result, _) = finish(&mut app(), async { co::run_system_with(spread, 2) });
    assert_eq!((result.is_ok(), logged().as_str()), (true, "2 1 0"));
}

#[test]
fn an_endless_loop_ends_by_its_error() {
    let mut app = app();
    let entity = app.world_mut().spawn(Health(0)).id();
    let healer = app.start_coroutine(co::fallible(async move {
        loop {
            co::with_component(entity, |health: &mut Health| health.0 += 1)?;
            co::next_frame().await;
        }
    }));
    app.update();
    assert_eq!(
        app.world_mut()
            .entity_mut(entity)
            .take::<Health>()
            .unwrap()
            .0,
        2
    );
    app.update();
    assert_eq!((healer.is_finished(), reported().len()), (true, 1));
}

#[test]
fn a_state_is_waited_for_even_before_it_exists() {
    let mut app = app_with(StatesPlugin);
    app.init_state::<Screen>().add_sub_state::<Phase>();
    assert_eq!(finish(&mut app, co::until_state(Screen::Menu)).1, 0);
    let playing = app.start_coroutine(co::until_state(Screen::Playing));
    let exploring = app.start_coroutine(co::until_state(Phase::Exploring));
    run(&mut app, 2);
    let list = app.world().resource::<Coroutines>().list();
    let waits: Vec<_> = list
        .iter()
        .map(|it| it.waiting_for[0].to_string())
        .collect();
    assert_eq!(waits, ["state Screen", "state Phase"]);
    app.insert_resource(NextState::Pending(Screen::Playing));
    app.update();
    assert!(playing.is_finished() && exploring.is_finished());
}

#[test]
fn a_system_is_asked_every_tick_until_it_answers() {
    let limit = 3;
    let count = move |mut asked: Local<u32>| {
        *asked += 1;
        (*asked == limit).then_some("done")
    };
    let (answer, ticks) = finish(&mut app(), co::until_some(count));
    assert_eq!((answer.unwrap(), ticks), ("done", 2));
}

#[test]
fn a_run_condition_and_a_skipped_system_are_waited_on() {
    let mut app = app();
    let any = app.start_coroutine(co::until_system(any_with_component::<Health>));
    let mut one = app.start_coroutine(co::until_some(|it: Single<&Health>| Some(it.0)));
    run(&mut app, 2);
    assert_eq!(alive(&app), 2);
    app.world_mut().spawn(Health(7));
    app.update();
    assert_eq!((any.is_finished(), value(&mut one)), (true, 7));
}

#[test]
fn a_system_that_cannot_answer_ends_the_wait_with_an_error() {
    let mut app = app();
    let fails = || -> Result<bool> { Err(CoroutineError::TimedOut.into()) };
    let (failed, _) = finish(&mut app, co::until_system(fails));
    assert_eq!(own_error(failed), CoroutineError::TimedOut);
    let (lacking, _) = finish(&mut app, co::until_system(|score: Res<Score>| score.0 > 0));
    assert!(first_line(&lacking.unwrap_err()).contains("Score"));
}

#[test]
fn a_resource_is_found_again_after_it_is_replaced() {
    let mut app = app();
    app.init_resource::<Score>().start_coroutine(async {
        for _ in 0..9 {
            co::next_frame().await;
            co::with_resource(|score: &mut Score| score.0 += 1);
        }
    });
    let ways: [fn(&mut World); 3] = [
        |_| {},
        |world| _ = world.remove_resource::<Score>(),
        |world| {
            let id = world.component_id::<Score>().unwrap();
            world.despawn(world.resource_entities().get(id).unwrap());
        },
    ];
    for take_away in ways {
        take_away(app.world_mut());
        app.insert_resource(Score(10)).update();
        assert_eq!(app.world().resource::<Score>().0, 11);
    }
}
