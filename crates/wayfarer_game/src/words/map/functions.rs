//! What expressions can ask of the map. Each fails for a character that is not on it.

use bevy::prelude::*;
use wayfarer_core::{
    Heading,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_tiles::{Board, MapCharacter};

use super::conditions::about;
use crate::words::Who;

pub(super) fn plugin(app: &mut App) {
    app.add_function::<Column>("x")
        .add_function::<Row>("y")
        .add_function::<Facing>("facing")
        .add_function::<Distance>("distance");
}

fn character<'w>(cx: &ConditionContext<'w>, who: &Who) -> Result<&'w MapCharacter> {
    let board = cx.world().resource::<Board>();
    let character = board.map().and(board.character(who));
    Ok(character.ok_or_else(|| format!("`{}` is not on a map here", who.0))?)
}

/// The column that the character is in.
#[derive(Params)]
#[param(footprint)]
struct Column {
    who: Who,
}

impl DeclareFootprint for Column {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        about(&self.who, Aspect::Position).can_fail()
    }
}

impl ScriptFunction for Column {
    type Output = i32;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<i32> {
        Ok(character(cx, &self.who)?.tile().x)
    }
}

/// The row that the character is in.
#[derive(Params)]
#[param(footprint)]
struct Row {
    who: Who,
}

impl DeclareFootprint for Row {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        about(&self.who, Aspect::Position).can_fail()
    }
}

impl ScriptFunction for Row {
    type Output = i32;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<i32> {
        Ok(character(cx, &self.who)?.tile().y)
    }
}

/// The way that the character faces: `'up'`, `'down'`, `'left'` or `'right'`.
#[derive(Params)]
#[param(footprint)]
struct Facing {
    who: Who,
}

impl DeclareFootprint for Facing {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        about(&self.who, Aspect::Facing).can_fail()
    }
}

impl ScriptFunction for Facing {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        let way = match character(cx, &self.who)?.facing {
            Heading::Up => "up",
            Heading::Down => "down",
            Heading::Left => "left",
            Heading::Right => "right",
        };
        Ok(way.into())
    }
}

/// How many steps apart two characters would be on open ground.
#[derive(Params)]
#[param(footprint)]
struct Distance {
    who: Who,
    other: Who,
}

impl DeclareFootprint for Distance {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        (about(&self.who, Aspect::Position).and(about(&self.other, Aspect::Position))).can_fail()
    }
}

impl ScriptFunction for Distance {
    type Output = u32;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<u32> {
        Ok((character(cx, &self.who)?.tile()).distance(character(cx, &self.other)?.tile()))
    }
}
