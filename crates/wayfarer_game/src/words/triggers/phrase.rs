//! A phrase as the parameter of a `Command` trigger, and the faults in its slots.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use wayfarer_core::{
    Catalogue, Diagnostic, Id,
    internal::{LanguageUsesInternals, LanguagesInternals, as_session_intent},
};
use wayfarer_events::{
    internal::{ResolverInternals, ScopeInternals},
    params::{Param, Resolver},
    summary::Mention,
};
use wayfarer_world::{
    intercept::Phrase,
    internal::{Slot, braced_names, with_holder},
};

pub(super) struct CommandPhrase {
    pub text: String,
    pub parsed: Phrase,
    /// Whether it has a slot in any language.
    pub has_slots: bool,
}

/// What the trigger of an event notes for each phrase that has slots.
#[derive(Clone, Debug)]
pub struct PhraseSlots {
    /// Those that it has in any language.
    pub slots: BTreeSet<Slot>,
    /// What `{self}` stands for.
    pub holder: Option<Id>,
}

impl Param for CommandPhrase {
    fn kind() -> String {
        "phrase".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let text = &with_parameters(text, resolver);
        if as_session_intent(text, resolver.world()).is_some() {
            resolver.warn(format!(
                "`{text}` is taken to save, load, undo or restart, and never gets here; \
                 the messages `word.save` and `word.load` can rename those"
            ));
        }
        let languages = resolver.world().resource::<Catalogue>().languages();
        let names = Slot::ALL.map(Slot::name);
        resolver
            .warn_by(|place, problems| languages.check_slots(text, &names, |_| place(), problems));
        warn_of_unknown_slots(text, resolver);

        let parsed = (text.parse::<Phrase>()).map_err(|it| resolver.error(it.to_string()))?;
        let slots = slots_of(text, resolver)?;
        for &slot in &slots {
            match slot {
                Slot::Thing | Slot::Other => resolver.supply(slot.name(), "thing"),
                Slot::Number => resolver.supply(slot.name(), "int"),
                Slot::Words => resolver.supply(slot.name(), "text"),
                Slot::Holder => {}
            }
        }
        let holder = (resolver.holder()).filter(|_| slots.contains(&Slot::Holder));
        let phrase = Self {
            text: text.into(),
            parsed: with_holder(parsed, holder.as_ref()),
            has_slots: !slots.is_empty(),
        };
        if phrase.has_slots {
            resolver.note(Mention::Other(Arc::new(PhraseSlots { slots, holder })));
        }
        Ok(phrase)
    }
}

/// The phrase with the values of its behaviour's parameters, as in `say {password}`.
fn with_parameters(text: &str, resolver: &Resolver<'_>) -> String {
    let (mut filled, mut done) = (String::new(), 0);
    for (bytes, name) in braced_names(text) {
        if let Some(value) = resolver.behaviour_parameter(name) {
            filled.extend([&text[done..bytes.start], &value]);
            done = bytes.end;
        }
    }
    filled + &text[done..]
}

/// Braces around any other name are punctuation, so that is no error.
fn warn_of_unknown_slots(text: &str, resolver: &mut Resolver<'_>) {
    for (bytes, name) in braced_names(text).filter(|(_, name)| Slot::named(name).is_none()) {
        let message = format!("there is no slot `{{{name}}}`, so the player must type `{name}`");
        let known = Slot::ALL.map(Slot::word).join("`, `");
        let warning = Diagnostic::warning(
            "doubtful-parameter",
            resolver.place().within_string(bytes),
            message,
        );
        resolver.report(warning.with_help(format!("a phrase can have `{known}`")));
    }
}

/// The slots that the phrase has in any language.
fn slots_of(text: &str, resolver: &Resolver<'_>) -> Result<BTreeSet<Slot>, Diagnostic> {
    let mut slots = BTreeSet::new();
    if !text.contains("{@") {
        add_slots(&mut slots, text, resolver).map_err(|(bytes, mut problem)| {
            problem.place = problem.place.within_string(bytes);
            problem
        })?;
        return Ok(slots);
    }
    let languages = resolver.world().resource::<Catalogue>().languages();
    for wording in languages.wordings_in_all(text) {
        add_slots(&mut slots, &wording, resolver).map_err(|(_, problem)| {
            problem.with_help(format!("one of its texts is `{wording}`"))
        })?;
    }
    Ok(slots)
}

/// Adds the slots of one wording. An error comes with the bytes of its slot.
fn add_slots(
    slots: &mut BTreeSet<Slot>,
    wording: &str,
    resolver: &Resolver<'_>,
) -> Result<(), (Range<usize>, Diagnostic)> {
    let mut own = BTreeSet::new();
    for (bytes, slot) in braced_names(wording).filter_map(|(at, it)| Some((at, Slot::named(it)?))) {
        if slot == Slot::Holder && !resolver.is_in_behaviour() {
            let error = resolver.error("only the phrase of a behaviour can have `{self}`");
            return Err((bytes, error.with_help("name the thing, or use `{thing}`")));
        }
        if !own.insert(slot) {
            let error = resolver.error(format!("the phrase has `{}` twice", slot.word()));
            let help = "each slot can be used once; `{thing}` and `{other}` are two things";
            return Err((bytes, error.with_help(help)));
        }
    }
    slots.extend(own);
    Ok(())
}
