//! The faults of a `{@key}` where it is used: a missing text, or too much of it.

use std::ops::Range;

use bevy::prelude::default;

use super::{Languages, keys_in};
use crate::{
    Diagnostic, Diagnostics, FilePlace,
    document::DocumentNode,
    internal::{DiagnosticsInternals, DocumentNodeInternals, LanguagesInternals, MAX_TEXT_BYTES},
};

/// How much text all the keys of a world may stand for, since each use is a copy.
const MOST_COPIED_BYTES: usize = 256 << 20;

impl Languages {
    /// Takes what the keys stand for from `bytes_left`, which is `None` once that was too much.
    fn check_under(
        &self,
        node: DocumentNode<'_>,
        (filled_fields, is_filled): (&[&str], bool),
        bytes_left: &mut Option<usize>,
        problems: &mut Diagnostics,
    ) {
        if !node.source_text().contains("{@") {
            return;
        }
        for (key, child) in node.entries() {
            let is_filled = is_filled || filled_fields.contains(&&*key);
            self.check_under(child, (filled_fields, is_filled), bytes_left, problems);
        }
        if node.entries().next().is_none()
            && let Ok(text) = node.read::<String>()
        {
            let place = |bytes| node.place().within_string(bytes);
            if is_filled {
                keys_in(&text)
                    .for_each(|(bytes, key)| self.check_key(&key, || place(bytes), problems));
            } else {
                self.check_plain(&text, place, problems);
            }
            let Some(left) = *bytes_left else { return };
            let bytes = self.longest_translation(&text);
            let (what, limit) = match bytes {
                _ if bytes > MAX_TEXT_BYTES => ("this text", MAX_TEXT_BYTES),
                _ if bytes > left => ("the text up to here", MOST_COPIED_BYTES),
                _ => return *bytes_left = Some(left - bytes),
            };
            let message = format!(
                "{what} is over {} MiB once its keys are filled in",
                limit >> 20
            );
            problems.push(Diagnostic::error("limit", node.place(), message));
            *bytes_left = None;
        }
    }

    /// At least the length of `text` in any language, found without making it.
    fn longest_translation(&self, text: &str) -> usize {
        let length_in = |language| {
            let lengths = keys_in(text).map(|(_, key)| self.length(language, &key));
            lengths.fold(text.len(), usize::saturating_add)
        };
        (0..self.0.all.len()).map(length_in).max().unwrap_or(0)
    }

    fn length(&self, language: usize, key: &str) -> usize {
        self.find(language, key).map_or(0, |(owner, entry)| {
            let lengths = entry.keys().map(|key| self.length(language, key));
            lengths.fold(owner.text(entry).len(), usize::saturating_add)
        })
    }

    pub(super) fn is_missing(&self, key: &str) -> bool {
        !self.0.texts_missing && self.find(self.0.main, key).is_none()
    }

    /// Completes a warning from [`no_text`].
    pub(super) fn with_hint(&self, warning: Diagnostic, key: &str, place: FilePlace) -> Diagnostic {
        let warning = Diagnostic { place, ..warning };
        match self.0.all.get(self.0.main) {
            Some(main) => warning.suggest(key, main.keys_like(key)),
            None => warning.with_help("the game lists no `.texts.ron` file"),
        }
    }
}

/// Checks the keys that worlds and scripts use.
#[easy_ext::ext(LanguageUsesInternals)]
pub impl Languages {
    /// As `check_uses` for several files. Returns whether their
    /// translation is small enough to make. The texts under `filled_fields` may show variables.
    fn check_all_uses<'a, I: IntoIterator<Item = DocumentNode<'a>>>(
        &self,
        roots: I,
        filled_fields: &[&str],
        problems: &mut Diagnostics,
    ) -> bool {
        let mut bytes_left = Some(MOST_COPIED_BYTES);
        for root in roots {
            self.check_under(root, (filled_fields, false), &mut bytes_left, problems);
        }
        bytes_left.is_some()
    }

    /// Warns of a `{@key}` at `place`, if no language has that key.
    fn check_key(&self, key: &str, place: impl FnOnce() -> FilePlace, problems: &mut Diagnostics) {
        if self.is_missing(key) {
            problems.push_with(no_text(key), |warning| {
                self.with_hint(warning, key, place())
            });
        }
    }

    /// Warns of the keys in one `text` that cannot show variables, given the place of its bytes.
    fn check_plain(
        &self,
        text: &str,
        place: impl Fn(Range<usize>) -> FilePlace,
        problems: &mut Diagnostics,
    ) {
        self.check_slots(text, &[], place, problems);
    }

    /// As [`check_plain`](Self::check_plain), where the texts may have the slots that are `allowed`.
    fn check_slots(
        &self,
        text: &str,
        allowed: &[&str],
        place: impl Fn(Range<usize>) -> FilePlace,
        problems: &mut Diagnostics,
    ) {
        for (bytes, key) in keys_in(text) {
            self.check_key(&key, || place(bytes.clone()), problems);
            let mut slots = self.slots(&key).into_iter();
            if let Some(slot) = slots.find(|it| !allowed.contains(&it.as_str())) {
                let help = match allowed {
                    [] => "a name, a title or a message cannot show a variable".into(),
                    _ => format!("here a text can have `{{{}}}`", allowed.join("}`, `{")),
                };
                let message = format!("the text `{key}` has the slot `{{{slot}}}`");
                let warning = Diagnostic::warning("text-slots", default(), message).with_help(help);
                problems.push_with(warning, |it| Diagnostic {
                    place: place(bytes),
                    ..it
                });
            }
        }
    }

    /// Checks each `{@key}` in the strings under `node`, which are to be
    /// [translated](Languages::translate).
    fn check_uses(&self, node: DocumentNode<'_>, problems: &mut Diagnostics) {
        self.check_all_uses([node], &[], problems);
    }
}

/// The warning for a missing text, as yet without its place.
pub(super) fn no_text(key: &str) -> Diagnostic {
    let message = format!("there is no text `{key}`");
    Diagnostic::warning("missing-text", default(), message)
}
