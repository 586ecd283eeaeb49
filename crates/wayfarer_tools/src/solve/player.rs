//! One copy of the game, into which a search types its moves.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Chance, Diagnostic, Diagnostics, Id, Intents, LanguageExt, WayfarerSystems,
    save::{SaveError, Snapshot},
    testing::TestAppExt,
};
use wayfarer_events::search::{WarnEachTime, is_racing};
use wayfarer_tiles::Board;
use wayfarer_world::{TurnTimer, search};

use super::{
    Reduction, Solver,
    graph::Label,
    ground::{Ground, watched_roamer},
    keys::Keys,
    moves::Kind,
    own_code::{Census, Unsaved},
    relevance::{Relevance, scripts_of},
    scripts::Scripts,
    sights::{Lookout, Sight},
};
use crate::{FRAME, headless_app, play::Pace};

/// How many frames may pass before Bevy gets to clear its buffers.
const HOUSEKEEPING: u32 = 256;

pub(super) struct Player {
    pub app: App,
    pub relevance: Relevance,
    pub ground: Ground,
    /// The seed that the game has, or else 0.
    pub seed: u64,
    pub keys: Option<Keys>,
    unsaved: Option<Unsaved>,
    /// Why no state's moves can all be tried.
    pub standing_doubt: Option<String>,
    beginning: Snapshot,
    /// A script may change it, and no snapshot puts it back.
    language: Option<Id>,
    lookout: Lookout,
    frames: u32,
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
        let standing_doubt = standing_doubt(world, &scripts);
        drop(scripts);
        let beginning = Snapshot::capture(world).map_err(unsavable)?;
        let language = world.resource::<Catalogue>().languages().current().cloned();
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
        })
    }

    /// The game before its opening.
    pub fn beginning(&self) -> Snapshot {
        self.beginning.clone()
    }

    /// Makes the label's move, notes its luck and sights there, and says whether the game came to rest.
    pub fn play(&mut self, answers: &[u64], label: &mut Label) -> bool {
        let (world, played) = (self.app.world_mut(), &label.played);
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
        if (self.unsaved.as_mut()).is_some_and(|unsaved| unsaved.has_changed(self.app.world())) {
            let doubt = format!("{played} changes a resource or component that is not saved");
            label.sights.push(Sight::Doubt(doubt));
        }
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

    /// Does what no restore does, and says whether that has changed the game.
    pub fn tidy(&mut self) -> bool {
        let catalogue = self.app.world().resource::<Catalogue>();
        let wanted =
            (self.language.as_ref()).filter(|&it| Some(it) != catalogue.languages().current());
        let has_switched = wanted.is_some_and(|wanted| self.app.set_language(wanted).is_ok());
        let needs_frame = has_switched || self.frames > HOUSEKEEPING;
        if needs_frame {
            self.frames = 0;
            self.app.set_frame_time(FRAME).update();
        }
        needs_frame
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        *self.app.world_mut().resource_mut() = Intents::default();
        snapshot.restore(self.app.world_mut());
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

pub(super) fn unsavable(error: SaveError) -> Diagnostic {
    let message = format!("the game cannot be saved as it starts: {error}");
    Diagnostic::error("unsavable", default(), message)
}

fn standing_doubt(world: &World, scripts: &Scripts<'_>) -> Option<String> {
    if let Some(who) = watched_roamer(world, scripts) {
        return Some(format!(
            "a script asks where `{who}` is or looks, which depends on when the player acts"
        ));
    }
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
