//! Parses Tiled's files, and caches the tilesets and templates that maps share.

use std::{
    collections::BTreeMap,
    io,
    path::Path,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use bevy::{asset::AssetPath, platform::collections::HashMap};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Id, internal::Source};

use super::{
    Properties, Tileset,
    collision::Rules,
    files::{Wanted, beside},
    xml::{Xml, parse_xml},
};

/// The latest version of each tileset and template.
#[derive(Default)]
pub(super) struct TilesetCache(Mutex<HashMap<(AssetPath<'static>, &'static str), Arc<CacheEntry>>>);

struct CacheEntry {
    bytes: Vec<u8>,
    file: OnceLock<Result<Arc<XmlFile>, Diagnostic>>,
}

impl TilesetCache {
    /// Parses a file, or returns the cached result if its bytes have not changed.
    pub fn read(&self, wanted: &Wanted, bytes: Vec<u8>) -> Result<Arc<XmlFile>, Diagnostic> {
        if wanted.root == "map" {
            return XmlFile::read(wanted, &bytes);
        }
        let entry = {
            let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let key = (wanted.path.clone(), wanted.root);
            if entries.get(&key).is_none_or(|known| known.bytes != bytes) {
                let file = OnceLock::new();
                entries.insert(key.clone(), Arc::new(CacheEntry { bytes, file }));
            }
            entries[&key].clone()
        };
        let read = || XmlFile::read(wanted, &entry.bytes);
        entry.file.get_or_init(read).clone()
    }
}

/// A map, tileset or template that is well-formed.
pub(super) struct XmlFile {
    pub source: Arc<Source>,
    /// The text as `tiled` is to see it.
    pub simplified: Arc<[u8]>,
    pub problems: Diagnostics,
    pub images: Vec<(AssetPath<'static>, FilePlace)>,
    /// How many tiles each tileset in it has.
    pub tile_counts: Vec<(usize, FilePlace)>,
    /// The tilesets and templates that it names.
    pub named: Vec<Wanted>,
    /// What it holds, if it is a sound tileset.
    pub tileset: Option<(Arc<tiled::Tileset>, Arc<Tiles>)>,
}

impl XmlFile {
    fn read(Wanted { path, root, .. }: &Wanted, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        let source = Source::decode(&path.to_string(), bytes)?;
        let document = parse_xml(&source)?;
        let top = Xml::root(&source, &document);
        if top.name() != *root {
            let message = format!("expected a Tiled {root}, found `<{}>`", top.name());
            return Err(Diagnostic::error("bad-map", top.place(), message));
        }
        let mut file = Self {
            source: source.clone(),
            simplified: top.simplified().into_bytes().into(),
            problems: Diagnostics::default(),
            images: Vec::new(),
            tile_counts: Vec::new(),
            named: Vec::new(),
            tileset: None,
        };
        for element in top.descendants() {
            element.check(&mut file.problems);
            if let ("tileset", Some(count)) = (element.name(), element.number("tilecount")) {
                (file.tile_counts).push((count, element.place_of("tilecount")));
            }
            let (attribute, kind) = match element.name() {
                "image" => ("source", "image"),
                "tileset" if *root != "tileset" => ("source", "tileset"),
                "object" => ("template", "template"),
                _ => continue,
            };
            let Some(relative) = element.get(attribute) else {
                continue;
            };
            let (path, named_at) = (beside(path, relative), element.place_of(attribute));
            match kind {
                "image" => file.images.push((path, named_at)),
                "template" if *root != "map" => {
                    let message = format!("an object in a {root} cannot have a template");
                    return Err(Diagnostic::error("unsupported-map", named_at, message));
                }
                root => file.named.push(Wanted {
                    path,
                    root,
                    named_at,
                }),
            }
        }
        if *root == "tileset" && !file.problems.has_errors() {
            let text = |_: &Path| io::Result::Ok(io::Cursor::new(file.simplified.clone()));
            // A failure is met again, and reported, when a map is read.
            let read = tiled::Loader::with_reader(text).load_tsx_tileset(path.path());
            file.tileset = read.ok().map(|read| {
                let tiles = Tiles::read(&read, top, path);
                (Arc::new(read), Arc::new(tiles))
            });
        }
        Ok(Arc::new(file))
    }
}

/// The pictures and rules of one tileset.
pub(super) struct Tiles {
    pub pictures: Tileset,
    /// Those of the tiles that have any.
    pub rules: BTreeMap<u32, Rules>,
    /// The keys and surfaces that the rules name.
    pub labels: Vec<Id>,
    pub problems: Diagnostics,
}

impl Tiles {
    /// `file` is the one that `element` is in.
    pub fn read(read: &tiled::Tileset, element: Xml<'_>, file: &AssetPath<'_>) -> Self {
        let pictures = Tileset::new(read, file);
        let (mut rules, mut problems) = (BTreeMap::new(), Diagnostics::default());
        for element in element.all("tile") {
            let id = element.number("id").unwrap_or_default();
            let Some(tile) = read.get_tile(id) else {
                continue;
            };
            let mut own = Rules::read(&Properties::read(&tile.properties, element), &mut problems);
            for shape in tile.collision.iter().flat_map(|it| it.object_data()) {
                own.add_shape(shape, pictures.tile_size.as_vec2());
            }
            rules.insert(id, own);
            for frame in element.all("animation").flat_map(Xml::children) {
                let id = frame.number("tileid").unwrap_or_default();
                if pictures.picture(id).is_none() {
                    let message = format!("the tileset `{}` has no tile {id}", pictures.name);
                    let place = frame.place_of("tileid");
                    problems.push(Diagnostic::error("unknown-tile", place, message));
                }
            }
        }
        let mut labels: Vec<_> = rules.values().flat_map(Rules::labels).cloned().collect();
        labels.sort_unstable();
        labels.dedup();
        Self {
            pictures,
            rules,
            labels,
            problems,
        }
    }
}
