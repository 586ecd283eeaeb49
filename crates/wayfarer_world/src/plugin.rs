use std::mem;

use bevy::{asset::AssetPath, prelude::*};
use serde::de::DeserializeOwned;
use wayfarer_core::{
    Diagnostic, Diagnostics, Id, LoadStatus, WayfarerSystems,
    document::Document,
    internal::{DocumentAppExt, Session, SessionHooks, SessionSystems, WatchedFile},
    save::SaveAppExt,
};

use crate::{
    Deed, Verb, WorldFile,
    define::{Definitions, ExtraTypes, stage},
    fight::{FightRule, FightRules},
    happenings, parser,
    progress::{Origins, Progress, SavedOrigins, SavedWorld},
    rules, session, verbs, wording,
};

/// Rooms, things, turns and the text parser. Add [`FightPlugin`](crate::FightPlugin), or a rule of
/// your own, for monsters to fight.
#[derive(Debug, Default)]
pub struct WorldPlugin;

impl Plugin for WorldPlugin {
    fn build(&self, app: &mut App) {
        wayfarer_core::init(app);
        app.init_document::<WorldFile>()
            .init_resource::<Definitions>()
            .init_resource::<ExtraTypes>()
            .init_resource::<Progress>()
            .init_resource::<Origins>()
            .save_part::<SavedOrigins>("wayfarer.origins")
            .save_part::<SavedWorld>(SavedWorld::NAME)
            .register_type::<crate::Daytime>()
            .register_type::<crate::TurnTimer>()
            .add_plugins((
                crate::components::plugin,
                crate::despawning::plugin,
                happenings::plugin,
                wording::plugin,
                rules::plugin,
                verbs::plugin,
                parser::plugin,
                session::plugin,
            ))
            .add_systems(
                Update,
                load_lone_world
                    .run_if(resource_exists::<LoneWorld>)
                    .in_set(WayfarerSystems::Load)
                    .before(SessionSystems::LifeCycle),
            );
    }
}

/// Sets up a world. Add [`WorldPlugin`] first.
pub trait WorldAppExt: wayfarer_core::internal::Sealed {
    /// Plays a lone world asset from its first room, and follows edits to it.
    fn load_world(&mut self, path: impl Into<AssetPath<'static>>) -> &mut Self;

    /// Plays a [`WorldFile`] from its first room, from the next update.
    fn insert_world(&mut self, world: impl Into<Document<WorldFile>>) -> &mut Self;

    /// Lets the `extra` table of a room or thing give it the component `C`, under `name`.
    fn register_extra<C: Component + DeserializeOwned>(&mut self, name: &str) -> &mut Self;

    /// Teaches the parser a verb. It replaces any with the same id, and wins over built-in words.
    /// `rule` runs once for each thing that the command names.
    fn add_verb<M>(
        &mut self,
        verb: Verb,
        rule: impl IntoSystem<In<Deed>, (), M> + 'static,
    ) -> &mut Self;

    /// Replaces [`FightPlugin`](crate::FightPlugin)'s rule for each monster that `applies` picks:
    /// `attack` runs when the player attacks it. Such a monster does not strike by itself, and the
    /// player may walk away from it. Of several rules, the first that applies is used.
    fn add_fight_rule(
        &mut self,
        applies: impl Fn(&World, Entity) -> bool + Send + Sync + 'static,
        attack: impl Fn(&mut World, Entity) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl WorldAppExt for App {
    fn load_world(&mut self, path: impl Into<AssetPath<'static>>) -> &mut Self {
        let file = WatchedFile::load(self.world(), path.into(), None);
        await_world(self, LoneWorld::Watched(file))
    }

    fn insert_world(&mut self, world: impl Into<Document<WorldFile>>) -> &mut Self {
        await_world(self, LoneWorld::Given(Some(world.into())))
    }

    fn register_extra<C: Component + DeserializeOwned>(&mut self, name: &str) -> &mut Self {
        (self.world_mut().get_resource_or_init::<ExtraTypes>()).register::<C>(Id::new(name));
        self
    }

    fn add_verb<M>(
        &mut self,
        verb: Verb,
        rule: impl IntoSystem<In<Deed>, (), M> + 'static,
    ) -> &mut Self {
        let rule = self.world_mut().register_system(rule);
        verbs::add_game_verb(self.world_mut(), verb, rule);
        self
    }

    fn add_fight_rule(
        &mut self,
        applies: impl Fn(&World, Entity) -> bool + Send + Sync + 'static,
        attack: impl Fn(&mut World, Entity) + Send + Sync + 'static,
    ) -> &mut Self {
        let rule = FightRule {
            name: std::any::type_name_of_val(&attack),
            applies: Box::new(applies),
            attack: Box::new(attack),
        };
        let mut rules = self.world_mut().get_resource_or_init::<FightRules>();
        rules.0.push(rule.into());
        self
    }
}

const LOADER: &str = "world";

#[derive(Resource)]
enum LoneWorld {
    Watched(WatchedFile<WorldFile>),
    /// `None` once it has been taken up.
    Given(Option<Document<WorldFile>>),
}

fn await_world(app: &mut App, source: LoneWorld) -> &mut App {
    app.world_mut().resource_mut::<LoadStatus>().begin(LOADER);
    app.world_mut().resource_mut::<SessionHooks>().enter_start = session::enter_start;
    app.insert_resource(source)
}

fn load_lone_world(world: &mut World) {
    let mut source = mem::replace(&mut *world.resource_mut(), LoneWorld::Given(None));
    let document = match &mut source {
        LoneWorld::Watched(file) => file
            .refresh(world)
            .then(|| file.latest().cloned())
            .flatten(),
        LoneWorld::Given(document) => document.take(),
    };
    *world.resource_mut() = source;
    let Some(document) = document else {
        return;
    };
    let mut problems = Diagnostics::default();
    let staged = stage(world, std::slice::from_ref(&document), &mut problems);
    if staged.first_room().is_none() && !problems.has_errors() {
        let place = document.root().field("rooms").place();
        problems.push(Diagnostic::error(
            "missing-field",
            place,
            "a world needs a room to start in",
        ));
    }
    if problems.has_errors() {
        staged.discard(world);
    } else {
        problems.extend(staged.commit(world));
        if world.resource::<Session>().has_begun() {
            session::enter_start(world);
        }
    }
    world.resource_mut::<LoadStatus>().finish(LOADER, problems);
}
