//! Remembers where a door leads, so that it need not be walked again with every set of keys.
//!
//! It holds only steps that [`Keys`](super::keys::Keys) knows neither to read nor to change the world's
//! part of a state. What the rules once made of the other parts, they will again.

use bevy::platform::collections::HashMap;

use super::{
    graph::{Arrival, Edge, Entry, Graph, Label, Node},
    moves::Move,
    outlook::Outlook,
    part_cache::PartCache,
};

/// How many states' steps are remembered, not counting differences in the world.
const CAPACITY: usize = 10_000;

pub(super) struct DoorCache {
    /// The world's place among a state's parts.
    world: Option<usize>,
    /// By a state's other parts: each step's label, and the other parts of where it led.
    known: HashMap<Vec<u32>, Vec<(u32, Vec<u32>)>>,
}

impl DoorCache {
    pub fn new(parts: &PartCache) -> Self {
        let (world, known) = (parts.place_of("wayfarer.world"), HashMap::new());
        Self { world, known }
    }

    /// The edge of a step, if one like it has been taken. `outlook` is that of the state.
    pub fn recall(
        &self,
        graph: &Graph,
        from: Node,
        played: &Move,
        outlook: Option<&Outlook>,
    ) -> Option<(Entry<Label>, Arrival)> {
        let (room, world, state) = (played.steps_to.as_ref()?, self.world?, graph.state(from));
        let mut taken = self.known.get(&with_part(state, world, 0))?.iter();
        let (label, after) =
            taken.find(|&&(label, _)| graph.label(Edge { to: from, label }).played == *played)?;
        let parts = with_part(after, world, state[world])
            .into_iter()
            .map(Entry::Known);
        let arrival = graph.arrival(parts.collect(), || Some(outlook?.in_room(room)));
        Some((Entry::Known(*label), arrival))
    }

    /// Takes note of an edge, if it is a step's and the graph has all that it is made of.
    pub fn remember(
        &mut self,
        graph: &Graph,
        from: Node,
        (label, arrival): &(Entry<Label>, Arrival),
    ) -> Option<()> {
        let (world, label, before) = (self.world?, label.number()?, graph.state(from));
        let taken = graph.label(Edge { to: from, label });
        taken.played.steps_to.as_ref()?;
        let after = match arrival {
            Arrival::At(to) => to.is_state().then(|| graph.state(*to).to_vec())?,
            Arrival::New { parts, .. } => parts.iter().map(Entry::number).collect::<Option<_>>()?,
        };
        if after[world] == before[world] && taken.luck.is_empty() && !taken.is_shortcut {
            if self.known.len() > CAPACITY {
                self.known.clear();
            }
            let known = self.known.entry(with_part(before, world, 0)).or_default();
            known.push((label, after));
        }
        Some(())
    }
}

fn with_part(state: &[u32], at: usize, part: u32) -> Vec<u32> {
    let mut state = state.to_vec();
    state[at] = part;
    state
}
