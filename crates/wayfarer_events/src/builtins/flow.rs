use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::footprint::{Aspect, Cause, Effect, Footprint};

use crate::{
    Action, ActionContext, Condition, ConditionContext, EventEngine, Nature, Vocabulary,
    VocabularyAppExt,
    action::Lock,
    params::{DeclareFootprint, EventName, Param, Params, Probability, Resolver, Seconds},
    trigger::Start,
    vocabulary::Deed,
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Wait>("wait")
        .add_action::<CancelEvent>("cancel_event")
        .add_action::<LockControls>("lock_controls")
        .add_action::<UnlockControls>("unlock_controls")
        .add_condition::<Luck>("chance");

    let mut words = app.world_mut().resource_mut::<Vocabulary>();
    words.actions.add("break", true, |Break| Deed::Break);
    words.actions.add("return", true, |Return| Deed::Return);
    words.triggers.add("Rising", true, |Rising| Start::Rising);
    words.triggers.add("While", true, |While| Start::While);
    words.triggers.add("Enter", true, |Enter| Start::Enter);
    words.triggers.add("Called", true, |Called| Start::Called);
}

/// The default. Starts the event when its conditions become true, or are true as its room is
/// entered (without a room: as the game starts).
#[derive(Params)]
#[param(footprint)]
struct Rising;

impl DeclareFootprint for Rising {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Rising)
    }
}

/// Starts the event whenever its conditions hold and it is not running.
#[derive(Params)]
#[param(footprint)]
struct While;

impl DeclareFootprint for While {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::While)
    }
}

/// Starts the event each time the player enters its room, at the start of the game too.
#[derive(Params)]
#[param(footprint)]
struct Enter;

impl DeclareFootprint for Enter {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Enter)
    }
}

/// Never starts the event by itself: `call`, `start_event` or Rust does.
#[derive(Params)]
#[param(footprint)]
struct Called;

impl DeclareFootprint for Called {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().starts_on(Cause::Called)
    }
}

/// Leaves the nearest `while`.
#[derive(Params)]
#[param(footprint)]
struct Break;

impl DeclareFootprint for Break {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Breaks)
    }
}

/// Ends the event. If it was called, its caller goes on.
#[derive(Params)]
#[param(footprint)]
struct Return;

impl DeclareFootprint for Return {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Returns)
    }
}

/// Waits in game time, and always for at least one frame.
#[derive(Params)]
#[param(footprint)]
struct Wait {
    seconds: Seconds,
}

impl DeclareFootprint for Wait {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().takes_time()
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Countdown {
    left: Duration,
    begun: bool,
}

impl Action for Wait {
    type State = Countdown;

    fn start(&self, countdown: &mut Countdown, cx: &mut ActionContext<'_>) -> Result {
        countdown.left = self.seconds.duration(cx.variables())?;
        Ok(())
    }

    fn update(&self, countdown: &mut Countdown, cx: &mut ActionContext<'_>) -> Result {
        countdown.left = countdown.left.saturating_sub(cx.delta());
        if countdown.begun && countdown.left.is_zero() {
            cx.stop();
        }
        countdown.begun = true;
        Ok(())
    }
}

/// Cancels an event that is running or waiting, which may be this one. If it was called, its
/// caller is cancelled with it.
#[derive(Params)]
#[param(footprint)]
struct CancelEvent {
    event: EventName,
}

impl DeclareFootprint for CancelEvent {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Cancels(self.event.key().clone()))
    }
}

impl Action for CancelEvent {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        engine(cx).cancel_index(self.event.index);
        Ok(())
    }
}

/// Refuses the player's commands until this event ends, however it does.
#[derive(Params)]
#[param(footprint)]
struct LockControls {
    /// If the event finishes, the lock stays until some event runs `unlock_controls`.
    keep: Option<Keep>,
}

impl DeclareFootprint for LockControls {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(match self.keep {
            Some(Keep::Keep) => Effect::KeepsControlLock,
            None => Effect::LocksControls,
        })
    }
}

#[derive(Param)]
enum Keep {
    Keep,
}

impl Action for LockControls {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let keep = self.keep.is_some() || cx.run.lock == Lock::Kept;
        cx.run.lock = if keep { Lock::Kept } else { Lock::UntilEnd };
        Ok(())
    }
}

/// Releases this event's lock, and one that was kept. With neither, it does nothing.
#[derive(Params)]
#[param(footprint)]
struct UnlockControls;

impl DeclareFootprint for UnlockControls {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::UnlocksControls)
    }
}

impl Action for UnlockControls {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.run.lock = Lock::None;
        cx.run.changed |= engine(cx).release_kept_lock();
        Ok(())
    }
}

fn engine<'a>(cx: &'a mut ActionContext<'_>) -> Mut<'a, EventEngine> {
    cx.world_for_showing().resource_mut()
}

/// True this often, by luck. Not allowed among the conditions of a `Rising` or `While` event.
#[derive(Params)]
#[param(footprint)]
struct Luck {
    probability: Probability,
}

impl DeclareFootprint for Luck {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Chance)
    }
}

impl Condition for Luck {
    fn nature(&self) -> Nature {
        Nature::Random
    }

    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(cx.chance()?.happens(self.probability.0))
    }
}
