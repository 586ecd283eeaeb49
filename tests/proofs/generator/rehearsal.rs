//! Plays a draft at random, to learn which conditions a player can change.

use bevy_wayfarer::events::ask_line;

use super::dice::Dice;
use crate::{
    game::{Names, SlotValues},
    reference::{Player, State, moves},
    words::{OTHER, THING},
};

const PLAYS: usize = 3;
const MOVES_IN_A_PLAY: usize = 24;

#[derive(Clone, Copy)]
pub struct Behaviour {
    pub holds_at_start: bool,
    pub changes: bool,
}

/// How each condition behaved, or `None` if it cannot be asked outside its event.
pub fn rehearse(
    player: &mut Player,
    names: &Names,
    conditions: &[&str],
    dice: &Dice,
) -> Vec<Option<Behaviour>> {
    let at_start = |condition: &&str| {
        Some(Behaviour {
            holds_at_start: ask_line(player.world(), condition).ok()?,
            changes: false,
        })
    };
    let mut behaviours: Vec<_> = conditions.iter().map(at_start).collect();
    let (start, moves) = (State::capture(player.world()), moves(player.world(), names));
    for _ in 0..PLAYS {
        start.restore(player.world());
        for _ in 0..MOVES_IN_A_PLAY {
            if player.play(&likely_move(&moves, names, dice), &[]).is_err() {
                return behaviours;
            }
            for (condition, behaviour) in conditions.iter().zip(&mut behaviours) {
                if let Some(behaviour) = behaviour.as_mut().filter(|it| !it.changes) {
                    let holds = ask_line(player.world(), condition);
                    behaviour.changes = holds.is_ok_and(|it| it != behaviour.holds_at_start);
                }
            }
        }
    }
    behaviours
}

/// Most moves are refused, so this favours those that often are not.
fn likely_move(moves: &[Vec<String>], names: &Names, dice: &Dice) -> Vec<String> {
    let direction = dice.pick(&names.directions);
    let thing = dice.pick(&names.things);
    let line = match (dice.range(1..=10), dice.any(&names.phrases)) {
        (1..=2, Some(phrase)) => {
            let slots = [
                ("*", &**thing),
                (THING, thing),
                (OTHER, thing),
                ("{number}", "2"),
                ("{words}", SlotValues::PASSWORD),
            ];
            slots.iter().fold(phrase.clone(), |line, (slot, value)| {
                line.replace(slot, value)
            })
        }
        (3..=4, _) => direction.clone(),
        (5, _) => format!("open {}", dice.pick([direction, thing])),
        (6..=7, _) => format!(
            "{} {thing}",
            dice.pick(["take", "take", "drop", "attack", "talk"])
        ),
        (8, _) => dice.pick(["1", "2"]).into(),
        _ => return dice.pick(moves).clone(),
    };
    vec![line]
}
