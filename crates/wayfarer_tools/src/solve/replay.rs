//! Plays what a search has found in a new game, as `wayfarer play` would, with nothing forgotten.

use bevy::prelude::*;
use wayfarer_core::{Chance, Draw, save::Snapshot};
use wayfarer_tiles::Board;
use wayfarer_world::{Daytime, Outcome, rules, search};

use super::{
    Play,
    graph::{Edge, Graph, Node},
    moves::Kind,
    player::Player,
    shelf::Shelf,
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
}

/// A line, with the luck that it had and the reply.
type Exchange = (String, Vec<Draw>, Reply);

impl Replayer<'_> {
    /// The play along a path and all its luck, unless the game goes otherwise.
    pub fn replay(&mut self, about: String, path: &[Edge]) -> Option<(Play, Vec<Draw>)> {
        let (&opening, path) = path.split_first()?;
        let luck = &self.graph.label(opening).luck;
        let (mut play, reply) = self.setting.open(self.setup, answers(luck)).ok()?;
        let mut all_luck = play.app().world_mut().resource_mut::<Chance>().unrig();
        let mut scribe = Scribe::default();
        let mut transcript = Play::heading(&about)
            + &self.setting.to_string()
            + &scribe.exchange(None, &all_luck, &reply);
        self.has_arrived(&mut play, &reply, opening, false)
            .then_some(())?;

        let (mut commands, mut shown, mut by_night) = (Vec::new(), Vec::new(), false);
        let mut choices = reply.choices;
        for &edge in path {
            by_night |= self.graph.label(edge).played.kind == Kind::Dusk;
            for (line, luck, reply) in self.take(&mut play, edge, by_night)? {
                transcript += &scribe.exchange(Some(&line), &luck, &reply);
                all_luck.extend(luck);
                let option = line
                    .parse()
                    .ok()
                    .and_then(|number: usize| choices.get(number.checked_sub(1)?));
                shown.push(option.map_or_else(|| line.clone(), |text| format!("{line} ({text})")));
                commands.push(line);
                choices = reply.choices;
            }
        }
        Some((
            Play {
                about,
                commands,
                shown,
                transcript,
            },
            all_luck,
        ))
    }

    /// Types the fewest lines that lead where the edge does.
    fn take(
        &mut self,
        play: &mut Playthrough,
        edge: Edge,
        by_night: bool,
    ) -> Option<Vec<Exchange>> {
        let before = Snapshot::capture(play.app().world()).ok()?;
        for (attempt, lines) in self.wordings(&before, edge).into_iter().enumerate() {
            if attempt > 0 {
                before.restore(play.app().world_mut());
            }
            let (mut luck, mut exchanges) = (&self.graph.label(edge).luck[..], Vec::new());
            for line in lines {
                let (reply, drawn) = play.line_with_luck(&line, answers(luck));
                luck = luck.get(drawn.len()..).unwrap_or_default();
                exchanges.push((line, drawn, reply));
            }
            if exchanges
                .last()
                .is_none_or(|(.., reply)| self.has_arrived(play, reply, edge, by_night))
            {
                return Some(exchanges);
            }
        }
        None
    }

    /// The ways to type a move from the state `before`, the briefest first. On a map, the search
    /// has skipped the walk to where it is made.
    fn wordings(&mut self, before: &Snapshot, edge: Edge) -> Vec<Vec<String>> {
        let played = &self.graph.label(edge).played;
        self.player.tidy();
        self.player.restore(before);
        let world = self.player.app.world();
        if played.kind == Kind::Dusk {
            let (day, _) = search::day_and_night(world);
            let waits = day.unwrap_or(0).saturating_sub(rules::turn(world))
                + u64::from(rules::daytime(world) == Daytime::Day);
            return vec![vec![played.line.clone(); waits as usize]];
        }
        let mut wordings: Vec<_> = (played.alias.iter().chain([&played.line]))
            .map(|line| vec![line.clone()])
            .collect();
        if let Some(region) = self.player.ground.region(world) {
            let (board, stance) = (
                world.resource::<Board>(),
                played.stance.unwrap_or(region.first),
            );
            for stops in [
                vec![stance],
                region.waypoints(board, board.player().tile(), stance),
            ] {
                let walks = stops
                    .iter()
                    .filter_map(|tile| search::walk_to(world, &tile.to_string()));
                wordings.push(walks.chain([played.line.clone()]).collect());
            }
        }
        wordings
    }

    fn has_arrived(
        &mut self,
        play: &mut Playthrough,
        reply: &Reply,
        edge: Edge,
        by_night: bool,
    ) -> bool {
        match (edge.to, reply.outcome) {
            (Node::UNKNOWN, _) => true,
            (Node::WON, Some(Outcome::Won)) | (Node::LOST, Some(Outcome::Lost)) => true,
            (to, None) if to.is_state() => {
                Snapshot::capture(play.app().world()).is_ok_and(|real| {
                    self.player.restore(&real);
                    let found = self
                        .player
                        .identify(self.graph.label(edge).played.kind, by_night);
                    let expected = Shelf::new(self.player).pieces(self.graph, to);
                    (found.ok().zip(expected.ok())).is_some_and(|((found, _), it)| {
                        found.same_progress(&Snapshot::from_pieces(it))
                    })
                })
            }
            _ => false,
        }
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
