use bevy::prelude::*;
use wayfarer_tiles::{Colour, Stage};

use crate::{
    ViewSystems,
    ui::{Layer, cover},
};

/// The height of each cinema bar, in hundredths of the window's.
const BAR: f32 = 11.0;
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

/// Bevy blends light linearly, where a dark veil hides less than it would in a paint program.
fn as_seen(colour: Colour) -> Color {
    let colour = super::colour(colour);
    let power = 2.2.lerp(1.0, colour.luminance().sqrt());
    colour.with_alpha(1.0 - (1.0 - colour.alpha()).powf(power))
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
