//! An enemy as a state machine: it patrols, chases you on sight, strikes, and gives up if you get away.
//!
//! The arrow keys move, and space pauses the game.

use bevy::{color::palettes::css, prelude::*};
use bevy_wayfarer::prelude::*;

const POSTS: [Vec2; 2] = [Vec2::new(300.0, 100.0), Vec2::new(-300.0, 100.0)];
const SIGHT: f32 = 220.0;
const REACH: f32 = 55.0;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, CoroutinePlugin))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (
                steer.before(CoroutineSystems),
                show_coroutines.after(CoroutineSystems),
            ),
        )
        .run()
}

#[derive(Component)]
struct Player;

fn setup(mut commands: Commands) {
    let square = |colour, at: Vec2| {
        let sprite = Sprite::from_color(colour, Vec2::splat(40.0));
        (sprite, Transform::from_translation(at.extend(0.0)))
    };
    commands.spawn(Camera2d);
    commands.spawn(Text::default());
    let player = commands
        .spawn((Player, square(css::SKY_BLUE, Vec2::new(200.0, -60.0))))
        .id();
    let mut body = commands.spawn(square(css::LIGHT_GREEN, POSTS[1]));
    let enemy = Enemy {
        body: body.id(),
        player,
    };
    body.start_coroutine(patrol(enemy)).named("enemy");
}

fn patrol(enemy: Enemy) -> co::State {
    co::State::new(async move {
        enemy.turn(css::LIGHT_GREEN)?;
        let sees_player = co::until(|world| enemy.distance(world) < SIGHT);
        if let co::Winner::First(walked) = co::race(enemy.walk_the_round(), sees_player).await {
            walked?;
            return Ok(patrol(enemy));
        }
        Ok(chase(enemy))
    })
}

fn chase(enemy: Enemy) -> co::State {
    co::State::new(async move {
        enemy.turn(css::ORANGE)?;
        loop {
            match co::with_world(|world| enemy.distance(world)) {
                ..REACH => return Ok(strike(enemy)),
                SIGHT.. => return Ok(search(enemy)),
                _ => {
                    let player = co::with_world(|world| position(world, enemy.player));
                    enemy
                        .step_towards(player.ok_or("the player is gone")?, 170.0)
                        .await?;
                }
            }
        }
    })
}

fn strike(enemy: Enemy) -> co::State {
    co::State::new(async move {
        enemy.turn(css::RED)?;
        co::over(
            0.6,
            EasingCurve::new(1.8, 1.0, EaseFunction::BounceOut),
            |size| {
                co::with_component(enemy.body, |at: &mut Transform| {
                    at.scale = Vec3::splat(size)
                })
            },
        )
        .await?;
        co::sleep(0.4).await;
        Ok(chase(enemy))
    })
}

fn search(enemy: Enemy) -> co::State {
    co::State::new(async move {
        enemy.turn(css::YELLOW)?;
        let sees_player = co::until(|world| enemy.distance(world) < SIGHT);
        Ok(match co::timeout(2.0, sees_player).await {
            Ok(()) => chase(enemy),
            Err(_) => patrol(enemy),
        })
    })
}

#[derive(Clone, Copy)]
struct Enemy {
    body: Entity,
    player: Entity,
}

impl Enemy {
    fn turn(self, colour: Srgba) -> Result {
        co::with_component(self.body, |sprite: &mut Sprite| {
            sprite.color = colour.into()
        })
    }

    fn distance(self, world: &World) -> f32 {
        let both = position(world, self.body).zip(position(world, self.player));
        both.map_or(f32::INFINITY, |(body, player)| body.distance(player))
    }

    async fn walk_the_round(self) -> Result {
        for post in POSTS {
            while !self.step_towards(post, 110.0).await? {}
            co::sleep(1.0).await;
        }
        Ok(())
    }

    /// Takes one frame, and tells whether the enemy has arrived.
    async fn step_towards(self, goal: Vec2, speed: f32) -> Result<bool> {
        let delta = co::next_frame().await;
        co::with_component(self.body, |at: &mut Transform| {
            at.translation = at.translation.move_towards(goal.extend(0.0), speed * delta);
            at.translation.truncate() == goal
        })
    }
}

fn position(world: &World, entity: Entity) -> Option<Vec2> {
    Some(world.get::<Transform>(entity)?.translation.truncate())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut time: ResMut<Time<Virtual>>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let x = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    let y = axis(KeyCode::ArrowDown, KeyCode::ArrowUp);
    player.translation += Vec3::new(x, y, 0.0).normalize_or_zero() * 320.0 * time.delta_secs();
    if keys.just_pressed(KeyCode::Space) {
        time.toggle();
    }
}

fn show_coroutines(coroutines: Res<Coroutines>, mut text: Single<&mut Text>) {
    text.0 = "Arrow keys move. Space pauses.".to_owned();
    for coroutine in coroutines.list() {
        text.0 += &format!("\n{coroutine}");
    }
}
