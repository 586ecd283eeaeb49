//! What the foreground is doing, for a plugin that waits for it.

use super::{
    EventEngine,
    run::{Role, Run, Wait},
};
use crate::{ActionContext, Trigger, script::EventCode};

/// Whether events have more to do before the game comes to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scene {
    /// No foreground event has more to do.
    #[default]
    None,
    /// Foreground events are under way, and will end by themselves.
    Playing,
    /// Foreground events only repeat until something else changes the game, perhaps the player.
    Looping,
}

/// Says what the foreground is doing.
#[easy_ext::ext(SceneInternals)]
pub impl EventEngine {
    /// The scene as events left it when they last ran.
    fn scene(&self) -> Scene {
        self.scene
    }

    /// The trigger of the foreground event, unless that waits in a polling loop.
    fn scene_trigger<T: Trigger>(&self) -> Option<&T> {
        let run = self.foreground_run().filter(|run| !run.is_polling())?;
        run.event.start.as_trigger()
    }
}

impl EventEngine {
    /// A `While` event that changes nothing is always about to run again, so it does not count.
    pub(super) fn current_scene(&self) -> Scene {
        if self.foreground_run().is_some_and(Run::is_polling) {
            return Scene::Looping;
        }
        let status = |event: &EventCode| event.index.map(|it| self.status[it]).unwrap_or_default();
        let queued = self.queue().map(|event| self.status[event]);
        let runs = self.runs.iter().flatten();
        let running = runs.filter(|run| run.role != Role::Background);
        let mut busy = running
            .filter(|run| run.state.changed || !status(&run.event).quiet)
            .map(|run| status(&run.event))
            .chain(queued.filter(|status| !status.quiet))
            .peekable();
        let is_fired = !self.fired.is_empty() || self.has_firing_to_deliver();
        match (!is_fired, busy.peek().is_some()) {
            (true, false) => Scene::None,
            (true, true) if busy.all(|status| status.repeats) => Scene::Looping,
            _ => Scene::Playing,
        }
    }

    fn foreground_run(&self) -> Option<&Run> {
        let id = self.foreground?;
        let mut runs = self.runs.iter().flatten().map(|run| &**run);
        runs.find(|run| run.state.id == id)
    }
}

impl Run {
    /// Whether each of its threads is inside a polling loop.
    fn is_polling(&self) -> bool {
        let is_leaf = |&at: &usize| !matches!(self.threads[at].wait, Wait::Branches);
        (0..self.threads.len()).filter(is_leaf).all(|at| {
            let mut frames = self.lineage(at).flat_map(|thread| &thread.frames);
            frames.any(|frame| frame.op().is_polling)
        })
    }
}

/// Says whether an action belongs to the scene.
#[easy_ext::ext(ActionContextInternals)]
pub impl ActionContext<'_> {
    /// Whether the action is part of what goes on anyway, and not of the foreground event or of
    /// something that this may have set off.
    fn is_routine(&self) -> bool {
        let engine = self.world().resource::<EventEngine>();
        let event = self.event().and_then(|key| engine.script.index.get(key));
        event.is_some_and(|&event| {
            let is_older = engine.foreground.is_none_or(|id| self.run.id.0 < id.0);
            engine.script.events[event].background && (is_older || engine.status[event].quiet)
        })
    }
}
