//! Turns typed lines into commands, at most one a frame.

mod chain;
mod command;
mod conversation;
mod deferring;
mod grammar;
mod names;
mod nouns;
mod phrase;
mod pronouns;
mod quantities;
mod scripts;
mod slots;
pub(crate) mod spelling;
mod splitting;
pub(crate) mod trace;
mod typed;
mod vocabulary;
mod words;

use bevy::prelude::*;
use wayfarer_core::{Intent, Intents, InterceptSystems, WayfarerSystems};

pub(crate) use command::{Noun, PlayerCommand, Referent};
pub use conversation::drop_rest_of_line;
pub(crate) use conversation::{Conversation, Question, mark_activity, others_are_busy};
pub(crate) use deferring::Deferred;
pub use names::LONGEST_NAME;
pub(crate) use names::{Names, Scope};
pub(crate) use phrase::Extent;
pub use phrase::{EmptyPhrase, MatchedPhrase, Phrase, PhraseMatch, Slot, braced_names};
pub use scripts::FirstTaker;
pub use slots::PhrasesInPlay;
pub(crate) use slots::{Shortfall, shortfall};
pub(crate) use vocabulary::{Class, Vocabulary};
pub(crate) use words::{spell, split_words};

use crate::{TurnTimer, rules, verbs};

pub(crate) fn plugin(app: &mut App) {
    let has_input = |intents: Res<Intents>, conversation: Res<Conversation>| {
        matches!(intents.current(), Some(Intent::Line(_) | Intent::Go(_)))
            || conversation.has_queued()
    };
    let has_command = |conversation: Res<Conversation>| conversation.current.is_some();
    app.init_resource::<Conversation>()
        .init_resource::<Deferred>()
        .init_resource::<Vocabulary>()
        .add_plugins(chain::plugin)
        .add_systems(
            Update,
            (
                (vocabulary::rebuild, conversation::listen.run_if(has_input))
                    .chain()
                    .in_set(InterceptSystems::Parse),
                (
                    rules::pass_turns_on_timer
                        .run_if(resource_exists::<TurnTimer>.and_then(not(has_command))),
                    verbs::carry_out_current.run_if(has_command),
                )
                    .chain()
                    .in_set(WayfarerSystems::Turn),
            ),
        );
}
