//! An allocator that counts, for this crate's tests, those of `wayfarer_events` and the benchmarks.
//!
//! Counting starts with the first reading and slows every allocation, so take times before it.

#![allow(dead_code, reason = "each binary takes only some of the readings")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicUsize = AtomicUsize::new(0);

// Counted by thread, so that tests can run side by side.
thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static GROWTH: Cell<isize> = const { Cell::new(0) };
    static PEAK_GROWTH: Cell<isize> = const { Cell::new(0) };
}

/// The bytes that all threads hold, to be subtracted from a later reading with wrapping.
pub fn held() -> usize {
    IS_COUNTING.store(true, Relaxed);
    HELD.load(Relaxed)
}

/// What one thread asked of the allocator.
pub struct Usage {
    pub allocations: usize,
    /// The most bytes that it held beyond those that it began with.
    pub peak_growth: isize,
}

/// Measures what `work` allocates on this thread.
pub fn measure(work: impl FnOnce()) -> Usage {
    IS_COUNTING.store(true, Relaxed);
    ALLOCATIONS.set(0);
    GROWTH.set(0);
    PEAK_GROWTH.set(0);
    work();
    Usage {
        allocations: ALLOCATIONS.get(),
        peak_growth: PEAK_GROWTH.get(),
    }
}

fn count(freed: usize, taken: usize) {
    if IS_COUNTING.load(Relaxed) {
        HELD.fetch_add(taken.wrapping_sub(freed), Relaxed);
        ALLOCATIONS.set(ALLOCATIONS.get() + usize::from(taken > 0));
        GROWTH.set(GROWTH.get() + taken as isize - freed as isize);
        PEAK_GROWTH.set(PEAK_GROWTH.get().max(GROWTH.get()));
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is passed on unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
