//! What running code can reach without being passed anything: the world, the scheduler, and the
//! state of the current poll.

use std::{
    cell::{Cell, RefCell},
    ptr,
    sync::{Arc, Mutex},
    task::{Context, Poll, Waker},
    thread,
};

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use scoped_tls_hkt::scoped_thread_local;

use crate::{
    Coroutines,
    record::{Record, lock},
    scheduler::{Id, ResourceCache, Scheduler, Seat, Slot, Wait},
    time::{Counter, Pace, Times},
};

scoped_thread_local!(static mut WORLD: World);
scoped_thread_local!(static SCHEDULER: RefCell<Scheduler>);

thread_local! {
    // Constant and without a destructor, so that reading it is one load.
    static CURRENT: Current = const {
        Current {
            access: Cell::new(Access::Outside),
            scheduler: Cell::new(ptr::null()),
            depth: Cell::new(0),
            delta: Cell::new([0.0; 2]),
            slot: Cell::new(u32::MAX),
            waker: Cell::new(ptr::null()),
            local_time: Cell::new(Times::ZERO),
            handovers: Cell::new(0),
            visits: Cell::new(0),
            next_frame: Cell::new(false),
            postponed: Cell::new(false),
        }
    };
}

/// `LocalKey::with` is not marked for inlining, and leaves a call in the game's code.
#[inline(always)]
fn with_current<R>(f: impl FnOnce(&Current) -> R) -> R {
    CURRENT.try_with(f).expect("it has no destructor")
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
    /// Tells which scheduler this thread holds.
    scheduler: Cell<*const ()>,
    /// How many calls of [`enter`] are on the stack.
    depth: Cell<u32>,
    delta: Cell<[f32; 2]>,
    slot: Cell<u32>,
    /// The data pointer of the coroutine's own waker.
    waker: Cell<*const ()>,
    local_time: Cell<Times>,
    handovers: Cell<u32>,
    /// How many `in_schedule` futures enclose the one being polled.
    visits: Cell<usize>,
    /// Whether this poll waits for the next frame: the commonest wait skips the slot.
    next_frame: Cell<bool>,
    /// Whether the scheduler may hold postponed cleanups.
    postponed: Cell<bool>,
}

/// Puts the enclosing scope's state back, also after a panic.
struct RestoreCurrent(Current);

impl Drop for RestoreCurrent {
    fn drop(&mut self) {
        with_current(|current| {
            current.access.set(self.0.access.get());
            current.scheduler.set(self.0.scheduler.get());
            current.depth.set(self.0.depth.get());
            current.delta.set(self.0.delta.get());
            current.slot.set(self.0.slot.get());
            current.waker.set(self.0.waker.get());
            current.local_time.set(self.0.local_time.get());
            current.handovers.set(self.0.handovers.get());
            current.visits.set(self.0.visits.get());
            current.next_frame.set(self.0.next_frame.get());
            current.postponed.set(self.0.postponed.get());
        });
    }
}

struct RestoreAccess(Access);

impl Drop for RestoreAccess {
    #[inline]
    fn drop(&mut self) {
        with_current(|current| current.access.set(self.0));
    }
}

#[inline]
fn set_access(access: Access) -> RestoreAccess {
    RestoreAccess(with_current(|current| current.access.replace(access)))
}

#[inline]
fn access() -> Access {
    with_current(|current| current.access.get())
}

/// A world's scheduler. The thread that runs coroutines holds a clone and the lock throughout, so
/// resuming one needs neither a lookup nor a lock.
#[derive(Clone, Default)]
pub(crate) struct SharedScheduler(Arc<Mutex<RefCell<Scheduler>>>);

impl SharedScheduler {
    pub fn inspect<R>(&self, f: impl FnOnce(&Scheduler) -> R) -> R {
        assert!(
            self.is_held_here() || Arc::strong_count(&self.0) == 1,
            "`Coroutines` was read from another thread while a coroutine was running; \
             run that system with `co::run_system`, or outside the coroutine"
        );
        self.hold(|scheduler| f(&scheduler.borrow()))
    }

    pub fn add_schedule(&self, schedule: InternedScheduleLabel) {
        self.hold(|scheduler| scheduler.borrow_mut().find_or_add_timeline(schedule));
    }

    fn hold<R>(&self, f: impl FnOnce(&RefCell<Scheduler>) -> R) -> R {
        if self.is_held_here() {
            SCHEDULER.with(f)
        } else {
            f(&lock(&self.0))
        }
    }

    fn is_held_here(&self) -> bool {
        with_current(|current| current.scheduler.get()) == self.address()
    }

    fn address(&self) -> *const () {
        Arc::as_ptr(&self.0).cast()
    }
}

/// Runs `f` with `world` and its scheduler in reach. `None` if it has no [`Coroutines`].
pub(crate) fn enter<R>(world: &mut World, f: impl FnOnce(&RefCell<Scheduler>) -> R) -> Option<R> {
    let shared = world.get_resource::<Coroutines>()?.scheduler.clone();
    Some(shared.hold(|scheduler| {
        let _restore = RestoreCurrent(with_current(Current::clone));
        with_current(|current| {
            current.access.set(Access::Free);
            current.scheduler.set(shared.address());
            current.depth.update(|depth| depth + 1);
            current.visits.set(0);
        });
        set_delta(scheduler.borrow().delta);
        SCHEDULER.set(scheduler, || WORLD.set(world, || f(scheduler)))
    }))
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
    with_current(|current| current.depth.get())
}

pub(crate) fn set_delta(delta: [f32; 2]) {
    with_current(|current| current.delta.set(delta));
}

/// Makes the coroutine in `slot` the current one.
#[inline]
pub(crate) fn begin_turn(slot: u32, now: Times) {
    with_current(|current| {
        current.slot.set(slot);
        current.local_time.set(now);
        current.handovers.set(0);
        current.next_frame.set(false);
    });
}

#[inline]
pub(crate) fn set_local_time(now: Times) {
    with_current(|current| current.local_time.set(now));
}

#[inline]
pub(crate) fn set_own_waker(waker: &Waker) {
    with_current(|current| current.waker.set(waker.data()));
}

#[inline]
pub(crate) fn waits_for_next_frame() -> bool {
    with_current(|current| current.next_frame.get())
}

/// Reaches the scheduler and the current coroutine's id, if a coroutine is running.
#[inline]
pub(crate) fn try_with_scheduler<R>(f: impl FnOnce(&mut Scheduler, Id) -> R) -> Option<R> {
    if access() == Access::Outside {
        return None;
    }
    let slot = with_current(|current| current.slot.get());
    SCHEDULER.with(|scheduler| {
        let mut scheduler = scheduler.borrow_mut();
        scheduler.id_at(slot).map(|id| f(&mut scheduler, id))
    })
}

#[track_caller]
#[inline]
pub(crate) fn with_scheduler<R>(f: impl FnOnce(&mut Scheduler, Id) -> R) -> R {
    match try_with_scheduler(f) {
        Some(result) => result,
        None => misuse(),
    }
}

#[inline]
pub(crate) fn with_resource_cache<R>(f: impl FnOnce(&mut ResourceCache) -> R) -> R {
    SCHEDULER.with(|scheduler| f(&mut scheduler.borrow_mut().resources))
}

/// Reaches the current coroutine's seat and slot.
#[track_caller]
#[inline]
pub(crate) fn with_slot<R>(f: impl FnOnce(&mut Seat, &mut Slot) -> R) -> R {
    with_scheduler(|scheduler, id| {
        let (seat, slot) = scheduler.get_mut(id.slot);
        f(seat, slot)
    })
}

/// Runs the poll of a future that an `in_schedule` encloses.
#[inline]
pub(crate) fn inside_visit<R>(poll: impl FnOnce() -> R) -> R {
    struct Leave;

    impl Drop for Leave {
        #[inline]
        fn drop(&mut self) {
            with_current(|current| current.visits.update(|visits| visits - 1));
        }
    }

    with_current(|current| current.visits.update(|visits| visits + 1));
    let _leave = Leave;
    poll()
}

pub(crate) fn enclosing_visits() -> usize {
    with_current(|current| current.visits.get())
}

pub(crate) fn is_current(record: &Arc<Record>) -> bool {
    world_is_free() && with_slot(|_, slot| Arc::ptr_eq(&slot.record, record))
}

/// The current coroutine's reading of `counter`, in its local time.
#[inline]
#[track_caller]
pub(crate) fn now(counter: Counter) -> u64 {
    expect_inside();
    with_current(|current| current.local_time.get()[counter])
}

#[inline]
pub(crate) fn delta(pace: Pace) -> f32 {
    with_current(|current| current.delta.get()[pace as usize])
}

/// Counts a state handing over, and tells how many have in this turn.
#[track_caller]
pub(crate) fn count_handover() -> u32 {
    expect_inside();
    with_current(|current| {
        current.handovers.update(|count| count.saturating_add(1));
        current.handovers.get()
    })
}

/// Pauses until the next tick.
#[inline]
pub(crate) fn wait_for_next_frame<T>(cx: &Context) -> Poll<T> {
    expect_free();
    with_current(|current| current.next_frame.set(true));
    relay_if_foreign(cx);
    Poll::Pending
}

/// Pauses until `wait` may be over.
#[inline]
pub(crate) fn wait_for<T>(cx: &Context, wait: Wait) -> Poll<T> {
    expect_free();
    describe(wait);
    relay_if_foreign(cx);
    Poll::Pending
}

/// Notes for listings a wait that brings its own wake. It may be polled outside any coroutine.
#[inline]
pub(crate) fn describe(wait: Wait) {
    if world_is_free() {
        with_slot(|seat, slot| {
            seat.uses_slot = true;
            slot.waits.push(wait);
        });
    }
}

/// A combinator such as `FuturesUnordered` polls a wait only after its own waker for it was called.
#[inline]
fn relay_if_foreign(cx: &Context) {
    #[cold]
    fn relay(waker: &Waker) {
        let waker = waker.clone();
        SCHEDULER.with(|scheduler| scheduler.borrow_mut().relays.push(waker));
    }
    if cx.waker().data() != with_current(|current| current.waker.get()) {
        relay(cx.waker());
    }
}

/// Runs `poll`. If that ends a race, forgets the waits that its losers reported.
pub(crate) fn forget_waits_if_ready<T>(poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
    if !world_is_free() {
        return poll();
    }
    let next_frame = waits_for_next_frame();
    let reported = with_slot(|_, slot| slot.waits.len());
    let polled = poll();
    if polled.is_ready() {
        with_current(|current| current.next_frame.set(next_frame));
        with_slot(|_, slot| slot.waits.truncate(reported));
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
            with_current(|current| current.postponed.set(true));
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
        with_current(|current| current.postponed.set(false));
        crate::run::rethrow(panic);
    }
    if with_current(|current| current.postponed.get()) {
        run();
    }
}
