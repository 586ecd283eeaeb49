//! Takes out of rustdoc's JSON what may change without breaking a user's code.

use rustdoc_types::{Crate, Id, ItemEnum};
use serde_json::{Value, json};

/// The auto traits that are part of the API. The others follow from any private field.
const AUTO_TRAITS: [&str; 3] = ["Send", "Sync", "Unpin"];

pub fn normalise(mut json: Value, krate: &Crate) -> Value {
    for (id, item) in &krate.index {
        let key = id.0.to_string();
        match &item.inner {
            ItemEnum::Impl(it) if let Some(name) = it.trait_.as_ref().map(|it| &*it.path) => {
                if it.is_negative || (it.is_synthetic && !AUTO_TRAITS.contains(&name)) {
                    json["index"].as_object_mut().unwrap().remove(&key);
                    continue;
                }
                // The trait fixes its methods, whichever of them an impl writes out.
                let is_type =
                    |id: &&Id| matches!(krate.index[id].inner, ItemEnum::AssocType { .. });
                let types: Vec<_> = it.items.iter().filter(is_type).collect();
                json["index"][key]["inner"]["impl"]["items"] = json!(types);
            }
            ItemEnum::Struct(_) => {
                hide_private_tuple(&mut json["index"][key]["inner"]["struct"]["kind"])
            }
            _ => {}
        }
    }
    shorten_paths(&mut json["index"], krate);
    json
}

/// A tuple struct with no public field looks to its users like any other opaque struct.
fn hide_private_tuple(kind: &mut Value) {
    let fields = kind["tuple"].as_array();
    if fields.is_some_and(|fields| fields.iter().all(Value::is_null)) {
        *kind = json!({"plain": {"fields": [], "has_stripped_fields": true}});
    }
}

/// Makes each mention of a type or trait read `its_crate::Name`, whatever module it is in.
fn shorten_paths(json: &mut Value, krate: &Crate) {
    if let (Some(written), Some(id)) = (json["path"].as_str(), json["id"].as_u64()) {
        let own_crate = krate.paths[&krate.root].path[0].as_str();
        let (home, name) = match krate.paths.get(&Id(id as u32)) {
            Some(known) => (known.path[0].as_str(), known.path.last().unwrap().as_str()),
            None => (own_crate, written.rsplit("::").next().unwrap()),
        };
        json["path"] = match (home, name) {
            // Which of the two a signature names depends only on what its module imports.
            ("bevy_ecs", "Result") => "core::Result".into(),
            _ => format!("{home}::{name}").into(),
        };
        // With an id that names nothing, `public_api` prints the path as it is.
        json["id"] = u32::MAX.into();
    }
    match json {
        Value::Array(values) => values.iter_mut().for_each(|it| shorten_paths(it, krate)),
        Value::Object(fields) => fields.values_mut().for_each(|it| shorten_paths(it, krate)),
        _ => {}
    }
}
