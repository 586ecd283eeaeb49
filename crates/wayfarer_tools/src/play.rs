//! Playing a game line by line.

mod pace;
mod piped;
mod reply;
mod terminal;

use bevy::{ecs::message::MessageCursor, prelude::*};
use wayfarer_core::{
    Activity, Chance, Diagnostic, Diagnostics, EntityProblem, Intents, LoadStatus, Narration,
    internal::{ChanceInternals, Draw, MAX_TEXT_BYTES},
    testing::TestAppExt,
};
use wayfarer_events::{EventEngine, ScriptProblem};
use wayfarer_game::SessionOutcome;

pub(crate) use pace::Pace;
pub use reply::Reply;
pub(crate) use terminal::prose;
pub use terminal::{play_lines, play_terminal};

use crate::{FRAME, headless_app, transcript::Recorder};

/// A headless game that answers one typed line at a time, as `wayfarer play` does.
pub struct Playthrough {
    app: App,
    narration: MessageCursor<Narration>,
    problems: MessageCursor<ScriptProblem>,
    entity_problems: MessageCursor<EntityProblem>,
    sessions: MessageCursor<SessionOutcome>,
}

wayfarer_core::opaque_debug!(Playthrough);

impl Playthrough {
    /// Loads the game and plays its opening.
    pub fn open(setup: impl Fn(&mut App) + Sync) -> Result<(Self, Reply), Diagnostics> {
        let mut app = headless_app(setup);
        let warnings = crate::begin(&mut app)?;
        let mut play = Self {
            app,
            narration: default(),
            problems: default(),
            entity_problems: default(),
            sessions: default(),
        };
        let opening = play.come_to_rest(Reply {
            problems: warnings,
            ..default()
        });
        Ok((play, opening))
    }

    /// Sends a line, and runs the game until a choice is open or nothing more will happen without
    /// the player. Lines of dialogue are closed as they open.
    pub fn line(&mut self, line: &str) -> Reply {
        self.app.world_mut().resource_mut::<Intents>().send(line);
        self.app.set_frame_time(FRAME).update();
        let mut reply = self.come_to_rest(default());
        Recorder::note(self.app.world_mut(), line, &mut reply);
        reply
    }

    /// As [`line`](Self::line), with these answers from chance. Also gives all that it was asked.
    pub(crate) fn line_with_luck(&mut self, line: &str, answers: Vec<u64>) -> (Reply, Vec<Draw>) {
        self.app.world_mut().resource_mut::<Chance>().rig(answers);
        let reply = self.line(line);
        (reply, self.app.world_mut().resource_mut::<Chance>().unrig())
    }

    /// Runs the game until it is at rest, as after a load.
    pub(crate) fn resume(&mut self) -> Reply {
        self.app.set_frame_time(FRAME).update();
        self.come_to_rest(default())
    }

    /// The app, to look into or change between lines.
    pub fn app(&mut self) -> &mut App {
        &mut self.app
    }

    fn come_to_rest(&mut self, mut reply: Reply) -> Reply {
        let mut pace = Pace::default();
        self.listen(&mut reply);
        while let Some(frame) = pace.next_frame(self.app.world_mut(), false) {
            self.app.set_frame_time(frame).update();
            self.listen(&mut reply);
            if reply.text.len() > MAX_TEXT_BYTES {
                pace.lose_patience();
            }
        }
        reply.gave_up = pace.has_given_up();
        (reply.problems).extend(
            reply
                .gave_up
                .then(|| never_rests(self.app.world(), &reply.text)),
        );
        let status = self.app.world().resource::<LoadStatus>();
        if status.has_failed() {
            reply.problems.extend(status.problems().cloned());
        }
        reply.observe(self.app.world());
        reply
    }

    fn listen(&mut self, reply: &mut Reply) {
        let world = self.app.world();
        for paragraph in self.narration.read(world.resource()) {
            reply.text.extend((!reply.text.is_empty()).then_some('\n'));
            reply.text.push_str(&paragraph.text);
        }
        if let Some(problems) = world.get_resource() {
            (reply.problems).extend(self.problems.read(problems).map(|it| it.0.clone()));
        }
        let problems = self.entity_problems.read(world.resource());
        reply.problems.extend(problems.map(|it| it.0.clone()));
        reply.problems.extend(
            self.sessions
                .read(world.resource())
                .flat_map(|outcome| outcome.warnings.clone()),
        );
    }
}

fn never_rests(world: &World, said: &str) -> Diagnostic {
    let engine = world.get_resource::<EventEngine>();
    let running = engine.into_iter().flat_map(EventEngine::running);
    let first = running.min_by_key(|event| event.background);
    let place = first.and_then(|event| Some(event.lines.into_iter().next()?.1));
    let spent = match said.len() > MAX_TEXT_BYTES {
        true => "64 MiB of text",
        false => "an hour of game time",
    };
    let message = format!("gave up after {spent}, waiting for {}", awaited(world));
    Diagnostic::error("never-rests", place.unwrap_or_default(), message).with_help(
        "an event that is meant to go on for ever should be `background`, and take no lock",
    )
}

/// What keeps the game from coming to rest, as a list in words.
pub(crate) fn awaited(world: &World) -> String {
    if world.resource::<LoadStatus>().is_loading() {
        return "files to load".into();
    }
    let engine = world.get_resource::<EventEngine>().into_iter();
    let mut running: Vec<_> = engine.clone().flat_map(EventEngine::running).collect();
    running.sort_by_key(|event| event.background);
    let events =
        (running.iter().map(|running| &running.event)).chain(engine.flat_map(EventEngine::queued));
    let mut culprits: Vec<_> = events.map(|event| format!("the event `{event}`")).collect();
    if culprits.is_empty() {
        let workers = world.resource::<Activity>().busy().iter();
        culprits.extend(workers.map(|worker| format!("`{worker}`")));
    }
    culprits.join(", ")
}
