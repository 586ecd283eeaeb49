//! Events that open a dialogue over and over, so that the player can never do what would end them.

use super::{
    line::{Call, Line},
    source::Event,
    words::{TELEPORTS, is_kept_by_engine},
};

/// The conditions that hold only if the player does something.
const INPUTS: [&str; 3] = ["button_pressed", "to_use_tile", "char_moved"];

/// `neighbours` are all the events that may run on the same map, with `event` itself.
pub fn is_trap<'a>(event: &Event, mut neighbours: impl Iterator<Item = &'a Event>) -> bool {
    let talks = calls(&event.actions).any(|it| it.name == "translated_dialog");
    let Some(read) = variables_read(event).filter(|_| talks && !event.is_init) else {
        return false;
    };
    let may_end_it = |other: &Event| {
        let needs_player =
            calls(&other.conditions).any(|it| !it.negated && INPUTS.contains(&&*it.name));
        let leaves =
            |call: &Call| TELEPORTS.contains(&&*call.name) && variables_read(other).is_some();
        !needs_player
            && calls(&other.actions)
                .any(|call| leaves(call) || read.iter().any(|it| may_write(call, it)))
    };
    !read.iter().any(|it| is_kept_by_engine(it)) && !neighbours.any(may_end_it)
}

fn calls(lines: &[Line]) -> impl Iterator<Item = &Call> {
    lines.iter().filter_map(Line::call)
}

/// `None` if its conditions ask about anything else.
fn variables_read(event: &Event) -> Option<Vec<&str>> {
    let mut read = Vec::new();
    for line in &event.conditions {
        let call = line.call()?;
        match call.name.as_str() {
            "variable_set" | "one_of" => read.extend(call.list(0).next()),
            "variable_is" => read.extend([call.arg(0), call.arg(2)]),
            _ => return None,
        }
    }
    Some(read)
}

fn may_write(call: &Call, variable: &str) -> bool {
    let Some(word) = call.word else {
        return true;
    };
    let mut params = word.params.iter().zip(&call.args);
    match call.name.as_str() {
        "set_variable" => call.list(0).next() == Some(variable),
        "variable_math" => call.given(3).unwrap_or(call.arg(0)) == variable,
        "info" => variable.starts_with("info_"),
        _ => {
            word.sets.contains(&variable)
                || params.any(|(param, arg)| param.kind == "variable" && arg == variable)
        }
    }
}
