use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint},
};
use wayfarer_events::{
    internal::{ActionContextInternals, Args, Signature},
    params::{Resolver, Seconds},
    prelude::*,
};
use wayfarer_tiles::{Area, Board, Goal, Habit, Heading, Tile, Walk, internal::BoardInternals};

use super::params::{Column, Direction, Move, Row, tile};
use super::{board, character, needs_character, needs_map};
use crate::maps::mentions::{Motion, OnMap};
use crate::words::Who;
use crate::words::footprints::{OBSTACLES, enters};
use crate::words::{Change, RulesAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Walking<CharMove>>("char_move")
        .add_action::<Walking<Pathfind>>("pathfind")
        .add_action::<Walking<PathfindToChar>>("pathfind_to_char")
        .add_action::<Walking<PathfindToPlayer>>("pathfind_to_player")
        .add_change::<CharStop>("char_stop")
        .add_change::<CharWander>("char_wander")
        .add_change::<CharLook>("char_look")
        .add_change::<CharPatrol>("char_patrol");
}

/// Parameters that say who is to walk where.
trait WalkParams: Params {
    fn who(&self) -> &Who;
    fn goal(&self, board: &Board) -> Goal;

    fn motion(&self) -> Motion {
        Motion::Roams
    }
}

/// The footprint of a walk by `who`, which anyone or anything on the map may block.
fn walk_footprint(who: &Id, resolver: &Resolver<'_>) -> Footprint {
    let footprint = needs_map()
        .with_each(OBSTACLES, Footprint::reads)
        .writes(Aspect::Position.of(who))
        .writes(Aspect::Facing.of(who));
    if *who != "player" {
        return footprint;
    }
    // It may end on a door, which the player then takes as if by choice, once no lock is kept.
    let going = [Effect::Goes, Effect::PassesTurn];
    footprint
        .with_each(going, Footprint::does)
        .reads(Aspect::Controls)
        .and(enters(resolver))
}

fn habit_footprint(who: &Id) -> Footprint {
    needs_character(who).writes(Aspect::Habit.of(who))
}

/// Sends a character on a walk, and waits until that is over.
struct Walking<E>(E);

impl<E: WalkParams> Params for Walking<E> {
    fn signature() -> Signature {
        E::signature()
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        let params = E::parse(args, resolver)?;
        OnMap::Moves(params.who().0.clone(), params.motion()).note(resolver);
        Some(Self(params))
    }
}

impl<E: WalkParams> Action for Walking<E> {
    type State = Walk;

    fn start(&self, walk: &mut Walk, cx: &mut ActionContext<'_>) -> Result {
        let board = board(cx.world_mut());
        *walk = board.walk(self.0.who(), self.0.goal(board))?;
        Ok(())
    }

    fn update(&self, walk: &mut Walk, cx: &mut ActionContext<'_>) -> Result {
        let board = cx.world().resource::<Board>();
        if !board.is_on(self.0.who(), *walk) {
            cx.stop();
        } else if board.may_be_in_talk(self.0.who()) && cx.is_routine() {
            cx.change(|world| {
                world
                    .resource_mut::<Board>()
                    .let_talk_interrupt(self.0.who());
                Ok::<_, BevyError>(false)
            })?;
        }
        Ok(())
    }

    fn cleanup(&self, walk: &mut Walk, cx: &mut ActionContext<'_>, _: EndReason) {
        let mut board = cx.world_mut().resource_mut::<Board>();
        if board.is_on(self.0.who(), *walk)
            && let Ok(character) = board.character_mut(self.0.who())
        {
            character.stop();
        }
    }
}

/// Walks a character by these steps, and waits. A wall ends the walk; someone in the way does
/// after four seconds.
#[derive(Params)]
#[param(footprint)]
struct CharMove {
    who: Who,
    /// Each is a direction, with a count if need be: `up 2,left`.
    moves: Vec<Move>,
}

impl DeclareFootprint for CharMove {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        walk_footprint(&self.who, resolver)
    }
}

impl WalkParams for CharMove {
    fn who(&self) -> &Who {
        &self.who
    }

    fn goal(&self, _: &Board) -> Goal {
        Goal::Steps(Move::steps(&self.moves).collect())
    }

    fn motion(&self) -> Motion {
        Motion::Steps(Move::runs(&self.moves))
    }
}

/// Walks a character to a tile by a shortest way, and waits. With no way there, it ends at once.
/// Blocked by others, it plans again up to 16 times and then ends.
#[derive(Params)]
#[param(footprint)]
struct Pathfind {
    who: Who,
    x: Column,
    y: Row,
}

impl DeclareFootprint for Pathfind {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        walk_footprint(&self.who, resolver)
    }
}

impl WalkParams for Pathfind {
    fn who(&self) -> &Who {
        &self.who
    }

    fn goal(&self, _: &Board) -> Goal {
        Goal::Tile(tile(self.x, self.y))
    }

    fn motion(&self) -> Motion {
        Motion::Seeks(tile(self.x, self.y))
    }
}

/// As `pathfind`, to stand next to another character and face it.
#[derive(Params)]
#[param(footprint)]
struct PathfindToChar {
    who: Who,
    other: Who,
}

impl DeclareFootprint for PathfindToChar {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        walk_footprint(&self.who, resolver)
    }
}

impl WalkParams for PathfindToChar {
    fn who(&self) -> &Who {
        &self.who
    }

    fn goal(&self, _: &Board) -> Goal {
        Goal::Character(self.other.0.clone())
    }
}

/// As `pathfind_to_char`, to the player.
#[derive(Params)]
#[param(footprint)]
struct PathfindToPlayer {
    who: Who,
    /// The side of the player to stop on. By default, the nearest.
    side: Option<Direction>,
    /// How many tiles from the player to stop, in a straight line.
    #[param(default = 1)]
    distance: u16,
}

impl DeclareFootprint for PathfindToPlayer {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        walk_footprint(&self.who, resolver)
    }
}

impl WalkParams for PathfindToPlayer {
    fn who(&self) -> &Who {
        &self.who
    }

    fn goal(&self, board: &Board) -> Goal {
        if self.side.is_none() && self.distance <= 1 {
            return Goal::Character("player".into());
        }
        let player = board.player().destination();
        let from = board.character(&self.who).map_or(player, |it| it.tile());
        let sides =
            (Heading::ALL.into_iter()).filter(|&it| self.side.is_none_or(|side| side.0 == it));
        let tiles = sides.map(|side| (0..self.distance.max(1)).fold(player, |at, _| at.step(side)));
        let on_map =
            tiles.filter(|&it| board.map().is_some_and(|map| map.grid.area().contains(it)));
        let nearest =
            on_map.min_by_key(|&it| (it != from && !board.is_free(it), it.distance(from)));
        Goal::Tile(nearest.unwrap_or(from))
    }
}

/// Ends a character's walk, wandering, looking or patrol, once any step under way is over.
#[derive(Params)]
#[param(footprint)]
struct CharStop {
    who: Who,
}

impl DeclareFootprint for CharStop {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        habit_footprint(&self.who)
    }
}

impl Change for CharStop {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let character = character(world, &self.who)?;
        let was_walking = character.is_walking();
        character.stop();
        Ok(set_habit(world, &self.who, Habit::Stand)? || was_walking)
    }
}

/// Lets a character wander from now on. It rests during a dialogue or a control lock, and while
/// the player faces it.
#[derive(Params)]
#[param(check, footprint)]
struct CharWander {
    who: Who,
    /// The longest rest between steps; 0 ends the wandering.
    #[param(default = 1)]
    seconds: Seconds,
    /// With the next three, opposite corners of the box that it stays in.
    x1: Option<i32>,
    y1: Option<i32>,
    x2: Option<i32>,
    y2: Option<i32>,
}

impl DeclareFootprint for CharWander {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        habit_footprint(&self.who)
    }
}

impl CharWander {
    fn area(&self) -> Option<Area> {
        Some(Area::between(
            Tile::new(self.x1?, self.y1?),
            Tile::new(self.x2?, self.y2?),
        ))
    }
}

impl CheckParams for CharWander {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Moves(self.who.0.clone(), Motion::Roams).note(resolver);
        let any = self.x1.or(self.y1).or(self.x2).or(self.y2);
        let is_partial = any.is_some() && self.area().is_none();
        if is_partial {
            Err(resolver.line_error("give all four of `x1`, `y1`, `x2` and `y2`, or none"))
        } else {
            Ok(())
        }
    }
}

impl Change for CharWander {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let (period, area) = (self.seconds.duration(world.resource())?, self.area());
        set_habit(world, &self.who, Habit::Wander { period, area })
    }
}

/// Lets a character turn now and then, from now on.
#[derive(Params)]
#[param(footprint)]
struct CharLook {
    who: Who,
    /// The longest rest between turns; 0 ends the turning.
    #[param(default = 1)]
    seconds: Seconds,
}

impl DeclareFootprint for CharLook {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        habit_footprint(&self.who)
    }
}

impl Change for CharLook {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let period = self.seconds.duration(world.resource())?;
        set_habit(world, &self.who, Habit::Look { period })
    }
}

/// Lets a character take these steps over and over, from now on. It waits where it is blocked.
#[derive(Params)]
#[param(check, footprint)]
struct CharPatrol {
    who: Who,
    /// As for `char_move`.
    moves: Vec<Move>,
}

impl DeclareFootprint for CharPatrol {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        habit_footprint(&self.who)
    }
}

impl CheckParams for CharPatrol {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        OnMap::Moves(self.who.0.clone(), Motion::Patrols(Move::runs(&self.moves))).note(resolver);
        Ok(())
    }
}

impl Change for CharPatrol {
    fn apply(&self, world: &mut World) -> Result<bool> {
        set_habit(
            world,
            &self.who,
            Habit::Patrol(Move::steps(&self.moves).collect()),
        )
    }
}

fn set_habit(world: &mut World, who: &Who, habit: Habit) -> Result<bool> {
    let habit = match habit {
        Habit::Wander { period, .. } | Habit::Look { period } if period.is_zero() => Habit::Stand,
        habit => habit,
    };
    let character = character(world, who)?;
    // Only `unfollow` knows where to leave one.
    if character.is_follower() {
        return Ok(false);
    }
    let changed = *character.habit() != habit;
    character.set_habit(habit);
    Ok(changed)
}
