//! Where a character goes at each time of day.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Kind,
    footprint::{Aspect, Effect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_tiles::Tile;
use wayfarer_world::rules;

use crate::{
    maps::{
        mentions::{Motion, OnMap},
        routes::Journey,
    },
    words::{
        Change, CharacterRef, RoomRef, RulesAppExt,
        clock::{self, NO_CLOCK, Time},
        footprints::OBSTACLES,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<Schedule>("schedule");
}

/// Takes one of the world's characters a step towards where it is due at this time of day, through
/// open doors. Use it in a `Turn` event.
#[derive(Params)]
#[param(check, footprint)]
struct Schedule {
    character: CharacterRef,
    /// Each is the time to set off, a room, and perhaps a tile: `8:00 market`, `20:00 inn 4:5`. Without a
    /// tile it goes to its object on that map.
    stops: Vec<Stop>,
}

struct Stop {
    time: Time,
    room: RoomRef,
    tile: Option<Tile>,
}

impl Param for Stop {
    fn kind() -> String {
        "stop".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let Some((time, place)) = text.split_once(char::is_whitespace) else {
            return Err(resolver.error(format!(
                "expected a time and a room, as in `8:00 market`, found `{text}`"
            )));
        };
        let with_tile = place
            .rsplit_once(char::is_whitespace)
            .and_then(|(room, tile)| {
                let (x, y) = tile.split_once(':')?;
                Some((room, Some(Tile::new(x.parse().ok()?, y.parse().ok()?))))
            });
        let (room, tile) = with_tile.unwrap_or((place, None));
        let room = RoomRef::parse(room.trim(), resolver)?;
        if let Some(tile) = tile {
            OnMap::TileIn(room.id().clone(), tile).note(resolver);
        }
        Ok(Self {
            time: Time::parse(time, resolver)?,
            room,
            tile,
        })
    }
}

impl CheckParams for Schedule {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        let id = self.character.id();
        if resolver.directory().get(Kind::Character, id).is_none() || self.stops.is_empty() {
            return Err(
                resolver.line_error("name one of the world's characters, and at least one stop")
            );
        }
        clock::warn_without_clock(resolver);
        OnMap::Moves(id.clone(), Motion::Roams).note(resolver);
        OnMap::Travels(id.clone()).note(resolver);
        Ok(())
    }
}

impl DeclareFootprint for Schedule {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let id = self.character.id();
        let own = [
            Aspect::Place,
            Aspect::Presence,
            Aspect::Position,
            Aspect::Facing,
            Aspect::Habit,
        ];
        (clock::reads_clock(resolver).reads(Aspect::Room))
            .with_each(OBSTACLES, Footprint::reads)
            .reads(Aspect::Place.of(id))
            .with_each(own.map(|it| it.of(id)), Footprint::writes)
            .writes(Aspect::Screen)
            .with_each(&self.stops, |it, stop| {
                it.does(Effect::Moves(id.into(), stop.room.id().into()))
            })
    }
}

impl Change for Schedule {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let now = clock::now(world)?;
        let Some(stop) = self
            .stops
            .iter()
            .min_by_key(|it| now.minutes_since(it.time.0))
        else {
            return Ok(false);
        };
        let journey = Journey {
            id: self.character.id(),
            who: *self.character,
            room: *stop.room,
            tile: stop.tile,
            turns: rules::turns_since(world, stop.time.0).ok_or(NO_CLOCK)?,
        };
        journey.go_on(world)
    }
}
