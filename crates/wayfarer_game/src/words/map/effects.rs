use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{Light, Stage, stage::MapAnimation};

use super::params::{AnimationName, Column, EmoteName, Hue, LayerName, Row, UpTo, tile};
use super::{character, needs_character, stage};
use crate::maps::sync;
use crate::words::Who;
use crate::words::{Change, RulesAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<SetBubble>("set_bubble")
        .add_action::<Emote>("emote")
        .add_change::<PlayMapAnimation>("play_map_animation")
        .add_change::<StopMapAnimation>("stop_map_animation")
        .add_change::<ShowLayer>("show_layer")
        .add_change::<SetGlow>("set_glow");
}

/// Sets or removes an entry, and says whether that changed anything.
fn set_entry<T: Clone + PartialEq>(
    table: &mut BTreeMap<Id, T>,
    key: &Id,
    value: Option<T>,
) -> bool {
    let before = match value.clone() {
        Some(value) => table.insert(key.clone(), value),
        None => table.remove(key),
    };
    before != value
}

/// Shows an emote over a character, and goes on.
#[derive(Params)]
#[param(footprint)]
struct SetBubble {
    who: Who,
    /// Without it, the emote goes.
    emote: Option<EmoteName>,
}

impl DeclareFootprint for SetBubble {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Screen)
    }
}

impl Change for SetBubble {
    fn apply(&self, world: &mut World) -> Result<bool> {
        character(world, &self.who)?;
        let emote = self.emote.as_deref().cloned();
        Ok(set_entry(&mut stage(world).bubbles, &self.who, emote))
    }
}

/// Shows an emote over a character for a while, and waits.
#[derive(Params)]
#[param(footprint)]
struct Emote {
    who: Who,
    emote: EmoteName,
    #[param(default = 1)]
    seconds: Seconds,
}

impl DeclareFootprint for Emote {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Screen)
    }
}

impl Action for Emote {
    type State = Duration;

    fn start(&self, left: &mut Duration, cx: &mut ActionContext<'_>) -> Result {
        *left = self.seconds.duration(cx.variables())?;
        character(cx.world_mut(), &self.who)?;
        let bubbles = &mut stage(cx.world_mut()).bubbles;
        bubbles.insert(self.who.0.clone(), self.emote.clone());
        Ok(())
    }

    fn update(&self, left: &mut Duration, cx: &mut ActionContext<'_>) -> Result {
        *left = left.saturating_sub(cx.delta());
        if left.is_zero() {
            cx.stop();
        }
        Ok(())
    }

    fn cleanup(&self, _: &mut Duration, cx: &mut ActionContext<'_>, _: EndReason) {
        let bubbles = &mut cx.world_mut().resource_mut::<Stage>().bubbles;
        if bubbles.get(&*self.who) == Some(&self.emote) {
            bubbles.remove(&*self.who);
        }
    }
}

/// Plays an animation on a tile, and goes on.
#[derive(Params)]
#[param(check, footprint)]
struct PlayMapAnimation {
    name: AnimationName,
    /// For each frame.
    seconds: Seconds,
    repeat: Repeat,
    /// A column, or a character on whose tile it plays.
    x: Spot,
    y: Option<Row>,
}

impl DeclareFootprint for PlayMapAnimation {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let footprint = match &self.x {
            Spot::Column(_) => Footprint::new(),
            Spot::Character(who) => needs_character(who),
        };
        footprint.writes(Aspect::Screen)
    }
}

#[derive(Param, PartialEq)]
enum Repeat {
    Loop,
    Noloop,
}

#[derive(Param)]
enum Spot {
    Column(Column),
    Character(Who),
}

impl CheckParams for PlayMapAnimation {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        let fits = matches!(self.x, Spot::Column(_)) == self.y.is_some();
        fits.then_some(())
            .ok_or_else(|| resolver.line_error("give both `x` and `y`, or only a character"))
    }
}

impl Change for PlayMapAnimation {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let tile = match &self.x {
            Spot::Character(who) => character(world, who)?.destination(),
            Spot::Column(x) => tile(*x, self.y.ok_or("`y` is missing")?),
        };
        let (frame_time, looping) = (
            self.seconds.duration(world.resource())?,
            self.repeat == Repeat::Loop,
        );
        let playing = &mut stage(world).animations;
        let is_same = |other: &MapAnimation| other.name == *self.name && other.tile == tile;
        if !(looping && playing.iter().any(|other| is_same(other) && other.looping)) {
            playing.retain(|other| !is_same(other));
            playing.push(MapAnimation::new(
                self.name.clone(),
                tile,
                frame_time,
                looping,
            ));
        }
        Ok(false)
    }
}

/// Stops an animation, wherever it is playing.
#[derive(Params)]
#[param(footprint)]
struct StopMapAnimation {
    name: AnimationName,
}

impl DeclareFootprint for StopMapAnimation {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Change for StopMapAnimation {
    fn apply(&self, world: &mut World) -> Result<bool> {
        stage(world).animations.retain(|it| it.name != *self.name);
        Ok(false)
    }
}

/// Shows or hides a layer or group until the player leaves the map. Its collision stays as it is.
#[derive(Params)]
#[param(footprint)]
struct ShowLayer {
    name: LayerName,
    #[param(default = true)]
    shown: bool,
}

impl DeclareFootprint for ShowLayer {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Layers)
    }
}

impl Change for ShowLayer {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(set_entry(
            &mut stage(world).layers,
            &self.name,
            Some(self.shown),
        ))
    }
}

/// Makes a character glow in the dark. It is only seen: a dark room still needs a lamp.
#[derive(Params)]
#[param(footprint)]
struct SetGlow {
    who: Who,
    /// In tiles. Without it, the glow goes.
    radius: Option<UpTo<1000>>,
    colour: Option<Hue>,
}

impl DeclareFootprint for SetGlow {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        needs_character(&self.who).writes(Aspect::Screen)
    }
}

impl Change for SetGlow {
    fn apply(&self, world: &mut World) -> Result<bool> {
        character(world, &self.who)?;
        let colour = self.colour.map_or(Light::WARM, |it| it.0);
        let light = self.radius.map(|radius| (radius.0, colour));
        let changed = set_entry(&mut stage(world).lights, &self.who, light);
        if changed {
            sync::force_refresh(world);
        }
        Ok(changed)
    }
}
