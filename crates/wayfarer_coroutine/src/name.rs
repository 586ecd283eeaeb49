//! A coroutine's default name, read from the type of its future.

/// What the compiler adds to a function's path for an `async` body or a closure in it.
const CLOSURE: &str = "::{{closure}}";

/// The crates whose futures only wrap a game's own.
const WRAPPERS: [&str; 4] = [
    "wayfarer_coroutine::",
    "core::",
    "alloc::",
    "futures_lite::",
];

/// The path of the first function of the game's own in `type_name`, looking inside wrappers.
pub(crate) fn own_function(type_name: &str) -> Option<&str> {
    if !is_wrapper(type_name) {
        return Some(type_name.trim_end_matches(CLOSURE));
    }
    let starts = type_name.match_indices(['<', ',']).map(|(at, _)| at + 1);
    starts
        .map(|start| first_type(type_name[start..].trim_start()))
        .find(|argument| argument.ends_with(CLOSURE) && !is_wrapper(argument))
        .map(|function| function.trim_end_matches(CLOSURE))
}

/// [`own_function`], or else the wrapper itself.
pub(crate) fn of_type(type_name: &str) -> &str {
    own_function(type_name).unwrap_or_else(|| type_name.trim_end_matches(CLOSURE))
}

fn is_wrapper(type_name: &str) -> bool {
    WRAPPERS.iter().any(|prefix| type_name.starts_with(prefix))
}

/// The first type in what is left of a list of generic arguments.
fn first_type(arguments: &str) -> &str {
    let mut depth = 0;
    for (at, character) in arguments.char_indices() {
        match character {
            ',' | '>' | ')' if depth == 0 => return &arguments[..at],
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            _ => {}
        }
    }
    arguments
}
