use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Footprint};
use wayfarer_events::{
    Abandoned,
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{Colour, Stage};

use super::params::Hue;
use super::{set, stage};
use crate::player::activity::PlayerActivity;
use crate::words::{Change, RulesAppExt};

const FADE: &str = "fade";
const CINEMA: &str = "cinema";

pub(super) fn plugin(app: &mut App) {
    app.add_action::<FadeOut>("fade_out")
        .add_action::<FadeIn>("fade_in")
        .add_action::<ScreenTransition>("screen_transition")
        .add_change::<SetTint>("set_tint")
        .add_action::<StartCinemaMode>("start_cinema_mode")
        .add_action::<StopCinemaMode>("stop_cinema_mode")
        .add_observer(put_right);
}

fn put_right(abandoned: On<Abandoned>, mut stage: ResMut<Stage>, activity: Res<PlayerActivity>) {
    match abandoned.0.as_str() {
        // A transition has taken the fade over, and will lift it.
        FADE if !activity.is_changing_room() => {
            stage.fade.change_to(Colour::default(), Duration::ZERO)
        }
        CINEMA => stage.cinema = false,
        _ => {}
    }
}

fn start_fade(colour: Colour, seconds: &Seconds, cx: &mut ActionContext<'_>) -> Result {
    let length = seconds.duration(cx.variables())?;
    stage(cx.world_mut()).fade.change_to(colour, length);
    cx.set_unfinished(FADE, !colour.is_clear());
    Ok(())
}

fn has_faded(cx: &ActionContext<'_>) -> bool {
    cx.world().resource::<Stage>().fade.is_settled()
}

fn await_fade(cx: &mut ActionContext<'_>) -> Result {
    if has_faded(cx) {
        cx.stop();
    }
    Ok(())
}

/// Covers the map with a colour, and waits. It stays covered until `fade_in`, unless this event
/// fails or is cancelled.
#[derive(Params)]
#[param(footprint)]
struct FadeOut {
    #[param(default = 0.3)]
    seconds: Seconds,
    #[param(default = "black")]
    colour: Hue,
}

impl DeclareFootprint for FadeOut {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for FadeOut {
    type State = ();
    const PAUSES: bool = true;

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        start_fade(self.colour.0, &self.seconds, cx)
    }

    fn update(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        await_fade(cx)
    }
}

/// Uncovers the map, and waits.
#[derive(Params)]
#[param(footprint)]
struct FadeIn {
    #[param(default = 0.3)]
    seconds: Seconds,
}

impl DeclareFootprint for FadeIn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for FadeIn {
    type State = ();
    const PAUSES: bool = true;

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        start_fade(Colour::default(), &self.seconds, cx)
    }

    fn update(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        await_fade(cx)
    }
}

/// Fades out and in again, and waits.
#[derive(Params)]
#[param(footprint)]
struct ScreenTransition {
    /// For each half.
    #[param(default = 0.3)]
    seconds: Seconds,
    #[param(default = "black")]
    colour: Hue,
}

impl DeclareFootprint for ScreenTransition {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for ScreenTransition {
    /// Whether the second half has begun.
    type State = bool;

    fn start(&self, _: &mut bool, cx: &mut ActionContext<'_>) -> Result {
        start_fade(self.colour.0, &self.seconds, cx)
    }

    fn update(&self, returning: &mut bool, cx: &mut ActionContext<'_>) -> Result {
        if has_faded(cx) && !std::mem::replace(returning, true) {
            start_fade(Colour::default(), &self.seconds, cx)?;
        }
        await_fade(cx)
    }
}

/// Lays a colour over the map, in every room, and goes on.
#[derive(Params)]
#[param(footprint)]
struct SetTint {
    /// Without it, the tint goes.
    colour: Option<Hue>,
    /// How long the change takes.
    #[param(default = 0)]
    seconds: Seconds,
}

impl DeclareFootprint for SetTint {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Change for SetTint {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let length = self.seconds.duration(world.resource())?;
        let (tint, colour) = (
            &mut stage(world).tint,
            self.colour.map(|it| it.0).unwrap_or_default(),
        );
        let changed = tint.target() != colour;
        if changed {
            tint.change_to(colour, length);
        }
        Ok(changed)
    }
}

fn set_cinema(on: bool, cx: &mut ActionContext<'_>) -> Result {
    cx.set_unfinished(CINEMA, on);
    cx.change(|world| Ok(set(&mut stage(world).cinema, on)))
}

/// Shows black bars above and below the map until `stop_cinema_mode`, unless this event fails or
/// is cancelled.
#[derive(Params)]
#[param(footprint)]
struct StartCinemaMode;

impl DeclareFootprint for StartCinemaMode {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for StartCinemaMode {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        set_cinema(true, cx)
    }
}

/// Takes the black bars away.
#[derive(Params)]
#[param(footprint)]
struct StopCinemaMode;

impl DeclareFootprint for StopCinemaMode {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for StopCinemaMode {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        set_cinema(false, cx)
    }
}
