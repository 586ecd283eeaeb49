use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Footprint};
use wayfarer_events::{
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{PlaySound, Stage, stage::Music};

use super::params::{MusicName, SoundName, UpTo};
use super::{set, stage};
use crate::words::{Change, RulesAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<PlayMusic>("play_music")
        .add_change::<FadeoutMusic>("fadeout_music")
        .add_change::<PauseMusic>("pause_music")
        .add_change::<UnpauseMusic>("unpause_music")
        .add_change::<Sound>("play_sound")
        .add_condition::<MusicPlaying>("music_playing");
}

/// Plays music over and over, in every room. The piece that is playing does not start again.
#[derive(Params)]
#[param(footprint)]
struct PlayMusic {
    name: MusicName,
    #[param(default = 1)]
    volume: UpTo<1>,
    /// How long the music before it takes to die away.
    #[param(default = 1)]
    seconds: Seconds,
}

impl DeclareFootprint for PlayMusic {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Music)
    }
}

impl Change for PlayMusic {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let music = Music::new(self.name.as_str(), self.volume.0);
        change_music(world, Some(music), &self.seconds)
    }
}

/// Lets the music die away, and goes on.
#[derive(Params)]
#[param(footprint)]
struct FadeoutMusic {
    #[param(default = 1)]
    seconds: Seconds,
}

impl DeclareFootprint for FadeoutMusic {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Music)
    }
}

impl Change for FadeoutMusic {
    fn apply(&self, world: &mut World) -> Result<bool> {
        change_music(world, None, &self.seconds)
    }
}

fn change_music(world: &mut World, music: Option<Music>, fade: &Seconds) -> Result<bool> {
    let fade = fade.duration(world.resource())?;
    let stage = stage(world);
    stage.music_fade = fade;
    Ok(set(&mut stage.music, music))
}

/// Pauses the music.
#[derive(Params)]
#[param(footprint)]
struct PauseMusic;

impl DeclareFootprint for PauseMusic {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Music)
    }
}

impl Change for PauseMusic {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok((stage(world).music.as_mut()).is_some_and(|music| set(&mut music.paused, true)))
    }
}

/// Lets paused music go on.
#[derive(Params)]
#[param(footprint)]
struct UnpauseMusic;

impl DeclareFootprint for UnpauseMusic {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Music)
    }
}

impl Change for UnpauseMusic {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok((stage(world).music.as_mut()).is_some_and(|music| set(&mut music.paused, false)))
    }
}

/// Plays a sound once, and goes on.
#[derive(Params)]
#[param(footprint)]
struct Sound {
    name: SoundName,
    #[param(default = 1)]
    volume: UpTo<1>,
}

impl DeclareFootprint for Sound {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

impl Change for Sound {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let (name, volume) = (self.name.clone(), self.volume.0);
        world.write_message(PlaySound::new(name, volume));
        Ok(false)
    }
}

/// This music is playing, or paused.
#[derive(Params)]
#[param(footprint)]
struct MusicPlaying {
    name: MusicName,
}

impl DeclareFootprint for MusicPlaying {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Music)
    }
}

impl Condition for MusicPlaying {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let music = cx.world().resource::<Stage>().music.as_ref();
        Ok(music.is_some_and(|music| music.name == *self.name))
    }
}
