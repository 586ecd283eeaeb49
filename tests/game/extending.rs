//! A game's own kinds of file and lints.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{
        Diagnostic, Diagnostics,
        document::{Document, FileFormat, Table},
        testing::TestAppExt,
    },
    events::params::Resolver,
    game::{FileContext, FileKindAppExt, LintAppExt, LintContext},
    prelude::*,
    tools,
};
use serde::Deserialize;

use crate::folder::{GameFolder, WORLD};

#[derive(Deserialize, TypePath)]
#[serde(deny_unknown_fields)]
struct SpellsFile {
    costs: Table<u32>,
}

impl FileFormat for SpellsFile {
    const EXTENSIONS: &[&str] = &["spells.ron", "spells.json"];
}

#[derive(Resource)]
struct Spells(Vec<(Id, u32)>);

fn define(files: &[Document<SpellsFile>], _: &mut FileContext, _: &mut Diagnostics) -> Spells {
    let files = files.iter().filter_map(Document::value);
    Spells(files.flat_map(|file| file.costs.0.clone()).collect())
}

struct Spell;

impl Param for Spell {
    fn kind() -> String {
        "spell".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let Spells(spells) = resolver.world().resource();
        let known = spells.iter().find(|(id, _)| *id == text);
        known
            .map(|_| Self)
            .ok_or_else(|| resolver.error("no such spell"))
    }
}

#[derive(Params)]
struct Cast {
    _spell: Spell,
}

impl Action for Cast {
    type State = ();
}

fn free_spells(game: &LintContext, problems: &mut Diagnostics) {
    let Spells(spells) = game.world.resource();
    for (id, _) in spells.iter().filter(|(_, cost)| *cost == 0) {
        problems.push(Diagnostic::warning(
            "free-spell",
            default(),
            format!("`{id}` is free"),
        ));
    }
}

fn folder(fields: &str) -> GameFolder {
    let folder = GameFolder::new(WORLD, r#"(name: "a", actions: ["cast fire"])"#);
    let files = r#"["a.world.ron", "a.events.ron", "a.spells.ron", "more/spells.json"]"#;
    folder.write("main.game.ron", format!("(files: {files}, {fields})"));
    folder.write("a.spells.ron", r#"(costs: {"fire": 3})"#);
    folder.write("more/spells.json", r#"{"costs": {"glow": 0, "hush": 0}}"#);
    folder
}

fn set_up(folder: &GameFolder, app: &mut App) {
    folder.set_up(app);
    app.add_file_kind(define)
        .add_lint("free-spell", free_spells)
        .add_action::<Cast>("cast");
}

/// Each problem with one of these codes, as `file: message`.
fn check(folder: &GameFolder, codes: &[&str]) -> Vec<String> {
    let problems = tools::check(|app| set_up(folder, app));
    let wanted = problems.iter().filter(|it| codes.contains(&it.code));
    wanted
        .map(|it| format!("{}: {}", it.place, it.summary()))
        .collect()
}

fn reload_until(app: &mut App, file: &'static str, seen: impl Fn(&World) -> bool) {
    app.world().resource::<AssetServer>().reload(file);
    let deadline = Instant::now() + Duration::from_secs(60);
    while !seen(app.world()) {
        assert!(Instant::now() < deadline, "the edit was never taken up");
        app.update();
    }
}

#[test]
fn an_edit_to_an_own_file_is_taken_up_whole_or_not_at_all() {
    let (folder, mut app) = (folder(""), App::new());
    set_up(&folder, app.add_plugins(MinimalPlugins));
    app.finish_loading().unwrap();
    let costs = |world: &World| Vec::from_iter(world.resource::<Spells>().0.iter().map(|it| it.1));
    assert_eq!(costs(app.world()), [3, 0, 0]);

    // The script still casts `fire`.
    folder.write("a.spells.ron", r#"(costs: {"ice": 4})"#);
    reload_until(&mut app, "a.spells.ron", |world| {
        let mut problems = world.resource::<LoadStatus>().problems();
        problems.any(|it| it.message == "no such spell")
    });
    assert_eq!(costs(app.world()), [3, 0, 0]);

    folder.write("a.spells.ron", r#"(costs: {"fire": 5})"#);
    reload_until(&mut app, "a.spells.ron", |world| costs(world) == [5, 0, 0]);
}

#[test]
fn faults_in_own_files_have_their_places() {
    let folder = folder("");
    folder.write("a.spells.ron", "(costs: {},\n cots: {})");
    std::fs::remove_file(folder.path().join("more/spells.json")).unwrap();
    let found = check(&folder, &["unknown-field", "unreadable-file"]);
    assert!(found[0].starts_with("a.spells.ron:2:2"), "{found:?}");
    assert!(found[1].starts_with("main.game.ron:1:57"), "{found:?}");

    folder.write("main.game.ron", r#"(files: ["misspells.ron"])"#);
    let found = check(&folder, &["file-kind"]);
    assert!(
        found[0].ends_with("also reads `.spells.ron`, `.spells.json`"),
        "{found:?}"
    );
}

#[test]
fn an_own_lint_can_be_allowed() {
    for (allow, left) in [
        ("", 2),
        (r#""free-spell: glow""#, 1),
        (r#""free-spell""#, 0),
    ] {
        let found = check(
            &folder(&format!("allow: [{allow}]")),
            &["free-spell", "bad-allow"],
        );
        assert_eq!(found.len(), left, "{found:?}");
    }
}
