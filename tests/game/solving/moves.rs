//! Every kind of move that a player has is tried where it matters.

use super::{dead_end, solve, solve_with, solver, verdict, win};
use crate::folder::GameFolder;

#[test]
fn a_door_can_be_locked_again_before_its_key_is_given_away() {
    let world = r#"(nighttime: None, items: {"key": (key: 1, location: "player")}, rooms: {
        "chapel": (doors: {"down": "crypt"}, locked: {"down": (key: 1)}), "crypt": (doors: {"up": "chapel"}),
    })"#;
    let events = r#"
        (name: "dig", room: "crypt", trigger: Command(["dig"]), actions: ["set_variable dug"]),
        (name: "offer", room: "chapel", trigger: Command(["offer"]), conditions: ["variable_set dug", "has_item key"],
         actions: ["move_item key,storage", "set_variable blessed"]),
        (name: "pray", room: "crypt", trigger: Command(["pray"]), conditions: ["variable_set blessed"], actions: ["win"])"#;
    assert_eq!(
        dead_end(&solve(world, &[events])),
        "open down; go down; dig; go up; close down; offer"
    );
}

#[test]
fn a_thing_can_be_locked_away_before_the_key_is_given_away() {
    let world = r#"(nighttime: None, rooms: {"office": ()}, items: {
        "key": (key: 1, location: "player"), "deed": (location: "player"),
        "safe": (container: true, lock: 1, takable: false, location: "office"),
    })"#;
    let events = r#"
        (name: "resign", trigger: Command(["resign"]), conditions: ["has_item key"],
         actions: ["move_item key,storage", "set_variable free"]),
        (name: "sail", trigger: Command(["sail"]), conditions: ["variable_set free", "has_item deed"], actions: ["win"])"#;
    assert_eq!(
        dead_end(&solve(world, &[events])),
        "open safe; put deed in safe; close safe; resign"
    );
}

#[test]
fn a_gift_that_cannot_be_taken_is_lost_once_dropped() {
    let world = r#"(nighttime: None, rooms: {"forge": ()}, items: {"ember": (takable: false)})"#;
    let events = r#"
        (name: "beg", once: true, trigger: Command(["beg"]), actions: ["move_item ember,player"]),
        (name: "kindle", trigger: Command(["kindle"]), conditions: ["has_item ember"], actions: ["win"])"#;
    assert_eq!(dead_end(&solve(world, &[events])), "beg; drop ember");
}

#[test]
fn all_is_taken_at_once_where_turns_count() {
    let world = r#"(nighttime: None, rooms: {"wreck": ()}, items: {
        "oar": (location: "wreck"), "sail": (location: "wreck"),
    })"#;
    let events = r#"(name: "wave", trigger: Turn, actions: [
        (if: ["has_item oar", "has_item sail"], then: ["win"], else: ["lose"]),
    ])"#;
    assert_eq!(win(&solve(world, &[events])), "take all");
}

#[test]
fn a_list_is_typed_where_all_would_be_too_much() {
    let world = r#"(nighttime: None, rooms: {"wreck": ()}, items: {
        "oar": (location: "wreck"), "anvil": (location: "wreck"), "sail": (location: "wreck"),
    })"#;
    let events = r#"(name: "wave", trigger: Turn, actions: [
        (if: ["has_item oar", "has_item sail", "not has_item anvil"], then: ["win"], else: ["lose"]),
    ])"#;
    assert_eq!(win(&solve(world, &[events])), "take oar, sail");
}

#[test]
fn too_many_lists_leave_the_answer_unknown() {
    let items: String = ('a'..='j')
        .map(|letter| format!(r#""rune_{letter}": (location: "cave"),"#))
        .collect();
    let wanted: String = ('a'..='i')
        .map(|letter| format!(r#""has_item rune_{letter}","#))
        .collect();
    let report = solve(
        &format!(r#"(nighttime: None, rooms: {{"cave": ()}}, items: {{{items}}})"#),
        &[&format!(
            r#"(name: "fall", trigger: Turn, actions: [
                (if: [{wanted} "not has_item rune_j"], then: ["win"], else: ["lose"]),
            ])"#
        )],
    );
    assert_eq!(verdict(&report), (None, false));
    assert_eq!(
        report.unknown,
        ["over 512 lists of things can be typed at once, where that may matter"]
    );
}

#[test]
fn a_large_count_is_typed() {
    let world = r#"(nighttime: None, rooms: {"scales": ()}, items: {"bead": (count: 40, location: "player")})"#;
    let events = r#"(name: "weigh", trigger: Turn, actions: [
        (if: ["item_count bead,==,19"], then: ["win"], else: ["lose"]),
    ])"#;
    assert_eq!(win(&solve(world, &[events])), "drop 21 bead");
}

#[test]
fn part_of_a_pile_is_kept_from_a_script_that_takes_what_is_carried() {
    let world = r#"(nighttime: None, items: {"gem": (count: 2, location: "player")}, rooms: {
        "road": (doors: {"in": "customs"}), "customs": (doors: {"out": "road", "up": "ship"}), "ship": (doors: {"down": "customs"}),
    })"#;
    let events = r#"
        (name: "search", room: "customs", once: true, trigger: Enter, actions: ["move_item gem,storage"]),
        (name: "fare", room: "ship", trigger: Enter, conditions: ["has_item gem"], actions: ["win"])"#;
    let report = solve(world, &[events]);
    assert!(win(&report).starts_with("drop 1 gem; go in; go out; take gem"));
    assert_eq!(dead_end(&report), "go in");
}

/// The bear must be struck and survive, which it does not if the blow is the axe's.
const TAME_THE_BEAR: &str = r#"
    (name: "blow", trigger: Command(["attack bear"]), actions: ["set_variable cowed", "proceed"]),
    (name: "ride", trigger: Command(["ride"]), conditions: ["variable_set cowed", "monster_alive bear"], actions: ["win"])"#;

fn den(weapons: &str) -> String {
    format!(
        r#"(nighttime: None, rooms: {{"den": ()}}, weapons: {{"axe": (location: "player", bonus: 3.0), {weapons}}},
        monsters: {{"bear": (location: "den", strength: 2.0, status: (active: true, harmless: true))}})"#
    )
}

#[test]
fn a_weapon_is_dropped_to_strike_without_it() {
    // Otherwise naming a weapon that is not there would count as a blow.
    let no_naming =
        r#"(name: "a", trigger: Command(["attack bear with *"]), actions: ["say No."])"#;
    let report = solve(&den(""), &[no_naming, TAME_THE_BEAR]);
    assert_eq!(win(&report), "drop axe; attack bear; ride");
    assert_eq!(dead_end(&report), "attack bear");
}

#[test]
fn a_weaker_weapon_is_named() {
    let world = den(r#""twig": (location: "player", bonus: 0.1)"#);
    assert_eq!(
        win(&solve(&world, &[TAME_THE_BEAR])),
        "attack bear with twig; ride"
    );
}

#[test]
fn back_is_typed_where_a_phrase_takes_the_direction() {
    let world = r#"(nighttime: None, rooms: {"hall": (doors: {"up": "attic"}), "attic": (doors: {"down": "hall"})})"#;
    let events = r#"
        (name: "trip", room: "attic", trigger: Command(["* down"]), actions: ["lose"]),
        (name: "home", room: "hall", trigger: Enter, conditions: ["visited attic"], actions: ["win"])"#;
    assert_eq!(win(&solve(world, &[events])), "go up; back");
}

#[test]
fn back_depends_on_the_way_that_the_player_came() {
    let world = r#"(nighttime: None, rooms: {
        "hall": (doors: {"up": "attic", "east": "stair"}), "stair": (doors: {"up": "attic"}),
        "attic": (doors: {"down": "hall", "east": "stair"}),
    })"#;
    let events = r#"(name: "a", room: "attic", trigger: Command(["back"]), actions: [
        "proceed", (if: ["in_room stair"], then: ["win"]),
    ])"#;
    assert_eq!(win(&solve(world, &[events])), "go east; go up; back");
}

#[test]
fn time_is_passed_in_another_way_if_waiting_loses() {
    let world = r#"(nighttime: None, rooms: {"post": ()})"#;
    let events = r#"
        (name: "doze", trigger: Command(["wait"]), actions: ["lose"]),
        (name: "relief", conditions: ["turn_is >=,2"], actions: ["win"])"#;
    let report = solve(world, &[events]);
    assert_eq!(win(&report), "listen; listen");
    assert!(report.dead_end.is_none());
}

#[test]
fn a_phrase_that_is_a_text_key_is_typed_as_its_text() {
    let folder = GameFolder::new(
        r#"(nighttime: None, rooms: {"gate": ()})"#,
        r#"(name: "a", trigger: Command(["{@password}"]), actions: ["win"])"#,
    );
    folder.write(
        "en.texts.ron",
        r#"(language: "en", texts: {"password": "whisper swordfish"})"#,
    );
    folder.write(
        "main.game.ron",
        r#"(language: "en", files: ["a.world.ron", "a.events.ron", "en.texts.ron"])"#,
    );
    let report = solve_with(solver(), |app| folder.set_up(app));
    assert_eq!(win(&report), "whisper swordfish");
}

#[test]
fn a_needless_second_noun_is_given_where_a_phrase_asks_for_it() {
    let world = r#"(nighttime: None, rooms: {"shed": ()}, items: {
        "crate": (container: true, location: "shed", takable: false), "peg": (location: "crate"),
    })"#;
    let events = r#"
        (name: "neatly", trigger: Command(["take * from crate"]), actions: ["proceed"]),
        (name: "roughly", trigger: Command(["take *"]), actions: ["say From where?"]),
        (name: "goal", conditions: ["has_item peg"], actions: ["win"])"#;
    assert!(win(&solve(world, &[events])).ends_with("take peg from crate"));
}

#[test]
fn a_blank_line_lets_a_timer_run_where_a_phrase_takes_every_other() {
    let events = r#"
        (name: "kettle", trigger: Enter, background: true, actions: ["wait 0.05", "set_variable hot"]),
        (name: "pour", trigger: Command(["pour"]), conditions: ["variable_set hot"], actions: ["win"]),
        (name: "fidget", trigger: Command(["*"]), actions: ["lose"])"#;
    assert!(win(&solve(super::ONE_ROOM, &[events])).ends_with("; ; pour"));
}

#[test]
fn a_night_that_is_too_far_off_to_wait_for_leaves_the_answer_unknown() {
    let world = r#"(nighttime: 20000, rooms: {"hill": ()})"#;
    let events = r#"(name: "stars", conditions: ["daytime night"], actions: ["win"])"#;
    assert_eq!(verdict(&solve(world, &[events])), (None, false));
}

#[test]
fn a_second_noun_that_a_rule_ignores_gets_past_a_phrase() {
    let world = r#"(nighttime: None, rooms: {"hall": ()}, items: {"box": (location: "hall", container: true, closed: true)})"#;
    let events = r#"
        (name: "guard", trigger: Command(["* box"]), actions: ["set_open box,false"]),
        (name: "sing", trigger: Command(["sing"]), conditions: ["is_open box"], actions: ["win"])"#;
    assert_eq!(win(&solve(world, &[events])), "open box with nothing; sing");
}

#[test]
fn a_bare_star_takes_what_another_phrase_leaves_of_a_list() {
    let world =
        r#"(nighttime: None, rooms: {"hall": (dark: true)}, items: {"gem": (location: "hall")})"#;
    let events = r#"
        (name: "set", trigger: Command(["remove gem"]), once: true, background: true, actions: ["set_variable a", "proceed"]),
        (name: "clear", trigger: Command(["*"]), once: true, actions: ["clear_variable a", "proceed"]),
        (name: "goal", trigger: Turn, conditions: ["variable_set a"], actions: ["win"])"#;
    assert_eq!(dead_end(&solve(world, &[events])), "remove gem, nothing");
}

#[test]
fn the_rest_of_a_list_puts_off_the_turn_of_proceed() {
    let world = r#"(nighttime: None, rooms: {"hall": ()}, items: {"gem": (location: "player")})"#;
    let events = r#"(name: "goal", trigger: Command(["drop gem"]), once: true, actions: [
        "proceed", (if: ["turn_is ==,0"], then: ["win"])])"#;
    assert_eq!(win(&solve(world, &[events])), "drop gem, nothing");
}
