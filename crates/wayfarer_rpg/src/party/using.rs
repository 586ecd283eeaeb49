//! Using items and skills outside a battle.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{
    battle::moves::{self, Move},
    cards,
    fighter::Fighter,
    menu::{Call, Menu, Sheet, menu_action},
    params::UsableRef,
    rules::Rules,
    wording::{tell, word},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<UseItem>("use_item")
        .add_action::<OpenSkills>("open_skills");
}

#[derive(Clone, Serialize, Deserialize)]
enum Page {
    Skills,
    /// Without a user, it is the first member who stands.
    Targets {
        user: Option<Id>,
        what: Move,
    },
    Use {
        user: Id,
        what: Move,
        target: Id,
    },
    Close,
}

/// Uses an item that the player carries, as `use` does. It asks on whom, and waits.
#[derive(Params)]
#[param(footprint)]
struct UseItem {
    item: UsableRef,
}

impl DeclareFootprint for UseItem {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        moves::footprint(
            &Rules::of(resolver.world()),
            [Move::Item(self.item.clone())],
        )
        .writes(Aspect::Dialogue)
    }
}

menu_action!(UseItem, Page);

impl Menu for UseItem {
    type Page = Page;

    fn first(&self) -> Page {
        Page::Targets {
            user: None,
            what: Move::Item(self.item.clone()),
        }
    }

    fn choose(
        &self,
        world: &mut World,
        choice: Page,
        calls: &mut VecDeque<Call>,
    ) -> Result<Option<Page>> {
        choose(world, choice, calls, None)
    }

    fn sheet(&self, world: &World, page: &Page) -> Result<Sheet<Page>> {
        sheet(world, page, Page::Close)
    }
}

/// Lets the player use the skills that work `outside_battle`, and waits.
#[derive(Params)]
#[param(footprint)]
struct OpenSkills;

impl DeclareFootprint for OpenSkills {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let rules = Rules::of(resolver.world());
        let skills = rules
            .skills
            .iter()
            .filter(|(_, it)| it.effect.outside_battle);
        moves::footprint(&rules, skills.map(|(id, _)| Move::Skill(id.clone())))
            .writes(Aspect::Dialogue)
    }
}

menu_action!(OpenSkills, Page);

impl Menu for OpenSkills {
    type Page = Page;

    fn first(&self) -> Page {
        Page::Skills
    }

    fn choose(
        &self,
        world: &mut World,
        choice: Page,
        calls: &mut VecDeque<Call>,
    ) -> Result<Option<Page>> {
        choose(world, choice, calls, Some(Page::Skills))
    }

    fn sheet(&self, world: &World, page: &Page) -> Result<Sheet<Page>> {
        sheet(world, page, Page::Skills)
    }
}

/// `after` is the page that follows a use, or a refusal.
fn choose(
    world: &mut World,
    choice: Page,
    calls: &mut VecDeque<Call>,
    after: Option<Page>,
) -> Result<Option<Page>> {
    let rules = Rules::of(world);
    let (user, what, target) = match choice {
        Page::Close => return Ok(None),
        Page::Skills => return Ok(Some(choice)),
        Page::Targets { user, what } => (user, what, None),
        Page::Use { user, what, target } => (Some(user), what, Some(target)),
    };
    let party = rules.party(world);
    let user = match user {
        Some(id) => Some(rules.fighters.require(&id)?),
        None => party
            .iter()
            .find(|it| it.is_standing(world))
            .or(party.first())
            .copied(),
    };
    let refuse =
        |world: &mut World, key| tell(world, |world| Ok(word(world, key))).map(|()| after.clone());
    let Some(user) = user else {
        return refuse(world, "rpg.no_target");
    };
    if !what.effect(&rules)?.outside_battle {
        return refuse(world, "rpg.only_in_battle");
    }
    if what.refuse(world, &rules, user)? {
        return Ok(after);
    }
    let mut targets = what.candidates(world, &rules, user)?;
    match target {
        Some(id) => targets.retain(|it| it.id == id),
        // Even with one member, so that the player sees whether it is needed.
        None if what.is_aimed(&rules)? => {
            return Ok(Some(Page::Targets {
                user: Some(user.id.clone()),
                what,
            }));
        }
        None => {}
    }
    if !targets.is_empty() {
        calls.extend(what.begin(world, &rules, user, &targets)?);
    }
    Ok(after)
}

fn sheet(world: &World, page: &Page, back: Page) -> Result<Sheet<Page>> {
    let (rules, mut sheet) = (
        Rules::of(world),
        Sheet::titled(word(world, "rpg.skills.title")),
    );
    sheet.screen.cards = cards::party(world, &rules)?;
    sheet
        .lines
        .extend(sheet.screen.cards.iter().map(cards::line));
    if let Page::Targets {
        user: Some(user),
        what,
    } = page
    {
        sheet.screen.title = what.name(world, &rules)?;
        for target in what.candidates(world, &rules, rules.fighters.require(user)?)? {
            let choice = Page::Use {
                user: user.clone(),
                what: what.clone(),
                target: target.id.clone(),
            };
            let hint = sheet.offer(target.shown_name(world)?, choice);
            (hint.text, hint.card) = (what.about(world, &rules)?, Some(target.id.clone()));
        }
        return Ok(sheet.ending_with(world, "rpg.back", back));
    }
    for user in rules
        .party(world)
        .into_iter()
        .filter(|it| it.is_standing(world))
    {
        offer_skills(&mut sheet, world, &rules, user)?;
    }
    let is_empty = sheet.screen.hints.is_empty();
    let mut sheet = sheet.ending_with(world, "rpg.close", Page::Close);
    if is_empty {
        sheet.screen.hints[0].text = word(world, "rpg.skills.none");
        sheet.lines.push(word(world, "rpg.skills.none"));
    }
    Ok(sheet)
}

fn offer_skills(sheet: &mut Sheet<Page>, world: &World, rules: &Rules, user: &Fighter) -> Result {
    for what in user.skills(world).cloned().map(Move::Skill) {
        if what.effect(rules)?.outside_battle {
            let (option, about) = (
                format!(
                    "{}: {}",
                    user.shown_name(world)?,
                    what.option(world, rules)?
                ),
                what.about(world, rules)?,
            );
            let hint = sheet.offer(
                option,
                Page::Targets {
                    user: Some(user.id.clone()),
                    what,
                },
            );
            (hint.text, hint.card) = (about, Some(user.id.clone()));
        }
    }
    Ok(())
}
