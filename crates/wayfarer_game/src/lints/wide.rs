//! The lines whose subject only play can tell, such as `teleport {back}`.

use bevy::platform::collections::HashSet;
use wayfarer_core::{
    footprint::{Aspect, Effect, StatePart, Subject},
    internal::FootprintInternals,
};
use wayfarer_events::summary::{LineSummary, Origin, Summary};

use super::is_opaque;
use crate::maps::mentions::OnMap;

/// Those that the lints ask about.
const ASPECTS: [Aspect; 7] = [
    Aspect::Events,
    Aspect::Room,
    Aspect::Doors,
    Aspect::Place,
    Aspect::Open,
    Aspect::Presence,
    Aspect::Terrain,
];

/// The aspects that some line [changes widely](changes).
pub(super) fn aspects(script: &Summary) -> HashSet<Aspect> {
    let is_changed = |&aspect: &Aspect| script.lines().any(|(_, line)| changes(line, aspect));
    ASPECTS.into_iter().filter(is_changed).collect()
}

/// Whether the line may change this aspect of something that it does not name.
pub(super) fn changes(line: &LineSummary, aspect: Aspect) -> bool {
    if is_opaque(line) {
        // A game's own word is taken to keep to what it names, unless an expression names that.
        return line.origin == Origin::BuiltIn || line.text().contains('{');
    }
    let is_unnamed = |subject: &Subject| subject.id().is_none();
    let by_effect = |effect: &Effect| match effect {
        Effect::Moves(thing, _) => aspect == Aspect::Place && is_unnamed(thing),
        Effect::Opens(item, None) => aspect == Aspect::Open && is_unnamed(item),
        Effect::Opens(room, Some(_)) => aspect == Aspect::Doors && is_unnamed(room),
        _ => false,
    };
    let writes = |aspect| {
        (line.footprint.plain_writes()).any(|it| it.aspect == aspect && is_unnamed(&it.subject))
    };
    // A footprint does not narrow the terrain to one label.
    let names_label = || {
        (line.mentions())
            .any(|it| matches!(it.other(), Some(OnMap::Label(..) | OnMap::GivesKey(_))))
    };
    // Entering a room only sets its map up as it was drawn.
    let only_resets =
        || matches!(aspect, Aspect::Presence | Aspect::Terrain) && writes(Aspect::Room);
    line.footprint.effects().any(by_effect) || (writes(aspect) && !names_label() && !only_resets())
}

/// Whether a game's own word declares that it reads any variable.
pub(super) fn reads_any_variable(script: &Summary) -> bool {
    own_lines(script).any(|it| it.footprint.plain_reads().any(is_any_variable))
}

/// Whether a game's own word declares that it writes any variable.
pub(super) fn writes_any_variable(script: &Summary) -> bool {
    own_lines(script).any(|it| it.footprint.plain_writes().any(is_any_variable))
}

/// A built-in word is wide only for a name such as `what.open`, whose variables the summary lists.
fn own_lines(script: &Summary) -> impl Iterator<Item = &LineSummary> {
    let lines = script.lines().map(|(_, line)| line);
    lines.filter(|it| it.origin != Origin::BuiltIn)
}

fn is_any_variable(part: &StatePart) -> bool {
    *part == Aspect::Variable.into()
}
