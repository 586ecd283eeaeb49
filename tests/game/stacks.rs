//! Scripts, shops and the parser neither make nor lose any of a stack.

use bevy_wayfarer::{prelude::*, tools::Playthrough};

use crate::{
    folder::{GameFolder, PlayExt},
    solving::{solve_with, solver, typed},
};

const WORLD: &str = r#"(
    rooms: {"vault": (description: "A vault.")},
    items: {
        "coin": (count: 100),
        "few": (stack: "coin", count: 5, location: "vault"),
        "purse": (stack: "coin", count: 10),
        "bag": (container: true, closed: false, location: "player"),
        "tray": (supporter: true, takable: false, location: "vault"),
    },
)"#;

const EVENTS: &str = r#"
    (name: "reward", trigger: Command(["reward"]), actions: ["move_item coin,player"]),
    (name: "give", trigger: Command(["give"]), actions: ["move_item purse,player"]),
    (name: "one", trigger: Command(["one"]), conditions: ["item_at coin,storage"], actions: ["add_to_stack coin,1"]),
    (name: "ask", trigger: Command(["ask"]), conditions: ["item_at purse,storage"], actions: ["say Not yet."]),
    (name: "tip", trigger: Command(["tip"]), actions: ["add_to_stack coin,1"]),
    (name: "spend", trigger: Command(["spend"]), actions: ["add_to_stack coin,-100"]),
    (name: "pay", trigger: Command(["pay"]), actions: ["move_item coin,storage"]),
    (name: "offer", trigger: Command(["offer"]), actions: ["move_item coin,tray"]),
    (name: "shop", trigger: Command(["shop"]), actions: ["set_money player,9", "open_shop coin:1"]),
"#;

fn coins_in(play: &mut Playthrough, holder: &str) -> u64 {
    let world = play.app().world();
    let [coin, holder] = ["coin", holder].map(|id| world.resource::<Directory>().thing(id));
    rules::count_in(world, coin.unwrap(), holder.unwrap())
}

#[test]
fn the_storage_keeps_count() {
    let folder = GameFolder::new(WORLD, EVENTS);
    for (lines, carried) in [
        ("reward, reward", 100),
        ("take 2 coins, reward", 102),
        ("tip, save, restart, load, reward", 101),
        ("reward, spend, reward", 0),
        ("take coins, put 2 coins in bag, pay", 0),
        ("take coins, put 2 coins in bag, pay, reward", 105),
        ("reward, undo, tip, pay, reward", 101),
        ("shop, 1, 1, 2", 2),
        ("shop, 1, 2, one", 2),
        ("reward, spend, one", 0),
        ("tip, give, give, save, restart, load, give", 11),
        ("tip, shop, 1, 2, reward", 101),
    ] {
        let mut play = folder.play();
        play.lines(&lines.split(", ").collect::<Vec<_>>());
        assert_eq!(coins_in(&mut play, "player"), carried, "{lines}");
    }
    let mut play = folder.play();
    play.lines(&["take coins", "put 2 coins in bag", "offer"]);
    assert_eq!(coins_in(&mut play, "tray"), 5);
}

#[test]
fn a_number_picks_a_pile_that_is_large_enough_and_loose() {
    let mut play = GameFolder::new(WORLD, EVENTS).play();
    play.lines(&[
        "take coins",
        "put 1 coin on tray",
        "drop coins",
        "take 3 coins",
    ]);
    assert_eq!(coins_in(&mut play, "player"), 3);
    play.lines(&["put 2 coins in bag", "drop 1 coin"]);
    assert_eq!(coins_in(&mut play, "bag"), 2);
    play.lines(&["take 1 coin", "drop 2 coins"]);
    assert_eq!(coins_in(&mut play, "player"), 1);
}

#[test]
#[ignore = "needs an optimised build"]
fn the_solver_tells_piles_apart() {
    let pay = r#"(name: "pay", trigger: Command(["pay"]), conditions: ["has_item coin"], actions: ["move_item coin,storage", "set_variable paid"])"#;
    let alarm = r#"(name: "alarm", conditions: ["not item_at coin,a"], actions: ["lose"])"#;
    for (piles, other, needs, solution) in [
        (
            r#""coin": (count: 5), "hoard": (stack: "coin", count: 50, location: "a")"#,
            "",
            r#""has_item hoard""#,
            "take coin; pray",
        ),
        (
            r#""coin": (count: 2, location: "player")"#,
            pay,
            r#""has_item coin", "variable_set paid""#,
            "drop 1 coin; pay; take coin; pray",
        ),
        (
            r#""coin": (count: 1, location: "a"), "tip": (stack: "coin", location: "tray"), "tray": (supporter: true, takable: false, location: "a")"#,
            alarm,
            r#""has_item coin""#,
            "take tip; pray",
        ),
    ] {
        let world = format!(r#"(nighttime: None, rooms: {{"a": ()}}, items: {{{piles}}})"#);
        let pray = format!(
            r#"(name: "pray", trigger: Command(["pray"]), conditions: [{needs}], actions: ["win"]), {other}"#
        );
        let folder = GameFolder::new(&world, &pray);
        let report = solve_with(solver(), |app| folder.set_up(app));
        assert_eq!(typed(&report.solution).as_deref(), Some(solution));
    }
}

#[test]
fn a_pile_that_has_joined_another_is_not_in_storage() {
    let mut play = GameFolder::new(WORLD, EVENTS).play();
    assert_eq!(play.lines(&["tip", "ask"]).text, "Not yet.");
    assert_ne!(play.lines(&["give", "ask"]).text, "Not yet.");
}
