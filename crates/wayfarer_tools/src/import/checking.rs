//! Runs `check` on the game, and takes what it finds back to the mod.

use std::{collections::HashSet, io, path::Path};

use bevy::{asset::AssetMetaCheck, prelude::*};
use wayfarer_core::{
    Diagnostic, FilePlace, Severity,
    internal::{DiagnosticInternals, Source},
};
use wayfarer_game::prelude::*;

use super::{
    GAME_FILE, LEFT_OUT,
    line::Line,
    output::{self, Content, Files},
    source::{self, Event, Lines, Mod},
    translate::{Lessons, key},
};

/// What `check` finds in these files, at the places in the mod that they come from.
pub fn check(
    files: &Files,
    out: &Path,
    setup: &(impl Fn(&mut App) + Sync),
) -> io::Result<Vec<Diagnostic>> {
    let folder = tempfile::tempdir()?;
    output::write_all(folder.path(), files)?;
    let problems = crate::check(|app| {
        app.add_plugins(AssetPlugin {
            file_path: folder.path().to_string_lossy().into(),
            meta_check: AssetMetaCheck::Never,
            watch_for_changes_override: Some(false),
            ..default()
        });
        setup(app);
        app.load_game(GAME_FILE);
    });
    let move_back = |mut problem: Diagnostic| {
        problem.place = origin(&problem.place, files, out).unwrap_or(problem.place);
        problem
    };
    Ok(problems.into_iter().map(move_back).collect())
}

fn origin(place: &FilePlace, files: &Files, out: &Path) -> Option<FilePlace> {
    let name = place.file()?.replace('\\', "/");
    let source = match files.get(&name)? {
        Content::Made(ron) => match ron.origins.get(place.line() - 1) {
            Some(origin) if origin.file().is_some() => return Some(origin.clone()),
            _ => Source::new(out.join(name).to_string_lossy(), &ron.text),
        },
        Content::Copied(path) | Content::Mended(path, _) => source::read_text(path).ok()?,
        Content::Embedded(_) => return None,
    };
    let at = Lines::of(source.text()).byte(place.line(), place.column() - 1);
    Some(source.place(at..at + 1))
}

/// The errors at lines of the mod that have not been left out yet, and now will be.
pub fn refuse_lines(
    the_mod: &Mod,
    problems: &[Diagnostic],
    lessons: &mut Lessons,
) -> Vec<Diagnostic> {
    let lines = the_mod
        .events()
        .flat_map(|it| it.conditions.iter().chain(&it.actions));
    let places: HashSet<_> = lines
        .filter_map(Line::call)
        .map(|it| key(&it.place))
        .collect();
    let left = &places - &lessons.refused;
    let faults = problems.iter().filter(|it| {
        it.severity == Severity::Error && it.code != "limit" && left.contains(&key(&it.place))
    });
    let faults: Vec<_> = faults.map(|it| it.clone().with_help(LEFT_OUT)).collect();
    lessons
        .refused
        .extend(faults.iter().map(|it| key(&it.place)));
    faults
}

/// Allows the warnings about what is usual in Tuxemon, or has been reported in the mod's own terms.
pub fn allow_idioms(the_mod: &Mod, problems: &mut Vec<Diagnostic>, lessons: &mut Lessons) {
    let is_steady = |event: &&Event| {
        let mut calls = event.actions.iter().filter_map(Line::call);
        calls.all(|call| call.word.is_some_and(|word| word.is_steady))
    };
    let steady: HashSet<_> = the_mod
        .events()
        .filter(is_steady)
        .map(|it| key(&it.name.place))
        .collect();
    problems.retain(|problem| {
        let is_idiom = match problem.code {
            // An event that runs on every frame is how a map is kept in some state.
            "endless-event" => steady.contains(&key(&problem.place)),
            // Tuxemon's own code, or a line that was left out, may read or give it.
            "unread-variable" | "unobtainable-item" => true,
            // Paintings, caged animals and people on furniture are characters on solid tiles.
            "in-wall" => problem.message.contains("is put into a wall"),
            // The importer has switched it off, and said why.
            code => code == "uncalled-event",
        };
        let subject = problem.subject().filter(|_| is_idiom);
        lessons
            .allowed
            .extend(subject.map(|it| format!("{}:{it}", problem.code)));
        subject.is_none()
    });
}
