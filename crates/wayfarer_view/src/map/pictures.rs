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
    /// Copies of images with one colour made clear, and with a tint.
    copies: HashMap<(AssetId<Image>, Option<[u8; 4]>, [u8; 3]), Handle<Image>>,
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

    /// The image in a file, without its pixels of the colour `clear`, and in the hue of `tint`.
    pub fn file(
        &mut self,
        path: &AssetPath<'static>,
        clear: Option<Colour>,
        tint: Colour,
    ) -> Found {
        let (handle, Colour([hue @ .., _])) = (self.load(path), tint);
        match self.find(&handle) {
            Found::Ready(handle, size) if clear.is_some() || hue != [255; 3] => Found::Ready(
                self.copy(&handle, clear.map(|it| it.0), hue)
                    .unwrap_or(handle),
                size,
            ),
            found => found,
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
            // A grey picture of 16 bits, which would stop the renderer.
            Some(image)
                if matches!(
                    image.texture_descriptor.format,
                    TextureFormat::R16Uint | TextureFormat::Rg16Uint
                ) =>
            {
                Found::Missing
            }
            Some(image) => Found::Ready(handle.clone(), image.size_f32()),
            None if self.server.load_state(handle).is_failed() => Found::Missing,
            None => Found::Loading,
        }
    }

    /// A sprite's own colour would multiply linear light, which makes dark tones darker than in Tiled.
    fn copy(
        &mut self,
        source: &Handle<Image>,
        clear: Option<[u8; 4]>,
        hue: [u8; 3],
    ) -> Option<Handle<Image>> {
        let key = (source.id(), clear, hue);
        if let Some(copy) = self.library.copies.get(&key) {
            return Some(copy.clone());
        }
        // If it cannot be converted, as `check` would have said, it stands for itself.
        self.library.copies.insert(key, source.clone());
        let mut copy = self
            .images
            .get(source)?
            .convert(TextureFormat::Rgba8UnormSrgb)?;
        copy.sampler = ImageSampler::nearest();
        for pixel in copy.data.as_mut()?.chunks_exact_mut(4) {
            if clear.is_some_and(|clear| pixel[..3] == clear[..3]) {
                pixel[3] = 0;
            }
            for (channel, factor) in pixel.iter_mut().zip(hue) {
                *channel = (u16::from(*channel) * u16::from(factor) / 255) as u8;
            }
        }
        let copy = self.images.add(copy);
        self.library.copies.insert(key, copy.clone());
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
            library.copies.retain(|(source, ..), _| *source != id);
            library.edition += 1;
        }
    }
}
