//! What the tools that write files share.

use std::{io, path::Path};

/// The error, with the path that it is about.
pub(crate) fn at(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// `missing/../game` looks empty until it is created, and then turns out to be `game`.
pub(crate) fn refuse_detour(folder: &Path) -> io::Result<()> {
    let is_detour = |part: &Path| part.ends_with("..") && !part.exists();
    if folder.ancestors().any(is_detour) {
        let cause = "`..` follows a folder that does not exist, so nothing was written";
        return Err(at(
            folder,
            io::Error::new(io::ErrorKind::InvalidInput, cause),
        ));
    }
    Ok(())
}
