//! A breadth-first search of every move and every answer of chance.

use std::collections::BTreeSet;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_wayfarer::{core::internal::Draw, prelude::*};

use super::{
    Abandoned, Truth,
    commands::{largest_pile, moves},
    graph::{Branch, Graph, Move, Node},
    player::Player,
    state::{Key, Keys, State},
};
use crate::game::TestGame;

const MAX_BRANCHES: usize = 64;
/// Generated scripts use smaller numbers, so one that gets this far probably grows without end.
const MAX_NUMBER: f64 = 9.0;
const MAX_PILE: u32 = 22;

pub fn search(game: &TestGame) -> Result<Truth, Abandoned> {
    let mut states = States {
        keys: Keys::new(game.clock),
        numbers: default(),
        all: Vec::new(),
    };
    let (mut events, mut last_opened) = (BTreeSet::new(), None);
    let openings = with_all_luck(|luck| {
        let mut player = Player::load(&game.files, luck).expect("a generated game loads");
        let draws = player.finish_opening()?;
        let node = states.node(player.world())?;
        events.append(&mut player.events);
        last_opened = Some(player);
        Ok((node, draws))
    })?;
    let mut player = last_opened.expect("there is an opening");

    let mut graph = Graph::new(openings);
    while graph.moves.len() < states.all.len() {
        let moves = expand(graph.moves.len(), &mut states, &mut player, game)?;
        graph.moves.push(moves);
        // Every state that has been found is likely to cost as much as those before it.
        if player.work() * states.all.len() / graph.moves.len() > game.max_lines {
            return Err(Abandoned::TooLarge);
        }
    }
    events.append(&mut player.events);
    Ok(graph.truth(events))
}

/// Tries every move in the state with this number.
fn expand(
    number: usize,
    states: &mut States,
    player: &mut Player,
    game: &TestGame,
) -> Result<Vec<Move>, Abandoned> {
    let state = states.all[number].clone();
    state.restore(player.world());
    let mut has_left = false;
    let mut tried = Vec::new();
    for lines in moves(player.world(), &game.names) {
        let branches = with_all_luck(|luck| {
            if has_left {
                state.restore(player.world());
            }
            let draws = player.play(&lines, luck)?;
            let node = states.node(player.world())?;
            has_left = node != Node::State(number) || states.keys.is_asking;
            Ok((node, draws))
        })?;
        if player.work() > game.max_lines {
            return Err(Abandoned::TooLarge);
        }
        let new = Move::new(lines, branches);
        if !tried.iter().any(|old: &Move| old.is_as_good_as(&new)) {
            tried.push(new);
        }
    }
    Ok(tried)
}

/// Calls `play` once for each sequence of answers that chance could give it.
fn with_all_luck(
    mut play: impl FnMut(&[u64]) -> Result<(Node, Vec<Draw>), Abandoned>,
) -> Result<Vec<Branch>, Abandoned> {
    let (mut untried, mut branches) = (vec![Vec::new()], Vec::new());
    while let Some(given) = untried.pop() {
        let (to, draws) = play(&given)?;
        let luck: Vec<_> = draws.iter().map(|draw| draw.answer).collect();
        for (at, draw) in draws.iter().enumerate().skip(given.len()) {
            let others = (0..draw.answers()).filter(|&other| other != draw.answer);
            untried.extend(others.map(|other| [&luck[..at], &[other]].concat()));
        }
        branches.push(Branch { luck, to });
        if branches.len() + untried.len() > MAX_BRANCHES {
            return Err(Abandoned::TooLarge);
        }
    }
    Ok(branches)
}

/// The states found so far, numbered in that order.
struct States {
    keys: Keys,
    numbers: HashMap<Key, usize>,
    all: Vec<State>,
}

impl States {
    /// Where the game is now. A state that is new gets the next number.
    fn node(&mut self, world: &World) -> Result<Node, Abandoned> {
        match rules::outcome(world) {
            Some(Outcome::Won) => return Ok(Node::Won),
            Some(_) => return Ok(Node::Lost),
            None => {}
        }
        let state = State::capture(world);
        let key = self.keys.of(&state, world);
        let number = *self.numbers.entry(key).or_insert(self.all.len());
        if number == self.all.len() {
            if seems_unbounded(world) {
                return Err(Abandoned::Unbounded);
            }
            self.all.push(state);
        }
        Ok(Node::State(number))
    }
}

fn seems_unbounded(world: &World) -> bool {
    let variables = world.resource::<Variables>().iter();
    let numbers = variables.filter_map(|(_, value)| value.as_f64());
    let mut numbers = numbers.chain([rules::score(world) as f64]);
    numbers.any(|number| number.abs() > MAX_NUMBER) || largest_pile(world) > MAX_PILE
}
