//! What scripts have done to the screen, the camera and the music. It is saved, and a view reads it.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics, Id,
    footprint::Aspect,
    save::{Relevance, SaveAppExt, SaveError, SavedPart},
};

use crate::{Anchor, Board, Colour, Tile, TilesSystems, map::Layer};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Stage>()
        .add_message::<PlaySound>()
        .save_part::<Stage>("wayfarer.stage")
        .add_systems(
            Update,
            advance
                .in_set(TilesSystems::Move)
                .after(crate::board::advance),
        );
}

/// Asks a view to play a sound once.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaySound {
    /// The name of a [`Medium::Sound`](crate::Medium::Sound).
    pub name: String,
    /// From 0 to 1.
    pub volume: f32,
}

impl PlaySound {
    /// Plays `name` at this volume.
    pub fn new(name: impl Into<String>, volume: f32) -> Self {
        let name = name.into();
        Self { name, volume }
    }
}

/// The screen, the camera and the music.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Resource)]
#[non_exhaustive]
pub struct Stage {
    /// Covers the map, but not a dialogue.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub fade: Veil,
    /// Lies over the map, under the fade.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub tint: Veil,
    /// Where the middle of the screen is.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub camera: CameraWork,
    /// Whether black bars show above and below.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub cinema: bool,
    /// The [`Medium::Emote`](crate::Medium::Emote) over each character that has one.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub bubbles: BTreeMap<Id, String>,
    /// The animations that are playing on the map.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub animations: Vec<MapAnimation>,
    /// The pictures over the map, from back to front. They stay from room to room.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub pictures: Vec<ShownPicture>,
    /// The layers and groups that scripts have shown or hidden. See [`shows`](Self::shows).
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub layers: BTreeMap<Id, bool>,
    /// The radius and colour of the light that scripts have given each character. A view finds
    /// these among the [`Scenery`](crate::Scenery)'s lights.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub lights: BTreeMap<Id, (f32, Colour)>,
    /// What is playing, over and over.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub music: Option<Music>,
    /// How long the music that played before should take to die away.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub music_fade: Duration,
}

/// A picture that lies over the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub struct ShownPicture {
    /// The name of a [`Medium::Picture`](crate::Medium::Picture).
    pub name: String,
    /// From 0 at the window's left edge to 1 at its right.
    pub across: f32,
    /// From 0 at the window's top to 1 at its bottom.
    pub down: f32,
}

impl ShownPicture {
    /// The picture `name`, at this place.
    pub fn new(name: impl Into<String>, across: f32, down: f32) -> Self {
        Self {
            name: name.into(),
            across,
            down,
        }
    }
}

impl Stage {
    /// Whether a layer is to be drawn.
    pub fn shows(&self, layer: &Layer) -> bool {
        let set = |(name, drawn): &(Id, bool)| *self.layers.get(name).unwrap_or(drawn);
        layer.visibility.iter().all(set)
    }

    /// Drops what belonged to the room that the player has left.
    pub(crate) fn leave_room(&mut self) {
        self.camera = CameraWork::default();
        self.bubbles.clear();
        self.animations.clear();
        self.layers.clear();
        self.lights.retain(|who, _| who == "player");
    }

    fn is_still(&self) -> bool {
        let camera = &self.camera;
        let clocks = [self.fade.clock, self.tint.clock, camera.clock, camera.shake];
        self.animations.is_empty() && clocks.iter().all(Clock::is_over)
    }
}

fn advance(mut stage: ResMut<Stage>, time: Res<Time<Virtual>>) {
    if stage.is_still() {
        return;
    }
    let (stage, delta) = (&mut *stage, time.delta());
    stage.fade.clock.advance(delta);
    stage.tint.clock.advance(delta);
    stage.camera.clock.advance(delta);
    stage.camera.shake.advance(delta);
    stage
        .animations
        .retain_mut(|playing| playing.advance(delta));
}

impl SavedPart for Stage {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(world.resource::<Self>().clone())
    }

    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        world.insert_resource(self.clone());
    }

    /// Effects that merely run their course are nothing to undo.
    fn same_progress(&self, other: &Self) -> bool {
        (self.fade.to, self.tint.to, &self.music, &self.layers)
            == (other.fade.to, other.tint.to, &other.music, &other.layers)
    }

    fn reduce(world: &mut World, relevance: &dyn Relevance) {
        let reads = |aspect: Aspect| relevance.reads(aspect.into());
        let mut stage = world.resource_mut::<Self>();
        let old = std::mem::take(&mut *stage);
        if reads(Aspect::Screen) {
            *stage = old.clone();
            // The clock of a looping animation has no end.
            stage.animations.clear();
        }
        stage.music = old.music.filter(|_| reads(Aspect::Music));
        stage.layers = if reads(Aspect::Layers) {
            old.layers
        } else {
            default()
        };
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Clock {
    left: Duration,
    length: Duration,
}

impl Clock {
    fn new(length: Duration) -> Self {
        let left = length;
        Self { left, length }
    }

    fn advance(&mut self, delta: Duration) {
        self.left = self.left.saturating_sub(delta);
    }

    fn is_over(&self) -> bool {
        self.left.is_zero()
    }

    fn progress(&self) -> f32 {
        if self.is_over() {
            return 1.0;
        }
        (1.0 - self.left.div_duration_f32(self.length)).max(0.0)
    }
}

/// A colour over the whole map, which changes smoothly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(opaque, Debug)]
pub struct Veil {
    from: Colour,
    to: Colour,
    clock: Clock,
}

impl Veil {
    /// The colour on this frame.
    pub fn colour(&self) -> Colour {
        self.from.mix(self.to, self.clock.progress())
    }

    /// The colour that it is changing to, or has.
    pub fn target(&self) -> Colour {
        self.to
    }

    /// Starts to change, from the present colour.
    pub fn change_to(&mut self, to: Colour, over: Duration) {
        (self.from, self.to, self.clock) = (self.colour(), to, Clock::new(over));
    }

    /// Whether it has stopped changing.
    pub fn is_settled(&self) -> bool {
        self.clock.is_over()
    }
}

/// Where the camera looks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(opaque, Debug)]
pub struct CameraWork {
    /// `None` follows the player.
    target: Option<Anchor>,
    from: [f32; 2],
    clock: Clock,
    shake: Clock,
    strength: f32,
}

impl CameraWork {
    /// What is in the middle of the screen, as [`MapCharacter::position`](crate::MapCharacter::position)
    /// counts. A view may keep it from the map's edges, and then adds [`tremor`](Self::tremor).
    pub fn position(&self, board: &Board) -> Vec2 {
        let target = self.target.as_ref().and_then(|at| at.position(board));
        let target = target.unwrap_or_else(|| board.player().position());
        let progress = self.clock.progress();
        let eased = progress * progress * (3.0 - 2.0 * progress);
        Vec2::from(self.from).lerp(target, eased)
    }

    /// How far a shake moves the picture on this frame, in tiles.
    pub fn tremor(&self) -> Vec2 {
        let time = self.shake.left.as_secs_f32();
        let wobble = Vec2::new((time * 71.0).sin(), (time * 53.0).cos());
        wobble * self.strength * (1.0 - self.shake.progress())
    }

    /// What it is on, or going to. `None` is the player.
    pub fn target(&self) -> Option<&Anchor> {
        self.target.as_ref()
    }

    /// Starts to move to `target`, or back to the player.
    pub fn move_to(&mut self, target: Option<Anchor>, over: Duration, board: &Board) {
        self.from = self.position(board).into();
        (self.target, self.clock) = (target, Clock::new(over));
    }

    /// Starts a shake of `strength` tiles, which dies away.
    pub fn shake(&mut self, strength: f32, over: Duration) {
        (self.strength, self.shake) = (strength, Clock::new(over));
    }

    /// Whether it has reached its target.
    pub fn is_settled(&self) -> bool {
        self.clock.is_over()
    }
}

/// An animation on a tile, over the characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
pub struct MapAnimation {
    /// The name of a [`Medium::Animation`](crate::Medium::Animation).
    pub name: String,
    /// The tile that it is centred on.
    pub tile: Tile,
    /// Whether it starts again after its last frame.
    pub looping: bool,
    frame_time: Duration,
    elapsed: Duration,
}

impl MapAnimation {
    /// The rules never see the picture, so they drop one that plays once after this many frames.
    pub const MAX_FRAMES: u32 = 64;

    /// One that shows each frame for `frame_time`.
    pub fn new(name: String, tile: Tile, frame_time: Duration, looping: bool) -> Self {
        Self {
            name,
            tile,
            looping,
            frame_time,
            elapsed: Duration::ZERO,
        }
    }

    /// Which of its `frames` to show, or `None` once it has played.
    pub fn frame(&self, frames: u32) -> Option<u32> {
        let shown = self.elapsed.as_nanos() / self.frame_time.as_nanos().max(1);
        let frame = shown.checked_rem(frames.into())?;
        (self.looping || shown == frame).then_some(frame as u32)
    }

    /// Says whether it goes on.
    fn advance(&mut self, delta: Duration) -> bool {
        self.elapsed = self.elapsed.saturating_add(delta);
        self.frame(Self::MAX_FRAMES).is_some()
    }
}

/// A piece of music.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub struct Music {
    /// The name of a [`Medium::Music`](crate::Medium::Music).
    pub name: String,
    /// From 0 to 1.
    pub volume: f32,
    /// Whether it waits to go on.
    pub paused: bool,
}

impl Music {
    /// The piece `name`, playing at this volume.
    pub fn new(name: impl Into<String>, volume: f32) -> Self {
        Self {
            name: name.into(),
            volume,
            paused: false,
        }
    }
}
