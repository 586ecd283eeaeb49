mod drawing;
mod line;

use std::sync::Arc;

use bevy::{prelude::*, text::ComputedTextBlock};
use wayfarer_core::{Intent, Intents};
use wayfarer_events::{Dialogue, DialogueChanged, Prompt};
use wayfarer_game::CardScreen;

use crate::{
    Control, Controls, Focus, ViewSystems,
    controls::Press,
    menu::settings::Settings,
    screen::Showing,
    ui::{
        Look,
        list::{Cursor, Step},
    },
};
use drawing::PageText;
pub(crate) use drawing::{DialogueArea, numbered_rows};
use line::Line;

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
pub(crate) struct Reading {
    /// It stays up through a choice that follows it, as the question.
    line: Option<Line>,
    options: Arc<[String]>,
    cursor: Cursor,
}

impl Reading {
    /// The open choice, if it belongs to the screen, which then draws it.
    pub fn choice_on_screen(&self, showing: &Showing) -> Option<(Arc<[String]>, Cursor)> {
        (showing.options > 0 && showing.options == self.options.len())
            .then(|| (self.options.clone(), self.cursor))
    }
}

fn follow(
    mut changes: MessageReader<DialogueChanged>,
    dialogue: Res<Dialogue>,
    screen: Option<Res<CardScreen>>,
    mut reading: ResMut<Reading>,
    mut controls: ResMut<Controls>,
) {
    for DialogueChanged(prompt) in changes.read() {
        debug!("prompt: {prompt:?}");
        let Reading {
            line,
            options: earlier,
            cursor,
        } = std::mem::take(&mut *reading);
        match prompt {
            Some(Prompt::Choice(options)) => {
                let unseen = dialogue
                    .question()
                    .filter(|_| dialogue.is_question_unseen());
                reading.line = match unseen.and_then(Line::of) {
                    Some(question) => Some(question.read_to_end()),
                    None => line.filter(|line| earlier.is_empty() && line.typed == line.rest.len()),
                };
                reading.options = options.as_slice().into();
                // A page that is only shown again, as a journal's is, keeps its place.
                if screen.as_ref().is_some_and(|it| it.large_cards.is_empty())
                    && earlier == reading.options
                {
                    reading.cursor = cursor;
                }
            }
            prompt => reading.line = prompt.as_ref().and_then(Line::of),
        }
        controls.claim(Focus::Dialogue, prompt.is_some());
    }
}

/// Takes the page's end from the lines as they were really laid out, in any font and window.
fn type_out(
    text: Single<&ComputedTextBlock, With<PageText>>,
    mut reading: ResMut<Reading>,
    look: Look,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    let Some(line) = &mut reading.line else {
        return;
    };
    let first_unseen = text.buffer().get(look.dialogue_lines());
    let page = first_unseen.map_or(line.rest.len(), |row| row.text_range().start);
    let page = line.rest_text().floor_char_boundary(page);
    let was_typed = line.page_is_typed();
    line.page = Some(page);
    line.typed = line.typed.min(page);

    // `min` also turns the NaN of an endless speed in an empty frame into a number.
    let speed = look.theme.letters_per_second * settings.text_speed.factor();
    line.due = (line.due + speed * time.delta_secs()).min(page as f32);
    let letters = line.rest_text()[line.typed..page]
        .chars()
        .take(line.due as usize);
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
    screen: Option<Res<CardScreen>>,
) {
    let Reading {
        line,
        options,
        cursor,
    } = &mut *reading;
    if !options.is_empty() {
        let back = screen
            .filter(|it| it.hints.len() == options.len())
            .and_then(|it| it.back_option);
        let read = |press: &Press| match numbered(press)
            .or(back.filter(|_| press.control() == Some(Control::Menu)))
        {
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
        } else if let Some(next) = line.next_page() {
            *line = next;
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
