//! What a game adds to a view's menus. Each row stands for a typed line, so a terminal has it too.

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Diagnostic,
    footprint::{Cause, Footprint},
};
use wayfarer_events::{Trigger, internal::EventEngineInternals, params::Resolver, prelude::*};
use wayfarer_world::{Stack, intercept, internal};

use super::{command_events, phrase::CommandPhrase};
use crate::interface::Interface;

/// Adds a row to the pause menu while the event's conditions hold, as in `Menu(["Journal", "J"])`.
/// The row, its key and typing its label all start the event, and no turn passes.
#[derive(Params)]
#[param(check, footprint)]
pub(super) struct Menu {
    label: CommandPhrase,
    /// A letter or digit.
    shortcut: Option<Shortcut>,
}

struct Shortcut(char);

impl Param for Shortcut {
    fn kind() -> String {
        "letter".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let letter = text.parse().ok().filter(|it: &char| it.is_alphanumeric());
        (letter.map(Self))
            .ok_or_else(|| resolver.error(format!("expected one letter or digit, found `{text}`")))
    }
}

impl CheckParams for Menu {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        match self.label.has_slots || self.label.text.contains('*') {
            true => Err(resolver.error("the label of a menu's row cannot have a slot or a `*`")),
            false => Ok(()),
        }
    }
}

impl DeclareFootprint for Menu {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Command(vec![self.label.text.clone()]))
    }
}

impl Trigger for Menu {}

/// Starts the event whose label is this frame's command, and says whether there was one.
pub(super) fn fire(world: &mut World) -> bool {
    let fits =
        |menu: &Menu, world: &World| intercept::matches(world, &menu.label.parsed).then_some(());
    // A game's own phrase wins over a row, which a plugin may have added.
    let is_own = |world: &World| intercept::command(world).is_some_and(|it| has_event(world, &it));
    let fits = |menu: &Menu, world: &World| fits(menu, world).filter(|()| !is_own(world));
    let has_started = EventEngine::fire_first(world, fits).is_some();
    if has_started {
        intercept::discard_command(world);
    }
    has_started
}

/// A row that a game adds to a menu.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MenuRow {
    /// What it says, in the player's language.
    pub label: String,
    /// The line to send when it is chosen.
    pub line: String,
    /// The key that also chooses it.
    pub shortcut: Option<char>,
}

/// A row for each `Menu` event that could start now, in written order.
pub fn menu_rows(world: &World) -> Vec<MenuRow> {
    if !world.contains_resource::<EventEngine>() {
        return Vec::new();
    }
    let rows = EventEngine::candidates(world, |menu: &Menu, world| {
        let label = translated(world, &menu.label.text);
        Some(MenuRow {
            line: label.clone(),
            label,
            shortcut: menu.shortcut.as_ref().map(|it| it.0),
        })
    });
    let mut shown: Vec<MenuRow> = Vec::new();
    for (_, may_start, row) in rows {
        // Of two with one label, only the first would start.
        if may_start && shown.iter().all(|it| it.label != row.label) {
            shown.push(row);
        }
    }
    shown
}

/// A row for each of the interface's `item_verbs` that an event or a verb of the game's own would
/// answer about this item.
pub fn item_commands(world: &World, item: Entity) -> Vec<MenuRow> {
    let kind = world.get::<Stack>(item).map_or(item, |pile| pile.of);
    let (Some(interface), Some(id)) = (
        world.get_resource::<Interface>(),
        internal::id_of(world, kind),
    ) else {
        return Vec::new();
    };
    let row = |verb: &String| {
        let label = translated(world, verb);
        let line = format!("{label} {id}");
        let command = internal::parse(world, &line)?;
        let is_own_verb = internal::verbs(world)
            .iter()
            .any(|it| !it.is_built_in && command.verb() == Some(&it.id));
        (is_own_verb || has_event(world, &command)).then_some(MenuRow {
            label,
            line,
            shortcut: None,
        })
    };
    interface.item_verbs.iter().filter_map(row).collect()
}

/// Whether an event would take the command, by a phrase without a `*`.
fn has_event(world: &World, command: &intercept::ParsedCommand) -> bool {
    let events = command_events(world, command);
    (events.iter()).any(|it| it.may_start && it.phrases.iter().any(|it| !it.has_star))
}

/// The first wording of a phrase in the player's language.
fn translated(world: &World, phrase: &str) -> String {
    let text = world.resource::<Catalogue>().languages().translate(phrase);
    text.split('|').next().unwrap_or_default().trim().into()
}
