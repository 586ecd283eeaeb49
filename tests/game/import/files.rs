//! What is read, what is written, and what is left alone.

use std::fs;

use super::*;

#[test]
fn only_force_replaces_an_import_and_it_spares_what_others_wrote() {
    let the_mod = Mod::new(&[]);
    let folder = the_mod.0.path();
    the_mod.import_to("out", false).unwrap();
    the_mod.0.write("out/notes.txt", "mine");
    the_mod.0.write("out/main.game.ron", "edited");
    assert_eq!(
        the_mod.import_to("out", false).unwrap_err().kind(),
        io::ErrorKind::AlreadyExists
    );
    assert_eq!(the_mod.written("main.game.ron"), "edited");

    fs::remove_file(folder.join("mod/maps/barn.tmx")).unwrap();
    the_mod.0.write(
        "out/.imported",
        the_mod.written(".imported") + "../mod/maps/attic.tmx\n",
    );
    the_mod.import();
    assert!(
        the_mod.written("main.game.ron").contains("attic")
            && the_mod.written("notes.txt") == "mine"
    );
    assert!(
        !folder.join("out/maps/barn.tmx").exists() && folder.join("mod/maps/attic.tmx").exists()
    );

    the_mod.0.write("other/main.world.ron", "mine");
    for (out, cause) in [
        ("other", "no import wrote it"),
        ("mod", "the mod itself"),
        (".", "the mod itself"),
        ("nowhere/../mod", "a folder that does not exist"),
    ] {
        let error = the_mod.import_to(out, true).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(!folder.join(out).join("main.game.ron").exists());
    }
}

#[cfg(unix)]
#[test]
fn force_does_not_write_through_a_link() {
    let the_mod = Mod::new(&[]);
    let folder = the_mod.0.path();
    the_mod.import();
    fs::remove_dir_all(folder.join("out/maps")).unwrap();
    std::os::unix::fs::symlink(folder.join("mod/maps"), folder.join("out/maps")).unwrap();
    assert!(the_mod.import_to("out", true).is_err() && folder.join("mod/maps/attic.tmx").exists());
}

#[test]
fn tilesets_and_music_come_along_even_from_another_mod() {
    let the_mod = Mod::new(&[
        "a | | not music_playing theme | play_music theme; teleport player,barn.tmx,1,1",
    ]);
    let tileset = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="t.png" width="16" height="16"/></tileset>"#;
    the_mod.0.write("base/gfx/t.tsx", tileset);
    the_mod.0.write("base/gfx/t.png", crate::folder::PICTURE);
    let with_tileset = r#"<tileset firstgid="1" source="../../base/gfx/t.tsx"/><objectgroup>"#;
    the_mod.write(
        "maps/attic.tmx",
        tmx(&[], "").replace("<objectgroup>", with_tileset),
    );
    the_mod.write(
        "db/music/all.json",
        r#"[{"slug": "theme", "file": "Main Theme.mp3"}]"#,
    );
    assert_finds(
        &the_mod.write("music/Main Theme.mp3", "sound").import(),
        &[],
    );
    assert!(the_mod.0.path().join("out/mods/base/gfx/t.png").is_file());
    assert_eq!(the_mod.written("music/theme.mp3"), "sound");
}

#[test]
fn a_faulty_property_costs_only_itself() {
    let properties = xml_properties(&[("enter_from", "above")]);
    let wall = format!(
        r#"<object type="collision" x="0" y="0" width="16" height="16">{properties}</object>"#
    );
    let report = Mod::new(&[])
        .write("maps/barn.tmx", tmx(&[], &wall))
        .import();
    assert_finds(
        &report,
        &[
            ("barn.tmx:1 unreachable-room", ""),
            ("barn.tmx:3 bad-value", "the property is left out"),
        ],
    );
}

#[test]
fn a_map_that_hides_deep_nesting_is_left_out() {
    let groups = "<group><!-- </group> -->".repeat(100_000);
    for (map, finding) in [
        (format!("<map>{groups}"), "barn.tmx:1 limit"),
        (
            format!("<!DOCTYPE map [<!ENTITY e '{groups}'>]><map>&e;</map>"),
            "barn.tmx:1 unsupported-map",
        ),
    ] {
        let report = Mod::new(&[]).write("maps/barn.tmx", map).import();
        let found = findings(&report);
        assert!(found.iter().any(|it| it.starts_with(finding)), "{found:?}");
    }
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let events = "# Café\nevents:\n  Café:\n    type: init\n    actions:\n    - translated_dialog hello\n    - wiat 1\n";
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| {
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    let results = encodings.map(|encode| {
        let the_mod = Mod::new(&[]);
        the_mod
            .write("maps/attic.yaml", encode(events))
            .write("maps/attic.tmx", encode(&tmx(&[], "")));
        let report = the_mod
            .write("l18n/en_US/LC_MESSAGES/base.po", encode(TEXTS))
            .import();
        (
            findings(&report),
            ["events/attic.events.ron", "texts/en_us.texts.ron"].map(|it| the_mod.written(it)),
        )
    });
    assert!(
        results[0].0[0].starts_with("attic.yaml:7 unknown-action"),
        "{:?}",
        results[0].0
    );
    assert!(results.iter().all(|it| *it == results[0]));
}
