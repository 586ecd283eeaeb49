use std::fmt::Write;

use wayfarer_core::{
    Catalogue, Diagnostic, Id, Languages,
    internal::{LanguageUsesInternals, LanguagesInternals, Template},
};

use super::{Param, Resolver};
use crate::{Value, Variable, Variables, internal::ResolverInternals};

/// Text for the player, in which `{name}` shows a variable, `{@key}` a text in the player's
/// language, and `{{` a brace.
#[derive(Clone, Debug)]
pub struct ScriptText(Template<Slot>);

#[derive(Clone, Debug)]
enum Slot {
    Variable(Variable),
    Key(Id, Languages),
}

impl ScriptText {
    /// The text with the variables' present values. An unset one shows as 0. A result of over
    /// 64 MiB is cut short.
    pub fn fill(&self, variables: &Variables) -> String {
        self.0.fill(|slot, text| match slot {
            Slot::Variable(variable) => _ = write!(text, "{}", variables.value_or_zero(*variable)),
            Slot::Key(key, languages) => languages.write(key, text, &|name, text| {
                _ = write!(text, "{}", variables.get(name).unwrap_or(&Value::Int(0)));
            }),
        })
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.0.slots().any(|slot| matches!(slot, Slot::Key(..)))
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Variable> {
        self.0.slots().filter_map(|slot| match slot {
            Slot::Variable(variable) => Some(*variable),
            Slot::Key(..) => None,
        })
    }

    /// The text, unless it has slots.
    pub(crate) fn plain(&self) -> Option<String> {
        let is_plain = self.0.slots().next().is_none();
        is_plain.then(|| self.0.fill(|_, _| {}))
    }
}

impl Param for ScriptText {
    const FREE_TEXT: bool = true;

    fn kind() -> String {
        "text".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let template = Template::parse(text, |name| match Languages::key_in(&name) {
            Some(key) => key_slot(key, resolver),
            None => Slot::Variable(resolver.variable(name)),
        });
        template.map(Self).map_err(|error| {
            let place = resolver.place_of(error.bytes.clone());
            Diagnostic::error("bad-parameter", place, error.to_string())
        })
    }
}

fn key_slot(key: &str, resolver: &mut Resolver<'_>) -> Slot {
    let languages = resolver.world().resource::<Catalogue>().languages();
    resolver.warn_by(|place, problems| languages.check_key(key, place, problems));
    // The line reads the variables of its text.
    for name in languages.slots(key) {
        resolver.variable(name.clone());
    }
    Slot::Key(key.into(), languages.clone())
}
