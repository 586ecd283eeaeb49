//! The pages on which the player rebinds keys.

use bevy::{input::keyboard::Key, prelude::*};
use wayfarer_game::Game;

use super::{Act, Menus, Page, sheet::Sheet, storage};
use crate::{
    Control, Controls, Focus, KeyBindings, ViewSystems,
    controls::{Press, layout::Layout},
    ui::{Look, list::Row},
};

const FILE: &str = "keys.ron";
const LAYOUT_FILE: &str = "layout.ron";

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
    let may_differ = resource_exists::<StoredLayout>
        .and_then(resource_changed::<Layout>.or_else(resource_changed::<KeyBindings>));
    app.add_systems(PreUpdate, recall.run_if(is_due))
        .add_systems(
            Update,
            store_layout.run_if(may_differ).in_set(ViewSystems::Follow),
        );
}

/// The bindings as the game set them, before the player's changes.
#[derive(Resource)]
struct GameKeys(KeyBindings);

/// What [`LAYOUT_FILE`] holds.
#[derive(Resource)]
struct StoredLayout(Layout);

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
        Press::Key(stroke) if stroke.repeat => None,
        Press::Key(stroke) => Some((stroke.key != Key::Escape).then_some(stroke.code)),
        Press::Click(..) | Press::Control(_) => Some(None),
        _ => None,
    });
    if let Some(Some(key)) = answer {
        bindings.exchange(control, key);
        commands.queue(|world: &mut World| {
            let keys = world.resource::<KeyBindings>().clone();
            storage::write(world, FILE, &keys);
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
    storage::remove(world, FILE);
}

fn recall(world: &mut World) {
    world.insert_resource(GameKeys(world.resource::<KeyBindings>().clone()));
    if let Some(keys) = storage::read(world, FILE) {
        world.resource_mut::<KeyBindings>().merge(keys);
    }
    let layout: Layout = storage::read(world, LAYOUT_FILE).unwrap_or_default();
    world.insert_resource(StoredLayout(layout.clone()));
    world.insert_resource(layout);
    world.resource_mut::<Menus>().sheet = None;
}

/// Keeps the names of the bound keys, so that the next run has them before they are pressed.
fn store_layout(world: &mut World) {
    let keys = world.resource::<KeyBindings>();
    let bound = (world.resource::<Layout>()).only(|key| keys.control(key).is_some());
    if bound != world.resource::<StoredLayout>().0 {
        storage::try_write(world, LAYOUT_FILE, &bound).ok();
        world.insert_resource(StoredLayout(bound));
        world.resource_mut::<Menus>().sheet = None;
    }
}
