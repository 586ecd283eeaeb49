//! Writes a pack, and replaces nothing unasked.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::naming;

const MANIFEST: &str = "wayfarer-pack.json";

/// What a pack says of itself.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The game file among the assets, for the `wayfarer` program that lies beside the manifest.
    pub game: Option<String>,
    /// All that was written, so that the next pack can remove what it no longer has.
    files: Vec<String>,
}

impl Manifest {
    pub fn read(folder: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join(MANIFEST))?)?)
    }
}

pub enum Source {
    File(PathBuf),
    Bytes(Vec<u8>),
    /// Bytes that anyone may run.
    Program(Vec<u8>),
}

pub struct Folder {
    path: PathBuf,
    files: BTreeMap<String, Source>,
}

impl Folder {
    /// Refuses a folder that has anything in it, unless it may `replace` that.
    pub fn new(path: &Path, replace: bool) -> io::Result<Self> {
        // `missing/../game` would look empty, and then turn out to be `game`.
        fs::create_dir_all(path).map_err(naming(path))?;
        if !replace && fs::read_dir(path).map_err(naming(path))?.next().is_some() {
            let cause =
                "the folder is not empty, so nothing was written; --force replaces an earlier pack";
            return Err(naming(path)(io::Error::other(cause)));
        }
        Ok(Self {
            path: path.into(),
            files: BTreeMap::new(),
        })
    }

    pub fn add(&mut self, name: impl Into<String>, source: Source) {
        self.files.insert(name.into(), source);
    }

    /// Gives the size of all the files, in bytes.
    pub fn write(self, game: Option<String>) -> io::Result<u64> {
        let earlier = Manifest::read(&self.path).unwrap_or_default().files;
        let is_inside = |name: &&String| {
            (Path::new(name).components()).all(|it| matches!(it, Component::Normal(_)))
        };
        let names = earlier.iter().filter(is_inside).chain(self.files.keys());
        let mut in_the_way: BTreeSet<_> = names.map(|it| self.path.join(it)).collect();
        self.refuse_own_sources(&in_the_way)?;
        self.refuse_folders_and_links(&in_the_way)?;
        let manifest = self.path.join(MANIFEST);
        in_the_way.insert(manifest.clone());

        // A file is removed and not overwritten, since it may be a link or a running program.
        for path in in_the_way.iter().filter(|it| it.symlink_metadata().is_ok()) {
            fs::remove_file(path).map_err(naming(path))?;
            let mut above = path.ancestors().skip(1).take_while(|it| *it != self.path);
            above.try_for_each(fs::remove_dir).ok();
        }
        // It comes first, so that a pack which fails half way can be replaced.
        let files = self.files.keys().cloned().collect();
        let text = serde_json::to_vec_pretty(&Manifest { game, files })?;
        fs::write(&manifest, text).map_err(naming(&manifest))?;
        let sizes = (self.files.iter()).map(|(name, source)| {
            let path = self.path.join(name);
            source.write(&path).map_err(naming(&path))
        });
        sizes.sum()
    }

    /// A folder cannot be replaced by a file, and a link to a folder would lead out of the pack.
    fn refuse_folders_and_links(&self, in_the_way: &BTreeSet<PathBuf>) -> io::Result<()> {
        for path in in_the_way {
            let mut above = path.ancestors().skip(1).take_while(|it| *it != self.path);
            let obstacle = above.find(|it| it.is_symlink() || it.is_file());
            if let Some(obstacle) = obstacle.or(path.is_dir().then_some(path)) {
                let cause = "it is in the way, so nothing was written";
                return Err(naming(obstacle)(io::Error::other(cause)));
            }
        }
        Ok(())
    }

    /// As when the game is in `assets`, and the pack is to go in the folder above.
    fn refuse_own_sources(&self, in_the_way: &BTreeSet<PathBuf>) -> io::Result<()> {
        let real: BTreeSet<_> =
            (in_the_way.iter().filter_map(|it| it.canonicalize().ok())).collect();
        for source in self.files.values() {
            if let Source::File(path) = source
                && real.contains(&path.canonicalize().map_err(naming(path))?)
            {
                let cause =
                    "the pack would replace this file of the game itself; choose another folder";
                return Err(naming(path)(io::Error::other(cause)));
            }
        }
        Ok(())
    }
}

impl Source {
    fn write(&self, path: &Path) -> io::Result<u64> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut options = fs::File::options();
        #[cfg(unix)]
        if let Self::Program(_) = self {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        }
        let mut file = options.write(true).create(true).truncate(true).open(path)?;
        match self {
            Self::File(source) => io::copy(&mut fs::File::open(source)?, &mut file),
            Self::Bytes(bytes) | Self::Program(bytes) => io::copy(&mut &bytes[..], &mut file),
        }
    }
}
