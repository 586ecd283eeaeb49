//! The line that the player is typing, and the lines before it.

use bevy::{input::keyboard::Key, prelude::*};

use crate::controls::Keystroke;

/// In bytes. It keeps the input line from filling the window.
const LONGEST_LINE: usize = 400;
const HISTORY: usize = 200;

#[derive(Resource, Debug, Default)]
pub(crate) struct Editor {
    line: String,
    /// A byte offset in `line`.
    caret: usize,
    history: Vec<String>,
    /// Which line of `history` is shown, and what was being typed before.
    recalled: Option<(usize, String)>,
}

pub(crate) enum Edit {
    Changed,
    Submitted(String),
}

impl Editor {
    pub fn line(&self) -> &str {
        &self.line
    }

    /// The text before the caret and after it.
    pub fn halves(&self) -> (&str, &str) {
        self.line.split_at(self.caret)
    }

    /// Whether nothing has been typed yet.
    pub fn is_unused(&self) -> bool {
        self.line.is_empty() && self.history.is_empty()
    }

    /// Carries out `stroke`, if it means anything to a line of text.
    pub fn apply(&mut self, stroke: &Keystroke) -> Option<Edit> {
        let (before, after) = (self.before(stroke.chord), self.after(stroke.chord));
        match (&stroke.key, &stroke.text) {
            (_, Some(text)) => self.insert(text),
            (Key::Enter, _) if !stroke.repeat => return Some(Edit::Submitted(self.submit())),
            (Key::Backspace, _) => self.delete(before, self.caret),
            (Key::Delete, _) => self.delete(self.caret, after),
            (Key::ArrowLeft, _) => self.caret = before,
            (Key::ArrowRight, _) => self.caret = after,
            (Key::Home, _) => self.caret = 0,
            (Key::End, _) => self.caret = self.line.len(),
            (Key::ArrowUp, _) => self.recall_earlier(),
            (Key::ArrowDown, _) => self.recall_later(),
            (Key::Character(letter), _) if stroke.chord => match letter.as_str() {
                "a" => self.caret = 0,
                "e" => self.caret = self.line.len(),
                "u" => self.delete(0, self.caret),
                "k" => self.delete(self.caret, self.line.len()),
                "w" => self.delete(before, self.caret),
                _ => return None,
            },
            _ => return None,
        }
        Some(Edit::Changed)
    }

    /// Where the letter or word before the caret starts.
    fn before(&self, word: bool) -> usize {
        let (head, _) = self.halves();
        if word {
            head.trim_end().trim_end_matches(|c| c != ' ').len()
        } else {
            head.char_indices().last().map_or(0, |(start, _)| start)
        }
    }

    /// Where the letter or word after the caret ends.
    fn after(&self, word: bool) -> usize {
        let (_, tail) = self.halves();
        if word {
            self.line.len() - tail.trim_start().trim_start_matches(|c| c != ' ').len()
        } else {
            self.caret + tail.chars().next().map_or(0, char::len_utf8)
        }
    }

    /// Types `text` at the caret.
    pub fn insert(&mut self, text: &str) {
        if self.line.len() + text.len() <= LONGEST_LINE {
            self.line.insert_str(self.caret, text);
            self.caret += text.len();
        }
    }

    fn delete(&mut self, from: usize, to: usize) {
        self.line.replace_range(from..to, "");
        self.caret = from;
    }

    /// Puts `line` in place of the one that is being typed, which it returns.
    pub fn replace(&mut self, line: String) -> String {
        self.caret = line.len();
        std::mem::replace(&mut self.line, line)
    }

    fn submit(&mut self) -> String {
        self.recalled = None;
        let line = self.replace(String::new()).trim().to_owned();
        if !line.is_empty() && self.history.last() != Some(&line) {
            if self.history.len() == HISTORY {
                self.history.remove(0);
            }
            self.history.push(line.clone());
        }
        line
    }

    fn recall_earlier(&mut self) {
        let shown = self.recalled.as_ref().map(|(index, _)| *index);
        if let Some(index) = shown.unwrap_or(self.history.len()).checked_sub(1) {
            let replaced = self.replace(self.history[index].clone());
            let draft = self.recalled.take().map_or(replaced, |(_, draft)| draft);
            self.recalled = Some((index, draft));
        }
    }

    fn recall_later(&mut self) {
        let Some((index, draft)) = self.recalled.take() else {
            return;
        };
        if let Some(later) = self.history.get(index + 1) {
            self.replace(later.clone());
            self.recalled = Some((index + 1, draft));
        } else {
            self.replace(draft);
        }
    }
}
