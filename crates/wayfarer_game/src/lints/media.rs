//! `missing-media` and `unused-project`. It also hands `files` each picture and sound that exists.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use bevy::{
    asset::{AssetPath, io::ErasedAssetReader},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    tasks::{block_on, futures_lite::StreamExt},
};
use wayfarer_core::{Diagnostic, FilePlace, Id, document::DocumentNode, footprint::Effect};
use wayfarer_events::summary::{Mention, Role};
use wayfarer_tiles::{
    Medium,
    internal::{PROJECT_FILE, TilesetInternals, beside},
};

use super::{Report, Survey, files};
use crate::maps::mentions::OnMap;

struct Checker<'a, 'r> {
    game: &'a Survey<'a>,
    report: &'a mut Report<'r>,
    seen: HashSet<AssetPath<'static>>,
    /// The size that a tileset takes a picture to have.
    saved_sizes: HashMap<AssetPath<'static>, UVec2>,
    /// The names of the files in each folder, unless it cannot be listed.
    folders: HashMap<PathBuf, Option<HashSet<String>>>,
}

pub(super) fn check<'a>(game: &'a Survey<'a>, report: &'a mut Report<'_>) {
    let mut checker = Checker {
        game,
        report,
        seen: HashSet::new(),
        saved_sizes: HashMap::new(),
        folders: HashMap::new(),
    };
    // Actions first, since each file is reported once and they are what needs it.
    for is_action in [true, false] {
        let lines = game.script.lines().map(|(_, line)| line);
        let lines = lines.filter(|line| (line.role == Role::Action) == is_action);
        for (line, note) in
            lines.flat_map(|line| line.located_mentions().iter().map(move |it| (line, it)))
        {
            match note.mention.other() {
                Some(OnMap::Shows(medium, name)) => checker.named(*medium, name, || note.place()),
                Some(OnMap::DefaultSprite(id)) => {
                    checker.by_default(Medium::Sprite, id, || line.place_of_params(0..1));
                }
                _ => {}
            }
        }
    }
    for (medium, name, place) in game.own_media {
        checker.named(*medium, name, || place.clone());
    }
    checker.things();
    checker.maps();
    checker.inventory();
    checker.theme();
    checker.projects();
}

impl<'a> Checker<'a, '_> {
    fn things(&mut self) {
        let game = self.game;
        let items = (game.items().filter(|(_, def, _)| def.stack.is_none()))
            .map(|(id, def, node)| (Medium::Item, id, &def.sprite, def.tile, node));
        let characters = (game.entries("characters", |file| &file.characters))
            .map(|(id, def, node)| (Medium::Sprite, id, &def.sprite, def.tile, node));
        let monsters = (game.entries("monsters", |file| &file.monsters))
            .map(|(id, def, node)| (Medium::Sprite, id, &def.sprite, def.tile, node));
        for (medium, id, sprite, tile, node) in items.chain(characters).chain(monsters) {
            match (sprite, tile) {
                (Some(name), _) => {
                    self.named(medium, name, || DocumentNode::field(node, "sprite").place())
                }
                (None, Some(_)) => self.by_default(medium, id, || node.key_place()),
                (None, None) => {}
            }
        }
    }

    /// On a map, the inventory shows a picture of each thing in it.
    fn inventory(&mut self) {
        let game = self.game;
        if game.maps.iter().next().is_none() {
            return;
        }
        let moves = game.mentions().filter_map(|(mention, _)| match mention {
            Mention::Moves(id, to) => Some((id, to.as_ref())),
            _ => None,
        });
        let starts = (game.items()).filter_map(|(id, def, _)| {
            Some((
                def.stack.as_ref().unwrap_or(id),
                Some(def.location.as_ref()?),
            ))
        });
        let in_play: HashSet<_> = (moves.chain(starts))
            .filter(|(_, to)| to.is_none_or(|it| *it != "storage"))
            .map(|(id, _)| id)
            .collect();
        // Unlike a mention, an effect is never one of several that an expression may come to.
        let effects = game
            .script
            .lines()
            .flat_map(|(_, it)| it.footprint.effects());
        let given: HashSet<_> = effects
            .filter_map(|effect| match effect {
                Effect::Moves(item, to) if *to == "player".into() => item.id(),
                _ => None,
            })
            .collect();
        for (id, def, node) in game.items() {
            let is_takable = def.takable.unwrap_or(!def.scenery);
            let is_held = def.worn || def.location.as_ref().is_some_and(|it| *it == "player");
            let is_carried = is_held || given.contains(id) || (is_takable && in_play.contains(id));
            if is_carried && def.sprite.is_none() && def.stack.is_none() {
                self.by_default(Medium::Item, id, || node.key_place());
            }
        }
        for (id, def, node) in game.entries("monsters", |file| &file.monsters) {
            if def.takable {
                self.by_default(Medium::Item, id, || node.key_place());
            }
        }
    }

    fn theme(&mut self) {
        let (theme, node) = self.game.theme;
        for (field, name) in [("font", &theme.font), ("title_image", &theme.title_image)] {
            // It has an extension, so the medium makes no difference.
            let path = (name.as_ref()).map(|name| self.game.media.path(Medium::Item, name));
            let (is_picture, place) = (field != "font", || node.field(field).place());
            if let Some(path) = path.filter(|path| self.visit(path, is_picture, place)) {
                let message = format!("there is no file `{path}`");
                let warning =
                    Diagnostic::warning("missing-media", node.field(field).place(), message);
                let files = self.files_beside(&path).cloned().unwrap_or_default();
                (self.report).suggesting(warning, &file_name(path.path()), files);
            }
        }
    }

    fn maps(&mut self) {
        let game = self.game;
        // These are drawn as the world says, which has been looked at.
        let items = (game
            .items()
            .filter(|(_, it, _)| it.sprite.is_some() || it.stack.is_some()))
        .map(|(id, ..)| id);
        let characters = (game.entries("characters", |file| &file.characters))
            .filter_map(|(id, def, _)| def.sprite.as_ref().and(Some(id)));
        let monsters = (game.entries("monsters", |file| &file.monsters))
            .filter_map(|(id, def, _)| def.sprite.as_ref().and(Some(id)));
        let has_sprite: HashSet<_> = items.chain(characters).chain(monsters).collect();
        for (_, map) in game.maps.iter() {
            let saved = map.tilesets.iter().flat_map(|it| it.saved_sizes());
            self.saved_sizes.extend(saved.cloned());
            for (path, place) in &map.images {
                if self.visit(path, true, || place.clone()) {
                    let message = format!("there is no picture `{path}`");
                    let warning = Diagnostic::warning("missing-media", place.clone(), message);
                    let files = self.files_beside(path).cloned().unwrap_or_default();
                    self.report
                        .suggesting(warning, &file_name(path.path()), files);
                }
            }
            for object in &map.objects {
                let medium = match object.class.as_str() {
                    "character" | "monster" => Medium::Sprite,
                    "item" => Medium::Item,
                    _ => continue,
                };
                let is_tile = medium == Medium::Item && object.picture.is_some();
                match object.sprite.as_ref().zip(object.properties.find("sprite")) {
                    Some((name, it)) => self.named(medium, name, || it.place.clone()),
                    None if is_tile || has_sprite.contains(&object.name) => {}
                    None => self.by_default(medium, &object.name, || object.place.clone()),
                }
            }
        }
        if let Some(map) = game.start.and_then(|room| game.maps.get(room)) {
            let start = map.objects_of("start").next();
            let place = start.map_or(&map.place, |it| &it.place);
            self.by_default(Medium::Sprite, &Id::new("player"), || place.clone());
        }
    }

    /// A game without the usual folder is taken to be content with the view's stand-ins.
    fn by_default(&mut self, medium: Medium, id: &Id, place: impl Fn() -> FilePlace) {
        if self
            .files_beside(&self.game.media.path(medium, id))
            .is_some()
        {
            self.named(medium, id, place);
        }
    }

    fn named(&mut self, medium: Medium, name: &str, place: impl Fn() -> FilePlace) {
        let path = self.game.media.path(medium, name);
        let is_picture = !matches!(medium, Medium::Music | Medium::Sound);
        if name.is_empty() || !self.visit(&path, is_picture, &place) {
            return;
        }
        let noun = match medium {
            Medium::Sprite => "sprite",
            Medium::Emote => "emote",
            Medium::Animation => "animation",
            Medium::Music => "music",
            Medium::Sound => "sound",
            _ => "picture",
        };
        let message = format!("the {noun} `{name}` is missing: there is no file `{path}`");
        let mut warning = Diagnostic::warning("missing-media", place(), message);
        if self.report.may_search_for(&warning) {
            let meant = self.meant(medium, name, &path);
            (warning.help).extend(meant.map(|name| format!("did you mean `{name}`?")));
        }
        self.report.push(warning);
    }

    /// What to write for the file that `path` is most like, whatever its extension.
    fn meant(&mut self, medium: Medium, name: &str, path: &AssetPath<'_>) -> Option<String> {
        let stem = |file: &Path| Some(file.file_stem()?.to_str()?.to_owned());
        let files = self.files_beside(path)?.iter();
        let mut files: Vec<_> =
            (files.filter_map(|it| Some((stem(it.as_ref())?, it.clone())))).collect();
        files.sort();
        let stems = files.iter().map(|(stem, _)| stem);
        let near = self.report.nearest(&stem(path.path())?, stems)?;
        let usual = file_name(self.game.media.path(medium, near).path());
        let is_bare = Path::new(name).extension().is_none();
        let (_, file) = (files.iter().find(|(_, file)| is_bare && *file == usual))
            .or_else(|| files.iter().find(|(stem, _)| stem == near))?;
        let (written, file) = match is_bare {
            true if *file == usual => (PathBuf::from(name), near),
            true => (
                wayfarer_tiles::Media::default()
                    .path(medium, name)
                    .path()
                    .into(),
                file,
            ),
            false => (PathBuf::from(name.replace('\\', "/")), file),
        };
        Some(
            written
                .with_file_name(file)
                .to_string_lossy()
                .replace('\\', "/"),
        )
    }

    /// Looks at a file that has not been seen yet, and returns whether it is missing. Any other fault
    /// is reported here.
    fn visit(
        &mut self,
        path: &AssetPath<'static>,
        is_picture: bool,
        place: impl Fn() -> FilePlace,
    ) -> bool {
        if !self.seen.insert(path.clone()) {
            return false;
        }
        if self.is_missing(path) {
            return true;
        }
        self.report.extend(files::outside(self.game, path, &place));
        if is_picture && let Some(bytes) = files::read(self.game, path) {
            let saved_size = self.saved_sizes.get(path).copied();
            (self.report).extend(files::bad_picture(path, &bytes, saved_size, place));
        }
        false
    }

    /// Tiled takes a project of any name, and so would show defaults that the game does not have.
    fn projects(&mut self) {
        let game = self.game;
        let used = game.media.path(Medium::Item, PROJECT_FILE);
        let maps = game.maps.files.iter().map(|(path, _)| path.clone());
        for near in maps.flat_map(|map| [map, used.clone()]) {
            let names = self.files_beside(&near).into_iter().flatten();
            let names: BTreeSet<_> = names
                .filter(|it| it.ends_with(".tiled-project"))
                .cloned()
                .collect();
            for path in names.iter().map(|name| beside(&near, name)) {
                let has_members =
                    |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains("\"members\"");
                if path != used
                    && self.seen.insert(path.clone())
                    && files::read(game, &path).is_some_and(has_members)
                {
                    let (place, message) = (
                        FilePlace::of_file(&path.to_string()),
                        "the game does not read the classes of this project",
                    );
                    let warning = Diagnostic::warning("unused-project", place, message);
                    self.report
                        .push(warning.with_help(format!("save it as `{used}`")));
                }
            }
        }
    }

    fn is_missing(&mut self, path: &AssetPath<'static>) -> bool {
        let name = file_name(path.path());
        let is_listed = self.files_beside(path).is_some_and(|it| it.contains(&name));
        // Not every source can list its folders, and some ignore letter case.
        !is_listed
            && self
                .reader(path)
                .is_none_or(|it| block_on(it.read(path.path())).is_err())
    }

    fn reader(&self, path: &AssetPath<'_>) -> Option<&'a dyn ErasedAssetReader> {
        let server = self.game.world.resource::<AssetServer>();
        Some(server.get_source(path.source().clone()).ok()?.reader())
    }

    fn files_beside(&mut self, path: &AssetPath<'_>) -> Option<&HashSet<String>> {
        let (folder, reader) = (path.path().parent()?, self.reader(path)?);
        let list = || match folder.is_absolute() {
            // Bevy's reader panics on listing a folder that is outside its own.
            true => {
                let entries = fs::read_dir(folder).ok()?.flatten();
                Some(entries.map(|it| file_name(&it.path())).collect())
            }
            false => block_on(async {
                let entries = reader.read_directory(folder).await.ok()?;
                Some(entries.map(|it| file_name(&it)).collect().await)
            }),
        };
        self.folders
            .entry(folder.into())
            .or_insert_with(list)
            .as_ref()
    }
}

fn file_name(path: &Path) -> String {
    (path.file_name().unwrap_or_default().to_string_lossy()).into()
}
