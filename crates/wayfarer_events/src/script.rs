//! Events as the engine runs them: checked, typed and laid out as flat lists of steps.

mod arms;
mod asking;
mod blocks;
mod compile;
mod index;
mod lines;
mod polling;
mod size;

use std::sync::{Arc, OnceLock};

use bevy::platform::collections::HashMap;
use wayfarer_core::{EventKey, FilePlace, Id};

pub use asking::{ask_line, check_line};
pub use compile::ScriptSources;
pub(crate) use compile::{compile_line, compile_step};
pub(crate) use index::EventIndex;

use crate::{
    action::erased::Step, condition::Check, engine::Outline, internal::Externals, line::Line,
    params::ScriptText, summary::Summary, trigger::Start,
};

/// All the events of a game, checked and ready to [install](Self::install).
#[derive(Default)]
pub struct Script {
    /// In written order.
    pub(crate) events: Vec<Arc<EventCode>>,
    pub(crate) index: EventIndex,
    /// The events of each room that something other than `call` starts; `None` has the global ones.
    by_room: HashMap<Option<Id>, Vec<usize>>,
    externals: Externals,
    pub(crate) summary: Summary,
}

wayfarer_core::opaque_debug!(Script);

impl Script {
    /// The events that can start while the player is in `room`, in written order.
    pub(crate) fn events_in(&self, room: Option<&Id>) -> Vec<usize> {
        let rooms = [Some(None), room.map(|room| Some(room.clone()))];
        let lists = rooms
            .iter()
            .flatten()
            .filter_map(|room| self.by_room.get(room));
        let mut events: Vec<_> = lists.flatten().copied().collect();
        events.sort();
        events
    }
}

pub(crate) struct EventCode {
    pub key: EventKey,
    /// Its position in the script; `None` for a lone line that Rust runs.
    pub index: Option<usize>,
    pub start: Start,
    pub conditions: Box<[Check]>,
    /// The last is always [`OpKind::End`].
    pub ops: Box<[Op]>,
    pub once: bool,
    pub background: bool,
    /// A `While` event that [polls](polling::polls).
    pub is_polling: bool,
    /// Made when the event is first saved while it runs.
    pub outline: OnceLock<Outline>,
}

impl EventCode {
    /// Steps that Rust runs outside any script.
    fn lone(name: &str, ops: Box<[Op]>) -> Self {
        Self {
            key: EventKey {
                room: None,
                name: name.into(),
            },
            index: None,
            start: Start::Called,
            conditions: Box::default(),
            ops,
            once: false,
            background: true,
            outline: OnceLock::new(),
            is_polling: false,
        }
    }

    pub fn of_step(name: &str, step: Arc<dyn Step>) -> Self {
        let op = |kind| Op {
            kind,
            line: Line::new(name, FilePlace::default()),
            within: None,
            is_polling: false,
        };
        Self::lone(name, [OpKind::Act(step), OpKind::End].map(op).into())
    }
}

pub(crate) struct Op {
    pub kind: OpKind,
    /// The line, or a description of the block. Saves recognise a step by this text.
    pub line: Line,
    /// The innermost [`OpKind::Parallel`] around this step.
    pub within: Option<usize>,
    /// It is inside a `while` block that [polls](polling::polls), or itself waits for the player.
    pub is_polling: bool,
}

pub(crate) enum OpKind {
    Act(Arc<dyn Step>),
    Call(usize),
    /// Goes on if all hold, and otherwise jumps.
    Test {
        checks: Box<[Check]>,
        otherwise: usize,
    },
    Jump(usize),
    Choice {
        options: Box<[ChoiceOption]>,
        after: usize,
    },
    Parallel {
        branches: Box<[usize]>,
        after: usize,
    },
    /// The end of an event, or of a parallel branch.
    End,
}

pub(crate) struct ChoiceOption {
    pub text: ScriptText,
    pub checks: Box<[Check]>,
    pub start: usize,
}
