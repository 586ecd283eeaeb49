//! Two-way and keyless doors.

use wayfarer_core::save::Snapshot;
use wayfarer_core::testing::TestAppExt;
use wayfarer_world::WorldAppExt;

use crate::support::*;

fn house(hall: &str, yard: &str) -> String {
    format!(
        r#"(directions: ["aft", "fore"], items: {{"key": (key: 1, location: "player")}},
            rooms: {{"hall": (description: "Hall.", {hall}), "yard": (description: "Yard.", {yard}), "shed": ()}})"#
    )
}

#[test]
fn a_two_way_door_is_one_door_wherever_its_parts_are_written() {
    let (north, south) = (
        r#"two_way_doors: {"north": "yard"},"#,
        r#"two_way_doors: {"south": "hall"},"#,
    );
    let (near, far) = (
        r#"locked: {"north": (key: 1)},"#,
        r#"locked: {"south": (key: 1)},"#,
    );
    for (hall, yard) in [
        ([north, near], ["", ""]),
        ([north, ""], ["", far]),
        (["", near], [south, ""]),
        ([north, near], [south, ""]),
        ([north, near], [r#"doors: {"south": "hall"}"#, ""]),
    ] {
        let mut game = Game::new(&house(&hall.concat(), &yard.concat()));
        game.expect(&[
            ("n", "The way north is locked."),
            (
                "open n. n",
                "You unlock the north door with the key.\nYard.",
            ),
        ]);
        let open = Snapshot::capture(game.world()).unwrap();
        game.expect(&[
            ("close door", "You lock the south door with the key."),
            ("s", "The way south is locked."),
        ]);
        open.restore(game.world_mut());
        game.expect(&[("s", "Hall.")]);
    }
}

#[test]
fn a_worlds_own_direction_leads_back_by_the_door_that_is_there() {
    let hall = r#"two_way_doors: {"aft": "yard"}, locked: {"aft": (keyless: true)}"#;
    let mut game = Game::new(&house(hall, r#"doors: {"fore": "hall"}"#));
    game.play("open aft. aft. close fore");
    game.expect(&[("fore", "The way fore is closed.")]);
}

#[test]
fn a_keyless_door_opens_and_closes_by_hand() {
    let hall = r#"doors: {"up": "yard", "east": "shed"}, locked: {"up": (keyless: true)}"#;
    let mut game = Game::new(&house(hall, ""));
    game.play("drop key");
    game.expect(&[
        ("up", "The way up is closed."),
        ("open door", "You open the up door."),
        ("shut door", "You close the up door."),
        ("close east", "You have no key."),
        ("open up. up", "You open the up door.\nYard."),
    ]);
}

#[test]
fn a_door_that_cannot_be_is_one_error() {
    let north = r#"two_way_doors: {"north": "yard"}, locked: {"north": (key: 1)}"#;
    for (hall, yard, error) in [
        (north, r#"doors: {"south": "shed"}"#, "another door has"),
        (
            north,
            r#"hidden_doors: {"south": "hall"}"#,
            "another door has",
        ),
        (
            north,
            r#"doors: {"south": "hall"}, locked: {"south": (key: 2)}"#,
            "has one lock",
        ),
        (r#"two_way_doors: {"aft": "yard"}"#, "", "has no opposite"),
        (r#"two_way_doors: {"up": "yrad"}"#, "", "no room `yrad`"),
        (
            r#"two_way_doors: {"nroth": "yard"}"#,
            "",
            "no direction `nroth`",
        ),
        (
            r#"two_way_doors: {"up": "yard"}, locked: {"up": (key: 1, keyless: true)}"#,
            "",
            "cannot be `keyless`",
        ),
    ] {
        let problems = Game::new(MANOR).reload(&house(hall, yard)).unwrap_err();
        let [problem] = &problems.iter().collect::<Vec<_>>()[..] else {
            panic!("{problems}");
        };
        assert!(
            problem.message.contains(error) && problem.place.line() == 2,
            "{problems}"
        );
    }
}

#[test]
fn a_door_with_two_locks_is_one_problem() {
    let world = document(
        r#"(rooms: {"a": (two_way_doors: {"north": "b"}, locked: {"north": (key: 1)}),
                    "b": (two_way_doors: {"south": "a"}, locked: {"south": (key: 2)})},
            items: {"k1": (key: 1, location: "a"), "k2": (key: 2, location: "a")})"#,
    );
    let problems = app().insert_world(world).finish_loading().unwrap_err();
    assert_eq!(problems.iter().count(), 1, "{problems}");
    assert!(problems.to_string().contains("has one lock"), "{problems}");
}
