use std::collections::BTreeMap;

use bevy::prelude::*;
use proptest::{prelude::*, test_runner::RngSeed};
use serde::{Deserialize, Serialize};
use wayfarer_core::document::{Document, FileFormat, ShortOrLong, Table};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TypePath)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    text: String,
    maybe: Option<i64>,
    pair: (f64, bool),
    shapes: Vec<Shape>,
    table: Table<ShortOrLong<String, Long>>,
    cased: BTreeMap<String, char>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Line(u8),
    Span(u8, u8),
    Box { wide: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Long {
    size: u32,
}

impl FileFormat for Sample {
    const EXTENSIONS: &[&str] = &["sample.ron"];
}

fn sample() -> impl Strategy<Value = Sample> {
    let text = "[a-zé\"'\\\\/*#(){}\\[\\],:\n😀 ]{0,12}";
    let shape = prop_oneof![
        Just(Shape::Dot),
        any::<u8>().prop_map(Shape::Line),
        any::<(u8, u8)>().prop_map(|(a, b)| Shape::Span(a, b)),
        any::<bool>().prop_map(|wide| Shape::Box { wide }),
    ];
    let shapes = prop::collection::vec(shape, 0..4);
    (
        text,
        any::<Option<i64>>(),
        any::<(i16, bool)>(),
        shapes,
        text,
        (any::<u32>(), prop::char::range(' ', 'ÿ')),
    )
        .prop_map(
            |(text, maybe, (number, flag), shapes, short, (size, letter))| Sample {
                text,
                maybe,
                pair: (f64::from(number) / 4.0, flag),
                shapes,
                table: [
                    ("b", ShortOrLong::Short(short)),
                    ("a", ShortOrLong::Long(Long { size })),
                ]
                .into_iter()
                .collect(),
                cased: [("Key".into(), letter)].into(),
            },
        )
}

fn writings(sample: &Sample) -> [(&'static str, String); 3] {
    let named = ron::ser::PrettyConfig::new()
        .struct_names(true)
        .escape_strings(false);
    [
        ("a.ron", ron::to_string(sample).unwrap()),
        ("a.ron", ron::ser::to_string_pretty(sample, named).unwrap()),
        ("a.json", serde_json::to_string_pretty(sample).unwrap()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn reading_value_by_value_agrees_with_the_parsers(sample in sample()) {
        for (name, text) in writings(&sample) {
            let document = Document::<Sample>::parse(name, &text);
            prop_assert_eq!(document.value(), Some(&sample), "{}", document.problems());
            prop_assert_eq!(&document.root().read::<Sample>().unwrap(), &sample, "{}", text);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_with_a_place(sample in sample(), at: prop::sample::Index, cut in 0..4_usize, noise in "[\"'\\\\/*#r(){}\\[\\],:é\u{0}\u{A0}\n]{0,2}") {
        for (name, text) in writings(&sample) {
            let mut bytes = text.into_bytes();
            let at = at.index(bytes.len());
            bytes.splice(at..(at + cut).min(bytes.len()), noise.bytes());
            for bytes in [&bytes[..], &bytes[..at]] {
                let document = Document::<Sample>::parse(name, bytes);
                prop_assert!(document.value().is_some() || document.problems().has_errors());
                for problem in document.problems().iter() {
                    prop_assert!(problem.to_string().contains(name));
                }
            }
        }
    }
}

#[test]
fn a_place_inside_a_string_allows_for_escapes() {
    for (name, text, column) in [
        ("a.ron", r#"(text: "\n\u{e9}\x41é!")"#, 22),
        ("a.ron", r##"(text: r#"\\éAé!"#)"##, 16),
        ("a.json", r#"{"text": "\ud83d\ude00\u00e9!"}"#, 29),
    ] {
        let document = Document::<Sample>::parse(name, text);
        let at = document.value().unwrap().text.find('!').unwrap();
        assert_eq!(
            document
                .root()
                .field("text")
                .place()
                .within_string(at..at + 1)
                .column(),
            column,
            "{text}"
        );
    }
}

#[test]
fn a_repeated_key_is_an_error_in_any_letter_case() {
    let document = Document::<Sample>::parse(
        "a.json",
        "{\"table\": {\"a\": \"1\",\n\"A\": \"2\", \"b\": \"3\"}}",
    );
    assert_eq!(
        document.problems()[0].summary(),
        "`a` is given twice; the first is on line 1"
    );
    let after_it = document.root().field("table").items().nth(1).unwrap();
    assert_eq!(after_it.place().to_string(), "a.json:2:16");
}

/// `^` marks where the one error must be.
#[track_caller]
fn assert_advice(name: &str, marked: &str, words: &str) {
    let (before, after) = marked.split_once('^').unwrap();
    let document = Document::<Sample>::parse(name, [before, after].concat());
    let [problem] = &document.problems()[..] else {
        panic!("{marked}\n{}", document.problems());
    };
    let lines: Vec<_> = before.split('\n').collect();
    let place = (lines.len(), lines.last().unwrap().chars().count() + 1);
    assert!(
        (problem.place.line(), problem.place.column()) == place
            && problem.summary().contains(words),
        "{marked}\n{problem}"
    );
}

#[test]
fn a_missing_quote_is_reported_where_the_text_opens() {
    for (name, text) in [
        (
            "a.ron",
            "(text: ^\"A yard.,\n// A shed.\ntable: {\"a\": \"b\"})",
        ),
        ("a.ron", "(text: ^\"A yard.,\n// The \"shed\".\nmaybe: 1)"),
        (
            "a.ron",
            "(table: {\"a\": \"Two\nlines\", \"b\": ^\"x,\n\"\": \"y\"})",
        ),
        ("a.ron", "(table: {^\"a: \" b\"})"),
        ("a.ron", "(maybe: 1,\ntext: ^\"C:\\\",\n)"),
        ("a.ron", "(text: ^r#\"raw\",\n)"),
        ("a.json", "{\"text\": ^\"A yard.,\n\"maybe\": 1}"),
        ("a.json", "{\"maybe\":1,^\"text:\"a\"}"),
        ("a.json", "{\"text\": ^\"A yard.\n}\n"),
    ] {
        assert_advice(name, text, "no closing quote");
    }
}

#[test]
fn other_slips_of_syntax_get_their_own_advice() {
    for (name, text, words) in [
        (
            "a.ron",
            "(text: \"Two\nlines\"\n^table: {\"a\": \"b\"})",
            "commas",
        ),
        ("a.ron", r#"(text: "He said, "^hello" twice")"#, r#"`\"`"#),
        (
            "a.ron",
            r#"(text: A ^yard.", maybe: 1)"#,
            "does not start with one",
        ),
        ("a.ron", r#"(text: "Caf^\u00e9")"#, r"`\u{e9}`"),
        ("a.ron", r#"(text: "\n^\ud83d\ude00")"#, r"`\u{1f600}`"),
        ("a.ron", r#"(text: "Caf^\xe9")"#, r"`\u{e9}`"),
        ("a.ron", "(text: \"A ^\\\n  yard\")", "no line continuation"),
        ("a.ron", r#"(text: "C:^\users")"#, "twice"),
        ("a.ron", r#"(text: "a^\,\n")"#, "twice"),
        ("a.ron", r#"(text: "a^\/b")"#, "needs no backslash"),
        ("a.json", r#"{"text": "Caf^\u{e9}"}"#, r"`\u00e9`"),
        ("a.json", r#"{"text": "it^\'s"}"#, "needs no backslash"),
        (
            "a.json",
            "{\"text\": \"A ^\\\n  yard\"}",
            "no line continuation",
        ),
        ("a.json", "{\"text\": \"Tw^o\nlines\"}", r"`\n`"),
        ("a.json", "{\"maybe\": 1^,\n\n}", "no comma"),
        ("a.json", r#"{"shapes": ["Dot"^, ]}"#, "no comma"),
        ("a.json", "{^// A note.\n}", "no comments"),
        ("a.json", "{^'maybe': 1}", "straight quotes"),
    ] {
        assert_advice(name, text, words);
    }
}

#[test]
fn an_attribute_may_have_comments() {
    for attribute in [
        "#![enable(implicit_some, // see [1]\n)]",
        "#![enable(/* ] */ implicit_some)] #![enable(implicit_some)]",
    ] {
        let document = Document::<Sample>::parse("a.ron", format!("{attribute}\n(maybe: 1)"));
        assert_eq!(document.value().unwrap().maybe, Some(1));
    }
}
