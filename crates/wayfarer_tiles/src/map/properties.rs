use std::{collections::BTreeMap, time::Duration};

use bevy::{asset::AssetPath, platform::collections::HashSet};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Heading, Id, Severity, internal::nearest};

use super::{
    element::{Element, TEXT},
    files::beside,
};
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
    /// The file that it names, if its type in Tiled is `file`.
    pub file: Option<AssetPath<'static>>,
    /// Its members, if its type in Tiled is a class. The value is then the name of that class.
    pub members: Option<Properties>,
    /// It comes from a tile or a class.
    is_inherited: bool,
}

impl Properties {
    /// Those written on `owner`, which is in `file`.
    pub(super) fn read(owner: &Element, file: &AssetPath<'_>) -> Self {
        let written = owner.all("properties").flat_map(|it| it.all("property"));
        let written: BTreeMap<_, _> = (written)
            .filter_map(|element| Some((element.get("name")?, element)))
            .collect();
        let read = |(name, element): (&str, &Element)| {
            let (kind, value) = (element.get("type"), text(element)?);
            Some(Property {
                name: Id::new(name),
                place: element.place_of(element.get("value").map_or(TEXT, |_| "value")),
                file: (kind == Some("file") && !value.is_empty()).then(|| beside(file, &value)),
                members: (kind == Some("class")).then(|| Self::read(element, file)),
                value,
                is_inherited: false,
            })
        };
        let mut properties = Self(written.into_iter().filter_map(read).collect());
        properties.sort();
        properties
    }

    fn sort(&mut self) {
        (self.0).sort_by_cached_key(|it| (natural(&it.name), it.name.clone(), it.value.clone()));
    }

    /// Adds those of `others` that it lacks.
    fn fill(&mut self, others: impl Iterator<Item = Property>) {
        let own: HashSet<_> = self.iter().map(|it| it.name.clone()).collect();
        self.0.extend(others.filter(|it| !own.contains(&it.name)));
        self.sort();
    }

    /// Adds those of the template of the object at `place`.
    pub(super) fn take_template(&mut self, template: Self, place: &FilePlace) {
        let moved = |it| Property {
            place: place.clone(),
            ..it
        };
        self.fill(template.0.into_iter().map(moved));
    }

    /// Adds those of an object's tile, or of a class, that are `wanted`.
    pub(super) fn inherit(&mut self, others: &Self, wanted: impl Fn(&Property) -> bool) {
        let inherited = |it: &Property| Property {
            is_inherited: true,
            ..it.clone()
        };
        self.fill(others.iter().filter(|it| wanted(it)).map(inherited));
    }

    /// Adds the members of a class. Tiled cannot leave a member unset, so one whose default is
    /// empty counts as unset while it is empty. Only an `enter_from` means something when emptied.
    pub(super) fn take_defaults(&mut self, defaults: &Self) {
        self.inherit(defaults, |it| !it.value.is_empty());
        let empty = defaults
            .iter()
            .filter(|it| it.value.is_empty() && it.name != "enter_from");
        let optional: HashSet<_> = empty.map(|it| &it.name).collect();
        (self.0).retain(|it| !(it.value.is_empty() && optional.contains(&it.name)));
    }

    /// Roughly the memory that they take.
    pub(super) fn bytes(&self) -> usize {
        let bytes = |it: &Property| {
            size_of::<Property>() + it.value.len() + it.members.as_ref().map_or(0, Self::bytes)
        };
        self.iter().map(bytes).sum()
    }

    /// The class and members of each property that has them.
    pub(super) fn classes_mut(&mut self) -> impl Iterator<Item = (&str, &mut Self)> {
        (self.0.iter_mut()).filter_map(|it| Some((it.value.as_str(), it.members.as_mut()?)))
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Property> {
        self.0.iter()
    }

    /// Any other value is the game's own business.
    pub(crate) fn is_true(&self, name: &str) -> bool {
        self.find(name)
            .is_some_and(|it| it.value.eq_ignore_ascii_case("true"))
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
        let Property {
            value,
            place,
            is_inherited,
            ..
        } = self.find(name)?;
        let read = T::from_property(value.trim());
        if read.is_none() {
            let message = format!("expected {} for `{name}`, found `{value}`", T::EXPECTED);
            let mut problem = Diagnostic::error("bad-value", place.clone(), message);
            // Release 0.1 did not inherit it, and so played the map.
            if *is_inherited {
                problem.severity = Severity::Warning;
            }
            problems.push(problem);
        }
        read
    }

    /// Warns of each name that is nearly one of `known`, where `act1` stands for any number.
    /// Any other name is the game's own business.
    pub(super) fn warn_of_slips(&self, known: &[&str], problems: &mut Diagnostics) {
        for Property { name, place, .. } in self.iter().filter(|it| !it.is_inherited) {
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

/// The value of a `<property>` or of a list's `<item>`, unless it is a colour left unset.
fn text(element: &Element) -> Option<String> {
    let written = element.get("value").unwrap_or_else(|| element.text());
    Some(match element.get("type") {
        Some("color") => format!(
            "#{:08x}",
            u32::from_be_bytes(Colour::from_tiled(written)?.0)
        ),
        Some("float") => {
            (written.parse::<f32>()).map_or_else(|_| written.into(), |it| it.to_string())
        }
        Some("class") => element.get("propertytype").unwrap_or_default().into(),
        Some("list") => (element.all("item").filter_map(text).collect::<Vec<_>>()).join(","),
        _ => written.into(),
    })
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
