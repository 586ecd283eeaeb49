//! Phrases and aliases, in which `|` separates alternatives.

use super::{Languages, keys_in};

/// Keys in one phrase multiply.
const MOST_WORDINGS: usize = 1000;
const MOST_BYTES: usize = 1 << 20;

/// As many of `wordings` as are within the limits.
fn first_of(wordings: impl Iterator<Item = String>) -> Vec<String> {
    let mut bytes = 0;
    let fits = |wording: &String| {
        bytes += wording.len();
        bytes <= MOST_BYTES
    };
    wordings.take(MOST_WORDINGS).take_while(fits).collect()
}

impl Languages {
    pub(super) fn wordings_in(&self, reader: usize, text: &str) -> Vec<String> {
        let phrases = text.split('|');
        first_of(phrases.flat_map(|phrase| self.wordings_of_one(reader, phrase)))
    }

    fn wordings_of_one(&self, reader: usize, phrase: &str) -> Vec<String> {
        let (mut starts, mut done) = (vec![String::new()], 0);
        for (bytes, key) in keys_in(phrase) {
            let between = self.translate(&phrase[done..bytes.start]);
            let ends = match self.find(reader, &key) {
                Some((language, entry)) if entry.template.is_some() => {
                    self.wordings_in(reader, language.text(entry))
                }
                Some((language, entry)) => {
                    first_of(language.text(entry).split('|').map(Into::into))
                }
                None => vec![key.to_string()],
            };
            let pairs = starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| (start, end)));
            starts = first_of(pairs.map(|(start, end)| format!("{start}{between}{end}")));
            done = bytes.end;
        }
        let rest = self.translate(&phrase[done..]);
        first_of(starts.into_iter().map(|start| start + &rest))
    }
}
