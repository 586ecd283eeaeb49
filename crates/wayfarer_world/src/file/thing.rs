use std::{num::NonZeroU32, sync::Arc};

use serde::{Deserialize, Deserializer, de::Error};
use wayfarer_core::{Id, Kind, Value, document::Table};

use super::Extra;
use crate::{Daytime, MonsterState};

/// Declares a definition with the fields that all things have. `#[serde(flatten)]` would lose the
/// places of errors.
macro_rules! thing_def {
    ($(#[$doc:meta])* $name:ident { $($own_fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            /// What it is called. If empty, its id is, with spaces for underscores.
            pub name: String,
            /// Other names that the player may type.
            pub aliases: Vec<String>,
            /// textgame's `ID`. It is only one more name: the id is the key in the table.
            #[serde(alias = "ID")]
            pub id: Option<Id>,
            /// Its name with "the", where the catalogue's way is wrong.
            pub definite: Option<String>,
            /// Its name with "a", where the catalogue's way is wrong.
            pub indefinite: Option<String>,
            /// The pronoun that stands for it, where its kind and name do not say.
            pub pronoun: Option<Pronoun>,
            /// Its line in the description of a room.
            pub description: String,
            /// What `examine` says.
            pub details: String,
            /// Where it starts. Without one, in storage.
            #[serde(alias = "initlocation")]
            pub location: Option<Id>,
            /// Its column and row, if it starts in a room with a map.
            pub tile: Option<(i32, i32)>,
            /// The name of its picture on a map. By default, its id.
            pub sprite: Option<String>,
            /// Starting values for scripts' variables: `{"fuel": 100}` on `lamp` declares `lamp.fuel`.
            #[serde(deserialize_with = "wayfarer_core::internal::starting_values")]
            pub variables: Table<Value>,
            /// The behaviours that it holds, each a line such as `chest potion`.
            pub behaviours: Vec<String>,
            /// The game's own components.
            pub extra: Extra,
            $($own_fields)*
        }

        impl $name {
            /// One with this line in the description of a room.
            pub fn new(description: impl Into<String>) -> Self {
                Self {
                    description: description.into(),
                    ..Self::default()
                }
            }

            /// Says where it starts.
            #[must_use]
            pub fn at(mut self, location: impl Into<Id>) -> Self {
                self.location = Some(location.into());
                self
            }

            /// Changes any of its fields, as in `.with(|it| it.name = "Ada".into())`.
            #[must_use]
            pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
                change(&mut self);
                self
            }

            fn basics(&self) -> Basics<'_> {
                Basics {
                    name: &self.name,
                    aliases: &self.aliases,
                    other_id: self.id.as_ref().filter(|id| !id.is_empty()),
                    definite: self.definite.as_deref(),
                    indefinite: self.indefinite.as_deref(),
                    pronoun: self.pronoun,
                    description: &self.description,
                    details: &self.details,
                    location: self.location.as_ref().filter(|id| !id.is_empty()),
                    extra: &self.extra,
                }
            }
        }
    };
}

thing_def! {
    /// An item or weapon as it starts.
    ItemDef {
        /// Whether the player can take it. By default anything but scenery is.
        pub takable: Option<bool>,
        /// Part of the room: not listed, and left out of `all`.
        pub scenery: bool,
        /// What it is worth, for the game's own use. It never scores.
        pub value: i64,
        /// The code of the locks that it fits.
        pub key: Option<i64>,
        /// Whether it shines. By default only `lamp`, `torch` and `candles` do, unless `switchable`.
        pub light: Option<bool>,
        /// Whether the player can switch its light on and off.
        pub switchable: bool,
        /// What it adds to the chance that an attack kills.
        pub bonus: f64,
        /// What `read` says.
        pub text: String,
        /// Whether things can be put in it.
        pub container: bool,
        /// Whether things can be put on it.
        pub supporter: bool,
        /// Gives a container a lid, and says whether that starts closed.
        pub closed: Option<bool>,
        /// Gives a container a lid that needs a key with this code. It starts closed by default.
        pub lock: Option<i64>,
        /// Whether it can be worn.
        pub wearable: bool,
        /// Whether the player starts out wearing it.
        pub worn: bool,
        /// Makes it a stack of this many.
        #[serde(deserialize_with = "count")]
        pub count: Option<NonZeroU32>,
        /// The name for several of a stack.
        pub plural: Option<String>,
        /// Makes it another pile of this stack, with that one's names and nature.
        pub stack: Option<Id>,
    }
}

fn count<'de, D: Deserializer<'de>>(from: D) -> Result<Option<NonZeroU32>, D::Error> {
    const ZERO: &str = "a count is 1 or more; for a stack of which there are none yet, \
                        write `count: 1` and no `location`";

    let checked = |count| NonZeroU32::new(count).ok_or_else(|| D::Error::custom(ZERO));
    Option::deserialize(from)?.map(checked).transpose()
}

impl ItemDef {
    pub(crate) fn has_lid(&self) -> bool {
        self.closed.is_some() || self.lock.is_some()
    }

    pub(crate) fn starts_closed(&self) -> bool {
        self.closed.unwrap_or(self.lock.is_some())
    }

    /// Whether things can be put in it or on it.
    pub fn holds_things(&self) -> bool {
        self.container || self.supporter
    }

    pub(crate) fn can_be_worn(&self) -> bool {
        self.wearable || self.worn
    }
}

thing_def! {
    /// A character as it starts.
    CharacterDef {
        /// What `talk to` says.
        pub talk: String,
    }
}

thing_def! {
    /// A monster as it starts.
    MonsterDef {
        /// Whether the player can take its corpse.
        pub takable: bool,
        /// Its corpse's line in the description of a room.
        #[serde(alias = "deaddescript")]
        pub dead_description: String,
        /// What an attack gets while it is not active.
        #[serde(alias = "ignoretext")]
        pub ignore_text: String,
        /// 0 falls to any blow; 1.2 to none without a weapon's bonus.
        pub strength: f64,
        /// It spawns in rooms whose id contains one of these.
        pub spawns_in: Vec<Id>,
        /// When it spawns.
        pub spawns_at: SpawnTime,
        /// The chance that it spawns at each entry or look, from 0 to 1.
        pub spawn_prob: f64,
        /// How it behaves.
        pub status: MonsterStatus,
    }
}

impl MonsterDef {
    pub(crate) fn first_state(&self) -> MonsterState {
        match (self.status.alive, self.status.active) {
            (false, _) => MonsterState::Dead,
            (true, false) => MonsterState::Inactive,
            (true, true) => MonsterState::Active { round: 0 },
        }
    }
}

/// How a monster starts and behaves.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MonsterStatus {
    /// If false, it starts as a corpse.
    pub alive: bool,
    /// Whether it starts as if it had just spawned.
    pub active: bool,
    /// Read for textgame's sake. Whether there is a fight follows from the rest.
    pub fighting: bool,
    /// Whether it blocks every exit while it lives.
    pub trap: bool,
    /// Once active, it cannot be fought, and vanishes at the room's next entry or look.
    #[serde(alias = "singleencounter")]
    pub single_encounter: bool,
    /// Whether it never fights.
    pub harmless: bool,
}

impl Default for MonsterStatus {
    fn default() -> Self {
        Self {
            alive: true,
            active: false,
            fighting: false,
            trap: false,
            single_encounter: false,
            harmless: false,
        }
    }
}

/// When a monster can spawn: `"day"`, `"night"` or `"always"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Id")]
#[non_exhaustive]
pub enum SpawnTime {
    /// At any time.
    #[default]
    Always,
    /// Only by day.
    Day,
    /// Only at night.
    Night,
}

impl SpawnTime {
    pub(crate) fn includes(self, daytime: Daytime) -> bool {
        match self {
            Self::Always => true,
            Self::Day => daytime == Daytime::Day,
            Self::Night => daytime == Daytime::Night,
        }
    }
}

impl TryFrom<Id> for SpawnTime {
    type Error = String;

    fn try_from(word: Id) -> Result<Self, String> {
        match word.as_str() {
            "always" => Ok(Self::Always),
            "day" => Ok(Self::Day),
            "night" => Ok(Self::Night),
            _ => Err(format!(
                "expected `day`, `night` or `always`, found `{word}`"
            )),
        }
    }
}

/// The word by which the player can refer to a thing again: `"it"`, `"him"`, `"her"` or `"them"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Id")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is its word")]
pub enum Pronoun {
    It,
    Him,
    Her,
    Them,
}

impl TryFrom<Id> for Pronoun {
    type Error = String;

    fn try_from(word: Id) -> Result<Self, String> {
        match word.as_str() {
            "it" => Ok(Self::It),
            "him" => Ok(Self::Him),
            "her" => Ok(Self::Her),
            "them" => Ok(Self::Them),
            _ => Err(format!(
                "expected `it`, `him`, `her` or `them`, found `{word}`"
            )),
        }
    }
}

/// The fields that all things have.
pub(crate) struct Basics<'a> {
    pub name: &'a str,
    pub aliases: &'a [String],
    pub other_id: Option<&'a Id>,
    pub definite: Option<&'a str>,
    pub indefinite: Option<&'a str>,
    pub pronoun: Option<Pronoun>,
    pub description: &'a str,
    pub details: &'a str,
    pub location: Option<&'a Id>,
    pub extra: &'a Extra,
}

#[derive(Clone, Debug)]
pub(crate) enum ThingDef {
    Item(Arc<ItemDef>),
    Weapon(Arc<ItemDef>),
    Character(Arc<CharacterDef>),
    Monster(Arc<MonsterDef>),
}

impl ThingDef {
    pub fn basics(&self) -> Basics<'_> {
        match self {
            Self::Item(item) | Self::Weapon(item) => item.basics(),
            Self::Character(character) => character.basics(),
            Self::Monster(monster) => monster.basics(),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Item(_) | Self::Weapon(_) => Kind::Item,
            Self::Character(_) => Kind::Character,
            Self::Monster(_) => Kind::Monster,
        }
    }

    pub fn item(&self) -> Option<&ItemDef> {
        match self {
            Self::Item(item) | Self::Weapon(item) => Some(item),
            _ => None,
        }
    }

    pub fn monster(&self) -> Option<&MonsterDef> {
        match self {
            Self::Monster(monster) => Some(monster),
            _ => None,
        }
    }
}
