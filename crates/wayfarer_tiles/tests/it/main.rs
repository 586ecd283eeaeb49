//! Tests of maps and movement, with no other Wayfarer plugin.

mod collision;
mod faults;
mod formats;
mod inheritance;
mod reading;
mod support;
mod tuxemon;
mod walking;
