//! The shape of a `*.events.ron` file.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, de::IgnoredAny};
use wayfarer_core::{
    Area, Diagnostic, FilePlace, Id, Tile, Value,
    document::{DocumentNode, FileFormat, ShortOrLong, Table},
    internal::{DocumentNodeInternals, PlainValue, starting_values},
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
    #[serde(default)]
    pub(crate) variables: DeclaredVariables,
    #[serde(default)]
    pub(crate) cast: Vec<Id>,
    #[serde(default)]
    pub(crate) behaviours: Table<Arc<BehaviourDef>>,
}

wayfarer_core::opaque_debug!(EventsFile);

impl EventsFile {
    /// Its behaviours, each with the names of its parameters.
    pub fn behaviours(&self) -> impl Iterator<Item = (&Id, Vec<Id>)> {
        (self.behaviours.iter()).map(|(name, def)| (name, def.param_names()))
    }
}

/// Names with their starting values, and where each is written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct DeclaredVariables {
    #[serde(deserialize_with = "starting_values")]
    values: Table<Value>,
    #[serde(skip)]
    places: Vec<FilePlace>,
}

impl DeclaredVariables {
    /// These, as they are written at `node`.
    pub fn new(values: Table<Value>, node: DocumentNode<'_>) -> Self {
        let mut declared = Self {
            values,
            ..default()
        };
        declared.locate(node);
        declared
    }

    pub(crate) fn push(&mut self, name: Id, value: Value, place: FilePlace) {
        self.values.push((name, value));
        self.places.push(place);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Id, &Value, &FilePlace)> {
        (self.values.iter().zip(&self.places)).map(|((name, value), place)| (name, value, place))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BehaviourDef {
    pub params: Vec<Line>,
    pub variables: DeclaredVariables,
    pub events: Vec<EventDef>,
    #[serde(skip)]
    pub place: FilePlace,
}

impl BehaviourDef {
    pub fn param_names(&self) -> Vec<Id> {
        let name = |line: &Line| Id::new(line.text.split(':').next().unwrap_or_default());
        self.params.iter().map(name).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EventDef {
    pub name: Line,
    #[serde(default)]
    pub room: Option<Line>,
    /// Serde needs to know an enum's variants, and triggers are open-ended: `locate` reads this.
    #[serde(default, rename = "trigger")]
    pub _trigger: IgnoredAny,
    #[serde(skip)]
    pub trigger: Option<Result<TriggerDef, Box<Diagnostic>>>,
    #[serde(default)]
    pub params: Vec<Line>,
    #[serde(default)]
    pub locals: DeclaredVariables,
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
            params: Vec::new(),
            locals: default(),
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
    pub cases: Option<Vec<CaseDef>>,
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
    #[serde(default)]
    pub once: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CaseDef {
    pub r#if: Vec<Line>,
    #[serde(default)]
    pub then: Vec<StepDef>,
}

impl FileFormat for EventsFile {
    const EXTENSIONS: &[&str] = &["events.ron", "events.json"];

    fn locate(&mut self, root: DocumentNode<'_>) {
        self.room_place = root.field("room").place();
        self.events.locate(root.field("events"));
        self.variables.locate_field(root, "variables");
        for ((_, def), node) in (self.behaviours.iter_mut()).zip(root.field("behaviours").items()) {
            let def = Arc::get_mut(def).expect("it has just been read");
            def.place = node.key_place();
            def.params.locate_field(node, "params");
            def.variables.locate_field(node, "variables");
            def.events.locate_field(node, "events");
        }
    }
}

/// Gives each line its place.
pub(crate) trait Locate {
    fn locate(&mut self, node: DocumentNode<'_>);

    /// Looks the field up only if there is something to locate, since most are absent.
    fn locate_field(&mut self, parent: DocumentNode<'_>, name: &str) {
        self.locate(parent.field(name));
    }
}

impl Locate for Line {
    fn locate(&mut self, node: DocumentNode<'_>) {
        self.place = node.place();
    }
}

impl<T: Locate> Locate for Vec<T> {
    fn locate(&mut self, node: DocumentNode<'_>) {
        self.iter_mut()
            .zip(node.items())
            .for_each(|(item, node)| item.locate(node));
    }

    fn locate_field(&mut self, parent: DocumentNode<'_>, name: &str) {
        if !self.is_empty() {
            self.locate(parent.field(name));
        }
    }
}

impl<T: Locate> Locate for Option<T> {
    fn locate(&mut self, node: DocumentNode<'_>) {
        self.iter_mut().for_each(|value| value.locate(node));
    }

    fn locate_field(&mut self, parent: DocumentNode<'_>, name: &str) {
        self.iter_mut()
            .for_each(|value| value.locate_field(parent, name));
    }
}

impl Locate for DeclaredVariables {
    fn locate(&mut self, node: DocumentNode<'_>) {
        let places = node.items().map(DocumentNode::key_place);
        self.places = places.take(self.values.len()).collect();
    }

    fn locate_field(&mut self, parent: DocumentNode<'_>, name: &str) {
        if !self.values.is_empty() {
            self.locate(parent.field(name));
        }
    }
}

impl Locate for CaseDef {
    fn locate(&mut self, node: DocumentNode<'_>) {
        self.r#if.locate_field(node, "if");
        self.then.locate_field(node, "then");
    }
}

impl Locate for EventDef {
    fn locate(&mut self, node: DocumentNode<'_>) {
        self.name.locate_field(node, "name");
        self.room.locate_field(node, "room");
        self.params.locate_field(node, "params");
        self.locals.locate_field(node, "locals");
        self.conditions.locate_field(node, "conditions");
        self.actions.locate_field(node, "actions");
        let trigger = node.field("trigger");
        self.trigger = trigger
            .is_written()
            .then(|| TriggerDef::read(trigger).map_err(Box::new));
    }
}

impl Locate for StepDef {
    fn locate(&mut self, node: DocumentNode<'_>) {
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
        block.cases.locate_field(node, "cases");
    }
}

impl Locate for OptionDef {
    fn locate(&mut self, node: DocumentNode<'_>) {
        self.text.locate_field(node, "text");
        self.r#if.locate_field(node, "if");
        self.then.locate_field(node, "then");
    }
}

impl TriggerDef {
    fn read(node: DocumentNode<'_>) -> Result<Self, Diagnostic> {
        let Some((name, values)) = node.variant() else {
            let message = "expected a trigger, such as `Enter` or `Command([\"wave\"])`";
            return Err(Diagnostic::error("bad-value", node.place(), message));
        };
        let mut args = Vec::new();
        for value in values {
            let listed = value.read::<Vec<IgnoredAny>>().is_ok();
            let items = match listed {
                true => Vec::from_iter(value.items().take_while(|it| it.is_written())),
                false => vec![value],
            };
            for item in items {
                args.push(match item.read()? {
                    PlainValue(Value::Text(text)) => Line::new(&text, item.place()),
                    _ => Line::new(item.source_text(), item.place()),
                });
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
