//! `save`, `load`, `undo` and `restart`, which work at any prompt.

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Diagnostics, Id, Intent, Intents, InterceptSystems, NarrateExt, NarrationKind,
    save::SaveError,
};
use wayfarer_events::Dialogue;
use wayfarer_world::rules;

use super::{History, SaveGameExt, recording};
use crate::game::Game;

const DEFAULT_SLOT: &str = "default";

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Catalogue>().define([
        ("word.save", "save"),
        ("word.load", "load|restore"),
        ("word.undo", "undo"),
        ("word.restart", "restart"),
        ("word.quit", "quit|q"),
        (
            "help.session",
            "At any time: save NAME, load NAME, undo and restart.",
        ),
        ("session.saved", "Saved as \"{name}\"."),
        ("session.not_saved", "Not saved: {reason}."),
        ("session.loaded", "Loaded \"{name}\"."),
        ("session.not_loaded", "Not loaded: {reason}."),
        ("session.undone", "Undone."),
        ("session.nothing_to_undo", "There is nothing to undo."),
    ]);
    app.init_resource::<History>()
        .add_message::<SessionOutcome>()
        .add_systems(
            Update,
            answer
                .run_if(resource_exists::<Game>)
                .in_set(InterceptSystems::Session),
        );
}

/// How an [`Intent`] to save, load, undo or restart went. The player has been told already.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SessionOutcome {
    /// What was asked for. A typed line is given as the intent that it stands for.
    pub intent: Intent,
    /// What the player was told, if it was not done.
    pub error: Option<String>,
    /// What a loaded state had that the game no longer has.
    pub warnings: Diagnostics,
}

pub(super) fn answer(world: &mut World) {
    let Some(offered) = world.resource::<Intents>().current() else {
        return;
    };
    let typed = match offered {
        Intent::Line(line) => as_session_intent(line, world.resource()),
        _ => None,
    };
    let intent = typed.unwrap_or_else(|| offered.clone());
    let result = match &intent {
        Intent::Save(name) => save(world, name),
        Intent::Load(name) => load(world, name),
        Intent::Undo => undo(world),
        Intent::Restart => {
            History::remember(world, false);
            Game::restart(world);
            Ok(default())
        }
        Intent::Line(_) | Intent::Go(_) | Intent::Choose(_) => {
            let is_answer = world.resource::<Dialogue>().is_answer(&intent);
            return History::remember(world, is_answer);
        }
        _ => return,
    };
    world.resource_mut::<Intents>().take();
    let (warnings, error) = match result {
        Ok(warnings) => (warnings, None),
        Err(refusal) => (default(), Some(refusal)),
    };
    world.narrate(NarrationKind::Notice, error.as_deref().unwrap_or_default());
    world.write_message(SessionOutcome {
        intent,
        error,
        warnings,
    });
}

pub(crate) fn as_session_intent(line: &str, catalogue: &Catalogue) -> Option<Intent> {
    let line = line.trim();
    let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (verb, rest) = (Id::new(verb), rest.trim().trim_matches('"'));
    let is = |key| {
        catalogue
            .text(key, &[])
            .split('|')
            .any(|word| Id::new(word) == verb)
    };
    let name = || if rest.is_empty() { DEFAULT_SLOT } else { rest }.to_owned();
    match () {
        () if verb.is_empty() => None,
        () if is("word.save") => Some(Intent::Save(name())),
        () if is("word.load") => Some(Intent::Load(name())),
        () if is("word.undo") && rest.is_empty() => Some(Intent::Undo),
        () if is("word.restart") && rest.is_empty() => Some(Intent::Restart),
        () => None,
    }
}

/// The warnings, or what to tell the player.
type Outcome = Result<Diagnostics, String>;

fn save(world: &mut World, name: &str) -> Outcome {
    let saved = recording::on_disk(world, |world| {
        write_slot(world, name).map(|()| String::new())
    });
    saved.map_err(|reason| refusal(world, "session.not_saved", &reason))?;
    world.narrate_key(NarrationKind::Notice, "session.saved", &[("name", &name)]);
    Ok(default())
}

fn load(world: &mut World, name: &str) -> Outcome {
    History::remember(world, false);
    let warnings = recording::on_disk(world, |world| read_slot(world, name))
        .and_then(|save| world.load_save(save).map_err(|error| error.to_string()))
        .map_err(|reason| refusal(world, "session.not_loaded", &reason))?;
    world.narrate_key(NarrationKind::Notice, "session.loaded", &[("name", &name)]);
    show_where(world);
    Ok(warnings)
}

fn undo(world: &mut World) -> Outcome {
    let Some(earlier) = History::take_back(world) else {
        return Err(world
            .resource::<Catalogue>()
            .text("session.nothing_to_undo", &[]));
    };
    let warnings = earlier.restore(world);
    world.narrate_key(NarrationKind::Notice, "session.undone", &[]);
    show_where(world);
    Ok(warnings)
}

/// Unlike `look`, this changes nothing, so that the game goes on just as it was.
fn show_where(world: &mut World) {
    let Some(room) = rules::player_room(world) else {
        return;
    };
    if rules::is_dark(world, room) {
        return world.narrate_key(NarrationKind::Story, "world.look.dark", &[]);
    }
    let description = rules::description(world, room).unwrap_or_default();
    let description = rules::filled_text(world, room, description);
    world.narrate(NarrationKind::Story, description);
}

fn refusal(world: &World, key: &str, reason: &str) -> String {
    world
        .resource::<Catalogue>()
        .text(key, &[("reason", &reason)])
}

#[cfg(not(target_family = "wasm"))]
fn write_slot(world: &World, name: &str) -> Result<(), SaveError> {
    super::SaveSlots::of(world).write(name, &world.save_game()?)
}

#[cfg(not(target_family = "wasm"))]
fn read_slot(world: &World, name: &str) -> Result<String, SaveError> {
    let source =
        wayfarer_core::internal::Source::decode(name, &super::SaveSlots::of(world).read(name)?);
    Ok(source
        .map_err(|problem| SaveError::Damaged(problem.message))?
        .text()
        .to_owned())
}

#[cfg(target_family = "wasm")]
fn write_slot(_: &World, _: &str) -> Result<(), SaveError> {
    Err(SaveError::Refused("there are no files here".into()))
}

#[cfg(target_family = "wasm")]
fn read_slot(_: &World, name: &str) -> Result<String, SaveError> {
    Err(SaveError::NoSuchSlot(name.into()))
}
