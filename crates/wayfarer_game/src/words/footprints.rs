//! What a word about the world also reads and writes in a game with maps, where the world's monsters
//! and characters stand on tiles.

use wayfarer_core::{
    Id, Kind,
    footprint::{Aspect, Footprint, Subject},
};
use wayfarer_events::params::Resolver;
use wayfarer_tiles::Maps;

use crate::staging::Staging;

/// What decides whether a tile is free.
pub(super) const OBSTACLES: [Aspect; 5] = [
    Aspect::Presence,
    Aspect::Position,
    Aspect::Habit,
    Aspect::Terrain,
    Aspect::Doors,
];

/// `footprint` in a game with maps. In any other, it would only hinder the solver.
pub(super) fn on_maps(resolver: &Resolver<'_>, footprint: impl FnOnce() -> Footprint) -> Footprint {
    let world = resolver.world();
    let has_maps = match world.get_resource::<Staging>() {
        Some(staging) => staging.has_maps,
        None => (world.get_resource::<Maps>()).is_some_and(|maps| maps.iter().next().is_some()),
    };
    if has_maps {
        footprint()
    } else {
        Footprint::new()
    }
}

/// `who` is put on a tile, or on the nearest free one if someone else is there.
pub(super) fn is_placed(who: &Id) -> Footprint {
    let others = OBSTACLES.map(|aspect| aspect.of(Subject::AllBut(who.clone())));
    Footprint::new()
        .with_each(others, Footprint::reads)
        // A wanderer makes way for one who does not wander.
        .reads(Aspect::Habit.of(who))
}

/// The monster may leave the map.
pub(super) fn leaves(monster: &Id) -> Footprint {
    Footprint::new()
        .reads(Aspect::Monster.of(monster))
        .writes(Aspect::Presence.of(monster))
        // Its animation goes with it.
        .writes(Aspect::Screen)
}

/// The monster or character may leave the map, or appear on a free tile.
pub(super) fn comes_or_goes(who: &Id) -> Footprint {
    leaves(who)
        .reads(Aspect::Place.of(who))
        .with_each(OBSTACLES, Footprint::reads)
}

/// Any monster may spawn or vanish.
pub(super) fn spawns(resolver: &Resolver<'_>) -> Footprint {
    Footprint::new().with_each(ids_of(Kind::Monster, resolver), |footprint, monster| {
        footprint.and(comes_or_goes(monster))
    })
}

/// A map that is entered shows the characters that are in its room, and the player faces away from
/// a door that leads back.
pub(super) fn enters(resolver: &Resolver<'_>) -> Footprint {
    let characters = ids_of(Kind::Character, resolver).into_iter();
    is_placed(&"player".into())
        .reads(Aspect::Doors)
        .with_each(characters.map(|it| Aspect::Place.of(it)), Footprint::reads)
}

fn ids_of<'a>(kind: Kind, resolver: &Resolver<'a>) -> Vec<&'a Id> {
    let things = resolver.directory().iter().filter(|it| it.0 == kind);
    let mut ids: Vec<_> = things.map(|(_, id, _)| id).collect();
    ids.sort_unstable();
    ids
}
