//! The built-in types of parameter.

use std::{num::IntErrorKind, time::Duration};

use wayfarer_core::{Comparison, Diagnostic, Id, internal::MAX_TEXT_BYTES};

use super::{
    Param, Resolver, ScriptText,
    braces::{Source, in_braces},
};
use crate::{
    EventKey, Value, Variable, Variables, expression::Type, internal::ResolverInternals,
    summary::Mention,
};

macro_rules! whole_numbers {
    ($($ty:ty),*) => {$(
        impl Param for $ty {
            fn kind() -> String {
                "int".into()
            }

            fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
                whole_number(text, (Self::MIN as i128, Self::MAX as i128), resolver)
            }
        }
    )*};
}

whole_numbers!(i8, i16, i32, i64, u8, u16, u32, u64, usize);

fn whole_number<N: TryFrom<i128>>(
    text: &str,
    (min, max): (i128, i128),
    resolver: &Resolver<'_>,
) -> Result<N, Diagnostic> {
    match text.parse::<i128>() {
        Err(error) if *error.kind() == IntErrorKind::InvalidDigit => {
            Err(resolver.error(format!("expected a whole number, found `{text}`")))
        }
        number => number
            .ok()
            .and_then(|number| N::try_from(number).ok())
            .ok_or_else(|| {
                resolver.error(format!(
                    "expected a whole number from {min} to {max}, found `{text}`"
                ))
            }),
    }
}

macro_rules! decimals {
    ($($ty:ty),*) => {$(
        impl Param for $ty {
            fn kind() -> String {
                "number".into()
            }

            fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
                let number = text.parse().ok().filter(|number: &Self| number.is_finite());
                number.ok_or_else(|| resolver.error(format!("expected a number, found `{text}`")))
            }
        }
    )*};
}

decimals!(f32, f64);

impl Param for bool {
    fn kind() -> String {
        "bool".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        boolean(text).ok_or_else(|| {
            let message = format!("expected `true` or `false`, found `{text}`");
            resolver.error(message).suggest(text, ["true", "false"])
        })
    }
}

/// Reads a number as scripts write it: `None` if `text` is not one, an error if it is too large.
pub(crate) fn number(text: &str) -> Option<Result<Value, String>> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    // Rust would also read "inf" and "nan".
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let number = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().ok().map(Value::Int)
    } else {
        let decimal: f64 = text.parse().ok()?;
        decimal.is_finite().then_some(Value::Decimal(decimal))
    };
    Some(number.ok_or_else(|| format!("`{text}` is too large a number")))
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    let is = |word| text.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

/// Text exactly as written. See [`ScriptText`] for text that shows variables.
impl Param for String {
    const FREE_TEXT: bool = true;

    fn kind() -> String {
        "text".into()
    }

    fn parse(text: &str, _: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        Ok(text.into())
    }
}

/// Any name, with its case folded.
impl Param for Id {
    fn kind() -> String {
        "name".into()
    }

    fn parse(text: &str, _: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        Ok(text.into())
    }
}

/// An action is taken to write the variable, and anything else to read it.
impl Param for Variable {
    fn kind() -> String {
        "variable".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        check_name(text, resolver)?;
        resolver.named_variable(text)
    }
}

fn check_name(text: &str, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
    if text.contains(['{', '}']) {
        return Err(resolver.error("a variable is named without braces here"));
    }
    if number(text).is_some() {
        return Err(resolver.error(format!(
            "expected a variable's name, found the number `{text}`"
        )));
    }
    if text.contains(|c: char| c.is_whitespace() || c == '=') {
        resolver.warn(format!(
            "all of `{text}` is one variable's name; is a comma missing?"
        ));
    }
    Ok(())
}

const MOST_TEXT_KIB: usize = 64;

/// A boolean, whole number or decimal if it reads as one, and otherwise [`ScriptText`].
/// An `{expression}` alone is its value, of whatever type.
#[derive(Clone, Debug)]
pub struct Literal(LiteralForm, pub(crate) Type);

#[derive(Clone, Debug)]
enum LiteralForm {
    Fixed(Value),
    Copied(Variable),
    Filled(ScriptText),
}

impl Literal {
    pub(super) fn of(value: Value) -> Self {
        let ty = Type::of(&value);
        Self(LiteralForm::Fixed(value), ty)
    }

    /// The value, with any braces filled in.
    pub fn value(&self, variables: &Variables) -> Value {
        match &self.0 {
            LiteralForm::Fixed(value) => value.clone(),
            LiteralForm::Copied(variable) => variables.value_or_zero(*variable).clone(),
            LiteralForm::Filled(text) => Value::Text(text.fill(variables)),
        }
    }

    /// As [`value`](Self::value), for a variable to hold. Text that doubles in a loop would
    /// otherwise take all memory long before the loop ran out of steps.
    pub(crate) fn value_to_keep(&self, variables: &Variables) -> Result<Value, String> {
        match self.value(variables) {
            Value::Text(text) if text.len() > MOST_TEXT_KIB << 10 => Err(format!(
                "a variable holds at most {MOST_TEXT_KIB} KiB of text"
            )),
            Value::Text(text) if variables.text_bytes + text.len() > MAX_TEXT_BYTES => {
                Err("all variables together hold at most 64 MiB of text".into())
            }
            value => Ok(value),
        }
    }

    /// Whether it could come to more text than a variable holds.
    pub(crate) fn may_be_too_long(&self) -> bool {
        match &self.0 {
            LiteralForm::Fixed(Value::Text(text)) => text.len() > MOST_TEXT_KIB << 10,
            LiteralForm::Fixed(_) | LiteralForm::Copied(_) => false,
            LiteralForm::Filled(_) => true,
        }
    }

    /// The value, if it depends on no variable.
    pub fn fixed(&self) -> Option<&Value> {
        match &self.0 {
            LiteralForm::Fixed(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn same_as(&self, value: &Value, variables: &Variables) -> bool {
        match &self.0 {
            LiteralForm::Fixed(own) => own.same_as(value),
            _ => self.value(variables).same_as(value),
        }
    }
}

impl Param for Literal {
    const FREE_TEXT: bool = true;

    fn kind() -> String {
        "value".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        if let Some(inner) = in_braces(text).filter(|_| !resolver.braces.is_value) {
            let (source, ty) = resolver.read_braces(inner, 1);
            resolver.depend_on(&source);
            return Ok(match source {
                Source::Variable(variable) => Self(LiteralForm::Copied(variable), ty),
                Source::Value(value) => Self(LiteralForm::Fixed(value), ty),
            });
        }
        if let Some(flag) = boolean(text) {
            return Ok(Self::of(flag.into()));
        }
        if let Some(number) = number(text) {
            return number
                .map(Self::of)
                .map_err(|message| resolver.error(message));
        }
        let (written, text) = (text, ScriptText::parse(text, resolver)?);
        if text.has_keys() {
            let problem = resolver
                .error("a value is the same in every language, so it cannot hold a `{@key}`");
            return Err(problem.with_help("write `{{@` for those two characters"));
        }
        if let Some(plain) = text.plain() {
            return Ok(Self::of(plain.into()));
        }
        if ["} + ", " + {", "} * ", " * {"]
            .iter()
            .any(|it| written.contains(it))
        {
            resolver.warn(format!(
                "`{written}` is text; to work it out, put all of it in one pair of braces"
            ));
        }
        text.sources().for_each(|source| resolver.depend_on(source));
        Ok(Self(LiteralForm::Filled(text), Type::Text))
    }
}

/// A number, the name of a variable, or an `{expression}`.
#[derive(Clone, Debug)]
pub struct Operand(Source, pub(crate) Type);

impl Operand {
    /// The number, if it is known at load.
    pub fn fixed(&self) -> Option<&Value> {
        self.0.fixed().filter(|value| value.as_f64().is_some())
    }

    /// The number, or what the variable holds; 0 if that is unset.
    #[inline]
    pub fn value<'a>(&'a self, variables: &'a Variables) -> &'a Value {
        self.0.value(variables)
    }
}

impl Param for Operand {
    fn kind() -> String {
        "number|variable".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        if boolean(text).is_some() {
            let problem =
                resolver.error(format!("expected a number or a variable, found `{text}`"));
            return Err(problem.with_help("`variable_set` tests for `true` and `false`"));
        }
        if let Some(number) = number(text) {
            let number = number.map_err(|message| resolver.error(message))?;
            return Ok(Self(Source::Value(number), Type::Number));
        }
        let (source, ty) = match in_braces(text).filter(|_| !resolver.braces.is_value) {
            Some(inner) => resolver.read_braces(inner, 1),
            None => {
                check_name(text, resolver)?;
                resolver.read_name(text)
            }
        };
        resolver.depend_on(&source);
        Ok(Self(source, ty))
    }
}

/// A length of time: a number of seconds, or an `{expression}` that gives one.
#[derive(Clone, Debug)]
pub struct Seconds(Operand);

impl Seconds {
    /// The time, or why it is not one.
    pub fn duration(&self, variables: &Variables) -> Result<Duration, String> {
        duration(self.0.value(variables))
    }
}

fn duration(seconds: &Value) -> Result<Duration, String> {
    let duration = seconds
        .as_f64()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| format!("`{seconds}` is not a number of seconds that can be waited"))
}

impl Param for Seconds {
    fn kind() -> String {
        "seconds".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        if in_braces(text).is_some() {
            resolver.allow_for_failure();
            let seconds = Operand::parse(text, resolver)?;
            resolver.require(Type::Number, seconds.1, text)?;
            return Ok(Self(seconds));
        }
        let Ok(seconds) = text.parse().map(Value::Decimal) else {
            return Err(resolver.error(format!(
                "expected seconds or a `{{variable}}`, found `{text}`"
            )));
        };
        if let Err(cause) = duration(&seconds) {
            resolver.allow_for_failure();
            resolver.warn(format!("{cause}, so the event will fail here"));
        }
        Ok(Self(Operand(Source::Value(seconds), Type::Number)))
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Probability(pub f64);

impl Param for Probability {
    fn kind() -> String {
        "probability".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let number = text
            .parse()
            .ok()
            .filter(|number| (0.0..=1.0).contains(number));
        number
            .map(Self)
            .ok_or_else(|| resolver.error(format!("expected a number from 0 to 1, found `{text}`")))
    }
}

/// An event of the same room as the line, or else a global one.
#[derive(Clone, Debug)]
pub struct EventName {
    key: EventKey,
    pub(crate) index: usize,
}

impl EventName {
    /// Which event it is.
    pub fn key(&self) -> &EventKey {
        &self.key
    }
}

impl Param for EventName {
    fn kind() -> String {
        "event".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let (events, room, name) = (resolver.events, resolver.room.as_ref(), Id::new(text));
        let prefix = resolver.scope.event_prefix.as_ref();
        let of_holder =
            prefix.and_then(|it| events.visible_from(room, &format!("{it}{name}").into()));
        // The events of an entity may go at any time, and those of a behaviour without a holder are not kept.
        let is_lasting = |(key, index): &(EventKey, usize)| {
            let is_of_entity = prefix.is_some() && events.of_entities.contains(index);
            !is_of_entity && !key.name.starts_with('{')
        };
        let found = (of_holder.or_else(|| events.visible_from(room, &name).filter(is_lasting)))
            .map(|(key, index)| Self { key, index });
        let found = found.ok_or_else(|| events.unknown(room, &name, resolver.place()))?;
        resolver.note(Mention::Event(found.key.clone()));
        Ok(found)
    }
}

const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];

impl Param for Comparison {
    fn kind() -> String {
        COMPARISONS.map(|(symbol, _)| symbol).join("|")
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let symbols = COMPARISONS.map(|(symbol, _)| symbol);
        let found = COMPARISONS.into_iter().find(|&(symbol, _)| symbol == text);
        (found.map(|(_, comparison)| comparison))
            .ok_or_else(|| resolver.no_variant::<Self>(text, &symbols, Vec::new()))
    }
}
