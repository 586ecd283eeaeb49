//! Saves a game at rest, and tells whether two such states are the same.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_wayfarer::{
    core::{
        internal::{Piece, SnapshotInternals},
        save::Snapshot,
    },
    prelude::*,
};

use crate::{compact_ron::without_fields, game::Clock};

/// The fields of a snapshot's parts that do not tell states apart, each by how its RON begins.
/// Everything else counts, so whatever the rules come to save is kept unless it is listed here.
fn ignored_fields(part: &str) -> &'static [&'static str] {
    match part {
        "wayfarer.world" => &[
            // `Keys::add_turn_and_places` puts back what matters of these two.
            "turn:",
            "arrivals:",
            // These only let the player type less. A question is answered in the move that raises it.
            "it:",
            "earlier:",
            "last:",
            "typed:",
            "question:Some(What",
            "question:Some(Which",
        ],
        // It is only shown again after a load.
        "wayfarer.events" => &["last_line:"],
        "wayfarer.board" => &["walks:", "left_foot:", "fidget:", "rest:", "luck:"],
        // The clocks of the fade and the camera stay, since actions wait for them.
        "wayfarer.stage" => &["animations:", "tint:", "from:", "shake:"],
        "wayfarer.chance" => &["generator:"],
        _ => &[],
    }
}

#[derive(Clone)]
pub struct State {
    snapshot: Snapshot,
    /// A setting that no snapshot holds, but that decides which phrases the game understands.
    language: Option<Id>,
}

fn language(world: &World) -> Option<&Id> {
    world.resource::<Catalogue>().languages().current()
}

impl State {
    pub fn capture(world: &World) -> Self {
        Self {
            snapshot: Snapshot::capture(world).expect("a game at rest can be saved"),
            language: language(world).cloned(),
        }
    }

    pub fn restore(&self, world: &mut World) {
        if let Some(wanted) = &self.language
            && language(world) != Some(wanted)
        {
            world.set_language(wanted).unwrap();
        }
        self.snapshot.restore(world);
    }
}

/// Equal for two states that no play can tell apart.
#[derive(PartialEq, Eq, Hash)]
pub struct Key {
    language: Option<Id>,
    /// The number of each part's text.
    parts: Vec<usize>,
}

pub struct Keys {
    clock: Clock,
    numbers: HashMap<String, usize>,
    /// The latest value of each part, with its number. Most lines change few parts.
    latest: Vec<Option<(Piece, usize)>>,
    /// Whether the parser was asking a question in the latest state.
    pub is_asking: bool,
}

impl Keys {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            numbers: default(),
            latest: Vec::new(),
            is_asking: false,
        }
    }

    /// The key of `state`, which `world` must be in.
    pub fn of(&mut self, state: &State, world: &World) -> Key {
        let pieces = state.snapshot.clone().into_pieces().enumerate();
        Key {
            language: state.language.clone(),
            parts: pieces.map(|(at, it)| self.number(at, it, world)).collect(),
        }
    }

    fn number(&mut self, at: usize, piece: Piece, world: &World) -> usize {
        self.latest.resize(self.latest.len().max(at + 1), None);
        if let Some((latest, number)) = &self.latest[at]
            && *latest == piece
        {
            return *number;
        }
        let mut text = String::with_capacity(512);
        piece.write(&mut text).unwrap();
        let mut kept = without_fields(&text, ignored_fields(piece.name()));
        if piece.name() == "wayfarer.world" {
            self.is_asking = text.contains("question:");
            // A save leaves out a parser that remembers nothing.
            let length = kept
                .trim_end_matches(')')
                .trim_end_matches(",parser:(")
                .trim_end_matches(')')
                .len();
            kept.truncate(length);
            self.add_turn_and_places(&mut kept, world);
        }
        let next = self.numbers.len();
        let number = *self.numbers.entry(kept).or_insert(next);
        self.latest[at] = Some((piece, number));
        number
    }

    /// A save tells a thing that was put back from one that never moved, which no rule can. This
    /// says only what each holder holds, and in which order.
    fn add_turn_and_places(&self, text: &mut String, world: &World) {
        *text += &self.clock.earliest_like(rules::turn(world)).to_string();
        let mut holders: Vec<_> = world.resource::<Directory>().iter().collect();
        holders.sort_unstable();
        for (_, holder, entity) in holders {
            for &thing in rules::contents(world, entity) {
                let thing = &world.get::<Identity>(thing).unwrap().id;
                text.extend([" ", holder.as_str(), ">", thing.as_str()]);
            }
        }
    }
}
