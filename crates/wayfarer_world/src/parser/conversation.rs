//! What the parser remembers between frames: queued lines, an open question, and `it`.

use std::{collections::VecDeque, mem};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Activity, ControlLock, Id, Intent, Intents, NarrationKind};

use super::{
    Class, Deferred, PlayerCommand, Scope, Vocabulary,
    nouns::{Ambiguity, understand, understand_with_phrases},
    pronouns::{self, Mention},
    scripts::has_phrase_for,
    slots::{Shortfall, shortfall},
    splitting::first_command,
    typed::Typed,
    words::{COMMA, STOP, as_direction, as_thing, direction_word},
};
use crate::{
    progress::is_default,
    rules, verbs,
    wording::{Refusal, door_name, list, notify, the},
};

/// The longest line that is read, in characters.
pub(super) const LONGEST_LINE: usize = 1000;
const WORKER: &str = "parser";

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conversation {
    /// This frame's command.
    #[serde(skip_serializing_if = "is_default")]
    pub current: Option<PlayerCommand>,
    /// The command that a script has taken.
    #[serde(skip_serializing_if = "is_default")]
    pub held: Option<PlayerCommand>,
    /// What is left of a command, when a script has taken one of the things that it names.
    #[serde(skip_serializing_if = "is_default")]
    pub rest: Option<PlayerCommand>,
    /// The later commands of the line that is being carried out.
    #[serde(skip_serializing_if = "is_default")]
    pub line: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    later_lines: VecDeque<Vec<Id>>,
    #[serde(skip_serializing_if = "is_default")]
    pub question: Option<Question>,
    /// What was named last.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) it: Mention,
    /// What was named before that and is still the meaning of a pronoun, the latest first.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) earlier: Vec<Mention>,
    /// What the pile that was named last was put in, which tells it from others of its stack.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) pile_holder: Option<Id>,
    /// For `again`.
    #[serde(skip_serializing_if = "is_default")]
    last: Vec<Id>,
    /// For `{words}`.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) typed: Typed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Question {
    /// Whether to buy this room's hint. Nothing but an answer will do.
    Hint(Id),
    /// Which noun should follow these words. A command will do as well.
    What(Vec<Id>),
    /// Which of the options belongs between two runs of words. A command will do as well.
    Which {
        before: Vec<Id>,
        options: Vec<Id>,
        after: Vec<Id>,
        many: bool,
        /// The rest of the line, which goes on only after an answer.
        line: Vec<Id>,
    },
}

impl Conversation {
    pub fn has_queued(&self) -> bool {
        self.rest.is_some() || !self.line.is_empty() || !self.later_lines.is_empty()
    }

    pub fn forget_mentions(&mut self) {
        self.it.clear();
        self.earlier.clear();
        self.pile_holder = None;
        self.last.clear();
        if self.question.is_none() && !self.has_queued() {
            self.typed = default();
        }
    }

    pub fn restore(&self, world: &mut World) {
        if world.resource::<Self>() != self {
            *world.resource_mut::<Self>() = self.clone();
        }
        mark_activity(world);
    }
}

fn conversation(world: &mut World) -> &mut Conversation {
    world.resource_mut::<Conversation>().into_inner()
}

pub(crate) fn mark_activity(world: &mut World) {
    let busy = world.resource::<Conversation>().has_queued() || Deferred::is_due(world);
    world.resource_mut::<Activity>().set(WORKER, busy);
}

pub(crate) fn others_are_busy(world: &World) -> bool {
    let mut busy = world.resource::<Activity>().busy().iter();
    busy.any(|&who| who != WORKER)
}

/// Forgets the later commands of the line that is being carried out.
pub fn drop_rest_of_line(world: &mut World) {
    conversation(world).line.clear();
    Deferred::set(world, "");
}

fn refuse(world: &mut World, key: &'static str) {
    Refusal::new(world, key, &[]).tell_as(world, NarrationKind::Notice);
}

pub(super) fn listen(world: &mut World) {
    let was_idle = !world.resource::<Conversation>().has_queued();
    accept_intent(world);
    let state = world.resource::<Conversation>();
    if state.has_queued() && state.held.is_none() && (was_idle || !others_are_busy(world)) {
        advance(world);
    }
    mark_activity(world);
}

fn accept_intent(world: &mut World) {
    let read = match world.resource::<Intents>().current() {
        Some(Intent::Line(line)) if line.chars().nth(LONGEST_LINE).is_some() => None,
        Some(Intent::Line(line)) => {
            let words = world.resource::<Vocabulary>().read_line(line);
            Some((words, line.to_string()))
        }
        Some(Intent::Go(direction)) => Some((vec![direction_word(direction)], String::new())),
        _ => return,
    };
    world.resource_mut::<Intents>().take();
    match read {
        _ if is_locked(world) => refuse(world, "parser.locked"),
        Some((words, text)) => {
            let state = conversation(world);
            state.later_lines.push_back(words);
            state.typed.later_lines.push_back(text);
        }
        None => refuse(world, "parser.too_long"),
    }
}

fn is_locked(world: &World) -> bool {
    world.resource::<ControlLock>().is_locked() || rules::player_room(world).is_none()
}

/// Deals with the next queued command.
fn advance(world: &mut World) {
    let (is_locked, is_over) = (is_locked(world), rules::outcome(world).is_some());
    if is_locked || is_over {
        conversation(world).line.clear();
        // The part that was carried out still has its turn to come.
        if conversation(world).rest.take().is_some() {
            rules::end_turn(world);
        }
    }
    let state = conversation(world);
    if is_locked {
        state.later_lines.clear();
        state.typed.later_lines.clear();
        return refuse(world, "parser.locked");
    }
    if let Some(rest) = state.rest.take() {
        state.current = Some(rest);
        return;
    }
    if state.line.is_empty() {
        let Some(line) = state.later_lines.pop_front() else {
            return;
        };
        state.line = line;
        let is_answer = matches!(state.question, Some(Question::Which { .. }));
        state.typed.next_line(is_answer);
    }
    let question = state.question.take().filter(|_| !is_over);
    let mut words = mem::take(&mut state.line);
    let length = first_command(&Scope::new(world), &words, &|_| false);
    conversation(world).line = words.drain(length..).skip(1).collect();
    let mut typed = mem::take(&mut conversation(world).typed);
    let text = typed.take_command(world.resource(), &words);
    let is_again = world.resource::<Vocabulary>().is_only(Class::Again, &words);
    let lacked_noun = matches!(question, Some(Question::What(_)));
    let command = answer(world, question, words.clone());
    if command.as_ref() == Some(&words) && !is_again {
        typed.command = text;
    } else if lacked_noun && !is_again {
        typed.command = format!("{} {text}", typed.command);
    }
    conversation(world).typed = typed;
    if let Some(words) = command {
        interpret(world, words);
    }
}

/// The command that `words` amount to after `question`, unless they only answer it.
fn answer(world: &mut World, question: Option<Question>, words: Vec<Id>) -> Option<Vec<Id>> {
    let scope = Scope::new(world);
    let vocabulary = scope.vocabulary;
    match question {
        Some(Question::Hint(room)) => {
            let is_yes = vocabulary.is_only(Class::Yes, &words);
            if is_yes || vocabulary.is_only(Class::No, &words) {
                verbs::answer_hint(world, &room, is_yes);
            } else {
                let state = conversation(world);
                (state.question, state.line) = (Some(Question::Hint(room)), Vec::new());
                refuse(world, "parser.yes_or_no");
            }
            None
        }
        Some(Question::What(before)) if !words.is_empty() => {
            let whole = [&before[..], &words].concat();
            let is_own_command = || has_phrase_for(&scope, &vocabulary.without_articles(&words));
            let is_whole = |command: PlayerCommand| match shortfall(scope.world, &command) {
                _ if command.verb.is_some() && !command.has_unknown_noun() => true,
                Some(Shortfall::Declined | Shortfall::Unfinished(_)) => !is_own_command(),
                Some(Shortfall::NoThing(_) | Shortfall::NoNumber(_)) => false,
                None => !command.has_unknown_noun(),
            };
            let completes =
                !vocabulary.is_command(&words) && understand(&scope, &whole).map_or(true, is_whole);
            Some(if completes { whole } else { words })
        }
        Some(Question::Which {
            before,
            options,
            after,
            many,
            mut line,
        }) => {
            let chosen = match choose(&scope, &options, &words)[..] {
                _ if many && vocabulary.is_only(Class::All, &words) => {
                    let each: Vec<_> = options.chunks(1).collect();
                    each.join(&Id::from(COMMA))
                }
                [] => {
                    Deferred::set(world, "");
                    return Some(words);
                }
                [option] => vec![option.clone()],
                _ => words,
            };
            let state = conversation(world);
            if !line.is_empty() && !state.line.is_empty() {
                line.push(STOP.into());
            }
            state.line.splice(..0, line);
            Some([before, chosen, after].concat())
        }
        _ => Some(words),
    }
}

/// The options that an answer can mean.
fn choose<'a>(scope: &Scope<'_>, options: &'a [Id], answer: &[Id]) -> Vec<&'a Id> {
    let vocabulary = scope.vocabulary;
    let answer = &vocabulary.without_articles(answer)[..];
    let thing = |option: &Id| rules::thing(scope.world, as_thing(option)?);
    let best = |words| scope.best(options.iter().filter_map(thing), words);
    let mut things = best(answer);
    // A number in words gives way to a name, such as "lever two".
    if let Some(number) = vocabulary.number(answer)
        && (things.is_empty() || answer[0].parse::<u32>().is_ok())
        && let Some(option) = options.get(number as usize - 1)
    {
        return vec![option];
    }
    // "The iron one".
    let (name, last) = answer.split_at(answer.len().saturating_sub(1));
    if things.is_empty() && vocabulary.number(last) == Some(1) {
        things = best(name);
    }
    let way: Vec<_> = answer
        .iter()
        .filter(|it| !vocabulary.is(Class::Door, it))
        .cloned()
        .collect();
    // A direction key is a wish to walk, never an answer.
    let direction = vocabulary
        .direction(&way)
        .filter(|_| as_direction(&way[0]).is_none());
    let is_meant = |option: &&Id| match as_direction(option) {
        Some(option) => direction.as_deref() == Some(option),
        None => thing(option).is_some_and(|thing| things.contains(&thing)),
    };
    options.iter().filter(is_meant).collect()
}

fn interpret(world: &mut World, mut words: Vec<Id>) {
    if words.is_empty() {
        return notify(world, "parser.empty", &[]);
    }
    if world.resource::<Vocabulary>().is_only(Class::Again, &words) {
        words.clone_from(&world.resource::<Conversation>().last);
        if words.is_empty() {
            return refuse(world, "parser.nothing_to_repeat");
        }
    }
    let scope = Scope::new(world);
    let mut exact = words.clone();
    match understand_with_phrases(&scope, &mut exact) {
        Ok(command) if rules::outcome(world).is_none() => {
            let mut mentions = pronouns::remembered(&scope, &command);
            let pile_holder = pronouns::pile_holder(&scope, &command);
            let state = conversation(world);
            state.pile_holder = pile_holder;
            (state.it, state.earlier) = (mentions.remove(0), mentions);
            (state.last, state.current) = (words, Some(command));
        }
        Ok(command) if verbs::works_after_the_end(world, &command) => {
            verbs::apply_rule(world, &command)
        }
        Err(ambiguity) if rules::outcome(world).is_none() => ask_which(world, exact, ambiguity),
        _ => refuse(world, "parser.game_over"),
    }
}

fn ask_which(
    world: &mut World,
    words: Vec<Id>,
    Ambiguity {
        span,
        options,
        many,
    }: Ambiguity,
) {
    let names = options
        .iter()
        .filter_map(|option| match as_direction(option) {
            Some(direction) => Some(door_name(world, &direction.into())),
            None => Some(the(world, rules::thing(world, as_thing(option)?)?)),
        });
    let names = list(world, "list.or", names).unwrap_or_default();
    notify(world, "parser.which", &[("options", &names)]);
    let state = conversation(world);
    state.question = Some(Question::Which {
        before: words[..span.start].to_vec(),
        after: words[span.end..].to_vec(),
        line: mem::take(&mut state.line),
        options,
        many,
    });
}
