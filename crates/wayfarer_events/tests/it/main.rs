//! The event engine as the only Wayfarer plugin, apart from coroutines where a test awaits.

mod awaiting;
mod blocks;
mod diagnostics;
mod files;
mod life_cycle;
mod params;
mod promises;
mod random_scripts;
mod saving;
mod stage;
mod triggers;
mod variables;
