//! Takes a command in place of its usual rule, as a `Command` trigger does.
//!
//! A system in [`InterceptSystems::Command`](wayfarer_core::InterceptSystems::Command) looks at
//! this frame's command and may [`hold`] it. Later commands then wait, for as many frames and
//! across as many saves as it takes, until the holder calls [`proceed`] or [`finish`].
//!
//! It may instead copy the [`ParsedCommand`] and call [`discard_command`]. On any later frame, [`set_command`]
//! carries out that command or another. Other commands go on meanwhile.

mod command;

use bevy::prelude::*;

pub use crate::parser::{EmptyPhrase, Phrase};
use crate::{
    parser::{Conversation, Extent, PlayerCommand, mark_activity},
    rules, verbs,
};
pub use command::{ParsedCommand, command, discard_command, set_command};

fn current(world: &World) -> Option<&PlayerCommand> {
    world.resource::<Conversation>().current.as_ref()
}

/// Whether there is a command this frame, understood or not, that nothing has taken yet.
pub fn has_command(world: &World) -> bool {
    current(world).is_some()
}

/// Whether this frame's command matches, after letter case, articles, abbreviations, the synonyms
/// of verbs and the aliases of things are folded.
///
/// `*` stands for any words or none, `{thing}` and `{other}` for things in reach, `{number}` for a
/// whole number and `{words}` for one or more words.
/// A command that names several things matches if it would for any one of them.
pub fn matches(world: &World, phrase: &Phrase) -> bool {
    current(world).is_some_and(|command| phrase.extent(world, command).is_some())
}

/// Whether this frame's command, or else the held one, is understood and would take a turn.
pub fn takes_a_turn(world: &World) -> bool {
    let command = current(world).or(world.resource::<Conversation>().held.as_ref());
    command.is_some_and(|command| verbs::takes_a_turn(world, command))
}

/// Takes this frame's command, and says whether there was one.
///
/// Give the phrase that matched, if any did. If it is about one of several things, as "drop cloak"
/// is for `drop all`, only that thing is held. The others come up afterwards as a command of their
/// own, which other phrases can match. The one turn passes after the last of them.
pub fn hold(world: &mut World, matched: Option<&Phrase>) -> bool {
    let extent = matched.and_then(|phrase| phrase.extent(world, current(world)?));
    hold_member(world, extent.and_then(Extent::member))
}

/// As [`hold`], for the whole command or for the thing with this index.
pub(crate) fn hold_member(world: &mut World, member: Option<usize>) -> bool {
    let Some(mut command) = current(world).cloned() else {
        return false;
    };
    let mut conversation = world.resource_mut::<Conversation>();
    if let Some(index) = member.filter(|&it| it < command.nouns[0].referents.len()) {
        let mut rest = PlayerCommand {
            is_rest: true,
            ..command.clone()
        };
        command.nouns[0].referents = vec![rest.nouns[0].referents.remove(index)];
        conversation.rest = Some(rest);
    }
    (conversation.current, conversation.held) = (None, Some(command));
    mark_activity(world);
    true
}

/// Whether a command is held.
pub fn is_held(world: &World) -> bool {
    world.resource::<Conversation>().held.is_some()
}

/// Runs the held command's usual rule at once, and lets its turn pass. Says whether one was held.
pub fn proceed(world: &mut World) -> bool {
    release(world, true)
}

/// Lets the held command's turn pass without its usual rule, even if the game has ended meanwhile.
/// Says whether one was held.
pub fn finish(world: &mut World) -> bool {
    release(world, false)
}

fn release(world: &mut World, with_rule: bool) -> bool {
    let Some(command) = world.resource_mut::<Conversation>().held.take() else {
        return false;
    };
    if with_rule && rules::outcome(world).is_none() {
        verbs::apply_rule(world, &command);
    }
    if world.resource::<Conversation>().rest.is_none() {
        rules::end_turn(world);
    }
    true
}
