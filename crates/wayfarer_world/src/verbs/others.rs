//! Going, attacking, talking, and the verbs about the game itself.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Effect, Footprint, Subject},
};

use super::{Deed, Object, Ruling, Verb, Verbs, is_carried};
use crate::{
    Character, Item, Monster, MonsterState, Room, Weapon,
    define::Definitions,
    happenings::{Attacked, HintBought, TalkedTo, announce},
    parser::{Conversation, Question, Vocabulary},
    progress::{Progress, change_room, id_of, room_changes},
    rules::{self, has},
    wording::{Refusal, list, notify, say, say_about, tell},
};

fn going() -> Footprint {
    // To run from a fight is fatal, and on a map only a monster next to the player fights.
    (Footprint::new().does(Effect::Goes).does(Effect::Loses))
        .reads(Aspect::Doors.of(Subject::Here))
        .reads(Aspect::Position)
}

pub(super) fn declare_go(verb: Verb) -> Verb {
    verb.footprint(going()).only_if(|world, noun, _| {
        let (Object::Direction(way), Some(room)) = (noun, rules::player_room(world)) else {
            return false;
        };
        rules::exit(world, room, way).is_some_and(|(door, _)| {
            rules::is_open(world, door) || rules::hostiles(world).next().is_some()
        })
    })
}

pub(super) fn go(world: &mut World, deed: &Deed) -> Ruling {
    match &deed.object {
        Object::Direction(direction) => rules::try_go(world, direction).map(drop),
        _ => Err(Refusal::new(world, "world.go.nowhere", &[])),
    }
}

pub(super) fn declare_back(verb: Verb) -> Verb {
    (verb.footprint(going().reads(Aspect::PreviousRoom)))
        .only_if(|world, _, _| rules::way_back(world).is_some())
}

pub(super) fn back(world: &mut World, _: &Deed) -> Ruling {
    match (
        rules::way_back(world),
        &world.resource::<Progress>().previous_room,
    ) {
        (Some(direction), _) => rules::try_go(world, &direction).map(drop),
        (None, Some(_)) => Err(Refusal::new(world, "world.back.no_way", &[])),
        (None, None) => Err(Refusal::new(world, "world.back.forgotten", &[])),
    }
}

pub(super) fn declare_attack(verb: Verb) -> Verb {
    // The best weapon may be anywhere on the player, outside a closed container.
    let reads = [Aspect::Place, Aspect::Open, Aspect::Chance];
    let footprint = Footprint::new()
        .with_each(reads, Footprint::reads)
        .writes(Aspect::Monster.of(Subject::Thing));
    let verb = verb
        .footprint(footprint)
        .consulting(|world, target, thing| {
            has::<Monster>(world, target) && weapon_bonus(world, thing).is_some()
        });
    verb.only_if(|world, noun, weapon| {
        (noun.thing()).is_some_and(|it| rules::monster_alive(world, it))
            && weapon.thing().is_none_or(|it| is_carried(world, it))
    })
}

pub(super) fn attack(world: &mut World, deed: &Deed) -> Ruling {
    let monster = deed.object.require(world)?;
    let refuse = |key| Err(Refusal::about(world, key, monster));
    let Some((def, state)) = world.get::<Monster>(monster).zip(world.get(monster)) else {
        return refuse("world.attack.thing");
    };
    match state {
        MonsterState::Dead => return refuse("world.attack.corpse"),
        MonsterState::Inactive => {
            let ignored = Refusal::about(world, "world.attack.ignored", monster);
            let own_words = rules::filled_text(world, monster, &def.ignore_text);
            return Err(ignored.or_rather(Some(&own_words)));
        }
        _ if def.status.single_encounter => return refuse("world.attack.elusive"),
        MonsterState::Active { .. } => {}
    }
    let weapon = match deed.other {
        Object::Nothing => best_weapon(world),
        _ => Some(deed.other.require_carried(world)?),
    };
    announce(world, Attacked { monster, weapon });
    Ok(())
}

fn weapon_bonus(world: &World, thing: Entity) -> Option<f64> {
    let bonus = world.get::<Item>(thing)?.bonus;
    (bonus > 0.0 || (bonus == 0.0 && has::<Weapon>(world, thing))).then_some(bonus)
}

fn best_weapon(world: &World) -> Option<Entity> {
    let weapons = rules::within(world, rules::player(world))
        .filter_map(|thing| Some((thing, weapon_bonus(world, thing)?)));
    weapons
        .min_by(|a, b| b.1.total_cmp(&a.1))
        .map(|(weapon, _)| weapon)
}

pub(super) fn declare_talk(verb: Verb) -> Verb {
    verb.footprint(Footprint::new().does(Effect::Talks))
}

pub(super) fn talk(world: &mut World, deed: &Deed) -> Ruling {
    let character = deed.object.require(world)?;
    match world
        .get::<Character>(character)
        .map(|def| rules::filled_text(world, character, &def.talk))
    {
        None => return Err(Refusal::about(world, "world.talk.cannot", character)),
        Some(reply) if reply.is_empty() => say_about(world, "world.talk.silent", character),
        Some(reply) => tell(world, reply),
    }
    announce(world, TalkedTo { character });
    Ok(())
}

pub(super) fn wait(world: &mut World, _: &Deed) -> Ruling {
    say(world, "world.wait", &[]);
    Ok(())
}

pub(super) fn score(world: &mut World, _: &Deed) -> Ruling {
    let (score, turn) = (rules::score(world), world.resource::<Progress>().turn);
    match world.contains_resource::<crate::internal::HidesScore>() {
        true => notify(world, "world.score.hidden", &[]),
        false => notify(world, "world.score", &[("score", &score), ("turn", &turn)]),
    }
    Ok(())
}

/// The answer to its question is what changes the score.
pub(super) fn declare_hint(verb: Verb) -> Verb {
    let footprint = Footprint::new().reads(Aspect::Room).writes(Aspect::Score);
    verb.footprint(footprint).only_if(|world, _, _| {
        let room = rules::player_room(world).and_then(|room| world.get::<Room>(room));
        room.is_some_and(|room| !room.hint.is_empty())
    })
}

pub(super) fn hint(world: &mut World, _: &Deed) -> Ruling {
    let here =
        rules::player_room(world).and_then(|room| Some((room, world.get::<Room>(room)?.clone())));
    let Some((room, def)) = here.filter(|(_, def)| !def.hint.is_empty()) else {
        return Err(Refusal::new(world, "world.hint.none", &[]));
    };
    if room_changes(world, room).is_some_and(|changes| changes.hint_bought) {
        tell(world, rules::filled_text(world, room, &def.hint));
    } else {
        notify(world, "world.hint.offer", &[("cost", &def.hint_cost)]);
        world.resource_mut::<Conversation>().question =
            id_of(world, room).cloned().map(Question::Hint);
    }
    Ok(())
}

pub(crate) fn answer_hint(world: &mut World, room: &Id, wanted: bool) {
    let room = rules::room(world, room).filter(|_| wanted);
    let Some((room, def)) = room.and_then(|room| Some((room, world.get::<Room>(room)?.clone())))
    else {
        return notify(world, "world.hint.declined", &[]);
    };
    tell(world, rules::filled_text(world, room, &def.hint));
    change_room(world, room, |changes| changes.hint_bought = true);
    rules::add_score(world, -i64::from(def.hint_cost));
    announce(world, HintBought { room });
}

pub(super) fn help(world: &mut World, _: &Deed) -> Ruling {
    notify(world, "help.commands", &[]);
    if world.resource::<Definitions>().has_switches {
        notify(world, "help.switches", &[]);
    }
    let own = world
        .resource::<Verbs>()
        .0
        .iter()
        .rev()
        .filter(|entry| !entry.is_built_in);
    let words = own.filter_map(|entry| world.resource::<Vocabulary>().word_for(&entry.verb.id));
    if let Some(verbs) = list(world, "list.and", words.map(Id::to_string)) {
        notify(world, "help.game_verbs", &[("verbs", &verbs)]);
    }
    notify(world, "help.session", &[]);
    Ok(())
}
