//! Learns what each move does from the real rules, one kind of state at a time.

mod menus;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use indexmap::IndexSet;
use wayfarer_events::internal::Trace;
use wayfarer_world::{
    Daytime,
    internal::{Parsed, ParserTrace, turn_unwatched},
    rules,
};

use super::{
    GaveUp,
    cells::{Cell, Cells},
    cube::{Change, Code, Codes, Cube, Literal, Rewrite, Write},
    diagram::{Diagram, Set},
    guard::{Context, Generalised, Guard, Run},
    layout::{Layout, Locations, stack_or_thing},
    model::{Model, Rule, Stage},
};
use crate::solve::{
    expansion::{MOST_OUTCOMES, MOST_TURNS, other_luck},
    graph::{Graph, Label, Node},
    menu,
    moves::{Kind, Move, Nightfall},
    observation::Observation,
    part_cache::PartCache,
    player::Player,
};

/// What one run of the rules costs, in the diagram's work.
pub const COST_OF_RUN: i64 = 10_000;

pub struct Learner {
    pub player: Player,
    pub cells: Cells,
    layout: Layout,
    parts: PartCache,
    /// Each of its states is a control.
    graph: Graph,
    controls: Vec<Control>,
    /// What some run has shown.
    pub seen: HashSet<Observation>,
    pub runs: u64,
}

#[derive(Default)]
struct Control {
    /// Each with the states for which it has yet to be done.
    tasks: Vec<(Task, Vec<Cube>)>,
    /// The moves that have a task, by their place in the model.
    moves: HashSet<usize>,
    locations: Locations,
    /// The line with which to wait for night, if that is sure to change nothing else.
    wait: Option<String>,
}

#[derive(Clone, Copy)]
enum Task {
    Try(usize),
    /// Adds the moves that are worth trying for these things or doors, whatever else is in reach.
    Menu(Option<Entity>, Option<Entity>),
    /// Adds those that depend on all that is in reach.
    Lists,
}

/// One state, in which a task is done for all that are like it.
struct Witness<'a> {
    control: Node,
    state: &'a [Code],
}

impl Learner {
    pub fn new(mut player: Player, cells: Cells, layout: Layout) -> Result<Self, GaveUp> {
        player.app.init_resource::<ParserTrace>();
        Ok(Self {
            graph: Graph::new(player.beginning())?,
            parts: PartCache::new(&player),
            controls: Vec::new(),
            seen: default(),
            runs: 0,
            player,
            cells,
            layout,
        })
    }

    /// Adds to the model until it has a rule for each move that is worth trying in these states.
    pub fn learn(
        &mut self,
        model: &mut Model,
        diagram: &mut Diagram,
        control: Node,
        states: Set,
        stage: Stage,
    ) -> Result<(), GaveUp> {
        self.controls.resize_with(self.graph.len(), default);
        if self.controls[control.index()].tasks.is_empty() {
            match control {
                Node::BEGINNING => self.add_move(model, control, Move::of_kind(Kind::Opening)),
                _ => self.add_task(control, Task::Menu(None, None), default()),
            }
        }
        let codes = diagram.projection(states);
        let may_have = |(cell, allowed): &Literal| !codes[*cell].intersection(allowed).is_empty();
        let mut next = 0;
        while let Some((task, open)) = self.controls[control.index()].tasks.get_mut(next) {
            let (task, mut unmet) = (*task, Vec::new());
            let is_due = !matches!(task, Task::Try(at) if Stage::of(&model.moves[at]) > stage);
            let mut open = std::mem::take(open);
            while let Some(mut cube) = open.pop_if(|_| is_due) {
                let state = (cube.literals().iter().all(may_have))
                    .then(|| diagram.pick(states, &cube, &self.cells.start));
                let Some(state) = state.flatten() else {
                    unmet.push(cube);
                    continue;
                };
                let (witness, runs) = (
                    Witness {
                        control,
                        state: &state,
                    },
                    self.runs,
                );
                open.extend(match task {
                    Task::Try(played) => self.try_move(model, &witness, played, &mut cube)?,
                    Task::Menu(first, other) => {
                        self.read_menu(model, &witness, [first, other], &mut cube)?
                    }
                    Task::Lists => self.read_lists(model, &witness, &mut cube)?,
                });
                diagram.budget -= COST_OF_RUN * (self.runs - runs) as i64;
                if diagram.is_spent() {
                    return Err(GaveUp);
                }
            }
            open.append(&mut unmet);
            self.controls[control.index()].tasks[next].1 = open;
            next += 1;
        }
        Ok(())
    }

    fn add_task(&mut self, control: Node, task: Task, cube: Cube) {
        self.controls[control.index()]
            .tasks
            .push((task, vec![cube]));
    }

    /// Any line can be typed in any state, so a move is tried in all of its control.
    fn add_move(&mut self, model: &mut Model, control: Node, played: Move) {
        let (at, _) = model.moves.insert_full(played);
        if self.controls[control.index()].moves.insert(at) {
            self.add_task(control, Task::Try(at), default());
        }
    }

    fn put_in_state(&mut self, witness: &Witness<'_>) -> Result<(), GaveUp> {
        let pieces = self.parts.pieces(&self.graph, witness.control)?;
        (self.parts).restore(&mut self.player, self.graph.state(witness.control), &pieces);
        self.parts.lose_track();
        self.player.refresh_parser();
        if witness.control != Node::BEGINNING {
            let world = self.player.app.world_mut();
            self.cells.write(world, &self.cells.blank, witness.state);
            world.flush();
        }
        self.runs += 1;
        Ok(())
    }

    fn guard<'a>(
        &'a self,
        witness: &Witness<'a>,
        rooms: Vec<Entity>,
        has_night: bool,
    ) -> Guard<'a> {
        let context = Context {
            world: self.player.app.world(),
            cells: &self.cells,
            layout: &self.layout,
            relevance: &self.player.relevance,
            locations: &self.controls[witness.control.index()].locations,
            before: witness.state,
        };
        Guard::new(context, rooms, has_night)
    }

    fn guard_here<'a>(&'a self, witness: &Witness<'a>) -> Guard<'a> {
        let world = self.player.app.world();
        self.guard(
            witness,
            Vec::from_iter(rules::player_room(world)),
            is_night(world),
        )
    }

    /// Makes the move with every luck, and adds a rule for each.
    fn try_move(
        &mut self,
        model: &mut Model,
        witness: &Witness<'_>,
        played: usize,
        cube: &mut Cube,
    ) -> Result<Vec<Cube>, GaveUp> {
        let (mut untried, mut outcomes, mut rest) = (vec![Vec::new()], Vec::new(), Vec::new());
        while let Some(given) = untried.pop() {
            let mut label = Label {
                played: model.moves[played].clone(),
                is_alternative: !outcomes.is_empty(),
                ..default()
            };
            let (to, generalised) = self.try_once(model, witness, &given, &mut label)?;
            untried.extend(other_luck(&label.luck, given.len()).take(MOST_OUTCOMES));
            if untried.len() + outcomes.len() >= MOST_OUTCOMES {
                return Err(GaveUp);
            }
            rest.extend(cube.split(&generalised.literals));
            outcomes.push((label, to, generalised.writes));
        }
        for (label, to, writes) in outcomes {
            self.seen.extend(label.observations.iter().cloned());
            let rewrite = self.rewrite(cube, writes);
            model.add(
                witness.control,
                Rule {
                    played,
                    label,
                    to,
                    rewrite,
                },
            );
        }
        Ok(rest)
    }

    fn try_once(
        &mut self,
        model: &mut Model,
        witness: &Witness<'_>,
        luck: &[u64],
        label: &mut Label,
    ) -> Result<(Node, Generalised), GaveUp> {
        self.put_in_state(witness)?;
        let world = self.player.app.world_mut();
        let (mut rooms, was_night) = (Vec::from_iter(rules::player_room(world)), is_night(world));
        let (turn, dusk) = (
            turn_unwatched(world),
            self.player.relevance.clock.dusk(world),
        );
        Trace::restart(world);
        world.resource_mut::<ParserTrace>().take();
        let has_rested = self.player.play(luck, label);
        let world = self.player.app.world_mut();
        let (traced, parsed) = (
            world.resource_mut::<Trace>().take(),
            world.resource_mut::<ParserTrace>().take(),
        );
        let ending = self.player.ending(has_rested, label);
        if label.is_blind() {
            return Err(GaveUp);
        }
        let world = self.player.app.world();
        (self.seen).extend(
            rules::in_reach(world)
                .into_iter()
                .filter_map(|it| Observation::of_thing(world, it)),
        );
        let entered = label.observations.iter().filter_map(|it| match it {
            Observation::Room(id) => rules::room(world, id),
            _ => None,
        });
        let has_arrived = entered.clone().next().is_some();
        rooms.extend(entered);
        let turns = turn_unwatched(world).saturating_sub(turn);
        let has_night = was_night || is_night(world) || turns > 1;
        if let Some(dusk) =
            dusk.filter(|_| label.played.nightfall.is_none() && label.played.kind != Kind::Opening)
        {
            self.add_nightfalls(model, witness.control, &label.played, turns.min(dusk), dusk)?;
        }

        let (to, after) = match ending {
            Some(end) => (end, self.cells.read(self.player.app.world())),
            None => self.arrive(witness.control)?,
        };
        let world = self.player.app.world();
        let mut named = IndexSet::<Entity>::new();
        for parsed in &parsed {
            if let Parsed::Words(words) = parsed {
                named.extend(self.layout.things_named(world, words));
            }
        }
        let run = Run {
            parsed,
            traced,
            after,
            has_arrived,
            goes_on: ending.is_none(),
        };
        let guard = self.guard(witness, rooms, has_night);
        let generalised = match label.played.kind {
            Kind::Opening => Some(guard.opening(&run)),
            _ => guard.generalise(&run, &Vec::from_iter(named)),
        };
        Ok((to, generalised.ok_or(GaveUp)?))
    }

    fn add_nightfalls(
        &mut self,
        model: &mut Model,
        control: Node,
        played: &Move,
        turns: u64,
        dusk: u64,
    ) -> Result<(), GaveUp> {
        if turns > MOST_TURNS {
            return Err(GaveUp);
        }
        for turn in (1..=dusk).rev().take(turns as usize) {
            let wait = self.controls[control.index()].wait.clone();
            let nightfall = Some(Box::new(Nightfall { turn, wait }));
            self.add_move(
                model,
                control,
                Move {
                    nightfall,
                    ..played.clone()
                },
            );
        }
        Ok(())
    }

    /// Divides the game, which is at rest, into its control and its cells.
    fn arrive(&mut self, from: Node) -> Result<(Node, Vec<Code>), GaveUp> {
        let world = self.player.app.world_mut();
        let unbounded = self.cells.read(world);
        self.player.relevance.canonicalise(world);
        let mut after = self.cells.read(world);
        self.cells.write(world, &after, &self.cells.blank);
        world.flush();
        for (at, _) in self
            .cells
            .iter()
            .filter(|it| matches!(it.1, Cell::Variable(_)))
        {
            after[at] = unbounded[at];
        }
        let (snapshot, _) = self.player.identify(Kind::Plain)?;
        let before = self.parts.pieces(&self.graph, from)?;
        let parts = self.parts.parts(&self.graph, from, &before, snapshot)?;
        Ok((self.graph.add_state(parts), after))
    }

    fn rewrite(&self, cube: &Cube, writes: Vec<(usize, Write)>) -> Rewrite {
        let writes: HashMap<_, _> = writes.into_iter().collect();
        let mut cells: Vec<_> = cube
            .literals()
            .iter()
            .map(|it| it.0)
            .chain(writes.keys().copied())
            .collect();
        cells.sort_unstable();
        cells.dedup();
        let change = |cell| Change {
            cell,
            allowed: cube.codes(cell).cloned().unwrap_or_else(Codes::all),
            write: writes.get(&cell).copied().unwrap_or(Write::Keep),
            bounds: self.cells.bounds(cell),
        };
        Rewrite(cells.into_iter().map(change).collect())
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.runs as usize * 500
    }
}

fn is_night(world: &World) -> bool {
    rules::daytime(world) == Daytime::Night
}
