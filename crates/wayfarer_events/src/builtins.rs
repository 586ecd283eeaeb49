//! The words that need no world. Their doc comments are the reference manual.

pub(crate) mod calls;
mod flow;
mod language;
pub(crate) mod speech;
mod text;
mod transforms;
mod variables;

use bevy::prelude::*;
use wayfarer_core::Id;

use crate::{
    Variable, VocabularyAppExt,
    params::{EventName, Literal, NamedEntity, Operand, Probability, ScriptText, Seconds},
};

pub(crate) fn register(app: &mut App) {
    app.add_plugins((
        calls::plugin,
        flow::plugin,
        language::plugin,
        speech::plugin,
        text::plugin,
        transforms::plugin,
        variables::plugin,
    ))
    .add_param_type::<ScriptText>("text")
    .add_param_type::<Id>("name")
    .add_param_type::<i64>("int")
    .add_param_type::<f64>("number")
    .add_param_type::<f64>("float")
    .add_param_type::<f64>("decimal")
    .add_param_type::<NamedEntity>("entity")
    .add_param_type::<Vec2>("vec2")
    .add_param_type::<Vec3>("vec3")
    .add_param_type::<EaseFunction>("ease")
    .add_param_type::<bool>("bool")
    .add_param_type::<Literal>("value")
    .add_param_type::<Variable>("variable")
    .add_param_type::<Operand>("operand")
    .add_param_type::<Seconds>("seconds")
    .add_param_type::<Probability>("probability")
    .add_param_type::<EventName>("event");
}
