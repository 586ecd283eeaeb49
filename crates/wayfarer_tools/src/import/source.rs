//! A Tuxemon mod as it is written.

mod drawing;
mod gettext;
mod tmx;
mod yaml;

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use wayfarer_core::{
    Diagnostic, FilePlace, Id,
    internal::{Source, read_file},
};
use wayfarer_events::internal::AreaDef;
use wayfarer_tiles::internal::MapReader;

use super::line::Line;
use crate::files::at;
pub use gettext::Language;

/// A string, and where the mod has it.
#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    pub place: FilePlace,
}

#[derive(Clone)]
pub struct Event {
    pub name: Written,
    /// It runs once for each visit to its map.
    pub is_init: bool,
    pub area: AreaDef,
    pub conditions: Vec<Line>,
    pub actions: Vec<Line>,
}

pub struct Map {
    /// Its file's stem.
    pub stem: String,
    pub id: Id,
    pub path: PathBuf,
    pub place: FilePlace,
    pub properties: BTreeMap<String, Written>,
    /// Those of the map, and then those of the YAML file of the same name.
    pub events: Vec<Event>,
    /// The text of its file and of its tilesets, where that had to be changed.
    pub mended: BTreeMap<PathBuf, String>,
    /// Its tilesets, templates and pictures.
    pub needs: BTreeSet<PathBuf>,
}

/// A YAML file that is a scenario, or that `load_yaml` names.
pub struct Shared {
    pub stem: String,
    pub place: FilePlace,
    pub events: Vec<Event>,
}

/// What reading has met so far.
#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Diagnostic>,
    pub events: usize,
    /// The events that a problem says are left out.
    pub left_out: usize,
}

pub struct Mod {
    pub folder: PathBuf,
    pub maps: Vec<Map>,
    /// In the order that Tuxemon would load them.
    pub shared: Vec<Shared>,
    /// The main language comes first.
    pub languages: Vec<Language>,
}

impl Mod {
    pub fn read(folder: &Path, found: &mut Findings) -> io::Result<Self> {
        let files = list(&folder.join("maps"))?;
        let mut scripts = BTreeMap::new();
        for path in files.iter().filter(|it| has_extension(it, "yaml")) {
            match read_text(path) {
                Ok(source) => {
                    let (stem, place) = (stem_of(path), source.place(0..0));
                    let events = yaml::events(&source, found);
                    scripts.insert(
                        stem.clone(),
                        Shared {
                            stem,
                            place,
                            events,
                        },
                    );
                }
                Err(problem) => found
                    .problems
                    .push(problem.with_help("its events are left out")),
            }
        }
        for path in &files {
            let message = match path {
                _ if path.is_dir() => {
                    "Tuxemon reads no maps from a folder inside `maps`, so this is left out"
                }
                _ if has_extension(path, "yml") => {
                    "Tuxemon reads only `.yaml`, so this is left out"
                }
                _ => continue,
            };
            (found.problems).push(Diagnostic::warning("unused-file", whole(path), message));
        }
        let (mut maps, reader) = (Vec::<Map>::new(), MapReader::default());
        for path in files.iter().filter(|it| has_extension(it, "tmx")) {
            let Some(mut map) = tmx::read(path, &reader, found) else {
                continue;
            };
            let is_reserved = ["", "player", "storage"].contains(&map.id.as_str());
            if is_reserved || maps.iter().any(|other| other.id == map.id) {
                let message = format!("the id `{}` is taken, so this map is left out", map.id);
                let problem = Diagnostic::error("repeated", map.place, message);
                found.problems.push(problem.with_help("rename its file"));
                found.left_out += map.events.len();
                continue;
            }
            (map.events).extend(
                scripts
                    .get(&map.stem)
                    .into_iter()
                    .flat_map(|it| it.events.clone()),
            );
            maps.push(map);
        }
        let shared = take_shared(&maps, &mut scripts, &mut found.problems);
        let unused =
            (scripts.into_values()).filter(|it| maps.iter().all(|map| map.stem != it.stem));
        for Shared { place, events, .. } in unused {
            let message = format!(
                "no map loads this file, so its events are left out ({})",
                events.len()
            );
            (found.problems).push(Diagnostic::warning("unused-file", place, message));
            found.left_out += events.len();
        }
        Ok(Self {
            folder: folder.into(),
            languages: gettext::languages(&folder.join("l18n"), &mut found.problems)?,
            maps,
            shared,
        })
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        let shared = self.shared.iter().flat_map(|it| &it.events);
        self.maps.iter().flat_map(|it| &it.events).chain(shared)
    }
}

impl Map {
    /// What scripts and texts know it by.
    pub fn slug(&self) -> &str {
        self.property("slug").unwrap_or(&self.stem)
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        let text = self.properties.get(name)?.text.trim();
        (!text.is_empty()).then_some(text)
    }
}

/// Takes the scenarios out of `scripts`, and then whatever they and the maps load.
fn take_shared(
    maps: &[Map],
    scripts: &mut BTreeMap<String, Shared>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Shared> {
    let mut shared = Vec::<Shared>::new();
    for map in maps {
        let Some(name) = map.property("scenario") else {
            continue;
        };
        shared.extend(scripts.remove(name));
        if shared.iter().all(|it| it.stem != name) {
            let place = map.properties["scenario"].place.clone();
            let message = format!("there is no scenario file `{name}.yaml`");
            problems.push(
                Diagnostic::error("unreadable-file", place, message).suggest(name, scripts.keys()),
            );
        }
    }
    let mut take_loaded = |events: &[Event]| -> Vec<Shared> {
        let calls = events
            .iter()
            .flat_map(|it| &it.actions)
            .filter_map(Line::call);
        let loads = calls.filter(|call| call.name == "load_yaml");
        loads
            .filter_map(|call| scripts.remove(call.arg(0)))
            .collect()
    };
    shared.extend(maps.iter().flat_map(|map| take_loaded(&map.events)));
    let mut next = 0;
    while let Some(file) = shared.get(next) {
        let loaded = take_loaded(&file.events);
        shared.extend(loaded);
        next += 1;
    }
    shared
}

impl Event {
    /// Each behaviour puts lines in front of the event's own.
    fn new(
        name: Written,
        is_init: bool,
        area: AreaDef,
        [behaviours, conditions, actions]: [Vec<Written>; 3],
    ) -> Self {
        let (mut tests, mut deeds): (Vec<_>, Vec<_>) = Default::default();
        for behaviour in behaviours {
            let (conditions, actions) = Line::behaviour(behaviour);
            tests.extend(conditions);
            deeds.extend(actions);
        }
        tests.extend(conditions.into_iter().map(Line::condition));
        deeds.extend(actions.into_iter().map(Line::action));
        Line::end_at_fault(&mut deeds);
        Self {
            name,
            is_init,
            area,
            conditions: tests,
            actions: deeds,
        }
    }
}

/// What is in a folder, in order, but for hidden files.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|error| at(folder, error))?;
    paths.retain(|path| !stem_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The place of a whole file.
pub fn whole(path: &Path) -> FilePlace {
    FilePlace::of_file(&path.to_string_lossy())
}

pub fn read_text(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let bytes = read_file(path).map_err(|error| {
        Diagnostic::error(
            "unreadable-file",
            whole(path),
            format!("cannot read this file: {error}"),
        )
    })?;
    Source::decode(&path.to_string_lossy(), &bytes)
}

/// Finds bytes by line, from 1, and character, from 0.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The last line, character and byte found, so that one long line is not counted over and over.
    last: Cell<(usize, usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            starts: [0].into_iter().chain(after_breaks).collect(),
            last: Cell::new((1, 0, 0)),
        }
    }

    pub fn byte(&self, line: usize, column: usize) -> usize {
        let (passed, from) = match self.last.get() {
            (last, passed, from) if last == line => (passed, from),
            _ => (
                0,
                self.starts
                    .get(line.saturating_sub(1))
                    .map_or(self.text.len(), |it| *it),
            ),
        };
        let found = match column.checked_sub(passed) {
            Some(ahead) => self.text[from..]
                .char_indices()
                .nth(ahead)
                .map(|(at, _)| from + at),
            None => self.text[..from]
                .char_indices()
                .nth_back(passed - column - 1)
                .map(|(at, _)| at),
        };
        found
            .inspect(|&byte| self.last.set((line, column, byte)))
            .unwrap_or(self.text.len())
    }
}
