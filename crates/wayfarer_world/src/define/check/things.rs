use std::{num::NonZeroU32, sync::Arc};

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use wayfarer_core::{Diagnostic, Kind, document::DocumentNode, internal::DocumentNodeInternals};

use super::{Checker, Declared, PlannedThing};
use crate::{
    ItemDef, MonsterDef, Thing,
    file::{ThingDef, name_from_id},
};

const LOCATION: &[&str] = &["location", "initlocation"];
/// The fields of an item that decide what other definitions and scripts may do with it.
const NATURE: &[&str] = &[
    "count",
    "stack",
    "container",
    "supporter",
    "wearable",
    "worn",
    "closed",
    "lock",
];

/// Gives an item the nature that its faulty fields were meant to, so that its uses are no errors.
pub(super) fn as_meant(mut def: ThingDef, node: DocumentNode<'_>) -> ThingDef {
    if let ThingDef::Item(item) | ThingDef::Weapon(item) = &mut def
        && node.has_faulty(NATURE)
    {
        let item = Arc::make_mut(item);
        item.container |= node.has_faulty(&["container"]);
        item.supporter |= node.has_faulty(&["supporter"]);
        item.wearable |= node.has_faulty(&["wearable", "worn"]);
        if node.has_faulty(&["count", "stack"]) {
            item.count = Some(NonZeroU32::MIN);
        }
        if node.has_faulty(&["closed", "lock"]) {
            item.closed = Some(false);
        }
    }
    def
}

/// Roughly the memory that a thing's words take.
fn weight(def: &ThingDef) -> usize {
    /// The parser indexes each alias.
    const PER_ALIAS: usize = 256;

    let (it, item) = (def.basics(), def.item());
    let aliases = it.aliases.iter().map(|alias| alias.len() + PER_ALIAS);
    let (text, plural) = (
        item.map(|it| &*it.text),
        item.and_then(|it| it.plural.as_deref()),
    );
    let words = [
        Some(it.name),
        Some(it.details),
        it.definite,
        it.indefinite,
        text,
        plural,
    ];
    aliases
        .chain(words.into_iter().flatten().map(str::len))
        .sum()
}

/// The things, with a way from each entity to its declaration.
struct Things<'a> {
    all: &'a [Declared<'a, ThingDef>],
    indices: EntityHashMap<usize>,
}

impl Things<'_> {
    fn item(&self, entity: Entity) -> Option<&ItemDef> {
        self.all[*self.indices.get(&entity)?].def.item()
    }
}

impl Checker<'_> {
    pub(super) fn things(&mut self, all: &[Declared<'_, ThingDef>]) {
        let indices = all.iter().map(|thing| thing.entity).zip(0..).collect();
        let things = Things { all, indices };
        for (order, declared) in all.iter().enumerate() {
            let &Declared {
                entity,
                id,
                ref def,
                node,
            } = declared;
            if let Some(item) = def.item().filter(|_| !node.has_faulty(NATURE)) {
                self.item(item, node);
            }
            if let Some(monster) = def.monster() {
                self.monster(monster, node);
                self.plan.definitions.spawners.add(entity, monster);
            }
            if let Some(other) = def.basics().other_id.filter(|&other| other != id) {
                let message = format!("the id is `{id}`, the key in the table, and not `{other}`");
                let place = node.field("id").place();
                self.problems
                    .push(Diagnostic::warning("bad-value", place, message));
            }
            let (def, stack) = self.stack(declared, &things);
            let mut thing = Thing::new(id, def, order);
            thing.stack = stack;
            thing.home = self.home(declared, &things);
            let extras = self.extras(declared.def.basics().extra, node);
            self.plan.things.push(PlannedThing {
                entity,
                id: id.clone(),
                thing,
                extras,
            });
        }
        self.loops(&things);
    }

    /// What `make` makes of `def`. Keys multiply aliases and piles repeat their stack's words, so
    /// past a limit that is an error, and `def` is left as it is.
    pub(super) fn copy(
        &mut self,
        def: ThingDef,
        node: DocumentNode<'_>,
        make: impl FnOnce(&ThingDef) -> ThingDef,
    ) -> ThingDef {
        const MOST_MIB: usize = 256;

        if self.copied > MOST_MIB << 20 {
            return def;
        }
        let made = make(&def);
        self.copied += weight(&made).saturating_sub(weight(&def));
        if self.copied > MOST_MIB << 20 {
            let message =
                format!("the words that keys and stacks give to things are over {MOST_MIB} MiB");
            (self.problems).push(Diagnostic::error("limit", node.key_place(), message));
        }
        made
    }

    fn item(&mut self, item: &ItemDef, node: DocumentNode<'_>) {
        let is_stack = item.count.is_some() || item.stack.is_some();
        let is_elsewhere = item
            .location
            .as_ref()
            .is_some_and(|place| *place != "player");
        let faults = [
            (
                item.container && item.supporter,
                "supporter",
                "an item cannot be both a container and a supporter",
            ),
            (
                item.closed.is_some() && !item.container,
                "closed",
                "only an item with `container: true` can be closed",
            ),
            (
                item.lock.is_some() && !item.container,
                "lock",
                "only an item with `container: true` can have a lock",
            ),
            (
                item.worn && is_elsewhere,
                "worn",
                "only an item whose location is `player` can be worn",
            ),
            (
                is_stack && (item.holds_things() || item.can_be_worn()),
                "count",
                "a stack cannot hold things or be worn",
            ),
            (
                is_stack && item.switchable,
                "switchable",
                "a stack cannot be switched on and off",
            ),
            (
                !item.bonus.is_finite(),
                "bonus",
                "a bonus must be a finite number",
            ),
        ];
        for (_, field, message) in faults.into_iter().filter(|fault| fault.0) {
            self.bad_value(node.field(field), message);
        }
    }

    fn monster(&mut self, monster: &MonsterDef, node: DocumentNode<'_>) {
        if !(0.0..=1.0).contains(&monster.spawn_prob) {
            let message = format!(
                "a probability is from 0 to 1, and this is {}",
                monster.spawn_prob
            );
            self.bad_value(node.field("spawn_prob"), message);
        }
        if !monster.strength.is_finite() {
            self.bad_value(node.field("strength"), "a strength must be a finite number");
        }
    }

    /// The thing's full definition, and the stack that it belongs to.
    fn stack(
        &mut self,
        thing: &Declared<'_, ThingDef>,
        things: &Things<'_>,
    ) -> (ThingDef, Option<Entity>) {
        let item = thing.def.item();
        let Some((pile, id)) = item.and_then(|item| Some((item, item.stack.as_ref()?))) else {
            let stack = item.and_then(|item| item.count).map(|_| thing.entity);
            return (thing.def.clone(), stack);
        };
        let stack = self.plan.directory.get(Kind::Item, id);
        let node = thing.node.field("stack");
        match stack.and_then(|stack| Some((stack, things.item(stack)?))) {
            Some((stack, def)) if def.count.is_some() && def.stack.is_none() => {
                let merge = |_: &_| {
                    let name = Some(def.name.clone()).filter(|name| !name.trim().is_empty());
                    ThingDef::Item(Arc::new(ItemDef {
                        name: name.unwrap_or_else(|| name_from_id(id)),
                        id: None,
                        description: pile.description.clone(),
                        location: pile.location.clone(),
                        tile: pile.tile,
                        extra: pile.extra.clone(),
                        count: pile.count,
                        stack: pile.stack.clone(),
                        ..def.clone()
                    }))
                };
                return (self.copy(thing.def.clone(), node, merge), Some(stack));
            }
            Some(_) if self.whole => {
                self.bad_value(
                    node,
                    format!("`{id}` needs a `count`, and no `stack` of its own"),
                );
            }
            _ => self.unknown(&[Kind::Item], id, node.place()),
        }
        (thing.def.clone(), None)
    }

    fn home(&mut self, thing: &Declared<'_, ThingDef>, things: &Things<'_>) -> Option<Entity> {
        let directory = &self.plan.directory;
        let Some(id) = thing.def.basics().location else {
            let is_worn = thing.def.item().is_some_and(|item| item.worn);
            return is_worn.then(|| directory.player());
        };
        if let Some(room) = directory.get(Kind::Room, id) {
            return (room != self.plan.storage).then_some(room);
        }
        let node = thing.node.any_field(LOCATION);
        let is_corpse = thing.def.monster().is_some_and(|it| !it.status.alive);
        match directory.thing(id) {
            None => self.unknown(&[Kind::Room, Kind::Item], id, node.place()),
            Some(_) if thing.def.item().is_none() && !is_corpse => {
                self.bad_value(
                    node,
                    format!("a {} can only be in a room", thing.def.kind()),
                );
            }
            Some(holder) if holder == directory.player() => return Some(holder),
            Some(holder) if things.item(holder).is_some_and(ItemDef::holds_things) => {
                return Some(holder);
            }
            Some(_) => {
                let message = format!("`{id}` cannot hold things");
                let help = "an item can, with `container: true` or `supporter: true`";
                let problem = Diagnostic::error("bad-value", node.place(), message);
                self.problems.push(problem.with_help(help));
            }
        }
        None
    }

    /// Reports each ring of things that hold one another, once.
    fn loops(&mut self, things: &Things<'_>) {
        let mut reached_from = vec![None; things.all.len()];
        for start in 0..things.all.len() {
            let mut next = Some(start);
            while let Some(index) = next.filter(|&index| reached_from[index].is_none()) {
                reached_from[index] = Some(start);
                let home = self.plan.things[index].thing.home;
                next = home.and_then(|home| things.indices.get(&home).copied());
            }
            if let Some(index) = next.filter(|&index| reached_from[index] == Some(start)) {
                let Declared { id, node, .. } = things.all[index];
                self.bad_value(node.any_field(LOCATION), format!("`{id}` is inside itself"));
            }
        }
    }
}
