//! The program of a desktop pack. Unless the game has its own, it is a copy of this one, which
//! plays the game when it finds a manifest beside it.

use std::{env, fs, io, path::Path};

use bevy_wayfarer::core::internal::is_device;

use super::{ASSETS, Contents, Folder, Source};
use crate::{naming, output::note};

const WINDOWS_GUI: u16 = 2;

/// Adds the program, and says how to start the game.
pub fn add(folder: &mut Folder, contents: &Contents, own: Option<&Path>) -> io::Result<String> {
    let (path, name) = match own {
        Some(path) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            (path.to_owned(), name.into_owned())
        }
        None if cfg!(feature = "view") => (env::current_exe()?, program_name(&contents.title)),
        None => {
            return Err(io::Error::other(
                "this `wayfarer` cannot open a window; install it without --no-default-features, or pack with --web",
            ));
        }
    };
    if own.is_none() && contents.has_sounds() && !cfg!(feature = "audio") {
        note(
            "warning: the game has sounds, but this `wayfarer` cannot play them, so the pack is silent.\n\
             Install `wayfarer` with `--features audio`, and pack again.\n",
        );
    }
    let mut program = fs::read(&path).map_err(naming(&path))?;
    if program.starts_with(b"\0asm") {
        let error = io::Error::other("this program is for a browser; add --web");
        return Err(naming(&path)(error));
    }
    // Or else Windows opens a console beside the game.
    if let Some(subsystem) = windows_subsystem(&mut program) {
        *subsystem = WINDOWS_GUI.to_le_bytes();
    }
    folder.add(&name, Source::Program(program));
    Ok(format!("Start it with \"{name}\"."))
}

/// The title, without what some system forbids in a file's name.
fn program_name(title: &str) -> String {
    let words =
        title.split(|c: char| c.is_whitespace() || c.is_control() || r#"<>:"/\|?*."#.contains(c));
    let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
    let name: String = words.join(" ").chars().take(48).collect();
    let folded = name.to_lowercase();
    let name = match name.is_empty() || is_device(&folded) || folded == ASSETS {
        true => format!("Play {name}"),
        false => name,
    };
    format!("{}{}", name.trim(), env::consts::EXE_SUFFIX)
}

/// The field of a Windows program that says whether it has a console.
fn windows_subsystem(program: &mut [u8]) -> Option<&mut [u8; 2]> {
    // From Microsoft's "PE Format".
    const SIGNATURE_OFFSET_AT: usize = 0x3c;
    const SIGNATURE_TO_SUBSYSTEM: usize = 4 + 20 + 68;

    let offset = program.get(SIGNATURE_OFFSET_AT..)?.first_chunk()?;
    let signature = u32::from_le_bytes(*offset) as usize;
    if !(program.starts_with(b"MZ") && program.get(signature..)?.starts_with(b"PE\0\0")) {
        return None;
    }
    program
        .get_mut(signature + SIGNATURE_TO_SUBSYSTEM..)?
        .first_chunk_mut()
}
