//! A sprite spins, slides, bobs on a local clock and despawns, all in one `async fn`.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_wayfarer::prelude::*;

const LEFT: Vec3 = Vec3::new(-300.0, 0.0, 0.0);
const RIGHT: Vec3 = Vec3::new(300.0, 0.0, 0.0);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, CoroutinePlugin))
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.start_coroutine(send_in_performers());
}

async fn send_in_performers() {
    let clock = co::Clock::start();
    for number in 1_u16.. {
        let colour = Color::hsl(f32::from(number % 6) * 60.0, 0.7, 0.6);
        co::with_world(|world| {
            let mut sprite = world.spawn((
                Sprite::from_color(colour, Vec2::splat(80.0)),
                Transform::from_translation(LEFT),
            ));
            sprite.start_coroutine(perform(sprite.id()));
        });
        clock.until(f32::from(number) * 2.5).await;
    }
}

async fn perform(sprite: Entity) -> Result {
    let spin = EasingCurve::new(0.0, TAU, EaseFunction::CubicInOut);
    co::over(1.5, spin, |angle| {
        place(sprite, |at| at.rotation = Quat::from_rotation_z(angle))
    })
    .await?;

    let slide = EasingCurve::new(LEFT, RIGHT, EaseFunction::QuadraticInOut);
    co::over(2.0, slide, |point| {
        place(sprite, |at| at.translation = point)
    })
    .await?;

    let clock = co::Clock::start();
    while clock.elapsed_secs() < 2.0 {
        let height = 60.0 * (TAU * clock.elapsed_secs()).sin();
        place(sprite, |at| at.translation.y = height)?;
        co::next_frame().await;
    }

    co::with_world(|world| world.despawn(sprite));
    Ok(())
}

fn place(sprite: Entity, change: impl FnOnce(&mut Transform)) -> Result {
    co::with_component(sprite, change)
}
