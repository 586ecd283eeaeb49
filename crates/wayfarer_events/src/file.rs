//! The shape of a `*.events.ron` file.

use bevy::prelude::*;
use serde::{Deserialize, de::IgnoredAny};
use wayfarer_core::{
    Area, Diagnostic, FilePlace, Id, Tile,
    document::{FileFormat, Node, ShortOrLong},
};

use crate::line::Line;

/// The contents of a `*.events.ron` or `*.events.json` file, before its lines are checked.
#[derive(Default, Deserialize, TypePath)]
#[serde(deny_unknown_fields)]
pub struct EventsFile {
    #[serde(default)]
    pub(crate) room: Option<Id>,
    #[serde(skip)]
    pub(crate) room_place: FilePlace,
    #[serde(default)]
    pub(crate) events: Vec<EventDef>,
}

wayfarer_core::opaque_debug!(EventsFile);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EventDef {
    pub name: Line,
    #[serde(default)]
    pub room: Option<Line>,
    /// Serde needs to know an enum's variants, and triggers are open-ended: `locate` reads this.
    #[serde(default, rename = "trigger")]
    _trigger: IgnoredAny,
    #[serde(skip)]
    pub trigger: Option<Result<TriggerDef, Box<Diagnostic>>>,
    #[serde(default)]
    pub conditions: Vec<Line>,
    #[serde(default)]
    pub actions: Vec<StepDef>,
    #[serde(default)]
    pub once: bool,
    #[serde(default)]
    pub background: bool,
    #[serde(default)]
    pub area: Option<AreaDef>,
}

/// An [`Area`] as a file writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AreaDef {
    /// Its leftmost column.
    pub x: i32,
    /// Its top row.
    pub y: i32,
    /// How many columns; 1 by default.
    #[serde(default = "one")]
    pub width: u32,
    /// How many rows; 1 by default.
    #[serde(default = "one")]
    pub height: u32,
}

fn one() -> u32 {
    1
}

impl From<AreaDef> for Area {
    fn from(area: AreaDef) -> Self {
        let length = |it: u32| it.try_into().unwrap_or(i32::MAX);
        Self::sized(
            Tile::new(area.x, area.y),
            length(area.width),
            length(area.height),
        )
    }
}

/// An event without blocks, written somewhere other than an events file, such as in a map.
#[derive(Clone, Debug, Default)]
pub struct FlatEvent {
    /// Its name.
    pub name: Line,
    /// Its room, unless it is global.
    pub room: Option<Line>,
    /// The name and parameters of its trigger, unless that is `Rising`.
    pub trigger: Option<(Line, Vec<Line>)>,
    /// Its conditions.
    pub conditions: Vec<Line>,
    /// Its actions.
    pub actions: Vec<Line>,
    /// Whether it runs only once.
    pub once: bool,
    /// Whether it runs alongside the foreground.
    pub background: bool,
    /// Its tiles.
    pub area: Option<AreaDef>,
}

impl FromIterator<FlatEvent> for EventsFile {
    fn from_iter<I: IntoIterator<Item = FlatEvent>>(events: I) -> Self {
        let events = events.into_iter().map(|event| EventDef {
            name: event.name,
            room: event.room,
            _trigger: IgnoredAny,
            trigger: event
                .trigger
                .map(|(name, args)| Ok(TriggerDef { name, args })),
            conditions: event.conditions,
            actions: event.actions.into_iter().map(StepDef::Short).collect(),
            once: event.once,
            background: event.background,
            area: event.area,
        });
        Self {
            events: events.collect(),
            ..default()
        }
    }
}

pub(crate) struct TriggerDef {
    pub name: Line,
    pub args: Vec<Line>,
}

pub(crate) type StepDef = ShortOrLong<Line, Box<BlockDef>>;

/// Any block. Which fields go together is checked later, with the other faults.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BlockDef {
    pub r#if: Option<Vec<Line>>,
    pub then: Option<Vec<StepDef>>,
    pub r#else: Option<Vec<StepDef>>,
    pub r#while: Option<Vec<Line>>,
    pub r#do: Option<Vec<StepDef>>,
    pub choice: Option<Vec<OptionDef>>,
    pub parallel: Option<Vec<Vec<StepDef>>>,
    #[serde(skip)]
    pub place: FilePlace,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OptionDef {
    pub text: Line,
    #[serde(default)]
    pub r#if: Vec<Line>,
    #[serde(default)]
    pub then: Vec<StepDef>,
}

impl FileFormat for EventsFile {
    const EXTENSIONS: &[&str] = &["events.ron", "events.json"];

    fn locate(&mut self, root: Node<'_>) {
        self.room_place = root.field("room").place();
        self.events.locate(root.field("events"));
    }
}

/// Gives each line its place.
trait Locate {
    fn locate(&mut self, node: Node<'_>);

    /// Looks the field up only if there is something to locate, since most are absent.
    fn locate_field(&mut self, parent: Node<'_>, name: &str) {
        self.locate(parent.field(name));
    }
}

impl Locate for Line {
    fn locate(&mut self, node: Node<'_>) {
        self.place = node.place();
    }
}

impl<T: Locate> Locate for Vec<T> {
    fn locate(&mut self, node: Node<'_>) {
        self.iter_mut()
            .zip(node.items())
            .for_each(|(item, node)| item.locate(node));
    }
}

impl<T: Locate> Locate for Option<T> {
    fn locate(&mut self, node: Node<'_>) {
        self.iter_mut().for_each(|value| value.locate(node));
    }

    fn locate_field(&mut self, parent: Node<'_>, name: &str) {
        self.iter_mut()
            .for_each(|value| value.locate_field(parent, name));
    }
}

impl Locate for EventDef {
    fn locate(&mut self, node: Node<'_>) {
        self.name.locate_field(node, "name");
        self.room.locate_field(node, "room");
        self.conditions.locate_field(node, "conditions");
        self.actions.locate_field(node, "actions");
        let trigger = node.field("trigger");
        self.trigger = trigger
            .is_written()
            .then(|| TriggerDef::read(trigger).map_err(Box::new));
    }
}

impl Locate for StepDef {
    fn locate(&mut self, node: Node<'_>) {
        let block = match self {
            Self::Short(line) => return line.locate(node),
            Self::Long(block) => block,
        };
        block.place = node.place();
        block.r#if.locate_field(node, "if");
        block.then.locate_field(node, "then");
        block.r#else.locate_field(node, "else");
        block.r#while.locate_field(node, "while");
        block.r#do.locate_field(node, "do");
        block.choice.locate_field(node, "choice");
        block.parallel.locate_field(node, "parallel");
    }
}

impl Locate for OptionDef {
    fn locate(&mut self, node: Node<'_>) {
        self.text.locate_field(node, "text");
        self.r#if.locate_field(node, "if");
        self.then.locate_field(node, "then");
    }
}

impl TriggerDef {
    fn read(node: Node<'_>) -> Result<Self, Diagnostic> {
        let Some((name, values)) = node.variant() else {
            let message = "expected a trigger, such as `Enter` or `Command([\"wave\"])`";
            return Err(Diagnostic::error("bad-value", node.place(), message));
        };
        let mut args = Vec::new();
        for value in values {
            match value.read() {
                Ok(line) => args.push(Line {
                    place: value.place(),
                    ..line
                }),
                Err(_) => {
                    let mut lines: Vec<Line> = value.read()?;
                    lines.locate(value);
                    args.append(&mut lines);
                }
            }
        }
        Ok(Self {
            name: Line {
                text: name.into(),
                place: node.place(),
            },
            args,
        })
    }
}
