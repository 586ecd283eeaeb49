//! `wayfarer play`, at a terminal or from a pipe.

use std::{
    io::{self, BufRead, IsTerminal, Write},
    sync::Arc,
};

use rustyline::{DefaultEditor, error::ReadlineError};
use signal_hook::{consts::SIGINT, flag::register_conditional_default};
use wayfarer_core::{Catalogue, Id, internal::printable};

use super::{Playthrough, Reply, piped::PipedLines};

/// Text is not wrapped wider than this, however wide the terminal.
const WIDEST: usize = 100;

/// Answers each line of `input` on standard output, as text or as one JSON object, for as long as
/// that is read. Warnings and script errors go to standard error. Returns whether the game came to
/// rest each time.
pub fn play_lines(
    mut play: Playthrough,
    opening: &Reply,
    input: impl BufRead,
    json: bool,
) -> io::Result<bool> {
    let format = |reply: &Reply| if json { reply.to_json() } else { prose(reply) };
    let mut lines = PipedLines::new(input);
    converse(opening, format, || {
        let Some(line) = lines.next_line()? else {
            return Ok(None);
        };
        if !json {
            writeln!(io::stdout(), "\n> {}", printable(&line))?;
        }
        Ok(Some(play.line(&line)))
    })
}

/// Plays with line editing, history and wrapping, until `quit` or the end of input. Returns
/// whether the game came to rest each time.
pub fn play_terminal(mut play: Playthrough, opening: &Reply) -> io::Result<bool> {
    let format =
        |reply: &Reply| textwrap::fill(&prose(reply), textwrap::termwidth().min(WIDEST)) + "\n";
    let quit_words = play
        .app()
        .world()
        .resource::<Catalogue>()
        .text("word.quit", &[]);
    let mut editor = DefaultEditor::new().map_err(io::Error::other)?;
    // The editor catches the signal for as long as it lives, so Ctrl-C would not stop a slow line.
    register_conditional_default(SIGINT, Arc::new(true.into()))?;
    converse(opening, format, || {
        let line = match editor.readline("> ") {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(None),
            Err(ReadlineError::Io(error)) => return Err(error),
            line => line.map_err(io::Error::other)?,
        };
        if quit_words
            .split('|')
            .any(|word| Id::new(word) == Id::new(&line))
        {
            return Ok(None);
        }
        editor.add_history_entry(&line).map_err(io::Error::other)?;
        Ok(Some(play.line(&line)))
    })
}

/// Prints the opening and each reply after it. Returns whether the game came to rest each time.
fn converse(
    opening: &Reply,
    format: impl Fn(&Reply) -> String,
    mut next_reply: impl FnMut() -> io::Result<Option<Reply>>,
) -> io::Result<bool> {
    let mut rested = !opening.gave_up;
    let mut print_all = || {
        print(opening, &format(opening))?;
        while let Some(reply) = next_reply()? {
            rested &= !reply.gave_up;
            print(&reply, &format(&reply))?;
        }
        io::Result::Ok(())
    };
    match print_all() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        // A reader that stops early, such as `head`, only ends the play.
        _ => Ok(rested),
    }
}

fn print(reply: &Reply, text: &str) -> io::Result<()> {
    let mut errors = io::stderr();
    for problem in reply.problems.iter() {
        // The play goes on even if nobody reads these.
        _ = writeln!(errors, "{}\n", problem.render(errors.is_terminal()));
    }
    writeln!(io::stdout(), "{text}")
}

pub(crate) fn prose(reply: &Reply) -> String {
    let choices = reply
        .choices
        .iter()
        .zip(1..)
        .map(|(choice, number)| format!("  {number}. {choice}"));
    let text = (!reply.text.is_empty()).then(|| reply.text.clone());
    printable(
        &text
            .into_iter()
            .chain(choices)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
