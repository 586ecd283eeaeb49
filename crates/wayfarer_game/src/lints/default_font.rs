//! The characters of the view's own font, for `check` to know with or without a view.

use std::ops::RangeInclusive;

/// As `fc-query --format=%{charset}` lists them.
#[rustfmt::skip]
const CHARACTERS: &[RangeInclusive<u32>] = &[
    0x20..=0x7E, 0xA0..=0x148, 0x14A..=0x17E, 0x1A0..=0x1A1, 0x1AF..=0x1B0, 0x218..=0x21B,
    0x300..=0x304, 0x306..=0x30C, 0x327..=0x328, 0x384..=0x38A, 0x38C..=0x38C, 0x38E..=0x3A1,
    0x3A3..=0x3CE, 0x400..=0x45F, 0x490..=0x491, 0x1E9E..=0x1E9E, 0x1EA0..=0x1EF9, 0x2010..=0x2010,
    0x2012..=0x2015, 0x2018..=0x201A, 0x201C..=0x201E, 0x2020..=0x2022, 0x2026..=0x2026,
    0x2039..=0x203A, 0x20AC..=0x20AC, 0x2122..=0x2122, 0x2190..=0x2193, 0x2212..=0x2212,
];

pub(super) fn has(character: char) -> bool {
    CHARACTERS.iter().any(|it| it.contains(&character.into()))
}

#[test]
fn the_list_is_that_of_the_views_font() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../wayfarer_view/fonts/AlegreyaSans-Medium.ttf"
    );
    let file = std::fs::read(path).unwrap();
    let font = ttf_parser::Face::parse(&file, 0).unwrap();
    for character in (' '..'\u{FFFF}').filter(|it| !it.is_control()) {
        assert_eq!(
            has(character),
            font.glyph_index(character).is_some(),
            "{character:?}"
        );
    }
}
