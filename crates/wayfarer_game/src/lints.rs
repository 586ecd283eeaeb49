//! Looks across a whole game for what loads, but cannot be what its author meant.
//!
//! Every lint errs towards silence: conditions are taken to be able to hold, and a word without
//! a footprint to do whatever it could with the rooms, things and events that it names.
//!
//! To add a lint, write a `check` in the file of its topic, call it from `run`, and list its code in
//! `loading/allow.rs`.

mod characters;
mod default_font;
mod drawn;
mod endings;
mod facts;
mod fields;
mod files;
mod flow;
mod ground;
mod labels;
mod letters;
mod loops;
mod media;
mod nouns;
mod numbers;
mod own;
mod phrases;
mod reach;
mod unread;
mod used;
mod variables;
mod ways;
mod whereabouts;
mod wide;

use bevy::{platform::collections::HashSet, prelude::*};
use wayfarer_core::{
    Diagnostic, Diagnostics, Directory, FilePlace, Id, Severity,
    document::{Document, DocumentNode, Table},
    footprint::{Aspect, Effect},
    internal::{DiagnosticsInternals, nearest},
};
use wayfarer_events::summary::{EventSummary, LineSummary, Mention, Role, Summary};
use wayfarer_tiles::{Media, Medium};
use wayfarer_world::{ItemDef, RoomDef, WorldFile, internal::Staged};

use crate::{maps::staged::StagedMaps, staging::checked_room};
pub(crate) use own::own_codes;
pub use own::{LintAppExt, LintContext};
use whereabouts::{Rooms, Whereabouts};

/// Insert this before the game loads to have its lints among its warnings, as `tools::check` does.
///
/// Loading then waits to look for each picture and sound, so it is not for a game that is shipped.
#[derive(Resource, Debug, Default)]
#[require(RunLints(run))]
pub struct Linting;

/// The loader reaches the lints only through this, so a program that never inserts [`Linting`] is
/// linked without them.
#[derive(Component, Clone, Copy)]
pub(crate) struct RunLints(pub fn(Parts<'_>, &mut Diagnostics));

/// A game as it has been read, errors and all.
pub(crate) struct Parts<'a> {
    pub world: &'a World,
    /// The game file's `theme`, and where it is written.
    pub theme: (&'a crate::theme::ThemeDef, DocumentNode<'a>),
    /// The game file's `files`.
    pub files: DocumentNode<'a>,
    /// The title, messages and texts, which are all shown to the player.
    pub wording: Vec<DocumentNode<'a>>,
    pub worlds: Vec<&'a Document<WorldFile>>,
    pub staged: &'a Staged,
    pub directory: &'a Directory,
    pub maps: &'a StagedMaps,
    pub script: &'a Summary,
    pub start: Option<&'a Id>,
    pub media: Media,
    /// The pictures and sounds that a game's own kinds of file name.
    pub own_media: &'a [(Medium, String, FilePlace)],
    /// False if a fault may have hidden a definition or a line.
    pub is_whole: bool,
}

pub(crate) fn run(parts: Parts<'_>, problems: &mut Diagnostics) {
    let doubts = Doubts::of(&parts);
    let game = Survey {
        widely_changed: wide::aspects(parts.script),
        whereabouts: Whereabouts::of(parts.script, &doubts),
        doubts,
        parts,
    };
    let report = &mut Report {
        problems,
        comparisons_left: 1_000_000,
    };
    if let Some(used) = game.world.get_resource() {
        used::list(&game, used);
    }
    files::check(&game, report);
    // These wait for files, and a browser gives none to a page that waits.
    if cfg!(not(target_family = "wasm")) {
        media::check(&game, report);
        letters::check(&game, report);
    }
    // The others are about what is nowhere, and so need to have seen everything.
    if game.is_whole {
        let misspelt = unread::check(&game, report);
        variables::check(&game, &misspelt, report);
        fields::check(&game, report);
        numbers::check(&game, report);
        characters::check(&game, report);
        ground::check(&game, report);
        labels::check(&game, report);
        nouns::check(&game, report);
        phrases::check(&game, report);
        reach::check(&game, report);
        drawn::check(&game, report);
        ways::check(&game, report);
        flow::check(&game, report);
        loops::check(&game, report);
        endings::check(&game, report);
        own::check(&game, report);
    }
}

/// What the lints look at.
#[derive(Deref)]
struct Survey<'a> {
    #[deref]
    parts: Parts<'a>,
    whereabouts: Whereabouts<'a>,
    doubts: Doubts,
    widely_changed: HashSet<Aspect>,
}

/// A definition in a world file.
type Entry<'a, T> = (&'a Id, &'a T, DocumentNode<'a>);

impl<'a> Parts<'a> {
    fn entries<T: 'a>(
        &self,
        field: &'static str,
        table: fn(&WorldFile) -> &Table<std::sync::Arc<T>>,
    ) -> impl Iterator<Item = Entry<'a, T>> {
        self.worlds.iter().flat_map(move |&document| {
            let entries = document
                .value()
                .into_iter()
                .flat_map(move |it| &table(it).0);
            (entries.zip(document.root().field(field).items()))
                .map(|((id, def), node)| (id, &**def, node))
        })
    }

    fn rooms(&self) -> impl Iterator<Item = Entry<'a, RoomDef>> {
        let (staged, written) = (self.staged, self.entries("rooms", |file| &file.rooms));
        written.map(move |(id, def, node)| (id, checked_room(staged, id, def), node))
    }

    fn items(&self) -> impl Iterator<Item = Entry<'a, ItemDef>> {
        (self.entries("items", |file| &file.items))
            .chain(self.entries("weapons", |file| &file.weapons))
    }
}

impl<'a> Survey<'a> {
    /// Whether some line may change this aspect of something that only play can tell.
    fn may_change_any(&self, aspect: Aspect) -> bool {
        self.widely_changed.contains(&aspect)
    }

    /// Every line, with its event and the rooms that it may run in.
    fn lines(&self) -> impl Iterator<Item = (&'a EventSummary, &'a LineSummary, &Rooms<'a>)> {
        (self.script.events.iter().enumerate()).flat_map(|(index, event)| {
            let lines = event.lines.iter().zip(self.whereabouts.of_lines(index));
            lines.map(move |(line, rooms)| (event, line, rooms))
        })
    }

    /// All that the scripts and the host program mention, with the rooms in which they may.
    fn mentions(&self) -> impl Iterator<Item = (&'a Mention, &Rooms<'a>)> {
        let by_host = self
            .script
            .mentions_outside_events()
            .map(|it| (it, &Rooms::Any));
        let lines = self.lines();
        by_host.chain(lines.flat_map(|(_, line, rooms)| line.mentions().map(move |it| (it, rooms))))
    }
}

/// Whether the line is an action without a footprint, which may do more than it has noted.
fn is_opaque(line: &LineSummary) -> bool {
    line.role == Role::Action && !line.footprint.is_declared() && !line.is_faulty
}

/// Whether the line is an action that does nothing but take time.
fn only_waits(line: &LineSummary) -> bool {
    let footprint = &line.footprint;
    footprint.is_declared()
        && footprint.may_take_time()
        && footprint.parts_written().next().is_none()
}

/// Whether the line is an action that changes one variable and nothing else.
fn only_writes_variable(line: &LineSummary) -> bool {
    let mut written = line.footprint.parts_written();
    let first = written.next().filter(|it| it.aspect == Aspect::Variable);
    line.footprint.is_declared() && first.is_some_and(|first| written.all(|it| it == first))
}

fn ends_game(line: &LineSummary) -> bool {
    line.footprint.has_effect(&Effect::Wins) || line.footprint.has_effect(&Effect::Loses)
}

fn locks_controls(line: &LineSummary) -> bool {
    line.footprint.has_effect(&Effect::LocksControls)
        || line.footprint.has_effect(&Effect::KeepsControlLock)
}

/// The names in faulty actions and doors. Once mended they may well set, start or lead to what
/// they name, so a warning about that would only repeat the error.
struct Doubts(HashSet<Id>);

impl Doubts {
    fn of(game: &Parts<'_>) -> Self {
        let mut names = HashSet::new();
        for (_, line) in game.script.lines() {
            if line.is_faulty && line.role == Role::Action {
                let text = line.text().trim();
                let params = text.split_once(' ').map_or("", |(_, params)| params);
                let words = text.split([' ', ',', ':', '=']);
                names.extend(words.chain(params.split(',')).map(Id::new));
            }
        }
        let doors = (game.rooms())
            .flat_map(|(_, def, _)| [&def.doors, &def.two_way_doors, &def.hidden_doors])
            .flat_map(|table| table.iter());
        let drawn = (game
            .maps
            .iter()
            .filter_map(|(room, _)| game.maps.layout(room)))
        .flat_map(|layout| &layout.doors);
        let beyond = (doors.map(|(_, to)| to)).chain(drawn.filter_map(|door| door.to.as_ref()));
        names.extend(
            beyond
                .filter(|&to| game.directory.room(to).is_none())
                .cloned(),
        );
        Self(names)
    }

    /// Whether one of them is `name`, or could be a misspelling of it.
    fn cover(&self, name: &str) -> bool {
        const MOST_SEARCHED: usize = 200;

        self.0.contains(name) || (self.0.len() <= MOST_SEARCHED && nearest(name, &self.0).is_some())
    }
}

#[derive(Deref, DerefMut)]
struct Report<'a> {
    #[deref]
    problems: &'a mut Diagnostics,
    /// A suggestion searches all the names, so a huge game gets them for its first warnings only.
    comparisons_left: usize,
}

impl Report<'_> {
    /// Whether an error may have hidden a text, with the words and variables that it shows.
    fn has_faulty_texts(&self) -> bool {
        let errors = self.iter().filter(|it| it.severity == Severity::Error);
        (errors.filter_map(|it| it.place.file())).any(|it| Id::new(it).contains(".texts."))
    }

    /// Whether a suggestion is worth its cost, which it is not for a warning that will not be listed.
    fn may_search_for(&self, warning: &Diagnostic) -> bool {
        self.comparisons_left > 0 && self.len() < Diagnostics::LIMIT && !self.allows(warning)
    }

    fn nearest<T: AsRef<str>>(
        &mut self,
        found: &str,
        known: impl IntoIterator<Item = T>,
    ) -> Option<T> {
        let left = &mut self.comparisons_left;
        let counted = known
            .into_iter()
            .inspect(|_| *left = left.saturating_sub(1));
        nearest(found, counted)
    }

    /// Adds a warning, with a suggestion from `known` if one is near `found`.
    fn suggesting(
        &mut self,
        mut warning: Diagnostic,
        found: &str,
        known: impl IntoIterator<Item: AsRef<str>>,
    ) {
        if self.may_search_for(&warning)
            && let Some(meant) = self.nearest(found, known)
        {
            (warning.help).insert(0, format!("did you mean `{}`?", meant.as_ref()));
        }
        self.push(warning);
    }
}

/// The file and line, by which a lint can tell that another has reported the same fault.
fn line_of(place: &FilePlace) -> (String, usize) {
    (place.file().unwrap_or_default().into(), place.line())
}

/// The first few of `names`, for a message.
fn some_of(names: impl IntoIterator<Item: std::fmt::Display>) -> String {
    const MOST: usize = 5;

    let mut names = names.into_iter();
    let first: Vec<_> = (names.by_ref().take(MOST))
        .map(|name| format!("`{name}`"))
        .collect();
    first.join(", ") + names.next().map_or("", |_| " and more")
}
