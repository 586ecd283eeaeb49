//! Finds what the scene is about, for panels to keep clear of.

use bevy::{prelude::*, window::PrimaryWindow};
use wayfarer_core::{ControlLock, Id};
use wayfarer_events::{DialogueChanged, Prompt};
use wayfarer_tiles::{Board, Stage};

use super::camera::Lens;
use crate::ui::placing::{KeepClear, Subjects};

/// The weight of what a script draws attention to.
const FEATURED: f32 = 3.0;
/// The weight of the player, and of whoever stands next to them.
const INVOLVED: f32 = 2.0;
/// The weight of the tile that the player faces.
const FACED: f32 = 1.0;
/// The weight of a panel such as the HUD.
const PANEL: f32 = 0.8;

pub(super) fn find(
    (board, stage, lock): (Res<Board>, Res<Stage>, Res<ControlLock>),
    mut prompts: MessageReader<DialogueChanged>,
    mut last_speaker: Local<Option<Id>>,
    window: Single<&Window, With<PrimaryWindow>>,
    lens: Res<Lens>,
    panels: Query<(&ComputedNode, &UiGlobalTransform), With<KeepClear>>,
    mut subjects: ResMut<Subjects>,
) {
    for DialogueChanged(prompt) in prompts.read() {
        match prompt {
            Some(Prompt::Line { speaker, .. }) => *last_speaker = speaker.as_deref().map(Id::new),
            Some(_) => {}
            None => *last_speaker = None,
        }
    }
    subjects.window = Rect::from_corners(Vec2::ZERO, window.size());
    subjects.areas.clear();
    for (node, at) in &panels {
        let scale = node.inverse_scale_factor;
        subjects.areas.push((
            Rect::from_center_size(at.translation * scale, node.size * scale),
            PANEL,
        ));
    }
    let Some(map) = board.map() else {
        return;
    };
    let mut add = |tile: Vec2, weight| {
        // A figure's head rises into the tile above.
        let corners = [tile - Vec2::Y / 2.0, tile + 1.0];
        let [min, max] = corners.map(|corner| lens.place_of(corner * map.tile_size.as_vec2()));
        subjects.areas.push((Rect::from_corners(min, max), weight));
    };
    let (player, in_cutscene) = (board.player(), lock.is_locked() || stage.cinema);
    add(player.ahead().as_vec2(), FACED);
    if let Some(target) = stage.camera.target().and_then(|it| it.position(&board)) {
        add(target, FEATURED);
    }
    for character in board.characters() {
        let id = character.id();
        let is_newcomer = || id != player.id() && map.characters.iter().all(|it| it.id() != id);
        if last_speaker.as_ref() == Some(id)
            || (in_cutscene && (stage.bubbles.contains_key(id) || is_newcomer()))
        {
            add(character.position(), FEATURED);
        } else if character.tile().distance(player.tile()) <= 1 {
            add(character.position(), INVOLVED);
        }
    }
}
