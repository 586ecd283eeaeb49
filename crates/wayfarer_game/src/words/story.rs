use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Effect, Footprint, Test};
use wayfarer_events::params::{Comparison, DeclareFootprint, Param, Params, Resolver, ScriptText};
use wayfarer_world::{Daytime, internal::turn_unwatched, rules};

use super::footprints::on_maps;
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
#[param(footprint)]
struct AddScore {
    points: i64,
}

impl DeclareFootprint for AddScore {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Score)
    }
}

impl Change for AddScore {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::add_score(world, self.points))
    }
}

/// Lets a turn go by, with its fight and daylight.
#[derive(Params)]
#[param(footprint)]
struct PassTurn;

impl DeclareFootprint for PassTurn {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        // Only a monster that is next to the player fights.
        let range = || {
            Footprint::new()
                .reads(Aspect::Presence)
                .reads(Aspect::Position)
        };
        Footprint::new()
            .does(Effect::PassesTurn)
            .reads(Aspect::Outcome)
            .and(on_maps(resolver, range))
    }
}

impl Change for PassTurn {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::pass_turn(world))
    }
}

/// Ends the game as won. The first outcome stands.
#[derive(Params)]
#[param(footprint)]
struct Win {
    text: Option<ScriptText>,
}

impl DeclareFootprint for Win {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Wins)
    }
}

impl Change for Win {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::win(world, &last_words(self.text.as_ref(), world)))
    }
}

/// Ends the game as lost. The first outcome stands.
#[derive(Params)]
#[param(footprint)]
struct Lose {
    text: Option<ScriptText>,
}

impl DeclareFootprint for Lose {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Loses)
    }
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
#[param(footprint)]
struct ScoreIs {
    cmp: Comparison,
    points: i64,
}

impl DeclareFootprint for ScoreIs {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::Compares(
            Aspect::Score.into(),
            self.cmp,
            self.points.into(),
        ))
    }
}

impl Question for ScoreIs {
    fn answer(&self, world: &World) -> bool {
        self.cmp.accepts(rules::score(world).cmp(&self.points))
    }
}

/// Compares the number of turns that have passed.
#[derive(Params)]
#[param(footprint)]
struct TurnIs {
    cmp: Comparison,
    turns: u64,
}

impl DeclareFootprint for TurnIs {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let turns = i64::try_from(self.turns).unwrap_or(i64::MAX);
        Footprint::new().holds_when(Test::Compares(Aspect::Turn.into(), self.cmp, turns.into()))
    }
}

impl Question for TurnIs {
    fn answer(&self, world: &World) -> bool {
        self.cmp.accepts(turn_unwatched(world).cmp(&self.turns))
    }
}

/// Makes it day or night, without a word to the player, until the clock next brings dawn or dusk.
#[derive(Params)]
#[param(footprint)]
struct SetDaytime {
    time: TimeOfDay,
}

impl DeclareFootprint for SetDaytime {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Daytime)
    }
}

impl Change for SetDaytime {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_daytime(world, self.time.into()))
    }
}

/// It is this time of day.
#[derive(Params)]
#[param(footprint)]
struct IsDaytime {
    time: TimeOfDay,
}

impl DeclareFootprint for IsDaytime {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Daytime)
    }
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
#[param(footprint)]
struct GameOver;

impl DeclareFootprint for GameOver {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::GameOver)
    }
}

impl Question for GameOver {
    fn answer(&self, world: &World) -> bool {
        rules::outcome(world).is_some()
    }
}
