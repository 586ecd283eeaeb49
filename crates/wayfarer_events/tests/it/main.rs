//! The event engine as the only Wayfarer plugin, apart from coroutines where a test awaits.

mod awaiting;
mod behaviours;
mod blocks;
mod context;
mod diagnostics;
mod entities;
mod expressions;
mod files;
mod firing;
mod life_cycle;
mod locals;
mod params;
mod promises;
mod random_scripts;
mod saving;
mod skipping;
mod spawned;
mod stage;
mod systems;
mod transforms;
mod triggers;
mod variables;
