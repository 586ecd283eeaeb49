//! How a reply differs from the one in a transcript.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::file::Exchange;
use wayfarer_core::internal::printable;

/// `None` if they agree. Otherwise the file and line where they part, and both replies in one.
pub(super) fn diff(exchange: &Exchange, reply: &[String]) -> Option<String> {
    let old: Vec<_> = exchange.expected.iter().map(|(line, _)| &**line).collect();
    let new: Vec<_> = reply.iter().map(|line| line.trim()).collect();
    if old == new {
        return None;
    }
    let agreed = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let place = (exchange.expected.get(agreed))
        .or(exchange.expected.last())
        .map_or(&exchange.place, |(_, place)| place);
    let mut text = format!("{}:{}: ", place.file().unwrap_or_default(), place.line());
    text += &match &exchange.input {
        None => "the opening differs (- transcript, + game)\n".into(),
        Some(input) => format!(
            "the reply differs (- transcript, + game)\n{:>5}   {}",
            exchange.place.line(),
            input.line()
        ),
    };
    for op in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old_lines, new_lines) = op.as_tag_tuple();
        let sign = if tag == DiffTag::Equal { ' ' } else { '-' };
        for (line, place) in &exchange.expected[old_lines] {
            text += &format!("{:>5} {sign} {line}\n", place.line());
        }
        if tag != DiffTag::Equal {
            text.extend(
                new[new_lines]
                    .iter()
                    .map(|line| format!("      + {line}\n")),
            );
        }
    }
    Some(printable(&text))
}
