//! The words that skills, items and statuses are made of.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, footprint::Footprint};
use wayfarer_events::{
    params::{Operand, Resolver},
    prelude::*,
};

use crate::{
    fighter::{Fighter, MAX_HP, MAX_MP, number},
    params::{Fighters, StatusRef, amount},
    rules::Rules,
    wording::{Values, tell, text},
};

pub(crate) fn plugin(app: &mut App) {
    app.add_action::<Hurt>("hurt")
        .add_action::<Heal>("heal")
        .add_action::<AddMp>("add_mp")
        .add_action::<Revive>("revive")
        .add_action::<Restore>("restore")
        .add_action::<Inflict>("inflict")
        .add_action::<Cure>("cure");
}

/// Makes actions of words that have a parameter `who`, and a method `apply` for each that it names.
macro_rules! on_each_fighter {
    ($($word:ty),*) => {$(
        impl DeclareFootprint for $word {
            fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
                self.who.footprint(resolver)
            }
        }

        impl Action for $word {
            type State = ();

            fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
                let rules = Rules::of(cx.world());
                let fighters = self.who.get(cx.world(), &rules)?;
                (fighters.into_iter()).try_for_each(|who| self.apply(cx.world_mut(), &rules, who))
            }
        }
    )*};
}

on_each_fighter!(Hurt, Heal, AddMp, Revive, Restore, Inflict, Cure);

/// Tells the player a message that has the slot `{who}`.
pub(crate) fn tell_of(world: &mut World, who: &Fighter, key: &str, values: Values<'_>) -> Result {
    tell(world, |world| {
        let name = who.shown_name(world)?;
        Ok(text(world, key, &[&[("who", &name as _)], values].concat()))
    })
}

/// Tells the player a message that has the slots `{who}` and `{status}`.
pub(crate) fn tell_of_status(
    world: &mut World,
    rules: &Rules,
    who: &Fighter,
    key: &str,
    status: usize,
) -> Result {
    tell(world, |world| {
        let status = rules
            .statuses
            .values()
            .nth(status)
            .ok_or("there is no such status")?;
        let name = match status.name.written {
            Some(written) => written.get(world)?,
            None => status.name.id.replace('_', " "),
        };
        Ok(text(
            world,
            key,
            &[("who", &who.shown_name(world)?), ("status", &name)],
        ))
    })
}

/// Takes HP away. At 0 the fighter falls, and loses its statuses.
#[derive(Params)]
#[param(footprint)]
struct Hurt {
    who: Fighters,
    /// It is rounded. Less than 1 does no harm.
    amount: Operand,
}

impl Hurt {
    fn apply(&self, world: &mut World, rules: &Rules, who: &Fighter) -> Result {
        let amount = amount(&self.amount, world)?;
        if !who.is_standing(world) {
            return Ok(());
        }
        if amount <= 0 {
            return tell_of(world, who, "rpg.unhurt", &[]);
        }
        who.change(world, MAX_HP, -amount);
        tell_of(world, who, "rpg.hurt", &[("amount", &amount)])?;
        if who.is_standing(world) {
            return Ok(());
        }
        who.clear_statuses(world, rules, |_| true);
        tell_of(world, who, "rpg.falls", &[])
    }
}

/// Gives HP back to one who has not fallen.
#[derive(Params)]
#[param(footprint)]
struct Heal {
    who: Fighters,
    amount: Operand,
}

impl Heal {
    fn apply(&self, world: &mut World, _: &Rules, who: &Fighter) -> Result {
        let amount = amount(&self.amount, world)?.max(0);
        if !who.is_standing(world) {
            return Ok(());
        }
        let healed = who.change(world, MAX_HP, amount);
        tell_of(world, who, "rpg.healed", &[("amount", &healed)])
    }
}

/// Gives MP back, or with a negative amount drains them.
#[derive(Params)]
#[param(footprint)]
struct AddMp {
    who: Fighters,
    amount: Operand,
}

impl AddMp {
    fn apply(&self, world: &mut World, _: &Rules, who: &Fighter) -> Result {
        let amount = amount(&self.amount, world)?;
        let key = if amount < 0 {
            "rpg.mp_lost"
        } else {
            "rpg.mp_restored"
        };
        let change = who.change(world, MAX_MP, amount).unsigned_abs();
        tell_of(world, who, key, &[("amount", &change)])
    }
}

/// Gets one who has fallen up again.
#[derive(Params)]
#[param(footprint)]
struct Revive {
    who: Fighters,
    #[param(default = 1)]
    hp: Operand,
}

impl Revive {
    fn apply(&self, world: &mut World, _: &Rules, who: &Fighter) -> Result {
        let hp = amount(&self.hp, world)?.max(1);
        if who.is_standing(world) {
            return Ok(());
        }
        who.change(world, MAX_HP, hp.saturating_sub(who.hp(world)));
        tell_of(world, who, "rpg.revived", &[])
    }
}

/// Gives back all HP and MP and ends every status, even for the fallen, without a word.
#[derive(Params)]
#[param(footprint)]
struct Restore {
    #[param(default = "party")]
    who: Fighters,
}

impl Restore {
    fn apply(&self, world: &mut World, rules: &Rules, who: &Fighter) -> Result {
        who.restore(world, rules);
        Ok(())
    }
}

/// Gives a status to one who has not fallen, or renews it.
#[derive(Params)]
#[param(check, footprint)]
struct Inflict {
    who: Fighters,
    status: StatusRef,
    /// By default, the status's own.
    turns: Option<Operand>,
}

impl CheckParams for Inflict {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        let rules = Rules::of(resolver.world());
        let lasts = rules
            .statuses
            .get(&self.status)
            .is_some_and(|it| it.turns.is_none());
        match lasts && self.turns.is_some() {
            true => Err(resolver.line_error(format!(
                "`{}` lasts until it is cured; give the status `turns` of its own",
                *self.status
            ))),
            false => Ok(()),
        }
    }
}

impl Inflict {
    fn apply(&self, world: &mut World, rules: &Rules, who: &Fighter) -> Result {
        let usual = rules
            .statuses
            .require(&self.status)?
            .turns
            .map_or(1, i64::from);
        let turns = self
            .turns
            .as_ref()
            .map_or(Ok(usual), |it| amount(it, world))?;
        let Some(status) = rules
            .statuses
            .position(&self.status)
            .filter(|_| who.is_standing(world) && turns > 0)
        else {
            return Ok(());
        };
        let left = number(world, &who.variables.statuses[status]);
        who.set_status(world, rules, status, turns.max(left));
        tell_of_status(world, rules, who, "rpg.inflicted", status)
    }
}

/// Ends a status.
#[derive(Params)]
#[param(footprint)]
struct Cure {
    who: Fighters,
    /// Without it, all of them.
    status: Option<StatusRef>,
}

impl Cure {
    fn apply(&self, world: &mut World, rules: &Rules, who: &Fighter) -> Result {
        for (status, id) in rules.statuses.ids().enumerate() {
            if self.status.as_ref().is_none_or(|it| **it == *id) && who.has_status(world, status) {
                who.set_status(world, rules, status, 0);
                tell_of_status(world, rules, who, "rpg.cured", status)?;
            }
        }
        Ok(())
    }
}
