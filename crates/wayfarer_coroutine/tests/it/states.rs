use bevy::prelude::*;
use wayfarer_coroutine::prelude::*;

use crate::support::*;

fn count_down(from: u32) -> co::State<&'static str> {
    co::State::new(async move {
        let _guard = log_on_cleanup("exit");
        log(from);
        if from == 1 {
            co::next_frame().await;
        }
        Ok(if from == 0 {
            co::State::done("zero")
        } else {
            count_down(from - 1)
        })
    })
}

#[test]
fn the_next_state_starts_in_the_same_tick_after_the_last_ones_cleanup() {
    let mut app = app();
    let mut handle = app.start_coroutine(count_down(3));
    assert_eq!(logged(), "3 exit 2 exit 1");
    app.update();
    assert_eq!(
        (logged().as_str(), value(&mut handle)),
        ("exit 0 exit", "zero")
    );
}

#[test]
fn a_machine_nests_in_a_state_and_stops_innermost_first() {
    fn outer() -> co::State {
        co::State::new(async {
            let _guard = log_on_cleanup("outer");
            log(count_down(1).await?);
            Ok(outer())
        })
    }
    let mut app = app();
    let handle = app.start_coroutine(outer());
    app.update();
    assert_eq!(logged(), "1 exit 0 exit zero outer 1");
    handle.stop_now(app.world_mut());
    assert_eq!(logged(), "exit outer");
}

#[test]
fn an_error_ends_the_machine() {
    let failing =
        co::State::<()>::new(async { Ok(co::State::new(async { Err("broken".into()) })) });
    let mut app = app();
    app.start_coroutine(failing);
    app.update();
    assert_eq!(reported(), ["broken"]);
}

#[test]
fn a_state_that_despawns_its_owner_has_no_successor() {
    let mut app = app();
    app.world_mut()
        .spawn_empty()
        .start_coroutine(co::State::new(async {
            co::with_world(|world| world.despawn(co::owner().unwrap()));
            Ok(count_down(3))
        }));
    assert_eq!((logged().as_str(), alive(&app)), ("", 0));
}

#[test]
fn handing_over_forever_without_a_pause_fails_with_advice() {
    fn spin() -> co::State {
        co::State::new(async { Ok(spin()) })
    }
    // Nesting must not multiply the limit, even if the inner error is ignored.
    fn stubborn() -> co::State {
        co::State::new(async {
            spin().await.ok();
            Ok(stubborn())
        })
    }
    let (result, ticks) = finish(&mut app(), stubborn());
    let error = own_error(result);
    assert_eq!((error, ticks), (CoroutineError::EndlessHandover, 0));
    assert!(error.to_string().contains("await `co::next_frame()`"));
}

#[test]
fn a_million_handovers_fit_in_one_turn() {
    fn chain(left: u32) -> co::State {
        co::State::new(async move { Ok(left.checked_sub(1).map_or(co::State::done(()), chain)) })
    }
    assert!(finish(&mut app(), chain(1_000_000)).0.is_ok());
    let error = own_error(finish(&mut app(), chain(1_000_001)).0);
    assert_eq!(error, CoroutineError::EndlessHandover);
}
