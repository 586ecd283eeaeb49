//! The ways into the menus, each a plugin that a game can leave out.

use bevy::prelude::*;
use wayfarer_core::{LoadStatus, Narration, NarrationKind};

use super::{Menus, Page};
use crate::{Control, Controls, Focus, ViewSystems, facts::Facts};

/// How long the last moment of the game stays on the screen before the ending covers it.
const ENDING_DELAY: f32 = 1.2;

/// Holds the game at its first frame behind its title: new game, continue, load, keys and quit.
#[derive(Debug, Default)]
pub struct TitleScreenPlugin;

impl Plugin for TitleScreenPlugin {
    fn build(&self, app: &mut App) {
        super::init(app);
        app.world_mut().resource_mut::<Menus>().open(Page::Title);
    }
}

/// Opens the pause menu on [`Control::Menu`]: inventory, save, load, keys, new game and quit.
#[derive(Debug, Default)]
pub struct PauseMenuPlugin;

impl Plugin for PauseMenuPlugin {
    fn build(&self, app: &mut App) {
        let from = &[Focus::Map, Focus::Fight, Focus::Text, Focus::Dialogue];
        open_on(app, Control::Menu, from, Page::Pause);
    }
}

/// Opens the inventory on [`Control::Inventory`], and lists it in the pause menu.
#[derive(Debug, Default)]
pub struct InventoryPlugin;

#[derive(Resource)]
pub(super) struct HasInventory;

impl Plugin for InventoryPlugin {
    fn build(&self, app: &mut App) {
        let from = &[Focus::Map, Focus::Fight, Focus::Text];
        open_on(app, Control::Inventory, from, Page::Inventory);
        app.insert_resource(HasInventory);
    }
}

fn open_on(app: &mut App, control: Control, from: &'static [Focus], page: Page) {
    let open =
        move |mut controls: ResMut<Controls>, mut menus: ResMut<Menus>, status: Res<LoadStatus>| {
            if status.is_ready() && controls.take_control(from, control) {
                menus.open(page.clone());
            }
        };
    super::init(app);
    // The part that has the focus has the first claim on a key: an "i" may be for typing.
    app.add_systems(
        Update,
        open.in_set(wayfarer_core::WayfarerSystems::Input)
            .after(ViewSystems::Respond),
    );
}

/// Shows the last words of a game that has been won or lost, and the ways to play on.
#[derive(Debug, Default)]
pub struct EndingScreenPlugin;

impl Plugin for EndingScreenPlugin {
    fn build(&self, app: &mut App) {
        super::init(app);
        app.add_systems(
            Update,
            end.in_set(ViewSystems::Follow).before(super::follow),
        );
    }
}

#[derive(Default)]
struct Ending {
    last_words: Vec<String>,
    waited: f32,
    shown: bool,
}

fn end(
    mut narration: MessageReader<Narration>,
    facts: Res<Facts>,
    controls: Res<Controls>,
    time: Res<Time<Real>>,
    mut ending: Local<Ending>,
    mut menus: ResMut<Menus>,
) {
    if facts.outcome.is_none() || ending.shown {
        narration.clear();
        if facts.outcome.is_none() {
            *ending = default();
        }
        return;
    }
    let story = narration
        .read()
        .filter(|it| it.kind == NarrationKind::Story);
    ending.last_words.extend(story.map(|it| it.text.clone()));
    if controls.front() < Focus::Dialogue {
        ending.waited += time.delta_secs();
    }
    if ending.waited >= ENDING_DELAY {
        ending.shown = true;
        menus.open(Page::Ending(std::mem::take(&mut ending.last_words)));
    }
}
