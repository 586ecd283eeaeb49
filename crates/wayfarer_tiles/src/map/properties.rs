use std::time::Duration;

use tiled::PropertyValue;
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Heading, Id, internal::nearest};

use super::xml::Xml;
use crate::{Colour, Sides};

/// The custom properties of a map, layer, tile or object, in natural order: `act2` before `act10`.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<Property>);

/// One custom property.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Property {
    /// Its name.
    pub name: Id,
    /// Its value as text, whatever its type in Tiled.
    pub value: String,
    /// Where the value is written; for one from a template, where the object is.
    pub place: FilePlace,
}

impl Properties {
    pub(super) fn read(values: &tiled::Properties, owner: Xml<'_>) -> Self {
        let written = owner.all("properties").flat_map(Xml::children);
        let written: std::collections::BTreeMap<_, _> = (written)
            .filter_map(|element| Some((element.get("name")?, element)))
            .collect();
        let read = |(name, value): (&String, &PropertyValue)| Property {
            name: Id::new(name),
            value: text(value),
            place: match written.get(name.as_str()) {
                Some(element) if element.get("value").is_some() => element.place_of("value"),
                Some(element) => element.place_of_text(),
                None => owner.place(),
            },
        };
        let mut properties: Vec<_> = values.iter().map(read).collect();
        properties.sort_by_cached_key(|it| (natural(&it.name), it.name.clone(), it.value.clone()));
        Self(properties)
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Property> {
        self.0.iter()
    }

    /// The one with this name, which is in lower case.
    pub fn find(&self, name: &str) -> Option<&Property> {
        self.0.iter().find(|property| property.name == name)
    }

    /// Those named `prefix` and a number, such as `act1` and `act2`.
    pub fn numbered<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a Property> {
        self.iter().filter(move |it| is_numbered(&it.name, prefix))
    }

    /// The value of the one with this name. A faulty value is reported, and counts as none.
    pub fn get<T: FromProperty>(&self, name: &str, problems: &mut Diagnostics) -> Option<T> {
        let Property { value, place, .. } = self.find(name)?;
        let read = T::from_property(value.trim());
        if read.is_none() {
            let message = format!("expected {} for `{name}`, found `{value}`", T::EXPECTED);
            problems.push(Diagnostic::error("bad-value", place.clone(), message));
        }
        read
    }

    /// Warns of each name that is nearly one of `known`, where `act1` stands for any number.
    /// Any other name is the game's own business.
    pub(super) fn warn_of_slips(&self, known: &[&str], problems: &mut Diagnostics) {
        for Property { name, place, .. } in self.iter() {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let usual = if stem == &**name {
                stem.into()
            } else {
                format!("{stem}1")
            };
            let is_known = |known: &&str| {
                *known == &**name
                    || (known.strip_suffix('1')).is_some_and(|it| is_numbered(name, it))
            };
            let spelt_out = known.iter().find(|known| {
                (known.strip_suffix('1')).is_some_and(|prefix| name.starts_with(prefix))
            });
            if name.len() > 2
                && !known.iter().any(is_known)
                && let Some(meant) = nearest(&usual, known).or(spelt_out)
            {
                let message = format!("the property `{name}` means nothing here");
                let problem = Diagnostic::warning("unknown-property", place.clone(), message);
                problems.push(problem.with_help(format!("did you mean `{meant}`?")));
            }
        }
    }
}

fn is_numbered(name: &str, prefix: &str) -> bool {
    let rest = name.strip_prefix(prefix);
    rest.is_some_and(|rest| rest.chars().next().is_none_or(|next| next.is_ascii_digit()))
}

/// Runs of letters, each with the number that follows it.
fn natural(mut name: &str) -> Vec<(String, u128)> {
    let mut key = Vec::new();
    while !name.is_empty() {
        let end = |text: &str, digits| text.find(|c: char| c.is_ascii_digit() != digits);
        let (letters, rest) = name.split_at(end(name, false).unwrap_or(name.len()));
        let (digits, rest) = rest.split_at(end(rest, true).unwrap_or(rest.len()));
        key.push((letters.into(), digits.parse().unwrap_or(0)));
        name = rest;
    }
    key
}

fn text(value: &PropertyValue) -> String {
    match value {
        PropertyValue::BoolValue(flag) => flag.to_string(),
        PropertyValue::FloatValue(number) => number.to_string(),
        PropertyValue::IntValue(number) => number.to_string(),
        PropertyValue::ObjectValue(id) => id.to_string(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.clone(),
        PropertyValue::ColorValue(colour) => {
            format!("#{:08x}", u32::from_be_bytes(Colour::from_tiled(*colour).0))
        }
        PropertyValue::ListValue(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        PropertyValue::ClassValue { property_type, .. } => property_type.clone(),
    }
}

/// A type that a [`Property`] can hold.
pub trait FromProperty: Sized {
    /// What an error says was expected.
    const EXPECTED: &str;

    /// Reads trimmed text.
    fn from_property(text: &str) -> Option<Self>;
}

macro_rules! from_property {
    ($($ty:ty, $expected:literal, |$text:ident| $read:expr;)*) => {$(
        impl FromProperty for $ty {
            const EXPECTED: &str = $expected;

            fn from_property($text: &str) -> Option<Self> {
                $read
            }
        }
    )*};
}

from_property! {
    bool, "`true` or `false`", |text| text.to_lowercase().parse().ok();
    i32, "a whole number", |text| text.parse().ok();
    u16, "a whole number from 0 to 65535", |text| text.parse().ok();
    f32, "a number from 0 to 1000", |text| text.parse().ok().filter(|n| (0.0..=1e3).contains(n));
    Duration, "seconds", |text| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    String, "a name", |text| (!text.is_empty()).then(|| text.into());
    Id, "a name", |text| (!text.is_empty()).then(|| text.into());
    Colour, "a colour such as `#ffd696`", |text| Colour::parse(text);
    Heading, "`up`, `down`, `left` or `right`", |text| Heading::named(text);
    Sides, "directions such as `up,left`", |text| text
        .split(',')
        .filter(|side| !side.trim().is_empty())
        .try_fold(Sides::NONE, |sides, side| Some(sides.with(Heading::named(side)?)));
}
