//! What the plugin says. A game rewords it as it does any message.

use std::fmt::Display;

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Id, NarrateExt, NarrationKind};
use wayfarer_world::{Thing, rules};

use crate::{battle::Autoplay, rules::Name};

pub(crate) fn plugin(app: &mut App) {
    app.world_mut()
        .resource_mut::<Catalogue>()
        .define(WORDS.iter().copied());
}

pub(crate) type Values<'a> = &'a [(&'a str, &'a dyn Display)];

pub(crate) fn word(world: &World, key: &str) -> String {
    text(world, key, &[])
}

pub(crate) fn text(world: &World, key: &str, values: Values<'_>) -> String {
    world.resource::<Catalogue>().text(key, values)
}

/// Tells the player something. In a trial no one listens, and `words` is not asked.
pub(crate) fn tell(world: &mut World, words: impl FnOnce(&World) -> Result<String>) -> Result {
    if !world.contains_resource::<Autoplay>() {
        let words = words(world)?;
        world.narrate(NarrationKind::Story, words);
    }
    Ok(())
}

pub(crate) fn money(world: &World, amount: i64) -> String {
    text(world, "rpg.money", &[("money", &amount)])
}

/// What the world calls a thing, or else its id, with a capital.
pub(crate) fn name_in_world(world: &World, id: &Id) -> String {
    let thing = rules::thing(world, id).and_then(|it| world.get::<Thing>(it));
    let name = thing.map_or_else(|| id.replace('_', " "), |it| it.name().into());
    let mut letters = name.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

impl Name {
    pub fn get(&self, world: &World) -> Result<String> {
        self.written
            .map_or_else(|| Ok(name_in_world(world, &self.id)), |it| it.get(world))
    }

    /// For a stat or a slot, of which the built-in ones are messages.
    pub fn label(&self, world: &World) -> Result<String> {
        let built_in = world
            .resource::<Catalogue>()
            .get(&format!("rpg.label.{}", self.id), &[]);
        built_in
            .filter(|_| self.written.is_none())
            .map_or_else(|| self.get(world), Ok)
    }
}

#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("rpg.label.max_hp", "HP"),
    ("rpg.label.max_mp", "MP"),
    ("rpg.label.attack", "Attack"),
    ("rpg.label.defence", "Defence"),
    ("rpg.label.speed", "Speed"),
    ("rpg.label.weapon", "Weapon"),
    ("rpg.label.armour", "Armour"),
    ("rpg.label.xp", "XP"),
    ("rpg.level", "Level {level}"),
    ("rpg.money", "{money} G"),
    ("rpg.count", "{item} × {count}"),
    ("rpg.option", "{name} ({detail})"),
    ("rpg.cost", "{cost} MP"),
    ("rpg.back", "Back"),
    ("rpg.close", "Close"),
    ("rpg.battle.begins", "Battle! {foes}."),
    ("rpg.battle.turn", "{who}'s turn."),
    ("rpg.battle.skills", "Skills"),
    ("rpg.battle.items", "Items"),
    ("rpg.battle.flee", "Flee"),
    ("rpg.battle.fled", "You get away."),
    ("rpg.battle.no_escape", "There is no getting away."),
    ("rpg.battle.skips", "{who} is {status}, and cannot act."),
    ("rpg.battle.won", "Victory!"),
    ("rpg.battle.xp", "You gain {xp} XP."),
    ("rpg.battle.loot", "You find {loot}."),
    ("rpg.battle.lost", "The party has fallen."),
    ("rpg.uses", "{who} uses {what}."),
    ("rpg.does", "{who} {verb}."),
    ("rpg.no_mp", "{who} has too little MP."),
    ("rpg.no_target", "There is no one to use that on."),
    ("rpg.only_in_battle", "That is of use only in a battle."),
    ("rpg.hurt", "{who} takes {amount} damage."),
    ("rpg.unhurt", "{who} is unharmed."),
    ("rpg.falls", "{who} falls."),
    ("rpg.healed", "{who} recovers {amount} HP."),
    ("rpg.mp_restored", "{who} recovers {amount} MP."),
    ("rpg.mp_lost", "{who} loses {amount} MP."),
    ("rpg.revived", "{who} gets up."),
    ("rpg.inflicted", "{who} is {status}."),
    ("rpg.cured", "{who} is no longer {status}."),
    ("rpg.joins", "{who} joins the party."),
    ("rpg.leaves", "{who} leaves the party."),
    ("rpg.level_up", "{who} reaches level {level}."),
    ("rpg.learns", "{who} learns {skill}."),
    ("rpg.status.title", "Status"),
    ("rpg.skills.title", "Skills"),
    ("rpg.skills.none", "No one has a skill to use here."),
    ("rpg.equipment.title", "Equipment"),
    ("rpg.equipment.slot", "{slot}: {item}"),
    ("rpg.equipment.nothing", "Nothing"),
    ("rpg.equipment.done", "{who} now has {item}."),
    ("rpg.shop.title", "Shop"),
    ("rpg.shop.buy", "Buy"),
    ("rpg.shop.sell", "Sell"),
    ("rpg.shop.leave", "Leave"),
    ("rpg.shop.carried", "You have {count}."),
    ("rpg.shop.too_dear", "You cannot afford that."),
    ("rpg.shop.bought", "You buy {item} for {money}."),
    ("rpg.shop.sold", "You sell {item} for {money}."),
    ("rpg.quest.title", "Journal"),
    ("rpg.quest.none", "You have no quests yet."),
    ("rpg.quest.new", "New quest: {quest}."),
    ("rpg.quest.updated", "Quest updated: {quest}."),
    ("rpg.quest.done", "Quest complete: {quest}."),
    ("rpg.quest.failed", "Quest failed: {quest}."),
    ("rpg.quest.mark.done", "done"),
    ("rpg.quest.mark.failed", "failed"),
];
