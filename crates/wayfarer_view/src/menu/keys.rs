//! The pages on which the player rebinds keys.

use bevy::prelude::*;
use wayfarer_game::Game;

use super::{Act, Menus, Page, settings, sheet::Sheet};
use crate::{
    Control, Controls, Focus, KeyBindings,
    controls::Press,
    ui::{Look, list::Row},
};

const FILE: &str = "keys.ron";

const CONTROLS: [Control; 9] = {
    use Control::*;
    [
        Up, Down, Left, Right, Run, Confirm, Menu, Inventory, Console,
    ]
};

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_exists::<Game>
        .and_then(resource_exists::<KeyBindings>)
        .and_then(not(resource_exists::<GameKeys>));
    app.add_systems(PreUpdate, recall.run_if(is_due));
}

/// The bindings as the game set them, before the player's changes.
#[derive(Resource)]
struct GameKeys(KeyBindings);

fn name(look: &Look, control: Control) -> String {
    look.word(&format!("view.control.{control:?}").to_lowercase())
}

pub(super) fn list(look: &Look) -> Sheet {
    let mut sheet = Sheet::titled(look.word("view.menu.keys"));
    for control in CONTROLS {
        let keys: Vec<_> = look.key_names(control).take(3).collect();
        let row = Row::new(name(look, control), keys.join(",  "));
        sheet.offer(row, Act::Open(Page::Rebind(control)));
    }
    sheet.offer_word(look, "view.keys.reset", Act::ResetKeys);
    sheet.with_back(look)
}

pub(super) fn ask(look: &Look, control: Control) -> Sheet {
    Sheet {
        body: vec![look.word("view.keys.press")],
        ..Sheet::titled(name(look, control))
    }
}

pub(super) fn capture(
    mut controls: ResMut<Controls>,
    mut menus: ResMut<Menus>,
    mut bindings: If<ResMut<KeyBindings>>,
    mut commands: Commands,
) {
    let Some(&Page::Rebind(control)) = menus.top() else {
        return;
    };
    let answer = controls.take_with(Focus::Menu, |press| match press {
        Press::Key(stroke) if !stroke.repeat => Some(Some(stroke.code)),
        Press::Click(..) | Press::Control(_) => Some(None),
        _ => None,
    });
    if let Some(Some(key)) = answer {
        bindings.exchange(control, key);
        commands.queue(|world: &mut World| {
            settings::write(world, FILE, world.resource::<KeyBindings>())
        });
    }
    if answer.is_some() {
        menus.back();
    }
}

pub(super) fn reset(world: &mut World) {
    let keys = world.get_resource::<GameKeys>().map(|keys| keys.0.clone());
    world.insert_resource(keys.unwrap_or_default());
    world.resource_mut::<Menus>().sheet = None;
    settings::remove(world, FILE);
}

fn recall(world: &mut World) {
    world.insert_resource(GameKeys(world.resource::<KeyBindings>().clone()));
    if let Some(keys) = settings::read(world, FILE) {
        world.resource_mut::<KeyBindings>().merge(keys);
    }
    world.resource_mut::<Menus>().sheet = None;
}
