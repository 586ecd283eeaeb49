//! What expressions can ask of the world.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_world::{
    Thing,
    internal::{counted, id_of, the_counted, turn_unwatched},
    rules,
};

use super::{RoomRef, ThingRef, references::PortableRef};

pub(super) fn plugin(app: &mut App) {
    app.add_function::<Here>("here")
        .add_function::<Location>("location")
        .add_function::<NameOf>("name")
        .add_function::<The>("the")
        .add_function::<Indefinite>("a")
        .add_function::<Count>("count")
        .add_function::<Carried>("carried")
        .add_function::<Turn>("turn")
        .add_function::<Score>("score");
}

fn id(world: &World, entity: Option<Entity>) -> Option<Id> {
    id_of(world, entity?).cloned()
}

/// The id of the player's room.
#[derive(Params)]
#[param(footprint)]
struct Here;

impl DeclareFootprint for Here {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Room)
    }
}

impl ScriptFunction for Here {
    type Output = Id;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Id> {
        Ok(id(cx.world(), rules::player_room(cx.world())).ok_or("the player is in no room")?)
    }
}

/// The id of what holds the thing directly: a room, a container, `player` or `storage`. Of a stack,
/// that of the pile with its id.
#[derive(Params)]
#[param(footprint)]
struct Location {
    thing: ThingRef,
}

impl DeclareFootprint for Location {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let thing = self.thing.id();
        (Footprint::new().reads(Aspect::Place.of(thing))).reads(Aspect::Monster.of(thing))
    }
}

impl ScriptFunction for Location {
    type Output = Id;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<Id> {
        let holder = rules::location(cx.world(), *self.thing);
        Ok(id(cx.world(), holder).unwrap_or_else(|| "storage".into()))
    }
}

/// What a thing or room is called, in the player's language.
#[derive(Params)]
#[param(footprint)]
struct NameOf {
    of: Named,
}

#[derive(Param)]
enum Named {
    Thing(ThingRef),
    Room(RoomRef),
}

impl DeclareFootprint for NameOf {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Language)
    }
}

impl ScriptFunction for NameOf {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        let name = match &self.of {
            Named::Thing(thing) => cx
                .world()
                .get::<Thing>(**thing)
                .map(|it| it.name().to_owned()),
            Named::Room(room) => rules::room_name(cx.world(), **room),
        };
        Ok(name.unwrap_or_default())
    }
}

/// A thing's name with the definite article, if it takes one: "the lamp", "Mara".
#[derive(Params)]
#[param(footprint)]
struct The {
    thing: ThingRef,
}

impl DeclareFootprint for The {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Language)
    }
}

impl ScriptFunction for The {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        Ok(the_counted(cx.world(), *self.thing, 1))
    }
}

/// A thing's name with the indefinite article, if it takes one: "an apple", "some water", "Mara".
#[derive(Params)]
#[param(footprint)]
struct Indefinite {
    thing: ThingRef,
}

impl DeclareFootprint for Indefinite {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Language)
    }
}

impl ScriptFunction for Indefinite {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        Ok(counted(cx.world(), *self.thing, 1))
    }
}

/// How many of a stack the player has. Of any other item, 0 or 1.
#[derive(Params)]
#[param(footprint)]
struct Count {
    item: PortableRef,
}

impl DeclareFootprint for Count {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Place.of(self.item.id()))
    }
}

impl ScriptFunction for Count {
    type Output = i64;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<i64> {
        Ok(rules::count_in(cx.world(), **self.item, rules::player(cx.world())).try_into()?)
    }
}

/// How many things the player holds or wears. A pile is one, and so is a bag with its contents.
#[derive(Params)]
#[param(footprint)]
struct Carried;

impl DeclareFootprint for Carried {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Place)
    }
}

impl ScriptFunction for Carried {
    type Output = i64;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<i64> {
        Ok(rules::contents(cx.world(), rules::player(cx.world()))
            .len()
            .try_into()?)
    }
}

/// How many turns have passed.
#[derive(Params)]
#[param(footprint)]
struct Turn;

impl DeclareFootprint for Turn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Turn)
    }
}

impl ScriptFunction for Turn {
    type Output = i64;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<i64> {
        Ok(turn_unwatched(cx.world()).try_into()?)
    }
}

/// The score.
#[derive(Params)]
#[param(footprint)]
struct Score;

impl DeclareFootprint for Score {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Score)
    }
}

impl ScriptFunction for Score {
    type Output = i64;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<i64> {
        Ok(rules::score(cx.world()))
    }
}
