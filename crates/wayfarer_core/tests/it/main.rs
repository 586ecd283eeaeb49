//! The shared floor, through its public API.

mod catalogue;
mod chance;
mod decoding;
mod documents;
mod saving;
mod values;
