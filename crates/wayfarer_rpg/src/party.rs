//! Who is in the party, and what is done for them between battles.

pub(crate) mod equipment;
pub(crate) mod growth;
mod status;
mod using;

use bevy::prelude::*;
use wayfarer_core::footprint::{Effect, Footprint, Test};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{effects::tell_of, fighter::set, params::ActorRef, rules::Rules};

pub(crate) fn plugin(app: &mut App) {
    app.add_action::<Join>("join_party")
        .add_action::<Leave>("leave_party")
        .add_condition::<InParty>("in_party")
        .add_plugins((
            equipment::plugin,
            growth::plugin,
            status::plugin,
            using::plugin,
        ));
}

fn variable(who: &ActorRef) -> wayfarer_core::Id {
    format!("{}.in_party", **who).into()
}

fn set_member(who: &ActorRef, is_member: bool, key: &str, cx: &mut ActionContext<'_>) -> Result {
    let rules = Rules::of(cx.world());
    let who = rules.fighters.require(who)?;
    if who.is_in_party(cx.world()) == is_member {
        return Ok(());
    }
    set(cx.world_mut(), &who.variables.in_party, is_member);
    tell_of(cx.world_mut(), who, key, &[])
}

/// Adds an actor to the party, and tells the player. To have them walk behind on a map, use `follow` too.
#[derive(Params)]
#[param(footprint)]
struct Join {
    who: ActorRef,
}

impl DeclareFootprint for Join {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Sets(variable(&self.who), true.into()))
    }
}

impl Action for Join {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        set_member(&self.who, true, "rpg.joins", cx)
    }
}

/// Takes an actor out of the party, with their equipment, and tells the player.
#[derive(Params)]
#[param(footprint)]
struct Leave {
    who: ActorRef,
}

impl DeclareFootprint for Leave {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Sets(variable(&self.who), false.into()))
    }
}

impl Action for Leave {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        set_member(&self.who, false, "rpg.leaves", cx)
    }
}

/// The actor is in the party.
#[derive(Params)]
#[param(footprint)]
struct InParty {
    who: ActorRef,
}

impl DeclareFootprint for InParty {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::OneOf(variable(&self.who), vec![true.into()]))
    }
}

impl Condition for InParty {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(cx.variables().get(variable(&self.who)) == Some(&Value::Bool(true)))
    }
}
