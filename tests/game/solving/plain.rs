//! The solver beside a plain search, which types every command in every state and forgets nothing
//! that a generated game could read.

use std::collections::{BTreeSet, HashMap};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Draw, save::Snapshot},
    events::EventCalled,
    prelude::*,
    tools::{Play, Playthrough, Reduction, Reply, SolveReport, Solver},
    world::{Closed, Dark, Doors, Lock, Outcome, happenings::GameEnded, rules},
};

use super::{
    generated::{Generated, generate},
    solver,
};
use crate::folder::GameFolder;

/// A game with more states than this is not small, and is skipped.
const MOST_STATES: usize = 600;
const WON: usize = usize::MAX;
const LOST: usize = usize::MAX - 1;

#[derive(Resource, Default)]
struct Seen {
    events: BTreeSet<String>,
    losses: BTreeSet<String>,
}

#[derive(Default)]
struct Search {
    numbers: HashMap<String, usize>,
    /// Each state, and how many commands lead to it.
    states: Vec<(Snapshot, usize)>,
    /// For each state and command, where it may lead.
    moves: Vec<Vec<Vec<usize>>>,
    openings: Vec<usize>,
    shortest_win: Option<usize>,
    seen: Seen,
}

impl Search {
    fn of(folder: &GameFolder, game: &Generated) -> Option<Self> {
        let open = |answers: &[u64]| {
            let answers = answers.to_vec();
            let set_up = |app: &mut App| {
                let answers = answers.clone();
                let rig = move |mut chance: ResMut<Chance>| chance.rig(answers.clone());
                folder.set_up(app.init_resource::<Seen>());
                app.add_systems(
                    Update,
                    rig.run_if(resource_added::<Game>)
                        .in_set(WayfarerSystems::Input),
                )
                .add_systems(Last, watch);
            };
            Playthrough::open(set_up).unwrap()
        };
        let mut search = Self::default();
        search.openings = with_all_luck(|answers| {
            let (mut play, reply) = open(answers);
            search.note(&mut play, &reply, game, 0)
        });
        let mut play = open(&[]).0;
        bevy_wayfarer::game::search::forgo_undo(play.app().world_mut());
        while let Some((snapshot, depth)) = search.states.get(search.moves.len()).cloned() {
            snapshot.restore(play.app().world_mut());
            let outcomes = commands(play.app().world(), game).into_iter().map(|line| {
                with_all_luck(|answers| {
                    snapshot.restore(play.app().world_mut());
                    play.app()
                        .world_mut()
                        .resource_mut::<Chance>()
                        .rig(answers.to_vec());
                    let reply = play.line(&line);
                    search.note(&mut play, &reply, game, depth + 1)
                })
            });
            let outcomes = outcomes.collect();
            search.moves.push(outcomes);
            if search.states.len() > MOST_STATES {
                return None;
            }
        }
        Some(search)
    }

    fn note(
        &mut self,
        play: &mut Playthrough,
        reply: &Reply,
        game: &Generated,
        depth: usize,
    ) -> (usize, Vec<Draw>) {
        assert!(!reply.gave_up);
        let world = play.app().world_mut();
        let luck = world.resource_mut::<Chance>().unrig();
        let mut seen = world.resource_mut::<Seen>();
        self.seen.events.append(&mut seen.events);
        self.seen.losses.append(&mut seen.losses);
        let number = match reply.outcome {
            Some(Outcome::Won) => {
                self.shortest_win.get_or_insert(depth);
                WON
            }
            Some(_) => LOST,
            None => {
                let snapshot = Snapshot::capture(world).unwrap();
                *self
                    .numbers
                    .entry(identity(world, &snapshot, reply, game))
                    .or_insert_with(|| {
                        self.states.push((snapshot, depth));
                        self.states.len() - 1
                    })
            }
        };
        (number, luck)
    }

    /// The states from which some command wins, with some luck or `for_sure`.
    fn winning(&self, for_sure: bool) -> Vec<bool> {
        let mut wins = vec![false; self.states.len()];
        loop {
            let before = wins.clone();
            for (state, moves) in self.moves.iter().enumerate().rev() {
                wins[state] |= moves
                    .iter()
                    .any(|outcomes| leads_to_a_win(outcomes, &wins, for_sure));
            }
            if wins == before {
                return wins;
            }
        }
    }
}

fn leads_to_a_win(outcomes: &[usize], wins: &[bool], for_sure: bool) -> bool {
    let good = |&to: &usize| to == WON || wins.get(to) == Some(&true);
    if for_sure {
        outcomes.iter().all(good)
    } else {
        outcomes.iter().any(good)
    }
}

fn watch(
    (mut started, mut called): (MessageReader<EventStarted>, MessageReader<EventCalled>),
    mut ended: MessageReader<GameEnded>,
    mut seen: ResMut<Seen>,
) {
    let events = started
        .read()
        .map(|it| &it.event)
        .chain(called.read().map(|it| &it.event));
    seen.events.extend(events.map(|event| event.to_string()));
    let losses = ended.read().filter(|it| it.outcome == Outcome::Lost);
    seen.losses
        .extend(losses.map(|it| format!("A loss: {}", it.text)));
}

fn with_all_luck(mut play: impl FnMut(&[u64]) -> (usize, Vec<Draw>)) -> Vec<usize> {
    let (mut untried, mut outcomes) = (vec![Vec::new()], Vec::new());
    while let Some(given) = untried.pop() {
        let (outcome, luck) = play(&given);
        let answers: Vec<_> = luck.iter().map(|draw| draw.answer).collect();
        untried.extend(
            (given.len()..luck.len()).map(|at| [&answers[..at], &[1 - answers[at]]].concat()),
        );
        outcomes.push(outcome);
    }
    outcomes
}

fn commands(world: &World, game: &Generated) -> Vec<String> {
    if !world.resource::<Dialogue>().choices().is_empty() {
        return vec!["1".into(), "2".into()];
    }
    let mut lines = [&game.phrases[..], &["look", "wait"].map(String::from)].concat();
    for (entity, door) in rules::exits(world, rules::player_room(world).unwrap()) {
        let verbs = if world.get::<Lock>(entity).is_some() {
            &["go", "open", "close"][..]
        } else {
            &["go"]
        };
        lines.extend(
            verbs
                .iter()
                .map(|verb| format!("{verb} {}", door.direction())),
        );
    }
    for thing in rules::in_reach(world) {
        let id = &world.get::<Identity>(thing).unwrap().id;
        let verbs: &[_] = match id.as_str() {
            "rat" => &["attack _"],
            "box" => &["take _", "drop _", "open _", "close _"],
            _ if rules::thing(world, "box").is_some() => &["take _", "drop _", "put _ in box"],
            _ => &["take _", "drop _"],
        };
        lines.extend(verbs.iter().map(|verb| verb.replace('_', id)));
    }
    lines
}

fn identity(world: &World, snapshot: &Snapshot, reply: &Reply, game: &Generated) -> String {
    let mut all: Vec<_> = world.resource::<Directory>().iter().collect();
    all.sort();
    let mut text = format!("{:?} {}", reply.room, reply.turn.min(game.last_turn));
    for (_, id, entity) in all {
        let doors = world
            .get::<Doors>(entity)
            .into_iter()
            .flat_map(|doors| doors.as_slice());
        let closed: Vec<_> = doors
            .chain([&entity])
            .map(|&it| world.get::<Closed>(it).is_some())
            .collect();
        let holder =
            rules::location(world, entity).map(|it| &world.get::<Identity>(it).unwrap().id);
        let (is_dark, state) = (
            world.get::<Dark>(entity).is_some(),
            world.get::<MonsterState>(entity),
        );
        let is_visited =
            *id == "r1" && game.events.contains("visited") && rules::visited(world, entity);
        text += &format!("{closed:?}{holder:?}{is_dark}{state:?}{is_visited}");
    }
    for (name, value) in &reply.variables {
        text += &format!("{name}={:?}", value.as_f64().map(|count| count.min(3.0)));
    }
    if game.events.contains("once: true")
        || game.events.contains("Rising")
        || !reply.choices.is_empty()
    {
        let mut parts = snapshot.clone().into_pieces();
        let events = parts.find(|part| part.name() == "wayfarer.events");
        events.unwrap().write(&mut text).unwrap();
    }
    text
}

/// Gives the solver's report, once it is known to agree; or `None` if the game is not small.
fn compare(seed: u64) -> Option<SolveReport> {
    let game = generate(seed);
    let folder = GameFolder::new(&game.world, &game.events);
    let plain = Search::of(&folder, &game)?;
    let (wins, sure) = (plain.winning(false), plain.winning(true));
    let dead_end = (wins.iter().position(|wins| !wins)).map(|state| plain.states[state].1);
    let length = |play: &Option<Play>| play.as_ref().map(|it| it.commands.len());
    let solve = |solver: Solver| {
        let report = solver.solve(|app| folder.set_up(app)).unwrap();
        let about = format!("seed {seed}\n{}\n{}\n{report}", game.world, game.events);
        assert!(report.complete, "{about}");
        assert_eq!(
            report.winnable,
            Some(plain.shortest_win.is_some()),
            "{about}"
        );
        assert_eq!(length(&report.solution), plain.shortest_win, "{about}");
        (report, about)
    };

    let (report, about) = solve(solver());
    if game.last_turn > 0 {
        // The plain search does not tell the two kinds of dead end apart.
        let has_either = |it: &SolveReport| it.dead_end.is_some() || it.time_dead_end.is_some();
        let (counted, about) = solve(solver().without(Reduction::Night));
        assert_eq!(has_either(&counted), dead_end.is_some(), "{about}");
        assert_eq!(
            length(&report.dead_end),
            length(&counted.dead_end),
            "{about}\n{report}"
        );
        assert!(
            has_either(&counted) || !has_either(&report),
            "{about}\n{report}"
        );
        return Some(report);
    }
    assert_eq!(length(&report.dead_end), dead_end, "{about}");
    let needs_luck = plain.shortest_win.is_some() && !leads_to_a_win(&plain.openings, &sure, true);
    assert_eq!(report.needs_luck, Some(needs_luck), "{about}");
    let losses = BTreeSet::from_iter(report.losses.iter().map(|it| it.about.clone()));
    assert_eq!(losses, plain.seen.losses, "{about}");
    let unreached = BTreeSet::from_iter(report.unreached_events.iter().map(|it| it.0.to_string()));
    assert!(unreached.is_disjoint(&plain.seen.events), "{about}");
    assert_eq!(
        unreached.len() + plain.seen.events.len(),
        game.events.lines().count(),
        "{about}"
    );
    Some(report)
}

#[test]
fn agrees_with_a_plain_search() {
    assert!((0..6).filter_map(compare).count() >= 3);
}

#[test]
#[ignore = "takes minutes, even optimised"]
fn agrees_with_a_plain_search_on_a_thousand_games() {
    let (mut tally, mut failed) = (HashMap::<_, u32>::new(), Vec::new());
    let first = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first.. {
        match std::panic::catch_unwind(|| compare(seed)) {
            Ok(Some(it)) => {
                *(tally.entry((it.winnable, it.dead_end.is_some(), it.needs_luck))).or_default() +=
                    1
            }
            Ok(None) => continue,
            Err(_) => failed.push(seed),
        }
        let compared = tally.values().sum::<u32>() + failed.len() as u32;
        if compared.is_multiple_of(100) {
            println!("to seed {seed}, by (winnable, has a dead end, needs luck): {tally:?}");
        }
        if compared == 1000 {
            break;
        }
    }
    assert_eq!(failed, [0_u64; 0]);
}
