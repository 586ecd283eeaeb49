//! Prints the public API in rustdoc's JSON files as sorted lines. A compatible change only adds
//! lines, and a breaking change takes one away.

mod closed;
mod normalise;

use std::{collections::BTreeSet, env, error::Error, fs, path::Path};

use regex_lite::Regex;
use rustdoc_types::{Crate, FORMAT_VERSION, ItemEnum};
use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = BTreeSet::new();
    for file in env::args().skip(1) {
        lines.extend(list(file.as_ref()).map_err(|error| format!("{file}: {error}"))?);
    }
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn list(file: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let json: Value = serde_json::from_slice(&fs::read(file)?)?;
    if json["format_version"] != FORMAT_VERSION {
        return Err("this Rust writes another format; see .ci/api/Cargo.toml".into());
    }
    let original: Crate = serde_json::from_value(json.clone())?;
    // `public_api` reads only from a file.
    let copy = file.with_extension("normalised");
    fs::write(&copy, normalise::normalise(json, &original).to_string())?;
    let api = public_api::Builder::from_rustdoc_json(copy)
        .omit_blanket_impls(true)
        .build()?;

    // An item may move to another crate if it is re-exported, so the paths that lead to it are
    // listed apart from its declaration.
    let path = Regex::new(r"\b(bevy_wayfarer|wayfarer_\w+)(::\w+|::<<.*>>)*")?;
    let home = Regex::new(r"\b(bevy_wayfarer|wayfarer_\w+)::([a-z_]+::)*")?;
    // Rustdoc lists the impls of a public trait for a hidden type, and of a hidden trait.
    let internal = Regex::new(r"\b(Speaking|TextsFile|WatchedAsset|FetchState)\b")?;
    let mut lines = Vec::new();
    for public in api.items() {
        let (item, line) = (&original.index[&public.id()], public.to_string());
        let is_only_path = matches!(item.inner, ItemEnum::Use(_) | ItemEnum::Module(_));
        let is_variant = matches!(item.inner, ItemEnum::Variant(_));
        if is_only_path || (original.paths.contains_key(&item.id) && !is_variant) {
            lines.extend(path.find(&line).map(|it| format!("path {}", it.as_str())));
        }
        if is_only_path || line.contains("Internals for ") || internal.is_match(&line) {
            continue;
        }
        let line = home.replace_all(&line, "").into_owned();
        if let Some(members) = closed::members(item, &original) {
            lines.push(format!("{line} {members}"));
        }
        // Making a function `const` is an addition.
        lines.push(line.replace("pub const fn ", "pub fn "));
        lines.push(line);
    }
    Ok(lines)
}
