//! Bevy's types as parameters.

use std::time::Duration;

use bevy::{
    asset::{AssetPath, AssetServerMode},
    prelude::*,
    reflect::{
        TypeInfo, Typed,
        enums::{DynamicEnum, VariantInfo},
    },
};
use wayfarer_core::{Diagnostic, internal::parse_colour};

use super::{Param, Resolver};

/// Reads numbers that are separated by colons, since commas separate parameters.
pub(crate) fn components(text: &str, resolver: &mut Resolver<'_>) -> Result<Vec<f32>, Diagnostic> {
    if text.contains('{') {
        let problem = resolver.error(format!("expected numbers, found `{text}`"));
        return Err(problem.with_help("to work out a vector, write `{vec(x, y)}`"));
    }
    (text.split(':').map(|it| f32::parse(it.trim(), resolver))).collect()
}

fn vector<const N: usize>(
    text: &str,
    form: &str,
    resolver: &mut Resolver<'_>,
) -> Result<[f32; N], Diagnostic> {
    (components(text, resolver)?.try_into())
        .map_err(|_| resolver.error(format!("expected `{form}`, found `{text}`")))
}

/// `x:y`.
impl Param for Vec2 {
    fn kind() -> String {
        "vec2".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        vector(text, "x:y", resolver).map(Self::from)
    }
}

/// `x:y:z`.
impl Param for Vec3 {
    fn kind() -> String {
        "vec3".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        vector(text, "x:y:z", resolver).map(Self::from)
    }
}

/// `#rrggbb`, `#rrggbbaa`, `r:g:b` or `r:g:b:a` up to 255, `black` or `white`, in sRGB.
impl Param for Color {
    fn kind() -> String {
        "colour".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let [red, green, blue, alpha] = parse_colour(text).ok_or_else(|| {
            resolver.error(format!(
                "expected a colour such as `#ff8000` or `255:128:0`, found `{text}`"
            ))
        })?;
        Ok(Self::srgba_u8(red, green, blue, alpha))
    }
}

/// A number of seconds.
impl Param for Duration {
    fn kind() -> String {
        "seconds".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        (text
            .parse()
            .ok()
            .and_then(|it| Self::try_from_secs_f64(it).ok()))
        .ok_or_else(|| resolver.error(format!("expected a number of seconds, found `{text}`")))
    }
}

/// One of those that have no fields, in `snake_case`: `linear`, `sine_in_out` and so on.
impl Param for EaseFunction {
    fn kind() -> String {
        "ease".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let TypeInfo::Enum(info) = Self::type_info() else {
            unreachable!("`EaseFunction` is an enum");
        };
        let plain = (info.iter()).filter(|it| matches!(it, VariantInfo::Unit(_)));
        let names = plain.map(VariantInfo::name);
        let found = (names.clone()).find(|it| snake_case(it).eq_ignore_ascii_case(text));
        let found = found.and_then(|name| Self::from_reflect(&DynamicEnum::new(name, ())));
        found.ok_or_else(|| {
            let problem = resolver.error(format!("there is no easing `{text}`"));
            problem.suggest(text, names.map(snake_case))
        })
    }
}

fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push('_');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}

/// The path of an asset, from the assets folder. It starts to load with the script.
///
/// An app that has no assets of this type, such as a headless test, gets the default handle.
impl<A: Asset> Param for Handle<A> {
    fn kind() -> String {
        "asset".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let path = AssetPath::try_parse(text)
            .map_err(|error| resolver.error(format!("`{text}` is no asset's path: {error}")))?;
        if path.is_unapproved() {
            return Err(resolver.error(format!("`{text}` is outside the assets folder")));
        }
        if resolver.is_sampling() {
            return Ok(default());
        }
        let (world, path) = (resolver.world(), path.into_owned());
        let server = world.resource::<AssetServer>();
        // Holders may be spawned by the thousand, in play.
        if resolver.is_loading() && resolver.holder().is_none() && is_missing(&path, server) {
            let message = format!("there is no file `{}`", path.without_label());
            resolver.report(Diagnostic::warning(
                "missing-media",
                resolver.place(),
                message,
            ));
        }
        Ok(match world.contains_resource::<Assets<A>>() {
            true => server.load(path),
            false => default(),
        })
    }
}

/// Only the default, unprocessed source is asked, since another may be slow. A browser cannot wait at all.
fn is_missing(path: &AssetPath<'_>, server: &AssetServer) -> bool {
    cfg!(not(target_family = "wasm"))
        && server.mode() == AssetServerMode::Unprocessed
        && path.source().as_str().is_none()
        && (server.get_source(path.source().clone()))
            .is_ok_and(|it| bevy::tasks::block_on(it.reader().read(path.path())).is_err())
}
