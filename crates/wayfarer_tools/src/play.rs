//! Playing a game line by line.

mod reply;
mod terminal;

use std::time::Duration;

use bevy::{ecs::message::MessageCursor, prelude::*};
use wayfarer_core::{
    Activity, Diagnostic, Diagnostics, Intent, Intents, Narration, testing::TestAppExt,
};
use wayfarer_events::{Dialogue, EventEngine, Prompt, ScriptProblem};
use wayfarer_game::SessionOutcome;

pub use reply::Reply;
pub use terminal::{play_lines, play_terminal};
pub(crate) use terminal::{printable, prose};

use crate::{FRAME, headless_app, transcript::Recorder};

/// How much virtual time one line may take.
const PATIENCE: Duration = Duration::from_secs(3600);
/// After a minute, frames lengthen to this, so that giving up does not take long.
const LONG_FRAME: Duration = Duration::from_secs(1);
const SHORT_FRAMES_FOR: Duration = Duration::from_secs(60);

/// A headless game that answers one typed line at a time, as `wayfarer play` does.
pub struct Playthrough {
    app: App,
    narration: MessageCursor<Narration>,
    problems: MessageCursor<ScriptProblem>,
    sessions: MessageCursor<SessionOutcome>,
}

impl Playthrough {
    /// Loads the game and plays its opening.
    pub fn open(setup: impl Fn(&mut App) + Sync) -> Result<(Self, Reply), Diagnostics> {
        let mut app = headless_app(setup);
        let warnings = app.finish_loading()?;
        let mut play = Self {
            app,
            narration: default(),
            problems: default(),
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

    /// The app, to look into or change between lines.
    pub fn app(&mut self) -> &mut App {
        &mut self.app
    }

    fn come_to_rest(&mut self, mut reply: Reply) -> Reply {
        let mut elapsed = Duration::ZERO;
        loop {
            self.listen(&mut reply);
            let world = self.app.world_mut();
            match world.resource::<Dialogue>().current() {
                Some(Prompt::Choice(_)) => break,
                None if world.resource::<Activity>().busy().is_empty() => break,
                _ if elapsed >= PATIENCE => {
                    reply.problems.push(never_rests(world));
                    reply.gave_up = true;
                    break;
                }
                Some(Prompt::Line { .. }) => world.resource_mut::<Intents>().send(Intent::Confirm),
                None => {}
            }
            let frame = if elapsed < SHORT_FRAMES_FOR {
                FRAME
            } else {
                LONG_FRAME
            };
            self.app.set_frame_time(frame).update();
            elapsed += frame;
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
        reply.problems.extend(
            self.problems
                .read(world.resource())
                .map(|problem| problem.0.clone()),
        );
        reply.problems.extend(
            self.sessions
                .read(world.resource())
                .flat_map(|outcome| outcome.warnings.clone()),
        );
    }
}

fn never_rests(world: &World) -> Diagnostic {
    let engine = world.resource::<EventEngine>();
    let mut running: Vec<_> = engine.running().collect();
    running.sort_by_key(|event| event.background);
    let place = running
        .first()
        .and_then(|event| event.lines.first())
        .map(|(_, place)| place.clone());
    let events = running
        .iter()
        .map(|running| &running.event)
        .chain(engine.queued());
    let mut culprits: Vec<_> = events.map(|event| format!("the event `{event}`")).collect();
    if culprits.is_empty() {
        culprits.extend(
            world
                .resource::<Activity>()
                .busy()
                .iter()
                .map(|worker| format!("`{worker}`")),
        );
    }
    let message = format!(
        "gave up after an hour of game time, waiting for {}",
        culprits.join(", ")
    );
    Diagnostic::error("never-rests", place.unwrap_or_default(), message).with_help(
        "an event that is meant to go on for ever should be `background`, and take no lock",
    )
}
