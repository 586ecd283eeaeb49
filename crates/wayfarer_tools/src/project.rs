//! `wayfarer tiled`: a Tiled project whose classes are those that a game's maps can use.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use serde_json::{Value, json};
use wayfarer_core::{
    Diagnostics, Id,
    internal::{Source, read_file},
};
use wayfarer_events::EventEngine;
use wayfarer_tiles::internal::{PROJECT_FILE, is_built_in_class};

use crate::{check::load_whole, files::at};

/// A new project, with Wayfarer's own classes. A member whose default is empty is unset.
const BUILT_IN: &str = include_str!("../templates/tiles/game.tiled-project");

/// The classes that an author can pick in Tiled: Wayfarer's own, and one for each behaviour.
#[derive(Clone, Debug)]
pub struct TiledProject {
    behaviours: BTreeMap<Id, Vec<Id>>,
}

/// Finds a game's behaviours, or gives its problems if it does not load. None of its scripts is run.
pub fn tiled_project(setup: impl Fn(&mut App) + Sync) -> Result<TiledProject, Diagnostics> {
    let (app, _) = load_whole(setup)?;
    let behaviours = app.world().resource::<EventEngine>().behaviours();
    let behaviours = behaviours.filter(|(name, _)| !is_built_in_class(name));
    Ok(TiledProject {
        behaviours: behaviours
            .map(|(name, params)| (name.clone(), params))
            .collect(),
    })
}

impl TiledProject {
    /// Writes `game.tiled-project` in the game's folder, and gives its path. One that exists
    /// gains the classes and members that it lacks, and keeps all that it has.
    pub fn write(&self, folder: &Path) -> io::Result<PathBuf> {
        let path = folder.join(PROJECT_FILE);
        self.update(&path).map_err(|error| at(&path, error))?;
        Ok(path)
    }

    fn update(&self, path: &Path) -> io::Result<()> {
        let mut wanted: Value = serde_json::from_str(BUILT_IN)?;
        let mut project = match read_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => wanted.clone(),
            bytes => {
                let source = Source::decode(PROJECT_FILE, &bytes?);
                serde_json::from_str(source.map_err(|it| io::Error::other(it.summary()))?.text())?
            }
        };
        let classes = self
            .behaviours
            .iter()
            .map(|(name, params)| class(name, params));
        let types = list(&mut project, "propertyTypes")?;
        for mut new in list(&mut wanted, "propertyTypes")?.drain(..).chain(classes) {
            match types.iter_mut().find(|old| same_name(old, &new)) {
                Some(old) if old["type"] == "class" && new["type"] == "class" => {
                    let members = list(old, "members")?;
                    let new = list(&mut new, "members")?;
                    new.retain(|new| !members.iter().any(|old| same_name(old, new)));
                    members.append(new);
                }
                Some(_) => {}
                None => {
                    let last = types.iter().filter_map(|it| it["id"].as_u64()).max();
                    new["id"] = last.unwrap_or(0).saturating_add(1).into();
                    types.push(new);
                }
            }
        }
        fs::write(path, format!("{project:#}\n"))
    }
}

fn class(name: &Id, params: &[Id]) -> Value {
    let member = |name: &Id| json!({"name": name.as_str(), "type": "string", "value": ""});
    json!({
        "name": name.as_str(),
        "type": "class",
        "useAs": ["property", "object", "tile"],
        "color": "#ffd08030",
        "drawFill": true,
        "members": params.iter().map(member).collect::<Vec<_>>(),
    })
}

fn same_name(a: &Value, b: &Value) -> bool {
    a["name"].as_str().map(Id::new) == b["name"].as_str().map(Id::new)
}

fn list<'a>(owner: &'a mut Value, key: &str) -> io::Result<&'a mut Vec<Value>> {
    let field = (owner.as_object_mut()).map(|it| it.entry(key).or_insert(json!([])));
    let fault = || io::Error::other(format!("expected a Tiled project, with a list of `{key}`"));
    field.and_then(Value::as_array_mut).ok_or_else(fault)
}
