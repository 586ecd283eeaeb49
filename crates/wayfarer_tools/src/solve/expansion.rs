//! Trying every move of a state, with every luck.

use bevy::prelude::*;
use wayfarer_core::{
    Heading,
    footprint::Aspect,
    internal::{Draw, Piece},
    save::{SaveError, Snapshot},
};
use wayfarer_world::{internal::turn_unwatched, rules};

use super::{
    door_cache::DoorCache,
    graph::{Arrival, Edge, Entry, Graph, Label, Node},
    menu::{self, Menu, Stances},
    moves::{Kind, Move, Nightfall},
    observation::Observation,
    outlook::Outlook,
    part_cache::PartCache,
    player::Player,
    relaxed::Estimate,
};

/// The most ways in which one move is followed.
pub(super) const MOST_OUTCOMES: usize = 1024;
/// The most turns of one move on each of which night is made to fall.
pub(super) const MOST_TURNS: u64 = 64;

/// The edges of a state.
#[derive(Default)]
pub(super) struct Expansion {
    pub edges: Vec<(Entry<Label>, Arrival)>,
    /// How many moves it took to learn them.
    pub tried: u64,
    /// Whether the state is proved not to lead to a win.
    pub is_hopeless: bool,
}

pub(super) struct Expander {
    player: Player,
    parts: PartCache,
    doors: DoorCache,
    pub breadth: Breadth,
}

/// Which moves are tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Breadth {
    All,
    /// Only commands about one thing.
    Single,
    /// As that, and only with the luck that nothing happens by chance.
    Calm,
}

/// The answers with which nothing happens by chance.
pub(super) const CALM: [u64; 64] = [0; 64];

/// The state whose moves are being tried.
struct Origin<'a> {
    graph: &'a Graph,
    node: Node,
    pieces: Vec<Piece>,
    in_reach: Vec<Entity>,
    outlook: Option<Outlook>,
    found: Expansion,
}

/// What came of a move, with any luck.
#[derive(Default)]
struct Trial {
    /// It could change the state, or asked for luck.
    has_changed: bool,
    /// It might have gone otherwise on another tile.
    used_position: bool,
    most_turns: u64,
}

impl Expander {
    pub fn new(player: Player) -> Self {
        let parts = PartCache::new(&player);
        Self {
            doors: DoorCache::new(&parts),
            breadth: Breadth::All,
            parts,
            player,
        }
    }

    /// The player, with the game in this state.
    pub fn player_at(&mut self, graph: &Graph, node: Node) -> Result<&mut Player, SaveError> {
        self.origin(graph, node)?;
        self.parts.lose_track();
        Ok(&mut self.player)
    }

    /// Adds a state of another copy of the game to the graph.
    pub fn add(
        &mut self,
        graph: &mut Graph,
        snapshot: &Snapshot,
    ) -> Result<(Node, Outlook), SaveError> {
        self.player_at(graph, Node::BEGINNING)?.restore(snapshot);
        let (before, (now, _)) = (
            self.parts.pieces(graph, Node::BEGINNING)?,
            self.player.identify(Kind::Plain)?,
        );
        let parts = self.parts.parts(graph, Node::BEGINNING, &before, now)?;
        Ok((graph.add_state(parts), self.player.outlook()))
    }

    pub fn into_player(self) -> Player {
        self.player
    }

    /// Makes these moves with this luck from the beginning on, and adds their states to the graph.
    pub fn follow<'a>(
        &mut self,
        graph: &mut Graph,
        labels: impl Iterator<Item = &'a Label>,
    ) -> Option<Vec<Edge>> {
        let (mut node, mut edges) = (Node::BEGINNING, Vec::new());
        for Label { played, luck, .. } in labels {
            let origin = self
                .origin(graph, Some(node).filter(|it| it.is_state())?)
                .ok()?;
            let mut label = Label {
                played: played.clone(),
                ..default()
            };
            let answers: Vec<_> = luck.iter().map(|draw| draw.answer).collect();
            node = match self.try_once(&origin, &answers, &mut label, &mut default()) {
                Arrival::At(node) => node,
                Arrival::New { parts, .. } => graph.add_state(parts),
            };
            let label = graph.add_label(graph.find_label(label));
            edges.push(Edge { to: node, label });
        }
        Some(edges)
    }

    fn origin<'a>(&mut self, graph: &'a Graph, node: Node) -> Result<Origin<'a>, SaveError> {
        let pieces = self.parts.pieces(graph, node)?;
        (self.parts).restore(&mut self.player, graph.state(node), &pieces);
        self.player.refresh_parser();
        let world = self.player.app.world();
        Ok(Origin {
            graph,
            node,
            pieces,
            in_reach: rules::in_reach(world),
            outlook: graph.wants_outlooks.then(|| self.player.outlook()),
            found: default(),
        })
    }

    pub fn expand(&mut self, graph: &Graph, node: Node) -> Expansion {
        let mut origin = match self.origin(graph, node) {
            Ok(origin) => origin,
            Err(error) => {
                let doubt = format!("a state does not load again: {error}");
                let edges = vec![unknown(graph, default(), doubt)];
                return Expansion { edges, ..default() };
            }
        };
        let world = self.player.app.world();
        if node == Node::BEGINNING {
            origin.in_reach.clear();
            self.try_all_luck(&mut origin, &Move::of_kind(Kind::Opening));
            return origin.found;
        }
        origin.found.is_hopeless = origin
            .outlook
            .as_ref()
            .is_some_and(|it| it.estimate == Estimate::Hopeless);
        let dusk = self.player.relevance.clock.dusk(world);
        if self.player.keys.is_some() {
            origin.note_things_in_sight(world);
        }
        let menu = menu::menu(
            &mut self.player,
            &origin.in_reach,
            self.breadth == Breadth::All,
        );

        let (mut turns, mut wait) = (Vec::new(), None);
        for entry in &menu.entries {
            let trial = self.try_everywhere(&mut origin, &menu, entry, entry.played.clone());
            if entry.is_idle && !trial.has_changed && trial.most_turns == 1 {
                wait.get_or_insert_with(|| entry.played.line.clone());
            }
            turns.push(trial.most_turns);
        }
        if let Some(dusk) = dusk {
            // Under `keys` nothing reads the light, so night may as well fall after the move.
            let has_keys = self.player.keys.is_some();
            let entries = menu.entries.iter().zip(turns);
            for (entry, turns) in entries.filter(|(entry, _)| entry.is_idle || !has_keys) {
                if turns.min(dusk) > MOST_TURNS {
                    let doubt = format!("night may fall during a move of over {MOST_TURNS} turns");
                    origin.found.edges.push(unknown(graph, default(), doubt));
                }
                for turn in (1..=dusk).rev().take(turns.min(MOST_TURNS) as usize) {
                    let played = Move {
                        nightfall: Some(Box::new(Nightfall {
                            turn,
                            wait: wait.clone(),
                        })),
                        steps_to: None,
                        ..entry.played.clone()
                    };
                    self.try_everywhere(&mut origin, &menu, entry, played);
                }
            }
        }
        let doubts = menu.doubts.iter().chain(&self.player.standing_doubts);
        (origin.found.edges).extend(doubts.map(|doubt| unknown(graph, default(), doubt.clone())));
        origin.found
    }

    /// Tries a move on one tile, and on each other tile that it could be typed on if that may matter.
    fn try_everywhere(
        &mut self,
        origin: &mut Origin<'_>,
        menu: &Menu,
        entry: &menu::Entry,
        played: Move,
    ) -> Trial {
        if let Some(edge) =
            (self.doors).recall(origin.graph, origin.node, &played, origin.outlook.as_ref())
        {
            origin.found.edges.push(edge);
            origin.found.tried += 1;
            return default();
        }
        let mut trial = self.try_all_luck(origin, &played);
        let used_position = trial.used_position || (entry.uses_position && trial.has_changed);
        let Some(region) = menu
            .region
            .as_ref()
            .filter(|it| it.is_plain && used_position)
        else {
            return trial;
        };
        let stances = match &entry.stances {
            Stances::Exact => Vec::new(),
            Stances::Some(tiles) => tiles.clone(),
            Stances::Anywhere => region.tiles(),
        };
        let facings = match self.player.relevance.reads(Aspect::Facing.of("player")) {
            true => Heading::ALL.map(Some).into(),
            false => vec![None],
        };
        let first = (played.stance.unwrap_or(region.first), None);
        let poses = stances
            .into_iter()
            .flat_map(|tile| facings.iter().map(move |&way| (tile, way)));
        for (tile, facing) in poses.filter(|&pose| pose != first) {
            let moved = Move {
                stance: Some(tile),
                facing,
                ..played.clone()
            };
            let other = self.try_all_luck(origin, &moved);
            trial.has_changed |= other.has_changed;
            trial.most_turns = trial.most_turns.max(other.most_turns);
        }
        trial
    }

    fn try_all_luck(&mut self, origin: &mut Origin<'_>, played: &Move) -> Trial {
        let (mut untried, mut tried, mut is_cut_short) = (vec![Vec::new()], 0, false);
        if self.breadth == Breadth::Calm {
            untried[0].extend(CALM);
        }
        let mut trial = Trial::default();
        while let Some(given) = untried.pop() {
            let mut label = Label {
                played: played.clone(),
                is_alternative: tried > 0,
                ..default()
            };
            let arrival = self.try_once(origin, &given, &mut label, &mut trial);
            tried += 1;
            for answers in other_luck(&label.luck, given.len()) {
                is_cut_short |= tried + untried.len() >= MOST_OUTCOMES;
                if is_cut_short {
                    break;
                }
                untried.push(answers);
            }
            is_cut_short |= self.breadth == Breadth::Calm && !label.luck.is_empty();
            let changes = !matches!(arrival, Arrival::At(node) if node == origin.node)
                || !label.luck.is_empty();
            trial.has_changed |= changes;
            if changes || !label.observations.is_empty() {
                let edge = (origin.graph.find_label(label), arrival);
                self.doors.remember(origin.graph, origin.node, &edge);
                origin.found.edges.push(edge);
            }
        }
        origin.found.tried += tried as u64;
        if is_cut_short {
            let label = Label {
                played: played.clone(),
                is_alternative: true,
                ..default()
            };
            let doubt = match self.breadth {
                Breadth::Calm => "other luck is left out".into(),
                _ => format!("a move has more than {MOST_OUTCOMES} outcomes by luck"),
            };
            origin.found.edges.push(unknown(origin.graph, label, doubt));
        }
        trial
    }

    fn try_once(
        &mut self,
        origin: &Origin<'_>,
        answers: &[u64],
        label: &mut Label,
        trial: &mut Trial,
    ) -> Arrival {
        (self.parts).restore(
            &mut self.player,
            origin.graph.state(origin.node),
            &origin.pieces,
        );
        self.parts.lose_track();
        let turn_before = turn_unwatched(self.player.app.world());
        let has_rested = self.player.play(answers, label);
        let (world, users) = (
            self.player.app.world(),
            &self.player.relevance.position_users,
        );
        origin.note_observations(world, label);
        let mut observations = label.observations.iter();
        trial.used_position |= observations
            .any(|it| matches!(it, Observation::Event(key) if users.contains(key)))
            || self.player.will_use_position()
            || self.player.is_ticking();
        trial.most_turns =
            (trial.most_turns).max(turn_unwatched(world).saturating_sub(turn_before));
        if let Some(end) = self.player.ending(has_rested, label) {
            return Arrival::At(end);
        }
        self.arrive(origin, label).unwrap_or_else(|error| {
            let doubt = format!("the game cannot be saved between two moves: {error}");
            label.observations.push(Observation::Doubt(doubt));
            Arrival::At(Node::UNKNOWN)
        })
    }

    fn arrive(&mut self, origin: &Origin<'_>, label: &mut Label) -> Result<Arrival, SaveError> {
        let (snapshot, is_shortcut) = self.player.identify(label.played.kind)?;
        label.is_shortcut = is_shortcut;
        let parts = (self.parts).parts(origin.graph, origin.node, &origin.pieces, snapshot)?;
        let (world, before) = (self.player.app.world(), origin.outlook.as_ref());
        Ok(origin.graph.arrival(parts, || {
            let before = before?;
            let is_helpful = self.player.relaxed.follows(world, &before.estimate);
            let estimate = match before.estimate {
                // Most new states are of something dropped for no reason, and are never tried.
                Estimate::Plan { moves, .. }
                    if !is_helpful
                        && matches!(label.played.kind, Kind::Setback | Kind::Futile)
                        && self.breadth == Breadth::All =>
                {
                    Estimate::Plan {
                        moves: moves + 1,
                        wanted: Vec::new(),
                    }
                }
                _ => self.player.relaxed.estimate(world),
            };
            Some(Outlook {
                is_helpful,
                ..self.player.subjects.outlook(world, estimate)
            })
        }))
    }
}

impl Origin<'_> {
    fn note_observations(
        &self,
        world: &World,
        Label {
            played,
            observations,
            ..
        }: &mut Label,
    ) {
        // The edge of a cached step must be the same whatever lies at its end, unless the game ends there.
        if played.steps_to.is_none() || rules::outcome(world).is_some() {
            let new = (rules::in_reach(world).into_iter()).filter(|it| !self.in_reach.contains(it));
            observations.extend(new.filter_map(|thing| Observation::of_thing(world, thing)));
        }
    }

    /// Makes up for what cached steps do not note, with an edge that goes nowhere.
    fn note_things_in_sight(&mut self, world: &World) {
        let held = rules::contents(world, rules::player(world));
        for &thing in self.in_reach.iter().filter(|thing| !held.contains(thing)) {
            let observations = Vec::from_iter(Observation::of_thing(world, thing));
            if let new @ Entry::New(_) = self.graph.find_label(Label {
                observations,
                ..default()
            }) {
                self.found.edges.push((new, Arrival::At(self.node)));
            }
        }
    }
}

/// The answers that differ from `luck` in one draw from the `fixed`th on, and leave the rest open.
pub(super) fn other_luck(luck: &[Draw], fixed: usize) -> impl Iterator<Item = Vec<u64>> {
    (fixed..luck.len()).flat_map(move |at| {
        let before = move || luck[..at].iter().map(|draw| draw.answer);
        let others = (0..luck[at].answers()).filter(move |&answer| answer != luck[at].answer);
        others.map(move |answer| before().chain([answer]).collect())
    })
}

fn unknown(graph: &Graph, label: Label, doubt: String) -> (Entry<Label>, Arrival) {
    let observations = vec![Observation::Doubt(doubt)];
    let label = graph.find_label(Label {
        observations,
        ..label
    });
    (label, Arrival::At(Node::UNKNOWN))
}
