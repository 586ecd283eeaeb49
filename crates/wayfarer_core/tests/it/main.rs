//! The shared floor, through its public API.

mod catalogue;
mod chance;
mod documents;
mod saving;
