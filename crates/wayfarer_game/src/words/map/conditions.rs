//! Conditions on who is where. Each is false of a character that is not on the map.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint, Subject, Test, TileSelector},
};
use wayfarer_events::{Nature, params::Resolver, prelude::*};
use wayfarer_tiles::{Area, Board, MapCharacter, Tile, internal::MapCharacterInternals};

use super::params::{AboutArea, Column, Direction, InArea, Row, SpriteName, tile};
use crate::player::{locks::is_free, press::Press};
use crate::words::Who;

pub(super) fn plugin(app: &mut App) {
    app.add_condition::<InArea<CharAt>>("char_at")
        .add_condition::<CharPosition>("char_position")
        .add_condition::<CharIn>("char_in")
        .add_condition::<CharExists>("char_exists")
        .add_condition::<CharSprite>("char_sprite")
        .add_condition::<CharFacing>("char_facing")
        .add_condition::<InArea<CharFacingTile>>("char_facing_tile")
        .add_condition::<CharFacingChar>("char_facing_char")
        .add_condition::<InArea<CharMoved>>("char_moved")
        .add_condition::<InArea<Occupied>>("area_occupied")
        .add_condition::<PlayerFree>("player_free")
        .add_condition::<ButtonPressed>("button_pressed");
}

fn ask(
    cx: &ConditionContext<'_>,
    who: &Who,
    question: impl FnOnce(&MapCharacter, &Board) -> bool,
) -> Result<bool> {
    let board = cx.world().resource::<Board>();
    let character = board.map().and(board.character(who));
    Ok(character.is_some_and(|character| question(character, board)))
}

/// The footprint of a condition that [`ask`]s this test.
fn on_map(test: Test) -> Footprint {
    Footprint::new().holds_when(test).reads(Aspect::Room)
}

/// The footprint of a condition that [`ask`]s about this aspect of a character.
pub(super) fn about(who: &Who, aspect: Aspect) -> Footprint {
    Footprint::new()
        .reads(Aspect::Room)
        .reads(Aspect::Presence.of(&**who))
        .reads(aspect.of(&**who))
}

/// The tiles of the event's area, of which there may be none.
fn in_area(resolver: &Resolver<'_>) -> TileSelector {
    TileSelector::Area((resolver.area()).unwrap_or(Area::sized(Tile::default(), 0, 0)))
}

/// A character stands inside the event's area, as a block does on a plate. The player does not count,
/// nor does one who wanders, patrols or follows.
#[derive(Params)]
#[param(footprint)]
struct Occupied;

impl DeclareFootprint for Occupied {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let aspects = [Aspect::Presence, Aspect::Position, Aspect::Habit];
        let others = aspects.map(|it| it.of(Subject::AllBut("player".into())));
        Footprint::new()
            .reads(Aspect::Room)
            .with_each(others, Footprint::reads)
    }
}

impl AboutArea for Occupied {}

impl Condition for InArea<Occupied> {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let mut others = cx.world().resource::<Board>().characters().iter().skip(1);
        Ok(others.any(|it| !it.roams() && self.covers(it.tile())))
    }
}

/// The character is inside the event's area.
#[derive(Params)]
#[param(footprint)]
struct CharAt {
    who: Who,
}

impl DeclareFootprint for CharAt {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        on_map(Test::Stands(self.who.0.clone(), in_area(resolver)))
    }
}

impl AboutArea for CharAt {}

impl Condition for InArea<CharAt> {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, _| self.covers(it.tile()))
    }
}

/// The character is on this tile.
#[derive(Params)]
#[param(footprint)]
struct CharPosition {
    who: Who,
    x: Column,
    y: Row,
}

impl DeclareFootprint for CharPosition {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let area = Area::around(tile(self.x, self.y), 0);
        on_map(Test::Stands(self.who.0.clone(), TileSelector::Area(area)))
    }
}

impl Condition for CharPosition {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, _| it.tile() == tile(self.x, self.y))
    }
}

/// The character is on a tile with this key or surface.
#[derive(Params)]
#[param(footprint)]
struct CharIn {
    who: Who,
    label: Id,
}

impl DeclareFootprint for CharIn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        on_map(Test::Stands(
            self.who.0.clone(),
            TileSelector::Labelled(self.label.clone()),
        ))
    }
}

impl Condition for CharIn {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, board| {
            board.has_label(it.tile(), &self.label)
        })
    }
}

/// The character is on the map.
#[derive(Params)]
#[param(footprint)]
struct CharExists {
    who: Who,
}

impl DeclareFootprint for CharExists {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        about(&self.who, Aspect::Presence)
    }
}

impl Condition for CharExists {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |_, _| true)
    }
}

/// The character has this sprite sheet.
#[derive(Params)]
#[param(footprint)]
struct CharSprite {
    who: Who,
    sprite: SpriteName,
}

impl DeclareFootprint for CharSprite {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        about(&self.who, Aspect::Sprite)
    }
}

impl Condition for CharSprite {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, _| it.sprite == *self.sprite)
    }
}

/// The character faces this way.
#[derive(Params)]
#[param(footprint)]
struct CharFacing {
    who: Who,
    direction: Direction,
}

impl DeclareFootprint for CharFacing {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        about(&self.who, Aspect::Facing)
    }
}

impl Condition for CharFacing {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, _| it.facing == self.direction.0)
    }
}

/// The tile that the character faces is inside the event's area.
#[derive(Params)]
#[param(footprint)]
struct CharFacingTile {
    who: Who,
    /// Asks instead whether that tile has this key or surface.
    label: Option<Id>,
}

impl DeclareFootprint for CharFacingTile {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let tiles = (self.label.clone()).map_or_else(|| in_area(resolver), TileSelector::Labelled);
        on_map(Test::Faces(self.who.0.clone(), tiles))
    }
}

impl AboutArea for CharFacingTile {
    const IS_FACED: bool = true;

    fn needs_area(&self) -> bool {
        self.label.is_none()
    }
}

impl Condition for InArea<CharFacingTile> {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, board| match &self.label {
            Some(label) => board.has_label(it.ahead(), label),
            None => self.covers(it.ahead()),
        })
    }
}

/// The character is next to the other, and faces it.
#[derive(Params)]
#[param(footprint)]
struct CharFacingChar {
    who: Who,
    other: Who,
}

impl DeclareFootprint for CharFacingChar {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        on_map(Test::Faces(
            self.who.0.clone(),
            TileSelector::Under(self.other.0.clone()),
        ))
    }
}

impl Condition for CharFacingChar {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, board| {
            (board.character(&self.other)).is_some_and(|other| other.tile() == it.ahead())
        })
    }
}

/// The character has just finished a step, inside the event's area if it has one. It holds for one
/// frame.
#[derive(Params)]
#[param(footprint)]
struct CharMoved {
    who: Who,
}

impl DeclareFootprint for CharMoved {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        on_map(Test::Stepped(
            self.who.0.clone(),
            resolver
                .area()
                .map_or(TileSelector::All, TileSelector::Area),
        ))
    }
}

impl AboutArea for CharMoved {
    fn needs_area(&self) -> bool {
        false
    }
}

impl Condition for InArea<CharMoved> {
    fn nature(&self) -> Nature {
        Nature::Momentary
    }

    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        ask(cx, &self.who, |it, _| {
            it.just_stepped().is_some() && (self.area.is_none() || self.covers(it.tile()))
        })
    }
}

/// The player may move: no dialogue is open, the controls are not locked, and the game is not over.
#[derive(Params)]
#[param(footprint)]
struct PlayerFree;

impl DeclareFootprint for PlayerFree {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::PlayerFree)
    }
}

impl Condition for PlayerFree {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(is_free(cx.world()))
    }
}

/// The player has pressed the action key on a map, and no dialogue, `Talk` or `Interact` event,
/// monster, door or item has answered. It holds for one frame.
#[derive(Params)]
#[param(footprint)]
struct ButtonPressed;

impl DeclareFootprint for ButtonPressed {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::Pressed)
    }
}

impl Condition for ButtonPressed {
    fn nature(&self) -> Nature {
        Nature::Momentary
    }

    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(*cx.world().resource::<Press>() == Press::Unanswered)
    }
}
