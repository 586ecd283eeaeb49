//! No two modules of `wayfarer_game` import each other.

use std::{collections::BTreeSet, fs, path::Path};

/// From the lowest floor up. A module imports only from lower floors.
const FLOORS: [&[&str]; 7] = [
    &["screen", "theme", "used_files"],
    &["game", "interface", "light", "mentions", "staging"],
    &["maps"],
    &["player"],
    &["lints", "words"],
    &["loading"],
    &["internal"],
];

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&module))
}

/// The code of a file, or of all the files in a folder, without comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.map(|it| code(&it.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().map(|line| line.split("//").next().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

/// The first name of each path that starts at `crate::`.
fn imports(code: &str) -> BTreeSet<String> {
    let name = |path: &str| {
        let mut words = path
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next().unwrap().to_owned()
    };
    let mut names = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        names.insert(name(path));
        let mut depth = 0;
        for (at, sign) in path.char_indices() {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            match (depth, sign) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

#[test]
fn each_module_imports_only_from_lower_floors() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/wayfarer_game/src");
    let mut faults = Vec::new();
    for entry in fs::read_dir(source).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let floor = floor_of(module).unwrap_or_else(|| panic!("give `{module}` a floor"));
        for import in imports(&code(&path)) {
            // A name that the crate's root exports would hide where it comes from.
            if import != module && floor_of(&import).is_none_or(|other| other >= floor) {
                faults.push(format!("{module} imports {import}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn imports_are_found_in_nested_lists() {
    let found = imports("use crate::{\n a::{b, c},\n d,\n};\nfn f(_: crate::e::F) {}");
    assert_eq!(Vec::from_iter(found), ["a", "d", "e"]);
}
