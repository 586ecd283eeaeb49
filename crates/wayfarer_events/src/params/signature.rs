use std::fmt;

use super::args::Field;

/// What an action, condition or trigger does, and what it takes.
#[derive(Clone, Debug)]
pub struct Signature {
    pub(crate) about: &'static str,
    pub(crate) params: Vec<ParamInfo>,
}

/// One parameter of a [`Signature`].
#[derive(Clone, Debug)]
pub struct ParamInfo {
    pub(crate) name: String,
    pub(crate) about: &'static str,
    pub(crate) kind: String,
    pub(crate) count: Count,
    pub(crate) default: Option<&'static str>,
}

/// How many values a [`Field`] takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    One,
    Optional,
    Many,
}

impl Signature {
    /// A signature with this description and these parameters.
    pub fn new(about: &'static str, params: Vec<ParamInfo>) -> Self {
        Self { about, params }
    }

    /// As in `teleport room:room, x:int?`.
    pub(crate) fn usage(&self, name: &str) -> String {
        let params: Vec<_> = self.params.iter().map(ParamInfo::to_string).collect();
        format!("{name} {}", params.join(", "))
            .trim_end()
            .to_owned()
    }

    /// As in `distance(who:character, other:character)`.
    pub(crate) fn call_usage(&self, name: &str) -> String {
        format!("{name}({})", self.usage("").trim_start())
    }
}

impl ParamInfo {
    /// Describes a field of type `F`.
    pub fn of<F: Field>(name: &str, about: &'static str, default: Option<&'static str>) -> Self {
        Self {
            name: name.to_owned(),
            about,
            kind: <F::Value as super::Param>::kind(),
            count: F::COUNT,
            default,
        }
    }
}

impl fmt::Display for ParamInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.kind != self.name {
            write!(f, ":{}", self.kind)?;
        }
        match (self.count, self.default) {
            (_, Some(default)) => write!(f, "={default}"),
            (Count::One, _) => Ok(()),
            (Count::Optional, _) => f.write_str("?"),
            (Count::Many, _) => f.write_str("..."),
        }
    }
}
