//! The answers that a graph holds. Where it is not complete, only what is certain is given.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::{
    graph::{Edge, Graph, Label, Node},
    moves::Kind,
    relevance::Relevance,
    sights::Sight,
};

/// The edges from the beginning on. The first is the opening.
pub(super) type Path = Vec<Edge>;

pub(super) struct Findings<'g> {
    pub winnable: Option<bool>,
    pub needs_luck: Option<bool>,
    pub solution: Option<Path>,
    pub dead_end: Option<Path>,
    pub time_dead_end: Option<Path>,
    /// Each with the last step of the shortest play that shows it, in order of those.
    pub sights: IndexMap<&'g Sight, Step>,
    pub tree: Tree,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    from: Node,
    edge: Edge,
}

/// The last step of a shortest play to each state.
pub(super) struct Tree(Vec<Option<Step>>);

impl Tree {
    pub fn path(&self, last: Step) -> Path {
        let steps = std::iter::successors(Some(last), |step| self.0[step.from.index()]);
        let mut path: Path = steps.map(|step| step.edge).collect();
        path.reverse();
        path
    }
}

impl<'g> Findings<'g> {
    pub fn of(graph: &'g Graph, relevance: &Relevance) -> Self {
        let ways_in = WaysIn::of(graph);
        let is_real = |label: &Label| label.played.kind != Kind::Rewind;
        let may_help = |label: &Label| !matches!(label.played.kind, Kind::Futile | Kind::Dusk);
        let will_win = |follows: &dyn Fn(&Label) -> bool| {
            ways_in.reaching(graph, false, &|label| follows(label) && !label.is_blind())
        };
        let may_win = |follows: &dyn Fn(&Label) -> bool| match relevance.can_win {
            true => ways_in.reaching(graph, true, &|label| follows(label) && may_help(label)),
            false => vec![false; graph.len()],
        };
        let (wins, may) = (will_win(&is_real), may_win(&is_real));
        let rewound = relevance
            .clock
            .is_counted()
            .then(|| (will_win(&|_| true), may_win(&|_| true)));
        let (wins_rewound, may_rewound) = rewound
            .as_ref()
            .map_or((&wins, &may), |(wins, may)| (wins, may));

        let (mut solution, mut dead_end, mut time_dead_end) = (None, None, None);
        let (mut sights, mut is_seen) = (IndexMap::new(), vec![false; graph.labels().len()]);
        let tree = walk(graph, |step, stage| {
            let (Step { from, edge }, label) = (step, graph.label(step.edge));
            if !std::mem::replace(&mut is_seen[edge.label as usize], true) {
                label
                    .sights
                    .iter()
                    .for_each(|sight| _ = sights.entry(sight).or_insert(step));
            }
            if edge.to == Node::WON {
                solution.get_or_insert(step);
            }
            if !edge.to.is_state() || label.is_shortcut || may[edge.to.index()] {
                return;
            }
            let is_opening = from == Node::BEGINNING;
            match stage {
                Stage::ByDay if is_opening || !may_rewound[edge.to.index()] => {
                    _ = dead_end.get_or_insert(step)
                }
                Stage::ByDay if wins_rewound[edge.to.index()] => {
                    _ = time_dead_end.get_or_insert(step)
                }
                Stage::ByNight if label.played.kind == Kind::Dusk && wins[from.index()] => {
                    _ = time_dead_end.get_or_insert(step)
                }
                _ => {}
            }
        });

        let winnable = (wins[0] || !may[0]).then_some(wins[0]);
        let is_certain = |node| {
            graph.is_tried(node)
                && graph
                    .edges(node)
                    .iter()
                    .all(|&it| !graph.label(it).is_blind())
        };
        let needs_luck = match winnable {
            Some(true) if wins_for_sure(graph, &ways_in) => Some(false),
            Some(true) => graph.nodes().all(is_certain).then_some(true),
            no_win => no_win,
        };
        let [solution, dead_end, time_dead_end] =
            [solution, dead_end, time_dead_end].map(|it| it.map(|last| tree.path(last)));
        Self {
            winnable,
            needs_luck,
            solution,
            dead_end,
            time_dead_end: time_dead_end.filter(|_| winnable != Some(false)),
            sights,
            tree,
        }
    }
}

/// A play takes an edge of a later stage only to get where no earlier ones lead.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    ByDay,
    ByNight,
    Blind,
}

/// Shows `visit` each edge that a play can take, those of the shortest plays first.
fn walk(graph: &Graph, mut visit: impl FnMut(Step, Stage)) -> Tree {
    let mut tree = Tree(vec![None; graph.len()]);
    let steps = |from| {
        graph
            .edges(from)
            .iter()
            .map(move |&edge| Step { from, edge })
    };
    let mut put_off: Vec<_> = steps(Node::BEGINNING).collect();
    for stage in [Stage::ByDay, Stage::ByNight, Stage::Blind] {
        let (first_steps, mut reached) = (std::mem::take(&mut put_off), VecDeque::new());
        let mut take = |step: Step, reached: &mut VecDeque<Node>| {
            let (to, label) = (step.edge.to, graph.label(step.edge));
            let needs = match label.played.kind {
                Kind::Rewind => return,
                _ if label.is_blind() => Stage::Blind,
                Kind::Dusk => Stage::ByNight,
                _ => Stage::ByDay,
            };
            if needs > stage {
                return put_off.push(step);
            }
            visit(step, stage);
            if to.is_state() && !label.is_shortcut && tree.0[to.index()].is_none() {
                tree.0[to.index()] = Some(step);
                reached.push_back(to);
            }
        };
        first_steps
            .into_iter()
            .for_each(|step| take(step, &mut reached));
        while let Some(node) = reached.pop_front() {
            steps(node).for_each(|step| take(step, &mut reached));
        }
    }
    tree
}

/// The graph's edges backwards: each leads to the state that it comes from.
struct WaysIn {
    /// Where each state's edges end.
    ends: Vec<u32>,
    edges: Vec<Edge>,
}

impl WaysIn {
    fn of(graph: &Graph) -> Self {
        let all = || {
            let edges = graph
                .nodes()
                .flat_map(|from| graph.edges(from).iter().map(move |edge| (from, *edge)));
            edges.filter(|(_, edge)| edge.to.is_state())
        };
        let mut ends = vec![0; graph.len()];
        all().for_each(|(_, edge)| ends[edge.to.index()] += 1);
        let mut total = 0;
        for end in &mut ends {
            (*end, total) = (total, total + *end);
        }
        let mut edges = vec![
            Edge {
                to: Node::UNKNOWN,
                label: 0
            };
            total as usize
        ];
        for (from, edge) in all() {
            let end = &mut ends[edge.to.index()];
            edges[*end as usize] = Edge { to: from, ..edge };
            *end += 1;
        }
        Self { ends, edges }
    }

    fn to(&self, node: Node) -> &[Edge] {
        let start = node
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        &self.edges[start as usize..self.ends[node.index()] as usize]
    }

    /// The states from which edges that it `follows` lead to a win, or if `hopeful`, to anything unknown.
    fn reaching(
        &self,
        graph: &Graph,
        hopeful: bool,
        follows: &dyn Fn(&Label) -> bool,
    ) -> Vec<bool> {
        let follows: Vec<_> = graph.labels().map(follows).collect();
        let is_goal = |&edge: &Edge| {
            follows[edge.label as usize]
                && (edge.to == Node::WON || (hopeful && graph.label(edge).is_blind()))
        };
        let is_last = |&node: &Node| {
            (hopeful && !graph.is_tried(node)) || graph.edges(node).iter().any(is_goal)
        };
        let mut reaches = vec![false; graph.len()];
        let mut waiting: Vec<_> = graph.nodes().filter(is_last).collect();
        waiting.iter().for_each(|node| reaches[node.index()] = true);
        while let Some(node) = waiting.pop() {
            let ways = self
                .to(node)
                .iter()
                .filter(|edge| follows[edge.label as usize]);
            waiting.extend(
                ways.map(|edge| edge.to)
                    .filter(|from| !std::mem::replace(&mut reaches[from.index()], true)),
            );
        }
        reaches
    }
}

/// Whether the player can win whatever their luck.
fn wins_for_sure(graph: &Graph, ways_in: &WaysIn) -> bool {
    let mut is_sure = vec![false; graph.len()];
    let mut to_judge: Vec<_> = (graph.nodes())
        .filter(|&node| graph.edges(node).iter().any(|it| it.to == Node::WON))
        .collect();
    while let Some(node) = to_judge.pop() {
        let wins = |&edge: &Edge| {
            let label = graph.label(edge);
            (edge.to == Node::WON || (edge.to.is_state() && is_sure[edge.to.index()]))
                && label.played.kind != Kind::Rewind
                && !label.is_blind()
        };
        let mut moves = graph
            .edges(node)
            .chunk_by(|_, &next| graph.label(next).is_alternative);
        if !is_sure[node.index()] && moves.any(|outcomes| outcomes.iter().all(wins)) {
            is_sure[node.index()] = true;
            to_judge.extend(ways_in.to(node).iter().map(|edge| edge.to));
        }
    }
    is_sure[0]
}
