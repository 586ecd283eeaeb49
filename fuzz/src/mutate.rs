//! Changes a word, a line or a bracketed value at a time. Most changes to single bytes only break the syntax.

use libfuzzer_sys::fuzzer_mutate;

const EXTREMES: &str = "0 -1 255 65536 2147483647 -2147483648 4294967295 9223372036854775807 \
    -9223372036854775808 18446744073709551615 1e-40 1e38 1e308 NaN inf None player storage é İ";

/// For `fuzz_mutator!`. A quarter of its changes are libFuzzer's own.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let changed = str::from_utf8(&data[..size])
        .ok()
        .and_then(|text| match rng.u8(..8) {
            0..3 => change_word(text, &mut rng),
            3 => change_line(text, &mut rng),
            4..6 => change_value(text, &mut rng),
            _ => None,
        });
    match changed {
        Some(text) if text.len() <= max_size => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
}

fn change_word(text: &str, rng: &mut fastrand::Rng) -> Option<String> {
    let words: Vec<_> = text
        .split(|c: char| !(c.is_alphanumeric() || "_.-".contains(c)))
        .filter(|word| !word.is_empty())
        .collect();
    let numbers: Vec<_> = words
        .iter()
        .filter(|it| it.parse::<f64>().is_ok())
        .collect();
    let (old, new) = match rng.choice(numbers) {
        Some(number) if rng.bool() => (*number, extreme(rng)?),
        _ if rng.u8(..4) == 0 => (*rng.choice(&words)?, extreme(rng)?),
        _ => (*rng.choice(&words)?, *rng.choice(&words)?),
    };
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    Some([&text[..start], new, &text[start + old.len()..]].concat())
}

fn extreme(rng: &mut fastrand::Rng) -> Option<&'static str> {
    rng.choice(EXTREMES.split(' ').collect::<Vec<_>>())
}

fn change_line(text: &str, rng: &mut fastrand::Rng) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let (at, other) = (rng.choice(0..lines.len())?, *rng.choice(&lines)?);
    match rng.u8(..3) {
        0 => _ = lines.remove(at),
        1 => lines.insert(at, lines[at]),
        _ => lines.insert(at, other),
    }
    Some(lines.concat())
}

/// Drops, doubles or replaces something like `Some((x: 1))`.
fn change_value(text: &str, rng: &mut fastrand::Rng) -> Option<String> {
    let (mut open, mut values) = (Vec::new(), Vec::new());
    for (at, bracket) in text.match_indices(['(', '[', '{', ')', ']', '}']) {
        if "([{".contains(bracket) {
            open.push(text[..at].trim_end_matches(char::is_alphanumeric).len());
        } else {
            values.extend(open.pop().map(|start| start..at + 1));
        }
    }
    let (old, other) = (rng.choice(&values)?, rng.choice(&values)?);
    let (before, after) = (&text[..old.start], &text[old.end..]);
    let old = &text[old.clone()];
    Some(match rng.u8(..4) {
        0 => [before, after.strip_prefix(',')?].concat(),
        1 => [before, old, ",", old, after].concat(),
        2 => [before, &text[other.clone()], after].concat(),
        _ => [before, rng.choice(["None", "()", "[]", "{}"])?, after].concat(),
    })
}
