//! Members, levels and equipment.

use super::{game, open, values};
use crate::folder::PlayExt;

#[test]
fn a_member_fights_and_gains_experience_between_joining_and_leaving() {
    let folder = game(
        r#""join_party bob", "join_party bob", "battle rat", "leave_party bob", "gain_xp party,1""#,
    );
    let mut play = open(&folder);
    assert_eq!(
        play.lines(&["begin"]).text,
        "Bob joins the party.\nBattle! Rat.\nRat: HP 8/8\nAnn: HP 20/20, MP 4/4\nBob: HP 6/6\nAnn's turn."
    );
    let reply = play.lines(&["Attack", "Attack"]);
    let blow = "Bob attacks.\nRat takes 2 damage.";
    assert!(reply.text.starts_with(blow), "{}", reply.text);

    let reply = play.lines(&["Attack"]);
    let parting = "\nBob leaves the party.";
    assert!(reply.text.ends_with(parting), "{}", reply.text);
    let names = ["ann.xp", "bob.xp", "bob.in_party"];
    assert_eq!(values(&reply, &names), "6 5 false");
}

#[test]
fn the_fallen_gain_no_experience_and_only_reviving_gets_them_up() {
    let folder = game(
        r#""join_party bob", "hurt bob,9", "battle rat", "heal bob,3", "say {bob.hp}", "revive bob,4""#,
    );
    let reply = open(&folder).lines(&["begin", "Attack", "Attack"]);
    assert!(reply.text.ends_with("\n0\nBob gets up."), "{}", reply.text);
    assert_eq!(values(&reply, &["ann.xp", "bob.xp", "bob.hp"]), "5 0 4");
}

#[test]
fn a_level_brings_growth_and_skills() {
    let folder = game(r#""battle rat""#);
    let mut play = open(&folder);
    let (fight, names) = (
        ["begin", "Attack", "Attack"],
        ["ann.level", "ann.hp", "ann.max_hp", "ann.attack"],
    );
    assert_eq!(values(&play.lines(&fight), &names), "1 17 20 5");
    let reply = play.lines(&fight);
    let news = "\nAnn reaches level 2. Ann learns Lull.";
    assert!(reply.text.ends_with(news), "{}", reply.text);
    assert_eq!(values(&reply, &names), "2 19 25 7");
    let reply = play.lines(&["begin", "Skills"]);
    assert_eq!(reply.choices, ["Blast (3 MP)", "Lull", "Back"]);
}

#[test]
fn levels_stop_at_the_highest() {
    let folder = game(r#""gain_xp ann,1000""#);
    let reply = open(&folder).lines(&["begin"]);
    assert_eq!(reply.text, "Ann reaches level 3.\nAnn learns Lull.");
    assert_eq!(values(&reply, &["ann.max_hp", "ann.attack"]), "30 10");
}

#[test]
fn a_script_swaps_equipment_and_its_bonus() {
    let folder = game(r#""equip ann,sword", "say {ann.attack}", "unequip ann,weapon""#);
    let reply = open(&folder).lines(&["begin"]);
    assert_eq!(reply.text, "10");
    assert_eq!(values(&reply, &["ann.attack"]), "4");
    assert_eq!(reply.inventory, ["club", "potion", "sword"]);
}

#[test]
fn the_equipment_menu_offers_what_suits_with_the_difference_it_makes() {
    let folder = game(r#""give_item sword", "join_party bob""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "equipment", "Bob", "1"]);
    assert_eq!(reply.choices, ["Back"]);
    let reply = play.lines(&["Back", "Back", "Ann", "1"]);
    assert_eq!(
        reply.choices,
        ["Sword (Attack +5)", "Nothing (Attack -1)", "Back"]
    );
    let reply = play.lines(&["1"]);
    assert_eq!(reply.choices, ["Weapon: Sword", "Armour: Nothing", "Back"]);
    assert_eq!(values(&reply, &["ann.attack"]), "10");
    assert_eq!(reply.inventory, ["club", "potion"]);
}

#[test]
fn an_item_is_used_outside_a_battle_only_once_it_has_a_target() {
    let folder = game(r#""hurt ann,10""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "use potion", "Back", "use potion", "Ann"]);
    assert_eq!(reply.text, "Ann uses Potion.\nAnn recovers 8 HP.");
    assert_eq!(play.lines(&["inventory"]).text, "You're carrying a potion.");
}

#[test]
fn the_status_screen_reads_in_a_terminal() {
    let folder = game(r#""hurt ann,3", "gain_xp ann,4""#);
    assert_eq!(
        open(&folder).lines(&["begin", "status"]).text,
        "Ann (Level 1): HP 17/20, MP 4/4, XP 4/10, Attack 5, Defence 0, Speed 5, \
         Weapon Club, Armour Nothing, Skills Blast"
    );
}
