//! Text in which some parts stand out.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::Highlight;
use wayfarer_tiles::Colour;

use super::Look;

impl Look<'_> {
    /// Cuts some bytes of a text into runs of one colour. The first is `plain`, and may be empty.
    pub fn runs(
        &self,
        bytes: Range<usize>,
        highlights: &[Highlight],
        plain: Color,
    ) -> Vec<(Range<usize>, Color)> {
        let (mut runs, mut done) = (Vec::new(), bytes.start);
        for Highlight {
            bytes: marked,
            colour,
            ..
        } in highlights
        {
            let marked = marked.start.max(done)..marked.end.min(bytes.end);
            if !marked.is_empty() {
                let colour = colour.map_or(self.theme.accent, |it| crate::map::colour(Colour(it)));
                runs.extend([(done..marked.start, plain), (marked.clone(), colour)]);
                done = marked.end;
            }
        }
        runs.push((done..bytes.end, plain));
        runs
    }

    pub fn highlighted(
        &self,
        text: &str,
        highlights: &[Highlight],
        size: f32,
        plain: Color,
    ) -> impl Bundle + use<> {
        let mut runs = self.runs(0..text.len(), highlights, plain).into_iter();
        let part = |bytes| text.get(bytes).unwrap_or_default();
        let first = runs.next().map_or("", |(bytes, _)| part(bytes));
        let spans: Vec<_> = runs
            .map(|(bytes, colour)| (TextSpan::new(part(bytes)), self.style(size, colour)))
            .collect();
        let layout = TextLayout::linebreak(LineBreak::WordOrCharacter);
        (
            Text::new(first),
            layout,
            self.style(size, plain),
            Children::spawn(spans),
        )
    }
}
