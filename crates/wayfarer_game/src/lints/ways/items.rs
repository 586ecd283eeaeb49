//! `unobtainable-item`.

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Test},
    internal::FootprintInternals,
};
use wayfarer_events::summary::{LineSummary, LocatedMention, Mention, Role};
use wayfarer_world::{ItemDef, internal::verbs};

use super::{Fact, Report, Ways};

/// An item that a condition asks about, and what must be possible for its answer to matter.
struct Need<'a> {
    item: &'a Id,
    def: &'a ItemDef,
    fact: Fact<'a>,
    note: &'a LocatedMention,
}

impl<'a> Ways<'a> {
    pub(super) fn check_items(&self, report: &mut Report<'_>) {
        let mut own_verbs = verbs(self.game.world)
            .into_iter()
            .filter(|it| !it.is_built_in);
        if own_verbs.any(|it| it.footprint.may_write(Aspect::Place)) {
            return;
        }
        let defs: HashMap<_, _> = self.game.items().map(|(id, def, _)| (id, def)).collect();
        let lines = self.game.script.lines().map(|(_, line)| line);
        let needs: Vec<_> = lines.flat_map(|line| needs(line, &defs)).collect();

        let (mut facts, lenient) = (self.facts.clone(), self.unlocked());
        self.locks.iter().for_each(|it| facts.assume(it.open()));
        for &item in defs.keys().filter(|it| self.game.doubts.cover(it)) {
            facts.assume(Fact::Holds(item));
        }
        // First the items that nothing gives, since others may be given only in exchange for them.
        let (guarded, ungiven): (Vec<_>, Vec<_>) =
            needs.iter().partition(|it| lenient.holds(it.fact));
        for need in ungiven.into_iter().chain(guarded) {
            if facts.holds(need.fact) {
                continue;
            }
            facts.assume(Fact::Holds(need.item));
            let help = match &need.def.location {
                _ if lenient.holds(need.fact) => {
                    "it is given only to a player who has it already, or has what it leads to"
                }
                _ if lenient.holds(Fact::Near(need.item)) => {
                    "it cannot be taken, and no script gives it"
                }
                Some(at) if *at != "storage" => "what holds it is offstage",
                _ => "it starts offstage, and no script brings it into play",
            };
            let message = format!(
                "the item `{}` is needed, but the player can never get it",
                need.item
            );
            let warning = Diagnostic::warning("unobtainable-item", need.note.place(), message);
            report.push(warning.with_help(help));
        }
    }
}

fn needs<'a>(line: &'a LineSummary, defs: &HashMap<&'a Id, &'a ItemDef>) -> Vec<Need<'a>> {
    if !matches!(line.role, Role::Condition | Role::Test) || !line.footprint.is_declared() {
        return Vec::new();
    }
    let need = |note: &'a LocatedMention| {
        let Mention::Thing(item) = &note.mention else {
            return None;
        };
        let reads = |aspect: Aspect| {
            line.footprint
                .plain_reads()
                .any(|it| *it == aspect.of(item))
        };
        let fact = match line.footprint.test() {
            Some(Test::HasItem(carried)) if carried == item => Fact::Holds(item),
            Some(Test::ItemAt(placed, _)) if placed == item => Fact::Near(item),
            _ if reads(Aspect::Worn) => Fact::Holds(item),
            _ if reads(Aspect::Place) => Fact::Near(item),
            _ => return None,
        };
        let def = defs.get(item)?;
        Some(Need {
            item,
            def,
            fact,
            note,
        })
    };
    line.located_mentions().iter().filter_map(need).collect()
}
