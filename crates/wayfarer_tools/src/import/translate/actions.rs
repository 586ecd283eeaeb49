//! Those of Tuxemon's actions whose meaning does not depend on the lines around them.

use std::collections::BTreeSet;

use wayfarer_core::Diagnostic;

use super::{
    Translator, event_name,
    helpers::{NO_TINT, PLAYER_NAME, TINT},
    variables::value_of,
};
use crate::import::{
    line::Call,
    media::{Kind, STAND_IN},
    script::{Step, line, step},
    words::DIRECTIONS,
};

/// The characters that are sure to be on the map, by their names in the mod.
pub(super) type Present = BTreeSet<String>;

impl Translator<'_> {
    pub(super) fn action(
        &mut self,
        call: &Call,
        present: &mut Present,
    ) -> Result<Vec<Step>, Diagnostic> {
        let (name, arg) = (call.name.as_str(), |index| call.arg(index));
        let one = match name {
            _ if call.word.is_none() => return self.external_action(&call.foreign_name(), call),
            "translated_dialog" => Step::Line(format!("dialog {}", self.text(call, arg(0)))),
            "translated_dialog_choice" | "choice_item" | "choice_monster" | "choice_npc" => {
                return Ok(self.choice(call));
            }
            "wait" => step(name, &[&seconds(call.number(0).unwrap_or_default())]),
            "call_event" => {
                self.approximate(call, "the event starts only if its conditions hold");
                let event = event_name(arg(0));
                step(
                    "start_event",
                    &[self.event_names.get(&event).unwrap_or(&event)],
                )
            }
            "load_yaml" => match self.loaded.get(arg(0)) {
                Some(Some(flag)) => step("set_variable", &[flag]),
                Some(None) => Step::Comment(format!("Every map has loaded {} already.", arg(0))),
                None => {
                    return Err(call.error(
                        "unreadable-file",
                        format!("there is no file `{}.yaml`", arg(0)),
                    ));
                }
            },

            "set_variable" => return self.set_variable(call),
            "variable_math" => return self.variable_math(call),
            "format_variable" => return Ok(self.format_variable(call)),
            "clear_variable" => step(name, &[&self.variable(arg(0))]),
            "copy_variable" => step(name, &[&self.variable(arg(0)), &self.variable(arg(1))]),
            "random_integer" => step(name, &[&self.variable(arg(0)), arg(1), arg(2)]),
            "set_random_variable" => {
                let variable = self.variable(arg(0));
                pick(&variable, call.list(1).map(|it| self.stored(it)))
            }
            "set_player_name" => pick(
                PLAYER_NAME,
                call.list(0).map(|it| value_of(self.in_main_language(it))),
            ),

            "add_item" | "random_item" => return self.add_item(call),
            "modify_money" => return Ok(self.modify_money(call)),
            "set_money" => step(name, &[&self.wallet(arg(0)), arg(1)]),
            "transfer_money" => step(name, &[&self.wallet(arg(0)), arg(1), &self.wallet(arg(2))]),

            "play_music" | "play_sound" => {
                if call.number(2).is_some_and(|loops| loops >= 0.0) {
                    self.approximate(call, "the music repeats without end");
                }
                let kind = if name == "play_music" {
                    Kind::Music
                } else {
                    Kind::Sound
                };
                let volume = if kind == Kind::Music && call.number(1) == Some(0.0) {
                    ""
                } else {
                    arg(1)
                };
                step(
                    name,
                    &[
                        &self.media.name(kind, arg(0), &call.place),
                        volume,
                        &milliseconds(call.number(3)),
                    ],
                )
            }
            "fadeout_music" => step(name, &[&milliseconds(call.number(0))]),
            "pause_music"
            | "unpause_music"
            | "stop_cinema_mode"
            | "remove_collision"
            | "update_tile_properties" => step(name, &[arg(0), arg(1)]),
            "start_cinema_mode" => {
                if !call.args.is_empty() {
                    self.approximate(call, "the bars have one size");
                }
                step(name, &[])
            }
            "set_layer" => {
                let colour = call.given(0).filter(|it| !it.eq_ignore_ascii_case("none"));
                let noted = step(
                    "set_variable",
                    &[TINT, &value_of(colour.unwrap_or(NO_TINT))],
                );
                let tint = step("set_tint", &[colour.unwrap_or_default()]);
                return Ok([tint]
                    .into_iter()
                    .chain(self.survey.asks_for_tint.then_some(noted))
                    .collect());
            }
            "camera_position" if call.given(0).and(call.given(1)).is_some() => {
                step("camera_pan", &[arg(0), arg(1), "0"])
            }
            "camera_position" => step("camera_follow", &[]),
            // Tuxemon takes a 0 for no tile at all.
            "add_collision"
                if [1, 2]
                    .iter()
                    .all(|&it| call.number(it).is_some_and(|it| it != 0.0)) =>
            {
                step(name, &[arg(0), arg(1), arg(2)])
            }
            "add_collision" => step(name, &[arg(0)]),
            "play_map_animation" => {
                let at = match call.given(4) {
                    Some(_) => arg(3).into(),
                    None => self.character(call, arg(3))?,
                };
                let animation = self.media.name(Kind::Animation, arg(0), &call.place);
                step(name, &[&animation, arg(1), arg(2), &at, arg(4)])
            }
            _ => return self.character_action(call, present),
        };
        Ok(vec![one])
    }

    fn character_action(
        &mut self,
        call: &Call,
        present: &mut Present,
    ) -> Result<Vec<Step>, Diagnostic> {
        let (name, arg) = (call.name.as_str(), |index| call.arg(index));
        let mut needed = vec![call.given(0).unwrap_or("player")];
        let mut word = name;
        let args: Vec<String> = match name {
            "create_npc" => {
                present.insert(arg(0).into());
                vec![arg(1).into(), arg(2).into(), STAND_IN.into()]
            }
            "remove_npc" => {
                present.remove(arg(0));
                return Ok(vec![step(name, &[&self.character(call, arg(0))?])]);
            }
            // In Tuxemon too, these fail for someone who is not there.
            "pathfind" | "pathfind_to_player" => {
                present.insert(arg(0).into());
                call.args[1..].into()
            }
            "set_bubble" => {
                present.insert(arg(0).into());
                Vec::from_iter(
                    call.given(1)
                        .map(|it| self.media.name(Kind::Bubble, it, &call.place)),
                )
            }
            "char_face" if !DIRECTIONS.contains(&arg(1)) => {
                needed.push(arg(1));
                vec![
                    self.character(call, arg(1))
                        .map_err(|it| it.suggest(arg(1), DIRECTIONS))?,
                ]
            }
            "char_face" | "char_move" | "char_position" | "char_speed" | "char_walk"
            | "char_run" => call.args[1..].into(),
            // Wayfarer's `char_stop` would end its wandering too. A walk of no steps does not.
            "char_stop" if self.survey.restless.contains(arg(0)) => {
                word = "char_move";
                vec!["down 0".into()]
            }
            "char_stop" => Vec::new(),
            "char_wander" | "char_look" if call.number(1) == Some(0.0) => {
                return Ok(vec![Step::Comment(format!(
                    "With 0 seconds, {name} does nothing."
                ))]);
            }
            "char_wander" | "char_look" => {
                let period = call.number(1).map(|it| it.clamp(0.5, 5.0).to_string());
                let corners: Option<Vec<_>> = (2..6)
                    .map(|index| call.given(index).map(String::from))
                    .collect();
                if name == "char_look" && call.given(2).is_some() {
                    self.approximate(call, "the character looks in all four directions");
                }
                [period.unwrap_or_default()]
                    .into_iter()
                    .chain(corners.into_iter().flatten())
                    .collect()
            }
            "set_template" => {
                word = "set_sprite";
                vec![self.sprite(arg(0), arg(1))]
            }
            "camera" => {
                word = "camera_follow";
                Vec::new()
            }
            _ => return self.external_action(name, call),
        };
        let who = self.character(call, needed[0])?;
        let args: Vec<_> = [&who]
            .into_iter()
            .chain(&args)
            .map(String::as_str)
            .collect();
        // Tuxemon passes over a line about someone who is not there, where Wayfarer ends the event.
        let mut doubts = Vec::new();
        for who in needed
            .into_iter()
            .filter(|it| *it != "player" && !present.contains(*it))
        {
            doubts.push(line("char_exists", &[&self.character(call, who)?]));
        }
        let steps = vec![step(word, &args)];
        Ok(if doubts.is_empty() {
            steps
        } else {
            vec![Step::If(doubts, steps, Vec::new())]
        })
    }

    /// The stand-in for the sprite sheet that `who` is given.
    pub(super) fn sprite(&mut self, who: &str, sprite: &str) -> String {
        self.media.sprite(match (who, sprite) {
            ("player", "default") => "player",
            (_, "default") => STAND_IN,
            _ => sprite,
        })
    }
}

fn pick(variable: &str, values: impl Iterator<Item = String>) -> Step {
    let values: Vec<_> = values.collect();
    let args: Vec<_> = [variable]
        .into_iter()
        .chain(values.iter().map(String::as_str))
        .collect();
    step("set_random_variable", &args)
}

pub(super) fn seconds(time: f64) -> String {
    time.max(0.0).to_string()
}

fn milliseconds(time: Option<f64>) -> String {
    time.map(|it| seconds(it / 1000.0)).unwrap_or_default()
}
