use super::{Vocabulary, Word, Words};
use crate::internal::Signature;

type Usage = fn(&Signature, &str) -> String;

/// What the [`Vocabulary`] says of an action, condition or trigger.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WordInfo<'a> {
    /// As it was registered.
    pub name: &'a str,
    /// The name and the parameters, as in `teleport room, x:int?`.
    pub usage: String,
    /// Its doc comment.
    pub about: &'a str,
}

impl<T> Words<T> {
    fn infos(&self, usage: Usage) -> impl Iterator<Item = WordInfo<'_>> {
        self.0.values().map(move |word| WordInfo {
            name: &word.name,
            usage: usage(&word.signature, &word.name),
            about: word.signature.about,
        })
    }
}

impl Vocabulary {
    /// Every action, in no particular order.
    pub fn actions(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.actions.infos(Signature::usage)
    }

    /// Every condition, in no particular order.
    pub fn conditions(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.conditions.infos(Signature::usage)
    }

    /// Every function but the conditions and those of numbers, in no particular order.
    pub fn functions(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.functions.infos(Signature::call_usage)
    }

    /// Every trigger, in no particular order.
    pub fn triggers(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.triggers.infos(Signature::usage)
    }

    /// Markdown tables of every action, condition, function and trigger, made from their declarations.
    pub fn reference(&self) -> String {
        [
            table("Actions", &self.actions, Signature::usage),
            table("Conditions", &self.conditions, Signature::usage),
            table("Functions", &self.functions, Signature::call_usage),
            table("Triggers", &self.triggers, Signature::usage),
        ]
        .join("\n")
    }
}

fn table<T>(title: &str, words: &Words<T>, usage: Usage) -> String {
    let mut words: Vec<_> = words.0.iter().collect();
    words.sort_unstable_by_key(|(name, _)| *name);
    let rows: String = words
        .into_iter()
        .map(|(_, word)| row(word, usage))
        .collect();
    format!("## {title}\n\n| Name and parameters | Meaning |\n|---|---|\n{rows}")
}

fn row<T>(word: &Word<T>, usage: Usage) -> String {
    let mut meaning = word.signature.about.to_owned();
    for param in word
        .signature
        .params
        .iter()
        .filter(|param| !param.about.is_empty())
    {
        meaning += &format!("<br>`{}`: {}", param.name, param.about);
    }
    let cell = |text: &str| text.replace('|', "\\|");
    format!(
        "| `{}` | {} |\n",
        cell(&usage(&word.signature, &word.name)),
        cell(&meaning)
    )
}
