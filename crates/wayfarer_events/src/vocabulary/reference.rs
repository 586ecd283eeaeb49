use super::{Vocabulary, Word, Words};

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
    fn infos(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.0.values().map(|word| WordInfo {
            name: &word.name,
            usage: word.signature.usage(&word.name),
            about: word.signature.about,
        })
    }
}

impl Vocabulary {
    /// Every action, in no particular order.
    pub fn actions(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.actions.infos()
    }

    /// Every condition, in no particular order.
    pub fn conditions(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.conditions.infos()
    }

    /// Every trigger, in no particular order.
    pub fn triggers(&self) -> impl Iterator<Item = WordInfo<'_>> {
        self.triggers.infos()
    }

    /// Markdown tables of every action, condition and trigger, made from their declarations.
    pub fn reference(&self) -> String {
        [
            table("Actions", &self.actions),
            table("Conditions", &self.conditions),
            table("Triggers", &self.triggers),
        ]
        .join("\n")
    }
}

fn table<T>(title: &str, words: &Words<T>) -> String {
    let mut words: Vec<_> = words.0.iter().collect();
    words.sort_unstable_by_key(|(name, _)| *name);
    let rows: String = words.into_iter().map(|(_, word)| row(word)).collect();
    format!("## {title}\n\n| Name and parameters | Meaning |\n|---|---|\n{rows}")
}

fn row<T>(word: &Word<T>) -> String {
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
        cell(&word.signature.usage(&word.name)),
        cell(&meaning)
    )
}
