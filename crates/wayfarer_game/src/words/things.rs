use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint, Test},
    internal::FootprintInternals,
};
use wayfarer_events::{
    internal::ResolverInternals,
    params::{CheckParams, Comparison, DeclareFootprint, Params, Resolver, ScriptText},
};
use wayfarer_world::{RuleError, Stack, rules};

use super::footprints::{comes_or_goes, on_maps};
use super::{
    Change, ItemRef, PlaceRef, Question, RulesAppExt, ThingRef,
    references::{ContainerRef, PortableRef, StackRef, WearableRef, item},
};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<MoveItem>("move_item")
        .add_change::<MoveThing>("move_thing")
        .add_change::<GiveItem>("give_item")
        .add_change::<AddToStack>("add_to_stack")
        .add_change::<SetWorn>("set_worn")
        .add_change::<SetOpen>("set_open")
        .add_change::<SetLight>("set_light")
        .add_change::<DescribeThing>("describe_thing")
        .add_question::<HasItem>("has_item")
        .add_question::<ItemCount>("item_count")
        .add_question::<ItemAt>("item_at")
        .add_question::<ThingAt>("thing_at")
        .add_question::<InReach>("in_reach")
        .add_question::<IsWorn>("is_worn")
        .add_question::<IsOpen>("is_open");
}

fn check_move(thing: &Id, place: &PlaceRef, resolver: &mut Resolver<'_>) {
    let is_itself = resolver.directory().thing(thing) == Some(**place);
    resolver.foresee(is_itself.then(|| Err::<(), _>(RuleError::InsideItself(thing.to_string()))));
}

/// The footprint of moving a thing, whose entity is `entity`, to `place`.
fn move_footprint(
    thing: &Id,
    entity: Entity,
    place: &PlaceRef,
    resolver: &Resolver<'_>,
) -> Footprint {
    let footprint = Footprint::new().does(Effect::Moves(thing.into(), place.id().into()));
    match item(entity, resolver) {
        // Only a corpse can be anywhere but in a room.
        None => footprint
            .reads(Aspect::Monster.of(thing))
            .writes(Aspect::Monster.of(thing))
            .writes(Aspect::Presence.of(thing))
            .and(on_maps(resolver, || {
                comes_or_goes(thing).reads(Aspect::Room)
            }))
            .can_fail(),
        // A holder cannot go inside its own contents.
        Some(def) if def.holds_things() && item(**place, resolver).is_some() => {
            footprint.reads(Aspect::Place.of(place.id())).can_fail()
        }
        // Which piles move depends on where they are.
        Some(def) if def.count.is_some() || def.stack.is_some() => {
            footprint.reads(Aspect::Place.of(thing))
        }
        Some(_) => footprint,
    }
}

/// Moves an item to a room, a container, a supporter, `player` or `storage`.
#[derive(Params)]
#[param(check, footprint)]
struct MoveItem {
    item: PortableRef,
    place: PlaceRef,
}

impl DeclareFootprint for MoveItem {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        move_footprint(self.item.id(), **self.item, &self.place, resolver)
    }
}

impl CheckParams for MoveItem {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_move(self.item.id(), &self.place, resolver);
        Ok(())
    }
}

impl Change for MoveItem {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::move_thing(world, **self.item, *self.place)?)
    }
}

/// As `move_item`, for a character or monster too.
#[derive(Params)]
#[param(check, footprint)]
struct MoveThing {
    thing: ThingRef,
    place: PlaceRef,
}

impl DeclareFootprint for MoveThing {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        move_footprint(self.thing.id(), *self.thing, &self.place, resolver)
    }
}

impl CheckParams for MoveThing {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_move(self.thing.id(), &self.place, resolver);
        Ok(())
    }
}

impl Change for MoveThing {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::move_thing(world, *self.thing, *self.place)?)
    }
}

/// Gives the player an item from wherever it is, or so many new ones of a stack.
#[derive(Params)]
#[param(footprint)]
struct GiveItem {
    item: ItemRef,
    #[param(default = 1)]
    amount: u16,
}

impl DeclareFootprint for GiveItem {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let item = self.item.id();
        (Footprint::new().asks(Test::HasItem(item.clone())))
            .does(Effect::Moves(item.into(), "player".into()))
    }
}

impl Change for GiveItem {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::give_item(world, *self.item, self.amount.into())?)
    }
}

/// Gives more of a stack, such as coins, or takes some away. Taking more than there are fails the event.
#[derive(Params)]
#[param(check, footprint)]
struct AddToStack {
    item: StackRef,
    amount: i64,
    #[param(default = "player")]
    place: PlaceRef,
}

impl DeclareFootprint for AddToStack {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        /// Steps of up to this many overflow a pile only after thousands of lines.
        const SMALL: i64 = 1 << 16;

        let (item, place) = (self.item.id(), self.place.id());
        let footprint = match *place == "player" {
            true => (Footprint::new().asks(Test::HasItem(item.clone())))
                .does(Effect::Moves(item.into(), place.into())),
            false => move_footprint(item, *self.item, &self.place, resolver),
        };
        if (0..=SMALL).contains(&self.amount) && *place != "storage" {
            footprint
        } else {
            footprint.can_fail()
        }
    }
}

impl CheckParams for AddToStack {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_move(self.item.id(), &self.place, resolver);
        if self.amount < 0 {
            resolver.note(crate::mentions::TakesAway.into());
        }
        Ok(())
    }
}

impl Change for AddToStack {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::add_to_stack(
            world,
            *self.item,
            *self.place,
            self.amount,
        )?)
    }
}

/// Puts a wearable item on the player, from wherever it is, or takes it off.
#[derive(Params)]
#[param(footprint)]
struct SetWorn {
    item: WearableRef,
    worn: bool,
}

impl DeclareFootprint for SetWorn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let item = self.item.id();
        if self.worn {
            Footprint::new().does(Effect::Moves(item.into(), "player".into()))
        } else {
            Footprint::new().writes(Aspect::Worn.of(item))
        }
    }
}

impl Change for SetWorn {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_worn(world, *self.item, self.worn)?)
    }
}

/// Opens or closes a container, with no need for its key.
#[derive(Params)]
#[param(footprint)]
struct SetOpen {
    item: ContainerRef,
    open: bool,
}

impl DeclareFootprint for SetOpen {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let effect = if self.open {
            Effect::Opens
        } else {
            Effect::Closes
        };
        Footprint::new().does(effect(self.item.id().into(), None))
    }
}

impl Change for SetOpen {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_open(world, *self.item, self.open)?)
    }
}

/// Lights an item, or puts it out.
#[derive(Params)]
#[param(footprint)]
struct SetLight {
    item: ItemRef,
    shining: bool,
}

impl DeclareFootprint for SetLight {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Shining.of(self.item.id()))
    }
}

impl Change for SetLight {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_shining(world, *self.item, self.shining)?)
    }
}

/// Gives an item, character or monster a new description.
#[derive(Params)]
#[param(footprint)]
struct DescribeThing {
    thing: ThingRef,
    text: ScriptText,
}

impl DeclareFootprint for DescribeThing {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Description.of(self.thing.id()))
    }
}

impl Change for DescribeThing {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let text = self.text.fill(world.resource());
        Ok(rules::set_description(world, *self.thing, &text)?)
    }
}

/// The player holds or wears the item, or carries it inside something.
#[derive(Params)]
#[param(footprint)]
struct HasItem {
    item: PortableRef,
}

impl DeclareFootprint for HasItem {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::HasItem(self.item.id().clone()))
    }
}

impl Question for HasItem {
    fn answer(&self, world: &World) -> bool {
        rules::has_item(world, **self.item)
    }
}

/// Compares how many of a stack the player has.
#[derive(Params)]
#[param(footprint)]
struct ItemCount {
    item: PortableRef,
    cmp: Comparison,
    count: u64,
}

impl DeclareFootprint for ItemCount {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().asks(Test::HasItem(self.item.id().clone()))
    }
}

impl Question for ItemCount {
    fn answer(&self, world: &World) -> bool {
        self.cmp
            .accepts(rules::count_in(world, **self.item, rules::player(world)).cmp(&self.count))
    }
}

/// The item is directly in or on this place.
#[derive(Params)]
#[param(footprint)]
struct ItemAt {
    item: PortableRef,
    place: PlaceRef,
}

impl DeclareFootprint for ItemAt {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let id = self.item.id();
        match item(**self.item, resolver) {
            Some(_) => {
                Footprint::new().holds_when(Test::ItemAt(id.clone(), self.place.id().clone()))
            }
            None => (Footprint::new().reads(Aspect::Place.of(id))).reads(Aspect::Monster.of(id)),
        }
    }
}

impl Question for ItemAt {
    fn answer(&self, world: &World) -> bool {
        !rules::monster_alive(world, **self.item) && rules::item_at(world, **self.item, *self.place)
    }
}

/// As `item_at`, for a character or monster too.
#[derive(Params)]
#[param(footprint)]
struct ThingAt {
    thing: ThingRef,
    place: PlaceRef,
}

impl DeclareFootprint for ThingAt {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let thing = self.thing.id();
        Footprint::new()
            .reads(Aspect::Place.of(thing))
            .reads(Aspect::Monster.of(thing))
    }
}

impl Question for ThingAt {
    fn answer(&self, world: &World) -> bool {
        rules::item_at(world, *self.thing, *self.place)
    }
}

/// The player carries the thing or sees it in the room, and no closed container hides it.
#[derive(Params)]
#[param(footprint)]
struct InReach {
    thing: ThingRef,
}

impl DeclareFootprint for InReach {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let of_thing = [Aspect::Place, Aspect::Monster].map(|it| it.of(self.thing.id()));
        Footprint::new()
            .with_each(of_thing, Footprint::reads)
            .with_each(
                [Aspect::Room, Aspect::Light, Aspect::Open],
                Footprint::reads,
            )
    }
}

impl Question for InReach {
    fn answer(&self, world: &World) -> bool {
        let is_pile = |it| {
            world
                .get::<Stack>(it)
                .is_some_and(|pile| pile.of == *self.thing)
        };
        (rules::in_reach(world).into_iter()).any(|it| it == *self.thing || is_pile(it))
    }
}

/// The player is wearing the item.
#[derive(Params)]
#[param(footprint)]
struct IsWorn {
    item: WearableRef,
}

impl DeclareFootprint for IsWorn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Worn.of(self.item.id()))
    }
}

impl Question for IsWorn {
    fn answer(&self, world: &World) -> bool {
        rules::is_worn(world, *self.item)
    }
}

/// The item is an open container.
#[derive(Params)]
#[param(footprint)]
struct IsOpen {
    item: ContainerRef,
}

impl DeclareFootprint for IsOpen {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Open.of(self.item.id()))
    }
}

impl Question for IsOpen {
    fn answer(&self, world: &World) -> bool {
        rules::is_open(world, *self.item)
    }
}
