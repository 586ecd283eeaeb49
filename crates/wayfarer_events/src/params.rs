//! Typed parameters: how the text of a script line becomes a Rust value, once, at load.
//!
//! Derive [`Params`] on a struct and [`Param`] on an enum. Implement [`Param`] by hand for a type
//! with a syntax of its own.

pub(crate) mod args;
pub(crate) mod arguments;
pub(crate) mod bevy_types;
pub(crate) mod braces;
pub(crate) mod candidates;
pub(crate) mod entity;
mod footprint;
pub(crate) mod kinds;
pub(crate) mod resolver;
pub(crate) mod scope;
pub(crate) mod signature;
mod substitution;
pub(crate) mod text;

pub use entity::NamedEntity;
pub use footprint::DeclareFootprint;
pub use kinds::{EventName, Literal, Operand, Probability, Seconds};
pub use resolver::Resolver;
pub(crate) use signature::Count;
pub use text::ScriptText;
pub use wayfarer_core::Comparison;
pub use wayfarer_macros::{Param, Params};

use args::Args;
use signature::Signature;
use wayfarer_core::Diagnostic;

/// All the parameters of an action, condition or trigger. Derive it.
pub trait Params: Sized + Send + Sync + 'static {
    /// The declaration, for error messages and the reference manual.
    #[doc(hidden)]
    fn signature() -> Signature;

    /// Reads the parameters, reporting each faulty one to `resolver`.
    #[doc(hidden)]
    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self>;
}

/// For a word that takes none.
impl Params for () {
    fn signature() -> Signature {
        Signature::new("", Vec::new())
    }

    fn parse(_: &mut Args<'_>, _: &mut Resolver<'_>) -> Option<Self> {
        Some(())
    }
}

/// A look at all the parameters together, which `#[param(check)]` on derived [`Params`] asks for.
pub trait CheckParams {
    /// Refuses parameters that do not fit each other, and [notes](Resolver::note) what they do.
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic>;
}

/// The type of one parameter.
pub trait Param: Sized + Send + Sync + 'static {
    /// Whether, as the last parameter, it takes the rest of the line, commas and all.
    const FREE_TEXT: bool = false;

    /// How signatures name it, such as `int` or `day|night`.
    fn kind() -> String;

    /// Reads `text`, which is trimmed and not empty. [`Resolver`] makes the errors.
    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic>;
}
