//! The Rust code of a game's own that has no footprint, known by the names of its types.

use std::any::TypeId;

use bevy::{
    ecs::{
        query::Access,
        schedule::{InternedScheduleLabel, ScheduleLabel},
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{Intents, internal::saved_types};
use wayfarer_coroutine::Coroutines;
use wayfarer_events::{
    EventEngine,
    summary::{Origin, Role},
};
use wayfarer_world::{happenings::TurnPassed, internal};

/// The crates of Wayfarer's rules.
const RULES: &[&str] = &[
    "wayfarer_core",
    "wayfarer_coroutine",
    "wayfarer_events",
    "wayfarer_game",
    "wayfarer_rpg",
    "wayfarer_tiles",
    "wayfarer_tools",
    "wayfarer_world",
];
/// The crates of Bevy that run without a window. They know nothing of the rules.
const ENGINE: &[&str] = &[
    "bevy_app",
    "bevy_asset",
    "bevy_diagnostic",
    "bevy_ecs",
    "bevy_input",
    "bevy_state",
    "bevy_time",
    "bevy_transform",
];
/// The crates whose types tell a system of time or of devices, which no typed line controls.
const OUTSIDE: &[&str] = &[
    "bevy_diagnostic",
    "bevy_input",
    "bevy_input_focus",
    "bevy_picking",
    "bevy_time",
    "bevy_ui",
    "bevy_ui_widgets",
    "bevy_window",
];

/// The crates of Bevy whose types only draw or sound.
const DISPLAY: &[&str] = &[
    "bevy_audio",
    "bevy_camera",
    "bevy_sprite",
    "bevy_text",
    "bevy_ui",
    "bevy_window",
];

#[derive(Clone, Default)]
pub(super) struct OwnCode {
    /// Each word, verb, system and observer that may read and write everything.
    pub undeclared: Vec<String>,
    /// Why some of it may act when the search types nothing.
    pub unseen: Vec<String>,
    /// One that is told the number of each turn.
    pub turn_reader: Option<String>,
    /// Whether code of the game's own may run, with a footprint or without.
    pub exists: bool,
    pub has_systems: bool,
    /// The words of the scripts. An `async` one runs in a coroutine of its name.
    words: HashSet<String>,
}

/// What the access of the game's own systems shows, by their names.
#[derive(Resource, Default)]
struct Inspection {
    /// Whether all those of a name read neither time nor input, or cannot change the game.
    answer_only_play: HashMap<String, bool>,
    /// The types that no rule reads.
    ignored: Vec<TypeId>,
    turn_reader: Option<String>,
}

impl OwnCode {
    /// Call it before the app's first update, since a schedule that has run hides its systems' access.
    pub fn prepare(app: &mut App, ignored: &[TypeId]) {
        let ignored = ignored.to_vec();
        app.insert_resource(Inspection {
            ignored,
            ..default()
        })
        .add_systems(PostStartup, inspect_systems);
    }

    /// Looks at a game that has loaded.
    pub fn of(world: &mut World) -> Self {
        let mut code = Self::default();
        code.add_words(world);
        code.add_systems(world);
        code.add_observers(world);
        let rooms = internal::restricted_rooms(world);
        (code.undeclared).extend(rooms.map(|room| format!("the entry rule of `{room}`")));
        let fight_rules = internal::fight_rules(world).filter(|it| is_own(it));
        (code.undeclared).extend(fight_rules.map(|name| format!("the fight rule `{name}`")));
        if let Some(coroutine) = code.free_coroutine(world) {
            code.unseen.push(unseen_coroutine(&coroutine));
            code.undeclared.push(coroutine);
            code.has_systems = true;
        }
        for list in [&mut code.undeclared, &mut code.unseen] {
            list.sort_unstable();
            list.dedup();
        }
        code.exists |= !code.undeclared.is_empty();
        code
    }

    fn add_words(&mut self, world: &World) {
        for (_, line) in world.resource::<EventEngine>().summary().lines() {
            let word = &line.word;
            self.exists |= matches!(line.origin, Origin::Own { .. });
            self.words.insert(word.to_string());
            // To reach the stand-in for an external word is a doubt in itself.
            if line.footprint.is_declared() || line.origin == Origin::External {
                continue;
            }
            self.undeclared.push(format!("the word `{word}`"));
            if line.role == Role::Trigger {
                let reason =
                    format!("the trigger `{word}` has no footprint, so it may fire at any time");
                self.unseen.push(reason);
            }
        }
        for verb in internal::verbs(world).iter().filter(|it| !it.is_built_in) {
            self.exists = true;
            if !verb.footprint.is_declared() {
                self.undeclared.push(format!("the verb `{}`", verb.id));
            }
        }
    }

    fn add_systems(&mut self, world: &World) {
        let inspection = world.resource::<Inspection>();
        self.turn_reader.clone_from(&inspection.turn_reader);
        let startup = [PreStartup.intern(), Startup.intern(), PostStartup.intern()];
        let schedules = world.resource::<Schedules>().iter().map(|(_, it)| it);
        for schedule in schedules.filter(|it| !startup.contains(&it.label())) {
            let built = schedule.systems().into_iter().flatten().map(|(_, it)| it);
            let unbuilt = schedule.graph().systems.iter().map(|(_, it, _)| it);
            let names = built.chain(unbuilt).map(|system| system.name().as_string());
            for name in names.filter(|name| is_own(name)) {
                if frame_schedules().any(|(label, _)| label == schedule.label())
                    && inspection.answer_only_play.get(&name) != Some(&true)
                {
                    self.unseen.push(format!(
                        "the system `{name}` may change the game by time or by input that is not typed"
                    ));
                }
                self.undeclared.push(format!("the system `{name}`"));
                self.has_systems = true;
            }
        }
    }

    fn add_observers(&mut self, world: &mut World) {
        let turn_passed = world.event_key::<TurnPassed>();
        for observer in world.query::<&Observer>().iter(world) {
            let name = observer.system_name().as_string();
            if !is_own(&name) {
                continue;
            }
            let (name, events) = (
                format!("the observer `{name}`"),
                observer.descriptor().event_keys(),
            );
            if turn_passed.is_some_and(|it| events.contains(&it)) {
                self.turn_reader.get_or_insert(name.clone());
            }
            let mut types =
                (events.iter()).filter_map(|it| world.components().get_name(it.component_id()));
            if types.any(|it| is_outside(&it)) {
                self.unseen.push(format!(
                    "{name} may change the game by input that is not typed"
                ));
            }
            self.undeclared.push(name);
        }
    }

    /// A coroutine that runs outside any event, whose progress no state holds.
    pub fn free_coroutine(&self, world: &World) -> Option<String> {
        let coroutines = world.get_resource::<Coroutines>()?.list();
        let is_idle = world.resource::<EventEngine>().running().next().is_none();
        let mut names = coroutines.iter().map(|it| it.control.name().to_string());
        let name = names.find(|name| is_idle || !self.words.contains(name))?;
        Some(format!("the coroutine `{name}`"))
    }
}

pub(super) fn unseen_coroutine(coroutine: &str) -> String {
    format!("{coroutine} runs outside any event, and a coroutine cannot be saved")
}

pub(super) fn is_of_the_rules(type_name: &str) -> bool {
    is_from(type_name, RULES)
}

/// What is written in a trait's `impl` is named `<Type as Trait>::…`, and is a game's own if either is.
fn is_own(type_name: &str) -> bool {
    let is_foreign = |name| !is_of_the_rules(name) && !is_from(name, ENGINE);
    match type_name
        .strip_prefix('<')
        .and_then(|it| it.split_once(" as "))
    {
        Some((implementor, implemented)) => is_foreign(implementor) || is_foreign(implemented),
        None => is_foreign(type_name),
    }
}

fn is_from(type_name: &str, crates: &[&str]) -> bool {
    (type_name.split_once("::")).is_some_and(|(first, _)| crates.contains(&first))
}

fn is_outside(type_name: &str) -> bool {
    type_name.split('<').any(|part| is_from(part, OUTSIDE))
}

/// Whether the type, or a parameter of it, may hold something that another system acts on.
fn may_be_game_state(type_name: &str) -> bool {
    let mut crates = type_name.split('<').filter_map(|it| it.split_once("::"));
    crates.any(|(name, _)| !DISPLAY.contains(&name) && !ENGINE.contains(&name))
}

/// The schedules that run in a frame, and whether each runs by the clock.
fn frame_schedules() -> impl Iterator<Item = (InternedScheduleLabel, bool)> {
    let each_frame = [
        First.intern(),
        PreUpdate.intern(),
        RunFixedMainLoop.intern(),
        Update.intern(),
        PostUpdate.intern(),
        Last.intern(),
    ];
    let by_clock = [
        FixedFirst.intern(),
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        FixedLast.intern(),
    ];
    (each_frame.map(|it| (it, false)).into_iter()).chain(by_clock.map(|it| (it, true)))
}

fn inspect_systems(world: &mut World) {
    for (label, runs_by_clock) in frame_schedules() {
        _ = world.try_schedule_scope(label, |world, schedule| {
            let graph = schedule.graph_mut();
            let systems = graph.systems.iter();
            let own: Vec<_> = (systems.filter(|(_, system, _)| is_own(&system.name())))
                .map(|(key, ..)| key)
                .collect();
            if own.is_empty() {
                return;
            }
            graph.initialize(world);
            // To spare a walk of the sets, the conditions of every set count for every system.
            let of_sets: Vec<_> = (graph.system_sets.iter().flat_map(|(.., it)| it))
                .map(|it| it.access.combined_access().clone())
                .collect();
            for key in own {
                let conditions = graph.systems.get_conditions(key).unwrap_or_default();
                let mut read = Access::new();
                (conditions.iter().map(|it| it.access.combined_access()))
                    .chain(&of_sets)
                    .for_each(|access| read.extend(access));
                if let Some(system) = graph.systems.get_mut(key) {
                    inspect(world, system, read, runs_by_clock);
                }
            }
        });
    }
}

/// `read` is what the system's run conditions read.
fn inspect(world: &mut World, system: &mut impl System, mut read: Access, runs_by_clock: bool) {
    let access = system.initialize(world).combined_access().clone();
    read.extend(&access);
    let types = || world.components().iter_registered();
    let ignored = &world.resource::<Inspection>().ignored;
    let reads = |id| {
        world
            .components()
            .get_id(id)
            .is_some_and(|id| read.has_read(id))
    };
    let reads_outside = runs_by_clock
        || reads(TypeId::of::<Intents>())
        || types().any(|info| read.has_read(info.id()) && is_outside(&info.name()));
    let writes_game = system.has_deferred()
        || types()
            .filter(|info| access.has_write(info.id()))
            .any(|info| {
                let is_in = |types: &[TypeId]| info.type_id().is_some_and(|it| types.contains(&it));
                is_in(saved_types(world)) || (may_be_game_state(&info.name()) && !is_in(ignored))
            });
    let reads_turn = reads(TypeId::of::<Messages<TurnPassed>>());

    let (name, mut inspection) = (
        system.name().as_string(),
        world.resource_mut::<Inspection>(),
    );
    if reads_turn {
        (inspection.turn_reader).get_or_insert_with(|| format!("the system `{name}`"));
    }
    *inspection.answer_only_play.entry(name).or_insert(true) &=
        !(system.is_exclusive() || (reads_outside && writes_game));
}
