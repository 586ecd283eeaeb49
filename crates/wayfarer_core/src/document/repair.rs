//! Reads past a file's faults, so that all of them are reported at once.

use serde::de::DeserializeOwned;

use super::{
    node::Written,
    outline::{Outline, Repair, Shape},
    reader::{Cause, Fault, Reader},
};
use crate::{Diagnostic, Diagnostics, Id, internal::nearest};

/// Reports and drops each key that its struct or map already has.
pub(super) fn drop_repeated_keys(outline: &mut Outline) -> Diagnostics {
    let mut problems = Diagnostics::default();
    let mut keys: Vec<(Id, usize)> = Vec::new();
    let mut prints = Vec::new();
    for index in 0..outline.entries.len() {
        if !matches!(outline.entries[index].shape, Shape::Map | Shape::Group) {
            continue;
        }
        let keyed = || {
            let children = Written { outline, index }.children();
            children.filter(|child| child.has_key())
        };
        prints.clear();
        prints.extend(keyed().map(|child| fingerprint(&child.key())));
        prints.sort_unstable();
        if prints.windows(2).all(|pair| pair[0] != pair[1]) {
            continue;
        }
        keys.clear();
        keys.extend(keyed().map(|child| (Id::new(&child.key()), child.index)));
        keys.sort_unstable();
        for same in keys.chunk_by(|a, b| a.0 == b.0) {
            for (key, repeat) in &same[1..] {
                let place = |index| Written { outline, index }.key_place();
                let problem = Diagnostic::error(
                    "repeated",
                    place(*repeat),
                    format!("`{key}` is given twice"),
                );
                problems.push(
                    problem.with_help(format!("the first is on line {}", place(same[0].1).line())),
                );
                outline.entries[*repeat].repair = Repair::Dropped;
            }
        }
    }
    problems
}

/// The same for keys that fold to the same id, and much cheaper to make and sort than that id.
fn fingerprint(key: &str) -> u64 {
    let of = |key: &str| {
        let mix = |print: u64, byte: u8| print.wrapping_mul(131) ^ u64::from(byte | 0x20);
        key.trim().bytes().fold(0, mix)
    };
    if key.is_ascii() {
        of(key)
    } else {
        of(&Id::new(key))
    }
}

/// Reads `T`, setting aside one faulty value after another. Also says whether nothing that could
/// hold a definition was set aside.
pub(super) fn read_around_faults<T: DeserializeOwned>(
    outline: &mut Outline,
    problems: &mut Diagnostics,
) -> (Option<T>, bool) {
    /// Each fault costs another reading, so a large file gets fewer of them.
    const MOST_VALUES_READ: usize = 20_000_000;

    let mut whole = true;
    for _ in 0..(MOST_VALUES_READ / outline.entries.len()).clamp(4, Diagnostics::LIMIT) {
        let fault = match Reader::read(Written { outline, index: 0 }) {
            Ok(value) => return (Some(value), whole),
            Err(fault) => fault,
        };
        let value = fault.value(outline);
        if !follows_from_a_repair(&fault, value) {
            problems.push(fault.diagnose(outline));
        }
        if value.index == 0 {
            break;
        }
        let repair = repair_for(&fault, value);
        whole &= repair != Repair::Dropped || !may_define(&fault, value);
        let index = value.index;
        outline.entries[index].repair = repair;
    }
    (None, false)
}

/// Whether something else may refer to what `value` was meant to say.
fn may_define(fault: &Fault, value: Written<'_>) -> bool {
    value.all_children().next().is_some()
        || match fault.cause {
            Cause::UnknownField(_) | Cause::RepeatedField(_) => false,
            Cause::NoBrackets => true,
            _ => !fault.is_field,
        }
}

fn follows_from_a_repair(fault: &Fault, value: Written<'_>) -> bool {
    let is_repaired = |value: Written<'_>| value.entry().repair != Repair::None;
    match fault.cause {
        Cause::MissingField | Cause::RepeatedField(_) => value.all_children().any(is_repaired),
        _ => is_repaired(value),
    }
}

fn repair_for(fault: &Fault, value: Written<'_>) -> Repair {
    match fault.cause {
        _ if value.entry().repair != Repair::None => Repair::Dropped,
        Cause::UnknownField(known) => {
            nearest(&value.key(), known).map_or(Repair::Dropped, Repair::Renamed)
        }
        Cause::NoBrackets if value.entry().shape == Shape::Text => Repair::Listed,
        _ => Repair::Dropped,
    }
}
