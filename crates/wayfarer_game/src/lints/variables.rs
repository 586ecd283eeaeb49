//! `unset-variable`, `unwritten-value` and `endless-event`.

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{
    Diagnostic, FilePlace, Id,
    footprint::{self, Aspect, Cause},
};
use wayfarer_events::{
    Value, Variables, Vocabulary,
    params::Comparison,
    summary::{EventSummary, LineSummary, LocatedMention, Mention, Role},
};

use super::{Report, Survey, locks_controls, only_waits, some_of};

/// All that may happen to one variable.
#[derive(Default)]
struct Writes<'a> {
    values: Vec<&'a Value>,
    is_cleared: bool,
    /// It may be given any value.
    is_open: bool,
}

struct Checker<'a> {
    game: &'a Survey<'a>,
    writes: HashMap<&'a Id, Writes<'a>>,
}

/// Leaves out the reads of `misspelt` variables, whose writes have been blamed.
pub(super) fn check(game: &Survey<'_>, misspelt: &HashSet<&Id>, report: &mut Report<'_>) {
    let checker = Checker::new(game);
    for (index, event) in game.script.events.iter().enumerate() {
        for line in event.lines.iter().filter(|line| !line.is_faulty) {
            checker.reads(
                line.located_mentions(),
                |note, name| line.place_of_name(note, name),
                misspelt,
                report,
            );
            checker.tests(line, report);
        }
        report.extend(checker.endless(index, event));
    }
    checker.reads(
        &game.script.by_expressions,
        |note, _| note.place(),
        misspelt,
        report,
    );
}

impl<'a> Checker<'a> {
    fn new(game: &'a Survey<'a>) -> Self {
        /// A variable with more is as good as open, and each test would search them all.
        const MOST_VALUES: usize = 1000;

        let mut writes = HashMap::<_, Writes<'_>>::new();
        for (name, _) in game.world.resource::<Variables>().iter() {
            writes.entry(name).or_default().is_open = true;
        }
        for (mention, _) in game.mentions() {
            let Some(name) = mention.written() else {
                continue;
            };
            let known = writes.entry(name).or_default();
            match mention {
                Mention::Sets(_, value) if known.values.contains(&value) => {}
                Mention::Sets(_, value) if known.values.len() < MOST_VALUES => {
                    known.values.push(value);
                }
                Mention::Clears(_) => known.is_cleared = true,
                _ => known.is_open = true,
            }
        }
        Self { game, writes }
    }

    fn is_set(&self, name: &Id) -> bool {
        (self.writes.get(name)).is_some_and(|it| it.is_open || !it.values.is_empty())
    }

    /// The values that a variable can be given, if there are some and they are all known.
    fn values(&self, name: &Id) -> Option<&[&'a Value]> {
        let writes = self.writes.get(name)?;
        (!writes.is_open && !writes.values.is_empty()).then_some(&writes.values)
    }

    /// The formula that a name which nothing sets may have been meant as.
    fn meant_formula(&self, name: &Id) -> Option<String> {
        let mut functions = self.game.world.resource::<Vocabulary>().functions();
        match name.split_once('-') {
            Some((left, right)) if self.is_set(&left.into()) => {
                Some(format!("to subtract, write `{left} - {right}`"))
            }
            _ => functions
                .find(|it| *name == it.name)
                .map(|it| format!("the function is `{}`", it.usage)),
        }
    }

    fn reads(
        &self,
        notes: &[LocatedMention],
        place_of: impl Fn(&LocatedMention, &Id) -> FilePlace,
        misspelt: &HashSet<&Id>,
        report: &mut Report<'_>,
    ) {
        let mut reported = Vec::new();
        for note in notes {
            if let Mention::Reads(name) = &note.mention
                && !self.is_set(name)
                && !reported.contains(&name)
                && !misspelt.contains(name)
                && !self.game.doubts.cover(name)
            {
                reported.push(name);
                let message = format!("the variable `{name}` is read, but nothing sets it");
                let place = place_of(note, name);
                let warning = Diagnostic::warning("unset-variable", place, message);
                match name.split_once(':').filter(|it| self.is_set(&it.0.into())) {
                    Some(_) => report.push(warning.with_help("a comma goes before the value")),
                    None if let Some(help) = self.meant_formula(name) => {
                        report.push(warning.with_help(help))
                    }
                    None => {
                        let set = self.writes.keys().filter(|name| self.is_set(name));
                        report.suggesting(warning, name, set);
                    }
                }
            }
        }
    }

    fn tests(&self, line: &LineSummary, report: &mut Report<'_>) {
        let test = Test::of(line).map(|(_, test)| test);
        for note in line.located_mentions() {
            let (Mention::Reads(name) | Mention::Tests(name, _) | Mention::Compares(name, ..)) =
                &note.mention
            else {
                continue;
            };
            let Some(values) = self.values(name) else {
                continue;
            };
            let never = |test: &Test<'_>| {
                !test.passes(None) && !values.iter().any(|value| test.passes(Some(value)))
            };
            let (wanted, spelt) = match (&note.mention, &test) {
                (Mention::Compares(_, Comparison::Equal | Comparison::NotEqual, value), _)
                    if never(&Test::Compares(Comparison::Equal, value)) =>
                {
                    (format!("`{value}`"), None)
                }
                (Mention::Compares(_, cmp, value), Some(test))
                    if never(test) && *cmp != Comparison::NotEqual =>
                {
                    (format!("a value that is {} {value}", words(*cmp)), None)
                }
                (Mention::Tests(_, value), None | Some(Test::OneOf(_)))
                    if never(&Test::OneOf(std::slice::from_ref(value))) =>
                {
                    (format!("`{value}`"), Some(value))
                }
                (Mention::Reads(_), Some(test @ Test::IsTrue)) if never(test) => {
                    ("anything but `false`".into(), None)
                }
                _ => continue,
            };
            if !self.game.doubts.cover(name) {
                unwritten(name, &wanted, spelt, values, note, report);
            }
        }
    }

    fn endless(&self, index: usize, event: &EventSummary) -> Option<Diagnostic> {
        if event.cause() != Some(&Cause::While) || event.once {
            return None;
        }
        let conditions: Vec<_> = event.lines_of(Role::Condition).collect();
        let mut variables = Vec::new();
        for line in &conditions {
            match Test::of(line) {
                Some((name, test)) if self.stays_true(name, &test, line.negated) => {
                    variables.push(name);
                }
                None if is_irreversible(line) => {}
                _ => return None,
            }
        }
        if let Some(room) = &event.key.room {
            let is_ambient = conditions.is_empty()
                && event.background
                && event.lines.iter().any(only_waits)
                && !event.lines.iter().any(holds_player);
            let is_upkeep = event.lines_of(Role::Action).next().is_some()
                && event.lines_of(Role::Action).all(sets_map);
            if is_ambient || is_upkeep || self.game.whereabouts.may_leave(index, room) {
                return None;
            }
        }
        let message = format!(
            "once the event `{}` starts, nothing can switch it off",
            event.key
        );
        let help = match (&conditions[..], &variables[..]) {
            ([], _) => "it has no conditions".into(),
            (_, []) => "once its conditions hold, they always will".into(),
            _ => format!("nothing makes its test of {} fail", some_of(variables)),
        };
        Some(
            Diagnostic::warning("endless-event", event.trigger().place().clone(), message)
                .with_help(help)
                .with_help("to run it only as they become true, use the trigger `Rising`"),
        )
    }

    /// Whether the condition can hold, and no write can then make it fail.
    fn stays_true(&self, name: &Id, test: &Test<'_>, negated: bool) -> bool {
        let holds = |value: Option<&Value>| test.passes(value) != negated;
        let never_written = Writes::default();
        let writes = self.writes.get(name).unwrap_or(&never_written);
        !writes.is_open
            && (holds(None) || !(writes.is_cleared || writes.values.is_empty()))
            && writes.values.iter().all(|value| holds(Some(value)))
            && !self.game.doubts.cover(name)
    }
}

fn unwritten(
    name: &Id,
    wanted: &str,
    spelt: Option<&Value>,
    values: &[&Value],
    note: &LocatedMention,
    report: &mut Report<'_>,
) {
    let message = format!("the variable `{name}` is never set to {wanted}");
    let warning = Diagnostic::warning("unwritten-value", note.place(), message)
        .with_help(format!("it is set only to {}", some_of(values)));
    match spelt {
        Some(Value::Text(text)) => {
            report.suggesting(warning, text, values.iter().map(ToString::to_string));
        }
        _ => report.push(warning),
    }
}

fn words(cmp: Comparison) -> &'static str {
    match cmp {
        Comparison::Less => "less than",
        Comparison::AtMost => "at most",
        Comparison::Equal => "equal to",
        Comparison::NotEqual => "other than",
        Comparison::AtLeast => "at least",
        Comparison::Greater => "more than",
    }
}

/// Whether the condition, once it holds, always will.
fn is_irreversible(line: &LineSummary) -> bool {
    match line.footprint.test() {
        Some(footprint::Test::Visited(_) | footprint::Test::GameOver) => !line.negated,
        Some(footprint::Test::Alive(_)) => line.negated,
        _ => false,
    }
}

/// Whether the action only says how the map is to be, which does no harm however often it runs.
fn sets_map(line: &LineSummary) -> bool {
    const MAP: [Aspect; 4] = [
        Aspect::Terrain,
        Aspect::Layers,
        Aspect::Presence,
        Aspect::Sprite,
    ];
    let written = || line.footprint.parts_written().map(|part| part.aspect);
    line.footprint.is_declared()
        && written().any(|aspect| MAP.contains(&aspect))
        && written().all(|aspect| MAP.contains(&aspect) || aspect == Aspect::Screen)
}

fn holds_player(line: &LineSummary) -> bool {
    let mut written = line.footprint.parts_written();
    locks_controls(line) || written.any(|part| part.aspect == Aspect::Dialogue)
}

/// A condition that depends on one variable and nothing else.
pub(super) enum Test<'a> {
    IsTrue,
    OneOf(&'a [Value]),
    Compares(Comparison, &'a Value),
}

impl<'a> Test<'a> {
    pub fn of(line: &'a LineSummary) -> Option<(&'a Id, Self)> {
        match line.footprint.test()? {
            footprint::Test::IsTrue(name) => Some((name, Self::IsTrue)),
            footprint::Test::OneOf(name, values) => Some((name, Self::OneOf(values))),
            footprint::Test::Compares(part, cmp, value) if part.aspect == Aspect::Variable => {
                Some((part.subject.id()?, Self::Compares(*cmp, value)))
            }
            _ => None,
        }
    }

    pub fn passes(&self, value: Option<&Value>) -> bool {
        match self {
            Self::IsTrue => value.is_some_and(|value| *value != Value::Bool(false)),
            Self::OneOf(wanted) => value.is_some_and(|it| wanted.iter().any(|one| one.same_as(it))),
            Self::Compares(cmp, other) => match value.unwrap_or(&Value::Int(0)).order(other) {
                Some(order) => cmp.accepts(order),
                None => *cmp == Comparison::NotEqual,
            },
        }
    }
}
