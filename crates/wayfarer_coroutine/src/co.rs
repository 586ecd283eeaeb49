//! What a coroutine calls: waits, world access, cleanup, combinators and states.
//!
//! | To | Use |
//! |---|---|
//! | touch the world | [`with_world`], [`with_resource`], [`with_component`], [`with_query`], [`run_system`] |
//! | only read it | [`read_resource`], [`read_component`] |
//! | let time pass | [`next_frame`], [`ticks`], [`sleep`], [`Clock`], [`over`], [`tween`], and the same in [`real`] |
//! | wait for something | [`until`], [`until_state`], [`until_system`], [`until_some`], [`message`], [`event`], [`entity_event`], [`asset`], or any future |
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
mod system;
mod tween;
mod wait;
mod world;

pub use clock::{Clock, over};
pub use combine::{Winner, join, join_all, race, race_all, timeout, try_join};
pub use guard::{Cleanup, cleanup};
pub use listen::{EventListener, MessageListener, asset, entity_event, event, load, message};
pub use schedule::in_schedule;
pub use state::State;
pub use system::{run_system, run_system_with, until_some, until_system, with_query};
pub use tween::{TweenEnd, tween};
pub use wait::{next_frame, sleep, ticks, until, until_state};
pub use world::{
    current, fallible, owner, read_component, read_resource, start, with_component, with_resource,
    with_world,
};
