//! Loads the map's images, and keeps them so that coming back to a room shows no gap.

use bevy::{
    asset::AssetPath,
    ecs::system::SystemParam,
    image::{ImageLoaderSettings, ImageSampler},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::TextureFormat,
};
use wayfarer_tiles::{Colour, Media, Medium};

#[derive(Resource, Default)]
pub(super) struct Library {
    files: HashMap<AssetPath<'static>, Handle<Image>>,
    names: HashMap<Medium, HashMap<String, Handle<Image>>>,
    /// Copies of images with one colour made clear.
    keyed: HashMap<(AssetId<Image>, [u8; 4]), Handle<Image>>,
    /// Goes up when one of the files has been read again.
    pub edition: u32,
}

/// An image that the map asks for.
pub(super) enum Found {
    Loading,
    Missing,
    /// With its size in pixels.
    Ready(Handle<Image>, Vec2),
}

#[derive(SystemParam)]
pub(super) struct Pictures<'w> {
    pub library: ResMut<'w, Library>,
    media: Res<'w, Media>,
    server: Res<'w, AssetServer>,
    images: ResMut<'w, Assets<Image>>,
}

impl Pictures<'_> {
    /// The image that a script or map means by `name`.
    pub fn named(&mut self, medium: Medium, name: &str) -> Found {
        if let Some(handle) = self.library.names.get(&medium).and_then(|it| it.get(name)) {
            return self.find(handle);
        }
        let handle = self.load(&self.media.path(medium, name));
        let names = self.library.names.entry(medium).or_default();
        names.insert(name.into(), handle.clone());
        self.find(&handle)
    }

    /// The image in a file, without its pixels of the colour `clear`.
    pub fn file(&mut self, path: &AssetPath<'static>, clear: Option<Colour>) -> Found {
        let handle = self.load(path);
        match (self.find(&handle), clear) {
            (Found::Ready(handle, size), Some(clear)) => {
                Found::Ready(self.keyed(&handle, clear).unwrap_or(handle), size)
            }
            (found, _) => found,
        }
    }

    /// The opacity of one pixel. An image that cannot be read counts as solid.
    pub fn alpha(&self, image: &Handle<Image>, pixel: UVec2) -> f32 {
        let colour = (self.images.get(image)).and_then(|it| it.get_color_at(pixel.x, pixel.y).ok());
        colour.map_or(1.0, |colour| colour.alpha())
    }

    fn load(&mut self, path: &AssetPath<'static>) -> Handle<Image> {
        if let Some(handle) = self.library.files.get(path) {
            return handle.clone();
        }
        let handle = load_crisp(&self.server, path);
        self.library.files.insert(path.clone(), handle.clone());
        handle
    }

    fn find(&self, handle: &Handle<Image>) -> Found {
        // For a path that it refuses outright, the server gives the default handle.
        if *handle == Handle::default() {
            return Found::Missing;
        }
        match self.images.get(handle) {
            Some(image) => Found::Ready(handle.clone(), image.size_f32()),
            None if self.server.load_state(handle).is_failed() => Found::Missing,
            None => Found::Loading,
        }
    }

    fn keyed(&mut self, source: &Handle<Image>, Colour(clear): Colour) -> Option<Handle<Image>> {
        if let Some(copy) = self.library.keyed.get(&(source.id(), clear)) {
            return Some(copy.clone());
        }
        let mut copy = self
            .images
            .get(source)?
            .convert(TextureFormat::Rgba8UnormSrgb)?;
        copy.sampler = ImageSampler::nearest();
        for pixel in copy.data.as_mut()?.chunks_exact_mut(4) {
            if pixel[..3] == clear[..3] {
                pixel[3] = 0;
            }
        }
        let copy = self.images.add(copy);
        self.library
            .keyed
            .insert((source.id(), clear), copy.clone());
        Some(copy)
    }
}

/// Loads pixel art without smoothing, whatever the game's default.
pub(crate) fn load_crisp(server: &AssetServer, path: &AssetPath<'static>) -> Handle<Image> {
    let crisp = |settings: &mut ImageLoaderSettings| settings.sampler = ImageSampler::nearest();
    server.load_builder().with_settings(crisp).load(path)
}

pub(super) fn refresh(
    mut changes: MessageReader<AssetEvent<Image>>,
    media: Res<Media>,
    mut library: ResMut<Library>,
) {
    if media.is_changed() {
        library.names.clear();
    }
    for change in changes.read() {
        if let AssetEvent::Modified { id } = *change
            && library.files.values().any(|file| file.id() == id)
        {
            library.keyed.retain(|(source, _), _| *source != id);
            library.edition += 1;
        }
    }
}
