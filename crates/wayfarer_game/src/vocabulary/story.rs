use bevy::prelude::*;
use wayfarer_events::params::{Comparison, Param, Params, ScriptText};
use wayfarer_world::{Daytime, rules};

use super::{Change, Question, RulesAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<AddScore>("add_score")
        .add_change::<PassTurn>("pass_turn")
        .add_change::<SetDaytime>("set_daytime")
        .add_change::<Win>("win")
        .add_change::<Lose>("lose")
        .add_question::<ScoreIs>("score_is")
        .add_question::<TurnIs>("turn_is")
        .add_question::<IsDaytime>("daytime")
        .add_question::<GameOver>("game_over");
}

/// Adds to the score, or takes from it.
#[derive(Params)]
struct AddScore {
    points: i64,
}

impl Change for AddScore {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::add_score(world, self.points))
    }
}

/// Lets a turn go by, with its fight and daylight.
#[derive(Params)]
struct PassTurn;

impl Change for PassTurn {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::pass_turn(world))
    }
}

/// Ends the game as won. The first outcome stands.
#[derive(Params)]
struct Win {
    text: Option<ScriptText>,
}

impl Change for Win {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::win(world, &last_words(self.text.as_ref(), world)))
    }
}

/// Ends the game as lost. The first outcome stands.
#[derive(Params)]
struct Lose {
    text: Option<ScriptText>,
}

impl Change for Lose {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::lose(world, &last_words(self.text.as_ref(), world)))
    }
}

fn last_words(text: Option<&ScriptText>, world: &World) -> String {
    text.map(|text| text.fill(world.resource()))
        .unwrap_or_default()
}

/// Compares the score.
#[derive(Params)]
struct ScoreIs {
    cmp: Comparison,
    points: i64,
}

impl Question for ScoreIs {
    fn answer(&self, world: &World) -> bool {
        self.cmp.accepts(rules::score(world).cmp(&self.points))
    }
}

/// Compares the number of turns that have passed.
#[derive(Params)]
struct TurnIs {
    cmp: Comparison,
    turns: u64,
}

impl Question for TurnIs {
    fn answer(&self, world: &World) -> bool {
        self.cmp.accepts(rules::turn(world).cmp(&self.turns))
    }
}

/// Makes it day or night, without a word to the player, until the clock next brings dawn or dusk.
#[derive(Params)]
struct SetDaytime {
    time: TimeOfDay,
}

impl Change for SetDaytime {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_daytime(world, self.time.into()))
    }
}

/// It is this time of day.
#[derive(Params)]
struct IsDaytime {
    time: TimeOfDay,
}

#[derive(Clone, Copy, Param)]
enum TimeOfDay {
    Day,
    Night,
}

impl From<TimeOfDay> for Daytime {
    fn from(time: TimeOfDay) -> Self {
        match time {
            TimeOfDay::Day => Self::Day,
            TimeOfDay::Night => Self::Night,
        }
    }
}

impl Question for IsDaytime {
    fn answer(&self, world: &World) -> bool {
        rules::daytime(world) == self.time.into()
    }
}

/// The game has been won or lost.
#[derive(Params)]
struct GameOver;

impl Question for GameOver {
    fn answer(&self, world: &World) -> bool {
        rules::outcome(world).is_some()
    }
}
