use bevy::prelude::*;
use bevy_wayfarer::{core::testing::TestAppExt, events::Value, prelude::*, tools::Playthrough};

use crate::folder::*;

#[test]
fn the_faults_of_every_file_come_in_one_go() {
    let folder = GameFolder::with_files(&[
        (
            "main.game.ron",
            "(\nstart: \"quya\",\ntitel: \"T\",\nfiles: [\"a.world.ron\", \"a.events.ron\"],\nmessages: {\"session.undnoe\": \"\"})",
        ),
        (
            "a.world.ron",
            &WORLD.replace(r#""west": "quay""#, r#""west": "nowhere""#),
        ),
        (
            "a.events.ron",
            r#"(room: "celar", events: [(name: "a", trigger: Talk("adam"), conditions: [
                "has_item rat",
                "door_open quay,nroth",
                "daytime dusk",
            ], actions: [
                "teleport storage",
                "summon rta",
                "move_item key,bnak",
                "open_door bank,up",
                "move_item key,lamp",
                "add_to_stack key,1",
                "set_worn key,true",
                "set_open hat,true",
            ])])"#,
        ),
    ]);
    let expected = [
        "a.events.ron:1: there is no room `celar`; did you mean `cellar`?",
        "a.events.ron:1: there is no character `adam`; did you mean `ada`?",
        "a.events.ron:2: there is no item `rat`; there is the monster `rat`",
        "a.events.ron:3: the room `quay` has no door `nroth`; did you mean `north`?",
        "a.events.ron:4: expected one of `day`, `night`, found `dusk`",
        "a.events.ron:6: the storage is offstage",
        "a.events.ron:7: there is no monster `rta`; did you mean `rat`?",
        "a.events.ron:8: there is no room `bnak`; did you mean `bank`?",
        "a.events.ron:9: the room `bank` has no door `up`",
        "a.events.ron:10: the item `lamp` is not a container or supporter",
        "a.events.ron:11: the item `key` is not a stack",
        "a.events.ron:12: the item `key` is not wearable",
        "a.events.ron:13: the item `hat` is not a container",
        "a.world.ron:6: there is no room `nowhere`",
        "main.game.ron:2: there is no room `quya`; did you mean `quay`?",
        "main.game.ron:3: unknown field `titel`; did you mean `title`?",
        "main.game.ron:5: there is no message `session.undnoe`; did you mean `session.undone`?",
    ];
    let problems = folder.check();
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, expected) in problems.iter().zip(expected) {
        assert!(problem.starts_with(expected), "{problem}");
    }
}

#[test]
fn a_file_that_cannot_be_read_hides_no_fault_and_invents_none() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", room: "hill", actions: ["teleport hill", "wiat 1"])"#,
    );
    folder.write("main.game.ron", "(start: \"hill\", files: [\n\"hill.world.ron\",\n\"notes.txt\",\n\"a.events.ron\",\n\"./a.events.ron\"])");
    assert_eq!(
        folder
            .check()
            .iter()
            .map(|problem| problem.split(';').next().unwrap())
            .collect::<Vec<_>>(),
        [
            "a.events.ron:1: there is no action `wiat`",
            "main.game.ron:2: cannot read `hill.world.ron`: there is no such file",
            "main.game.ron:3: `notes.txt` is not a world, events or texts",
            "main.game.ron:5: `./a.events.ron` is listed twice",
        ]
    );
}

#[test]
fn a_game_with_errors_never_starts() {
    let folder = GameFolder::new(WORLD, r#"(name: "a", actions: ["say hello", "nope"])"#);
    let mut app = App::new();
    folder.set_up(app.add_plugins(MinimalPlugins));
    app.finish_loading().unwrap_err();
    app.world_mut().resource_mut::<Intents>().send("look");
    app.update();
    assert!(app.take_narration().is_empty() && !app.world().contains_resource::<Game>());
    assert_eq!(rules::room(app.world(), "quay"), None);
}

#[test]
fn a_newer_format_or_an_empty_game_is_refused_for_that_reason() {
    for (game, problem) in [
        (
            "(format: 2, novelty: true)",
            "main.game.ron:1: this version of Wayfarer reads format 1, not 2",
        ),
        ("()", "main.game.ron:1: the game has no room to start in"),
    ] {
        assert_eq!(
            GameFolder::with_files(&[("main.game.ron", game)]).check(),
            [problem]
        );
    }
}

#[test]
fn paths_are_relative_to_the_game_file_however_they_are_written() {
    let folder = GameFolder::with_files(&[
        (
            "jeu été/main.game.json",
            r#"{"files": ["parts\\a #1.World.RON", "../shared.events.json"]}"#,
        ),
        ("jeu été/parts/a #1.World.RON", WORLD),
        (
            "shared.events.json",
            r#"{"events": [{"name": "a", "actions": ["say Bonjour"]}]}"#,
        ),
    ]);
    let set_up = |app: &mut App| {
        _ = app
            .add_plugins((folder.assets(), WayfarerPlugins))
            .load_game("jeu été/main.game.json")
    };
    assert!(
        Playthrough::open(set_up)
            .unwrap()
            .1
            .text
            .ends_with("Bonjour")
    );
}

#[test]
fn a_game_has_its_own_wording() {
    let folder = GameFolder::new(WORLD, "");
    let messages = r#"{"word.undo": "Annuler", "session.undone": "Annulé.", "view.anything": "x"}"#;
    folder.write(
        "main.game.ron",
        format!(r#"(files: ["a.world.ron"], messages: {messages})"#),
    );
    assert!(
        folder
            .play()
            .lines(&["east", "annuler"])
            .text
            .starts_with("Annulé.")
    );
}

const EXTERNAL_GAME: &str = r#"(files: ["a.world.ron", "a.events.ron"], external: (
    actions: {"battle": (params: ["foe:monster", "level:int?"], sets: ["result"]), "look": ()},
    conditions: {"party": (params: ["names:name..."])},
))"#;

fn external_game(events: &str) -> GameFolder {
    let folder = GameFolder::new(WORLD, events);
    folder.write("main.game.ron", EXTERNAL_GAME);
    folder
}

#[test]
fn external_words_are_checked_by_their_declarations() {
    let folder = external_game(
        r#"(name: "a", conditions: ["party a,b,c"], actions: ["battle rat,high", "battle", "batle rat"])"#,
    );
    assert_eq!(
        folder.check(),
        [
            "a.events.ron:1: expected a whole number, found `high`; expected `battle foe:monster, level:int?`",
            "a.events.ron:1: the parameter `foe` is missing; expected `battle foe:monster, level:int?`",
            "a.events.ron:1: there is no action `batle`; did you mean `battle`?",
        ]
    );
    folder.write("main.game.ron", EXTERNAL_GAME.replace("int?", "itn?"));
    assert!(
        folder.check()[1].starts_with(
            "main.game.ron:2: there is no type of parameter `itn`; did you mean `int`?"
        )
    );
}

#[test]
fn an_external_word_that_the_host_lacks_does_nothing_and_warns_once() {
    let events = r#"(name: "a", trigger: Turn, conditions: ["not party"], actions: ["battle rat,2", "look", "say after"])"#;
    let folder = external_game(events);
    let mut play = folder.play();
    let (first, second) = (play.line("wait"), play.line("wait"));
    assert_eq!(
        (
            first.problems.len(),
            first.problems.has_errors(),
            second.problems.len()
        ),
        (3, false, 0)
    );
    assert!(
        second.text.ends_with("after") && !second.text.contains("Gulls"),
        "a declared word shadows a built-in"
    );

    #[derive(Params)]
    struct Battle {
        foe: MonsterRef,
        level: Option<i64>,
    }
    let (mut play, _) = Playthrough::open(|app| {
        folder.set_up(app);
        app.add_action_system(
            "battle",
            |battle: InRef<Battle>, names: Query<&Identity>, mut variables: ResMut<Variables>| {
                variables.set(&names.get(*battle.foe).unwrap().id, battle.level.unwrap());
            },
        );
    })
    .unwrap();
    assert_eq!(play.line("wait").variables["rat"], Value::Int(2));
}

#[test]
fn no_two_of_the_rules_systems_race() {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WayfarerPlugins))
        .edit_schedule(Update, |schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            });
        });
    let built = app.world_mut().schedule_scope(Update, |world, schedule| {
        schedule
            .initialize(world)
            .map(drop)
            .map_err(|error| error.to_string(schedule.graph(), world))
    });
    built.unwrap();
}

#[test]
fn each_fault_in_a_theme_has_its_line() {
    let folder = GameFolder::new(WORLD, "");
    folder.write(
        "main.game.ron",
        r##"(files: ["a.world.ron"], theme: (
            accent: "#12345",
            text_scale: -1,
            font: "serif",
            panle: "#123456",
            dialogue_lines: 0,
            dim: "#123456", tiles_high: 15,
        ))"##,
    );
    let found = folder.check();
    assert_eq!(
        found[..3],
        [
            "main.game.ron:2: expected a colour such as `#f4c46a`, found `#12345`",
            "main.game.ron:3: expected a number above 0, found `-1`",
            "main.game.ron:4: expected a `.ttf` or `.otf` file, found `serif`",
        ]
    );
    assert!(found[3].contains("did you mean `panel`?"), "{found:?}");
    assert!(
        found[4].starts_with("main.game.ron:6:") && found.len() == 5,
        "{found:?}"
    );
}

#[test]
fn a_themes_missing_file_is_a_warning() {
    let main = r#"(title: "T", files: ["a.world.ron"], theme: (title_image: "art/title.png",
        font: "art/serfi.ttf"))"#;
    let folder = GameFolder::with_files(&[
        ("main.game.ron", main),
        ("a.world.ron", r#"(rooms: {"quay": ()})"#),
        ("art/serif.ttf", ""),
    ]);
    folder.write("art/title.png", crate::folder::PICTURE);
    let problems = bevy_wayfarer::tools::check(|app| folder.set_up(app));
    let found = Vec::from_iter(problems.iter().map(|it| (it.place.line(), it.summary())));
    let message = "there is no file `art/serfi.ttf`; did you mean `serif.ttf`?";
    assert_eq!(found, [(2, message.into())]);
}

#[test]
fn an_app_without_a_log_still_shows_its_errors_and_a_tool_does_not() {
    const IS_CHILD: &str = "WAYFARER_TEST_CHILD";

    if std::env::var_os(IS_CHILD).is_some() {
        let broken = |word| GameFolder::new(WORLD, &format!(r#"(name: "a", actions: ["{word}"])"#));
        broken("checked").check();
        let (game, mut app) = (broken("played"), App::new());
        game.set_up(app.add_plugins(MinimalPlugins));
        while app.world().resource::<LoadStatus>().is_loading() {
            app.update();
        }
        return;
    }
    // A process of its own, to hear its standard error.
    let child = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["an_app_without_a_log", "--nocapture"])
        .env(IS_CHILD, "1")
        .output();
    let heard = String::from_utf8(child.unwrap().stderr).unwrap();
    assert!(heard.contains("no action `played`"), "{heard}");
    assert!(!heard.contains("checked"), "{heard}");
}

#[test]
fn one_faulty_value_gives_one_error() {
    for (rooms, item, actions, words) in [
        ("", "count: 0", r#"["add_to_stack it,1"]"#, "none yet"),
        ("", r#"count: "3""#, r#"["add_to_stack it,1"]"#, "number"),
        (
            "",
            "container: 1, closed: true",
            r#"["move_item pin,it"]"#,
            "`true`",
        ),
        (
            "",
            r#"supporter: "yes""#,
            r#"["move_item pin,it"]"#,
            "`true`",
        ),
        (r#""b": "A bank.""#, "", r#"["teleport b"]"#, "brackets"),
        (
            r#""b": (doors: {"up": a})"#,
            "",
            r#"["open_door b,up"]"#,
            "quotes",
        ),
        (
            r#""b": (doors: "up")"#,
            "",
            r#"["open_door b,up"]"#,
            "a map",
        ),
        ("", "", r#""move_item pin,a""#, "a list"),
    ] {
        let world =
            format!(r#"(rooms: {{"a": (), {rooms}}}, items: {{"pin": (), "it": ({item})}})"#);
        let events = format!(r#"(name: "a", actions: {actions})"#);
        let problems = GameFolder::new(&world, &events).check();
        assert!(
            problems.len() == 1 && problems[0].contains(words),
            "{problems:?}"
        );
    }
}

#[test]
fn a_faulty_value_hides_no_other_fault() {
    let world = r#"(rooms: {"a": (dark: 7)}, items: {"pin": (aliases: "tack", count: 0)})"#;
    let events = r#"(name: "a", conditions: "in_room b", actions: ["teleport c"])"#;
    let problems = GameFolder::new(world, events).check();
    assert_eq!(problems.len(), 6, "{problems:?}");
}
