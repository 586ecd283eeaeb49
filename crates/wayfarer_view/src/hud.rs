use bevy::prelude::*;
use wayfarer_game::{Corner, Gauge, Interface};
use wayfarer_tiles::Stage;

use crate::{
    Controls, Focus, ViewSystems,
    ui::{
        Canvas, Layer, Look, column, gauge,
        placing::{KeepClear, Place, Side},
    },
};

const TEXT_SIZE: f32 = 0.72;

/// Draws the `hud` of the game file's `interface` in the corners of a map. The text view has it in its
/// status line.
#[derive(Debug, Default)]
pub struct HudPlugin;

impl Plugin for HudPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.add_systems(
            Update,
            (
                read.pipe(keep).in_set(ViewSystems::Follow),
                draw.in_set(ViewSystems::Draw),
            ),
        );
    }
}

/// It is marked as changed only when it differs.
#[derive(Resource, Clone, Default, PartialEq)]
pub(crate) struct Hud(Vec<(Corner, Gauge)>);

impl Hud {
    /// Each item in words.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(_, gauge)| match gauge.bar {
            Some((value, full)) => format!("{} {}/{}", gauge.label, value.round(), full.round()),
            None => gauge.label.clone(),
        })
    }
}

fn read(world: &World) -> Hud {
    let items = world
        .get_resource::<Interface>()
        .into_iter()
        .flat_map(|it| it.hud(world));
    Hud(items
        .filter_map(|it| {
            it.inspect_err(|error| warn_once!("the HUD leaves an item out: {error}"))
                .ok()
        })
        .collect())
}

fn keep(In(read): In<Hud>, mut hud: ResMut<Hud>) {
    hud.set_if_neq(read);
}

fn draw(
    hud: Res<Hud>,
    controls: Res<Controls>,
    stage: Res<Stage>,
    look: Look,
    mut canvas: Canvas<Hud>,
) {
    let is_covered = controls.is_open(Focus::Text) || controls.is_open(Focus::Menu) || stage.cinema;
    let model = (!hud.0.is_empty() && !is_covered).then(|| hud.clone());
    canvas.show(&look, Layer::Hud, model, |root, hud| {
        for (corner, at_top, side) in [
            (Corner::TopLeft, true, Side::Left),
            (Corner::TopRight, true, Side::Right),
            (Corner::BottomLeft, false, Side::Left),
            (Corner::BottomRight, false, Side::Right),
        ] {
            let gauges: Vec<_> = hud
                .0
                .iter()
                .filter(|it| it.0 == corner)
                .map(|it| &it.1)
                .collect();
            if gauges.is_empty() {
                continue;
            }
            let has_bar = gauges.iter().any(|it| it.bar.is_some());
            let frame = Node {
                min_width: look.em(if has_bar { 6.5 } else { 0.0 }),
                max_width: percent(45),
                padding: look.pad(0.5, 0.3),
                row_gap: look.em(0.15),
                ..column()
            };
            root.spawn(Place { at_top, side }.screen(&look))
                .with_children(|screen| {
                    screen
                        .spawn((look.panel(frame), KeepClear))
                        .with_children(|panel| {
                            gauges
                                .iter()
                                .for_each(|it| gauge::draw(panel, &look, it, TEXT_SIZE));
                        });
                });
        }
    });
}
