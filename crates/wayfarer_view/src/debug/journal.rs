//! What has happened lately, which the game itself does not remember.

use std::{collections::VecDeque, time::Duration};

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Diagnostic, Id};
use wayfarer_events::{EndReason, EventEnded, EventKey, ScriptProblem, Value, Variables};

const KEPT_NEWS: usize = 40;
const KEPT_PROBLEMS: usize = 200;
/// What comes again within this time keeps its place, so that the list can be read.
const REPEAT: Duration = Duration::from_secs(1);

#[derive(Resource, Default)]
pub(super) struct Journal {
    /// The latest first, each with its real time.
    pub news: VecDeque<(News, Duration)>,
    /// From running scripts, the latest first, each with how often it has come.
    pub problems: VecDeque<(Diagnostic, u64)>,
    /// Counts them, repeats included.
    pub problems_met: u64,
    /// The variables that are set, and when each changed. It is kept only while the overlay shows.
    values: Option<HashMap<Id, (Value, Option<Duration>)>>,
    /// Counts the times that a variable has been set or unset.
    pub edition: u64,
}

#[derive(Clone)]
pub(super) enum News {
    Ended(EventKey, EndReason),
    Changed(Id),
}

pub(super) fn record(
    mut endings: MessageReader<EventEnded>,
    mut problems: MessageReader<ScriptProblem>,
    time: Res<Time<Real>>,
    mut journal: ResMut<Journal>,
) {
    for EventEnded { event, reason, .. } in endings.read() {
        journal.note(News::Ended(event.clone(), *reason), time.elapsed());
    }
    for ScriptProblem(problem) in problems.read() {
        journal.problems_met += 1;
        let known = &mut journal.problems;
        let is_same = |old: &Diagnostic| {
            old.message == problem.message && old.place.to_string() == problem.place.to_string()
        };
        match known.iter_mut().find(|(old, _)| is_same(old)) {
            Some((_, count)) => *count += 1,
            None => known.push_front((problem.clone(), 1)),
        }
        known.truncate(KEPT_PROBLEMS);
    }
}

impl Journal {
    fn note(&mut self, news: News, now: Duration) {
        let earlier = self.news.iter().position(|(old, _)| match (old, &news) {
            (News::Ended(old, _), News::Ended(new, _)) => old == new,
            (News::Changed(old), News::Changed(new)) => old == new,
            _ => false,
        });
        let earlier = earlier.and_then(|at| Some((at, self.news.remove(at)?.1)));
        let place = earlier.filter(|&(_, then)| now - then < REPEAT);
        self.news.insert(place.map_or(0, |(at, _)| at), (news, now));
        self.news.truncate(KEPT_NEWS);
    }

    /// When the variable was last seen to change.
    pub fn changed_at(&self, name: &Id) -> Option<Duration> {
        self.values.as_ref()?.get(name)?.1
    }

    pub fn stop_watching(&mut self) {
        self.values = None;
    }

    /// Notes the variables that have changed since the last call.
    pub fn watch_variables(world: &mut World) {
        let now = world.resource::<Time<Real>>().elapsed();
        world.resource_scope(|world, mut journal: Mut<Self>| {
            let Some(variables) = world.get_resource_ref::<Variables>() else {
                return;
            };
            if journal.values.is_none() {
                let set = variables.iter();
                let set = set.map(|(name, value)| (name.clone(), (value.clone(), None)));
                journal.values = Some(set.collect());
                journal.edition += 1;
            } else if variables.is_changed() {
                journal.compare(&variables, now);
            }
        });
    }

    fn compare(&mut self, variables: &Variables, now: Duration) {
        let seen = self.values.get_or_insert_default();
        let (mut changed, mut set) = (Vec::new(), 0);
        for (name, value) in variables.iter() {
            set += 1;
            if seen.get(name).is_none_or(|(old, _)| old != value) {
                let old = seen.insert(name.clone(), (value.clone(), Some(now)));
                self.edition += u64::from(old.is_none());
                changed.push(name.clone());
            }
        }
        if seen.len() > set {
            let unset = seen.extract_if(|name, _| variables.get(name).is_none());
            changed.extend(unset.map(|(name, _)| name));
            self.edition += 1;
        }
        for name in changed.into_iter().take(KEPT_NEWS) {
            self.note(News::Changed(name), now);
        }
    }
}
