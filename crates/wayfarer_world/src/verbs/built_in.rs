use bevy::prelude::*;
use wayfarer_core::footprint::{Effect, Footprint};

use super::{
    BACK, Deed, GO, HINT, Ruling, TALK, Verb,
    deed::is_carried,
    handling, opening, others, senses,
    switching::{declare_switch, switch},
};
use crate::{
    Character, Closed, Item, Weapon,
    rules::{self, has},
};

fn item_is(world: &World, thing: Entity, test: fn(&Item) -> bool) -> bool {
    world.get::<Item>(thing).is_some_and(test)
}

fn is_in_hand(world: &World, thing: Entity) -> bool {
    rules::location(world, thing) == Some(rules::player(world)) && !rules::is_worn(world, thing)
}

/// What `take all` tries: not what the player has, nor what would come along inside something else.
fn lies_about(world: &World, thing: Entity) -> bool {
    let comes_along = |holder| holder == rules::player(world) || rules::is_takable(world, holder);
    (has::<Item>(world, thing) || rules::is_takable(world, thing))
        && !rules::holders(world, thing).any(comes_along)
}

fn carried_key(world: &World, thing: Entity) -> bool {
    is_carried(world, thing) && item_is(world, thing, |item| item.key.is_some())
}

/// In order of precedence.
pub(super) fn verbs() -> Vec<(Verb, fn(&mut World, &Deed) -> Ruling)> {
    let go = Verb {
        takes_ways: true,
        prefers: |_, _| false,
        ..Verb::new(GO, "go/walk {thing}|go/walk to/through {thing}")
    };
    let examine = Verb {
        takes_ways: true,
        ..Verb::new(
            "examine",
            "examine/x/inspect {thing}|look/l at/in/inside/into/on {thing}|look/l {thing}",
        )
    };
    let read = Verb::new("read", "read {thing}")
        .preferring(|world, thing| item_is(world, thing, |item| !item.text.is_empty()));
    let take = Verb {
        prefers: |world, thing| rules::location(world, thing) != Some(rules::player(world)),
        in_all: lies_about,
        other_is_source: true,
        ..Verb::new(
            "take",
            "take/get/grab {thing}|pick up {thing}|pick {thing} up|\
             take/get/remove {thing} from/off {other}|take/get {thing} out of {other}",
        )
    };
    let drop = Verb {
        prefers: is_carried,
        in_all: is_in_hand,
        ..Verb::new("drop", "drop {thing}|put down {thing}|put {thing} down")
    };
    let put = Verb {
        prefers: is_carried,
        prefers_other: |world, thing| item_is(world, thing, |item| item.holds_things()),
        in_all: is_in_hand,
        ..Verb::new(
            "put",
            "put/place/insert/drop {thing} in/into/inside/on/onto {other}|\
             hang {thing} on/onto/from/in {other}|hang up {thing} on {other}|hang {thing} up on {other}",
        )
    };
    let wear = Verb::new("wear", "wear/don {thing}|put on {thing}|put {thing} on").preferring(
        |world, thing| is_in_hand(world, thing) && item_is(world, thing, |item| item.can_be_worn()),
    );
    let remove = Verb::new(
        "remove",
        "remove/doff {thing}|take off {thing}|take {thing} off",
    )
    .preferring(rules::is_worn);
    let open = Verb {
        takes_ways: true,
        prefers: has::<Closed>,
        prefers_other: carried_key,
        ..Verb::new(
            "open",
            "open/unlock {thing}|open/unlock {thing} with {other}",
        )
    };
    let close = Verb {
        takes_ways: true,
        prefers: rules::is_open,
        prefers_other: carried_key,
        ..Verb::new(
            "close",
            "close/shut/lock {thing}|close/shut/lock {thing} with {other}",
        )
    };
    let attack = Verb {
        prefers: rules::monster_alive,
        prefers_other: |world, thing| has::<Weapon>(world, thing) && is_carried(world, thing),
        ..Verb::new(
            "attack",
            "attack/kill/hit/fight {thing}|attack/kill/hit/fight {thing} with {other}",
        )
    };
    let talk = Verb::new(TALK, "talk/speak to/with {thing}|talk/speak {thing}")
        .preferring(has::<Character>);
    let switch_on = Verb::new(
        "switch_on",
        "switch/turn on {thing}|switch/turn {thing} on|light {thing}",
    );
    let switch_off = Verb::new(
        "switch_off",
        "switch/turn off {thing}|switch/turn {thing} off|extinguish/douse {thing}|\
         put/blow out {thing}|put/blow {thing} out",
    );
    let back = Verb::new(BACK, "back|go back");
    let look = Verb::new("look", "look/l|look/l around");
    let hint = Verb::new(HINT, "hint/hints").free();
    let wait = Verb::new("wait", "wait/z");
    let tells = |id, patterns| Verb::new(id, patterns).footprint(Footprint::new());
    vec![
        (others::declare_go(go), others::go),
        (others::declare_back(back), others::back),
        (
            look.footprint(Footprint::new().does(Effect::Looks)),
            senses::look,
        ),
        (senses::declare_examine(examine), senses::examine),
        (senses::declare_examine(read), senses::read),
        (tells("listen", "listen"), senses::listen),
        (handling::declare_take(take.many()), handling::take),
        (handling::declare_drop(drop.many()), handling::drop),
        (handling::declare_put(put.many()), handling::put),
        (handling::declare_wear(wear.many()), handling::wear),
        (handling::declare_remove(remove.many()), handling::remove),
        (opening::declare_open(open), opening::open),
        (opening::declare_close(close), opening::close),
        (declare_switch::<true>(switch_on), switch::<true>),
        (declare_switch::<false>(switch_off), switch::<false>),
        (others::declare_attack(attack), others::attack),
        (others::declare_talk(talk), others::talk),
        (
            wait.footprint(Footprint::new().does(Effect::PassesTurn)),
            others::wait,
        ),
        (
            tells("inventory", "inventory/inv/i").free(),
            senses::inventory,
        ),
        (tells("exits", "exits").free(), senses::exits),
        (tells("score", "score").free(), others::score),
        (others::declare_hint(hint), others::hint),
        (tells("help", "help").free(), others::help),
    ]
}
