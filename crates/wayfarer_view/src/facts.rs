//! What several parts need to know of the game, read once a frame.

use bevy::prelude::*;
use wayfarer_core::{Catalogue, CurrentRoom, Id, LoadStatus, Narration, WayfarerSystems};
use wayfarer_game::Interface;
use wayfarer_tiles::Board;
use wayfarer_world::{Daytime, Outcome, rules};

use crate::{ViewSystems, ui::Look};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Facts>().add_systems(
        Update,
        (read, log_narration)
            .in_set(WayfarerSystems::View)
            .before(ViewSystems::Follow),
    );
}

/// It is marked as changed only when it differs.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Facts {
    pub room: Option<Id>,
    pub room_name: String,
    pub on_map: bool,
    /// `None` in a game without the world plugin.
    pub standing: Option<Standing>,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    /// `None` if the game hides them.
    score_and_turn: Option<(i64, u64)>,
    daytime: Daytime,
}

impl Facts {
    /// The score, the turn and the time of day.
    pub fn status(&self, look: &Look) -> String {
        let Some(Standing {
            score_and_turn,
            daytime,
        }) = self.standing
        else {
            return String::new();
        };
        let daytime = look.word(match daytime {
            Daytime::Night => "view.status.night",
            _ => "view.status.day",
        });
        let Some((score, turn)) = score_and_turn else {
            return daytime;
        };
        look.fill(
            "view.status",
            &[("score", &score), ("turn", &turn), ("daytime", &daytime)],
        )
    }
}

/// What the player is told that a room is called.
pub(crate) fn room_name(world: &World, room: &Id) -> String {
    let name = rules::room(world, room).and_then(|room| rules::room_name(world, room));
    capitalised(&name.unwrap_or_else(|| room.to_string()))
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

fn read(world: &mut World) {
    let room = world.resource::<CurrentRoom>().id().cloned();
    let has_world = world.contains_resource::<Daytime>();
    let standing = has_world.then(|| Standing {
        score_and_turn: (world.get_resource().is_none_or(Interface::shows_score))
            .then(|| (rules::score(world), rules::turn(world))),
        daytime: rules::daytime(world),
    });
    let outcome = has_world.then(|| rules::outcome(world)).flatten();
    let on_map = (world.get_resource::<Board>()).is_some_and(|board| board.map().is_some());

    let old = world.resource::<Facts>();
    let is_same =
        (&old.room, old.on_map, old.standing, old.outcome) == (&room, on_map, standing, outcome);
    // An edit to the files or another language may rename the room.
    if is_same
        && !world.is_resource_changed::<LoadStatus>()
        && !world.is_resource_changed::<Catalogue>()
    {
        return;
    }
    if old.room != room {
        debug!("room: {}", room.as_deref().unwrap_or_default());
    }
    let facts = Facts {
        room_name: (room.as_ref()).map_or_else(String::new, |room| room_name(world, room)),
        room,
        on_map,
        standing,
        outcome,
    };
    world.resource_mut::<Facts>().set_if_neq(facts);
}

fn log_narration(mut narration: MessageReader<Narration>) {
    for paragraph in narration.read() {
        debug!("narration: {}", paragraph.text);
    }
}
