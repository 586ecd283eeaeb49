//! Every built-in action, condition, function and trigger about the world or its maps, by topic. Their doc
//! comments are the manual.
//!
//! To add a word, write its struct in the file of its topic, and register it in that file's `plugin`.

mod clock;
mod encounters;
mod footprints;
mod functions;
pub(crate) mod map;
mod money;
mod monsters;
mod references;
mod rooms;
mod shop;
mod speech;
mod story;
mod teleport;
mod things;
pub(crate) mod triggers;

use bevy::prelude::*;
use wayfarer_events::{
    Action, ActionContext, Condition, ConditionContext, VocabularyAppExt,
    internal::{Args, Signature},
    params::{Params, Resolver},
};

pub use references::{CharacterRef, ItemRef, MonsterRef, PlaceRef, RoomRef, ThingRef, Who};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        functions::plugin,
        rooms::plugin,
        things::plugin,
        monsters::plugin,
        story::plugin,
        triggers::plugin,
        teleport::plugin,
        encounters::plugin,
        money::plugin,
        shop::plugin,
        clock::plugin,
        speech::plugin,
    ))
    .insert_resource(wayfarer_world::internal::TextFiller(
        wayfarer_events::internal::fill_text,
    ))
    .add_param_type::<Who>("character")
    .add_param_type::<RoomRef>("room")
    .add_param_type::<ItemRef>("item")
    .add_param_type::<MonsterRef>("monster")
    .add_param_type::<ThingRef>("thing")
    .add_param_type::<PlaceRef>("place");
}

/// An action that is over at once.
trait Change: Params {
    /// Says whether it made a difference.
    fn apply(&self, world: &mut World) -> Result<bool>;
}

/// A condition that is one question to the world's rules.
trait Question: Params {
    fn answer(&self, world: &World) -> bool;
}

trait RulesAppExt {
    fn add_change<C: Change>(&mut self, name: &str) -> &mut Self;
    fn add_question<Q: Question>(&mut self, name: &str) -> &mut Self;
}

impl RulesAppExt for App {
    fn add_change<C: Change>(&mut self, name: &str) -> &mut Self {
        self.add_action::<Changing<C>>(name)
    }

    fn add_question<Q: Question>(&mut self, name: &str) -> &mut Self {
        self.add_condition::<Asking<Q>>(name)
    }
}

struct Changing<C>(C);

impl<C: Change> Params for Changing<C> {
    fn signature() -> Signature {
        C::signature()
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        C::parse(args, resolver).map(Self)
    }
}

impl<C: Change> Action for Changing<C> {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.change(|world| self.0.apply(world))
    }
}

struct Asking<Q>(Q);

impl<Q: Question> Params for Asking<Q> {
    fn signature() -> Signature {
        Q::signature()
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        Q::parse(args, resolver).map(Self)
    }
}

impl<Q: Question> Condition for Asking<Q> {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(self.0.answer(cx.world()))
    }
}
