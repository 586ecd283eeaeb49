//! Picks fields out of compact RON. No text in the test games has a bracket.

/// The value after the first `name`, or nothing.
pub fn field<'a>(ron: &'a str, name: &str) -> &'a str {
    (ron.split_once(name)).map_or("", |(_, rest)| &rest[..field_length(rest)])
}

/// Compact RON without the fields that begin with one of `starts`.
pub fn without_fields(mut ron: &str, starts: &[&str]) -> String {
    let mut kept = String::with_capacity(ron.len());
    while !ron.is_empty() {
        if starts.iter().any(|start| ron.starts_with(start)) {
            ron = &ron[field_length(ron)..];
            match ron.strip_prefix(',') {
                Some(next) => ron = next,
                None => kept.truncate(kept.trim_end_matches(',').len()),
            }
        } else {
            let next = ron.bytes().position(|byte| matches!(byte, b'(' | b','));
            let (before, rest) = ron.split_at(next.map_or(ron.len(), |at| at + 1));
            kept += before;
            ron = rest;
        }
    }
    kept
}

/// The length of the field that `ron` begins with.
fn field_length(ron: &str) -> usize {
    let mut depth = 0;
    let end = ron.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        depth < 0 || (depth == 0 && byte == b',')
    });
    end.expect("a field is inside brackets")
}
