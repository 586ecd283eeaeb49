//! Parameters that name something in the RPG files, and what the words' footprints share.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint},
};
use wayfarer_events::{
    params::{Literal, Operand, Resolver},
    prelude::*,
};

use crate::{
    battle,
    fighter::{Fighter, whole},
    rules::Rules,
};

/// The error for an `id` that is none of the `known` ones.
pub(crate) fn unknown_id<'a>(
    what: &str,
    id: &Id,
    place: wayfarer_core::FilePlace,
    known: impl Iterator<Item = &'a Id>,
) -> Diagnostic {
    Diagnostic::error(
        "unknown-id",
        place,
        format!("there is no {what} `{id}` in the RPG files"),
    )
    .suggest(id, known.filter(|it| *it != id))
}

macro_rules! references {
    ($($name:ident: $kind:literal, $ids:expr;)*) => {$(
        #[derive(Deref)]
        pub(crate) struct $name(Id);

        impl Param for $name {
            fn kind() -> String {
                $kind.into()
            }

            fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
                let (id, rules) = (Id::new(text), Rules::of(resolver.world()));
                let known = ($ids as fn(&Rules) -> Vec<&Id>)(&rules);
                match known.contains(&&id) {
                    true => Ok(Self(id)),
                    false => Err(unknown_id($kind, &id, resolver.place(), known.into_iter())),
                }
            }
        }
    )*};
}

references! {
    ActorRef: "actor", |rules| rules.actors().map(|it| &it.id).collect();
    BattleRef: "battle", |rules| rules.battles.ids().collect();
    GearRef: "equipment", |rules| rules.items.iter().filter(|it| it.1.slot.is_some()).map(|it| it.0).collect();
    QuestRef: "quest", |rules| rules.quests.ids().collect();
    ShopRef: "shop", |rules| rules.shops.ids().collect();
    SlotRef: "slot", |rules| rules.slots.ids().collect();
    StatusRef: "status", |rules| rules.statuses.ids().collect();
    UsableRef: "usable", |rules| rules.items.iter().filter(|it| it.1.effect.is_some()).map(|it| it.0).collect();
}

/// The groups that [`Fighters`] may name.
pub(crate) const GROUPS: [&str; 2] = ["party", "foes"];

/// An actor, a foe, `party` or `foes`. Being a [`Literal`], it takes `{target}` without its line
/// being read again, which a battle would do on every move.
pub(crate) struct Fighters(Literal);

impl Param for Fighters {
    fn kind() -> String {
        "fighter|party|foes".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let literal = Literal::parse(text, resolver)?;
        let (rules, id) = (
            Rules::of(resolver.world()),
            literal.fixed().map(|it| Id::new(&it.to_string())),
        );
        let Some(id) =
            id.filter(|id| !GROUPS.contains(&id.as_str()) && rules.fighters.get(id).is_none())
        else {
            return Ok(Self(literal));
        };
        let problem = unknown_id("actor or foe", &id, resolver.place(), rules.fighters.ids());
        Err(match id.as_str() {
            "user" | "target" => problem.with_help(format!("in an effect, write `{{{id}}}`")),
            _ => problem,
        })
    }
}

impl Fighters {
    /// Those that it names now. A foe that is in no battle is left out.
    pub fn get<'r>(&self, world: &World, rules: &'r Rules) -> Result<Vec<&'r Fighter>> {
        let id = Id::new(&self.0.value(world.resource()).to_string());
        Ok(match (id.as_str(), rules.fighters.get(&id)) {
            ("party", _) => rules.party(world),
            ("foes", _) => battle::foes(world, rules),
            (_, None) => return Err(format!("there is no actor or foe `{id}`").into()),
            (_, Some(fighter)) => {
                let is_present = fighter.actor().is_some()
                    || world
                        .resource::<Variables>()
                        .get(&fighter.variables.hp)
                        .is_some();
                Vec::from_iter(is_present.then_some(fighter))
            }
        })
    }

    /// That of a word which reads and changes their variables.
    pub fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let rules = Rules::of(resolver.world());
        let fixed = self
            .0
            .fixed()
            .and_then(|it| rules.fighters.get(&Id::new(&it.to_string())));
        fixed
            .map_or_else(changes_variables, changes_fighter)
            .can_fail()
    }
}

/// A number that is rounded to a whole one.
pub(crate) fn amount(operand: &Operand, world: &World) -> Result<i64> {
    let value = operand.value(world.resource());
    Ok(whole(value).ok_or_else(|| format!("`{value}` is no number"))?)
}

pub(crate) fn changes_fighter(fighter: &Fighter) -> Footprint {
    Footprint::new().with_each(fighter.variables.iter(), |footprint, name| {
        footprint
            .reads(Aspect::Variable.of(name))
            .writes(Aspect::Variable.of(name))
    })
}

/// That of a word which may read and change the variables of any fighter.
pub(crate) fn changes_variables() -> Footprint {
    Footprint::new()
        .reads(Aspect::Variable)
        .writes(Aspect::Variable)
        .can_fail()
}

/// That of a word which may give the player these items.
pub(crate) fn gives<'a>(items: impl IntoIterator<Item = &'a Id>) -> Footprint {
    moves(items, "player")
}

/// That of a word which may take these items from the player.
pub(crate) fn takes<'a>(items: impl IntoIterator<Item = &'a Id>) -> Footprint {
    moves(items, "storage")
}

fn moves<'a>(items: impl IntoIterator<Item = &'a Id>, to: &str) -> Footprint {
    Footprint::new().with_each(items, |footprint, item| {
        footprint
            .reads(Aspect::Place.of(item))
            .does(Effect::Moves(item.into(), to.into()))
    })
}
