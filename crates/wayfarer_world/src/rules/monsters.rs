use std::collections::BTreeSet;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Chance, Id};

use super::*;
use crate::{
    MonsterDef,
    components::*,
    define::Definitions,
    fight::other_rules,
    happenings::{FightRound, MonsterKilled, MonsterSpawned, MonsterVanished, announce},
    internal::FightRange,
    progress::{change_thing, relocate},
};

/// Finds the monsters that can spawn in a room by looking up parts of its id, so that the cost
/// depends on neither the number of rooms nor the number of other monsters.
#[derive(Default)]
pub(crate) struct Spawners {
    /// In definition order.
    monsters: Vec<Entity>,
    by_pattern: HashMap<Id, Vec<usize>>,
    pattern_lengths: BTreeSet<usize>,
}

impl Spawners {
    pub fn add(&mut self, monster: Entity, def: &MonsterDef) {
        for pattern in def.spawns_in.iter().filter(|_| def.spawn_prob > 0.0) {
            self.pattern_lengths.insert(pattern.len());
            self.by_pattern
                .entry(pattern.clone())
                .or_default()
                .push(self.monsters.len());
        }
        self.monsters.push(monster);
    }

    fn for_room(&self, id: &str) -> Vec<Entity> {
        let parts = self.pattern_lengths.range(..=id.len()).flat_map(|length| {
            (0..=id.len() - length).filter_map(move |start| id.get(start..start + length))
        });
        let mut found: Vec<_> = parts
            .filter_map(|part| self.by_pattern.get(part))
            .flatten()
            .collect();
        found.sort_unstable();
        found.dedup();
        found
            .into_iter()
            .map(|&index| self.monsters[index])
            .collect()
    }
}

/// Whether this is a monster, and not a corpse. It may be offstage.
pub fn monster_alive(world: &World, monster: Entity) -> bool {
    (world.get::<MonsterState>(monster)).is_some_and(|state| *state != MonsterState::Dead)
}

/// The living monsters in a room, in order of arrival.
pub fn monsters_in(world: &World, room: Entity) -> impl Iterator<Item = Entity> {
    (contents(world, room).iter().copied()).filter(|&thing| monster_alive(world, thing))
}

fn monsters_here(world: &World) -> impl Iterator<Item = Entity> {
    player_room(world)
        .into_iter()
        .flat_map(|room| monsters_in(world, room))
}

/// The sorted ids of the living monsters in the player's room, seen or not.
pub fn monster_ids(world: &World) -> Vec<Id> {
    sorted_ids(world, monsters_here(world))
}

/// The monsters that the player is fighting: active, harmful, in the same room and in range.
pub fn hostiles(world: &World) -> impl Iterator<Item = Entity> {
    monsters_here(world).filter(|&monster| {
        let status = world.get::<Monster>(monster).map(|def| &def.status);
        round(world, monster).is_some()
            && status.is_some_and(|status| !status.harmless && !status.single_encounter)
            && (world.get_resource::<FightRange>()).is_none_or(|range| range.0(world, monster))
    })
}

pub(crate) fn trapper(world: &World) -> Option<Entity> {
    monsters_here(world).find(|&it| world.get::<Monster>(it).is_some_and(|def| def.status.trap))
}

/// How many rounds an active monster has fought.
pub(crate) fn round(world: &World, monster: Entity) -> Option<u32> {
    match world.get::<MonsterState>(monster)? {
        MonsterState::Active { round } => Some(*round),
        _ => None,
    }
}

fn set_state(world: &mut World, monster: Entity, state: MonsterState) -> bool {
    change_thing(world, monster, |changes| changes.state = Some(state))
}

pub(super) fn fight_round(world: &mut World) {
    for monster in hostiles(world).collect::<Vec<_>>() {
        let fights = outcome(world).is_none() && hostiles(world).any(|other| other == monster);
        let Some(fought) = round(world, monster).filter(|_| fights) else {
            continue;
        };
        announce(
            world,
            FightRound {
                monster,
                round: fought,
            },
        );
        // Other rules set no last round, so a count would make every turn a new state for the solver.
        if round(world, monster) == Some(fought) && other_rules(world, monster).is_none() {
            let round = fought.saturating_add(1);
            set_state(world, monster, MonsterState::Active { round });
        }
    }
}

/// Does what each entry and look does: the room's single encounters vanish, and if no monster is
/// left, one may spawn. Gives that one.
pub fn roll_spawn(world: &mut World, room: Entity) -> Result<Option<Entity>, RuleError> {
    require::<Room>(world, room, "a room")?;
    let is_passing = |&monster: &Entity| {
        let def = world.get::<Monster>(monster);
        round(world, monster).is_some() && def.is_some_and(|def| def.status.single_encounter)
    };
    for monster in monsters_in(world, room)
        .filter(is_passing)
        .collect::<Vec<_>>()
    {
        banish(world, monster)?;
    }
    let (None, Some(id)) = (monsters_in(world, room).next(), id_of(world, room)) else {
        return Ok(None);
    };
    for monster in world.resource::<Definitions>().spawners.for_room(id) {
        if let Some(def) = world.get::<Monster>(monster).cloned()
            && def.spawns_at.includes(daytime(world))
            && world.get::<MonsterState>(monster) == Some(&MonsterState::Inactive)
            && world.resource_mut::<Chance>().happens(def.spawn_prob)
        {
            activate(world, monster, room);
            return Ok(Some(monster));
        }
    }
    Ok(None)
}

fn activate(world: &mut World, monster: Entity, room: Entity) {
    set_state(world, monster, MonsterState::Active { round: 0 });
    if location(world, monster) != Some(room) {
        place(world, monster, room);
    }
    announce(world, MonsterSpawned { monster, room });
}

/// Makes a monster active in a room, and describes it if the player can see it. The dead stay dead.
pub fn summon(world: &mut World, monster: Entity, room: Entity) -> Result<bool, RuleError> {
    require::<Monster>(world, monster, "a monster")?;
    require::<Room>(world, room, "a room")?;
    let is_there = round(world, monster).is_some() && location(world, monster) == Some(room);
    if is_there || !monster_alive(world, monster) {
        return Ok(false);
    }
    activate(world, monster, room);
    if visible_things(world).contains(&monster) {
        mention(world, monster);
    }
    Ok(true)
}

/// Sends a living monster to storage, from where it may spawn again.
pub fn banish(world: &mut World, monster: Entity) -> Result<bool, RuleError> {
    require::<Monster>(world, monster, "a monster")?;
    let (true, Some(storage)) = (monster_alive(world, monster), storage(world)) else {
        return Ok(false);
    };
    let calmed = set_state(world, monster, MonsterState::Inactive);
    let changed = move_exactly(world, monster, storage)?.is_some() || calmed;
    if changed {
        announce(world, MonsterVanished { monster });
    }
    Ok(changed)
}

/// Leaves a monster's corpse where it is.
pub fn kill(world: &mut World, monster: Entity) -> Result<bool, RuleError> {
    require::<Monster>(world, monster, "a monster")?;
    let changed = set_state(world, monster, MonsterState::Dead);
    if changed {
        // A corpse is the room's newest item.
        relocate(
            world,
            monster,
            world.get::<Inside>(monster).map(|inside| inside.0),
        );
        announce(world, MonsterKilled { monster });
    }
    Ok(changed)
}
