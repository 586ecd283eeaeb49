//! Tuxemon's Spyder campaign, whose folder is given by `TUXEMON_MOD`.

use std::{env, path::PathBuf, sync::LazyLock, thread};

use bevy_wayfarer::{
    core::Chance,
    tiles::{Heading, Maps},
    world::rules,
};

use super::*;

static IMPORTED: LazyLock<ImportReport> = LazyLock::new(|| {
    let the_mod = PathBuf::from(env::var_os("TUXEMON_MOD").expect("set TUXEMON_MOD"));
    import(
        &the_mod,
        &Path::new(env!("CARGO_TARGET_TMPDIR")).join("tuxemon"),
        true,
    )
    .unwrap()
});

fn open() -> (Playthrough, tools::Reply) {
    Playthrough::open(|app| set_up(app, IMPORTED.game.parent().unwrap())).unwrap()
}

#[test]
#[ignore = "needs TUXEMON_MOD"]
fn the_tuxemon_campaigns_faults_are_found() {
    let (report, found) = (&*IMPORTED, findings(&IMPORTED));
    println!("{found:#?}");
    assert_eq!(
        (report.rooms, report.events, report.events_left_out),
        (117, 2733, 0)
    );
    assert!(report.loads);
    let count = |start: &str, part: &str| {
        found
            .iter()
            .filter(|it| it.starts_with(start) && it.contains(part))
            .count()
    };
    for line in [217, 228, 239] {
        assert_eq!(
            count(
                &format!("spyder_cotton_artshop.tmx:{line} "),
                "did you mean `remove_npc`?"
            ),
            1
        );
    }
    assert_eq!(
        count(
            "spyder_flower_petshop.tmx:",
            "unset-variable: the variable `check_vivi"
        ),
        6
    );
    assert_eq!(count("spyder_dragonscave.tmx:257 unwritten-value", ""), 1);
    assert_eq!(count("spyder_flower_city.tmx:380 missing-text", ""), 1);
    assert_eq!(
        ["spyder.yaml:25 ", "spyder.yaml:26 "].map(|it| count(it, "a comma stands for a colon")),
        [1, 1]
    );
    // Each of these has been read against its source.
    assert!(found.len() <= 35);
}

#[test]
#[ignore = "needs TUXEMON_MOD"]
fn each_tuxemon_map_survives_random_input() {
    let faults = thread::scope(|scope| {
        let halves = [0, 1].map(|half| scope.spawn(move || faults_of_random_play(half)));
        halves.map(|half| half.join().unwrap()).concat()
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A random walk alone would meet few of a map's events.
fn put_near_something(app: &mut App, luck: &mut Chance) {
    let world = app.world();
    let (board, events) = (
        world.resource::<Board>(),
        &world.resource::<EventEngine>().summary().events,
    );
    let areas = events
        .iter()
        .filter(|it| it.key.room.as_ref() == board.room())
        .filter_map(|it| it.area);
    let people = board.characters().iter().skip(1).map(|it| it.tile());
    let things = areas.map(|it| it.min).chain(people);
    let ways = things.flat_map(|tile| Heading::ALL.map(|way| (tile.step(way.opposite()), way)));
    let places: Vec<_> = ways.filter(|(tile, _)| board.is_free(*tile)).collect();
    if places.is_empty() || is_locked(app) || world.resource::<Dialogue>().current().is_some() {
        return;
    }
    let (tile, way) = places[luck.pick(places.len() as u64) as usize];
    app.world_mut()
        .resource_mut::<Board>()
        .place("player", tile)
        .unwrap();
    [
        Intent::Steer(None),
        Intent::Steer(Some(way)),
        Intent::Confirm,
    ]
    .into_iter()
    .for_each(|it| send(app, it));
}

/// Plays every other map for 600 frames.
fn faults_of_random_play(half: usize) -> Vec<String> {
    let (mut play, _) = open();
    let app = play.app();
    app.set_frame_time(Duration::from_millis(50));
    let rooms: Vec<_> = app
        .world()
        .resource::<Maps>()
        .iter()
        .map(|(room, _)| room.clone())
        .collect();
    let (mut luck, mut faults) = (
        Chance::seeded(env::var("TUXEMON_SEED").map_or(1, |it| it.parse().unwrap())),
        Vec::new(),
    );
    let answer =
        |app: &App, luck: &mut Chance| match app.world().resource::<Dialogue>().choices().len() {
            0 => Intent::Confirm,
            count => Intent::Choose(luck.pick(count as u64) as usize),
        };
    assert_eq!(rooms.len(), 117);
    for room in rooms.iter().skip(half).step_by(2) {
        send(app, Intent::Restart);
        let mut errors = run(app, 2);
        let entity = rules::room(app.world(), room).unwrap();
        rules::teleport(app.world_mut(), entity).unwrap();
        for turn in 0..600 / 4 {
            if turn % 10 == 9 {
                put_near_something(app, &mut luck);
            }
            let intent = match luck.pick(3) {
                0 => answer(app, &mut luck),
                _ => Intent::Steer(Some(Heading::ALL[luck.pick(4) as usize])),
            };
            send(app, intent);
            errors.extend(run(app, 4));
        }
        // Whatever is under way must end, and leave the player free for a while.
        send(app, Intent::Steer(None));
        let mut free_for = 0;
        let is_freed = (0..6000).any(|_| {
            let is_talking = app.world().resource::<Dialogue>().current().is_some();
            free_for = if is_talking || is_locked(app) {
                0
            } else {
                free_for + 1
            };
            if is_talking {
                let intent = answer(app, &mut luck);
                send(app, intent);
            }
            errors.extend(run(app, 1));
            free_for > 5
        });
        // Two of the mod's own events may race for one character. The loser ends, and play goes on.
        errors.retain(|error| !error.contains("is not on this map"));
        errors.extend((!is_freed).then(|| "the controls are stuck".into()));
        faults.extend(errors.into_iter().map(|error| format!("{room}: {error}")));
    }
    faults
}

#[test]
#[ignore = "needs TUXEMON_MOD"]
fn a_player_gets_through_the_tuxemon_intro_and_into_the_town() {
    let (mut play, opening) = open();
    assert_eq!(
        (opening.room.unwrap().as_str(), opening.choices.len()),
        ("spyder_bedroom", 2)
    );
    // See the intro, pick a monster, think again, pick another, and go out.
    let steps = [
        ("1", "spyder_paper_mart", 5),
        ("1", "spyder_paper_mart", 2),
        ("2", "spyder_paper_mart", 5),
        ("2", "spyder_paper_mart", 2),
        ("1", "spyder_bedroom", 0),
        ("walk to 7,2", "spyder_downstairs", 0),
        ("talk to spyder_papertown_mom", "spyder_downstairs", 0),
        ("walk to 4,5", "spyder_downstairs", 0),
        ("walk to 4,6", "spyder_paper_town", 0),
        ("walk to 10,8", "spyder_paper_town", 0),
    ];
    for (line, room, choices) in steps {
        let reply = play.line(line);
        assert!(
            !reply.problems.has_errors() && !reply.gave_up,
            "{line}: {reply:?}"
        );
        assert_eq!(
            (reply.room.as_deref(), reply.choices.len()),
            (Some(room), choices),
            "{line}: {}",
            reply.text
        );
    }
    let app = play.app();
    assert_eq!(
        ["myintrochoice", "spokenmom"].map(|it| value(app, it)),
        ["dollfin", "yes"]
    );
    assert_eq!(
        app.world().resource::<Board>().player().tile(),
        Tile::new(10, 8)
    );
}
