//! The triggers that follow the world's turns and commands.

pub(crate) mod menu;
mod offering;
mod phrase;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Id, InterceptSystems,
    footprint::{Aspect, Cause, Effect, Footprint},
    save::SaveAppExt,
};
use wayfarer_events::{
    Action, ActionContext, Condition, ConditionContext, EndReason, EventEngine, EventKey, Nature,
    Trigger, VocabularyAppExt,
    internal::{EventEngineInternals, SceneInternals},
    params::{DeclareFootprint, Params, Resolver},
};
use wayfarer_world::{
    happenings::{GameEnded, TurnPassed},
    intercept::{self, Phrase},
    internal::{FirstTaker, PhrasesInPlay, hold_match, matched_phrase},
    rules,
};

use super::Who;
use crate::player::{CommandEvent, commands};
use phrase::CommandPhrase;
pub use phrase::PhraseSlots;

pub(super) fn plugin(app: &mut App) {
    app.add_trigger::<Turn>("Turn")
        .add_trigger::<Command>("Command")
        .add_trigger::<menu::Menu>("Menu")
        .add_trigger::<Talk>("Talk")
        .add_action::<Proceed>("proceed")
        .add_condition::<TakesTurn>("takes_turn")
        .add_observer(|_: On<GameEnded>, mut engine: ResMut<EventEngine>| engine.withdraw::<Turn>())
        .insert_resource(FirstTaker(first_taker))
        .insert_resource(PhrasesInPlay(phrases_in_play))
        .save_resource::<HeldBy>("wayfarer.command_held_by")
        .add_observer(|_: On<TurnPassed>, mut commands: Commands| commands.queue(fire_turn))
        .add_systems(
            Update,
            (release_orphan, offer_command)
                .chain()
                .in_set(InterceptSystems::Command),
        );
}

/// Starts the event after each turn of the world, until the game is won or lost.
#[derive(Params)]
#[param(footprint)]
struct Turn;

impl DeclareFootprint for Turn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Turn)
    }
}

impl Trigger for Turn {}

fn fire_turn(world: &mut World) {
    if rules::outcome(world).is_none() {
        EventEngine::fire::<Turn>(world, |_, _| true);
    }
}

/// Starts the event in place of a typed command that matches one of the phrases, as in
/// `Command(["hail ferry", "wave *", "give {thing} to {other}", "dial {number}", "shout {words}"])`.
/// Each slot is a parameter of the event.
#[derive(Params)]
#[param(footprint)]
struct Command {
    phrase: CommandPhrase,
    more: Vec<CommandPhrase>,
}

impl DeclareFootprint for Command {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let phrases = self.phrases().map(|it| it.text.clone());
        Footprint::new().starts_on(Cause::Command(phrases.collect()))
    }
}

impl Command {
    fn phrases(&self) -> impl Iterator<Item = &CommandPhrase> {
        [&self.phrase].into_iter().chain(&self.more)
    }
}

/// The `Command` events of the player's room that have a phrase for `typed`, in written order.
pub(super) fn command_events<'w>(
    world: &'w World,
    typed: &intercept::ParsedCommand,
) -> Vec<CommandEvent<'w>> {
    let matching = EventEngine::candidates(world, |command: &Command, world| {
        let matched = (command.phrases()).filter_map(|it| matched_phrase(world, typed, &it.parsed));
        Some(matched.collect::<Vec<_>>()).filter(|phrases| !phrases.is_empty())
    });
    let command_events = matching.map(|(event, may_start, phrases)| CommandEvent {
        event,
        may_start,
        phrases,
    });
    command_events.collect()
}

fn first_taker(world: &World, test: &dyn Fn(&Phrase) -> bool) -> Option<EventKey> {
    let mut passing = EventEngine::candidates(world, |command: &Command, _| {
        command.phrases().any(|it| test(&it.parsed)).then_some(())
    });
    passing.find_map(|(event, may_start, ())| may_start.then(|| event.key.clone()))
}

fn phrases_in_play(world: &World) -> Vec<(Phrase, bool)> {
    let mut with_slots = EventEngine::candidates(world, |command: &Command, _| {
        command.phrases().any(|it| it.has_slots).then_some(())
    });
    if with_slots.next().is_none() {
        return Vec::new();
    }
    let events = EventEngine::candidates(world, |command: &Command, _| {
        Some(Vec::from_iter(
            command.phrases().map(|it| it.parsed.clone()),
        ))
    });
    let phrases =
        events.flat_map(|(_, may_start, all)| all.into_iter().map(move |it| (it, may_start)));
    phrases.collect()
}

impl Trigger for Command {
    fn ended(&self, world: &mut World, event: &EventKey, why: Option<EndReason>) {
        answered(world, event, why);
    }
}

/// Starts the event when the player talks to this character, as in `Talk("ada")`. On a map, the
/// action key does so too, and the character turns to the player.
#[derive(Params)]
#[param(footprint)]
struct Talk {
    character: Who,
}

impl DeclareFootprint for Talk {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Talk(self.character.0.clone()))
    }
}

/// Starts the first `Talk` event of a character that can start.
pub(super) fn fire_talk(world: &mut World, character: &Id) -> Option<EventKey> {
    let fits = |talk: &Talk, _: &World| (*talk.character == *character).then_some(());
    EventEngine::fire_first(world, fits).map(|(event, ())| event)
}

/// The character whose `Talk` event is the scene that is playing.
pub(super) fn talking_to(world: &World) -> Option<&Id> {
    let talk = world.resource::<EventEngine>().scene_trigger::<Talk>()?;
    Some(&talk.character)
}

impl Trigger for Talk {
    fn ended(&self, world: &mut World, event: &EventKey, why: Option<EndReason>) {
        answered(world, event, why);
    }
}

/// In a `Command` or `Talk` event: lets the command's usual rule run after all, and its turn pass.
#[derive(Params)]
#[param(footprint)]
struct Proceed;

impl DeclareFootprint for Proceed {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Proceeds)
    }
}

impl Action for Proceed {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let event = cx.event().cloned();
        cx.change(|world| Ok(event.is_some_and(|event| release(world, &event, intercept::proceed))))
    }
}

/// In a `Command` event: the command is one that the parser knows and that takes a turn, unlike
/// `score` or a slip of the keys.
#[derive(Params)]
#[param(footprint)]
struct TakesTurn;

impl DeclareFootprint for TakesTurn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Command)
    }
}

impl Condition for TakesTurn {
    fn nature(&self) -> Nature {
        Nature::Momentary
    }

    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(intercept::takes_a_turn(cx.world()))
    }
}

/// The event that has taken the player's command. An earlier one may still be running.
#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct HeldBy(EventKey);

fn offer_command(world: &mut World) {
    if !intercept::has_command(world) || menu::fire(world) {
        return;
    }
    if let Some((event, found)) = offering::fire(world) {
        hold_match(world, &found);
        world.insert_resource(HeldBy(event));
    } else if let Some(event) = commands::talked_to(world).and_then(|it| fire_talk(world, &it)) {
        intercept::hold(world, None);
        world.insert_resource(HeldBy(event));
    } else {
        commands::answer_silent_character(world);
    }
}

/// An event that lost its turn leaves the command to the usual rule.
fn answered(world: &mut World, event: &EventKey, why: Option<EndReason>) {
    release(
        world,
        event,
        if why.is_some() {
            intercept::finish
        } else {
            intercept::proceed
        },
    );
}

/// An event can vanish without ending: cancelled in the queue, or missing from an edited game.
fn release_orphan(world: &mut World) {
    if let Some(HeldBy(event)) = world.get_resource().cloned()
        && !world.resource::<EventEngine>().is_pending(&event)
    {
        release(world, &event, intercept::finish);
    }
}

fn release(world: &mut World, event: &EventKey, how: fn(&mut World) -> bool) -> bool {
    let is_holder = world
        .get_resource::<HeldBy>()
        .is_some_and(|held| held.0 == *event);
    is_holder && world.remove_resource::<HeldBy>().is_some() && how(world)
}
