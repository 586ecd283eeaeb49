//! Parameters that name something in the game, checked at load.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id, Kind};
use wayfarer_events::params::{Param, Resolver};

macro_rules! references {
    ($($(#[$doc:meta])* $name:ident, $kind:literal, [$($kinds:ident),*];)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Deref)]
        pub struct $name {
            #[deref]
            entity: Entity,
            id: Id,
        }

        impl $name {
            /// Its id, which is what saved state should hold.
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
                Ok(Self { entity: resolve(&id, &[$(Kind::$kinds),*], resolver)?, id })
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
    /// A parameter that names a room, an item, `player` or `storage`. It dereferences to that entity.
    PlaceRef, "place", [Room, Item, Player];
}

fn resolve(id: &Id, kinds: &[Kind], resolver: &Resolver<'_>) -> Result<Entity, Diagnostic> {
    if kinds == [Kind::Room] && *id == "storage" {
        return Err(resolver.error("the storage is offstage, and will not do for a room"));
    }
    let directory = resolver.directory();
    let found = kinds.iter().find_map(|&kind| directory.get(kind, id));
    found.ok_or_else(|| directory.unknown(kinds, id, resolver.place()))
}
