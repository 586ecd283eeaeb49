//! Plays what a search has found in a new game, as `wayfarer play` would, with nothing forgotten.

use bevy::prelude::*;
use wayfarer_core::{
    Chance, CurrentRoom,
    footprint::BattleMode,
    internal::{ChanceInternals, Draw, SnapshotInternals},
    save::{SaveError, Snapshot},
};
use wayfarer_tiles::Board;
use wayfarer_world::{
    Outcome,
    internal::{self, turn_unwatched},
    rules,
};

use super::{
    Play, goal,
    graph::{Edge, Graph, Node},
    language,
    menu::face_line,
    moves::Nightfall,
    part_cache::PartCache,
    player::{Player, load},
    verdict::Path,
};
use crate::{
    Playthrough, Reply,
    transcript::{Scribe, Setting},
};

/// How many seeds are tried for one that has the luck of a play.
const SEEDS_TRIED: u64 = 1_000_000;

pub(super) struct Replayer<'a> {
    pub setup: &'a (dyn Fn(&mut App) + Sync),
    pub player: &'a mut Player,
    pub graph: &'a Graph,
    pub setting: Setting,
    /// The save that plays start from.
    pub save: Option<&'a [u8]>,
}

/// A line, with the luck that it had and the reply.
type Exchange = (String, Vec<Draw>, Reply);

/// A play as far as it has been typed.
struct Replay {
    game: Playthrough,
    play: Play,
    scribe: Scribe,
    luck: Vec<Draw>,
    /// The options of the open choice.
    choices: Vec<String>,
}

impl Replay {
    fn record(&mut self, (line, luck, reply): Exchange) {
        self.play.transcript += &self.scribe.exchange(Some(&line), &luck, &reply);
        self.luck.extend(luck);
        let number: Option<usize> = line.parse().ok();
        let option = number.and_then(|number| self.choices.get(number.checked_sub(1)?));
        self.play.shown.push(match option {
            Some(text) => format!("{line} ({text})"),
            None if line.is_empty() => "(a blank line)".into(),
            None => line.clone(),
        });
        self.play.commands.push(line);
        self.choices = reply.choices;
    }
}

impl Replayer<'_> {
    /// The play along a path and all its luck, unless the game goes otherwise.
    pub fn replay(&mut self, about: &str, path: &Path) -> Option<(Play, Vec<Draw>)> {
        let (&opening, edges) = path.edges.split_first()?;
        let mut replay = self.open(about, opening)?;
        replay.play.is_shortest = path.is_shortest;
        for &edge in edges {
            (self.take(&mut replay.game, edge)?.into_iter()).for_each(|it| replay.record(it));
        }
        Some(self.finish(replay))
    }

    /// The play of an opening whose luck has sealed the game. It has one command, any that leaves the
    /// game going, since a dead end without commands means that no luck wins.
    pub fn replay_unlucky_opening(&mut self, opening: Edge) -> Option<(Play, Vec<Draw>)> {
        let mut replay = self.open("A dead end, by bad luck as the game opens", opening)?;
        let world = replay.game.app().world();
        let room = world.resource::<CurrentRoom>().id();
        let phrases = (self.player.phrasebook).room(
            world,
            &self.player.relevance.verbs,
            room,
            &rules::in_reach(world),
        );
        let before = Snapshot::capture(world).ok()?;
        let idle = phrases.idle.iter().map(|it| it.line.clone());
        let exchange = idle.chain([String::from("0")]).find_map(|line| {
            before.restore(replay.game.app().world_mut());
            let (reply, luck) = replay.game.line_with_luck(&line, Vec::new());
            reply.outcome.is_none().then_some((line, luck, reply))
        });
        exchange.into_iter().for_each(|it| replay.record(it));
        (replay.play.is_sealed_by_luck, replay.play.is_shortest) = (true, true);
        Some(self.finish(replay))
    }

    fn finish(&self, Replay { mut play, luck, .. }: Replay) -> (Play, Vec<Draw>) {
        // `wayfarer test` starts a new game, and fights its battles.
        if self.save.is_some()
            || self.player.app.world().get_resource() == Some(&BattleMode::Outcomes)
        {
            play.transcript.clear();
        }
        (play, luck)
    }

    fn open(&mut self, about: &str, opening: Edge) -> Option<Replay> {
        let luck = &self.graph.label(opening).luck;
        let (mut game, mut reply) = self.setting.open(self.setup, answers(luck)).ok()?;
        if let Some(save) = self.save {
            load(game.app().world_mut(), save).ok()?;
            goal::forget(game.app().world_mut());
            (game.app().world_mut().resource_mut::<Chance>()).rig(answers(luck));
            reply = game.resume();
        }
        if self.player.changes_language {
            language::save_language(game.app());
        }
        let luck = game.app().world_mut().resource_mut::<Chance>().unrig();
        let mut scribe = Scribe::default();
        let transcript = Play::heading(about)
            + &self.setting.to_string()
            + &scribe.exchange(None, &luck, &reply);
        self.has_arrived(&mut game, &reply, opening)
            .then(|| Replay {
                play: Play::new(about, transcript),
                choices: reply.choices,
                game,
                scribe,
                luck,
            })
    }

    /// Types the fewest lines that lead where the edge does.
    fn take(&mut self, game: &mut Playthrough, edge: Edge) -> Option<Vec<Exchange>> {
        let (before, label) = (
            Snapshot::capture(game.app().world()).ok()?,
            self.graph.label(edge),
        );
        for (attempt, (approach, line)) in self.wordings(&before, edge).into_iter().enumerate() {
            if attempt > 0 {
                before.restore(game.app().world_mut());
                goal::forget(game.app().world_mut());
            }
            let mut exchanges = Vec::new();
            let mut type_line = |game: &mut Playthrough, line: &str, luck: &[Draw]| {
                let (reply, drawn) = game.line_with_luck(line, answers(luck));
                exchanges.push((line.to_owned(), drawn, reply));
            };
            approach.iter().for_each(|line| type_line(game, line, &[]));
            if let Some(Nightfall {
                turn,
                wait: Some(wait),
            }) = label.played.nightfall.as_deref()
            {
                for _ in turn_unwatched(game.app().world())..*turn {
                    type_line(game, wait, &[]);
                }
            }
            type_line(game, &line, &label.luck);
            if (exchanges.last()).is_some_and(|(.., reply)| self.has_arrived(game, reply, edge)) {
                return Some(exchanges);
            }
        }
        None
    }

    /// The ways to type a move from the state `before`, the briefest first. On a map, the search has
    /// skipped the lines that bring the player to where it is made.
    fn wordings(&mut self, before: &Snapshot, edge: Edge) -> Vec<(Vec<String>, String)> {
        let played = &self.graph.label(edge).played;
        self.player.tidy();
        self.player.restore(before);
        self.player.refresh_parser();
        let is_ticking = self.player.is_ticking();
        let world = self.player.app.world();
        let lines = played.alias.iter().chain([&played.line]);
        let mut wordings: Vec<_> = lines.map(|line| (Vec::new(), line.clone())).collect();
        if let Some(region) = self.player.regions.region(world, is_ticking) {
            let (board, stance) = (
                world.resource::<Board>(),
                played.stance.unwrap_or(region.first),
            );
            let turns = [played.facing, Some(played.facing.unwrap_or_default())];
            for stops in [
                vec![stance],
                region.waypoints(board, board.player().tile(), stance),
            ] {
                let walks =
                    (stops.iter()).filter_map(|tile| internal::walk_to(world, &tile.to_string()));
                for facing in turns {
                    let approach = walks.clone().chain(facing.map(|way| face_line(world, way)));
                    wordings.push((approach.collect(), played.line.clone()));
                }
            }
        }
        wordings
    }

    fn has_arrived(&mut self, game: &mut Playthrough, reply: &Reply, edge: Edge) -> bool {
        match (edge.to, reply.outcome) {
            (Node::UNKNOWN, _) => true,
            (Node::WON, _) if goal::is_reached(game.app().world()) => true,
            (Node::WON, Some(Outcome::Won)) | (Node::LOST, Some(_)) => true,
            (to, None) if to.is_state() => self.is_in_state(game, edge).unwrap_or(false),
            _ => false,
        }
    }

    fn is_in_state(&mut self, game: &mut Playthrough, edge: Edge) -> Result<bool, SaveError> {
        let expected =
            Snapshot::from_pieces(PartCache::new(self.player).pieces(self.graph, edge.to)?);
        self.player.restore(&expected);
        let turn = turn_unwatched(self.player.app.world());
        self.player.restore(&Snapshot::capture(game.app().world())?);
        // Night may fall sooner than the search has it, as long as all else goes the same.
        if self.player.relevance.clock.skips_day() && turn == 0 {
            internal::set_turn(self.player.app.world_mut(), 0);
        }
        let (found, _) = self.player.identify(self.graph.label(edge).played.kind)?;
        Ok(found.same_progress(&expected))
    }
}

fn answers(luck: &[Draw]) -> Vec<u64> {
    luck.iter().map(|draw| draw.answer).collect()
}

/// Whether a game with this seed has each of these runs of luck.
pub(super) fn has_luck(seed: u64, plays: &[Vec<Draw>]) -> bool {
    plays.iter().all(|luck| {
        let mut chance = Chance::seeded(seed);
        luck.iter().all(|draw| chance.repeats(draw))
    })
}

/// The first such seed from `first` on.
pub(super) fn find_seed(first: u64, plays: &[Vec<Draw>]) -> Option<u64> {
    (0..SEEDS_TRIED)
        .map(|it| first.wrapping_add(it))
        .find(|&seed| has_luck(seed, plays))
}
