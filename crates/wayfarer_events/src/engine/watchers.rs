//! Coroutines that wait for an event or a line.

use std::{
    mem,
    sync::{Arc, OnceLock},
};

use super::{
    EventEngine, EventError,
    frame::Tick,
    run::{Client, Role, Run, RunId},
};
use crate::{
    EndReason, EventKey,
    action::erased::Step,
    script::{EventCode, compile_line},
};

/// Where the engine leaves an outcome for a coroutine. Each has one of the pair.
#[derive(Default)]
pub(crate) struct Receipt(Arc<OnceLock<Result<(), EventError>>>);

impl Receipt {
    fn pair() -> (Self, Self) {
        let receipt = Self::default();
        (Self(receipt.0.clone()), receipt)
    }

    pub fn outcome(&self) -> Option<Result<(), EventError>> {
        self.0.get().cloned()
    }

    /// Whether the other side is gone.
    pub fn is_abandoned(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    fn settle(&self, outcome: Result<(), EventError>) {
        self.0.get_or_init(|| outcome);
    }
}

pub(super) struct Watcher {
    event: EventKey,
    client: Client,
}

/// A line that starts when events next run.
pub(super) struct LineRequest {
    text: String,
    /// What to run, if the text only names it.
    step: Option<Arc<dyn Step>>,
    client: Client,
}

impl EventEngine {
    pub(crate) fn start_and_watch(&mut self, name: &str) -> Result<Receipt, EventError> {
        let index = self.find(name)?;
        self.fire_index(index, Vec::new());
        let (client, receipt) = self.client();
        self.watchers.push(Watcher {
            event: self.script.events[index].key.clone(),
            client,
        });
        Ok(receipt)
    }

    pub(crate) fn request_line(&mut self, text: String, step: Option<Arc<dyn Step>>) -> Receipt {
        let (client, receipt) = self.client();
        self.lines.push(LineRequest { text, step, client });
        receipt
    }

    fn client(&self) -> (Client, Receipt) {
        let (ours, theirs) = Receipt::pair();
        (
            Client {
                receipt: ours,
                run: self.acting,
            },
            theirs,
        )
    }

    pub(super) fn tell_watchers(&mut self, run: &Run, reason: EndReason) {
        let outcome = || match reason {
            EndReason::Finished => Ok(()),
            _ => Err(EventError::Unfinished(run.event.key.clone(), reason)),
        };
        match &run.client {
            Some(client) => client.receipt.settle(outcome()),
            None => {
                for watcher in self
                    .watchers
                    .extract_if(.., |watcher| watcher.event == run.event.key)
                {
                    watcher.client.receipt.settle(outcome());
                }
            }
        }
    }

    /// Answers each watcher whose event is not going to end.
    pub(super) fn settle_watchers(&mut self) {
        let mut at = 0;
        while let Some(Watcher { event, client }) = self.watchers.get(at) {
            if !self.is_pending(event) {
                client
                    .receipt
                    .settle(Err(EventError::NotStarted(event.clone())));
            } else if client
                .run
                .is_some_and(|awaiter| self.waits_for(event, awaiter, &mut Vec::new()))
            {
                client
                    .receipt
                    .settle(Err(EventError::Deadlock(event.clone())));
            } else if !client.receipt.is_abandoned() {
                at += 1;
                continue;
            }
            self.watchers.remove(at);
        }
    }

    /// Whether `event` cannot end before the run `awaiter` does.
    fn waits_for(&self, event: &EventKey, awaiter: RunId, seen: &mut Vec<RunId>) -> bool {
        let Some(&index) = self.script.index.get(event) else {
            return false;
        };
        let inside = self
            .runs
            .iter()
            .flatten()
            .find(|run| run.activations().any(|inside| inside == index));
        let blocker = match inside {
            Some(run) if run.role != Role::Early => Some(run.state.id),
            _ => self
                .foreground
                .filter(|_| !self.script.events[index].background),
        };
        let Some(blocker) = blocker.filter(|blocker| !seen.contains(blocker)) else {
            return false;
        };
        seen.push(blocker);
        let mut its_waits = self
            .watchers
            .iter()
            .filter(|watcher| watcher.client.run == Some(blocker));
        blocker == awaiter || its_waits.any(|watcher| self.waits_for(&watcher.event, awaiter, seen))
    }
}

impl Tick<'_> {
    pub fn start_lines(&mut self) {
        for LineRequest { text, step, client } in mem::take(&mut self.engine().lines) {
            if client.receipt.is_abandoned() {
                continue;
            }
            let event = match step {
                Some(step) => Ok(EventCode::of_step(&text, step)),
                None => compile_line(self.world, &text),
            };
            match event {
                Ok(event) if self.engine().stopped => client
                    .receipt
                    .settle(Err(EventError::NotStarted(event.key))),
                Ok(event) => self.begin(Arc::new(event), Role::Background, Some(client)),
                Err(problems) => client.receipt.settle(Err(EventError::BadLine(problems))),
            }
        }
    }
}
