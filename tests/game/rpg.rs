//! Games with `RpgPlugin`.

mod battles;
mod calls;
mod checking;
mod corners;
mod mill;
mod party;
mod town;
mod trials;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::testing::TestAppExt,
    events::Vocabulary,
    prelude::*,
    rpg::RpgPlugin,
    tools::{self, Playthrough, Reply, Starter, TestMode, Verdict},
    world::rules,
};

use crate::folder::{GameFolder, PlayExt, frame, started};

const WORLD: &str = r#"(
    nighttime: None,
    rooms: {
        "camp": (description: "A camp.", doors: {"north": "den"}),
        "den": (description: "A den.", doors: {"south": "camp"}),
    },
    items: {"potion": (count: 2, location: "player"), "fang": (count: 1), "club": (), "sword": (), "crown": ()},
    monsters: {"wolf": (description: "A wolf growls.", location: "den", status: (active: true))},
)"#;

/// No blow depends on luck. Ann's club makes her attack 5.
const RPG: &str = r#"(
    party: ["ann"], pause_seconds: 0, flee_chance: "{escape}", max_level: 3,
    actors: {
        "ann": (stats: {"hp": 20, "mp": 4, "attack": 4, "speed": 5}, growth: {"hp": 5, "attack": "{self.level}"},
                skills: {"blast": 1, "lull": 2}, equipment: ["club"]),
        "bob": (stats: {"hp": 6, "attack": 2, "speed": 1}),
    },
    skills: {
        "attack": (announcement: "attacks", effect: ["hurt {target},{user.attack - target.defence}"]),
        "blast": (cost: 3, target: Foes, effect: ["hurt {target},4"]),
        "lull": (effect: ["inflict {target},asleep"]),
        "sting": (effect: ["inflict {target},poisoned"]),
        "split": (effect: ["hurt {target},{10 / user.defence}"]),
    },
    statuses: {"asleep": (turns: 2, skips_turn: true), "poisoned": (turns: 2, stats: {"attack": -1}, each_turn: ["hurt {target},1"])},
    items: {
        "potion": (price: 10, effect: ["heal {target},8"]),
        "fang": (price: 7),
        "club": (slot: "weapon", stats: {"attack": 1}),
        "sword": (price: 30, slot: "weapon", stats: {"attack": 6}, equippable_by: ["ann"]),
    },
    foes: {
        "rat": (stats: {"hp": 8, "attack": 3, "speed": 2}, xp: 5, money: 3, drops: {"fang": 1, "crown": 0}),
        "wolf": (stats: {"hp": 10, "attack": 4, "speed": 2}),
        "ogre": (stats: {"hp": 99, "attack": 10, "speed": 9}),
        "wasp": (stats: {"hp": 40, "attack": 2, "speed": 9}, tactics: [(skill: "sting", if: ["{battle.round == 1}"])]),
        "imp": (stats: {"hp": 9, "speed": 9}, tactics: [(skill: "split")]),
    },
    battles: {
        "rats": (foes: ["rat", "rat"]),
        "duel": (foes: ["ogre"], continue_on_defeat: true, can_flee: false),
        "wolf": (),
        "parley": (foes: ["ogre"], events: [
            (each_round: true, if: ["{battle.round > 0}"], then: ["say Round {battle.round}.", "restore ann"]),
            (if: ["{ogre.hp < 99}"], then: ["dialog_as Ogre,Ow."]),
            (if: ["{ogre.hp < 90}"], then: ["end_battle won"]),
        ]),
    },
    shops: {"stall": (wares: ["potion", "sword"], price: "{price - discount}")},
    quests: {
        "hunt": (name: "The Hunt", stages: {"begun": "You have {count(fang)} of 2 fangs.", "back": "Go home."}),
        "errand": (stages: {"begun": "Fetch water."}),
    },
)"#;

/// A game in which typing `begin` runs `actions`.
fn game(actions: &str) -> GameFolder {
    let game = r#"(title: "Test", seed: 1, start: "camp", files: ["a.world.ron", "a.rpg.ron", "a.events.ron"])"#;
    let events = format!(
        r#"(variables: {{"money": 45, "escape": 1, "discount": 0}},
            events: [(name: "test", trigger: Command(["begin"]), actions: [{actions}])])"#
    );
    GameFolder::with_files(&[
        ("main.game.ron", game),
        ("a.world.ron", WORLD),
        ("a.rpg.ron", RPG),
        ("a.events.ron", &events),
    ])
}

/// Replaces the one `old` in the game's RPG file.
fn edit(folder: &GameFolder, old: &str, new: &str) {
    assert_eq!(RPG.matches(old).count(), 1, "{old}");
    folder.write("a.rpg.ron", RPG.replace(old, new));
}

fn set_up(folder: &GameFolder) -> impl Fn(&mut App) + Sync {
    |app| {
        folder.set_up(app);
        app.add_plugins(RpgPlugin);
    }
}

fn open(folder: &GameFolder) -> Playthrough {
    Playthrough::open(set_up(folder)).unwrap().0
}

/// The values of these variables, with spaces between them. An unset one is `-`.
fn values(reply: &Reply, names: &[&str]) -> String {
    let value = |&name: &&str| match reply.variables.get(&Id::new(name)) {
        Some(value) => value.to_string(),
        None => "-".into(),
    };
    names.iter().map(value).collect::<Vec<_>>().join(" ")
}

fn app(setup: &impl Fn(&mut App)) -> App {
    started(setup, 15)
}

/// Plays `lines` until the game is over, and again with a save and a load on every frame, which must
/// make no difference. Gives the finished game.
fn play_with_a_load_on_every_frame(setup: impl Fn(&mut App), lines: &[&str]) -> App {
    let mut unbroken = app(&setup);
    let mut save = unbroken.world().save_game().unwrap();
    let (mut lines, mut frames) = (lines.iter().copied(), Vec::new());
    while rules::outcome(unbroken.world()).is_none() {
        assert!(frames.len() < 50_000, "stuck before {:?}", lines.next());
        let world = unbroken.world();
        let intent = match world.resource::<Dialogue>().current() {
            Some(Prompt::Line { .. }) => Some(Intent::Confirm),
            None if world.resource::<Activity>().is_busy() => None,
            _ => Some(lines.next().expect("the lines end too soon").into()),
        };
        frames.push((intent.clone(), frame(&mut unbroken, intent)));
    }
    assert_eq!(lines.next(), None);

    // Two apps take turns, so each knows of every other frame only what the save tells it.
    let mut apps = [app(&setup), app(&setup)];
    for (number, (intent, said)) in frames.into_iter().enumerate() {
        let app = &mut apps[number % 2];
        let warnings = app.world_mut().load_save(&save).unwrap();
        assert!(warnings.is_empty(), "{warnings}");
        app.take_narration();
        assert_eq!(frame(app, intent), said, "on frame {number}, from {save}");
        save = app.world().save_game().unwrap();
    }
    assert_eq!(save, unbroken.world().save_game().unwrap());
    unbroken
}

/// The transcript passes, and its game is won.
fn assert_wins(setup: impl Fn(&mut App) + Sync, transcript: &std::path::Path) {
    let report = tools::test(setup, &[transcript], TestMode::Compare).unwrap();
    assert!(
        matches!(report.transcripts[..], [(_, Verdict::Passed)]),
        "{report}"
    );
    let text = std::fs::read_to_string(transcript).unwrap();
    let last_change = text.lines().rfind(|line| line.starts_with("= ")).unwrap();
    assert!(last_change.ends_with(" won"), "{last_change}");
}

#[test]
fn battles_and_menus_survive_a_save_and_a_load_on_every_frame() {
    let folder = game(
        r#""shop stall", "open_equipment", "battle parley", "battle wasp", "use_item potion", "win""#,
    );
    edit(&folder, "pause_seconds: 0", "pause_seconds: 0.1");
    let lines = [
        &["begin", "Buy", "2", "Back", "Leave"][..],
        &["1", "1", "Close"],
        &["Attack"],
        &["Items", "1", "Skills", "1", "Attack", "Attack", "Flee"],
        &["Ann"],
    ];
    let end = play_with_a_load_on_every_frame(set_up(&folder), &lines.concat());
    assert_eq!(rules::outcome(end.world()), Some(Outcome::Won));
    assert_eq!(rules::inventory_ids(end.world()), ["club"]);
}

#[test]
fn a_game_without_the_plugin_has_none_of_its_words() {
    let folder = GameFolder::new(WORLD, "");
    let words = |app: &App| {
        let vocabulary = app.world().resource::<Vocabulary>();
        let all = vocabulary.actions().chain(vocabulary.conditions());
        all.map(|word| word.name.to_owned()).collect::<Vec<_>>()
    };
    let plain = words(&app(&|app| folder.set_up(app)));
    let mut added = words(&app(&set_up(&folder)));
    added.retain(|word| !plain.contains(word));
    added.sort();
    assert_eq!(
        added.join(" "),
        "add_mp battle battle_was cure end_battle equip gain_xp heal hurt in_battle in_party inflict \
         join_party leave_party open_equipment open_journal open_skills open_status quest restore \
         revive set_quest shop unequip use_item"
    );
}

#[test]
fn the_plugin_adds_nothing_to_the_save_of_a_game_without_an_rpg_file() {
    let folder = GameFolder::new(WORLD, "");
    let apps = [app(&|app| folder.set_up(app)), app(&set_up(&folder))];
    let [plain, with_plugin] = apps.map(|app| app.world().save_game().unwrap());
    assert_eq!(plain, with_plugin);
}

#[test]
fn the_starter_checks_without_a_warning_and_its_transcript_wins() {
    let folder = GameFolder::with_files(&[]);
    tools::new_game(folder.path(), Starter::Rpg).unwrap();
    let problems = tools::check(set_up(&folder));
    assert!(problems.is_empty(), "{problems}");
    assert_wins(set_up(&folder), &folder.path().join("win.transcript"));

    let opening = open(&folder).lines(&["status"]);
    assert_eq!(opening.choices, ["Close"], "it has a party");
}
