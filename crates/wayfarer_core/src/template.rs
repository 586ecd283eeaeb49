use std::ops::Range;

use crate::{Id, internal::MAX_FILE_BYTES};

/// The most text in one place, which is as much as a file or a save can hold. Texts that are put
/// into each other multiply, so each is cut short once it has passed this.
pub const MAX_TEXT_BYTES: usize = MAX_FILE_BYTES;

/// Text with `{slots}`, parsed once. `{{` and `}}` are braces.
#[derive(Clone, Debug, PartialEq)]
pub struct Template<S = Id> {
    /// The text with its slots cut out.
    literal: Box<str>,
    /// Where in `literal` each slot goes.
    slots: Box<[(usize, S)]>,
}

/// A brace that opens no `{name}`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected a name and `}}` after `{{`; write `{{{{` for a plain brace")]
pub struct TemplateError {
    /// The bytes at fault.
    pub bytes: Range<usize>,
}

impl<S> Template<S> {
    /// Parses `text`, turning each slot's name into an `S`.
    pub fn parse(text: &str, mut slot: impl FnMut(Id) -> S) -> Result<Self, TemplateError> {
        Self::parse_slots(text, |bytes| slot(Id::new(&text[bytes])))
    }

    /// As [`parse`](Self::parse), given the bytes of `text` between each pair of braces.
    pub fn parse_slots(
        text: &str,
        mut slot: impl FnMut(Range<usize>) -> S,
    ) -> Result<Self, TemplateError> {
        let mut literal = String::with_capacity(text.len());
        let mut slots = Vec::new();
        let mut rest = text;
        while let Some(brace) = rest.bytes().position(|byte| byte == b'{' || byte == b'}') {
            literal.push_str(&rest[..brace]);
            let (opener, after) = rest[brace..].split_at(1);
            if opener == "}" || after.starts_with('{') {
                literal.push_str(opener);
                rest = after.strip_prefix(opener).unwrap_or(after);
                continue;
            }
            let is_name = |name: &str| !name.trim().is_empty() && !name.contains('{');
            let Some((name, after)) = after.split_once('}').filter(|(name, _)| is_name(name))
            else {
                let end = text.len() - after.len();
                return Err(TemplateError {
                    bytes: end - 1..end,
                });
            };
            let end = text.len() - after.len() - 1;
            slots.push((literal.len(), slot(end - name.len()..end)));
            rest = after;
        }
        literal.push_str(rest);
        Ok(Self {
            literal: literal.into(),
            slots: slots.into(),
        })
    }

    /// `text` as it is, braces and all.
    pub fn plain(text: &str) -> Self {
        Self {
            literal: text.into(),
            slots: Box::default(),
        }
    }

    /// The slots, in order.
    pub fn slots(&self) -> impl Iterator<Item = &S> {
        self.slots.iter().map(|(_, slot)| slot)
    }

    /// The text, with `write` appending each slot's value. What it writes is never read again.
    pub fn fill(&self, write: impl FnMut(&S, &mut String)) -> String {
        let mut text = String::with_capacity(self.literal.len());
        self.append_to(&mut text, write);
        text
    }

    /// As [`fill`](Self::fill), at the end of `text`. It stops once that is over [`MAX_TEXT_BYTES`].
    pub fn append_to(&self, text: &mut String, mut write: impl FnMut(&S, &mut String)) {
        let mut done = 0;
        for (at, slot) in &self.slots {
            text.push_str(&self.literal[done..*at]);
            write(slot, text);
            if text.len() > MAX_TEXT_BYTES {
                return;
            }
            done = *at;
        }
        text.push_str(&self.literal[done..]);
    }
}
