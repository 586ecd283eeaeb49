//! Equipment. An item that is equipped is no longer among what the player carries.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{
    bag, cards,
    fighter::{Fighter, clear, set},
    menu::{Call, Menu, Sheet, menu_action, with_detail},
    params::{ActorRef, GearRef, SlotRef, changes_variables, gives, takes},
    rules::{Item, Rules},
    wording::{name_in_world, tell, text, word},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Equip>("equip")
        .add_action::<Unequip>("unequip")
        .add_action::<OpenEquipment>("open_equipment");
}

impl Item {
    pub fn suits(&self, actor: &Id) -> bool {
        self.equippable_by.is_empty() || self.equippable_by.contains(actor)
    }
}

/// Puts an item in a slot, or empties it. What was there goes to the player.
fn equip(
    world: &mut World,
    rules: &Rules,
    who: &Fighter,
    slot: usize,
    item: Option<&Id>,
) -> Result {
    // An edit may have removed the old one from the game.
    if let Some(old) = who
        .equipped(world, slot)
        .filter(|it| wayfarer_world::rules::thing(world, it).is_some())
    {
        bag::give(world, &old, 1)?;
    }
    clear(world, &who.variables.slots[slot]);
    if let Some(item) = item {
        if !bag::is_stack(world, item) {
            // There is only one, so whoever has it gives it up.
            for other in rules.actors() {
                if other.equipped(world, slot).as_ref() == Some(item) {
                    equip(world, rules, other, slot, None)?;
                }
            }
        }
        bag::take(world, item, bag::count(world, item).min(1))?;
        set(world, &who.variables.slots[slot], item.as_str());
    }
    who.apply_bonuses(world, rules);
    Ok(())
}

/// That of a word which may change anyone's equipment.
fn footprint(resolver: &Resolver<'_>) -> Footprint {
    let rules = Rules::of(resolver.world());
    let gear = rules
        .items
        .iter()
        .filter(|(_, it)| it.slot.is_some())
        .map(|(id, _)| id);
    changes_variables()
        .and(gives(gear.clone()))
        .and(takes(gear))
}

/// Gives an actor a piece of equipment, which is taken from the player if they carry one. What it
/// replaces goes to the player.
#[derive(Params)]
#[param(check, footprint)]
struct Equip {
    who: ActorRef,
    item: GearRef,
}

impl CheckParams for Equip {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        match Rules::of(resolver.world())
            .items
            .get(&self.item)
            .is_some_and(|it| it.suits(&self.who))
        {
            true => Ok(()),
            false => {
                Err(resolver.line_error(format!("`{}` is not for `{}`", *self.item, *self.who)))
            }
        }
    }
}

impl DeclareFootprint for Equip {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        footprint(resolver)
    }
}

impl Action for Equip {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let rules = Rules::of(cx.world());
        let slot = rules
            .items
            .require(&self.item)?
            .slot
            .ok_or("the item has no slot")?;
        equip(
            cx.world_mut(),
            &rules,
            rules.fighters.require(&self.who)?,
            slot,
            Some(&self.item),
        )
    }
}

/// Gives the player what an actor has in a slot.
#[derive(Params)]
#[param(footprint)]
struct Unequip {
    who: ActorRef,
    slot: SlotRef,
}

impl DeclareFootprint for Unequip {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        footprint(resolver)
    }
}

impl Action for Unequip {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let rules = Rules::of(cx.world());
        equip(
            cx.world_mut(),
            &rules,
            rules.fighters.require(&self.who)?,
            slot(&rules, &self.slot)?,
            None,
        )
    }
}

fn slot(rules: &Rules, id: &Id) -> Result<usize> {
    Ok(rules
        .slots
        .position(id)
        .ok_or_else(|| format!("the RPG files no longer have the slot `{id}`"))?)
}

/// Lets the player change the party's equipment, and waits.
#[derive(Params)]
#[param(footprint)]
struct OpenEquipment;

impl DeclareFootprint for OpenEquipment {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        footprint(resolver).writes(Aspect::Dialogue)
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Page {
    Members,
    Slots { who: Id },
    Items { who: Id, slot: Id },
    Equip { who: Id, slot: Id, item: Option<Id> },
    Close,
}

menu_action!(OpenEquipment, Page);

impl Menu for OpenEquipment {
    type Page = Page;

    fn first(&self) -> Page {
        Page::Members
    }

    fn choose(
        &self,
        world: &mut World,
        choice: Page,
        _: &mut VecDeque<Call>,
    ) -> Result<Option<Page>> {
        let rules = Rules::of(world);
        Ok(match choice {
            Page::Close => None,
            Page::Members if let [only] = rules.party(world)[..] => Some(Page::Slots {
                who: only.id.clone(),
            }),
            Page::Equip {
                who,
                slot: id,
                item,
            } => {
                let (fighter, slot) = (rules.fighters.require(&who)?, slot(&rules, &id)?);
                if item.as_ref().is_none_or(|it| bag::count(world, it) > 0) {
                    equip(world, &rules, fighter, slot, item.as_ref())?;
                }
                if let Some(item) = fighter.equipped(world, slot) {
                    tell(world, |world| {
                        let (who, item) = (fighter.shown_name(world)?, name_in_world(world, &item));
                        Ok(text(
                            world,
                            "rpg.equipment.done",
                            &[("who", &who), ("item", &item)],
                        ))
                    })?;
                }
                Some(Page::Slots { who })
            }
            page => Some(page),
        })
    }

    fn sheet(&self, world: &World, page: &Page) -> Result<Sheet<Page>> {
        let (rules, mut sheet) = (
            Rules::of(world),
            Sheet::titled(word(world, "rpg.equipment.title")),
        );
        let (Page::Slots { who } | Page::Items { who, .. }) = page else {
            sheet.screen.cards = cards::party(world, &rules)?;
            for member in rules.party(world) {
                let who = member.id.clone();
                sheet
                    .offer(member.shown_name(world)?, Page::Slots { who })
                    .card = Some(member.id.clone());
            }
            return Ok(sheet.ending_with(world, "rpg.close", Page::Close));
        };
        let fighter = rules.fighters.require(who)?;
        sheet
            .screen
            .cards
            .push(cards::full(world, &rules, fighter)?);
        if let Page::Items { slot: id, .. } = page {
            offer_items(&mut sheet, world, &rules, fighter, id)?;
            return Ok(sheet.ending_with(world, "rpg.back", Page::Slots { who: who.clone() }));
        }
        for (at, (id, name)) in rules.slots.iter().enumerate() {
            let (slot, item) = (name.label(world)?, cards::equipped_name(world, fighter, at));
            let option = text(
                world,
                "rpg.equipment.slot",
                &[("slot", &slot), ("item", &item)],
            );
            let details = fighter
                .equipped(world, at)
                .map(|it| bag::details(world, &it));
            sheet
                .offer(
                    option,
                    Page::Items {
                        who: who.clone(),
                        slot: id.clone(),
                    },
                )
                .text = details.unwrap_or_default();
        }
        Ok(match rules.party(world).len() {
            1 => sheet.ending_with(world, "rpg.close", Page::Close),
            _ => sheet.ending_with(world, "rpg.back", Page::Members),
        })
    }
}

/// Each carried item that fits the slot, and then none, with the difference that it would make.
fn offer_items(
    sheet: &mut Sheet<Page>,
    world: &World,
    rules: &Rules,
    who: &Fighter,
    id: &Id,
) -> Result {
    let (slot, bonuses) = (slot(rules, id)?, |item: Option<&Id>| {
        item.and_then(|it| rules.items.get(it))
            .map_or(&[][..], |it| &it.bonuses)
    });
    let old = who.equipped(world, slot);
    let fitting = (rules.items.iter())
        .filter(|(id, it)| it.slot == Some(slot) && it.suits(&who.id) && bag::count(world, id) > 0);
    for item in fitting
        .map(|(id, _)| Some(id))
        .chain(old.as_ref().map(|_| None))
    {
        let name = item.map_or_else(
            || word(world, "rpg.equipment.nothing"),
            |it| name_in_world(world, it),
        );
        let option = with_detail(
            world,
            &name,
            &cards::difference(world, rules, bonuses(old.as_ref()), bonuses(item))?,
        );
        let choice = Page::Equip {
            who: who.id.clone(),
            slot: id.clone(),
            item: item.cloned(),
        };
        sheet.offer(option, choice).text =
            item.map(|it| bag::details(world, it)).unwrap_or_default();
    }
    Ok(())
}
