use bevy::{prelude::*, window::PrimaryWindow};
use wayfarer_tiles::{Board, Stage};

use super::{colour, flip, pixel_size, subjects, tile_centre};
use crate::{Theme, ViewSystems, ui::Sides};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Lens>().add_systems(
        Update,
        (look_through, subjects::find)
            .chain()
            .after(aim)
            .in_set(ViewSystems::Follow),
    );
}

/// Spawns a camera that follows the stage at a whole-number zoom, on whole pixels of the screen.
///
/// Leave it out to keep a `Camera2d` of your own.
#[derive(Debug, Default)]
pub struct ViewCameraPlugin;

impl Plugin for ViewCameraPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.add_systems(Startup, spawn)
            .add_systems(Update, aim.in_set(ViewSystems::Follow));
    }
}

/// Marks the camera that shows the map. It is needed only where there are several `Camera2d`.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct MapCamera;

#[derive(Component)]
struct Aimed;

fn spawn(mut commands: Commands) {
    // Smoothed edges would let a tile's neighbours in the tileset bleed in.
    commands.spawn((Name::new("camera"), Camera2d, Msaa::Off, MapCamera, Aimed));
}

fn aim(
    camera: Single<(&mut Camera, &mut Transform, &mut Projection), With<Aimed>>,
    window: Single<&Window, With<PrimaryWindow>>,
    shown: Option<(Res<Board>, Res<Stage>)>,
    theme: Res<Theme>,
    sides: Res<Sides>,
) {
    let (mut camera, mut transform, mut projection) = camera.into_inner();
    let map = shown.as_ref().and_then(|(board, _)| board.map());
    let background = map.and_then(|map| map.background);
    camera.clear_color = background.map_or(theme.background, colour).into();
    let (Some(map), Some((board, stage))) = (map, &shown) else {
        return;
    };

    let (screen, tile) = (window.physical_size().as_vec2(), map.tile_size.as_vec2());
    let fitting = (screen / tile).min_element() / theme.tiles_high.max(1.0);
    let zoom = fitting.floor().max(1.0);
    let scale = window.scale_factor() / zoom;
    if !matches!(&*projection, Projection::Orthographic(lens) if lens.scale == scale) {
        *projection = Projection::Orthographic(OrthographicProjection {
            scale,
            ..OrthographicProjection::default_2d()
        });
    }

    let middle = pixel_size(map) / 2.0;
    let (left, right) = sides.covered;
    let clear = screen * Vec2::new(1.0 - left - right, 1.0);
    let slack = (middle - clear / zoom / 2.0).max(Vec2::ZERO);
    let wanted = flip(tile_centre(map, stage.camera.position(board)));
    let centre = wanted.clamp(middle - slack, middle + slack) + stage.camera.tremor() * tile;
    let centre = centre + Vec2::X * (right - left) * screen.x / zoom / 2.0;
    // The middle of an odd number of pixels lies inside one.
    let centre = ((centre * zoom).round() + (screen / 2.0).fract()) / zoom;
    transform.set_if_neq(Transform::from_translation(flip(centre).extend(0.0)));
}

/// What the map's camera sees, whoever moves it.
#[derive(Resource)]
pub(crate) struct Lens {
    /// In the map's pixels.
    pub view: Rect,
    /// Where that is in the window, in logical pixels.
    viewport: Rect,
    /// The screen's pixels to one of the map's.
    pub zoom: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            view: Rect::default(),
            viewport: Rect::default(),
            zoom: 1.0,
        }
    }
}

impl Lens {
    /// The nearest point that falls between the screen's pixels.
    pub fn snap(&self, point: Vec2) -> Vec2 {
        (point * self.zoom).round() / self.zoom
    }

    /// The size of one of the map's pixels in the window.
    pub fn scale(&self) -> Vec2 {
        self.viewport.size() / self.view.size().max(Vec2::ONE)
    }

    /// The place in the window of one of the map's pixels.
    pub fn place_of(&self, pixel: Vec2) -> Vec2 {
        self.viewport.min + (pixel - self.view.min) * self.scale()
    }

    /// The map's pixel at a place in the window.
    pub fn pixel_at(&self, place: Vec2) -> Vec2 {
        self.view.min + (place - self.viewport.min) / self.viewport.size() * self.view.size()
    }
}

/// Works the view out afresh, since what Bevy computes for a camera is a frame old here.
fn look_through(
    cameras: Query<(Entity, &Camera, &Projection, Has<MapCamera>), With<Camera2d>>,
    transforms: TransformHelper,
    mut lens: ResMut<Lens>,
) {
    let active = cameras.iter().filter(|(_, camera, ..)| camera.is_active);
    if let Some((entity, camera, projection, _)) = active.max_by_key(|&(.., marked)| marked)
        && let Projection::Orthographic(mut projection) = projection.clone()
        && let Ok(transform) = transforms.compute_global_transform(entity)
        && let Some(viewport) = camera.logical_viewport_rect()
        && !viewport.is_empty()
    {
        use bevy::camera::CameraProjection;

        projection.update(viewport.width(), viewport.height());
        let corner = |corner: Vec2| flip(transform.transform_point(corner.extend(0.0)).xy());
        let view = Rect::from_corners(corner(projection.area.min), corner(projection.area.max));
        let pixels = viewport.height() * camera.target_scaling_factor().unwrap_or(1.0);
        let zoom = pixels / view.height();
        let is_whole = (zoom - zoom.round()).abs() < 0.01;
        *lens = Lens {
            view,
            viewport,
            zoom: if is_whole {
                zoom.round().max(1.0)
            } else {
                zoom
            },
        };
    }
}
