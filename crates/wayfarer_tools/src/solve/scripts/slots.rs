//! What an event makes of the slots of its phrases, and so which fillings a search has to try.

use std::collections::{BTreeMap, BTreeSet};

use wayfarer_core::{Id, Value, footprint::Aspect};
use wayfarer_events::{
    internal::{LocalUse, Usage},
    summary::{EventSummary, LineSummary, Mention, Role},
};
use wayfarer_game::internal::PhraseSlots;
use wayfarer_world::internal::Slot;

#[derive(Clone, Default)]
pub struct SlotUses {
    pub slots: BTreeSet<Slot>,
    /// The one thing that can fill a slot: the holder, or one that the conditions demand.
    pub only: BTreeMap<Slot, Id>,
    /// The constants that `{number}` and `{words}` are compared with.
    pub compared: Vec<Value>,
    /// Those of the two whose value may matter in some other way too.
    pub open: BTreeSet<Slot>,
    /// What fills its slots may decide whether it starts, what it calls, how long it takes or whether it fails.
    pub decides: bool,
}

impl SlotUses {
    /// Where `frames_count`, so may the length of a text that is shown.
    pub(super) fn of(event: &EventSummary, frames_count: bool) -> Self {
        let mut uses = Self::default();
        for noted in noted_slots(event) {
            uses.slots.extend(&noted.slots);
            (uses.only).extend(noted.holder.clone().map(|id| (Slot::Holder, id)));
        }
        for line in &event.lines {
            for local in line.mentions().filter_map(Mention::other::<LocalUse>) {
                if let Some(slot) = Slot::named(&local.name).filter(|it| uses.slots.contains(it)) {
                    uses.add(slot, local, line, frames_count);
                }
            }
        }
        uses.decides = !uses.slots.is_empty()
            && (frames_count || !uses.open.is_empty() || event.lines.iter().any(depends_on_slots));
        uses
    }

    fn add(&mut self, slot: Slot, local: &LocalUse, line: &LineSummary, frames_count: bool) {
        let is_required = line.role == Role::Condition && !line.negated;
        // A footprint leaves out what its line only shows.
        let part = Aspect::Variable.of(&local.variable);
        let matters =
            frames_count || line.footprint.may_read(part.clone()) || line.footprint.may_write(part);
        match (slot, &local.usage) {
            (Slot::Thing | Slot::Other, Usage::Demands(Value::Text(id))) if is_required => {
                self.only.insert(slot, Id::new(id));
            }
            (Slot::Number, Usage::Compares(constant @ Value::Int(_)))
            | (Slot::Words, Usage::Compares(constant @ Value::Text(_))) => {
                self.compared.push(constant.clone());
            }
            (Slot::Number | Slot::Words, Usage::Compares(_) | Usage::Other) if matters => {
                self.open.insert(slot);
            }
            _ => {}
        }
    }

    /// Whether any thing at all may fill a slot.
    pub fn takes_any_thing(&self) -> bool {
        let mut nouns = self.slots.iter().filter(|slot| slot.is_noun());
        nouns.any(|slot| !self.only.contains_key(slot))
    }
}

/// Whether the line may do more with a slot than show it, or show its name.
fn depends_on_slots(line: &LineSummary) -> bool {
    let (footprint, locals) = (
        &line.footprint,
        line.mentions().filter_map(Mention::other::<LocalUse>),
    );
    let locals: Vec<_> = locals.map(|it| Aspect::Variable.of(&it.variable)).collect();
    let only_names =
        || (footprint.parts_read()).all(|it| it.aspect == Aspect::Language || locals.contains(&it));
    match line.role {
        Role::Trigger => false,
        Role::Action if footprint.effects().any(|it| it.event_started().is_some()) => true,
        Role::Action if !footprint.may_fail() || only_names() => false,
        _ => !locals.is_empty(),
    }
}

pub fn noted_slots(event: &EventSummary) -> impl Iterator<Item = &PhraseSlots> {
    event.trigger().mentions().filter_map(Mention::other)
}

/// The constants that a line compares anything with.
pub fn constants(line: &LineSummary) -> impl Iterator<Item = Value> {
    line.mentions().filter_map(|mention| match mention {
        Mention::Tests(_, value) | Mention::Compares(.., value) => Some(value.clone()),
        _ => match &mention.other::<LocalUse>()?.usage {
            Usage::Compares(value) => Some(value.clone()),
            _ => None,
        },
    })
}
