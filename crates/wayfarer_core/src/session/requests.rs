//! `save`, `load`, `undo` and `restart`, which work at any prompt.

use bevy::prelude::*;

use super::{
    SaveGameExt, Session, SessionHooks,
    history::{History, UndoLimit},
    recording,
};
use crate::{
    Catalogue, Diagnostics, Id, Intent, Intents, InterceptSystems, LoadStatus, NarrateExt,
    NarrationKind, save::SaveError,
};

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
        ("session.cannot_save", "You cannot save here."),
        ("session.cannot_undo", "You cannot undo here."),
        ("session.undone", "Undone."),
        ("session.nothing_to_undo", "There is nothing to undo."),
    ]);
    let has_intent = |intents: Res<Intents>| intents.current().is_some();
    app.init_resource::<History>()
        .init_resource::<UndoLimit>()
        .add_message::<SessionOutcome>()
        .configure_sets(
            Update,
            (SessionSystems::Record, SessionSystems::Answer)
                .chain()
                .in_set(InterceptSystems::Session),
        )
        .add_systems(
            Update,
            answer.run_if(has_intent).in_set(SessionSystems::Answer),
        );
}

/// The session's systems, in [`Update`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SessionSystems {
    /// Begins and leaves the game. It is part of loading, and Wayfarer's loaders come before it.
    LifeCycle,
    /// Takes up the entities that have been despawned, before the game may be saved.
    Departures,
    /// Records this frame's intent.
    Record,
    /// Answers it, if it is to save, load, undo or restart.
    Answer,
}

/// How an [`Intent`] to save, load, undo or restart went. The player has been told already,
/// unless the game has yet to begin.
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

pub(super) fn is_request(intent: &Intent) -> bool {
    use Intent::*;
    matches!(intent, Save(_) | Load(_) | Undo | Restart)
}

/// Answers the queued intents to save, load, undo or restart, ahead of any others. Menus send
/// them while the rules take no intents.
pub(super) fn answer_waiting(world: &mut World) {
    loop {
        let status = world.resource::<LoadStatus>();
        let has_begun = world.resource::<Session>().has_begun();
        let has_files = status.is_ready() || (status.has_failed() && has_begun);
        let can_answer = |intent: &Intent| match intent {
            Intent::Save(_) => has_files || has_begun,
            _ => has_files && is_request(intent),
        };
        if !world.resource_mut::<Intents>().offer_first(can_answer) {
            return;
        }
        answer_between_frames(world);
    }
}

/// Answers the next intent, if it is to load.
pub(super) fn answer_first_load(world: &mut World) {
    let mut intents = world.resource_mut::<Intents>();
    if matches!(intents.next(), Some(Intent::Load(_))) && intents.offer_first(|_| true) {
        answer_between_frames(world);
    }
}

fn answer_between_frames(world: &mut World) {
    recording::note_request(world);
    answer(world);
}

/// Answers this frame's intent, if it is to save, load, undo or restart. Before any other that may
/// change the game, it notes the state for undo.
pub fn answer(world: &mut World) {
    let Some(offered) = world.resource::<Intents>().current() else {
        return;
    };
    let typed = match offered {
        // Without a game file, release 0.1 gave an option such as "Restart" to its choice.
        Intent::Line(_)
            if !has_game_file(world) && (SessionHooks::of(world).is_answer)(world, offered) =>
        {
            None
        }
        Intent::Line(line) => as_session_intent(line, world),
        _ => None,
    };
    let intent = typed.unwrap_or_else(|| offered.clone());
    let is_forbidden = |world| !(SessionHooks::of(world).allows)(world, &intent);
    let word = |key| world.resource::<Catalogue>().text(key, &[]);
    let result = match &intent {
        Intent::Save(_) if is_forbidden(world) => Err(word("session.cannot_save")),
        Intent::Undo if is_forbidden(world) => Err(word("session.cannot_undo")),
        Intent::Save(name) => save(world, name),
        Intent::Load(name) => {
            let save = recording::on_disk(world, |world| read_slot(world, name));
            load(world, name, save)
        }
        Intent::Undo => undo(world),
        Intent::Restart => restart(world),
        Intent::Line(_) | Intent::Go(_) | Intent::Choose(_) => {
            let is_answer = (SessionHooks::of(world).is_answer)(world, &intent);
            return History::remember(world, is_answer);
        }
        _ => return,
    };
    world.resource_mut::<Intents>().take();
    report(world, intent, result);
}

pub(super) fn import(world: &mut World, name: &str, save: &[u8]) {
    let result = load(world, name, Ok(save));
    report(world, Intent::Load(name.into()), result);
}

fn report(world: &mut World, intent: Intent, result: Outcome) {
    let (warnings, error) = match result {
        Ok(warnings) => (warnings, None),
        Err(refusal) => (default(), Some(refusal)),
    };
    if world.resource::<Session>().has_begun() {
        world.narrate(NarrationKind::Notice, error.as_deref().unwrap_or_default());
    }
    world.write_message(SessionOutcome {
        intent,
        error,
        warnings,
    });
}

/// The intent to save, load, undo or restart that a typed line stands for.
pub fn as_session_intent(line: &str, world: &World) -> Option<Intent> {
    let catalogue = world.resource::<Catalogue>();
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
    let intent = match () {
        () if verb.is_empty() => None,
        () if is("word.save") => Some(Intent::Save(name())),
        () if is("word.load") => Some(Intent::Load(name())),
        () if is("word.undo") && rest.is_empty() => Some(Intent::Undo),
        () if is("word.restart") && rest.is_empty() => Some(Intent::Restart),
        () => None,
    };
    // Likewise, such a game may have a verb of its own that is one of these words.
    intent.filter(|_| has_game_file(world) || !(SessionHooks::of(world).is_own_verb)(world, &verb))
}

fn has_game_file(world: &World) -> bool {
    world.resource::<Session>().has_game_file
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

fn load(world: &mut World, name: &str, save: Result<impl AsRef<[u8]>, String>) -> Outcome {
    remember(world);
    let warnings = save
        .and_then(|save| world.load_save(save).map_err(|error| error.to_string()))
        .map_err(|reason| refusal(world, "session.not_loaded", &reason))?;
    if world.resource::<Session>().has_begun() {
        world.narrate_key(NarrationKind::Notice, "session.loaded", &[("name", &name)]);
    }
    if world.resource::<Session>().waiting_save.is_none() {
        (SessionHooks::of(world).describe_room)(world);
    }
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
    (SessionHooks::of(world).describe_room)(world);
    Ok(warnings)
}

fn restart(world: &mut World) -> Outcome {
    if !world.resource::<Session>().has_begun() {
        super::saving::drop_waiting_save(world);
    }
    remember(world);
    Session::restart(world).map_err(|error| error.to_string())?;
    Ok(default())
}

fn remember(world: &mut World) {
    if world.resource::<Session>().has_begun() {
        History::remember(world, false);
    }
}

pub(super) fn refusal(world: &World, key: &str, reason: &str) -> String {
    world
        .resource::<Catalogue>()
        .text(key, &[("reason", &reason)])
}

fn write_slot(world: &World, name: &str) -> Result<(), SaveError> {
    super::SaveSlots::of(world).write(name, &world.save_game()?)
}

fn read_slot(world: &World, name: &str) -> Result<String, SaveError> {
    let source = crate::internal::Source::decode(name, &super::SaveSlots::of(world).read(name)?);
    Ok(source
        .map_err(|problem| SaveError::Damaged(problem.message))?
        .text()
        .to_owned())
}
