mod drawing;
mod own_lines;

use std::collections::VecDeque;

use bevy::prelude::*;
use wayfarer_core::{
    Highlight, Intent, Intents, LoadStatus, Narration, NarrationKind, WayfarerSystems,
    save::Restored,
};
use wayfarer_events::{DialogueChanged, Prompt};
use wayfarer_game::SessionOutcome;

use crate::{
    Control, Controls, Focus, ViewSystems,
    controls::Press,
    dialogue_box::Chosen,
    facts::Facts,
    ui::{
        Look,
        editor::{Edit, Editor},
        scroller::{Scroll, Scroller},
    },
};
use drawing::Scrollback;

/// How many paragraphs the player can scroll back through.
const KEPT_PARAGRAPHS: usize = 400;

/// A status line, the story so far and a line to type on.
///
/// It fills the window in a room without a map. [`Control::Console`] lays it over a map.
#[derive(Debug, Default)]
pub struct TextViewPlugin;

impl Plugin for TextViewPlugin {
    fn build(&self, app: &mut App) {
        use drawing::{draw, draw_input, draw_status, draw_story, make_room};

        crate::init(app);
        app.init_resource::<Transcript>()
            .init_resource::<Editor>()
            .init_resource::<Console>()
            .add_observer(|_: On<Restored>, mut story: ResMut<Transcript>| story.spoken = None)
            .add_systems(
                Update,
                (
                    (edit, scroll, toggle).chain().in_set(ViewSystems::Respond),
                    await_reply
                        .in_set(WayfarerSystems::Input)
                        .after(ViewSystems::Respond),
                    claim.in_set(ViewSystems::Follow),
                    (record, draw, draw_status, draw_story, draw_input, make_room)
                        .chain()
                        .in_set(ViewSystems::Draw),
                ),
            );
    }
}

/// Whether the player has asked for the text view over a map.
#[derive(Resource, Default)]
pub(crate) struct Console(bool);

#[derive(Resource, Default)]
struct Transcript {
    paragraphs: VecDeque<Paragraph>,
    /// How many there have ever been.
    written: usize,
    /// How many there had been when the player last did something. Reading goes on from there.
    reply_start: usize,
    /// The line in the dialogue box. It joins the rest once it has been read there.
    spoken: Option<String>,
}

struct Paragraph {
    /// `None` for the player's own words.
    kind: Option<NarrationKind>,
    text: String,
    highlights: Vec<Highlight>,
}

impl Transcript {
    fn push(&mut self, kind: Option<NarrationKind>, text: String) -> &mut Paragraph {
        if self.paragraphs.len() == KEPT_PARAGRAPHS {
            self.paragraphs.pop_front();
        }
        self.written += 1;
        self.paragraphs.push_back_mut(Paragraph {
            kind,
            text,
            highlights: Vec::new(),
        })
    }

    fn close_spoken(&mut self) {
        if let Some(text) = self.spoken.take() {
            self.push(Some(NarrationKind::Dialogue), text);
        }
    }
}

fn edit(
    mut controls: ResMut<Controls>,
    mut editor: ResMut<Editor>,
    mut story: Option<Single<&mut Scroller, With<Scrollback>>>,
    (mut intents, mut echoes): (ResMut<Intents>, MessageWriter<Chosen>),
    facts: Res<Facts>,
    look: Look,
    mut commands: Commands,
) {
    while let Some(edit) = controls.take_with(Focus::Text, |press| match press {
        Press::Key(stroke) => editor.apply(stroke),
        #[cfg(target_family = "wasm")]
        Press::Line(line) => Some(Edit::Submitted(line.clone())),
        Press::Control(Control::Confirm) => Some(Edit::Submitted(String::new())),
        _ => None,
    }) {
        match edit {
            Edit::Changed => controls.offer_next(),
            Edit::Submitted(line) if line.is_empty() => read_on(&mut story, &mut intents),
            Edit::Submitted(line) => {
                echoes.write(Chosen(line.clone()));
                match own_lines::answer(&line, &facts, &look) {
                    Some(answer) => commands.queue(answer),
                    None => intents.send(Intent::Line(line)),
                }
            }
        }
    }
    // A gamepad cannot type, but it can walk.
    let direction = controls.take_with(Focus::Text, |press| match press {
        Press::Control(Control::Up) => Some("north"),
        Press::Control(Control::Down) => Some("south"),
        Press::Control(Control::Left) => Some("west"),
        Press::Control(Control::Right) => Some("east"),
        _ => None,
    });
    if let Some(direction) = direction {
        intents.send(Intent::Go(direction.into()));
    }
}

/// Turns the page of a long reply. After that it closes a line of dialogue that no box shows.
fn read_on(story: &mut Option<Single<&mut Scroller, With<Scrollback>>>, intents: &mut Intents) {
    match story {
        Some(story) if story.has_more_below() => _ = story.scroll(Scroll::Pages(-1.0)),
        _ => intents.send(Intent::Confirm),
    }
}

fn await_reply(intents: Res<Intents>, mut story: ResMut<Transcript>) {
    if intents.is_waiting() {
        story.reply_start = story.written;
    }
}

fn scroll(mut controls: ResMut<Controls>, mut story: Single<&mut Scroller, With<Scrollback>>) {
    // The wheel is left to a dialogue's list of choices.
    let by_key = |press: &Press| Scroll::read(press).filter(|it| matches!(it, Scroll::Pages(_)));
    let in_dialogue = controls.take_with(Focus::Dialogue, by_key);
    let in_text = controls.take_with(Focus::Text, |press| match press {
        Press::Click(..) => story.has_more_below().then_some(Scroll::Pages(-1.0)),
        _ => Scroll::read(press),
    });
    if let Some(scroll) = in_dialogue.or(in_text) {
        story.scroll(scroll);
    }
}

fn toggle(mut controls: ResMut<Controls>, mut console: ResMut<Console>, facts: Res<Facts>) {
    let parts = [Focus::Map, Focus::Fight, Focus::Text, Focus::Dialogue];
    if !facts.on_map {
        console.0 = false;
    } else if controls.take_control(&parts, Control::Console)
        || controls.take_control(&[Focus::Text], Control::Menu)
    {
        console.0 = !console.0;
    }
}

fn claim(
    mut controls: ResMut<Controls>,
    console: Res<Console>,
    status: Res<LoadStatus>,
    facts: Res<Facts>,
) {
    let open = status.is_ready() && (console.0 || !facts.on_map);
    controls.claim(Focus::Text, open);
}

fn record(
    mut narration: MessageReader<Narration>,
    mut prompts: MessageReader<DialogueChanged>,
    mut chosen: MessageReader<Chosen>,
    mut outcomes: MessageReader<SessionOutcome>,
    controls: Res<Controls>,
    mut story: ResMut<Transcript>,
) {
    let prompt = prompts.read().last();
    // A line stays in the box through a choice that follows it at once.
    let is_question = matches!(prompt, Some(DialogueChanged(Some(Prompt::Choice(_)))));
    if prompt.is_some() && !(is_question && narration.is_empty()) {
        story.close_spoken();
    }
    for Chosen(option) in chosen.read() {
        story.close_spoken();
        story.reply_start = story.written;
        story.push(None, option.clone());
    }
    if outcomes.read().any(|it| it.intent == Intent::Restart) {
        story.paragraphs.clear();
    }
    for Narration {
        text,
        kind,
        highlights,
        ..
    } in narration.read()
    {
        if *kind == NarrationKind::Dialogue && controls.is_open(Focus::Dialogue) {
            story.close_spoken();
            story.spoken = Some(text.clone());
        } else {
            story
                .push(Some(*kind), text.clone())
                .highlights
                .clone_from(highlights);
        }
    }
    if let Some(DialogueChanged(Some(Prompt::Choice(options)))) = prompt
        && !controls.is_open(Focus::Dialogue)
    {
        for (option, number) in options.iter().zip(1..) {
            story.push(Some(NarrationKind::Dialogue), format!("{number}. {option}"));
        }
    }
}
