//! `wayfarer play`, at a terminal or from a pipe.

use std::io::{self, BufRead, IsTerminal, Write};

use rustyline::{DefaultEditor, error::ReadlineError};
use wayfarer_core::{Catalogue, Id, internal::printable};

use super::{Playthrough, Reply, piped::PipedLines};

/// Text is not wrapped wider than this, however wide the terminal.
const WIDEST: usize = 100;

/// Answers each line of `input` on standard output, as text or as one JSON object. Warnings and
/// script errors go to standard error. Returns whether the game came to rest each time.
pub fn play_lines(
    mut play: Playthrough,
    opening: &Reply,
    input: impl BufRead,
    json: bool,
) -> io::Result<bool> {
    let show = |reply: &Reply| print(reply, &if json { reply.to_json() } else { prose(reply) });
    let mut rested = show(opening)?;
    let mut lines = PipedLines::new(input);
    while let Some(line) = lines.next_line()? {
        if !json {
            writeln!(io::stdout(), "\n> {}", printable(&line))?;
        }
        rested &= show(&play.line(&line))?;
    }
    Ok(rested)
}

/// Plays with line editing, history and wrapping, until `quit` or the end of input. Returns
/// whether the game came to rest each time.
pub fn play_terminal(mut play: Playthrough, opening: &Reply) -> io::Result<bool> {
    let show = |reply: &Reply| {
        print(
            reply,
            &(textwrap::fill(&prose(reply), textwrap::termwidth().min(WIDEST)) + "\n"),
        )
    };
    let quit_words = play
        .app()
        .world()
        .resource::<Catalogue>()
        .text("word.quit", &[]);
    let mut editor = DefaultEditor::new().map_err(io::Error::other)?;
    let mut rested = show(opening)?;
    loop {
        let line = match editor.readline("> ") {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(rested),
            line => line.map_err(io::Error::other)?,
        };
        if quit_words
            .split('|')
            .any(|word| Id::new(word) == Id::new(&line))
        {
            return Ok(rested);
        }
        editor.add_history_entry(&line).map_err(io::Error::other)?;
        rested &= show(&play.line(&line))?;
    }
}

fn print(reply: &Reply, text: &str) -> io::Result<bool> {
    for problem in reply.problems.iter() {
        writeln!(
            io::stderr(),
            "{}\n",
            problem.render(io::stderr().is_terminal())
        )?;
    }
    writeln!(io::stdout(), "{text}")?;
    Ok(!reply.gave_up)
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
