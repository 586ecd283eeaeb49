//! Containers, supporters, clothes, scenery, characters and stacks.

use wayfarer_world::prelude::*;

use crate::support::*;

#[test]
fn containers_hide_show_and_refuse() {
    let mut game = Game::new(MANOR);
    game.play("east. take bag");
    game.expect(&[
        ("take ring", "You see no \"ring\" here."),
        ("take ring from box", "The box is closed."),
        ("put bag in box", "The box is closed."),
        ("open box", "You open the box.\nIn the box you see a ring."),
        ("take ring from bag", "You don't find the ring there."),
        ("take all from box", "You take the ring."),
        ("x box", "The box is empty."),
        ("put ring in bag", "You put the ring in the bag."),
        ("put ring in bag", "You'll find the ring there already."),
        ("put bag into box", "You put the bag in the box."),
        ("take box", "You take the box."),
        ("put box in bag", "You can't put the box inside itself."),
        ("put bag on mara", "You can't put anything in or on Mara."),
        ("close bag", "You can't close the bag."),
        ("i", "You're carrying a box.\nYou're wearing a velvet cloak.\nIn the box you see a bag.\nIn the bag you see a ring."),
    ]);
    game.play("close box");
    assert!(rules::has_item(game.world(), game.id("ring")));
    assert_eq!(game.inventory(), ["box", "cloak"]);
}

#[test]
fn a_locked_container_needs_its_key() {
    let mut game = Game::new(MANOR);
    game.play("take brass key. open north. north");
    game.expect(&[("open chest", "None of your keys fits.")]);
    game.play("south. take key. north");
    game.expect(&[(
        "unlock chest",
        "You unlock the chest with the iron key.\nIn the chest you see 20 coins.",
    )]);
}

#[test]
fn a_cloak_can_be_hung_on_a_scenery_hook() {
    let mut game = Game::new(MANOR);
    game.expect(&[
        ("x cloak", "It drinks the light."),
        ("wear cloak", "You're already wearing the velvet cloak."),
        (
            "hang cloak on hook",
            "You put the velvet cloak on the hook.",
        ),
        ("take hook", "You can't take the hook."),
        ("wear cloak", "You aren't carrying the velvet cloak."),
    ]);
    assert!(
        game.play("look")
            .ends_with("On the hook you see a velvet cloak.")
    );
    game.play("take cloak");
    assert!(!rules::is_worn(game.world(), game.id("cloak")));
    game.expect(&[
        ("put cloak on", "You put on the velvet cloak."),
        ("take off cloak", "You take off the velvet cloak."),
    ]);
}

#[test]
fn reading_needs_light() {
    let mut game = Game::new(MANOR);
    game.play("down");
    game.expect(&[("read message", "It's too dark to make anything out.")]);
    game.play("up. take lamp. down");
    game.expect(&[
        ("read note", "Well done."),
        ("read lamp", "There's nothing written on the old lamp."),
    ]);
}

#[test]
fn only_whole_words_of_a_description_are_scenery() {
    Game::new(MANOR).expect(&[
        ("take faded tapestries", "That's only part of the scenery."),
        ("take tap", "You see no \"tap\" here."),
    ]);
}

#[test]
fn characters_talk() {
    let mut game = Game::new(MANOR);
    assert!(game.play("east").ends_with("You see Mara here."));
    game.expect(&[
        ("talk to the gardener", "Mind the wood."),
        ("talk to box", "You get no answer from the box."),
        ("take mara", "You can't take Mara."),
    ]);
}

#[test]
fn stacks_split_and_join() {
    let mut game = Game::new(MANOR);
    let carried = |game: &Game| rules::count_in(game.world(), game.id("coin"), game.id("player"));
    assert!(game.play("east").contains("Five coins gleam."));
    game.expect(&[
        ("take 9 coins", "There aren't that many, only 5 coins."),
        ("take 2 coins", "You take 2 coins."),
        ("take bag", "You take the bag."),
        ("put 1 coin in bag", "You put a coin in the bag."),
    ]);
    assert!(game.play("look").contains("You see 3 coins here."));
    assert_eq!(carried(&game), 2);
    assert_eq!(game.inventory(), ["bag", "cloak", "coin"]);
    game.play("take coins. take coin from bag. west. take all. open north. north. open chest");
    game.expect(&[("take coins", "You take the 20 coins.")]);
    assert_eq!(
        (
            carried(&game),
            game.place_of("coin"),
            game.place_of("hoard")
        ),
        (25, "player".into(), "storage".into())
    );
}
