//! What a coroutine shares with its handles and wakers, which may be on any thread.

use std::{
    any::Any,
    borrow::Cow,
    collections::VecDeque,
    mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
    task::{Wake, Waker},
};

use bevy::prelude::*;

use crate::{CoroutineError, name};

/// Every update under these locks is complete in itself, so a poisoned one is still sound.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where records call for their scheduler's attention.
#[derive(Default)]
pub(crate) struct Inbox {
    /// Lets the scheduler check between any two coroutines without locking.
    has_mail: AtomicBool,
    slots: Mutex<VecDeque<u32>>,
    failures: Mutex<VecDeque<Arc<Record>>>,
}

impl Inbox {
    #[inline]
    pub fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::Relaxed)
    }

    pub fn collect_into(&self, mail: &mut VecDeque<u32>) {
        let mut slots = lock(&self.slots);
        self.has_mail.store(false, Ordering::Relaxed);
        mail.append(&mut slots);
    }

    pub fn next_failure(&self) -> Option<Arc<Record>> {
        lock(&self.failures).pop_front()
    }

    pub fn post(&self, slot: u32) {
        let mut slots = lock(&self.slots);
        slots.push_back(slot);
        self.has_mail.store(true, Ordering::Relaxed);
    }
}

/// How a coroutine ended.
pub(crate) enum Outcome {
    Value(Box<dyn Any + Send>),
    Failed(BevyError),
    Stopped,
    Panicked,
    Reported,
    Taken,
}

/// What handles and wakers have asked of the scheduler.
#[derive(Clone, Copy, Default)]
pub(crate) struct Requests {
    pub stop: bool,
    pub pause: bool,
    pub wake: bool,
}

pub(crate) struct Record(Mutex<Fields>);

struct Fields {
    name: Cow<'static, str>,
    /// Whether `name` is still the type of the future.
    is_unnamed: bool,
    life: Life,
    /// `None` until a scheduler admits the coroutine.
    inbox: Option<Weak<Inbox>>,
    slot: u32,
    requests: Requests,
    /// Whether the handle will take an error, which then stays out of Bevy's handler.
    claimed: bool,
}

enum Life {
    Alive { awaiter: Option<Waker> },
    Ended(Outcome),
}

impl Record {
    #[inline]
    pub fn new(name: &'static str) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Fields {
            name: name.into(),
            is_unnamed: true,
            life: Life::Alive { awaiter: None },
            inbox: None,
            slot: 0,
            requests: Requests::default(),
            claimed: false,
        })))
    }

    pub fn name(&self) -> String {
        lock(&self.0).name().to_owned()
    }

    pub fn rename(&self, name: Cow<'static, str>) {
        let mut fields = lock(&self.0);
        fields.name = name;
        fields.is_unnamed = false;
    }

    /// Takes the name from another future's type, if its own shows no function of the game's.
    pub fn suggest_name(&self, type_name: &'static str) {
        let mut fields = lock(&self.0);
        if fields.is_unnamed && name::own_function(&fields.name).is_none() {
            fields.name = type_name.into();
        }
    }

    pub fn is_finished(&self) -> bool {
        !lock(&self.0).is_alive()
    }

    pub fn requests(&self) -> Requests {
        lock(&self.0).requests
    }

    /// Ties the record to its slot, and tells what was asked before that.
    #[inline]
    pub fn admit(&self, inbox: &Arc<Inbox>, slot: u32) -> Requests {
        let mut fields = lock(&self.0);
        fields.inbox = Some(Arc::downgrade(inbox));
        fields.slot = slot;
        fields.requests
    }

    /// The coroutine's slot, if it is alive in the scheduler that reads `inbox`.
    pub fn slot_in(&self, inbox: &Arc<Inbox>) -> Option<u32> {
        let fields = lock(&self.0);
        let here = fields.inbox.as_ref()?.as_ptr() == Arc::as_ptr(inbox);
        (here && fields.is_alive()).then_some(fields.slot)
    }

    /// Reads the requests, and counts a wake as delivered.
    pub fn take_requests(&self) -> Requests {
        let mut fields = lock(&self.0);
        let requests = fields.requests;
        fields.requests.wake = false;
        requests
    }

    pub fn request_pause(&self, pause: bool) {
        let mut fields = lock(&self.0);
        if mem::replace(&mut fields.requests.pause, pause) != pause {
            fields.post();
        }
    }

    pub fn request_stop(self: &Arc<Self>) {
        let mut fields = lock(&self.0);
        if mem::replace(&mut fields.requests.stop, true) {
            return;
        }
        if fields.inbox.is_some() {
            fields.post();
        } else {
            // It never ran, so there is no cleanup to wait for.
            self.finish_locked(fields, Outcome::Stopped);
        }
    }

    /// Records the first outcome given, and wakes whoever awaits it.
    pub fn finish(self: &Arc<Self>, outcome: Outcome) {
        self.finish_locked(lock(&self.0), outcome);
    }

    fn finish_locked(self: &Arc<Self>, mut fields: MutexGuard<Fields>, outcome: Outcome) {
        let Life::Alive { awaiter } = &mut fields.life else {
            return;
        };
        let awaiter = awaiter.take();
        fields.life = Life::Ended(outcome);
        self.offer_failure(&fields);
        drop(fields);
        if let Some(awaiter) = awaiter {
            awaiter.wake();
        }
    }

    pub fn set_claimed(self: &Arc<Self>, claimed: bool) {
        let mut fields = lock(&self.0);
        if mem::replace(&mut fields.claimed, claimed) {
            self.offer_failure(&fields);
        }
    }

    /// Queues an unclaimed error for the end of the tick. It can still be claimed until then.
    fn offer_failure(self: &Arc<Self>, fields: &Fields) {
        if fields.has_unclaimed_error()
            && let Some(inbox) = fields.inbox()
        {
            lock(&inbox.failures).push_back(self.clone());
        }
    }

    pub fn take_unclaimed_error(&self) -> Option<BevyError> {
        let mut fields = lock(&self.0);
        let unclaimed = fields.has_unclaimed_error();
        match &mut fields.life {
            Life::Ended(outcome) if unclaimed => {
                mem::replace(outcome, Outcome::Reported).into_result().err()
            }
            _ => None,
        }
    }

    /// Claims the result, and takes it if there is one. If not, `waker` is woken when there is.
    pub fn take_result(&self, waker: Option<&Waker>) -> Option<Result<Box<dyn Any + Send>>> {
        let mut fields = lock(&self.0);
        fields.claimed = true;
        match &mut fields.life {
            Life::Ended(outcome) => Some(mem::replace(outcome, Outcome::Taken).into_result()),
            Life::Alive { awaiter } => {
                *awaiter = waker.cloned().or(awaiter.take());
                None
            }
        }
    }
}

impl Wake for Record {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let mut fields = lock(&self.0);
        if !mem::replace(&mut fields.requests.wake, true) {
            fields.post();
        }
    }
}

impl Outcome {
    fn into_result(self) -> Result<Box<dyn Any + Send>> {
        Err(match self {
            Self::Value(value) => return Ok(value),
            Self::Failed(error) => error,
            Self::Stopped => CoroutineError::Stopped.into(),
            Self::Panicked => CoroutineError::Panicked.into(),
            Self::Reported => CoroutineError::Reported.into(),
            Self::Taken => CoroutineError::Taken.into(),
        })
    }
}

impl Fields {
    fn is_alive(&self) -> bool {
        matches!(self.life, Life::Alive { .. })
    }

    fn has_unclaimed_error(&self) -> bool {
        !self.claimed && matches!(self.life, Life::Ended(Outcome::Failed(_)))
    }

    fn name(&self) -> &str {
        if self.is_unnamed {
            name::of_type(&self.name)
        } else {
            &self.name
        }
    }

    fn inbox(&self) -> Option<Arc<Inbox>> {
        self.inbox.as_ref()?.upgrade()
    }

    fn post(&self) {
        if self.is_alive()
            && let Some(inbox) = self.inbox()
        {
            inbox.post(self.slot);
        }
    }
}

impl Drop for Fields {
    fn drop(&mut self) {
        // Only when the `App` went before the error could reach its handler.
        if let Life::Ended(Outcome::Failed(error)) = &self.life {
            error!("Coroutine `{}` failed: {error}", self.name());
        }
    }
}
