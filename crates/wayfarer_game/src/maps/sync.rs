//! Keeps the board and the scenery in step with the world.

use bevy::prelude::*;
use wayfarer_core::{
    WayfarerSystems,
    internal::{Rebuild, Redefined, rebuild_on_restore},
};
use wayfarer_world::{Thing, happenings::*};

use super::{characters, scenery::set_scenery};

pub(super) fn plugin(app: &mut App) {
    macro_rules! stale_on {
        ($($happening:ty),*) => {
            $(app.add_observer(|_: On<$happening>, mut stale: ResMut<Stale>| stale.0 = true);)*
        };
    }
    stale_on!(
        Redefined,
        OpenChanged,
        ShiningChanged,
        CountChanged,
        DoorsRevealed,
        DarkChanged,
        DaytimeChanged,
        MonsterSpawned,
        MonsterVanished
    );
    rebuild_on_restore(app, Rebuild::Board, characters::place_if_edited);
    rebuild_on_restore(app, Rebuild::Board, force_refresh);
    app.init_resource::<Stale>()
        .add_observer(|_: On<Remove, Thing>, mut stale: ResMut<Stale>| stale.0 = true)
        .add_systems(
            Update,
            refresh
                .after(WayfarerSystems::Turn)
                .before(WayfarerSystems::Events),
        );
}

/// Whether the world has changed since the board was last brought up to date.
#[derive(Resource, Default)]
struct Stale(bool);

pub(super) fn mark_stale(world: &mut World) {
    world.resource_mut::<Stale>().0 = true;
}

/// Updates the board and the scenery, if the world has changed.
pub(crate) fn refresh(world: &mut World) {
    if world.resource::<Stale>().0 {
        force_refresh(world);
    }
}

/// Updates the board and the scenery, after a change that no happening announces.
pub(crate) fn force_refresh(world: &mut World) {
    world.resource_mut::<Stale>().0 = false;
    set_scenery(world);
    characters::place_monsters(world);
}
