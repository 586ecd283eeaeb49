use std::{cell::RefCell, fmt::Write, ops::Range};

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Diagnostic, Highlight, Id, Languages,
    internal::{LanguageUsesInternals, LanguagesInternals, Template, parse_colour},
};

use super::{
    Param, Resolver,
    braces::{Slot, Source},
};
use crate::{
    Condition, ConditionContext, Nature, Variable, Variables, expression::Formula,
    internal::ResolverInternals,
};

/// Text for the player, in which `{expression}` shows a value, `{@key}` a text in the player's
/// language, and `{{` a brace. `{*}` starts emphasis, `{#rrggbb}` a colour, and `{/}` ends either.
#[derive(Clone, Debug)]
pub struct ScriptText(Template<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Shown(Source),
    Key(Box<Keyed>),
    Tag(Tag),
}

/// Starts or ends a [`Highlight`].
#[derive(Clone, Copy, Debug)]
enum Tag {
    Start(Option<[u8; 4]>),
    End,
}

impl Piece {
    /// Reads braces that hold no key, at the byte `offset` of the parameter.
    fn read(text: &str, offset: usize, resolver: &mut Resolver<'_>) -> Self {
        let tag = match text {
            "*" => Some(Tag::Start(None)),
            "/" => Some(Tag::End),
            _ if text.starts_with('#') => parse_colour(text).map(|it| Tag::Start(Some(it))),
            _ => None,
        };
        match tag.filter(|_| !resolver.is_variable(&text.into())) {
            Some(tag) => Self::Tag(tag),
            None => Self::Shown(resolver.read_braces(text, offset).0),
        }
    }

    fn write(&self, text: &mut String, value: WriteValue<'_>, tag: &dyn Fn(Tag, usize)) {
        match self {
            Self::Shown(source) => value(source, text),
            Self::Tag(own) => tag(*own, text.len()),
            Self::Key(keyed) => keyed.languages.write(&keyed.key, text, &|slot, text| {
                if let Ok(at) = keyed.pieces.binary_search_by_key(&slot, |it| &it.0) {
                    keyed.pieces[at].1.write(text, value, tag);
                }
            }),
        }
    }
}

type WriteValue<'a> = &'a dyn Fn(&Source, &mut String);

#[derive(Clone, Debug)]
struct Keyed {
    key: Id,
    languages: Languages,
    /// For what its text has in braces in any language, in order of that.
    pieces: Box<[(Id, Piece)]>,
}

impl ScriptText {
    /// The text with the variables' present values. An unset one shows as 0. A result of over
    /// 64 MiB is cut short.
    pub fn fill(&self, variables: &Variables) -> String {
        self.fill_with(&|source, text| _ = write!(text, "{}", source.value(variables)))
    }

    /// As [`fill`](Self::fill), with the parts that are marked to stand out.
    pub fn fill_highlighted(&self, variables: &Variables) -> (String, Vec<Highlight>) {
        let tags = RefCell::new(Vec::new());
        let text = self.0.fill(|piece, text| {
            let value = |source: &Source, text: &mut String| {
                _ = write!(text, "{}", source.value(variables))
            };
            piece.write(text, &value, &|tag, at| tags.borrow_mut().push((tag, at)));
        });
        let tags = tags.into_inner();
        let ends = tags.iter().skip(1).map(|it| it.1).chain([text.len()]);
        let highlights = tags
            .iter()
            .zip(ends)
            .filter_map(|(&(tag, start), end)| match tag {
                Tag::Start(colour) if start < end => Some(Highlight::new(start..end, colour)),
                _ => None,
            });
        let highlights = highlights.collect();
        (text, highlights)
    }

    fn fill_with(&self, value: WriteValue<'_>) -> String {
        self.0
            .fill(|piece, text| piece.write(text, value, &|_, _| {}))
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.0.slots().any(|piece| matches!(piece, Piece::Key(_)))
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.slots().filter_map(|piece| match piece {
            Piece::Shown(source) => Some(source),
            Piece::Key(_) | Piece::Tag(_) => None,
        })
    }

    /// The text, if it is always the same.
    pub(crate) fn plain(&self) -> Option<String> {
        let is_plain = !self.has_keys() && self.sources().all(|it| it.fixed().is_some());
        is_plain.then(|| {
            self.fill_with(&|source, text| text.extend(source.fixed().map(ToString::to_string)))
        })
    }
}

impl Param for ScriptText {
    const FREE_TEXT: bool = true;

    fn kind() -> String {
        "text".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        if resolver.braces.is_value {
            return Ok(Self(Template::plain(text)));
        }
        let template = Template::parse_slots(text, |bytes| {
            match Languages::key_in(text[bytes.clone()].trim()) {
                Some(key) => Piece::Key(Keyed::read(key.into(), bytes, resolver).into()),
                None => Piece::read(&text[bytes.clone()], bytes.start, resolver),
            }
        });
        template.map(Self).map_err(|error| {
            let place = resolver.place_of(error.bytes.clone());
            Diagnostic::error("bad-parameter", place, error.to_string())
        })
    }
}

impl Keyed {
    /// Reads the `{@key}` whose inside is at these bytes of the parameter.
    fn read(key: Id, bytes: Range<usize>, resolver: &mut Resolver<'_>) -> Self {
        let languages = resolver.world().resource::<Catalogue>().languages();
        resolver.warn_by(|place, problems| languages.check_key(&key, place, problems));
        let pieces = languages.slots(&key).into_iter().map(|slot| {
            let help = || format!("the text `{key}` has `{{{slot}}}`");
            let read = |it: &mut Resolver<'_>| it.with_help(help, |it| Piece::read(slot, 0, it));
            (slot.clone(), resolver.all_at(bytes.clone(), read))
        });
        Self {
            pieces: pieces.collect(),
            languages: languages.clone(),
            key,
        }
    }
}

/// A [`ScriptText`] that is no action's parameter, and so works out its own expressions.
pub(crate) struct ShownText {
    text: ScriptText,
    /// Each with the variable that stands for it, in order of that.
    expressions: Box<[(Variable, Box<Formula>)]>,
}

impl ShownText {
    /// Reads the parameter that the resolver points at.
    pub(crate) fn read(text: &str, resolver: &mut Resolver<'_>) -> Option<Self> {
        let text = resolver.parse(text);
        let computed = resolver
            .braces
            .slots
            .drain(..)
            .filter_map(|slot| match slot {
                Slot::Computed(expr, variable) => Some((variable, expr)),
                _ => None,
            });
        let mut expressions: Box<[_]> = computed.collect();
        expressions.sort_unstable_by_key(|it| it.0.index());
        if expressions.iter().any(|it| it.1.nature() == Nature::Random) {
            resolver.refuse_luck_in_text();
        }
        Some(Self {
            text: text?,
            expressions,
        })
    }

    pub fn fill(&self, world: &World) -> Result<String> {
        let mut cx = ConditionContext::new(world);
        let values = self.expressions.iter().map(|(_, expr)| expr.value(&mut cx));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok(self.text.fill_with(&|source, text| {
            let computed = match source {
                Source::Variable(it) => self
                    .expressions
                    .binary_search_by_key(&it.index(), |it| it.0.index())
                    .ok(),
                Source::Value(_) => None,
            };
            let value = computed.map_or_else(|| source.value(cx.variables()), |at| &values[at]);
            _ = write!(text, "{value}");
        }))
    }
}

impl Resolver<'_> {
    pub(crate) fn refuse_luck_in_text(&mut self) {
        let message = "this text may be shown any number of times, so it cannot draw on luck";
        let problem = Diagnostic::error("chance-every-frame", self.place(), message);
        self.report(problem.with_help("set a variable first, and show that"));
    }
}
