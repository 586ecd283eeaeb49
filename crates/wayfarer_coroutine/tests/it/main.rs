//! Coroutines, driven through a real `App` on a manual clock.

mod access;
mod cleanup;
mod combining;
mod control;
mod errors;
mod listening;
mod listing;
mod misuse;
mod model;
mod names;
mod owners;
mod schedules;
mod starting;
mod states;
mod support;
mod tweens;
mod waiting;
