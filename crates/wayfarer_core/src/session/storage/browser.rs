//! Storage in a browser's `localStorage`, which replaces a value whole or not at all.

use std::{
    io,
    sync::Arc,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;
use web_sys::{Storage, js_sys, wasm_bindgen::JsValue};

use super::{OwnStorage, SaveStorage};

pub fn of(world: &World, title: &str) -> Arc<dyn SaveStorage> {
    if let Some(own) = world.get_resource::<OwnStorage>() {
        return own.0.clone();
    }
    // The title comes first, since a host such as itch.io gives each upload a new path.
    let page = || web_sys::window()?.location().pathname().ok();
    let game = (title.is_empty().then(page).flatten()).unwrap_or_else(|| title.into());
    // In quotes, so that no game's prefix is the start of another's.
    let prefix = format!("wayfarer/{}/", serde_json::Value::from(game));
    Arc::new(Browser { prefix })
}

/// A value is the time of writing in milliseconds, a line break, and the text.
struct Browser {
    prefix: String,
}

impl Browser {
    fn get(&self, name: &str) -> io::Result<(SystemTime, String)> {
        let value = storage()?.get_item(&self.key(name)).map_err(explain)?;
        let value = value.ok_or(io::ErrorKind::NotFound)?;
        let parts = value.split_once('\n');
        let (millis, text) = parts
            .and_then(|(millis, text)| Some((millis.parse().ok()?, text)))
            .ok_or_else(|| io::Error::other("the browser's copy is damaged"))?;
        let written = SystemTime::UNIX_EPOCH + Duration::from_millis(millis);
        Ok((written, text.into()))
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

impl SaveStorage for Browser {
    fn list(&self) -> io::Result<Vec<(String, SystemTime)>> {
        let storage = storage()?;
        let describe = |index| {
            let key = storage.key(index).ok()??;
            let name = key.strip_prefix(&self.prefix)?;
            Some((name.into(), self.get(name).ok()?.0))
        };
        let count = storage.length().map_err(explain)?;
        Ok((0..count).filter_map(describe).collect())
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        Ok(self.get(name)?.1.into())
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let value = format!("{}\n{text}", js_sys::Date::now() as u64);
        (storage()?.set_item(&self.key(name), &value)).map_err(explain)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.get(name)?;
        storage()?.remove_item(&self.key(name)).map_err(explain)
    }
}

fn storage() -> io::Result<Storage> {
    let storage = web_sys::window().and_then(|it| it.local_storage().ok()?);
    storage.ok_or_else(refused)
}

fn explain(error: JsValue) -> io::Error {
    let name = js_sys::Reflect::get(&error, &"name".into());
    match name.is_ok_and(|name| name == "QuotaExceededError") {
        true => io::Error::new(io::ErrorKind::StorageFull, "the browser's storage is full"),
        false => refused(),
    }
}

fn refused() -> io::Error {
    let reason = "the browser does not let this page store anything";
    io::Error::new(io::ErrorKind::PermissionDenied, reason)
}
