//! What the rules announce. Each happening is an observer event, triggered at once, and a message.
//!
//! Restoring a save announces nothing.

use bevy::prelude::*;
use wayfarer_core::Id;

use crate::{Daytime, Outcome};

macro_rules! happenings {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Event, Message, Clone, Debug, PartialEq)]
            #[non_exhaustive]
            pub struct $name {
                $($(#[$field_doc])* pub $field: $type,)*
            }
        )*

        pub(crate) fn plugin(app: &mut App) {
            $(app.add_message::<$name>();)*
        }
    };
}

happenings! {
    /// The player has arrived in a room, which is about to be described.
    Entered {
        /// The room.
        room: Entity,
        /// The room that was left, if any.
        from: Option<Entity>,
    }
    /// The player has seen a room lit for the first time.
    Discovered {
        /// The room.
        room: Entity,
    }
    /// A thing has changed places, for whatever reason.
    ThingMoved {
        /// The thing.
        thing: Entity,
        /// Its old holder, which may be the storage.
        from: Entity,
        /// Its new holder, which may be the storage.
        to: Entity,
    }
    /// The player has taken a thing.
    Taken {
        /// The thing.
        thing: Entity,
    }
    /// The player has dropped a thing, or put it in or on another.
    Dropped {
        /// The thing.
        thing: Entity,
        /// The room, container or supporter.
        holder: Entity,
    }
    /// The player has put something on or taken it off.
    WornChanged {
        /// The item.
        item: Entity,
        /// Whether it is now worn.
        worn: bool,
    }
    /// A door or container has opened or closed.
    OpenChanged {
        /// The door or container.
        entity: Entity,
        /// Whether it is now open.
        open: bool,
    }
    /// An item has begun or ceased to give light.
    ShiningChanged {
        /// The item.
        item: Entity,
        /// Whether it now shines.
        shining: bool,
    }
    /// The number in a pile has changed.
    CountChanged {
        /// The pile.
        pile: Entity,
        /// The new number. At 0 the pile has gone to storage.
        count: u32,
    }
    /// A room's hidden doors have appeared.
    DoorsRevealed {
        /// The room.
        room: Entity,
    }
    /// A room has been made dark, or not.
    DarkChanged {
        /// The room.
        room: Entity,
        /// Whether it now needs a light by day.
        dark: bool,
    }
    /// A room or thing has a new description.
    DescriptionChanged {
        /// The room or thing.
        entity: Entity,
    }
    /// The player has examined or read a thing.
    Examined {
        /// The thing.
        thing: Entity,
    }
    /// The player has talked to a character, by the usual rule.
    TalkedTo {
        /// The character.
        character: Entity,
    }
    /// The player has paid for a hint.
    HintBought {
        /// The room whose hint it is.
        room: Entity,
    }
    /// The score has changed.
    ScoreChanged {
        /// By how much.
        by: i64,
        /// The new score.
        score: i64,
    }
    /// A monster has spawned or been summoned.
    MonsterSpawned {
        /// The monster.
        monster: Entity,
        /// Its room.
        room: Entity,
    }
    /// A living monster has gone back to storage.
    MonsterVanished {
        /// The monster.
        monster: Entity,
    }
    /// A monster has become a corpse.
    MonsterKilled {
        /// The monster.
        monster: Entity,
    }
    /// The player strikes at an active monster. The fight rule decides what comes of it.
    Attacked {
        /// The monster.
        monster: Entity,
        /// What the player named, or else the best weapon at hand.
        weapon: Option<Entity>,
    }
    /// The player turns to leave in mid-fight, and will unless the fight rule ends the game.
    Fleeing {
        /// The first of the hostile monsters.
        monster: Entity,
    }
    /// A hostile monster has its go, once each turn. The fight rule decides what it does.
    FightRound {
        /// The monster.
        monster: Entity,
        /// How many rounds it has had before.
        round: u32,
    }
    /// Night has fallen, or dawn has come.
    DaytimeChanged {
        /// The new time of day.
        daytime: Daytime,
    }
    /// A turn is over, its fight and daylight included.
    TurnPassed {
        /// The clock, which starts at 0.
        turn: u64,
    }
    /// The game has been won or lost.
    GameEnded {
        /// Which.
        outcome: Outcome,
        /// What the player was told of it, which may be nothing.
        text: String,
    }
    /// A command has failed.
    Refused {
        /// The catalogue key of the reason, such as `world.go.closed`.
        reason: Id,
    }
}

pub(crate) fn announce<'a, H>(world: &mut World, happening: H)
where
    H: Event<Trigger<'a>: Default> + Message + Clone,
{
    world.write_message(happening.clone());
    world.trigger(happening);
    world.flush();
}
