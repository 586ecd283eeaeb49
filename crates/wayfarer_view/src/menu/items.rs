//! The inventory, and what can be done with each thing in it.

use bevy::prelude::*;
use wayfarer_core::{ControlLock, Identity};
use wayfarer_events::{Dialogue, Variables};
use wayfarer_game::item_commands;
use wayfarer_tiles::{Media, Medium};
use wayfarer_world::{Closed, Inside, Item, Stack, Thing, Worn, rules};

use super::{Act, Page, sheet::Sheet};
use crate::{
    facts::{Facts, capitalised},
    map::load_crisp,
    ui::{Look, list::Row},
};

pub(super) fn inventory(world: &World, look: &Look) -> Sheet {
    let mut sheet = Sheet::titled(look.word("view.menu.inventory"));
    let mut unlisted = rules::contents(world, rules::player(world)).to_vec();
    unlisted.reverse();
    while let Some(thing) = unlisted.pop() {
        if let Some(row) = row(world, look, thing) {
            sheet.offer(row, Act::Open(Page::Item(thing)));
        }
        if world.get::<Closed>(thing).is_none() {
            unlisted.extend(rules::contents(world, thing).iter().rev());
        }
    }
    if sheet.rows.is_empty() {
        sheet.body.push(look.word("view.inventory.empty"));
    }
    let variables = world.get_resource::<Variables>();
    if let Some(money) = variables.and_then(|variables| variables.get("money")) {
        sheet.note = look.fill("view.inventory.money", &[("money", money)]);
    }
    sheet.with_back(look)
}

fn row(world: &World, look: &Look, thing: Entity) -> Option<Row> {
    let stack = world.get::<Stack>(thing);
    let holder = world.get::<Thing>(**world.get::<Inside>(thing)?);
    let detail = match (stack, holder) {
        (Some(stack), _) => look.fill("view.inventory.count", &[("count", &stack.count)]),
        (_, Some(holder)) => look.fill("view.inventory.inside", &[("holder", &holder.name())]),
        _ if world.get::<Worn>(thing).is_some() => look.word("view.inventory.worn"),
        _ => String::new(),
    };
    let id = &world.get::<Identity>(stack.map_or(thing, |it| it.of))?.id;
    // A game that is all text has no pictures to look for.
    let icon = world.resource::<Facts>().on_map.then(|| {
        let sprite = world
            .get::<Item>(thing)
            .and_then(|item| item.sprite.as_deref());
        let path = world
            .resource::<Media>()
            .path(Medium::Item, sprite.unwrap_or(id));
        load_crisp(world.resource(), &path)
    });
    Some(Row {
        icon,
        ..Row::new(capitalised(world.get::<Thing>(thing)?.name()), detail)
    })
}

pub(super) fn actions(world: &World, look: &Look, entity: Entity) -> Sheet {
    let kind = world.get::<Stack>(entity).map_or(entity, |stack| stack.of);
    let (Some(thing), Some(identity)) = (world.get::<Thing>(entity), world.get::<Identity>(kind))
    else {
        return Sheet::default().with_back(look);
    };
    let mut sheet = Sheet::titled(capitalised(thing.name()));
    if !takes_commands(world) {
        offer_reading(&mut sheet, world, look, entity);
        return sheet.with_back(look);
    }
    for row in item_commands(world, entity) {
        sheet.offer(
            Row::new(capitalised(&row.label), ""),
            Act::Command(row.line),
        );
    }
    let item = world.get::<Item>(entity);
    let is = |test: fn(&Item) -> bool| item.is_some_and(test);
    let (worn, closed) = (world.get::<Worn>(entity), world.get::<Closed>(entity));
    let verbs = [
        ("examine", true),
        ("read", is(|item| !item.text.is_empty())),
        (
            "wear",
            is(|item| item.wearable || item.worn) && worn.is_none(),
        ),
        ("remove", worn.is_some()),
        ("open", closed.is_some()),
        (
            "close",
            is(|item| item.closed.is_some() || item.lock.is_some()) && closed.is_none(),
        ),
        ("drop", true),
    ];
    for (verb, _) in verbs.into_iter().filter(|(_, applies)| *applies) {
        if let Some(command) = look.command(verb, &[&identity.id]) {
            sheet.offer_word(look, &format!("view.action.{verb}"), Act::Command(command));
        }
    }
    sheet.with_back(look)
}

pub(super) fn takes_commands(world: &World) -> bool {
    let dialogue = world.get_resource::<Dialogue>();
    dialogue.is_none_or(|dialogue| dialogue.current().is_none())
        && !world.resource::<ControlLock>().is_locked()
        && world.resource::<Facts>().outcome.is_none()
}

/// Offers a thing's texts in the menu itself, which leaves the scene as it is.
fn offer_reading(sheet: &mut Sheet, world: &World, look: &Look, thing: Entity) {
    let details = rules::details(world, thing).map(|it| rules::filled_text(world, thing, it));
    let details = details.unwrap_or_else(|| look.word("view.inventory.plain"));
    let writing = world
        .get::<Item>(thing)
        .map(|item| rules::filled_text(world, thing, &item.text));
    let texts = [
        ("view.action.examine", Some(details)),
        ("view.action.read", writing.filter(|text| !text.is_empty())),
    ];
    for (action, text) in texts {
        let text = match text {
            None => continue,
            Some(_) if rules::in_darkness(world) => look.word("world.noun.dark"),
            Some(text) => text,
        };
        let title = sheet.title.clone();
        sheet.offer_word(look, action, Act::Open(Page::Text { title, text }));
    }
}
