//! The page of a web pack, and the runtime that it loads.

use std::{collections::BTreeMap, fs, io, path::Path};

use serde_json::json;
use walkdir::WalkDir;

use super::{Contents, Folder, Source, contents::name_below, runtime};
use crate::naming;

/// Adds the page and the runtime, and says how to start the game.
pub fn add(folder: &mut Folder, contents: &Contents, own: Option<&Path>) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let built = match own {
        Some(program) => runtime::bind(program, scratch.path()).map(|()| scratch.path().into())?,
        None => runtime::stock()?,
    };
    let mut parts = BTreeMap::new();
    for entry in WalkDir::new(&built) {
        let entry = entry?;
        if entry.file_type().is_file() {
            parts.insert(name_below(&built, entry.path())?, fs::read(entry.path())?);
        }
    }
    let size = parts.get("runtime_bg.wasm").map_or(0, Vec::len);
    // With a version in each address, a browser never mixes files of two uploads from its cache.
    let runtime = format!("runtime-{}", version(parts.values()));
    for (name, bytes) in parts {
        folder.add(format!("{runtime}/{name}"), Source::Bytes(bytes));
    }
    let mut files = Vec::new();
    for (name, path) in &contents.files {
        let bytes = fs::read(path).map_err(naming(path))?;
        files.push(json!({"name": name, "size": bytes.len(), "version": version([&bytes])}));
    }
    let pack = json!({
        "title": contents.title,
        "game": contents.game,
        "runtime": {"folder": runtime, "size": size},
        "files": files,
    });
    // In a script element, only `<` can begin anything but text.
    let page =
        include_str!("index.html").replace("{PACK}", &pack.to_string().replace('<', r"\u003c"));
    folder.add("index.html", Source::Bytes(page.into()));
    Ok("Put the folder on any web server.".into())
}

fn version<'a>(files: impl IntoIterator<Item = &'a Vec<u8>>) -> String {
    let mut checksum = crc32fast::Hasher::new();
    files.into_iter().for_each(|bytes| checksum.update(bytes));
    format!("{:08x}", checksum.finalize())
}
