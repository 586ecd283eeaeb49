//! A running event, as data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wayfarer_core::Id;

use super::{Receipt, choices::OpenChoice};
use crate::{
    Arguments, Value,
    action::{RunState, erased::Running},
    script::{EventCode, Op},
};

/// Tells runs apart while the app lives. Saves do not hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RunId(pub u64);

pub(super) struct Run {
    /// The event's main thread, with each thread's parallel branches straight after it.
    pub threads: SmallVec<[Thread; 1]>,
    pub state: RunState,
    pub event: Arc<EventCode>,
    /// The room that the player must stay in for it to go on.
    pub room: Option<Id>,
    pub role: Role,
    /// Who waits for it, if it is a lone line.
    pub client: Option<Client>,
}

pub(super) struct Client {
    pub receipt: Receipt,
    /// The run whose `async` action asked for the line.
    pub run: Option<RunId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    Foreground,
    Background,
    /// An `Enter` event doing its instant steps, which waits for its turn to do more.
    Early,
}

pub(super) struct Thread {
    pub wait: Wait,
    /// The call stack. A branch starts with a position in the event that forked it.
    pub frames: Vec<Frame>,
    /// How many parallel blocks it is inside.
    pub level: usize,
    /// False if the event of its top frame has no locals. Asking the event would cost a waiting
    /// thread a cache miss on every frame.
    pub may_have_locals: bool,
}

pub(super) struct Frame {
    pub event: Arc<EventCode>,
    /// The step that is under way, or about to be.
    pub step: usize,
    /// The values of the event's locals. A branch has none, and uses those of the frame that forked it.
    pub locals: Vec<Option<Value>>,
    /// The action of the frame below, if that called this event and goes on when it ends.
    pub caller: Option<Box<dyn Running>>,
}

#[derive(Default)]
pub(super) enum Wait {
    #[default]
    Nothing,
    Action(Box<dyn Running>),
    /// An action whose call has ended, and which has yet to be updated again.
    Returned(Box<dyn Running>),
    Choice(Box<OpenChoice>),
    Branches,
}

impl Run {
    /// The script's events that it is inside: its own, and one for each call.
    pub fn activations(&self) -> impl Iterator<Item = usize> {
        let calls = self.threads.iter().flat_map(|thread| &thread.frames[1..]);
        self.event
            .index
            .into_iter()
            .chain(calls.filter_map(|frame| frame.event.index))
    }

    /// Whether the thread at `at` has forked, and all its branches have ended.
    pub fn has_joined(&self, at: usize) -> bool {
        let thread = &self.threads[at];
        matches!(thread.wait, Wait::Branches)
            && self
                .threads
                .get(at + 1)
                .is_none_or(|next| next.level <= thread.level)
    }

    /// The thread that forked the one at `at`.
    pub fn parent(&self, at: usize) -> Option<usize> {
        let level = self.threads[at].level;
        self.threads[..at].iter().rposition(|it| it.level < level)
    }

    /// The thread whose top frame has the locals that the one at `at` uses.
    pub fn owner_of_locals(&self, mut at: usize) -> usize {
        while self.threads[at].frames.len() == 1
            && let Some(parent) = self.parent(at)
        {
            at = parent;
        }
        at
    }

    /// The thread at `at`, then the one that forked it, and so on.
    pub fn lineage(&self, at: usize) -> impl Iterator<Item = &Thread> {
        let mut level = usize::MAX;
        self.threads[..=at].iter().rev().filter(move |thread| {
            let is_ancestor = thread.level < level;
            level = level.min(thread.level);
            is_ancestor
        })
    }
}

impl Thread {
    pub fn at(frame: Frame, level: usize) -> Self {
        Self {
            wait: Wait::Nothing,
            frames: vec![frame],
            level,
            may_have_locals: true,
        }
    }

    pub fn top(&self) -> &Frame {
        self.frames
            .last()
            .expect("a thread ends with its last frame")
    }

    pub fn go_to(&mut self, step: usize) {
        self.frames
            .last_mut()
            .expect("a thread ends with its last frame")
            .step = step;
    }

    /// Takes the action that is making a call, unless that has stopped.
    pub fn take_action(&mut self) -> Option<Box<dyn Running>> {
        match std::mem::take(&mut self.wait) {
            Wait::Action(action) => Some(action),
            _ => None,
        }
    }

    /// Goes on after a call: with the action that waits for it, or else with the next step.
    pub fn return_to(&mut self, caller: Option<Box<dyn Running>>) {
        match caller {
            Some(action) => self.wait = Wait::Returned(action),
            None => self.go_on(),
        }
    }

    pub fn go_on(&mut self) {
        self.go_to(self.top().step + 1);
    }
}

impl Frame {
    /// At the start of an event.
    pub fn new(event: Arc<EventCode>, arguments: &Arguments) -> Self {
        let locals = event.first_locals(arguments);
        Self {
            event,
            step: 0,
            locals,
            caller: None,
        }
    }

    pub fn op(&self) -> &Op {
        &self.event.ops[self.step]
    }
}
