//! From files to a [`Script`].

use std::sync::Arc;

use bevy::{
    platform::collections::{HashSet, hash_map::Entry},
    prelude::*,
};
use wayfarer_core::{
    Area, Diagnostic, Diagnostics, Directory, FilePlace, Id, Kind, document::Document,
};

use super::{
    EventCode, EventKey, Script,
    behaviours::{Holder, Holding},
    lines::Compiler,
    parts::OutsideLines,
    size,
    texts::TextExpressions,
};
use crate::{
    EventEngine, Value, Variables, Vocabulary,
    expression::Type,
    file::EventDef,
    internal::{EventsFile, Externals},
    line::Line,
    params::{Resolver, arguments::Parameter, resolver::VariablesAccess, scope::Findings},
    summary::{EventSummary, Mention},
    trigger::Start,
};

/// What a [`Script`] is made from, and checked against.
pub struct ScriptSources<'a> {
    /// The event files, in the order that their events run in.
    pub files: &'a [Document<EventsFile>],
    /// The rooms, things and map objects that have variables, behaviours or texts with braces.
    pub holders: &'a [Holder],
    /// The expressions and mentions that other kinds of file add.
    pub outside: OutsideLines,
    /// The game's rooms and things. If it has no rooms, any room may be named.
    pub directory: &'a Directory,
    /// False if a fault elsewhere may have left ids out of `directory`.
    pub directory_is_whole: bool,
    /// The words that the game file declares.
    pub externals: Externals,
}

wayfarer_core::opaque_debug!(ScriptSources<'_>);

/// The [`ScriptSources`] that a script cannot get from the world.
pub(super) struct KeptSources {
    files: Vec<Document<EventsFile>>,
    holders: Vec<Holder>,
    outside: OutsideLines,
}

/// An event that is yet to be compiled.
pub(super) struct EventSource<'a> {
    pub key: EventKey,
    pub def: &'a EventDef,
    pub holding: Option<&'a Holding<'a>>,
}

impl Script {
    /// Checks every line of every file. The script is fit to run unless `problems` has an error.
    pub fn compile(
        world: &mut World,
        sources: ScriptSources<'_>,
        problems: &mut Diagnostics,
    ) -> Self {
        for file in sources.files {
            problems.extend(file.problems().iter().cloned());
        }
        let earlier_problems = problems.clone();
        let (mut script, findings) =
            Self::compile_knowing(HashSet::new(), world, &sources, problems);
        let written = &script.declarations.written;
        if !findings.assumed_unset.is_disjoint(written) {
            // What a name means can depend on whether a line sets it, which is only known now.
            *problems = earlier_problems;
            script = Self::compile_knowing(written.clone(), world, &sources, problems).0;
        }
        script.respawns = *world.resource();
        script.sources = Some(Arc::new(KeptSources {
            files: sources.files.into(),
            holders: sources.holders.into(),
            outside: sources.outside,
        }));
        script
    }

    /// The running script, compiled against the entities that rooms and things have now.
    pub(crate) fn compile_again(world: &mut World, problems: &mut Diagnostics) -> Option<Self> {
        let running = world.resource::<EventEngine>().script();
        let (kept, externals) = (running.sources.clone()?, running.externals.clone());
        let sources = ScriptSources {
            files: &kept.files,
            holders: &kept.holders,
            outside: kept.outside.clone(),
            directory: &world.resource::<Directory>().clone(),
            directory_is_whole: true,
            externals,
        };
        Some(Self::compile(world, sources, problems))
    }

    /// `written` are variables that lines are known to set.
    fn compile_knowing(
        written: HashSet<Id>,
        world: &mut World,
        sources: &ScriptSources<'_>,
        problems: &mut Diagnostics,
    ) -> (Self, Findings) {
        let files: Vec<_> = sources.files.iter().filter_map(Document::value).collect();
        let mut script = Self {
            externals: sources.externals.clone(),
            ..default()
        };
        script.declarations.cast = world.resource::<Vocabulary>().cast.clone();
        for name in files.iter().flat_map(|file| &file.cast) {
            script.declarations.cast.add(name.clone());
        }
        script.read_behaviours(&files, world.resource(), problems);
        let is_whole = sources.files.iter().all(Document::is_whole);
        let holdings = script.holdings(sources.holders, is_whole, problems);
        let own = files.iter().flat_map(|file| {
            (file.events.iter()).map(|def| EventSource {
                key: key_of(def, Id::new(&def.name.text), file.room.as_ref()),
                def,
                holding: None,
            })
        });
        let events = own.chain(holdings.iter().flat_map(Holding::events));
        if let Err(problem) = size::check(
            events.clone().map(|it| it.def),
            holdings.iter().map(Holding::behaviour),
        ) {
            problems.push(problem);
            return default();
        }
        script.declare_variables(&files, sources.holders, &holdings, problems);
        let declared = script.externals.sets.iter().cloned().map(Mention::Writes);
        let registered = world.resource::<Vocabulary>().mentions.iter().cloned();
        script.summary.by_host.extend(declared.chain(registered));
        (script.summary.by_files).extend(sources.outside.mentions.iter().cloned());
        script.declarations.written = written;
        script.note_writes();

        let events: Vec<_> = events.enumerate().collect();
        script.add_to_index(&events, world.resource(), problems);
        let definitions_missing = !sources.directory_is_whole || !is_whole;
        // These come first, since the footprints of words may include theirs.
        let mut notes = Vec::new();
        let (expressions, of_expressions, _) =
            script.compile_events(world, Some(sources.directory), problems, |compiler| {
                compiler.resolver.definitions_missing = definitions_missing;
                let defs = sources.outside.expressions.iter();
                defs.map(|it| compiler.outside_line(it, &mut notes))
                    .collect()
            });
        script.expressions = expressions;
        (script.summary.by_files).extend(notes.iter().map(|it| it.mention.clone()));
        script.summary.by_expressions = notes;
        let ((compiled, (texts, read_by_texts)), findings, is_all_read) =
            script.compile_events(world, Some(sources.directory), problems, |compiler| {
                let resolver = &mut compiler.resolver;
                (resolver.definitions_missing, resolver.findings) =
                    (definitions_missing, of_expressions);
                if (sources.directory.iter()).any(|(kind, ..)| kind == Kind::Room) {
                    files.iter().for_each(|file| check_rooms(file, resolver));
                }
                let compiled = compiler.events(&events);
                (
                    compiled,
                    TextExpressions::read(sources.holders, &mut compiler.resolver),
                )
            });
        script.summary.is_whole = is_whole && is_all_read;
        script.summary.by_files.extend(read_by_texts);
        script.texts = texts;
        script.summary.events.reserve(events.len());
        for ((code, summary), (_, source)) in compiled.into_iter().zip(&events) {
            match source.holding {
                Some(Holding { holder: None, .. }) => script.keep_only_mentions(&summary),
                _ => script.put(code, summary),
            }
        }
        script.note_writes();
        script.note_members(&findings, world.resource());
        (script, findings)
    }

    fn declare_variables(
        &mut self,
        files: &[&EventsFile],
        holders: &[Holder],
        holdings: &[Holding<'_>],
        problems: &mut Diagnostics,
    ) {
        let of_files = (files.iter().flat_map(|file| file.variables.iter()))
            .map(|(name, value, place)| (name.clone(), value, place));
        for (name, value, place) in of_files.chain(holders.iter().flat_map(Holder::variables)) {
            if name.is_empty() || name.contains(['{', '}', ',']) {
                let message = format!("a script could not name the variable `{name}`");
                problems.push(Diagnostic::error("bad-value", place.clone(), message));
            } else if !self.declare(&name, value) {
                let message = format!("the variable `{name}` is declared twice");
                problems.push(Diagnostic::error("repeated", place.clone(), message));
            }
        }
        // A holder's own value wins over its behaviour's.
        for (name, value) in holdings.iter().flat_map(Holding::variables) {
            self.declare(&name, value);
        }
        let starting = self.starting.iter().cloned();
        (self.summary.by_files).extend(starting.map(|(name, value)| Mention::Sets(name, value)));
    }

    /// Says whether the variable is new.
    pub(super) fn declare(&mut self, name: &Id, value: &Value) -> bool {
        let is_new = (self
            .declarations
            .types
            .try_insert(name.clone(), Type::of(value)))
        .is_ok();
        if let Value::Decimal(_) = value {
            self.declarations.decimals.insert(name.clone());
        }
        self.starting
            .extend(is_new.then(|| (name.clone(), value.clone())));
        is_new
    }

    fn note_writes(&mut self) {
        let of_lines = self.summary.lines().flat_map(|(_, line)| line.mentions());
        for name in
            (self.summary.mentions_outside_events().chain(of_lines)).filter_map(Mention::written)
        {
            self.declarations
                .written
                .get_or_insert_with(name, Id::clone);
        }
    }

    /// Tells the lints of the variables that an `a.b` may stand for in play.
    fn note_members(&mut self, findings: &Findings, variables: &Variables) {
        let names = variables.names().chain(self.declarations.types.keys());
        for (name, (_, field)) in names.filter_map(|it| Some((it, it.split_once('.')?))) {
            let mentions = [
                findings
                    .fields_read
                    .contains(field)
                    .then(|| Mention::Reads(name.clone())),
                findings
                    .fields_written
                    .contains(field)
                    .then(|| Mention::Writes(name.clone())),
            ];
            self.summary.by_files.extend(mentions.into_iter().flatten());
        }
    }

    /// For an event of a behaviour that nothing holds yet, which was compiled only to check it.
    fn keep_only_mentions(&mut self, event: &EventSummary) {
        if let Some(position) = self.index.remove(&event.key) {
            self.index.params.remove(&position);
        }
        for line in &event.lines {
            let is_kept = |it: &&Mention| match it {
                Mention::Character(_) | Mention::Other(_) => false,
                // Or a `chest` that no one uses would hand over every item, and hide each lost key.
                Mention::Moves(..) => !line.text().contains('{'),
                _ => true,
            };
            (self.summary.by_files).extend(line.mentions().filter(is_kept).cloned());
        }
    }

    pub(super) fn add_to_index(
        &mut self,
        events: &[(usize, EventSource<'_>)],
        vocabulary: &Vocabulary,
        problems: &mut Diagnostics,
    ) {
        self.index.reserve(events.len());
        for (position, EventSource { key, def, .. }) in events {
            let error = |code, message| Diagnostic::error(code, def.name.place.clone(), message);
            if def.name.text.trim().is_empty() {
                let message = "an event needs a name, for saves to know it by";
                problems.push(error("bad-value", message.into()));
            }
            match self.index.entry(key.clone()) {
                Entry::Vacant(entry) => _ = entry.insert(*position),
                Entry::Occupied(first) => {
                    let mut problem = error("repeated", format!("there are two events `{key}`"));
                    if let Ok(first) = events.binary_search_by_key(first.get(), |it| it.0) {
                        let place = &events[first].1.def.name.place;
                        problem = problem.with_help(format!("the first is at {place}"));
                    }
                    problems.push(problem);
                }
            }
            if !def.params.is_empty() {
                let params = parameters(&def.params, vocabulary, problems);
                self.index.params.insert(*position, params);
            }
        }
    }

    /// Runs `compile`, against `directory` or else the world's. Also says whether no fault hid a line.
    pub(super) fn compile_events<T>(
        &self,
        world: &mut World,
        directory: Option<&Directory>,
        problems: &mut Diagnostics,
        compile: impl FnOnce(&mut Compiler<'_>) -> T,
    ) -> (T, Findings, bool) {
        world.resource_scope(|world, mut variables: Mut<Variables>| {
            let variables = VariablesAccess::Loading(&mut variables);
            let directory = directory.unwrap_or_else(|| world.resource());
            let mut compiler =
                Compiler::new(Resolver::new(world, directory, variables, self, problems));
            let compiled = compile(&mut compiler);
            let is_whole = compiler.is_whole && !compiler.resolver.is_full();
            (compiled, compiler.resolver.finish(), is_whole)
        })
    }

    /// Adds an event, at the end or in a vacant position.
    pub(super) fn put(&mut self, event: EventCode, summary: EventSummary) {
        let position = event.index.unwrap_or(self.events.len());
        if !matches!(event.start, Start::Called) {
            let in_room = self.by_room.entry(event.key.room.clone()).or_default();
            in_room.push(position);
        }
        if position < self.events.len() {
            (self.events[position], self.summary.events[position]) = (Arc::new(event), summary);
        } else {
            self.events.push(Arc::new(event));
            self.summary.events.push(summary);
        }
    }
}

impl Compiler<'_> {
    /// Stops early once there are too many faults.
    pub fn events(
        &mut self,
        events: &[(usize, EventSource<'_>)],
    ) -> Vec<(EventCode, EventSummary)> {
        let mut compiled = Vec::with_capacity(events.len());
        let same_holding = |a: &(_, EventSource<'_>), b: &(_, EventSource<'_>)| {
            a.1.holding.map(std::ptr::from_ref) == b.1.holding.map(std::ptr::from_ref)
        };
        for run in events.chunk_by(same_holding) {
            let holding = run[0].1.holding;
            self.resolver.enter(holding);
            let holder = holding.and_then(|it| it.holder).map(|(holder, _)| holder);
            let first_error = self.resolver.errors_pending();
            for (position, EventSource { key, def, .. }) in run {
                if self.resolver.is_full() {
                    return compiled;
                }
                // A behaviour that nothing holds may be meant for an object on a map, which has an area.
                let area = match holding {
                    Some(Holding { holder: None, .. }) => Some(Area::sized(default(), 1, 1)),
                    _ => holder.and_then(|it| it.area),
                };
                let event = self.event(key.clone(), *position, def, area);
                let summary = self.summarise(&event, def);
                compiled.push((event, summary));
            }
            if let Some(Holder { id, .. }) = holder {
                (self.resolver).add_help(first_error, || format!("the holder is `{id}`"));
            }
        }
        compiled
    }
}

pub(super) fn key_of(event: &EventDef, name: Id, room: Option<&Id>) -> EventKey {
    let own_room = event.room.as_ref().map(|room| Id::new(&room.text));
    EventKey {
        room: own_room.or_else(|| room.cloned()),
        name,
    }
}

pub(super) fn parameters(
    lines: &[Line],
    vocabulary: &Vocabulary,
    problems: &mut Diagnostics,
) -> Vec<Parameter> {
    let read = |line| match vocabulary.parameter(line, false) {
        Ok((parameter, _)) => parameter,
        Err(problem) => {
            problems.push(problem);
            Parameter::faulty(line)
        }
    };
    lines.iter().map(read).collect()
}

fn check_rooms(file: &EventsFile, resolver: &mut Resolver<'_>) {
    let of_behaviours = file.behaviours.iter().flat_map(|(_, it)| &it.events);
    let of_events =
        (file.events.iter().chain(of_behaviours)).filter_map(|event| event.room.as_ref());
    let of_file = file.room.clone().map(|room| (room, &file.room_place));
    for (room, place) in of_file
        .into_iter()
        .chain(of_events.map(|room| (Id::new(&room.text), &room.place)))
    {
        if resolver.directory().room(&room).is_none() && !resolver.is_full() {
            resolver.report(resolver.directory().unknown(
                &[Kind::Room],
                &room,
                FilePlace::clone(place),
            ));
        }
    }
}
