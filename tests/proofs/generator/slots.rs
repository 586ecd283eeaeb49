//! Phrases with slots, and the lines that read what fills them.

use super::{dice::Dice, world::Setting};
use crate::{
    game::SlotValues,
    words::{OTHER, THING, Verb},
};

const NUMBER: &str = "{number}";
const WORDS: &str = "{words}";

/// A phrase for the game's `own` verb, or over a built-in one.
pub fn phrase(own: &str, verb: &Verb, setting: &Setting, dice: &Dice) -> String {
    let thing = dice.pick(&setting.things).id;
    let spelling = dice.pick([&verb.english[0], dice.pick(&verb.english)]);
    match dice.range(1..=100) {
        1..=22 => format!("{own} {THING}"),
        23..=30 => format!("{own} {THING} with {OTHER}"),
        31..=35 => format!("{own} {thing} with {THING}"),
        36..=45 => format!("{own} {NUMBER}"),
        46..=55 => format!("{own} {WORDS}"),
        56..=58 => format!("* {THING}"),
        59..=64 => spelling.replace(THING, WORDS).replace(OTHER, thing),
        65..=72 if let Some(stack) = dice.any(setting.things_of("stack")) => {
            let (verb, noun) = (dice.pick(["take", "drop"]), dice.pick([stack.id, THING]));
            format!("{verb} {NUMBER} {noun}")
        }
        _ => spelling.replace(OTHER, dice.pick([OTHER, OTHER, thing, "*"])),
    }
}

/// A condition on one of the slots of `phrase`, if it has any.
pub fn condition(phrase: &str, setting: &Setting, dice: &Dice) -> Option<String> {
    let (thing, equals) = (dice.pick(&setting.things).id, dice.pick(["==", "==", "!="]));
    let slot = dice.any(
        [THING, OTHER, NUMBER, WORDS]
            .into_iter()
            .filter(|it| phrase.contains(it)),
    )?;
    let name = slot.trim_matches(['{', '}']);
    Some(match slot {
        NUMBER => {
            let operator = dice.pick(["==", "==", "!=", "<", ">"]);
            format!("{{number {operator} {}}}", dice.pick(SlotValues::COMPARED))
        }
        WORDS => format!(
            "{{words {equals} '{}'}}",
            dice.pick([SlotValues::PASSWORD, thing])
        ),
        _ if dice.percent(20) => format!("{{has_item({name})}}"),
        _ => format!("{{{name} {equals} '{thing}'}}"),
    })
}

/// An action that uses one of the slots of `phrase`, if it has any.
pub fn action(phrase: &str, dice: &Dice) -> Option<String> {
    let slot = dice.any(
        [THING, OTHER, NUMBER, WORDS]
            .into_iter()
            .filter(|it| phrase.contains(it)),
    )?;
    Some(match slot {
        NUMBER if dice.percent(25) => format!("set_variable a,{NUMBER}"),
        NUMBER | WORDS => format!("say {slot}"),
        _ if dice.percent(25) => format!(
            "set_variable a,{{if {} then 1 else 2}}",
            format_args!("has_item({})", slot.trim_matches(['{', '}']))
        ),
        _ => format!("move_item {slot},{}", dice.pick(["player", "storage"])),
    })
}
