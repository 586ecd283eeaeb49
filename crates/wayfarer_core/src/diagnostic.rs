use std::{fmt, ops::Deref};

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use crate::{FilePlace, Id};

/// Whether a [`Diagnostic`] stops the game from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The game runs all the same.
    Warning,
    /// The game does not load, or the event at fault ends.
    Error,
}

/// A problem with a game's content, and where it is. It displays as a compiler's would.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// A stable name for this kind of problem, such as `unknown-room`.
    pub code: &'static str,
    /// The text at fault.
    pub place: FilePlace,
    /// What is wrong.
    pub message: String,
    /// Suggestions, and what was expected.
    pub help: Vec<String>,
}

impl Diagnostic {
    /// An error at `place`.
    pub fn error(code: &'static str, place: FilePlace, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            place,
            message: shortened(message.into()),
            help: Vec::new(),
        }
    }

    /// A warning at `place`.
    pub fn warning(code: &'static str, place: FilePlace, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(code, place, message)
        }
    }

    /// Adds a line of help.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help.push(shortened(help.into()));
        self
    }

    /// Adds "did you mean" if one of `known` is near `found`.
    #[must_use]
    pub fn suggest(self, found: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Self {
        match nearest(found, known) {
            Some(name) => self.with_help(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// The message and its help on one line.
    pub fn summary(&self) -> String {
        let parts = [&self.message].into_iter().chain(&self.help);
        parts.map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// The message, the source line with the fault underlined, and the help.
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Warning => annotate_snippets::Level::WARNING,
            Severity::Error => annotate_snippets::Level::ERROR,
        };
        let title = level.primary_title(&self.message).id(self.code);
        let help =
            (self.help.iter()).map(|help| annotate_snippets::Level::HELP.message(printable(help)));
        let report = [self.quote(Group::with_title(title)).elements(help)];
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        // The renderer makes ASCII's control characters visible, but not those beyond.
        let is_missed = |c: char| c.is_control() && !c.is_ascii();
        renderer.render(&report).replace(is_missed, "\u{FFFD}")
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.place.bytes() == other.place.bytes()
            && !self.place.bytes().is_empty()
            && self.message == other.message
            && self.place.file() == other.place.file()
    }

    fn quote<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        /// Laying out a longer line, such as a whole minified file, takes too long.
        const LONGEST_QUOTED_LINE: usize = 20_000;

        let Some(source) = self.place.source() else {
            return group;
        };
        let (path, number) = (printable(source.name()), self.place.line());
        let line = source.line_bytes(number);
        if source.text().is_empty() {
            return group.element(Origin::path(path));
        }
        if line.len() > LONGEST_QUOTED_LINE {
            let origin = Origin::path(path).line(number);
            return group.element(origin.char_column(self.place.column()));
        }
        let fault = self.place.bytes();
        let underlined = fault.start - line.start..fault.end.min(line.end) - line.start;
        group.element(
            Snippet::source(&source.text()[line])
                .path(path)
                .line_start(number)
                .annotation(AnnotationKind::Primary.span(underlined)),
        )
    }
}

/// A message may quote a name of any length, and a thousand messages may quote the same one.
fn shortened(text: String) -> String {
    const MOST_BYTES: usize = 16 << 10;

    match text.len() > MOST_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(MOST_BYTES)]),
        false => text,
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// The problems found so far. It dereferences to a slice.
#[derive(Clone, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    /// The warnings that are left out: a code, and perhaps the one subject that it goes for.
    allowed: Vec<(&'static str, Option<Id>)>,
}

impl Diagnostics {
    /// How many problems are listed. One more entry then says that the list was cut.
    pub const LIMIT: usize = 1000;

    /// Adds a problem, unless it is a warning that the game allows, or the list is full. In a full
    /// list, an error takes the place of the last warning.
    pub fn push(&mut self, mut problem: Diagnostic) {
        if self.is_full() || self.allows(&problem) {
            return;
        }
        if self.list.len() < Self::LIMIT {
            // The holders of a behaviour share its lines, and so its faults.
            let is_repeated = self.list.iter().any(|it| it.is_same_as(&problem));
            self.list.extend((!is_repeated).then_some(problem));
            return;
        }
        if problem.severity == Severity::Warning && self.list.len() > Self::LIMIT {
            return;
        }
        self.list.truncate(Self::LIMIT);
        if problem.severity == Severity::Error
            && let Some(last) = (self.list.iter()).rposition(|it| it.severity == Severity::Warning)
        {
            self.list.push(problem);
            problem = self.list.remove(last);
        }
        // The last entry stands for all that were left out, so an error among them must show.
        let message = format!("only the first {} problems are listed", Self::LIMIT);
        self.list.push(Diagnostic {
            severity: problem.severity,
            ..Diagnostic::error("limit", problem.place, message)
        });
    }

    /// Whether any problem is an error.
    pub fn has_errors(&self) -> bool {
        self.list
            .iter()
            .any(|problem| problem.severity == Severity::Error)
    }

    /// Puts the problems in reading order, by file and then position.
    pub fn sort(&mut self) {
        let listed = self.list.len().min(Self::LIMIT);
        self.list[..listed].sort_by(|a, b| {
            (a.place.file(), a.place.bytes().start).cmp(&(b.place.file(), b.place.bytes().start))
        });
    }
}

/// Leaves out allowed warnings, and spares work once the list is full.
#[easy_ext::ext(DiagnosticsInternals)]
pub impl Diagnostics {
    /// From now on leaves out the warnings with this code, or only those about this
    /// [subject](Diagnostic::subject).
    fn allow(&mut self, code: &'static str, subject: Option<&str>) {
        self.allowed.push((code, subject.map(Id::new)));
    }

    /// Whether `problem` is a warning that would be left out.
    fn allows(&self, problem: &Diagnostic) -> bool {
        let mut of_code = (self.allowed.iter().filter(|it| it.0 == problem.code)).peekable();
        problem.severity == Severity::Warning && of_code.peek().is_some() && {
            let subject = problem.subject().map(Id::new);
            of_code.any(|(_, allowed)| allowed.is_none() || *allowed == subject)
        }
    }

    /// Adds `warning`. Only if it will be listed does `finish` do the costly part of making it,
    /// such as searching for a suggestion.
    fn push_with(&mut self, warning: Diagnostic, finish: impl FnOnce(Diagnostic) -> Diagnostic) {
        if self.list.len() <= Diagnostics::LIMIT && !self.allows(&warning) {
            self.push(finish(warning));
        }
    }

    /// Whether looking for more problems would change nothing.
    fn is_full(&self) -> bool {
        self.list
            .get(Self::LIMIT)
            .is_some_and(|cut| cut.severity == Severity::Error)
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(problem: Diagnostic) -> Self {
        Self {
            list: vec![problem],
            allowed: Vec::new(),
        }
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, problems: I) {
        problems.into_iter().for_each(|problem| self.push(problem));
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self.list.iter().map(Diagnostic::to_string).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

/// Rendered in full, so that `unwrap` and `?` in `main` show something readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// A game's text must not be able to command the terminal.
pub fn printable(text: &str) -> String {
    let is_command = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.replace(is_command, "\u{FFFD}")
}

/// An error's own words, without the backtrace that `BevyError` adds under `RUST_BACKTRACE=1`.
pub fn without_backtrace(error: &dyn fmt::Display) -> String {
    let is_frame = |line: &&str| {
        let number = line.split_once(": ").map(|(number, _)| number.trim_start());
        line.starts_with(' ') && number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let text = error.to_string();
    let words: Vec<_> = text.lines().take_while(|line| !is_frame(line)).collect();
    words.join("\n")
}

/// The one of `known` that `found` is most likely a misspelling of.
///
/// Ties go to the first in alphabetical order, so the order of `known` does not matter.
pub fn nearest<T: AsRef<str>>(found: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    const LONGEST_NAME: usize = 100;

    // One letter is near too many names to be a clue.
    if !(2..=LONGEST_NAME).contains(&found.len()) {
        return None;
    }
    let found = found.to_lowercase();
    let tolerance = found.chars().count().max(3) / 3;
    known
        .into_iter()
        .filter(|name| name.as_ref().len().abs_diff(found.len()) <= tolerance * 2)
        .map(|name| {
            (
                strsim::osa_distance(&found, &name.as_ref().to_lowercase()),
                name,
            )
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, name)| name)
}

/// What the other crates need of a [`Diagnostic`].
#[easy_ext::ext(DiagnosticInternals)]
pub impl Diagnostic {
    /// What it is about: the first name that its message quotes.
    fn subject(&self) -> Option<&str> {
        self.message.split('`').nth(1)
    }
}
