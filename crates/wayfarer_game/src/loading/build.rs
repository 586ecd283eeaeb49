//! Checks all of a game's files together, and then changes the game all at once or not at all.

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Chance, Diagnostic, Diagnostics, FilePlace, Id, Kind, Languages, TextsFile, Wording,
    document::{Document, Node},
    save::Snapshot,
};
use wayfarer_events::{Externals, Script, ScriptSources};
use wayfarer_tiles::Media;
use wayfarer_world::{Staged, rules};

use super::Sources;
use crate::{
    Game, GameOverrides, Linting, Opening, allow,
    file::{FORMAT, GameFile},
    lints,
    tiles::Draft,
};

/// The world that scripts are being checked against, while they are.
#[derive(Resource, Deref)]
pub(crate) struct Staging(Staged);

pub(super) fn build(world: &mut World, sources: Sources) -> Diagnostics {
    let Sources {
        path,
        game,
        worlds,
        mut events,
        texts,
        maps,
        mut problems,
    } = sources;
    let root = game.root();
    if let Some(problem) = newer_format(root) {
        return problem.into();
    }
    let is_whole =
        game.is_whole() && !problems.has_errors() && worlds.iter().all(Document::is_whole);
    problems.extend(game.problems().iter().cloned());
    let Some(file) = game.value() else {
        return problems;
    };
    allow::apply(&file.allow, root.field("allow"), &mut problems);
    let overrides = world
        .get_resource::<GameOverrides>()
        .cloned()
        .unwrap_or_default();

    let directions = (worlds.iter().filter_map(Document::value)).flat_map(|it| &it.directions);
    let keys = directions.map(|way| format!("direction.{way}").into());
    (world.resource_mut::<Catalogue>()).set_content_keys(keys.collect());
    let (wording, languages) = wording(world, file, root, &texts, &mut problems);
    let written_title = (file.title.clone()).unwrap_or_else(|| title_from(&path.to_string()));
    // Until the catalogue has them, the languages speak the game's own.
    let title = languages.translate(&written_title).into_owned();
    let wording = wording.with_languages(languages);
    // The world and the scripts are read in the game's own words.
    let earlier_wording = world.resource_mut::<Catalogue>().set_wording(wording);
    let staged = wayfarer_world::stage(world, &worlds, &mut problems);
    let start = start_room(&staged, &overrides, file, root, || {
        FilePlace::of_file(&path.to_string())
    });
    let start = start
        .map_err(|problem| problems.extend(is_whole.then_some(problem)))
        .ok();
    let externals = Externals::check(
        &file.external,
        root.field("external"),
        world.resource(),
        &mut problems,
    );
    let directory = staged.directory().clone();
    let maps = Draft::new(
        &maps,
        &worlds,
        is_whole.then_some(&directory),
        &mut problems,
    );
    let is_whole = is_whole && maps.is_whole;
    events.push(maps.events.clone());
    world.insert_resource(Staging(staged));
    let sources = ScriptSources {
        files: &events,
        directory: &directory,
        directory_is_whole: is_whole,
        externals,
    };
    let script = maps.checking_scripts(
        world,
        is_whole.then_some(&directory),
        &mut problems,
        |world, problems| Script::compile(world, sources, problems),
    );
    let Staging(staged) = world.remove_resource().expect("it was inserted above");
    if world.contains_resource::<Linting>() {
        let parts = lints::Parts {
            world,
            theme: (&file.theme, root.field("theme")),
            worlds: staged.documents().collect(),
            directory: &directory,
            maps: &maps,
            script: script.summary(),
            start: start.as_ref(),
            media: Media::new(path.clone()),
            is_whole: is_whole && script.summary().is_whole,
        };
        lints::run(parts, &mut problems);
    }

    let Some(start) = start.filter(|_| !problems.has_errors()) else {
        world
            .resource_mut::<Catalogue>()
            .set_wording(earlier_wording);
        staged.discard(world);
        return problems;
    };
    rules::set_start_room(world, &start);
    problems.extend(staged.commit(world));
    maps.commit(world, &path);
    problems.extend(script.install(world));

    let seed = overrides.seed.or(file.seed);
    if let Some(mut game) = world.get_resource_mut::<Game>() {
        (game.title, game.start, game.seed) = (title, start, seed);
        (game.written_title, game.theme) = (written_title, file.theme.clone());
        return problems;
    }
    if let Some(seed) = seed {
        world.insert_resource(Chance::seeded(seed));
    }
    match Snapshot::capture(world) {
        Ok(beginning) => {
            world.insert_resource(Game {
                title,
                written_title,
                theme: file.theme.clone(),
                path,
                start,
                seed,
                beginning,
            });
            world.trigger(Opening);
            world.flush();
            Game::begin(world);
        }
        Err(error) => {
            let message = format!("the game's first state must be one that can be saved: {error}");
            problems.push(Diagnostic::error(
                "unsavable",
                FilePlace::default(),
                message,
            ));
        }
    }
    problems
}

/// Looked for first, since a newer file may have faults only in this version's eyes.
fn newer_format(root: Node<'_>) -> Option<Diagnostic> {
    let node = root.field("format");
    let format = node
        .read::<u32>()
        .ok()
        .filter(|format| !(1..=FORMAT).contains(format))?;
    let message = format!("this version of Wayfarer reads format {FORMAT}, not {format}");
    Some(Diagnostic::error("format", node.place(), message))
}

fn start_room(
    staged: &Staged,
    overrides: &GameOverrides,
    file: &GameFile,
    root: Node<'_>,
    whole_file: impl Fn() -> FilePlace,
) -> Result<Id, Diagnostic> {
    let (start, place) = match (&overrides.start, &file.start, staged.first_room()) {
        (Some(start), ..) => (start, whole_file()),
        (_, Some(start), _) => (start, root.field("start").place()),
        (.., Some(first)) => return Ok(first.clone()),
        _ => {
            return Err(Diagnostic::error(
                "missing-field",
                whole_file(),
                "the game has no room to start in",
            ));
        }
    };
    match staged.directory().room(start) {
        Some(_) if *start == "storage" => Err(Diagnostic::error(
            "bad-value",
            place,
            "the player cannot be in the storage",
        )),
        Some(_) => Ok(start.clone()),
        None => Err(staged.directory().unknown(&[Kind::Room], start, place)),
    }
}

fn wording(
    world: &mut World,
    file: &GameFile,
    root: Node<'_>,
    texts: &[Document<TextsFile>],
    problems: &mut Diagnostics,
) -> (Wording, Languages) {
    let is_first_load = !world.contains_resource::<Game>();
    let mut catalogue = world.resource_mut::<Catalogue>();
    // A headless app has no view to define these, and must take the same game all the same.
    if catalogue
        .defaults()
        .all(|(key, _)| !key.starts_with("view."))
    {
        catalogue.allow_unknown("view.");
    }
    let main = (file.language.as_ref()).map(|id| (id, root.field("language").place()));
    let languages = Languages::check(&catalogue, texts, main, problems);
    if let Some(chosen) = catalogue.chosen_language().filter(|_| is_first_load) {
        problems.extend(languages.unknown(chosen, root.field("files").key_place()));
    }
    for field in ["title", "messages"] {
        languages.check_uses(root.field(field), problems);
    }
    let wording = catalogue.check(&file.messages, root.field("messages"), problems);
    (wording, languages)
}

fn title_from(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.split('.').next().unwrap_or(name).to_owned()
}
