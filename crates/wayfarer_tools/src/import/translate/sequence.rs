//! An event's actions in their order: its locks, its fades, and what follows a teleport.

use std::ops::Range;

use wayfarer_core::{Diagnostic, Id};

use super::{
    Translator,
    actions::{Present, seconds},
    helpers::{FAINT, HANDED_ON},
    left_out,
};
use crate::import::{
    line::{Call, Line},
    script::{Step, step},
    source::Event,
    words::{OUTCOME, TELEPORTS},
};

/// Each half of a fade, unless its line says otherwise.
const FADE: f64 = 0.3;
/// Those that wait for something on the map, and so end with it.
const TIED_TO_MAP: [&str; 5] = [
    "wait",
    "char_move",
    "pathfind",
    "pathfind_to_player",
    "screen_transition",
];
/// How many fades may lie one inside another. Each costs a few levels of brackets.
const MAX_NESTING: usize = 8;

/// Whether a shared event must be cancelled when the map changes, as one of a room would be.
pub(super) fn may_outlast_its_map(event: &Event) -> bool {
    let calls = || event.actions.iter().filter_map(Line::call);
    calls().any(Call::waits) && !calls().any(|call| TELEPORTS.contains(&&*call.name))
}

struct Sequence<'t, 'a> {
    translator: &'t mut Translator<'a>,
    lines: &'t [Line],
    /// Unknown for a shared event.
    room: Option<Id>,
    present: Present,
    /// How many times the event has locked the controls.
    locks: usize,
    /// It leaves a lock for another event to release.
    hands_on: bool,
    /// Where the next fade is to take the player.
    delayed: Option<Way>,
    nesting: usize,
}

/// A teleport.
struct Way {
    go: Step,
    /// The room, if it is known.
    to: Option<Id>,
    /// It is made only if this holds.
    condition: Option<String>,
}

impl Translator<'_> {
    pub(super) fn actions(&mut self, event: &Event) -> Vec<Step> {
        let tests = event
            .conditions
            .iter()
            .filter_map(Line::call)
            .filter(|it| !it.negated);
        let about_someone = tests.filter(|it| it.name.starts_with("char_"));
        let present = about_someone.flat_map(|it| {
            it.args
                .iter()
                .take(if it.name == "char_facing_char" { 2 } else { 1 })
        });
        let mut sequence = Sequence {
            present: present.cloned().collect(),
            room: self.map.map(|it| it.id.clone()),
            translator: self,
            lines: &event.actions,
            locks: 0,
            hands_on: false,
            delayed: None,
            nesting: 0,
        };
        sequence.steps(0..event.actions.len())
    }

    pub(super) fn teleport(
        &mut self,
        call: &Call,
        [map, x, y]: [&str; 3],
    ) -> Result<(Step, Id), Diagnostic> {
        let (maps, id) = (
            &self.the_mod.maps,
            Id::new(map.strip_suffix(".tmx").unwrap_or(map)),
        );
        if maps.iter().all(|it| it.id != id) {
            let problem = call.error("unknown-room", format!("there is no map `{map}`"));
            return Err(problem.suggest(&id, maps.iter().map(|it| &it.stem)));
        }
        Ok((
            Step::From(call.place.clone(), vec![step("teleport", &[&id, x, y])]),
            id,
        ))
    }
}

impl<'t> Sequence<'t, '_> {
    fn call(&self, at: usize) -> Option<&'t Call> {
        self.lines[at].call()
    }

    fn calls_after(&self, at: usize) -> impl Iterator<Item = &'t Call> + use<'t> {
        self.lines[at + 1..].iter().filter_map(Line::call)
    }

    fn steps(&mut self, range: Range<usize>) -> Vec<Step> {
        let mut steps = Vec::new();
        for at in range.clone() {
            let rest = at + 1..range.end;
            let (made, takes_rest) = match self.call(at).map_or("", |it| &it.name) {
                name if TELEPORTS.contains(&name) => match self.way(at) {
                    Some(way) if name == "delayed_teleport" => {
                        self.delayed.get_or_insert(way);
                        (Vec::new(), false)
                    }
                    Some(way) if name == "teleport" => (self.jump(way, rest), true),
                    Some(way) => (self.transition(at, way, rest), true),
                    None => (vec![left_out(&self.lines[at])], false),
                },
                "screen_transition" => match self.delayed.take() {
                    Some(way) => (self.transition(at, way, rest), true),
                    None => self.blink(at, rest),
                },
                "lock_controls" => (self.lock(at), false),
                "unlock_controls" => (self.unlock(), false),
                _ => (self.plain(at), false),
            };
            steps.push(Step::From(
                self.call(at).map(|it| it.place.clone()).unwrap_or_default(),
                made,
            ));
            if takes_rest {
                break;
            }
        }
        steps
    }

    fn plain(&mut self, at: usize) -> Vec<Step> {
        let (line, present) = (&self.lines[at], &mut self.present);
        let Some(mut steps) = self
            .translator
            .attempt(line, |it, call| it.action(call, present))
        else {
            return vec![left_out(line)];
        };
        let is_battle = |call: &Call| {
            call.word
                .is_some_and(|word| word.waits && word.sets == OUTCOME)
        };
        if self.hands_on && line.call().is_some_and(is_battle) {
            let result = self.translator.variable("battle_last_result");
            steps.extend([
                Step::Comment(
                    "Without a host to fight it, nothing would ever unlock the controls.".into(),
                ),
                Step::when(
                    format!("not variable_set {result}"),
                    vec![step("set_variable", &[&result, "won"])],
                ),
            ]);
        }
        steps
    }

    fn lock(&mut self, at: usize) -> Vec<Step> {
        self.locks += 1;
        let mut held = 1;
        let is_undone = self.calls_after(at).any(|call| {
            held +=
                i32::from(call.name == "lock_controls") - i32::from(call.name == "unlock_controls");
            held == 0
        });
        if is_undone {
            return vec![step("lock_controls", &[])];
        }
        self.hands_on = true;
        self.translator.hand_over = self
            .translator
            .hand_over
            .take()
            .or(self.call(at).map(|it| it.place.clone()));
        // While this event waits, another may unlock already; the helper event keeps the lock then.
        let keep = if self.calls_after(at).any(Call::waits) {
            ""
        } else {
            "keep"
        };
        vec![
            step("lock_controls", &[keep]),
            step("set_variable", &[HANDED_ON]),
        ]
    }

    fn unlock(&mut self) -> Vec<Step> {
        let unlock = step("unlock_controls", &[]);
        let held = self.locks;
        self.locks = held.saturating_sub(1);
        match held {
            0 => vec![step("clear_variable", &[HANDED_ON]), unlock],
            1 => vec![unlock],
            _ => vec![Step::Comment(
                "An earlier lock outlasts this unlock_controls.".into(),
            )],
        }
    }

    /// Tuxemon goes on while the screen fades. Also says whether the rest has been taken.
    fn blink(&mut self, at: usize, rest: Range<usize>) -> (Vec<Step>, bool) {
        let fade = self.translator.attempt(&self.lines[at], |_, call| {
            Ok(step(
                "screen_transition",
                &[&seconds(call.number(0).unwrap_or(FADE)), call.arg(1)],
            ))
        });
        match fade {
            Some(fade) if !rest.is_empty() && self.nesting < MAX_NESTING => {
                self.nesting += 1;
                (
                    vec![Step::Parallel(vec![vec![fade], self.steps(rest)])],
                    true,
                )
            }
            fade => (
                vec![fade.unwrap_or_else(|| left_out(&self.lines[at]))],
                false,
            ),
        }
    }

    fn way(&mut self, at: usize) -> Option<Way> {
        let has_fade = self
            .calls_after(at)
            .any(|it| it.name == "screen_transition");
        self.translator
            .attempt(&self.lines[at], |translator, call| {
                let unsupported = |message| Err(call.error("unsupported", message));
                let first = match call.name.as_str() {
                    "teleport_faint" => {
                        translator.faint.get_or_insert_with(|| call.place.clone());
                        let condition = Some(format!(
                            "variable_set {}",
                            translator.variable("teleport_faint")
                        ));
                        return Ok(Way {
                            go: step("call", &[FAINT]),
                            to: None,
                            condition,
                        });
                    }
                    "transition_teleport" => 0,
                    _ if call.arg(0) != "player" => {
                        return unsupported("only the player can go to another map");
                    }
                    "delayed_teleport" if !has_fade => {
                        return unsupported(
                            "its `screen_transition` must follow in the same event",
                        );
                    }
                    _ => 1,
                };
                let (go, to) =
                    translator.teleport(call, [0, 1, 2].map(|it| call.arg(first + it)))?;
                Ok(Way {
                    go,
                    to: Some(to),
                    condition: None,
                })
            })
    }

    fn stays(&self, way: &Way) -> bool {
        way.to.is_some() && way.to == self.room
    }

    fn enter(&mut self, way: &Way) {
        if !self.stays(way) {
            self.present.clear();
            self.room.clone_from(&way.to);
        }
    }

    /// The rest runs on the new map, as far as the first line that waits.
    fn jump(&mut self, way: Way, rest: Range<usize>) -> Vec<Step> {
        let stays = self.stays(&way);
        self.enter(&way);
        let first_wait = rest
            .clone()
            .find(|&at| !stays && self.call(at).is_some_and(Call::waits));
        let cut = first_wait.unwrap_or(rest.end);
        let mut steps = vec![way.go];
        steps.extend(self.steps(rest.start..cut));
        steps.extend(self.cut_off(cut..rest.end));
        steps
    }

    /// The rest runs on the old map while it fades, but the player turns only on the new one.
    /// This is not `transition_teleport`, under which the new map's events would start too late.
    fn transition(&mut self, at: usize, way: Way, rest: Range<usize>) -> Vec<Step> {
        let length = self.call(at).and_then(|it| {
            it.number(if it.name == "transition_teleport" {
                3
            } else {
                0
            })
        });
        let (length, stays) = (length.unwrap_or(FADE), self.stays(&way));
        let (mut steps, mut turns, mut waited, mut cut) = (Vec::new(), Vec::new(), 0.0, rest.start);
        while cut < rest.end {
            match self.call(cut) {
                Some(call) if call.name == "char_face" && call.arg(0) == "player" => {
                    turns.push(cut)
                }
                Some(call)
                    if call.name == "wait" && waited + call.number(0).unwrap_or(0.0) < length =>
                {
                    waited += call.number(0).unwrap_or(0.0);
                    steps.push(step("lock_controls", &[]));
                    steps.extend(self.steps(cut..cut + 1));
                }
                Some(call) if call.waits() || TELEPORTS.contains(&&*call.name) => break,
                _ => steps.extend(self.steps(cut..cut + 1)),
            }
            cut += 1;
        }
        self.enter(&way);
        let mut passage = vec![
            step("lock_controls", &[]),
            step("fade_out", &[&seconds(length)]),
            way.go,
        ];
        passage.extend(
            turns
                .into_iter()
                .flat_map(|turn| self.steps(turn..turn + 1)),
        );
        passage.push(step("fade_in", &[&seconds(length)]));
        match way.condition {
            Some(condition) => steps.push(Step::when(condition, passage)),
            None => steps.extend(passage),
        }
        if !stays {
            steps.extend(self.cut_off(cut..rest.end));
        } else if cut < rest.end {
            steps.extend((self.locks == 0).then(|| step("unlock_controls", &[])));
            steps.extend(self.steps(cut..rest.end));
        }
        steps
    }

    /// Lines that the change of map interrupts, from one that waits. A dialogue that is open stays so.
    fn cut_off(&mut self, lines: Range<usize>) -> Vec<Step> {
        let is_shown = |&at: &usize| {
            self.call(at).is_some_and(|it| {
                !TIED_TO_MAP.contains(&&*it.name) && !TELEPORTS.contains(&&*it.name)
            })
        };
        let lost = lines
            .clone()
            .next()
            .filter(is_shown)
            .map_or(lines.start, |at| at + 1);
        let mut steps = self.steps(lines.start..lost);
        for line in &self.lines[lost..lines.end] {
            self.translator.attempt(line, |_, call| -> Result<(), _> {
                Err(call.warning(
                    "after-teleport",
                    "the map changes first, so Tuxemon never carries this out",
                ))
            });
            steps.push(left_out(line));
        }
        steps
    }
}
