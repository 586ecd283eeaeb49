//! A game's script lines with their footprints, blocks and mentions, for tools that look at a whole
//! game.
//!
//! ```
//! # use {bevy::prelude::*, wayfarer_events::{prelude::*, summary::Mention}};
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, EventsPlugin))
//!     .add_events("a.events.ron", r#"(events: [(name: "a", actions: ["set_variable gold,5"])])"#)
//!     .update();
//!
//! let event = &app.world().resource::<EventEngine>().summary().events[0];
//! let first = event.lines[1].mentions().next().unwrap();
//! assert!(matches!(first, Mention::Sets(name, Value::Int(5)) if *name == "gold"));
//! ```

mod blocks;

use std::{any::Any, ops::Range, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{
    Area, FilePlace, Id, Tile,
    footprint::{Cause, Footprint, Test},
};

pub use blocks::{Block, BlockKind};

use crate::{
    EventEngine, EventKey, Value,
    internal::{Args, Line, Script},
    params::Comparison,
};

/// Every event of a script, and what its lines mention.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// In written order.
    pub events: Vec<EventSummary>,
    /// What the host program does outside any line: the game file's `external: (sets: […])`, and
    /// what was given to [`add_mentions`](crate::VocabularyAppExt::add_mentions).
    pub by_host: Vec<Mention>,
    /// What the files mention outside these events: starting values, the texts of rooms and things,
    /// behaviours that nothing holds at load, and the variables that an `a.b` may stand for in play.
    pub by_files: Vec<Mention>,
    /// What the [`Expression`](crate::Expression)s of other files mention, and where. It is among `by_files` too.
    pub by_expressions: Vec<LocatedMention>,
    /// False if a fault in a file's syntax or shape has hidden some lines.
    pub is_whole: bool,
}

impl Script {
    /// What its lines mention, the faulty ones included as far as they could be read.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl EventEngine {
    /// What the lines of the running script mention.
    pub fn summary(&self) -> &Summary {
        self.script().summary()
    }
}

impl Summary {
    /// What is mentioned [by the host](Self::by_host) and [by the files](Self::by_files).
    pub fn mentions_outside_events(&self) -> impl Iterator<Item = &Mention> {
        self.by_host.iter().chain(&self.by_files)
    }

    /// Every line, with its event.
    pub fn lines(&self) -> impl Iterator<Item = (&EventSummary, &LineSummary)> {
        (self.events.iter()).flat_map(|event| event.lines.iter().map(move |line| (event, line)))
    }
}

/// One event of a [`Summary`].
#[derive(Debug)]
#[non_exhaustive]
pub struct EventSummary {
    /// Its room and name.
    pub key: EventKey,
    /// Where its name is written.
    pub place: FilePlace,
    /// Its tiles.
    pub area: Option<Area>,
    /// The id of its holder, if it is an event of a behaviour.
    pub holder: Option<Id>,
    /// Whether it runs only once.
    pub once: bool,
    /// Whether it runs alongside the foreground.
    pub background: bool,
    /// The parameters of its trigger as written, such as the phrases of a `Command`.
    pub trigger_args: Box<[Arc<str>]>,
    /// Its trigger, even if that is left out, and then its other lines in written order.
    pub lines: Box<[LineSummary]>,
    /// Its blocks, each after the one that it is in.
    pub blocks: Box<[Block]>,
}

impl EventSummary {
    /// The first of its lines.
    pub fn trigger(&self) -> &LineSummary {
        &self.lines[0]
    }

    /// What starts it, if its trigger says.
    pub fn cause(&self) -> Option<&Cause> {
        self.trigger().footprint.cause()
    }

    /// The tests that its conditions need to pass.
    pub fn required_tests(&self) -> impl Iterator<Item = &Test> {
        self.lines_of(Role::Condition)
            .filter_map(LineSummary::required_test)
    }

    /// Its lines that have this role.
    pub fn lines_of(&self, role: Role) -> impl Iterator<Item = &LineSummary> {
        self.lines.iter().filter(move |line| line.role == role)
    }
}

/// One trigger, condition, action or option of a [`Summary`].
#[derive(Debug)]
#[non_exhaustive]
pub struct LineSummary {
    /// What part it plays in its event.
    pub role: Role,
    /// The name of its trigger, condition or action, with its case folded. An option has none, nor
    /// has an expression, unless it calls one of the game's own words.
    pub word: Id,
    /// Who supplies that word.
    pub origin: Origin,
    /// Whether it is a condition that begins with `not`.
    pub negated: bool,
    /// Whether it is an action or option that may outlast its frame.
    pub pauses: bool,
    /// Whether it is inside a block, and so may not be reached or may run beside another.
    pub in_block: bool,
    /// The innermost of its event's [`blocks`](EventSummary::blocks) that it is in. The tests of a
    /// block, and the text of an option, are outside that block.
    pub block: Option<usize>,
    /// What it reads and writes.
    pub footprint: Footprint,
    /// Whether it has an error, so that its mentions may be incomplete.
    pub is_faulty: bool,
    pub(crate) line: Line,
    pub(crate) notes: Box<[LocatedMention]>,
}

impl LineSummary {
    /// The line as written.
    pub fn text(&self) -> &str {
        &self.line.text
    }

    /// Where it is written.
    pub fn place(&self) -> &FilePlace {
        &self.line.place
    }

    /// Where some of an action's parameters are written, counting from 0.
    pub fn place_of_params(&self, params: Range<usize>) -> FilePlace {
        self.line.place_of(Args::span(&self.line, params))
    }

    /// Where `{name}` is written in the text that `note` comes from, or else the note's own place.
    pub fn place_of_name(&self, note: &LocatedMention, name: &str) -> FilePlace {
        let start = note.bytes.start as usize;
        let param = self.text().get(start..note.bytes.end as usize);
        let param = param.unwrap_or_default().to_ascii_lowercase();
        match param.find(&format!("{{{name}}}")) {
            Some(at) => self
                .line
                .place_of(start + at + 1..start + at + 1 + name.len()),
            None => note.place(),
        }
    }

    /// Its test, if it is a condition without `not`.
    pub fn required_test(&self) -> Option<&Test> {
        self.footprint.test().filter(|_| !self.negated)
    }

    /// What it mentions.
    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.notes.iter().map(|note| &note.mention)
    }

    /// What it mentions, and where.
    pub fn located_mentions(&self) -> &[LocatedMention] {
        &self.notes
    }
}

/// The part that a line plays in its event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// What starts it.
    #[default]
    Trigger,
    /// One of its `conditions`.
    Condition,
    /// A condition of an `if`, a `while` or an option.
    Test,
    /// An action.
    Action,
    /// The text of an option of a `choice`.
    Option,
}

/// Who supplies a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Wayfarer, or a library through `add_builtins`.
    BuiltIn,
    /// Nobody: the game file declares it `external`, so it does nothing or is false.
    External,
    /// The game's own Rust code.
    #[non_exhaustive]
    Own {
        /// Whether the game file declares it `external` too.
        declared: bool,
    },
    /// The game's own code or nobody, and no matter which: the game file declares it `external`
    /// and `cosmetic`, so it changes nothing that rules read.
    Cosmetic,
    /// There is no such word.
    Unknown,
}

/// A [`Mention`], and where it is written.
#[derive(Debug)]
pub struct LocatedMention {
    /// What is mentioned.
    pub mention: Mention,
    pub(crate) line: FilePlace,
    pub(crate) bytes: Range<u32>,
}

impl LocatedMention {
    /// The parameter that it comes from.
    pub fn place(&self) -> FilePlace {
        (self.line).within_string(self.bytes.start as usize..self.bytes.end as usize)
    }
}

/// Something that a line names or does. Parameters [note](crate::params::Resolver::note) them, and
/// a word's footprint adds those that follow from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mention {
    /// It reads this variable.
    Reads(Id),
    /// It asks whether this variable has this value. The line also [`Reads`](Self::Reads) it.
    Tests(Id, Value),
    /// It compares this variable, or 0 if that is unset, with this number. The line also
    /// [`Reads`](Self::Reads) it.
    Compares(Id, Comparison, Value),
    /// It may give this variable this value.
    Sets(Id, Value),
    /// It unsets this variable.
    Clears(Id),
    /// It may give this variable any value or none, which may depend on the one that it had.
    Writes(Id),
    /// It names this room.
    Room(Id),
    /// It names this item, monster or character of the world, or `player` or `storage` as a place.
    Thing(Id),
    /// It names this character on a map.
    Character(Id),
    /// It names this event.
    Event(EventKey),
    /// It calls or starts this event.
    Starts(EventKey),
    /// It puts this character on the map.
    Creates(Id),
    /// It sends the player to this room, and perhaps to a tile of it.
    Teleports(Id, Option<Tile>),
    /// It moves this thing, to the room or holder with this id if that is known.
    Moves(Id, Option<Id>),
    /// It opens this room's door in this direction, or without a direction this container.
    Opens(Id, Option<Id>),
    /// It reveals this room's hidden doors.
    Reveals(Id),
    /// It locks the controls beyond the end of its event.
    KeepsLock,
    /// It releases a kept lock.
    Unlocks,
    /// Something that only the plugin which noted it knows about.
    Other(Arc<dyn Any + Send + Sync>),
}

impl Mention {
    /// The variable that it sets, clears or writes.
    pub fn written(&self) -> Option<&Id> {
        match self {
            Self::Sets(name, _) | Self::Clears(name) | Self::Writes(name) => Some(name),
            _ => None,
        }
    }

    /// The variable that it is about.
    pub(crate) fn variable(&self) -> Option<&Id> {
        match self {
            Self::Reads(name) | Self::Tests(name, _) | Self::Compares(name, ..) => Some(name),
            _ => self.written(),
        }
    }

    /// What it holds, if it is [`Other`](Self::Other) and holds a `T`.
    pub fn other<T: Any>(&self) -> Option<&T> {
        match self {
            Self::Other(other) => other.downcast_ref(),
            _ => None,
        }
    }
}
