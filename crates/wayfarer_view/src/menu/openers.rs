//! The keys that open menus, each a plugin that a game can leave out.

use bevy::prelude::*;
use wayfarer_core::{LoadStatus, WayfarerSystems};

use super::{Menus, Page};
use crate::{Control, Controls, Focus, ViewSystems};

/// The systems that open a menu at the press of a key.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct OpenSystems;

/// Opens the pause menu on [`Control::Menu`]: inventory, save, load, keys, new game and quit.
#[derive(Debug, Default)]
pub struct PauseMenuPlugin;

impl Plugin for PauseMenuPlugin {
    fn build(&self, app: &mut App) {
        open_on(app, Control::Menu, Page::Pause);
    }
}

/// Opens the inventory on [`Control::Inventory`], and lists it in the pause menu.
#[derive(Debug, Default)]
pub struct InventoryPlugin;

#[derive(Resource)]
pub(super) struct HasInventory;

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
