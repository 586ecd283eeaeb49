//! `wayfarer pack`. `.ci/window-test` and `.ci/browser-test` play what it writes.

use std::{collections::BTreeSet, path::PathBuf, time::UNIX_EPOCH};

use super::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_wayfarer");

fn write(folder: &TempDir, name: &str, text: impl AsRef<[u8]>) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

fn pack_command(folder: &TempDir, args: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    (command.arg("pack").args(args))
        .current_dir(folder)
        .env("WAYFARER_CACHE_DIR", "cache");
    command
}

/// Packs for the web, with a stand-in for the runtime in the cache.
fn pack(folder: &TempDir, args: &[&str]) -> Ran {
    let built = fs::metadata(PROGRAM).unwrap().modified().unwrap();
    let stamp = built.duration_since(UNIX_EPOCH).unwrap().as_millis();
    for name in ["runtime.js", "runtime_bg.wasm"] {
        write(folder, &format!("cache/web/runtime-{stamp}/{name}"), "");
    }
    run(pack_command(folder, args).arg("--web"))
}

fn files_below(folder: PathBuf) -> BTreeSet<String> {
    let entries = walkdir::WalkDir::new(&folder).into_iter().flatten();
    let files = entries.filter(|it| it.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(&folder).unwrap().display().to_string();
    files.map(|it| name(it.path()).replace('\\', "/")).collect()
}

/// Packs `game`, and gives the names of the assets.
#[track_caller]
fn packed_assets(folder: &TempDir) -> Vec<String> {
    let ran = pack(folder, &["game", "--out", "site", "--force"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    Vec::from_iter(files_below(folder.path().join("site/assets")))
}

#[test]
fn a_pack_has_the_files_that_the_game_uses_and_its_licences() {
    let folder = TempDir::new().unwrap();
    wayfarer(&folder, &["new", "game", "--rpg"], "");
    for name in [
        "LICENSE.txt",
        "sprites/CREDITS.md",
        "items/Pack-License.txt",
        "LICENSES/CC.txt",
    ] {
        write(&folder, &format!("game/{name}"), "");
    }
    let mut used = files_below(folder.path().join("game"));
    for unused in ["win.transcript", "sprites/block.png", "sprites/chest.png"] {
        assert!(used.remove(unused));
    }
    for name in [
        "notes.txt",
        "sprites/unused.png",
        "credits.psd",
        "license.key",
        "old.events.ron",
        "drafts/LICENSE",
    ] {
        write(&folder, &format!("game/{name}"), "");
    }
    assert_eq!(packed_assets(&folder), Vec::from_iter(used));
    let ran = wayfarer(&folder, &["check", "site/assets"], "");
    assert_eq!(ran.out, "0 errors, 0 warnings\n");
    let licences = fs::read_to_string(folder.path().join("site/LICENCES.txt")).unwrap();
    for name in ["Open Font License", "Alegreya", "bevy_ecs", "Wayfarer"] {
        assert!(licences.contains(name), "{name}");
    }
}

#[test]
fn a_name_that_is_worked_out_in_play_brings_the_files_that_it_could_be() {
    let sounds_packed_for = |action: &str| {
        let folder = folder(&format!(
            r#"(name: "a", trigger: Command(["hum"]), actions: ["set_variable tune,1", "{action}"])"#
        ));
        for name in ["sounds/a.ogg", "sounds/b.ogg", "voice/c.wav", "a.png"] {
            write(&folder, &format!("game/{name}"), "");
        }
        packed_assets(&folder)[3..].join(" ")
    };
    for (action, expected) in [
        ("play_sound a", "sounds/a.ogg"),
        ("play_sound a,{tune}", "sounds/a.ogg"),
        (
            "play_sound {if tune > 1 then 'b' else 'voice/c.wav'}",
            "sounds/b.ogg voice/c.wav",
        ),
        ("play_sound {tune}", "sounds/a.ogg sounds/b.ogg voice/c.wav"),
    ] {
        assert_eq!(sounds_packed_for(action), expected, "{action}");
    }
}

#[test]
fn a_file_outside_the_games_folder_keeps_its_place_beside_it() {
    let folder = folder("");
    write(&folder, "b.world.json", TWO_ROOMS);
    let list = |file: &str| {
        let game = format!(r#"(title: "Two", files: [{file:?}])"#);
        write(&folder, "game/main.game.ron", game);
    };
    list("../b.world.json");
    assert_eq!(
        packed_assets(&folder),
        ["b.world.json", "game/main.game.ron"]
    );
    list("../game/a.world.json");
    assert_eq!(
        packed_assets(&folder),
        ["game/a.world.json", "game/main.game.ron"]
    );
}

#[test]
fn names_that_would_fail_on_another_computer_are_refused() {
    let elsewhere = TempDir::new().unwrap();
    write(&elsewhere, "a.wav", "");
    let absolute = elsewhere.path().join("a.wav").display().to_string();
    for (name, cause) in [
        (&*absolute, "relative path"),
        ("Sounds/b.wav", "letter case"),
    ] {
        let actions = ["play_sound a".into(), format!("play_sound {name}")];
        let folder = folder(&format!(
            r#"(name: "a", trigger: Enter, actions: {actions:?})"#
        ));
        write(&folder, "game/sounds/a.ogg", "");
        write(&folder, "game/Sounds/b.wav", "");
        let ran = pack(&folder, &["game", "--out", "site"]);
        assert!(ran.status == 1 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
#[cfg(unix)]
fn a_pack_follows_no_link_out_of_its_folder() {
    use std::os::unix::fs::symlink;

    let folder = folder("");
    write(&folder, "other/main.game.ron", "mine");
    let [site, other] = ["site", "other"].map(|it| folder.path().join(it));
    fs::create_dir(&site).unwrap();
    symlink(&other, site.join("assets")).unwrap();
    symlink(other.join("main.game.ron"), site.join("wayfarer-pack.json")).unwrap();
    assert_eq!(
        pack(&folder, &["game", "--out", "site", "--force"]).status,
        1
    );
    fs::remove_file(site.join("assets")).unwrap();
    packed_assets(&folder);
    assert_eq!(fs::read(other.join("main.game.ron")).unwrap(), b"mine");
}

#[test]
fn a_game_with_errors_or_that_needs_its_own_rust_is_refused() {
    let folder = folder(r#"(name: "a", trigger: Enter, actions: ["ring"])"#);
    let ran = pack(&folder, &["game", "--out", "site"]);
    assert!(ran.status == 1 && ran.err.contains("unknown-action"));

    let declare = |cosmetic| {
        let game = format!(
            r#"(title: "Two", files: ["a.world.json", "a.events.ron"],
                external: (actions: {{"ring": (cosmetic: {cosmetic})}}))"#
        );
        write(&folder, "game/main.game.ron", game);
        pack(&folder, &["game", "--out", "site"])
    };
    let ran = declare(false);
    assert!(
        ran.status == 1 && ran.err.contains("--program"),
        "{}",
        ran.err
    );
    assert!(!folder.path().join("site").exists());
    let ran = declare(true);
    assert!(ran.status == 0 && ran.err.contains("`ring`"), "{}", ran.err);
}

#[test]
fn nothing_is_replaced_unasked_and_nothing_stale_is_left() {
    let folder = folder(r#"(name: "a", trigger: Enter, actions: ["play_sound a"])"#);
    write(&folder, "game/sounds/a.ogg", "");
    write(&folder, "site/index.html", "mine");
    write(&folder, "site/CNAME", "mine");
    assert_eq!(pack(&folder, &["game", "--out", "site"]).status, 1);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("site/index.html"), "mine");

    assert_eq!(packed_assets(&folder).len(), 4);
    write(&folder, "game/a.events.ron", "()");
    assert_eq!(packed_assets(&folder).len(), 3);
    assert!(!folder.path().join("site/assets/sounds").exists());
    assert_eq!(read("site/CNAME"), "mine");
}

#[test]
fn a_pack_never_removes_the_game_itself_or_a_file_outside_its_folder() {
    let folder = folder("");
    write(
        &folder,
        "site/wayfarer-pack.json",
        r#"{"files": ["../two.json"]}"#,
    );
    packed_assets(&folder);
    assert!(folder.path().join("two.json").exists());

    let ran = pack(&folder, &["site/assets", "--out", "site", "--force"]);
    assert!(
        ran.status == 1 && ran.err.contains("game itself"),
        "{}",
        ran.err
    );
    assert_eq!(files_below(folder.path().join("site/assets")).len(), 3);
}

#[test]
fn a_title_stays_text_in_the_page() {
    let folder = folder("");
    let game = r#"(title: "</script><!-- <b>", files: ["a.world.json"])"#;
    write(&folder, "game/main.game.ron", game);
    packed_assets(&folder);
    let page = fs::read_to_string(folder.path().join("site/index.html")).unwrap();
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split('<').next().unwrap()).unwrap();
    assert_eq!(data["title"], "</script><!-- <b>");
}

#[test]
fn a_program_of_ones_own_gets_all_its_assets_and_opens_no_console_on_windows() {
    let folder = folder("");
    write(&folder, "game/.git/HEAD", "");
    write(&folder, "game/shaders/a.wgsl", "");
    let mut program = vec![0; 512];
    program[..2].copy_from_slice(b"MZ");
    program[0x3c] = 128;
    program[128..132].copy_from_slice(b"PE\0\0");
    program[220] = 3;
    write(&folder, "mine.exe", &program);
    let pack = |out| {
        run(&mut pack_command(
            &folder,
            &["game", "--program", "mine.exe", "--out", out],
        ))
    };
    assert_eq!((pack("game/out").status, pack("out").status), (1, 0));
    let out = folder.path().join("out");
    assert_eq!(
        Vec::from_iter(files_below(out.join("assets"))),
        [
            "a.events.ron",
            "a.world.json",
            "main.game.ron",
            "shaders/a.wgsl"
        ]
    );
    program[220] = 2;
    assert_eq!(fs::read(out.join("mine.exe")).unwrap(), program);
}

#[test]
#[cfg(all(feature = "view", not(feature = "audio")))]
fn a_desktop_pack_says_that_it_is_silent() {
    let folder = folder(r#"(name: "a", trigger: Enter, actions: ["play_sound a"])"#);
    write(&folder, "game/sounds/a.ogg", "");
    let ran = run(&mut pack_command(&folder, &["game", "--out", "out"]));
    assert!(ran.status == 0 && ran.err.contains("silent"), "{}", ran.err);
    let program = format!("out/Two{}", std::env::consts::EXE_SUFFIX);
    assert!(folder.path().join(program).is_file());
}

#[test]
#[cfg(unix)]
fn the_runtime_is_built_once_and_a_missing_tool_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let folder = folder("");
    let tools = folder.path().join("tools");
    let install = |name: &str, script: &str| {
        write(
            &folder,
            &format!("tools/{name}"),
            format!("#!/bin/sh\n{script}"),
        );
        fs::set_permissions(tools.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    };
    let pack =
        |out| run(pack_command(&folder, &["game", "--web", "--out", out]).env("PATH", &tools));
    assert!(pack("a").err.contains("https://rustup.rs"));

    install("rustc", "echo /no/such/folder");
    install("cargo", "echo 'registry#wasm-bindgen@0.2.7'");
    install("wasm-bindgen", "echo wasm-bindgen 0.2.70");
    let told = pack("a").err;
    assert!(
        told.contains("`rustup target add wasm32-unknown-unknown`"),
        "{told}"
    );
    assert!(
        told.contains("`cargo install wasm-bindgen-cli --version 0.2.7`"),
        "{told}"
    );

    install("rustc", "echo /");
    install(
        "wasm-bindgen",
        r#"echo wasm-bindgen 0.2.7
           while [ $# -gt 0 ]; do [ "$1" = --out-dir ] && printf '\0asm\1\0\0\0' >"$2/runtime_bg.wasm"; shift; done; true"#,
    );
    assert_eq!(pack("a").status, 0);
    fs::remove_dir_all(&tools).unwrap();
    assert_eq!(pack("b").status, 0);
}
