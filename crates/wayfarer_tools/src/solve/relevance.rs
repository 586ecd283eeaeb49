//! What can matter in a game, and forgetting the rest.

use std::ops::RangeInclusive;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{Chance, Directory, Id};
use wayfarer_events::{
    EventEngine, Value, Variables,
    summary::{LineSummary, Mention, Origin, Role},
};
use wayfarer_tiles::Stage;
use wayfarer_world::{Dark, Item, Lock, Monster, Shining, Stack, rules, search};

pub(super) use search::{id_of, is_carried};

use super::{
    Reduction, Solver,
    clock::Clock,
    scripts::{Scripts, is_one_of, things},
};

/// What an item or corpse is to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Worth {
    /// No rule asks where it is.
    Idle,
    /// Having it at hand is never worse than not.
    Helps,
    /// Anything may depend on where it is.
    Matters,
}

pub(super) struct Relevance {
    pub clock: Clock,
    /// For each event, whether no rule can tell that it has run.
    pub cosmetic: Vec<bool>,
    pub has_own_code: bool,
    pub can_win: bool,
    pub drops: bool,
    pub reads_score: bool,
    /// Whether shutting a door or a lid may help.
    pub reads_open: bool,
    pub reads_worn: bool,
    pub reads_counts: bool,
    /// Whether `look` may change anything.
    pub looks: bool,
    /// The phrases of `Command` events by room, each once. The global ones are under `None`.
    phrases: HashMap<Option<Id>, Vec<String>>,
    /// The rooms with a `Turn` event. `None` stands for all.
    has_turn_event: HashSet<Option<Id>>,
    talkers: HashSet<Id>,
    worth: HashMap<Entity, Worth>,
    /// The rooms of which a script asks whether they were visited, or `None` to remember all.
    remembered_rooms: Option<HashSet<Id>>,
    read_variables: Option<HashSet<Id>>,
    counters: Vec<(Id, RangeInclusive<i64>)>,
    reads_music: bool,
}

impl Relevance {
    pub fn of(world: &World, scripts: &Scripts<'_>, solver: &Solver, has_own_code: bool) -> Self {
        let uses = |reduction| solver.uses(reduction, has_own_code);
        let asked_rooms = scripts
            .lines_with(&["visited"])
            .flat_map(LineSummary::mentions);
        let asked_rooms = asked_rooms.filter_map(|mention| match mention {
            Mention::Room(room) => Some(room.clone()),
            _ => None,
        });
        let is_external = |(_, line): (_, &LineSummary)| line.origin == Origin::External;
        let distrusts_items = !uses(Reduction::Items);
        let spawns =
            all::<Monster>(world).any(|(_, it)| it.spawn_prob > 0.0 || it.status.single_encounter);
        let moved = scripts
            .lines_with(&["move_item", "move_thing"])
            .flat_map(things);
        let may_move_piles = (moved.filter_map(|id| rules::thing(world, id))).any(|it| {
            world.get::<Stack>(it).is_some()
                || world.get::<Item>(it).is_some_and(|it| it.holds_things())
        });
        let mut relevance = Self {
            clock: Clock::of(
                world,
                scripts,
                uses(Reduction::Turns),
                uses(Reduction::Night),
            ),
            cosmetic: scripts.cosmetic(),
            has_own_code,
            can_win: has_own_code
                || scripts.uses(&["win"])
                || scripts.summary.lines().any(is_external),
            drops: solver.drops,
            reads_score: scripts.reads_score(),
            reads_open: distrusts_items
                || scripts.uses(&["door_open", "is_open", "is_dark", "visited"]),
            reads_worn: distrusts_items || scripts.uses(&["is_worn"]),
            reads_counts: distrusts_items
                || may_move_piles
                || scripts.uses(&["item_count", "item_at", "thing_at", "add_to_stack"]),
            looks: has_own_code || spawns || scripts.reads_score() || scripts.uses(&["visited"]),
            phrases: default(),
            has_turn_event: default(),
            talkers: default(),
            worth: worth_of_things(world, scripts, distrusts_items),
            remembered_rooms: (!scripts.reads_score()).then(|| asked_rooms.collect()),
            read_variables: scripts.read.clone(),
            counters: scripts.counters(),
            reads_music: scripts.read.is_none() || scripts.uses(&["music_playing"]),
        };
        for event in &scripts.summary.events {
            let (room, args) = (event.key.room.clone(), event.trigger_args.iter());
            match event.trigger().word.as_str() {
                "command" => {
                    let phrases = relevance.phrases.entry(room).or_default();
                    phrases.extend(args.map(|it| it.to_string()));
                    phrases.sort_unstable();
                    phrases.dedup();
                }
                "talk" => relevance.talkers.extend(args.map(|it| Id::new(it))),
                "turn" => _ = relevance.has_turn_event.insert(room),
                _ => {}
            }
        }
        relevance
    }

    pub fn worth(&self, world: &World, thing: Entity) -> Worth {
        let thing = world.get::<Stack>(thing).map_or(thing, |pile| pile.of);
        self.worth.get(&thing).copied().unwrap_or(Worth::Idle)
    }

    /// The phrases that some event of this room would take.
    pub fn phrases(&self, room: &Id) -> impl Iterator<Item = &String> {
        let lists = [Some(room.clone()), None].map(|room| self.phrases.get(&room));
        lists.into_iter().flatten().flatten()
    }

    pub fn has_turn_event(&self, room: &Id) -> bool {
        [Some(room.clone()), None]
            .iter()
            .any(|room| self.has_turn_event.contains(room))
    }

    pub fn is_worth_talking_to(&self, character: &Id) -> bool {
        self.has_own_code || self.talkers.contains(character)
    }

    /// Makes the game, which is at rest, the one that stands for all that no rule tells from it.
    pub fn forget(&self, world: &mut World, by_night: bool) {
        self.clock.forget(world, by_night);
        world.resource_mut::<Chance>().set_if_neq(Chance::seeded(0));
        if let Some(remembered) = &self.remembered_rooms {
            search::forget_score(world);
            search::forget_visits(world, |room| !remembered.contains(room));
        }
        wayfarer_events::search::forget(world, &self.cosmetic);
        self.forget_variables(&mut world.resource_mut());

        let mut stage = world.resource_mut::<Stage>();
        let music = stage.music.take().filter(|_| self.reads_music);
        *stage = Stage::default();
        stage.music = music;
    }

    fn forget_variables(&self, variables: &mut Variables) {
        let Some(read) = &self.read_variables else {
            return;
        };
        let unread = variables.iter().filter(|(name, _)| !read.contains(*name));
        for name in unread.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            variables.clear(name);
        }
        for (name, told_apart) in &self.counters {
            if let Some(&Value::Int(count)) = variables.get(name) {
                variables.set(name, count.clamp(*told_apart.start(), *told_apart.end()));
            }
        }
    }
}

fn worth_of_things(
    world: &World,
    scripts: &Scripts<'_>,
    distrusts: bool,
) -> HashMap<Entity, Worth> {
    let mut tested = HashSet::<&Id>::default();
    let mut wanted = HashSet::<&Id>::default();
    for event in &scripts.summary.events {
        let asks = |line: &&LineSummary| {
            line.role != Role::Action
                || !matches!(line.origin, Origin::BuiltIn | Origin::Cosmetic)
                || is_one_of(line, &["open_shop", "add_to_stack"])
        };
        let named = event.lines.iter().filter(asks).flat_map(things);
        let named = named.map(|id| stack_id(world, id).unwrap_or(id));
        if scripts.is_goal(event) {
            &mut wanted
        } else {
            &mut tested
        }
        .extend(named);
    }
    let kindled: HashSet<_> = scripts
        .lines_with(&["set_light"])
        .flat_map(things)
        .collect();
    let codes: HashSet<_> = every::<Lock>(world)
        .filter_map(|(_, lock)| lock.key)
        .collect();
    let has_monsters = all::<Monster>(world).next().is_some();
    let gets_dark = search::day_and_night(world).0.is_some()
        || all::<Dark>(world).next().is_some()
        || scripts.uses(&["set_dark", "set_daytime"]);
    let reads_light =
        scripts.uses(&["is_dark"]) || scripts.reads_score() || scripts.uses(&["visited"]);

    let worth = |thing: Entity, id: &Id| {
        let item = world.get::<Item>(thing);
        let lights = gets_dark && (world.get::<Shining>(thing).is_some() || kindled.contains(id));
        let opens = item
            .and_then(|it| it.key)
            .is_some_and(|code| codes.contains(&code));
        let holds = item.is_some_and(|it| it.holds_things());
        if distrusts || holds || tested.contains(id) || (lights && reads_light) {
            Worth::Matters
        } else if lights
            || opens
            || wanted.contains(id)
            || (has_monsters && item.is_some_and(|it| it.bonus > 0.0))
        {
            Worth::Helps
        } else {
            Worth::Idle
        }
    };
    let things = all::<wayfarer_world::Thing>(world);
    things
        .filter_map(|(thing, _)| Some((thing, worth(thing, id_of(world, thing)?))))
        .collect()
}

fn stack_id<'w>(world: &'w World, pile: &Id) -> Option<&'w Id> {
    id_of(world, world.get::<Stack>(rules::thing(world, pile)?)?.of)
}

/// The rooms or things with a component, in order of id.
pub(super) fn all<C: Component>(world: &World) -> impl Iterator<Item = (Entity, &C)> {
    let known = world.resource::<Directory>().iter();
    let mut found: Vec<_> = known
        .filter_map(|(_, id, it)| Some((id, it, world.get::<C>(it)?)))
        .collect();
    found.sort_unstable_by_key(|&(id, ..)| id);
    found
        .into_iter()
        .map(|(_, entity, component)| (entity, component))
}

/// As [`all`], with the rooms' doors too.
pub(super) fn every<C: Component>(world: &World) -> impl Iterator<Item = (Entity, &C)> {
    let doors = all::<wayfarer_world::Doors>(world).flat_map(|(_, doors)| doors.as_slice());
    all(world).chain(doors.filter_map(|&door| Some((door, world.get(door)?))))
}

pub(super) fn scripts_of<'w>(world: &'w World, solver: &Solver, has_own_code: bool) -> Scripts<'w> {
    let uses = |reduction| solver.uses(reduction, has_own_code);
    let summary = world.resource::<EventEngine>().summary();
    Scripts::new(summary, uses(Reduction::Variables), !uses(Reduction::Score))
}
