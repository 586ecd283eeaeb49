//! The keys that open menus, each a plugin that a game can leave out.

use bevy::prelude::*;
use wayfarer_core::{Intents, LoadStatus, WayfarerSystems};
use wayfarer_game::menu_rows;

use super::{Menus, Page, items::takes_commands};
use crate::{Control, Controls, Focus, ViewSystems, controls::Press};

/// The systems that open a menu at the press of a key.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct OpenSystems;

/// Opens the pause menu on [`Control::Menu`]: inventory, the game's own rows, save, load, settings,
/// new game and quit. It also answers the keys of the game's rows.
#[derive(Debug, Default)]
pub struct PauseMenuPlugin;

impl Plugin for PauseMenuPlugin {
    fn build(&self, app: &mut App) {
        open_on(app, Control::Menu, Page::Pause);
        let is_on_map =
            |controls: Res<Controls>| controls.has_press() && controls.focus() == Focus::Map;
        app.add_systems(
            Update,
            press_shortcut
                .run_if(is_on_map)
                .in_set(WayfarerSystems::Input)
                .after(OpenSystems),
        );
    }
}

/// Opens the inventory on [`Control::Inventory`], and lists it in the pause menu.
#[derive(Debug, Default)]
pub struct InventoryPlugin;

#[derive(Resource)]
pub(crate) struct HasInventory;

impl Plugin for InventoryPlugin {
    fn build(&self, app: &mut App) {
        open_on(app, Control::Inventory, Page::Inventory);
        app.insert_resource(HasInventory);
    }
}

fn open_on(app: &mut App, control: Control, page: Page) {
    let from = [Focus::Map, Focus::Fight, Focus::Text, Focus::Dialogue];
    let open =
        move |mut controls: ResMut<Controls>, mut menus: ResMut<Menus>, status: Res<LoadStatus>| {
            if status.is_ready() && controls.take_control(&from, control) {
                menus.open(page.clone());
            }
        };
    super::init(app);
    // The part that has the focus has the first claim on a key: an "i" may be for typing.
    app.add_systems(
        Update,
        open.in_set(OpenSystems)
            .in_set(WayfarerSystems::Input)
            .after(ViewSystems::Respond),
    );
}

/// A key that means a [`Control`] is never a row's.
fn press_shortcut(world: &mut World) {
    let rows = menu_rows(world)
        .into_iter()
        .filter(|_| takes_commands(world))
        .collect::<Vec<_>>();
    let row = world
        .resource_mut::<Controls>()
        .take_with(Focus::Map, |press| match press {
            Press::Key(stroke) if !stroke.repeat && stroke.control.is_none() => {
                let typed = stroke.text.as_ref()?.to_lowercase();
                rows.into_iter().find(|row| {
                    row.shortcut
                        .is_some_and(|it| it.to_lowercase().eq(typed.chars()))
                })
            }
            _ => None,
        });
    if let Some(row) = row {
        world.resource_mut::<Intents>().send(row.line);
    }
}
