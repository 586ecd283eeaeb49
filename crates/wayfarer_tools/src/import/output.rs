//! Writes the game, and never over a file that an import did not make.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Component, Path, PathBuf},
};

use wayfarer_core::internal::{read_file, require_file};

use super::script::Ron;
use crate::files::{at, refuse_detour};

/// Lists the files that an import wrote, one a line.
const MANIFEST: &str = ".imported";

/// By path from the game's folder, with `/` between its parts.
pub type Files = BTreeMap<String, Content>;

pub enum Content {
    Made(Ron),
    Embedded(&'static [u8]),
    Copied(PathBuf),
    /// A copy that differs, but on the same lines.
    Mended(PathBuf, String),
}

fn refusal(path: &Path, cause: &str) -> io::Error {
    let message = format!("{} {cause}, so nothing was written", path.display());
    io::Error::new(io::ErrorKind::AlreadyExists, message)
}

/// The folder to write to.
pub struct Output<'a> {
    folder: &'a Path,
    /// What an earlier import wrote there.
    earlier: BTreeSet<String>,
}

impl<'a> Output<'a> {
    pub fn open(folder: &'a Path, the_mod: &Path, force: bool) -> io::Result<Self> {
        refuse_detour(folder)?;
        let mut output = Self {
            folder,
            earlier: BTreeSet::new(),
        };
        let mut entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(output),
            entries => entries.map_err(|error| at(folder, error))?,
        };
        let the_mod = the_mod.canonicalize().map_err(|error| at(the_mod, error))?;
        if the_mod.starts_with(folder.canonicalize()?) {
            return Err(refusal(folder, "holds the mod itself"));
        }
        if !force && entries.next().is_some() {
            return Err(refusal(
                folder,
                "is not empty (`--force` replaces an earlier import)",
            ));
        }
        let listed = read_file(&folder.join(MANIFEST)).unwrap_or_default();
        output.earlier = String::from_utf8_lossy(&listed)
            .lines()
            .filter(|it| is_inside(it))
            .map(Into::into)
            .collect();
        Ok(output)
    }

    pub fn write(&self, files: &Files) -> io::Result<()> {
        let mut all: BTreeSet<&str> = files
            .keys()
            .chain(&self.earlier)
            .map(String::as_str)
            .collect();
        for name in all.iter().chain([&MANIFEST]) {
            self.check(name)?;
        }
        // Listed first, so that an import that is cut short can be replaced.
        fs::create_dir_all(self.folder).map_err(|error| at(self.folder, error))?;
        self.list(&all)?;
        for name in &self.earlier {
            let path = self.folder.join(name);
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(at(&path, error));
                }
                _ => {}
            }
        }
        write_all(self.folder, files)?;
        all.retain(|name| files.contains_key(*name));
        self.list(&all)
    }

    fn check(&self, name: &str) -> io::Result<()> {
        for part in Path::new(name)
            .ancestors()
            .filter(|it| *it != Path::new(""))
        {
            let path = self.folder.join(part);
            let Ok(found) = path.symlink_metadata() else {
                continue;
            };
            let is_ours = match part == Path::new(name) {
                true => found.is_file() && (name == MANIFEST || self.earlier.contains(name)),
                false => found.is_dir(),
            };
            if !is_ours {
                return Err(refusal(&path, "is in the way, and no import wrote it"));
            }
        }
        Ok(())
    }

    fn list(&self, names: &BTreeSet<&str>) -> io::Result<()> {
        let path = self.folder.join(MANIFEST);
        let text: String = names.iter().flat_map(|name| [*name, "\n"]).collect();
        fs::write(&path, text).map_err(|error| at(&path, error))
    }
}

fn is_inside(name: &str) -> bool {
    !name.is_empty() && (Path::new(name).components()).all(|it| matches!(it, Component::Normal(_)))
}

pub fn write_all(folder: &Path, files: &Files) -> io::Result<()> {
    for (name, content) in files {
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match content {
                Content::Made(Ron { text, .. }) | Content::Mended(_, text) => {
                    fs::write(&path, text)
                }
                Content::Embedded(bytes) => fs::write(&path, bytes),
                // Not `fs::copy`, which would hand on a mod's being read-only.
                Content::Copied(from) => {
                    let opened = require_file(from).and_then(|()| fs::File::open(from));
                    let mut from = opened.map_err(|error| at(from, error))?;
                    io::copy(&mut from, &mut fs::File::create(&path)?).map(drop)
                }
            }
        };
        write().map_err(|error| at(&path, error))?;
    }
    Ok(())
}
