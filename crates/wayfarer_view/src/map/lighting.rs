use bevy::{
    asset::embedded_asset,
    mesh::MeshVertexBufferLayoutRef,
    prelude::*,
    render::render_resource::{
        AsBindGroup, BlendComponent, BlendFactor, BlendOperation, BlendState,
        RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
};
use wayfarer_core::Id;
use wayfarer_tiles::{Board, Scenery};

use super::{camera::Lens, colour, depth, flip, tile_centre};
use crate::{Theme, ViewSystems, ui::visible_if};

/// How many lights may shine into the view at once. As in `lighting.wgsl`.
const MOST_LAMPS: usize = 32;
/// The [`Scenery::darkness`] that looks like [`Theme::night`].
const NIGHT: f32 = 0.7;
/// How long day would take to turn to full darkness, while the player stays in one room.
const DUSK_SECONDS: f32 = 2.0;

/// Darkens a map at night and in dark rooms, except around its lights.
#[derive(Debug, Default)]
pub struct LightingPlugin;

impl Plugin for LightingPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        embedded_asset!(app, "lighting.wgsl");
        app.add_plugins(Material2dPlugin::<Light>::default())
            .add_systems(Startup, spawn)
            .add_systems(
                Update,
                shine
                    .in_set(ViewSystems::Draw)
                    .run_if(resource_exists::<Board>),
            );
    }
}

#[derive(Asset, AsBindGroup, TypePath, Clone, Default, PartialEq)]
struct Light {
    #[uniform(0)]
    ambient: LinearRgba,
    #[uniform(0)]
    places: [Vec4; MOST_LAMPS],
    #[uniform(0)]
    colours: [Vec4; MOST_LAMPS],
    #[uniform(0)]
    count: u32,
}

impl Material2d for Light {
    fn fragment_shader() -> ShaderRef {
        "embedded://wayfarer_view/map/lighting.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let multiply = BlendComponent {
            src_factor: BlendFactor::Dst,
            dst_factor: BlendFactor::Zero,
            operation: BlendOperation::Add,
        };
        let targets = descriptor
            .fragment
            .iter_mut()
            .flat_map(|it| &mut it.targets);
        for target in targets.flatten() {
            target.blend = Some(BlendState {
                color: multiply,
                alpha: multiply,
            });
        }
        Ok(())
    }
}

/// The quad that lies over the view.
#[derive(Component, Default)]
struct Night {
    room: Option<Id>,
    darkness: f32,
}

fn spawn(
    mut meshes: ResMut<Assets<Mesh>>,
    mut lights: ResMut<Assets<Light>>,
    mut commands: Commands,
) {
    commands.spawn((
        Name::new("night"),
        Night::default(),
        Mesh2d(meshes.add(Rectangle::from_length(1.0))),
        MeshMaterial2d(lights.add(Light::default())),
        Visibility::Hidden,
    ));
}

fn shine(
    night: Single<(
        &mut Night,
        &mut Transform,
        &mut Visibility,
        &MeshMaterial2d<Light>,
    )>,
    (board, scenery): (Res<Board>, Res<Scenery>),
    lens: Res<Lens>,
    theme: Res<Theme>,
    time: Res<Time<Real>>,
    mut lights: ResMut<Assets<Light>>,
) {
    let (mut night, mut transform, mut visibility, material) = night.into_inner();
    visibility.set_if_neq(visible_if(board.map().is_some()));
    let Some(map) = board.map() else {
        return;
    };
    let most = if night.room.as_ref() == board.room() {
        time.delta_secs() / DUSK_SECONDS
    } else {
        night.room = board.room().cloned();
        1.0
    };
    night.darkness += (scenery.darkness - night.darkness).clamp(-most, most);

    // By day it shrinks and is not hidden, so that its shader is ready before a dark room is shown.
    let size = if night.darkness > 0.0 {
        lens.view.size() * 2.0
    } else {
        Vec2::splat(0.01)
    };
    let centre = flip(lens.view.center()).extend(depth::LIGHT);
    transform.set_if_neq(Transform::from_translation(centre).with_scale(size.extend(1.0)));

    let (from, to, part) = if night.darkness < NIGHT {
        (Color::WHITE, theme.night, night.darkness / NIGHT)
    } else {
        let part = (night.darkness - NIGHT) / (1.0 - NIGHT);
        (theme.night, theme.darkness, part)
    };
    let mut light = Light {
        ambient: from.to_srgba().mix(&to.to_srgba(), part).into(),
        ..default()
    };
    let in_view = scenery.lights.iter().filter_map(|lamp| {
        let centre = tile_centre(map, lamp.at.position(&board)?);
        // The rim of a pool is too faint to see by, so it starts half a tile farther out.
        let radius = (lamp.radius + 0.5) * map.tile_size.x as f32;
        let reaches = lamp.radius > 0.0 && lens.view.inflate(radius).contains(flip(centre));
        reaches.then(|| (centre.extend(radius).extend(0.0), colour(lamp.colour)))
    });
    for (index, (place, colour)) in in_view.take(MOST_LAMPS).enumerate() {
        (light.places[index], light.colours[index]) = (place, colour.to_linear().to_vec4());
        light.count += 1;
    }
    if let Some(mut drawn) = lights.get_mut(material)
        && *drawn != light
    {
        *drawn = light;
    }
}
