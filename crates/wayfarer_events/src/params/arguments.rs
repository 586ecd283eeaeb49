//! The parameters that events and behaviours declare, and the values that lines give them.

use wayfarer_core::{Diagnostic, Id};

use super::{
    Count, Literal, Param, Resolver,
    args::Args,
    kinds::{boolean, number},
};
use crate::{Value, expression::Type, line::Line};

/// Values for the parameters of an event, by name.
pub type Arguments = Vec<(Id, Value)>;

/// A declaration such as `n:int=1`.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: Id,
    /// The [kind](Param::kind) of its type.
    pub kind: String,
    pub count: Count,
    pub default: Option<String>,
    /// Reads a value as its type does, for the faults and the notes.
    pub check: fn(&Value, &mut Resolver<'_>) -> bool,
    pub line: Line,
}

impl Parameter {
    pub fn checker<P: Param>() -> fn(&Value, &mut Resolver<'_>) -> bool {
        |value, resolver| resolver.parse_value::<P>(value).is_some()
    }

    /// Stands in for a declaration with a fault, which is then one error and not one for each use.
    pub fn faulty(line: &Line) -> Self {
        Self {
            name: line.text.split(':').next().unwrap_or_default().into(),
            kind: String::new(),
            count: Count::Optional,
            default: None,
            check: |_, _| true,
            line: line.clone(),
        }
    }

    /// As in `gift what:item, n:int=1`.
    pub fn usage(name: &str, params: &[Self]) -> String {
        let params: Vec<_> = params.iter().map(|it| &*it.line.text).collect();
        format!("{name} {}", params.join(", ")).trim_end().into()
    }

    pub fn ty(&self) -> Type {
        Type::of_kind(&self.kind)
    }

    pub fn is_required(&self) -> bool {
        self.count == Count::One && self.default.is_none()
    }

    /// The value as one of this parameter's type.
    pub fn convert(&self, value: Value) -> Result<Value, String> {
        let is_whole = |number: f64| number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        Ok(match (self.ty(), &*self.kind, value) {
            (Type::Text, "text", value) => value.to_string().into(),
            (Type::Text | Type::Id, _, value) => Id::new(&value.to_string()).as_str().into(),
            (Type::Unknown, _, value)
            | (Type::Bool, _, value @ Value::Bool(_))
            | (_, "int", value @ Value::Int(_)) => value,
            (_, "int", Value::Decimal(number)) if is_whole(number) => Value::Int(number as i64),
            (Type::Number, kind, value)
                if kind != "int"
                    && let Some(number) = value.as_f64() =>
            {
                number.into()
            }
            (_, kind, value) => {
                return Err(format!("`{}` takes `{kind}`, and not `{value}`", self.name));
            }
        })
    }

    /// Checks and converts a value that is known at load.
    fn accept(&self, value: Value, resolver: &mut Resolver<'_>) -> Option<Value> {
        let converted = (self.check)(&value, resolver).then(|| self.convert(value))?;
        converted
            .map_err(|cause| resolver.report(resolver.error(cause)))
            .ok()
    }

    /// What text without braces means for this parameter.
    fn value_of(&self, text: &str) -> Value {
        let literal = || {
            boolean(text)
                .map(Value::from)
                .or_else(|| number(text)?.ok())
        };
        let is_text = matches!(self.ty(), Type::Text | Type::Id);
        literal()
            .filter(|_| !is_text)
            .unwrap_or_else(|| text.into())
    }

    /// Its default, if it has one without faults.
    pub fn default_value(&self, resolver: &mut Resolver<'_>) -> Option<Value> {
        resolver.point_at(&self.line, 0..self.line.text.len());
        self.accept(self.value_of(self.default.as_deref()?), resolver)
    }

    /// Reads a value for each of `params`, or gives `None` if one has a fault or is yet unknown.
    /// Those that are omitted are left out.
    pub fn read_all(
        params: &[Self],
        args: &mut Args<'_>,
        resolver: &mut Resolver<'_>,
    ) -> Option<Vec<(Self, Literal)>> {
        let (mut given, mut is_whole) = (Vec::new(), true);
        for (at, param) in params.iter().enumerate() {
            resolver.parameter = Some(param.clone());
            let read = match param.kind == "text" || param.kind == "value" {
                true => param.read::<true>(args, at + 1 == params.len(), resolver),
                false => param.read::<false>(args, false, resolver),
            };
            resolver.parameter = None;
            is_whole &= read.is_some();
            given.extend(read.flatten().map(|value| (param.clone(), value)));
        }
        is_whole.then_some(given)
    }

    /// Reads the values for an event that only play can tell, for their expressions.
    pub fn read_unknown(args: &mut Args<'_>, resolver: &mut Resolver<'_>) {
        resolver.parameter = Some(Self {
            kind: "place|value".into(),
            ..Self::faulty(args.line())
        });
        args.read::<Vec<Argument<false>>>("arguments", None, true, resolver);
        resolver.parameter = None;
    }

    fn read<const IS_TEXT: bool>(
        &self,
        args: &mut Args<'_>,
        is_last: bool,
        resolver: &mut Resolver<'_>,
    ) -> Option<Option<Literal>> {
        let argument = match self.is_required() {
            true => Some(args.read::<Argument<IS_TEXT>>(&self.name, None, is_last, resolver)?),
            false => args.read::<Option<Argument<IS_TEXT>>>(&self.name, None, is_last, resolver)?,
        };
        Some(argument.map(|it| it.0))
    }
}

/// The value for [`Resolver::parameter`].
struct Argument<const IS_TEXT: bool>(Literal);

impl<const IS_TEXT: bool> Param for Argument<IS_TEXT> {
    const FREE_TEXT: bool = IS_TEXT;

    fn kind() -> String {
        Literal::kind()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let param = resolver.parameter.clone().expect("`read_all` sets it");
        read_argument(&param, text, resolver).map(Self)
    }
}

fn read_argument(
    param: &Parameter,
    text: &str,
    resolver: &mut Resolver<'_>,
) -> Result<Literal, Diagnostic> {
    let literal = match text.contains('{') {
        true => Literal::parse(text, resolver)?,
        false => Literal::of(param.value_of(text)),
    };
    match literal.fixed() {
        // A fault has been reported, so no value is used.
        Some(value) => Ok(param
            .accept(value.clone(), resolver)
            .map_or(literal, Literal::of)),
        None if param.kind == "text" => Ok(literal),
        None => resolver
            .require(param.ty(), literal.1, text)
            .map(|()| literal),
    }
}
