//! What the other Wayfarer crates and the derives need of this one. It is no stable API.

pub use wayfarer_core::Diagnostic;

pub use crate::{
    builtins::speech::{Speaking, Speech},
    engine::{
        EventEngineInternals,
        internal::{
            EventMarks, WarnEachTime, async_action, conditions_hold, has_event_due, is_in_action,
            is_ticking, lines_under_way,
        },
        scene::{ActionContextInternals, Scene, SceneInternals},
        trace::{LineAt, Trace, Traced},
    },
    expression::{FieldUse, LocalUse, NumberUse, Usage},
    file::{AreaDef, DeclaredVariables, EventsFile, FlatEvent},
    line::Line,
    loading::{EventFiles, ScriptLoader},
    params::{
        args::{Args, Field},
        arguments::Arguments,
        candidates::ANY_TEXT,
        resolver::ResolverInternals,
        scope::ScopeInternals,
        signature::{ParamInfo, Signature},
    },
    script::{
        Script, ScriptSources, behaviours::Holder, parts::ScriptBuilderInternals, texts::fill_text,
    },
    vocabulary::{ExternalDeclarations, Externals},
};
