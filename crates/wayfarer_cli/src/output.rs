//! Standard output and standard error. Whether anyone reads them never changes the exit status.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use bevy_wayfarer::{
    core::{Diagnostic, Severity},
    tools,
};

/// Writes to standard output. It is no error if the reader, such as `head`, has stopped early.
pub fn print(text: impl Display) -> io::Result<()> {
    let mut out = io::stdout();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    _ = write!(io::stderr(), "{text}");
}

/// Prints the problems that a command was asked to find.
pub fn print_problems(problems: &[Diagnostic], json: bool) -> io::Result<()> {
    if json {
        let mut lines = problems.iter().map(tools::problem_json);
        lines.try_for_each(|line| print(line + "\n"))
    } else {
        print(report(problems, io::stdout().is_terminal()))
    }
}

/// Notes the problems that keep a game from loading, and gives the command's verdict.
pub fn refuse(problems: &[Diagnostic]) -> io::Result<bool> {
    note_problems(problems);
    Ok(false)
}

pub fn note_problems(problems: &[Diagnostic]) {
    note(report(problems, io::stderr().is_terminal()));
}

fn report(problems: &[Diagnostic], colour: bool) -> String {
    let count = |severity, noun: &str| {
        let of_severity = problems.iter().filter(|it| it.severity == severity);
        match of_severity.count() {
            1 => format!("1 {noun}"),
            count => format!("{count} {noun}s"),
        }
    };
    let errors = count(Severity::Error, "error");
    let warnings = count(Severity::Warning, "warning");
    let rendered = problems.iter().map(|it| it.render(colour) + "\n\n");
    format!("{}{errors}, {warnings}\n", String::from_iter(rendered))
}
