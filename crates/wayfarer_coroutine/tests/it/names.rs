use bevy::{ecs::error::FallbackErrorHandler, prelude::*};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

async fn dash<T: Default>() -> Result {
    drop(T::default());
    co::next_frame().await;
    Err("tripped".into())
}

fn patrol() -> co::State {
    co::State::new(async { Ok(chase()) })
}

fn chase() -> co::State {
    co::State::new(async { dash::<()>().await.map(co::State::done) })
}

fn watch() -> impl Future<Output = ()> {
    co::until(|_| false)
}

async fn guard() -> Result {
    patrol().await
}

#[test]
fn listings_and_errors_name_the_games_own_function() {
    let mut app = app_with(CoroutinePlugin::in_schedule(PostUpdate));
    app.insert_resource(FallbackErrorHandler(|_, context| log(context.name())));
    app.start_coroutine(dash::<(u8, Vec<u8>)>());
    app.start_coroutine(Box::pin(dash::<u8>()));
    app.start_coroutine(patrol());
    app.start_coroutine(guard());
    app.start_coroutine(patrol()).named("core::sentry");
    app.start_coroutine(co::in_schedule(PostUpdate, dash::<u16>()));
    app.start_coroutine(co::in_schedule(PostUpdate, patrol()));
    let names = [
        "it::names::dash<(u8, alloc::vec::Vec<u8>)>",
        "it::names::dash<u8>",
        "it::names::patrol",
        "it::names::guard",
        "core::sentry",
        "it::names::dash<u16>",
        "it::names::patrol",
    ];
    let list = app.world().resource::<Coroutines>().list();
    let listed: Vec<_> = list.iter().map(|it| it.control.name()).collect();
    assert_eq!(listed, names);
    app.update();
    assert_eq!(logged(), names.join(" "));
}

#[test]
fn a_bare_wait_is_named_after_the_function_that_wrote_its_closure() {
    assert_eq!(app().start_coroutine(watch()).name(), "it::names::watch");
}
