use proptest::{prelude::*, test_runner::RngSeed};
use wayfarer_tiles::TileMap;

use crate::support::*;

#[track_caller]
pub fn assert_problem(map: &TileMap, code: &str, at: &str, words: &str) {
    let [problem] = &map.problems[..] else {
        panic!("{:?}", map.problems)
    };
    assert_eq!(problem.code, code, "{problem}");
    assert!(problem.place.to_string().starts_with(at), "{problem}");
    assert!(problem.summary().contains(words), "{problem}");
}

#[test]
fn each_fault_is_named_at_its_place() {
    let good = drawn(
        &["..", ".#"],
        &object("character", "ada", (1, 0), &[("facing", "up")]),
    );
    let csv = r#"encoding="csv">1,1,1,2"#;
    for (from, to, code, at, words) in [
        (
            "orthogonal",
            "isometric",
            "unsupported-map",
            "1:34",
            "isometric maps",
        ),
        (
            "<layer ",
            r#"<layer mode="multiply" "#,
            "ignored-feature",
            "3:14",
            "`mode` is ignored",
        ),
        (
            "<layer ",
            r#"<layer tintcolor="red" "#,
            "bad-map",
            "3:19",
            "a colour",
        ),
        (
            r#"l" width="2""#,
            r#"l" width="99999""#,
            "bad-map",
            "1:53",
            "1 to 1024",
        ),
        (
            r#"tilecount="8""#,
            r#"tilecount="4000000000""#,
            "bad-map",
            "2:",
            "0 to 262144",
        ),
        (
            "1,1,1,2",
            "1,1,9,2",
            "unknown-tile",
            "3:68",
            "tile 9, at 0,1 in the layer `ground`",
        ),
        ("1,1,1,2", "1,x,1,2", "bad-map", "3:66", "found `x`"),
        ("1,1,1,2", "1,1,1", "bad-map", "3:43", "only 3 of its 4"),
        ("1,1,1,2", "1,1,1,2,1", "bad-map", "3:43", "more than its 4"),
        (
            csv,
            r#"encoding="base64" compression="zlib">AAAA"#,
            "bad-map",
            "3:43",
            "damaged",
        ),
        (
            csv,
            r#"encoding="base64" compression="lz4">AAAA"#,
            "unsupported-map",
            "3:",
            "`lz4`",
        ),
        (
            r#"x="16""#,
            r#"x="160""#,
            "off-map",
            "4:14",
            "`ada` is off the map, at 10,0",
        ),
        (
            r#"x="16""#,
            r#"x="NaN""#,
            "bad-map",
            "4:",
            "expected a number",
        ),
        (r#"name="ada""#, "", "bad-map", "4:14", "needs its id"),
        (r#""up""#, r#""north""#, "bad-value", "4:", "found `north`"),
        (
            "facing",
            "facng",
            "unknown-property",
            "4:",
            "did you mean `facing`",
        ),
        (
            "character",
            "charcter",
            "unknown-class",
            "4:",
            "did you mean `character`",
        ),
        (
            r#"value="down""#,
            r#"value="dwon""#,
            "bad-value",
            "2:",
            "`ledge`",
        ),
        ("</layer>", "</layr>", "syntax", "3:", "XML"),
        ("\n</map>", "", "syntax", "4:", "XML"),
    ] {
        assert!(good.contains(from), "{from}");
        let map = read_with(good.replacen(from, to, 1), &[]);
        assert_problem(&map, code, &format!("maps/a.tmx:{at}"), words);
    }
}

#[test]
fn a_faulty_tileset_is_blamed_where_it_can_be_mended() {
    let map = tmx(1, 1, r#"<tileset firstgid="1" source="t.tsx"/>"#);
    let with = |tsx: &str| read_with(&map, &[("maps/t.tsx", tsx)]);
    assert_problem(
        &read_with(&map, &[]),
        "unreadable-file",
        "maps/a.tmx:2:31",
        "`maps/t.tsx`",
    );
    assert_problem(&with("{\n\"name\": }"), "syntax", "maps/t.tsx:2:9", "JSON");
    assert_problem(
        &with(&map),
        "bad-map",
        "maps/t.tsx:1:1",
        "expected a Tiled tileset",
    );
    let animated = r#"<tile id="0"><animation><frame tileid="8" duration="1"/></animation>"#;
    let tsx = tileset("").replace(r#"<tile id="0">"#, animated);
    assert_problem(&with(&tsx), "unknown-tile", "maps/t.tsx:1:", "no tile 8");
}

#[test]
fn files_that_would_never_end_are_refused() {
    let deep = tmx(1, 1, &"<group>".repeat(100_000));
    assert_problem(&read_with(deep, &[]), "limit", "maps/a.tmx:2:", "nested");
    let own = r#"<template><object template="e.tx"/></template>"#;
    let map = read_with(
        drawn(&["."], r#"<object template="e.tx"/>"#),
        &[("maps/e.tx", own)],
    );
    assert_problem(&map, "unsupported-map", "maps/e.tx:1:", "template");
}

/// Markup that holds text which only looks like tags.
fn disguises(tags: &str) -> [String; 3] {
    [
        format!("<!-- > {tags} -->"),
        format!("<![CDATA[ > {tags} ]]>"),
        format!("<?note > {tags} ?>"),
    ]
}

#[test]
fn false_closing_tags_do_not_hide_deep_nesting() {
    for closing in disguises("</group>") {
        let deep = tmx(1, 1, &format!("<group>{closing}").repeat(100_000));
        assert_problem(&read_with(deep, &[]), "limit", "maps/a.tmx:2:", "nested");
    }
}

#[test]
fn false_opening_tags_are_not_nesting() {
    for opening in disguises(&"<group>".repeat(100_000)) {
        assert!(read(&drawn(&["."], &opening)).is_readable());
    }
}

#[test]
fn a_doctype_does_not_hide_deep_nesting() {
    let groups = "<group><!-- </group> -->".repeat(100_000);
    let deep = tmx(1, 1, &groups);
    for doctype in [r#"SYSTEM "<""#, r#"SYSTEM "><!--""#, "[<!-- <a ' -->]"] {
        let map = read_with(format!("<!DOCTYPE map {doctype}>{deep}<!-- -->"), &[]);
        assert_problem(&map, "limit", "maps/a.tmx:2:", "nested");
    }
    let deep = tmx(1, 1, &"<group>".repeat(100_000));
    let commented = format!("<!DOCTYPE map [<!-- >> {deep} -->]>{}", drawn(&[".."], ""));
    assert_eq!(read(&commented).size.x, 2);

    let by_entity = format!(
        "<!DOCTYPE map [<!ENTITY e '{groups}'>]>{}",
        tmx(1, 1, "&e;")
    );
    let map = read_with(by_entity, &[]);
    assert_problem(&map, "unsupported-map", "maps/a.tmx:1:25", "entities");
}

#[test]
fn no_value_of_any_attribute_panics() {
    let objects = r#"<object id="1" type="collision" x="0" y="0" rotation="0"><polyline points="0,0 16,16"/></object>
        <object type="collision" x="0" y="0" width="16" height="16"/><object type="door" gid="1" x="0" y="16" width="16" height="16"/>"#;
    let good = drawn(
        &[".v", "*#"],
        &(object("character", "a", (0, 0), &[("wander", "1"), ("range", "1")]) + objects),
    );
    for good in [good.replace(r#"columns="4""#, r#"margin="0""#), good] {
        let parts: Vec<_> = good.split('"').collect();
        for at in (1..parts.len()).step_by(2) {
            for value in ["", "0", "-1", "100", "999999999", "-999999999", "1e30", "é"] {
                let mut parts = parts.clone();
                parts[at] = value;
                let map = read_with(parts.join("\""), &[]);
                assert!(map.is_readable() || map.problems.has_errors());
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_loads_or_says_why_not(at: prop::sample::Index, length in 0..30_usize, byte: u8) {
        let mut bytes = drawn(&[".v", "*#"], &object("character", "a", (0, 0), &[])).into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..(at + length).min(bytes.len()), [byte]);
        let map = read_with(bytes, &[]);
        prop_assert!(map.is_readable() || map.problems.has_errors());
    }
}
