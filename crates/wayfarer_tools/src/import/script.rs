//! Wayfarer's scripts as RON, with the place in the mod that each line comes from.

use wayfarer_core::FilePlace;
use wayfarer_events::internal::AreaDef;

/// A block that is longer than this is spread over several lines.
const WIDTH: usize = 100;

#[derive(Clone)]
pub enum Step {
    Line(String),
    Comment(String),
    /// Steps that stand for what is written at this place.
    From(FilePlace, Vec<Step>),
    If(Vec<String>, Vec<Step>, Vec<Step>),
    While(Vec<String>, Vec<Step>),
    Choice(Vec<(String, Vec<Step>)>),
    Parallel(Vec<Vec<Step>>),
}

impl Step {
    pub fn when(condition: String, then: Vec<Self>) -> Self {
        Self::If(vec![condition], then, Vec::new())
    }
}

/// A line with these parameters, of which an empty one is omitted.
pub fn line(word: &str, args: &[&str]) -> String {
    let given = args
        .iter()
        .rposition(|it| !it.is_empty())
        .map_or(0, |last| last + 1);
    let escaped = args[..given].iter().map(|it| match it.replace(',', "\\,") {
        // Or it would escape the comma after it.
        arg if arg.ends_with('\\') => arg + " ",
        arg => arg,
    });
    format!("{word} {}", escaped.collect::<Vec<_>>().join(","))
        .trim_end()
        .into()
}

pub fn step(word: &str, args: &[&str]) -> Step {
    Step::Line(line(word, args))
}

/// Text that shows as it is.
pub fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' => quoted.extend(c.escape_default()),
            _ if c.is_control() => quoted.extend(c.escape_unicode()),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

pub fn quoted_list(texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    let texts: Vec<_> = texts.into_iter().map(|it| quoted(it.as_ref())).collect();
    format!("[{}]", texts.join(", "))
}

#[derive(Default)]
pub struct Event {
    pub name: String,
    pub origin: FilePlace,
    pub comment: String,
    pub trigger: &'static str,
    pub area: Option<AreaDef>,
    pub conditions: Vec<Step>,
    pub actions: Vec<Step>,
}

/// A file that is being written.
#[derive(Default)]
pub struct Ron {
    pub text: String,
    /// For each line, where it comes from.
    pub origins: Vec<FilePlace>,
    pub origin: FilePlace,
    depth: usize,
}

impl Ron {
    pub fn events(room: Option<&str>, events: &[Event]) -> Self {
        let mut ron = Self::default();
        ron.block("(", ")", |ron| {
            room.into_iter()
                .for_each(|room| ron.line(&format!("room: {},", quoted(room))));
            ron.block("events: [", "],", |ron| {
                events.iter().for_each(|event| ron.event(event))
            });
        });
        ron
    }

    pub fn line(&mut self, text: &str) {
        self.text
            .extend(std::iter::repeat_n("    ", self.depth).chain([text, "\n"]));
        self.origins.push(self.origin.clone());
    }

    pub fn comment(&mut self, text: &str) {
        self.line(&format!("// {}", text.replace(char::is_control, " ")));
    }

    pub fn block(&mut self, open: &str, close: &str, inside: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.line(close);
    }

    fn event(&mut self, event: &Event) {
        self.origin = event.origin.clone();
        self.comment(&event.comment);
        self.block("(", "),", |ron| {
            ron.line(&format!("name: {},", quoted(&event.name)));
            ron.line(&format!("trigger: {},", event.trigger));
            ron.line("background: true,");
            if let Some(AreaDef {
                x,
                y,
                width,
                height,
            }) = event.area
            {
                ron.line(&match (width, height) {
                    (1, 1) => format!("area: (x: {x}, y: {y}),"),
                    _ => format!("area: (x: {x}, y: {y}, width: {width}, height: {height}),"),
                });
            }
            for (field, steps) in [
                ("conditions", &event.conditions),
                ("actions", &event.actions),
            ] {
                if !steps.is_empty() {
                    ron.block(&format!("{field}: ["), "],", |ron| ron.steps(steps));
                }
            }
        });
    }

    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Line(text) => self.line(&format!("{},", quoted(text))),
            Step::Comment(text) => self.comment(text),
            Step::From(place, steps) => {
                let outer = std::mem::replace(&mut self.origin, place.clone());
                self.steps(steps);
                self.origin = outer;
            }
            Step::If(tests, then, otherwise) => {
                self.record(
                    &format!("if: {}", quoted_list(tests)),
                    &[("then", then), ("else", otherwise)],
                );
            }
            Step::While(tests, body) => {
                self.record(&format!("while: {}", quoted_list(tests)), &[("do", body)])
            }
            Step::Choice(options) => self.block("(choice: [", "]),", |ron| {
                for (text, then) in options {
                    ron.record(&format!("text: {}", quoted(text)), &[("then", then)]);
                }
            }),
            Step::Parallel(branches) => self.block("(parallel: [", "]),", |ron| {
                for branch in branches {
                    ron.block("[", "],", |ron| ron.steps(branch));
                }
            }),
        }
    }

    /// One field, and then lists of steps.
    fn record(&mut self, head: &str, lists: &[(&str, &[Step])]) {
        let lists: Vec<_> = lists
            .iter()
            .filter(|(_, steps)| !steps.is_empty())
            .collect();
        let inline = lists.iter().map(|(field, steps)| {
            let lines = steps.iter().map(|step| match step {
                Step::Line(text) => Some(text),
                _ => None,
            });
            Some(format!(
                ", {field}: {}",
                quoted_list(lines.collect::<Option<Vec<_>>>()?)
            ))
        });
        match inline
            .collect::<Option<String>>()
            .filter(|it| head.len() + it.len() <= WIDTH)
        {
            Some(inline) => self.line(&format!("({head}{inline}),")),
            None => self.block("(", "),", |ron| {
                ron.line(&format!("{head},"));
                for (field, steps) in lists {
                    ron.block(&format!("{field}: ["), "],", |ron| ron.steps(steps));
                }
            }),
        }
    }
}
