//! Shops and quests.

use super::{game, open, values};
use crate::folder::PlayExt;

#[test]
fn a_shop_sells_the_quantities_that_the_player_can_afford_at_a_computed_price() {
    let folder = game(r#""set_variable discount,2", "shop stall""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "Buy"]);
    assert_eq!(reply.choices, ["Potion (8 G)", "Sword (28 G)", "Back"]);
    assert_eq!(
        play.lines(&["1"]).choices,
        [
            "Potion (8 G)",
            "Potion × 2 (16 G)",
            "Potion × 3 (24 G)",
            "Potion × 5 (40 G)",
            "Back"
        ]
    );
    let reply = play.lines(&["3"]);
    assert_eq!(reply.text, "You buy Potion × 3 for 24 G.\nYou have 21 G.");

    let reply = play.lines(&["2"]);
    assert_eq!(reply.text, "You cannot afford that.\nYou have 21 G.");
    assert_eq!(reply.inventory, ["potion"]);
}

#[test]
fn a_shop_buys_at_half_price_up_to_what_the_player_has() {
    let folder = game(r#""shop stall", "say {count(potion)} left.""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "Sell", "1"]);
    assert_eq!(reply.choices, ["Potion (5 G)", "Potion × 2 (10 G)", "Back"]);
    let reply = play.lines(&["2", "Back", "Leave"]);
    assert_eq!(reply.text, "0 left.");
    assert_eq!(values(&reply, &["money"]), "55");
}

#[test]
fn a_thing_of_which_there_is_one_is_not_sold_again_while_it_is_carried_or_equipped() {
    let folder = game(r#""shop stall", "equip ann,sword", "shop stall""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "Buy", "2"]);
    assert_eq!(reply.text, "You buy Sword for 30 G.\nYou have 15 G.");
    assert_eq!(reply.choices, ["Potion (10 G)", "Back"]);
    let reply = play.lines(&["Back", "Leave", "Buy"]);
    assert_eq!(reply.choices, ["Potion (10 G)", "Back"]);
}

#[test]
fn each_new_stage_of_a_quest_is_announced_and_can_be_tested() {
    let show = r#""say {quest(hunt)} {quest(hunt, back)}""#;
    let folder = game(&format!(
        r#"{show}, "set_quest hunt,begun", "set_quest hunt,begun", {show},
           "set_quest hunt,back", {show}, "set_quest hunt,done", {show}, "set_quest errand,failed""#
    ));
    assert_eq!(
        open(&folder).lines(&["begin"]).text,
        "false false\nNew quest: The Hunt.\ntrue false\nQuest updated: The Hunt.\ntrue true\n\
         Quest complete: The Hunt.\ntrue false\nQuest failed: Errand."
    );
}

#[test]
fn the_journal_shows_present_values_and_puts_finished_quests_last() {
    let folder = game(
        r#""set_quest hunt,begun", "set_quest errand,begun", "give_item fang", "open_journal", "set_quest hunt,done""#,
    );
    let mut play = open(&folder);
    assert_eq!(play.lines(&["journal"]).text, "You have no quests yet.");
    let reply = play.lines(&["Close", "begin"]);
    let entries = "\nThe Hunt: You have 1 of 2 fangs.\nErrand: Fetch water.";
    assert!(reply.text.ends_with(entries), "{}", reply.text);
    let reply = play.lines(&["Close", "journal"]);
    assert_eq!(reply.choices, ["Errand", "The Hunt (done)", "Close"]);
}

#[test]
fn a_script_can_show_the_text_of_a_quest() {
    let folder =
        game(r#""say [{quest_text(hunt)}]", "set_quest hunt,begun", "say [{quest_text(hunt)}]""#);
    let text = open(&folder).lines(&["begin"]).text;
    assert!(
        text.starts_with("[]") && text.ends_with("[You have 0 of 2 fangs.]"),
        "{text}"
    );
}
