//! The game file, the world file, and the maps with all that they need.

use std::path::{Path, PathBuf, absolute};

use wayfarer_core::Id;
use wayfarer_tiles::internal::tidy;

use super::Translator;
use crate::import::{
    output::{Content, Files},
    script::{Ron, quoted},
    source::Mod,
};

impl Translator<'_> {
    pub(super) fn game_file<'a>(
        &self,
        start: &Id,
        listed: impl Iterator<Item = &'a String>,
    ) -> Ron {
        let folder = full(&self.the_mod.folder);
        // Saves belong to a title, and a folder that is only called `mod` says little.
        let mut names = folder.iter().rev().map(|it| it.to_string_lossy());
        let title = names.find(|it| it != "mod").unwrap_or_default();
        let mut ron = Ron::default();
        ron.comment(
            "Made by `wayfarer import tuxemon`. Another import with --force replaces these files.",
        );
        ron.block("(", ")", |ron| {
            ron.line(&format!("title: {},", quoted(&title)));
            ron.line(&format!("start: {},", quoted(start)));
            if let Some(main) = self.the_mod.languages.first() {
                ron.line(&format!("language: {},", quoted(&main.id)));
            }
            ron.block("files: [", "],", |ron| {
                listed.for_each(|name| ron.line(&format!("{},", quoted(name))))
            });
            let mut allowed = self.lessons.allowed.clone();
            allowed.extend(self.media.lacks_any().then(|| "missing-media".into()));
            if !allowed.is_empty() {
                ron.block("allow: [", "],", |ron| {
                    allowed
                        .iter()
                        .for_each(|it| ron.line(&format!("{},", quoted(it))))
                });
            }
            self.externals.write(ron);
        });
        ron
    }

    pub(super) fn world_file(&self) -> Ron {
        let layout = Layout::of(self.the_mod);
        let name = |key: &str| {
            let text = self.reference(key).map(|it| quoted(&it));
            text.map(|text| format!("name: {text}, "))
                .unwrap_or_default()
        };
        let mut ron = Ron::default();
        ron.block("(", ")", |ron| {
            ron.line("nighttime: None,");
            ron.block("rooms: {", "},", |ron| {
                for map in &self.the_mod.maps {
                    let (id, path) = (quoted(&map.id), quoted(&layout.path(&map.path)));
                    let name = name(map.slug());
                    ron.origin = map.place.clone();
                    ron.line(&format!(
                        "{id}: ({name}map: {path}, map_events: false, value: 0),"
                    ));
                }
                ron.origin = Default::default();
            });
            ron.block("items: {", "},", |ron| {
                for (item, id) in &self.items {
                    ron.line(&format!("{}: ({}count: 1),", quoted(id), name(item)));
                }
            });
        });
        ron
    }
}

pub(super) fn of_maps(the_mod: &Mod) -> Files {
    let (layout, mut files) = (Layout::of(the_mod), Files::new());
    for map in &the_mod.maps {
        let copies = map.needs.iter().chain([&map.path]);
        files.extend(copies.map(|path| (layout.path(path), Content::Copied(path.clone()))));
        for (path, text) in &map.mended {
            files.insert(
                layout.path(path),
                Content::Mended(path.clone(), text.clone()),
            );
        }
    }
    files
}

/// Keeps the maps' relative paths true, even those that lead into another mod.
struct Layout {
    /// The nearest folder that holds all the files.
    base: PathBuf,
    prefix: &'static str,
}

impl Layout {
    fn of(the_mod: &Mod) -> Self {
        let (mut base, mut prefix) = (full(&the_mod.folder), "");
        for path in the_mod
            .maps
            .iter()
            .flat_map(|map| &map.needs)
            .map(|it| full(it))
        {
            while !path.starts_with(&base) && base.pop() {
                prefix = "mods/";
            }
        }
        Self { base, prefix }
    }

    /// Where the game has its copy of a file.
    fn path(&self, file: &Path) -> String {
        let file = full(file);
        let inside = file
            .strip_prefix(&self.base)
            .unwrap_or(Path::new(file.file_name().unwrap_or_default()));
        format!(
            "{}{}",
            self.prefix,
            inside.to_string_lossy().replace('\\', "/")
        )
    }
}

fn full(path: &Path) -> PathBuf {
    tidy(&absolute(path).unwrap_or_else(|_| path.into()))
}
