use std::{borrow::Cow, ops::Range};

use wayfarer_core::{Diagnostic, FilePlace};

use super::{Count, Param, Resolver};
use crate::line::Line;

/// The parameters of one line as written, read from left to right.
#[derive(Clone)]
pub struct Args<'a> {
    /// The line, or a trigger's name.
    line: &'a Line,
    /// Where the next parameter starts in `line`, until the last has been read.
    next: Option<usize>,
    /// A trigger's parameters are whole strings.
    listed: &'a [Line],
    /// They are those of a function, so a bare name may be a variable.
    is_call: bool,
    /// How many have been read.
    position: usize,
}

/// [`Args`] that are kept, to be read again in play.
pub(crate) struct KeptArgs {
    pub line: Line,
    from: Option<usize>,
    listed: Box<[Line]>,
}

impl KeptArgs {
    pub fn args(&self) -> Args<'_> {
        Args {
            next: self.from,
            ..Args::of_list(&self.line, &self.listed)
        }
    }
}

wayfarer_core::opaque_debug!(Args<'_>);

/// One parameter as written, trimmed. An empty one is omitted.
struct Arg<'a> {
    line: &'a Line,
    bytes: Range<usize>,
}

/// A type that a field of [`Params`](super::Params) may have: a [`Param`], an `Option` of one, or
/// a `Vec` of one that takes the rest of the line.
pub trait Field: Sized {
    /// The type of each value.
    type Value: Param;

    /// How many values it takes.
    const COUNT: Count;

    /// Makes the field of its values, unless a required one is missing.
    fn collect(values: impl Iterator<Item = Self::Value>) -> Option<Self>;
}

impl<P: Param> Field for P {
    type Value = P;
    const COUNT: Count = Count::One;

    fn collect(mut values: impl Iterator<Item = P>) -> Option<Self> {
        values.next()
    }
}

impl<P: Param> Field for Option<P> {
    type Value = P;
    const COUNT: Count = Count::Optional;

    fn collect(mut values: impl Iterator<Item = P>) -> Option<Self> {
        Some(values.next())
    }
}

impl<P: Param> Field for Vec<P> {
    type Value = P;
    const COUNT: Count = Count::Many;

    fn collect(values: impl Iterator<Item = P>) -> Option<Self> {
        Some(values.collect())
    }
}

impl<'a> Args<'a> {
    /// The parameters that start at the byte `from` of `line`.
    pub(crate) fn of_line(line: &'a Line, from: usize) -> Self {
        Self {
            next: Some(from),
            ..Self::of_list(line, &[])
        }
    }

    pub(crate) fn of_list(name: &'a Line, listed: &'a [Line]) -> Self {
        Self {
            line: name,
            next: None,
            listed,
            is_call: false,
            position: 0,
        }
    }

    pub(crate) fn of_call(call: &'a Line, listed: &'a [Line]) -> Self {
        Self {
            is_call: true,
            ..Self::of_list(call, listed)
        }
    }

    pub(crate) fn is_call(&self) -> bool {
        self.is_call
    }

    pub(crate) fn line(&self) -> &'a Line {
        self.line
    }

    /// The parameters that are yet to be read, as they are written.
    pub(crate) fn texts(&self) -> Vec<Cow<'a, str>> {
        let mut args = self.clone();
        let all = std::iter::from_fn(|| args.next(false).map(|arg| arg.text()));
        let mut texts: Vec<_> = all.collect();
        while texts.pop_if(|it| it.is_empty()).is_some() {}
        texts
    }

    pub(crate) fn keep(&self) -> KeptArgs {
        KeptArgs {
            line: self.line.clone(),
            from: self.next,
            listed: self.listed.into(),
        }
    }

    /// The bytes of some of an action's parameters, or else of the whole line.
    pub(crate) fn span(line: &'a Line, params: Range<usize>) -> Range<usize> {
        let mut args = Self::of_line(line, line.word(0).end);
        let all = std::iter::from_fn(|| args.next(false).map(|arg| arg.bytes));
        (all.take(params.end).skip(params.start))
            .reduce(|first, last| first.start..last.end)
            .unwrap_or(0..line.text.len())
    }

    /// Reads the next field, or reports why not. `default` stands for an omitted parameter.
    pub fn read<F: Field>(
        &mut self,
        name: &str,
        default: Option<&str>,
        is_last: bool,
        resolver: &mut Resolver<'_>,
    ) -> Option<F> {
        let (faults_before, unknown_before) = (resolver.faults(), resolver.braces.unknown.len());
        let takes_rest = is_last && F::Value::FREE_TEXT && F::COUNT != Count::Many;
        let mut args_left = if F::COUNT == Count::Many {
            usize::MAX
        } else {
            1
        };
        let mut default = default;
        let field = F::collect(std::iter::from_fn(|| {
            while args_left > 0 {
                args_left -= 1;
                let Some(arg) = self.next(takes_rest) else {
                    break;
                };
                if !arg.bytes.is_empty() {
                    default = None;
                    resolver.point_at(arg.line, arg.bytes.clone());
                    if let Some(value) =
                        resolver.read_param(&arg.text(), self.position, self.is_call)
                    {
                        return Some(value);
                    }
                }
            }
            let text = default.take()?;
            self.point_at_all(resolver);
            resolver.parse(text)
        }));
        if resolver.faults() > faults_before || resolver.braces.unknown.len() > unknown_before {
            return None;
        }
        if field.is_none() {
            let message = format!("the parameter `{name}` is missing");
            resolver.report(Diagnostic::error(
                "missing-parameter",
                self.place(),
                message,
            ));
        }
        field
    }

    /// Reads a field that is given `self`, whatever the line says.
    pub fn read_holder<F: Field>(&self, resolver: &mut Resolver<'_>) -> Option<F> {
        /// No written parameter has this position.
        const POSITION: usize = usize::MAX;

        self.point_at_all(resolver);
        let has_holder = match &resolver.braces.replay {
            Some(replay) => replay.substituted.contains(&POSITION),
            None => resolver.scope.has(&"self".into()),
        };
        if has_holder {
            let holder = resolver.read_param("self", POSITION, true)?;
            return F::collect(std::iter::once(holder));
        }
        let field = F::collect(std::iter::empty());
        if field.is_none() {
            let message = "this needs a `self`, which only the events of a behaviour have";
            resolver.report(resolver.error(message));
        }
        field
    }

    /// Reports a parameter that no field took.
    pub(crate) fn expect_end(&mut self, resolver: &mut Resolver<'_>) {
        if let Some(spare) =
            std::iter::from_fn(|| self.next(false)).find(|arg| !arg.bytes.is_empty())
        {
            let message = format!("`{}` is one parameter too many", spare.text());
            let place = spare.line.place_of(spare.bytes);
            resolver.report(Diagnostic::error("extra-parameter", place, message));
        }
    }

    pub(crate) fn skip_rest(&mut self) {
        (self.next, self.listed) = (None, &[]);
    }

    pub(crate) fn point_at_all(&self, resolver: &mut Resolver<'_>) {
        resolver.point_at(self.line, 0..self.line.text.len());
    }

    fn place(&self) -> FilePlace {
        self.line.place_of(0..self.line.text.len())
    }

    fn next(&mut self, takes_rest: bool) -> Option<Arg<'a>> {
        self.position += 1;
        if let Some(line) = self.listed.split_off_first() {
            return Some(Arg::trimmed(line, 0..line.text.len()));
        }
        let (start, text) = (self.next?, self.line.text.as_bytes());
        let comma = if takes_rest {
            None
        } else {
            separator(text, start)
        };
        self.next = comma.map(|comma| comma + 1);
        Some(Arg::trimmed(self.line, start..comma.unwrap_or(text.len())))
    }
}

/// The first comma from `start` on that is neither escaped nor part of an expression.
fn separator(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    while at < text.len() {
        match text[at] {
            b',' if !text[..at].ends_with(b"\\") => return Some(at),
            b'{' if text.get(at + 1) == Some(&b'{') => at += 2,
            b'{' => at += 1 + expression_length(&text[at + 1..]),
            _ => at += 1,
        }
    }
    None
}

/// How much of the text after a `{` is an expression with commas in it. Those can only stand in
/// brackets or quotes, so `{a,b}` is still two parameters, as it was in release 0.1.
fn expression_length(rest: &[u8]) -> usize {
    let mut has_opened = false;
    for (at, byte) in rest.iter().enumerate() {
        match byte {
            b'(' | b'\'' => has_opened = true,
            b'}' => return at,
            b'{' => break,
            b',' if !has_opened => break,
            _ => {}
        }
    }
    0
}

impl<'a> Arg<'a> {
    fn trimmed(line: &'a Line, bytes: Range<usize>) -> Self {
        let rest = line.text[bytes.clone()].trim_start();
        let start = bytes.end - rest.len();
        Self {
            line,
            bytes: start..start + rest.trim_end().len(),
        }
    }

    fn text(&self) -> Cow<'a, str> {
        match &self.line.text[self.bytes.clone()] {
            text if text.contains('\\') => text.replace("\\,", ",").into(),
            text => text.into(),
        }
    }
}
