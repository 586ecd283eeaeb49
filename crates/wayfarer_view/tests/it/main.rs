//! The view, driven by a device's own messages, with real layout but no window or GPU.

mod as_in_tiled;
mod clicking;
mod debug;
mod dialogue;
mod fitting;
mod keys;
mod languages;
mod maps;
mod menus;
mod placing;
mod problems;
mod support;
mod theme;
mod traps;
mod typing;
