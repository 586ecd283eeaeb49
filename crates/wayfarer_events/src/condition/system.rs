//! Read-only Bevy systems as conditions and functions.
//!
//! A line is asked any number of times in a frame, and all the lines of a word share one system.
//! Bevy would show a change or a message to only the first that asks. So each line keeps its own
//! change tick, and an answer that is gone when the system runs again is kept for the frame.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use bevy::{
    ecs::{
        change_detection::Tick,
        system::{BoxedReadOnlySystem, ReadOnlySystem, RunSystemError},
    },
    platform::collections::HashMap,
    prelude::*,
};
use wayfarer_core::{
    Diagnostic, FilePlace,
    internal::{Rebuild, rebuild_on_restore},
};

use super::{Condition, ConditionContext};
use crate::{
    EventEngine, ScriptFunction, Value,
    internal::{Args, Signature},
    params::{Params, Resolver},
};

/// `MessageReader::read().any(..)` leaves the messages after its first match, so a system that
/// reads messages is run up to this often to use them up.
const MOST_MESSAGES: usize = 1024;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ChangeClock>();
    // What loading a save has written is no change in the game. Lines look back one frame.
    rebuild_on_restore(app, Rebuild::Changes, |world| {
        ChangeClock::advance(world, 2)
    });
}

/// A frame of the engine, and a change tick within it.
#[derive(Default)]
struct Stamp(AtomicU64);

impl Stamp {
    #[inline]
    fn get(&self) -> (u32, Tick) {
        let both = self.0.load(Relaxed);
        ((both >> 32) as u32, Tick::new(both as u32))
    }

    #[inline]
    fn set(&self, frame: u32, tick: Tick) {
        (self.0).store(u64::from(frame) << 32 | u64::from(tick.get()), Relaxed);
    }
}

/// The engine's present frame, which began when events last finished running.
#[derive(Resource, Clone, Default)]
pub(crate) struct ChangeClock(Arc<Stamp>);

impl ChangeClock {
    pub fn advance(world: &mut World, frames: u32) {
        let tick = world.increment_change_tick();
        let clock = &world.resource::<Self>().0;
        clock.set(clock.get().0.wrapping_add(frames), tick);
    }
}

/// What a condition or a function gives.
pub(crate) trait Answer: Clone + Send + Sync + 'static {
    /// The answer of a system that Bevy has skipped, if it has one.
    const WHEN_SKIPPED: Option<Self>;

    /// A number that differs for different answers, and is not [`NO_ANSWER`].
    fn digest(&self) -> u64;
}

const NO_ANSWER: u64 = u64::MAX;

impl Answer for bool {
    const WHEN_SKIPPED: Option<Self> = Some(false);

    #[inline]
    fn digest(&self) -> u64 {
        u64::from(*self)
    }
}

impl Answer for Value {
    const WHEN_SKIPPED: Option<Self> = None;

    fn digest(&self) -> u64 {
        match self {
            Self::Bool(flag) => flag.digest(),
            Self::Text(text) => hash(text) >> 1,
            number => hash(number.as_f64().map(f64::to_bits)) >> 1,
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The system of one word.
pub(crate) struct SharedSystem<P: 'static, A> {
    state: Mutex<State<P, A>>,
    clock: ChangeClock,
    /// It has a `MessageReader`, whose position cannot be set back for another line.
    reads_messages: bool,
    lines: AtomicU64,
}

struct State<P: 'static, A> {
    system: BoxedReadOnlySystem<InRef<'static, P>, A>,
    /// By the [key](SystemLine::key) of the line that got them.
    momentary: HashMap<u64, KeptAnswer<A>>,
    /// The frame on which `momentary` was last rid of old answers.
    swept: u32,
    /// The frame on which messages were last read, and the key of the line that read them.
    reader: Option<(u32, u64)>,
    has_warned: bool,
}

/// An answer that the system gave once, and would not give again.
struct KeptAnswer<A> {
    answer: A,
    frame: u32,
    tick: Tick,
    /// The digest of what the system answered afterwards.
    settled: u64,
}

impl<P: Params, A: Answer> SharedSystem<P, A> {
    pub fn new<S>(mut system: S, world: &mut World) -> Arc<Self>
    where
        S: ReadOnlySystem<In = InRef<'static, P>, Out = A>,
    {
        system.initialize(world);
        Arc::new(Self {
            state: Mutex::new(State {
                system: Box::new(system),
                momentary: default(),
                swept: 0,
                reader: None,
                has_warned: false,
            }),
            clock: world.get_resource_or_init::<ChangeClock>().clone(),
            // Only the name of a system's type tells the types of its parameters.
            reads_messages: std::any::type_name::<S>().contains("MessageReader<"),
            lines: default(),
        })
    }

    pub fn line(self: &Arc<Self>, written: Written<P>) -> SystemLine<P, A> {
        SystemLine {
            key: match self.reads_messages {
                true => written.digest,
                false => self.lines.fetch_add(1, Relaxed),
            },
            place: self.reads_messages.then(|| written.place.into()),
            params: written.params,
            shared: self.clone(),
            asked: default(),
            settled: NO_ANSWER.into(),
        }
    }
}

impl<P: Params, A: Answer> State<P, A> {
    #[inline]
    fn run(&mut self, params: &P, world: &World) -> Result<A> {
        (self.system.run_readonly(params, world)).or_else(|error| match error {
            RunSystemError::Skipped(cause) => A::WHEN_SKIPPED.ok_or_else(|| cause.into()),
            RunSystemError::Failed(error) => Err(error),
        })
    }
}

/// A line's parameters, with what tells them from those of another line.
pub(crate) struct Written<P> {
    params: P,
    digest: u64,
    place: FilePlace,
}

impl<P: Params> Params for Written<P> {
    fn signature() -> Signature {
        P::signature()
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        let (texts, place) = (args.texts(), args.line().place.clone());
        let replayed = resolver.braces.replay.as_ref();
        let replayed = replayed.map(|it| format!("{:?}", it.sources.as_slice()));
        let params = P::parse(args, resolver)?;
        let fixed: Vec<_> = resolver.braces.fixed_sources().collect();
        Some(Self {
            params,
            digest: hash((texts, replayed.unwrap_or_else(|| format!("{fixed:?}")))),
            place,
        })
    }
}

/// One use of a [`SharedSystem`].
pub(crate) struct SystemLine<P: 'static, A> {
    shared: Arc<SharedSystem<P, A>>,
    params: P,
    /// Lines with one key share their answers: those that read messages with the same parameters.
    key: u64,
    place: Option<Box<FilePlace>>,
    /// When it was last asked.
    asked: Stamp,
    /// The digest of its latest answer that was not momentary.
    settled: AtomicU64,
}

impl<P: Params, A: Answer> SystemLine<P, A> {
    #[inline]
    fn ask(&self, cx: &mut ConditionContext<'_>) -> Result<A> {
        let (shared, world) = (&*self.shared, cx.world);
        let state = &mut *shared.state.lock().unwrap_or_else(PoisonError::into_inner);
        let ((frame, frame_began), (asked_frame, asked_tick)) =
            (shared.clock.0.get(), self.asked.get());
        // A line that is asked on every frame misses nothing. Any other sees only this frame.
        let is_polled = frame.wrapping_sub(asked_frame) <= 1 && asked_tick.get() != 0;
        let since = if is_polled { asked_tick } else { frame_began };
        if !state.momentary.is_empty()
            && let Some(answer) = self.kept_answer(state, frame, since, cx)
        {
            return Ok(answer);
        }
        if shared.reads_messages {
            if cx.is_inspecting {
                return Err("to ask this would use up its messages".into());
            }
            self.note_reader(state, frame, world);
        }
        state.system.set_last_run(since);
        let answer = state.run(&self.params, world)?;
        if cx.is_inspecting {
            return Ok(answer);
        }
        if answer.digest() != self.settled.load(Relaxed) {
            cx.is_momentary |= self.keep_if_momentary(state, &answer, frame, world);
        }
        self.asked.set(frame, latest_tick(world));
        Ok(answer)
    }

    fn kept_answer(
        &self,
        state: &mut State<P, A>,
        frame: u32,
        since: Tick,
        cx: &mut ConditionContext<'_>,
    ) -> Option<A> {
        if std::mem::replace(&mut state.swept, frame) != frame {
            (state.momentary).retain(|_, it| frame.wrapping_sub(it.frame) <= 1);
        }
        let kept = state.momentary.get(&self.key)?;
        // Another line may have got it late in the last frame, after this one was asked.
        let is_missed = kept.tick.is_newer_than(since, cx.world.read_change_tick());
        if kept.frame != frame && !is_missed {
            return None;
        }
        if !cx.is_inspecting {
            self.settled.store(kept.settled, Relaxed);
            if kept.frame == frame {
                self.asked.set(frame, kept.tick);
            }
        }
        cx.is_momentary = true;
        Some(kept.answer.clone())
    }

    /// Runs the system again, to see whether a new answer lasts. Says whether it was momentary.
    #[cold]
    fn keep_if_momentary(
        &self,
        state: &mut State<P, A>,
        answer: &A,
        frame: u32,
        world: &World,
    ) -> bool {
        let first = answer.digest();
        let found_message = self.shared.reads_messages && first == true.digest();
        let runs = if found_message { MOST_MESSAGES } else { 1 };
        let again = |_| (state.run(&self.params, world)).map_or(NO_ANSWER, |it| it.digest());
        let other = (0..runs).map(again).find(|&later| later != first);
        let settled = other.unwrap_or(first);
        self.settled.store(settled, Relaxed);
        // `MessageReader::is_empty` uses nothing up, yet its answer soon passes.
        let is_momentary = other.is_some() || found_message;
        if is_momentary {
            let kept = KeptAnswer {
                answer: answer.clone(),
                frame,
                tick: latest_tick(world),
                settled,
            };
            state.momentary.insert(self.key, kept);
        }
        is_momentary
    }

    /// Warns if a line with other parameters has already read this frame's messages.
    fn note_reader(&self, state: &mut State<P, A>, frame: u32, world: &World) {
        let earlier = state.reader.replace((frame, self.key));
        let is_taken = earlier.is_some_and(|it| it.0 == frame && it.1 != self.key);
        if is_taken && !std::mem::replace(&mut state.has_warned, true) {
            let message = "this shares its `MessageReader` with a line that has other parameters, so it may miss messages";
            let place = self.place.as_deref().cloned().unwrap_or_default();
            let problem = Diagnostic::warning("shared-reader", place, message);
            (world.resource::<EventEngine>())
                .report(problem.with_help("have the system take `NewMessages` instead"));
        }
    }
}

/// The tick of the system that has just run.
#[inline]
fn latest_tick(world: &World) -> Tick {
    Tick::new(world.read_change_tick().get().wrapping_sub(1))
}

impl<P: Params> Condition for SystemLine<P, bool> {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        self.ask(cx)
    }
}

impl<P: Params> ScriptFunction for SystemLine<P, Value> {
    type Output = Value;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Value> {
        self.ask(cx)
    }
}
