//! How fighters are shown: as cards on a screen, and as lines in a terminal.

use bevy::prelude::*;
use wayfarer_game::{Card, Gauge};
use wayfarer_tiles::{Colour, Medium};

use crate::{
    fighter::{Fighter, MAX_HP, MAX_MP, number},
    rules::{Bonus, Rules},
    wording::{name_in_world, text, word},
};

const HP: Colour = Colour([0x78, 0xc8, 0x6e, 255]);
const LOW_HP: Colour = Colour([0xe8, 0x6a, 0x5c, 255]);
const MP: Colour = Colour([0x6a, 0xa8, 0xf0, 255]);
const XP: Colour = Colour([0xf4, 0xc4, 0x6a, 255]);

/// A fighter's name, statuses, HP and MP. Of a foe, the MP are left out.
pub(crate) fn brief(world: &World, rules: &Rules, who: &Fighter) -> Result<Card> {
    let mut card = Card::default();
    (card.id, card.title) = (who.id.clone(), who.shown_name(world)?);
    card.is_faded = !who.is_standing(world);
    let statuses = rules
        .statuses
        .values()
        .enumerate()
        .filter(|(at, _)| who.has_status(world, *at));
    card.subtitle = statuses
        .map(|(_, it)| it.name.get(world))
        .collect::<Result<Vec<_>>>()?
        .join(", ");
    let medium = if who.actor().is_some() {
        Medium::Portrait
    } else {
        Medium::Picture
    };
    card.picture = who.picture.clone().map(|name| (medium, name));
    let gauge = |key, value: i64, most: usize, colour| {
        Gauge::bar(
            word(world, key),
            value as f64,
            who.stat(world, most) as f64,
            colour,
        )
    };
    let colour = if who.health(world) < 0.3 { LOW_HP } else { HP };
    card.gauges
        .push(gauge("rpg.label.max_hp", who.hp(world), MAX_HP, colour));
    if who.actor().is_some() && who.stat(world, MAX_MP) > 0 {
        card.gauges
            .push(gauge("rpg.label.max_mp", who.mp(world), MAX_MP, MP));
    }
    Ok(card)
}

pub(crate) fn party(world: &World, rules: &Rules) -> Result<Vec<Card>> {
    rules
        .party(world)
        .into_iter()
        .map(|it| brief(world, rules, it))
        .collect()
}

/// As [`brief`], with an actor's level, experience, stats and equipment.
pub(crate) fn full(world: &World, rules: &Rules, who: &Fighter) -> Result<Card> {
    let mut card = brief(world, rules, who)?;
    let level = text(world, "rpg.level", &[("level", &who.level(world))]);
    card.subtitle = if card.subtitle.is_empty() {
        level
    } else {
        format!("{level}, {}", card.subtitle)
    };
    if let Some(actor) = who.actor().filter(|_| {
        rules
            .settings()
            .is_ok_and(|it| who.level(world) < it.max_level)
    }) {
        let (xp, next) = (
            number(world, &who.variables.xp) as f64,
            actor.next_level.get(world)?,
        );
        card.gauges
            .push(Gauge::bar(word(world, "rpg.label.xp"), xp, next.ceil(), XP));
    }
    for (stat, name) in rules.stats.values().enumerate().skip(MAX_MP + 1) {
        let label = name.label(world)?;
        if !label.is_empty() {
            card.facts.push((label, who.stat(world, stat).to_string()));
        }
    }
    for (slot, name) in rules.slots.values().enumerate() {
        card.facts
            .push((name.label(world)?, equipped_name(world, who, slot)));
    }
    Ok(card)
}

pub(crate) fn equipped_name(world: &World, who: &Fighter, slot: usize) -> String {
    let name = who
        .equipped(world, slot)
        .map(|it| name_in_world(world, &it));
    name.unwrap_or_else(|| word(world, "rpg.equipment.nothing"))
}

/// What changes if `new` bonuses take the place of `old` ones, as in "Attack +3, Speed -1".
pub(crate) fn difference(
    world: &World,
    rules: &Rules,
    old: &[Bonus],
    new: &[Bonus],
) -> Result<String> {
    let mut changes = Vec::new();
    for (stat, name) in rules.stats.values().enumerate() {
        let sum = |bonuses: &[Bonus]| {
            bonuses
                .iter()
                .filter(|it| it.0 == stat)
                .map(|it| it.1)
                .sum::<i64>()
        };
        let (change, label) = (sum(new) - sum(old), name.label(world)?);
        if change != 0 && !label.is_empty() {
            changes.push(format!("{label} {change:+}"));
        }
    }
    Ok(changes.join(", "))
}

/// A card in words, as in "Rue (poisoned): HP 12/30, MP 6/6".
pub(crate) fn line(card: &Card) -> String {
    let gauges = card.gauges.iter().filter_map(|it| {
        it.bar
            .map(|(value, full)| format!("{} {value}/{full}", it.label))
    });
    let facts = card
        .facts
        .iter()
        .map(|(label, value)| format!("{label} {value}"));
    let details = Vec::from_iter(gauges.chain(facts)).join(", ");
    match card.subtitle.as_str() {
        "" => format!("{}: {details}", card.title),
        subtitle => format!("{} ({subtitle}): {details}", card.title),
    }
}
