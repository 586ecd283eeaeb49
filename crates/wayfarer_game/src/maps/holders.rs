//! The objects of maps that hold behaviours.

use std::path::Path;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::default,
};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Id};
use wayfarer_events::internal::{Holder, Line};
use wayfarer_tiles::{
    TileMap,
    internal::{is_built_in_class, relative},
    map::{MapObject, Properties, Property},
};

/// What it takes to turn an object's properties into lines.
pub(crate) struct Behaviours<'a> {
    /// The names of each behaviour's parameters.
    pub params: HashMap<&'a Id, Vec<Id>>,
    /// The game's folder, from which a script names files.
    pub folder: &'a Path,
}

pub(crate) fn all<'a>(
    maps: impl Iterator<Item = (&'a Id, &'a TileMap)>,
    behaviours: &Behaviours<'_>,
    problems: &mut Diagnostics,
) -> Vec<Holder> {
    // In a game without behaviours the property is the game's own business, as it was in release 0.1.
    let maps = maps.filter(|_| !behaviours.params.is_empty());
    let (mut holders, mut seen) = (Vec::new(), HashSet::new());
    for (room, object) in maps.flat_map(|(room, map)| map.objects.iter().map(move |it| (room, it)))
    {
        let lines = lines(object, behaviours);
        if lines.is_empty() {
            continue;
        }
        let id: Id = match object.name.is_empty() {
            true => format!("{room}_{}", object.number).into(),
            false => object.name.clone(),
        };
        // Two holders with one name would share their variables, as a thing on several maps should.
        let is_someone = matches!(object.class.as_str(), "character" | "item" | "monster");
        if !is_someone && !seen.insert(id.clone()) {
            let message = format!("two objects with a behaviour have the name `{id}`");
            let problem = Diagnostic::error("repeated", object.place.clone(), message);
            problems.push(problem.with_help("give each a name of its own, or none"));
        }
        holders.push(Holder {
            id,
            room: Some(room.clone()),
            area: Some(object.area),
            behaviours: lines,
            ..default()
        });
    }
    holders
}

fn lines(object: &MapObject, behaviours: &Behaviours<'_>) -> Vec<Line> {
    let MapObject {
        class,
        properties,
        place,
        ..
    } = object;
    let by_class = (behaviours.params.contains_key(class) && !is_built_in_class(class))
        .then(|| line(class, properties, place, behaviours));
    let written = properties.numbered("behaviour");
    let written = written
        .filter(|it| !it.value.trim().is_empty())
        .map(|it| match &it.members {
            Some(members) => line(&Id::new(&it.value), members, &it.place, behaviours),
            None => Line::new(&it.value, it.place.clone()),
        });
    by_class.into_iter().chain(written).collect()
}

/// The line for a behaviour that is chosen as a class, whose members are its parameters.
fn line(name: &Id, members: &Properties, place: &FilePlace, behaviours: &Behaviours<'_>) -> Line {
    let params = behaviours.params.get(name).into_iter().flatten();
    let values = params.map(|param| match members.find(param) {
        Some(Property {
            file: Some(file), ..
        }) => relative(behaviours.folder, file.path()),
        member => member.map(|it| it.value.clone()).unwrap_or_default(),
    });
    let mut values: Vec<_> = values.map(|it| it.replace(',', "\\,")).collect();
    while values.pop_if(|it| it.is_empty()).is_some() {}
    Line::new(
        format!("{name} {}", values.join(",")).trim_end(),
        place.clone(),
    )
}
