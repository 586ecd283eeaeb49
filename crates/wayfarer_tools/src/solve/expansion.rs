//! Trying every move of a state, with every luck.

use std::hash::BuildHasher;

use bevy::{platform::hash::FixedHasher, prelude::*};
use wayfarer_core::{
    CurrentRoom, Draw, Id,
    save::{Piece, SaveError},
};
use wayfarer_events::Variables;
use wayfarer_world::{Outcome, rules};

use super::{
    graph::{Arrival, Entry, Graph, Label, Node},
    menu::moves,
    moves::{Kind, Move},
    player::Player,
    relevance::id_of,
    shelf::Shelf,
    sights::Sight,
    strolls::Strolls,
};

/// The most ways in which one move is followed.
const MOST_OUTCOMES: usize = 1024;

/// The edges of a state.
#[derive(Default)]
pub(super) struct Expansion {
    pub edges: Vec<(Entry<Label>, Arrival)>,
    /// How many moves it took to learn them, and how many of those were typed and not remembered.
    pub tried: u64,
    pub typed: u64,
}

pub(super) struct Expander {
    player: Player,
    shelf: Shelf,
    strolls: Strolls,
}

/// The state whose moves are being tried.
struct Origin<'a> {
    graph: &'a Graph,
    node: Node,
    pieces: Vec<Piece>,
    in_reach: Vec<Entity>,
    facts: Vec<u64>,
    by_night: bool,
    found: Expansion,
}

impl Expander {
    pub fn new(player: Player) -> Self {
        let shelf = Shelf::new(&player);
        Self {
            strolls: Strolls::new(&shelf),
            shelf,
            player,
        }
    }

    pub fn expand(&mut self, graph: &Graph, node: Node) -> Expansion {
        let pieces = match self.shelf.pieces(graph, node) {
            Ok(pieces) => pieces,
            Err(error) => {
                let edges = vec![unknown(
                    graph,
                    default(),
                    format!("a state does not load again: {error}"),
                )];
                return Expansion { edges, ..default() };
            }
        };
        self.shelf
            .restore(&mut self.player, graph.state(node), &pieces);
        let Player {
            app,
            relevance,
            keys,
            ground,
            ..
        } = &mut self.player;
        let world = app.world();
        let mut origin = Origin {
            graph,
            node,
            pieces,
            in_reach: rules::in_reach(world),
            facts: facts(world),
            by_night: rules::turn(world) > 0,
            found: default(),
        };
        if node == Node::BEGINNING {
            origin.in_reach.clear();
            self.try_all_luck(&mut origin, &Move::of_kind(Kind::Opening));
            return origin.found;
        }
        let moves = moves(world, relevance, keys.as_mut(), ground, &origin.in_reach);
        if keys.is_some() {
            origin.note_things_in_sight(world);
        }

        let mut changing = Vec::new();
        for played in &moves {
            if let Some(edge) = self.strolls.recall(graph, node, played, &origin.facts) {
                origin.found.edges.push(edge);
                origin.found.tried += 1;
            } else if played.kind == Kind::Dusk && changing.contains(&&played.line) {
                // Night comes of waiting only where nothing else does.
            } else if self.try_all_luck(&mut origin, played) {
                changing.push(&played.line);
            }
        }
        let doubt = self.player.standing_doubt.clone();
        (origin.found.edges).extend(doubt.map(|doubt| unknown(graph, default(), doubt)));
        origin.found
    }

    /// Says whether the move could change the state, or asked for luck.
    fn try_all_luck(&mut self, origin: &mut Origin<'_>, played: &Move) -> bool {
        let (mut untried, mut tried, mut is_cut_short) = (vec![Vec::new()], 0, false);
        let mut has_changed = false;
        while let Some(given) = untried.pop() {
            let mut label = Label {
                played: played.clone(),
                is_alternative: tried > 0,
                ..default()
            };
            let arrival = self.try_once(origin, &given, &mut label);
            tried += 1;
            for answers in other_luck(&label.luck, given.len()) {
                is_cut_short |= tried + untried.len() >= MOST_OUTCOMES;
                if is_cut_short {
                    break;
                }
                untried.push(answers);
            }
            let changes = !matches!(arrival, Arrival::At(node) if node == origin.node)
                || !label.luck.is_empty();
            has_changed |= changes;
            if changes || !label.sights.is_empty() {
                let edge = (origin.graph.find_label(label), arrival);
                self.strolls.remember(origin.graph, origin.node, &edge);
                origin.found.edges.push(edge);
            }
        }
        origin.found.tried += tried as u64;
        origin.found.typed += tried as u64;
        if is_cut_short {
            let label = Label {
                played: played.clone(),
                is_alternative: true,
                ..default()
            };
            let doubt = format!("{played} has more than {MOST_OUTCOMES} outcomes by luck");
            origin.found.edges.push(unknown(origin.graph, label, doubt));
        }
        has_changed
    }

    fn try_once(&mut self, origin: &Origin<'_>, answers: &[u64], label: &mut Label) -> Arrival {
        (self.shelf).restore(
            &mut self.player,
            origin.graph.state(origin.node),
            &origin.pieces,
        );
        self.shelf.lose_track();
        let has_rested = self.player.play(answers, label);
        let world = self.player.app.world();
        origin.note_sights(world, label);
        let doubt = match rules::outcome(world) {
            Some(Outcome::Won) => return Arrival::At(Node::WON),
            Some(_) => return Arrival::At(Node::LOST),
            None if has_rested => match self.arrive(origin, label) {
                Ok(arrival) => return arrival,
                Err(error) => format!("the game cannot be saved after {}: {error}", label.played),
            },
            None => {
                let fault = format!(
                    "the game does not come to rest within an hour of {}",
                    label.played
                );
                label.sights.push(Sight::Fault(fault.clone()));
                fault
            }
        };
        label.sights.push(Sight::Doubt(doubt));
        Arrival::At(Node::UNKNOWN)
    }

    fn arrive(&mut self, origin: &Origin<'_>, label: &mut Label) -> Result<Arrival, SaveError> {
        let kind = label.played.kind;
        let (snapshot, is_shortcut) = self
            .player
            .identify(kind, origin.by_night || kind == Kind::Dusk)?;
        label.is_shortcut = is_shortcut;
        let parts = self
            .shelf
            .parts(origin.graph, origin.node, &origin.pieces, snapshot)?;
        let world = self.player.app.world();
        let room = world.resource::<CurrentRoom>().id();
        Ok(origin.graph.arrival(parts, || in_room(room, &facts(world))))
    }
}

impl Origin<'_> {
    fn note_sights(&self, world: &World, Label { played, sights, .. }: &mut Label) {
        if let (Kind::Opening, Some(start)) = (played.kind, rules::start_room(world)) {
            sights.extend(id_of(world, start).cloned().map(Sight::Room));
        }
        let room = rules::player_room(world).and_then(|room| Some((room, id_of(world, room)?)));
        if let Some(((room, id), way)) = room.zip(played.opens.as_ref())
            && !rules::door_open(world, room, way)
        {
            sights.push(Sight::Shut(id.clone(), way.clone()));
        }
        // A stroll's edge must be the same whatever lies at its end, unless the game ends there.
        if played.strolls_to.is_none() || rules::outcome(world).is_some() {
            let new = (rules::in_reach(world).into_iter()).filter(|it| !self.in_reach.contains(it));
            sights.extend(new.filter_map(|thing| Sight::of_thing(world, thing)));
        }
    }

    /// Makes up for what strolls do not note, with an edge that goes nowhere.
    fn note_things_in_sight(&mut self, world: &World) {
        let held = rules::contents(world, rules::player(world));
        for &thing in self.in_reach.iter().filter(|thing| !held.contains(thing)) {
            let sights = Vec::from_iter(Sight::of_thing(world, thing));
            if let new @ Entry::New(_) = self.graph.find_label(Label {
                sights,
                ..default()
            }) {
                self.found.edges.push((new, Arrival::At(self.node)));
            }
        }
    }
}

/// The answers that differ from `luck` in one draw from the `fixed`th on, and leave the rest open.
fn other_luck(luck: &[Draw], fixed: usize) -> impl Iterator<Item = Vec<u64>> {
    (fixed..luck.len()).flat_map(move |at| {
        let before = move || luck[..at].iter().map(|draw| draw.answer);
        let others = (0..luck[at].answers()).filter(move |&answer| answer != luck[at].answer);
        others.map(move |answer| before().chain([answer]).collect())
    })
}

fn unknown(graph: &Graph, label: Label, doubt: String) -> (Entry<Label>, Arrival) {
    let sights = vec![Sight::Doubt(doubt)];
    let label = graph.find_label(Label { sights, ..label });
    (label, Arrival::At(Node::UNKNOWN))
}

/// Hashes of what the player has and the variables hold, and of how much that is.
fn facts(world: &World) -> Vec<u64> {
    let things = rules::contents(world, rules::player(world)).iter();
    let things = things.map(|&thing| FixedHasher.hash_one(id_of(world, thing)));
    let variables = world.resource::<Variables>().iter();
    let variables = variables.map(|(name, value)| FixedHasher.hash_one((name, value.to_string())));
    let mut facts: Vec<_> = things.chain(variables).collect();
    facts.push(facts.len() as u64);
    facts
}

/// A fact is new again in each room.
pub(super) fn in_room(room: Option<&Id>, facts: &[u64]) -> Vec<u64> {
    let room = FixedHasher.hash_one(room);
    facts
        .iter()
        .map(|fact| FixedHasher.hash_one((room, fact)))
        .collect()
}
