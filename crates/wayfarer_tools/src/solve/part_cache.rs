//! Between the graph, which keeps a state's parts as RON, and a player's copy of the game.

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    internal::{Piece, SnapshotInternals},
    save::{SaveError, Snapshot},
};
use wayfarer_events::EventEngine;

use super::{
    graph::{Entry, Graph, Node},
    player::Player,
};

/// How many parts are kept as they were read.
const CAPACITY: usize = 400;

pub(super) struct PartCache {
    /// One piece of each type, in a state's order.
    samples: Vec<Piece>,
    /// By their place in a state, and their number.
    read: HashMap<(usize, u32), Piece>,
    /// The parts that the player's game is known to have now.
    in_play: Vec<Option<u32>>,
    /// Rust code may do more in restoring a part than the part shows.
    restores_all: bool,
    scratch: String,
}

impl PartCache {
    pub fn new(player: &Player) -> Self {
        let samples: Vec<_> = player.beginning().into_pieces().collect();
        Self {
            in_play: vec![None; samples.len()],
            read: HashMap::new(),
            restores_all: player.reductions.own_code.exists
                || samples.iter().any(|it| !it.name().starts_with("wayfarer.")),
            scratch: String::new(),
            samples,
        }
    }

    /// Where a state has the built-in part of this name.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.samples.iter().position(|it| it.name() == name)
    }

    pub fn pieces(&mut self, graph: &Graph, node: Node) -> Result<Vec<Piece>, SaveError> {
        if self.read.len() > CAPACITY {
            self.read.clear();
        }
        let piece = |(at, &number): (usize, &u32)| {
            if let Some(piece) = self.read.get(&(at, number)) {
                return Ok(piece.clone());
            }
            let piece = self.samples[at].read_another(graph.part(number))?;
            self.read.insert((at, number), piece.clone());
            Ok(piece)
        };
        graph.state(node).iter().enumerate().map(piece).collect()
    }

    /// Puts the game in a state, and touches no more of it than differs.
    pub fn restore(&mut self, player: &mut Player, state: &[u32], pieces: &[Piece]) {
        if player.tidy() {
            self.lose_track();
        }
        let differs = |at: usize| self.in_play[at] != Some(state[at]);
        if !(0..state.len()).any(differs) {
            return;
        }
        // Any restore ends the running events, and their own part brings them back. Ending one cleans
        // up after it, which can change any part.
        let events = self.place_of("wayfarer.events");
        let engine = player.app.world().resource::<EventEngine>();
        let restores_all = self.restores_all || engine.running().next().is_some();
        let needed =
            (0..state.len()).filter(|&at| restores_all || differs(at) || Some(at) == events);
        player.restore(&Snapshot::from_pieces(needed.map(|at| pieces[at].clone())));
        self.in_play = state.iter().copied().map(Some).collect();
    }

    /// Says that the game is about to change.
    pub fn lose_track(&mut self) {
        self.in_play.fill(None);
    }

    /// The parts of the game as it is now, a move on from `parent`, whose pieces are `before`.
    pub fn parts(
        &mut self,
        graph: &Graph,
        parent: Node,
        before: &[Piece],
        now: Snapshot,
    ) -> Result<Vec<Entry<Box<str>>>, SaveError> {
        let part = |(at, piece): (usize, Piece)| {
            if piece == before[at] {
                return Ok(Entry::Known(graph.state(parent)[at]));
            }
            self.scratch.clear();
            piece.write(&mut self.scratch)?;
            Ok(graph.find_part(&self.scratch))
        };
        let parts: Vec<_> = now
            .into_pieces()
            .enumerate()
            .map(part)
            .collect::<Result<_, SaveError>>()?;
        if !self.restores_all {
            self.in_play = parts.iter().map(Entry::number).collect();
        }
        Ok(parts)
    }
}
