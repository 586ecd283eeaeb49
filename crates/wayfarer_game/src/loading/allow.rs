//! The `allow` field of a game file.

use wayfarer_core::{
    Diagnostic, Diagnostics, document::DocumentNode, internal::DiagnosticsInternals,
};

/// The code of each warning about a game's files.
pub const WARNINGS: &[&str] = &[
    "absent-character",
    "after-ending",
    "bad-picture",
    "bad-project",
    "bad-value",
    "doubtful-parameter",
    "empty-collision",
    "endless-event",
    "endless-loop",
    "endless-night",
    "external-missing",
    "ignored-feature",
    "in-wall",
    "joined-phrases",
    "kept-lock",
    "missing-letters",
    "missing-media",
    "missing-text",
    "no-area",
    "no-key",
    "no-reach",
    "no-title",
    "not-a-number",
    "off-map",
    "outside-folder",
    "plain-braces",
    "shifted-map",
    "solid-decoration",
    "text-slots",
    "uncalled-event",
    "undrawn-door",
    "unknown-class",
    "unknown-door",
    "unknown-extra",
    "unknown-label",
    "unknown-noun",
    "unknown-property",
    "unknown-room",
    "unobtainable-item",
    "unplaced-item",
    "unreachable-room",
    "unread-variable",
    "unset-variable",
    "untranslated",
    "unused-area",
    "unused-project",
    "unwritten-value",
];

/// Makes `problems` leave out the warnings that the entries at `node` name.
pub(crate) fn apply(
    entries: &[String],
    node: DocumentNode<'_>,
    own_codes: impl Iterator<Item = &'static str>,
    problems: &mut Diagnostics,
) {
    let codes: Vec<_> = WARNINGS.iter().copied().chain(own_codes).collect();
    for (entry, node) in entries.iter().zip(node.items()) {
        let (written, subject) = match entry.split_once(':') {
            Some((code, subject)) => (code, Some(subject.trim())),
            None => (entry.as_str(), None),
        };
        let (code, error) = (written.trim(), |bytes, message| {
            Diagnostic::error("bad-allow", node.place().within_string(bytes), message)
        });
        match codes.iter().find(|it| it.eq_ignore_ascii_case(code)) {
            Some(_) if subject == Some("") => problems.push(error(
                0..entry.len(),
                "after `:` goes the name that the warning is about".into(),
            )),
            Some(code) => problems.allow(code, subject),
            None => {
                let problem = error(0..written.len(), format!("there is no warning `{code}`"));
                problems.push(match problem.suggest(code, &codes) {
                    problem if problem.help.is_empty() => {
                        problem.with_help("only warnings can be allowed, and not errors")
                    }
                    problem => problem,
                });
            }
        }
    }
}
