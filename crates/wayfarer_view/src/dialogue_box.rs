mod drawing;

use std::sync::Arc;

use bevy::{prelude::*, text::ComputedTextBlock};
use wayfarer_core::{Intent, Intents};
use wayfarer_events::{Dialogue, DialogueChanged, Prompt};

use crate::{
    Controls, Focus, ViewSystems,
    controls::Press,
    ui::{
        Look,
        list::{Cursor, Step},
    },
};
pub(crate) use drawing::DialogueArea;
use drawing::PageText;

/// Shows the open line of dialogue, letter by letter and page by page, and the open choice.
#[derive(Debug, Default)]
pub struct DialogueBoxPlugin;

impl Plugin for DialogueBoxPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<Reading>().add_systems(
            Update,
            (
                (type_out, respond).chain().in_set(ViewSystems::Respond),
                follow.in_set(ViewSystems::Follow),
                (drawing::draw, drawing::reveal)
                    .chain()
                    .in_set(ViewSystems::Draw),
            ),
        );
    }
}

/// Written when the player picks an option or types a line, with its text.
#[derive(Message)]
pub(crate) struct Chosen(pub String);

/// How far the player has read. It is the view's own: a loaded game starts its line again.
#[derive(Resource, Default)]
struct Reading {
    /// It stays up through a choice that follows it, as the question.
    line: Option<Line>,
    options: Arc<[String]>,
    cursor: Cursor,
}

struct Line {
    speaker: Option<Arc<str>>,
    /// From the start of this page to the next blank line.
    rest: Arc<str>,
    /// What follows that.
    later: Box<str>,
    /// The bytes of `rest` that fit this page, once it has been laid out.
    page: Option<usize>,
    /// The bytes of `rest` that have appeared.
    typed: usize,
    /// The letters that are due, less those that have appeared.
    due: f32,
}

impl Line {
    fn new(speaker: Option<Arc<str>>, text: &str) -> Self {
        let text = text.trim();
        let lines = text.split_inclusive('\n');
        let paragraph = lines.take_while(|line| !line.trim().is_empty());
        let (rest, later) = text.split_at(paragraph.map(str::len).sum());
        Self {
            speaker,
            rest: rest.trim_end().into(),
            later: later.into(),
            page: None,
            typed: 0,
            due: 0.0,
        }
    }

    /// The last paragraph of `text`, as it stood when the player had read to the end.
    fn question(speaker: Option<Arc<str>>, text: &str) -> Self {
        let mut line = Self::new(speaker, text);
        while !line.later.is_empty() {
            line = Self::new(line.speaker.take(), &line.later);
        }
        line.typed = line.rest.len();
        line
    }

    /// All that follows this page.
    fn unread(&self) -> String {
        let page = self.page.unwrap_or(self.rest.len());
        format!("{}\n{}", &self.rest[page..], self.later)
    }

    fn page_is_typed(&self) -> bool {
        self.page == Some(self.typed)
    }
}

fn follow(
    mut changes: MessageReader<DialogueChanged>,
    dialogue: Res<Dialogue>,
    mut reading: ResMut<Reading>,
    mut controls: ResMut<Controls>,
) {
    for DialogueChanged(prompt) in changes.read() {
        debug!("prompt: {prompt:?}");
        let question = reading.line.take().filter(|_| reading.options.is_empty());
        *reading = default();
        match prompt {
            Some(Prompt::Line { speaker, text, .. }) => {
                reading.line = Some(Line::new(speaker.as_deref().map(Arc::from), text));
            }
            Some(Prompt::Choice(options)) => {
                reading.line = match dialogue.restored_question() {
                    Some(Prompt::Line { speaker, text, .. }) => {
                        Some(Line::question(speaker.as_deref().map(Arc::from), text))
                    }
                    _ => question.filter(|line| line.typed == line.rest.len()),
                };
                reading.options = options.as_slice().into();
            }
            _ => {}
        }
        controls.claim(Focus::Dialogue, prompt.is_some());
    }
}

/// Takes the page's end from the lines as they were really laid out, in any font and window.
fn type_out(
    text: Single<&ComputedTextBlock, With<PageText>>,
    mut reading: ResMut<Reading>,
    look: Look,
    time: Res<Time<Real>>,
) {
    let Some(line) = &mut reading.line else {
        return;
    };
    let first_unseen = text.buffer().get(look.dialogue_lines());
    let page = first_unseen.map_or(line.rest.len(), |row| row.text_range().start);
    let page = line.rest.floor_char_boundary(page);
    let was_typed = line.page_is_typed();
    line.page = Some(page);
    line.typed = line.typed.min(page);

    // `min` also turns the NaN of an endless speed in an empty frame into a number.
    line.due = (line.due + look.theme.letters_per_second * time.delta_secs()).min(page as f32);
    let letters = line.rest[line.typed..page].chars().take(line.due as usize);
    line.typed += letters.map(char::len_utf8).sum::<usize>();
    line.due = line.due.fract();
    if line.page_is_typed() && !was_typed {
        debug!("page typed");
    }
}

fn respond(
    mut controls: ResMut<Controls>,
    mut reading: ResMut<Reading>,
    mut intents: ResMut<Intents>,
    mut chosen: MessageWriter<Chosen>,
) {
    let Reading {
        line,
        options,
        cursor,
    } = &mut *reading;
    if !options.is_empty() {
        let read = |press: &Press| match numbered(press) {
            Some(index) => (index < options.len()).then_some(Step::Chose(index)),
            None => cursor.respond(press, options.len()),
        };
        if let Some(Step::Chose(index)) = controls.take_with(Focus::Dialogue, read) {
            intents.send(Intent::Choose(index));
            chosen.write(Chosen(options[index].clone()));
        }
    } else if let Some(line) = line
        && controls
            .take_with(Focus::Dialogue, |press| press.confirms().then_some(()))
            .is_some()
    {
        let page = line.page.unwrap_or(line.rest.len());
        if line.typed < page {
            line.typed = page;
        } else if page < line.rest.len() || !line.later.is_empty() {
            *line = Line::new(line.speaker.take(), &line.unread());
        } else {
            intents.send(Intent::Confirm);
        }
    }
}

/// The option that a digit key stands for.
fn numbered(press: &Press) -> Option<usize> {
    match press {
        Press::Key(stroke) if !stroke.repeat && stroke.control.is_none() => {
            stroke.text.as_ref()?.parse::<usize>().ok()?.checked_sub(1)
        }
        _ => None,
    }
}
