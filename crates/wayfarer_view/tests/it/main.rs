//! The view, driven by a device's own messages, with real layout but no window or GPU.

mod debug;
mod dialogue;
mod languages;
mod maps;
mod menus;
mod problems;
mod support;
mod theme;
mod typing;
