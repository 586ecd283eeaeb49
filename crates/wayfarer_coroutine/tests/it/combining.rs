use std::{
    future::poll_fn,
    pin::pin,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
};

use bevy::{prelude::*, tasks::futures_lite::future::yield_now};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

async fn after<T>(ticks: u64, value: T) -> T {
    co::ticks(ticks).await;
    value
}

#[test]
fn join_waits_for_all() {
    let mut app = app();
    assert_eq!(
        finish(&mut app, co::join(after(3, 'a'), after(1, 2))),
        (('a', 2), 3)
    );
    let three = co::join_all([2, 0, 1].map(|n| after(n, n)));
    assert_eq!(finish(&mut app, three), (vec![2, 0, 1], 2));
}

#[test]
fn try_join_cleans_up_the_other_at_the_first_error() {
    let (result, ticks) = finish(&mut app(), async {
        let endless = async {
            logs_when_stopped("other").await;
            Ok(())
        };
        let result = co::try_join(endless, after(2, Err::<(), _>("no"))).await;
        log("returned");
        result
    });
    assert_eq!(
        (result, ticks, logged().as_str()),
        (Err("no"), 2, "other returned")
    );
}

#[test]
fn a_race_cleans_up_the_loser_before_it_returns() {
    let result = finish(&mut app(), async {
        let winner = co::race(logs_when_stopped("loser"), after(2, 'b')).await;
        log("returned");
        winner
    });
    assert_eq!(result, (co::Winner::Second('b'), 2));
    assert_eq!(logged(), "loser returned");
}

#[test]
fn the_earlier_entrant_wins_a_tie() {
    let mut app = app();
    let tie = co::race(after(1, 'a'), after(1, 'b'));
    assert_eq!(finish(&mut app, tie), (co::Winner::First('a'), 1));
    let many =
        |lengths: &[u64]| co::race_all(lengths.iter().map(|&n| after(n, n)).collect::<Vec<_>>());
    assert_eq!(finish(&mut app, many(&[5, 2, 2])), (Some((1, 2)), 2));
    assert_eq!(finish(&mut app, many(&[])), (None, 0));
}

#[test]
fn a_lost_wait_does_not_cut_the_next_one_short() {
    let body = async {
        co::race(co::sleep(0.5), co::ticks(1)).await;
        co::sleep(1.0).await;
    };
    assert_eq!(finish(&mut app(), body).1, 5);
}

#[test]
fn a_race_that_ends_keeps_the_waits_beside_it() {
    let race = || co::race(co::sleep(9.0), async {});
    assert_eq!(finish(&mut app(), co::join(co::ticks(2), race())).1, 2);
    assert_eq!(finish(&mut app(), co::join(co::next_frame(), race())).1, 1);
}

#[test]
fn timeout_gives_the_value_or_cleans_up() {
    let mut app = app();
    assert_eq!(
        finish(&mut app, co::timeout(0.5, after(2, 'a'))),
        (Ok('a'), 2)
    );
    let slow = co::timeout(0.5, logs_when_stopped("cleanup"));
    assert_eq!(finish(&mut app, slow), (Err(CoroutineError::TimedOut), 2));
    assert_eq!(logged(), "cleanup");
}

#[test]
fn futures_that_always_wake_cannot_freeze_a_frame() {
    let yields = async {
        for _ in 0..3 {
            yield_now().await;
        }
    };
    assert_eq!(finish(&mut app(), yields).1, 3);
}

/// Polls `future` only after its own waker was called, as `FuturesUnordered` does.
async fn with_own_waker<F: Future>(future: F) -> F::Output {
    struct Flag(AtomicBool, Mutex<Waker>);
    impl Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::Relaxed);
            self.1.lock().unwrap().wake_by_ref();
        }
    }
    let flag = Arc::new(Flag(true.into(), Waker::noop().clone().into()));
    let mut future = pin!(future);
    poll_fn(|cx| {
        flag.1.lock().unwrap().clone_from(cx.waker());
        if !flag.0.swap(false, Ordering::Relaxed) {
            return Poll::Pending;
        }
        future
            .as_mut()
            .poll(&mut Context::from_waker(&flag.clone().into()))
    })
    .await
}

#[test]
fn waits_work_inside_a_combinator_with_its_own_wakers() {
    let waits = with_own_waker(async {
        co::sleep(0.5).await;
        co::next_frame().await;
        co::ticks(3).await;
    });
    assert_eq!(finish(&mut app(), waits).1, 6);
}
