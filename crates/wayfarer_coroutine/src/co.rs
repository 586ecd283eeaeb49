//! What a coroutine calls: waits, world access, cleanup, combinators and states.
//!
//! | To | Use |
//! |---|---|
//! | touch the world | [`with_world`], [`with_resource`], [`with_component`], [`run_system`] |
//! | let time pass | [`next_frame`], [`ticks`], [`sleep`], [`Clock`], [`over`], and the same in [`real`] |
//! | wait for something | [`until`], [`message`], [`event`], [`entity_event`], [`asset`], or any future |
//! | do several things | [`join`], [`try_join`], [`race`], [`timeout`], [`start`] |
//! | run in `FixedUpdate`, or another schedule | [`in_schedule`] |
//! | tidy up | [`cleanup`] |
//! | change behaviour | [`State`] |
//!
//! A wait counts from when it is first awaited.
//!
//! # Panics
//!
//! Used outside a running coroutine, or to reach the world from a closure that already holds it,
//! these panic with a message that says what to do instead.

mod clock;
mod combine;
mod guard;
mod listen;
pub mod real;
mod schedule;
mod state;
mod wait;
mod world;

pub use clock::{Clock, over};
pub use combine::{Winner, join, join_all, race, race_all, timeout, try_join};
pub use guard::{Cleanup, cleanup};
pub use listen::{EventListener, MessageListener, asset, entity_event, event, load, message};
pub use schedule::in_schedule;
pub use state::State;
pub use wait::{next_frame, sleep, ticks, until};
pub use world::{
    current, owner, run_system, run_system_with, start, with_component, with_resource, with_world,
};
