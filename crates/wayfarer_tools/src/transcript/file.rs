//! A transcript as text. The first character of each line says what it is.

use std::{fmt, sync::Arc};

use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace, Id,
    internal::{Draw, Source},
};

use super::Setting;

const FORMAT: u32 = 1;
const MARKS: [char; 5] = ['>', '#', '@', '=', '\\'];

/// A transcript, as it was read.
pub(super) struct Transcript {
    pub seed: Option<u64>,
    pub start: Option<(Id, FilePlace)>,
    pub language: Option<(Id, FilePlace)>,
    /// The opening, and then one for each command.
    pub exchanges: Vec<Exchange>,
}

/// What the player does.
pub(super) enum Input {
    /// Types this line.
    Command(String),
    /// Picks the option with this text.
    Choose(String),
}

impl Input {
    fn parse(line: &str) -> Option<Self> {
        let command = line
            .strip_prefix('>')
            .map(|it| Self::Command(it.trim().into()));
        command.or_else(|| Some(Self::Choose(strip_word(line, "@choose")?.trim().into())))
    }

    /// As it is written in a transcript.
    pub fn line(&self) -> String {
        match self {
            Self::Command(command) => command_line(command),
            Self::Choose(text) => format!("@choose {}\n", one_line(text)),
        }
    }
}

/// An input, and the lines between it and the next.
#[derive(Default)]
pub(super) struct Exchange {
    /// `None` for the opening.
    pub input: Option<Input>,
    pub place: FilePlace,
    /// The reply's lines, trimmed and still escaped.
    pub expected: Vec<(String, FilePlace)>,
    /// The answers that chance is to give first, and the lines that say so.
    pub luck: Vec<u64>,
    luck_lines: String,
    /// Each with the number of the reply's lines that stand above it.
    comments: Vec<(usize, String)>,
}

impl Transcript {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let mut transcript = Self {
            seed: None,
            start: None,
            language: None,
            exchanges: Vec::new(),
        };
        let mut exchange = Exchange {
            place: source.place(0..0),
            ..Exchange::default()
        };
        let (mut problems, mut settings, mut offset) = (Diagnostics::default(), Vec::new(), 0);
        for raw in source.text().split_inclusive('\n') {
            let (line, start) = (raw.trim(), offset + raw.len() - raw.trim_start().len());
            let place = source.place(start..start + line.len());
            offset += raw.len();
            if let Some(input) = Input::parse(line) {
                if matches!(&input, Input::Choose(text) if text.is_empty()) {
                    let message = "after `@choose` goes the text of an option";
                    problems.push(Diagnostic::error("bad-transcript", place.clone(), message));
                }
                transcript.exchanges.push(exchange);
                exchange = Exchange {
                    input: Some(input),
                    place,
                    ..Exchange::default()
                };
            } else if let Some(luck) = strip_word(line, "@luck") {
                problems.extend(exchange.add_luck(luck, place).err());
            } else if let Some(setting) = line.strip_prefix('@') {
                problems.extend(transcript.set(setting, place, &mut settings).err());
            } else if line.starts_with('#') {
                exchange
                    .comments
                    .push((exchange.expected.len(), line.into()));
            } else if !line.is_empty() {
                exchange.expected.push((line.into(), place));
            }
        }
        // Blessing would otherwise overwrite any file that was named by mistake.
        if transcript.exchanges.is_empty() && settings.is_empty() {
            let message = "this is not a transcript: it has no commands";
            let problem = Diagnostic::error("bad-transcript", source.place(0..0), message);
            problems.push(problem.with_help("a command is a line such as `> go north`"));
        }
        transcript.exchanges.push(exchange);
        if problems.has_errors() {
            return Err(problems);
        }
        Ok(transcript)
    }

    /// A file that has only commands, one on each line, and comments.
    pub fn of_commands(source: &Arc<Source>) -> Self {
        let (mut exchanges, mut offset) = (vec![Exchange::default()], 0);
        for raw in source.text().split_inclusive('\n') {
            if !raw.trim().is_empty() && !raw.trim_start().starts_with('#') {
                exchanges.push(Exchange {
                    input: Some(Input::Command(raw.trim().into())),
                    place: source.place(offset..offset + raw.trim_end().len()),
                    ..Exchange::default()
                });
            }
            offset += raw.len();
        }
        Self {
            seed: None,
            start: None,
            language: None,
            exchanges,
        }
    }

    fn set(&mut self, line: &str, place: FilePlace, seen: &mut Vec<Id>) -> Result<(), Diagnostic> {
        let error = |message: String| Diagnostic::error("bad-transcript", place.clone(), message);
        let (name, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (name, value) = (Id::new(name), value.trim());
        if !self.exchanges.is_empty() {
            return Err(error("settings go above the first command".into())
                .with_help("write `\\@` if the game's own text starts with `@`"));
        }
        if seen.contains(&name) {
            return Err(error(format!("`@{name}` is given twice")));
        }
        match name.as_str() {
            "format" if value.parse() == Ok(FORMAT) => {}
            "format" => {
                let message = format!("this version reads format {FORMAT}, not `{value}`");
                return Err(error(message));
            }
            "seed" => {
                let bad = |_| error(format!("expected a whole number from 0, found `{value}`"));
                self.seed = Some(value.parse().map_err(bad)?);
            }
            "start" => self.start = Some((Id::new(value), place)),
            "language" => self.language = Some((Id::new(value), place)),
            _ => {
                return Err(error(format!("there is no setting `@{name}`")).suggest(
                    &name,
                    ["format", "seed", "start", "language", "luck", "choose"],
                ));
            }
        }
        seen.push(name);
        Ok(())
    }

    /// The transcript with these replies in place of its own, and with its comments.
    pub fn blessed(&self, setting: &Setting, replies: &[Vec<String>]) -> String {
        let mut text = String::new();
        for (exchange, reply) in self.exchanges.iter().zip(replies) {
            let is_opening = exchange.input.is_none();
            let mut comments = exchange.comments.iter().peekable();
            let mut comments_while = |fits: &dyn Fn(usize) -> bool| -> String {
                std::iter::from_fn(|| comments.next_if(|(above, _)| fits(*above)))
                    .map(|(_, comment)| format!("{comment}\n"))
                    .collect()
            };
            // A comment below the whole reply is about the next command.
            let within = |above| above < exchange.expected.len();
            text += &match &exchange.input {
                Some(input) => input.line(),
                None => comments_while(&|above| above == 0) + &setting.to_string(),
            };
            text += &exchange.luck_lines;
            for (index, line) in reply.iter().enumerate() {
                text += &comments_while(&|above| above <= index && within(above));
                text += &format!("{line}\n");
            }
            text += &comments_while(&within);
            if !(is_opening && reply.is_empty()) {
                text.push('\n');
            }
            text += &comments_while(&|_| true);
        }
        format!("{}\n", text.trim_end())
    }
}

impl Exchange {
    fn add_luck(&mut self, answers: &str, place: FilePlace) -> Result<(), Diagnostic> {
        let words = answers.split(|it: char| it == ',' || it.is_whitespace());
        for word in words.filter(|word| !word.is_empty()) {
            let answer = match Id::new(word).as_str() {
                "no" => Some(0),
                "yes" => Some(1),
                number => number.parse().ok().and_then(|it: u64| it.checked_sub(1)),
            };
            let message = || format!("expected `yes`, `no` or a number from 1, found `{word}`");
            self.luck
                .push(answer.ok_or_else(|| {
                    Diagnostic::error("bad-transcript", place.clone(), message())
                })?);
        }
        self.luck_lines += &format!("@luck {}\n", answers.trim());
        Ok(())
    }
}

/// What follows `word` at the start of a line, in any letter case.
fn strip_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    first.eq_ignore_ascii_case(word).then_some(rest)
}

pub(super) fn luck_line(luck: &[Draw]) -> Option<String> {
    let answers = luck.iter().map(|draw| match draw.happened() {
        Some(true) => "yes".into(),
        Some(false) => "no".into(),
        None => (draw.answer + 1).to_string(),
    });
    (!luck.is_empty()).then(|| format!("@luck {}", answers.collect::<Vec<_>>().join(", ")))
}

/// The header, and a blank line.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "@format {FORMAT}\n@seed {}", self.seed)?;
        if !self.start.is_empty() {
            writeln!(f, "@start {}", one_line(&self.start))?;
        }
        if let Some(language) = &self.language {
            writeln!(f, "@language {}", one_line(language))?;
        }
        writeln!(f)
    }
}

pub(super) fn command_line(command: &str) -> String {
    format!("{}\n", format!("> {}", one_line(command)).trim_end())
}

pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Keeps a line of the game's text from being read as anything else.
pub(super) fn escape(line: &str) -> String {
    if line.trim_start().starts_with(MARKS) {
        format!("\\{}", line.trim_end())
    } else {
        line.trim_end().into()
    }
}
