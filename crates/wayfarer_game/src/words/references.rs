//! Parameters that name something in the game, checked at load.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id, Kind};
use wayfarer_events::{
    params::{Param, Resolver},
    summary::Mention,
};
use wayfarer_world::{Item, ItemDef, Monster};

use crate::staging::Staging;

macro_rules! references {
    ($($(#[$doc:meta])* $name:ident, $kind:literal, [$($kinds:ident),*] $(, $what:literal if $fits:expr)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Deref)]
        pub struct $name {
            #[deref]
            entity: Entity,
            id: Id,
        }

        impl $name {
            /// Its id, which is what saved state should hold.
            #[allow(dead_code, reason = "the private ones need only the entity")]
            pub fn id(&self) -> &Id {
                &self.id
            }
        }

        impl Param for $name {
            fn kind() -> String {
                $kind.into()
            }

            fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
                let id = Id::new(text);
                let entity = resolve(&id, &[$(Kind::$kinds),*], resolver)?;
                $(if item(entity, resolver).is_some_and(|item| !($fits as fn(&ItemDef) -> bool)(item)) {
                    return Err(resolver.error(format!("the item `{id}` is not {}", $what)));
                })?
                Ok(Self { entity, id })
            }
        }
    )*};
}

references! {
    /// A parameter that names a room. It dereferences to the room's entity.
    RoomRef, "room", [Room];
    /// A parameter that names an item or weapon. It dereferences to the item's entity.
    ItemRef, "item", [Item];
    /// A parameter that names a monster. It dereferences to the monster's entity.
    MonsterRef, "monster", [Monster];
    /// A parameter that names a character or `player`. It dereferences to that entity.
    CharacterRef, "character", [Character, Player];
    /// A parameter that names an item, monster or character. It dereferences to that entity.
    ThingRef, "thing", [Item, Monster, Character];
    /// A parameter that names a room, a container, a supporter, `player` or `storage`. It
    /// dereferences to that entity.
    PlaceRef, "place", [Room, Item, Player],
        "a container or supporter" if |item| item.container || item.supporter;
    /// An item that is a stack.
    StackRef, "stack", [Item], "a stack" if |item| item.count.is_some() || item.stack.is_some();
    /// An item that can be worn.
    WearableRef, "wearable", [Item], "wearable" if |item| item.wearable || item.worn;
    /// An item that is a container.
    ContainerRef, "container", [Item], "a container" if |item| item.container;
}

/// A parameter that names an item, or a monster whose corpse can be taken.
#[derive(Clone, Debug, Deref)]
pub(super) struct PortableRef(ThingRef);

impl Param for PortableRef {
    fn kind() -> String {
        "item".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let (id, world) = (Id::new(text), resolver.world());
        let monster = (resolver.directory().get(Kind::Monster, &id)).map(|monster| {
            match world.get_resource::<Staging>() {
                Some(staged) => staged.monster(monster),
                None => world.get::<Monster>(monster).map(|def| &***def),
            }
        });
        // One that has been despawned has no definition to ask.
        let is_corpse = monster.is_some_and(|def| def.is_none_or(|def| def.takable));
        let kind = if is_corpse { Kind::Monster } else { Kind::Item };
        let entity = resolve(&id, &[kind], resolver)?;
        Ok(Self(ThingRef { entity, id }))
    }
}

/// A parameter that names a character: `player`, or one that the game has or creates.
#[derive(Clone, Debug, Deref)]
pub struct Who(pub Id);

impl Param for Who {
    fn kind() -> String {
        "character".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        resolver.note(Mention::Character(text.into()));
        Ok(Self(text.into()))
    }
}

/// The definition that an item has in the game being loaded, or else in the running one.
pub(super) fn item<'a>(entity: Entity, resolver: &Resolver<'a>) -> Option<&'a ItemDef> {
    match resolver.world().get_resource::<Staging>() {
        Some(staged) => staged.item(entity),
        None => resolver.world().get::<Item>(entity).map(|item| &***item),
    }
}

fn resolve(id: &Id, kinds: &[Kind], resolver: &mut Resolver<'_>) -> Result<Entity, Diagnostic> {
    if kinds == [Kind::Room] && *id == "storage" {
        return Err(resolver.error("the storage is offstage, and will not do for a room"));
    }
    let directory = resolver.directory();
    let found = kinds
        .iter()
        .find_map(|&kind| Some((kind, directory.get(kind, id)?)));
    let (kind, entity) = found.ok_or_else(|| directory.unknown(kinds, id, resolver.place()))?;
    resolver.note(match kind {
        Kind::Room if *id != "storage" => Mention::Room(id.clone()),
        _ => Mention::Thing(id.clone()),
    });
    Ok(entity)
}
