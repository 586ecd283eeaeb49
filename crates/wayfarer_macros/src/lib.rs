//! Derives for the typed parameters of Wayfarer's scripts. `wayfarer_events` re-exports them.

mod param;
mod params;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use quote::format_ident;
use syn::{Attribute, DeriveInput, Expr, ExprLit, Lit, Path, parse_macro_input, parse_quote};

/// Reads a script line's parameters into a struct, one field each, in order.
///
/// A field is a `Param`, an `Option` of one, or, last, a `Vec` of one. `#[param(default = 1.5)]`
/// gives the text that stands for an omitted one. Doc comments become the reference manual.
/// A field with `#[param(holder)]` is not written in the line, and is given `self`.
/// `#[param(check)]` on the struct has its `CheckParams` look at the fields together, and
/// `#[param(footprint)]` has its `DeclareFootprint` say what the word reads and writes.
#[proc_macro_derive(Params, attributes(param))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    let derived = params::derive(&parse_macro_input!(input as DeriveInput));
    derived
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Reads one parameter into an enum.
///
/// A variant without fields is a keyword, its name in `snake_case` or `#[param(name = "<=")]`.
/// A variant with one field is whatever that field reads. The first variant that fits wins.
#[proc_macro_derive(Param, attributes(param))]
pub fn derive_param(input: TokenStream) -> TokenStream {
    let derived = param::derive(&parse_macro_input!(input as DeriveInput));
    derived
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// The path of `wayfarer_events`, as the crate being compiled knows it.
fn events_crate() -> Path {
    let name = |found, own_name: &str| match found {
        FoundCrate::Itself => format_ident!("{own_name}"),
        FoundCrate::Name(name) => format_ident!("{name}"),
    };
    if let Ok(found) = crate_name("wayfarer_events") {
        let events = name(found, "wayfarer_events");
        return parse_quote!(::#events);
    }
    let facade = name(
        crate_name("bevy_wayfarer").unwrap_or(FoundCrate::Itself),
        "bevy_wayfarer",
    );
    parse_quote!(::#facade::events)
}

/// The first paragraph of a doc comment, on one line.
fn summary(attributes: &[Attribute]) -> String {
    let docs = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(line),
            ..
        }) => Some(line.value().trim().to_owned()),
        _ => None,
    });
    lines
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The text of `#[param(key = literal)]`.
fn setting(attributes: &[Attribute], key: &str) -> syn::Result<Option<String>> {
    let mut text = None;
    for attribute in attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("param"))
    {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident(key) {
                return Err(meta.error(format!("expected `{key} = …`")));
            }
            text = Some(match meta.value()?.parse()? {
                Lit::Str(text) => text.value(),
                Lit::Int(number) => number.base10_digits().to_owned(),
                Lit::Float(number) => number.base10_digits().to_owned(),
                Lit::Bool(flag) => flag.value.to_string(),
                _ => return Err(meta.error("expected text, a number or a boolean")),
            });
            Ok(())
        })?;
    }
    Ok(text)
}
