//! Phrases and aliases, in which `|` separates alternatives.

use super::{Languages, LanguagesInternals, keys_in};

/// Keys in one phrase multiply.
pub(super) const MOST_WORDINGS: usize = 1000;

impl Languages {
    pub(super) fn wordings_of_one(&self, phrase: &str) -> Vec<String> {
        let (mut starts, mut done) = (vec![String::new()], 0);
        for (bytes, key) in keys_in(phrase) {
            let between = self.translate(&phrase[done..bytes.start]);
            let ends = match self.find(self.index(), &key) {
                Some((language, entry)) if entry.template.is_some() => {
                    self.wordings(language.text(entry))
                }
                Some((language, entry)) => {
                    language.text(entry).split('|').map(Into::into).collect()
                }
                None => vec![key.to_string()],
            };
            let pairs = starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| (start, end)));
            starts = (pairs.take(MOST_WORDINGS))
                .map(|(start, end)| format!("{start}{between}{end}"))
                .collect();
            done = bytes.end;
        }
        let rest = self.translate(&phrase[done..]);
        starts.into_iter().map(|start| start + &rest).collect()
    }
}
