//! Blends a map's colours in sRGB, as Tiled does.
//!
//! Bevy can do that for sprites, but its interface always writes linear light to the same texture.
//! So the texture is decoded before the interface is drawn, and encoded again after.

use bevy::{
    asset::embedded_asset,
    camera::{CompositingSpace, Hdr},
    core_pipeline::{
        Core2d, Core2dSystems,
        fullscreen_material::{FullscreenMaterial, FullscreenMaterialPlugin},
        tonemapping::tonemapping,
        upscaling::upscaling,
    },
    ecs::{
        schedule::{ScheduleConfigs, ScheduleLabel},
        system::BoxedSystem,
    },
    prelude::*,
    render::{extract_component::ExtractComponent, render_resource::ShaderType},
    shader::ShaderRef,
    ui_render::ui_pass,
};

use super::camera::MapCamera;

/// Makes the [`MapCamera`] blend what is partly transparent as Tiled does. Without it, Bevy blends
/// linear light, and a shadow looks paler.
///
/// It is not in [`WayfarerViewPlugins`](crate::WayfarerViewPlugins), since a 2D shader of the
/// game's own must then encode its colour under `#ifdef SRGB_OUTPUT`, as Bevy's do.
#[derive(Debug, Default)]
pub struct TiledBlendingPlugin;

impl Plugin for TiledBlendingPlugin {
    fn build(&self, app: &mut App) {
        embedded_asset!(app, "blending.wgsl");
        app.add_plugins((
            FullscreenMaterialPlugin::<Conversion<false>>::default(),
            FullscreenMaterialPlugin::<Conversion<true>>::default(),
        ))
        .add_systems(PostUpdate, equip);
    }
}

fn equip(cameras: Query<Entity, Added<MapCamera>>, mut commands: Commands) {
    for camera in &cameras {
        let conversions = (Conversion::<false>::new(), Conversion::<true>::new());
        // Eight bits of linear light would show bands in dark colours.
        (commands.entity(camera)).try_insert((CompositingSpace::Srgb, Hdr, conversions));
    }
}

#[derive(Component, ExtractComponent, ShaderType, Clone, Copy, Default)]
struct Conversion<const ENCODES: bool> {
    /// All ones or all zeros. WebGL takes no smaller uniform.
    encodes: Vec4,
}

impl<const ENCODES: bool> Conversion<ENCODES> {
    fn new() -> Self {
        let encodes = Vec4::splat(ENCODES.into());
        Self { encodes }
    }
}

impl<const ENCODES: bool> FullscreenMaterial for Conversion<ENCODES> {
    fn fragment_shader() -> ShaderRef {
        "embedded://wayfarer_view/map/blending.wgsl".into()
    }

    fn schedule() -> impl ScheduleLabel + Clone {
        Core2d
    }

    fn schedule_configs(system: ScheduleConfigs<BoxedSystem>) -> ScheduleConfigs<BoxedSystem> {
        match ENCODES {
            false => (system.in_set(Core2dSystems::PostProcess)).before(tonemapping),
            true => system.after(ui_pass).before(upscaling),
        }
    }
}
