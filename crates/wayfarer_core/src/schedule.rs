use bevy::prelude::*;

use crate::is_playing;

/// The stages of a frame, chained in this order in [`Update`].
///
/// `Intercept`, `Turn`, `Events` and `Movement` run only while the game [`is_playing`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WayfarerSystems {
    /// Files that have arrived or changed become the game.
    Load,
    /// Devices send [`Intents`](crate::Intents).
    Input,
    /// This frame's intent finds its consumer. See [`InterceptSystems`].
    Intercept,
    /// The world carries out a command and takes its turn.
    Turn,
    /// Scripts run.
    Events,
    /// Coroutines run.
    Coroutines,
    /// Characters move.
    Movement,
    /// The frame's results are shown.
    View,
}

/// The order in which an intent is offered, within [`WayfarerSystems::Intercept`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InterceptSystems {
    /// `save`, `load`, `undo` and `restart`, which work at any prompt.
    Session,
    /// An open dialogue or choice.
    Dialogue,
    /// The world's parser, which makes this frame's command.
    Parse,
    /// Scripts, which may take that command in place of the usual rule.
    Command,
}

pub(crate) fn plugin(app: &mut App) {
    use {InterceptSystems as Offer, WayfarerSystems::*};

    app.configure_sets(
        Update,
        (
            (
                Load, Input, Intercept, Turn, Events, Coroutines, Movement, View,
            )
                .chain(),
            // Each loader has its own files, and waits for any other that it needs.
            Load.ambiguous_with(Load),
            (Intercept, Turn, Events, Movement).run_if(is_playing),
            (
                Offer::Session,
                Offer::Dialogue,
                Offer::Parse,
                Offer::Command,
            )
                .chain()
                .in_set(Intercept),
        ),
    );
}
