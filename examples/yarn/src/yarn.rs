//! The action `yarn NODE`. Yarn's lines and options go to Wayfarer's `Dialogue`, so any view shows
//! them, and Yarn's `$name` is Wayfarer's variable `name`.

use bevy::{asset::LoadState, prelude::*};
use bevy_wayfarer::{
    core::{Diagnostic, FilePlace},
    events::{OpenPrompt, params::Resolver, summary::Mention},
    prelude::*,
};
use bevy_yarnspinner::{
    events::{DialogueCompleted, PresentLine, PresentOptions},
    prelude::*,
};

const LOADER: &str = "yarn";

/// Loads a Yarn file and then a game, whose `yarn` lines can so be checked against it.
pub struct YarnGamePlugin {
    pub yarn: &'static str,
    pub game: &'static str,
}

#[derive(Resource)]
struct Loading {
    yarn: Handle<YarnFile>,
    game: &'static str,
}

impl Plugin for YarnGamePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(
            YarnSpinnerPlugin::with_yarn_source(YarnFileSource::file(self.yarn))
                .with_development_file_generation(DevelopmentFileGeneration::None),
        );
        let (yarn, game) = (app.world().load_asset(self.yarn), self.game);
        app.world_mut().resource_mut::<LoadStatus>().begin(LOADER);
        app.insert_resource(Loading { yarn, game })
            .configure_sets(Update, YarnSpinnerSystemSet.before(WayfarerSystems::Load))
            .add_systems(
                Update,
                load_game
                    .run_if(resource_exists::<Loading>)
                    .in_set(WayfarerSystems::Load),
            )
            // Variables change only as a dialogue ends, so it is safe to begin one again.
            .add_async_action("yarn", OnSave::Restart, converse);
    }
}

fn load_game(world: &mut World) {
    let Loading { yarn, game } = world.resource();
    let problems = match world.resource::<AssetServer>().load_state(yarn) {
        LoadState::Failed(error) => {
            Diagnostic::error("unreadable-file", FilePlace::default(), error.to_string()).into()
        }
        _ if world.contains_resource::<YarnProject>() => {
            world.load_game(*game);
            default()
        }
        _ => return,
    };
    world.remove_resource::<Loading>();
    world.resource_mut::<LoadStatus>().finish(LOADER, problems);
}

/// Runs a Yarn dialogue, and waits for its end.
#[derive(Clone, Params)]
#[param(check)]
struct Converse {
    node: String,
}

impl CheckParams for Converse {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        let project = resolver.world().resource::<YarnProject>();
        let Some(program) = &project.compilation().program else {
            return Err(resolver.line_error("the Yarn file has no nodes"));
        };
        // So that `check` does not take these for variables that nothing sets.
        for name in program.initial_values.keys() {
            resolver.note(Mention::Writes(variable(name)));
        }
        if program.nodes.contains_key(&self.node) {
            return Ok(());
        }
        let unknown = resolver.line_error(format!("there is no Yarn node `{}`", self.node));
        Err(unknown.suggest(&self.node, program.nodes.keys()))
    }
}

async fn converse(Converse { node }: Converse) -> Result {
    let runner = co::run_system(|project: Res<YarnProject>, mut commands: Commands| {
        let runner = project.create_dialogue_runner(&mut commands);
        commands.spawn(runner).id()
    })?;
    let _despawn = co::cleanup(move |world| _ = world.despawn(runner));
    let before = co::with_world(|world| copy_variables_in(world, runner))?;
    steer(runner, |it| it.try_start_node(node).map(drop))??;

    loop {
        let line = co::entity_event::<PresentLine>(runner);
        let options = co::entity_event::<PresentOptions>(runner);
        let end = co::entity_event::<DialogueCompleted>(runner);
        match co::race(co::race(line, options), end).await {
            co::Winner::First(co::Winner::First(line)) => tell(runner, line?.line).await?,
            co::Winner::First(co::Winner::Second(it)) => offer(runner, it?.options).await?,
            co::Winner::Second(end) => {
                end?;
                break;
            }
        }
    }

    let after = steer(runner, |it| it.variable_storage().variables())?;
    co::with_resource(|variables: &mut Variables| {
        for (name, value) in after {
            if !before.iter().any(|old| (&old.0, &old.1) == (&name, &value)) {
                variables.set(variable(&name), from_yarn(value));
            }
        }
    });
    Ok(())
}

fn steer<T>(runner: Entity, change: impl FnOnce(&mut DialogueRunner) -> T) -> Result<T> {
    co::with_component(runner, change)
}

async fn tell(runner: Entity, line: LocalizedLine) -> Result {
    let text = line.text_without_character_name();
    ask(Prompt::line(line.character_name(), text)).await;
    steer(runner, |it| _ = it.continue_in_next_update())
}

async fn offer(runner: Entity, mut options: Vec<DialogueOption>) -> Result {
    options.retain(|option| option.is_available);
    if options.is_empty() {
        return Err("Yarn offers a choice with no available option".into());
    }
    let texts = options.iter().map(|option| option.line.text.clone());
    let chosen = ask(Prompt::Choice(texts.collect())).await;
    Ok(steer(runner, |it| {
        it.select_option(options[chosen].id).map(drop)
    })??)
}

/// Shows `prompt` until it is answered, or the event is cut short.
async fn ask(prompt: Prompt) -> usize {
    let open = co::with_world(|world| OpenPrompt::open(world, prompt));
    let shown = open.clone();
    let _close = co::cleanup(move |world| shown.close(world));
    loop {
        match co::with_world(|world| open.answer(world)) {
            Some(answer) => return answer,
            None => _ = co::next_frame().await,
        }
    }
}

/// Gives the runner the game's values for the variables that Yarn declares, and lists them all.
fn copy_variables_in(world: &mut World, runner: Entity) -> Result<Vec<(String, YarnValue)>> {
    world.resource_scope(|world, variables: Mut<Variables>| {
        let mut runner = (world.get_mut::<DialogueRunner>(runner)).ok_or("the runner has gone")?;
        let storage = runner.variable_storage_mut();
        for (name, declared) in storage.variables() {
            if let Some(value) = variables.get(variable(&name)) {
                let value = to_yarn(value, &declared)
                    .ok_or_else(|| format!("`{value}` does not fit the type of Yarn's `{name}`"))?;
                storage.set(name, value)?;
            }
        }
        Ok(storage.variables().into_iter().collect())
    })
}

fn variable(yarn_name: &str) -> Id {
    Id::new(yarn_name.trim_start_matches('$'))
}

fn to_yarn(value: &Value, declared: &YarnValue) -> Option<YarnValue> {
    match (declared, value) {
        (YarnValue::Number(_), _) => Some(YarnValue::Number(value.as_f64()? as f32)),
        (YarnValue::Boolean(_), Value::Bool(flag)) => Some(YarnValue::Boolean(*flag)),
        (YarnValue::Boolean(_), _) => None,
        (YarnValue::String(_), _) => Some(YarnValue::String(value.to_string())),
    }
}

fn from_yarn(value: YarnValue) -> Value {
    match value {
        YarnValue::Number(number) if number.fract() == 0.0 => Value::Int(number as i64),
        YarnValue::Number(number) => number.into(),
        YarnValue::Boolean(flag) => flag.into(),
        YarnValue::String(text) => text.into(),
    }
}
