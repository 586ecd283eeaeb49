//! What a game's scripts read and do, from the summary of their lines.

use std::ops::RangeInclusive;

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::Id;
use wayfarer_events::summary::{EventSummary, LineSummary, Mention, Origin, Role, Summary};

/// The actions that only say something.
const SPEECH: &[&str] = &[
    "say",
    "dialog",
    "dialog_as",
    "describe_room",
    "describe_thing",
];

/// The actions that only change what is seen or heard, or take time.
const SPECTACLE: &[&str] = &[
    "camera_follow",
    "camera_pan",
    "camera_shake",
    "char_animate",
    "emote",
    "fade_in",
    "fade_out",
    "play_map_animation",
    "play_sound",
    "screen_transition",
    "set_bubble",
    "set_glow",
    "set_language",
    "set_tint",
    "show_layer",
    "start_cinema_mode",
    "stop_cinema_mode",
    "stop_map_animation",
    "wait",
];

const MUSIC: &[&str] = &[
    "play_music",
    "pause_music",
    "unpause_music",
    "fadeout_music",
];

/// The actions that do nothing but write a variable, whatever it held.
const ASSIGNMENTS: &[&str] = &[
    "set_variable",
    "clear_variable",
    "copy_variable",
    "variable_math",
    "set_money",
    "modify_money",
];

/// The triggers whose events take nothing from the player, such as a command or a press.
const UNASKED: &[&str] = &["rising", "while", "enter", "turn", "step", "called"];

pub(super) struct Scripts<'a> {
    pub summary: &'a Summary,
    /// The built-in words that some line uses.
    words: HashSet<&'a str>,
    /// The variables that can change what happens, or `None` if any can.
    pub read: Option<HashSet<Id>>,
    /// For each event, whether it can change anything that rules read.
    pub has_effect: Vec<bool>,
    reads_score: bool,
}

impl<'a> Scripts<'a> {
    /// Unless `trusted`, something other than the scripts may read variables and events.
    pub fn new(summary: &'a Summary, trusted: bool, keeps_score: bool) -> Self {
        let built_in = summary
            .lines()
            .filter(|(_, line)| line.origin == Origin::BuiltIn);
        let words: HashSet<_> = built_in.map(|(_, line)| line.word.as_str()).collect();
        let read: HashSet<_> = (summary.lines())
            .flat_map(|(_, line)| reads(line))
            .cloned()
            .collect();
        let mut scripts = Self {
            summary,
            reads_score: keeps_score || words.contains("score_is"),
            words,
            read: trusted.then_some(read),
            has_effect: Vec::new(),
        };
        scripts.has_effect = (summary.events.iter())
            .map(|event| !trusted || event.lines.iter().any(|line| scripts.is_effect(line)))
            .collect();
        scripts.blame_callers();
        scripts
    }

    pub fn uses(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.contains(word))
    }

    pub fn reads_score(&self) -> bool {
        self.reads_score
    }

    /// The lines that use one of these built-in words.
    pub fn lines_with(&self, words: &[&str]) -> impl Iterator<Item = &'a LineSummary> {
        let lines = self.summary.lines().map(|(_, line)| line);
        lines.filter(|line| is_one_of(line, words))
    }

    /// For each event, whether no rule can tell that it has run.
    pub fn cosmetic(&self) -> Vec<bool> {
        (self.summary.events.iter().zip(&self.has_effect))
            .map(|(event, has_effect)| !has_effect && is_one_of(event.trigger(), UNASKED))
            .collect()
    }

    /// Whether all that the event does is win, and holding more never keeps it from that.
    pub fn is_goal(&self, event: &EventSummary) -> bool {
        let fits = |line: &LineSummary| match line.role {
            Role::Trigger => line.origin == Origin::BuiltIn && line.word != "called",
            Role::Condition => !line.negated && is_one_of(line, &["has_item", "in_room"]),
            Role::Action if line.mentions().any(|it| matches!(it, Mention::Starts(_))) => false,
            Role::Action => !line.in_block && (line.is_built_in("win") || !self.is_effect(line)),
            _ => false,
        };
        event.lines.iter().all(fits) && event.lines.iter().any(|line| line.is_built_in("win"))
    }

    /// The variables that only ever move one way, with the values that conditions tell apart.
    pub fn counters(&self) -> Vec<(Id, RangeInclusive<i64>)> {
        #[derive(Default)]
        struct Uses {
            rises: bool,
            falls: bool,
            is_opaque: bool,
            lowest: i64,
            highest: i64,
        }

        let mut all = HashMap::<&Id, Uses>::default();
        for (_, line) in self.summary.lines() {
            let args = args(line);
            let number = args.last().and_then(|last| last.parse::<i64>().ok());
            let is_math = line.is_built_in("variable_math");
            let moved = line
                .mentions()
                .filter_map(Mention::written)
                .filter(|_| !is_one_of(line, &["set_variable", "clear_variable"]));
            for name in reads(line).chain(moved) {
                let uses = all.entry(name).or_default();
                match (&args[..], number) {
                    (&[_, op @ ("+" | "-"), _], Some(step)) if is_math => {
                        let rises = (op == "+") == (step >= 0);
                        (uses.rises, uses.falls) = (uses.rises || rises, uses.falls || !rises);
                    }
                    (_, Some(bound)) if is_one_of(line, &["variable_is", "variable_set"]) => {
                        (uses.lowest, uses.highest) =
                            (uses.lowest.min(bound), uses.highest.max(bound));
                    }
                    ([_], _) if line.is_built_in("variable_set") => {}
                    _ => uses.is_opaque = true,
                }
            }
        }
        let is_read = |name: &Id| self.read.as_ref().is_some_and(|read| read.contains(name));
        let counters = (all.into_iter())
            .filter(|(name, it)| is_read(name) && !it.is_opaque && it.rises != it.falls);
        let told_apart = |it: &Uses| match it.rises {
            true => i64::MIN..=it.highest.saturating_add(1),
            false => it.lowest.saturating_sub(1)..=i64::MAX,
        };
        counters
            .map(|(name, it)| (name.clone(), told_apart(&it)))
            .collect()
    }

    fn is_effect(&self, line: &LineSummary) -> bool {
        let is_unread = |name: &Id| self.read.as_ref().is_some_and(|read| !read.contains(name));
        match line.role {
            Role::Option => true,
            Role::Action if line.origin == Origin::Cosmetic => false,
            Role::Action if is_one_of(line, ASSIGNMENTS) => !line
                .mentions()
                .find_map(Mention::written)
                .is_some_and(is_unread),
            Role::Action if is_one_of(line, MUSIC) => self.uses(&["music_playing"]),
            Role::Action if line.is_built_in("add_score") => self.reads_score,
            Role::Action => ![SPEECH, SPECTACLE, &["call", "start_event"]]
                .iter()
                .any(|it| is_one_of(line, it)),
            // A replay must be asked for the same luck as the search was.
            _ => line.origin != Origin::BuiltIn || line.word == "chance",
        }
    }

    fn blame_callers(&mut self) {
        let mut callers = HashMap::<_, Vec<usize>>::default();
        for (at, event) in self.summary.events.iter().enumerate() {
            for mention in event.lines.iter().flat_map(LineSummary::mentions) {
                if let Mention::Starts(callee) = mention {
                    callers.entry(callee).or_default().push(at);
                }
            }
        }
        let mut blamed: Vec<_> = (0..self.has_effect.len())
            .filter(|&at| self.has_effect[at])
            .collect();
        while let Some(callee) = blamed.pop() {
            for &caller in callers
                .get(&self.summary.events[callee].key)
                .into_iter()
                .flatten()
            {
                if !std::mem::replace(&mut self.has_effect[caller], true) {
                    blamed.push(caller);
                }
            }
        }
    }
}

/// The variables on whose values the line's effect may depend.
fn reads(line: &LineSummary) -> impl Iterator<Item = &Id> {
    let only_shows =
        line.role == Role::Option || is_one_of(line, SPEECH) || is_one_of(line, &["win", "lose"]);
    let is_assignment = is_one_of(line, ASSIGNMENTS) || is_one_of(line, &["random_integer"]);
    let is_assigned =
        move |name| is_assignment && line.mentions().any(|it| it.written() == Some(name));
    line.mentions().filter_map(move |mention| match mention {
        Mention::Reads(name) | Mention::Writes(name) if !only_shows && !is_assigned(name) => {
            Some(name)
        }
        _ => None,
    })
}

pub(super) fn is_one_of(line: &LineSummary, built_in: &[&str]) -> bool {
    line.origin == Origin::BuiltIn && built_in.contains(&line.word.as_str())
}

/// The parameters of a line that has no free text.
pub(super) fn args(line: &LineSummary) -> Vec<&str> {
    let mut rest = line.text().trim();
    while let Some((word, after)) = rest.split_once(char::is_whitespace) {
        rest = after.trim_start();
        if Id::new(word) == line.word {
            return rest.split(',').map(str::trim).collect();
        }
    }
    Vec::new()
}

/// The things that a line names.
pub(super) fn things(line: &LineSummary) -> impl Iterator<Item = &Id> {
    line.mentions().filter_map(|mention| match mention {
        Mention::Thing(id) | Mention::Moves(id, _) => Some(id),
        _ => None,
    })
}
