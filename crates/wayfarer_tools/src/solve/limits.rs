//! What a search of a game cannot see, and what it takes for granted.

use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, BattleMode};
use wayfarer_events::summary::Mention;
use wayfarer_tiles::{Habit, Maps};
use wayfarer_world::{Monster, Room, SpawnTime, internal};

use super::{
    Reduction, Reductions,
    clock::{Clock, LONGEST_DAY},
    regions::watched_roamer,
    relevance::{Relevance, all, id_of},
    scripts::Scripts,
};

/// Something that a [`SolveReport`](super::SolveReport) takes for granted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumption {
    /// A short, stable name, such as `no-drops`.
    pub name: &'static str,
    /// The assumption, as a sentence without its full stop.
    pub about: String,
}

impl Assumption {
    pub(super) fn to_json(&self) -> serde_json::Value {
        serde_json::json!({"name": self.name, "about": self.about})
    }
}

/// Why the search cannot know all that may happen in any state.
pub(super) fn standing_doubts(
    world: &World,
    scripts: &Scripts<'_>,
    reductions: &Reductions,
    relevance: &Relevance,
) -> Vec<String> {
    let mut doubts = Vec::new();
    let has_night_monster = all::<Monster>(world).any(|(_, it)| it.spawns_at == SpawnTime::Night);
    if skips_long_day(world, relevance) && (scripts.reads(Aspect::Daytime) || has_night_monster) {
        doubts.push(format!(
            "night may matter, but falls only after over {LONGEST_DAY} turns"
        ));
    }
    doubts.extend(watched_roamer(world, scripts).map(|who| {
        format!("a script asks where `{who}` is or looks, which depends on when the player acts")
    }));
    let open_ended = scripts.verbs.iter().filter(|verb| verb.takes_any_words);
    doubts.extend(open_ended.map(|verb| {
        format!(
            "the verb `{}` takes any words, and they cannot all be tried",
            verb.id
        )
    }));
    if !reductions.trusts_own_code {
        doubts.extend(reductions.own_code.unseen.iter().cloned());
        // Where there is code of the game's own, the search sees what that does.
        let by_host = scripts.summary.by_host.iter();
        let unseen = by_host.filter(|_| !reductions.is_opaque());
        doubts.extend(unseen.filter_map(|mention| host_doubt(scripts, mention)));
    }
    doubts.dedup();
    doubts
}

fn skips_long_day(world: &World, relevance: &Relevance) -> bool {
    relevance.clock == Clock::Unread && internal::day_and_night(world).0.is_some()
}

fn host_doubt(scripts: &Scripts<'_>, mention: &Mention) -> Option<String> {
    let deed = match (mention, mention.written()) {
        (_, Some(name)) if scripts.reads(Aspect::Variable.of(name)) => format!("sets `{name}`"),
        (Mention::Starts(event), _) => format!("starts `{event}`"),
        (Mention::Teleports(room, _), _) => format!("sends the player to `{room}`"),
        (
            Mention::Moves(id, _)
            | Mention::Creates(id)
            | Mention::Opens(id, _)
            | Mention::Reveals(id),
            _,
        ) => {
            format!("changes `{id}`")
        }
        (Mention::KeepsLock | Mention::Unlocks, _) => "locks or unlocks the controls".into(),
        _ => return None,
    };
    Some(format!(
        "the host program {deed}, and this program lacks the code that does"
    ))
}

pub(super) fn assumptions(
    world: &World,
    scripts: &Scripts<'_>,
    reductions: &Reductions,
    relevance: &Relevance,
) -> Vec<Assumption> {
    let mut all_made = Vec::new();
    let mut assume = |holds: bool, name, about: &str| {
        all_made.extend(holds.then(|| Assumption {
            name,
            about: about.into(),
        }));
    };
    assume(
        !reductions.drops,
        "no-drops",
        "The player never drops, puts away or closes anything",
    );
    let has_maps = world.resource::<Maps>().iter().next().is_some();
    assume(
        has_maps,
        "typed-play",
        "The player waits for each scene to end before walking on",
    );
    let rooms = all::<Room>(world).filter_map(|(room, _)| id_of(world, room));
    let mut figures = rooms.flat_map(|room| wayfarer_game::internal::figures(world, room));
    assume(
        has_maps
            && (scripts.writes(Aspect::Habit) || figures.any(|it| *it.habit() != Habit::Stand)),
        "still-characters",
        "Those who wander or patrol stay where they are, and are in no one's way",
    );
    assume(
        skips_long_day(world, relevance),
        "no-night",
        &format!("Night never falls, since the day has over {LONGEST_DAY} turns"),
    );
    assume(
        world.get_resource::<BattleMode>() == Some(&BattleMode::Outcomes),
        "battle-outcomes",
        "The party can win each battle unhurt, lose it, or flee where that is allowed, as the player chooses",
    );
    let undeclared = reductions.own_code.undeclared.join(", ");
    assume(
        reductions.is_opaque(),
        "own-code",
        &format!(
            "This code keeps nothing in a `Local` or a static, and ignores the order of things: {undeclared}"
        ),
    );
    let mut by_host = scripts.summary.by_host.iter();
    assume(
        reductions.is_opaque() && by_host.any(|it| host_doubt(scripts, it).is_some()),
        "host-code",
        "This program has all the code that does what the game file says the host program does",
    );
    assume(
        reductions.trusts_own_code,
        "trusted-code",
        "The game's own code acts only in answer to what the player types",
    );
    assume(
        reductions.ignores_types,
        "ignored-types",
        "No rule reads the types that the solver was told to ignore",
    );
    for &reduction in Reduction::ALL {
        let name = reduction.name();
        assume(
            reductions.takes_on_trust(reduction),
            "forced-reduction",
            &format!("The game's own code reads nothing that the reduction `{name}` leaves out"),
        );
    }
    all_made
}
