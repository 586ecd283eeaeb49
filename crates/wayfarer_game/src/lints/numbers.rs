//! `not-a-number`.

mod uses;

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{Diagnostic, FilePlace, Id};
use wayfarer_events::{
    Value, Variables,
    summary::{EventSummary, LineSummary, LocatedMention, Mention, Origin},
};

use super::{Report, Survey, line_of, only_writes_variable, wide};
use uses::{in_braces, only_counts, uses};

/// Text or a boolean that a variable is given.
struct Assignment {
    text: String,
    /// `None` if no line gives it.
    place: Option<FilePlace>,
}

/// What one variable may hold.
#[derive(Default)]
struct Contents {
    may_be_number: bool,
    others: Vec<Assignment>,
}

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let mut contents = contents(game);
    let tested: HashSet<_> = (game.mentions())
        .filter_map(|(mention, _)| match mention {
            Mention::Tests(name, value) => Some((name, value.to_string())),
            _ => None,
        })
        .collect();
    let variables: HashSet<_> = contents.keys().copied().collect();
    let unwritten = report.iter().filter(|it| it.code == "unwritten-value");
    let reported: HashSet<_> = unwritten.map(|it| line_of(&it.place)).collect();
    let may_be_anything = wide::writes_any_variable(game.script);

    for (note, name) in game.script.events.iter().flat_map(unguarded_uses) {
        // Each variable is judged once, at its first use.
        let Some(held) = contents.remove(name).filter(|it| !it.others.is_empty()) else {
            continue;
        };
        let used = note.place();
        if held.may_be_number || may_be_anything || game.doubts.cover(name) {
            // The variable may serve several purposes, unless the text was meant to be worked out.
            let is_slip = |it: &Assignment| {
                is_formula(&it.text, &variables) && !tested.contains(&(name, it.text.clone()))
            };
            let slips = held.others.into_iter().filter(is_slip);
            report.extend(slips.filter_map(|it| formula_as_text(name, it, &used)));
        } else if !reported.contains(&line_of(&used)) {
            report.push(never_a_number(name, &held.others[0], used, &variables));
        }
    }
}

const FORMULA_HELP: &str = "to work a value out, put all of it in one pair of braces";

fn formula_as_text(name: &Id, given: Assignment, used: &FilePlace) -> Option<Diagnostic> {
    let text = given.text;
    let message = format!("the variable `{name}` is given the text `{text}`, but used as a number");
    let warning = Diagnostic::warning("not-a-number", given.place?, message);
    Some(
        warning
            .with_help(FORMULA_HELP)
            .with_help(format!("a number is needed at {used}")),
    )
}

fn never_a_number(
    name: &Id,
    given: &Assignment,
    used: FilePlace,
    variables: &HashSet<&Id>,
) -> Diagnostic {
    let message = format!("the variable `{name}` is used as a number, but is never given one");
    let origin = given.place.as_ref().map(|it| format!(" at {it}"));
    let help = format!(
        "it is set to `{}`{}",
        given.text,
        origin.unwrap_or_default()
    );
    let mut warning = Diagnostic::warning("not-a-number", used, message).with_help(help);
    if is_formula(&given.text, variables) {
        warning = warning.with_help(FORMULA_HELP);
    }
    warning
}

fn contents<'a>(game: &Survey<'a>) -> HashMap<&'a Id, Contents> {
    let mut contents = HashMap::<_, Contents>::new();
    for (name, _) in game.world.resource::<Variables>().iter() {
        contents.entry(name).or_default().may_be_number = true;
    }
    let mut add = |mention: &'a Mention, line: Option<&LineSummary>| {
        let Some(name) = mention.written() else {
            return;
        };
        let held = contents.entry(name).or_default();
        match (mention, line) {
            (Mention::Clears(_), _) => {}
            (Mention::Sets(_, value @ (Value::Text(_) | Value::Bool(_))), _) => {
                let (text, place) = (value.to_string(), line.map(|it| it.place().clone()));
                held.others.push(Assignment { text, place });
            }
            (Mention::Writes(_), Some(line)) if let Some(text) = filled_text(line) => {
                held.others.push(text);
            }
            // Arithmetic gives a number only if it finds one.
            (Mention::Writes(_), Some(line))
                if only_counts(line) && uses(line).any(|(_, it)| it == name) => {}
            _ => held.may_be_number = true,
        }
    };
    game.script
        .mentions_outside_events()
        .for_each(|it| add(it, None));
    for (_, line) in game.script.lines() {
        line.mentions().for_each(|it| add(it, Some(line)));
    }
    contents
}

/// The text with slots, such as `{a}-{b}`, that is all that the line can give its variable.
fn filled_text(line: &LineSummary) -> Option<Assignment> {
    let (_, text) = line.text().split_once(',')?;
    let is_filled = text.contains('{') && !text.contains(',') && in_braces(text).is_none();
    if !(is_filled && line.origin == Origin::BuiltIn && only_writes_variable(line)) {
        return None;
    }
    Some(Assignment {
        text: text.trim().into(),
        place: Some(line.place().clone()),
    })
}

/// The event's uses of variables as numbers, unless it tests them for other values too.
fn unguarded_uses(event: &EventSummary) -> impl Iterator<Item = (&LocatedMention, &Id)> {
    let mentions = event.lines.iter().flat_map(LineSummary::mentions);
    let guarded: HashSet<_> = mentions
        .filter_map(|mention| match mention {
            Mention::Tests(name, Value::Text(_) | Value::Bool(_)) => Some(name),
            _ => None,
        })
        .collect();
    (event.lines.iter().flat_map(uses)).filter(move |(_, name)| !guarded.contains(name))
}

/// Whether the text is only numbers and variables, with the signs of arithmetic between them.
fn is_formula(text: &str, variables: &HashSet<&Id>) -> bool {
    let is_term = |term: &str| term.parse::<f64>().is_ok() || variables.contains(&Id::new(term));
    let terms = text.split(|it: char| it.is_whitespace() || "+-*/%(){}".contains(it));
    let mut terms = terms.filter(|it| !it.is_empty()).peekable();
    is_term(text) || (terms.peek().is_some() && terms.all(is_term))
}
