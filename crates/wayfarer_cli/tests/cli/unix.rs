//! Closed streams, named pipes, and names that are not UTF-8.

#![cfg(unix)]

use std::io;
#[cfg(target_os = "linux")]
use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use super::*;

const FAULTY: &str = r#"(name: "a", actions: ["bogus"])"#;
const WARNS_AND_WINS: &str =
    r#"(name: "a", trigger: Command(["go on"]), actions: ["say {@none}", "win"])"#;
const ENDLESS: &str = r#"(name: "a", actions: [(while: [], do: ["wait 9999"])])"#;

fn command(folder: impl AsRef<Path>, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wayfarer"));
    command.args(args.split(' ')).current_dir(folder);
    command.stdin(Stdio::null());
    command
}

/// A pipe whose reader has gone.
fn unread() -> io::PipeWriter {
    io::pipe().unwrap().1
}

fn make_fifo(path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::remove_file(path).ok();
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
fn the_exit_status_holds_when_nobody_reads() {
    for (events, args, status) in [
        (FAULTY, "check game", 1),
        (FAULTY, "check game --json", 1),
        (FAULTY, "play game", 1),
        (FAULTY, "test game", 1),
        (FAULTY, "map game", 1),
        (FAULTY, "solve game", 1),
        (ENDLESS, "play game --json", 1),
        ("", "solve game", 1),
        ("", "map game --out no/such.svg", 1),
        ("", "import tuxemon nowhere --out made", 1),
        ("", "map game", 0),
        ("", "new made", 0),
        (WARNS_AND_WINS, "check game", 0),
        (WARNS_AND_WINS, "play game --record a.transcript", 0),
        (WARNS_AND_WINS, "solve game --out plays", 0),
    ] {
        let folder = folder(events);
        let mut command = command(&folder, args);
        let ended = command.stdout(unread()).stderr(unread()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{args} with {events}");
    }
}

#[test]
fn play_goes_on_when_nobody_reads_its_warnings() {
    let folder = folder(WARNS_AND_WINS);
    let mut play = command(&folder, "play game");
    let output = play.stderr(unread()).output().unwrap();
    assert_eq!(output.stdout, b"You're in the great room.\n");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_is_a_failure() {
    let folder = folder("");
    for args in ["check game", "map game", "play game"] {
        let full = fs::File::create("/dev/full").unwrap();
        let output = command(&folder, args).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{args}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_needs_no_utf8_name() {
    let (folder, name) = (folder(""), OsStr::from_bytes(b"caf\xE9"));
    let game = folder.path().join(name);
    fs::rename(folder.path().join("game"), &game).unwrap();
    for args in ["check", "play", "map"] {
        let outside = command(&folder, args).arg(name).output().unwrap();
        let inside = command(&game, args).arg(".").output().unwrap();
        assert!(outside.status.success(), "{outside:?}");
        assert!(inside.status.success(), "{inside:?}");
    }

    let name = OsStr::from_bytes(b"caf\xE9.game.ron");
    fs::rename(game.join("main.game.ron"), game.join(name)).unwrap();
    let output = command(&game, "check").arg(name).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("not UTF-8"));
}

#[test]
fn a_named_pipe_is_refused_without_waiting() {
    for (file, args) in [
        ("main.game.ron", "check ."),
        ("main.world.ron", "check ."),
        ("main.events.ron", "map ."),
        ("maps/garden.tmx", "play ."),
        ("maps/tiles.tsx", "check ."),
        ("a.transcript", "test . a.transcript"),
        ("saves/a.save.ron", "play . --save-dir saves"),
    ] {
        let folder = TempDir::new().unwrap();
        wayfarer(&folder, &["new", ".", "--tiles"], "");
        make_fifo(&folder.path().join(file));
        let ran = wayfarer(&folder, &Vec::from_iter(args.split(' ')), "load a\n");
        let said = ran.out + &ran.err;
        assert!(said.contains("not an ordinary file"), "{file}: {said}");
    }
}

#[test]
fn a_transcript_can_come_from_standard_input() {
    let (args, transcript) = (
        ["test", "game", "/dev/stdin"],
        "You're in the great room.\n",
    );
    let ran = wayfarer(folder(""), &args, transcript);
    assert!(ran.out.contains("/dev/stdin") && !ran.out.contains("cannot read"));
}

#[test]
#[cfg(target_os = "linux")]
fn at_a_terminal_pasted_lines_are_played_and_ctrl_c_stops_a_slow_one() {
    use io::Read;

    let folder = folder(
        r#"(name: "a", trigger: Command(["spin"]), actions: [(while: [], do: ["set_variable i,0",
            (while: ["variable_is i,<,20000"], do: ["variable_math i,+,1"]), "wait 0"])])"#,
    );
    // `script` gives the command a terminal, and `timeout` ends it if the test fails.
    let play = format!("exec '{}' play game", env!("CARGO_BIN_EXE_wayfarer"));
    let mut script = Command::new("timeout")
        .args(["60", "script", "-qec", &play, "/dev/null"])
        .current_dir(&folder)
        .env("TERM", "xterm")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut keys, mut screen) = (script.stdin.take().unwrap(), script.stdout.take().unwrap());
    let mut type_after = |awaited: &str, typed: &str| {
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(awaited.as_bytes()) {
            screen.read_exact(&mut byte).expect(awaited);
            seen.extend(byte);
        }
        keys.write_all(typed.as_bytes()).unwrap();
    };
    type_after("> ", "south\rspin\r");
    type_after("small room", "");
    type_after("spin", "");
    type_after("\n", "\x03");
    assert_eq!(script.wait().unwrap().code(), Some(130));
}
