//! Chooses the conditions of the event that wins, from those that play has a bearing on.

use super::{
    dice::Dice,
    lines::{Usage, negated},
    plan::Plan,
    rehearsal::{Behaviour, rehearse},
    script::Script,
};
use crate::{game::Names, reference::Player};

const CANDIDATES: usize = 12;

/// `player` has the draft open, with a goal that cannot be met yet. Says whether the goal now has
/// a condition that play was seen to change.
pub fn choose(
    script: &mut Script<'_>,
    plan: &Plan,
    player: &mut Player,
    names: &Names,
    dice: &Dice,
) -> bool {
    let mut usage = std::mem::take(&mut script.lines.usage);
    let mut draw = |index| {
        let line = match index % 4 {
            0 => script.lines.condition_about(plan.action),
            1 => script.lines.condition_taking(dice.pick(["item", "room"])),
            _ => script.lines.any_condition(),
        };
        (line, std::mem::take(&mut script.lines.usage))
    };
    let candidates: Vec<(String, Usage)> = (0..CANDIDATES).map(&mut draw).collect();

    let guards = script.guards().map(|guard| guard.as_str());
    let asked: Vec<_> = candidates.iter().map(|it| &*it.0).chain(guards).collect();
    let behaviours = rehearse(player, names, &asked, dice);
    let (of_candidates, of_guards) = behaviours.split_at(CANDIDATES);

    // A guard that never holds would only turn its event off.
    for (guard, behaviour) in script.guards().zip(of_guards) {
        if behaviour.is_some_and(|it| !it.holds_at_start && !it.changes) && dice.percent(85) {
            *guard = negated(guard);
        }
    }

    let known = (candidates.iter().zip(of_candidates)).filter_map(|(it, how)| Some((it, (*how)?)));
    let (mut conditions, mut depends_on_play) = (Vec::new(), false);
    for index in 0..dice.pick([1, 1, 2, 2, 2]) {
        // What the rehearsal did not change may yet be changed by better play.
        let changing = dice.any(known.clone().filter(|(_, how)| how.changes));
        let unchanging = || dice.any(known.clone().filter(|_| dice.percent(5)));
        let chosen = changing.filter(|_| dice.percent(93)).or_else(unchanging);
        let Some((
            (line, used),
            Behaviour {
                holds_at_start,
                changes,
            },
        )) = chosen
        else {
            continue;
        };
        // The first is something to achieve. The second is often something not to spoil.
        let is_to_hold = index > 0 && dice.percent(60);
        let opposite = negated(line);
        if !conditions.contains(line) && !conditions.contains(&opposite) {
            conditions.push(if holds_at_start == is_to_hold {
                line.clone()
            } else {
                opposite
            });
            usage.add(used);
            depends_on_play |= changes;
        }
    }
    script.open_goal(conditions);
    script.lines.usage = usage;
    depends_on_play
}
