//! Finds the option that a `@choose` line means.

use wayfarer_core::{Diagnostic, FilePlace, Id};

use super::one_line;

/// The number, from 1, of the option that reads `wanted`, or else of the only one that contains it.
pub(super) fn option_number(
    wanted: &str,
    options: &[String],
    place: &FilePlace,
) -> Result<usize, Diagnostic> {
    let folded = Id::new(wanted);
    let texts: Vec<_> = options.iter().map(|it| Id::new(&one_line(it))).collect();
    let numbers = |fits: &dyn Fn(&Id) -> bool| -> Vec<usize> {
        (1..)
            .zip(&texts)
            .filter(|(_, text)| fits(text))
            .map(|(number, _)| number)
            .collect()
    };
    let mut found = numbers(&|text| *text == folded);
    if found.is_empty() {
        found = numbers(&|text| text.contains(folded.as_str()));
    }
    let message = match found[..] {
        [number] => return Ok(number),
        [] if options.is_empty() => format!("no choice is open, so `{wanted}` cannot be chosen"),
        [] => format!("no option has `{wanted}` in its text"),
        _ => format!("several options have `{wanted}` in their text"),
    };
    let mut problem = Diagnostic::error("failed-replay", place.clone(), message);
    let listed = (1..)
        .zip(options)
        .map(|(number, text)| format!("option {number} is `{}`", one_line(text)));
    problem.help.extend(listed);
    Err(problem)
}
