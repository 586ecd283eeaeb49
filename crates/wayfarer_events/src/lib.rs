//! An event engine for Bevy: scripts in RON, made of multi-frame actions with typed parameters.
//!
//! Every line is checked when its file loads. A running script is plain data, so it can be saved
//! on any frame.
//!
//! ```
//! use bevy::prelude::*;
//! use wayfarer_events::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, EventsPlugin));
//! app.add_events(
//!     "intro.events.ron",
//!     r#"(events: [(name: "intro", actions: ["set_variable gold,5", "wait 1", "say Off we go."])])"#,
//! );
//! app.update();
//!
//! assert_eq!(app.world().resource::<Variables>().get("gold"), Some(&Value::Int(5)));
//! assert!(app.world().resource::<EventEngine>().is_running("intro"));
//! ```

// The derives name this crate by its own name.
extern crate self as wayfarer_events;

mod action;
mod awaiting;
mod builtins;
mod condition;
mod dialogue;
mod engine;
mod expression;
mod file;
mod firing;
mod function;
#[doc(hidden)]
pub mod internal;
mod line;
mod loading;
pub mod params;
mod pausing;
mod run_context;
mod script;
pub mod summary;
mod trigger;
mod variables;
mod vocabulary;

use bevy::prelude::*;

pub use action::{
    Abandoned, Action, ActionContext, ActionDelta, ActionGuard, ActionProgress, EndReason,
    ExecuteExt, OnSave,
};
pub use awaiting::{run_event, run_line, run_prompt};
pub use condition::{Condition, ConditionContext, Nature, NewMessages};
pub use dialogue::{Dialogue, DialogueChanged, OpenPrompt, Prompt};
pub use engine::{
    Behaviours, EventCalled, EventEnded, EventEngine, EventError, EventStarted, Explanation,
    RunningEvent, ScriptProblem, Standing,
};
pub use firing::{FireExt, Firing};
pub use function::{FunctionOutput, ScriptFunction};
pub use loading::LoadEventsExt;
use params::arguments::Arguments;
pub use run_context::RunContext;
pub use script::{
    ask_line, check_line,
    expressions::Expression,
    parts::{EventBuilder, ScriptBuilder},
};
pub use trigger::Trigger;
pub use variables::{Variable, Variables};
pub use vocabulary::{Vocabulary, VocabularyAppExt, WordInfo};
pub use wayfarer_core::{EventKey, Value};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        Action, ActionContext, ActionDelta, ActionProgress, Behaviours, Condition,
        ConditionContext, Dialogue, DialogueChanged, EndReason, EventEnded, EventEngine,
        EventStarted, EventsPlugin, ExecuteExt, FireExt, Firing, LoadEventsExt, NewMessages,
        OnSave, Prompt, RunContext, ScriptFunction, Value, Variables, VocabularyAppExt,
        params::{CheckParams, DeclareFootprint, NamedEntity, Param, Params, ScriptText},
        run_event, run_line, run_prompt,
    };
}

/// Loads `*.events.ron` files and runs them in [`WayfarerSystems::Events`](wayfarer_core::WayfarerSystems).
///
/// `async` actions, [`run_event`], [`run_line`] and [`run_prompt`] also need `CoroutinePlugin`.
#[derive(Debug, Default)]
pub struct EventsPlugin;

impl Plugin for EventsPlugin {
    fn build(&self, app: &mut App) {
        wayfarer_core::init(app);
        app.add_plugins((
            // Restored first, since the other parts need the script.
            loading::plugin,
            condition::system::plugin,
            dialogue::plugin,
            engine::plugin,
            // Reduced after the engine, whose cleanups may set variables.
            variables::plugin,
            pausing::plugin,
        ))
        .init_resource::<RunContext>()
        .add_builtins(builtins::register)
        .configure_sets(
            Update,
            wayfarer_coroutine::CoroutineSystems.in_set(wayfarer_core::WayfarerSystems::Coroutines),
        );
    }
}
