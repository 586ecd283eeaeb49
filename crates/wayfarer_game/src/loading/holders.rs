//! What the world's rooms and things declare for the scripts: variables, behaviours and braces.

use std::sync::Arc;

use bevy::prelude::default;
use wayfarer_core::{
    Id, Value,
    document::{Document, DocumentNode, Table},
    internal::DocumentNodeInternals,
};
use wayfarer_events::internal::{DeclaredVariables, Holder, Line};
use wayfarer_world::{WorldFile, internal::FILLED_FIELDS};

/// The rooms and things of a file that declare anything.
pub(super) fn of_world(document: &Document<WorldFile>) -> Vec<Holder> {
    let Some(file) = document.value() else {
        return Vec::new();
    };
    let table = |field| document.root().field(field);
    let mut holders = of_table(&file.rooms, table("rooms"), |it| {
        (&it.variables, &it.behaviours)
    });
    for room in &mut holders {
        room.room = Some(room.id.clone());
    }
    let things = [
        of_table(&file.items, table("items"), |it| {
            (&it.variables, &it.behaviours)
        }),
        of_table(&file.weapons, table("weapons"), |it| {
            (&it.variables, &it.behaviours)
        }),
        of_table(&file.characters, table("characters"), |it| {
            (&it.variables, &it.behaviours)
        }),
        of_table(&file.monsters, table("monsters"), |it| {
            (&it.variables, &it.behaviours)
        }),
    ];
    holders.extend(things.into_iter().flatten());
    holders
}

fn of_table<D>(
    table: &Table<Arc<D>>,
    node: DocumentNode<'_>,
    declared: fn(&D) -> (&Table<Value>, &Vec<String>),
) -> Vec<Holder> {
    let holder = |((id, def), node): (&(Id, Arc<D>), DocumentNode<'_>)| {
        let ((variables, behaviours), texts) = (declared(def), texts_with_braces(node));
        if variables.is_empty() && behaviours.is_empty() && texts.is_empty() {
            return None;
        }
        let lines = behaviours.iter().zip(node.field("behaviours").items());
        Some(Holder {
            id: id.clone(),
            variables: DeclaredVariables::new(variables.clone(), node.field("variables")),
            behaviours: lines
                .map(|(text, node)| Line::new(text, node.place()))
                .collect(),
            texts,
            ..default()
        })
    };
    table.iter().zip(node.items()).filter_map(holder).collect()
}

fn texts_with_braces(def: DocumentNode<'_>) -> Vec<Line> {
    let fields = def
        .entries()
        .filter(|(key, node)| node.has_brace() && FILLED_FIELDS.contains(&&**key));
    // Some fields have a text for each direction.
    let nodes = fields.flat_map(|(_, field)| field.entries().map(|it| it.1).chain([field]));
    (nodes.filter_map(|node| Some(Line::new(&node.read::<String>().ok()?, node.place())))).collect()
}
