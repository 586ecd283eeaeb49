//! Events as the engine runs them: checked, typed and laid out as flat lists of steps.

mod arms;
mod asking;
pub(crate) mod behaviours;
pub(crate) mod binding;
mod blocks;
mod compile;
mod event;
pub(crate) mod expressions;
mod index;
mod lines;
pub(crate) mod parts;
mod polling;
mod sampling;
mod size;
pub(crate) mod texts;
mod words;

use std::sync::{Arc, OnceLock};

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{EventKey, FilePlace, Id, internal::Respawns};

pub use asking::{ask_line, check_line};
pub(crate) use asking::{compile_line, compile_step};
pub use compile::ScriptSources;
pub(crate) use index::EventIndex;

use crate::{
    Arguments, Value, Variable, Variables,
    action::erased::Step,
    condition::Check,
    engine::Outline,
    internal::{Externals, LineAt},
    line::Line,
    params::{
        scope::{Declarations, Local},
        text::ShownText,
    },
    summary::Summary,
    trigger::Start,
};
use behaviours::Behaviour;

/// All the events of a game, checked and ready to [install](Self::install).
#[derive(Default)]
pub struct Script {
    /// In written order.
    pub(crate) events: Vec<Arc<EventCode>>,
    pub(crate) index: EventIndex,
    /// The events of each room that something other than `call` starts; `None` has the global ones.
    by_room: HashMap<Option<Id>, Vec<usize>>,
    /// The positions of events whose holder has gone, for later holders to use.
    vacant: Vec<usize>,
    behaviours: HashMap<Id, Arc<Behaviour>>,
    texts: texts::TextExpressions,
    pub(crate) expressions: Vec<expressions::Compiled>,
    pub(crate) externals: Externals,
    pub(crate) declarations: Declarations,
    /// The declared variables with their starting values, until the script is installed.
    pub(crate) starting: Vec<(Id, Value)>,
    pub(crate) summary: Summary,
    /// What it was made from, to compile it again.
    sources: Option<Arc<compile::KeptSources>>,
    /// As it was when the lines were resolved to entities.
    pub(crate) respawns: Respawns,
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
        events.sort_by_key(|&event| self.order(event));
        events
    }

    /// Where an event comes in written order. Those of entities follow the rest, by their holders'
    /// names: their positions depend on the order of spawning, which a load does not repeat.
    pub(crate) fn order(&self, event: usize) -> (Option<&Id>, usize) {
        let code = &self.events[event];
        (code.holder.as_ref().filter(|_| code.is_of_entity), event)
    }
}

pub(crate) struct EventCode {
    pub key: EventKey,
    /// Its position in the script; `None` for a lone line that Rust runs.
    pub index: Option<usize>,
    pub start: Start,
    pub conditions: Box<[Check]>,
    /// Its parameters and locals.
    pub locals: Box<[Local]>,
    /// What `self` is, if this is one holder's copy of a behaviour's event.
    pub holder: Option<Id>,
    /// Its holder is an entity with [`Behaviours`](crate::Behaviours).
    pub is_of_entity: bool,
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
            locals: Box::default(),
            holder: None,
            is_of_entity: false,
            ops,
            once: false,
            background: true,
            outline: OnceLock::new(),
            is_polling: false,
        }
    }

    /// The values of its locals as a run starts.
    pub fn first_locals(&self, arguments: &Arguments) -> Vec<Option<Value>> {
        let first = |local: &Local| match arguments.iter().find(|it| it.0 == local.name) {
            Some((_, given)) => Some(given.clone()),
            None => local.first.clone(),
        };
        self.locals.iter().map(first).collect()
    }

    /// Puts `values` into the variables of its locals, where every word can find them. A second
    /// call takes them back.
    pub fn swap_locals(&self, values: &mut [Option<Value>], world: &mut World) {
        if values.is_empty() {
            return;
        }
        let mut variables = world.resource_mut::<Variables>();
        for (local, value) in self.locals.iter().zip(values) {
            variables
                .bypass_change_detection()
                .swap(local.variable, value);
        }
    }

    /// Runs `ask` with the locals of a run that would start with these arguments.
    pub fn with_arguments<T>(
        &self,
        arguments: &Arguments,
        world: &mut World,
        ask: impl FnOnce(&mut World) -> T,
    ) -> T {
        let mut values = self.first_locals(arguments);
        self.swap_locals(&mut values, world);
        let answer = ask(world);
        self.swap_locals(&mut values, world);
        answer
    }

    pub fn of_step(name: &str, step: Arc<dyn Step>) -> Self {
        let op = |kind| Op {
            kind,
            line: Line::new(name, FilePlace::default()),
            at: None,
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
    /// Its line in the summary, if it is an action or a choice of a script.
    pub at: Option<LineAt>,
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
    /// A `break` or `return`: a jump that also ends the `parallel` blocks that it leaves.
    Leave(usize),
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
    pub text: ShownText,
    /// For a `once` option, the variable that is set once it has been chosen.
    pub chosen: Option<Variable>,
    pub checks: Box<[Check]>,
    pub start: usize,
}
