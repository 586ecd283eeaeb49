//! How scripts write a colour.

/// Reads `#rrggbb`, `#rrggbbaa`, `r:g:b`, `r:g:b:a`, `black` or `white`, as red, green, blue and opacity.
pub fn parse_colour(text: &str) -> Option<[u8; 4]> {
    let channels: Option<Vec<u8>> = match text.strip_prefix('#') {
        _ if text.eq_ignore_ascii_case("black") => return Some([0, 0, 0, 255]),
        _ if text.eq_ignore_ascii_case("white") => return Some([255; 4]),
        Some(hex) if hex.bytes().all(|digit| digit.is_ascii_hexdigit()) => (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok())
            .collect(),
        _ => text.split(':').map(|n| n.trim().parse().ok()).collect(),
    };
    match channels?[..] {
        [red, green, blue] => Some([red, green, blue, 255]),
        [red, green, blue, alpha] => Some([red, green, blue, alpha]),
        _ => None,
    }
}
