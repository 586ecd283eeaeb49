use std::hash::{BuildHasher, RandomState};

use bevy::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

use crate::save::SaveAppExt;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Chance>()
        .save_resource::<Chance>("chance");
}

/// The one source of luck in a game. The same seed and input give the same game, on any platform.
///
/// It answers only two questions, each with few possible answers, so that a search can try them
/// all. A question with one possible answer uses up no luck.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    seed: u64,
    generator: Xoshiro256PlusPlus,
}

impl Chance {
    /// Luck that follows from `seed`.
    pub fn seeded(seed: u64) -> Self {
        Self {
            seed,
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// The seed that this began from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Does something of this probability happen? Never at 0 or below, always at 1 or above.
    pub fn happens(&mut self, probability: f64) -> bool {
        probability >= 1.0 || (probability > 0.0 && self.generator.random_bool(probability))
    }

    /// Which of `count` equally likely things, from 0? Gives 0 if there are none.
    pub fn pick(&mut self, count: u64) -> u64 {
        if count <= 1 {
            0
        } else {
            self.generator.random_range(0..count)
        }
    }
}

/// Seeded differently each time.
impl Default for Chance {
    fn default() -> Self {
        Self::seeded(RandomState::new().hash_one(()))
    }
}
