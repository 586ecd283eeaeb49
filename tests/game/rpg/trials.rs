//! `Trial`, which plays a battle many times.

use bevy_wayfarer::rpg::Trial;

use super::{edit, game, set_up};

fn trial(battle: &str, fights: u32) -> Trial {
    let mut trial = Trial::new(battle);
    (trial.fights, trial.threads) = (fights, 1);
    trial
}

#[test]
fn a_fight_without_luck_costs_what_it_does_by_hand() {
    // Ann blasts both rats and then fells one a round, so she is bitten three times.
    let folder = game(r#""battle rats""#);
    let report = trial("rats", 4).run(set_up(&folder)).unwrap();
    let [row] = &report.levels[..] else {
        panic!("{report}");
    };
    assert_eq!((row.level, row.fights, row.won, row.lost), (1, 4, 4, 0));
    assert_eq!(
        [row.rounds, row.mp_spent, row.fallen],
        [Some(3.0), Some(3.0), Some(0.0)]
    );
    assert!((row.hp_lost.unwrap() - 9.0 / 20.0).abs() < 1e-9, "{row:?}");
}

#[test]
fn each_level_has_a_row_and_the_lines_prepare_the_party() {
    // With the sword, and no MP, Ann does 10, 12 and 15 damage. The ogre fells her in its second turn.
    let folder = game(r#""battle ogre""#);
    edit(
        &folder,
        r#""hp": 99, "attack": 10"#,
        r#""hp": 12, "attack": 19"#,
    );
    let mut trial = trial("ogre", 3);
    trial.levels = Some(1..=3);
    trial.setup_lines = Vec::from(
        [
            "equip ann,sword",
            "set_variable ann.max_mp,0",
            "add_to_stack potion,-2",
        ]
        .map(String::from),
    );
    let report = trial.run(set_up(&folder)).unwrap();
    let rows = report.levels.iter();
    let rows: Vec<_> = rows
        .map(|it| (it.level, it.won, it.lost, it.rounds))
        .collect();
    assert_eq!(
        rows,
        [(1, 0, 3, None), (2, 3, 0, Some(1.0)), (3, 3, 0, Some(1.0))]
    );
}

#[test]
fn a_seed_gives_one_report_on_any_number_of_threads_and_it_fits_the_odds() {
    // The imp moves first, and three times in ten it fells Ann. Otherwise she fells it.
    let folder = game(r#""battle imp""#);
    let deadly = super::RPG
        .replace("{10 / user.defence}", "20")
        .replace(r#""hp": 9,"#, r#""hp": 1,"#)
        .replace(r#"(skill: "split")"#, r#"(skill: "split", chance: 0.3)"#);
    folder.write("a.rpg.ron", deadly);
    let [first, again, other] = [(1, 1), (1, 3), (2, 1)].map(|(seed, threads)| {
        let mut trial = trial("imp", 400);
        (trial.seed, trial.threads) = (seed, threads);
        trial.run(set_up(&folder)).unwrap()
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
    // That is three standard deviations.
    assert!((first.levels[0].win_rate() - 0.7).abs() < 0.07, "{first}");
}

#[test]
fn a_trial_that_cannot_be_played_says_why() {
    let folder = game(r#""battle imp""#);
    let (mut stranger, mut too_high) = (trial("rat", 1), trial("rat", 1));
    stranger.party = vec!["cy".into()];
    too_high.levels = Some(1..=4);
    for (trial, expected) in [
        (trial("bat", 1), "there is no battle `bat` in the RPG files"),
        (stranger, "there is no actor `cy` in the RPG files"),
        (too_high, "the highest level is 3"),
        (trial("imp", 1), "division by zero"),
    ] {
        let problems = trial.run(set_up(&folder)).unwrap_err().into_iter();
        let messages: Vec<_> = problems.map(|it| it.message).collect();
        assert_eq!(messages, [expected]);
    }
}
