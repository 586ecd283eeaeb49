//! One copy of the game, into which a search types its moves.

use std::{fmt::Display, sync::atomic::Ordering, time::Duration};

use bevy::prelude::*;
use wayfarer_core::{
    Chance, CurrentRoom, Diagnostic, Diagnostics, Id, Intents, LoadStatus, PlayState, SaveGameExt,
    UndoLimit, WayfarerSystems,
    footprint::Aspect,
    internal::{ChanceInternals, Session},
    save::{SaveError, Snapshot},
    testing::TestAppExt,
};
use wayfarer_events::{
    Dialogue, EventEngine,
    internal::{ScriptLoader, WarnEachTime, async_action, is_ticking, lines_under_way},
};
use wayfarer_tiles::{Board, Sides, internal::BoardInternals};
use wayfarer_world::{
    Outcome, TurnTimer,
    internal::{self, TurnWatch},
    rules,
};

use super::{
    Reduction, Reductions, Solver, goal,
    graph::{Label, Node},
    keys::Keys,
    language,
    limits::{Assumption, assumptions, standing_doubts},
    moves::Kind,
    observation::{Observation, Recorder},
    outlook::{Outlook, Subjects},
    own_code::{OwnCode, unseen_coroutine},
    phrases::Phrasebook,
    regions::Regions,
    relaxed::Relaxed,
    relevance::{Relevance, id_of},
    scripts::Scripts,
    unsaved::UnsavedWatch,
};
use crate::{
    FRAME, headless_app,
    play::{Pace, awaited},
    transcript::Setting,
};

/// How many frames may pass before Bevy gets to clear its buffers.
const HOUSEKEEPING: u32 = 256;

pub(super) struct Player {
    pub app: App,
    pub reductions: Reductions,
    pub relevance: Relevance,
    pub regions: Regions,
    pub phrasebook: Phrasebook,
    pub keys: Option<Keys>,
    pub relaxed: Relaxed,
    pub subjects: Subjects,
    /// The seed that the game has, or else 0.
    pub seed: u64,
    /// Why no state's moves can all be tried.
    pub standing_doubts: Vec<String>,
    pub assumptions: Vec<Assumption>,
    /// For each event, whether the search may end its caller before it is reached.
    pub may_be_missed: Vec<bool>,
    /// Whether the game can change its language, which is then part of each state.
    pub changes_language: bool,
    /// The start and language that the game opens with.
    pub setting: Setting,
    pub has_goal: bool,
    pub first_turn: u64,
    first_room: Option<Id>,
    /// Only where code of the game's own may run.
    unsaved: Option<UnsavedWatch>,
    beginning: Snapshot,
    recorder: Recorder,
    frames: u32,
}

impl Player {
    pub fn new(setup: &(dyn Fn(&mut App) + Sync), solver: &Solver) -> Result<Self, Diagnostics> {
        let mut app = headless_app(setup);
        OwnCode::prepare(&mut app, &solver.ignored);
        // Events wait until the search has the state before the opening, and later edits are not seen.
        let is_searching = resource_exists::<WarnEachTime>;
        app.configure_sets(
            Update,
            (
                WayfarerSystems::Events.run_if(is_searching),
                WayfarerSystems::Load.run_if(not(is_searching)),
            ),
        )
        .insert_resource(Chance::seeded(0));
        crate::begin(&mut app)?;

        let world = app.world_mut();
        if let Some(save) = &solver.save {
            load(world, save)?;
        }
        if solver.goal.is_none() && rules::start_room(world).is_none() {
            let problem =
                Diagnostic::error("no-goal", default(), "nothing says when the game is won");
            return Err(problem
                .with_help("a game without rooms needs a `Solver::goal`")
                .into());
        }
        let seed = world.resource::<Chance>().seed();
        world.insert_resource(Chance::seeded(0));
        world.insert_resource(WarnEachTime);
        // A game that has disabled `TilesPlugin` is searched as one that has no maps.
        world.init_resource::<wayfarer_tiles::Maps>();
        world.init_resource::<wayfarer_tiles::Stage>();
        world.get_resource_or_init::<Board>().still_habits();
        world.insert_resource(UndoLimit(0));
        internal::refresh_vocabulary(world);
        let reductions = Reductions::new(solver, OwnCode::of(world));
        if reductions.watches_turn() {
            world.init_resource::<TurnWatch>();
        }

        let scripts = Scripts::new(world, &reductions);
        if !reductions.is_opaque() {
            goal::check_names(world, &scripts)?;
        }
        let relevance = Relevance::of(world, &scripts, &reductions);
        let every_step = relevance.clock.is_counted() || !reductions.uses(Reduction::Walks);
        let keys = (reductions.uses(Reduction::Keys))
            .then(|| Keys::of(world, &scripts, &relevance))
            .flatten();
        let (regions, phrasebook) = (
            Regions::of(world, &scripts, every_step),
            Phrasebook::of(&scripts),
        );
        let standing_doubts = standing_doubts(world, &scripts, &reductions, &relevance);
        let assumptions = assumptions(world, &scripts, &reductions, &relevance);
        let relaxed = Relaxed::of(
            world,
            &scripts,
            &relevance,
            &reductions,
            solver.goal.is_some(),
        );
        let subjects = Subjects::of(world, &scripts, &relevance);
        let may_be_missed = scripts.facts.iter().map(|it| it.may_be_missed).collect();
        let changes_language = language::has_several(world)
            && (scripts.writes(Aspect::Language) || reductions.is_opaque());
        if changes_language {
            language::save_language(&mut app);
        }
        let world = app.world();
        Ok(Self {
            beginning: Snapshot::capture(world).map_err(unsavable)?,
            setting: Setting::of(world),
            first_room: (rules::player_room(world).or(rules::start_room(world)))
                .and_then(|it| id_of(world, it).cloned()),
            first_turn: internal::turn_unwatched(world),
            has_goal: solver.goal.is_some(),
            unsaved: (reductions.own_code.exists).then(|| UnsavedWatch::new(&solver.ignored)),
            app,
            reductions,
            relevance,
            regions,
            phrasebook,
            keys,
            relaxed,
            subjects,
            seed,
            standing_doubts,
            assumptions,
            may_be_missed,
            changes_language,
            recorder: default(),
            frames: 0,
        })
    }

    pub fn outlook(&self) -> Outlook {
        let world = self.app.world();
        self.subjects.outlook(world, self.relaxed.estimate(world))
    }

    /// The game before its opening.
    pub fn beginning(&self) -> Snapshot {
        self.beginning.clone()
    }

    /// Makes the label's move, notes its luck and observations there, and says whether the game came
    /// to rest.
    pub fn play(&mut self, answers: &[u64], label: &mut Label) -> bool {
        let (world, played) = (self.app.world_mut(), &label.played);
        if let Some(turn) = (played.nightfall.as_ref().map(|it| it.turn))
            .or((played.kind == Kind::Rewind).then_some(0))
        {
            internal::set_turn(world, turn);
        }
        if let Some(tile) = played.stance {
            world.resource_mut::<Board>().place("player", tile).ok();
        }
        if let Some(way) = played.facing
            && let Ok(player) = world.resource_mut::<Board>().character_mut("player")
        {
            player.facing = way;
        }
        if !played.line.is_empty() {
            world.resource_mut::<Intents>().send(played.line.as_str());
        }
        world.resource_mut::<Chance>().rig(answers.iter().copied());
        goal::forget(world);
        self.recorder.skip(world);
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.start(world);
        }

        let (mut pace, mut frame) = (Pace::default(), Some(FRAME));
        // A game's own systems may answer a message on the frame after it.
        let mut spare_frames = usize::from(self.reductions.own_code.has_systems);
        while let Some(length) = frame {
            self.run_frame(length);
            let can_hurry = self.can_hurry();
            let world = self.app.world_mut();
            self.recorder.observe(world, &mut label.observations);
            if self.is_held() {
                break;
            }
            frame = match pace.next_frame(self.app.world_mut(), can_hurry) {
                None if spare_frames > 0 && !pace.has_given_up() => {
                    spare_frames -= 1;
                    Some(FRAME)
                }
                next => next,
            };
        }
        label.luck = self.app.world_mut().resource_mut::<Chance>().unrig();
        self.note_own_code(&mut label.observations);
        self.note_rooms(label);
        !pace.has_given_up()
    }

    /// The end that the last move has come to, unless the game is at rest and goes on.
    pub fn ending(&self, has_rested: bool, label: &mut Label) -> Option<Node> {
        let world = self.app.world();
        let doubt = match rules::outcome(world) {
            _ if goal::is_reached(world) => return Some(Node::WON),
            Some(Outcome::Won) if !self.has_goal => return Some(Node::WON),
            Some(_) => return Some(Node::LOST),
            None if self.is_held() => "the game pauses, stops or loads other files in play".into(),
            None if has_rested => return None,
            None => {
                let fault = format!(
                    "the game does not come to rest within an hour, waiting for {}",
                    awaited(world)
                );
                label.observations.push(Observation::Fault(fault.clone()));
                fault
            }
        };
        label.observations.push(Observation::Doubt(doubt));
        Some(Node::UNKNOWN)
    }

    /// Notes the room that the game opens in, and a door that has failed to open.
    fn note_rooms(
        &self,
        Label {
            played,
            observations,
            ..
        }: &mut Label,
    ) {
        let world = self.app.world();
        if let (Kind::Opening, Some(start)) = (played.kind, &self.first_room) {
            observations.push(Observation::Room(start.clone()));
        }
        let room = rules::player_room(world).and_then(|room| Some((room, id_of(world, room)?)));
        if let Some(((room, id), way)) = room.zip(played.opens.as_ref())
            && !rules::door_open(world, room, way)
        {
            observations.push(Observation::Shut(id.clone(), way.clone()));
        }
    }

    /// Whether the game has paused or stopped, or has asked for files, which a search does not read.
    fn is_held(&self) -> bool {
        let world = self.app.world();
        Session::is_held(world) || world.resource::<LoadStatus>().is_loading()
    }

    /// Whether the length of the next frame can change nothing but how many frames it takes.
    fn can_hurry(&self) -> bool {
        let world = self.app.world();
        let board = world.resource::<Board>();
        let is_sliding = || {
            (board.cell(board.player().destination())).is_some_and(|it| it.endure != Sides::NONE)
        };
        !self.relevance.has_timers
            && match lines_under_way(world, &self.relevance.traits) {
                0 => true,
                1 => !is_sliding(),
                _ => false,
            }
    }

    fn note_own_code(&mut self, observations: &mut Vec<Observation>) {
        let world = self.app.world();
        let unsaved = self.unsaved.iter_mut().flat_map(|it| it.changed(world));
        observations.extend(unsaved.map(|name| {
            Observation::Unsaved(format!("`{name}` changes in play, and is not saved"))
        }));
        observations.extend(async_action(world, &self.relevance.traits).map(|name| {
            Observation::Doubt(format!("the `async` action `{name}` is under way between two moves, and its progress cannot be saved"))
        }));
        if world.contains_resource::<TurnTimer>() {
            let doubt = "turns pass by a `TurnTimer`, so the game is never at rest";
            observations.push(Observation::Doubt(doubt.into()));
        }
        if self.reductions.own_code.exists && !self.reductions.trusts_own_code {
            observations.extend(
                self.reductions
                    .own_code
                    .free_coroutine(world)
                    .map(|it| Observation::Doubt(unseen_coroutine(&it))),
            );
        }
        let watch = world.get_resource::<TurnWatch>();
        if watch.is_some_and(|it| it.0.swap(false, Ordering::Relaxed)) {
            observations.push(Observation::TurnRead);
        }
    }

    pub fn is_ticking(&self) -> bool {
        is_ticking(self.app.world(), &self.relevance.traits)
    }

    /// Whether a scene has stopped at a choice, and its rest may use the player's position.
    pub fn will_use_position(&self) -> bool {
        let (world, relevance) = (self.app.world(), &self.relevance);
        let engine = world.resource::<EventEngine>();
        let is_user = |event| relevance.position_users.contains(event);
        world.resource::<Dialogue>().current().is_some()
            && (relevance
                .room(world.resource::<CurrentRoom>().id())
                .uses_position
                || engine.queued().any(is_user)
                || engine
                    .running()
                    .any(|it| relevance.position_users.contains(&it.event)))
    }

    /// The state that stands for the game as it is, and whether it is a walk further on.
    pub fn identify(&mut self, after: Kind) -> Result<(Snapshot, bool), SaveError> {
        let world = self.app.world_mut();
        self.relevance.canonicalise(world);
        let fetches = !matches!(after, Kind::Futile | Kind::Setback);
        let is_shortcut =
            (self.keys.as_mut()).is_some_and(|keys| keys.canonicalise(world, fetches));
        self.canonicalise_board();
        Ok((Snapshot::capture(self.app.world())?, is_shortcut))
    }

    /// Puts the player on the tile that stands for their region, facing the default way.
    fn canonicalise_board(&mut self) {
        let (is_ticking, is_held) = (self.is_ticking(), self.will_use_position());
        let world = self.app.world_mut();
        let board = world.resource::<Board>();
        let player = board.player();
        let can_move = !is_held && !player.is_walking() && !player.is_stepping();
        let region = (self.regions.region(world, is_ticking)).filter(|it| it.is_plain && can_move);
        if let Some(region) = region {
            let mut board = world.resource_mut::<Board>();
            board.place("player", region.first).ok();
            if let Ok(player) = board.character_mut("player") {
                player.facing = default();
            }
        }
    }

    /// Does what no restore does, and says whether that has changed the game.
    pub fn tidy(&mut self) -> bool {
        let needs_frame = self.frames > HOUSEKEEPING;
        if needs_frame {
            self.frames = 0;
            self.app.set_frame_time(FRAME).update();
        }
        needs_frame
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        let world = self.app.world_mut();
        *world.resource_mut() = Intents::default();
        *world.resource_mut() = PlayState::Playing;
        snapshot.restore(world);
        if world.resource::<LoadStatus>().is_loading() {
            (world.resource::<ScriptLoader>().load)(world);
        }
    }

    /// Makes the parser speak the present language, which it otherwise does from the next frame.
    pub fn refresh_parser(&mut self) {
        let world = self.app.world_mut();
        if self.changes_language {
            internal::refresh_vocabulary(world);
        }
    }

    fn run_frame(&mut self, length: Duration) {
        if self.reductions.own_code.exists {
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

/// Puts the game in the state of a save, which must fit it as it is.
pub(super) fn load(world: &mut World, save: &[u8]) -> Result<(), Diagnostics> {
    let refusal = |why: &dyn Display| {
        Diagnostic::error(
            "unusable-save",
            default(),
            format!("cannot start from the save: {why}"),
        )
    };
    match world.load_save(save) {
        Err(error) => Err(refusal(&error).into()),
        Ok(_) if world.resource::<LoadStatus>().is_loading() => {
            Err(refusal(&"it is of another level than the game starts with").into())
        }
        Ok(_) if rules::outcome(world).is_some() => Err(refusal(&"its game is over").into()),
        Ok(_) => Ok(()),
    }
}

pub(super) fn unsavable(error: SaveError) -> Diagnostic {
    let message = format!("the game cannot be saved as it starts: {error}");
    Diagnostic::error("unsavable", default(), message)
}
