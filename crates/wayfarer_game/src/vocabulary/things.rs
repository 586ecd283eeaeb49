use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id};
use wayfarer_events::{
    params::{CheckParams, Comparison, Params, Resolver, ScriptText},
    summary::Mention,
};
use wayfarer_world::{RuleError, rules};

use super::{
    Change, ItemRef, PlaceRef, Question, RulesAppExt, ThingRef,
    references::{ContainerRef, StackRef, WearableRef},
};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<MoveItem>("move_item")
        .add_change::<MoveThing>("move_thing")
        .add_change::<AddToStack>("add_to_stack")
        .add_change::<SetWorn>("set_worn")
        .add_change::<SetOpen>("set_open")
        .add_change::<SetLight>("set_light")
        .add_change::<DescribeThing>("describe_thing")
        .add_question::<HasItem>("has_item")
        .add_question::<ItemCount>("item_count")
        .add_question::<ItemAt>("item_at")
        .add_question::<ThingAt>("thing_at")
        .add_question::<IsWorn>("is_worn")
        .add_question::<IsOpen>("is_open");
}

fn note_move(thing: &Id, place: &PlaceRef, resolver: &mut Resolver<'_>) {
    resolver.note(Mention::Moves(thing.clone(), Some(place.id().clone())));
    let is_itself = resolver.directory().thing(thing) == Some(**place);
    resolver.foresee(is_itself.then(|| Err::<(), _>(RuleError::InsideItself(thing.to_string()))));
}

/// Moves an item to a room, a container, a supporter, `player` or `storage`.
#[derive(Params)]
#[param(check)]
struct MoveItem {
    item: ItemRef,
    place: PlaceRef,
}

impl CheckParams for MoveItem {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        note_move(self.item.id(), &self.place, resolver);
        Ok(())
    }
}

impl Change for MoveItem {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::move_thing(world, *self.item, *self.place)?)
    }
}

/// As `move_item`, for a character or monster too.
#[derive(Params)]
#[param(check)]
struct MoveThing {
    thing: ThingRef,
    place: PlaceRef,
}

impl CheckParams for MoveThing {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        note_move(self.thing.id(), &self.place, resolver);
        Ok(())
    }
}

impl Change for MoveThing {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::move_thing(world, *self.thing, *self.place)?)
    }
}

/// Gives more of a stack, such as coins, or takes some away. Taking more than there are fails the event.
#[derive(Params)]
#[param(check)]
struct AddToStack {
    item: StackRef,
    amount: i64,
    #[param(default = "player")]
    place: PlaceRef,
}

impl CheckParams for AddToStack {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        note_move(self.item.id(), &self.place, resolver);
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
#[param(check)]
struct SetWorn {
    item: WearableRef,
    worn: bool,
}

impl CheckParams for SetWorn {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        if self.worn {
            resolver.note(Mention::Moves(
                self.item.id().clone(),
                Some("player".into()),
            ));
        }
        Ok(())
    }
}

impl Change for SetWorn {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_worn(world, *self.item, self.worn)?)
    }
}

/// Opens or closes a container, with no need for its key.
#[derive(Params)]
#[param(check)]
struct SetOpen {
    item: ContainerRef,
    open: bool,
}

impl CheckParams for SetOpen {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        if self.open {
            resolver.note(Mention::Opens(self.item.id().clone(), None));
        }
        Ok(())
    }
}

impl Change for SetOpen {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_open(world, *self.item, self.open)?)
    }
}

/// Lights an item, or puts it out.
#[derive(Params)]
struct SetLight {
    item: ItemRef,
    shining: bool,
}

impl Change for SetLight {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_shining(world, *self.item, self.shining)?)
    }
}

/// Gives an item, character or monster a new description.
#[derive(Params)]
struct DescribeThing {
    thing: ThingRef,
    text: ScriptText,
}

impl Change for DescribeThing {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let text = self.text.fill(world.resource());
        Ok(rules::set_description(world, *self.thing, &text)?)
    }
}

/// The player holds or wears the item, or carries it inside something.
#[derive(Params)]
struct HasItem {
    item: ItemRef,
}

impl Question for HasItem {
    fn answer(&self, world: &World) -> bool {
        rules::has_item(world, *self.item)
    }
}

/// Compares how many of a stack the player has.
#[derive(Params)]
struct ItemCount {
    item: ItemRef,
    cmp: Comparison,
    count: u64,
}

impl Question for ItemCount {
    fn answer(&self, world: &World) -> bool {
        self.cmp
            .accepts(rules::count_in(world, *self.item, rules::player(world)).cmp(&self.count))
    }
}

/// The item is directly in or on this place.
#[derive(Params)]
struct ItemAt {
    item: ItemRef,
    place: PlaceRef,
}

impl Question for ItemAt {
    fn answer(&self, world: &World) -> bool {
        rules::item_at(world, *self.item, *self.place)
    }
}

/// As `item_at`, for a character or monster too.
#[derive(Params)]
struct ThingAt {
    thing: ThingRef,
    place: PlaceRef,
}

impl Question for ThingAt {
    fn answer(&self, world: &World) -> bool {
        rules::item_at(world, *self.thing, *self.place)
    }
}

/// The player is wearing the item.
#[derive(Params)]
struct IsWorn {
    item: WearableRef,
}

impl Question for IsWorn {
    fn answer(&self, world: &World) -> bool {
        rules::is_worn(world, *self.item)
    }
}

/// The item is an open container.
#[derive(Params)]
struct IsOpen {
    item: ContainerRef,
}

impl Question for IsOpen {
    fn answer(&self, world: &World) -> bool {
        rules::is_open(world, *self.item)
    }
}
