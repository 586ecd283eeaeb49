//! The words that run another event.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Effect, Footprint};

use crate::{
    Action, ActionContext, Arguments, EventEngine, EventKey, Variables, Vocabulary,
    VocabularyAppExt,
    expression::Type,
    internal::{Args, ParamInfo, ResolverInternals, Signature},
    params::{
        DeclareFootprint, EventName, Literal, Params, Resolver, arguments::Parameter,
        resolver::VariablesAccess, scope::Local,
    },
    vocabulary::Deed,
};

pub(crate) const NEEDS_ENGINE: &str =
    "this line needs the engine; use `EventEngine::start` or `run_line`";

pub(super) fn plugin(app: &mut App) {
    app.add_action::<StartEvent>("start_event");
    let mut words = app.world_mut().resource_mut::<Vocabulary>();
    words
        .actions
        .add("call", true, |CallWith(it)| match it.takes_arguments {
            true => Deed::Step(Arc::new(CallWith(it))),
            false => Deed::Call(it.event),
        });
}

/// An event, and values for its parameters.
struct Invocation {
    event: usize,
    takes_arguments: bool,
    given: Vec<(Parameter, Literal)>,
    footprint: Footprint,
}

impl Invocation {
    fn signature(about: &'static str) -> Signature {
        let params = vec![
            ParamInfo::of::<EventName>("event", "", None),
            ParamInfo::of::<Vec<Literal>>(
                "arguments",
                "One for each of the event's `params`.",
                None,
            ),
        ];
        Signature::new(about, params)
    }

    fn parse(
        args: &mut Args<'_>,
        resolver: &mut Resolver<'_>,
        effect: fn(EventKey) -> Effect,
    ) -> Option<Self> {
        let Some(event) = args.read::<EventName>("event", None, false, resolver) else {
            // The event is unknown, for now at least, and so are its parameters.
            Parameter::read_unknown(args, resolver);
            return None;
        };
        let params = resolver.events.params_of(event.index);
        let usage = || {
            format!(
                "the event is `{}`",
                Parameter::usage(&event.key().name, params)
            )
        };
        let given = resolver.with_help(usage, |resolver| {
            let given = Parameter::read_all(params, args, resolver);
            args.expect_end(resolver);
            args.skip_rest();
            given
        })?;
        let mut footprint = Footprint::new().does(effect(event.key().clone()));
        for (param, value) in &given {
            footprint =
                footprint.writes(Aspect::Variable.of(Local::hidden_name(event.key(), &param.name)));
            if value.fixed().is_none() {
                footprint = footprint.can_fail();
            }
        }
        let invocation = Self {
            event: event.index,
            takes_arguments: !params.is_empty(),
            given,
            footprint,
        };
        resolver.declare(&invocation);
        Some(invocation)
    }

    fn arguments(&self, world: &World) -> Result<Arguments> {
        let variables = world.resource::<Variables>();
        let argument = |(param, given): &(Parameter, Literal)| {
            let value = param.convert(given.value_to_keep(variables)?)?;
            if given.fixed().is_none() && param.ty() == Type::Id {
                let check = |it: &mut Resolver<'_>| (param.check)(&value, it).then_some(());
                Resolver::in_play(world, VariablesAccess::Playing(variables), check)?;
            }
            Ok((param.name.clone(), value))
        };
        self.given.iter().map(argument).collect()
    }
}

impl DeclareFootprint for Invocation {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        self.footprint.clone()
    }
}

/// A `call` that has to work out its arguments, or its event, before the interpreter carries it out.
pub(crate) struct CallWith(Invocation);

impl CallWith {
    pub fn no_arguments(event: usize) -> Self {
        Self(Invocation {
            event,
            takes_arguments: false,
            given: Vec::new(),
            footprint: default(),
        })
    }
}

impl Params for CallWith {
    fn signature() -> Signature {
        Invocation::signature(
            "Runs an event inside this one and waits for it. One whose conditions fail is skipped.",
        )
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        Invocation::parse(args, resolver, Effect::Calls).map(Self)
    }
}

impl Action for CallWith {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.event().ok_or(NEEDS_ENGINE)?;
        cx.run.call = Some(Box::new((self.0.event, self.0.arguments(cx.world())?)));
        Ok(())
    }
}

struct StartEvent(Invocation);

impl Params for StartEvent {
    fn signature() -> Signature {
        Invocation::signature(
            "Starts an event, if its conditions hold, without waiting for it. It takes its turn like any other.",
        )
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        Invocation::parse(args, resolver, Effect::Starts).map(Self)
    }
}

impl Action for StartEvent {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let arguments = self.0.arguments(cx.world())?;
        let mut engine = cx.world_for_showing().resource_mut::<EventEngine>();
        engine.fire_index(self.0.event, arguments);
        Ok(())
    }
}
