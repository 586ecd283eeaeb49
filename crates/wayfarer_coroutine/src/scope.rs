//! What running code can reach without being passed anything: the world, the scheduler, and the
//! state of the current poll.

use std::{
    cell::{Cell, RefCell},
    ptr,
    sync::Arc,
    task::{Context, Poll},
    thread,
};

use bevy::prelude::*;
use scoped_tls_hkt::scoped_thread_local;

use crate::{
    Coroutines,
    record::{Inbox, Record},
    scheduler::{Scheduler, Slot, Turn, Wait},
    time::{Counter, Pace, Times},
};

scoped_thread_local!(static mut WORLD: World);
scoped_thread_local!(static SCHEDULER: RefCell<Scheduler>);

thread_local! {
    // Constant and without a destructor, so that reading it is one load.
    static CURRENT: Current = const {
        Current {
            access: Cell::new(Access::Outside),
            depth: Cell::new(0),
            delta: Cell::new([0.0; 2]),
            slot: Cell::new(u32::MAX),
            waker: Cell::new(ptr::null()),
            local_time: Cell::new(Times::ZERO),
            handovers: Cell::new(0),
            next_frame: Cell::new(false),
            postponed: Cell::new(false),
        }
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Outside,
    Free,
    /// Inside `with_world`.
    Borrowed,
}

#[derive(Clone)]
struct Current {
    access: Cell<Access>,
    /// How many calls of [`enter`] are on the stack.
    depth: Cell<u32>,
    delta: Cell<[f32; 2]>,
    slot: Cell<u32>,
    /// The data pointer of the coroutine's own waker.
    waker: Cell<*const ()>,
    local_time: Cell<Times>,
    handovers: Cell<u32>,
    /// Whether this poll waits for the next frame: the commonest wait skips the slot.
    next_frame: Cell<bool>,
    /// Whether the scheduler may hold postponed cleanups.
    postponed: Cell<bool>,
}

/// Puts the enclosing scope's state back, also after a panic.
struct RestoreCurrent(Current);

impl Drop for RestoreCurrent {
    fn drop(&mut self) {
        CURRENT.with(|current| {
            current.access.swap(&self.0.access);
            current.depth.swap(&self.0.depth);
            current.delta.swap(&self.0.delta);
            current.slot.swap(&self.0.slot);
            current.waker.swap(&self.0.waker);
            current.local_time.swap(&self.0.local_time);
            current.handovers.swap(&self.0.handovers);
            current.next_frame.swap(&self.0.next_frame);
            current.postponed.swap(&self.0.postponed);
        });
    }
}

struct RestoreAccess(Access);

impl Drop for RestoreAccess {
    #[inline]
    fn drop(&mut self) {
        CURRENT.with(|current| current.access.set(self.0));
    }
}

#[inline]
fn set_access(access: Access) -> RestoreAccess {
    RestoreAccess(CURRENT.with(|current| current.access.replace(access)))
}

#[inline]
fn access() -> Access {
    CURRENT.with(|current| current.access.get())
}

/// Returns the scheduler to its resource, also after a panic.
struct Loan<'w> {
    world: &'w mut World,
    scheduler: Option<Box<RefCell<Scheduler>>>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        // A coroutine may have removed or replaced the resource. Its scheduler then goes too.
        if let Some(mut coroutines) = self.world.get_resource_mut::<Coroutines>()
            && let Some(scheduler) = &mut self.scheduler
            && Arc::ptr_eq(&coroutines.inbox, &scheduler.get_mut().inbox)
        {
            *coroutines.scheduler_mut() = self.scheduler.take();
        }
    }
}

/// Runs `f` with `world` and its scheduler in reach. `None` if it has no [`Coroutines`].
pub(crate) fn enter<R>(world: &mut World, f: impl FnOnce(&RefCell<Scheduler>) -> R) -> Option<R> {
    let mut coroutines = world.get_resource_mut::<Coroutines>()?;
    let Some(scheduler) = coroutines.scheduler_mut().take() else {
        let inbox = coroutines.inbox.clone();
        return Some(with_lent(&inbox, |scheduler| open(world, scheduler, f)));
    };
    let mut loan = Loan {
        world,
        scheduler: None,
    };
    let scheduler = &**loan.scheduler.insert(scheduler);
    Some(SCHEDULER.set(scheduler, || open(loan.world, scheduler, f)))
}

fn open<R>(
    world: &mut World,
    scheduler: &RefCell<Scheduler>,
    f: impl FnOnce(&RefCell<Scheduler>) -> R,
) -> R {
    let _restore = CURRENT.with(|current| {
        let restore = RestoreCurrent(current.clone());
        current.access.set(Access::Free);
        current.depth.update(|depth| depth + 1);
        restore
    });
    set_delta(scheduler.borrow().delta);
    WORLD.set(world, || f(scheduler))
}

/// Reaches the scheduler that reads `inbox`, which a call further up the stack has borrowed.
pub(crate) fn with_lent<R>(inbox: &Arc<Inbox>, f: impl FnOnce(&RefCell<Scheduler>) -> R) -> R {
    assert!(
        SCHEDULER.is_set() && SCHEDULER.with(|lent| Arc::ptr_eq(&lent.borrow().inbox, inbox)),
        "`Coroutines` was read from another thread while a coroutine was running; \
         run that system with `co::run_system`, or outside the coroutine"
    );
    SCHEDULER.with(f)
}

/// Runs `f` as if no coroutine were running.
pub(crate) fn without_world(f: impl FnOnce()) {
    let _restore = set_access(Access::Outside);
    f();
}

#[inline]
pub(crate) fn world_is_free() -> bool {
    access() == Access::Free
}

#[inline]
#[track_caller]
pub(crate) fn with_world<R>(f: impl FnOnce(&mut World) -> R) -> R {
    expect_free();
    let _restore = set_access(Access::Borrowed);
    WORLD.with(f)
}

#[inline]
#[track_caller]
fn expect_free() {
    if !world_is_free() {
        misuse();
    }
}

#[inline]
#[track_caller]
fn expect_inside() {
    if access() == Access::Outside {
        misuse();
    }
}

#[cold]
#[track_caller]
fn misuse() -> ! {
    if access() == Access::Borrowed {
        panic!(
            "nested world access: this coroutine already holds the world; \
             use the `&mut World` of the enclosing `co::with_world` or cleanup, \
             or move this call out of the closure"
        );
    }
    panic!(
        "a `co::` function was used outside a running coroutine; \
         put it in an `async` block and start that with `start_coroutine`. \
         For work that needs the world when a coroutine is dropped, use `co::cleanup`"
    );
}

pub(crate) fn depth() -> u32 {
    CURRENT.with(|current| current.depth.get())
}

pub(crate) fn set_delta(delta: [f32; 2]) {
    CURRENT.with(|current| current.delta.set(delta));
}

/// Makes `turn`'s coroutine the current one.
#[inline]
pub(crate) fn begin_turn(turn: &Turn) {
    CURRENT.with(|current| {
        current.slot.set(turn.id.slot);
        current.waker.set(turn.job.waker.data());
        current.local_time.set(turn.local_time);
        current.handovers.set(0);
        current.next_frame.set(false);
    });
}

#[inline]
pub(crate) fn waits_for_next_frame() -> bool {
    CURRENT.with(|current| current.next_frame.get())
}

/// Reaches the current coroutine's slot, and the scheduler's time.
#[track_caller]
pub(crate) fn with_slot<R>(f: impl FnOnce(&mut Slot, Times) -> R) -> R {
    expect_inside();
    let slot = CURRENT.with(|current| current.slot.get());
    let result = SCHEDULER.with(|scheduler| {
        let mut scheduler = scheduler.borrow_mut();
        let now = scheduler.now();
        scheduler.slot(slot).map(|slot| f(slot, now))
    });
    result.unwrap_or_else(|| misuse())
}

pub(crate) fn is_current(record: &Arc<Record>) -> bool {
    world_is_free() && with_slot(|slot, _| Arc::ptr_eq(&slot.record, record))
}

/// The current coroutine's reading of `counter`, which leaves out its pauses.
#[inline]
#[track_caller]
pub(crate) fn now(counter: Counter) -> u64 {
    expect_inside();
    CURRENT.with(|current| current.local_time.get()[counter])
}

#[inline]
pub(crate) fn delta(pace: Pace) -> f32 {
    CURRENT.with(|current| current.delta.get()[pace as usize])
}

/// Counts a state handing over, and tells how many have in this turn.
#[track_caller]
pub(crate) fn count_handover() -> u32 {
    expect_inside();
    CURRENT.with(|current| {
        current.handovers.update(|count| count.saturating_add(1));
        current.handovers.get()
    })
}

/// Pauses until the next tick.
#[inline]
pub(crate) fn wait_for_next_frame<T>(cx: &Context) -> Poll<T> {
    expect_free();
    CURRENT.with(|current| current.next_frame.set(true));
    relay_if_foreign(cx);
    Poll::Pending
}

/// Pauses until `wait` may be over.
pub(crate) fn wait_for<T>(cx: &Context, wait: Wait) -> Poll<T> {
    expect_free();
    with_slot(|slot, _| slot.waits.push(wait));
    relay_if_foreign(cx);
    Poll::Pending
}

/// Notes for listings a wait that brings its own wake. It may be polled outside any coroutine.
pub(crate) fn describe(wait: Wait) {
    if world_is_free() {
        with_slot(|slot, _| slot.waits.push(wait));
    }
}

/// A combinator such as `FuturesUnordered` polls a wait only after its own waker for it was called.
#[inline]
fn relay_if_foreign(cx: &Context) {
    #[cold]
    fn relay(cx: &Context) {
        let waker = cx.waker().clone();
        SCHEDULER.with(|scheduler| scheduler.borrow_mut().relays.push(waker));
    }
    if cx.waker().data() != CURRENT.with(|current| current.waker.get()) {
        relay(cx);
    }
}

/// Runs `poll`. If that ends a race, forgets the waits that its losers reported.
pub(crate) fn forget_waits_if_ready<T>(poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
    if !world_is_free() {
        return poll();
    }
    let next_frame = waits_for_next_frame();
    let reported = with_slot(|slot, _| slot.waits.len());
    let polled = poll();
    if polled.is_ready() {
        CURRENT.with(|current| current.next_frame.set(next_frame));
        with_slot(|slot, _| slot.waits.truncate(reported));
    }
    polled
}

/// Runs a cleanup now if it can, soon if not, and never if the world is gone.
pub(crate) fn clean_up(cleanup: impl FnOnce(&mut World) + Send + 'static) {
    match access() {
        Access::Outside => {}
        // While unwinding, a second panic would abort.
        Access::Free if !thread::panicking() => {
            run_postponed();
            with_world(cleanup);
        }
        Access::Free | Access::Borrowed => {
            CURRENT.with(|current| current.postponed.set(true));
            SCHEDULER.with(|scheduler| {
                let postponed = &mut scheduler.borrow_mut().postponed;
                postponed.push_back(Box::new(cleanup));
            });
        }
    }
}

#[inline]
pub(crate) fn run_postponed() {
    #[cold]
    fn run() {
        let next = || SCHEDULER.with(|scheduler| scheduler.borrow_mut().postponed.pop_front());
        let mut panic = Ok(());
        while let Some(cleanup) = next() {
            panic = panic.and(crate::run::catch(|| with_world(cleanup)));
        }
        CURRENT.with(|current| current.postponed.set(false));
        crate::run::rethrow(panic);
    }
    if CURRENT.with(|current| current.postponed.get()) {
        run();
    }
}
