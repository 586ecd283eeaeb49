//! Fills in the graph, round by round, with a player on each thread.

use std::{
    fmt, iter,
    ops::ControlFlow,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use wayfarer_core::save::SaveError;

use super::{
    SolveProgress, Solver,
    expansion::{Expander, Expansion},
    frontier::Frontier,
    graph::{Graph, Node},
    player::Player,
};

/// How long a search runs before its pace so far is taken to last.
const SHORTEST_FORECAST: Duration = Duration::from_secs(2);
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Why a search ended with states untried.
pub(super) enum Stop {
    States(usize),
    Time(Duration),
    Memory(usize),
    Interrupted,
    /// The turn was forgotten, and the game's own code has read it.
    TurnRead,
    /// A thread could not load the game, as when its files change meanwhile.
    Unloadable,
    /// It has made the moves that it was given for now.
    Paused,
    /// It has found a win and a dead end, and has more states waiting than it has time for.
    Settled,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(most) => write!(f, "the search reached its limit of {most} states"),
            Self::Time(most) => write!(f, "the search reached its limit of {most:?}"),
            Self::Memory(most) => write!(f, "the search reached its limit of {} MiB", most >> 20),
            Self::TurnRead => f.write_str("the game's own code reads the turn"),
            Self::Interrupted | Self::Paused => f.write_str("the search was interrupted"),
            Self::Settled => f.write_str("it stopped at a win and a dead end, since it could not have tried all states in time"),
            Self::Unloadable => f.write_str("the game did not load a second time"),
        }
    }
}

/// States to try, which the threads take a few at a time.
struct Round {
    nodes: Vec<Node>,
    next: AtomicUsize,
    is_over: AtomicBool,
}

type Results = Vec<(usize, Expansion)>;

/// A search of single states, as far as it has come.
pub(super) struct Exploration {
    pub graph: Graph,
    frontier: Frontier,
    can_prove_dead: bool,
}

impl Exploration {
    pub fn new(player: &Player) -> Result<Self, SaveError> {
        Ok(Self {
            graph: Graph::new(player.beginning())?,
            frontier: Frontier::new(),
            can_prove_dead: player.relaxed.is_complete(),
        })
    }

    /// Goes on until it has tried all states, or made `most_moves` in all.
    pub fn run(
        &mut self,
        setup: &(dyn Fn(&mut App) + Sync),
        solver: &Solver,
        monitor: &mut Monitor<'_>,
        most_moves: u64,
    ) -> Result<(), Stop> {
        let tried = self.graph.len() - self.frontier.waiting();
        let graph = RwLock::new(&mut self.graph);
        thread::scope(|scope| {
            let start_worker = |_| {
                let ((give, rounds), (results, take)) = (mpsc::channel(), mpsc::channel());
                let graph = &graph;
                scope.spawn(move || {
                    work(Player::new(setup, solver).ok()?, graph, &rounds, &results)
                });
                (give, take)
            };
            let mut coordinator = Coordinator {
                started: (Instant::now(), tried),
                workers: (0..solver.threads.get()).map(start_worker).collect(),
                frontier: &mut self.frontier,
                graph: &graph,
                solver,
                monitor,
                most_moves,
                can_prove_dead: self.can_prove_dead,
            };
            coordinator.run()
        })
    }
}

/// Keeps a search to its time, and tells the caller how far it has come.
pub(super) struct Monitor<'a> {
    pub started: Instant,
    max_time: Duration,
    next_report: Duration,
    is_interrupted: bool,
    watch: &'a mut dyn FnMut(&SolveProgress) -> ControlFlow<()>,
    /// As it was last given.
    pub progress: SolveProgress,
}

impl<'a> Monitor<'a> {
    pub fn new(
        max_time: Duration,
        watch: &'a mut dyn FnMut(&SolveProgress) -> ControlFlow<()>,
    ) -> Self {
        Self {
            started: Instant::now(),
            max_time,
            next_report: Duration::ZERO,
            is_interrupted: false,
            watch,
            progress: SolveProgress {
                states: 0,
                waiting: 0,
                has_won: false,
                elapsed: Duration::ZERO,
            },
        }
    }

    pub fn check(&mut self) -> Result<(), Stop> {
        self.progress.elapsed = self.started.elapsed();
        if self.progress.elapsed > self.max_time {
            return Err(Stop::Time(self.max_time));
        }
        if self.progress.elapsed >= self.next_report && !self.is_interrupted {
            self.next_report = self.progress.elapsed + REPORT_EVERY;
            self.is_interrupted = (self.watch)(&self.progress).is_break();
        }
        if self.is_interrupted {
            Err(Stop::Interrupted)
        } else {
            Ok(())
        }
    }
}

fn work(
    player: Player,
    graph: &RwLock<&mut Graph>,
    rounds: &Receiver<Arc<Round>>,
    results: &Sender<Results>,
) -> Option<()> {
    let mut expander = Expander::new(player);
    for round in rounds {
        let (graph, mut done) = (graph.read().ok()?, Vec::new());
        // Neighbours in a round are alike, so they go to one thread.
        let share = round.nodes.len().div_ceil(32).max(1);
        let firsts = iter::repeat_with(|| round.next.fetch_add(share, Ordering::Relaxed));
        for at in firsts.flat_map(|first| first..first + share) {
            match round.nodes.get(at) {
                Some(&node) if !round.is_over.load(Ordering::Relaxed) => {
                    done.push((at, expander.expand(&graph, node)))
                }
                _ => break,
            }
        }
        drop(graph);
        results.send(done).ok()?;
    }
    Some(())
}

struct Coordinator<'a, 'g, 'm> {
    workers: Vec<(Sender<Arc<Round>>, Receiver<Results>)>,
    frontier: &'a mut Frontier,
    graph: &'a RwLock<&'g mut Graph>,
    solver: &'a Solver,
    monitor: &'a mut Monitor<'m>,
    most_moves: u64,
    can_prove_dead: bool,
    /// When it took over, and how many states had been tried by then.
    started: (Instant, usize),
}

impl Coordinator<'_, '_, '_> {
    fn run(&mut self) -> Result<(), Stop> {
        while self.frontier.waiting() > 0 {
            self.check_limits()?;
            let mut nodes = self.frontier.next_round();
            // States that share their newest part are quick to restore one after another.
            if let Ok(graph) = self.graph.read() {
                nodes.sort_by_cached_key(|&node| graph.state(node).iter().max().copied());
            }
            let round = Arc::new(Round {
                nodes,
                next: default(),
                is_over: default(),
            });
            let (mut results, stop) = self.hand_out(&round);
            results.sort_unstable_by_key(|&(at, _)| at);
            let mut graph = self.graph.write().unwrap_or_else(PoisonError::into_inner);
            for (at, expansion) in results {
                add(&mut graph, self.frontier, round.nodes[at], expansion);
            }
            let finds_dead_ends = self.can_prove_dead && graph.hopeless.is_empty();
            graph.wants_outlooks = !self.frontier.has_won() || finds_dead_ends;
            stop?;
        }
        Ok(())
    }

    /// Gives what the workers made of a round, or of as much of it as they had time for.
    fn hand_out(&mut self, round: &Arc<Round>) -> (Results, Result<(), Stop>) {
        let (mut results, mut stop) = (Vec::new(), Ok(()));
        (self.workers.iter()).for_each(|(give, _)| _ = give.send(round.clone()));
        let mut worker = 0;
        while let Some((_, take)) = self.workers.get(worker) {
            match take.recv_timeout(REPORT_EVERY) {
                Ok(done) => results.extend(done),
                Err(RecvTimeoutError::Disconnected) => stop = Err(Stop::Unloadable),
                Err(RecvTimeoutError::Timeout) => {
                    stop = stop.and_then(|()| self.check_time());
                    round.is_over.store(stop.is_err(), Ordering::Relaxed);
                    continue;
                }
            }
            worker += 1;
        }
        (results, stop)
    }

    fn check_limits(&mut self) -> Result<(), Stop> {
        let graph = self.graph.read().unwrap_or_else(PoisonError::into_inner);
        if graph.len() > self.solver.max_states || graph.is_full() {
            return Err(Stop::States(self.solver.max_states.min(graph.len())));
        }
        if graph.has_read_turn {
            return Err(Stop::TurnRead);
        }
        if graph.bytes() > self.solver.max_memory {
            return Err(Stop::Memory(self.solver.max_memory));
        }
        if graph.moves_tried >= self.most_moves {
            return Err(Stop::Paused);
        }
        let (waiting, spent) = (self.frontier.waiting(), self.started.0.elapsed());
        let tried = graph.len() - waiting - self.started.1;
        let left = (self.solver.max_time).saturating_sub(self.monitor.progress.elapsed);
        let is_too_large = spent > SHORTEST_FORECAST
            && spent.as_secs_f64() * waiting as f64 > left.as_secs_f64() * tried as f64;
        if is_too_large && self.frontier.has_won() && !graph.hopeless.is_empty() {
            return Err(Stop::Settled);
        }
        drop(graph);
        self.check_time()
    }

    fn check_time(&mut self) -> Result<(), Stop> {
        let progress = &mut self.monitor.progress;
        progress.states = self.graph.read().map_or(0, |graph| graph.len() - 1);
        (progress.waiting, progress.has_won) = (self.frontier.waiting(), self.frontier.has_won());
        self.monitor.check()
    }
}

fn add(graph: &mut Graph, frontier: &mut Frontier, node: Node, expansion: Expansion) {
    graph.add_expansion(node, expansion, |new, outlook| {
        frontier.add(node, new, outlook.as_ref())
    });
    frontier.follow(graph, node);
}
