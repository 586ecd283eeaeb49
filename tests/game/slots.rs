use std::{
    env, fs,
    io::{self, BufRead, BufReader},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, SystemTime},
};

use bevy_wayfarer::{
    core::{SaveStorage, save::SaveError},
    game::{SaveFolder, SaveSlots},
    prelude::*,
};

use crate::folder::*;

#[test]
fn slots_are_listed_and_deleted() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    let slots = SaveSlots::of(play.app().world());
    assert_eq!(slots.list().unwrap(), []);
    play.lines(&["save Été 1", "east", "save two"]);
    folder.write("saves/junk.save.ron", "(");
    let mut listed: Vec<_> = slots
        .list()
        .unwrap()
        .into_iter()
        .map(|slot| (slot.name, slot.room.unwrap(), slot.turn))
        .collect();
    listed.sort();
    assert_eq!(
        listed,
        [
            ("two".into(), "bank".into(), 1),
            ("été 1".into(), "quay".into(), 0)
        ]
    );

    slots.delete("TWO").unwrap();
    assert!(matches!(slots.delete("two"), Err(SaveError::NoSuchSlot(_))));
    assert_eq!(
        play.lines(&["load two"]).text,
        "Not loaded: there is no save named \"two\"."
    );
}

#[test]
fn a_game_brings_its_own_storage() {
    #[derive(Clone, Default)]
    struct OneFile(Arc<Mutex<Option<(String, String)>>>);

    impl SaveStorage for OneFile {
        fn list(&self) -> io::Result<Vec<(String, SystemTime)>> {
            let file = self.0.lock().unwrap().clone();
            Ok(Vec::from_iter(
                file.map(|it| (it.0, SystemTime::UNIX_EPOCH)),
            ))
        }

        fn read(&self, name: &str) -> io::Result<Vec<u8>> {
            let file = self.0.lock().unwrap().clone().filter(|it| it.0 == name);
            Ok(file.ok_or(io::ErrorKind::NotFound)?.1.into())
        }

        fn write(&self, name: &str, text: &str) -> io::Result<()> {
            let mut file = self.0.lock().unwrap();
            if file.as_ref().is_some_and(|it| it.0 != name) {
                return Err(io::Error::other("the card is full"));
            }
            *file = Some((name.into(), text.into()));
            Ok(())
        }

        fn remove(&self, _: &str) -> io::Result<()> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    let (folder, storage) = (GameFolder::new(WORLD, ""), OneFile::default());
    let mut play = folder.play();
    play.app().set_save_storage(storage.clone());
    play.lines(&["save in the folder"]);
    assert_eq!(storage.list().unwrap(), []);

    play.app().world_mut().remove_resource::<SaveFolder>();
    let reply = play.lines(&["save One", "east", "save two"]);
    assert_eq!(reply.text, "Not saved: the card is full.");
    assert_eq!(play.lines(&["load one"]).room.unwrap(), "quay");
    let slots = SaveSlots::of(play.app().world()).list().unwrap();
    assert_eq!(Vec::from_iter(slots.iter().map(|it| &it.name)), ["one"]);
}

#[test]
fn a_slots_name_cannot_leave_the_folder() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    let outside = folder.path().join("outside");
    for name in [
        "../up",
        "..\\up",
        "a/b",
        outside.to_str().unwrap(),
        "C:x",
        "..",
        "nul",
        "COM1",
        "a\0b",
        &"x".repeat(65),
    ] {
        for verb in ["save", "load"] {
            assert!(
                play.line(&format!("{verb} {name}"))
                    .text
                    .contains("cannot name a save"),
                "{verb} {name}"
            );
        }
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_failed_write_is_reported_and_loses_nothing() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    folder.write("saves/taken.save.ron/in the way", "kept");
    assert!(play.line("save taken").text.starts_with("Not saved: "));
    assert_eq!(
        fs::read_dir(folder.path().join("saves")).unwrap().count(),
        1,
        "no temporary file is left"
    );

    play.lines(&["east", "save shared"]);
    folder.write(
        "main.game.ron",
        r#"(title: "Other", files: ["a.world.ron"])"#,
    );
    assert!(
        folder
            .play()
            .line("save shared")
            .text
            .contains("another game")
    );
    assert_eq!(play.lines(&["west", "load shared"]).room.unwrap(), "bank");
}

#[test]
fn a_slots_name_takes_any_scripts_letters() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    let longest = "İ".repeat(64);
    for name in [
        "नमस्ते",
        "น้ำ",
        "İzmir",
        "می\u{200C}روم",
        "ゲーム・１",
        "བོད་ཡིག",
        "col·legi",
        &longest,
    ] {
        assert_eq!(
            play.lines(&[&format!("save {name}")]).text,
            format!("Saved as \"{name}\".")
        );
        assert!(
            play.lines(&[&format!("load {name}")])
                .text
                .starts_with("Loaded")
        );
    }
    assert_eq!(
        play.lines(&["load हिंदी"]).text,
        "Not loaded: there is no save named \"हिंदी\"."
    );
}

#[test]
fn a_newer_save_or_another_games_is_never_overwritten() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    let own = play.app().world().save_game().unwrap();
    for (earlier, is_kept) in [
        (own.replace("format: 1", "format: 2, novelty: {}"), true),
        ("(format: 7)".into(), true),
        // Its checksum no longer matches.
        (own.replace("Test", "Other"), true),
        (own.replace("turn: 0", "turn: 1"), false),
        (own[..40].into(), false),
    ] {
        folder.write("saves/x.save.ron", &earlier);
        let reply = play.lines(&["save x"]);
        let now = fs::read_to_string(folder.path().join("saves/x.save.ron")).unwrap();
        assert_eq!(
            (now == earlier, reply.text.starts_with("Not saved")),
            (is_kept, is_kept)
        );
    }
}

#[test]
fn check_warns_of_a_game_without_a_title() {
    let folder = GameFolder::new(WORLD, "");
    for (fields, warns) in [
        ("", true),
        (r#"title: " ","#, true),
        (r#"title: "T","#, false),
        (r#"allow: ["no-title"],"#, false),
    ] {
        folder.write(
            "main.game.ron",
            format!(r#"({fields} files: ["a.world.ron"])"#),
        );
        let problems = bevy_wayfarer::tools::check(|app| folder.set_up(app));
        assert_eq!(
            problems.iter().any(|it| it.code == "no-title"),
            warns,
            "{fields}"
        );
    }
}

const CHILD_FOLDER: &str = "WAYFARER_TEST_SAVES_FOR_EVER_IN";

/// This test runs itself as the process that is killed.
#[test]
fn a_process_killed_while_it_saves_leaves_a_whole_save() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    let world = play.app().world_mut();
    if let Some(saves) = env::var_os(CHILD_FOLDER) {
        drop(folder);
        world.insert_resource(SaveFolder(saves.into()));
        // A long comment makes each write long enough to be interrupted.
        let (slots, save) = (SaveSlots::of(world), world.save_game().unwrap());
        let save = format!("/*{}*/{save}", " ".repeat(200_000));
        for round in 0..10_000 {
            slots.write("slot", &save).unwrap();
            println!("saved {round}");
        }
        return;
    }
    let slots = SaveSlots::of(world);
    for kill in 0..40 {
        let mut child = Command::new(env::current_exe().unwrap())
            .args([
                "--exact",
                "slots::a_process_killed_while_it_saves_leaves_a_whole_save",
                "--nocapture",
            ])
            .env(CHILD_FOLDER, slots.folder())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(
            output.any(|line| line.unwrap().contains("saved")),
            "the child saves"
        );
        thread::sleep(Duration::from_micros(kill * 137));
        child.kill().unwrap();
        child.wait().unwrap();
        world.load_save(slots.read("slot").unwrap()).unwrap();
    }
}
