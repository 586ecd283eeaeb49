//! Going, describing, locks, darkness, daylight and hints.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{prelude::*, testing::TestAppExt};
use wayfarer_world::{happenings::*, prelude::*};

use crate::support::*;

#[test]
fn the_start_room_is_described_and_scores_once() {
    let mut game = Game::new(MANOR);
    let things = "You see a brass key here.\nYou see an iron key here.\nA lamp burns here.";
    assert_eq!(
        game.opening,
        format!("A hall with faded tapestries.\n{things}")
    );
    assert_eq!((game.score(), game.turn()), (5, 0));
    game.play("east");
    assert_eq!(game.play("west"), format!("The hall.\n{things}"));
    assert_eq!(game.play("look"), game.opening);
    assert_eq!(game.score(), 10);
}

#[test]
fn a_room_without_a_short_description_uses_its_long_one() {
    let mut game = Game::new(&caves("", ""));
    game.play("north. south");
    game.expect(&[("north", "A cave.")]);
}

#[test]
fn things_come_before_monsters_in_order_of_arrival() {
    let mut game = Game::new(&caves("", r#""imp": (location: "camp")"#));
    game.play("drop stick. drop lamp. take axe. drop axe");
    let listed =
        ["a stick", "a lamp", "an axe", "an imp"].map(|it| format!("\nYou see {it} here."));
    assert_eq!(game.play("look"), format!("A camp.{}", listed.concat()));
}

#[test]
fn failed_commands_cost_a_turn_and_the_free_ones_do_not() {
    let mut game = Game::new(MANOR);
    let costly = [
        "go",
        "go sideways",
        "west",
        "back",
        "take",
        "take unicorn",
        "drop lamp",
        "open up",
        "lock",
        "attack unicorn",
        "listen",
        "look unicorn",
        "z",
        "back up",
        "take hook",
    ];
    for (turns, line) in (1..).zip(costly) {
        assert_ne!(game.play(line), "");
        assert_eq!(game.turn(), turns, "after {line:?}");
    }
    for line in [
        "",
        "dance",
        "yes",
        "score",
        "inventory",
        "help",
        "exits",
        "hint",
        "no",
    ] {
        assert_ne!(game.play(line), "");
    }
    assert_eq!(game.turn(), costly.len() as u64);
}

#[test]
fn refusals_travel_texts_and_custom_directions() {
    let mut game = Game::new(MANOR);
    game.expect(&[
        ("west", "The wall is solid."),
        ("south", "You can't go south from here."),
        ("north", "The way north is locked."),
        ("exits", "You can go north, east, down or xyzzy."),
        ("down", "It's pitch dark. You can't see a thing."),
    ]);
    game.play("up. take lamp");
    assert!(game.play("down").starts_with("The steps creak.\nBarrels."));
    game.play("up. xyzzy");
    assert_eq!(game.room(), "yard");
    game.play(Intent::Go("northeast".into()));
    assert_eq!(game.room(), "wood");
}

#[test]
fn back_cannot_remember_at_first_and_prefers_an_open_exit() {
    let mut game = Game::new(
        r#"(rooms: {"a": (doors: {"up": "b"}),
            "b": (doors: {"north": "a", "down": "a", "up": "c"}, locked: {"north": (key: 1)}), "c": ()})"#,
    );
    game.expect(&[("back", "You can't remember where you came from.")]);
    game.play("up. back");
    assert_eq!(game.room(), "a");
    game.expect(&[("up. up. back", "There's no way back from here.")]);
}

#[test]
fn locks_refuse_in_order_keep_their_keys_and_have_one_side() {
    let mut game = Game::new(MANOR);
    game.expect(&[
        ("open sideways", "You see no \"sideways\" here."),
        ("open south", "There's no such door here."),
        ("close north", "The north door is already closed."),
        ("open north", "You have no key."),
        (
            "take iron key. open north",
            "You take the iron key.\nNone of your keys fits.",
        ),
        ("take key", "You take the brass key."),
        ("unlock door with iron key", "The iron key doesn't fit."),
        (
            "unlock door with brass key",
            "You unlock the north door with the brass key.",
        ),
        ("open the north door", "The north door is already open."),
        ("lock door", "You lock the north door with the brass key."),
    ]);
    assert_eq!(game.inventory(), ["brass_key", "cloak", "iron_key"]);
    let study = game.id("study");
    assert!(rules::door_open(game.world(), study, &"south".into()));
}

#[test]
fn the_key_code_zero_works() {
    let hut = RoomDef::new("").door("in", "hut").lock("in", 0);
    let key = ItemDef::default().with(|it| it.key = Some(0)).at("player");
    let mut game = Game::start(
        app(),
        WorldFile::default().room("hut", hut).item("key", key),
    );
    game.play("open in");
    assert!(rules::door_open(game.world(), game.id("hut"), &"in".into()));
}

#[test]
fn hidden_doors_exist_once_revealed_and_replace_others() {
    let mut game = Game::new(
        r#"(rooms: {"a": (doors: {"north": "a"}, hidden_doors: {"north": "b", "up": "b"}), "b": ()})"#,
    );
    game.expect(&[
        ("up", "You can't go up from here."),
        ("open up", "There's no such door here."),
    ]);
    let a = game.id("a");
    assert_eq!(rules::reveal_doors(game.world_mut(), a), Ok(true));
    assert_eq!(rules::reveal_doors(game.world_mut(), a), Ok(false));
    game.expect(&[("exits", "You can go north or up.")]);
    game.play("north");
    assert_eq!(game.room(), "b");
}

#[test]
fn darkness_blocks_taking_and_score_until_light_comes() {
    let mut game = Game::new(MANOR);
    game.play("take brass key. down");
    game.expect(&[
        ("take oil", "It's too dark to make anything out."),
        ("drop key", "You drop the brass key."),
    ]);
    let (lamp, cellar) = (game.id("lamp"), game.id("cellar"));
    assert_eq!(
        (game.score(), rules::visited(game.world(), cellar)),
        (5, false)
    );
    rules::move_thing(game.world_mut(), lamp, cellar).unwrap();
    assert!(game.settle().contains("Barrels."));
    game.expect(&[("take oil", "You take the lamp oil.")]);
    assert_eq!(
        (game.score(), rules::visited(game.world(), cellar)),
        (10, true)
    );
}

#[test]
fn darkness_follows_the_light_at_once() {
    let mut game = Game::new(MANOR);
    game.play("take lamp. east. take box. open box. west. down. put lamp in box");
    assert!(!rules::in_darkness(game.world()));
    game.play("close box");
    assert!(rules::in_darkness(game.world()));
}

#[test]
fn the_now_flag_alone_makes_a_room_dark() {
    let game = Game::new(r#"(rooms: {"a": (dark: {"now": true, "always": false})})"#);
    assert!(rules::in_darkness(game.world()));
}

#[test]
fn light_is_a_property_that_three_ids_have_by_default() {
    for (item, shines) in [
        (r#""lamp": ("#, true),
        (r#""torch": ("#, true),
        (r#""candles": ("#, true),
        (r#""orb": ("#, false),
        (r#""orb": (light: true,"#, true),
        (r#""lamp": (light: false,"#, false),
    ] {
        let game = Game::new(&format!(
            r#"(rooms: {{"a": (dark: true)}}, items: {{{item} location: "player")}})"#
        ));
        assert_eq!(!rules::in_darkness(game.world()), shines, "{item}");
    }
}

fn nights(settings: &str, turns: usize) -> String {
    let mut game = Game::new(&caves(settings, ""));
    let mut next = || {
        rules::pass_turn(game.world_mut());
        if rules::daytime(game.world()) == Daytime::Day {
            'd'
        } else {
            'n'
        }
    };
    (0..turns).map(|_| next()).collect()
}

#[test]
fn night_falls_after_nighttime_and_may_end() {
    assert_eq!(nights("", 202), "d".repeat(200) + "nn");
    assert_eq!(nights("nighttime: None,", 202), "d".repeat(202));
    assert_eq!(nights("nighttime: 2,", 8), "ddnnnnnn");
    assert_eq!(nights("nighttime: 3, night_length: 2,", 11), "dddnndddnnd");
    assert_eq!(nights("nighttime: 0,", 2), "nn");
}

#[test]
fn night_spares_lit_rooms_and_dawn_leaves_dark_ones_dark() {
    let mut game = Game::new(MANOR);
    let darkness = |game: &Game| {
        ["wood", "yard", "cellar"].map(|it| rules::is_dark(game.world(), game.id(it)))
    };
    assert!(
        game.play("z.".repeat(31).as_str())
            .ends_with("Night falls.")
    );
    assert_eq!(darkness(&game), [true, false, true]);
    assert!(
        game.play("z.".repeat(10).as_str())
            .ends_with("Dawn breaks.")
    );
    assert_eq!(darkness(&game), [false, false, true]);
}

#[test]
fn a_hint_waits_for_yes_or_no_and_is_charged_once() {
    let mut game = Game::new(&MANOR.replace("hint: ", "hint_cost: 7, hint: "));
    let offer = "A hint will take 7 off your score. Do you want it (yes or no)?";
    game.expect(&[
        ("hint", offer),
        ("east", "Please answer yes or no."),
        ("n", "Very well."),
        ("hint", offer),
        ("YES", "Try the brass key."),
        ("hint", "Try the brass key."),
    ]);
    assert_eq!(
        (game.score(), game.turn(), game.room()),
        (-2, 0, "hall".into())
    );
}

#[test]
fn restrictions_veto_before_entry_and_remark_after() {
    let mut game = Game::new(MANOR);
    rules::before_entry(
        game.world_mut(),
        "cellar",
        |_: In<Entity>, world: &mut World| {
            let lamp = rules::thing(world, "lamp")?;
            (!rules::has_item(world, lamp)).then(|| "Not without a light.".to_owned())
        },
    );
    rules::after_entry(
        game.world_mut(),
        "cellar",
        |_: In<Entity>, mut runs: Local<u32>| {
            *runs += 1;
            (*runs != 2).then(|| "Drip.".to_owned())
        },
    );
    let cellar = "Barrels.\nYou see a lamp oil here.";
    game.expect(&[
        ("down", "Not without a light."),
        ("take lamp", "You take the old lamp."),
        ("down", &format!("The steps creak.\nDrip.\n{cellar}")),
        ("look", cellar),
        ("look", &format!("Drip.\n{cellar}")),
    ]);
}

#[test]
fn restrictions_that_send_the_player_to_each_other_come_to_rest() {
    let mut game = Game::new(&caves("", ""));
    for (from, to) in [("cave_1", "cave_2"), ("cave_2", "cave_1")] {
        rules::after_entry(
            game.world_mut(),
            from,
            move |_: In<Entity>, world: &mut World| {
                rules::teleport(world, rules::room(world, to)?)
                    .ok()
                    .and(None)
            },
        );
    }
    game.play("north");
    assert_eq!((game.room(), game.turn()), ("cave_1".into(), 1));
}

#[test]
fn a_timer_passes_turns_at_any_frame_rate_and_waits_under_a_lock() {
    for frame in [10, 250, 2000] {
        let mut game = Game::new(MANOR);
        game.set_frame_time(Duration::from_millis(frame));
        game.insert_resource(TurnTimer(Duration::from_millis(400)));
        (0..2000 / frame).for_each(|_| game.update());
        assert_eq!(game.turn(), 5);
        game.world_mut()
            .resource_mut::<ControlLock>()
            .set("test", true);
        (0..2000 / frame).for_each(|_| game.update());
        assert_eq!(game.turn(), 5);
    }
}

#[test]
fn happenings_are_observed_in_order_and_sent_as_messages() {
    #[derive(Resource, Default)]
    struct Log(Vec<&'static str>);
    fn log<E: Event>(game: &mut Game, name: &'static str) {
        game.add_observer(move |_: On<E>, mut log: ResMut<Log>| log.0.push(name));
    }

    let mut game = Game::new(&caves(
        "nighttime: 0,",
        r#""bat": (spawns_in: ["cave"], spawn_prob: 1)"#,
    ));
    game.init_resource::<Log>();
    log::<Entered>(&mut game, "entered");
    log::<MonsterSpawned>(&mut game, "spawned");
    log::<Discovered>(&mut game, "discovered");
    log::<FightRound>(&mut game, "fight");
    log::<DaytimeChanged>(&mut game, "daylight");
    log::<TurnPassed>(&mut game, "turn");
    game.play("north");
    let order = [
        "entered",
        "spawned",
        "discovered",
        "fight",
        "daylight",
        "turn",
    ];
    assert_eq!(game.world().resource::<Log>().0, order);
    let entered = game.drain::<Entered>().pop().unwrap();
    assert_eq!(
        (entered.room, entered.from),
        (game.id("cave_1"), Some(game.id("camp")))
    );
    assert_eq!(
        game.world().resource::<CurrentRoom>().id().unwrap(),
        "cave_1"
    );
}
