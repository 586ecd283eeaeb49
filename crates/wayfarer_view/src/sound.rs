use std::{io::Cursor, time::Duration};

use bevy::{audio::Volume, platform::collections::HashMap, prelude::*};
use wayfarer_tiles::{Media, Medium, PlaySound, Stage};

use crate::{ViewSystems, menu::settings::Settings};

/// Stopping at once would click.
const SHORTEST_FADE: Duration = Duration::from_millis(60);

/// Plays the stage's music and the sounds that scripts ask for. Bevy's `GlobalVolume` applies.
#[derive(Debug, Default)]
pub struct SoundPlugin;

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.add_message::<PlaySound>().add_systems(
            Update,
            (cue_sounds, cue_music, start, mix)
                .chain()
                .in_set(ViewSystems::Draw)
                .run_if(resource_exists::<Stage>),
        );
    }
}

/// A sound whose file has yet to be read and checked.
#[derive(Component)]
struct Cue(Handle<AudioSource>);

#[derive(Component)]
struct Track {
    name: String,
    volume: f32,
    /// Set once other music, or silence, has taken its place.
    fade: Option<Timer>,
}

fn cue_sounds(
    mut requests: MessageReader<PlaySound>,
    media: Res<Media>,
    server: Res<AssetServer>,
    settings: Res<Settings>,
    // Sounds are short and come again, so they stay loaded.
    mut kept: Local<HashMap<String, Handle<AudioSource>>>,
    mut commands: Commands,
) {
    if media.is_changed() {
        kept.clear();
    }
    for PlaySound { name, volume, .. } in requests.read() {
        let load = || server.load(media.path(Medium::Sound, name));
        commands.spawn((
            Cue(kept.entry_ref(name).or_insert_with(load).clone()),
            PlaybackSettings::DESPAWN.with_volume(Volume::Linear(volume * settings.loudness())),
        ));
    }
}

fn cue_music(
    stage: Res<Stage>,
    media: Res<Media>,
    server: Res<AssetServer>,
    mut tracks: Query<&mut Track>,
    mut commands: Commands,
) {
    let mut wanted = stage.music.as_ref();
    for mut track in tracks.iter_mut().filter(|track| track.fade.is_none()) {
        match wanted.take_if(|music| music.name == track.name) {
            Some(music) => track.volume = music.volume,
            None => {
                let length = stage.music_fade.max(SHORTEST_FADE);
                track.fade = Some(Timer::new(length, TimerMode::Once));
            }
        }
    }
    if let Some(music) = wanted {
        commands.spawn((
            Cue(server.load(media.path(Medium::Music, &music.name))),
            PlaybackSettings::LOOP.with_volume(Volume::SILENT),
            Track {
                name: music.name.clone(),
                volume: music.volume,
                fade: None,
            },
        ));
    }
}

fn start(
    cues: Query<(Entity, &Cue, Has<Track>)>,
    sources: Res<Assets<AudioSource>>,
    server: Res<AssetServer>,
    mut commands: Commands,
) {
    for (entity, Cue(handle), is_music) in &cues {
        let mut entity = commands.entity(entity);
        match sources.get(handle) {
            None if server.load_state(handle).is_loading() => {}
            Some(source) if can_decode(source, handle) => {
                entity.remove::<Cue>().insert(AudioPlayer(handle.clone()));
            }
            // The silent track stays, so that it is not asked for again on every frame.
            _ if is_music => _ = entity.remove::<Cue>(),
            _ => entity.despawn(),
        }
    }
}

/// Bevy panics on a file that it cannot decode.
fn can_decode(source: &AudioSource, handle: &Handle<AudioSource>) -> bool {
    let decoder = rodio::Decoder::builder().with_byte_len(source.bytes.len() as u64);
    let refusal = decoder.with_data(Cursor::new(source.clone())).build().err();
    if let (Some(reason), Some(path)) = (&refusal, handle.path()) {
        error!("{path} is not played, as it is not readable Ogg Vorbis or WAV: {reason}");
    }
    refusal.is_none()
}

fn mix(
    stage: Res<Stage>,
    (global, settings): (Res<GlobalVolume>, Res<Settings>),
    time: Res<Time<Real>>,
    mut tracks: Query<(Entity, &mut Track, Option<&mut AudioSink>)>,
    mut commands: Commands,
) {
    for (entity, mut track, sink) in &mut tracks {
        let fade = track.fade.as_mut();
        let left = fade.map(|fade| fade.tick(time.delta()).fraction_remaining());
        if left == Some(0.0) {
            commands.entity(entity).despawn();
        }
        let Some(mut sink) = sink else {
            continue;
        };
        sink.set_volume(
            Volume::Linear(track.volume * left.unwrap_or(1.0) * settings.loudness())
                * global.volume,
        );
        match (&stage.music, left) {
            (Some(music), None) if music.paused => sink.pause(),
            (_, None) => sink.play(),
            _ => {}
        }
    }
}
