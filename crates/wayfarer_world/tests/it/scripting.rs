//! The rules as Rust and scripts call them.

use bevy::prelude::*;
use wayfarer_core::prelude::*;
use wayfarer_world::{Object, RuleError, extend, prelude::*};

use crate::support::*;

#[test]
fn a_lookup_that_misses_is_none() {
    let game = Game::new(MANOR);
    assert_eq!(rules::room(game.world(), " HALL"), Some(game.id("hall")));
    assert_eq!(
        [
            rules::room(game.world(), "attic"),
            rules::room(game.world(), "storage")
        ],
        [None; 2]
    );
}

#[test]
fn moves_report_changes_and_refuse_the_impossible() {
    let mut game = Game::new(MANOR);
    let [bag, box_, gem, wolf, player, storage] =
        ["bag", "box", "gem", "wolf", "player", "storage"].map(|id| game.id(id));
    let world = game.world_mut();
    assert!(rules::item_at(world, gem, storage));
    assert_eq!(rules::move_thing(world, gem, bag), Ok(true));
    assert_eq!(rules::move_thing(world, gem, bag), Ok(false));
    assert_eq!(rules::move_thing(world, bag, box_), Ok(true));
    assert_eq!(
        rules::move_thing(world, box_, bag),
        Err(RuleError::InsideItself("box".into()))
    );
    assert_eq!(
        rules::move_thing(world, box_, box_),
        Err(RuleError::InsideItself("box".into()))
    );
    assert_eq!(
        rules::move_thing(world, wolf, player)
            .unwrap_err()
            .to_string(),
        "`player` cannot hold `wolf`"
    );
    assert_eq!(
        rules::teleport(world, storage).unwrap_err().to_string(),
        "`storage` is not a room"
    );
    assert!(rules::move_thing(world, Entity::PLACEHOLDER, player).is_err());
    assert!(
        rules::set_worn(world, gem, true).is_err() && rules::set_open(world, gem, true).is_err()
    );
}

#[test]
fn a_teleport_describes_and_takes_no_turn() {
    let mut game = Game::new(MANOR);
    let yard = game.id("yard");
    rules::teleport(game.world_mut(), yard).unwrap();
    assert!(game.said().starts_with("A cobbled yard."));
    assert_eq!((game.turn(), game.score()), (0, 10));
}

#[test]
fn doors_darkness_and_descriptions_change() {
    let mut game = Game::new(MANOR);
    let [hall, yard, lamp] = ["hall", "yard", "lamp"].map(|id| game.id(id));
    let world = game.world_mut();
    let east = rules::door(world, hall, &"east".into()).unwrap();
    assert_eq!(rules::set_open(world, east, true), Ok(false));
    assert_eq!(rules::set_open(world, east, false), Ok(true));
    assert_eq!(rules::set_dark(world, yard, true), Ok(true));
    assert!(rules::is_dark(world, yard));
    rules::set_description(world, hall, "Ashes.").unwrap();
    rules::set_description(world, lamp, "A dented lamp.").unwrap();
    assert!(game.play("look").starts_with("Ashes.\n"));
    game.expect(&[
        ("x lamp", "A dented lamp."),
        ("east", "The way east is locked."),
    ]);
}

#[test]
fn stacks_grow_and_shrink() {
    let mut game = Game::new(MANOR);
    let [coin, player, yard, storage] = ["coin", "player", "yard", "storage"].map(|id| game.id(id));
    let world = game.world_mut();
    assert_eq!(rules::add_to_stack(world, coin, player, 3), Ok(true));
    assert_eq!(
        rules::add_to_stack(world, coin, player, -4),
        Err(RuleError::BadCount("coin".into(), -1))
    );
    assert!(rules::add_to_stack(world, coin, player, i64::MAX).is_err());
    assert_eq!(rules::add_to_stack(world, coin, player, -1), Ok(true));
    assert_eq!(
        [player, yard].map(|holder| rules::count_in(world, coin, holder)),
        [2, 5]
    );
    rules::move_thing(world, coin, storage).unwrap();
    assert_eq!(
        [player, yard].map(|holder| rules::count_in(world, coin, holder)),
        [0, 5]
    );
    rules::add_to_stack(world, coin, yard, -5).unwrap();
    assert!(rules::item_at(world, coin, storage));
}

#[test]
fn monsters_are_summoned_banished_and_killed() {
    let mut game = Game::new(MANOR);
    let [wolf, hall] = ["wolf", "hall"].map(|id| game.id(id));
    assert_eq!(rules::summon(game.world_mut(), wolf, hall), Ok(true));
    assert_eq!(game.said(), "You see a grey wolf here.");
    let world = game.world_mut();
    assert_eq!(rules::hostiles(world).collect::<Vec<_>>(), [wolf]);
    assert_eq!(
        [rules::banish(world, wolf), rules::banish(world, wolf)],
        [Ok(true), Ok(false)]
    );
    assert_eq!(
        [rules::kill(world, wolf), rules::summon(world, wolf, hall)],
        [Ok(true), Ok(false)]
    );
    assert!(!rules::monster_alive(world, wolf));
}

#[test]
fn the_first_outcome_stands() {
    let mut game = Game::new(MANOR);
    let world = game.world_mut();
    assert!(
        rules::win(world, "Hooray.") && !rules::lose(world, "Alas.") && !rules::pass_turn(world)
    );
    assert_eq!(
        (rules::outcome(world), rules::alive(world)),
        (Some(Outcome::Won), true)
    );
    assert_eq!(game.said(), "Hooray.\nYou have won, with a score of 5.");
}

#[test]
fn rooms_and_things_added_later_join_the_world_and_survive_a_reload() {
    let mut game = Game::new(MANOR);
    game.play("take lamp");
    let attic = WorldFile::default()
        .room("attic", RoomDef::new("Dust.").door("down", "hall"))
        .item("doll", ItemDef::new("A doll stares.").at("attic"));
    extend(game.world_mut(), attic.clone()).unwrap();
    assert_eq!(
        extend(game.world_mut(), attic).unwrap_err()[0].code,
        "repeated"
    );
    let attic = game.id("attic");
    rules::teleport(game.world_mut(), attic).unwrap();
    game.play("take doll");
    assert!(game.reload(MANOR).unwrap().is_empty());
    game.play("down");
    assert_eq!(game.room(), "hall");
    assert_eq!(game.inventory(), ["cloak", "doll", "lamp"]);
}

#[test]
fn a_game_adds_verbs_and_shadows_built_in_ones() {
    let mut game = Game::new(MANOR);
    let rub = Verb::new("rub", "rub/polish {thing}|rub/polish {thing} with {other}");
    game.add_verb(rub, |In(deed): In<Deed>, world: &mut World| {
        let name = world
            .get::<Thing>(deed.object.thing().unwrap())
            .unwrap()
            .name()
            .to_owned();
        world.narrate(NarrationKind::Story, format!("The {name} gleams."));
    });
    game.add_verb(
        Verb::new("ask", "help {thing}").free().any_words(),
        |In(deed): In<Deed>, world: &mut World| {
            assert_eq!(deed.object, Object::Words("magic".into()));
            world.narrate(NarrationKind::Story, "No magic.");
        },
    );
    game.add_verb(
        Verb::new("wait", "wait"),
        |_: In<Deed>, world: &mut World| _ = rules::add_score(world, 100),
    );
    game.expect(&[
        ("polish the lantern", "The old lamp gleams."),
        ("rub unicorn", "You see no \"unicorn\" here."),
        ("help magic", "No magic."),
        ("wait", ""),
    ]);
    assert_eq!((game.turn(), game.score()), (3, 105));
    assert!(game.play("help").contains("also understands rub"));
}

#[test]
fn despawning_a_thing_or_room_breaks_nothing() {
    let mut game = Game::new(MANOR);
    game.play("take lamp");
    let before = wayfarer_core::save::Snapshot::capture(game.world()).unwrap();
    for id in ["lamp", "cellar", "wolf", "box"] {
        let entity = game.id(id);
        game.world_mut().despawn(entity);
    }
    game.expect(&[("down", "You can't go down from here.")]);
    game.play("i. drop it. east. take all. ne. l. l. l");
    before.restore(game.world_mut());
    game.reload(MANOR).unwrap();
    game.play("take lamp. down");
    assert_eq!(game.room(), "cellar");
}
