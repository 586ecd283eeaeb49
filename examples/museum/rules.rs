//! The game without its window. The scripts are in `assets/museum`.

use bevy::prelude::*;
use bevy_wayfarer::{events::Trigger, prelude::*};
use serde::{Deserialize, Serialize};

pub const ZONE_SIZE: Vec2 = Vec2::new(80.0, 160.0);
const FLOOR: Vec2 = Vec2::new(600.0, 330.0);
const SPEED: f32 = 256.0;
const GUARD_REACH: f32 = 16.0;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        EventsPlugin,
        CoroutinePlugin,
        CoroutinePlugin::in_schedule(FixedUpdate),
    ))
    .set_game_title("Museum")
    .init_state::<Screen>()
    .play_by_state(|screen| match screen {
        Screen::Menu => PlayState::Stopped,
        Screen::Playing => PlayState::Playing,
        Screen::Paused => PlayState::Paused,
    })
    .init_resource::<Steering>()
    .save_resource::<Level>("level")
    .save_component::<Prop>("prop")
    .add_trigger::<Zone>("Zone")
    .add_plain_action("thief", spawn_thief)
    .add_plain_action("quit", |mut next: ResMut<NextState<Screen>>| {
        next.set(Screen::Menu)
    })
    .add_action_system("level", change_level)
    .add_action_system("place", place)
    .add_action_system("guards", spawn_guards)
    .add_condition_system("touches_player", touches_player)
    .load_events("museum/common.events.ron")
    .configure_sets(FixedUpdate, CoroutineSystems.run_if(can_move))
    .add_systems(
        FixedUpdate,
        (walk.run_if(can_move), watch_zones.run_if(is_playing))
            .chain()
            .after(CoroutineSystems),
    );
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Menu,
    Playing,
    Paused,
}

/// The way that the player wants to go.
#[derive(Resource, Default)]
pub struct Steering(pub Vec2);

/// What an entity is. A save holds only this and its transform, and the screen adds the sprite.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize, Param)]
#[require(Saved, Transform)]
pub enum Prop {
    Thief,
    Guard,
    Curator,
    Door,
    Gem,
    Zone,
    /// A zone with the player in it.
    EnteredZone,
}

#[derive(Resource, Clone, PartialEq, Serialize, Deserialize, Params)]
pub struct Level {
    pub name: String,
}

impl Level {
    fn path(&self) -> String {
        format!("museum/{}.events.ron", self.name)
    }
}

fn change_level(
    next: InRef<Level>,
    last: Option<Res<Level>>,
    props: Query<Entity, (With<Prop>, Without<Player>)>,
    mut commands: Commands,
) {
    for prop in &props {
        commands.entity(prop).despawn();
    }
    if let Some(last) = last {
        commands.unload_events(&last.path());
    }
    commands
        .load_events(next.path())
        .insert_resource(next.clone());
}

fn spawn_thief(mut commands: Commands) {
    commands.spawn((Player, Prop::Thief));
}

#[derive(Params)]
struct Place {
    prop: Prop,
    name: Id,
    at: Vec2,
}

fn place(place: InRef<Place>, mut commands: Commands) {
    let at = Transform::from_translation(place.at.extend(0.0));
    commands.spawn((place.prop, ScriptName::new(&place.name), at));
}

#[derive(Params)]
struct Guards {
    count: u16,
}

/// In rows of ten, each guard at a pace of its own.
fn spawn_guards(guards: InRef<Guards>, mut commands: Commands) {
    for n in 0..guards.count {
        let (column, row) = (f32::from(n % 10), f32::from(n / 10));
        let seconds = 0.8 + f32::from(n * 7 % 9) / 8.0;
        commands.spawn((
            Prop::Guard,
            Behaviours::new(format!("guard_{n}"), [format!("guard {seconds}")]),
            Transform::from_xyz(column * 90.0 - 405.0, row * 66.0 - 275.0, 0.0),
        ));
    }
}

#[derive(Params)]
struct Touches {
    #[param(holder)]
    guard: NamedEntity,
}

fn touches_player(
    touches: InRef<Touches>,
    player: Single<&Transform, With<Player>>,
    transforms: Query<&Transform>,
) -> Result<bool> {
    let guard = transforms.get(touches.guard.entity()?)?;
    Ok(guard.translation.distance(player.translation) < GUARD_REACH)
}

/// As in `trigger: Zone("desk")`.
#[derive(Params, PartialEq)]
struct Zone {
    name: Id,
}

impl Trigger for Zone {}

fn watch_zones(
    player: Single<&Transform, With<Player>>,
    mut props: Query<(&mut Prop, &ScriptName, &Transform)>,
    mut commands: Commands,
) {
    for (mut prop, name, at) in &mut props {
        let area = Rect::from_center_size(at.translation.xy(), ZONE_SIZE);
        match (*prop, area.contains(player.translation.xy())) {
            (Prop::Zone, true) => {
                *prop = Prop::EnteredZone;
                commands.fire(Zone {
                    name: Id::clone(name),
                });
            }
            (Prop::EnteredZone, false) => *prop = Prop::Zone,
            _ => {}
        }
    }
}

pub fn can_move(screen: Res<State<Screen>>, lock: Res<ControlLock>) -> bool {
    *screen == Screen::Playing && !lock.is_locked()
}

fn walk(
    mut player: Single<&mut Transform, With<Player>>,
    steering: Res<Steering>,
    time: Res<Time>,
) {
    step(&mut player, steering.0 * SPEED * time.delta_secs());
}

/// Sixteen fixed steps, so it goes equally far at any frame rate.
pub fn dash(player: Entity, way: Vec2) -> impl Future<Output = Result> {
    co::in_schedule(FixedUpdate, async move {
        for _ in 0..16 {
            let by = way * SPEED * co::next_frame().await;
            co::with_component(player, |at| step(at, by))?;
        }
        Ok(())
    })
}

fn step(transform: &mut Transform, by: Vec2) {
    let to = (transform.translation.xy() + by).clamp(-FLOOR, FLOOR);
    transform.translation = to.extend(0.0);
}
