//! Tuxemon mods of our own writing, imported and played.

mod campaign;
mod faults;
mod files;
mod meaning;

use std::{io, path::Path, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Diagnostic, Heading, testing::TestAppExt},
    events::ScriptProblem,
    prelude::*,
    tools::{self, ImportOptions, ImportReport, Playthrough},
};

use crate::folder::{GameFolder, PlayExt};

/// A map of seven tiles by seven, whose middle is 3,3. Its objects begin on line 3.
fn tmx(properties: &[(&str, &str)], objects: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="7" height="7" tilewidth="16" tileheight="16">
{}<objectgroup>
{objects}
</objectgroup></map>"#,
        xml_properties(properties)
    )
}

fn xml_properties(properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    format!(
        "<properties>{}</properties>",
        properties.iter().map(property).collect::<String>()
    )
}

/// A YAML file with each event on a line, from line 2. One is written
/// `name | other fields | conditions | actions`, with `;` between lines.
fn yaml(events: &[&str]) -> String {
    let list = |lines: &str| {
        format!(
            "{:?}",
            Vec::from_iter(lines.split(';').map(str::trim).filter(|it| !it.is_empty()))
        )
    };
    let event = |event: &&str| {
        let [name, fields, conditions, actions] =
            event.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("`{event}` needs four parts");
        };
        let kind = if fields.contains("type") {
            ""
        } else {
            "type: event, "
        };
        format!(
            "  {name}: {{conditions: {}, actions: {}, {kind}{fields}}}\n",
            list(conditions),
            list(actions)
        )
    };
    format!("events:\n{}", events.iter().map(event).collect::<String>())
}

const TO_BARN: &str = "go | | is char_at player | teleport player,barn.tmx,1,1";

const TEXTS: &str = r#"msgid ""
msgstr "Language-Team: English <none>\n"

msgid "hello"
msgstr "Hello, ${{name}}."

msgid "yes"
msgstr "Aye"

msgid "no"
msgstr "Nay"
"#;

/// A mod in `mod/`, which is imported to `out/`.
struct Mod(GameFolder);

impl Mod {
    /// The maps `attic`, where the game starts and which has these events, and `barn`.
    fn new(events: &[&str]) -> Self {
        let the_mod = Self(GameFolder::with_files(&[]));
        the_mod.write("maps/attic.tmx", tmx(&[], ""));
        the_mod.write("maps/barn.tmx", tmx(&[], ""));
        the_mod.write("maps/attic.yaml", yaml(events));
        the_mod.write("l18n/en_US/LC_MESSAGES/base.po", TEXTS);
        the_mod
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.0.write(&format!("mod/{name}"), contents);
        self
    }

    fn import_to(&self, out: &str, force: bool) -> io::Result<ImportReport> {
        import(&self.0.path().join("mod"), &self.0.path().join(out), force)
    }

    fn import(&self) -> ImportReport {
        let report = self.import_to("out", true).unwrap();
        assert!(report.loads, "{:#?}", findings(&report));
        report
    }

    fn written(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join("out").join(name)).unwrap()
    }

    /// The game, and what it says as it opens.
    fn play(&self) -> (Playthrough, String) {
        let report = self.import();
        assert!(!report.has_errors(), "{:#?}", findings(&report));
        let (play, opening) =
            Playthrough::open(|app| set_up(app, &self.0.path().join("out"))).unwrap();
        assert!(!opening.problems.has_errors(), "{}", opening.problems);
        (play, opening.text)
    }
}

fn import(the_mod: &Path, out: &Path, force: bool) -> io::Result<ImportReport> {
    let mut options = ImportOptions::default();
    options.force = force;
    tools::import_tuxemon(the_mod, out, &options, |app| {
        app.add_plugins(WayfarerPlugins);
    })
}

fn set_up(app: &mut App, folder: &Path) {
    let assets = AssetPlugin {
        file_path: folder.to_str().unwrap().into(),
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins((assets, WayfarerPlugins))
        .load_game("main.game.ron");
}

/// Each problem as `file:line code: message`, without the file's folder.
fn findings(report: &ImportReport) -> Vec<String> {
    let line = |it: &Diagnostic| {
        let file = Path::new(it.place.file().unwrap()).file_name().unwrap();
        format!(
            "{}:{} {}: {}",
            file.display(),
            it.place.line(),
            it.code,
            it.summary()
        )
    };
    report.problems.iter().map(line).collect()
}

/// There are just these problems, each given by its start and a part of its message.
#[track_caller]
fn assert_finds(report: &ImportReport, expected: &[(&str, &str)]) {
    let found = findings(report);
    let fits = |(line, (start, part)): (&String, &(&str, &str))| {
        line.starts_with(start) && line.contains(part)
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(fits),
        "{found:#?}"
    );
}

/// Runs some frames, and gives the errors of scripts.
fn run(app: &mut App, frames: usize) -> Vec<String> {
    let mut errors = Vec::new();
    for _ in 0..frames {
        app.update();
        let mut written = app.world_mut().resource_mut::<Messages<ScriptProblem>>();
        let failures = written.drain().filter(|it| it.0.code != "external-missing");
        errors.extend(failures.map(|it| format!("{}: {}", it.0.place, it.0.summary())));
    }
    errors
}

fn send(app: &mut App, intent: Intent) {
    app.world_mut().resource_mut::<Intents>().send(intent);
}

fn is_locked(app: &App) -> bool {
    app.world().resource::<ControlLock>().is_locked()
}

/// A variable as text, which is empty if it is unset.
fn value(app: &App, name: &str) -> String {
    let value = app.world().resource::<Variables>().get(name);
    value.map(ToString::to_string).unwrap_or_default()
}

fn set(app: &mut App, name: &str, value: &str) {
    app.world_mut().resource_mut::<Variables>().set(name, value);
}
