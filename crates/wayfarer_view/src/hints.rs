use bevy::prelude::*;
use wayfarer_core::ControlLock;

use crate::{
    Control, Controls, Focus, InventoryPlugin, TextViewPlugin, ViewSystems,
    facts::Facts,
    ui::{Look, hint::Hint},
};

/// How long the keys are named for, counting only the time in which the player is free to walk.
const SECONDS: f32 = 25.0;

/// Names the keys for the inventory, running and typing, during the first moments on a map.
#[derive(Debug, Default)]
pub struct KeyHintsPlugin;

impl Plugin for KeyHintsPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<Hints>()
            .add_systems(Update, draw.in_set(ViewSystems::Draw));
    }

    fn finish(&self, app: &mut App) {
        let has_inventory = app.is_plugin_added::<InventoryPlugin>();
        let has_console = app.is_plugin_added::<TextViewPlugin>();
        let hints = [
            has_inventory.then_some((Control::Inventory, "view.hint.inventory")),
            Some((Control::Run, "view.hint.run")),
            has_console.then_some((Control::Console, "view.hint.console")),
        ];
        app.insert_resource(Hints(hints.into_iter().flatten().collect()));
    }
}

/// The controls that do something in this app, each with the key of its message.
#[derive(Resource, Default)]
struct Hints(Vec<(Control, &'static str)>);

fn draw(
    hints: Res<Hints>,
    (controls, facts, lock): (Res<Controls>, Res<Facts>, Res<ControlLock>),
    time: Res<Time>,
    mut shown_for: Local<f32>,
    look: Look,
    mut hint: Hint,
) {
    let can_walk = facts.on_map
        && facts.outcome.is_none()
        && controls.front() == Focus::Map
        && !lock.is_locked();
    if can_walk {
        *shown_for += time.delta_secs();
    }
    hint.show(&look, can_walk && *shown_for < SECONDS, || {
        if look.has_touch_bar() {
            return look.word("view.touch.hint");
        }
        let parts = hints.0.iter().filter_map(|&(control, message)| {
            let part = look.fill(message, &[("key", &look.key_names(control).next()?)]);
            (!part.is_empty()).then_some(part)
        });
        parts.collect::<Vec<_>>().join("  ·  ")
    });
}
