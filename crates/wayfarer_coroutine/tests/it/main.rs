//! Coroutines, driven through a real `App` on a manual clock.

mod cleanup;
mod combining;
mod control;
mod errors;
mod listening;
mod listing;
mod misuse;
mod model;
mod owners;
mod schedules;
mod starting;
mod states;
mod support;
mod waiting;
