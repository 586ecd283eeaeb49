//! The menu in which the player chooses for one member of the party.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::Id;
use wayfarer_game::CardScreen;

use super::moves::Move;
use crate::{
    bag, cards,
    fighter::Fighter,
    menu::Sheet,
    rules::{Battle, Rules},
    wording::{text, word},
};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Page {
    Commands,
    Skills,
    Items,
    Targets(Move),
    Use(Move, Id),
    Flee,
}

/// The battle as it stands. It is the turn of `acting`.
pub(super) fn screen(
    world: &World,
    rules: &Rules,
    battle: &Battle,
    acting: Option<&Id>,
) -> Result<CardScreen> {
    let mut screen = CardScreen::default();
    screen.backdrop.clone_from(&battle.backdrop);
    screen.large_cards = battle
        .fighters(rules)
        .map(|it| cards::brief(world, rules, it))
        .collect::<Result<_>>()?;
    screen.cards = cards::party(world, rules)?;
    for card in screen.large_cards.iter_mut().chain(&mut screen.cards) {
        card.is_active = Some(&card.id) == acting;
    }
    Ok(screen)
}

pub(super) fn sheet(
    world: &World,
    rules: &Rules,
    battle: &Battle,
    who: &Fighter,
    page: &Page,
) -> Result<Sheet<Page>> {
    let mut sheet = Sheet::new(screen(world, rules, battle, Some(&who.id))?);
    let commands = &rules.settings()?.commands;
    let skills = || {
        who.skills(world)
            .filter(|it| !commands.contains(it))
            .cloned()
            .map(Move::Skill)
    };
    let items = || {
        let usable = rules
            .items
            .iter()
            .filter(|(id, it)| it.effect.is_some() && bag::count(world, id) > 0);
        usable.map(|(id, _)| Move::Item(id.clone()))
    };
    match page {
        Page::Skills => offer_moves(&mut sheet, world, rules, skills())?,
        Page::Items => offer_moves(&mut sheet, world, rules, items())?,
        Page::Targets(what) => {
            for target in what.candidates(world, rules, who)? {
                let choice = Page::Use(what.clone(), target.id.clone());
                sheet.offer(target.shown_name(world)?, choice).card = Some(target.id.clone());
            }
        }
        _ => {
            let standing = sheet.screen.large_cards.iter().filter(|it| !it.is_faded);
            sheet.lines = standing
                .chain(&sheet.screen.cards)
                .map(cards::line)
                .collect();
            sheet.lines.push(text(
                world,
                "rpg.battle.turn",
                &[("who", &who.shown_name(world)?)],
            ));
            offer_moves(
                &mut sheet,
                world,
                rules,
                commands.iter().cloned().map(Move::Skill),
            )?;
            let others = [
                (skills().next().is_some(), "rpg.battle.skills", Page::Skills),
                (items().next().is_some(), "rpg.battle.items", Page::Items),
                (battle.can_flee, "rpg.battle.flee", Page::Flee),
            ];
            for (_, key, page) in others.into_iter().filter(|(is_offered, ..)| *is_offered) {
                sheet.offer(word(world, key), page);
            }
            return Ok(sheet);
        }
    }
    Ok(sheet.ending_with(world, "rpg.back", Page::Commands))
}

fn offer_moves(
    sheet: &mut Sheet<Page>,
    world: &World,
    rules: &Rules,
    moves: impl Iterator<Item = Move>,
) -> Result {
    for what in moves {
        let (option, about) = (what.option(world, rules)?, what.about(world, rules)?);
        sheet.offer(option, Page::Targets(what)).text = about;
    }
    Ok(())
}
