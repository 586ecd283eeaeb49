//! From files to a [`Script`].

use std::{mem::take, sync::Arc};

use bevy::{platform::collections::hash_map::Entry, prelude::*};
use wayfarer_core::{
    CurrentRoom, Diagnostic, Diagnostics, Directory, FilePlace, Id, Kind,
    document::Document,
    footprint::{Cause, Footprint},
};

use super::{EventCode, EventIndex, EventKey, OpKind, Script, lines::Compiler, size};
use crate::{
    EventEngine, Nature, Variables, Vocabulary,
    action::erased::Step,
    condition::Check,
    file::{EventDef, StepDef},
    internal::{EventsFile, Externals},
    line::Line,
    params::Resolver,
    summary::{EventSummary, Mention, Origin, Role},
    trigger::Start,
};

/// What a [`Script`] is made from, and checked against.
pub struct ScriptSources<'a> {
    /// The event files, in the order that their events run in.
    pub files: &'a [Document<EventsFile>],
    /// The game's rooms and things. If it has no rooms, any room may be named.
    pub directory: &'a Directory,
    /// False if a fault elsewhere may have left ids out of `directory`.
    pub directory_is_whole: bool,
    /// The words that the game file declares.
    pub externals: Externals,
}

wayfarer_core::opaque_debug!(ScriptSources<'_>);

impl Script {
    /// Checks every line of every file. The script is fit to run unless `problems` has an error.
    pub fn compile(
        world: &mut World,
        sources: ScriptSources<'_>,
        problems: &mut Diagnostics,
    ) -> Self {
        let ScriptSources {
            files,
            directory,
            directory_is_whole,
            externals,
        } = sources;
        for file in files {
            problems.extend(file.problems().iter().cloned());
        }
        let contents = || files.iter().filter_map(Document::value);
        if let Err(problem) = size::check(contents().flat_map(|file| &file.events)) {
            problems.push(problem);
            return default();
        }
        let events: Vec<_> = contents()
            .flat_map(|file| {
                file.events
                    .iter()
                    .map(move |event| (key_of(event, file), event))
            })
            .collect();
        let mut script = Self {
            index: index(&events, problems),
            externals,
            ..default()
        };

        script.summary.events.reserve(events.len());
        let declared = script.externals.sets.iter().cloned().map(Mention::Writes);
        let registered = world.resource::<Vocabulary>().mentions.iter().cloned();
        script.summary.by_host = declared.chain(registered).collect();

        world.resource_scope(|world, mut variables: Mut<Variables>| {
            let mut resolver =
                Resolver::new(world, directory, &mut variables, &script.index, problems);
            resolver.definitions_missing =
                !directory_is_whole || !files.iter().all(Document::is_whole);
            if directory.iter().any(|(kind, ..)| kind == Kind::Room) {
                contents().for_each(|file| check_rooms(file, &mut resolver));
            }
            let mut compiler = Compiler::new(resolver, &script.externals);
            for (index, (key, def)) in events.into_iter().enumerate() {
                if compiler.resolver.is_full() {
                    break;
                }
                let event = compiler.event(key, index, def);
                script.summary.events.push(compiler.summarise(&event, def));
                if !matches!(event.start, Start::Called) {
                    script
                        .by_room
                        .entry(event.key.room.clone())
                        .or_default()
                        .push(index);
                }
                script.events.push(Arc::new(event));
            }
            script.summary.is_whole = compiler.is_whole
                && !compiler.resolver.is_full()
                && files.iter().all(Document::is_whole);
            compiler.resolver.finish();
        });
        script
    }
}

fn key_of(event: &EventDef, file: &EventsFile) -> EventKey {
    let own_room = event.room.as_ref().map(|room| Id::new(&room.text));
    EventKey {
        room: own_room.or_else(|| file.room.clone()),
        name: Id::new(&event.name.text),
    }
}

fn index(events: &[(EventKey, &EventDef)], problems: &mut Diagnostics) -> EventIndex {
    let mut index = EventIndex::default();
    index.reserve(events.len());
    for (position, (key, event)) in events.iter().enumerate() {
        let error = |code, message| Diagnostic::error(code, event.name.place.clone(), message);
        if key.name.is_empty() {
            problems.push(error(
                "bad-value",
                "an event needs a name, for saves to know it by".into(),
            ));
        }
        match index.entry(key.clone()) {
            Entry::Vacant(entry) => _ = entry.insert(position),
            Entry::Occupied(first) => problems.push(
                error("repeated", format!("there are two events `{key}`")).with_help(format!(
                    "the first is at {}",
                    events[*first.get()].1.name.place
                )),
            ),
        }
    }
    index
}

fn check_rooms(file: &EventsFile, resolver: &mut Resolver<'_>) {
    let of_events = file.events.iter().filter_map(|event| event.room.as_ref());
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

impl Compiler<'_> {
    fn event(&mut self, key: EventKey, index: usize, def: &EventDef) -> EventCode {
        (self.resolver.room, self.resolver.area) = (key.room.clone(), def.area.map(Into::into));
        let start = match &def.trigger {
            None => {
                self.record(
                    Role::Trigger,
                    Id::new("rising"),
                    Origin::BuiltIn,
                    def.name.clone(),
                )
                .footprint = Footprint::new().starts_on(Cause::Rising);
                Some(Start::Rising)
            }
            Some(Ok(trigger)) => self.trigger(trigger),
            Some(Err(problem)) => self.refuse(Role::Trigger, &def.name, Diagnostic::clone(problem)),
        };
        let start = start.unwrap_or(Start::Called);
        let first_condition = self.lines.len();
        let conditions = self.checks(&def.conditions);
        for check in &conditions {
            if start.is_watched() && check.condition.nature() == Nature::Random {
                let message = "`Rising` and `While` events ask this on every frame, so its odds would depend on the frame rate";
                self.resolver.report(
                    Diagnostic::error("chance-every-frame", check.line.place.clone(), message)
                        .with_help("use the trigger `Turn` or `Enter`, or move it to an `if` among the actions"),
                );
            }
        }
        let first_action = self.lines.len();
        let ops = self.body(&def.actions, &def.name);
        let (tests, body) = (first_condition..first_action, first_action..);
        let is_momentary = |check: &Check| check.condition.nature() == Nature::Momentary;
        EventCode {
            outline: default(),
            ops,
            is_polling: matches!(start, Start::While)
                && !conditions.iter().any(is_momentary)
                && super::polling::polls(&self.lines[tests], &self.lines[body]),
            index: Some(index),
            once: def.once,
            background: def.background,
            key,
            start,
            conditions,
        }
    }

    /// Takes what has been recorded of the event that was just compiled.
    fn summarise(&mut self, event: &EventCode, def: &EventDef) -> EventSummary {
        let args = def.trigger.iter().flatten().flat_map(|it| &it.args);
        EventSummary {
            key: event.key.clone(),
            place: def.name.place.clone(),
            area: def.area.map(Into::into),
            once: def.once,
            background: def.background,
            trigger_args: args.map(|arg| arg.text.clone()).collect(),
            lines: take(&mut self.lines).into(),
            blocks: self.blocks.drain(..).collect(),
        }
    }
}

/// Reads one line from Rust against the running game.
pub(super) fn read_line<T>(
    world: &mut World,
    text: &str,
    read: impl FnOnce(&mut Compiler<'_>, Line) -> T,
) -> (T, Diagnostics) {
    let mut problems = Diagnostics::default();
    let line = Line {
        place: wayfarer_core::internal::Source::new("line", text).place(0..text.len()),
        text: text.into(),
    };
    let value = world.resource_scope(|world, mut variables: Mut<Variables>| {
        let script = world.resource::<EventEngine>().script();
        let mut resolver = Resolver::new(
            world,
            world.resource(),
            &mut variables,
            &script.index,
            &mut problems,
        );
        resolver.room = world.resource::<CurrentRoom>().id().cloned();
        let mut compiler = Compiler::new(resolver, &script.externals);
        let value = read(&mut compiler, line);
        compiler.resolver.finish();
        value
    });
    (value, problems)
}

/// Makes a background event of one line from Rust, checked against the running game.
pub(crate) fn compile_line(world: &mut World, text: &str) -> Result<EventCode, Diagnostics> {
    let (ops, problems) = read_line(world, text, |compiler, line| {
        compiler.body(&[StepDef::Short(line.clone())], &line)
    });
    if problems.has_errors() {
        return Err(problems);
    }
    Ok(EventCode::lone(text, ops))
}

/// The action that one line from Rust names.
pub(crate) fn compile_step(world: &mut World, text: &str) -> Result<Arc<dyn Step>> {
    match &compile_line(world, text)?.ops[0].kind {
        OpKind::Act(step) => Ok(step.clone()),
        _ => Err("`call` needs the engine; use `EventEngine::start` or `run_line`".into()),
    }
}
