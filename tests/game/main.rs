//! Whole games, headless. One binary, since each would link Bevy again.

pub mod api;
mod cloak;
mod demo;
mod extending;
mod floors;
mod folder;
mod hot_reload;
mod import;
mod languages;
mod limits;
mod links;
mod lints;
mod loading;
mod manual;
mod random_games;
mod reference;
mod released;
mod saving;
mod slots;
mod solving;
mod stacks;
mod summary;
mod tiles;
mod triggers;
mod undo;
mod vocabulary;
