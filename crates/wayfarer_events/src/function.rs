//! Functions that expressions can call.

use bevy::prelude::*;
use wayfarer_core::Id;

use crate::{ConditionContext, Nature, Value, expression::Type};

/// A value that an expression asks for, as in `{weight(sack) + 1}`. `self` is the parameters.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_events::prelude::*};
/// /// The number of letters in a text.
/// #[derive(Params)]
/// struct Length {
///     text: String,
/// }
///
/// impl ScriptFunction for Length {
///     type Output = i64;
///
///     fn value(&self, _: &mut ConditionContext) -> Result<i64> {
///         Ok(self.text.chars().count().try_into()?)
///     }
/// }
///
/// App::new().add_plugins((MinimalPlugins, EventsPlugin)).add_function::<Length>("length");
/// ```
pub trait ScriptFunction: Send + Sync + 'static {
    /// What it gives, which expressions are checked against at load.
    type Output: FunctionOutput;

    /// Whether asking twice could give two answers.
    fn nature(&self) -> Nature {
        Nature::Steady
    }

    /// The answer. An error fails the event that asked, or keeps it from starting.
    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Self::Output>;
}

/// What a [`ScriptFunction`] may give: a number, a `bool`, a `String`, an `Id` or any [`Value`].
pub trait FunctionOutput: IntoValue {}

impl<T: IntoValue> FunctionOutput for T {}

/// Other crates cannot name it, which seals [`FunctionOutput`].
pub trait IntoValue: Send + Sync + 'static {
    const TYPE: Type;

    fn into_value(self) -> Value;
}

macro_rules! outputs {
    ($($output:ty: $ty:ident),*) => {$(
        impl IntoValue for $output {
            const TYPE: Type = Type::$ty;

            fn into_value(self) -> Value {
                self.into()
            }
        }
    )*};
}

outputs!(bool: Bool, i32: Number, u32: Number, i64: Number, f32: Number, f64: Number, String: Text, Value: Unknown);

impl IntoValue for Id {
    const TYPE: Type = Type::Id;

    fn into_value(self) -> Value {
        self.as_str().into()
    }
}

/// A [`ScriptFunction`] of any output.
pub(crate) trait ErasedFunction: Send + Sync {
    fn nature(&self) -> Nature;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Value>;
}

impl<F: ScriptFunction> ErasedFunction for F {
    fn nature(&self) -> Nature {
        ScriptFunction::nature(self)
    }

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Value> {
        match ScriptFunction::value(self, cx)?.into_value() {
            // No variable may hold one, since it could not be compared or saved.
            Value::Decimal(number) if !number.is_finite() => {
                Err(format!("a function gave `{number}`, which is not a finite number").into())
            }
            value => Ok(value),
        }
    }
}
