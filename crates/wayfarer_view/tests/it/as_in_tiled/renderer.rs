use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    winit::WinitPlugin,
};
use image::RgbImage;
use wayfarer_core::{CurrentRoom, testing::TestAppExt};
use wayfarer_tiles::{Board, MapAppExt, TilesPlugin};
use wayfarer_view::*;

/// Draws whole maps without a window, at one pixel for each of theirs.
pub struct Renderer {
    app: App,
    folder: PathBuf,
}

impl Renderer {
    pub fn new(folder: &Path) -> Self {
        std::fs::create_dir_all(folder.join("sprites")).unwrap();
        (image::RgbaImage::new(4, 4).save(folder.join("sprites/player.png"))).unwrap();
        let bevy = window_plugins()
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .set(RenderPlugin {
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .set(AssetPlugin {
                file_path: folder.to_str().unwrap().into(),
                watch_for_changes_override: Some(false),
                ..default()
            });
        let mut app = App::new();
        // Animations stay on their first frame.
        app.add_plugins((bevy, TilesPlugin, MapViewPlugin, TiledBlendingPlugin))
            .set_frame_time(Duration::ZERO);
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            std::thread::yield_now();
        }
        app.finish();
        app.cleanup();
        let folder = folder.into();
        Self { app, folder }
    }

    pub fn draw(&mut self, file: &str) -> RgbImage {
        let app = &mut self.app;
        app.load_map(file, file.to_owned())
            .finish_loading()
            .unwrap();
        app.world_mut().resource_mut::<CurrentRoom>().enter(file);
        app.update();
        let map = app.world().resource::<Board>().map().unwrap().clone();
        let size = map.size * map.tile_size;
        let target = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().add_asset(target);
        let camera = (
            (Camera2d, MapCamera, Msaa::Off),
            Camera {
                clear_color: Color::BLACK.into(),
                ..default()
            },
            RenderTarget::Image(target.clone().into()),
            Transform::from_xyz(size.x as f32 / 2.0, size.y as f32 / -2.0, 0.0),
        );
        let camera = app.world_mut().spawn(camera).id();
        let server = app.world().resource::<AssetServer>().clone();
        let is_loading = |path| {
            server
                .get_path_id(path)
                .is_some_and(|id| server.load_state(id).is_loading())
        };
        let mut quiet_frames = 0;
        while quiet_frames < 20 {
            app.update();
            let is_busy = map.images.iter().any(|(path, _)| is_loading(path));
            quiet_frames = if is_busy { 0 } else { quiet_frames + 1 };
        }

        let (sender, receiver) = mpsc::channel();
        let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
        app.world_mut()
            .spawn(Screenshot::image(target))
            .observe(send);
        let shot = (0..10_000).find_map(|_| {
            app.update();
            receiver.try_recv().ok()
        });
        app.world_mut().despawn(camera);
        let picture = shot.unwrap().try_into_dynamic().unwrap().to_rgb8();
        picture
            .save(self.folder.join(format!("{file}.ours.png")))
            .unwrap();
        picture
    }
}
