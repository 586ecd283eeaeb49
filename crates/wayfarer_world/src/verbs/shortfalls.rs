//! The replies to a command that is like a script's phrase with slots, and that no event has taken.

use bevy::prelude::*;
use wayfarer_core::NarrationKind;

use super::{Verbs, deed::not_here};
use crate::{
    parser::{
        Conversation, PlayerCommand, Question, Shortfall, drop_rest_of_line, shortfall, spell,
    },
    wording::Refusal,
};

/// Replies unless the usual rule has a better answer, and says whether it did.
pub(super) fn reply(world: &mut World, command: &PlayerCommand) -> bool {
    let verb = world.resource::<Verbs>().of(command).map(|it| &it.verb);
    let is_known = verb.is_some();
    if verb.is_some_and(|it| it.any_words || it.is_map_verb || !command.has_unknown_noun()) {
        return false;
    }
    let is_whole_noun = |span| command.nouns.iter().any(|noun| noun.span == span);
    let refusal = match shortfall(world, command) {
        Some(Shortfall::NoThing(span)) if !is_whole_noun(span.clone()) => {
            not_here(world, &spell(world, &command.words[span]))
        }
        Some(Shortfall::NoNumber(span)) if !is_known => {
            let words = spell(world, &command.words[span]);
            Refusal::new(world, "parser.no_number", &[("words", &words)])
        }
        Some(Shortfall::Unfinished(start)) => {
            let words = spell(world, &start);
            world.resource_mut::<Conversation>().question = Some(Question::What(start));
            Refusal::new(world, "parser.what", &[("words", &words)])
        }
        Some(Shortfall::Declined) if !is_known => Refusal::new(world, "parser.declined", &[]),
        _ => return false,
    };
    if is_known {
        refusal.tell(world);
    } else {
        drop_rest_of_line(world);
        refusal.tell_as(world, NarrationKind::Notice);
    }
    true
}
