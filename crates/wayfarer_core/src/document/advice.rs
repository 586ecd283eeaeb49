//! Turns a parser's syntax error into the slip that most likely caused it.

use std::{ops::Range, sync::Arc};

use super::syntax::Syntax;
use crate::{Diagnostic, internal::Source};

/// The error for a parser's `message` about the byte `at`.
pub(super) fn explain(
    syntax: Syntax,
    source: &Arc<Source>,
    at: usize,
    mut message: String,
) -> Diagnostic {
    let text = source.text();
    // An error at the very end is shown on the last line that has something on it.
    let at = text.floor_char_boundary(at.min(text.trim_end().len()));
    let (before, rest) = text.split_at(at);
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    let is_json = syntax == Syntax::Json;
    if message.contains("escape")
        && let Some(backslash) = before.rfind('\\')
    {
        let message = "this backslash starts no valid escape";
        return error(source, backslash, message)
            .with_help(escape_help(syntax, &text[backslash..]));
    }
    if is_json
        && rest.starts_with(['}', ']'])
        && let Some(entries) = before.trim_end().strip_suffix(',')
    {
        let message = "JSON allows no comma after the last entry";
        return error(source, entries.len(), message).with_help("remove it");
    }
    let help = if message.starts_with("control character") {
        Some("in JSON text, a line break is written `\\n` and a tab `\\t`")
    } else if rest.starts_with(['“', '”', '„', '‘', '’', '\'']) {
        Some("use straight quotes (\") around text")
    } else if rest.starts_with(|c: char| c.is_whitespace() && !c.is_ascii()) {
        Some("this is a special space, such as a no-break space; use a plain one")
    } else if is_json && (rest.starts_with("//") || rest.starts_with("/*")) {
        Some("JSON has no comments; RON does")
    } else if before.ends_with('"') && rest.starts_with(char::is_alphanumeric) {
        Some("the quote before this ends a text; one inside a text is written `\\\"`")
    } else if lacks_opening_quote(rest) {
        Some("a text on this line ends with a quote, but does not start with one")
    } else if message.contains("comma") || message.starts_with("expected `,`") {
        Some("check the commas and brackets just before this")
    } else {
        None
    };
    let mut problem = error(source, at, message);
    problem.help.extend(help.map(String::from));
    problem
}

/// The error for the string at `bytes`, if it lacks its closing quote. Such a string runs to the
/// end of the file or to the start of the next string, and a parser only stumbles there.
pub(super) fn unclosed_text(source: &Arc<Source>, bytes: Range<usize>) -> Option<Diagnostic> {
    let text = source.text();
    if let Some((string, rest)) = text.get(bytes.clone()).zip(text.get(bytes.end..)) {
        let inside = string.strip_suffix('"')?;
        let has_overrun =
            inside.contains('\n') || inside.trim_end().ends_with([':', ',', '(', '[', '{']);
        // If its last quote really opens the next string, that one's closing quote is left over.
        if !has_overrun || quotes_in_line(rest).count().is_multiple_of(2) {
            return None;
        }
    }
    let problem = error(source, bytes.start, "this text has no closing quote");
    Some(problem.with_help(
        "add a `\"` where it ends; a backslash before a quote makes it part of the text",
    ))
}

fn lacks_opening_quote(rest: &str) -> bool {
    let quotes: Vec<_> = quotes_in_line(rest).collect();
    let ends_a_value = |&at: &usize| rest[at + 1..].starts_with([',', ':', ')', ']', '}', '\n']);
    !quotes.len().is_multiple_of(2) && quotes.first().is_some_and(ends_a_value)
}

/// Where the first line of `text` has quotes that are not escaped.
fn quotes_in_line(text: &str) -> impl Iterator<Item = usize> {
    let line = text.lines().next().unwrap_or_default();
    let quotes = line.match_indices('"').map(|(at, _)| at);
    quotes.filter(|&at| !line[..at].ends_with('\\'))
}

/// What to write in place of the faulty escape that `rest` starts with.
fn escape_help(syntax: Syntax, rest: &str) -> String {
    match (syntax, escaped_letter(rest), rest[1..].chars().next()) {
        (Syntax::Ron, Some(letter), _) => {
            format!("write `{}`, or `{letter}` itself", letter.escape_unicode())
        }
        (Syntax::Json, Some(letter), _) => {
            let mut units = [0; 2];
            let units = letter.encode_utf16(&mut units).iter();
            let escape: Vec<_> = units.map(|unit| format!("\\u{unit:04x}")).collect();
            format!("write `{}`, or `{letter}` itself", escape.concat())
        }
        (.., Some('\n')) => {
            "there is no line continuation; write the text on one line, with `\\n` for a break"
                .into()
        }
        (.., Some(plain @ ('\'' | '/'))) => format!("`{plain}` needs no backslash"),
        _ => "a backslash in text is written twice: `\\\\`".into(),
    }
}

/// The character that `rest` starts with, as JSON, RON or C would escape it.
fn escaped_letter(rest: &str) -> Option<char> {
    let digits = match rest.as_bytes() {
        [_, b'u', b'{', ..] => rest[3..].split_once('}')?.0,
        [_, b'x', ..] => rest.get(2..4)?,
        // One escape, or the two halves of a surrogate pair.
        [_, b'u', ..] => {
            let read = |length| serde_json::from_str(&format!("\"{}\"", rest.get(..length)?)).ok();
            return read(6).or_else(|| read(12));
        }
        _ => return None,
    };
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

fn error(source: &Arc<Source>, at: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("syntax", source.place(at..at + 1), message)
}
