//! The shape of a `*.rpg.ron` file.

use bevy::prelude::*;
use serde::{Deserialize, de::IgnoredAny};
use wayfarer_core::{
    Id,
    document::{FileFormat, Table},
};

/// A text, a formula or some lines. `ScriptBuilder` reads it from its place in the file.
type Script = IgnoredAny;

#[derive(Default, Deserialize, TypePath)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RpgFile {
    pub party: Option<Vec<Id>>,
    pub common_skills: Option<Vec<Id>>,
    pub max_level: Option<u16>,
    pub menu_rows: Option<bool>,
    next_level: Script,
    flee_chance: Script,
    pause_seconds: Script,
    pub stat_labels: Table<Script>,
    pub slots: Table<Script>,
    pub statuses: Table<StatusDef>,
    pub skills: Table<SkillDef>,
    pub items: Table<ItemDef>,
    pub actors: Table<ActorDef>,
    pub foes: Table<FoeDef>,
    pub battles: Table<BattleDef>,
    pub shops: Table<ShopDef>,
    pub quests: Table<QuestDef>,
}

impl FileFormat for RpgFile {
    const EXTENSIONS: &[&str] = &["rpg.ron", "rpg.json"];
}

/// Whom a skill or an item is used on, as its user sees it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Target {
    Foe,
    Foes,
    Ally,
    Allies,
    User,
    Fallen,
}

/// Which of several opponents a tactic picks.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Aim {
    #[default]
    Random,
    Weakest,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StatusDef {
    name: Script,
    pub turns: Option<u16>,
    pub stats: Table<i32>,
    pub skips_turn: bool,
    pub outlasts_battle: bool,
    each_turn: Script,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SkillDef {
    name: Script,
    details: Script,
    announcement: Script,
    pub cost: u32,
    pub target: Option<Target>,
    pub outside_battle: bool,
    effect: Script,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ItemDef {
    pub price: u32,
    pub target: Option<Target>,
    pub reusable: bool,
    pub outside_battle: Option<bool>,
    effect: Script,
    pub slot: Option<Id>,
    pub stats: Table<i32>,
    pub equippable_by: Vec<Id>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ActorDef {
    name: Script,
    pub portrait: Option<String>,
    pub level: Option<u16>,
    pub stats: Table<i32>,
    pub growth: Table<Script>,
    pub skills: Table<u16>,
    pub equipment: Vec<Id>,
    pub tactics: Vec<TacticDef>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FoeDef {
    name: Script,
    pub picture: Option<String>,
    pub level: Option<u16>,
    pub stats: Table<i32>,
    pub xp: u32,
    pub money: u32,
    pub drops: Table<f64>,
    pub tactics: Vec<TacticDef>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TacticDef {
    pub skill: Option<Id>,
    pub item: Option<Id>,
    r#if: Script,
    pub chance: Option<f64>,
    pub aim: Aim,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BattleDef {
    pub foes: Option<Vec<Id>>,
    pub backdrop: Option<String>,
    pub music: Option<String>,
    pub can_flee: Option<bool>,
    pub continue_on_defeat: bool,
    pub monster_returns: bool,
    pub events: Vec<BattleEventDef>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BattleEventDef {
    r#if: Script,
    then: Script,
    pub each_round: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShopDef {
    name: Script,
    pub wares: Vec<Id>,
    price: Script,
    sell_price: Script,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct QuestDef {
    name: Script,
    pub stages: Table<Script>,
}
