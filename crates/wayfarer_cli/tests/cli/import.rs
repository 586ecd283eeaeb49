use super::*;

const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
<objectgroup><object type="init"><properties>
<property name="act1" value="set_variable here:yes"/>
</properties></object></objectgroup></map>"#;

#[test]
fn import_writes_a_game_that_plays_and_reports_at_the_mods_lines() {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("mod/maps")).unwrap();
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join("mod/maps").join(name), text).unwrap()
    };
    let import = |more: &[&str]| {
        wayfarer(
            &folder,
            &[&["import", "tuxemon", "mod", "--out", "out"], more].concat(),
            "",
        )
    };
    assert!(import(&[]).err.contains("has no `.tmx` map") && !folder.path().join("out").exists());

    write("hut.tmx", MAP);
    let ran = import(&[]);
    assert!(
        ran.status == 0 && ran.out.contains("Events: 1 (1 imported"),
        "{}",
        ran.out
    );
    let played = wayfarer(&folder, &["play", "out/main.game.ron", "--json"], "");
    assert_eq!(played.objects()[0]["variables"]["here"], "yes");
    assert_eq!(
        wayfarer(&folder, &["check", "out/main.game.ron", "--json"], "").out,
        ""
    );

    write("hut.tmx", &MAP.replace("set_variable", "set_varaible"));
    let ran = import(&[]);
    assert!(
        ran.status == 1 && ran.err.contains("--force"),
        "{}",
        ran.err
    );
    assert!(
        import(&["--force", "--start", "hat"])
            .err
            .contains("did you mean `hut`?")
    );
    let ran = import(&["--force", "--json"]);
    let error = ran.objects().pop().unwrap();
    assert_eq!(
        json!([ran.status, error["severity"], error["file"], error["line"]]),
        json!([1, "error", "mod/maps/hut.tmx", 3])
    );
}
