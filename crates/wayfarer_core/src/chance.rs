use std::{
    collections::VecDeque,
    hash::{BuildHasher, RandomState},
};

use bevy::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

use crate::internal::init_saved;

pub(crate) fn plugin(app: &mut App) {
    init_saved::<Chance>(app, "wayfarer.chance");
}

/// The one source of luck in a game. The same seed and input give the same game, on any platform.
///
/// It answers only two questions, each with few possible answers, so that a search can try them
/// all. A question with one possible answer uses up no luck.
#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
pub struct Chance {
    seed: u64,
    generator: Xoshiro256PlusPlus,
    #[serde(skip)]
    rigging: Option<Box<Rigging>>,
}

#[derive(Clone, Debug)]
struct Rigging {
    answers: VecDeque<u64>,
    draws: Vec<Draw>,
}

/// A question that [`Chance`] was asked, and its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    question: Question,
    /// What was picked, or 1 if it happened and 0 if not.
    pub answer: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Question {
    /// The bits of the probability.
    Happens(u64),
    Pick(u64),
}

impl Draw {
    /// How many answers it could have had.
    pub fn answers(&self) -> u64 {
        match self.question {
            Question::Happens(_) => 2,
            Question::Pick(count) => count,
        }
    }

    /// Whether it happened, if that was the question.
    pub fn happened(&self) -> Option<bool> {
        matches!(self.question, Question::Happens(_)).then_some(self.answer == 1)
    }
}

impl Chance {
    /// Luck that follows from `seed`.
    pub fn seeded(seed: u64) -> Self {
        Self {
            seed,
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
            rigging: None,
        }
    }

    /// The seed that this began from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Does something of this probability happen? Never at 0 or below, always at 1 or above.
    pub fn happens(&mut self, probability: f64) -> bool {
        probability >= 1.0
            || (probability > 0.0 && self.ask(Question::Happens(probability.to_bits())) == 1)
    }

    /// Which of `count` equally likely things, from 0? Gives 0 if there are none.
    pub fn pick(&mut self, count: u64) -> u64 {
        if count <= 1 {
            0
        } else {
            self.ask(Question::Pick(count))
        }
    }

    fn ask(&mut self, question: Question) -> u64 {
        let given = (self.rigging.as_mut()).and_then(|rigging| rigging.answers.pop_front());
        let answer = given.unwrap_or_else(|| match question {
            Question::Happens(bits) => self.generator.random_bool(f64::from_bits(bits)).into(),
            Question::Pick(count) => self.generator.random_range(0..count),
        });
        let mut draw = Draw { question, answer };
        draw.answer = answer.min(draw.answers() - 1);
        if let Some(rigging) = &mut self.rigging {
            rigging.draws.push(draw);
        }
        draw.answer
    }
}

/// Lets the tools choose and replay luck.
#[easy_ext::ext(ChanceInternals)]
pub impl Chance {
    /// Gives the next questions these [answers](Draw::answer), and notes every question until
    /// [`unrig`](Self::unrig). An answer that is too large counts as the last. It is not saved.
    fn rig(&mut self, answers: impl IntoIterator<Item = u64>) {
        let (answers, draws) = (answers.into_iter().collect(), Vec::new());
        self.rigging = Some(Box::new(Rigging { answers, draws }));
    }

    /// Drops any answers that are left, and gives what was asked since [`rig`](Self::rig).
    fn unrig(&mut self) -> Vec<Draw> {
        self.rigging.take().map(|it| it.draws).unwrap_or_default()
    }

    /// Asks the same question again, and says whether the answer is the same.
    fn repeats(&mut self, draw: &Draw) -> bool {
        self.ask(draw.question) == draw.answer
    }
}

/// Rigging is no part of a game's state.
impl PartialEq for Chance {
    fn eq(&self, other: &Self) -> bool {
        self.seed == other.seed && self.generator == other.generator
    }
}

/// Seeded differently each time.
impl Default for Chance {
    fn default() -> Self {
        // On the web, the hasher's keys are the same in every run.
        Self::seeded(RandomState::new().hash_one(bevy::platform::time::Instant::now()))
    }
}
