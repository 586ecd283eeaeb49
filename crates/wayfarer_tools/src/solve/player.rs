//! One copy of the game, into which a search types its moves.

use std::{hash::BuildHasher, time::Duration};

use bevy::{platform::hash::FixedHasher, prelude::*};
use wayfarer_core::{
    Catalogue, Chance, CurrentRoom, Diagnostics, Draw, Id, Intents, LanguageExt, WayfarerSystems,
    save::{SaveError, Snapshot},
    testing::TestAppExt,
};
use wayfarer_events::{
    Variables,
    search::{WarnEachTime, is_racing},
};
use wayfarer_tiles::Board;
use wayfarer_world::{Outcome, TurnTimer, rules, search};

use super::{
    Reduction, Solver,
    graph::{Arrival, Entry, Graph, Label, Node},
    ground::Ground,
    keys::Keys,
    moves::{Kind, Move, moves},
    own_code::{Census, Unsaved},
    relevance::{Relevance, id_of, scripts_of},
    sights::{Lookout, Sight},
};
use crate::{FRAME, headless_app, play::Pace};

/// The most ways in which one move is followed.
const MOST_OUTCOMES: usize = 1024;
/// How many frames may pass before Bevy gets to clear its buffers.
const HOUSEKEEPING: u32 = 256;

pub(super) struct Player {
    pub app: App,
    pub relevance: Relevance,
    pub ground: Ground,
    /// The seed that the game has, or else 0.
    pub seed: u64,
    keys: Option<Keys>,
    unsaved: Option<Unsaved>,
    /// Why no state's moves can all be tried.
    standing_doubt: Option<String>,
    beginning: Snapshot,
    /// A script may change it, and no snapshot puts it back.
    language: Option<Id>,
    lookout: Lookout,
    frames: u32,
    scratch: String,
}

/// The moves of a state, and how many were typed to learn them.
#[derive(Default)]
pub(super) struct Expansion {
    pub edges: Vec<(Entry<Label>, Arrival)>,
    pub tried: u64,
}

/// The state whose moves are being tried.
struct Origin<'a> {
    graph: &'a Graph,
    node: Node,
    snapshot: Snapshot,
    in_reach: Vec<Entity>,
    by_night: bool,
}

impl Player {
    pub fn new(setup: &(dyn Fn(&mut App) + Sync), solver: &Solver) -> Result<Self, Diagnostics> {
        let mut app = headless_app(setup);
        let census = Census::of(app.world());
        // Events wait until the search has the state before the opening, and later edits are not seen.
        let is_searching = resource_exists::<WarnEachTime>;
        app.configure_sets(
            Update,
            (
                WayfarerSystems::Events.run_if(is_searching),
                WayfarerSystems::Load.run_if(not(is_searching)),
            ),
        )
        .insert_resource(Chance::seeded(0))
        .finish_loading()?;

        let world = app.world_mut();
        let seed = world.resource::<Chance>().seed();
        world.insert_resource(Chance::seeded(0));
        world.insert_resource(WarnEachTime);
        world.resource_mut::<Board>().still_habits();
        wayfarer_game::search::forgo_undo(world);
        let unsaved = Unsaved::watch(world, &census, &solver.ignored);
        let has_own_code = unsaved.is_some();
        let scripts = scripts_of(world, solver, has_own_code);
        let relevance = Relevance::of(world, &scripts, solver, has_own_code);
        let uses = |reduction| solver.uses(reduction, has_own_code);
        let ground = Ground::of(
            &scripts,
            relevance.clock.is_counted() || !uses(Reduction::Walks),
        );
        let keys = Keys::of(world, &scripts, &relevance)
            .filter(|_| uses(Reduction::Keys) && uses(Reduction::Items));
        drop(scripts);
        let beginning = Snapshot::capture(world).map_err(|error| {
            wayfarer_core::Diagnostic::error(
                "unsavable",
                default(),
                format!("the game cannot be saved as it starts: {error}"),
            )
        })?;
        let language = world.resource::<Catalogue>().languages().current().cloned();
        let standing_doubt = standing_doubt(world);
        Ok(Self {
            standing_doubt,
            language,
            app,
            relevance,
            ground,
            seed,
            keys,
            unsaved,
            beginning,
            lookout: default(),
            frames: 0,
            scratch: String::new(),
        })
    }

    /// The game before its opening.
    pub fn beginning(&self) -> Snapshot {
        self.beginning.clone()
    }

    /// Tries every move of a state, with every luck.
    pub fn expand(&mut self, graph: &Graph, node: Node) -> Expansion {
        let snapshot = graph.snapshot(node);
        self.restore(&snapshot);
        let world = self.app.world();
        let mut origin = Origin {
            graph,
            node,
            snapshot,
            in_reach: rules::in_reach(world),
            by_night: rules::turn(world) > 0,
        };
        let moves = if node == Node::BEGINNING {
            origin.in_reach.clear();
            vec![Move::of_kind(Kind::Opening)]
        } else {
            moves(
                world,
                &self.relevance,
                self.keys.as_mut(),
                &mut self.ground,
                &origin.in_reach,
            )
        };

        let mut expansion = Expansion::default();
        let mut last_change = None;
        for played in &moves {
            // Night comes of waiting only where nothing else does.
            if played.kind == Kind::Dusk && last_change == Some(&played.line) {
                continue;
            }
            if self.try_all_luck(&origin, played, &mut expansion) {
                last_change = Some(&played.line);
            }
        }
        if let Some(doubt) = self
            .standing_doubt
            .clone()
            .filter(|_| node != Node::BEGINNING)
        {
            expansion.edges.push(unknown(graph, default(), doubt));
        }
        expansion
    }

    /// Says whether the move could change the state, or asked for luck.
    fn try_all_luck(
        &mut self,
        origin: &Origin<'_>,
        played: &Move,
        expansion: &mut Expansion,
    ) -> bool {
        let (mut untried, mut tried, mut is_cut_short) = (vec![Vec::new()], 0, false);
        let mut has_changed = false;
        while let Some(given) = untried.pop() {
            // The first move of all finds the state as it was restored.
            if expansion.tried > 0 {
                self.restore(&origin.snapshot);
            }
            let (mut label, arrival) = self.try_once(origin, played, &given);
            (label.is_alternative, tried, expansion.tried) =
                (tried > 0, tried + 1, expansion.tried + 1);
            for answers in other_luck(&label.luck, given.len()) {
                is_cut_short |= tried + untried.len() >= MOST_OUTCOMES;
                if is_cut_short {
                    break;
                }
                untried.push(answers);
            }
            let changes = !matches!(arrival, Arrival::At(node) if node == origin.node)
                || !label.luck.is_empty();
            if changes || !label.sights.is_empty() {
                expansion
                    .edges
                    .push((origin.graph.find_label(label), arrival));
            }
            has_changed |= changes;
        }
        if is_cut_short {
            let label = Label {
                played: played.clone(),
                is_alternative: true,
                ..default()
            };
            let doubt = format!(
                "{} has more than {MOST_OUTCOMES} outcomes by luck",
                describe(played)
            );
            expansion.edges.push(unknown(origin.graph, label, doubt));
        }
        has_changed
    }

    fn try_once(
        &mut self,
        origin: &Origin<'_>,
        played: &Move,
        answers: &[u64],
    ) -> (Label, Arrival) {
        let mut label = Label {
            played: played.clone(),
            ..default()
        };
        let has_rested = self.play(played, answers, &mut label);
        let (world, sights) = (self.app.world(), &mut label.sights);
        if self
            .unsaved
            .as_mut()
            .is_some_and(|unsaved| unsaved.has_changed(world))
        {
            sights.push(Sight::Doubt(format!(
                "{} changes a resource or component that is not saved",
                describe(played)
            )));
        }
        let room = rules::player_room(world).and_then(|room| Some((room, id_of(world, room)?)));
        if let (Kind::Opening, Some(start)) = (played.kind, rules::start_room(world)) {
            sights.extend(id_of(world, start).cloned().map(Sight::Room));
        }
        if let Some(((room, id), way)) = room.zip(played.opens.as_ref())
            && !rules::door_open(world, room, way)
        {
            sights.push(Sight::Shut(id.clone(), way.clone()));
        }
        let new = rules::in_reach(world)
            .into_iter()
            .filter(|it| !origin.in_reach.contains(it));
        sights.extend(new.filter_map(|thing| Sight::of_thing(world, thing)));

        let end = match rules::outcome(world) {
            Some(Outcome::Won) => Node::WON,
            Some(_) => Node::LOST,
            None if has_rested => {
                let by_night = origin.by_night || played.kind == Kind::Dusk;
                match self.identify(played.kind, by_night) {
                    Ok((snapshot, is_shortcut)) => {
                        label.is_shortcut = is_shortcut;
                        let found = origin.graph.find(origin.node, snapshot, &mut self.scratch);
                        let facts = || facts(self.app.world());
                        return (
                            label,
                            found.map_or_else(
                                |parts| Arrival::New {
                                    parts,
                                    facts: facts(),
                                },
                                Arrival::At,
                            ),
                        );
                    }
                    Err(error) => sights.push(Sight::Doubt(format!(
                        "the game cannot be saved after {}: {error}",
                        describe(played)
                    ))),
                }
                Node::UNKNOWN
            }
            None => {
                let doubt = format!(
                    "the game does not come to rest within an hour of {}",
                    describe(played)
                );
                sights.extend([Sight::Fault(doubt.clone()), Sight::Doubt(doubt)]);
                Node::UNKNOWN
            }
        };
        (label, Arrival::At(end))
    }

    /// Notes the luck and the sights in `label`, and says whether the game came to rest.
    fn play(&mut self, played: &Move, answers: &[u64], label: &mut Label) -> bool {
        let world = self.app.world_mut();
        match played.kind {
            Kind::Rewind => search::set_turn(world, 0),
            Kind::Dusk => search::set_turn(world, self.relevance.clock.dusk(world).unwrap_or(0)),
            _ => {}
        }
        if let Some(tile) = played.stance {
            world.resource_mut::<Board>().place("player", tile).ok();
        }
        if !played.line.is_empty() {
            world.resource_mut::<Intents>().send(played.line.as_str());
        }
        world.resource_mut::<Chance>().rig(answers.iter().copied());
        self.lookout.look_away(world);
        self.unsaved
            .iter_mut()
            .for_each(|unsaved| unsaved.start(world));

        let (mut pace, mut frame) = (Pace::default(), Some(FRAME));
        // A game's own systems may answer a message on the frame after it.
        let mut spare_frames = usize::from(self.unsaved.is_some());
        while let Some(length) = frame {
            self.run_frame(length);
            let world = self.app.world_mut();
            self.lookout.look(world, &mut label.sights);
            let can_hurry = !is_racing(world, &self.relevance.cosmetic);
            frame = match pace.next_frame(world, can_hurry) {
                None if spare_frames > 0 && !pace.has_given_up() => {
                    spare_frames -= 1;
                    Some(FRAME)
                }
                next => next,
            };
        }
        label.luck = self.app.world_mut().resource_mut::<Chance>().unrig();
        !pace.has_given_up()
    }

    /// The state that stands for the game as it is, and whether it is a walk further on.
    pub fn identify(&mut self, after: Kind, by_night: bool) -> Result<(Snapshot, bool), SaveError> {
        let world = self.app.world_mut();
        self.relevance.forget(world, by_night);
        let fetches = !matches!(after, Kind::Futile | Kind::Setback);
        let is_shortcut = self
            .keys
            .as_mut()
            .is_some_and(|keys| keys.forget(world, fetches));
        search::forget_wording(world);
        self.ground.forget(world);
        Ok((Snapshot::capture(world)?, is_shortcut))
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        let spoken = self
            .app
            .world()
            .resource::<Catalogue>()
            .languages()
            .current();
        let wanted = self
            .language
            .as_ref()
            .filter(|&wanted| Some(wanted) != spoken);
        let has_switched = wanted.is_some_and(|wanted| self.app.set_language(wanted).is_ok());
        if has_switched || self.frames > HOUSEKEEPING {
            self.frames = 0;
            self.app.set_frame_time(FRAME).update();
        }
        let world = self.app.world_mut();
        *world.resource_mut() = Intents::default();
        snapshot.restore(world);
    }

    fn run_frame(&mut self, length: Duration) {
        if self.unsaved.is_some() {
            return self.app.set_frame_time(length).update();
        }
        // All of Wayfarer's rules are in this one schedule.
        let world = self.app.world_mut();
        world.resource_mut::<Time<Virtual>>().advance_by(length);
        *world.resource_mut() = world.resource::<Time<Virtual>>().as_generic();
        world.run_schedule(Update);
        self.frames += 1;
    }
}

/// The answers that differ from `luck` in one draw from the `fixed`th on, and leave the rest open.
fn other_luck(luck: &[Draw], fixed: usize) -> impl Iterator<Item = Vec<u64>> {
    luck.iter()
        .enumerate()
        .skip(fixed)
        .flat_map(move |(at, draw)| {
            let others = (0..draw.answers()).filter(|&answer| answer != draw.answer);
            others.map(move |answer| {
                luck[..at]
                    .iter()
                    .map(|it| it.answer)
                    .chain([answer])
                    .collect()
            })
        })
}

fn unknown(graph: &Graph, label: Label, doubt: String) -> (Entry<Label>, Arrival) {
    let sights = vec![Sight::Doubt(doubt)];
    (
        graph.find_label(Label { sights, ..label }),
        Arrival::At(Node::UNKNOWN),
    )
}

fn describe(played: &Move) -> String {
    match played.kind {
        Kind::Opening => "the opening".into(),
        Kind::Rewind => "a frame at rest".into(),
        _ => format!("`{}`", played.line),
    }
}

fn standing_doubt(world: &World) -> Option<String> {
    let open_ended = search::own_verbs(world)
        .into_iter()
        .find(|&(_, any_words)| any_words);
    match open_ended {
        Some((verb, _)) => Some(format!(
            "the verb `{verb}` takes any words, and they cannot all be tried"
        )),
        None => (world.contains_resource::<TurnTimer>())
            .then(|| "turns pass by a `TurnTimer`, so the game is never at rest".into()),
    }
}

/// What the player has and the variables hold, and how much that is, each together with the room.
fn facts(world: &World) -> Vec<u64> {
    let room = world.resource::<CurrentRoom>().id();
    let things = rules::contents(world, rules::player(world)).iter();
    let things = things.map(|&thing| FixedHasher.hash_one((room, id_of(world, thing))));
    let variables = world.resource::<Variables>().iter();
    let variables =
        variables.map(|(name, value)| FixedHasher.hash_one((room, name, value.to_string())));
    let mut facts: Vec<_> = things.chain(variables).collect();
    facts.push(FixedHasher.hash_one((room, facts.len())));
    facts
}
