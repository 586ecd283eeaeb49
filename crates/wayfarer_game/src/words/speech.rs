//! Dialogue with a portrait.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{
    internal::{Speaking, Speech},
    params::Resolver,
    prelude::*,
};
use wayfarer_tiles::Medium;
use wayfarer_world::{Thing, rules};

use crate::maps::mentions::OnMap;

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Speaking<Speak>>("speak");
}

/// As `dialog_as`, with a portrait.
#[derive(Params)]
#[param(footprint)]
struct Speak {
    /// `ada` shows `portraits/ada.png`, and `ada:cross` shows `portraits/ada_cross.png`. A thing of the
    /// world speaks under its own name, and anyone else under the name as it is written.
    who: Speaker,
    text: ScriptText,
}

struct Speaker {
    name: String,
    portrait: String,
}

impl Param for Speaker {
    fn kind() -> String {
        "speaker".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let parts: Vec<_> = text.split(':').map(str::trim).collect();
        if parts.len() > 2 || parts.contains(&"") {
            return Err(resolver.error(format!(
                "expected a speaker such as `ada` or `ada:cross`, found `{text}`"
            )));
        }
        let portrait = parts.join("_").to_lowercase().replace([' ', '.'], "_");
        OnMap::Shows(Medium::Portrait, portrait.clone()).note(resolver);
        Ok(Self {
            name: parts[0].into(),
            portrait,
        })
    }
}

impl DeclareFootprint for Speak {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Dialogue)
    }
}

impl Speech for Speak {
    fn text(&self) -> &ScriptText {
        &self.text
    }

    fn speaker(&self, world: &World) -> Option<String> {
        let thing = rules::thing(world, &*self.who.name).and_then(|it| world.get::<Thing>(it));
        Some(thing.map_or(&*self.who.name, Thing::name).into())
    }

    fn portrait(&self) -> Option<String> {
        Some(self.who.portrait.clone())
    }
}
