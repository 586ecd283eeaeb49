//! The status screen.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{
    bag, cards,
    menu::{Call, Menu, Sheet, menu_action},
    rules::Rules,
    wording::{money, word},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<OpenStatus>("open_status");
}

/// Shows each member of the party, and waits.
#[derive(Params)]
#[param(footprint)]
struct OpenStatus;

impl DeclareFootprint for OpenStatus {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Dialogue)
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Page {
    /// Without an id, the first.
    Member(Option<Id>),
    Close,
}

menu_action!(OpenStatus, Page);

impl Menu for OpenStatus {
    type Page = Page;

    fn first(&self) -> Page {
        Page::Member(None)
    }

    fn choose(&self, _: &mut World, choice: Page, _: &mut VecDeque<Call>) -> Result<Option<Page>> {
        Ok(Some(choice).filter(|it| !matches!(it, Page::Close)))
    }

    fn sheet(&self, world: &World, page: &Page) -> Result<Sheet<Page>> {
        let (rules, mut sheet) = (
            Rules::of(world),
            Sheet::titled(word(world, "rpg.status.title")),
        );
        sheet.screen.header_note = money(world, bag::money(world));
        let mut party = rules.party(world);
        let shown = party
            .iter()
            .position(|it| matches!(page, Page::Member(Some(id)) if *id == it.id));
        // The next member comes first, so that one key leafs through them all.
        party.rotate_left(shown.unwrap_or(0));
        if let Some((who, others)) = party.split_first() {
            let mut card = cards::full(world, &rules, who)?;
            let skills = who
                .skills(world)
                .map(|it| rules.skills.require(it)?.name.get(world));
            let skills = skills.collect::<Result<Vec<_>>>()?.join(", ");
            card.facts
                .extend((!skills.is_empty()).then(|| (word(world, "rpg.skills.title"), skills)));
            sheet.lines.push(cards::line(&card));
            sheet.screen.cards.push(card);
            for other in others {
                sheet.offer(
                    other.shown_name(world)?,
                    Page::Member(Some(other.id.clone())),
                );
            }
        }
        Ok(sheet.ending_with(world, "rpg.close", Page::Close))
    }
}
