use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Activity, Catalogue, Highlight, Id, Intent, Intents, InterceptSystems, NarrateExt,
    NarrationKind, WayfarerSystems,
    internal::{MAX_TEXT_BYTES, SessionHooks},
};

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Catalogue>().define([
        ("dialogue.speaker", "{speaker}: {text}"),
        ("dialogue.choose", "Choose by number, from 1 to {count}."),
    ]);
    let mut hooks = app.world_mut().resource_mut::<SessionHooks>();
    hooks.choices = |world| world.resource::<Dialogue>().choices();
    hooks.is_answer = |world, intent| world.resource::<Dialogue>().is_answer(intent);
    app.init_resource::<Dialogue>()
        .register_type::<Dialogue>()
        .add_message::<DialogueChanged>()
        .add_systems(
            Update,
            (
                answer.in_set(InterceptSystems::Dialogue),
                show.in_set(WayfarerSystems::Events)
                    .after(crate::engine::tick),
            ),
        );
}

/// A line or a choice that waits for the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum Prompt {
    /// [`Intent::Confirm`] closes it.
    #[non_exhaustive]
    Line {
        /// Who says it.
        speaker: Option<String>,
        /// What is said. A blank line asks for a new page.
        text: String,
        /// The parts of `text` that stand out.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        highlights: Vec<Highlight>,
        /// The name of the speaker's picture.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        portrait: Option<String>,
    },
    /// [`Intent::Choose`] answers it, or a typed line with an option's number or text.
    Choice(Vec<String>),
}

impl Prompt {
    /// A line of dialogue.
    pub fn line(speaker: Option<&str>, text: impl Into<String>) -> Self {
        Self::Line {
            speaker: speaker.map(Into::into),
            text: text.into(),
            highlights: Vec::new(),
            portrait: None,
        }
    }
}

/// The prompts that wait for the player, shown one at a time. Any view can draw it.
#[derive(Resource, Debug, Default, Reflect)]
#[reflect(Resource)]
pub struct Dialogue {
    /// In order of ticket. An answered one stays until its owner closes it.
    entries: Vec<Entry>,
    showing: bool,
}

#[derive(Debug, Reflect)]
struct Entry {
    open: OpenPrompt,
    answer: Option<usize>,
    announced: bool,
    question: Option<Question>,
}

/// The line before a choice.
#[derive(Clone, Debug, Reflect)]
pub(crate) struct Question {
    line: Prompt,
    /// The player has not seen it since a load, so it is told again.
    is_unseen: bool,
}

impl Question {
    pub fn new(line: Option<Prompt>, is_unseen: bool) -> Option<Self> {
        line.map(|line| Self { line, is_unseen })
    }
}

/// Written when another prompt is shown, or, with `None`, when the last one has closed.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct DialogueChanged(pub Option<Prompt>);

impl Dialogue {
    /// The prompt that the player is being shown.
    pub fn current(&self) -> Option<&Prompt> {
        self.open_entry().map(|entry| &entry.open.prompt)
    }

    /// Fails if this much more text would be too much to keep waiting for the player.
    pub(crate) fn check_room(&self, bytes: usize) -> Result<(), &'static str> {
        let length = |entry: &Entry| match &entry.open.prompt {
            Prompt::Line { speaker, text, .. } => {
                speaker.as_ref().map_or(0, String::len) + text.len()
            }
            Prompt::Choice(options) => options.iter().map(String::len).sum(),
        };
        match self.entries.iter().map(length).sum::<usize>() + bytes <= MAX_TEXT_BYTES {
            true => Ok(()),
            false => Err("over 64 MiB of dialogue would be waiting for the player"),
        }
    }

    /// The options of the open choice, or none.
    pub fn choices(&self) -> &[String] {
        match self.current() {
            Some(Prompt::Choice(options)) => options,
            _ => &[],
        }
    }

    /// What the event of the open choice last said, to show above the options. After a load or an
    /// undo, it is narrated again as the choice is shown.
    pub fn question(&self) -> Option<&Prompt> {
        self.open_entry()?.question.as_ref().map(|it| &it.line)
    }

    /// Whether the player has not seen the [`question`](Self::question), since the choice was restored.
    pub fn is_question_unseen(&self) -> bool {
        let question = self.open_entry().and_then(|it| it.question.as_ref());
        question.is_some_and(|it| it.is_unseen)
    }

    /// Whether `intent` picks an option of the open choice.
    fn is_answer(&self, intent: &Intent) -> bool {
        chosen(self.choices(), intent).is_some()
    }

    /// Answers the open prompt, which is a line.
    pub(crate) fn close_line(&mut self) {
        if let Some(entry) = self.open_entry_mut() {
            entry.answer = Some(0);
        }
    }

    fn open_entry(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.answer.is_none())
    }

    fn open_entry_mut(&mut self) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.answer.is_none())
    }
}

/// A prompt in the [`Dialogue`]'s queue. The action that opened it keeps this in its state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
pub struct OpenPrompt {
    ticket: u64,
    prompt: Prompt,
    /// The language that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    language: Option<Id>,
}

impl OpenPrompt {
    /// Shows `prompt` once those before it have closed.
    pub fn open(world: &mut World, prompt: Prompt) -> Self {
        Self::open_after(world, prompt, None)
    }

    /// As [`open`](Self::open), for a choice that answers `question`.
    pub(crate) fn open_after(
        world: &mut World,
        prompt: Prompt,
        question: Option<Question>,
    ) -> Self {
        let last = world.resource::<Dialogue>().entries.last();
        let open = Self {
            ticket: last.map_or(0, |last| last.open.ticket.wrapping_add(1)),
            prompt,
            language: language(world).cloned(),
        };
        open.reopen_after(world, question);
        show(world);
        open
    }

    /// Puts it back in its place in the queue. Call this in [`Action::resume`](crate::Action::resume).
    pub fn reopen(&self, world: &mut World) {
        self.reopen_after(world, None);
    }

    /// As [`reopen`](Self::reopen), for a choice that answers `question`.
    pub(crate) fn reopen_after(&self, world: &mut World, question: Option<Question>) {
        let entries = &mut world.resource_mut::<Dialogue>().entries;
        let place = entries.partition_point(|entry| entry.open.ticket < self.ticket);
        entries.insert(
            place,
            Entry {
                open: self.clone(),
                answer: None,
                announced: false,
                question,
            },
        );
    }

    /// The option that the player chose, or 0 once a line is confirmed.
    pub fn answer(&self, world: &World) -> Option<usize> {
        let entries = &world.resource::<Dialogue>().entries;
        let place = entries.binary_search_by_key(&self.ticket, |entry| entry.open.ticket);
        entries[place.ok()?].answer
    }

    pub(crate) fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    /// Whether the player now reads another language, so that it should be
    /// [reworded](Self::reword).
    pub fn is_in_other_language(&self, world: &World) -> bool {
        self.language.as_ref() != language(world)
    }

    /// Shows `prompt` in its place.
    pub fn reword(&mut self, world: &mut World, prompt: Prompt) {
        let mut entries = world.resource::<Dialogue>().entries.iter();
        let question = entries.find(|entry| entry.open == *self).and_then(|entry| {
            let Question { line, is_unseen } = entry.question.clone()?;
            Question::new(Some(line), is_unseen && !entry.announced)
        });
        self.close(world);
        (self.prompt, self.language) = (prompt, language(world).cloned());
        self.reopen_after(world, question);
    }

    /// Takes it out of the queue. Call this in [`Action::cleanup`](crate::Action::cleanup).
    pub fn close(&self, world: &mut World) {
        world
            .resource_mut::<Dialogue>()
            .entries
            .retain(|entry| entry.open != *self);
    }
}

fn language(world: &World) -> Option<&Id> {
    world.resource::<Catalogue>().languages().current()
}

fn answer(mut intents: ResMut<Intents>, mut dialogue: ResMut<Dialogue>, mut commands: Commands) {
    let (Some(intent), Some(prompt)) = (intents.current(), dialogue.current()) else {
        return;
    };
    let answer = match (prompt, intent) {
        (Prompt::Line { .. }, Intent::Confirm) => Some(0),
        // A key that is let go during a choice must not stay held after it.
        (Prompt::Line { .. }, _) | (_, Intent::Steer(_) | Intent::Run(_) | Intent::Skip) => return,
        (Prompt::Choice(options), intent) => {
            let (count, chosen) = (options.len(), chosen(options, intent));
            if chosen.is_none() && *intent != Intent::Confirm {
                commands.queue(move |world: &mut World| {
                    world.narrate_key(
                        NarrationKind::Notice,
                        "dialogue.choose",
                        &[("count", &count)],
                    );
                });
            }
            chosen
        }
    };
    intents.take();
    if let Some(entry) = dialogue.open_entry_mut() {
        entry.answer = answer;
    }
}

fn chosen(options: &[String], intent: &Intent) -> Option<usize> {
    let index = match intent {
        Intent::Choose(index) => *index,
        Intent::Line(line) => match line.trim().trim_end_matches(['.', ')']).parse::<usize>() {
            Ok(number) => number.checked_sub(1)?,
            Err(_) => options
                .iter()
                .position(|option| Id::new(option) == Id::new(line))?,
        },
        _ => return None,
    };
    (index < options.len()).then_some(index)
}

/// After a load, makes the game busy if a prompt is open. The parser asks before `show` next runs.
pub(crate) fn mark_restored(world: &mut World) {
    let mut dialogue = world.resource_mut::<Dialogue>();
    let is_open = dialogue.current().is_some();
    dialogue.showing |= is_open;
    world.resource_mut::<Activity>().set("dialogue", is_open);
}

/// Announces the current prompt. Closing one does not call this, or cancelling several events
/// would flash up each one's prompt in turn.
pub(crate) fn show(world: &mut World) {
    let mut resource = world.resource_mut::<Dialogue>();
    let dialogue = resource.bypass_change_detection();
    let showing = dialogue.showing;
    let (question, prompt) = match dialogue.open_entry_mut() {
        Some(entry) if !entry.announced => {
            entry.announced = true;
            (
                entry
                    .question
                    .clone()
                    .filter(|it| it.is_unseen)
                    .map(|it| it.line),
                Some(entry.open.prompt.clone()),
            )
        }
        None if showing => (None, None),
        _ => return,
    };
    resource.showing = prompt.is_some();
    world
        .resource_mut::<Activity>()
        .set("dialogue", prompt.is_some());
    match question.as_ref().or(prompt.as_ref()) {
        Some(Prompt::Line {
            speaker: None,
            text,
            ..
        }) => world.narrate(NarrationKind::Dialogue, text),
        Some(Prompt::Line {
            speaker: Some(speaker),
            text,
            ..
        }) => {
            world.narrate_key(
                NarrationKind::Dialogue,
                "dialogue.speaker",
                &[("speaker", speaker), ("text", text)],
            );
        }
        _ => {}
    }
    world.write_message(DialogueChanged(prompt));
}
