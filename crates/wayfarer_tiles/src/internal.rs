//! What the other Wayfarer crates need of this one. It is no stable API.

pub use crate::{
    board::{
        Pause,
        internal::{BoardInternals, MapCharacterInternals, Obstacles},
        retreat::RetreatInternals,
    },
    map::{
        asset::WatchedMap,
        files::{beside, tidy},
        object::MapObjectInternals,
        reader::MapReader,
        xml::parse_xml,
    },
    maps::enter_room,
};
