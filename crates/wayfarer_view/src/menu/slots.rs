//! The pages that save and load.

use std::{
    io,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use bevy::prelude::*;
use wayfarer_core::Intent;

use super::{Act, IS_WEB, Menus, Page, sheet::Sheet};
use crate::ui::{Look, list::Row};

/// How many slots the menu offers. A typed `save NAME` makes others.
const NUMBERED: u32 = 5;

struct Saved {
    name: String,
    room: String,
    age: Duration,
    is_finished: bool,
}

/// Newest first.
fn list(world: &World) -> io::Result<Vec<Saved>> {
    let room_name = |room| crate::facts::room_name(world, &room);
    let saved = |slot: wayfarer_game::SaveSlot| Saved {
        name: slot.name,
        room: slot.room.map(room_name).unwrap_or_default(),
        age: age(slot.saved_at),
        is_finished: slot.is_finished,
    };
    let slots = wayfarer_game::SaveSlots::of(world).list()?;
    Ok(slots.into_iter().map(saved).collect())
}

pub(super) fn can_load(world: &World) -> bool {
    IS_WEB || list(world).is_ok_and(|saves| !saves.is_empty())
}

/// A browser has no `SystemTime::now`.
fn age(saved_at: SystemTime) -> Duration {
    let now = web_time::UNIX_EPOCH.elapsed().unwrap_or_default();
    ((UNIX_EPOCH + now).duration_since(saved_at)).unwrap_or_default()
}

/// The newest save in which the game is still going on.
pub(super) fn to_continue(world: &World) -> Option<String> {
    Some(
        list(world)
            .ok()?
            .into_iter()
            .find(|it| !it.is_finished)?
            .name,
    )
}

pub(super) fn save(world: &World, look: &Look) -> Sheet {
    let (mut sheet, saves) = begin(world, look, "view.menu.save");
    for name in (1..=NUMBERED).map(|number| number.to_string()) {
        let save = Act::Session(Intent::Save(name.clone()));
        match saves.iter().find(|saved| saved.name == name) {
            None => sheet.offer(
                Row::new(label(look, &name), look.word("view.slot.empty")),
                save,
            ),
            Some(saved) => {
                let row = row(look, saved);
                let sure = Page::Sure {
                    action: "view.slot.replace",
                    loss: Some(format!("{}\n{}", row.label, row.detail)),
                    act: Box::new(save),
                };
                sheet.offer(row, Act::Open(sure));
            }
        }
    }
    #[cfg(target_family = "wasm")]
    sheet.offer_word(look, "view.slot.export", Act::Export);
    sheet.with_back(look)
}

pub(super) fn load(world: &World, look: &Look) -> Sheet {
    let (mut sheet, saves) = begin(world, look, "view.menu.load");
    if saves.is_empty() && sheet.body.is_empty() {
        sheet.body.push(look.word("view.slot.none"));
    }
    let has_progress = world.resource::<Menus>().bottom() == Some(&Page::Pause);
    for saved in saves {
        let mut act = Act::Session(Intent::Load(saved.name.clone()));
        if has_progress {
            act = Act::Open(Page::before_discarding("view.menu.load", act));
        }
        sheet.offer(row(look, &saved), act);
    }
    #[cfg(target_family = "wasm")]
    sheet.offer_word(look, "view.slot.import", Act::ChooseFile);
    sheet.with_back(look)
}

fn begin(world: &World, look: &Look, title: &str) -> (Sheet, Vec<Saved>) {
    let mut sheet = Sheet::titled(look.word(title));
    let saves = list(world).unwrap_or_else(|reason| {
        let excuse = look.fill("view.slot.unreadable", &[("reason", &reason)]);
        sheet.body.push(excuse);
        Vec::new()
    });
    (sheet, saves)
}

fn label(look: &Look, name: &str) -> String {
    match name.parse::<u32>() {
        Ok(_) => look.fill("view.slot.name", &[("number", &name)]),
        Err(_) => name.into(),
    }
}

fn row(look: &Look, saved: &Saved) -> Row {
    let Saved {
        name, room, age, ..
    } = saved;
    let minutes = age.as_secs() / 60;
    let (key, count) = match minutes / 60 {
        0 if minutes == 0 => ("view.age.now", 0),
        0 => ("view.age.minutes", minutes),
        hours @ ..48 => ("view.age.hours", hours),
        hours => ("view.age.days", hours / 24),
    };
    let age = look.fill(key, &[("count", &count)]);
    let key = if saved.is_finished {
        "view.slot.finished"
    } else {
        "view.slot.detail"
    };
    let detail = look.fill(key, &[("room", room), ("age", &age)]);
    Row::new(label(look, name), detail)
}
