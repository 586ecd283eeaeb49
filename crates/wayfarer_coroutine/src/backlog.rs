//! Keeps messages for listeners that have not read them by the time Bevy drops them.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, Weak},
};

use bevy::{ecs::message::MessageCursor, prelude::*};

use crate::{Coroutines, record::lock};

/// One listener's unread messages: those in `kept`, and then those after `cursor`.
#[derive(Debug)]
pub(crate) struct Backlog<M: Message> {
    kept: VecDeque<M>,
    cursor: MessageCursor<M>,
}

impl<M: Message + Clone> Backlog<M> {
    pub fn next(&mut self, messages: &Messages<M>) -> Option<M> {
        let unread = || self.cursor.read(messages).next().cloned();
        self.kept.pop_front().or_else(unread)
    }
}

trait KeepUnread: Send + Sync {
    fn keep_unread(&self, world: &World);
}

impl<M: Message + Clone> KeepUnread for Mutex<Backlog<M>> {
    fn keep_unread(&self, world: &World) {
        if let Some(messages) = world.get_resource() {
            let Backlog { kept, cursor } = &mut *lock(self);
            kept.extend(cursor.read(messages).cloned());
        }
    }
}

/// The backlog of every listener. One whose listener has gone is forgotten at the next frame.
#[derive(Default)]
pub(crate) struct Backlogs(Mutex<Vec<Weak<dyn KeepUnread>>>);

impl Backlogs {
    pub fn add<M: Message + Clone>(&self, cursor: MessageCursor<M>) -> Arc<Mutex<Backlog<M>>> {
        let kept = VecDeque::new();
        let backlog = Arc::new(Mutex::new(Backlog { kept, cursor }));
        lock(&self.0).push(Arc::<Mutex<Backlog<M>>>::downgrade(&backlog));
        backlog
    }
}

/// Runs before Bevy drops old messages, whether or not coroutines tick.
pub(crate) fn keep_unread_messages(world: &mut World) {
    let Some(coroutines) = world.get_resource::<Coroutines>() else {
        return;
    };
    lock(&coroutines.backlogs.0).retain(|backlog| {
        let backlog = backlog.upgrade();
        backlog.inspect(|it| it.keep_unread(world)).is_some()
    });
}
