//! The braces in the texts of rooms and things.
//!
//! In release 0.1 they meant nothing there. So a pair is shown as it is written, with a warning,
//! unless it is clearly meant as an expression.

use std::{fmt::Write, iter, ops::Range};

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{
    Catalogue, Diagnostic, FilePlace, Id, Languages,
    internal::{LanguagesInternals, MAX_TEXT_BYTES, without_backtrace},
};

use super::behaviours::Holder;
use crate::{
    ConditionContext, EventEngine, Nature,
    expression::{BareIds, Expr, Type, has_call_or_quote},
    params::{Resolver, scope::Scope},
    summary::{Mention, Role},
};

/// Each expression by its text, and by the id of its room or thing if it may be about `self`.
#[derive(Default)]
pub(crate) struct TextExpressions(HashMap<(Option<Id>, String), (Expr, FilePlace)>);

fn key(owner: &Id, text: &str) -> (Option<Id>, String) {
    let may_be_own = text.to_ascii_lowercase().contains("self");
    (may_be_own.then(|| owner.clone()), text.to_owned())
}

/// The bytes inside each pair of braces that has no other brace in it.
fn slots(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('{').filter_map(|(at, _)| {
        let length = text[at + 1..].find(['{', '}'])?;
        text[at + 1 + length..]
            .starts_with('}')
            .then_some(at + 1..at + 1 + length)
    })
}

fn is_escaped(text: &str, slot: &Range<usize>) -> bool {
    text[..slot.start].ends_with("{{") && text[slot.end..].starts_with("}}")
}

impl TextExpressions {
    /// Also gives what they mention.
    pub(super) fn read(holders: &[Holder], resolver: &mut Resolver<'_>) -> (Self, Vec<Mention>) {
        let languages = resolver.world().resource::<Catalogue>().languages();
        let mut expressions = Self::default();
        (resolver.role, resolver.room, resolver.area) = (Role::Option, None, None);
        for (holder, line) in holders
            .iter()
            .flat_map(|it| iter::repeat(it).zip(&it.texts))
        {
            resolver.scope = Scope {
                constants: vec![("self".into(), holder.id.as_str().into(), Type::Id)],
                ..default()
            };
            for slot in slots(&line.text) {
                let text = &line.text[slot.clone()];
                resolver.point_at(line, slot.clone());
                match Languages::key_in(text.trim()) {
                    Some(key) => resolver.all_at(0..text.len(), |resolver| {
                        for text in languages.slots(&Id::new(key)) {
                            expressions.add(&holder.id, text, false, resolver);
                        }
                    }),
                    None => {
                        expressions.add(&holder.id, text, is_escaped(&line.text, &slot), resolver)
                    }
                }
            }
        }
        let mentions = resolver.notes.drain(..).map(|it| it.mention);
        (
            expressions,
            mentions
                .filter(|it| matches!(it, Mention::Reads(_)))
                .collect(),
        )
    }

    fn add(&mut self, owner: &Id, text: &str, is_escaped: bool, resolver: &mut Resolver<'_>) {
        if self.0.contains_key(&key(owner, text)) || text.trim().is_empty() || resolver.is_full() {
            return;
        }
        let (errors, faults) = (resolver.errors_pending(), resolver.faults());
        let is_meant = resolver.is_meant_as_expression(text);
        let typed = (is_meant || has_call_or_quote(text))
            .then(|| resolver.expression(text, 0, BareIds::No));
        let error = resolver.withdraw_errors(errors, faults);
        let Some(typed) = typed.flatten().filter(|_| is_meant) else {
            if !is_escaped {
                resolver.report(shown_as_written(text, error, resolver.place()));
            }
            return;
        };
        if typed.expr.nature() == Nature::Random {
            return resolver.refuse_luck_in_text();
        }
        self.0
            .insert(key(owner, text), (typed.expr, resolver.place()));
    }
}

/// `error` is why it is no expression, if it looks like one.
fn shown_as_written(text: &str, error: Option<Diagnostic>, place: FilePlace) -> Diagnostic {
    let message = format!("`{{{text}}}` is no expression of this game's, so it is shown as it is");
    let (place, help) = match error {
        Some(error) => (error.place.clone(), error.summary()),
        None => (
            place,
            "an expression here needs a call, or a variable that the game declares or sets".into(),
        ),
    };
    Diagnostic::warning("plain-braces", place, message).with_help(help)
}

/// Works out the braces in a text of the room or thing `owner`. One that fails is reported, and is
/// shown as it is written.
pub fn fill_text(world: &World, owner: &Id, text: &str) -> String {
    let engine = world.resource::<EventEngine>();
    let (mut filled, mut done) = (String::new(), 0);
    for slot in slots(text) {
        let Some((expr, place)) = engine
            .script()
            .texts
            .0
            .get(&key(owner, &text[slot.clone()]))
        else {
            continue;
        };
        filled.push_str(&text[done..slot.start - 1]);
        done = slot.end + 1;
        if is_escaped(text, &slot) {
            filled.push_str(&text[slot]);
            continue;
        }
        match expr.value(&mut ConditionContext::new(world)) {
            Ok(value) => _ = write!(filled, "{value}"),
            Err(cause) => {
                filled.push_str(&text[slot.start - 1..done]);
                engine.report(Diagnostic::warning(
                    "text-failed",
                    place.clone(),
                    without_backtrace(&cause),
                ));
            }
        }
        if filled.len() > MAX_TEXT_BYTES {
            return filled;
        }
    }
    filled + &text[done..]
}
