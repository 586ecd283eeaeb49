use bevy::prelude::*;
use wayfarer_tiles::{Colour, Stage};

use crate::{
    ViewSystems,
    ui::{Layer, cover},
};

/// The height of each cinema bar, in hundredths of the window's.
const BAR: f32 = 9.0;
const BAR_SECONDS: f32 = 0.35;

/// Draws the stage's tint, fade and cinema bars.
#[derive(Debug, Default)]
pub struct ScreenEffectsPlugin;

impl Plugin for ScreenEffectsPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.add_systems(Startup, spawn).add_systems(
            Update,
            (paint, slide_bars)
                .in_set(ViewSystems::Draw)
                .run_if(resource_exists::<Stage>),
        );
    }
}

#[derive(Component)]
enum Veil {
    Tint,
    Fade,
}

/// How far it has slid in, from 0 to 1.
#[derive(Component)]
struct Bar(f32);

fn spawn(mut commands: Commands) {
    let bar = || (Bar(0.0), Node::DEFAULT, BackgroundColor(Color::BLACK));
    commands.spawn((
        Name::new("screen effects"),
        Node {
            justify_content: JustifyContent::SpaceBetween,
            ..cover()
        },
        GlobalZIndex(Layer::Fade as i32),
        children![(Veil::Tint, cover()), bar(), bar(), (Veil::Fade, cover())],
    ));
}

fn paint(stage: Res<Stage>, mut veils: Query<(&Veil, &mut BackgroundColor)>) {
    for (veil, mut background) in &mut veils {
        background.set_if_neq(BackgroundColor(as_seen(match veil {
            Veil::Tint => stage.tint.colour(),
            Veil::Fade => stage.fade.colour(),
        })));
    }
}

/// Bevy blends linear light, where a veil looks far paler or more garish than in a paint program.
/// This is the veil that has the paint program's effect on a dark and a light grey.
fn as_seen(colour: Colour) -> Color {
    let veil = super::colour(colour).to_srgba();
    if veil.alpha == 0.0 {
        return Color::NONE;
    }
    let linear = |colour| LinearRgba::from(colour).to_vec3();
    let [(dark, veiled_dark), (light, veiled_light)] = [0.25, 0.75]
        .map(Srgba::gray)
        .map(|grey| (linear(grey), linear(grey.mix(&veil, veil.alpha))));
    let kept = (veiled_light - veiled_dark).element_sum() / (light - dark).element_sum();
    let alpha = (1.0 - kept).clamp(0.001, 1.0);
    let added = (veiled_dark - dark * (1.0 - alpha)).max(Vec3::ZERO);
    LinearRgba::from_vec3(added / alpha)
        .with_alpha(alpha)
        .into()
}

fn slide_bars(stage: Res<Stage>, time: Res<Time<Real>>, mut bars: Query<(&mut Bar, &mut Node)>) {
    let step = time.delta_secs() / BAR_SECONDS * if stage.cinema { 1.0 } else { -1.0 };
    for (mut bar, mut node) in &mut bars {
        let slid = (bar.0 + step).clamp(0.0, 1.0);
        if slid != bar.0 {
            bar.0 = slid;
            node.height = percent(BAR * EaseFunction::SmoothStep.sample_clamped(slid));
        }
    }
}
