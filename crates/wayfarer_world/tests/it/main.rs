//! The world plugin, played headless through its public interface.

mod bad_files;
mod doors;
mod fights;
mod hands;
mod intercepting;
mod monsters;
mod naming;
mod parsing;
mod quantities;
mod reloading;
mod rooms;
mod saving;
mod scripting;
mod support;
mod textgame;
mod things;
mod translating;
