//! The page of a web pack, and the runtime that it loads.

use std::{fs, io, path::Path};

use serde_json::json;
use walkdir::WalkDir;

use super::{Contents, Folder, Source, runtime};
use crate::naming;

/// Adds the page and the runtime, and says how to start the game.
pub fn add(folder: &mut Folder, contents: &Contents, own: Option<&Path>) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let built = match own {
        Some(program) => runtime::bind(program, scratch.path()).map(|()| scratch.path().into())?,
        None => runtime::stock()?,
    };
    let program = fs::read(built.join("runtime_bg.wasm"))?;
    // With a version in each address, a browser never mixes files of two uploads from its cache.
    let runtime = format!("runtime-{}", version(&program));
    for entry in WalkDir::new(&built) {
        let entry = entry?;
        if let (true, Ok(name)) = (
            entry.file_type().is_file(),
            entry.path().strip_prefix(&built),
        ) {
            let name = format!("{runtime}/{}", name.to_string_lossy().replace('\\', "/"));
            folder.add(name, Source::Bytes(fs::read(entry.path())?));
        }
    }
    let mut files = Vec::new();
    for (name, path) in &contents.files {
        let bytes = fs::read(path).map_err(naming(path))?;
        files.push(json!({"name": name, "size": bytes.len(), "version": version(&bytes)}));
    }
    let pack = json!({
        "title": contents.title,
        "game": contents.game,
        "runtime": {"folder": runtime, "size": program.len()},
        "files": files,
    });
    // In a script element, only `<` can begin anything but text.
    let page =
        include_str!("index.html").replace("{PACK}", &pack.to_string().replace('<', r"\u003c"));
    folder.add("index.html", Source::Bytes(page.into()));
    Ok("Put the folder on any web server.".into())
}

fn version(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}
