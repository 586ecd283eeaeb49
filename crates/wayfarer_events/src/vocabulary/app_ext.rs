use std::{marker::PhantomData, sync::Arc};

use bevy::{ecs::system::ReadOnlySystem, prelude::*};
use serde::{Serialize, de::DeserializeOwned};
use wayfarer_core::Id;

use super::{Deed, Vocabulary, external::ParamKind};
use crate::{
    Action, ActionDelta, ActionProgress, Condition, FireExt, Firing, FunctionOutput, OnSave,
    ScriptFunction, Trigger,
    action::{
        coroutine::AsyncAction,
        erased::Step,
        system::{InstantSystem, LastingSystem},
    },
    condition::system::{SharedSystem, Written},
    expression::Type,
    firing::Observed,
    function::IntoValue,
    params::{Param, Params},
    summary::Mention,
    trigger::Start,
};

/// Teaches scripts new words. Do it before the first update, in which files are checked.
///
/// A game's word shadows a built-in one of the same name.
///
/// # Panics
///
/// Each method panics if the game has already registered `name`, or `name` is not one word.
pub trait VocabularyAppExt: wayfarer_core::internal::Sealed {
    /// Adds an action with the whole life cycle.
    fn add_action<A: Action + Params>(&mut self, name: &str) -> &mut Self;

    /// Adds an action that runs a system once. The system may return a [`Result`].
    fn add_action_system<P: Params, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<InRef<'static, P>, (), M> + 'static,
    ) -> &mut Self;

    /// Adds an action with no parameters that runs a system once: any system, as it stands.
    fn add_plain_action<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<(), (), M> + 'static,
    ) -> &mut Self;

    /// Adds an action that runs a system on every frame until it answers [`ActionProgress::Done`].
    ///
    /// `S` is the progress of one run, and is saved. A `Local` would be shared by all runs.
    /// [`ActionDelta`](crate::ActionDelta) is the time since that run's last update.
    fn add_lasting_action_system<P: Params, S, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<(InRef<'static, P>, InMut<'static, S>), ActionProgress, M> + 'static,
    ) -> &mut Self
    where
        S: Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Adds an action that runs as a coroutine. Its error fails the event.
    ///
    /// A coroutine cannot be saved, so `on_save` says what happens to a save made while it runs.
    fn add_async_action<P: Params + Clone, F>(
        &mut self,
        name: &str,
        on_save: OnSave,
        action: impl Fn(P) -> F + Send + Sync + 'static,
    ) -> &mut Self
    where
        F: Future<Output = Result> + Send + 'static;

    /// Adds a condition.
    fn add_condition<C: Condition + Params>(&mut self, name: &str) -> &mut Self;

    /// Adds a condition that is a read-only system. It is false whenever the system is skipped.
    ///
    /// It sees the changes and messages since events last ran, and an answer that rests on those
    /// holds for the frame. If its lines differ in their parameters, read messages with
    /// [`NewMessages`](crate::NewMessages).
    fn add_condition_system<P: Params, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<InRef<'static, P>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// As [`add_condition_system`](Self::add_condition_system), with no parameters: any run
    /// condition, such as `on_message::<Alarm>`, as it stands.
    fn add_plain_condition<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<(), bool, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Adds a function for expressions. Every condition is one already.
    fn add_function<F: ScriptFunction + Params>(&mut self, name: &str) -> &mut Self;

    /// Adds a function that is a read-only system. It fails whenever the system is skipped.
    fn add_function_system<P: Params, O: FunctionOutput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<InRef<'static, P>, O, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Adds a trigger.
    fn add_trigger<T: Trigger + Params>(&mut self, name: &str) -> &mut Self;

    /// Adds a trigger with no parameters, which fires whenever the Bevy event `E` is triggered.
    /// `describe` can aim the firing at a holder, and give values to the parameters.
    ///
    /// ```
    /// # use {bevy::prelude::*, wayfarer_events::prelude::*};
    /// #[derive(EntityEvent)]
    /// struct Hit {
    ///     entity: Entity,
    ///     damage: i32,
    /// }
    ///
    /// App::new()
    ///     .add_plugins((MinimalPlugins, EventsPlugin))
    ///     .add_event_trigger("Hit", |hit: &Hit, firing| firing.at(hit.entity).with("damage", hit.damage));
    /// ```
    fn add_event_trigger<E: Event>(
        &mut self,
        name: &str,
        describe: impl Fn(&E, Firing) -> Firing + Send + Sync + 'static,
    ) -> &mut Self;

    /// Lets `external` declarations use `name` as the type of a parameter.
    fn add_param_type<P: Param>(&mut self, name: &str) -> &mut Self;

    /// Declares names that the game's entities may have, as `cast` in an events file does. Once any
    /// is declared, each [`NamedEntity`](crate::params::NamedEntity) is checked at load. `guard_*`
    /// stands for every name that starts with `guard_`.
    fn add_cast(&mut self, names: impl IntoIterator<Item: Into<Id>>) -> &mut Self;

    /// Tells the tools what the game's Rust code may do that no script line shows, such as set a
    /// variable or start an event.
    fn add_mentions(&mut self, mentions: impl IntoIterator<Item = Mention>) -> &mut Self;

    /// Makes the words that `register` adds built-in ones, which a game's own may shadow.
    /// For libraries, so that a new word breaks none of their users.
    fn add_builtins(&mut self, register: impl FnOnce(&mut Self)) -> &mut Self;
}

impl VocabularyAppExt for App {
    fn add_action<A: Action + Params>(&mut self, name: &str) -> &mut Self {
        add_step(self, name, A::PAUSES, |action: A| action)
    }

    fn add_action_system<P: Params, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<InRef<'static, P>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.register_system(system);
        add_step(self, name, false, move |params| InstantSystem {
            system,
            params,
        })
    }

    fn add_plain_action<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<(), (), M> + 'static,
    ) -> &mut Self {
        self.add_action_system(name, no_params.pipe(system))
    }

    fn add_lasting_action_system<P: Params, S, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<(InRef<'static, P>, InMut<'static, S>), ActionProgress, M> + 'static,
    ) -> &mut Self
    where
        S: Default + Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        self.init_resource::<ActionDelta>();
        let system = self.register_system(system);
        add_step(self, name, true, move |params| LastingSystem {
            system,
            params,
            state: PhantomData,
        })
    }

    fn add_async_action<P: Params + Clone, F>(
        &mut self,
        name: &str,
        on_save: OnSave,
        action: impl Fn(P) -> F + Send + Sync + 'static,
    ) -> &mut Self
    where
        F: Future<Output = Result> + Send + 'static,
    {
        let (action, own_name) = (Arc::new(action), Arc::<str>::from(name));
        add_step(self, name, true, move |params: P| {
            let action = action.clone();
            AsyncAction {
                name: own_name.clone(),
                on_save,
                begin: Box::new(move || Box::pin(action(params.clone()))),
            }
        })
    }

    fn add_condition<C: Condition + Params>(&mut self, name: &str) -> &mut Self {
        edit(self, |words| {
            words
                .conditions
                .add(name, words.adding_builtins, |condition: C| {
                    Box::new(condition)
                });
        })
    }

    fn add_condition_system<P: Params, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<InRef<'static, P>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let system = SharedSystem::new(IntoSystem::into_system(system), self.world_mut());
        edit(self, |words| {
            (words.conditions).add(name, words.adding_builtins, move |params: Written<P>| {
                Box::new(system.line(params))
            });
        })
    }

    fn add_plain_condition<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<(), bool, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        self.add_condition_system(name, no_params.pipe(IntoSystem::into_system(system)))
    }

    fn add_function<F: ScriptFunction + Params>(&mut self, name: &str) -> &mut Self {
        add_function(self, name, F::Output::TYPE, |function: F| function)
    }

    fn add_function_system<P: Params, O: FunctionOutput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<InRef<'static, P>, O, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let system = IntoSystem::into_system(IntoSystem::into_system(system).map(O::into_value));
        let system = SharedSystem::new(system, self.world_mut());
        add_function(self, name, O::TYPE, move |params| system.line(params))
    }

    fn add_trigger<T: Trigger + Params>(&mut self, name: &str) -> &mut Self {
        edit(self, |words| {
            words
                .triggers
                .add(name, words.adding_builtins, |trigger: T| {
                    Start::Fired(Box::new(trigger))
                });
        })
    }

    fn add_event_trigger<E: Event>(
        &mut self,
        name: &str,
        describe: impl Fn(&E, Firing) -> Firing + Send + Sync + 'static,
    ) -> &mut Self {
        let mut trigger = Observed::default();
        edit(self, |words| {
            trigger = Observed {
                name: name.into(),
                builtin: words.adding_builtins,
            };
            let own = trigger.clone();
            (words.triggers).add(name, words.adding_builtins, move |()| {
                Start::Fired(Box::new(own.clone()))
            });
        })
        .add_observer(move |on: On<E>, mut commands: Commands| {
            commands.fire(describe(on.event(), Firing::new(trigger.clone())));
        })
    }

    fn add_param_type<P: Param>(&mut self, name: &str) -> &mut Self {
        edit(self, |words| {
            let builtin = words.adding_builtins;
            let earlier = words.kinds.get(&Id::new(name)).map(|kind| kind.builtin);
            assert!(
                earlier != Some(builtin),
                "the type `{name}` is registered twice"
            );
            if earlier != Some(false) {
                words.kinds.insert(name.into(), ParamKind::of::<P>(builtin));
            }
        })
    }

    fn add_cast(&mut self, names: impl IntoIterator<Item: Into<Id>>) -> &mut Self {
        edit(self, |words| {
            names.into_iter().for_each(|it| words.cast.add(it.into()));
        })
    }

    fn add_mentions(&mut self, mentions: impl IntoIterator<Item = Mention>) -> &mut Self {
        edit(self, |words| words.mentions.extend(mentions))
    }

    fn add_builtins(&mut self, register: impl FnOnce(&mut Self)) -> &mut Self {
        let mut was_adding = false;
        edit(self, |words| {
            was_adding = std::mem::replace(&mut words.adding_builtins, true)
        });
        register(self);
        edit(self, |words| words.adding_builtins = was_adding)
    }
}

fn no_params(_: InRef<'_, ()>) {}

fn add_step<'a, P: Params, S: Step>(
    app: &'a mut App,
    name: &str,
    pauses: bool,
    make: impl Fn(P) -> S + Send + Sync + 'static,
) -> &'a mut App {
    edit(app, |words| {
        words.actions.add_with(
            name,
            words.adding_builtins,
            |it| it.pauses = pauses,
            move |params| Deed::Step(Arc::new(make(params))),
        );
    })
}

fn add_function<'a, P: Params, F: ScriptFunction>(
    app: &'a mut App,
    name: &str,
    output: Type,
    make: impl Fn(P) -> F + Send + Sync + 'static,
) -> &'a mut App {
    edit(app, |words| {
        (words.functions).add_with(
            name,
            words.adding_builtins,
            |it| it.output = output,
            move |params| Box::new(make(params)),
        );
    })
}

fn edit(app: &mut App, change: impl FnOnce(&mut Vocabulary)) -> &mut App {
    change(&mut app.world_mut().get_resource_or_init());
    app
}
