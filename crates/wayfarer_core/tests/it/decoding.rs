use wayfarer_core::internal::Source;

/// UTF-8, then UTF-16 in each byte order.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    [
        text.into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[track_caller]
fn assert_refused(bytes: &[u8], place: &str, cause: &str) {
    let problem = Source::decode("a", bytes).unwrap_err();
    assert_eq!(problem.code, "encoding");
    assert_eq!(problem.place.to_string(), place, "{bytes:?}");
    assert!(problem.message.contains(cause), "{problem}");
}

#[test]
fn each_encoding_reads_with_any_number_of_marks() {
    let wide = format!("({}", "語".repeat(1000));
    for (written, read) in [
        ("", ""),
        ("(", "("),
        ("(é\r\n𠀀\r\u{FFFD}\n\u{FEFF}", "(é\n𠀀\n\u{FFFD}\n\u{FEFF}"),
        (&wide, &wide),
    ] {
        for marks in 0..3 {
            for bytes in encodings(&("\u{FEFF}".repeat(marks) + written)) {
                assert_eq!(Source::decode("a", &bytes).unwrap().text(), read);
            }
        }
    }
}

#[test]
fn damage_is_reported_at_its_place() {
    for mark in ["", "\u{FEFF}"] {
        // A replacement character that was written on purpose is not the damage.
        let [utf8, little, big] = encodings(&format!("{mark}(\u{FFFD}\r\né"));
        for damage in [&b"\xE9)"[..], b"\xE2\x82"] {
            assert_refused(&[&utf8, damage].concat(), "a:2:2", "not UTF-8");
        }
        // An odd byte, and half of a surrogate pair at the end and before a letter.
        for damage in [&b")"[..], b"\xD8\xD8", b"\xD8\xD8aa", b"\xDC\xDCaa"] {
            assert_refused(&[&little, damage].concat(), "a:2:2", "UTF-16");
            assert_refused(&[&big, damage].concat(), "a:2:2", "UTF-16");
        }
    }
}

#[test]
fn utf_32_is_not_mistaken_for_utf_16() {
    for text in ["()", "\u{FEFF}()"] {
        for order in [u32::to_le_bytes, u32::to_be_bytes] {
            let bytes: Vec<_> = text.chars().map(u32::from).flat_map(order).collect();
            assert_refused(&bytes, "a:1:1", "UTF-32");
        }
    }
}
