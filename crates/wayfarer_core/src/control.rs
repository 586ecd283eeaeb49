use bevy::prelude::*;

/// Whether the player's commands are refused, as in a cutscene. It never blocks a dialogue.
///
/// It is not saved: each holder locks again from its own saved state.
#[derive(Resource, Debug, Default, Reflect)]
#[reflect(Resource)]
pub struct ControlLock(Holders);

impl ControlLock {
    /// Takes or releases the lock in `holder`'s name. Doing either twice is harmless.
    pub fn set(&mut self, holder: &'static str, locked: bool) {
        self.0.set(holder, locked);
    }

    /// Whether anything holds the lock.
    pub fn is_locked(&self) -> bool {
        !self.0.0.is_empty()
    }
}

/// Who has work left that follows from the player's last input.
///
/// The next command of a line, and the prompt of `wayfarer play`, wait until no one has.
#[derive(Resource, Debug, Default, Reflect)]
#[reflect(Resource)]
pub struct Activity(Holders);

impl Activity {
    /// Says whether `worker` is busy, until it says otherwise.
    pub fn set(&mut self, worker: &'static str, busy: bool) {
        self.0.set(worker, busy);
    }

    /// Whether anyone is busy.
    pub fn is_busy(&self) -> bool {
        !self.0.0.is_empty()
    }

    /// Those that are busy.
    pub fn busy(&self) -> &[&'static str] {
        &self.0.0
    }
}

#[derive(Debug, Default, Reflect)]
struct Holders(Vec<&'static str>);

impl Holders {
    fn set(&mut self, holder: &'static str, holds: bool) {
        self.0.retain(|&other| other != holder);
        if holds {
            self.0.push(holder);
        }
    }
}
