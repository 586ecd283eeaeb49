use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    happenings::{GameEnded, ScoreChanged, announce},
    progress::Progress,
    wording::{say, tell},
};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// The player won.
    Won,
    /// The player lost, by dying or otherwise.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Won,
    Lost,
    Died,
}

/// The player's score, which may be negative.
pub fn score(world: &World) -> i64 {
    world.resource::<Progress>().score
}

/// Adds to the score, or takes from it.
pub fn add_score(world: &mut World, points: i64) -> bool {
    let before = score(world);
    let score = before.saturating_add(points);
    if score != before {
        world.resource_mut::<Progress>().score = score;
        let by = score - before;
        announce(world, ScoreChanged { by, score });
    }
    score != before
}

/// How the game ended, if it has.
pub fn outcome(world: &World) -> Option<Outcome> {
    (world.resource::<Progress>().ending).map(|ending| match ending {
        Ending::Won => Outcome::Won,
        Ending::Lost | Ending::Died => Outcome::Lost,
    })
}

/// Whether the player lives. Losing need not be fatal.
pub fn alive(world: &World) -> bool {
    world.resource::<Progress>().ending != Some(Ending::Died)
}

/// Says `text`, which may be empty, and ends the game as won. The first outcome stands.
pub fn win(world: &mut World, text: &str) -> bool {
    end(world, Ending::Won, text, "world.end.won")
}

/// Says `text`, which may be empty, and ends the game as lost. The first outcome stands.
pub fn lose(world: &mut World, text: &str) -> bool {
    end(world, Ending::Lost, text, "world.end.lost")
}

/// As [`lose`], and the player is no longer [`alive`].
pub fn kill_player(world: &mut World, text: &str) -> bool {
    end(world, Ending::Died, text, "world.end.died")
}

fn end(world: &mut World, ending: Ending, text: &str, key: &str) -> bool {
    if outcome(world).is_some() {
        return false;
    }
    world.resource_mut::<Progress>().ending = Some(ending);
    tell(world, text);
    if !world.contains_resource::<crate::internal::HidesScore>() {
        let score = score(world);
        say(world, key, &[("score", &score)]);
    }
    if let Some(outcome) = outcome(world) {
        let text = text.into();
        announce(world, GameEnded { outcome, text });
    }
    true
}
