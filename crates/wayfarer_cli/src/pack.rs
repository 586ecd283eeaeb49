//! `wayfarer pack`: a folder to hand to players, or a web site.

mod contents;
mod desktop;
mod folder;
mod function_order;
mod runtime;
mod site;

use std::{io, path::PathBuf};

use bevy_wayfarer::core::internal::printable;
use clap::Args;

use crate::{
    args::game_file,
    output::{note, note_problems, print, refuse},
};
use contents::Contents;
#[cfg(feature = "view")]
pub use folder::Manifest;
use folder::{Folder, Source};

/// The folder of a pack that has the game's files. It is where Bevy looks for them.
pub const ASSETS: &str = "assets";

#[derive(Args)]
pub struct PackArgs {
    /// A game file, a folder with `main.game.ron`, or a lone world file; with --program, the assets folder
    game: PathBuf,
    /// The folder to write; it must be empty or new
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write a web site, not a program for this kind of computer
    #[arg(long)]
    web: bool,
    /// Pack a program of your own, or with --web its `.wasm` file, and all of its assets
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Replace an earlier pack in the folder, and any file that is in the way
    #[arg(long)]
    force: bool,
}

pub fn pack(args: PackArgs) -> io::Result<bool> {
    let contents = match &args.program {
        Some(program) => Contents::of_folder(&args.game, program, &args.out)?,
        None => match Contents::of_game(&game_file(args.game))? {
            Ok(contents) => contents,
            Err(problems) => return refuse(&problems),
        },
    };
    if !contents.warnings.is_empty() {
        note_problems(&contents.warnings);
    }
    let mut folder = Folder::new(&args.out, args.force)?;
    for (name, path) in &contents.files {
        folder.add(format!("{ASSETS}/{name}"), Source::File(path.clone()));
    }
    let licences = include_str!("pack/licences.txt");
    folder.add("LICENCES.txt", Source::Bytes(licences.into()));
    let program = args.program.as_deref();
    let start = match args.web {
        true => site::add(&mut folder, &contents, program)?,
        false => desktop::add(&mut folder, &contents, program)?,
    };
    // A page names its game file itself.
    let size = folder.write(contents.game.filter(|_| !args.web))?;
    if program.is_some() {
        note(
            "note: LICENCES.txt covers Wayfarer and Bevy. Put the licences of any other crates in your assets folder.\n",
        );
    }
    let (out, megabytes) = (args.out.to_string_lossy(), size as f64 / 1e6);
    print(printable(&format!(
        "Packed {} of the game's files into {out}, {megabytes:.1} MB in all. {start}",
        contents.files.len()
    )))?;
    print("\n")?;
    Ok(true)
}
