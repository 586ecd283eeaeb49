use bevy::{prelude::*, tasks::block_on};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

fn message_of(body: impl Future<Output = ()> + Send + 'static) -> String {
    panic_message(|| app().start_coroutine(body))
}

#[test]
fn nested_world_access_says_what_to_do() {
    let nested = [
        message_of(async { co::with_world(|_| co::with_world(|_| ())) }),
        message_of(async { co::with_world(|_| drop(co::start(forever()))) }),
        message_of(async { drop(co::cleanup(|_| co::with_world(|_| ()))) }),
        message_of(async {
            co::with_world(|_| block_on(co::next_frame()));
        }),
        message_of(async { co::with_world(|_| block_on(co::sleep(1.0))) }),
    ];
    for message in nested {
        assert!(
            message.contains("use the `&mut World` of the enclosing"),
            "{message}"
        );
    }
}

#[test]
fn use_outside_a_tick_says_what_to_do() {
    app().start_coroutine(forever());
    let outside = [
        panic_message(|| co::with_world(|_| ())),
        panic_message(|| block_on(co::next_frame())),
        panic_message(|| block_on(co::sleep(1.0))),
        panic_message(co::Clock::start),
        panic_message(co::current),
    ];
    for message in outside {
        assert!(
            message.contains("start that with `start_coroutine`"),
            "{message}"
        );
    }
}

#[test]
fn a_missing_plugin_says_what_to_add() {
    let message = panic_message(|| World::new().start_coroutine(forever()));
    assert!(message.contains("add `CoroutinePlugin`"), "{message}");
}

#[test]
fn an_unknown_message_says_what_to_add() {
    #[derive(Message, Clone)]
    struct Unheard;
    let message = message_of(async {
        co::message::<Unheard>().await;
    });
    assert!(
        message.contains("app.add_message::<Unheard>()"),
        "{message}"
    );
}

#[test]
fn coroutines_that_start_each_other_forever_fail_with_advice() {
    fn again(world: &mut World) {
        world.start_coroutine(async {
            log("level");
            co::with_world(again)
        });
    }
    let mut app = app();
    again(app.world_mut());
    app.update();
    assert_eq!(reported(), [CoroutineError::EndlessStart.to_string()]);
    assert_eq!(logged().matches("level").count(), 64);
}

#[test]
fn a_coroutine_that_awaits_itself_gets_an_error() {
    let mut app = app();
    let (sender, receiver) = async_channel::bounded::<CoroutineHandle>(1);
    let handle = app.start_coroutine(async move { receiver.recv().await?.await });
    sender.try_send(handle).unwrap();
    app.update();
    assert_eq!(reported(), [CoroutineError::AwaitsItself.to_string()]);
}
