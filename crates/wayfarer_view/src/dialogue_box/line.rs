//! A line of dialogue, as far as the player has read it.

use std::{ops::Range, sync::Arc};

use wayfarer_core::Highlight;
use wayfarer_events::Prompt;

/// What is said, and by whom.
#[derive(PartialEq)]
pub(super) struct Speech {
    pub speaker: Option<String>,
    pub portrait: Option<String>,
    pub text: String,
    pub highlights: Vec<Highlight>,
}

pub(super) struct Line {
    pub speech: Arc<Speech>,
    /// The bytes of the text from the start of this page to the next blank line.
    pub rest: Range<usize>,
    /// How many of those fit this page, once it has been laid out.
    pub page: Option<usize>,
    /// How many of them have appeared.
    pub typed: usize,
    /// The letters that are due, less those that have appeared.
    pub due: f32,
}

impl Line {
    /// At its first page. `None` for a choice.
    pub fn of(prompt: &Prompt) -> Option<Self> {
        let Prompt::Line {
            speaker,
            text,
            highlights,
            portrait,
            ..
        } = prompt.clone()
        else {
            return None;
        };
        Some(Self::from_byte(
            Arc::new(Speech {
                speaker,
                portrait,
                text,
                highlights,
            }),
            0,
        ))
    }

    fn from_byte(speech: Arc<Speech>, from: usize) -> Self {
        let unread = speech.text[from..].trim_start();
        let paragraph = unread
            .split_inclusive('\n')
            .take_while(|line| !line.trim().is_empty());
        let length = unread[..paragraph.map(str::len).sum()].trim_end().len();
        let start = speech.text.len() - unread.len();
        Self {
            speech,
            rest: start..start + length,
            page: None,
            typed: 0,
            due: 0.0,
        }
    }

    /// Its last paragraph, as it stood when the player had read to the end.
    pub fn read_to_end(mut self) -> Self {
        while let Some(next) = self.next_page() {
            self = next;
        }
        self.typed = self.rest.len();
        self
    }

    pub fn next_page(&self) -> Option<Self> {
        let end = self.rest.start + self.page.unwrap_or(self.rest.len());
        Some(Self::from_byte(self.speech.clone(), end)).filter(|it| !it.rest.is_empty())
    }

    pub fn rest_text(&self) -> &str {
        &self.speech.text[self.rest.clone()]
    }

    pub fn page_is_typed(&self) -> bool {
        self.page == Some(self.typed)
    }
}
