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
mod save_files;
mod support;
mod theme;
mod touch;
mod traps;
mod typing;
