//! From a mod to a game's files.

mod actions;
mod conditions;
mod externals;
mod files;
mod helpers;
mod sequence;
mod stock;
mod texts;
mod variables;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

use wayfarer_core::{Diagnostic, FilePlace, Id};

use super::{
    line::{Call, Line},
    media::Media,
    names::{Names, plain},
    output::{Content, Files},
    script::{Event, Ron, Step, step},
    source::{self, Map, Mod},
    survey::Survey,
    traps::is_trap,
};
use externals::Externals;
use texts::Texts;

/// What earlier rounds of `check` have shown.
#[derive(Default)]
pub struct Lessons {
    /// The lines that it refuses, by [`key`].
    pub refused: HashSet<String>,
    /// Its warnings that do not apply to a Tuxemon game, as entries of `allow`.
    pub allowed: BTreeSet<String>,
}

pub fn key(place: &FilePlace) -> String {
    place.to_string()
}

pub struct Translation {
    pub files: Files,
    pub problems: Vec<Diagnostic>,
    /// The events that never start, for a fault in their conditions.
    pub switched_off: usize,
}

struct Translator<'a> {
    the_mod: &'a Mod,
    survey: &'a Survey,
    lessons: &'a Lessons,
    problems: Vec<Diagnostic>,
    switched_off: HashSet<String>,
    variables: Names,
    characters: Names,
    item_ids: Names,
    wallets: Names,
    /// By their names in the mod, those of the file being translated.
    event_names: BTreeMap<String, String>,
    texts: Texts<'a>,
    /// The map whose events are being translated.
    map: Option<&'a Map>,
    /// By their names in the mod.
    items: BTreeMap<String, String>,
    externals: Externals,
    media: Media,
    /// The importer's own variables that something reads.
    wanted: BTreeSet<&'static str>,
    /// The variables that last for one visit to a map.
    visit_flags: Vec<String>,
    /// For each shared file, the flag that says it is loaded, unless it always is.
    loaded: BTreeMap<&'a str, Option<String>>,
    /// The first line that leaves the controls locked.
    hand_over: Option<FilePlace>,
    /// The first `teleport_faint`.
    faint: Option<FilePlace>,
}

pub fn translate(the_mod: &Mod, survey: &Survey, start: &Id, lessons: &Lessons) -> Translation {
    let mut translator = Translator {
        the_mod,
        survey,
        lessons,
        problems: Vec::new(),
        switched_off: HashSet::new(),
        variables: Names::without(
            &[&helpers::VARIABLES[..], &texts::MAP_SLOTS.map(|it| it.1)].concat(),
        ),
        characters: Names::default(),
        item_ids: Names::without(&["player", "storage"]),
        wallets: Names::default(),
        event_names: BTreeMap::new(),
        texts: Texts::of(the_mod),
        map: None,
        items: BTreeMap::new(),
        externals: Externals::default(),
        media: Media::of(&the_mod.folder),
        wanted: BTreeSet::new(),
        visit_flags: Vec::new(),
        loaded: BTreeMap::new(),
        hand_over: None,
        faint: None,
    };
    translator.characters.of("player", plain);
    translator.wallet("player");
    let mut listed = translator.scripts();
    listed.extend(translator.texts_files());
    listed.insert(0, ("main.world.ron".into(), translator.world_file()));
    let game = translator.game_file(start, listed.iter().map(|(name, _)| name));
    listed.push((super::GAME_FILE.into(), game));

    let Translator {
        media,
        mut problems,
        switched_off,
        ..
    } = translator;
    let mut files = media.finish(&mut problems);
    files.extend(
        listed
            .into_iter()
            .map(|(name, ron)| (name, Content::Made(ron))),
    );
    files.extend(files::of_maps(the_mod));
    Translation {
        files,
        problems,
        switched_off: switched_off.len(),
    }
}

impl Translator<'_> {
    /// The events files, in the order that Tuxemon starts their events.
    fn scripts(&mut self) -> Vec<(String, Ron)> {
        let the_mod = self.the_mod;
        for file in &the_mod.shared {
            let is_everywhere =
                (the_mod.maps.iter()).all(|it| it.property("scenario") == Some(&file.stem));
            let flag = (!is_everywhere).then(|| self.visit_flag("loaded", &file.stem));
            self.loaded.insert(&file.stem, flag);
        }
        let mut global_names = Names::without(&helpers::EVENTS);
        let (mut shared, mut interrupted, mut stems) = (Vec::new(), Vec::new(), Names::default());
        for file in &the_mod.shared {
            let mut events = self.events(&file.events, &mut global_names);
            for (event, written) in events.iter_mut().zip(&file.events) {
                let flag = self.loaded[&*file.stem].iter();
                event
                    .conditions
                    .splice(..0, flag.map(|flag| step("variable_set", &[flag])));
                if sequence::may_outlast_its_map(written) {
                    interrupted.push(event.name.clone());
                }
            }
            let name = format!("shared/{}.events.ron", stems.fresh(&plain(&file.stem), '_'));
            shared.push((name, Ron::events(None, &events)));
        }
        let mut of_maps = Vec::new();
        for map in &the_mod.maps {
            self.map = Some(map);
            of_maps.push(self.events(&map.events, &mut Names::without(&helpers::EVENTS)));
        }

        let mut files = vec![(
            "main.events.ron".into(),
            Ron::events(None, &self.helpers(&interrupted)),
        )];
        let mut stems = Names::default();
        for (map, mut events) in the_mod.maps.iter().zip(of_maps) {
            events.insert(0, self.arrival(map));
            let name = format!("events/{}.events.ron", stems.fresh(&plain(&map.stem), '_'));
            files.push((name, Ron::events(Some(&map.id), &events)));
        }
        files.extend(shared);
        files
    }

    fn events(&mut self, written: &[source::Event], names: &mut Names) -> Vec<Event> {
        let wishes = written.iter().map(|event| event_name(&event.name.text));
        let given: Vec<_> = wishes.clone().map(|it| names.fresh(&it, ' ')).collect();
        // Of two with one name, the first is the one that is called.
        self.event_names = wishes.zip(given.clone()).rev().collect();
        let named = given.into_iter().zip(written);
        named.map(|(name, event)| self.event(name, event)).collect()
    }

    fn event(&mut self, name: String, written: &source::Event) -> Event {
        let place = &written.name.place;
        let mut tests = self.tests(&written.conditions);
        let mut actions = self.actions(written);
        if written.actions.is_empty() {
            (self.problems).push(Diagnostic::warning(
                "empty-event",
                place.clone(),
                "this event has no actions",
            ));
        }
        if written.is_init {
            let flag = self.visit_flag("ran", &name);
            tests
                .conditions
                .insert(0, step("not variable_set", &[&flag]));
            actions.insert(0, step("set_variable", &[&flag]));
        }
        for (place, all) in tests.exceptions {
            actions = vec![Step::From(place, vec![Step::If(all, Vec::new(), actions)])];
        }
        if tests.never_hold {
            self.switched_off.insert(key(place));
        }
        let trigger = match tests.never_hold || written.actions.is_empty() {
            true => "Called",
            false => self.trigger(written),
        };
        let file = Path::new(place.file().unwrap_or_default()).file_name();
        Event {
            comment: format!("{}:{}", file.unwrap_or_default().display(), place.line()),
            name,
            origin: place.clone(),
            trigger,
            area: tests.need_area.then_some(written.area),
            conditions: tests.conditions,
            actions,
        }
    }

    fn trigger(&mut self, event: &source::Event) -> &'static str {
        let the_mod = self.the_mod;
        let maps = self.map.map_or(&the_mod.maps[..], std::slice::from_ref);
        let shared = the_mod.shared.iter().flat_map(|it| &it.events);
        if !is_trap(event, maps.iter().flat_map(|it| &it.events).chain(shared)) {
            return "While";
        }
        let message =
            "once this event starts, its dialogue opens over and over, and the player is stuck";
        let problem = Diagnostic::warning("endless-event", event.name.place.clone(), message);
        (self.problems).push(problem.with_help(
            "it is imported to run only as its conditions become true, or its map is entered",
        ));
        "Rising"
    }

    /// What `work` makes of a line. `None` if it has a fault, which is reported.
    fn attempt<T>(
        &mut self,
        line: &Line,
        work: impl FnOnce(&mut Self, &Call) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let made = match &line.read {
            Ok(call) if self.lessons.refused.contains(&key(&call.place)) => return None,
            Ok(call) => {
                work(self, call).inspect(|_| self.problems.extend(call.warnings.iter().cloned()))
            }
            Err(problem) => Err(problem.clone()),
        };
        made.map_err(|problem| self.problems.push(problem.with_help(super::LEFT_OUT)))
            .ok()
    }

    fn visit_flag(&mut self, prefix: &str, name: &str) -> String {
        let flag = self
            .variables
            .fresh(&format!("{prefix}_{}", plain(name).to_lowercase()), '_');
        self.visit_flags.push(flag.clone());
        flag
    }

    fn wallet(&mut self, name: &str) -> String {
        self.wallets.of(name, plain)
    }

    /// The id of a character that the mod has.
    fn character(&mut self, call: &Call, name: &str) -> Result<String, Diagnostic> {
        if !self.survey.cast.contains(name) {
            let problem = call.error(
                "unknown-character",
                format!("nothing creates the character `{name}`"),
            );
            return Err(problem.suggest(name, &self.survey.cast));
        }
        Ok(self.characters.of(name, str::to_owned))
    }

    /// Says that Wayfarer does a part of this line differently.
    fn approximate(&mut self, call: &Call, how: &str) {
        self.problems.push(call.warning("approximated", how));
    }
}

fn event_name(written: &str) -> String {
    match written.trim() {
        "" => "unnamed".into(),
        name => name.into(),
    }
}

fn left_out(line: &Line) -> Step {
    Step::Comment(format!("Left out: {}", line.text))
}
