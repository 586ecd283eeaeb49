//! Checks all of a game's files together, and leaves the running game as it was.

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{
    Catalogue, Diagnostic, Diagnostics, FilePlace, Id, Kind, Languages,
    document::{Document, DocumentNode, FileFormat},
    internal::{
        CatalogueInternals, LanguageCheckInternals, LanguageUsesInternals, TextsFile, Wording,
    },
};
use wayfarer_events::internal::{
    EventsFile, Externals, Holder, Script, ScriptBuilderInternals, ScriptSources,
};
use wayfarer_tiles::Media;
use wayfarer_world::{WorldFile, internal::Staged};

use super::{
    Sources, allow,
    game_file::{FORMAT, GameFile},
    holders,
    own_files::{Additions, OwnResources},
};
use crate::{
    game::{Game, GameOverrides},
    interface::Interface,
    lints::{self, Linting},
    maps::{self, mentions, staged::StagedMaps},
    staging::Staging,
    theme::ThemeDef,
};

/// A game without errors, ready to [`commit`](super::commit::commit).
pub(super) struct CheckedGame {
    pub path: AssetPath<'static>,
    pub title: String,
    pub written_title: String,
    pub theme: ThemeDef,
    pub interface: Interface,
    pub start: Id,
    pub seed: Option<u64>,
    pub wording: Wording,
    pub world: Staged,
    pub maps: StagedMaps,
    pub own: OwnResources,
    pub script: Script,
}

/// Finds every problem of the files, and gives the game unless one of them is an error.
pub(super) fn analyse(world: &mut World, sources: Sources) -> (Option<CheckedGame>, Diagnostics) {
    let Sources {
        path,
        game,
        worlds,
        mut events,
        texts,
        maps,
        own,
        mut problems,
    } = sources;
    let root = game.root();
    if let Some(problem) = newer_format(root).or_else(|| oversized_world(&worlds)) {
        return (None, problem.into());
    }
    let is_whole =
        game.is_whole() && !problems.has_errors() && worlds.iter().all(Document::is_whole);
    problems.extend(game.problems().iter().cloned());
    let Some(file) = game.value() else {
        return (None, problems);
    };
    allow::apply(
        &file.allow,
        root.field("allow"),
        lints::own_codes(world),
        &mut problems,
    );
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
    let staged = wayfarer_world::internal::stage(world, &worlds, &mut problems);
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
    let maps = StagedMaps::new(
        &maps,
        &worlds,
        &staged,
        is_whole.then_some(&directory),
        &mut problems,
    );
    let mut added = Additions::default();
    let interface = Interface::read(
        &file.interface,
        root.field("interface"),
        &mut added.script,
        &mut problems,
    );
    let mut own = own.stage(
        world,
        is_whole.then_some(&directory),
        &mut added,
        &mut problems,
    );
    let (added_events, outside) = added.script.finish(&mut problems);
    let is_whole = is_whole && maps.is_whole && added.is_whole;
    events.extend([maps.events.clone(), added_events]);
    let holders = all_holders(&staged, &maps, &events, &path, &mut problems);
    world.insert_resource(Staging {
        world: staged,
        has_maps: maps.iter().next().is_some(),
    });
    let sources = ScriptSources {
        files: &events,
        holders: &holders,
        outside,
        directory: &directory,
        directory_is_whole: is_whole,
        externals,
    };
    let script = Script::compile(world, sources, &mut problems);
    let Staging { world: staged, .. } = world.remove_resource().expect("it was inserted above");
    let whole_directory = is_whole.then_some(&directory);
    mentions::check(script.summary(), &maps, whole_directory, &mut problems);
    if world.contains_resource::<Linting>()
        && let Ok(&lints::RunLints(run_lints)) = world.query::<&lints::RunLints>().single(world)
    {
        problems.extend(untitled(file, &title, &path));
        if let Some(used) = world.get_resource::<crate::used_files::UsedFiles>() {
            used.lock().title.clone_from(&title);
        }
        let roots = [root].into_iter().chain(texts.iter().map(Document::root));
        let shown = ["title", "name", "texts", "messages"];
        let parts = lints::Parts {
            world,
            wording: roots
                .flat_map(|root| shown.map(|it| root.field(it)))
                .collect(),
            files: root.field("files"),
            theme: (&file.theme, root.field("theme")),
            worlds: staged.documents().collect(),
            staged: &staged,
            directory: &directory,
            maps: &maps,
            script: script.summary(),
            start: start.as_ref(),
            media: Media::new(path.clone()),
            own_media: &added.media,
            is_whole: is_whole && script.summary().is_whole,
        };
        run_lints(parts, &mut problems);
    }

    own.swap(world);
    let wording = world
        .resource_mut::<Catalogue>()
        .set_wording(earlier_wording);
    let Some(start) = start.filter(|_| !problems.has_errors()) else {
        staged.discard(world);
        return (None, problems);
    };
    let game = CheckedGame {
        path,
        title,
        written_title,
        theme: file.theme.clone(),
        interface,
        start,
        seed: overrides.seed.or(file.seed),
        wording,
        world: staged,
        maps,
        own,
        script,
    };
    (Some(game), problems)
}

/// The rooms, things and map objects that have variables, behaviours or texts with braces.
fn all_holders(
    staged: &Staged,
    maps: &StagedMaps,
    events: &[Document<EventsFile>],
    game_file: &AssetPath<'_>,
    problems: &mut Diagnostics,
) -> Vec<Holder> {
    let files = events.iter().filter_map(Document::value);
    let behaviours = maps::holders::Behaviours {
        params: files.flat_map(|it| it.behaviours()).collect(),
        folder: game_file.path().parent().unwrap_or("".as_ref()),
    };
    let of_maps = maps::holders::all(maps.with_events(), &behaviours, problems);
    staged
        .documents()
        .flat_map(holders::of_world)
        .chain(of_maps)
        .collect()
}

/// Looked for first, since a newer file may have faults only in this version's eyes.
fn newer_format(root: DocumentNode<'_>) -> Option<Diagnostic> {
    let node = root.field("format");
    let format = node
        .read::<u32>()
        .ok()
        .filter(|format| !(1..=FORMAT).contains(format))?;
    let message = format!("this version of Wayfarer reads format {FORMAT}, not {format}");
    Some(Diagnostic::error("format", node.place(), message))
}

fn untitled(file: &GameFile, title: &str, path: &AssetPath<'_>) -> Option<Diagnostic> {
    let name = path.to_string();
    // A lone world file has nowhere to write a title.
    let is_game_file = (GameFile::EXTENSIONS.iter()).any(|it| name.to_lowercase().ends_with(it));
    let has_title = file.title.is_some() && !title.trim().is_empty();
    (is_game_file && !has_title).then(|| {
        let message = format!("the game has no title, so its saves know it as `{title}`");
        Diagnostic::warning("no-title", FilePlace::of_file(&name), message)
            .with_help("add a `title`, or it shares its saves with every other game of that name")
    })
}

/// Looked for before anything is made of the definitions, each of which takes kilobytes.
fn oversized_world(files: &[Document<WorldFile>]) -> Option<Diagnostic> {
    const MOST_ROOMS: usize = 2_400_000;

    let mut size = 0;
    let last = files.iter().find(|file| {
        size += file.value().map_or(0, |it| {
            let things =
                it.items.len() + it.weapons.len() + it.characters.len() + it.monsters.len();
            it.rooms.len() + 2 * things
        });
        size > MOST_ROOMS
    })?;
    let message = format!("the world has more than {MOST_ROOMS} rooms, counting a thing as two");
    Some(Diagnostic::error("limit", last.root().place(), message))
}

fn start_room(
    staged: &Staged,
    overrides: &GameOverrides,
    file: &GameFile,
    root: DocumentNode<'_>,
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
    root: DocumentNode<'_>,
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
