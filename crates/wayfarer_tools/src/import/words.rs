//! Tuxemon's actions and conditions, and what each takes.

use std::{collections::BTreeMap, sync::LazyLock};

pub static ACTIONS: LazyLock<Words> = LazyLock::new(|| table(include_str!("actions.txt")));
pub static CONDITIONS: LazyLock<Words> = LazyLock::new(|| table(include_str!("conditions.txt")));

pub type Words = BTreeMap<&'static str, Word>;

#[derive(Default)]
pub struct Word {
    pub params: Vec<Param>,
    /// It holds its script.
    pub waits: bool,
    /// It changes nothing that rules read.
    pub is_cosmetic: bool,
    /// Doing it again changes nothing.
    pub is_steady: bool,
    /// The variables that it writes, other than those that its parameters name.
    pub sets: Vec<&'static str>,
}

pub struct Param {
    pub name: &'static str,
    /// A type of `external` parameter; or `direction`, `comparison`, `colour` or `a|b|c`.
    pub kind: &'static str,
    /// `?` if it is optional, and `...` if it takes the rest.
    pub count: &'static str,
}

fn table(text: &'static str) -> Words {
    let rows = text.lines().filter(|row| !row.starts_with('#'));
    let read = |row: &'static str| {
        let mut parts = row.split_whitespace();
        let (name, mut word) = (parts.next()?, Word::default());
        for part in parts {
            match (part, part.split_once(':')) {
                ("waits", _) => word.waits = true,
                (">battle", _) => word.sets.extend(OUTCOME),
                ("steady", _) => word.is_steady = true,
                ("cosmetic", _) => word.is_cosmetic = true,
                (_, Some((name, kind))) => {
                    let (kind, count) = kind.split_at(kind.trim_end_matches(['?', '.']).len());
                    word.params.push(Param { name, kind, count });
                }
                _ => word.sets.extend(
                    part.strip_prefix('>')
                        .into_iter()
                        .flat_map(|it| it.split(',')),
                ),
            }
        }
        Some((name, word))
    };
    rows.filter_map(read).collect()
}

/// Wayfarer's spelling of a comparison.
pub fn comparison(name: &str) -> Option<&'static str> {
    COMPARISONS
        .iter()
        .find(|it| it.0 == name || it.1 == name)
        .map(|it| it.1)
}

pub const COMPARISONS: [(&str, &str); 6] = [
    ("less_than", "<"),
    ("less_or_equal", "<="),
    ("equals", "=="),
    ("not_equals", "!="),
    ("greater_or_equal", ">="),
    ("greater_than", ">"),
];

pub const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

/// Whether Tuxemon itself writes this variable as the game goes on, with no script's help.
pub fn is_kept_by_engine(variable: &str) -> bool {
    const NAMES: [&str; 12] = [
        "hour",
        "day_of_year",
        "year",
        "leap_year",
        "weekday",
        "daytime",
        "stage_of_day",
        "season",
        "hemisphere",
        "steps",
        "date_start_game",
        "unit_measure",
    ];
    let has_prefix = ["steps_", "party_level_", "combatstate_"]
        .iter()
        .any(|it| variable.starts_with(it));
    has_prefix || NAMES.contains(&variable)
}

pub const TELEPORTS: [&str; 4] = [
    "teleport",
    "transition_teleport",
    "teleport_faint",
    "delayed_teleport",
];

/// What a battle leaves behind.
pub const OUTCOME: [&str; 13] = [
    "battle_last_result",
    "battle_last_winner",
    "battle_last_loser",
    "battle_last_trainer",
    "battle_last_prize",
    "battle_last_monster_name",
    "battle_last_monster_level",
    "battle_last_monster_type",
    "battle_last_monster_category",
    "battle_last_monster_shape",
    "run_attempts",
    "empty_slot",
    "teleport_clinic",
];
